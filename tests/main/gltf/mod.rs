//! The glTF loader, on files that the tests write.

mod compression;
mod features;
mod fuzz;
mod images;
mod instancing;
mod materials;
pub mod model;
mod refusals;
