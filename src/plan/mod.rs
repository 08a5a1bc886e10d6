//! `Mode × Caps → Plan`: a pure function, and the only place that decides a fallback or refuses a combination.

mod adaptive;
mod coverage;
mod drawing;
mod figures;
mod images;
mod inspection;
mod passes;
mod pipelines;
mod planner;
mod raster;
mod rates;
mod rules;
mod store;
mod views;

use std::collections::BTreeSet;

use glam::{UVec2, Vec2};
use serde::Serialize;

pub use drawing::*;
pub use figures::SampleCounts;
pub use images::{Access, ImagePlan, Role};
pub use inspection::Inspection;
pub use passes::{AttachmentPlan, PassPlan};
pub use pipelines::{AlphaUse, MaterialKind, PipelineKey, PipelinePlan, Stage};
pub use rates::Rates;
pub use rules::{check, nearest};
pub use views::OverlayPlan;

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
    /// Shows what the view measured.
    pub overlay: Option<OverlayPlan>,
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

    let mut planner = Planner::new(caps, &request, size);
    let mut picture = planner.draw(&mode, planner.picture_output(&mode), keep)?;
    let filters = plan_filters(&mut planner, &mode, &picture);
    picture.lighting.mip_bias += filters.mip_bias();
    let decisions = std::mem::take(&mut planner.decisions);

    let wants_motion = mode.is_temporal() || request.view == View::Velocity;
    let mut companion = |(mode, output)| planner.companion(&mode, output, &picture);
    let motion = wants_motion.then_some((Mode::default(), Output::Motion)).map(&mut companion).transpose()?;
    let probe = views::probe_for(request.view, &mode, &picture).map(companion).transpose()?;
    let overlay = OverlayPlan::new(request.view, probe.as_ref().unwrap_or(&picture));
    let inspection = request.inspect.then(|| planner.inspection(&mode, &picture)).transpose()?;
    let needs = planner.needs;
    let plan = Plan { request, decisions, needs, picture, motion, probe, overlay, inspection, filters };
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
    let multisampled = picture.is_native() && samples > 1 && picture.deferred().is_none();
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
        patterns: if samples == 1 && picture.samples() > 1 {
            vec![Pattern::standard(1)]
        } else {
            picture.color_patterns()
        },
        tone_map: planner.request.tone_maps() && picture.average.is_none_or(|average| average == Average::Light),
        native_fragment_mask,
    }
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

    /// The rendered pixels that the picture spans. A checkerboard's attachments can reach half a pixel further.
    pub fn extent(&self) -> Vec2 {
        match self.request.mode.base {
            Base::Checkerboard => self.request.size.as_vec2() / 2.0,
            _ => self.picture.size.as_vec2(),
        }
    }

    /// The frames that must be drawn before the picture has settled.
    pub fn settling_frames(&self) -> u32 {
        let looks_back = self.picture.rates.as_ref().is_some_and(Rates::reads_last_picture);
        self.filters.settling_frames().max(1 + u32::from(looks_back))
    }
}
