//! The centrepiece: a lit basin under a turning armillary sphere.

use std::f32::consts::TAU;

use glam::{Mat4, Quat, Vec2, Vec3, vec3};

use super::{FILAMENT, PERIOD, Site, turned};
use crate::scene::color::rgb;
use crate::scene::{Builder, Light, Motion, Shape};

pub const PLACE: Vec3 = vec3(0.0, 0.0, 0.5);
const HEART: Vec3 = vec3(0.0, 2.45, 0.0);

pub fn build(site: &mut Site) {
    site.place(PLACE, 0.0, basin);
    armillary(site);
}

fn basin(site: &mut Site) {
    let rim =
        [(2.0, 0.0), (2.0, 0.08), (1.86, 0.12), (1.86, 0.36), (1.96, 0.42), (1.96, 0.5), (1.68, 0.5), (1.68, 0.3)];
    let stem =
        [(0.42, 0.3), (0.36, 0.55), (0.16, 0.7), (0.2, 0.95), (0.72, 1.16), (0.74, 1.22), (0.12, 1.22), (0.07, 1.45)];
    let stone: Shape = [turned(&rim, 48), turned(&stem, 28)].into_iter().collect();
    site.add(site.materials.matte, stone.tinted(rgb(0xd9cdb8)));
    site.add(site.materials.water, Shape::disc(1.7, 48).laid_flat().at(Vec3::Y * 0.4));
    for jet in 0..12 {
        site.place(Vec3::ZERO, TAU * (jet as f32 + 0.5) / 12.0, |site| {
            let arc = Shape::tube(0.014, [10, 5], |t| vec3(0.0, 1.2 + 0.7 * t - 1.5 * t * t, 0.72 + 0.65 * t));
            site.add(site.materials.glass, arc.painted(|_, _| Vec3::ONE.extend(2.5)));
            site.light(Light::point(vec3(0.0, 0.55, 1.1), vec3(0.2, 0.75, 0.95) * 0.5, 1.6));
        });
    }
    for lamp in 0..4 {
        let place = (Vec2::from_angle(TAU * (lamp as f32 + 0.5) / 4.0) * 1.82).extend(0.58);
        let place = vec3(place.x, place.z, place.y);
        site.add(site.materials.brass, Shape::sphere(0.09, 14).at(place));
        site.light(Light::point(place + Vec3::Y * 0.2, FILAMENT * 14.0, 4.5).aimed(HEART - place, 0.55));
    }
}

fn armillary(site: &mut Site) {
    let Site { scene, materials, .. } = site;
    let mut parent = scene.node(Builder::WORLD, PLACE + HEART, Motion::Still);
    scene.light(parent, Light::point(Vec3::ZERO, FILAMENT * 8.0, 9.0));
    scene.add_to(parent, materials.glow, Shape::sphere(0.11, 16).tinted(FILAMENT * 30.0));
    scene.add_to(parent, materials.glass, Shape::sphere(0.3, 28));
    let gimbals = [(1.0, Vec3::Y, 2.0), (0.88, Vec3::X, 3.0), (0.74, Vec3::Y, -4.0), (0.58, Vec3::X, 5.0)];
    let mut tilt = Quat::IDENTITY;
    for (radius, axis, turns) in gimbals {
        // Each ring starts part of the way round, so that the first picture does not show them in one plane.
        parent = scene.node(parent, Vec3::ZERO, Motion::Spin { axis: tilt * axis, period: PERIOD / turns });
        tilt *= Quat::from_axis_angle(axis, 0.25 * turns);
        let beads = (0..24).map(|i| Vec2::from_angle(TAU * i as f32 / 24.0).extend(0.0) * radius);
        let ticks = beads.map(|at| Shape::rod(at, at * 1.08, 0.006, 3));
        let ring: Shape = ticks.chain([Shape::torus(radius, 0.03, [56, 8])]).collect();
        scene.add_to(parent, materials.brass, ring.transformed(Mat4::from_quat(tilt)));
    }
}
