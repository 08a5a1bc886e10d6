//! The resolve in a shader. With no other filter it is the only pass, and tone maps and encodes too.

use std::ops::Range;

use super::kernel::Kernel;
use super::recipe::{Bind, ImageId, Recipe};
use super::{FilterPlan, fragment_mask, wide};
use crate::mode::Resolve;
use crate::shaders::{self, filters_resolve_comp as glsl};

/// Adds whichever resolve the mode names.
pub fn add(recipe: &mut Recipe, plan: &FilterPlan, target: ImageId) {
    match Kernel::of(&plan.mode) {
        Some(kernel) => wide::add(recipe, plan, kernel, target),
        None if plan.mode.fragment_mask => fragment_mask::add(recipe, plan, target),
        None => add_box(recipe, plan, 0..plan.samples, target),
    }
}

/// Adds the mean of some of each pixel's samples.
pub fn add_box(recipe: &mut Recipe, plan: &FilterPlan, samples: Range<u32>, target: ImageId) {
    let shader = shaders::FILTERS_RESOLVE_COMP.select(&plan.input_flags(recipe, target));
    let (tone_map, tone_first) = (plan.tone_map, plan.tone_maps_first());
    let constants =
        glsl::Constants { samples: samples.len() as u32, first_sample: samples.start, tone_map, tone_first };
    let set = glsl::Set0 { target: Bind::Write(target), samples: Bind::Samples };
    recipe.pass("resolve", shader, constants.named(), target, &set.in_order());
}

impl FilterPlan {
    /// The variant flags of a shader that reads the rendered samples and writes a picture.
    pub(super) fn input_flags(&self, recipe: &Recipe, target: ImageId) -> [(&'static str, bool); 2] {
        [("MULTISAMPLED", self.multisampled), recipe.linear_flag(target)]
    }

    pub(super) fn tone_maps_first(&self) -> bool {
        self.mode.resolve == Some(Resolve::Tone)
    }
}
