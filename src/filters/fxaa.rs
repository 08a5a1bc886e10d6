//! FXAA: one pass that finds each pixel's edge, searches for its ends and blends across it.

use super::FilterPlan;
use super::recipe::{Bind, ImageId, Recipe};
use crate::mode::View;
use crate::shaders::{self, filters_fxaa_comp as glsl};

pub fn add(recipe: &mut Recipe, plan: &FilterPlan, source: ImageId, target: ImageId) {
    let shader = shaders::FILTERS_FXAA_COMP.select(&[recipe.linear_flag(target)]);
    let constants =
        glsl::Constants { show_edges: plan.view == View::FilterEdges, show_weights: plan.view == View::FilterWeights };
    let set = glsl::Set0 { target: Bind::Write(target), source: Bind::Read(source) };
    recipe.pass("fxaa", shader, constants.named(), target, &set.in_order());
}
