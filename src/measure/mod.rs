//! Quality against cost: the reference picture, the error metrics, timing, and reports of them.
//!
//! `docs/compare.md` defines what is measured.

mod batch;
pub mod bench;
mod clips;
mod comparison;
mod fingerprint;
pub mod metrics;
mod ranking;
mod reference;
pub mod report;
#[cfg(test)]
mod tests;
pub mod timing;

pub use clips::Clips;
pub use comparison::{Comparison, Exhibit, Row, default_modes};
pub use ranking::Ranking;
pub use reference::Reference;
pub use timing::Timing;

/// Told what is being done, and how many of how many steps of it are finished.
pub type Progress<'a> = &'a dyn Fn(&str, usize, usize);
