//! `VK_KHR_fragment_shading_rate`: shade a block of pixels once, while coverage and depth stay per sample.
//!
//! A rate can come from the pipeline, from the primitive (`shaders/native/emit.glsl`) and from an attachment of
//! tiles. Two combiners join them, and their default, KEEP, ignores the second source. Sample shading silently sets
//! the rate to 1×1, and so can masks and custom locations: read `gl_ShadingRateEXT` to see what was used.
//!
//! **Fallback.** Every pixel is shaded, at the centre of its block and with the block's texture gradients
//! (`shaders/emulate/shading.glsl`): the same picture with no saving.

use std::collections::BTreeMap;

use ash::{khr, nv, vk};
use glam::UVec2;
use serde::{Deserialize, Serialize};

use super::{Definition, Feature, Route};
use crate::format::Counts;
use crate::gpu::{Adapter, Chain, Commands, Graphics, Image, Use};
use crate::mode::{Combiner, Rate};

/// Only the pipeline rate is mandatory.
pub const FEATURE: Definition = Definition {
    extension: Some(khr::fragment_shading_rate::NAME),
    native: "one invocation shades a block of pixels",
    fallback: (Route::Emulated, "every pixel is shaded at its block's centre: the same blocks, no saving"),
    offered: |adapter| {
        adapter.features::<vk::PhysicalDeviceFragmentShadingRateFeaturesKHR>().pipeline_fragment_shading_rate != 0
    },
    enable: |support, request| {
        let features = vk::PhysicalDeviceFragmentShadingRateFeaturesKHR::default()
            .pipeline_fragment_shading_rate(true)
            .primitive_fragment_shading_rate(support.primitive)
            .attachment_fragment_shading_rate(support.tile.is_some());
        request.chain.push(features);
    },
    ..Definition::PLAIN
};

/// NVIDIA's further rates, of several invocations per pixel. Any source can ask for them.
///
/// On driver 580 each such invocation gets the whole pixel's mask, and its inputs and `gl_FragCoord` at the pixel's
/// centre, so all compute the same colour. Only `sample` inputs tell them apart, and those supersample the whole draw.
pub const ENUMS: Definition = Definition {
    extension: Some(nv::fragment_shading_rate_enums::NAME),
    native: "a primitive or tile can ask for supersampling",
    fallback: (Route::Emulated, "cut-outs are drawn separately, with sample shading"),
    builds_on: Some(Feature::ShadingRate),
    offered: |adapter| {
        adapter.features::<vk::PhysicalDeviceFragmentShadingRateEnumsFeaturesNV>().supersample_fragment_shading_rates
            != 0
    },
    enable: |_, request| {
        let features =
            vk::PhysicalDeviceFragmentShadingRateEnumsFeaturesNV::default().fragment_shading_rate_enums(true);
        request.chain.push(features.supersample_fragment_shading_rates(true));
    },
    ..Definition::PLAIN
};

/// What a device can do.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Support {
    /// The rates at each sample count.
    pub rates: BTreeMap<u32, Vec<Rate>>,
    /// Whether primitives can set a rate.
    pub primitive: bool,
    /// The attachment's tile, if there can be an attachment: the nearest to 16×16 that the device allows.
    pub tile: Option<UVec2>,
    /// Whether MIN, MAX and MUL exist.
    pub all_combiners: bool,
    /// Whether MUL really multiplies; otherwise it adds.
    pub strict_multiply: bool,
    /// Whether a rate survives a static sample mask.
    pub with_sample_mask: bool,
    /// Whether it survives custom sample locations.
    pub with_custom_locations: bool,
    /// With the NV enums, the most invocations per pixel.
    pub most_invocations: u32,
}

/// The tile that is used where the device has no say.
pub const USUAL_TILE: UVec2 = UVec2::splat(16);

/// Asks a device.
pub fn query(adapter: &Adapter) -> Support {
    if !Feature::ShadingRate.is_offered_by(adapter) {
        return Support::default();
    }
    let features: vk::PhysicalDeviceFragmentShadingRateFeaturesKHR = adapter.features();
    let properties: vk::PhysicalDeviceFragmentShadingRatePropertiesKHR = adapter.properties();
    let (smallest, largest) = (
        properties.min_fragment_shading_rate_attachment_texel_size,
        properties.max_fragment_shading_rate_attachment_texel_size,
    );
    let tile =
        USUAL_TILE.min(UVec2::new(largest.width, largest.height)).max(UVec2::new(smallest.width, smallest.height));
    let mut rates = BTreeMap::<u32, Vec<Rate>>::new();
    for listed in listed_rates(adapter).iter().rev() {
        for count in Counts::from(listed.sample_counts).iter().filter(|&count| count <= 16) {
            rates.entry(count).or_default().push(Rate(listed.fragment_size.width, listed.fragment_size.height));
        }
    }
    let enums = Feature::RateEnums
        .is_offered_by(adapter)
        .then(|| adapter.properties::<vk::PhysicalDeviceFragmentShadingRateEnumsPropertiesNV>());
    Support {
        rates,
        primitive: features.primitive_fragment_shading_rate != 0,
        tile: (features.attachment_fragment_shading_rate != 0 && tile.min_element() > 0).then_some(tile),
        all_combiners: properties.fragment_shading_rate_non_trivial_combiner_ops != 0,
        strict_multiply: properties.fragment_shading_rate_strict_multiply_combiner != 0,
        with_sample_mask: properties.fragment_shading_rate_with_sample_mask != 0,
        with_custom_locations: properties.fragment_shading_rate_with_custom_sample_locations != 0,
        most_invocations: enums.map_or(1, |enums| enums.max_fragment_shading_rate_invocation_count.as_raw()),
    }
}

fn listed_rates(adapter: &Adapter) -> Vec<vk::PhysicalDeviceFragmentShadingRateKHR<'static>> {
    let functions = khr::fragment_shading_rate::Instance::new(&adapter.instance.entry, &adapter.instance.raw);
    // Three widths by three heights.
    let (mut listed, mut count) = (vec![Default::default(); 9], 9);
    // SAFETY: the device has the extension, and the array has room for `count` entries.
    let result = unsafe {
        (functions.fp().get_physical_device_fragment_shading_rates_khr)(adapter.raw, &mut count, listed.as_mut_ptr())
    };
    listed.truncate(if result == vk::Result::SUCCESS { count as usize } else { 0 });
    listed
}

impl Support {
    /// Whether a combiner behaves as its name says.
    pub fn has_combiner(&self, combiner: Combiner) -> bool {
        match combiner {
            Combiner::Keep | Combiner::Replace => true,
            Combiner::Min | Combiner::Max => self.all_combiners,
            Combiner::Mul => self.all_combiners && self.strict_multiply,
        }
    }
}

/// What a combiner makes of two rates.
pub fn combine(combiner: Combiner, first: Rate, second: Rate) -> Rate {
    let axis = |first: u32, second: u32| match combiner {
        Combiner::Keep => first,
        Combiner::Replace => second,
        Combiner::Min => first.min(second),
        Combiner::Max => first.max(second),
        Combiner::Mul => (first * second).min(4),
    };
    Rate(axis(first.0, second.0), axis(first.1, second.1))
}

/// An unsupported rate becomes the largest supported one that fits inside it.
pub fn clamp(rate: Rate, supported: &[Rate]) -> Rate {
    let fitting = supported.iter().filter(|fit| fit.0 <= rate.0 && fit.1 <= rate.1);
    fitting.max_by_key(|fit| (fit.0 * fit.1, fit.1)).copied().unwrap_or(Rate::FULL)
}

/// The value that a primitive or tile writes to be shaded this many times per pixel, from 2 up.
pub fn supersampling_code(invocations: u32) -> u32 {
    vk::FragmentShadingRateNV::TYPE_2_INVOCATIONS_PER_PIXEL.as_raw() as u32 + invocations.ilog2() - 1
}

fn combiner_ops(combiners: [Combiner; 2]) -> [vk::FragmentShadingRateCombinerOpKHR; 2] {
    combiners.map(|combiner| vk::FragmentShadingRateCombinerOpKHR::from_raw(combiner as i32))
}

/// Sets the pipeline's rate, and how the primitive's and then the attachment's join it.
pub fn apply(pipeline: &mut Graphics, rate: Rate, combiners: [Combiner; 2]) {
    let info = vk::PipelineFragmentShadingRateStateCreateInfoKHR::default()
        .fragment_size(vk::Extent2D { width: rate.0, height: rate.1 });
    pipeline.chain.push(info.combiner_ops(combiner_ops(combiners)));
}

/// The same, but the other sources' values are read as `VkFragmentShadingRateNV`.
pub fn apply_enums(pipeline: &mut Graphics, rate: Rate, combiners: [Combiner; 2]) {
    let info = vk::PipelineFragmentShadingRateEnumStateCreateInfoNV::default()
        .shading_rate_type(vk::FragmentShadingRateTypeNV::ENUMS)
        .shading_rate(vk::FragmentShadingRateNV::from_raw(rate.code() as i32));
    pipeline.chain.push(info.combiner_ops(combiner_ops(combiners)));
}

/// *Every* pipeline of a pass that has a rate attachment needs this flag.
pub const ATTACHMENT_PIPELINE_FLAGS: vk::PipelineCreateFlags =
    vk::PipelineCreateFlags::RENDERING_FRAGMENT_SHADING_RATE_ATTACHMENT_KHR;

/// The attachment is an `R8_UINT` image of this usage, with a [`Rate::code`] per tile and its size rounded up.
pub const ATTACHMENT_USAGE: vk::ImageUsageFlags = vk::ImageUsageFlags::FRAGMENT_SHADING_RATE_ATTACHMENT_KHR;

/// Adds the attachment to a pass.
pub fn attach(commands: &mut Commands, pass: &mut Chain, rates: &Image, tile: UVec2) {
    commands.use_image(rates, Use::ShadingRate);
    chain_attachment(pass, rates.layer_view(0), tile);
}

/// The struct that does so.
pub fn chain_attachment(pass: &mut Chain, rates: vk::ImageView, tile: UVec2) {
    let info = vk::RenderingFragmentShadingRateAttachmentInfoKHR::default()
        .image_view(rates)
        .image_layout(vk::ImageLayout::FRAGMENT_SHADING_RATE_ATTACHMENT_OPTIMAL_KHR)
        .shading_rate_attachment_texel_size(vk::Extent2D { width: tile.x, height: tile.y });
    pass.push(info);
}
