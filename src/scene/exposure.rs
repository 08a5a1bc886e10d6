//! Exposure, and the light meter that sets it for a model with lights of its own.
//!
//! It scales the light before anything is shaded, so the attachments hold values near 1 whatever the file's units.
//! The meter reads the light that falls on surfaces, not what they reflect, so dark materials stay dark.

use std::ops::RangeInclusive;

use glam::Vec3;

use super::sight::{self, Spot};
use super::{Light, LightKind, Mount, Scene, Shot};

/// The illuminance, in lux, under which white stays just short of clipping.
const FULL: f32 = 3.0;
/// Light in this range was set up for a display as it is, and is left alone.
const DISPLAYABLE: RangeInclusive<f32> = 0.99..=4.0;
/// The share of what is lit that may be brighter than `FULL`, such as the wall just behind a lamp.
const HIGHLIGHTS: f32 = 0.05;
/// An animated scene is metered at this many moments.
const MOMENTS: usize = 4;

/// In stops: each doubles the light. Unlit colours and the background are never exposed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Exposure {
    /// What the meter chose.
    pub metered: f32,
    /// What the user added.
    pub adjustment: f32,
}

impl Exposure {
    /// The factor for lights and the sky.
    pub fn of_light(self) -> f32 {
        (self.metered + self.adjustment).exp2()
    }

    /// The factor for emission. Exporters write it for a display even where their lights are in lux, so metering
    /// would put it out.
    pub fn of_emission(self) -> f32 {
        self.adjustment.exp2()
    }
}

impl Scene {
    /// The stops that suit the light seen by a camera, or by the scene's own.
    pub fn meter(&self, camera: Option<Mount>) -> f32 {
        if !self.metered {
            return 0.0;
        }
        let mut readings = Vec::new();
        for pose in self.moments(MOMENTS).map(|time| self.pose_around_eye(Shot { camera, ..Shot::at(time) })) {
            let mut spots = sight::lit_spots(self, &pose);
            if spots.is_empty() {
                // The subject may be too small for the grid.
                let normal = pose.camera.transform.z_axis.truncate();
                spots.push(Spot { position: -normal * pose.camera.focus, normal });
            }
            readings.extend(spots.iter().map(|spot| reading(&pose.lights, spot)).filter(|&lux| lux > 0.0));
        }
        readings.sort_by(|a, b| b.total_cmp(a));
        match readings.get((readings.len() as f32 * HIGHLIGHTS) as usize) {
            Some(lux) if !DISPLAYABLE.contains(lux) => {
                ((FULL / lux).log2().clamp(-100.0, 60.0) * 100.0).round() / 100.0
            }
            _ => 0.0,
        }
    }
}

/// The illuminance at a spot, but no less than any sun gives face on: a dusk or a shaded side should look dark.
fn reading(lights: &[Light], spot: &Spot) -> f32 {
    let (mut sum, mut sun) = (0.0, 0f32);
    for light in lights {
        let (to_light, share) = arriving(light, spot.position);
        let strength = light.color.max_element();
        sum += strength * share * spot.normal.dot(to_light).max(0.0);
        sun = sun.max(if light.kind == LightKind::Directional { strength } else { 0.0 });
    }
    sun.max(sum)
}

/// The direction to a light and the share of it that arrives, as in `lights.glsl`.
fn arriving(light: &Light, position: Vec3) -> (Vec3, f32) {
    let offset = light.position - position;
    let (to_light, squared) = (offset.normalize_or_zero(), offset.length_squared().max(1e-12));
    let cone = match light.kind {
        LightKind::Directional => return (-light.direction, 1.0),
        LightKind::Point => 1.0,
        LightKind::Spot { inner, outer } => {
            ((-to_light.dot(light.direction) - outer.cos()) / (inner.cos() - outer.cos()).max(1e-3)).clamp(0.0, 1.0)
        }
    };
    (to_light, cone * cone * (1.0 - (squared / (light.range * light.range)).powi(2)).max(0.0) / squared)
}
