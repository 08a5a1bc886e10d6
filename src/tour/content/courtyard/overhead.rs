//! What hangs over the court: festoons of bulbs, bunting and swinging paper lanterns.

use glam::{Vec3, vec2, vec3};

use super::super::accent;
use super::{FILAMENT, HALF_WIDTH, PERIOD, Site};
use crate::scene::{Builder, Light, Motion, Shape};

const STRINGS: u32 = 7;
const BULBS: u32 = 15;

pub fn build(site: &mut Site) {
    for string in 0..STRINGS {
        let (z, skew) = (6.0 - 2.7 * string as f32, if string.is_multiple_of(2) { 1.35 } else { -1.35 });
        let wire = span(vec3(-HALF_WIDTH, 5.4, z - skew), vec3(HALF_WIDTH, 5.4, z + skew), 1.0);
        site.add(site.materials.iron, Shape::tube(0.006, [24, 3], wire));
        for hook in (0..BULBS).map(|bulb| wire((bulb as f32 + 0.5) / BULBS as f32)) {
            site.add(site.materials.iron, Shape::rod(hook, hook - Vec3::Y * 0.08, 0.014, 4));
            site.bulb(Light::point(hook - Vec3::Y * 0.11, FILAMENT * 1.7, 3.6), 0.036);
        }
    }
    for z in [-2.0, -8.0] {
        bunting(site, z);
    }
    for (index, (x, z)) in (0..).zip([(-3.4, 2.0), (3.9, -1.2), (-1.9, -3.0), (2.2, -5.5)]) {
        paper_lantern(site, vec3(x, 4.55, z), index);
    }
}

/// A hanging wire, as a function from 0 to 1.
fn span(from: Vec3, to: Vec3, sag: f32) -> impl Fn(f32) -> Vec3 + Copy {
    move |t| from.lerp(to, t) - Vec3::Y * (4.0 * sag * t * (1.0 - t))
}

fn bunting(site: &mut Site, z: f32) {
    let Site { scene, materials, .. } = site;
    let sway = Motion::Swing { reach: Vec3::X * 0.12, period: PERIOD / 12.0 };
    let node = scene.node(Builder::WORLD, vec3(0.0, 7.2, z), sway);
    let cord = span(Vec3::X * -HALF_WIDTH, Vec3::X * HALF_WIDTH, 0.9);
    scene.add_to(node, materials.cloth, Shape::tube(0.005, [20, 3], cord));
    for flag in 0..36 {
        let [left, right] = [0.15, 0.85].map(|edge| cord((flag as f32 + edge) / 36.0).truncate());
        let pennant = Shape::polygon([left, left.midpoint(right) - vec2(0.0, 0.36), right]);
        scene.add_to(node, materials.cloth, pennant.tinted(accent(flag)));
    }
}

fn paper_lantern(site: &mut Site, hook: Vec3, index: u32) {
    let Site { scene, materials, .. } = site;
    let swing = Motion::Swing { reach: vec3(0.08, 0.0, 0.22), period: PERIOD / (17 + index) as f32 };
    let node = scene.node(Builder::WORLD, hook, swing);
    let (centre, color) = (Vec3::Y * -0.7, [vec3(1.0, 0.16, 0.07), vec3(1.0, 0.42, 0.08)][index as usize % 2]);
    let paper = Shape::sphere(0.2, 16).painted(|_, normal| (color * (1.9 - 1.5 * normal.y.abs())).extend(1.0));
    let cord = Shape::rod(Vec3::ZERO, centre - Vec3::Y * 0.38, 0.005, 3).tinted(Vec3::splat(0.01));
    scene.add_to(node, materials.glow, [paper.at(centre), cord].into_iter().collect());
    scene.light(node, Light::point(centre, color * 7.0, 11.0));
}
