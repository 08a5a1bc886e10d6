//! The resolve that visits each of a pixel's stored colours once, and the `colors` view that counts them.

use super::FilterPlan;
use super::recipe::{Bind, ImageId, Recipe};
use crate::features::fragment_mask::MOST_SAMPLES;
use crate::mode::View;
use crate::shaders;

pub fn add(recipe: &mut Recipe, plan: &FilterPlan, target: ImageId) {
    let native = plan.native_fragment_mask && plan.multisampled && plan.samples <= MOST_SAMPLES;
    let [multisampled, linear] = plan.input_flags(recipe, target);
    let shader = shaders::FILTERS_FRAGMENT_MASK_COMP.select(&[multisampled, linear, ("FRAGMENT_MASK", native)]);
    let show_count = plan.view == View::Colors;
    let constants = [plan.samples, plan.tone_map.into(), plan.tone_maps_first().into(), show_count.into()];
    recipe.pass("resolve", shader, &constants, target, &[Bind::Samples]);
}
