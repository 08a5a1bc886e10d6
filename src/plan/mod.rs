//! `Mode × Caps → Plan`: a pure function, and the only place that decides a fallback or refuses a combination.

mod adaptive;
mod coverage;
mod drawing;
mod figures;
mod inspection;
mod planner;
mod raster;
mod rates;
mod rules;
mod store;
mod targets;

use std::collections::BTreeSet;

use glam::UVec2;
use serde::Serialize;

pub use drawing::{
    Average, Drawing, Filtering, Job, Lighting, ListRule, MaskSource, Mixed, Prepass, Raster, SAMPLES_PER_SUBMISSION,
    ShadeAt, Store,
};
pub use figures::SampleCounts;
pub use inspection::Inspection;
pub use rates::Rates;
pub use rules::{check, nearest};
pub use targets::{Role, Target};

use crate::caps::Caps;
use crate::error::BadInput;
use crate::features::alpha_to_coverage::AlphaPattern;
use crate::features::{Feature, Route, fragment_mask};
use crate::filters::FilterPlan;
use crate::mode::{Base, DepthResolve, Mode, Pattern, Resolve, Switch, View};
use crate::refuse;
use crate::scene::{Alpha, LightKind, Scene, Stencil};
use planner::Planner;

/// What planning needs to know of the content. The default is an opaque 3D scene.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Traits {
    /// It has no use for depth.
    pub flat: bool,
    /// It fills paths with the stencil buffer.
    pub stencil: bool,
    /// It is HDR.
    pub tone_mapped: bool,
    /// Some material is not opaque.
    pub alpha: bool,
    /// It has textures.
    pub textured: bool,
    /// How many triangles a frame draws.
    pub triangles: u64,
    /// How many lights it has.
    pub lights: u32,
    /// How many of them are directional.
    pub directional_lights: u32,
}

impl Traits {
    /// Those of a scene.
    pub fn of(scene: &Scene) -> Self {
        Self {
            flat: scene.flat,
            stencil: scene.flat && scene.materials.iter().any(|material| material.stencil != Stencil::Unused),
            tone_mapped: scene.tone_mapped,
            alpha: scene.materials.iter().any(|material| material.alpha != Alpha::Opaque),
            textured: !scene.textures.is_empty(),
            triangles: scene.triangles() as u64,
            lights: scene.lamps.len() as u32,
            directional_lights: scene.lamps.iter().filter(|lamp| lamp.light.kind == LightKind::Directional).count()
                as u32,
        }
    }
}

/// What is to be drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    /// What the user asked for.
    pub mode: Mode,
    /// What is shown.
    pub view: View,
    /// The output's size.
    pub size: UVec2,
    /// The kind of content.
    pub content: Traits,
    /// Keep every sample, and prepare to log and replay fragments.
    pub inspect: bool,
    /// The capture that `pattern=file` means.
    pub captured: Option<AlphaPattern>,
}

impl Request {
    /// The plain picture.
    pub fn new(mode: Mode, size: UVec2, content: Traits) -> Self {
        Self { mode, view: View::Picture, size, content, inspect: false, captured: None }
    }

    /// Whether the picture goes through the tone curve.
    pub fn tone_maps(&self) -> bool {
        self.mode.tonemap.map_or(self.content.tone_mapped, |switch| switch == Switch::On)
    }
}

/// How one part of a mode is carried out, and why.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Decision {
    /// The part, usually a feature's name.
    pub name: String,
    /// How.
    pub route: Route,
    /// Why.
    pub reason: String,
}

/// Everything that a renderer does for a request on one device.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// What was asked.
    pub request: Request,
    /// The route of each part of the mode.
    pub decisions: Vec<Decision>,
    /// The features that the device must be created with.
    pub needs: BTreeSet<Feature>,
    /// Draws the picture.
    pub picture: Drawing,
    /// Draws motion vectors, for temporal filters.
    pub motion: Option<Drawing>,
    /// Measures what the view shows, where the picture's own attachments do not hold it. It is drawn separately so
    /// that looking never changes the picture.
    pub probe: Option<Drawing>,
    /// What inspection draws, if it was asked for.
    pub inspection: Option<Inspection>,
    /// Turns samples into the output.
    pub filters: FilterPlan,
}

/// Decides how a device will carry out a request, or says why it cannot be done.
pub fn plan(request: Request, caps: &Caps) -> Result<Plan, BadInput> {
    check(&request.mode)?;
    let caps = &caps.compatible_with(&rates::family(&request.mode));
    let mode = adaptive::expand(&request.mode, caps);
    let size = render_size(&request, caps)?;
    let keep = request.inspect || matches!(request.view, View::Colors | View::Alpha) || reads_samples(&mode);
    let tone_map = request.tone_maps();

    let mut planner = Planner::new(caps, &request, size, tone_map);
    let mut picture = planner.draw(&mode, Job::Shade, keep)?;
    let filters = plan_filters(&mut planner, &mode, &picture);
    picture.lighting.mip_bias += filters.mip_bias();
    let decisions = std::mem::take(&mut planner.decisions);

    let mut companion = |mode: Mode, job: Job| -> Result<Drawing, BadInput> {
        let drawing = planner.draw(&mode, job, true)?;
        Ok(Drawing { lighting: Lighting { deferred: None, taps: None, ..picture.lighting }, ..drawing })
    };
    let motion =
        (mode.is_temporal() || request.view == View::Velocity).then(|| companion(Mode::default(), Job::Motion));
    let motion = motion.transpose()?;
    let probe = probe_for(request.view, &mode, &picture).map(|(mode, job)| companion(mode, job)).transpose()?;
    let inspection = request.inspect.then(|| Inspection::new(&mode, &picture, companion)).transpose()?;
    let needs = planner.needs;
    let plan = Plan { request, decisions, needs, picture, motion, probe, inspection, filters };
    plan.check_memory(caps)?;
    Ok(plan)
}

fn render_size(request: &Request, caps: &Caps) -> Result<UVec2, BadInput> {
    let size = match request.mode.base {
        Base::Checkerboard => request.size.map(|side| side.div_ceil(2)),
        _ => (request.size.as_vec2() * request.mode.scale_factor()).round().as_uvec2().max(UVec2::ONE),
    };
    let (largest, limit) = (size.max(request.size), caps.limits.image_size);
    if request.size.min_element() == 0 || largest.max_element() > limit {
        refuse!("cannot render {}×{}: on this device each side must be from 1 to {limit} pixels", largest.x, largest.y);
    }
    Ok(size)
}

/// Whether the filters need each sample rather than their average.
fn reads_samples(mode: &Mode) -> bool {
    mode.resolve.is_some_and(Resolve::is_wide)
        || mode.width.is_some()
        || mode.fragment_mask
        || mode.base == Base::Checkerboard
        || (mode.smaa && mode.base.samples() == 2 && !mode.resolve.is_some_and(Resolve::is_by_driver))
}

fn plan_filters(planner: &mut Planner, mode: &Mode, picture: &Drawing) -> FilterPlan {
    let samples = picture.kept_colors();
    let multisampled = picture.raster == Raster::Hardware && samples > 1 && picture.lighting.deferred.is_none();
    let readable = multisampled && samples <= fragment_mask::MOST_SAMPLES;
    let native_fragment_mask = mode.fragment_mask
        && planner
            .choose(Feature::FragmentMask, (!readable).then_some("the samples are not in one multisampled image"));
    FilterPlan {
        mode: mode.clone(),
        view: planner.request.view,
        size: planner.request.size,
        render_size: picture.size,
        samples,
        multisampled,
        patterns: if samples == 1 && picture.samples > 1 {
            vec![Pattern::standard(1)]
        } else {
            picture.color_patterns()
        },
        tone_map: planner.tone_map && picture.average == Average::Light,
        native_fragment_mask,
    }
}

/// The second drawing that a view needs, if any.
fn probe_for(view: View, mode: &Mode, picture: &Drawing) -> Option<(Mode, Job)> {
    let visible_only = || Mode { prepass: mode.override_mask.is_none(), ..as_multisampling(mode) };
    match view {
        // A mixed pass must not have side effects, and plain multisampling runs the same invocations.
        View::Invocations if picture.mixed.is_some() && picture.raster == Raster::Hardware && picture.samples <= 8 => {
            Some((Mode { no_prepass: true, ..as_multisampling(mode) }, Job::Count))
        }
        View::Invocations => {
            Some((Mode { deferred: None, resolve: None, depth_resolve: None, ..mode.clone() }, Job::Count))
        }
        View::Rate => Some((visible_only(), Job::Rate)),
        View::Lights => Some((visible_only(), Job::Lights)),
        View::Wasted => Some((visible_only(), Job::Wasted)),
        View::Edges if picture.lighting.deferred.is_some() => None,
        View::Masks | View::Edges if picture.masks.is_none() => Some((as_multisampling(mode), Job::Masks)),
        View::Depth if picture.depth_resolve.is_none() => {
            Some((Mode { depth_resolve: Some(DepthResolve::Zero), ..as_multisampling(mode) }, Job::Ids))
        }
        _ => None,
    }
}

/// The mode that rasterizes and shades the same samples, but stores a colour for each and nothing more.
fn as_multisampling(mode: &Mode) -> Mode {
    let base = match mode.base {
        Base::Mixed(..) | Base::Over(_) | Base::Coverage(_) | Base::Area => Base::Msaa(mode.base.samples()),
        Base::Accum(frames) => Base::Accum(frames.min(crate::shaders::MAX_SAMPLES)),
        base => base,
    };
    let prepass = mode.prepass || mode.post_depth || mode.coverage_to_color;
    let plain = Mode {
        post_depth: false,
        coverage_to_color: false,
        deferred: None,
        resolve: None,
        depth_resolve: None,
        ..mode.clone()
    };
    Mode { base, prepass, reduce: None, modulate: None, table: None, ..plain }
}

impl Plan {
    /// The weakest route among the mode's parts.
    pub fn route(&self) -> Route {
        self.decisions.iter().map(|decision| decision.route).max().unwrap_or(Route::Native)
    }

    /// One line on why the route is what it is.
    pub fn reason(&self) -> String {
        let weakest = self.decisions.iter().filter(|decision| decision.route == self.route());
        let reasons = Vec::from_iter(weakest.map(|decision| format!("{}: {}", decision.name, decision.reason)));
        if reasons.is_empty() { "needs nothing beyond core Vulkan".to_owned() } else { reasons.join("; ") }
    }

    /// The frames that must be drawn before the picture has settled.
    pub fn settling_frames(&self) -> u32 {
        let looks_back = self.picture.rates.as_ref().is_some_and(Rates::reads_last_picture);
        self.filters.settling_frames().max(1 + u32::from(looks_back))
    }
}
