//! Cameras, and orbits around their focus.

use std::f32::consts::FRAC_PI_2;

use glam::camera::rh::proj::vulkan;
use glam::{Mat4, Quat, Vec2, Vec3};

use super::unit;

/// How view space maps to the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// The vertical field of view is kept down to an aspect ratio, and below it the horizontal one.
    Perspective {
        /// In radians.
        fov_y: f32,
        /// That width over height; 0 always keeps the vertical one.
        least_aspect: f32,
    },
    /// The whole rectangle stays in view, unstretched, at any aspect ratio.
    Orthographic {
        /// Half its width and height.
        half_size: Vec2,
    },
}

/// A camera that looks down its own −z, with y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Camera to world, without scale.
    pub transform: Mat4,
    /// Its lens.
    pub projection: Projection,
    /// The distance at which stored depth is 1.
    pub near: f32,
    /// The distance at which it is 0; infinite only in perspective.
    pub far: f32,
    /// How far ahead the subject is: the point that the user orbits.
    pub focus: f32,
}

/// An adjustment to a camera. The default changes nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Orbit {
    /// Radians around the world's vertical through the focus.
    pub yaw: f32,
    /// Radians above the camera's own view of the focus.
    pub pitch: f32,
    /// Movement of the focus to the right and up, in picture heights.
    pub pan: Vec2,
}

impl Default for Camera {
    /// Shows the square from −1 to 1 in x and y.
    fn default() -> Self {
        Self::orthographic(Vec2::ONE)
    }
}

impl Camera {
    /// Looks down −z at a rectangle around the origin. Its depth range holds that rectangle turned any way.
    pub fn orthographic(half_size: Vec2) -> Self {
        let focus = 2.0 * half_size.length();
        let transform = Mat4::from_translation(Vec3::Z * focus);
        Self { transform, projection: Projection::Orthographic { half_size }, near: 0.0, far: 2.0 * focus, focus }
    }

    /// Looks from `eye` at `target`, with a vertical field of view in degrees and depths from `near` to `far`.
    pub fn perspective(eye: Vec3, target: Vec3, degrees: f32, [near, far]: [f32; 2]) -> Self {
        let projection = Projection::Perspective { fov_y: degrees.to_radians(), least_aspect: 0.0 };
        Self { transform: Self::aim(eye, target - eye, Vec3::Y), projection, near, far, focus: eye.distance(target) }
    }

    /// This camera, showing in a narrower picture all that it shows in one of this width over height.
    pub fn framed_for(mut self, aspect: f32) -> Self {
        if let Projection::Perspective { least_aspect, .. } = &mut self.projection {
            *least_aspect = aspect;
        }
        self
    }

    /// The transform of a camera at `eye` that looks along `forward`. Degenerate directions get a default.
    pub fn aim(eye: Vec3, forward: Vec3, up: Vec3) -> Mat4 {
        let back = unit(-forward, Vec3::Z);
        let right = unit(unit(up, Vec3::Y).cross(back), back.any_orthonormal_vector());
        Mat4::from_cols(right.extend(0.0), back.cross(right).extend(0.0), back.extend(0.0), eye.extend(1.0))
    }

    /// This camera under a parent transform, whose scale and mirroring move it but do not distort its picture.
    pub fn carried_by(&self, parent: Mat4) -> Self {
        let Mat4 { y_axis, z_axis, w_axis, .. } = parent * self.transform;
        Self { transform: Self::aim(w_axis.truncate(), -z_axis.truncate(), y_axis.truncate()), ..*self }
    }

    /// View space to Vulkan's clip space for a picture of this width over height. Depth is reversed, so that the
    /// precision that floats gain towards 0 makes up for what perspective loses with distance.
    pub fn view_to_clip(&self, aspect: f32) -> Mat4 {
        match self.projection {
            Projection::Perspective { fov_y, least_aspect } => {
                let widened = 2.0 * ((fov_y / 2.0).tan() * least_aspect / aspect).atan();
                let fov_y = if aspect < least_aspect { widened } else { fov_y };
                match self.far.is_finite() {
                    true => vulkan::perspective(fov_y, aspect, self.far, self.near),
                    false => vulkan::perspective_infinite_reverse(fov_y, aspect, self.near),
                }
            }
            Projection::Orthographic { half_size } => {
                let Vec2 { x, y } = half_size.max(Vec2::new(half_size.y * aspect, half_size.x / aspect));
                vulkan::orthographic(-x, x, -y, y, self.far, self.near)
            }
        }
    }

    /// This camera, moved round its focus.
    pub fn orbited(&self, orbit: Orbit) -> Self {
        if orbit == Orbit::default() {
            return *self;
        }
        let back = self.transform.z_axis.truncate();
        let target = self.transform.w_axis.truncate() - back * self.focus;
        let elevation = back.y.clamp(-1.0, 1.0).asin();
        let pitch = (elevation + orbit.pitch).clamp(-FRAC_PI_2, FRAC_PI_2) - elevation;
        let turn = Quat::from_rotation_y(orbit.yaw) * Quat::from_mat4(&self.transform) * Quat::from_rotation_x(-pitch);

        let height = match self.projection {
            Projection::Perspective { fov_y, .. } => 2.0 * self.focus * (fov_y / 2.0).tan(),
            Projection::Orthographic { half_size } => 2.0 * half_size.y,
        };
        let eye = target + turn * (orbit.pan * height).extend(self.focus);
        Self { transform: Mat4::from_rotation_translation(turn, eye), ..*self }
    }
}
