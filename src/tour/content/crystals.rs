//! Lit boxes that pass through each other and the floor. Their intersections are edges of no triangle.

use glam::{Vec3, vec3};

use super::{SLATE, accent, studio};
use crate::scene::color::rgb;
use crate::scene::{Builder, Material, Motion, Scene, Shape};

const PERIOD: f32 = 90.0;

pub fn build(_: &[f32]) -> Scene {
    let mut scene = studio(vec3(0.0, 4.2, 9.0), vec3(0.0, 0.9, 0.0), PERIOD);
    let floor = scene.material(Material::dielectric(rgb(SLATE), 0.8));
    scene.add(floor, Shape::cuboid(vec3(10.0, 0.3, 5.0)).at(Vec3::Y * -0.15));

    let colors = [0, 3, 4, 1].map(|i| scene.material(Material::dielectric(accent(i), 0.45)));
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
                Shape::cuboid(size).turned(axis.normalize(), angle).turned(Vec3::Y, side * 0.3),
            );
        }
    }
    scene.finish()
}
