//! Cameras, and the user's orbit around them.

use glam::{Mat4, Vec2};

/// How view space maps to the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// The vertical field of view is kept at any aspect ratio.
    Perspective {
        /// In radians.
        fov_y: f32,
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
    /// The distance at which depth is 0.
    pub near: f32,
    /// The distance at which depth is 1; infinite only in perspective.
    pub far: f32,
    /// How far ahead the subject is: the point that the user orbits.
    pub focus: f32,
}

/// The user's adjustment to a scene's camera. The default changes nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Orbit {
    /// Radians around the world's vertical through the focus.
    pub yaw: f32,
    /// Radians above the camera's own view of the focus.
    pub pitch: f32,
    /// The base-2 logarithm of the distance to the focus, relative to the camera's own.
    pub dolly: f32,
    /// Movement of the focus to the right and up, in picture heights.
    pub pan: Vec2,
}

impl Camera {
    /// View space to Vulkan's clip space (y down, depth 0 to 1) for a picture of this width over height.
    pub fn view_to_clip(&self, _aspect: f32) -> Mat4 {
        todo!()
    }

    /// This camera, moved by the user.
    pub fn orbited(&self, _orbit: Orbit) -> Self {
        todo!()
    }
}
