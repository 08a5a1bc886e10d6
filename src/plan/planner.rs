//! Chooses, part by part, between the driver's feature and its fallback.

use std::collections::BTreeSet;

use glam::UVec2;

use super::{Average, Decision, Drawing, Filtering, Job, Lighting, Mixed, Prepass, Raster, Request, ShadeAt, Store};
use crate::caps::{Caps, Format};
use crate::error::BadInput;
use crate::features::{Feature, Route, sample_shading};
use crate::mode::{AlphaMode, Base, Clusters, Mode, Modulate, Pattern, Reduce, Resolve};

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
        if self.caps.device.is_old_lavapipe() && self.request.content.textured && !mode.trilinear {
            self.note("texture filtering", Route::Native, "trilinear, since this driver's anisotropy can take minutes");
            drawing.lighting.filtering.trilinear = true;
        }
        if self.prepass_pays(&drawing, mode) {
            drawing.prepass = Some(Prepass::Depth);
        }
        self.choose_alpha(&mut drawing, mode)?;
        self.choose_masks(&mut drawing, mode);
        self.choose_rates(&mut drawing, mode);
        self.choose_store(&mut drawing, mode, keep)?;
        drawing.targets = drawing.list_targets(self.request.inspect);
        // There, each band's resolve would overwrite the bands before it.
        if self.caps.device.is_moltenvk() && drawing.size.as_u64vec2().element_product() > drawing.pixels_per_band() {
            drawing.targets.iter_mut().for_each(|target| target.transient = false);
        }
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

    /// What a mode's resolve wants averaged.
    pub fn average(&self, mode: &Mode) -> Average {
        if mode.resolve == Some(Resolve::Tone) {
            Average::Displayed { tone_map: self.tone_map }
        } else {
            Average::Light
        }
    }

    pub fn note(&mut self, name: impl ToString, route: Route, reason: impl Into<String>) {
        self.decisions.push(Decision { name: name.to_string(), route, reason: reason.into() });
    }

    /// Lighting many lights costs more than drawing the geometry twice. Mixed and overridden coverage would change.
    fn prepass_pays(&self, drawing: &Drawing, mode: &Mode) -> bool {
        let lights_fragments = matches!(drawing.job, Job::Shade | Job::Count) && self.request.mode.deferred.is_none();
        let harmless =
            !(drawing.mixed.is_some() || drawing.overrides_coverage || matches!(drawing.raster, Raster::Lists(_)));
        self.request.content.lights > FEW_LIGHTS
            && lights_fragments
            && drawing.depth_test
            && harmless
            && !mode.no_prepass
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
            triangles: content.triangles,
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
            skips_hidden_quads: samples > 1 && self.caps.device.is_recent_lavapipe(),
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
                directional: content.directional_lights,
                toksvig: mode.toksvig,
                taps: (mode.taps && job == Job::Shade).then_some(self.average(mode)),
                filtering: Filtering {
                    coverage_mips: mode.coverage_mips,
                    trilinear: mode.trilinear,
                    alpha_apart: mode.cutout_alpha() == Some(AlphaMode::Mask),
                },
                mip_bias: 0.0,
            },
            format: match job {
                Job::Shade => mode.format.map_or(Format::Rgba16f, Format::from),
                Job::Motion => Format::Rgba16f,
                _ => Format::Rgba8,
            },
            store: Store::Keep,
            average: Average::Light,
            depth_resolve: None,
            targets: Vec::new(),
        };
        // Each invocation stands for a smaller part of the pixel, so it may see that much more of a texture's detail.
        drawing.lighting.mip_bias = -0.5 * (drawing.invocations() as f32).log2();
        drawing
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
