//! From the render size to the output size: by area when shrinking, and by Catmull-Rom when enlarging.

use super::FilterPlan;
use super::recipe::{Bind, ImageId, Recipe};
use crate::shaders;

pub fn add(recipe: &mut Recipe, plan: &FilterPlan, source: ImageId, target: ImageId) {
    recipe.pass("scale", shaders::FILTERS_SCALE_COMP.plain(), &[plan.enlarges().into()], target, &[Bind::Read(source)]);
}

impl FilterPlan {
    pub(super) fn enlarges(&self) -> bool {
        self.render_size.cmplt(self.size).any()
    }
}
