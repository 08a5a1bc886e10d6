//! Planning how alpha becomes coverage, and which mask is stored with each sample.

use super::planner::Planner;
use super::{Drawing, Job, MaskSource, Prepass};
use crate::error::BadInput;
use crate::features::alpha_to_coverage::AlphaPattern;
use crate::features::{Feature, Route, coverage_to_color};
use crate::mode::{Classify, Deferred, Mode, PatternName};
use crate::refuse;

impl Planner<'_> {
    pub(super) fn choose_alpha(&mut self, drawing: &mut Drawing, mode: &Mode) -> Result<(), BadInput> {
        if !mode.has_alpha_to_coverage() {
            return Ok(());
        }
        if let Some(name) = mode.pattern {
            let pattern =
                if name == PatternName::File { self.request.captured.clone() } else { crate::capture::built_in(name) };
            let Some(pattern) = pattern else { refuse!("pattern=file needs a capture; name one with --pattern FILE") };
            if pattern.samples != drawing.samples {
                refuse!("pattern={name} was recorded at {0} samples; use it with msaa{0}", pattern.samples);
            }
            self.note("pattern", Route::Emulated, "the shader replays a recorded alpha-to-coverage pattern");
            drawing.alpha_pattern = Some(pattern);
            return Ok(());
        }
        let obstacle = drawing.not_hardware();
        let to_one = !mode.alpha_to_one || self.choose(Feature::AlphaToOne, obstacle);
        if !(to_one && self.choose(Feature::AlphaToCoverage, obstacle)) {
            drawing.alpha_pattern = Some(AlphaPattern::dithered(drawing.samples.min(crate::shaders::MAX_SAMPLES)));
        }
        Ok(())
    }

    pub(super) fn choose_masks(&mut self, drawing: &mut Drawing, mode: &Mode) {
        let caps = self.caps;
        let obstacle = drawing.not_hardware();
        let integers = caps.counts(coverage_to_color::FORMAT).has(drawing.samples);
        let to_color_obstacle = obstacle.or((!integers).then_some("integer attachments lack this count"));
        let before_depth = if obstacle.is_none() { MaskSource::Input } else { MaskSource::Corners };
        let classifies = drawing.lighting.deferred == Some(Deferred::Edges);

        drawing.masks = if mode.coverage_to_color && self.choose(Feature::CoverageToColor, to_color_obstacle) {
            Some(MaskSource::Hardware)
        } else if mode.coverage_to_color || mode.post_depth {
            let native = self.choose(Feature::PostDepthCoverage, obstacle);
            Some(if !drawing.depth_test {
                before_depth
            } else if native {
                MaskSource::PostDepth
            } else {
                MaskSource::Ids
            })
        } else if drawing.job == Job::Masks || mode.classify == Some(Classify::Input) {
            Some(before_depth)
        } else if !classifies || mode.classify == Some(Classify::Surface) {
            None
        } else if caps.has(Feature::CoverageToColor) && to_color_obstacle.is_none() {
            self.choose(Feature::CoverageToColor, None).then_some(MaskSource::Hardware)
        } else if caps.has(Feature::PostDepthCoverage) && obstacle.is_none() {
            self.choose(Feature::PostDepthCoverage, None).then_some(MaskSource::PostDepth)
        } else {
            self.note("deferred", Route::Native, "edges are found by comparing the G-buffer's samples");
            None
        };
        match drawing.masks {
            Some(MaskSource::Ids) => drawing.prepass = Some(Prepass::Ids),
            Some(MaskSource::PostDepth) => drawing.prepass = Some(Prepass::Depth),
            _ => {}
        }
    }
}
