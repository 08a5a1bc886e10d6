//! `VK_NV_framebuffer_mixed_samples`: test coverage and depth at N samples, and store fewer colours. Here, one.
//!
//! The colour is written if any of the N samples is covered and passes the depth test, which alone only fattens every
//! shape. *Modulation* also multiplies it by the share of samples that did, and blending then does the antialiasing.
//!
//! No coverage is stored, so this is not CSAA or EQAA, and the blend decides whether the picture is right:
//!
//! - Blending *over* takes the share for opacity. It suits separate shapes drawn back to front, but a mesh shows every
//!   inner edge: two triangles that each cover half a pixel hide only three quarters of what is behind them.
//! - *Adding* is exact if each sample is counted once. After a depth pre-pass, an EQUAL test lets only the nearest
//!   surface through, so the sum is what N× MSAA would resolve to, with one colour in memory and no resolve.
//!   That holds for opaque surfaces, in a format precise enough to add eighths without visible rounding.
//!
//! `VK_AMD_mixed_attachment_samples` takes the same counts, but cannot do this: it drops the extra samples.
//!
//!     cargo run --example mixed-samples -- out.png

#[path = "../common/mod.rs"]
mod common;

use anyhow::Result;
use ash::{nv, vk, vk::SampleCountFlags as Samples};
use common::{AREA, Adapter, COLOR, Gpu, Pipeline, Pixels, Program, image_info};

const DEPTH: vk::Format = vk::Format::D32_SFLOAT;
const COLOR_SAMPLES: Samples = Samples::TYPE_1;

const VERTEX: (&str, &str) = ("scene.vert", include_str!("scene.vert"));
const FRAGMENT: (&str, &str) = ("scene.frag", include_str!("scene.frag"));
/// The backdrop, the wheel and the needles of `scene.vert`.
const VERTICES: u32 = 3 * (2 + 12 + 36);

#[derive(Clone, Copy, PartialEq)]
enum Blend {
    Over,
    AddAfterPrepass,
}

fn main() -> Result<()> {
    let path = common::output_path()?;
    let adapter = Adapter::best()?;
    let samples = query(&adapter).inspect_err(|missing| println!("Missing: {missing}")).ok();

    // Enable. Only the second extension has a feature; with it on, every pipeline must match a listed combination.
    let gpu = if samples.is_some() {
        let mut reduction = vk::PhysicalDeviceCoverageReductionModeFeaturesNV::default().coverage_reduction_mode(true);
        let features = vk::PhysicalDeviceFeatures2::default().push_next(&mut reduction);
        adapter.open(&[nv::framebuffer_mixed_samples::NAME, nv::coverage_reduction_mode::NAME], features)?
    } else {
        adapter.open(&[], Default::default())?
    };

    let mixed = |blend| samples.map(|samples| draw(&gpu, samples, blend)).transpose();
    let panels = [
        ("One sample".into(), Some(draw(&gpu, Samples::TYPE_1, Blend::AddAfterPrepass)?)),
        ("Mixed and blended over".into(), mixed(Blend::Over)?),
        ("Mixed and added after a prepass".into(), mixed(Blend::AddAfterPrepass)?),
    ];
    common::save(&path, 3, &panels)
}

/// The most raster samples that can be merged into one colour with a depth test, or what is missing.
fn query(adapter: &Adapter) -> Result<Samples, &'static str> {
    if !adapter.has(nv::framebuffer_mixed_samples::NAME) {
        return Err("VK_NV_framebuffer_mixed_samples");
    }
    // It is this second extension that lists the counts which go together.
    if !adapter.has(nv::coverage_reduction_mode::NAME) {
        return Err("VK_NV_coverage_reduction_mode");
    }
    let mut reduction = vk::PhysicalDeviceCoverageReductionModeFeaturesNV::default();
    let mut features = vk::PhysicalDeviceFeatures2::default().push_next(&mut reduction);
    unsafe { adapter.instance.get_physical_device_features2(adapter.raw, &mut features) };
    if reduction.coverage_reduction_mode == vk::FALSE {
        return Err("the feature coverageReductionMode");
    }

    let functions = nv::coverage_reduction_mode::Instance::new(&adapter.entry, &adapter.instance);
    let combinations = unsafe {
        functions.get_physical_device_supported_framebuffer_mixed_samples_combinations_len(adapter.raw).and_then(
            |len| {
                let mut list = vec![Default::default(); len];
                functions
                    .get_physical_device_supported_framebuffer_mixed_samples_combinations(adapter.raw, &mut list)?;
                Ok(list)
            },
        )
    };

    // The list is not enough. NVIDIA's offers 16 depth/stencil samples, which only a pure stencil format has, and a
    // depth image of 16 loses the device. Intersect it with the limits of the framebuffer and of the format.
    let depth_counts =
        adapter.limits.framebuffer_depth_sample_counts & adapter.image_limits(depth_info()).sample_counts;
    (combinations.unwrap_or_default().iter())
        .filter(|listed| listed.coverage_reduction_mode == vk::CoverageReductionModeNV::MERGE)
        .filter(|listed| listed.color_samples.contains(COLOR_SAMPLES) && listed.rasterization_samples > COLOR_SAMPLES)
        .filter(|listed| (listed.depth_stencil_samples & depth_counts).contains(listed.rasterization_samples))
        .map(|listed| listed.rasterization_samples)
        .max()
        .inspect(|samples| println!("Samples: {}", samples.as_raw()))
        .ok_or("a combination that merges several samples of D32_SFLOAT depth into one colour")
}

fn depth_info() -> vk::ImageCreateInfo<'static> {
    image_info(DEPTH, vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT)
}

/// The pre-pass is ordinary multisampling, with a depth attachment and nothing else.
fn prepass_pipeline(gpu: &Gpu, samples: Samples) -> Result<Pipeline> {
    let multisample = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(samples);
    let depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(true)
        .depth_write_enable(true)
        .depth_compare_op(vk::CompareOp::LESS);
    let mut formats = vk::PipelineRenderingCreateInfo::default().depth_attachment_format(DEPTH);
    let info = vk::GraphicsPipelineCreateInfo::default()
        .multisample_state(&multisample)
        .depth_stencil_state(&depth)
        .push_next(&mut formats);
    gpu.graphics_pipeline(Program { shaders: &[VERTEX], defines: &[], images: &[] }, info)
}

fn color_pipeline(gpu: &Gpu, samples: Samples, blend: Blend) -> Result<Pipeline> {
    // MERGE is the default, and forbids sample shading. With several colour samples, the driver chooses which raster
    // samples go to which. The other mode, TRUNCATE, ignores the extra samples and modulation with them.
    let mut reduction = vk::PipelineCoverageReductionStateCreateInfoNV::default()
        .coverage_reduction_mode(vk::CoverageReductionModeNV::MERGE);
    // Scaling all four channels keeps the colour premultiplied. A table could stand in for the linear share.
    let mut modulation = vk::PipelineCoverageModulationStateCreateInfoNV::default()
        .coverage_modulation_mode(vk::CoverageModulationModeNV::RGBA);
    // Without this struct, dynamic rendering takes every attachment to have the raster count. Depth must have it.
    // Both vendors share the struct. A render pass object has the counts in its attachments instead.
    let mut counts = vk::AttachmentSampleCountInfoNV::default()
        .color_attachment_samples(&[COLOR_SAMPLES])
        .depth_stencil_attachment_samples(samples);

    // Two surfaces at exactly the same depth both pass EQUAL, and are both added: draw no surface twice.
    let (compare, destination) = match blend {
        Blend::Over => (vk::CompareOp::LESS, vk::BlendFactor::ONE_MINUS_SRC_ALPHA),
        Blend::AddAfterPrepass => (vk::CompareOp::EQUAL, vk::BlendFactor::ONE),
    };
    let depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(true)
        .depth_write_enable(blend == Blend::Over)
        .depth_compare_op(compare);
    let blends = [vk::PipelineColorBlendAttachmentState::default()
        .color_write_mask(vk::ColorComponentFlags::RGBA)
        .blend_enable(true)
        .src_color_blend_factor(vk::BlendFactor::ONE)
        .dst_color_blend_factor(destination)
        .src_alpha_blend_factor(vk::BlendFactor::ONE)
        .dst_alpha_blend_factor(destination)];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
    let mut formats =
        vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&[COLOR]).depth_attachment_format(DEPTH);

    let mut multisample = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(samples);
    let mut info = vk::GraphicsPipelineCreateInfo::default().push_next(&mut formats);
    if samples != COLOR_SAMPLES {
        multisample = multisample.push_next(&mut reduction).push_next(&mut modulation);
        info = info.push_next(&mut counts);
    }
    let info = info.multisample_state(&multisample).depth_stencil_state(&depth).color_blend_state(&blend);
    gpu.graphics_pipeline(Program { shaders: &[VERTEX, FRAGMENT], defines: &[], images: &[] }, info)
}

fn draw(gpu: &Gpu, samples: Samples, blend: Blend) -> Result<Pixels> {
    // Ordinary images, whose counts differ. Modulation needs a float or normalised colour format.
    let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC;
    let color = gpu.image(image_info(COLOR, usage).samples(COLOR_SAMPLES))?;
    let depth = gpu.image(depth_info().samples(samples))?;
    let (layout, mut depth_attachment) = (vk::ImageLayout::ATTACHMENT_OPTIMAL, depth.attachment());
    let pass = vk::RenderingInfo::default().render_area(AREA).layer_count(1);

    if blend == Blend::AddAfterPrepass {
        let pipeline = prepass_pipeline(gpu, samples)?;
        gpu.run(|device, commands| unsafe {
            gpu.barriers(commands, &[depth.transition(layout)]);
            device.cmd_begin_rendering(commands, &pass.depth_attachment(&depth_attachment));
            gpu.bind(commands, &pipeline);
            device.cmd_draw(commands, VERTICES, 1, 0, 0);
            device.cmd_end_rendering(commands);
        })?;
        depth_attachment.load_op = vk::AttachmentLoadOp::LOAD;
    }

    // A sum must start from zero, so the background is drawn as a surface and is not the clear colour.
    //
    // One colour sample needs no resolve. Resolve more than one in a shader: NVIDIA's driver 580 can lose the device on
    // a `resolve_mode` in a mixed pass. For the same reason, keep stores and mask overrides out of its shaders.
    let color_attachments = [color.attachment()];
    let pass = pass.color_attachments(&color_attachments).depth_attachment(&depth_attachment);
    let pipeline = color_pipeline(gpu, samples, blend)?;
    gpu.run(|device, commands| unsafe {
        gpu.barriers(commands, &[color.transition(layout), depth.transition(layout)]);
        device.cmd_begin_rendering(commands, &pass);
        gpu.bind(commands, &pipeline);
        device.cmd_draw(commands, VERTICES, 1, 0, 0);
        device.cmd_end_rendering(commands);
    })?;
    gpu.download(&color)
}
