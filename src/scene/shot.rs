//! Everything that may change from one frame of a scene to the next.

use glam::DVec3;

use super::{Camera, CameraMotion, Exposure, Orbit};

/// What to look at, and how.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Shot {
    /// The scene's time in seconds.
    pub time: f32,
    /// A camera in place of the scene's own.
    pub camera: Option<Mount>,
    /// A motion in place of the camera's own. It starts from where the camera is at time 0.
    pub motion: Option<CameraMotion>,
    /// A last adjustment of the camera.
    pub orbit: Orbit,
    /// How bright the light is shown.
    pub exposure: Exposure,
}

impl Shot {
    /// Through the scene's own camera, with its lights as they are.
    pub fn at(time: f32) -> Self {
        Self { time, ..Self::default() }
    }

    /// Whether `motion` moves the camera.
    pub fn has_motion(&self) -> bool {
        self.motion.is_some_and(|motion| !motion.is_still())
    }
}

/// A camera, and where it is fixed in a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mount {
    /// In the space of `node`.
    pub camera: Camera,
    /// The node that carries it, if one does.
    pub node: Option<usize>,
    /// Added to its place in the world, with more precision than its transform has.
    pub offset: DVec3,
}

impl Mount {
    /// A camera on a node, or in the world.
    pub fn new(camera: Camera, node: Option<usize>) -> Self {
        Self { camera, node, offset: DVec3::ZERO }
    }
}
