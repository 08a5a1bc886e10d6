//! The native pipelines. These functions make no Vulkan calls, so `explain` prints the very values that are built.

use std::mem::offset_of;

use ash::vk;

use crate::features::{alpha_to_coverage, coverage_to_color, density_map, mixed_samples, rate_image, sample_locations};
use crate::features::{sample_mask, sample_shading, shading_rate};
use crate::gpu::{Graphics, NamedConstants, Spirv, VertexLayout};
use crate::mode::{Rate, RateVia};
use crate::plan::{
    AlphaUse, Average, Drawing, Driver, LateMask, Output, PipelinePlan, Raster, Rates, Role, ShadeAt, ShaderMask, Stage,
};
use crate::scene::{Stencil, Vertex};
use crate::shaders::{self, MAX_SAMPLES, RATE_CODES};

const VERTEX_LAYOUT: VertexLayout = VertexLayout {
    stride: size_of::<Vertex>() as u32,
    attributes: &[
        (vk::Format::R32G32B32_SFLOAT, offset_of!(Vertex, position) as u32),
        (vk::Format::R32G32B32_SFLOAT, offset_of!(Vertex, normal) as u32),
        (vk::Format::R32G32B32A32_SFLOAT, offset_of!(Vertex, tangent) as u32),
        (vk::Format::R32G32B32A32_SFLOAT, offset_of!(Vertex, uv) as u32),
        (vk::Format::R32G32B32A32_SFLOAT, offset_of!(Vertex, color) as u32),
    ],
};

/// Shader variants' names, each with whether it is defined.
pub(super) type Flags = Vec<(&'static str, bool)>;

pub(super) fn describe(drawing: &Drawing, plan: &PipelinePlan) -> Graphics {
    let vertex =
        shaders::NATIVE_SURFACE_VERT.select(&[rate_flag(drawing), ("MOTION", drawing.output == Output::Motion)]);
    let shader = match (plan.key.stage, drawing.output) {
        (Stage::Prepass, _) => plan.decides_coverage().then_some(&shaders::NATIVE_DEPTH_FRAG),
        (_, Output::Motion) => Some(&shaders::NATIVE_MOTION_FRAG),
        (_, Output::GBuffer(_)) => Some(&shaders::NATIVE_GBUFFER_FRAG),
        _ if plan.taps || plan.shade_at == ShadeAt::CoveredMean => Some(&shaders::NATIVE_TAPS_FRAG),
        _ => Some(&shaders::NATIVE_FORWARD_FRAG),
    };
    with_shaders(drawing, plan, vertex, shader.map(|shader| shader.select(&fragment_flags(drawing, plan, false))))
}

/// Whether the vertex shader sets its primitive's rate.
pub(super) fn rate_flag(drawing: &Drawing) -> (&'static str, bool) {
    (
        "RATE_OUT",
        drawing.driver().rates.is_some() && drawing.rates.as_ref().is_some_and(|rates| rates.primitive.is_some()),
    )
}

/// The qualifiers and built-ins that a fragment shader uses. `masks_anyway` says that it has a mask of its own to write.
pub(super) fn fragment_flags(drawing: &Drawing, plan: &PipelinePlan, masks_anyway: bool) -> Flags {
    let writes_mask = masks_anyway || plan.shader_mask.is_some() || plan.alpha == AlphaUse::EachSample;
    let stores = |late_mask: Option<LateMask>| plan.stores_mask && drawing.driver().late_mask == late_mask;
    vec![
        ("CENTROID", plan.shade_at == ShadeAt::Centroid),
        ("SAMPLE", plan.shade_at == ShadeAt::Sample),
        ("GROUP", matches!(plan.shade_at, ShadeAt::Groups(_))),
        ("MASK_OUT", writes_mask && !drawing.overrides_coverage()),
        ("OVERRIDE", writes_mask && drawing.overrides_coverage()),
        ("MASK_IN", stores(None) && !drawing.gathers_ids()),
        ("POST_DEPTH", stores(Some(LateMask::PostDepth))),
        ("COVERAGE_TO_COLOR", stores(Some(LateMask::ToColor))),
    ]
}

/// All of a pipeline but the choice of its shaders.
pub(super) fn with_shaders(drawing: &Drawing, plan: &PipelinePlan, vertex: Spirv, fragment: Option<Spirv>) -> Graphics {
    let (stage, kind) = (plan.key.stage, plan.key.kind);
    let alpha = kind.alpha.map_or("opaque".to_owned(), |alpha| alpha.to_string());
    let name = format!("{:?} {stage:?}, {:?}, {alpha}", drawing.output, kind.shading).to_lowercase();
    let mut pipeline = Graphics {
        constants: constants(drawing, plan),
        vertex_layout: Some(VERTEX_LAYOUT),
        colors: plan.colors.clone(),
        ..Graphics::new(name, vertex, fragment)
    };
    if let Some(image) = drawing.attached(Role::Depth) {
        (pipeline.depth_stencil_format, pipeline.depth) = (image.format.vk(), plan.depth);
        pipeline.stencil = stencil_test(kind.stencil);
    }
    if let Raster::Native(driver) = drawing.raster {
        apply_features(&mut pipeline, drawing, driver, plan);
    }
    pipeline
}

fn stencil_test(stencil: Stencil) -> Option<vk::StencilOpState> {
    let (compare, pass) = match stencil {
        Stencil::Unused => return None,
        Stencil::Toggle => (vk::CompareOp::ALWAYS, vk::StencilOp::INVERT),
        Stencil::Cover => (vk::CompareOp::NOT_EQUAL, vk::StencilOp::ZERO),
    };
    Some(vk::StencilOpState::default().compare_op(compare).pass_op(pass).compare_mask(1).write_mask(1))
}

fn constants(drawing: &Drawing, plan: &PipelinePlan) -> NamedConstants {
    let (kind, lighting) = (plan.key.kind, drawing.lighting);
    let fragment = shaders::native_fragment_glsl::Constants {
        samples: drawing.samples().min(MAX_SAMPLES),
        grid: drawing.patterns[plan.key.phase].is_grid(),
        skip_hidden_quads: drawing.driver().skips_hidden_quads,
        alpha: plan.alpha as u32,
        shading: kind.shading as u32,
        pattern: kind.pattern as u32,
        topology: kind.topology as u32,
        textures: kind.textures,
        mip_bias: plan.mip_bias,
        toksvig: lighting.toksvig,
        shader_mask: plan.shader_mask.map_or(!0, |(ShaderMask::And(mask) | ShaderMask::Override(mask))| mask),
    };
    let vertex = shaders::native_vertex_glsl::Constants { primitive_rate: plan.primitive_rate };
    let lights = shaders::lighting_lights_glsl::Constants {
        clustered: drawing.cluster_bytes() > 0,
        directional_lights: lighting.directional,
        local_lights: lighting.lights > lighting.directional,
    };
    let (to_display, tone_map) =
        if let Output::Taps(average) = drawing.output { average } else { Average::Light }.switches();
    let taps =
        shaders::material_taps_glsl::Constants { detailed: plan.taps, glossy: kind.glossy, to_display, tone_map };
    [fragment.named(), vertex.named(), lights.named(), taps.named()].concat()
}

fn apply_features(pipeline: &mut Graphics, drawing: &Drawing, driver: Driver, plan: &PipelinePlan) {
    pipeline.multisample.samples = drawing.samples();
    if let Some(fraction) = if plan.shade_at == ShadeAt::Sample { Some(1.0) } else { driver.min_shading } {
        sample_shading::apply(pipeline, fraction);
    }
    if drawing.has_custom_locations() {
        sample_locations::apply(pipeline, &drawing.patterns[plan.key.phase]);
    }
    if let Some(mask) = drawing.coverage.static_mask {
        sample_mask::apply(pipeline, mask);
    }
    if plan.alpha_to_coverage() && drawing.coverage.alpha_pattern.is_none() {
        alpha_to_coverage::apply(pipeline, drawing.coverage.alpha_to_one);
    }
    if plan.stores_mask && driver.late_mask == Some(LateMask::ToColor) {
        coverage_to_color::apply(pipeline, pipeline.colors.len() as u32 - 1);
    }
    if drawing.reduction.is_some() {
        mixed_samples::apply_counts(pipeline, drawing.colors());
    }
    if driver.names_truncation {
        mixed_samples::apply_truncation(pipeline);
    }
    if let Some(modulation) = drawing.modulation() {
        mixed_samples::apply_modulation(pipeline, modulation.channels, modulation.table.as_deref());
    }
    if let (Some(rates), Some(via)) = (&drawing.rates, driver.rates) {
        apply_rates(pipeline, rates, via, rates.viewports[plan.key.viewport]);
    }
}

fn apply_rates(pipeline: &mut Graphics, rates: &Rates, via: RateVia, rate: Rate) {
    match via {
        RateVia::Khr if rates.supersamples() => shading_rate::apply_enums(pipeline, rate, rates.combiners),
        RateVia::Khr => {
            shading_rate::apply(pipeline, rate, rates.combiners);
            if rates.tiles.is_some() {
                pipeline.flags |= shading_rate::ATTACHMENT_PIPELINE_FLAGS;
            }
        }
        RateVia::Image => {
            let palette = (0..RATE_CODES).map(|tile| rates.combined(rate, Rate::FULL, Rate::from_code(tile)));
            rate_image::apply(pipeline, &Vec::from_iter(palette));
        }
        RateVia::Density => pipeline.flags |= density_map::PIPELINE_FLAGS,
    }
}
