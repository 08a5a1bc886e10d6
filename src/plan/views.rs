//! Planning the views: what is drawn to measure them, and what is laid over the picture to show them.

use super::{Drawing, Output, Probe, Role};
use crate::mode::{Base, Deferred, DepthResolve, Mode, View};
use crate::shaders::*;

/// A view that is drawn over the finished picture, from the probe's images or else the picture's own.
#[derive(Clone, Debug, PartialEq)]
pub struct OverlayPlan {
    /// One of the `OVERLAY_` constants of `shaders/render/overlay.comp`.
    pub kind: u32,
    /// The images whose samples it reads.
    pub reads: Vec<Role>,
}

impl OverlayPlan {
    pub(super) fn new(view: View, drawing: &Drawing) -> Option<Self> {
        let (kind, reads): (u32, &[Role]) = match view {
            View::Masks => (OVERLAY_MASKS, &[Role::Mask]),
            View::Edges if drawing.deferred() == Some(Deferred::All) && drawing.samples() > 1 => {
                (OVERLAY_EVERY_PIXEL, &[])
            }
            View::Edges if drawing.deferred().is_some() => {
                (OVERLAY_SURFACE_EDGES, &[Role::Albedo, Role::Normal, Role::Depth, Role::Mask])
            }
            View::Edges => (OVERLAY_MASK_EDGES, &[Role::Mask]),
            View::Alpha => (OVERLAY_ALPHA, &[Role::Color]),
            View::Depth if drawing.driver().resolves_depth => (OVERLAY_DEPTH, &[Role::ResolvedDepth]),
            View::Depth if drawing.has_depth() => (OVERLAY_DEPTH, &[Role::Depth]),
            View::Invocations => (OVERLAY_INVOCATIONS, &[]),
            View::Rate => (OVERLAY_RATE, &[]),
            View::Lights | View::Wasted => (OVERLAY_LIGHTS, &[]),
            View::Evictions if drawing.is_listed() => (OVERLAY_EVICTIONS, &[]),
            _ => return None,
        };
        Some(Self { kind, reads: reads.iter().copied().filter(|&role| drawing.image(role).is_some()).collect() })
    }
}

/// The second drawing that a view needs, if any.
pub(super) fn probe_for(view: View, mode: &Mode, picture: &Drawing) -> Option<(Mode, Output)> {
    let visible_only = || Mode { prepass: mode.override_mask.is_none(), ..as_multisampling(mode) };
    match view {
        // A mixed pass must not have side effects, and plain multisampling runs the same invocations.
        View::Invocations if picture.reduction.is_some() && picture.is_native() && picture.samples() <= 8 => {
            Some((Mode { no_prepass: true, ..as_multisampling(mode) }, Output::Probe(Probe::Invocations)))
        }
        View::Invocations => Some((
            Mode { deferred: None, resolve: None, depth_resolve: None, ..mode.clone() },
            Output::Probe(Probe::Invocations),
        )),
        View::Rate => Some((visible_only(), Output::Probe(Probe::Rate))),
        View::Lights => Some((visible_only(), Output::Probe(Probe::Lights))),
        View::Wasted => Some((visible_only(), Output::Probe(Probe::Wasted))),
        View::Edges if picture.deferred().is_some() => None,
        View::Masks | View::Edges if picture.coverage.stored.is_none() => Some((as_multisampling(mode), Output::Masks)),
        View::Depth if picture.depth_resolve().is_none() => {
            Some((Mode { depth_resolve: Some(DepthResolve::Zero), ..as_multisampling(mode) }, Output::Ids))
        }
        _ => None,
    }
}

/// The mode that rasterizes and shades the same samples, but stores a colour for each and nothing more.
pub(super) fn as_multisampling(mode: &Mode) -> Mode {
    let base = match mode.base {
        Base::Mixed(..) | Base::Over(_) | Base::Coverage(_) | Base::Area => Base::Msaa(mode.base.samples()),
        Base::Accum(frames) => Base::Accum(frames.min(MAX_SAMPLES)),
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
