//! The mean of two frames whose samples interleave: by jitter for `taa2`, and by two patterns for `mfaa`.

use super::recipe::{Bind, ImageId, Recipe};
use crate::shaders;

pub fn add(recipe: &mut Recipe, name: &'static str, source: ImageId, target: ImageId, show_rejected: bool) {
    let shader = shaders::FILTERS_TWO_FRAMES_COMP.select(&[recipe.linear_flag(target)]);
    let reprojection = recipe.reprojection("two frames' surfaces", target);
    let bindings = [&[Bind::Read(source)][..], &reprojection, &[Bind::Past(source, 1), Bind::Past(source, 2)]];
    recipe.pass(name, shader, &[show_rejected.into()], target, &bindings.concat());
}
