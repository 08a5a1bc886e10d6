//! The buildings: bays of arches, with galleries, balconies and roofs on the long sides.
//!
//! A bay is built facing +z, centred on x = 0, with its columns' axes on z = 0.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Vec2, Vec3, vec2, vec3};

use super::super::leaves::crown;
use super::super::textures::smoothstep;
use super::{FAR_END, FILAMENT, FLAME, HALF_WIDTH, NEAR_END, Site, block, turned};
use crate::scene::color::rgb;
use crate::scene::{Light, Shape};

/// From the columns to the gallery's back wall.
pub const DEPTH: f32 = 2.4;
const BAY: f32 = 3.0;
const HALF: f32 = BAY / 2.0;
const ARCH_RADIUS: f32 = 1.25;
/// Half the thickness of the arches' wall.
const FACE: f32 = 0.22;
const SPRING: f32 = 2.4;
const BALCONY: f32 = 4.2;
const EAVES: f32 = 7.4;
const UPPER_WALL: f32 = -0.9;
const TRIM: u32 = 0xe6d8bf;

pub fn build(site: &mut Site) {
    let bays = ((NEAR_END - FAR_END) / BAY) as u32;
    for side in [-1.0, 1.0] {
        for bay in (0..bays).rev() {
            site.place(vec3(side * HALF_WIDTH, 0.0, FAR_END + HALF + BAY * bay as f32), -side * FRAC_PI_2, |site| {
                arch(site);
                gallery(site);
                upper_storey(site);
            });
        }
        for end in [FAR_END, NEAR_END] {
            let x = side * (HALF_WIDTH + DEPTH / 2.0);
            let pier = Shape::cuboid(vec3(DEPTH, BALCONY, 0.4)).at(vec3(x, BALCONY / 2.0, end));
            site.add(site.materials.masonry, coursed(pier));
        }
    }
    for bay in -2..=2 {
        site.place(vec3(BAY * bay as f32, 0.0, FAR_END), 0.0, |site| {
            arch(site);
            site.place(Vec3::Z * -3.5, 0.0, railing);
        });
    }
}

/// Maps stone courses onto upright faces, and darkens them towards the ground.
fn coursed(shape: Shape) -> Shape {
    let grime = |at: Vec3, _| Vec3::splat(0.7 + 0.3 * smoothstep(0.0, 3.0, at.y)).extend(1.0);
    shape.mapped(|at, _| vec2(at.x + at.z, at.y) / vec2(HALF, 1.6)).painted(grime)
}

/// An arch under a cornice and a railing, and the floodlit column on its left.
fn arch(site: &mut Site) {
    let curve = |along: f32| Vec2::from_angle(PI * (1.0 - along));
    let spandrel = Shape::surface([14, 1], |at| {
        let foot = curve(at.x) * ARCH_RADIUS + Vec2::Y * SPRING;
        (vec3(foot.x, foot.y + (BALCONY - foot.y) * at.y, FACE), Vec3::Z)
    });
    let pier = block(vec3(ARCH_RADIUS, SPRING, -FACE), vec3(HALF, BALCONY, FACE)).mirrored();
    site.add(
        site.materials.masonry,
        coursed([spandrel.clone().turned(Vec3::Y, PI), spandrel, pier].into_iter().collect()),
    );

    let on_arch = |along: f32, radius: f32, z: f32| (curve(along) * radius + Vec2::Y * SPRING).extend(z);
    let (inner, proud) = (ARCH_RADIUS - 0.01, FACE + 0.03);
    let soffit =
        Shape::surface([14, 1], |at| (on_arch(at.x, inner, proud * (2.0 * at.y - 1.0)), -curve(at.x).extend(0.0)));
    let moulding = Shape::surface([14, 1], |at| (on_arch(at.x, inner + 0.17 * at.y, proud), Vec3::Z));
    let shaft = [(0.26, 0.2), (0.26, 0.27), (0.18, 0.36), (0.15, 2.0), (0.19, 2.04), (0.16, 2.08), (0.27, 2.28)];
    let plinth = |y: f32, height: f32| block(vec3(-0.3, y, -0.3), vec3(0.3, y + height, 0.3));
    let column: Shape = [turned(&shaft, 14), plinth(0.0, 0.2), plinth(SPRING - 0.12, 0.12)].into_iter().collect();
    let cornice = block(vec3(-HALF, BALCONY - 0.06, -0.4), vec3(HALF, BALCONY + 0.1, 0.45));
    let dentils = (0..12)
        .map(|i| Shape::cuboid(vec3(0.12, 0.12, 0.14)).at(vec3(0.25 * i as f32 - 1.375, BALCONY - 0.12, FACE + 0.07)));
    let trim: Shape = [soffit, moulding, column.at(Vec3::X * -HALF), cornice].into_iter().chain(dentils).collect();
    site.add(site.materials.matte, trim.tinted(rgb(TRIM)));

    site.light(Light::point(vec3(-HALF, 0.05, 0.85), FILAMENT * 9.0, 5.5).aimed(vec3(0.0, 1.0, -0.25), 0.6));
    site.add(site.materials.glow, Shape::disc(0.06, 10).laid_flat().at(vec3(-HALF, 0.01, 0.85)).tinted(FILAMENT * 8.0));
    site.place(vec3(0.0, BALCONY + 0.1, 0.35), 0.0, railing);
}

fn railing(site: &mut Site) {
    let balusters =
        (0..24).map(|i| Vec3::X * (0.125 * i as f32 - HALF)).map(|foot| Shape::rod(foot, foot + Vec3::Y, 0.009, 4));
    let rails = [(0.08, 0.012), (0.78, 0.012), (1.0, 0.025)]
        .map(|(y, radius)| Shape::rod(vec3(-HALF, y, 0.0), vec3(HALF, y, 0.0), radius, 5));
    let post = [Shape::rod(Vec3::ZERO, Vec3::Y * 1.1, 0.03, 5), Shape::sphere(0.055, 8).at(Vec3::Y * 1.14)];
    site.add(site.materials.iron, balusters.chain(rails).chain(post.map(|part| part.at(Vec3::X * -HALF))).collect());
}

/// The walk behind the arch, with a door and a hanging lantern.
fn gallery(site: &mut Site) {
    let wall = Shape::rectangle(BAY, BALCONY).at(vec3(0.0, BALCONY / 2.0, -DEPTH)).tinted(rgb(0xc07a52));
    let ceiling = block(vec3(-HALF, BALCONY - 0.2, -DEPTH), vec3(HALF, BALCONY, -FACE)).tinted(rgb(0x8a6a50));
    let door = block(vec3(-0.55, 0.0, -DEPTH), vec3(0.55, 2.3, 0.06 - DEPTH)).tinted(rgb(0x27494a));
    site.add(site.materials.matte, [wall, ceiling, door].into_iter().collect());

    let lantern = vec3(0.0, 2.75, -0.9);
    let bars = [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)].map(|(x, z)| vec3(x, 0.0, z) * 0.12);
    let bars = bars.map(|corner| Shape::rod(corner - Vec3::Y * 0.2, corner + Vec3::Y * 0.2, 0.008, 3));
    let hanger =
        [turned(&[(0.0, 0.2), (0.2, 0.2), (0.0, 0.34)], 8), Shape::rod(Vec3::Y * 0.3, Vec3::Y * 1.3, 0.007, 3)];
    site.add(site.materials.iron, bars.into_iter().chain(hanger).collect::<Shape>().at(lantern));
    site.add(site.materials.glass, Shape::cuboid(vec3(0.24, 0.4, 0.24)).at(lantern));
    site.bulb(Light::point(lantern, FLAME * 7.0, 7.0), 0.055);
}

fn upper_storey(site: &mut Site) {
    let under_eaves = |at: Vec3, _| Vec3::splat(1.0 - 0.55 * smoothstep(EAVES - 1.2, EAVES, at.y)).extend(1.0);
    let wall = Shape::sheet(vec2(BAY, EAVES - BALCONY), [1, 4]).at(vec3(0.0, BALCONY.midpoint(EAVES), UPPER_WALL));
    site.add(site.materials.matte, wall.tinted(rgb(0xdcb488)).painted(under_eaves));
    site.place(vec3(0.0, BALCONY + 1.45, UPPER_WALL), 0.0, window);
    site.bulb(Light::point(vec3(-HALF, BALCONY + 2.0, UPPER_WALL + 0.3), FILAMENT * 1.6, 2.8), 0.05);

    let (ridge, edge) = (vec3(0.0, EAVES + 1.0, -DEPTH), vec3(0.0, EAVES - 0.15, 0.2));
    let tiles = (0..12).map(|i| Shape::rod(ridge, edge, 0.1, 6).at(Vec3::X * (0.25 * i as f32 - 1.375)));
    let boards = block(vec3(-HALF, EAVES - 0.2, -DEPTH), vec3(HALF, EAVES - 0.1, 0.1));
    site.add(site.materials.matte, tiles.chain([boards]).collect::<Shape>().tinted(rgb(0x8f4a32)));

    let color = rgb(if site.rng.f32() < 0.45 { 0xe0559a } else { 0x6fa04a });
    let vine = crown(&mut site.rng, vec3(0.75, 0.45, 0.15), 60, 0.5).tinted(color);
    let place = vec3(-HALF + site.rng.f32() * 0.8, BALCONY + 0.05, 0.55);
    site.add(site.materials.leaf, vine.at(place));
}

/// A window with glazing bars and louvred shutters.
fn window(site: &mut Site) {
    let room = if site.rng.f32() < 0.7 { FLAME * (0.7 + site.rng.f32()) } else { vec3(0.02, 0.03, 0.06) };
    let pane = Shape::rectangle(0.9, 1.9).painted(|at, _| (room * (0.7 - 0.3 * at.y)).extend(1.0));
    site.add(site.materials.glow, pane.at(Vec3::Z * 0.02));
    let upright = [-0.45, 0.0, 0.45].map(|x| Shape::cuboid(vec3(0.04, 1.9, 0.06)).at(Vec3::X * x));
    let level = (-2..=2).map(|i| Shape::cuboid(vec3(0.9, 0.03, 0.06)).at(Vec3::Y * 0.475 * i as f32));
    let louvres =
        (0..19).map(|i| Shape::rectangle(0.42, 0.075).turned(Vec3::X, -0.5).at(vec3(0.7, 0.1 * i as f32 - 0.9, 0.06)));
    let joinery: Shape = upright.into_iter().chain(level).chain([louvres.collect::<Shape>().mirrored()]).collect();
    site.add(site.materials.matte, joinery.tinted(rgb(0x3c6b66)));
}
