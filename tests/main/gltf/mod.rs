//! The glTF loader, on files that the tests write.

mod features;
mod fuzz;
pub mod model;
mod refusals;
