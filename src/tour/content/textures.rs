//! Procedural images. Each function is given texture coordinates from 0 to 1.

use glam::{Vec2, Vec4, vec2, vec3};
use image::{Rgba, RgbaImage};

use crate::scene::color::to_srgb;

/// An sRGB image from linear colours.
pub fn picture(side: u32, color: impl Fn(Vec2) -> Vec4) -> RgbaImage {
    RgbaImage::from_fn(side, side, |x, y| {
        let [r, g, b, a] = color(centre(x, y, side)).to_array();
        texel([to_srgb(r), to_srgb(g), to_srgb(b), a])
    })
}

/// The normals of a tiling height field, whose heights are in widths of the image.
pub fn normal_map(side: u32, height: impl Fn(Vec2) -> f32) -> RgbaImage {
    let heights: Vec<f32> = (0..side * side).map(|i| height(centre(i % side, i / side, side))).collect();
    let at = |x: u32, y: u32| heights[(y % side * side + x % side) as usize];
    RgbaImage::from_fn(side, side, |x, y| {
        let normal = vec3(at(x, y) - at(x + 1, y), at(x, y + 1) - at(x, y), 1.0 / side as f32).normalize();
        texel((normal * 0.5 + 0.5).extend(1.0).to_array())
    })
}

/// A random number from 0 to 1 for each cell of a grid.
pub fn scatter(x: u32, y: u32) -> f32 {
    fastrand::Rng::with_seed(u64::from(x) << 32 | u64::from(y)).f32()
}

/// Smooth noise from 0 to 1 that tiles, with this many cells on a side.
pub fn noise(at: Vec2, cells: u32) -> f32 {
    let (x, y) = (at.x * cells as f32, at.y * cells as f32);
    let ease = |from: f32, to: f32, at: f32| from + (to - from) * smoothstep(0.0, 1.0, at.fract());
    let row = |y: u32| ease(scatter(x as u32 % cells, y % cells), scatter((x as u32 + 1) % cells, y % cells), x);
    ease(row(y as u32), row(y as u32 + 1), y)
}

/// Rises smoothly from 0 to 1 as `at` goes from `low` to `high`.
pub fn smoothstep(low: f32, high: f32, at: f32) -> f32 {
    let t = ((at - low) / (high - low)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

fn centre(x: u32, y: u32, side: u32) -> Vec2 {
    vec2(x as f32 + 0.5, y as f32 + 0.5) / side as f32
}

fn texel(channels: [f32; 4]) -> Rgba<u8> {
    Rgba(channels.map(|channel| (channel * 255.0 + 0.5) as u8))
}
