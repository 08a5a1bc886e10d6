//! Plants of cut-out leaves: sharp and blurry ones near by, and narrow ones that recede into the distance.

use glam::{Vec2, Vec3, vec3};

use super::leaves::{sprig, sprig_with};
use super::{NIGHT, SLATE, wide_camera};
use crate::scene::color::rgb;
use crate::scene::{Alpha, Builder, Material, Motion, Scene, Shape};

const PERIOD: f32 = 24.0;

pub fn build(_: &[f32]) -> Scene {
    let camera = wide_camera(vec3(0.0, 4.2, 6.6), vec3(0.0, 2.1, 0.0), 40.0, [0.5, 200.0]);
    let mut scene = Builder::new(Scene { camera, background: rgb(NIGHT), period: PERIOD, ..Scene::default() });
    scene.move_camera(Motion::Slide { reach: Vec3::X * 0.15, period: PERIOD });

    let paint = scene.material(Material::unlit());
    let fade = |at: Vec3, _| rgb(SLATE).lerp(rgb(NIGHT), (at.length() / 30.0).min(1.0)).extend(1.0);
    scene.add(paint, Shape::sheet(Vec2::splat(160.0), [8, 8]).laid_flat().painted(fade));

    let leaves = [(sprig(0.01), 0xb6ec80), (sprig(0.09), 0x6fe6cc), (sprig_with(0.016, 0.01), 0xe4f08c)];
    let [sharp, blurry, narrow] = leaves.map(|(image, color)| {
        let (base_color, base_texture) = (rgb(color).extend(1.0), Some(scene.texture(image)));
        scene.material(Material { base_color, base_texture, alpha: Alpha::Mask(0.5), ..Material::unlit() })
    });
    scene.add(sharp, plant(3, 1.75).at(vec3(1.1, 0.0, 0.8)).mirrored());
    scene.add(blurry, plant(3, 1.75).at(vec3(3.3, 0.0, 0.6)).mirrored());
    for (count, distance) in [(3, 5.0), (5, 13.0), (9, 32.0)] {
        for across in (0..count).map(|i| 0.6 * (i as f32 + 0.5) / count as f32) {
            scene.add(narrow, plant(5, 1.7).at(vec3(across * (distance + 7.0), 0.0, -distance)).mirrored());
        }
    }
    scene.finish()
}

/// A fan of sprigs, few enough that their outlines stand against the ground.
fn plant(sprigs: u32, height: f32) -> Shape {
    let sprig = |index: u32| {
        let lean = (index as f32 + 0.5) / sprigs as f32 - 0.5;
        let card = Shape::rectangle(0.8 * height, height).at(Vec3::Y * height / 2.0);
        card.turned(Vec3::Z, 1.9 * lean).turned(Vec3::X, -0.3).at(Vec3::Z * -0.3 * lean.abs() + Vec3::Z * 0.02 * lean)
    };
    (0..sprigs).map(sprig).collect::<Shape>().at(Vec3::Y * 0.25)
}
