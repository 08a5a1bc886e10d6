//! `VK_EXT_sample_locations`: choose where in the pixel each sample lies.
//!
//! The standard pattern is already a good one for a single frame. The gain is in changing it from frame to frame. This
//! example averages four frames of 4× MSAA. With the standard pattern they are all the same: thin wires break into
//! dashes, and edges have four steps. With four patterns that interleave, the average has sixteen distinct samples.
//! Unlike jittering the camera, this leaves shading at the pixel's centre, so textures stay sharp.
//!
//! It takes three things: the pattern in the pipeline, a flag on the depth image, and the pattern again in that image's
//! barriers.
//!
//!     cargo run --example sample-locations -- out.png

#[path = "../common/mod.rs"]
mod common;

use anyhow::Result;
use ash::{ext, vk};
use common::{AREA, Adapter, COLOR, Gpu, Image, Pipeline, Pixels, Program, SIZE, image_info};

/// Every device has 4× for colour and depth.
const SAMPLES: vk::SampleCountFlags = vk::SampleCountFlags::TYPE_4;
const DEPTH: vk::Format = vk::Format::D32_SFLOAT;

/// A frame's samples, in sixteenths of a pixel from its top left corner. Sixteenths from 0 to 15 are within the range
/// and the precision of every device. Other values may be clamped and rounded.
type Pattern = [(u8, u8); 4];

/// Together they have one sample in each of the pixel's sixteen rows and columns. The first is the standard pattern.
const PATTERNS: [Pattern; 4] = [
    [(6, 2), (14, 6), (2, 10), (10, 14)],
    [(9, 0), (1, 4), (13, 8), (5, 12)],
    [(0, 3), (8, 7), (4, 11), (12, 15)],
    [(15, 1), (7, 5), (11, 9), (3, 13)],
];

fn main() -> Result<()> {
    let path = common::output_path()?;
    let adapter = Adapter::best()?;
    let supported = query(&adapter).inspect_err(|missing| println!("Missing: {missing}")).is_ok();

    // Enable. The extension has no feature struct.
    let gpu = adapter.open(if supported { &[ext::sample_locations::NAME] } else { &[] }, Default::default())?;

    let standard = average(&gpu, [None; 4])?;
    let custom = supported.then(|| average(&gpu, PATTERNS.map(Some))).transpose()?;
    let panels = [("4 frames with one pattern".into(), Some(standard)), ("4 frames with 4 patterns".into(), custom)];
    common::save(&path, 2, &panels)
}

/// Says what is missing, if anything is.
fn query(adapter: &Adapter) -> Result<(), &'static str> {
    if !adapter.has(ext::sample_locations::NAME) {
        return Err("VK_EXT_sample_locations");
    }
    let mut locations = vk::PhysicalDeviceSampleLocationsPropertiesEXT::default();
    let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut locations);
    unsafe { adapter.instance.get_physical_device_properties2(adapter.raw, &mut properties) };

    // Sample counts are sets of bits: intersect them with AND, never by taking the smaller number.
    let counts = locations.sample_location_sample_counts & adapter.image_limits(depth_info(true)).sample_counts;
    if !counts.contains(SAMPLES) {
        return Err("VK_EXT_sample_locations at 4 samples, with a D32_SFLOAT depth image");
    }

    // A pattern may span a grid of pixels, whose size must divide this one evenly. 1×1, used here, always does. Ask
    // for each count, as `max_sample_location_grid_size` in the properties can be smaller than what a count allows.
    let functions = ext::sample_locations::Instance::new(&adapter.entry, &adapter.instance);
    let mut at_count = vk::MultisamplePropertiesEXT::default();
    unsafe { (functions.fp().get_physical_device_multisample_properties_ext)(adapter.raw, SAMPLES, &mut at_count) };
    let grid = at_count.max_sample_location_grid_size;
    println!("Largest grid: {}x{}", grid.width, grid.height);
    Ok(())
}

/// Depth is often stored compressed, as the planes of triangles, which give values only together with the samples'
/// positions. So a depth image that is drawn to with custom locations must say so. Colour images need nothing.
fn depth_info(custom_locations: bool) -> vk::ImageCreateInfo<'static> {
    let usage = vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT | vk::ImageUsageFlags::SAMPLED;
    let info = image_info(DEPTH, usage).samples(SAMPLES);
    if custom_locations { info.flags(vk::ImageCreateFlags::SAMPLE_LOCATIONS_COMPATIBLE_DEPTH_EXT) } else { info }
}

/// Draws a frame with each pattern, or with the standard one for `None`, and averages them.
fn average(gpu: &Gpu, patterns: [Option<Pattern>; 4]) -> Result<Pixels> {
    let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::SAMPLED;
    let color = gpu.image(image_info(COLOR, usage).samples(SAMPLES))?;
    let depth = gpu.image(depth_info(patterns.iter().any(Option::is_some)))?;
    let sum = gpu.storage_image(COLOR)?;
    let accumulate = gpu.compute_pipeline(Program {
        shaders: &[("accumulate.comp", include_str!("accumulate.comp"))],
        defines: &[("SAMPLES", SAMPLES.as_raw()), ("FRAMES", patterns.len() as u32)],
        images: &[&color, &depth, &sum],
    })?;

    for pattern in patterns {
        let positions = pattern.map(|pattern| {
            pattern.map(|(x, y)| vk::SampleLocationEXT { x: f32::from(x) / 16.0, y: f32::from(y) / 16.0 })
        });
        // In a larger grid, sample i of pixel (x, y) is entry (x + y * width) * samples + i.
        let locations = positions.as_ref().map(|positions| {
            vk::SampleLocationsInfoEXT::default()
                .sample_locations_per_pixel(SAMPLES)
                .sample_location_grid_size(vk::Extent2D { width: 1, height: 1 })
                .sample_locations(positions)
        });
        draw(gpu, &pipeline(gpu, locations)?, locations, &color, &depth)?;
        gpu.run(|device, commands| unsafe {
            gpu.barriers(commands, &[sum.transition(vk::ImageLayout::GENERAL)]);
            gpu.bind(commands, &accumulate);
            device.cmd_dispatch(commands, SIZE / 8, SIZE / 8, 1);
        })?;
    }
    gpu.download(&sum)
}

/// One pipeline for each pattern works on every device. The alternative is the dynamic state `SAMPLE_LOCATIONS_EXT`
/// with `vkCmdSetSampleLocationsEXT`, which under dynamic rendering needs the property `variableSampleLocations`.
/// Without that property, all the pipelines of a pass must have the same pattern.
fn pipeline(gpu: &Gpu, locations: Option<vk::SampleLocationsInfoEXT>) -> Result<Pipeline> {
    let mut multisample = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(SAMPLES);
    // The dynamic state needs this struct too, since only it can enable custom locations.
    let mut custom = vk::PipelineSampleLocationsStateCreateInfoEXT::default().sample_locations_enable(true);
    if let Some(locations) = locations {
        custom.sample_locations_info = locations;
        multisample = multisample.push_next(&mut custom);
    }

    let depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(true)
        .depth_write_enable(true)
        .depth_compare_op(vk::CompareOp::LESS);
    let replace = [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&replace);
    let mut formats =
        vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&[COLOR]).depth_attachment_format(DEPTH);
    let info = vk::GraphicsPipelineCreateInfo::default()
        .multisample_state(&multisample)
        .depth_stencil_state(&depth)
        .color_blend_state(&blend)
        .push_next(&mut formats);
    let shaders = &[("scene.vert", include_str!("scene.vert")), ("scene.frag", include_str!("scene.frag"))];
    gpu.graphics_pipeline(Program { shaders, defines: &[], images: &[] }, info)
}

/// Draws one frame, and leaves both images ready to be read.
fn draw(
    gpu: &Gpu,
    pipeline: &Pipeline,
    mut locations: Option<vk::SampleLocationsInfoEXT>,
    color: &Image,
    depth: &Image,
) -> Result<()> {
    // Depth must be cleared whenever the pattern changes: what one pattern wrote cannot be tested with another. As it
    // is cleared anyway, this barrier discards it, and so need not name the last frame's pattern.
    let layout = vk::ImageLayout::ATTACHMENT_OPTIMAL;
    let before = [color.transition(layout), depth.transition(layout).old_layout(vk::ImageLayout::UNDEFINED)];
    let (color_attachments, depth_attachment) = ([color.attachment()], depth.attachment());
    let rendering = vk::RenderingInfo::default()
        .render_area(AREA)
        .layer_count(1)
        .color_attachments(&color_attachments)
        .depth_attachment(&depth_attachment);

    // A change of layout may decompress depth, so every one that is to keep it must name the pattern that it was drawn
    // with. Otherwise depth becomes undefined, and validation does not notice. For the transitions of a render pass
    // object, chain `RenderPassSampleLocationsBeginInfoEXT` to its begin info.
    let mut keep_depth = depth.transition(vk::ImageLayout::READ_ONLY_OPTIMAL);
    if let Some(locations) = &mut locations {
        keep_depth = keep_depth.push_next(locations);
    }
    let after = [color.transition(vk::ImageLayout::READ_ONLY_OPTIMAL), keep_depth];

    gpu.run(|device, commands| unsafe {
        gpu.barriers(commands, &before);
        device.cmd_begin_rendering(commands, &rendering);
        gpu.bind(commands, pipeline);
        // Two panels and twelve wires.
        device.cmd_draw(commands, 6, 14, 0, 0);
        device.cmd_end_rendering(commands);
        gpu.barriers(commands, &after);
    })
}
