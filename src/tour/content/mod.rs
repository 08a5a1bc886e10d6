//! What the lessons draw, one piece to a file.
//!
//! The window splits a picture down the middle between two modes, so each piece shows its point on both halves.

pub mod fairground;
pub mod two_triangles;

use glam::{Vec2, Vec3, vec3};

use crate::scene::color::rgb;
use crate::scene::{Camera, Scene, Shape};

const NIGHT: u32 = 0x12171f;
const SLATE: u32 = 0x2b3648;
const PAPER: u32 = 0xf1ede4;
const AMBER: u32 = 0xf5ab3d;
const CORAL: u32 = 0xe8615a;
const TEAL: u32 = 0x35b8ab;
const BLUE: u32 = 0x5a8ef0;
const VIOLET: u32 = 0xa585e8;
const ACCENTS: [u32; 5] = [AMBER, CORAL, VIOLET, BLUE, TEAL];

/// The accent colours, repeating.
fn accent(index: u32) -> Vec3 {
    rgb(ACCENTS[index as usize % ACCENTS.len()])
}

/// The settings of a dark board, seen square on, that reaches `half_size` from the origin.
fn board(half_size: Vec2) -> Scene {
    Scene { camera: Camera::orthographic(half_size), background: rgb(NIGHT), ..Scene::default() }
}

/// Bakes soft light from above into a shape, so that it looks solid with an unlit material.
fn modelled(shape: Shape, color: Vec3) -> Shape {
    shape.painted(|_, normal| (color * (0.68 + 0.32 * normal.dot(vec3(0.0, 0.6, 0.8)))).extend(1.0))
}
