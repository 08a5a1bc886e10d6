//! Checkerboard rendering: 2× MSAA at half size shades every other output pixel, and the last frame gives the rest.

use glam::Vec2;

use super::FilterPlan;
use super::recipe::{Bind, ImageId, Recipe};
use crate::shaders::{self, filters_checkerboard_comp as glsl};

/// In render pixels, what moves the samples onto the other half of the output pixels. The shader has the same table.
pub fn shift(frame: u32) -> Vec2 {
    Vec2::X * [0.0, 0.5, 0.0, -0.5][frame as usize % 4]
}

pub fn add(recipe: &mut Recipe, plan: &FilterPlan, target: ImageId, show_rejected: bool) {
    let shader = shaders::FILTERS_CHECKERBOARD_COMP.select(&plan.input_flags(recipe, target));
    let constants =
        glsl::Constants { samples: plan.samples, tone_map: plan.tone_map, show_rejected, jittered: plan.taa_jitters() };
    let [surfaces, past_surfaces] = recipe.history("checkerboard surfaces", target);
    let [history, past_history] = recipe.history("checkerboard history", target);
    let (samples, motion) = (Bind::Samples, Bind::Motion);
    let set =
        glsl::Set0 { target: Bind::Write(target), samples, motion, surfaces, past_surfaces, history, past_history };
    recipe.pass("checkerboard", shader, constants.named(), target, &set.in_order());
}
