//! `VK_EXT_fragment_density_map`: a map of densities enlarges fragments, as foveated rendering on tiled GPUs does.
//!
//! Unlike a shading rate, a large fragment has only N samples in all, so edges coarsen too. The driver is free to
//! filter the map and to use smaller fragments. This path has not run on hardware here.
//!
//! **Fallback.** That of [`shading_rate`](super::shading_rate), whose edges stay sharp.

use ash::{ext, vk};
use glam::UVec2;

use super::{Definition, Feature, Route};
use crate::gpu::{Adapter, Chain, Commands, Image, Use};

const FALLBACK: (Route, &str) =
    (Route::Approximated, "blocks are shaded at their centres, but edges stay sharp and nothing is saved");

/// Counted only with `fragmentDensityMapNonSubsampledImages`, which lets ordinary images be attached.
pub const FEATURE: Definition = Definition {
    extension: Some(ext::fragment_density_map::NAME),
    native: "a map enlarges fragments, coverage included",
    fallback: FALLBACK,
    offered: |adapter| {
        let features: vk::PhysicalDeviceFragmentDensityMapFeaturesEXT = adapter.features();
        features.fragment_density_map != 0 && features.fragment_density_map_non_subsampled_images != 0
    },
    enable: |_, request| {
        let features = vk::PhysicalDeviceFragmentDensityMapFeaturesEXT::default().fragment_density_map(true);
        request.chain.push(features.fragment_density_map_non_subsampled_images(true));
    },
    ..Definition::PLAIN
};

/// Reported, and not used: it only moves the moment at which the map is read.
pub const SECOND_VERSION: Definition = Definition {
    extension: Some(ext::fragment_density_map2::NAME),
    native: "the map can be read when recording ends",
    fallback: FALLBACK,
    builds_on: Some(Feature::DensityMap),
    ..Definition::PLAIN
};

/// The smallest tile.
pub fn query(adapter: &Adapter) -> UVec2 {
    if !Feature::DensityMap.is_offered_by(adapter) {
        return UVec2::ZERO;
    }
    let tile =
        adapter.properties::<vk::PhysicalDeviceFragmentDensityMapPropertiesEXT>().min_fragment_density_texel_size;
    UVec2::new(tile.width, tile.height).max(UVec2::ONE)
}

/// Every pipeline of the pass needs this flag.
pub const PIPELINE_FLAGS: vk::PipelineCreateFlags =
    vk::PipelineCreateFlags::RENDERING_FRAGMENT_DENSITY_MAP_ATTACHMENT_EXT;

/// The map is an `R8G8_UNORM` image of this usage, holding one over each fragment's width and height.
pub const USAGE: vk::ImageUsageFlags = vk::ImageUsageFlags::FRAGMENT_DENSITY_MAP_EXT;

/// Adds the map to a pass. The *host* reads it while the pass is recorded, so this first waits for whatever writes it.
pub fn attach(commands: &mut Commands, pass: &mut Chain, map: &Image) -> anyhow::Result<()> {
    commands.use_image(map, Use::DensityMap);
    commands.catch_up()?;
    chain_attachment(pass, map.layer_view(0));
    Ok(())
}

/// The struct that does so.
pub fn chain_attachment(pass: &mut Chain, map: vk::ImageView) {
    let info = vk::RenderingFragmentDensityMapAttachmentInfoEXT::default().image_view(map);
    pass.push(info.image_layout(vk::ImageLayout::FRAGMENT_DENSITY_MAP_OPTIMAL_EXT));
}
