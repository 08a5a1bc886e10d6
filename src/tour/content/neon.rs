//! Thin arcs and shallow edges, each brighter than the last, up to far beyond white.

use glam::{Vec3, vec2, vec3};

use super::{HDR_NIGHT, accent, mirrored_board};
use crate::scene::{Scene, Shape};

/// The knob is the base-2 logarithm of the greatest brightness.
pub fn build(knobs: &[f32]) -> Scene {
    let glow = |step: u32| accent(4 - step) * (knobs[0] * step as f32 / 4.0).exp2();
    let rings = (0..5).map(|step| {
        let radius = 2.1 - 0.4 * step as f32;
        Shape::ring(radius - 0.04, radius, 96).at(vec3(2.5, 1.9, 0.0)).tinted(glow(step))
    });
    let frames = (0..5).map(|step| {
        let radius = 1.7 - 0.33 * step as f32;
        let frame = Shape::ring(radius - 0.05, radius, 4).turned(Vec3::Z, 0.82 + 0.03 * step as f32);
        frame.at(vec3(6.3, 1.9, 0.0)).tinted(glow(step))
    });
    let wedges = (0..5).map(|step| {
        let y = -1.0 - 0.7 * step as f32;
        Shape::polygon([vec2(0.3, y - 0.15), vec2(7.6, y), vec2(0.3, y + 0.15)]).tinted(glow(step))
    });
    Scene { tone_mapped: true, background: HDR_NIGHT, ..mirrored_board(rings.chain(frames).chain(wedges)) }
}
