//! Sample shading: run the fragment shader more than once in a pixel. It is core Vulkan, but an optional feature.
//!
//! MSAA shades each pixel once for each triangle, so it smooths outlines and leaves alone whatever aliases inside them.
//! This example draws one set of rings that get finer outwards. Every other set in the picture is an alias, and they
//! fade as more samples get an invocation of their own. The cost rises in step, so an engine sets this state only in
//! the pipelines of the materials that need it.
//!
//! The pipeline says how often the shader runs, but not *where* its inputs are interpolated. That half is the
//! shader's, and without it a driver may charge for every sample and draw the same picture. See `rings.frag`.
//!
//!     cargo run --example sample-shading -- out.png

#[path = "../common/mod.rs"]
mod common;

use anyhow::Result;
use ash::{khr, vk, vk::SampleCountFlags as Samples};
use common::{AREA, Adapter, COLOR, Gpu, Image, Pipeline, Pixels, Program, image_info};

#[derive(Clone, Copy, PartialEq)]
enum Shading {
    Pixel,
    HalfTheSamples,
    EverySample,
}

fn main() -> Result<()> {
    let path = common::output_path()?;
    let adapter = Adapter::best()?;

    // Sample counts are sets of bits: intersect them with AND, never by taking the smaller number. 4 is always there.
    let counts = adapter.limits.framebuffer_color_sample_counts & adapter.image_limits(samples_info()).sample_counts;
    let samples = if counts.contains(Samples::TYPE_8) { Samples::TYPE_8 } else { Samples::TYPE_4 };
    println!("Samples: {}", samples.as_raw());
    let supported = |shading| query(&adapter, shading).inspect_err(|missing| println!("Missing: {missing}")).is_ok();
    let every = supported(Shading::EverySample);
    let half = every && supported(Shading::HalfTheSamples);

    // Enable. One feature covers the pipeline's state, `sample` inputs, gl_SampleID and the interpolateAt functions.
    let core = vk::PhysicalDeviceFeatures::default().sample_rate_shading(every);
    let mut features = vk::PhysicalDeviceFeatures2::default().features(core);
    let mut portability =
        vk::PhysicalDevicePortabilitySubsetFeaturesKHR::default().shader_sample_rate_interpolation_functions(half);
    if adapter.has(khr::portability_subset::NAME) {
        features = features.push_next(&mut portability);
    }
    let gpu = adapter.open(&[], features)?;

    let panel = |name: &str, shading, supported: bool| -> Result<_> {
        let Some((pixels, invocations)) = supported.then(|| draw(&gpu, samples, shading)).transpose()? else {
            return Ok((name.to_owned(), None));
        };
        println!("{name}: {invocations} invocations");
        Ok((format!("{name}  {invocations} shaded"), Some(pixels)))
    };
    let panels = [
        panel("Per pixel", Shading::Pixel, true)?,
        panel("Half the samples", Shading::HalfTheSamples, half)?,
        panel("Every sample", Shading::EverySample, every)?,
    ];
    common::save(&path, 3, &panels)
}

/// Says what is missing for sample shading, if anything is.
fn query(adapter: &Adapter, shading: Shading) -> Result<(), &'static str> {
    // A device that is only a portability subset, as on MoltenVK, may lack the interpolateAt functions.
    let mut portability =
        vk::PhysicalDevicePortabilitySubsetFeaturesKHR::default().shader_sample_rate_interpolation_functions(true);
    let mut features = vk::PhysicalDeviceFeatures2::default();
    if adapter.has(khr::portability_subset::NAME) {
        features = features.push_next(&mut portability);
    }
    unsafe { adapter.instance.get_physical_device_features2(adapter.raw, &mut features) };
    if features.features.sample_rate_shading == vk::FALSE {
        return Err("the feature sampleRateShading");
    }
    if shading == Shading::HalfTheSamples && portability.shader_sample_rate_interpolation_functions == vk::FALSE {
        return Err("the feature shaderSampleRateInterpolationFunctions");
    }
    Ok(())
}

/// The attachments are those of plain MSAA, which already has room for a colour in each sample.
fn samples_info() -> vk::ImageCreateInfo<'static> {
    image_info(COLOR, vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSIENT_ATTACHMENT)
}

fn pipeline(gpu: &Gpu, samples: Samples, shading: Shading, invocations: &Image) -> Result<Pipeline> {
    // A covered pixel gets *at least* ceil(min_sample_shading × samples) invocations. The driver may run more, and
    // chooses which samples share one: lavapipe shades every sample as soon as more than one is asked for.
    let multisample = vk::PipelineMultisampleStateCreateInfo::default()
        .rasterization_samples(samples)
        .sample_shading_enable(shading != Shading::Pixel)
        .min_sample_shading(if shading == Shading::EverySample { 1.0 } else { 0.5 });

    // The shader can overrule that state. Any use of gl_SampleID or gl_SamplePosition, even in a branch that is never
    // taken, shades every sample, and so does a `sample` input. So these are separate shaders, and no run-time switch.
    let defines = &[
        ("HALF_THE_SAMPLES", (shading == Shading::HalfTheSamples).into()),
        ("EVERY_SAMPLE", (shading == Shading::EverySample).into()),
    ];

    let replace = [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&replace);
    let mut formats = vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&[COLOR]);
    let info = vk::GraphicsPipelineCreateInfo::default()
        .multisample_state(&multisample)
        .color_blend_state(&blend)
        .push_next(&mut formats);
    let shaders = &[("disc.vert", include_str!("disc.vert")), ("rings.frag", include_str!("rings.frag"))];
    gpu.graphics_pipeline(Program { shaders, defines, images: &[invocations] }, info)
}

/// Returns the picture, and how often the fragment shader ran.
fn draw(gpu: &Gpu, samples: Samples, shading: Shading) -> Result<(Pixels, u32)> {
    let color = gpu.image(samples_info().samples(samples))?;
    let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC;
    let resolved = gpu.image(image_info(COLOR, usage))?;
    let invocations = gpu.storage_image(vk::Format::R32_UINT)?;
    let pipeline = pipeline(gpu, samples, shading, &invocations)?;

    // The resolve is that of plain MSAA too. The format is linear, so it averages light and not encoded values.
    let layout = vk::ImageLayout::ATTACHMENT_OPTIMAL;
    let attachments = [(color.attachment())
        .store_op(vk::AttachmentStoreOp::DONT_CARE)
        .resolve_mode(vk::ResolveModeFlags::AVERAGE)
        .resolve_image_view(resolved.view)
        .resolve_image_layout(layout)];
    let rendering = vk::RenderingInfo::default().render_area(AREA).layer_count(1).color_attachments(&attachments);
    gpu.run(|device, commands| unsafe {
        gpu.barriers(commands, &[color.transition(layout), resolved.transition(layout)]);
        device.cmd_begin_rendering(commands, &rendering);
        gpu.bind(commands, &pipeline);
        // The twelve slices of the disc.
        device.cmd_draw(commands, 3, 12, 0, 0);
        device.cmd_end_rendering(commands);
    })?;
    Ok((gpu.download(&resolved)?, gpu.download::<u32>(&invocations)?.iter().sum()))
}
