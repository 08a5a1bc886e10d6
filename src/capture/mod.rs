//! Alpha-to-coverage patterns: measured on this device, saved, built in, and printed as GLSL.

mod built_in;
mod file;
mod glsl;
mod mask_renderer;
mod measure;

pub use built_in::{built_in, built_in_device};
pub use file::{Capture, load};
pub use glsl::glsl;
pub use mask_renderer::MaskRenderer;
pub use measure::{MaskSource, measure, verify};
