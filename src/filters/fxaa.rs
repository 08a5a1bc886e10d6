//! FXAA: one pass that finds each pixel's edge, searches for its ends and blends across it.

use super::FilterPlan;
use super::recipe::{Bind, ImageId, Recipe};
use crate::mode::View;
use crate::shaders;

pub fn add(recipe: &mut Recipe, plan: &FilterPlan, source: ImageId, target: ImageId) {
    let shader = shaders::FILTERS_FXAA_COMP.select(&[recipe.linear_flag(target)]);
    recipe.pass("fxaa", shader, &plan.stage_views(), target, &[Bind::Read(source)]);
}

impl FilterPlan {
    /// The constants `SHOW_EDGES` and `SHOW_WEIGHTS`.
    pub(super) fn stage_views(&self) -> [u32; 2] {
        [View::FilterEdges, View::FilterWeights].map(|view| (self.view == view).into())
    }
}
