//! Chooses, part by part, between the driver's feature and its fallback.

use std::collections::BTreeSet;

use glam::UVec2;

use super::{Decision, Drawing, Job, Lighting, ListRule, MaskSource, Mixed, Prepass, Raster, Request, ShadeAt, Store};
use crate::caps::{Caps, Format};
use crate::error::BadInput;
use crate::features::alpha_to_coverage::AlphaPattern;
use crate::features::{Feature, Route, coverage_to_color, sample_shading};
use crate::mode::{
    AlphaMode, Base, Classify, Clusters, Deferred, Mode, Modulate, Pattern, PatternName, Reduce, Resolve,
};
use crate::refuse;

/// Up to this many, looping over every light for every fragment costs less than clusters and a pre-pass would.
const FEW_LIGHTS: u32 = 8;

/// Why a feature that the device has cannot be used here, if it cannot.
pub(super) type Obstacle = Option<&'static str>;

pub(super) struct Planner<'a> {
    pub caps: &'a Caps,
    pub request: &'a Request,
    pub tone_map: bool,
    pub decisions: Vec<Decision>,
    pub needs: BTreeSet<Feature>,
    size: UVec2,
}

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

impl<'a> Planner<'a> {
    pub fn new(caps: &'a Caps, request: &'a Request, size: UVec2, tone_map: bool) -> Self {
        Self { caps, request, tone_map, decisions: Vec::new(), needs: BTreeSet::new(), size }
    }

    /// Plans one drawing. `keep` asks that its samples stay readable.
    pub fn draw(&mut self, mode: &Mode, job: Job, keep: bool) -> Result<Drawing, BadInput> {
        let mut drawing = self.as_asked(mode, job);
        if !self.caps.counts(drawing.format).has(1) {
            self.note("format", Route::Approximated, "the driver cannot draw to it, so half floats stand in");
            drawing.format = Format::Rgba16f;
        }
        self.choose_raster(&mut drawing, mode);
        if matches!(drawing.raster, Raster::Lists(_)) && job == Job::Shade && drawing.format != Format::Rgba16f {
            self.note("format", Route::Approximated, "listed fragments hold half floats, whatever the format");
        }
        if self.prepass_pays(&drawing, mode) {
            drawing.prepass = Some(Prepass::Depth);
        }
        self.choose_alpha(&mut drawing, mode)?;
        self.choose_masks(&mut drawing, mode);
        self.choose_rates(&mut drawing, mode);
        self.choose_store(&mut drawing, mode, keep)?;
        drawing.targets = drawing.list_targets(self.request.inspect);
        drawing.check_clusters()?;
        Ok(drawing)
    }

    /// Uses a feature if the device has it and nothing is in the way, or else notes its usual fallback.
    pub fn choose(&mut self, feature: Feature, obstacle: Obstacle) -> bool {
        self.choose_or(feature, obstacle, feature.definition().fallback)
    }

    pub fn choose_or(&mut self, feature: Feature, obstacle: Obstacle, (route, fallback): (Route, &str)) -> bool {
        match (self.caps.has(feature), obstacle) {
            (true, None) => {
                self.needs.insert(feature);
                self.note(feature, Route::Native, feature.definition().native);
                return true;
            }
            (true, Some(obstacle)) => self.note(feature, route, format!("{obstacle}, so {fallback}")),
            (false, _) => self.note(feature, route, fallback),
        }
        false
    }

    pub fn note(&mut self, name: impl ToString, route: Route, reason: impl Into<String>) {
        self.decisions.push(Decision { name: name.to_string(), route, reason: reason.into() });
    }

    /// Lighting many lights costs more than drawing the geometry twice. Merged and overridden coverage would change.
    fn prepass_pays(&self, drawing: &Drawing, mode: &Mode) -> bool {
        let lights_fragments = matches!(drawing.job, Job::Shade | Job::Count) && self.request.mode.deferred.is_none();
        let merges = drawing.mixed.as_ref().is_some_and(|mixed| mixed.reduce == Reduce::Merge);
        let harmless = !(merges || drawing.overrides_coverage || matches!(drawing.raster, Raster::Lists(_)));
        self.request.content.lights > FEW_LIGHTS && lights_fragments && drawing.depth_test && harmless && !mode.no_prepass
    }

    /// The drawing that a device with every feature would make.
    fn as_asked(&self, mode: &Mode, job: Job) -> Drawing {
        let (content, samples) = (self.request.content, mode.base.samples());
        let has_depth = !content.flat && (job == Job::Motion || !matches!(self.request.mode.base, Base::Over(_)));
        let stencil_test = content.stencil;
        let min_shading = match mode.base {
            Base::Ssaa(_) | Base::Checkerboard => Some(1.0),
            _ => mode.shading.map(|fraction| fraction.0),
        };
        let shade_at = match min_shading.map(|fraction| sample_shading::promised_invocations(fraction, samples)) {
            _ if matches!(mode.base, Base::Accum(_)) => ShadeAt::Sample,
            Some(invocations) if invocations == samples => ShadeAt::Sample,
            Some(invocations @ 2..) => ShadeAt::Groups(invocations),
            _ if mode.centroid => ShadeAt::Centroid,
            _ => ShadeAt::Pixel,
        };
        let (colors, mixed) = reduction(mode);
        let mut drawing = Drawing {
            job,
            size: self.size,
            raster: Raster::Hardware,
            samples,
            colors,
            patterns: patterns(mode),
            custom_locations: false,
            shade_at,
            min_shading,
            rates: None,
            cutouts: mode.cutout_alpha().unwrap_or(AlphaMode::Test),
            blended: mode.alpha.unwrap_or(AlphaMode::Blend),
            alpha_pattern: None,
            alpha_to_one: mode.alpha_to_one,
            sample_mask: mode.sample_mask.map(|mask| mask.0.into()),
            shader_mask: mode.shader_mask.or(mode.override_mask).map(|mask| mask.0.into()),
            overrides_coverage: mode.override_mask.is_some(),
            depth_test: has_depth,
            stencil_test,
            depth_stencil: None,
            back_to_front: !has_depth || (job != Job::Motion && self.request.mode.modulate.is_some()),
            prepass: (has_depth && (mode.prepass || mode.post_depth || mode.coverage_to_color))
                .then_some(Prepass::Depth),
            masks: None,
            mixed,
            lighting: Lighting {
                // Positions are rebuilt from depth, so flat content is lit as it is drawn.
                deferred: mode.deferred.filter(|_| has_depth),
                cluster_width: match mode.clusters {
                    None => (content.lights > FEW_LIGHTS).then_some(32),
                    Some(Clusters::Width(width)) => Some(width),
                    Some(Clusters::Off) => None,
                },
                lights: content.lights,
                toksvig: mode.toksvig,
                taps: (mode.taps && job == Job::Shade)
                    .then_some((mode.resolve == Some(Resolve::Tone)).then_some(self.tone_map)),
                coverage_mips: mode.coverage_mips,
                mip_bias: 0.0,
            },
            format: match job {
                Job::Shade => mode.format.map_or(Format::Rgba16f, Format::from),
                Job::Motion => Format::Rgba16f,
                _ => Format::Rgba8,
            },
            store: Store::Keep,
            early_tone_map: None,
            depth_resolve: None,
            targets: Vec::new(),
        };
        // Each invocation stands for a smaller part of the pixel, so it may see that much more of a texture's detail.
        drawing.lighting.mip_bias = -0.5 * (drawing.invocations() as f32).log2();
        drawing
    }

    fn choose_raster(&mut self, drawing: &mut Drawing, mode: &Mode) {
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
            (_, Some(mixed)) => needs.push(self.mixed_need(drawing, mixed)),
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

    fn mixed_need(&self, drawing: &Drawing, mixed: &Mixed) -> RasterNeed {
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
        let need = RasterNeed::new(
            Feature::MixedSamples,
            (!usable).then_some("the driver lacks this combination with these attachments"),
        );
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

    fn choose_alpha(&mut self, drawing: &mut Drawing, mode: &Mode) -> Result<(), BadInput> {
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

    fn choose_masks(&mut self, drawing: &mut Drawing, mode: &Mode) {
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

    fn choose_store(&mut self, drawing: &mut Drawing, mode: &Mode, keep: bool) -> Result<(), BadInput> {
        /// Up to here, keeping the layers is quicker than adding them up one by one.
        const MOST_KEPT_BYTES: u64 = 256 << 20;
        /// The array layers that every device allows.
        const MOST_LAYERS: u32 = 256;
        if keep && drawing.colors > MOST_LAYERS {
            refuse!("{mode} has too many samples to look at one by one; the most is accum{MOST_LAYERS}");
        }
        let tone = mode.resolve == Some(Resolve::Tone);
        let by_driver = mode.resolve.filter(|resolve| resolve.is_by_driver());
        let small = drawing.colors <= crate::shaders::MAX_SAMPLES
            && drawing.size.as_u64vec2().element_product() * u64::from(drawing.colors) * drawing.format.bytes()
                <= MOST_KEPT_BYTES;
        let per_sample_data = drawing.masks.is_some() || mode.depth_resolve.is_some();
        drawing.store = match (drawing.raster, by_driver) {
            _ if keep || (drawing.colors == 1 && mode.base != Base::Area) => Store::Keep,
            _ if drawing.lighting.deferred.is_some() => Store::Accumulate,
            (Raster::Layers, _) if small || per_sample_data => Store::Keep,
            (Raster::Layers | Raster::Lists(_), _) => Store::Accumulate,
            (_, Some(Resolve::Command)) => Store::Command,
            (_, Some(Resolve::SingleSampled)) => {
                let obstacle = (drawing.masks.is_some() || drawing.stencil_test)
                    .then_some("its masks or stencil are needed per sample");
                if self.choose(Feature::RenderToSingleSampled, obstacle) { Store::SingleSampled } else { Store::Pass }
            }
            (_, Some(_)) => Store::Pass,
            // A driver may average an sRGB image's encoded values, and a mixed pass must not resolve at all.
            _ if mode.resolve.is_some() || drawing.format == Format::Rgba8Srgb || drawing.mixed.is_some() => {
                Store::Keep
            }
            _ => Store::Pass,
        };
        if by_driver.is_some() && matches!(drawing.store, Store::Keep | Store::Accumulate) {
            let cause = drawing.not_hardware().unwrap_or("the samples are kept to be looked at");
            self.note("resolve", Route::Emulated, format!("{cause}, so a shader takes the average"));
        }
        drawing.early_tone_map = (tone && drawing.store == Store::Accumulate).then_some(self.tone_map);
        if let (Some(resolve), true) = (mode.depth_resolve, drawing.depth_test) {
            let lacks = !self.caps.depth_resolves.contains(&resolve) || drawing.samples == 1;
            let obstacle = drawing.not_hardware().or(lacks.then_some("the driver lacks this resolve mode"));
            drawing.depth_resolve = Some((resolve, self.choose(Feature::DepthResolve, obstacle)));
        }
        Ok(())
    }
}

impl Drawing {
    pub(super) fn not_hardware(&self) -> Obstacle {
        match self.raster {
            Raster::Hardware => None,
            Raster::Layers => Some("the samples come from shifted passes"),
            Raster::Lists(_) => Some("the samples come from listed fragments"),
        }
    }
}

fn has_custom_locations(drawing: &Drawing) -> bool {
    drawing.patterns != [Pattern::standard(drawing.samples)]
}

fn patterns(mode: &Mode) -> Vec<Pattern> {
    let samples = mode.base.samples();
    match (&mode.locations, mode.base) {
        (_, Base::Accum(frames)) => vec![Pattern::spread(frames)],
        (Some(locations), _) => vec![locations.pattern(samples)],
        _ if mode.mfaa => {
            let doubled = Pattern::standard(2 * samples);
            // Taking neighbours in pairs, and one from each pair, spreads each half over the whole pixel.
            let pairs = doubled.groups(samples);
            let half = |second: bool| {
                let pick = |(index, pair): (usize, &u32)| {
                    if second == (index % 2 == 0) { pair.ilog2() } else { pair.trailing_zeros() }
                };
                let positions =
                    pairs.iter().enumerate().map(pick).map(|sample| doubled.positions[sample as usize]).collect();
                Pattern { grid: UVec2::ONE, positions }
            };
            vec![half(false), half(true)]
        }
        _ => vec![Pattern::standard(samples)],
    }
}

/// The colour samples, and how the raster samples come down to them.
fn reduction(mode: &Mode) -> (u32, Option<Mixed>) {
    let mixed = |modulate: Option<Modulate>| Mixed {
        reduce: mode.reduce.unwrap_or(Reduce::Merge),
        modulate,
        table: mode.table.as_ref().map(|table| table.0.iter().map(|factor| factor.0).collect()),
        names_reduction: false,
    };
    match mode.base {
        Base::Mixed(_, colors) => (colors, Some(mixed(mode.modulate))),
        Base::Over(_) => (1, Some(mixed(mode.modulate.or(Some(Modulate::Rgba))))),
        Base::Area => (1, None),
        base => (base.samples(), None),
    }
}
