//! Separate triangles drawn back to front, which coverage modulation suits, above meshes, which it cracks.

use fastrand::Rng;
use glam::{Vec2, Vec3, vec2, vec3};

use super::{AMBER, PAPER, accent, mirrored_board};
use crate::scene::color::rgb;
use crate::scene::{Scene, Shape};

pub fn build(_: &[f32]) -> Scene {
    let mut rng = Rng::with_seed(11);
    let shards = (0..26).map(|i| {
        let (length, width) = (1.5 + 1.9 * rng.f32(), 0.03 + 0.55 * rng.f32().powi(2));
        let shard = Shape::polygon([vec2(-width, 0.0), vec2(width, 0.0), Vec2::Y * length]);
        let foot = vec3(0.9 + 0.23 * (i * 7 % 26) as f32, 0.45 + 0.3 * rng.f32(), 0.05 * i as f32);
        shard.turned(Vec3::Z, (rng.f32() - 0.5) * 0.5).at(foot).tinted(accent(i))
    });
    let fan = Shape::disc(1.75, 28).at(vec3(2.1, -2.2, 0.0)).tinted(rgb(PAPER));
    let grid = Shape::sheet(Vec2::splat(3.1), [4, 4]).turned(Vec3::Z, 0.12).at(vec3(5.9, -2.2, 0.0)).tinted(rgb(AMBER));
    mirrored_board([shards.collect(), fan, grid])
}
