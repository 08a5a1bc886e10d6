//! Packing lights, and sorting them into clusters so that each fragment loops over only those nearby.

use std::sync::Arc;

use anyhow::Result;
use glam::{UVec2, UVec3, Vec2, Vec3, Vec4};

use super::frame::Viewpoint;
use crate::gpu::{Binding, Buffer, Commands, Device, Memory, Pipeline, Slice};
use crate::plan::Drawing;
use crate::scene::{Light, LightKind};
use crate::shaders::{self, CLUSTER_SLICES};

/// `Light` in `frame.glsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct PackedLight {
    position: Vec4,
    color: Vec4,
    direction: Vec4,
    bounds: Vec4,
}

/// One frame's lights: directional ones, then others that reach everywhere, then those with a range.
pub(super) struct Lights {
    pub packed: Vec<PackedLight>,
    /// How many reach everywhere, directional ones included.
    pub global: u32,
    /// The scale and offset that turn the logarithm of a depth into a slice.
    pub slicing: Vec2,
}

impl Lights {
    pub fn new(lights: &[Light], view: &Viewpoint) -> Self {
        let class = |light: &Light| {
            if light.kind == LightKind::Directional { 0 } else { 1 + u32::from(light.range.is_finite()) }
        };
        let of_class = |wanted: u32| lights.iter().filter(move |light| class(light) == wanted);
        let packed = Vec::from_iter((0..3).flat_map(of_class).map(|light| pack(light, view)));
        let global = (0..2).flat_map(of_class).count() as u32;

        // Slices grow with distance, as tiles do, and span the depths that lights reach.
        let reach = packed[global as usize..].iter().map(|light| (light.bounds.w - light.bounds.z) / view.camera.focus);
        let far = reach.fold(1.0, f32::max).log2();
        let near = far - 6.0;
        let scale = CLUSTER_SLICES as f32 / (far - near);
        Self { packed, global, slicing: Vec2::new(scale, -near * scale) }
    }
}

fn pack(light: &Light, view: &Viewpoint) -> PackedLight {
    let (mut scale, mut offset, mut centre, mut radius) = (0.0, 1.0, light.position, light.range);
    if let LightKind::Spot { inner, outer } = light.kind {
        let (sine, cosine) = outer.sin_cos();
        scale = 1.0 / (inner.cos() - cosine).max(1e-3);
        offset = -cosine * scale;
        // The smallest sphere round a wide cone has its rim as equator; round a narrow one it touches the tip too.
        let (ahead, size) = if sine > cosine { (cosine, sine) } else { (0.5 / cosine, 0.5 / cosine) };
        (centre, radius) = (centre + light.direction * ahead * light.range, size * light.range);
    }
    let centre: Vec3 = view.world_to_view.transform_point3(centre);
    PackedLight {
        position: light.position.extend(1.0 / (light.range * light.range)),
        color: light.color.extend(scale),
        direction: light.direction.extend(offset),
        bounds: centre.extend(radius),
    }
}

/// Each cluster's set of lights.
pub(super) struct Clusters {
    pub sets: Slice,
    grid: UVec3,
    pipeline: Option<Pipeline>,
}

impl Clusters {
    pub fn new(device: &Arc<Device>, drawing: &Drawing) -> Result<Self> {
        let pipeline = (drawing.cluster_bytes() > 0)
            .then(|| Pipeline::compute(device, shaders::LIGHTING_CLUSTERS_COMP.plain(), &Vec::new()));
        let sets = Buffer::new(device, "light clusters", drawing.cluster_bytes(), Memory::GpuOnly)?.whole();
        Ok(Self { sets, grid: drawing.cluster_grid(), pipeline: pipeline.transpose()? })
    }

    pub fn record(&self, commands: &mut Commands, frame: &Slice, lights: &Slice) -> Result<()> {
        let Some(pipeline) = &self.pipeline else { return Ok(()) };
        let bindings = shaders::lighting_clusters_comp::Set0 {
            frame: Binding::Uniform(frame),
            lights: Binding::Input(lights),
            clusters: Binding::Buffer(&self.sets),
        }
        .in_order();
        commands.timed("light clusters", |commands| {
            commands.dispatch(pipeline, &bindings, &(), UVec2::new(self.grid.x, self.grid.y * self.grid.z))
        })
    }
}
