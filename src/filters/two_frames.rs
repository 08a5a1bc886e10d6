//! The mean of two frames whose samples interleave: by jitter for `taa2`, and by two patterns for `mfaa`.

use super::recipe::{Bind, ImageId, Recipe};
use crate::shaders::{self, filters_two_frames_comp as glsl};

pub fn add(recipe: &mut Recipe, name: &'static str, source: ImageId, target: ImageId, show_rejected: bool) {
    let shader = shaders::FILTERS_TWO_FRAMES_COMP.select(&[recipe.linear_flag(target)]);
    let [surfaces, past_surfaces] = recipe.history("two frames' surfaces", target);
    let set = glsl::Set0 {
        target: Bind::Write(target),
        source: Bind::Read(source),
        motion: Bind::Motion,
        surfaces,
        past_surfaces,
        last_source: Bind::Past(source, 1),
        second_last_source: Bind::Past(source, 2),
    };
    recipe.pass(name, shader, glsl::Constants { show_rejected }.named(), target, &set.in_order());
}
