//! Views that are drawn over the finished picture from what the GPU stored.

use std::sync::Arc;

use anyhow::Result;
use glam::{Vec2, Vec4};

use super::frame::Frame;
use super::images::{Blanks, Images};
use crate::gpu::{Binding, Commands, Device, Image, Pipeline};
use crate::plan::{Drawing, OverlayPlan, Role};
use crate::shaders::{self, render_overlay_comp as shader};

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
    reads: Vec<Role>,
    multisampled: bool,
    blanks: Blanks,
}

impl Overlay {
    pub fn new(device: &Arc<Device>, plan: &OverlayPlan, drawing: &Drawing) -> Result<Self> {
        let first = plan.reads.first().and_then(|&role| drawing.image(role));
        let multisampled = first.is_some_and(|image| image.samples > 1);
        let constants = shader::Constants {
            overlay: plan.kind,
            samples: first.map_or(1, |image| image.samples * image.layers),
            has_masks: plan.reads.contains(&Role::Mask),
            depth_resolve: drawing.depth_resolve().map_or(0, |mode| mode as u32),
        };
        let spirv = shaders::RENDER_OVERLAY_COMP.select(&[("MULTISAMPLED", multisampled)]);
        let pipeline = Pipeline::compute(device, spirv, &constants.named())?;
        Ok(Self { pipeline, reads: plan.reads.clone(), multisampled, blanks: Blanks::new(device)? })
    }

    pub fn record(&self, commands: &mut Commands, images: &Images, frame: &Frame, picture: &Image) -> Result<()> {
        let samples = |roles: &[Role]| {
            let read = roles.iter().find(|role| self.reads.contains(role));
            Binding::Texture(read.map_or(self.blanks.like(self.multisampled), |&role| &images[role]))
        };
        let set = shader::Set0 {
            picture: Binding::Image(picture),
            record: Binding::Texture(
                images.find(Role::Record).or(images.find(Role::ListHeads)).unwrap_or(&self.blanks.record),
            ),
            colors: samples(&[Role::Color]),
            albedos: samples(&[Role::Albedo]),
            normals: samples(&[Role::Normal]),
            depths: samples(&[Role::Depth, Role::ResolvedDepth]),
            masks: samples(&[Role::Mask]),
        };
        let (inverse, focus) = (frame.view.view_to_clip.inverse(), frame.view.camera.focus);
        let unproject =
            Vec4::new(-inverse.z_axis.z / focus, -inverse.w_axis.z / focus, inverse.z_axis.w, inverse.w_axis.w);
        let shape = Shape { scale: frame.scale, padding: Vec2::ZERO, unproject };
        commands.timed("view", |commands| commands.dispatch(&self.pipeline, &set.in_order(), &shape, picture.size()))
    }
}
