//! Planning how alpha becomes coverage, and which mask is stored with each sample.

use super::planner::{Obstacle, Planner};
use super::{Coverage, Drawing, LateMask, Output, ShaderMask, StoredMask};
use crate::error::BadInput;
use crate::features::alpha_to_coverage::AlphaPattern;
use crate::features::{Feature, Route, coverage_to_color};
use crate::mode::{AlphaMode, Classify, Deferred, Mode, PatternName};
use crate::refuse;

impl Coverage {
    pub(super) fn as_asked(mode: &Mode) -> Self {
        let overriding = mode.override_mask.map(|mask| ShaderMask::Override(mask.0.into()));
        Self {
            cutouts: mode.cutout_alpha().unwrap_or(AlphaMode::Test),
            blended: mode.alpha.unwrap_or(AlphaMode::Blend),
            alpha_pattern: None,
            alpha_to_one: mode.alpha_to_one,
            static_mask: mode.sample_mask.map(|mask| mask.0.into()),
            shader_mask: mode.shader_mask.map(|mask| ShaderMask::And(mask.0.into())).or(overriding),
            stored: None,
        }
    }
}

impl Planner<'_> {
    /// The pattern that the shader applies, if the driver's alpha-to-coverage is not used.
    pub(super) fn choose_alpha(&mut self, mode: &Mode, obstacle: Obstacle) -> Result<Option<AlphaPattern>, BadInput> {
        if !mode.has_alpha_to_coverage() {
            return Ok(None);
        }
        let samples = mode.base.samples();
        if let Some(name) = mode.pattern {
            let pattern =
                if name == PatternName::File { self.request.captured.clone() } else { crate::capture::built_in(name) };
            let Some(pattern) = pattern else { refuse!("pattern=file needs a capture; name one with --pattern FILE") };
            if pattern.samples != samples {
                refuse!("pattern={name} was recorded at {0} samples; use it with msaa{0}", pattern.samples);
            }
            self.note("pattern", Route::Emulated, "the shader replays a recorded alpha-to-coverage pattern");
            return Ok(Some(pattern));
        }
        let to_one = !mode.alpha_to_one || self.choose(Feature::AlphaToOne, obstacle);
        let native = to_one && self.choose(Feature::AlphaToCoverage, obstacle);
        Ok((!native).then(|| AlphaPattern::dithered(samples.min(crate::shaders::MAX_SAMPLES))))
    }

    /// The mask to store, and the feature that gives it.
    pub(super) fn choose_masks(
        &mut self,
        asked: &Drawing,
        mode: &Mode,
        obstacle: Obstacle,
    ) -> (Option<StoredMask>, Option<LateMask>) {
        let caps = self.caps;
        let integers = caps.counts(coverage_to_color::FORMAT).has(asked.samples());
        let to_color_obstacle = obstacle.or((!integers).then_some("integer attachments lack this count"));
        let (before, after) = (Some(StoredMask::BeforeDepth), Some(StoredMask::AfterDepth));

        if mode.coverage_to_color && self.choose(Feature::CoverageToColor, to_color_obstacle) {
            (after, Some(LateMask::ToColor))
        } else if mode.coverage_to_color || mode.post_depth {
            let native = self.choose(Feature::PostDepthCoverage, obstacle);
            if asked.has_depth() { (after, native.then_some(LateMask::PostDepth)) } else { (before, None) }
        } else if asked.output == Output::Masks || mode.classify == Some(Classify::Input) {
            (before, None)
        } else if asked.deferred() != Some(Deferred::Edges) || mode.classify == Some(Classify::Surface) {
            (None, None)
        } else if caps.has(Feature::CoverageToColor) && to_color_obstacle.is_none() {
            (after, self.choose(Feature::CoverageToColor, None).then_some(LateMask::ToColor))
        } else if caps.has(Feature::PostDepthCoverage) && obstacle.is_none() {
            (after, self.choose(Feature::PostDepthCoverage, None).then_some(LateMask::PostDepth))
        } else {
            self.note("deferred", Route::Native, "edges are found by comparing the G-buffer's samples");
            (None, None)
        }
    }
}
