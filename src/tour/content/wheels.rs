//! Aliasing in time: spoked wheels that seem to stop or turn back, and slow edges whose steps crawl.

use glam::{Vec2, Vec3, vec2, vec3};

use super::{AMBER, CORAL, PAPER, TEAL, WIDE, board, sectors};
use crate::scene::color::rgb;
use crate::scene::{Builder, Material, Motion, Scene, Shape};

const PERIOD: f32 = 20.0;
const SPOKES: u32 = 24;

/// The knob is the wheels' turns per second.
pub fn build(knobs: &[f32]) -> Scene {
    let mut scene = Builder::new(Scene { period: PERIOD, ..board(WIDE) });
    let paint = scene.material(Material::unlit());
    // Whole turns in the scene's period, so that the loop has no jump.
    let spin = Motion::Spin { axis: Vec3::NEG_Z, period: PERIOD / (knobs[0] * PERIOD).round() };
    for x in [-4.0, 4.0] {
        let wheel = scene.node(Builder::WORLD, vec3(x, 1.3, 0.0), spin.clone());
        scene.add_to(wheel, paint, sectors(2.6, 5 * SPOKES, |i| i.is_multiple_of(5).then(|| rgb(PAPER))));
        let rims: Shape = [Shape::ring(2.55, 2.8, 96), Shape::disc(0.3, 32)].into_iter().collect();
        scene.add_to(wheel, paint, rims.at(Vec3::Z).tinted(rgb(AMBER)));
        scene.add_to(wheel, paint, Shape::disc(0.2, 24).at(vec3(0.0, 2.675, 2.0)).tinted(rgb(CORAL)));
    }
    let creep = scene.node(Builder::WORLD, Vec3::ZERO, Motion::Slide { reach: Vec3::Y * 0.15, period: PERIOD });
    for (y, width) in [(-2.3, 0.4), (-3.0, 0.1), (-3.5, 0.02), (-3.9, 0.008)] {
        let bar = Shape::stroke(vec2(-7.5, -0.15), vec2(7.5, 0.15), width).at((Vec2::Y * y).extend(0.0));
        scene.add_to(creep, paint, bar.tinted(rgb(TEAL)));
    }
    scene.finish()
}
