//! Plans the two sides so that one device can run both.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;
use glam::UVec2;

use super::side::{LEFT, RIGHT};
use crate::app::Options;
use crate::caps::Caps;
use crate::features::Feature;
use crate::mode::{Mode, View};
use crate::plan::{Plan, Request, Traits, plan};

/// All that the plans depend on.
#[derive(Clone, PartialEq)]
pub struct PlanInputs {
    pub modes: [Mode; 2],
    pub view: View,
    pub size: UVec2,
    pub content: Traits,
    /// Features to do without.
    pub off: BTreeSet<Feature>,
    pub inspect: bool,
    pub count_invocations: bool,
}

/// One side's plan.
#[derive(PartialEq)]
pub struct Planned {
    pub plan: Plan,
    /// The same in the `invocations` view, if those are to be counted and `plan` is in another.
    pub counter: Option<Plan>,
    /// What had to be given up, and why.
    pub caveat: Option<String>,
}

impl PlanInputs {
    /// The right side has the first choice among features that exclude each other.
    pub fn plan(&self, caps: &Caps, options: &Options) -> [Result<Arc<Planned>>; 2] {
        let caps = caps.without(self.off.iter().copied());
        let side = |index: usize, caps: &Caps| self.plan_side(&self.modes[index], caps, options);
        let (mut left, right) = (side(LEFT, &caps), side(RIGHT, &caps));
        if let (Ok(wanted), Ok(right)) = (&left, &right) {
            let barred = rivals(&right.plan.needs);
            if let Some(lost) = wanted.plan.needs.intersection(&barred).next() {
                let caveat = Some(format!("No {lost} here: it cannot share a device with what the right side uses."));
                left = side(LEFT, &caps.without(barred)).map(|planned| Planned { caveat, ..planned });
            }
        }
        [left, right].map(|planned| planned.map(Arc::new))
    }

    fn plan_side(&self, mode: &Mode, caps: &Caps, options: &Options) -> Result<Planned> {
        let plain = Request { view: self.view, ..options.request(mode.clone(), self.size, self.content)? };
        let counts_apart = self.count_invocations && self.view != View::Invocations;
        let counter = counts_apart.then(|| plan(Request { view: View::Invocations, ..plain.clone() }, caps).ok());
        let (plan, caveat) = match plan(Request { inspect: self.inspect, ..plain.clone() }, caps) {
            Ok(plan) => (plan, None),
            Err(refusal) => (plan(plain, caps)?, Some(format!("No samples are shown: {refusal}."))),
        };
        Ok(Planned { plan, counter: counter.flatten(), caveat })
    }
}

impl Planned {
    /// The features that the device must have been opened with.
    pub fn needs(&self) -> impl Iterator<Item = Feature> {
        self.counter.iter().chain([&self.plan]).flat_map(|plan| plan.needs.iter().copied())
    }
}

/// The features that cannot be enabled beside these.
fn rivals(needs: &BTreeSet<Feature>) -> BTreeSet<Feature> {
    let contested = Feature::EXCLUSIVE.iter().filter(|set| set.iter().any(|feature| needs.contains(feature)));
    contested.flat_map(|set| set.iter().copied()).filter(|feature| !needs.contains(feature)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::caps::Gpu;
    use crate::features::Route;
    use crate::gpu::Instance;

    fn plans(modes: [&str; 2], off: &[Feature]) -> [Arc<Planned>; 2] {
        let mut caps = Gpu::choose(&Instance::new(false, &[]).unwrap().adapters().unwrap(), None).unwrap().caps;
        caps.features.extend([Feature::RateImage, Feature::DensityMap]);
        (caps.rate_image_tile, caps.density_tile) = (UVec2::splat(16), UVec2::splat(16));
        let inputs = PlanInputs {
            modes: modes.map(|mode| mode.parse().unwrap()),
            view: View::Picture,
            size: UVec2::splat(64),
            content: Traits::default(),
            off: off.iter().copied().collect(),
            inspect: false,
            count_invocations: false,
        };
        inputs.plan(&caps, &Options::default()).map(Result::unwrap)
    }

    const IMAGE: &str = "rate=radial+rate-via=image";

    #[test]
    fn of_two_rivals_the_left_falls_back_and_says_so() {
        let [left, right] = plans([IMAGE, "rate=radial+rate-via=density"], &[]);
        assert!(right.plan.needs.contains(&Feature::DensityMap) && right.caveat.is_none());
        assert!(left.plan.route() != Route::Native && !left.plan.needs.contains(&Feature::RateImage));
        assert!(left.caveat.as_ref().unwrap().contains("rate-image"));
    }

    #[test]
    fn an_uncontested_feature_is_used_until_it_is_switched_off() {
        let [left, _] = plans([IMAGE, "msaa4"], &[]);
        assert!(left.plan.needs.contains(&Feature::RateImage) && left.caveat.is_none());
        let [left, _] = plans([IMAGE, "msaa4"], &[Feature::RateImage]);
        assert_ne!(left.plan.route(), Route::Native);
    }
}
