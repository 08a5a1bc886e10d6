//! The resolve that visits each of a pixel's stored colours once, and the `colors` view that counts them.

use super::FilterPlan;
use super::recipe::{Bind, ImageId, Recipe};
use crate::features::fragment_mask::MOST_SAMPLES;
use crate::mode::View;
use crate::shaders::{self, filters_fragment_mask_comp as glsl};

pub fn add(recipe: &mut Recipe, plan: &FilterPlan, target: ImageId) {
    let native = plan.native_fragment_mask && plan.multisampled && plan.samples <= MOST_SAMPLES;
    let [multisampled, linear] = plan.input_flags(recipe, target);
    let shader = shaders::FILTERS_FRAGMENT_MASK_COMP.select(&[multisampled, linear, ("FRAGMENT_MASK", native)]);
    let (tone_first, show_count) = (plan.tone_maps_first(), plan.view == View::Colors);
    let constants = glsl::Constants { samples: plan.samples, tone_map: plan.tone_map, tone_first, show_count };
    let set = glsl::Set0 { target: Bind::Write(target), samples: Bind::Samples };
    recipe.pass("resolve", shader, constants.named(), target, &set.in_order());
}
