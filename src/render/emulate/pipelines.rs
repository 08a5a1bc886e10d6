//! The emulations' pipelines: the native state, with shaders that make up for what the driver does not do.

use crate::gpu::{Graphics, Spirv};
use crate::plan::{Drawing, ListRule, Output, PipelinePlan, Raster, ShadeAt, Stage};
use crate::render::pipelines::{self as native, Flags};
use crate::shaders::{self, MOVE_NOWHERE, MOVE_TO_BLOCK, MOVE_TO_CENTROID, MOVE_TO_GROUP};

pub fn describe(drawing: &Drawing, plan: &PipelinePlan) -> Graphics {
    let mut flags = fragment_flags(drawing, plan);
    let taps = plan.key.stage == Stage::Main && matches!(drawing.output, Output::Taps(_));
    let shader = match plan.key.stage {
        _ if drawing.is_listed() => {
            return with_fragment(drawing, plan, Some(shaders::EMULATE_LISTS_APPEND_FRAG.plain()));
        }
        Stage::Prepass => (can_discard(drawing, plan) || drawing.gathers_ids()).then_some(&shaders::EMULATE_DEPTH_FRAG),
        Stage::Main if drawing.output == Output::Ids => Some(&shaders::EMULATE_DEPTH_FRAG),
        Stage::Main => {
            flags.extend([
                ("GBUFFER", drawing.deferred().is_some()),
                ("TAPS", taps),
                ("MASK_IN", taps && drawing.is_native()),
            ]);
            Some(&shaders::EMULATE_SHADE_FRAG)
        }
    };
    with_fragment(drawing, plan, shader.map(|shader| shader.select(&flags)))
}

/// The native qualifiers and built-ins count only where the driver makes the samples.
pub fn fragment_flags(drawing: &Drawing, plan: &PipelinePlan) -> Flags {
    let mut flags = native::fragment_flags(drawing, plan, applies_pattern(drawing, plan));
    flags.retain(|_| drawing.is_native());
    flags.push(("CORNERS", drawing.needs_corners()));
    flags
}

/// Whether the shader removes samples, as a shifted pass also does for a grid or a static mask.
pub fn can_discard(drawing: &Drawing, plan: &PipelinePlan) -> bool {
    let selects = drawing.patterns[plan.key.phase].is_grid() || drawing.coverage.static_mask.is_some();
    plan.decides_coverage() || (selects && !drawing.is_native())
}

fn applies_pattern(drawing: &Drawing, plan: &PipelinePlan) -> bool {
    plan.alpha_to_coverage() && drawing.coverage.alpha_pattern.is_some()
}

/// All of a pipeline but the choice of its fragment shader.
pub fn with_fragment(drawing: &Drawing, plan: &PipelinePlan, fragment: Option<Spirv>) -> Graphics {
    let vertex = match drawing.raster {
        Raster::Listed(_) => shaders::EMULATE_LISTS_ENLARGE_VERT.plain(),
        _ => shaders::EMULATE_SURFACE_VERT.select(&[("CORNERS", drawing.needs_corners()), native::rate_flag(drawing)]),
    };
    let constants = shaders::emulate_emulation_glsl::Constants {
        shifted: drawing.raster == Raster::Shifted,
        movement: match plan.shade_at {
            ShadeAt::Sample => MOVE_NOWHERE,
            _ if drawing.rates.is_some() && drawing.driver().rates.is_none() => MOVE_TO_BLOCK,
            ShadeAt::CoveredMean => MOVE_TO_CENTROID,
            _ if drawing.is_native() => MOVE_NOWHERE,
            _ => MOVE_TO_GROUP,
        },
        alpha_pattern: applies_pattern(drawing, plan),
        alpha_to_one: drawing.coverage.alpha_to_one,
        static_mask: drawing.coverage.static_mask.unwrap_or(!0),
        mask_from_ids: drawing.gathers_ids(),
        tile_rate: drawing.rates.as_ref().is_some_and(|rates| rates.tiles.is_some()),
        overrides: drawing.overrides_coverage(),
        stencil: plan.key.kind.stencil as u32,
        exact_area: drawing.raster == Raster::Listed(ListRule::Area),
    };
    let mut pipeline = native::with_shaders(drawing, plan, vertex, fragment);
    pipeline.constants.extend(constants.named());
    pipeline.vertex_layout.take_if(|_| drawing.needs_corners());
    pipeline
}
