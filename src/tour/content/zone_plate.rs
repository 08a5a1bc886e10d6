//! Rings that grow finer outwards, computed in the shader: aliasing with no edge of geometry to blame.

use glam::{Vec3, vec3};

use super::{SLATE, WIDE, board};
use crate::scene::color::rgb;
use crate::scene::{Builder, Material, Motion, Pattern, Scene, Shape};

const PERIOD: f32 = 30.0;

/// The knob is how many rings lie within one unit of the centre.
pub fn build(knobs: &[f32]) -> Scene {
    let mut scene = Builder::new(Scene { period: PERIOD, ..board(WIDE) });
    let rings = scene.material(Material {
        base_color: rgb(0xc4d2e6).extend(1.0),
        pattern: Pattern::Rings,
        pattern_color: rgb(SLATE),
        ..Material::unlit()
    });
    let drift = scene.node(Builder::WORLD, Vec3::ZERO, Motion::Slide { reach: vec3(0.12, 0.05, 0.0), period: PERIOD });
    let plate = Shape::rectangle(14.8, 7.8).mapped(|at, _| at.truncate() * knobs[0].sqrt());
    scene.add_to(drift, rings, plate.turned(Vec3::Z, 0.02));
    scene.finish()
}
