//! Planning shading rates, which three rival extensions can apply.

use std::collections::BTreeSet;

use glam::UVec2;

use super::planner::{Obstacle, Planner, min_shading};
use super::{Coverage, Drawing, Output, Probe, ShadeAt};
use crate::features::{Feature, Route, shading_rate};
use crate::mode::{AlphaMode, Combiner, Mode, Rate, RateSource, RateVia};

/// The sources of a shading rate.
#[derive(Clone, Debug, PartialEq)]
pub struct Rates {
    /// The pipeline's rate in each viewport, from left to right.
    pub viewports: Vec<Rate>,
    /// What sets each primitive's rate.
    pub primitive: Option<RateSource>,
    /// What sets each tile's rate.
    pub tiles: Option<RateSource>,
    /// The tile, in pixels.
    pub tile: UVec2,
    /// How the primitive's rate joins, and then the tile's.
    pub combiners: [Combiner; 2],
    /// What a combined rate is clamped to.
    pub supported: Vec<Rate>,
}

impl Rates {
    /// The rate that three sources come to.
    pub fn combined(&self, pipeline: Rate, primitive: Rate, tile: Rate) -> Rate {
        let [first, second] = self.combiners;
        shading_rate::clamp(
            shading_rate::combine(second, shading_rate::combine(first, pipeline, primitive), tile),
            &self.supported,
        )
    }

    /// Whether some primitives get more than one invocation per pixel, rather than fewer.
    pub fn supersamples(&self) -> bool {
        self.primitive == Some(RateSource::Cutouts)
    }

    /// Gives up the rates that are not among these, as a driver does. Returns a pipeline's rate that had to change,
    /// and what it became.
    fn clamp_to(&mut self, possible: &[Rate]) -> Option<(Rate, Rate)> {
        let clamped = Vec::from_iter(self.viewports.iter().map(|&rate| shading_rate::clamp(rate, possible)));
        self.supported.retain(|rate| possible.contains(rate));
        self.supported.extend(&clamped);
        let asked = std::mem::replace(&mut self.viewports, clamped.clone());
        asked.into_iter().zip(clamped).find(|(asked, used)| asked != used)
    }

    pub(super) fn reads_last_picture(&self) -> bool {
        self.tiles == Some(RateSource::Content)
    }

    /// In the first viewport, where no other source has a say.
    pub(super) fn pixels_per_invocation(&self) -> u32 {
        let rate = self.combined(self.viewports[0], Rate::FULL, Rate::FULL);
        rate.0 * rate.1
    }
}

fn feature(via: RateVia) -> Feature {
    match via {
        RateVia::Khr => Feature::ShadingRate,
        RateVia::Image => Feature::RateImage,
        RateVia::Density => Feature::DensityMap,
    }
}

/// The one of the rival extensions that a mode asks for.
pub(super) fn family(mode: &Mode) -> BTreeSet<Feature> {
    mode.rate.iter().map(|_| feature(mode.rate_via.unwrap_or(RateVia::Khr))).collect()
}

pub(super) fn supersamples(mode: &Mode) -> bool {
    mode.rate.as_ref().is_some_and(|sources| sources.0.contains(&RateSource::Cutouts))
}

impl Planner<'_> {
    /// The rates, and the extension that applies them unless the shader is to.
    pub(super) fn choose_rates(
        &mut self,
        drawing: &Drawing,
        coverage: &Coverage,
        mode: &Mode,
        obstacle: Obstacle,
    ) -> (Option<Rates>, Option<RateVia>) {
        let Some(mut rates) = as_asked(mode, drawing.samples()) else { return (None, None) };
        let (support, via) = (&self.caps.rates, mode.rate_via.unwrap_or(RateVia::Khr));
        if rates.supersamples() {
            let able = support.primitive
                && support.most_invocations >= drawing.samples()
                && drawing.shade_at == ShadeAt::Pixel;
            let obstacle = obstacle
                .or((!able || drawing.reduction.is_some()).then_some("the driver cannot do it at these counts"));
            if self.choose(Feature::RateEnums, obstacle) {
                self.needs.extend(
                    [Feature::ShadingRate, Feature::SampleShading].into_iter().filter(|&needed| self.caps.has(needed)),
                );
                let reason = "an invocation is not told which sample it is for, so cut-outs are also drawn separately, \
                              with `sample` inputs";
                self.note("rate=cutouts", Route::Emulated, reason);
                return (Some(rates), Some(via));
            }
            return (None, None);
        }

        let listed = support.rates.get(&drawing.samples()).filter(|_| self.caps.has(Feature::ShadingRate));
        let possible = [known_rates(drawing.samples()), listed.cloned().unwrap_or_default()].concat();
        let clamped = rates.clamp_to(&possible);
        let native = self.choose(feature(via), obstacle.or(self.rate_obstacle(drawing, coverage, &rates, via)));
        let route = if native { Route::Native } else { Route::Emulated };
        let native_via = native.then_some(via);
        rates.tile = match native_via {
            Some(RateVia::Khr) => support.tile.unwrap_or(rates.tile),
            Some(RateVia::Image) => self.caps.rate_image_tile,
            Some(RateVia::Density) => self.caps.density_tile.map(|side| side.max(8).next_power_of_two()),
            None => rates.tile,
        };
        if let (Some(RateVia::Khr), Some(listed)) = (native_via, support.rates.get(&drawing.samples())) {
            rates.supported.retain(|rate| listed.contains(rate));
        }
        let overridden = min_shading(mode).is_some() || drawing.invocations() > 1;
        if overridden && via != RateVia::Density {
            self.note("rate", route, "sample shading overrides the shading rate, so it is 1x1 everywhere");
            rates.supported = vec![Rate::FULL];
        } else if let Some((asked, used)) = clamped {
            let samples = drawing.samples();
            self.note("rate", route, format!("no known GPU has {asked} at {samples} samples, so it becomes {used}"));
        }
        (Some(rates).filter(|_| native || !overridden), native_via)
    }

    fn rate_obstacle(&self, drawing: &Drawing, coverage: &Coverage, rates: &Rates, via: RateVia) -> Obstacle {
        let support = &self.caps.rates;
        let listed = |rate: &Rate| support.rates.get(&drawing.samples()).is_some_and(|listed| listed.contains(rate));
        let alpha_masks =
            self.request.content.alpha && (coverage.alpha_pattern.is_some() || coverage.cutouts == AlphaMode::Mask);
        let uses_masks = coverage.stored.is_some()
            || coverage.shader_mask.is_some()
            || alpha_masks
            || drawing.output == Output::Probe(Probe::Log);
        let khr = via == RateVia::Khr;
        let obstacles = [
            // A coarse fragment's mask spans several pixels, and on some drivers touching it cancels the rate.
            (uses_masks, "the shader needs each pixel's own sample mask"),
            (drawing.reduction.is_some(), "the driver lists no rates for mixed samples"),
            (khr && !rates.viewports.iter().all(listed), "the driver lacks this rate at this sample count"),
            (
                !khr && rates.viewports.iter().any(|rate| !portable_rates(drawing.samples()).contains(rate)),
                "the block would have more than 16 samples",
            ),
            (khr && rates.primitive.is_some() && !support.primitive, "the driver has no rate per primitive"),
            (khr && rates.tiles.is_some() && support.tile.is_none(), "the driver has no rate attachment"),
            (
                khr && !rates.combiners.iter().all(|&combiner| support.has_combiner(combiner)),
                "the driver lacks this combiner",
            ),
            (
                coverage.static_mask.is_some() && !(khr && support.with_sample_mask),
                "a static mask would cancel the driver's rate",
            ),
            (
                drawing.has_custom_locations() && !(khr && support.with_custom_locations),
                "custom locations would cancel the driver's rate",
            ),
        ];
        obstacles.into_iter().find(|(present, _)| *present).map(|(_, reason)| reason)
    }
}

/// What NVIDIA's or AMD's GPUs list at a sample count. An emulation shows nothing coarser.
fn known_rates(samples: u32) -> Vec<Rate> {
    let largest = match samples {
        1 => Rate(4, 4),
        2 => Rate(2, 4),
        3..=8 => Rate(2, 2),
        _ => Rate::FULL,
    };
    Rate::ALL.into_iter().filter(|rate| rate.0 <= largest.0 && rate.1 <= largest.1).collect()
}

/// Vulkan promises blocks of up to 16 samples.
fn portable_rates(samples: u32) -> Vec<Rate> {
    Rate::ALL.into_iter().filter(|rate| rate.0 * rate.1 * samples <= 16).collect()
}

fn as_asked(mode: &Mode, samples: u32) -> Option<Rates> {
    let sources = &mode.rate.as_ref()?.0;
    let [pipeline, primitive, tiles] =
        [0, 1, 2].map(|stage| sources.iter().copied().find(|source| source.stage() == stage));
    let viewports = match pipeline {
        Some(RateSource::Fixed(rate)) => vec![rate],
        Some(_) => vec![Rate::FULL, Rate(2, 2)],
        None => vec![Rate::FULL],
    };
    let asked = mode.combine.as_ref().map_or(&[][..], |list| &list.0);
    let is_pair = asked.len() > 1;
    let combiner = |source: Option<RateSource>, asked: Option<&Combiner>, is_first: bool| match (source, asked) {
        (None, _) => Combiner::Keep,
        // A lone combiner joins the sources that are named, and not the 1×1 that stands in for the others.
        _ if is_first && !is_pair => Combiner::Replace,
        (_, Some(&combiner)) => combiner,
        _ => Combiner::Max,
    };
    let combiners = [
        combiner(primitive, asked.first(), pipeline.is_none()),
        combiner(tiles, asked.last(), pipeline.is_none() && primitive.is_none()),
    ];
    let supported = [portable_rates(samples), viewports.clone()].concat();
    Some(Rates { viewports, primitive, tiles, tile: shading_rate::USUAL_TILE, combiners, supported })
}
