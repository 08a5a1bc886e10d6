//! Bushes of cut-out leaves, sharp and blurry, near and distant.

use fastrand::Rng;
use glam::{Vec2, Vec3, vec3};

use super::leaves::{crown, sprig};
use super::{NIGHT, SLATE};
use crate::scene::color::rgb;
use crate::scene::{Alpha, Builder, Camera, Material, Motion, Scene, Shape};

const PERIOD: f32 = 24.0;

pub fn build(_: &[f32]) -> Scene {
    let camera = Camera::perspective(vec3(0.0, 3.2, 7.0), vec3(0.0, 1.5, 0.0), 38.0, [0.5, 200.0]);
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
    scene.add(sharp, bush(150).at(vec3(1.05, 0.9, 0.6)).mirrored());
    scene.add(blurry, bush(150).at(vec3(3.0, 0.9, 0.3)).mirrored());
    for distance in [9.0, 17.0, 30.0, 55.0] {
        for across in [0.07, 0.22, 0.37, 0.52] {
            scene.add(sharp, bush(50).at(vec3(across * (distance + 7.0), 0.9, -distance)).mirrored());
        }
    }
    scene.finish()
}
