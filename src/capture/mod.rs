//! Alpha-to-coverage patterns: measured on this device, saved, built in, and printed as GLSL.

mod built_in;
mod file;

pub use built_in::{built_in, built_in_device};
pub use file::load;
