//! Temporal anti-aliasing. Its history has its target's size, so below `scale=1` it reconstructs the output's pixels.

use super::FilterPlan;
use super::recipe::{Bind, ImageId, Recipe};
use crate::mode::TaaSwitch;
use crate::shaders::{self, filters_taa_comp as glsl};

pub fn add(recipe: &mut Recipe, plan: &FilterPlan, source: ImageId, target: ImageId, show_rejected: bool) {
    let shader = shaders::FILTERS_TAA_COMP.select(&[recipe.linear_flag(target)]);
    let constants = glsl::Constants {
        show_rejected,
        follow_motion: plan.taa_keeps(TaaSwitch::NoMotion),
        clip: plan.taa_keeps(TaaSwitch::NoClip),
        drop_disoccluded: plan.taa_keeps(TaaSwitch::NoDisocclusion),
        sharp: plan.taa_keeps(TaaSwitch::NoSharp),
    };
    let [surfaces, past_surfaces] = recipe.history("taa surfaces", target);
    let [history, past_history] = recipe.history("taa history", target);
    let (source, motion) = (Bind::Read(source), Bind::Motion);
    let set =
        glsl::Set0 { target: Bind::Write(target), source, motion, surfaces, past_surfaces, history, past_history };
    recipe.pass("taa", shader, constants.named(), target, &set.in_order());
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
