//! Which techniques a plan stacks, and in what order.
//!
//! Post-process filters come before `taa` and `taa2`, as in SMAA T2x, and before scaling: they need to see the steps
//! of the pixel grid that was rendered.

use super::recipe::{Bind, Encoding, ImageId, Recipe};
use super::{FilterPlan, checkerboard, fragment_mask, fxaa, morphological, resolve, scale, taa, two_frames};
use crate::mode::View;
use crate::shaders;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Resolve,
    Checkerboard,
    SmaaPerSample,
    Mfaa,
    Fxaa,
    Mlaa,
    Smaa,
    Taa2,
    Taa,
    Scale,
}

impl Stage {
    fn is_temporal(self) -> bool {
        matches!(self, Self::Checkerboard | Self::Mfaa | Self::Taa2 | Self::Taa)
    }

    /// Edges are found by how they look, and everything else averages light.
    fn reads(self) -> Encoding {
        if matches!(self, Self::Fxaa | Self::Mlaa | Self::Smaa) { Encoding::Bytes } else { Encoding::Linear }
    }

    /// The name of the image that it reads.
    fn source_name(self) -> &'static str {
        match self {
            Self::Mfaa => "mfaa frames",
            Self::Taa2 => "taa2 frames",
            Self::Taa => "taa input",
            Self::Scale => "unscaled picture",
            _ => "unfiltered picture",
        }
    }
}

fn stages(plan: &FilterPlan) -> Vec<Stage> {
    let mode = &plan.mode;
    let first = match () {
        () if plan.is_checkerboard() => Stage::Checkerboard,
        () if morphological::is_per_sample(plan) => Stage::SmaaPerSample,
        () => Stage::Resolve,
    };
    // Accumulation would smear a view of the stage before it.
    let accumulates = !matches!(plan.view, View::FilterEdges | View::FilterWeights);
    let taa = accumulates && mode.taa.is_some();
    let has_output_size = plan.size == plan.render_size || plan.is_checkerboard() || taa && plan.enlarges();
    let wanted = [
        (first, true),
        (Stage::Mfaa, mode.mfaa),
        (Stage::Fxaa, mode.fxaa),
        (Stage::Mlaa, mode.mlaa),
        (Stage::Smaa, mode.smaa && first != Stage::SmaaPerSample),
        (Stage::Taa2, accumulates && mode.taa2),
        (Stage::Taa, taa),
        (Stage::Scale, !has_output_size),
    ];
    wanted.into_iter().filter_map(|(stage, wanted)| wanted.then_some(stage)).collect()
}

/// Every pass and image of a plan.
pub fn recipe(plan: &FilterPlan) -> Recipe {
    let mut recipe = Recipe::default();
    let output = recipe.image("output", plan.size, Encoding::Bytes);
    match plan.view {
        View::Colors => fragment_mask::add(&mut recipe, plan, output),
        View::Velocity => {
            let set = shaders::filters_velocity_comp::Set0 { target: Bind::Write(output), motion: Bind::Motion };
            recipe.pass("view", shaders::FILTERS_VELOCITY_COMP.plain(), Vec::new(), output, &set.in_order())
        }
        _ => add_stages(&mut recipe, plan),
    }
    recipe
}

fn add_stages(recipe: &mut Recipe, plan: &FilterPlan) {
    let stages = stages(plan);
    let size = if plan.is_checkerboard() { plan.size } else { plan.render_size };
    let last_temporal = stages.iter().rfind(|stage| stage.is_temporal());
    // The first stage reads the rendered samples instead.
    let mut source = ImageId::OUTPUT;
    for (index, stage) in stages.iter().enumerate() {
        let next = stages.get(index + 1);
        let target = next.map_or(ImageId::OUTPUT, |next| recipe.image(next.source_name(), size, next.reads()));
        let show_rejected = plan.view == View::Rejected && Some(stage) == last_temporal;
        match stage {
            Stage::Resolve => resolve::add(recipe, plan, target),
            Stage::Checkerboard => checkerboard::add(recipe, plan, target, show_rejected),
            Stage::SmaaPerSample => morphological::add_smaa_per_sample(recipe, plan, target),
            Stage::Mfaa => two_frames::add(recipe, "mfaa", source, target, show_rejected),
            Stage::Fxaa => fxaa::add(recipe, plan, source, target),
            Stage::Mlaa | Stage::Smaa => morphological::add(recipe, plan, source, target),
            Stage::Taa2 => two_frames::add(recipe, "taa2", source, target, show_rejected),
            Stage::Taa => taa::add(recipe, plan, source, target, show_rejected),
            Stage::Scale => scale::add(recipe, plan, source, target),
        }
        source = target;
    }
}
