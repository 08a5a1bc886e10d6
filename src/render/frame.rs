//! One frame's view of the scene, and the uniform that tells it to the shaders.

use ash::vk;
use bytemuck::Zeroable;
use glam::{Mat4, UVec2, UVec4, Vec2, Vec4};

use super::Shot;
use super::lights::Lights;
use crate::mode::Rate;
use crate::plan::{Drawing, Raster};
use crate::scene::{Camera, Pose, Projection, Scene};
use crate::shaders::{MAX_POSITIONS, MAX_SAMPLES, RATE_CODES, RATE_TABLE};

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

/// What all the drawings of one frame share.
pub(super) struct Moment {
    /// Frames since history was reset.
    pub number: u32,
    pub pose: Pose,
    pub view: Viewpoint,
    pub last_transforms: Vec<Mat4>,
    pub last_view: Viewpoint,
    pub lights: Lights,
    /// The rendered pixels that the picture spans.
    pub extent: Vec2,
    /// Rendered pixels per output pixel.
    pub scale: Vec2,
    pub jitter: Vec2,
}

impl Moment {
    pub fn new(
        scene: &Scene,
        shot: Shot,
        last: Option<Self>,
        number: u32,
        output: UVec2,
        extent: Vec2,
        jitter: Vec2,
    ) -> Self {
        let pose = scene.pose(shot.time);
        let camera = pose.camera.orbited(shot.orbit);
        let view_to_clip = camera.view_to_clip(output.x as f32 / output.y as f32);
        let view = Viewpoint { camera, world_to_view: camera.transform.inverse(), view_to_clip };
        let (last_transforms, last_view) =
            last.map_or_else(|| (pose.transforms.clone(), view), |last| (last.pose.transforms, last.view));
        let lights = Lights::new(&pose.lights, &view);
        Self {
            number,
            pose,
            view,
            last_transforms,
            last_view,
            lights,
            extent,
            scale: extent / output.as_vec2(),
            jitter,
        }
    }
}

/// `Frame` in `frame.glsl`, which describes the fields.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, Zeroable)]
pub(super) struct FrameUniform {
    world_to_clip: Mat4,
    last_world_to_clip: Mat4,
    clip_to_view: Mat4,
    view_to_world: Mat4,
    eye: Vec4,
    depth_plane: Vec4,
    last_depth_plane: Vec4,
    sky: [Vec4; 3],
    background: Vec4,
    viewport: Vec4,
    size: Vec2,
    extent: Vec2,
    jitter: Vec2,
    subpixels: f32,
    line_width: f32,
    clusters: UVec4,
    slicing: Vec2,
    focus: f32,
    global_lights: u32,
    light_count: u32,
    shader_mask: u32,
    grid: UVec2,
    rate_tile: UVec2,
    padding: UVec2,
    samples: [Vec4; MAX_POSITIONS as usize],
    tap_members: [UVec4; MAX_SAMPLES as usize],
    rates: [u32; RATE_TABLE as usize],
}

impl FrameUniform {
    /// The part that stays the same in every frame with this pattern.
    pub fn fixed(scene: &Scene, drawing: &Drawing, phase: usize, limits: &vk::PhysicalDeviceLimits) -> Self {
        let pattern = &drawing.patterns[phase];
        let mut uniform = Self {
            sky: [scene.sky.zenith, scene.sky.horizon, scene.sky.ground].map(|color| color.extend(0.0)),
            background: scene.background.extend(0.0),
            viewport: guard_band(drawing.size, limits),
            size: drawing.size.as_vec2(),
            // Past 8 bits, snapped coordinates would no longer be exact in a float.
            subpixels: (1 << limits.sub_pixel_precision_bits.min(8)) as f32,
            clusters: drawing.cluster_grid().extend(drawing.lighting.cluster_width.unwrap_or(1)),
            shader_mask: drawing.shader_mask.unwrap_or(!0),
            grid: pattern.grid,
            ..Self::zeroed()
        };
        let set = |lane: usize, masks: Vec<u32>, samples: &mut [Vec4]| {
            samples.iter_mut().zip(masks).for_each(|(sample, mask)| sample[lane] = mask as f32)
        };
        uniform
            .samples
            .iter_mut()
            .zip(&pattern.positions)
            .for_each(|(sample, position)| *sample = position.extend(0.0).extend(0.0));
        if drawing.raster != Raster::Hardware {
            set(2, drawing.shading_groups(pattern), &mut uniform.samples);
            set(3, drawing.color_groups(pattern), &mut uniform.samples);
        }
        if drawing.lighting.taps.is_some() {
            let members = |group: u32| (0..drawing.samples).filter(move |sample| group >> sample & 1 == 1);
            for (entry, sample) in uniform.tap_members.iter_mut().zip(pattern.groups(4).into_iter().flat_map(members)) {
                let offset = pattern.positions[sample as usize] - 0.5;
                *entry = UVec4::new(offset.x.to_bits(), offset.y.to_bits(), 1 << sample, 0);
            }
        }
        if let Some(rates) = &drawing.rates {
            uniform.rate_tile = rates.tile;
            let codes = || (0..RATE_CODES).map(Rate::from_code);
            let sources = rates.viewports.iter().flat_map(|&pipeline| {
                codes().flat_map(move |primitive| codes().map(move |tile| (pipeline, primitive, tile)))
            });
            for (entry, (pipeline, primitive, tile)) in uniform.rates.iter_mut().zip(sources) {
                *entry = rates.combined(pipeline, primitive, tile).code();
            }
        }
        uniform
    }

    pub fn viewport(&self) -> vk::Viewport {
        let [x, y, width, height] = self.viewport.to_array();
        vk::Viewport { x, y, width, height, min_depth: 0.0, max_depth: 1.0 }
    }

    /// With what changes from frame to frame.
    pub fn at(&self, moment: &Moment) -> Self {
        let (view, camera) = (&moment.view, &moment.view.camera);
        Self {
            world_to_clip: view.world_to_clip(),
            last_world_to_clip: moment.last_view.world_to_clip(),
            clip_to_view: view.view_to_clip.inverse(),
            view_to_world: camera.transform,
            eye: if matches!(camera.projection, Projection::Perspective { .. }) {
                camera.transform.w_axis
            } else {
                camera.transform.z_axis
            },
            depth_plane: view.depth_plane(),
            last_depth_plane: moment.last_view.depth_plane(),
            extent: moment.extent,
            jitter: moment.jitter,
            line_width: moment.scale.y,
            slicing: moment.lights.slicing,
            focus: camera.focus,
            global_lights: moment.lights.global,
            light_count: moment.lights.packed.len() as u32,
            ..*self
        }
    }
}

/// A viewport well beyond the picture, as its top left and size. Some drivers clip triangles at the viewport, and the
/// new corners snap anew: edges would move, differently in each shifted pass, and pixels on a cut be shaded twice.
fn guard_band(size: UVec2, limits: &vk::PhysicalDeviceLimits) -> Vec4 {
    let span = size.map(|side| (side + 2048).next_power_of_two()).min(limits.max_viewport_dimensions.into());
    Vec4::from((-((span - size) / 2).as_vec2(), span.as_vec2()))
}
