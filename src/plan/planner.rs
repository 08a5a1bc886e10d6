//! Chooses, part by part, between the driver's feature and its fallback.

use super::*;
use crate::caps::Format;
use crate::features::sample_shading;
use crate::mode::{AlphaMode, Clusters, Modulate, Reduce};
use crate::quirks::Quirk;

/// Up to this many, looping over every light for every fragment costs less than clusters and a pre-pass would.
const FEW_LIGHTS: u32 = 8;

/// Why a feature that the device has cannot be used here, if it cannot.
pub(super) type Obstacle = Option<&'static str>;

pub(super) struct Planner<'a> {
    pub caps: &'a Caps,
    pub request: &'a Request,
    pub decisions: Vec<Decision>,
    pub needs: BTreeSet<Feature>,
    size: UVec2,
}

impl<'a> Planner<'a> {
    pub fn new(caps: &'a Caps, request: &'a Request, size: UVec2) -> Self {
        Self { caps, request, decisions: Vec::new(), needs: BTreeSet::new(), size }
    }

    /// Plans one drawing. `keep` asks that its samples stay readable.
    pub fn draw(&mut self, mode: &Mode, output: Output, keep: bool) -> Result<Drawing, BadInput> {
        let asked = self.as_asked(mode, output);
        let fallback = self.choose_fallback(&asked, mode);
        let obstacle = raster::obstacle_of(fallback);
        let alpha_pattern = self.choose_alpha(mode, obstacle)?;
        let (stored, late_mask) = self.choose_masks(&asked, mode, obstacle);
        let coverage = Coverage { alpha_pattern, stored, ..asked.coverage.clone() };
        let (rates, rates_via) = self.choose_rates(&asked, &coverage, mode, obstacle);
        // In place of a supersampling rate, cut-outs are drawn with sample shading.
        let cutouts =
            if rates::supersamples(mode) && rates.is_none() { AlphaMode::Supersample } else { coverage.cutouts };

        let driver = Driver {
            min_shading: min_shading(mode),
            names_truncation: fallback.is_none() && self.enable_reduction(&asked),
            late_mask,
            rates: rates_via,
            skips_hidden_quads: asked.samples() > 1 && self.has(Quirk::ShadesHiddenQuads),
            ..Driver::default()
        };
        let drawing = Drawing {
            raster: fallback.unwrap_or(Raster::Native(driver)),
            shade_at: match asked.shade_at {
                ShadeAt::Groups(promised) if fallback.is_some() => ShadeAt::Groups(promised.next_power_of_two()),
                ShadeAt::Centroid if fallback.is_some() => ShadeAt::CoveredMean,
                shade_at => shade_at,
            },
            rates,
            coverage: Coverage { cutouts, ..coverage },
            ..asked
        };
        let drawing = self.with_resolves(drawing, mode, obstacle, keep)?;
        drawing.check_clusters()?;
        Ok(self.with_images(drawing))
    }

    /// Plans a further drawing, which reads textures and lights as the picture does.
    pub fn companion(&mut self, mode: &Mode, output: Output, picture: &Drawing) -> Result<Drawing, BadInput> {
        Ok(Drawing { lighting: picture.lighting, ..self.draw(mode, output, true)? })
    }

    pub fn has(&self, quirk: Quirk) -> bool {
        quirk.affects(&self.caps.device)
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
        match (mode.resolve, self.request.tone_maps()) {
            (Some(Resolve::Tone), true) => Average::ToneMapped,
            (Some(Resolve::Tone), false) => Average::Clamped,
            _ => Average::Light,
        }
    }

    /// What draws a mode's picture. Positions are rebuilt from depth, so flat content is lit as it is drawn.
    pub fn picture_output(&self, mode: &Mode) -> Output {
        match mode.deferred.filter(|_| !self.request.content.flat) {
            Some(which) => Output::GBuffer(which),
            None if mode.taps => Output::Taps(self.average(mode)),
            None => Output::Forward,
        }
    }

    pub fn note(&mut self, name: impl ToString, route: Route, reason: impl Into<String>) {
        self.decisions.push(Decision { name: name.to_string(), route, reason: reason.into() });
    }

    /// Lighting many lights costs more than drawing the geometry twice. Mixed and overridden coverage would change, and
    /// listed fragments have no depth test to gain from.
    fn prepass_pays(&self, mode: &Mode, output: Output) -> bool {
        let lights = (output.is_picture() || output == Output::Probe(Probe::Invocations))
            && self.request.mode.deferred.is_none();
        let harmless = reduction(mode).is_none()
            && mode.override_mask.is_none()
            && !matches!(mode.base, Base::Area | Base::Coverage(_));
        self.request.content.lights > FEW_LIGHTS && lights && harmless && !mode.no_prepass
    }

    /// The drawing as the mode describes it, before any feature is chosen for it.
    fn as_asked(&mut self, mode: &Mode, output: Output) -> Drawing {
        let (content, samples) = (self.request.content, mode.base.samples());
        let has_depth = !content.flat && (output == Output::Motion || !matches!(self.request.mode.base, Base::Over(_)));
        let invocations = match mode.base {
            Base::Accum(_) => Some(samples),
            _ => min_shading(mode).map(|fraction| sample_shading::promised_invocations(fraction, samples)),
        };
        let prepass = mode.prepass || mode.post_depth || mode.coverage_to_color || self.prepass_pays(mode, output);
        // Stored depth grows towards the eye.
        let resolve = mode.depth_resolve.map(|resolve| match resolve {
            DepthResolve::Min => DepthResolve::Max,
            DepthResolve::Max => DepthResolve::Min,
            other => other,
        });
        let guard_band = self.size.map(|side| (side + 2048).next_power_of_two().min(self.caps.limits.image_size));
        Drawing {
            output,
            size: self.size,
            viewport: if self.has(Quirk::ClipsAtViewport) { guard_band } else { self.size },
            format: self.format(mode, output),
            patterns: patterns(mode),
            reduction: reduction(mode),
            raster: Raster::Shifted,
            shade_at: match invocations {
                Some(invocations) if invocations == samples => ShadeAt::Sample,
                Some(invocations @ 2..) => ShadeAt::Groups(invocations),
                _ if mode.centroid => ShadeAt::Centroid,
                _ => ShadeAt::Pixel,
            },
            rates: None,
            coverage: Coverage::as_asked(mode),
            test: match () {
                () if has_depth => Test::Depth { prepass, resolve },
                () if content.stencil => Test::Stencil,
                () => Test::None,
            },
            back_to_front: !has_depth || (output != Output::Motion && self.request.mode.modulate.is_some()),
            lighting: self.lighting(mode, invocations.unwrap_or(1)),
            average: None,
            images: Vec::new(),
        }
    }

    fn format(&mut self, mode: &Mode, output: Output) -> Format {
        let format = match output {
            Output::Masks | Output::Ids | Output::Probe(_) => Format::Rgba8,
            _ => mode.format.map_or(Format::Rgba16f, Format::from),
        };
        if self.caps.counts(format).has(1) {
            return format;
        }
        self.note("format", Route::Approximated, "the driver cannot draw to it, so half floats stand in");
        Format::Rgba16f
    }

    fn lighting(&mut self, mode: &Mode, invocations: u32) -> Lighting {
        let content = self.request.content;
        let too_slow = self.has(Quirk::SlowAnisotropy) && content.textured && !mode.trilinear;
        if too_slow {
            self.note("texture filtering", Route::Native, "trilinear, since this driver's anisotropy can take minutes");
        }
        Lighting {
            cluster_width: match mode.clusters {
                None => (content.lights > FEW_LIGHTS).then_some(32),
                Some(Clusters::Width(width)) => Some(width),
                Some(Clusters::Off) => None,
            },
            lights: content.lights,
            directional: content.directional_lights,
            toksvig: mode.toksvig,
            filtering: Filtering {
                coverage_mips: mode.coverage_mips,
                trilinear: mode.trilinear || too_slow,
                alpha_apart: mode.cutout_alpha() == Some(AlphaMode::Mask),
            },
            // Each invocation stands for a smaller part of the pixel, so it may see that much more of a texture's detail.
            mip_bias: -0.5 * (invocations as f32).log2(),
        }
    }
}

pub(super) fn min_shading(mode: &Mode) -> Option<f32> {
    match mode.base {
        Base::Ssaa(_) | Base::Checkerboard => Some(1.0),
        _ => mode.shading.map(|fraction| fraction.0),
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

fn reduction(mode: &Mode) -> Option<Reduction> {
    let table = mode.table.as_ref().map(|table| table.0.iter().map(|factor| factor.0).collect());
    let modulation = |channels: Modulate| Modulation { channels, table };
    match mode.base {
        Base::Mixed(_, colors) if mode.reduce == Some(Reduce::Truncate) => Some(Reduction::Truncate(colors)),
        Base::Mixed(_, colors) => Some(Reduction::Merge(colors, mode.modulate.map(modulation))),
        Base::Over(_) => Some(Reduction::Merge(1, Some(modulation(mode.modulate.unwrap_or(Modulate::Rgba))))),
        _ => None,
    }
}
