//! The modes that exist to be fast, each timed in turn with the mode that it stands in for.

use std::sync::Arc;

use anyhow::Result;
use glam::UVec2;
use serde::Serialize;

use super::{Bench, Line, size_text};
use crate::app::text;
use crate::measure::metrics::Clip;
use crate::measure::{Clips, Comparison, Reference, Row};
use crate::plan::{Plan, Request, Traits, plan};
use crate::render::Renderer;
use crate::scene::{Scene, Shot};

/// They get the resolve and the normal filtering that `adaptive` has.
const SUPERSAMPLED: [&str; 2] = ["ssaa4+toksvig+resolve=tone", "ssaa8+toksvig+resolve=tone"];
const DEFERRED: [[&str; 2]; 2] =
    [["msaa4+deferred=edges", "msaa4+deferred=all"], ["msaa8+deferred=edges", "msaa8+deferred=all"]];

/// A mode beside its baseline.
#[derive(Serialize)]
pub struct Ratio {
    size: UVec2,
    /// The baseline's GPU time over the mode's.
    speedup: f64,
    /// The mode whose pictures both are scored against: the reference, or the baseline itself.
    scored_against: String,
    result: Row,
    baseline: Row,
}

impl Ratio {
    fn new(size: UVec2, result: &Row, baseline: &Row, scored_against: String) -> Self {
        let speedup = baseline.timing.gpu_ms / result.timing.gpu_ms;
        Self { size, speedup, scored_against, result: result.clone(), baseline: baseline.clone() }
    }
}

impl Bench<'_> {
    /// Sets `adaptive` against supersampling, and `deferred=edges` against `deferred=all`.
    /// `reference` is called only if the first of those is wanted.
    pub fn ratios(
        &self,
        scene: &Arc<Scene>,
        view: Shot,
        size: UVec2,
        reference: impl FnOnce(&Request) -> Result<Reference>,
    ) -> Result<Vec<Ratio>> {
        let (gpu, rounds, progress) = (self.gpu, self.rounds, self.progress);
        let clips = &Clips::moving(scene, view, Clips::MOMENTS);
        let plans = |modes: &[&str]| -> Result<Vec<Plan>> {
            modes
                .iter()
                .map(|mode| Ok(plan(Request::new(mode.parse()?, size, Traits::of(scene)), &gpu.caps)?))
                .collect()
        };
        let compare = |plans: &[Plan], reference: &[Clip]| {
            Comparison { gpu, scene, clips, reference, rounds, exhibits: false, progress }.run(plans)
        };

        let mut ratios = Vec::new();
        let baselines = Vec::from_iter(SUPERSAMPLED.into_iter().filter(|mode| self.wants(&format!("adaptive {mode}"))));
        if !baselines.is_empty() {
            let plans = plans(&[&["adaptive"], &baselines[..]].concat())?;
            let mut reference = reference(&plans[0].request)?;
            let (pictures, name) = (reference.clips(clips, progress)?, reference.mode().to_string());
            drop(reference);
            let rows = compare(&plans, &pictures)?;
            ratios.extend(rows[1..].iter().map(|baseline| Ratio::new(size, &rows[0], baseline, name.clone())));
        }
        for pair in DEFERRED.iter().filter(|pair| self.wants(&pair.join(" "))) {
            let plans = plans(pair)?;
            let pictures = {
                let (mut renderer, mut commands) = Renderer::open(gpu, scene, plans[1].clone())?;
                let clips = clips.times.iter().map(|&time| clips.draw(&mut renderer, &mut commands, time));
                clips.collect::<Result<Vec<_>>>()?
            };
            let rows = compare(&plans, &pictures)?;
            ratios.push(Ratio::new(size, &rows[0], &rows[1], pair[1].to_owned()));
        }
        Ok(ratios)
    }
}

impl Line for Ratio {
    const COLUMNS: &[&str] =
        &["mode", "baseline", "size", "route", "speed-up", "GPU ms", "FLIP", "flicker", "PSNR dB", "scored against"];

    fn cells(&self) -> Vec<String> {
        let both = |digits: usize, value: fn(&Row) -> f64| {
            format!("{:.digits$} : {:.digits$}", value(&self.result), value(&self.baseline))
        };
        vec![
            self.result.mode.to_string(),
            self.baseline.mode.to_string(),
            size_text(self.size),
            format!("{} : {}", text::route(self.result.route), text::route(self.baseline.route)),
            format!("{:7.2}×", self.speedup),
            both(2, |row| row.timing.gpu_ms),
            both(4, |row| row.quality.flip),
            both(3, |row| row.quality.flicker),
            both(1, |row| row.quality.psnr),
            self.scored_against.clone(),
        ]
    }
}
