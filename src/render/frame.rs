//! One frame's view of the scene, and the uniform that tells it to the shaders.

use ash::vk;
use bytemuck::Zeroable;
use glam::{Mat4, UVec2, UVec4, Vec2, Vec4};

use super::Shot;
use super::lights::Lights;
use crate::mode::Pattern;
use crate::plan::{Drawing, Output, Plan};
use crate::scene::{Camera, Exposure, Pose, Projection, Scene};
use crate::shaders::{MAX_POSITIONS, MAX_SAMPLES};

/// A camera's matrices.
#[derive(Clone, Copy)]
pub(super) struct Viewpoint {
    pub camera: Camera,
    pub world_to_view: Mat4,
    pub view_to_clip: Mat4,
}

impl Viewpoint {
    pub fn world_to_clip(&self) -> Mat4 {
        self.view_to_clip * self.world_to_view
    }

    /// Dotted with a position, it gives the depth from the camera in focus distances, which suits any scale of model.
    pub fn depth_plane(&self) -> Vec4 {
        -self.world_to_view.row(2) / self.camera.focus
    }
}

/// What all the drawings of one frame share. World space has its origin at the eye, in the last frame as it was then.
pub(super) struct Frame {
    /// Frames since history was reset.
    pub number: u32,
    pub pose: Pose,
    pub view: Viewpoint,
    pub last_transforms: Vec<Mat4>,
    pub last_view: Viewpoint,
    pub lights: Lights,
    pub exposure: Exposure,
    /// The rendered pixels that the picture spans.
    pub extent: Vec2,
    /// Rendered pixels per output pixel.
    pub scale: Vec2,
    pub jitter: Vec2,
}

impl Frame {
    pub fn new(scene: &Scene, plan: &Plan, shot: Shot, last: Option<Self>) -> Self {
        let (output, extent) = (plan.request.size.as_vec2(), plan.extent());
        let number = last.as_ref().map_or(0, |last| last.number.wrapping_add(1));
        let pose = scene.pose_around_eye(shot);
        let camera = pose.camera;
        let view = Viewpoint {
            camera,
            world_to_view: camera.transform.inverse(),
            view_to_clip: camera.view_to_clip(output.x / output.y),
        };
        let (last_transforms, last_view) =
            last.map_or_else(|| (pose.transforms.clone(), view), |last| (last.pose.transforms, last.view));
        let (lights, jitter) = (Lights::new(&pose.lights, &view), plan.filters.jitter(number));
        let (exposure, scale) = (shot.exposure, extent / output);
        Self { number, pose, view, last_transforms, last_view, lights, exposure, extent, scale, jitter }
    }
}

/// `Frame` in `frame.glsl`, which describes the fields.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, Zeroable)]
pub(super) struct FrameUniform {
    world_to_viewport: Mat4,
    world_to_clip: Mat4,
    last_world_to_clip: Mat4,
    clip_to_view: Mat4,
    view_to_world: Mat4,
    eye: Vec4,
    depth_plane: Vec4,
    last_depth_plane: Vec4,
    sky: [Vec4; 3],
    background: Vec4,
    clusters: UVec4,
    slicing: Vec2,
    size: Vec2,
    extent: Vec2,
    jitter: Vec2,
    viewport_centre: Vec2,
    viewport_half_size: Vec2,
    grid: UVec2,
    line_width: f32,
    focus: f32,
    global_lights: u32,
    light_count: u32,
    emission_scale: f32,
    padding: u32,
    sample_positions: [Vec4; MAX_POSITIONS as usize],
    samples_by_quarter: [UVec4; MAX_SAMPLES as usize],
}

impl FrameUniform {
    /// The part that stays the same in every frame with this pattern.
    pub fn fixed(scene: &Scene, drawing: &Drawing, pattern: &Pattern) -> Self {
        let viewport_half_size = drawing.viewport.as_vec2() / 2.0;
        let mut uniform = Self {
            sky: [scene.sky.zenith, scene.sky.horizon, scene.sky.ground].map(|color| color.extend(0.0)),
            background: scene.background.extend(0.0),
            clusters: drawing.cluster_grid().extend(drawing.lighting.cluster_width.unwrap_or(1)),
            size: drawing.size.as_vec2(),
            viewport_centre: viewport_half_size - ((drawing.viewport - drawing.size) / 2).as_vec2(),
            viewport_half_size,
            grid: pattern.grid,
            ..Self::zeroed()
        };
        for (entry, position) in uniform.sample_positions.iter_mut().zip(&pattern.positions) {
            *entry = position.extend(0.0).extend(0.0);
        }
        if let Output::Taps(_) = drawing.output {
            let members = |group: u32| (0..pattern.samples()).filter(move |sample| group >> sample & 1 == 1);
            for (entry, sample) in
                uniform.samples_by_quarter.iter_mut().zip(pattern.groups(4).into_iter().flat_map(members))
            {
                let offset = pattern.positions[sample as usize] - 0.5;
                *entry = UVec4::new(offset.x.to_bits(), offset.y.to_bits(), 1 << sample, 0);
            }
        }
        uniform
    }

    pub fn viewport(&self) -> vk::Viewport {
        let (Vec2 { x, y }, size) = (self.viewport_centre - self.viewport_half_size, 2.0 * self.viewport_half_size);
        vk::Viewport { x, y, width: size.x, height: size.y, min_depth: 0.0, max_depth: 1.0 }
    }

    /// With what changes from frame to frame.
    pub fn at(&self, frame: &Frame) -> Self {
        let (view, camera) = (&frame.view, &frame.view.camera);
        let zoom = frame.extent / 2.0 / self.viewport_half_size;
        let offset = (frame.extent / 2.0 - frame.jitter - self.viewport_centre) / self.viewport_half_size;
        Self {
            world_to_viewport: Mat4::from_translation(offset.extend(0.0))
                * Mat4::from_scale(zoom.extend(1.0))
                * view.world_to_clip(),
            world_to_clip: view.world_to_clip(),
            last_world_to_clip: frame.last_view.world_to_clip(),
            clip_to_view: view.view_to_clip.inverse(),
            view_to_world: camera.transform,
            eye: if matches!(camera.projection, Projection::Perspective { .. }) {
                camera.transform.w_axis
            } else {
                camera.transform.z_axis
            },
            depth_plane: view.depth_plane(),
            last_depth_plane: frame.last_view.depth_plane(),
            sky: self.sky.map(|color| color * frame.exposure.of_light()),
            emission_scale: frame.exposure.of_emission(),
            extent: frame.extent,
            jitter: frame.jitter,
            line_width: frame.scale.y,
            slicing: frame.lights.slicing,
            focus: camera.focus,
            global_lights: frame.lights.global,
            light_count: frame.lights.packed.len() as u32,
            ..*self
        }
    }
}
