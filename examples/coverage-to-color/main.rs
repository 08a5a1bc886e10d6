//! `VK_NV_fragment_coverage_to_color`: write each fragment's *final* coverage mask to an integer attachment.
//!
//! A shader can write its own input mask, but that knows only the triangle. This one is taken after the shader's
//! output mask, alpha-to-coverage, and the stencil and depth tests, and unlike post-depth coverage it needs no early
//! tests. So it works for cut-outs such as leaves.
//!
//! This example uses it for deferred shading with MSAA. Samples that hold equal final masks came from one fragment, so
//! `light.comp` lights one of them for all. The top row is the picture, and the bottom row shows where a pixel was lit
//! more than once. Input masks miss the leaves' outlines, which come out jagged. Final masks give the same picture as
//! lighting every sample, for a fraction of the work.
//!
//!     cargo run --example coverage-to-color -- out.png

#[path = "../common/mod.rs"]
mod common;

use anyhow::Result;
use ash::{nv, vk};
use common::{AREA, Adapter, COLOR, Gpu, Image, Pipeline, Pixels, Program, SIZE, image_info};

/// Every device has 4× for depth and for colour that is not an integer.
const SAMPLES: vk::SampleCountFlags = vk::SampleCountFlags::TYPE_4;
const ALBEDO: vk::Format = vk::Format::R8G8B8A8_UNORM;
const NORMAL: vk::Format = vk::Format::R16G16B16A16_SFLOAT;
const DEPTH: vk::Format = vk::Format::D32_SFLOAT;

/// The extension needs one integer channel, with a bit for each raster sample.
const FINAL_MASK: vk::Format = vk::Format::R8_UINT;
/// Without it the shader writes the same bits as a fraction, since integers need not be multisampled.
const INPUT_MASK: vk::Format = vk::Format::R8_UNORM;

fn main() -> Result<()> {
    let path = common::output_path()?;
    let adapter = Adapter::best()?;
    let supported = query(&adapter).inspect_err(|missing| println!("Missing: {missing}")).is_ok();

    // Enable. The extension has no feature struct.
    let extensions = [nv::fragment_coverage_to_color::NAME];
    let gpu = adapter.open(if supported { &extensions } else { &[] }, Default::default())?;

    let without = draw(&gpu, INPUT_MASK)?;
    let with = supported.then(|| draw(&gpu, FINAL_MASK)).transpose()?;
    let column = |name: &str, gbuffer: Option<&GBuffer>, by_mask| -> Result<_> {
        let Some(gbuffer) = gbuffer else { return Ok([(name.to_owned(), None), (String::new(), None)]) };
        let (picture, cost) = light(&gpu, gbuffer, by_mask)?;
        let lit: f32 = cost.iter().map(|[.., alpha]| alpha.to_f32()).sum();
        println!("{name}: {lit} samples lit");
        Ok([(name.to_owned(), Some(picture)), (format!("{lit} samples lit"), Some(cost))])
    };
    let [input, input_cost] = column("Input mask", Some(&without), true)?;
    let [stored, stored_cost] = column("Final mask", with.as_ref(), true)?;
    let [every, every_cost] = column("Every sample", Some(&without), false)?;
    common::save(&path, 3, &[input, stored, every, input_cost, stored_cost, every_cost])
}

/// Says what is missing, if anything is.
fn query(adapter: &Adapter) -> Result<(), &'static str> {
    if !adapter.has(nv::fragment_coverage_to_color::NAME) {
        return Err("VK_NV_fragment_coverage_to_color");
    }
    // The mask has as many samples as the other colour attachments, and integer formats have limits of their own.
    let mut vulkan12 = vk::PhysicalDeviceVulkan12Properties::default();
    let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut vulkan12);
    unsafe { adapter.instance.get_physical_device_properties2(adapter.raw, &mut properties) };
    let counts = vulkan12.framebuffer_integer_color_sample_counts
        & adapter.limits.sampled_image_integer_sample_counts
        & adapter.image_limits(attachment_info(FINAL_MASK)).sample_counts;
    if counts.contains(SAMPLES) { Ok(()) } else { Err("an R8_UINT attachment of 4 samples") }
}

fn attachment_info(format: vk::Format) -> vk::ImageCreateInfo<'static> {
    image_info(format, vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::SAMPLED).samples(SAMPLES)
}

/// Albedo, normals and masks, in the order of the shader's outputs.
type GBuffer = [Image; 3];

fn pipeline(gpu: &Gpu, mask_format: vk::Format) -> Result<Pipeline> {
    // Alpha-to-coverage reads location 0, and is skipped if that holds integers. So the mask must go elsewhere.
    let mut multisample =
        vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(SAMPLES).alpha_to_coverage_enable(true);
    // The mask replaces whatever the shader writes to this location. Like any output, it is stored only in the samples
    // that it names. Under sample shading each invocation would store only its own bits.
    let mut to_color = vk::PipelineCoverageToColorStateCreateInfoNV::default()
        .coverage_to_color_enable(true)
        .coverage_to_color_location(2);
    if mask_format == FINAL_MASK {
        multisample = multisample.push_next(&mut to_color);
    }

    let depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(true)
        .depth_write_enable(true)
        .depth_compare_op(vk::CompareOp::LESS);
    // Integers cannot be blended, so blending any other attachment would need the feature `independentBlend`.
    let replace = [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA); 3];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&replace);
    let colors = [ALBEDO, NORMAL, mask_format];
    let mut formats =
        vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&colors).depth_attachment_format(DEPTH);
    let info = vk::GraphicsPipelineCreateInfo::default()
        .multisample_state(&multisample)
        .depth_stencil_state(&depth)
        .color_blend_state(&blend)
        .push_next(&mut formats);
    let shaders = &[("leaves.vert", include_str!("leaves.vert")), ("leaves.frag", include_str!("leaves.frag"))];
    let defines = &[("FINAL_MASK", (mask_format == FINAL_MASK).into())];
    gpu.graphics_pipeline(Program { shaders, defines, images: &[] }, info)
}

/// Fills a G-buffer, and leaves it ready to be read.
fn draw(gpu: &Gpu, mask_format: vk::Format) -> Result<GBuffer> {
    let attachment = |format| gpu.image(attachment_info(format));
    let gbuffer = [attachment(ALBEDO)?, attachment(NORMAL)?, attachment(mask_format)?];
    let depth = gpu.image(image_info(DEPTH, vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT).samples(SAMPLES))?;
    let pipeline = pipeline(gpu, mask_format)?;

    // The masks are cleared to 0, which no fragment writes, so the background counts as one more surface.
    let (color_attachments, depth_attachment) = (gbuffer.each_ref().map(Image::attachment), depth.attachment());
    let rendering = vk::RenderingInfo::default()
        .render_area(AREA)
        .layer_count(1)
        .color_attachments(&color_attachments)
        .depth_attachment(&depth_attachment);
    gpu.run(|device, commands| unsafe {
        let [albedo, normals, masks] = &gbuffer;
        let images = [albedo, normals, masks, &depth];
        gpu.barriers(commands, &images.map(|image| image.transition(vk::ImageLayout::ATTACHMENT_OPTIMAL)));
        device.cmd_begin_rendering(commands, &rendering);
        gpu.bind(commands, &pipeline);
        // The wall and six fronds.
        device.cmd_draw(commands, 3, 7, 0, 0);
        device.cmd_end_rendering(commands);
        gpu.barriers(commands, &gbuffer.each_ref().map(|image| image.transition(vk::ImageLayout::READ_ONLY_OPTIMAL)));
    })?;
    Ok(gbuffer)
}

/// Lights and resolves a G-buffer: once for each distinct mask of a pixel, or else once for each sample. Returns the
/// picture, and a map of the cost whose alpha is the number of samples lit.
fn light(gpu: &Gpu, [albedo, normals, masks]: &GBuffer, by_mask: bool) -> Result<(Pixels, Pixels)> {
    let (picture, cost) = (gpu.storage_image(COLOR)?, gpu.storage_image(COLOR)?);
    let final_mask = masks.info.format == FINAL_MASK;
    let pipeline = gpu.compute_pipeline(Program {
        shaders: &[("light.comp", include_str!("light.comp"))],
        defines: &[("SAMPLES", SAMPLES.as_raw()), ("FINAL_MASK", final_mask.into()), ("BY_MASK", by_mask.into())],
        images: &[albedo, normals, masks, &picture, &cost],
    })?;
    gpu.run(|device, commands| unsafe {
        gpu.bind(commands, &pipeline);
        device.cmd_dispatch(commands, SIZE / 8, SIZE / 8, 1);
    })?;
    Ok((gpu.download(&picture)?, gpu.download(&cost)?))
}
