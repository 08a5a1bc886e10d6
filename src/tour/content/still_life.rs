//! Lit objects whose shading ranges from smooth to finely detailed, each asking for a rate that suits it.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Vec2, Vec3, vec2, vec3};

use super::leaves::{crown, sprig};
use super::textures::{picture, smoothstep};
use super::{AMBER, BLUE, CORAL, PAPER, SLATE, studio};
use crate::scene::color::rgb;
use crate::scene::{Alpha, Builder, Material, Motion, Scene, Shading, Shape};

const PERIOD: f32 = 60.0;

pub fn build(_: &[f32]) -> Scene {
    let mut scene = studio(vec3(0.0, 3.4, 8.6), vec3(0.0, 1.1, 0.0), PERIOD);
    let lattice = picture(64, |uv| {
        let line = smoothstep(0.36, 0.44, (uv - 0.5).abs().max_element());
        Vec3::splat(1.0 - 0.8 * line).extend(1.0)
    });
    let base_texture = Some(scene.texture(lattice));
    let floor =
        scene.material(Material { base_texture, rate: Some([2, 2]), ..Material::dielectric(rgb(0x66758e), 0.7) });
    let top = Shape::rectangle(11.0, 6.0).mapped(|at, _| vec2(at.x + at.y, at.x - at.y) * 1.6);
    scene.add(floor, top.laid_flat());

    let glaze = scene.material(Material { base_texture, rate: Some([1, 1]), ..Material::dielectric(rgb(PAPER), 0.3) });
    let profile: Vec<Vec2> =
        (0..=10).map(|i| i as f32 / 10.0).map(|t| vec2(0.66 + 0.36 * (t * TAU * 0.85 + 0.1).sin(), t * 3.1)).collect();
    let turntable = scene.node(Builder::WORLD, Vec3::ZERO, Motion::Spin { axis: Vec3::Y, period: PERIOD });
    let vase = Shape::lathe(&profile, 20).mapped(|_, uv| vec2(uv.x * 24.0 + uv.y * 14.0, uv.x * 24.0 - uv.y * 14.0));
    let lid = Shape::disc(profile[10].x, 20).mapped(|_, _| Vec2::ZERO).laid_flat().at(Vec3::Y * 3.1);
    scene.add_to(turntable, glaze, [vase, lid].into_iter().collect());

    let matte = scene.material(Material { rate: Some([4, 4]), ..Material::dielectric(rgb(CORAL), 1.0) });
    scene.add(matte, Shape::cuboid(Vec3::splat(1.0)).turned(Vec3::Y, 0.6).at(vec3(3.5, 0.5, 1.2)).mirrored());
    let gloss = scene.material(Material { rate: Some([2, 2]), ..Material::dielectric(rgb(BLUE), 0.22) });
    scene.add(gloss, Shape::sphere(0.66, 24).at(vec3(1.75, 0.66, 1.6)).mirrored());
    let brass = scene.material(Material { rate: Some([1, 1]), ..Material::metal(rgb(AMBER), 0.35) });
    scene.add(brass, Shape::torus(0.5, 0.09, [24, 8]).turned(Vec3::Y, 0.4).at(vec3(3.5, 1.59, 1.2)).mirrored());
    plants(&mut scene);
    scene.finish()
}

fn plants(scene: &mut Builder) {
    let place = vec3(2.4, 0.0, -1.3);
    let pot = scene.material(Material { double_sided: true, ..Material::dielectric(rgb(SLATE), 0.6) });
    scene.add(pot, Shape::lathe(&[vec2(0.4, 0.0), vec2(0.55, 1.3)], 12).at(place).mirrored());
    let leaf = Material {
        base_texture: Some(scene.texture(sprig(0.01))),
        alpha: Alpha::Mask(0.5),
        shading: Shading::Leaf,
        double_sided: true,
        ..Material::dielectric(rgb(0x9fd66b), 0.6)
    };
    let leaf = scene.material(leaf);
    scene.add(leaf, crown(&mut Rng::with_seed(2), Vec3::splat(0.7), 70, 0.9).at(place + Vec3::Y * 2.0).mirrored());
}
