//! The ways in which `--motion` moves a camera.

use std::fmt;
use std::str::FromStr;

use glam::{Mat4, Vec3};

use super::{Camera, Orbit, Projection};

/// Seconds after which a camera that goes forward starts again, so that it does not leave the scene for good.
const RUN_SECONDS: f32 = 8.0;

/// A way to move.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::EnumIter, strum::EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Movement {
    /// None, even if the camera is animated.
    Still,
    /// Round the vertical through the camera's focus.
    Orbit,
    /// To and fro about the vertical through the eye, like a head.
    Turn,
    /// Along the line of sight.
    Forward,
}

/// A movement at a steady speed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CameraMotion {
    /// Which.
    pub movement: Movement,
    /// Degrees a second, or going forward the scene's units a second. `None` takes one that suits the camera.
    pub speed: Option<f32>,
}

impl CameraMotion {
    /// Whether the camera stays where it is.
    pub fn is_still(self) -> bool {
        self.movement == Movement::Still || self.speed == Some(0.0)
    }

    /// Its speed with this camera.
    pub fn speed_with(self, camera: &Camera) -> f32 {
        self.speed.unwrap_or(match self.movement {
            Movement::Still => 0.0,
            Movement::Orbit => 10.0,
            Movement::Turn => 30.0,
            Movement::Forward => camera.focus / 16.0,
        })
    }

    /// A camera at the origin, after `time` seconds.
    pub(super) fn apply(self, camera: Camera, time: f32) -> Camera {
        let speed = self.speed_with(&camera);
        let transform = match self.movement {
            Movement::Still => return camera,
            Movement::Orbit => return camera.orbited(Orbit { yaw: (speed * time).to_radians(), ..Orbit::default() }),
            Movement::Turn => {
                // What was in the middle stays in the picture.
                let reach = match camera.projection {
                    Projection::Perspective { fov_y, .. } => fov_y / 2.0,
                    Projection::Orthographic { half_size } => (half_size.y / camera.focus).atan(),
                };
                let yaw = (((speed * time).to_radians() - reach).rem_euclid(4.0 * reach) - 2.0 * reach).abs() - reach;
                Mat4::from_rotation_y(yaw) * camera.transform
            }
            // The remainder keeps its sign, so frames before time 0 lead up to it without a cut.
            Movement::Forward => camera.transform * Mat4::from_translation(Vec3::NEG_Z * speed * (time % RUN_SECONDS)),
        };
        Camera { transform, ..camera }
    }
}

impl FromStr for CameraMotion {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, speed) = text.split_once(':').map_or((text, None), |(name, speed)| (name, Some(speed)));
        let movement = name.parse().map_err(|_| "a motion is still, orbit, turn or forward, as in orbit or turn:90")?;
        if movement == Movement::Still && speed.is_some() {
            return Err("still takes no speed".to_owned());
        }
        let number = |text: &str| text.parse().ok().filter(|speed: &f32| speed.abs() <= 1e9);
        let expected = "a speed is a number: degrees a second, or for forward the scene's units a second";
        Ok(Self { movement, speed: speed.map(|text| number(text).ok_or(expected)).transpose()? })
    }
}

impl fmt::Display for CameraMotion {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.speed.filter(|_| self.movement != Movement::Still) {
            Some(speed) => write!(formatter, "{}:{speed}", self.movement),
            None => write!(formatter, "{}", self.movement),
        }
    }
}
