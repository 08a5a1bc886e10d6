//! What stands on the floor: potted trees with fairy lights, and café tables behind glass screens.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2, vec3};

use super::super::leaves::{crown, direction};
use super::super::textures::smoothstep;
use super::{FILAMENT, FLAME, Site, block, turned};
use crate::scene::color::rgb;
use crate::scene::{Light, Shape};

/// Where they stand on the right, as x and z. The left is the mirror image.
const TREES: [Vec2; 2] = [vec2(5.5, 0.7), vec2(5.2, -8.6)];
const TABLES: [Vec2; 4] = [vec2(3.1, 4.1), vec2(4.4, -1.8), vec2(3.4, -5.4), vec2(5.4, 6.5)];
const LAMPS: [Vec2; 2] = [vec2(2.8, 0.4), vec2(2.0, -8.0)];

/// The share of light that reaches a point of the floor past what stands on it.
pub fn openness(at: Vec3) -> f32 {
    let past = |foot: &Vec2| 0.3 + 0.7 * smoothstep(0.2, 1.2, foot.distance(vec2(at.x.abs(), at.z)));
    TREES.iter().chain(&TABLES).map(past).product()
}

pub fn build(site: &mut Site) {
    for side in [-1.0, 1.0] {
        let on_floor = |foot: Vec2| vec3(side * foot.x, 0.0, foot.y);
        for foot in TREES {
            site.place(on_floor(foot), 0.0, tree);
        }
        for foot in LAMPS {
            site.place(on_floor(foot), 0.0, street_lamp);
        }
        for foot in TABLES {
            let yaw = site.rng.f32() - 0.5;
            site.place(on_floor(foot), yaw, table);
        }
        site.place(vec3(side * 3.6, 0.0, 2.7), side * -0.25, screen);
    }
}

fn tree(site: &mut Site) {
    let pot = turned(&[(0.36, 0.0), (0.52, 0.62), (0.57, 0.64), (0.57, 0.74), (0.48, 0.74), (0.0, 0.6)], 20);
    site.add(site.materials.matte, pot.tinted(rgb(0xb8643c)));
    let (heart, radii) = (Vec3::Y * 2.7, vec3(1.0, 0.85, 1.0));
    let mut wood = Shape::tube(0.06, [6, 6], |t| vec3(0.07 * (t * TAU).sin(), 0.6 + 1.4 * t, 0.0));
    for _ in 0..7 {
        let bough = Shape::rod(Vec3::Y * 1.95, heart + direction(&mut site.rng) * radii * 0.8, 0.018, 4);
        wood = [wood, bough].into_iter().collect();
    }
    site.add(site.materials.matte, wood.tinted(rgb(0x5a4532)));
    let leaves = crown(&mut site.rng, radii, 380, 0.55).at(heart).tinted(rgb(0x79a850));
    site.add(site.materials.leaf, leaves);
    for _ in 0..22 {
        let place = heart + direction(&mut site.rng) * radii * 1.15;
        site.bulb(Light::point(place, FILAMENT * 0.22, 1.1), 0.014);
    }
}

fn street_lamp(site: &mut Site) {
    let post = [
        (0.16, 0.0),
        (0.14, 0.12),
        (0.07, 0.2),
        (0.06, 0.8),
        (0.08, 0.84),
        (0.035, 0.9),
        (0.025, 2.9),
        (0.1, 3.02),
        (0.0, 3.02),
    ];
    site.add(site.materials.iron, turned(&post, 10));
    site.add(site.materials.glass, Shape::sphere(0.2, 18).at(Vec3::Y * 3.2).painted(|_, _| Vec3::ONE.extend(1.5)));
    site.bulb(Light::point(Vec3::Y * 3.2, FILAMENT * 11.0, 16.0), 0.08);
}

fn table(site: &mut Site) {
    let skirt = Shape::surface([48, 2], |at| {
        let (turn, fold) = (Vec2::from_angle(at.x * TAU), at.x * TAU * 12.0);
        let (outward, along) = (vec3(turn.y, 0.0, turn.x), vec3(turn.x, 0.0, -turn.y));
        let drape = 1.0 - at.y;
        let position = outward * (0.45 + drape * (0.03 + 0.025 * fold.sin())) + Vec3::Y * (0.74 - 0.3 * drape);
        (position, (outward - along * (0.6 * drape * fold.cos()) + Vec3::Y * 0.2).normalize())
    });
    let top = Shape::disc(0.45, 48).laid_flat().at(Vec3::Y * 0.74);
    site.add(site.materials.cloth, [skirt, top].into_iter().collect::<Shape>().tinted(rgb(0xb83a3a)));
    site.add(site.materials.iron, turned(&[(0.25, 0.0), (0.03, 0.06), (0.025, 0.7)], 10));

    let bottle = [(0.04, 0.0), (0.045, 0.1), (0.04, 0.19), (0.014, 0.25), (0.014, 0.32)].map(Vec2::from);
    let bottle = Shape::lathe(&bottle, 10).painted(|_, _| vec3(0.2, 0.7, 0.3).extend(3.0)).at(vec3(0.2, 0.74, -0.1));
    let shade = Shape::lathe(&[vec2(0.05, 0.0), vec2(0.075, 0.08), vec2(0.05, 0.22)], 12).at(Vec3::Y * 0.74);
    site.add(site.materials.glass, [bottle, shade].into_iter().collect());
    site.bulb(Light::point(Vec3::Y * 0.87, FLAME * 0.5, 2.0), 0.018);
    for side in [-1.0, 1.0] {
        site.place(Vec3::X * side * 0.78, -side * PI / 2.0, chair);
    }
}

/// A bent-wire chair that faces +z.
fn chair(site: &mut Site) {
    let hoop = |width: f32, height: f32| {
        Shape::tube(0.008, [12, 4], move |t| vec3(width * (t * PI).cos(), 0.45 + height * (t * PI).sin().cbrt(), -0.17))
    };
    let legs =
        [-1.0, 1.0].map(|z| Shape::rod(vec3(0.2, 0.0, z * 0.2), vec3(0.14, 0.45, z * 0.14), 0.009, 4).mirrored());
    let seat = turned(&[(0.0, 0.44), (0.21, 0.44), (0.21, 0.46), (0.0, 0.46)], 14);
    site.add(site.materials.iron, legs.into_iter().chain([seat, hoop(0.19, 0.45), hoop(0.1, 0.34)]).collect());
}

/// A pane of glass between brass posts.
fn screen(site: &mut Site) {
    let pane = block(vec3(-0.8, 0.12, -0.005), vec3(0.8, 1.35, 0.005));
    site.add(site.materials.glass, pane);
    let post = [Shape::rod(Vec3::ZERO, Vec3::Y * 1.42, 0.02, 8), Shape::sphere(0.04, 10).at(Vec3::Y * 1.45)];
    site.add(site.materials.brass, post.into_iter().collect::<Shape>().at(Vec3::X * 0.82).mirrored());
}
