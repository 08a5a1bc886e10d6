//! `VK_KHR_fragment_shading_rate`: run the fragment shader once for a block of pixels.
//!
//! Coverage and depth are still tested at every sample, so outlines stay as smooth as MSAA makes them, while what is
//! inside them turns blocky and costs less. A rate has three sources, and this example draws with none and with each:
//!
//! 1. The *pipeline* gives one to the whole draw.
//! 2. The vertex shader gives one to each *primitive*: here, to every other square.
//! 3. An *attachment* gives one to each tile of the screen: here, to all but the middle, as for a headset.
//!
//! The driver may use a finer rate than was asked for, so the shader tints orange what it really shades in blocks.
//!
//!     cargo run --example shading-rate -- out.png

#[path = "../common/mod.rs"]
mod common;

use anyhow::Result;
use ash::{khr, vk, vk::FragmentShadingRateCombinerOpKHR as Combiner};
use common::{AREA, Adapter, COLOR, Gpu, Image, Pipeline, Pixels, Program, SIZE, image_info};

/// Every device has 4× for colour, and with this extension, blocks of 2×2 at 4×.
const SAMPLES: vk::SampleCountFlags = vk::SampleCountFlags::TYPE_4;
const ONE_PIXEL: vk::Extent2D = vk::Extent2D { width: 1, height: 1 };

/// Where a draw gets its rate from, and the block of pixels that it asks for.
#[derive(Clone, Copy)]
enum Source {
    None,
    Pipeline { block: vk::Extent2D },
    Primitive { block: vk::Extent2D },
    Attachment { block: vk::Extent2D, tile: vk::Extent2D },
}

fn main() -> Result<()> {
    let path = common::output_path()?;
    let adapter = Adapter::best()?;
    let [by_pipeline, by_primitive, by_attachment] = query(&adapter);

    // Enable. Name only the features that are used, and never pass back all that a query returned: these three exclude
    // `shadingRateImage` and `fragmentDensityMap` from the same device.
    let gpu = if by_pipeline.is_some() {
        let mut rates = vk::PhysicalDeviceFragmentShadingRateFeaturesKHR::default()
            .pipeline_fragment_shading_rate(true)
            .primitive_fragment_shading_rate(by_primitive.is_some())
            .attachment_fragment_shading_rate(by_attachment.is_some());
        let features = vk::PhysicalDeviceFeatures2::default().push_next(&mut rates);
        adapter.open(&[khr::fragment_shading_rate::NAME], features)?
    } else {
        adapter.open(&[], Default::default())?
    };

    let panel = |name: &str, source: Option<Source>| -> Result<_> {
        let Some(source) = source else { return Ok((name.to_owned(), None)) };
        let (pixels, invocations) = draw(&gpu, source)?;
        println!("{name}: {invocations} invocations");
        Ok((format!("{name}  {invocations} shaded"), Some(pixels)))
    };
    let panels = [
        panel("Every pixel", Some(Source::None))?,
        panel("By pipeline", by_pipeline)?,
        panel("By primitive", by_primitive)?,
        panel("By attachment", by_attachment)?,
    ];
    common::save(&path, 2, &panels)
}

/// The pipeline, primitive and attachment sources, each if the device has it. Only the first comes with the extension.
fn query(adapter: &Adapter) -> [Option<Source>; 3] {
    let missing = |what: &str| {
        println!("Missing: {what}");
        None
    };
    if !adapter.has(khr::fragment_shading_rate::NAME) {
        return [missing("VK_KHR_fragment_shading_rate"); 3];
    }
    let mut features = vk::PhysicalDeviceFragmentShadingRateFeaturesKHR::default();
    let mut properties = vk::PhysicalDeviceFragmentShadingRatePropertiesKHR::default();
    let functions = khr::fragment_shading_rate::Instance::new(&adapter.entry, &adapter.instance);
    // At most three widths by three heights.
    let (mut rates, mut count) = ([vk::PhysicalDeviceFragmentShadingRateKHR::default(); 9], 9);
    unsafe {
        let (instance, raw) = (&adapter.instance, adapter.raw);
        let mut all = vk::PhysicalDeviceFeatures2::default().push_next(&mut features);
        instance.get_physical_device_features2(raw, &mut all);
        let mut all = vk::PhysicalDeviceProperties2::default().push_next(&mut properties);
        instance.get_physical_device_properties2(raw, &mut all);
        // A failure leaves no sample counts, and so no rate to find.
        _ = (functions.fp().get_physical_device_fragment_shading_rates_khr)(raw, &mut count, rates.as_mut_ptr());
    }

    // The list starts with the largest block. More samples allow only smaller ones: 4×4 is usually for 1× alone.
    let largest = rates.iter().find(|rate| rate.sample_counts.contains(SAMPLES) && rate.fragment_size != ONE_PIXEL);
    let Some(block) = largest.map(|rate| rate.fragment_size) else {
        return [missing("a fragment shading rate coarser than 1x1 at 4 samples"); 3];
    };
    // A tile may be any power of two up to the largest texel size, within a limit on its aspect ratio.
    let tile = properties.min_fragment_shading_rate_attachment_texel_size;
    println!("Block: {}x{}\nTile: {}x{}", block.width, block.height, tile.width, tile.height);

    let by_primitive = match features.primitive_fragment_shading_rate {
        vk::FALSE => missing("the feature primitiveFragmentShadingRate"),
        _ => Some(Source::Primitive { block }),
    };
    let by_attachment = match features.attachment_fragment_shading_rate {
        vk::FALSE => missing("the feature attachmentFragmentShadingRate"),
        _ if adapter.image_limits(rates_info()).sample_counts.is_empty() => missing("storage in an R8_UINT attachment"),
        _ => Some(Source::Attachment { block, tile }),
    };
    [Some(Source::Pipeline { block }), by_primitive, by_attachment]
}

/// A rate as shaders and the attachment hold it.
fn encode(block: vk::Extent2D) -> u32 {
    block.width.ilog2() << 2 | block.height.ilog2()
}

/// The attachment has one sample, whatever the other attachments have.
fn rates_info() -> vk::ImageCreateInfo<'static> {
    let usage = vk::ImageUsageFlags::FRAGMENT_SHADING_RATE_ATTACHMENT_KHR | vk::ImageUsageFlags::STORAGE;
    image_info(vk::Format::R8_UINT, usage)
}

/// Fills an attachment with a compute shader, as an engine does each frame from the gaze, from motion or from contrast.
fn rate_attachment(gpu: &Gpu, block: vk::Extent2D, tile: vk::Extent2D) -> Result<Image> {
    // One texel for each tile, rounded up to cover the whole render area.
    let tiles = vk::Extent2D { width: SIZE.div_ceil(tile.width), height: SIZE.div_ceil(tile.height) };
    let rates = gpu.image(rates_info().extent(tiles.into()))?;
    let fill = gpu.compute_pipeline(Program {
        shaders: &[("rates.comp", include_str!("rates.comp"))],
        defines: &[("COARSE", encode(block)), ("TILE_WIDTH", tile.width), ("TILE_HEIGHT", tile.height)],
        images: &[&rates],
    })?;
    gpu.run(|device, commands| unsafe {
        gpu.barriers(commands, &[rates.transition(vk::ImageLayout::GENERAL)]);
        gpu.bind(commands, &fill);
        device.cmd_dispatch(commands, tiles.width.div_ceil(8), tiles.height.div_ceil(8), 1);
        // It has a layout, a stage and an access of its own.
        let barrier = (rates.transition(vk::ImageLayout::FRAGMENT_SHADING_RATE_ATTACHMENT_OPTIMAL_KHR))
            .dst_stage_mask(vk::PipelineStageFlags2::FRAGMENT_SHADING_RATE_ATTACHMENT_KHR)
            .dst_access_mask(vk::AccessFlags2::FRAGMENT_SHADING_RATE_ATTACHMENT_READ_KHR);
        gpu.barriers(commands, &[barrier]);
    })?;
    Ok(rates)
}

fn pipeline(gpu: &Gpu, source: Source, invocations: &Image) -> Result<Pipeline> {
    // The first combiner joins the pipeline's rate with the primitive's, and the second joins that with the
    // attachment's. The default, KEEP, *ignores* the later source. MIN, MAX and MUL would use both, but need the
    // property `fragmentShadingRateNonTrivialCombinerOps`. All this can be dynamic: `vkCmdSetFragmentShadingRateKHR`.
    let (size, combiners) = match source {
        Source::None => (ONE_PIXEL, [Combiner::KEEP, Combiner::KEEP]),
        Source::Pipeline { block } => (block, [Combiner::KEEP, Combiner::KEEP]),
        Source::Primitive { .. } => (ONE_PIXEL, [Combiner::REPLACE, Combiner::KEEP]),
        Source::Attachment { .. } => (ONE_PIXEL, [Combiner::KEEP, Combiner::REPLACE]),
    };
    let mut rate =
        vk::PipelineFragmentShadingRateStateCreateInfoKHR::default().fragment_size(size).combiner_ops(combiners);

    // Sample shading silently sets the rate back to 1×1. So can a sample mask, custom sample locations, and a shader
    // that reads its mask or writes depth: see the properties `fragmentShadingRateWith…`.
    let multisample = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(SAMPLES);
    let replace = [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&replace);
    let mut formats = vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&[COLOR]);
    let mut info = vk::GraphicsPipelineCreateInfo::default()
        .multisample_state(&multisample)
        .color_blend_state(&blend)
        .push_next(&mut formats);

    let mut defines = Vec::new();
    if !matches!(source, Source::None) {
        info = info.push_next(&mut rate);
        defines.push(("SHOW_RATE", 1));
    }
    match source {
        Source::Primitive { block } => defines.push(("COARSE", encode(block))),
        // *Every* pipeline of a pass that has the attachment needs this flag, even one that ignores its rates.
        Source::Attachment { .. } => {
            info.flags = vk::PipelineCreateFlags::RENDERING_FRAGMENT_SHADING_RATE_ATTACHMENT_KHR
        }
        _ => {}
    }
    let shaders = &[("squares.vert", include_str!("squares.vert")), ("rings.frag", include_str!("rings.frag"))];
    gpu.graphics_pipeline(Program { shaders, defines: &defines, images: &[invocations] }, info)
}

/// Returns the picture, and how often the fragment shader ran.
fn draw(gpu: &Gpu, source: Source) -> Result<(Pixels, u32)> {
    let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT;
    let color = gpu.image(image_info(COLOR, usage | vk::ImageUsageFlags::TRANSIENT_ATTACHMENT).samples(SAMPLES))?;
    let resolved = gpu.image(image_info(COLOR, usage | vk::ImageUsageFlags::TRANSFER_SRC))?;
    let invocations = gpu.storage_image(vk::Format::R32_UINT)?;
    let pipeline = pipeline(gpu, source, &invocations)?;

    let layout = vk::ImageLayout::ATTACHMENT_OPTIMAL;
    let attachments = [(color.attachment())
        .store_op(vk::AttachmentStoreOp::DONT_CARE)
        .resolve_mode(vk::ResolveModeFlags::AVERAGE)
        .resolve_image_view(resolved.view)
        .resolve_image_layout(layout)];
    let mut rendering = vk::RenderingInfo::default().render_area(AREA).layer_count(1).color_attachments(&attachments);
    let mut rates;
    if let Source::Attachment { block, tile } = source {
        // A render pass object takes `FragmentShadingRateAttachmentInfoKHR` in its subpass instead.
        rates = vk::RenderingFragmentShadingRateAttachmentInfoKHR::default()
            .image_view(rate_attachment(gpu, block, tile)?.view)
            .image_layout(vk::ImageLayout::FRAGMENT_SHADING_RATE_ATTACHMENT_OPTIMAL_KHR)
            .shading_rate_attachment_texel_size(tile);
        rendering = rendering.push_next(&mut rates);
    }

    gpu.run(|device, commands| unsafe {
        gpu.barriers(commands, &[color.transition(layout), resolved.transition(layout)]);
        device.cmd_begin_rendering(commands, &rendering);
        gpu.bind(commands, &pipeline);
        // Nine squares.
        device.cmd_draw(commands, 6, 9, 0, 0);
        device.cmd_end_rendering(commands);
    })?;
    Ok((gpu.download(&resolved)?, gpu.download::<u32>(&invocations)?.iter().sum()))
}
