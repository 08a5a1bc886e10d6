//! Planning how samples are made: by the rasterizer, by shifted passes or from listed fragments.

use super::planner::{Obstacle, Planner};
use super::{Drawing, Job, ListRule, Mixed, Raster, ShadeAt};
use crate::caps::Format;
use crate::features::{Feature, Route, coverage_to_color};
use crate::mode::{AlphaMode, Base, Mode, Pattern, Reduce};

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
        Self { feature, obstacle, fallback: Raster::Layers, route, reason }
    }
}

impl Planner<'_> {
    pub(super) fn choose_raster(&mut self, drawing: &mut Drawing, mode: &Mode) {
        let needs = self.raster_needs(drawing, mode);
        let all_met = needs.iter().all(|need| self.caps.has(need.feature) && need.obstacle.is_none());
        drawing.raster = match mode.base {
            Base::Accum(_) => Raster::Layers,
            Base::Area => Raster::Lists(ListRule::Area),
            Base::Coverage(storage) => Raster::Lists(ListRule::Storage(storage.counts().1)),
            _ if all_met => Raster::Hardware,
            // Once one need leaves the rasterizer, they all do, even those that the driver could have met.
            _ => needs
                .iter()
                .map(|need| need.fallback)
                .find(|&raster| raster != Raster::Layers)
                .unwrap_or(Raster::Layers),
        };
        if matches!(drawing.raster, Raster::Lists(_)) && !matches!(drawing.job, Job::Shade | Job::Count) {
            drawing.raster = Raster::Layers;
        }
        for need in needs {
            let obstacle = need.obstacle.or(drawing.not_hardware());
            let is_its_own = drawing.raster == need.fallback || need.feature == Feature::CoverageStorage;
            let reason = if is_its_own || drawing.raster == Raster::Layers {
                need.reason
            } else {
                "the listed fragments compute it"
            };
            self.choose_or(need.feature, obstacle, (need.route, reason));
        }
        let hardware = drawing.raster == Raster::Hardware;
        drawing.custom_locations = hardware && has_custom_locations(drawing);
        drawing.min_shading = drawing.min_shading.filter(|_| hardware);
        if let (false, ShadeAt::Groups(promised)) = (hardware, drawing.shade_at) {
            drawing.shade_at = ShadeAt::Groups(promised.next_power_of_two());
        }
        if let (true, Some(mixed)) = (hardware, &mut drawing.mixed) {
            let extension = if self.caps.has(Feature::CoverageModulation) {
                Feature::CoverageModulation
            } else {
                Feature::MixedAttachments
            };
            mixed.names_reduction = mixed.reduce == Reduce::Truncate && extension == Feature::CoverageModulation;
            self.needs.insert(extension);
            self.needs.extend(mixed.names_reduction.then_some(Feature::CoverageReduction));
        }
        drawing.depth_stencil = match drawing.raster {
            Raster::Lists(_) => None,
            _ if drawing.stencil_test => self.caps.stencil_format(if hardware { drawing.samples } else { 1 }),
            _ => drawing.depth_test.then_some(Format::D32),
        };
    }

    fn raster_needs(&self, drawing: &Drawing, mode: &Mode) -> Vec<RasterNeed> {
        let caps = self.caps;
        let mut needs = Vec::new();
        match (mode.base, &drawing.mixed) {
            (Base::Accum(_) | Base::Area, _) => return needs,
            (Base::Coverage(_), _) => needs.push(RasterNeed::new(Feature::CoverageStorage, None)),
            (_, Some(mixed)) => needs.push(self.mixed_need(drawing, mode, mixed)),
            _ => {}
        }
        let obstacle = self.count_obstacle(drawing, mode);
        // 4 is guaranteed and has no feature of its own, but an obstacle can still be in its way.
        let count = Feature::for_sample_count(drawing.samples).filter(|_| needs.is_empty());
        if let Some(feature) = count.or(obstacle.map(|_| Feature::SampleLocations)) {
            needs.push(RasterNeed {
                reason: "one shifted single-sample pass per sample",
                ..RasterNeed::new(feature, obstacle)
            });
        }
        if has_custom_locations(drawing) {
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
        } else if drawing.min_shading.is_some() || supersampled_alpha {
            needs.push(RasterNeed {
                reason: "one shifted pass per sample",
                ..RasterNeed::new(Feature::SampleShading, None)
            });
        }
        needs.extend((mode.centroid || mode.taps).then(|| RasterNeed::new(Feature::Centroid, None)));
        needs.extend(mode.sample_mask.or(mode.shader_mask).map(|_| RasterNeed::new(Feature::SampleMask, None)));
        needs.extend(mode.override_mask.map(|_| RasterNeed {
            fallback: Raster::Lists(ListRule::Merge),
            ..RasterNeed::new(Feature::MaskOverride, None)
        }));
        needs
    }

    fn count_obstacle(&self, drawing: &Drawing, mode: &Mode) -> Obstacle {
        let (caps, samples) = (self.caps, drawing.samples);
        let mut formats = vec![drawing.format, coverage_to_color::FALLBACK_FORMAT, Format::Rgba8];
        formats.extend(mode.deferred.iter().flat_map(|_| [Format::Rgba8Srgb, Format::Rgb10a2]));
        let colors_fit = formats.iter().all(|&format| caps.counts(format).has(drawing.colors));
        let depth_fits = !drawing.depth_test || caps.counts(Format::D32).has(samples);
        let stencil_fits = !drawing.stencil_test || caps.stencil_format(samples).is_some();
        if samples == 1 || matches!(mode.base, Base::Coverage(_)) {
            None
        } else if !caps.limits.standard_locations && !has_custom_locations(drawing) {
            Some("the driver does not use the standard sample locations")
        } else {
            (!(colors_fit && depth_fits && stencil_fits) && drawing.mixed.is_none())
                .then_some("an attachment's format lacks this count")
        }
    }

    fn mixed_need(&self, drawing: &Drawing, mode: &Mode, mixed: &Mixed) -> RasterNeed {
        let caps = self.caps;
        let extension = match mixed.reduce {
            Reduce::Merge => caps.has(Feature::CoverageModulation),
            Reduce::Truncate => caps.has(Feature::CoverageReduction) || caps.has(Feature::MixedAttachments),
        };
        let wanted = (drawing.samples, drawing.colors, mixed.reduce);
        let found = caps.mixed.iter().find(|found| (found.raster, found.color, found.reduce) == wanted);
        let usable = found.is_some_and(|found| match (drawing.depth_test, drawing.stencil_test) {
            (true, _) => found.with_depth && caps.counts(Format::D32).has(drawing.samples),
            (_, true) => found.with_stencil && caps.stencil_format(drawing.samples).is_some(),
            _ => found.alone,
        });
        let usable = extension && usable && caps.counts(drawing.format).has(drawing.colors);
        let obstacle = if !usable {
            Some("the driver lacks this combination with these attachments")
        } else {
            (!is_plain(drawing, mode)).then_some("mixed passes with further coverage state have lost a device")
        };
        let need = RasterNeed::new(Feature::MixedSamples, obstacle);
        let fallback = Raster::Lists(ListRule::Merge);
        match (mixed.reduce, drawing.colors) {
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

fn has_custom_locations(drawing: &Drawing) -> bool {
    drawing.patterns != [Pattern::standard(drawing.samples)]
}

/// Whether a drawing only shades, with no coverage state besides its counts; see `features::mixed_samples`.
fn is_plain(drawing: &Drawing, mode: &Mode) -> bool {
    let by_mask =
        mode.cutout_alpha().is_some_and(|alpha| alpha > AlphaMode::Unsorted) || super::rates::supersamples(mode);
    drawing.job == Job::Shade
        && drawing.shade_at == ShadeAt::Pixel
        && (drawing.min_shading, drawing.sample_mask, drawing.shader_mask, drawing.prepass) == (None, None, None, None)
        && !by_mask
        && !has_custom_locations(drawing)
}
