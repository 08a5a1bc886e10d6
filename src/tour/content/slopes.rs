//! Edges close to horizontal and vertical, where a sample pattern matters most, and a star with every other angle.

use glam::{Vec2, Vec3, vec2, vec3};

use super::{AMBER, PAPER, TEAL, mirrored_board, sectors};
use crate::scene::color::rgb;
use crate::scene::{Scene, Shape};

/// The knob is the least slope, in degrees.
pub fn build(knobs: &[f32]) -> Scene {
    let bar = |step: u32, length: f32, width: f32| {
        let end = Vec2::from_angle((knobs[0] * (1.0 + step as f32 / 2.0)).to_radians()) * (length / 2.0);
        Shape::stroke(-end, end, width)
    };
    let level = (0..5).map(|i| bar(i, 7.3, 0.3 / 1.7f32.powi(i as i32)).at(vec3(3.9, 3.8 - 0.7 * i as f32, 0.0)));
    let upright = (0..5).map(|i| {
        let turned = bar(i, 4.2, 0.3 / 1.7f32.powi(i as i32)).turned(Vec3::Z, 90f32.to_radians());
        turned.at(vec3(0.55 + 0.6 * i as f32, -1.95, 0.0))
    });
    let star = sectors(2.05, 72, |i| i.is_multiple_of(2).then(|| rgb(TEAL))).at(vec2(5.55, -1.95).extend(0.0));
    mirrored_board([level.collect::<Shape>().tinted(rgb(PAPER)), upright.collect::<Shape>().tinted(rgb(AMBER)), star])
}
