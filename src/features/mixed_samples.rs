//! Mixed samples: rasterize and depth test at N samples, and store only M colours.
//!
//! NVIDIA's extension *merges* each group of N/M raster samples into a colour sample, and can *modulate* the colour
//! by the covered share. Its second extension can *truncate* instead, which is all that AMD's does. No coverage is
//! stored, so this is not CSAA: two triangles that each cover half a pixel blend to 75% and leave a seam.
//!
//! The list of combinations can offer a count that no depth format has, and an image of that count can lose the device,
//! so [`query`] checks the formats too. So can a resolve in the pass: resolve these images in a shader. NVIDIA's
//! driver needs further care; see [`Quirk::FragileMixedPasses`](crate::quirks::Quirk::FragileMixedPasses).
//!
//! **Fallback.** A truncation is the first M shifted passes. A merge depends on the order of fragments, so they are
//! listed per pixel and replayed by `shaders/emulate/lists/merge.comp`.

use std::collections::BTreeMap;

use ash::{amd, nv, vk};
use serde::{Deserialize, Serialize};

use super::{Definition, Feature, Route};
use crate::format::{Counts, Format, FormatCounts};
use crate::gpu::{Adapter, Graphics};
use crate::mode::{Modulate, Reduce};

/// Either vendor's extension.
pub const FEATURE: Definition = Definition {
    source: "VK_NV_framebuffer_mixed_samples or VK_AMD_mixed_attachment_samples",
    native: "more raster than colour samples",
    fallback: (
        Route::Emulated,
        "fragments are listed per pixel and replayed; merging into several colours is approximated",
    ),
    offered: |adapter| {
        adapter.has(nv::framebuffer_mixed_samples::NAME) || adapter.has(amd::mixed_attachment_samples::NAME)
    },
    ..Definition::PLAIN
};

/// Merging, modulation and overrasterization.
pub const NV: Definition = Definition {
    extension: Some(nv::framebuffer_mixed_samples::NAME),
    native: "merges coverage and turns it into opacity, as overrasterization needs",
    fallback: (Route::Emulated, "fragments are listed per pixel and blended in order"),
    builds_on: Some(Feature::MixedSamples),
    ..Definition::PLAIN
};

/// Truncation, and the list of combinations.
pub const NV_REDUCTION: Definition = Definition {
    extension: Some(nv::coverage_reduction_mode::NAME),
    native: "chooses between merging and truncating",
    fallback: (Route::Emulated, "one shifted pass per colour sample"),
    builds_on: Some(Feature::CoverageModulation),
    offered: |adapter| {
        adapter.features::<vk::PhysicalDeviceCoverageReductionModeFeaturesNV>().coverage_reduction_mode != 0
    },
    enable: |_, request| {
        request.chain.push(vk::PhysicalDeviceCoverageReductionModeFeaturesNV::default().coverage_reduction_mode(true))
    },
    ..Definition::PLAIN
};

/// AMD's extension, which has not run on hardware here.
pub const AMD: Definition = Definition {
    extension: Some(amd::mixed_attachment_samples::NAME),
    native: "more depth than colour samples, truncated",
    fallback: (Route::Emulated, "NVIDIA's truncation, or one shifted pass per colour sample"),
    builds_on: Some(Feature::MixedSamples),
    ..Definition::PLAIN
};

/// One N/M that really works.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Combination {
    /// N.
    pub raster: u32,
    /// M.
    pub color: u32,
    /// How N becomes M.
    pub reduce: Reduce,
    /// Whether it works with a depth attachment of N samples.
    pub with_depth: bool,
    /// Whether it works with a stencil attachment of N samples.
    pub with_stencil: bool,
    /// Whether it works with neither.
    pub alone: bool,
}

/// The driver's combinations, less those for which no image can be made.
pub fn query(adapter: &Adapter, formats: &BTreeMap<Format, FormatCounts>) -> Vec<Combination> {
    let attaches = |format: Format, count: u32| formats[&format].attachment.has(count);
    let mut usable = BTreeMap::new();
    for listed in listed_combinations(adapter) {
        let raster = listed.rasterization_samples.as_raw();
        let reduce = if listed.coverage_reduction_mode == vk::CoverageReductionModeNV::MERGE {
            Reduce::Merge
        } else {
            Reduce::Truncate
        };
        let tests = listed.depth_stencil_samples.contains(listed.rasterization_samples);
        for color in Counts::from(listed.color_samples)
            .iter()
            .filter(|&color| color < raster && attaches(Format::Rgba16f, color))
        {
            let blank = Combination { raster, color, reduce, with_depth: false, with_stencil: false, alone: false };
            let combination = usable.entry((raster, color, reduce)).or_insert(blank);
            combination.with_depth |= tests && attaches(Format::D32, raster);
            combination.with_stencil |= tests && Format::STENCILS.iter().any(|&format| attaches(format, raster));
            combination.alone |= listed.depth_stencil_samples.is_empty();
        }
    }
    usable.into_values().filter(|found| found.with_depth || found.with_stencil || found.alone).collect()
}

fn listed_combinations(adapter: &Adapter) -> Vec<vk::FramebufferMixedSamplesCombinationNV<'static>> {
    if Feature::CoverageReduction.is_offered_by(adapter) {
        let functions = nv::coverage_reduction_mode::Instance::new(&adapter.instance.entry, &adapter.instance.raw);
        // SAFETY: the device has the extension, and the array has the length that the driver asked for.
        return unsafe {
            let count = functions.get_physical_device_supported_framebuffer_mixed_samples_combinations_len(adapter.raw);
            let mut listed = vec![Default::default(); count.unwrap_or(0)];
            let filled = functions
                .get_physical_device_supported_framebuffer_mixed_samples_combinations(adapter.raw, &mut listed);
            filled.map(|()| listed).unwrap_or_default()
        };
    }
    // With no list to ask, any depth count may go with any smaller colour count.
    let mode =
        match (Feature::CoverageModulation.is_offered_by(adapter), Feature::MixedAttachments.is_offered_by(adapter)) {
            (true, _) => vk::CoverageReductionModeNV::MERGE,
            (_, true) => vk::CoverageReductionModeNV::TRUNCATE,
            _ => return Vec::new(),
        };
    let limits = &adapter.core.limits;
    let combination = |count: vk::SampleCountFlags| vk::FramebufferMixedSamplesCombinationNV {
        coverage_reduction_mode: mode,
        rasterization_samples: count,
        depth_stencil_samples: count,
        color_samples: limits.framebuffer_color_sample_counts,
        ..Default::default()
    };
    Counts::from(limits.framebuffer_depth_sample_counts)
        .iter()
        .map(vk::SampleCountFlags::from_raw)
        .map(combination)
        .collect()
}

/// Tells a pipeline its attachments' counts, which dynamic rendering otherwise takes to be the raster count.
/// Both vendors use this struct. Call it once the pipeline's attachments are set.
pub fn apply_counts(pipeline: &mut Graphics, color_samples: u32) {
    let counts = vec![vk::SampleCountFlags::from_raw(color_samples); pipeline.colors.len()];
    let info = vk::AttachmentSampleCountInfoAMD {
        color_attachment_count: counts.len() as u32,
        p_color_attachment_samples: pipeline.chain.hold(counts),
        depth_stencil_attachment_samples: vk::SampleCountFlags::from_raw(pipeline.multisample.samples),
        ..Default::default()
    };
    pipeline.chain.push(info);
}

/// Truncates on NVIDIA, where the default is to merge.
pub fn apply_truncation(pipeline: &mut Graphics) {
    let info = vk::PipelineCoverageReductionStateCreateInfoNV::default()
        .coverage_reduction_mode(vk::CoverageReductionModeNV::TRUNCATE);
    pipeline.multisample.chain.push(info);
}

/// Scales the output by the covered share of each group, or by `table[covered - 1]`, which has N/M entries.
pub fn apply_modulation(pipeline: &mut Graphics, channels: Modulate, table: Option<&[f32]>) {
    let chain = &mut pipeline.multisample.chain;
    let mut info =
        vk::PipelineCoverageModulationStateCreateInfoNV::default().coverage_modulation_mode(match channels {
            Modulate::Rgb => vk::CoverageModulationModeNV::RGB,
            Modulate::Alpha => vk::CoverageModulationModeNV::ALPHA,
            Modulate::Rgba => vk::CoverageModulationModeNV::RGBA,
        });
    if let Some(table) = table {
        info.coverage_modulation_table_enable = vk::TRUE;
        info.coverage_modulation_table_count = table.len() as u32;
        info.p_coverage_modulation_table = chain.hold(table.to_vec());
    }
    chain.push(info);
}
