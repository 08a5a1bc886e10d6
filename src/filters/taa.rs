//! Temporal anti-aliasing. Its history has its target's size, so below `scale=1` it reconstructs the output's pixels.

use super::FilterPlan;
use super::recipe::{Bind, ImageId, Recipe};
use crate::mode::TaaSwitch;
use crate::shaders;

pub fn add(recipe: &mut Recipe, plan: &FilterPlan, source: ImageId, target: ImageId, show_rejected: bool) {
    let shader = shaders::FILTERS_TAA_COMP.select(&[recipe.linear_flag(target)]);
    let parts = [TaaSwitch::NoMotion, TaaSwitch::NoClip, TaaSwitch::NoDisocclusion, TaaSwitch::NoSharp];
    let constants = [&[show_rejected.into()][..], &parts.map(|switch| u32::from(plan.taa_keeps(switch)))];
    let reprojection = recipe.reprojection("taa surfaces", target);
    let bindings = [&[Bind::Read(source)][..], &reprojection, &recipe.history("taa history", target)];
    recipe.pass("taa", shader, &constants.concat(), target, &bindings.concat());
}

impl FilterPlan {
    /// Whether the mode has `taa`, with the part that this switch would remove.
    fn taa_keeps(&self, switch: TaaSwitch) -> bool {
        self.mode.taa.as_ref().is_some_and(|taa| !taa.0.contains(&switch))
    }

    pub(super) fn taa_jitters(&self) -> bool {
        self.taa_keeps(TaaSwitch::NoJitter)
    }
}
