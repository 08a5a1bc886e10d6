//! `VK_NV_fragment_coverage_to_color`: write each fragment's final coverage mask to an integer attachment.
//!
//! The mask is taken after the shader's mask, alpha-to-coverage and the depth test, so unlike post-depth coverage it
//! needs no early tests. If all the samples of a pixel hold the same mask, one fragment wrote them all, and deferred
//! lighting lights that pixel once. The masks do no more than that: in any other pixel the samples are grouped by
//! comparing their G-buffer texels. See `shaders/lighting/classify.glsl`.
//!
//! **Fallback.** After a depth pre-pass, the shader writes its post-depth mask. It writes two normalised bytes,
//! since integer attachments need not be multisampled.

use ash::{nv, vk};

use super::{Definition, Route};
use crate::format::Format;
use crate::gpu::Graphics;

/// There is no feature struct: the extension is enough.
pub const FEATURE: Definition = Definition {
    extension: Some(nv::fragment_coverage_to_color::NAME),
    native: "the final mask goes to an integer attachment",
    fallback: (Route::Emulated, "the shader writes its post-depth mask, after a depth pre-pass"),
    ..Definition::PLAIN
};

/// The attachment must be an integer one, with the same sample count as the other colour attachments.
pub const FORMAT: Format = Format::R16Uint;

/// What the fallback writes, and what readers sample both as: the same 16 bits.
pub const FALLBACK_FORMAT: Format = Format::Rg8;

/// Replaces the first component of the output at `location` with the mask.
pub fn apply(pipeline: &mut Graphics, location: u32) {
    let info = vk::PipelineCoverageToColorStateCreateInfoNV::default()
        .coverage_to_color_enable(true)
        .coverage_to_color_location(location);
    pipeline.multisample.chain.push(info);
}
