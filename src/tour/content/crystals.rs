//! Lit boxes that pass through each other and the floor. Their intersections are edges of no triangle.

use glam::{Vec3, vec3};

use super::{BLUE, PAPER, SLATE, TEAL, VIOLET, studio};
use crate::scene::color::rgb;
use crate::scene::{Builder, Material, Motion, Scene, Shape};

const PERIOD: f32 = 90.0;

/// Against a pale background, which shows through wherever samples are left unwritten.
pub fn on_paper(knobs: &[f32]) -> Scene {
    Scene { background: rgb(0xc9ced6), ..build(knobs) }
}

pub fn build(_: &[f32]) -> Scene {
    let mut scene = studio(vec3(0.0, 4.2, 8.4), vec3(0.0, 1.1, 0.0), PERIOD);
    let floor = scene.material(Material::dielectric(rgb(SLATE), 0.8));
    scene.add(floor, Shape::cuboid(vec3(8.6, 0.3, 4.0)).at(Vec3::Y * -0.15));

    let colors = [VIOLET, BLUE, TEAL, PAPER].map(|color| scene.material(Material::dielectric(rgb(color), 0.45)));
    let boxes = [
        (Vec3::splat(2.0), vec3(1.0, 0.0, 1.0), 0.5),
        (Vec3::splat(2.0), vec3(0.2, 1.0, 0.5), 1.0),
        (vec3(3.2, 0.12, 3.0), vec3(1.0, 0.3, -0.4), 0.3),
        (vec3(0.5, 4.0, 0.5), vec3(0.3, 0.2, 1.0), 0.55),
    ];
    for side in [-1.0, 1.0] {
        let cluster =
            scene.node(Builder::WORLD, vec3(side * 2.3, 1.1, 0.0), Motion::Spin { axis: Vec3::Y, period: PERIOD });
        for ((size, axis, angle), color) in boxes.into_iter().zip(colors) {
            scene.add_to(
                cluster,
                color,
                Shape::cuboid(size).turned(axis.normalize(), angle).turned(Vec3::Y, side * -0.25),
            );
        }
    }
    scene.finish()
}
