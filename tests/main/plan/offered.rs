//! Whether a plan asks only for what a device offers.
//!
//! It judges what would reach the driver (the device request, image descriptions, pipeline state and the SPIR-V
//! itself) by the specification's rules, and uses none of the planner's reasoning.

use anyhow::{Context, Result, bail, ensure};
use ash::vk::{self, ImageUsageFlags as Usage};

use super::drawings;
use samplescope::caps::{Caps, Format};
use samplescope::explain::{Struct, chained};
use samplescope::features::Feature;
use samplescope::gpu::{Graphics, Spirv};
use samplescope::mode::{DepthResolve, Rate, Reduce};
use samplescope::plan::{
    Access, Drawing, DriverResolve, MaterialKind, PipelineKey, Plan, Raster, Reduction, Role, Test,
};
use samplescope::render::describe_pipeline;
use samplescope::scene::{Alpha, Material, Stencil, Topology};

const RATE: &str = "VK_KHR_fragment_shading_rate";
const RATE_IMAGE: &str = "VK_NV_shading_rate_image";
const DENSITY: &str = "VK_EXT_fragment_density_map";
const NV_MIXED: &str = "VK_NV_framebuffer_mixed_samples";
const AMD_MIXED: &str = "VK_AMD_mixed_attachment_samples";

/// A device as the plan would create it.
struct Device<'a> {
    caps: &'a Caps,
    extensions: Vec<&'static str>,
    features: vk::PhysicalDeviceFeatures,
}

pub fn check(plan: &Plan, caps: &Caps) -> Result<()> {
    ensure!(plan.needs.is_subset(&caps.features), "it needs {:?}", plan.needs);
    let request = caps.device_request(&plan.needs);
    let extensions = request.extensions.iter().map(|name| name.to_str().unwrap()).collect();
    let device = Device { caps, extensions, features: request.features };
    for rivals in [&[RATE, RATE_IMAGE, DENSITY][..], &[NV_MIXED, AMD_MIXED]] {
        ensure!(rivals.iter().filter(|name| device.has(name)).count() <= 1, "it enables several of {rivals:?}");
    }
    for (extension, parent) in
        [("VK_NV_fragment_shading_rate_enums", RATE), ("VK_NV_coverage_reduction_mode", NV_MIXED)]
    {
        ensure!(!device.has(extension) || device.has(parent), "{extension} depends on {parent}");
    }
    let merges = matches!(plan.picture.reduction, Some(Reduction::Merge(..)));
    let joins_samples = merges || plan.picture.overrides_coverage();
    ensure!(!joins_samples || plan.picture.raster != Raster::Shifted, "a shifted pass sees only its own sample");
    plan.filters.passes().into_iter().try_for_each(|(_, shader)| device.shader(shader))?;
    for drawing in drawings(plan) {
        device.images(drawing).and(device.resolves(drawing)).with_context(|| format!("{:?}", drawing.output))?;
        for key in drawing.pipeline_keys(&kinds(plan, drawing)) {
            let pipeline = describe_pipeline(drawing, key);
            device.pipeline(drawing, key, &pipeline).with_context(|| pipeline.name.clone())?;
        }
    }
    Ok(())
}

/// Every kind of material that the content can have.
fn kinds(plan: &Plan, drawing: &Drawing) -> Vec<MaterialKind> {
    let content = plan.request.content;
    let alphas = [Alpha::Mask(0.5), Alpha::Blend].into_iter().filter(|_| content.alpha);
    let stencils = [Stencil::Toggle, Stencil::Cover].into_iter().filter(|_| content.stencil);
    let materials = [Material::default()]
        .into_iter()
        .chain(alphas.map(|alpha| Material { alpha, ..Material::default() }))
        .chain(stencils.map(|stencil| Material { stencil, ..Material::default() }));
    materials.map(|material| MaterialKind::new(drawing, &material, Topology::Triangles)).collect()
}

impl Device<'_> {
    fn has(&self, extension: &str) -> bool {
        self.extensions.contains(&extension)
    }

    fn require(&self, extension: &str) -> Result<()> {
        ensure!(self.has(extension), "{extension} is not enabled");
        Ok(())
    }

    fn images(&self, drawing: &Drawing) -> Result<()> {
        ensure!(
            drawing.test == Test::None
                || drawing.attached(Role::Depth).is_some()
                || drawing.attached(Role::Color).is_none(),
            "it has no depth or stencil format"
        );
        for target in &drawing.images {
            let (image, offered) = (drawing.describe(target), self.caps.formats[&target.format]);
            let uses = [
                (Usage::COLOR_ATTACHMENT | Usage::DEPTH_STENCIL_ATTACHMENT, offered.attachment),
                (Usage::SAMPLED, offered.sampled),
                (Usage::STORAGE, offered.storage),
            ];
            let samples =
                if drawing.driver().resolve == Some(DriverResolve::SingleSampled) && target.access != Access::Storage {
                    drawing.samples()
                } else {
                    image.samples
                };
            for (usage, counts) in uses.into_iter().filter(|(usage, _)| image.usage.intersects(*usage)) {
                let samples = if usage == Usage::SAMPLED { image.samples } else { samples };
                ensure!(counts.has(samples), "{} lacks {usage:?} at {samples} samples", target.format);
            }
            ensure!(image.size.max_element() <= self.caps.limits.image_size && image.layers <= Some(256), "{image:?}");
            if image.flags.contains(vk::ImageCreateFlags::SAMPLE_LOCATIONS_COMPATIBLE_DEPTH_EXT) {
                self.require("VK_EXT_sample_locations")?;
            }
            if image.flags.contains(vk::ImageCreateFlags::MULTISAMPLED_RENDER_TO_SINGLE_SAMPLED_EXT) {
                self.require("VK_EXT_multisampled_render_to_single_sampled")?;
            }
        }
        Ok(())
    }

    fn resolves(&self, drawing: &Drawing) -> Result<()> {
        for target in &drawing.images {
            let Some((mode, into)) = drawing.attachment_resolve(target.role) else { continue };
            ensure!(drawing.colors() == drawing.samples(), "an attachment resolve in a mixed pass can lose the device");
            if let Some(into) = into {
                let into = drawing.image(into).context("there is no image to resolve into")?;
                ensure!(
                    target.samples > 1 && (into.samples, into.format) == (1, target.format),
                    "{target:?} into {into:?}"
                );
            }
            let asked = match mode {
                vk::ResolveModeFlags::AVERAGE => DepthResolve::Average,
                vk::ResolveModeFlags::MIN => DepthResolve::Min,
                vk::ResolveModeFlags::MAX => DepthResolve::Max,
                _ => DepthResolve::Zero,
            };
            ensure!(
                target.role != Role::Depth || self.caps.depth_resolves.contains(&asked),
                "no depth resolve by {asked}"
            );
        }
        Ok(())
    }

    fn pipeline(&self, drawing: &Drawing, key: PipelineKey, pipeline: &Graphics) -> Result<()> {
        let state = &pipeline.multisample;
        for shader in [Some(pipeline.vertex), pipeline.fragment].into_iter().flatten() {
            self.shader(shader).and(shader.values(&pipeline.constants))?;
        }
        ensure!(state.min_shading.is_none() || self.features.sample_rate_shading != 0, "sampleRateShading is off");
        ensure!(!state.alpha_to_one || self.features.alpha_to_one != 0, "alphaToOne is off");
        ensure!(!state.alpha_to_coverage || self.caps.has(Feature::AlphaToCoverage), "alpha-to-coverage was removed");
        if pipeline.flags.contains(vk::PipelineCreateFlags::RENDERING_FRAGMENT_SHADING_RATE_ATTACHMENT_KHR) {
            ensure!(
                self.has(RATE) && self.caps.rates.tile == drawing.rates.as_ref().map(|rates| rates.tile),
                "no such tile"
            );
        }
        if pipeline.flags.contains(vk::PipelineCreateFlags::RENDERING_FRAGMENT_DENSITY_MAP_ATTACHMENT_EXT) {
            self.require(DENSITY)?;
        }
        let links = [&state.chain, &pipeline.chain, &pipeline.viewport_chain].map(chained).concat();
        let is_chained = |name: &str| links.iter().any(|link| link.name.contains(name));
        links.iter().try_for_each(|link| self.link(link, drawing, key, pipeline))?;

        let placed = self.caps.limits.standard_locations || is_chained("SampleLocationsState");
        ensure!(state.samples == 1 || placed, "nobody knows where the samples are");
        let attached = drawing.images.iter().filter(|target| {
            matches!(target.role, Role::Color | Role::Albedo | Role::Normal | Role::Mask | Role::Depth | Role::Ids)
        });
        let counts_agree = attached.filter(|target| target.access != Access::Storage).all(|target| {
            target.samples == state.samples || (target.role != Role::Depth && is_chained("AttachmentSampleCountInfo"))
        });
        ensure!(
            counts_agree || drawing.driver().resolve == Some(DriverResolve::SingleSampled),
            "an attachment has another count"
        );
        Ok(())
    }

    /// One struct of a `pNext` chain.
    fn link(&self, link: &Struct, drawing: &Drawing, key: PipelineKey, pipeline: &Graphics) -> Result<()> {
        let samples = pipeline.multisample.samples;
        match link.name {
            "VkPipelineSampleLocationsStateCreateInfoEXT" => {
                let largest = self.caps.locations.grids.get(&samples).context("no locations at this count")?;
                let grid = drawing.patterns[key.phase].grid;
                ensure!(
                    largest.x % grid.x == 0 && largest.y % grid.y == 0,
                    "the grid {grid} does not divide {largest}"
                );
                self.require("VK_EXT_sample_locations")
            }
            "VkPipelineCoverageToColorStateCreateInfoNV" => {
                ensure!(
                    pipeline.colors.last().is_some_and(|target| target.format == vk::Format::R16_UINT),
                    "no integer target"
                );
                self.require("VK_NV_fragment_coverage_to_color")
            }
            "VkAttachmentSampleCountInfoAMD" => self.mixed(drawing, pipeline),
            "VkPipelineCoverageModulationStateCreateInfoNV" => {
                let entries = field(link, "coverageModulationTableCount") == (samples / drawing.colors()).to_string();
                ensure!(field(link, "coverageModulationTableEnable") == "0" || entries, "the table has another length");
                self.require(NV_MIXED)
            }
            "VkPipelineCoverageReductionStateCreateInfoNV" => self.require("VK_NV_coverage_reduction_mode"),
            "VkPipelineFragmentShadingRateStateCreateInfoKHR" => self.rate(link, drawing, key, pipeline),
            "VkPipelineFragmentShadingRateEnumStateCreateInfoNV" => {
                ensure!(self.caps.rates.most_invocations >= samples, "the rate would be clamped");
                self.require("VK_NV_fragment_shading_rate_enums").and(self.rate(link, drawing, key, pipeline))
            }
            "VkPipelineViewportShadingRateImageStateCreateInfoNV" => self.require(RATE_IMAGE),
            other => bail!("this check does not know {other}"),
        }
    }

    fn mixed(&self, drawing: &Drawing, pipeline: &Graphics) -> Result<()> {
        ensure!(self.has(NV_MIXED) || self.has(AMD_MIXED), "no extension allows mixed counts");
        let shades_plainly = pipeline.fragment.is_some_and(|shader| {
            ["native/forward.frag", "emulate/shade.frag"].contains(&shader.name) && shader.defines.is_empty()
        });
        let is_nvidia = self.caps.device.name.contains("NVIDIA");
        ensure!(shades_plainly || !is_nvidia, "any other shader in a mixed pass can lose an NVIDIA device");
        let names_truncation = chained(&pipeline.multisample.chain)
            .iter()
            .any(|link| link.get("coverageReductionMode").is_some_and(|mode| mode.to_string() == "TRUNCATE"));
        let reduce = if self.has(AMD_MIXED) || names_truncation { Reduce::Truncate } else { Reduce::Merge };
        ensure!(
            drawing
                .reduction
                .as_ref()
                .is_some_and(|asked| matches!(asked, Reduction::Merge(..)) == (reduce == Reduce::Merge)),
            "the driver would {reduce}"
        );
        ensure!(
            reduce == Reduce::Truncate || pipeline.multisample.min_shading.is_none(),
            "a merge forbids sample shading"
        );
        let wanted = (pipeline.multisample.samples, drawing.colors(), reduce);
        let listed = self.caps.mixed.iter().find(|listed| (listed.raster, listed.color, listed.reduce) == wanted);
        let usable = listed.is_some_and(|listed| match drawing.attached(Role::Depth).map(|image| image.format) {
            None => listed.alone,
            Some(Format::D32) => listed.with_depth,
            Some(_) => listed.with_stencil,
        });
        ensure!(usable, "{wanted:?} is not listed with these attachments");
        Ok(())
    }

    /// Some of these are no errors to Vulkan: the driver would silently shade at 1×1 while the plan said native.
    fn rate(&self, link: &Struct, drawing: &Drawing, key: PipelineKey, pipeline: &Graphics) -> Result<()> {
        let link = field(link, "combinerOps");
        let (offered, state, rates) = (&self.caps.rates, &pipeline.multisample, drawing.rates.as_ref().unwrap());
        let rate = rates.viewports[key.viewport];
        ensure!(
            rate == Rate::FULL || offered.rates.get(&state.samples).is_some_and(|listed| listed.contains(&rate)),
            "no {rate}"
        );
        ensure!(
            offered.all_combiners || !["MIN", "MAX", "MUL"].iter().any(|name| link.contains(name)),
            "no such combiner"
        );
        ensure!(offered.strict_multiply || !link.contains("MUL"), "MUL would add");
        ensure!(offered.primitive || link.contains("[KEEP"), "there is no rate per primitive");
        ensure!(offered.tile.is_some() || link.contains("KEEP]"), "there is no rate attachment");
        ensure!(offered.with_sample_mask || state.mask == !0, "the static mask cancels the rate");
        ensure!(offered.with_custom_locations || !drawing.has_custom_locations(), "the locations cancel the rate");
        self.require(RATE)
    }

    fn shader(&self, shader: Spirv) -> Result<()> {
        const OP_CAPABILITY: u32 = 2 << 16 | 17;
        let words = shader.code.as_chunks::<4>().0.iter().skip(5).map(|&word| u32::from_ne_bytes(word));
        let start = Vec::from_iter(words.take(64));
        let declared = start.chunks(2).take_while(|instruction| instruction[0] == OP_CAPABILITY);
        let shades_samples = self.features.sample_rate_shading != 0;
        // The numbers are those of the SPIR-V specification's table of capabilities.
        for capability in declared.map(|instruction| instruction[1]) {
            let allowed = match capability {
                // Shader, ImageQuery, DerivativeControl, buffer addresses and demotion: every device here has them.
                1 | 50 | 51 | 5347 | 5379 => true,
                35 => shades_samples,
                52 => shades_samples && self.caps.limits.interpolation_functions,
                4422 => self.has(RATE) && (self.caps.rates.primitive || !shader.name.ends_with(".vert")),
                4447 => self.has("VK_EXT_post_depth_coverage"),
                5010 => self.has("VK_AMD_shader_fragment_mask"),
                5249 => self.has("VK_NV_sample_mask_override_coverage"),
                5291 => self.has(RATE_IMAGE) || self.has(DENSITY),
                _ => false,
            };
            ensure!(allowed, "{shader:?} declares capability {capability}");
        }
        Ok(())
    }
}

fn field(link: &Struct, name: &str) -> String {
    link.get(name).unwrap().to_string()
}
