//! Boxes textured from one cell of an atlas, above a fine mesh whose texture depends on good derivatives.

use std::f32::consts::TAU;

use glam::{Vec3, uvec3, vec2, vec3};

use super::textures::picture;
use super::{NIGHT, WIDE, board, modelled};
use crate::scene::color::rgb;
use crate::scene::{Builder, Material, Motion, Sampler, Scene, Shape, TextureUse};

const PERIOD: f32 = 60.0;

pub fn build(_: &[f32]) -> Scene {
    let mut scene = Builder::new(Scene { period: PERIOD, ..board(WIDE) });
    // The boxes use the middle of the image, so any pink was read from outside their triangles.
    let cell =
        picture(4, |uv| rgb(if (uv - 0.5).abs().max_element() < 0.25 { 0x2f4a78 } else { 0xff70c0 }).extend(1.0));
    let sampler = Sampler { nearest_mag: true, nearest_min: true, no_mips: true, ..Sampler::default() };
    let base_texture = Some(TextureUse { sampler, ..scene.texture(cell) });
    let boxes = scene.material(Material { base_texture, double_sided: false, ..Material::unlit() });
    for column in 0..6 {
        let place = vec3(2.5 * column as f32 - 6.25, 2.1, 0.0);
        let spin = scene.node(Builder::WORLD, place, Motion::Spin { axis: Vec3::Y, period: PERIOD });
        let small =
            |i: u32| Shape::cuboid(Vec3::splat(0.46)).at((uvec3(i % 3, i / 3 % 3, i / 9).as_vec3() - 1.0) * 0.5);
        let cube = (0..27).map(small).collect::<Shape>().mapped(|_, uv| 0.5 + (uv - 0.5) * 0.499);
        let cube = cube.turned(Vec3::Y, 0.3 + 0.4 * (column % 3) as f32).turned(Vec3::X, 0.5).turned(Vec3::Z, 0.1);
        scene.add_to(spin, boxes, modelled(cube, Vec3::ONE));
    }

    let stripes = picture(4, |uv| rgb(NIGHT).lerp(rgb(0x9fb4d8), 0.5 + 0.5 * (uv.x * TAU).sin()).extend(1.0));
    let base_texture = Some(scene.texture(stripes));
    let cloth = scene.material(Material { base_texture, ..Material::unlit() });
    let sheet = Shape::sheet(vec2(14.4, 3.4), [36, 9]).turned(Vec3::Z, 0.03);
    scene.add(cloth, sheet.mapped(|at, _| at.truncate() * 10.0).at(Vec3::Y * -2.1));
    scene.finish()
}
