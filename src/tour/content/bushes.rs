//! Bushes of cut-out leaves, sharp and blurry, near and distant.

use fastrand::Rng;
use glam::{Vec2, Vec3, vec3};

use super::leaves::{crown, sprig};
use super::{NIGHT, SLATE, wide_camera};
use crate::scene::color::rgb;
use crate::scene::{Alpha, Builder, Material, Motion, Scene, Shape};

const PERIOD: f32 = 24.0;

pub fn build(_: &[f32]) -> Scene {
    let camera = wide_camera(vec3(0.0, 4.2, 6.6), vec3(0.0, 2.1, 0.0), 40.0, [0.5, 200.0]);
    let mut scene = Builder::new(Scene { camera, background: rgb(NIGHT), period: PERIOD, ..Scene::default() });
    scene.move_camera(Motion::Slide { reach: Vec3::X * 0.25, period: PERIOD });

    let paint = scene.material(Material::unlit());
    let fade = |at: Vec3, _| rgb(SLATE).lerp(rgb(NIGHT), (at.length() / 60.0).min(1.0)).extend(1.0);
    scene.add(paint, Shape::sheet(Vec2::splat(160.0), [8, 8]).laid_flat().painted(fade));

    let [sharp, blurry] = [(0.01, 0x9fd66b), (0.09, 0x5fd0b8)].map(|(blur, color)| {
        let base_texture = Some(scene.texture(sprig(blur)));
        scene.material(Material {
            base_color: rgb(color).extend(1.0),
            base_texture,
            alpha: Alpha::Mask(0.5),
            ..Material::unlit()
        })
    });
    let mut rng = Rng::with_seed(5);
    let mut bush = |cards| crown(&mut rng, vec3(0.62, 0.8, 0.62), cards, 0.8);
    scene.add(sharp, bush(110).at(vec3(1.05, 0.9, 0.6)).mirrored());
    scene.add(blurry, bush(110).at(vec3(3.0, 0.9, 0.3)).mirrored());
    for (row, distance) in (0..).zip([11.0, 24.0, 52.0]) {
        let count = 3 << row;
        for across in (0..count).map(|i| 0.6 * (i as f32 + 0.5) / count as f32) {
            scene.add(sharp, bush(36).at(vec3(across * (distance + 7.0), 0.9, -distance)).mirrored());
        }
    }
    scene.finish()
}
