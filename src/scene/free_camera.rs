//! A camera that is wholly described by a few numbers: `--camera eye=X,Y,Z:at=X,Y,Z`, and the window's once it is moved.

use std::fmt;
use std::str::FromStr;

use glam::{DQuat, DVec3, Mat4, Vec2, Vec3};

use super::{Camera, Mount, Projection, Scene};

const DEFAULT_FOV: f32 = 60.0;
const LARGEST: f64 = 1e18;
/// Radians from the horizon. Straight up or down, an eye and a target would not say which way the picture is turned.
const STEEPEST: f64 = 89f64.to_radians();

/// An upright camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FreeCamera {
    eye: DVec3,
    at: DVec3,
    lens: Lens,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Lens {
    /// Perspective, with this vertical field of view in degrees.
    Fov(f32),
    /// Orthographic, showing this many units from top to bottom.
    Height(f32),
}

impl FreeCamera {
    /// The nearest one to a camera at `eye`, in a picture of this width over height.
    pub fn like(camera: &Camera, eye: DVec3, aspect: f32) -> Self {
        let half_height = camera.view_to_clip(aspect).y_axis.y.abs().recip();
        let lens = match camera.projection {
            Projection::Perspective { .. } => {
                Lens::Fov((((2.0 * half_height.atan()).to_degrees() * 1e3).round() / 1e3).clamp(1e-3, 179.999))
            }
            Projection::Orthographic { .. } => Lens::Height(2.0 * half_height),
        };
        let [up, back] = [camera.transform.y_axis, camera.transform.z_axis].map(|axis| axis.truncate().as_dvec3());
        let ahead = if back.y.abs() > STEEPEST.sin() { up * back.y.signum() } else { -back };
        let forward = direction(ahead, (-back.y).clamp(-1.0, 1.0).asin());
        Self { eye, at: eye + forward * f64::from(camera.focus), lens }.rounded()
    }

    /// The distance from the eye to what it looks at.
    fn distance(&self) -> f64 {
        self.eye.distance(self.at)
    }

    /// In a scene, whose own camera gives the scale of what is to be seen.
    pub fn mount(&self, scene: &Scene) -> Mount {
        let focus = self.distance() as f32;
        let (projection, near, far) = match self.lens {
            Lens::Fov(degrees) => (
                Projection::Perspective { fov_y: degrees.to_radians(), least_aspect: 0.0 },
                focus.min(scene.camera.focus) / 1000.0,
                f32::INFINITY,
            ),
            Lens::Height(height) => (
                Projection::Orthographic { half_size: Vec2::new(0.0, height / 2.0) },
                0.0,
                32.0 * focus.max(scene.camera.focus),
            ),
        };
        let camera = Camera { transform: self.rotation(), projection, near, far, focus };
        Mount { camera, node: None, offset: self.eye }
    }

    /// With perspective, and this vertical field of view in degrees.
    pub fn with_fov(self, degrees: f32) -> Self {
        Self { lens: Lens::Fov(degrees), ..self }
    }

    /// Turned on the spot, by radians to the left and up.
    pub fn turned(self, left: f64, up: f64) -> Self {
        let forward = (self.at - self.eye).normalize();
        let turned = DQuat::from_rotation_y(left) * direction(forward, forward.y.clamp(-1.0, 1.0).asin() + up);
        Self { at: self.eye + turned * self.distance(), ..self }.rounded()
    }

    /// Carried round what it looks at, so that it turns by these radians.
    pub fn orbited(self, left: f64, up: f64) -> Self {
        Self { eye: self.at + self.eye - self.turned(left, up).at, ..self }.rounded()
    }

    /// Moved to the right and up in its picture, by picture heights.
    pub fn panned(self, heights: Vec2) -> Self {
        let height = match self.lens {
            Lens::Fov(degrees) => 2.0 * self.distance() * f64::from(degrees.to_radians() / 2.0).tan(),
            Lens::Height(height) => height.into(),
        };
        self.shifted(self.rotation().transform_vector3(heights.extend(0.0)).as_dvec3() * height)
    }

    /// From `factor` times as far, or without perspective showing that many times as much.
    pub fn dollied(self, factor: f64) -> Self {
        match self.lens {
            Lens::Fov(_) => Self { eye: self.at.lerp(self.eye, factor), ..self }.rounded(),
            Lens::Height(height) => Self { lens: Lens::Height(height * factor as f32), ..self },
        }
    }

    /// Moved to its right, straight up and along its line of sight, by multiples of its distance. Without
    /// perspective, going forward would show nothing new, so it narrows the view instead.
    pub fn moved(self, step: DVec3) -> Self {
        let (ahead, camera) = match self.lens {
            Lens::Fov(_) => (step.z, self),
            Lens::Height(_) => (0.0, self.dollied((-4.0 * step.z).exp())),
        };
        let level = self.rotation().transform_vector3(DVec3::new(step.x, 0.0, -ahead).as_vec3()).as_dvec3();
        camera.shifted((level + DVec3::Y * step.y) * self.distance())
    }

    fn shifted(self, shift: DVec3) -> Self {
        Self { eye: self.eye + shift, at: self.at + shift, ..self }.rounded()
    }

    /// Looking straight down, it has −z at the top, as a map does.
    fn rotation(&self) -> Mat4 {
        let forward = (self.at - self.eye).as_vec3();
        Camera::aim(Vec3::ZERO, forward, if forward.with_y(0.0) == Vec3::ZERO { Vec3::Z * forward.y } else { Vec3::Y })
    }

    /// Whether its numbers are in range.
    pub fn is_usable(&self) -> bool {
        let lens = match self.lens {
            Lens::Fov(degrees) => (1e-3..180.0).contains(&degrees),
            Lens::Height(height) => (LARGEST.recip()..LARGEST).contains(&height.into()),
        };
        lens && (LARGEST.recip()..LARGEST).contains(&self.distance()) && self.eye.length() < LARGEST
    }

    /// With no more digits than can be seen, so that a command line stays short.
    fn rounded(self) -> Self {
        let scale = 10f64.powi(5 - self.distance().log10().floor().min(5.0) as i32);
        // Adding 0 turns −0 into 0.
        let round = |point: DVec3| (point * scale).round() / scale + 0.0;
        Self { eye: round(self.eye), at: round(self.at), ..self }
    }
}

/// The unit vector with the heading of `ahead`, at an angle above the horizon that is not too steep.
fn direction(ahead: DVec3, elevation: f64) -> DVec3 {
    let (sine, cosine) = elevation.clamp(-STEEPEST, STEEPEST).sin_cos();
    ahead.with_y(0.0).normalize_or(DVec3::NEG_Z) * cosine + DVec3::Y * sine
}

impl FromStr for FreeCamera {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const FORM: &str = "a view is eye=X,Y,Z:at=X,Y,Z and perhaps :fov=DEGREES, as in eye=0,1.7,5:at=0,1,0:fov=60";
        let (mut eye, mut at, mut lens) = (None, None, None);
        for part in text.split(':') {
            let (key, value) = part.split_once('=').ok_or(FORM)?;
            let numbers: Result<Vec<f64>, _> = value.split(',').map(|number| number.trim().parse()).collect();
            let is_new = match (key.trim(), numbers.as_deref()) {
                ("eye", Ok(&[x, y, z])) => eye.replace(DVec3::new(x, y, z)).is_none(),
                ("at", Ok(&[x, y, z])) => at.replace(DVec3::new(x, y, z)).is_none(),
                ("fov", Ok(&[degrees])) => lens.replace(Lens::Fov(degrees as f32)).is_none(),
                ("height", Ok(&[height])) => lens.replace(Lens::Height(height as f32)).is_none(),
                _ => false,
            };
            is_new.then_some(()).ok_or(FORM)?;
        }
        let camera = Self { eye: eye.ok_or(FORM)?, at: at.ok_or(FORM)?, lens: lens.unwrap_or(Lens::Fov(DEFAULT_FOV)) };
        let rules = "eye and at must be finite and apart, a fov between 0 and 180 degrees, and a height above 0";
        Ok(camera.is_usable().then_some(camera).ok_or(rules)?)
    }
}

/// Reads back as the very same camera.
impl fmt::Display for FreeCamera {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [eye, at] = [self.eye, self.at].map(|DVec3 { x, y, z }| format!("{x},{y},{z}"));
        match self.lens {
            Lens::Fov(degrees) => write!(formatter, "eye={eye}:at={at}:fov={degrees}"),
            Lens::Height(height) => write!(formatter, "eye={eye}:at={at}:height={height}"),
        }
    }
}
