//! Lit boxes that pass through each other and the floor. Their intersections are edges of no triangle.

use fastrand::Rng;
use glam::{Vec2, Vec3, vec2, vec3};

use super::{BLUE, PAPER, SLATE, TEAL, VIOLET, accent, studio};
use crate::scene::color::rgb;
use crate::scene::{Builder, Material, Motion, Scene, Shape, Vertex};

const PERIOD: f32 = 90.0;

/// Against a pale background, which shows through wherever samples are left unwritten.
pub fn on_paper(_: &[f32]) -> Scene {
    Scene { background: rgb(0xc9ced6), ..clusters().finish() }
}

/// Before a wall of overlapping plates, each tilted to be the nearest around its middle, so that they hide each other's
/// edges and every crease is an intersection.
pub fn before_wall(_: &[f32]) -> Scene {
    let (mut scene, mut rng) = (clusters(), Rng::with_seed(3));
    let plate = |index: u32| {
        let cell = vec2((index % 8) as f32, (index / 8) as f32 - 7.0);
        let nearest = 1.3 * (cell + 0.8 * vec2(rng.f32(), rng.f32())) + Vec2::X * 0.2;
        let tilt = |vertex: &mut Vertex| {
            vertex.position[2] = 0.015 * nearest.dot(2.0 * Vec2::from_slice(&vertex.position) - nearest);
        };
        // Neighbours differ in colour, or deferred lighting would take them for one surface.
        Shape::rectangle(3.2, 3.2).at(nearest.extend(0.0)).map(tilt).tinted(accent(index) * 0.16)
    };
    let wall = (0..96).map(plate).collect::<Shape>().mirrored();
    let plaster = scene.material(Material::dielectric(Vec3::ONE, 0.8));
    scene.add(plaster, wall.at(vec3(0.0, -0.5, -4.4)));
    scene.finish()
}

fn clusters() -> Builder {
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
    scene
}
