//! Glossy, finely dented metal under small bright lights: highlights that are smaller than a pixel.

use glam::{Vec2, Vec3, vec2, vec3};

use super::textures::{noise, normal_map};
use super::{AMBER, BLUE, HDR_NIGHT, PAPER, wide_camera};
use crate::scene::color::rgb;

use crate::scene::{Builder, Light, Material, Motion, Scene, Shape, Sky};

const PERIOD: f32 = 40.0;

/// The knob is the metal's roughness.
pub fn build(knobs: &[f32]) -> Scene {
    let mut scene = Builder::new(Scene {
        camera: wide_camera(vec3(0.0, 2.4, 8.0), vec3(0.0, 0.5, 0.0), 38.0, [0.5, 120.0]),
        sky: Sky { zenith: vec3(0.16, 0.18, 0.24), horizon: HDR_NIGHT, ground: Vec3::splat(0.04) },
        background: HDR_NIGHT,
        tone_mapped: true,
        period: PERIOD,
        ..Scene::default()
    });
    scene.move_camera(Motion::Slide { reach: vec3(0.5, 0.0, 0.4), period: PERIOD });

    // Steep dents far smaller than a pixel, which mips remove, on gentle ones that they keep.
    let normal_texture = Some(scene.texture(normal_map(256, |uv| noise(uv, 128) * 0.003 + noise(uv, 32) * 0.0016)));
    let steel = scene.material(Material { normal_texture, ..Material::metal(vec3(0.6, 0.62, 0.66), knobs[0]) });
    scene.add(steel, Shape::sheet(Vec2::splat(100.0), [4, 4]).mapped(|at, _| vec2(at.x, -at.y) * 1.5).laid_flat());
    let gold = scene.material(Material { normal_texture, ..Material::metal(vec3(1.0, 0.74, 0.36), knobs[0]) });
    for place in [vec3(1.75, 0.7, 0.6), vec3(4.9, 0.7, -2.6)] {
        scene.add(gold, Shape::sphere(0.7, 40).mapped(|_, uv| uv * vec2(8.0, 4.0)).at(place).mirrored());
    }

    let bulb = scene.material(Material::unlit());
    for (place, color) in [(vec3(1.2, 2.6, -6.0), AMBER), (vec3(5.4, 2.6, -6.0), BLUE), (vec3(3.5, 4.5, 5.0), PAPER)] {
        let color = rgb(color).lerp(Vec3::ONE, 0.25);
        scene.add(bulb, Shape::sphere(0.12, 16).at(place).tinted(color).mirrored());
        for side in [-1.0, 1.0] {
            scene.light(Builder::WORLD, Light::point(place * vec3(side, 1.0, 1.0), color * 3.0, 40.0));
        }
    }
    scene.finish()
}
