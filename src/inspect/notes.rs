//! What a reader must know to take a report rightly.

use super::fragments::{Found, MOST_REPLAYED};
use crate::mode::Base;
use crate::plan::{Drawing, Plan, Raster, Reduction};

pub(super) fn on_report(plan: &Plan, log: &Drawing, found: &Found) -> Vec<String> {
    let overrides = plan.decisions.iter().filter(|decision| matches!(&*decision.name, "rate" | "resolve"));
    let mut notes = Vec::from_iter(overrides.map(|decision| decision.reason.clone()));
    notes.extend(on_mode(plan).into_iter().chain(on_route(&plan.picture, log)).map(str::to_owned));
    if found.count > MOST_REPLAYED {
        let count = found.count;
        notes.push(format!(
            "of {count} fragments, the first {MOST_REPLAYED} are replayed; later ones appear if they show"
        ));
    }
    if !found.complete {
        notes.push("the log filled up, so some fragments are missing and the masks may be wrong".to_owned());
    }
    notes
}

fn on_mode(plan: &Plan) -> Vec<&'static str> {
    let (mode, picture) = (&plan.request.mode, &plan.picture);
    let merges = matches!(picture.reduction, Some(Reduction::Merge(2.., _)));
    whichever_hold([
        (
            picture.size != plan.request.size,
            "this mode renders at another size; this is the rendered pixel under the point",
        ),
        (mode.is_temporal(), "samples and fragments are the last frame's; the resolved colour includes earlier frames"),
        (mode.base == Base::Area, "area weighs fragments by their area; its 16 samples only tell how they overlap"),
        (picture.samples() > crate::shaders::MAX_SAMPLES, "masks cover 16 of the frames: the samples that have a bit"),
        (
            matches!(mode.base, Base::Coverage(_)),
            "masks are those of a depth per sample; colours and depths are those of the stored sample that each points to",
        ),
        (picture.reduction.is_some(), "masks are of raster samples, before they are reduced to colours"),
        (
            merges && picture.is_native(),
            "the driver does not say which raster samples feed which colour; they are shown with the nearest",
        ),
        (picture.has_prepass(), "a pre-pass comes first, so each fragment is tested against the final depth"),
    ])
}

/// Where inspecting did not take the picture's own route.
fn on_route(picture: &Drawing, log: &Drawing) -> Vec<&'static str> {
    let shifted = log.raster == Raster::Shifted;
    whichever_hold([
        (shifted && log.samples() > 1, "fragments were logged in one shifted pass per sample, and merged"),
        (
            picture.driver().rates.is_some() && log.driver().rates.is_none(),
            "reading a mask can cancel the driver's shading rate, so fragments were logged with the rate emulated",
        ),
        (
            picture.coverage.alpha_pattern.is_none() && log.coverage.alpha_pattern.is_some(),
            "the replay used a dithered mask in place of the driver's alpha-to-coverage",
        ),
        (
            shifted && log.overrides_coverage(),
            "shifted passes cannot replay the samples that an override adds; only the mask after the shader has them",
        ),
    ])
}

fn whichever_hold<const N: usize>(notes: [(bool, &'static str); N]) -> Vec<&'static str> {
    notes.into_iter().filter_map(|(holds, note)| holds.then_some(note)).collect()
}
