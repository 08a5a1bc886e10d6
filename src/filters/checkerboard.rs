//! Checkerboard rendering: 2× MSAA at half size shades every other output pixel, and the last frame gives the rest.

use glam::Vec2;

use super::FilterPlan;
use super::recipe::{Bind, ImageId, Recipe};
use crate::shaders;

/// In render pixels, what moves the samples onto the other half of the output pixels. The shader has the same table.
pub fn shift(frame: u32) -> Vec2 {
    Vec2::X * [0.0, 0.5, 0.0, -0.5][frame as usize % 4]
}

pub fn add(recipe: &mut Recipe, plan: &FilterPlan, target: ImageId, show_rejected: bool) {
    let shader = shaders::FILTERS_CHECKERBOARD_COMP.select(&plan.input_flags(recipe, target));
    let constants = [plan.samples, plan.tone_map.into(), show_rejected.into(), plan.taa_jitters().into()];
    let reprojection = recipe.reprojection("checkerboard surfaces", target);
    let bindings = [&[Bind::Samples][..], &reprojection, &recipe.history("checkerboard history", target)];
    recipe.pass("checkerboard", shader, &constants, target, &bindings.concat());
}
