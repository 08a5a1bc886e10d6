//! Pixels with two colours, pixels with many, and an intersection that only depth samples can place.

use glam::{Vec3, vec2, vec3};

use super::{AMBER, BLUE, PAPER, accent, mirrored_board, sectors};
use crate::scene::color::rgb;
use crate::scene::{Scene, Shape};

pub fn build(_: &[f32]) -> Scene {
    let pinwheel = |spokes: u32, x: f32| sectors(1.7, spokes, |i| Some(accent(i))).at(vec3(x, 2.3, 0.0));
    let wedges = (0..3).map(|i| {
        let y = -0.3 - 0.45 * i as f32;
        Shape::polygon([vec2(0.3, y), vec2(7.6, y + 0.06), vec2(7.6, y + 0.3)])
    });
    let card = || Shape::rectangle(7.3, 2.2).turned(Vec3::Z, 0.015);
    let tilted = card().map(|vertex| vertex.position[2] = vertex.position[1] - 0.04 * vertex.position[0]);
    let crossing: Shape = [card().tinted(rgb(BLUE)), tilted.tinted(rgb(AMBER))].into_iter().collect();
    mirrored_board([
        pinwheel(400, 2.1),
        pinwheel(30, 5.85),
        wedges.collect::<Shape>().tinted(rgb(PAPER)),
        crossing.at(vec3(3.95, -2.9, 0.0)),
    ])
}
