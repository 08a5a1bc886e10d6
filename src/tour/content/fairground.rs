//! A Ferris wheel on a chequered plain: thin moving geometry, and a surface that shimmers in the shader.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec2, vec3};

use super::{AMBER, NIGHT, PAPER, SLATE, accent, modelled, wide_camera};
use crate::scene::color::rgb;
use crate::scene::{Builder, Material, Motion, Pattern, Scene, Shape};

const PERIOD: f32 = 120.0;
const HUB: Vec3 = vec3(0.0, 5.3, -4.0);
const RADIUS: f32 = 4.3;
const CABINS: u32 = 20;

pub fn build(_: &[f32]) -> Scene {
    let camera = wide_camera(vec3(0.0, 2.2, 14.0), vec3(0.0, 3.5, -4.0), 42.0, [0.5, 600.0]);
    let mut scene = Builder::new(Scene { camera, background: rgb(NIGHT), period: PERIOD, ..Scene::default() });
    scene.move_camera(Motion::Slide { reach: Vec3::X * 0.8, period: PERIOD / 3.0 });

    let chequer = Material {
        base_color: rgb(0x9aa6b8).extend(1.0),
        pattern: Pattern::Checker,
        pattern_color: rgb(SLATE),
        ..Material::unlit()
    };
    let chequer = scene.material(chequer);
    let plain = Shape::sheet(Vec2::splat(400.0), [8, 8]).mapped(|at, _| vec2(at.x + at.y, at.x - at.y) * 1.1);
    scene.add(chequer, plain.laid_flat());

    let paint = scene.material(Material::unlit());
    wheel(&mut scene, paint);
    scene.add(paint, masts().mirrored());
    scene.finish()
}

fn wheel(scene: &mut Builder, paint: usize) {
    let rim = |index: u32, of: u32| (Vec2::from_angle(TAU * index as f32 / of as f32) * RADIUS).extend(0.0);
    let wheel = scene.node(Builder::WORLD, HUB, Motion::Spin { axis: Vec3::Z, period: PERIOD });
    let spokes = (0..3 * CABINS).map(|i| Shape::rod(Vec3::ZERO, rim(i, 3 * CABINS), 0.009, 4));
    let hoops = [(1.0, 0.04), (0.9, 0.015), (0.45, 0.015)].map(|(at, thick)| Shape::torus(RADIUS * at, thick, [80, 4]));
    scene.add_to(wheel, paint, modelled(spokes.chain(hoops).collect(), rgb(PAPER)));
    for i in 0..CABINS {
        // Each cabin turns back as fast as the wheel turns on, so that it hangs.
        let pivot = scene.node(wheel, rim(i, CABINS), Motion::Spin { axis: Vec3::NEG_Z, period: PERIOD });
        let cabin =
            [Shape::cuboid(vec3(0.5, 0.34, 0.4)).at(Vec3::Y * -0.45), Shape::rod(Vec3::ZERO, Vec3::Y * -0.3, 0.02, 4)];
        scene.add_to(pivot, paint, modelled(cabin.into_iter().collect(), accent(i)));
    }
    let legs = [-1.0, 1.0].map(|z| Shape::rod(HUB + Vec3::Z * z * 0.4, vec3(2.4, 0.0, HUB.z + z), 0.07, 6).mirrored());
    let frame = legs.into_iter().chain([Shape::sphere(0.45, 20).at(HUB)]).collect();
    scene.add(paint, modelled(frame, rgb(AMBER)));
}

/// A row of masts, wires and railings that thins out with distance.
fn masts() -> Shape {
    let foot = |step: f32| vec3(8.0 + step * 0.9, 0.0, 2.0 - step * 7.0);
    let mut parts = Vec::new();
    for step in (0..14).map(|step| step as f32) {
        parts.push(Shape::rod(foot(step), foot(step) + Vec3::Y * 6.0, 0.04, 5));
        for height in [5.9, 5.4, 4.9] {
            let wire = |t: f32| foot(step + t) + Vec3::Y * (height - 2.4 * t * (1.0 - t));
            parts.push(Shape::tube(0.009, [8, 3], wire));
        }
        let posts = (0..8).map(|post| foot(step + post as f32 / 8.0));
        parts.extend(posts.map(|post| Shape::rod(post, post + Vec3::Y * 1.1, 0.015, 3)));
    }
    parts.push(Shape::rod(foot(0.0) + Vec3::Y * 1.1, foot(14.0) + Vec3::Y * 1.1, 0.025, 4));
    modelled(parts.into_iter().collect(), rgb(PAPER))
}
