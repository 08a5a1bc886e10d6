//! `VK_NV_shading_rate_image`: an image of tiles indexes a palette of rates, and each viewport has its own palette.
//!
//! It came before `VK_KHR_fragment_shading_rate`, and a device can enable only one of the two.
//!
//! **Fallback.** That of [`shading_rate`](super::shading_rate).

use ash::{nv, vk};
use glam::UVec2;

use super::{Definition, Feature, Route};
use crate::gpu::{Adapter, Commands, Graphics, Image};
use crate::mode::Rate;

/// The extension and its feature.
pub const FEATURE: Definition = Definition {
    extension: Some(nv::shading_rate_image::NAME),
    native: "tiles index a palette of rates per viewport",
    fallback: (Route::Emulated, "every pixel is shaded at its block's centre: the same blocks, no saving"),
    offered: |adapter| adapter.features::<vk::PhysicalDeviceShadingRateImageFeaturesNV>().shading_rate_image != 0,
    enable: |_, request| {
        request.chain.push(vk::PhysicalDeviceShadingRateImageFeaturesNV::default().shading_rate_image(true))
    },
    ..Definition::PLAIN
};

/// The tile, which the device fixes.
pub fn query(adapter: &Adapter) -> UVec2 {
    if !Feature::RateImage.is_offered_by(adapter) {
        return UVec2::ZERO;
    }
    let tile = adapter.properties::<vk::PhysicalDeviceShadingRateImagePropertiesNV>().shading_rate_texel_size;
    UVec2::new(tile.width, tile.height)
}

/// Gives the pipeline's viewport its palette. With no image bound, every tile takes entry 0.
pub fn apply(pipeline: &mut Graphics, palette: &[Rate]) {
    use vk::ShadingRatePaletteEntryNV as Entry;
    let entry = |rate: &Rate| match rate {
        Rate(2, 1) => Entry::TYPE_1_INVOCATION_PER_2X1_PIXELS,
        Rate(1, 2) => Entry::TYPE_1_INVOCATION_PER_1X2_PIXELS,
        Rate(2, 2) => Entry::TYPE_1_INVOCATION_PER_2X2_PIXELS,
        Rate(4, 2) => Entry::TYPE_1_INVOCATION_PER_4X2_PIXELS,
        Rate(2, 4) => Entry::TYPE_1_INVOCATION_PER_2X4_PIXELS,
        Rate(4, 4) => Entry::TYPE_1_INVOCATION_PER_4X4_PIXELS,
        _ => Entry::TYPE_1_INVOCATION_PER_PIXEL,
    };
    let chain = &mut pipeline.viewport_chain;
    let palette = vk::ShadingRatePaletteNV {
        shading_rate_palette_entry_count: palette.len() as u32,
        p_shading_rate_palette_entries: chain.hold(palette.iter().map(entry).collect()),
        ..Default::default()
    };
    let info = vk::PipelineViewportShadingRateImageStateCreateInfoNV {
        shading_rate_image_enable: vk::TRUE,
        viewport_count: 1,
        p_shading_rate_palettes: chain.hold(vec![palette]),
        ..Default::default()
    };
    chain.push(info);
}

/// Binds the `R8_UINT` image, which was readied for [`Use::ShadingRate`](crate::gpu::Use::ShadingRate).
pub fn bind(commands: &mut Commands, image: &Image) {
    let device = commands.device();
    let functions = nv::shading_rate_image::Device::new(&device.adapter.instance.raw, &device.raw);
    let layout = vk::ImageLayout::SHADING_RATE_OPTIMAL_NV;
    // SAFETY: the extension is enabled, the buffer is recording, and the image is retained and in that layout.
    unsafe { (functions.fp().cmd_bind_shading_rate_image_nv)(commands.raw(), image.layer_view(0), layout) };
}
