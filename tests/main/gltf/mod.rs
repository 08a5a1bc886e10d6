//! The glTF loader, on files that the tests write.

mod features;
mod fuzz;
pub pub mod model;
mod refusals;
