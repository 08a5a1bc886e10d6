//! Cut-out foliage: a sprig's texture, and crowns of cards that carry it.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Mat4, Quat, Vec2, Vec3, vec2, vec3};
use image::RgbaImage;

use super::textures::picture;
use crate::scene::Shape;

/// A pale sprig, to be tinted. Its alpha is a half on the outline, and ramps over `blur` of the image's width.
pub fn sprig(blur: f32) -> RgbaImage {
    sprig_with(0.058, blur)
}

/// The same, with leaves that reach this share of the image's width from their midribs.
pub fn sprig_with(half_width: f32, blur: f32) -> RgbaImage {
    // Each leaf's base and direction on the right of the stem; the left is their mirror image.
    let leaves = [(0.08, 0.55), (0.27, 0.65), (0.46, 0.8), (0.6, 1.57)]
        .map(|(y, angle)| (vec2(0.0, y), Vec2::from_angle(angle)));
    picture(128, |uv| {
        let at = vec2((uv.x - 0.5).abs(), 1.0 - uv.y);
        let (mut inside, mut shade) = ((0.008 - at.x).min(0.7 - at.y), 0.6);
        for (base, direction) in leaves {
            let along = (at - base).dot(direction) / 0.19 - 1.0;
            let across = (at - base).perp_dot(direction).abs();
            let depth = half_width * (1.0 - along * along) - across;
            if depth > inside {
                (inside, shade) = (depth, 0.72 + 0.16 * along + 0.12 * (across * 60.0).min(1.0));
            }
        }
        Vec3::splat(shade.clamp(0.5, 1.0)).extend(0.5 + inside / blur)
    })
}

/// Cards that grow outwards through an ellipsoid. They are darker inside and below, and share its normals.
pub fn crown(rng: &mut Rng, radii: Vec3, cards: u32, size: f32) -> Shape {
    let card = |_| {
        let outward = direction(rng);
        let reach = 0.25 + 0.75 * rng.f32().sqrt();
        let growth = (outward + direction(rng) * 0.8 + Vec3::Y * 0.3).normalize_or(Vec3::Y);
        let turn = Quat::from_rotation_arc(Vec3::Y, growth) * Quat::from_rotation_y(rng.f32() * TAU);
        let light = reach * reach * (0.75 + 0.25 * outward.y);
        let normal = (outward + turn * Vec3::Z * 0.4).normalize();
        Shape::rectangle(size, size)
            .transformed(Mat4::from_rotation_translation(turn, outward * radii * reach))
            .map(|vertex| vertex.normal = normal.into())
            .tinted(vec3(0.6 + 0.8 * rng.f32(), 0.85 + 0.3 * rng.f32(), 0.8) * light)
    };
    (0..cards).map(card).collect()
}

/// A unit vector, every one equally likely.
pub fn direction(rng: &mut Rng) -> Vec3 {
    let z = rng.f32() * 2.0 - 1.0;
    (Vec2::from_angle(rng.f32() * TAU) * (1.0 - z * z).sqrt()).extend(z)
}
