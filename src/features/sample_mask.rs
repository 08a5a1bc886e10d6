//! Sample masks: the pipeline's static one, the shader's, and NVIDIA's that can add samples.
//!
//! `pSampleMask` and `gl_SampleMask` are both ANDed with the coverage. With `layout(override_coverage)` the shader's
//! mask replaces the coverage, in any fragment that was shaded at all. See `shaders/native/fragment.glsl`.
//!
//! **Fallback.** A shifted pass discards unless its own bit is set. An override can reach samples outside the
//! triangle, so there each triangle is enlarged and its fragments are listed per pixel.

use ash::nv;

use super::{Definition, Route};
use crate::gpu::Graphics;

/// The two core masks.
pub const FEATURE: Definition = Definition {
    native: "the pipeline and the shader can each remove samples",
    fallback: (Route::Emulated, "each shifted pass discards unless its bit is set"),
    ..Definition::PLAIN
};

/// There are no structs: the extension is enough.
pub const OVERRIDE: Definition = Definition {
    extension: Some(nv::sample_mask_override_coverage::NAME),
    native: "the shader's mask can add samples",
    fallback: (Route::Emulated, "enlarged triangles compute their whole mask in the shader"),
    ..Definition::PLAIN
};

/// Sets `pSampleMask`.
pub fn apply(pipeline: &mut Graphics, mask: u32) {
    pipeline.multisample.mask = mask;
}
