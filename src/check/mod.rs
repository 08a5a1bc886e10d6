//! Tests a driver's multisampling against an exact model of coverage.
//!
//! A check (`families/`) describes small [experiments](experiment), the [runner] draws them, and a [tally] compares
//! every sample with the [model]. Checks run in a [worker] process under a [supervisor], so that a crash or a hang
//! costs one result and not the report.
#![allow(rustdoc::private_intra_doc_links, reason = "this is a guide to the source")]

mod attachments;
mod baseline;
mod catalogue;
mod experiment;
mod families;
mod fault;
mod model;
mod pipeline;
mod report;
mod runner;
mod scenes;
mod supervisor;
mod tally;
#[cfg(test)]
mod tests;
mod worker;

pub use baseline::Baseline;
pub use catalogue::Check;
pub use report::{Change, Entry, Outcome, Status, junit};
pub use supervisor::Supervisor;
pub use worker::{Injection, serve};
