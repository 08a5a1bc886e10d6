//! Turns a draw into Vulkan state.

use ash::{ext, vk};
use bytemuck::{Pod, Zeroable};

use super::experiment::{Draw, Experiment, Probe, Tiles};
use super::model::{PIXEL, Positions, Triangle};
use crate::caps::Format;
use crate::features::{
    coverage_to_color, density_map, mixed_samples, rate_image, sample_locations, sample_mask, sample_shading,
    shading_rate,
};
use crate::gpu::{Chain, ColorTarget, Commands, DepthTest, Graphics, Spirv, VertexLayout};
use crate::mode::{Combiner, Pattern};
use crate::shaders::{CHECK_PAINT_FRAG, CHECK_PROBE_VERT, CHECK_RECORD_FRAG};

/// As `shaders/check/probe.vert` takes it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    corner: [f32; 3],
    color: [f32; 4],
    words: [u32; 3],
}

const VERTEX_LAYOUT: VertexLayout = VertexLayout {
    stride: size_of::<Vertex>() as u32,
    attributes: &[
        (vk::Format::R32G32B32_SFLOAT, 0),
        (vk::Format::R32G32B32A32_SFLOAT, 12),
        (vk::Format::R32G32B32_UINT, 28),
    ],
};

/// Three for each triangle, which carry its index within the draw.
pub fn vertices(triangles: &[Triangle]) -> Vec<Vertex> {
    let corners = |(index, triangle): (u32, &Triangle)| {
        triangle.corners.map(|corner| Vertex {
            corner: (corner.as_vec2() / PIXEL as f32).extend(triangle.depth_at(corner)).into(),
            color: triangle.color,
            words: [index, triangle.mask, triangle.rate],
        })
    };
    (0..).zip(triangles).flat_map(corners).collect()
}

/// The pipeline for one draw of an experiment.
pub fn describe(experiment: &Experiment, draw: &Draw) -> Graphics {
    let vertex = CHECK_PROBE_VERT.select(&[("PRIMITIVE_RATE", has_primitive_rate(draw))]);
    let mut pipeline = Graphics::new("check", vertex, Some(fragment_shader(draw.probe)));
    pipeline.vertex_layout = Some(VERTEX_LAYOUT);
    pipeline.colors.extend(experiment.color.map(|format| ColorTarget { format: format.vk(), blend: draw.blend }));
    pipeline.depth_stencil_format = experiment.depth_stencil.map(Format::vk).unwrap_or_default();
    // A draw that uses stencil is about stencil alone.
    let tests_depth = experiment.depth_stencil.is_some_and(|format| format != Format::S8) && draw.stencil.is_none();
    pipeline.depth = tests_depth.then_some(DepthTest { compare: vk::CompareOp::LESS_OR_EQUAL, write: true });
    pipeline.stencil = draw.stencil;
    pipeline.multisample.samples = experiment.samples;
    pipeline.multisample.alpha_to_coverage = draw.alpha_to_coverage;
    pipeline.multisample.alpha_to_one = draw.alpha_to_one;
    sample_mask::apply(&mut pipeline, draw.static_mask);
    if let Some(fraction) = draw.min_shading {
        sample_shading::apply(&mut pipeline, fraction);
    }
    apply_locations(&mut pipeline, draw);
    apply_coverage(&mut pipeline, experiment, draw);
    apply_rates(&mut pipeline, experiment, draw);
    pipeline
}

/// All that [`describe`] goes by. Its result cannot serve as a key, since chained structs print as their addresses.
pub fn key(experiment: &Experiment, draw: &Draw) -> String {
    let Experiment { samples, color, color_samples, depth_stencil, tiles, .. } = experiment;
    let state = Draw { triangles: Vec::new(), ..draw.clone() };
    format!("{:?}", (samples, color, color_samples, depth_stencil, tiles, state, has_primitive_rate(draw)))
}

fn has_primitive_rate(draw: &Draw) -> bool {
    draw.rate.is_some_and(|(_, [combiner, _])| combiner != Combiner::Keep)
        || draw.triangles.iter().any(|triangle| triangle.rate != 0)
}

fn fragment_shader(probe: Probe) -> Spirv {
    match probe {
        Probe::Paint => CHECK_PAINT_FRAG.plain(),
        _ if probe.records() => CHECK_RECORD_FRAG.variant(&[probe.into()]),
        _ => CHECK_PAINT_FRAG.variant(&[probe.into()]),
    }
}

fn apply_locations(pipeline: &mut Graphics, draw: &Draw) {
    match &draw.locations {
        Some(positions) if draw.dynamic_locations => {
            sample_locations::apply(pipeline, &pattern(&decoy(positions)));
            pipeline.dynamic.push(vk::DynamicState::SAMPLE_LOCATIONS_EXT);
        }
        Some(positions) => sample_locations::apply(pipeline, &pattern(positions)),
        None => {}
    }
}

fn apply_coverage(pipeline: &mut Graphics, experiment: &Experiment, draw: &Draw) {
    if experiment.color_samples != experiment.samples {
        mixed_samples::apply_counts(pipeline, experiment.color_samples);
    }
    if draw.truncate {
        mixed_samples::apply_truncation(pipeline);
    }
    if let Some((channels, table)) = &draw.modulation {
        mixed_samples::apply_modulation(pipeline, *channels, table.as_deref());
    }
    if draw.coverage_to_color {
        coverage_to_color::apply(pipeline, 0);
    }
}

fn apply_rates(pipeline: &mut Graphics, experiment: &Experiment, draw: &Draw) {
    match draw.rate {
        Some((rate, combiners)) if draw.rate_enums => shading_rate::apply_enums(pipeline, rate, combiners),
        Some((rate, combiners)) => shading_rate::apply(pipeline, rate, combiners),
        None => {}
    }
    match &experiment.tiles {
        Some(Tiles::Attachment(_)) => pipeline.flags |= shading_rate::ATTACHMENT_PIPELINE_FLAGS,
        Some(Tiles::Palette(rates)) => rate_image::apply(pipeline, rates),
        Some(Tiles::HalfDensity) => pipeline.flags |= density_map::PIPELINE_FLAGS,
        None => {}
    }
}

/// The locations that a pipeline holds when a command is to replace them.
pub fn decoy(positions: &Positions) -> Positions {
    Positions::standard(positions.samples())
}

/// Positions as the features take them.
pub fn pattern(positions: &Positions) -> Pattern {
    let in_pixels = positions.offsets.iter().map(|offset| offset.as_vec2() / PIXEL as f32);
    Pattern { grid: positions.grid, positions: in_pixels.collect() }
}

/// Sets the state that a draw's pipeline left dynamic.
pub fn set_dynamic_state(commands: &mut Commands, draw: &Draw) {
    let Some(positions) = draw.locations.as_ref().filter(|_| draw.dynamic_locations) else { return };
    let device = commands.device();
    let functions = ext::sample_locations::Device::new(&device.adapter.instance.raw, &device.raw);
    let mut chain = Chain::default();
    let info = sample_locations::info(&mut chain, &pattern(positions));
    // SAFETY: the extension is enabled, the buffer is recording, and `chain` keeps the positions alive.
    unsafe { (functions.fp().cmd_set_sample_locations_ext)(commands.raw(), &info) };
}
