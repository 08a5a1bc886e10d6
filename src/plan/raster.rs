//! Planning how samples are made: by the rasterizer, by shifted passes or from listed fragments.

use super::planner::{Obstacle, Planner, min_shading};
use super::{Drawing, ListRule, Output, Probe, Raster, Reduction, ShadeAt, Test};
use crate::caps::Format;
use crate::features::{Feature, Route, coverage_to_color};
use crate::mode::{AlphaMode, Base, Mode, Reduce};
use crate::quirks::Quirk;

/// Something that the rasterizer itself must do, so that the lack of it changes how all samples are made.
struct RasterNeed {
    feature: Feature,
    obstacle: Obstacle,
    fallback: Raster,
    route: Route,
    reason: &'static str,
}

impl RasterNeed {
    fn new(feature: Feature, obstacle: Obstacle) -> Self {
        let (route, reason) = feature.definition().fallback;
        Self { feature, obstacle, fallback: Raster::Shifted, route, reason }
    }
}

impl Planner<'_> {
    /// What makes the samples, if the driver's rasterizer cannot.
    pub(super) fn choose_fallback(&mut self, asked: &Drawing, mode: &Mode) -> Option<Raster> {
        let needs = self.raster_needs(asked, mode);
        let all_met = needs.iter().all(|need| self.caps.has(need.feature) && need.obstacle.is_none());
        let lists = match mode.base {
            Base::Area => Some(Raster::Listed(ListRule::Area)),
            Base::Coverage(storage) => Some(Raster::Listed(ListRule::Storage(storage.counts().1))),
            _ => needs.iter().map(|need| need.fallback).find(|&raster| raster != Raster::Shifted),
        };
        let lists = lists.filter(|_| asked.output.is_picture() || asked.output == Output::Probe(Probe::Invocations));
        // Once one need leaves the rasterizer, they all do, even those that the driver could have met.
        let leaves = !all_met || matches!(mode.base, Base::Accum(_) | Base::Area);
        let fallback = leaves.then(|| lists.unwrap_or(Raster::Shifted));
        for need in needs {
            let is_its_own =
                lists.is_none_or(|lists| lists == need.fallback) || need.feature == Feature::CoverageStorage;
            let reason = if is_its_own { need.reason } else { "the listed fragments compute it" };
            self.choose_or(need.feature, need.obstacle.or(obstacle_of(fallback)), (need.route, reason));
        }
        if leaves && lists.is_some() && asked.output.is_picture() && asked.format != Format::Rgba16f {
            self.note("format", Route::Approximated, "listed fragments hold half floats, whatever the format");
        }
        fallback
    }

    /// Enables the extension for a native reduction. Returns whether pipelines must name a truncation.
    pub(super) fn enable_reduction(&mut self, asked: &Drawing) -> bool {
        let merges_by_default = self.caps.has(Feature::CoverageModulation);
        let extension = if merges_by_default { Feature::CoverageModulation } else { Feature::MixedAttachments };
        let names_truncation = merges_by_default && matches!(asked.reduction, Some(Reduction::Truncate(_)));
        self.needs.extend(asked.reduction.as_ref().map(|_| extension));
        self.needs.extend(names_truncation.then_some(Feature::CoverageReduction));
        names_truncation
    }

    fn raster_needs(&self, drawing: &Drawing, mode: &Mode) -> Vec<RasterNeed> {
        let caps = self.caps;
        let mut needs = Vec::new();
        match (mode.base, &drawing.reduction) {
            (Base::Accum(_) | Base::Area, _) => return needs,
            (Base::Coverage(_), _) => needs.push(RasterNeed::new(Feature::CoverageStorage, None)),
            (_, Some(_)) => needs.push(self.mixed_need(drawing, mode)),
            _ => {}
        }
        let obstacle = self.count_obstacle(drawing, mode);
        // 4 is guaranteed and has no feature of its own, but an obstacle can still be in its way.
        let count = Feature::for_sample_count(drawing.samples()).filter(|_| needs.is_empty());
        if let Some(feature) = count.or(obstacle.map(|_| Feature::SampleLocations)) {
            needs.push(RasterNeed {
                reason: "one shifted single-sample pass per sample",
                ..RasterNeed::new(feature, obstacle)
            });
        }
        if drawing.has_custom_locations() {
            let fits = drawing.patterns.iter().all(|pattern| caps.locations.allows(pattern));
            needs.push(RasterNeed::new(
                Feature::SampleLocations,
                (!fits).then_some("the driver lacks this count or grid"),
            ));
        }
        let supersampled_alpha = self.request.content.alpha
            && (mode.cutout_alpha() == Some(AlphaMode::Supersample) || super::rates::supersamples(mode));
        if let ShadeAt::Groups(_) = drawing.shade_at {
            let obstacle = (!caps.limits.interpolation_functions).then_some("shaders cannot interpolate at an offset");
            let reason =
                "shifted passes shade at the middle of fixed groups of samples; a driver may group them otherwise";
            needs.push(RasterNeed {
                route: Route::Approximated,
                reason,
                ..RasterNeed::new(Feature::SampleShading, obstacle)
            });
        } else if min_shading(mode).is_some() || supersampled_alpha {
            needs.push(RasterNeed {
                reason: "one shifted pass per sample",
                ..RasterNeed::new(Feature::SampleShading, None)
            });
        }
        needs.extend((mode.centroid || mode.taps).then(|| RasterNeed::new(Feature::Centroid, None)));
        needs.extend(mode.sample_mask.or(mode.shader_mask).map(|_| RasterNeed::new(Feature::SampleMask, None)));
        needs.extend(mode.override_mask.map(|_| RasterNeed {
            fallback: Raster::Listed(ListRule::Merge),
            ..RasterNeed::new(Feature::MaskOverride, None)
        }));
        needs
    }

    fn count_obstacle(&self, drawing: &Drawing, mode: &Mode) -> Obstacle {
        let (caps, samples) = (self.caps, drawing.samples());
        let mut formats = vec![drawing.format, coverage_to_color::FALLBACK_FORMAT, Format::Rgba8];
        formats.extend(mode.deferred.iter().flat_map(|_| [Format::Rgba8Srgb, Format::Rgb10a2]));
        let colors_fit = formats.iter().all(|&format| caps.counts(format).has(drawing.colors()));
        let depth_fits = !drawing.has_depth() || caps.counts(Format::D32).has(samples);
        let stencil_fits = drawing.test != Test::Stencil || caps.stencil_format(samples).is_some();
        if samples == 1 || matches!(mode.base, Base::Coverage(_)) {
            None
        } else if !caps.limits.standard_locations && !drawing.has_custom_locations() {
            Some("the driver does not use the standard sample locations")
        } else {
            (!(colors_fit && depth_fits && stencil_fits) && drawing.reduction.is_none())
                .then_some("an attachment's format lacks this count")
        }
    }

    fn mixed_need(&self, drawing: &Drawing, mode: &Mode) -> RasterNeed {
        let (caps, reduce) = (self.caps, mode.reduce.unwrap_or(Reduce::Merge));
        let extension = match reduce {
            Reduce::Merge => caps.has(Feature::CoverageModulation),
            Reduce::Truncate => caps.has(Feature::CoverageReduction) || caps.has(Feature::MixedAttachments),
        };
        let wanted = (drawing.samples(), drawing.colors(), reduce);
        let found = caps.mixed.iter().find(|found| (found.raster, found.color, found.reduce) == wanted);
        let usable = found.is_some_and(|found| match drawing.test {
            Test::Depth { .. } => found.with_depth && caps.counts(Format::D32).has(drawing.samples()),
            Test::Stencil => found.with_stencil && caps.stencil_format(drawing.samples()).is_some(),
            Test::None => found.alone,
        });
        let usable = extension && usable && caps.counts(drawing.format).has(drawing.colors());
        let obstacle = if !usable {
            Some("the driver lacks this combination with these attachments")
        } else {
            let unsafe_here = self.has(Quirk::FragileMixedPasses) && !is_plain(drawing, mode);
            unsafe_here.then_some("this driver is safe only with plain shading in a mixed pass")
        };
        let need = RasterNeed::new(Feature::MixedSamples, obstacle);
        let fallback = Raster::Listed(ListRule::Merge);
        match (reduce, drawing.colors()) {
            (Reduce::Truncate, _) => RasterNeed { reason: "one shifted pass per colour sample", ..need },
            (Reduce::Merge, 1) => {
                RasterNeed { fallback, reason: "fragments are listed per pixel and replayed in order", ..need }
            }
            (Reduce::Merge, _) => {
                let reason = "fragments are listed and replayed, merging neighbouring samples; a driver may group them otherwise";
                RasterNeed { fallback, route: Route::Approximated, reason, ..need }
            }
        }
    }
}

/// Why no feature of the rasterizer can be used with a fallback's samples.
pub(super) fn obstacle_of(fallback: Option<Raster>) -> Obstacle {
    fallback.map(|raster| match raster {
        Raster::Listed(_) => "the samples come from listed fragments",
        _ => "the samples come from shifted passes",
    })
}

/// Whether a drawing only shades, with no coverage state besides its counts.
fn is_plain(drawing: &Drawing, mode: &Mode) -> bool {
    let by_mask =
        mode.cutout_alpha().is_some_and(|alpha| alpha > AlphaMode::Unsorted) || super::rates::supersamples(mode);
    drawing.output == Output::Forward
        && drawing.shade_at == ShadeAt::Pixel
        && (min_shading(mode), drawing.coverage.static_mask, drawing.coverage.shader_mask) == (None, None, None)
        && !(by_mask || drawing.has_prepass() || drawing.has_custom_locations())
}
