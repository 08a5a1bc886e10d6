//! The cases that post-process filters tell apart: curves, long edges, diagonals, corners, fine print and hairlines.

use std::f32::consts::FRAC_PI_4;

use glam::{Vec2, Vec3, vec2, vec3};

use super::{AMBER, BLUE, CORAL, PAPER, TEAL, VIOLET, mirrored_board};
use crate::scene::color::rgb;
use crate::scene::{Scene, Shape};

pub fn build(_: &[f32]) -> Scene {
    let curves = [Shape::ring(0.95, 1.15, 96), Shape::ring(0.65, 0.72, 96), Shape::disc(0.42, 64)];
    let diagonals = [Shape::ring(0.9, 1.2, 4), Shape::disc(0.6, 4).turned(Vec3::Z, 0.12)];
    let corners =
        (0..9).map(|i| Shape::rectangle(0.5, 0.5).at(vec3((i % 3 - 1) as f32, (i / 3 - 1) as f32, 0.0) * 0.8));
    let tilted = [(1.45, 0.05), (0.95, 0.2), (0.5, 0.45)]
        .map(|(radius, angle)| Shape::ring(radius - 0.2, radius, 4).turned(Vec3::Z, FRAC_PI_4 + angle));
    let print = (0..144).map(|i| {
        Shape::ring(0.045, 0.065, 3 + i % 4).at(vec3((i % 12) as f32 - 5.5, (i / 12) as f32 - 5.5, 0.0) * 0.19)
    });
    let hairlines = (0..16).map(|i| Shape::stroke(Vec2::ZERO, Vec2::from_angle(0.03 + i as f32 * 0.1) * 2.2, 0.007));
    let cells: [(Shape, u32); 6] = [
        (curves.into_iter().collect(), AMBER),
        (diagonals.into_iter().collect(), TEAL),
        (corners.collect(), BLUE),
        (tilted.into_iter().collect(), CORAL),
        (print.collect(), PAPER),
        (hairlines.collect::<Shape>().at(vec3(-1.1, -1.1, 0.0)), PAPER),
    ];
    let placed = (0..).zip(cells).map(|(i, (shape, color))| {
        shape.at(vec3(1.45 + 2.55 * (i % 3) as f32, 2.9 - 2.75 * (i / 3) as f32, 0.0)).tinted(rgb(color))
    });
    let long = [(-2.4, 0.5, PAPER), (-3.5, 0.15, VIOLET)]
        .map(|(y, rise, color)| Shape::stroke(vec2(0.35, y), vec2(7.6, y + rise), 0.55).tinted(rgb(color)));
    mirrored_board(placed.chain(long))
}
