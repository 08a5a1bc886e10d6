//! `VK_EXT_post_depth_coverage`: a fragment shader's input mask holds only the samples that passed the depth test.
//!
//! Normally `gl_SampleMaskIn` holds all that the triangle covers, hidden or not. That does no harm to a colour output,
//! which the depth test still guards, but nothing guards what a shader *stores*.
//!
//! This example draws order-independent transparency with MSAA. Each fragment of glass is stored once for its pixel,
//! with its mask, and a compute shader sorts the fragments and blends each into the samples of its mask. All the white
//! spokes are in front of the glass. With the plain mask, glass that shows in one sample of a pixel is painted over
//! all of them, so the spokes turn jagged and their thin ends fade. With the post-depth mask they are right.
//!
//! The extension has no structs and no state: it is two lines in `glass.frag`.
//!
//!     cargo run --example post-depth-coverage -- out.png

#[path = "../common/mod.rs"]
mod common;

use anyhow::Result;
use ash::{ext, vk};
use common::{AREA, Adapter, COLOR, Gpu, Image, Pipeline, Pixels, Program, SIZE, image_info};

/// Every device has 4× for colour and depth.
const SAMPLES: vk::SampleCountFlags = vk::SampleCountFlags::TYPE_4;
const DEPTH: vk::Format = vk::Format::D32_SFLOAT;
/// The most fragments of glass that a pixel keeps.
const LAYERS: u32 = 4;

const SPOKES: u32 = 20;
const PANES: u32 = 3;

fn main() -> Result<()> {
    let path = common::output_path()?;
    let adapter = Adapter::best()?;

    // Query and enable. The extension's name is all there is to either.
    let supported = adapter.has(ext::post_depth_coverage::NAME);
    if !supported {
        println!("Missing: VK_EXT_post_depth_coverage");
    }
    let gpu = adapter.open(if supported { &[ext::post_depth_coverage::NAME] } else { &[] }, Default::default())?;

    let panels = [
        ("Mask before the depth test".into(), Some(draw(&gpu, false)?)),
        ("Mask after the depth test".into(), supported.then(|| draw(&gpu, true)).transpose()?),
    ];
    common::save(&path, 2, &panels)
}

struct Images {
    /// The opaque surfaces.
    color: Image,
    depth: Image,
    /// For each pixel, the number of its fragments of glass, and `LAYERS` texels in a row to hold them.
    counts: Image,
    fragments: Image,
    result: Image,
}

fn images(gpu: &Gpu) -> Result<Images> {
    use vk::ImageUsageFlags as Usage;
    let layers = vk::Extent2D { width: SIZE * LAYERS, height: SIZE };
    Ok(Images {
        color: gpu.image(image_info(COLOR, Usage::COLOR_ATTACHMENT | Usage::SAMPLED).samples(SAMPLES))?,
        depth: gpu.image(image_info(DEPTH, Usage::DEPTH_STENCIL_ATTACHMENT).samples(SAMPLES))?,
        counts: gpu.storage_image(vk::Format::R32_UINT)?,
        fragments: gpu.image(image_info(vk::Format::R32G32B32A32_UINT, Usage::STORAGE).extent(layers.into()))?,
        result: gpu.storage_image(COLOR)?,
    })
}

/// Opaque surfaces write colour and depth. Glass is tested against that depth, and writes neither.
fn pipeline(gpu: &Gpu, program: Program, opaque: bool) -> Result<Pipeline> {
    // Sample shading would also give a right picture, but with a fragment to shade and store for every sample.
    // With post-depth coverage, `p_sample_mask` applies after the depth test, and so no longer guards depth.
    let multisample = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(SAMPLES);

    // The extension needs early tests, and those write depth before the shader runs, even for samples that it then
    // discards. So a shader that discards, or uses alpha-to-coverage, must not write depth.
    let depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(true)
        .depth_write_enable(opaque)
        .depth_compare_op(vk::CompareOp::LESS);

    let channels = if opaque { vk::ColorComponentFlags::RGBA } else { vk::ColorComponentFlags::empty() };
    let writes = [vk::PipelineColorBlendAttachmentState::default().color_write_mask(channels)];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&writes);
    let mut formats =
        vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&[COLOR]).depth_attachment_format(DEPTH);
    let info = vk::GraphicsPipelineCreateInfo::default()
        .multisample_state(&multisample)
        .depth_stencil_state(&depth)
        .color_blend_state(&blend)
        .push_next(&mut formats);
    gpu.graphics_pipeline(program, info)
}

fn draw(gpu: &Gpu, post_depth: bool) -> Result<Pixels> {
    let Images { color, depth, counts, fragments, result } = &images(gpu)?;
    let defines =
        &[("POST_DEPTH", post_depth.into()), ("SAMPLES", SAMPLES.as_raw()), ("LAYERS", LAYERS), ("SPOKES", SPOKES)];
    let vertex = ("scene.vert", include_str!("scene.vert"));
    let shaders = &[vertex, ("opaque.frag", include_str!("opaque.frag"))];
    let opaque = pipeline(gpu, Program { shaders, defines, images: &[] }, true)?;
    let shaders = &[vertex, ("glass.frag", include_str!("glass.frag"))];
    let glass = pipeline(gpu, Program { shaders, defines, images: &[counts, fragments] }, false)?;
    let shaders = &[("blend.comp", include_str!("blend.comp"))];
    let blend = gpu.compute_pipeline(Program { shaders, defines, images: &[counts, fragments, color, result] })?;

    let (color_attachments, depth_attachment) = ([color.attachment()], depth.attachment());
    let rendering = vk::RenderingInfo::default()
        .render_area(AREA)
        .layer_count(1)
        .color_attachments(&color_attachments)
        .depth_attachment(&depth_attachment);
    let (attachment, general) = (vk::ImageLayout::ATTACHMENT_OPTIMAL, vk::ImageLayout::GENERAL);
    gpu.run(|device, commands| unsafe {
        gpu.barriers(
            commands,
            &[color.transition(attachment), depth.transition(attachment), fragments.transition(general)],
        );
        device.cmd_begin_rendering(commands, &rendering);
        // The mask holds what passed *when the triangle was drawn*, and a later one can still hide those samples. So
        // all that is opaque goes first. For the masks of opaque surfaces themselves, draw a depth pre-pass.
        gpu.bind(commands, &opaque);
        device.cmd_draw(commands, 3, SPOKES, 0, 0);
        gpu.bind(commands, &glass);
        device.cmd_draw(commands, 3, PANES, 0, SPOKES);
        device.cmd_end_rendering(commands);

        let read_color = color.transition(vk::ImageLayout::READ_ONLY_OPTIMAL);
        gpu.barriers(commands, &[read_color, counts.transition(general), fragments.transition(general)]);
        gpu.bind(commands, &blend);
        device.cmd_dispatch(commands, SIZE / 8, SIZE / 8, 1);
    })?;
    gpu.download(result)
}
