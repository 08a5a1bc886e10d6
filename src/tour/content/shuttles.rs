//! Patterned discs that cross a fine, still lattice, uncovering it as they go.

use glam::{Vec3, vec2, vec3};

use super::{NIGHT, WIDE, accent, board, sectors};
use crate::scene::color::rgb;
use crate::scene::{Builder, Material, Motion, Scene, Shape};

const PERIOD: f32 = 24.0;

pub fn build(_: &[f32]) -> Scene {
    let mut scene = Builder::new(Scene { period: PERIOD, ..board(WIDE) });
    let paint = scene.material(Material::unlit());
    let slats = (0..30).map(|i| {
        let x = 0.5 * i as f32 - 7.0;
        Shape::stroke(vec2(x - 0.6, -4.1), vec2(x + 0.1, 4.1), 0.012 + 0.02 * (i % 3) as f32)
    });
    let lattice = slats.collect::<Shape>().mirrored();
    scene.add(paint, lattice.at(Vec3::Z * -4.0).tinted(rgb(0x8b9ab3)));

    for (row, period) in (0..).zip([PERIOD, PERIOD / 3.0, PERIOD / 6.0]) {
        for x in [-4.0, 4.0] {
            let place = vec3(x, 2.7 - 2.7 * row as f32, 2.0);
            let shuttle = scene.node(Builder::WORLD, place, Motion::Slide { reach: Vec3::X * 2.6, period });
            let color = accent([0, 1, 4][row]);
            scene.add_to(shuttle, paint, Shape::disc(1.1, 64).tinted(color));
            let spokes = sectors(0.85, 40, |i| i.is_multiple_of(2).then(|| rgb(NIGHT)));
            scene.add_to(shuttle, paint, spokes.at(Vec3::Z * 0.01));
        }
    }
    scene.finish()
}
