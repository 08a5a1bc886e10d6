//! From the render size to the output size: by area when shrinking, and by Catmull-Rom when enlarging.

use super::FilterPlan;
use super::recipe::{Bind, ImageId, Recipe};
use crate::shaders::{self, filters_scale_comp as glsl};

pub fn add(recipe: &mut Recipe, plan: &FilterPlan, source: ImageId, target: ImageId) {
    let constants = glsl::Constants { enlarge: plan.enlarges() };
    let set = glsl::Set0 { target: Bind::Write(target), source: Bind::Read(source) };
    recipe.pass("scale", shaders::FILTERS_SCALE_COMP.plain(), constants.named(), target, &set.in_order());
}

impl FilterPlan {
    pub(super) fn enlarges(&self) -> bool {
        self.render_size.cmplt(self.size).any()
    }
}
