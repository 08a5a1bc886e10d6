//! Sample shading: run the fragment shader more than once per pixel.
//!
//! The pipeline's fraction is only a minimum, and it does not say where inputs are interpolated: some drivers run
//! every invocation at the pixel centre, for more cost and the same picture. So at full rate the inputs carry the
//! `sample` qualifier. That qualifier forces full rate, so in between each invocation calls `interpolateAtOffset`
//! at the middle of its own samples. See `shaders/native/fragment.glsl`.
//!
//! **Fallback.** One shifted pass per sample, shaded at the sample or at the middle of a group of neighbours.

use ash::vk;

use super::{Definition, Route};
use crate::gpu::Graphics;

/// A core feature, optional in Vulkan 1.3.
pub const FEATURE: Definition = Definition {
    source: "sampleRateShading",
    native: "runs the shader per sample, or per group of samples",
    fallback: (Route::Emulated, "one shifted pass per sample; fractions between 0 and 1 are approximated"),
    offered: |adapter| adapter.core_features.sample_rate_shading != 0,
    enable: |_, request| request.features.sample_rate_shading = vk::TRUE,
    ..Definition::PLAIN
};

/// The invocations per fully covered pixel that the specification promises.
pub fn promised_invocations(fraction: f32, samples: u32) -> u32 {
    ((fraction * samples as f32).ceil() as u32).max(1)
}

/// Sets `sampleShadingEnable` and `minSampleShading`.
pub fn apply(pipeline: &mut Graphics, fraction: f32) {
    pipeline.multisample.min_shading = Some(fraction);
}
