//! Alpha gradients, the same four on each half: linear, two crossing, radial and uniform.

use glam::{Mat4, Vec2, Vec3, vec2, vec3};

use super::{AMBER, BLUE, PAPER, TEAL, WIDE, board};
use crate::scene::color::rgb;
use crate::scene::{Alpha, Builder, Material, Motion, Scene, Shape};

const SIDE: f32 = 3.5;
const STEPS: f32 = 255.0;
/// More than the camera's range of depth.
const SPACING: f32 = 50.0;

/// The knobs are the uniform square's alpha, and the seconds that it takes to rise from 0 to 1 instead.
pub fn build(knobs: &[f32]) -> Scene {
    let (alpha, period) = (knobs[0], if knobs[1] < 1.0 { 0.0 } else { knobs[1] });
    let mut scene = Builder::new(Scene { period, ..board(WIDE) });
    let [under, over] = [(); 2].map(|()| scene.material(Material { alpha: Alpha::Blend, ..Material::unlit() }));
    let square =
        |color, alpha: &dyn Fn(Vec3) -> f32| Shape::rectangle(SIDE, SIDE).painted(|at, _| rgb(color).extend(alpha(at)));
    let twice = |shape: Shape, column: f32, row: f32| -> Shape {
        [-4.0, 4.0]
            .map(|half| shape.clone().at((vec2(column, row) * 1.87 + Vec2::X * half).extend(0.0)))
            .into_iter()
            .collect()
    };

    scene.add(under, twice(square(PAPER, &|at| 0.5 - at.y / SIDE), -1.0, 1.0));
    scene.add(under, twice(square(AMBER, &|at| 0.5 - at.y / SIDE), 1.0, 1.0));
    scene.add(over, twice(square(BLUE, &|at| 0.5 + at.x / SIDE).at(Vec3::Z), 1.0, 1.0));
    let glow = Shape::disc(SIDE / 2.0, 96).painted(|at, _| rgb(PAPER).extend(f32::from(at == Vec3::ZERO)));
    scene.add(under, twice(glow, -1.0, -1.0));

    let uniform = |alpha: f32| twice(square(TEAL, &|_| alpha), 1.0, -1.0);
    if period == 0.0 {
        scene.add(under, uniform(alpha));
    } else {
        // Materials cannot change, so this is a flip book: a page for each alpha, and only one within the depth range.
        let at = |done: f32| Mat4::from_translation(Vec3::Z * (done * (STEPS + 1.0)).floor() * SPACING);
        let book = scene.node(Builder::WORLD, Vec3::ZERO, Motion::Path { at, period });
        for page in (0..=STEPS as u32).map(|page| page as f32) {
            scene.add_to(book, under, uniform(page / STEPS).at(vec3(0.0, 0.0, -page * SPACING)));
        }
    }
    scene.finish()
}
