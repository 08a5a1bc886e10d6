//! Resolves that the driver does: at the end of a pass, of depth, and with no multisampled image at all.
//!
//! A resolve in the pass lets the multisampled images be transient, so a tiled GPU never writes them to memory.
//! A driver may average an sRGB image's encoded values, so by default those are resolved in a shader.
//!
//! **Fallback.** Shaders (`shaders/filters/`) take the same averages from kept samples.

use ash::{ext, vk};
use strum::IntoEnumIterator;

use super::{Definition, Route};
use crate::gpu::Chain;
use crate::mode::DepthResolve;

/// Core since Vulkan 1.2, but only sample zero is guaranteed.
pub const DEPTH: Definition = Definition {
    native: "resolves depth at the end of a pass",
    fallback: (Route::Emulated, "a shader resolves the kept depth samples"),
    ..Definition::PLAIN
};

/// Memory that is backed only if a transient attachment spills.
pub const TRANSIENT: Definition = Definition {
    source: "lazily allocated memory",
    native: "transient attachments may need no memory",
    fallback: (Route::Emulated, "transient attachments take ordinary memory"),
    offered: |adapter| adapter.lazy_memory_type(!0).is_some(),
    ..Definition::PLAIN
};

/// The driver multisamples single-sampled attachments for the length of a pass.
pub const SINGLE_SAMPLED: Definition = Definition {
    extension: Some(ext::multisampled_render_to_single_sampled::NAME),
    native: "multisamples a single-sampled attachment within a pass",
    fallback: (Route::Emulated, "transient multisampled attachments, resolved in the pass"),
    offered: |adapter| {
        adapter
            .features::<vk::PhysicalDeviceMultisampledRenderToSingleSampledFeaturesEXT>()
            .multisampled_render_to_single_sampled
            != 0
    },
    enable: |_, request| {
        request.chain.push(
            vk::PhysicalDeviceMultisampledRenderToSingleSampledFeaturesEXT::default()
                .multisampled_render_to_single_sampled(true),
        );
    },
    ..Definition::PLAIN
};

/// Every attachment of such a pass needs this flag, and a resolve mode with no resolve image.
pub const SINGLE_SAMPLED_FLAGS: vk::ImageCreateFlags = vk::ImageCreateFlags::MULTISAMPLED_RENDER_TO_SINGLE_SAMPLED_EXT;

/// Makes a pass multisample its single-sampled attachments.
pub fn render_to_single_sampled(pass: &mut Chain, samples: u32) {
    let info =
        vk::MultisampledRenderToSingleSampledInfoEXT::default().multisampled_render_to_single_sampled_enable(true);
    pass.push(info.rasterization_samples(vk::SampleCountFlags::from_raw(samples)));
}

/// Vulkan's flag for a mode.
pub fn flag(mode: DepthResolve) -> vk::ResolveModeFlags {
    vk::ResolveModeFlags::from_raw(1 << mode as u32)
}

/// The modes among some flags.
pub fn modes(flags: vk::ResolveModeFlags) -> Vec<DepthResolve> {
    DepthResolve::iter().filter(|&mode| flags.contains(flag(mode))).collect()
}
