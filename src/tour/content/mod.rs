//! What the lessons draw, one piece to a file.
//!
//! The window splits a picture down the middle between two modes, so each piece shows its point on both halves.

pub mod atlas;
pub mod bushes;
pub mod courtyard;
pub mod crystals;
pub mod emblems;
pub mod fairground;
pub mod glints;
pub mod gradients;
mod leaves;
pub mod neon;
pub mod pinwheels;
pub mod poster;
pub mod seams;
pub mod shuttles;
pub mod slopes;
pub mod still_life;
mod textures;
pub mod two_triangles;
pub mod wheels;
pub mod zone_plate;

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec2, vec3};

use crate::scene::color::rgb;
use crate::scene::{Builder, Camera, Light, Material, Scene, Shape, Sky};

const NIGHT: u32 = 0x12171f;
const SLATE: u32 = 0x2b3648;
const PAPER: u32 = 0xf1ede4;
const AMBER: u32 = 0xf5ab3d;
const CORAL: u32 = 0xe8615a;
const TEAL: u32 = 0x35b8ab;
const BLUE: u32 = 0x5a8ef0;
const VIOLET: u32 = 0xa585e8;
const ACCENTS: [u32; 5] = [AMBER, CORAL, VIOLET, BLUE, TEAL];

/// What looks like `NIGHT` once it is tone mapped.
const HDR_NIGHT: Vec3 = vec3(0.015, 0.019, 0.026);

/// Half the size of a board that fills a 16:9 picture.
const WIDE: Vec2 = vec2(8.0, 4.5);

/// The accent colours, repeating.
fn accent(index: u32) -> Vec3 {
    rgb(ACCENTS[index as usize % ACCENTS.len()])
}

/// The settings of a dark board, seen square on, that reaches `half_size` from the origin.
fn board(half_size: Vec2) -> Scene {
    Scene { camera: Camera::orthographic(half_size), background: rgb(NIGHT), ..Scene::default() }
}

/// A camera that shows, at any aspect ratio, all that it shows at 16:9.
fn wide_camera(eye: Vec3, target: Vec3, degrees: f32, depths: [f32; 2]) -> Camera {
    Camera::perspective(eye, target, degrees, depths).framed_for(WIDE.x / WIDE.y)
}

/// Bakes soft light from above into a shape, so that it looks solid with an unlit material.
fn modelled(shape: Shape, color: Vec3) -> Shape {
    shape.painted(|_, normal| (color * (0.68 + 0.32 * normal.dot(vec3(0.0, 0.6, 0.8)))).extend(1.0))
}

/// A still, unlit board with these shapes on its right half and their mirror image on its left.
fn mirrored_board(shapes: impl IntoIterator<Item = Shape>) -> Scene {
    let mut scene = Builder::new(board(WIDE));
    let paint = scene.material(Material::unlit());
    scene.add(paint, shapes.into_iter().collect::<Shape>().mirrored());
    scene.finish()
}

/// An empty set, lit from both sides so that the halves of the picture match.
fn studio(eye: Vec3, target: Vec3, period: f32) -> Builder {
    let camera = wide_camera(eye, target, 36.0, [1.0, 30.0]);
    let sky = Sky { zenith: vec3(0.3, 0.33, 0.4), horizon: vec3(0.18, 0.19, 0.22), ground: Vec3::splat(0.05) };
    let mut scene = Builder::new(Scene { camera, sky, background: rgb(NIGHT), period, ..Scene::default() });
    scene.light(Builder::WORLD, Light::directional(vec3(0.6, -0.7, -0.5), vec3(1.5, 1.4, 1.25)));
    scene.light(Builder::WORLD, Light::directional(vec3(-0.7, -0.3, -0.5), vec3(0.7, 0.78, 0.9)));
    scene
}

/// A disc cut into `count` triangles, each coloured or left out.
fn sectors(radius: f32, count: u32, color: impl Fn(u32) -> Option<Vec3>) -> Shape {
    let rim = |i: u32| Vec2::from_angle(TAU * ((i % count) as f32 - 0.5) / count as f32) * radius;
    (0..count).filter_map(|i| Some(Shape::polygon([Vec2::ZERO, rim(i), rim(i + 1)]).tinted(color(i)?))).collect()
}
