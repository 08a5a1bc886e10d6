//! Views that are drawn over the finished picture from what the GPU stored.

use std::sync::Arc;

use anyhow::Result;
use glam::{Vec2, Vec4};

use super::frame::Moment;
use super::painter::Painter;
use crate::gpu::{Binding, Commands, Device, Image, Pipeline, Slot};
use crate::mode::{Deferred, View};
use crate::plan::{Plan, Role};
use crate::shaders::{self, *};

/// `Shape` in `overlay.comp`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Shape {
    scale: Vec2,
    padding: Vec2,
    unproject: Vec4,
}

pub(super) struct Overlay {
    pipeline: Pipeline,
    /// What fills each of the shader's five bindings of samples.
    sources: [Option<Role>; 5],
    multisampled: bool,
}

impl Overlay {
    pub fn new(device: &Arc<Device>, plan: &Plan) -> Result<Option<Self>> {
        let drawing = plan.probe.as_ref().unwrap_or(&plan.picture);
        let existing = |role: Role| drawing.target(role).map(|_| role);
        let (mask, depth) =
            (existing(Role::Mask), existing(Role::ResolvedDepth).or(Some(Role::Depth)).filter(|_| drawing.depth_test));
        let (overlay, sources) = match plan.request.view {
            View::Masks => (OVERLAY_MASKS, [None, None, None, None, mask]),
            View::Edges if drawing.lighting.deferred == Some(Deferred::All) && drawing.samples > 1 => {
                (OVERLAY_EVERY_PIXEL, [None; 5])
            }
            View::Edges if drawing.lighting.deferred.is_some() => {
                (OVERLAY_SURFACE_EDGES, [None, Some(Role::Albedo), Some(Role::Normal), Some(Role::Depth), mask])
            }
            View::Edges => (OVERLAY_MASK_EDGES, [None, None, None, None, mask]),
            View::Alpha => (OVERLAY_ALPHA, [Some(Role::Color), None, None, None, None]),
            View::Depth if depth.is_some() => (OVERLAY_DEPTH, [None, None, None, depth, None]),
            View::Invocations => (OVERLAY_INVOCATIONS, [None; 5]),
            View::Rate => (OVERLAY_RATE, [None; 5]),
            View::Lights | View::Wasted => (OVERLAY_LIGHTS, [None; 5]),
            View::Evictions if existing(Role::ListHeads).is_some() => (OVERLAY_EVICTIONS, [None; 5]),
            _ => return Ok(None),
        };
        let first = sources.iter().flatten().find_map(|&role| drawing.target(role));
        let (samples, multisampled) =
            first.map_or((1, false), |target| (target.samples.max(target.layers), target.samples > 1));
        let constants =
            [overlay, samples, mask.is_some().into(), drawing.depth_resolve.map_or(0, |(mode, _)| mode as u32)];
        let slots = [&[Slot::Image][..], &[Slot::Texture; 6]].concat();
        let shader = shaders::RENDER_OVERLAY_COMP.select(&[("MULTISAMPLED", multisampled)]);
        Ok(Some(Self { pipeline: Pipeline::compute(device, shader, &slots, &constants)?, sources, multisampled }))
    }

    pub fn record(&self, commands: &mut Commands, painter: &Painter, moment: &Moment, picture: &Image) -> Result<()> {
        let (targets, blanks) = (&painter.targets, &painter.blanks);
        let record = targets.find(Role::Record).or(targets.find(Role::ListHeads)).unwrap_or(&blanks.record);
        let mut bindings = vec![Binding::Image(picture), Binding::Texture(record)];
        bindings.extend(
            self.sources
                .map(|role| Binding::Texture(role.map_or(blanks.like(self.multisampled), |role| &targets[role]))),
        );
        let (inverse, focus) = (moment.view.view_to_clip.inverse(), moment.view.camera.focus);
        let unproject =
            Vec4::new(-inverse.z_axis.z / focus, -inverse.w_axis.z / focus, inverse.z_axis.w, inverse.w_axis.w);
        let shape = Shape { scale: moment.scale, padding: Vec2::ZERO, unproject };
        commands.timed("view", |commands| commands.dispatch(&self.pipeline, &bindings, &shape, picture.size()))
    }
}
