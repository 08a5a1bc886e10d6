//! A cloister at dusk, lit as a game would light it, with everything in it that aliases.
//!
//! The court runs along z, and opens at its far end onto the sunset. Lengths are metres.

mod arcade;
mod distance;
mod fountain;
mod garden;
mod materials;
mod overhead;

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Mat4, Vec2, Vec3, vec2, vec3};

use self::materials::Materials;
use super::textures::smoothstep;
use super::wide_camera;
use crate::scene::{Builder, Camera, Light, Motion, Scene, Shape, Sky};

/// One lap of the camera. Everything else repeats a whole number of times within it.
const PERIOD: f32 = 60.0;
/// From the middle to the arcade on either side.
const HALF_WIDTH: f32 = 7.5;
const FAR_END: f32 = -12.0;
const NEAR_END: f32 = 12.0;
const FLAME: Vec3 = vec3(1.0, 0.56, 0.22);
const FILAMENT: Vec3 = vec3(1.0, 0.7, 0.38);

pub fn build(_: &[f32]) -> Scene {
    let mut scene = Builder::new(Scene {
        camera: wide_camera(Vec3::ZERO, Vec3::NEG_Z * 10.0, 50.0, [0.2, 900.0]),
        sky: Sky { zenith: vec3(0.05, 0.075, 0.17), horizon: vec3(0.13, 0.1, 0.15), ground: vec3(0.05, 0.032, 0.022) },
        tone_mapped: true,
        period: PERIOD,
        ..Scene::default()
    });
    scene.move_camera(Motion::Path { at: camera_path, period: PERIOD });
    let materials = Materials::add_to(&mut scene);
    let mut site = Site { scene, materials, rng: Rng::with_seed(1), frame: Mat4::IDENTITY };

    // Roughly front to back, as an engine would sort them.
    fountain::build(&mut site);
    garden::build(&mut site);
    overhead::build(&mut site);
    arcade::build(&mut site);
    site.add(materials.paving, paving());
    distance::build(&mut site);
    site.scene.finish()
}

fn camera_path(done: f32) -> Mat4 {
    let Vec2 { x: cos, y: sin } = Vec2::from_angle(done * TAU);
    let eye = vec3(1.7 * sin, 2.0 - 0.25 * cos, 7.6 + 2.0 * cos);
    Camera::aim(eye, vec3(-0.8 * sin, 2.9, -6.0) - eye, Vec3::Y)
}

/// The floor, darkened where buildings and furniture hide the sky from it.
fn paving() -> Shape {
    let size = vec2(2.0 * (HALF_WIDTH + arcade::DEPTH), NEAR_END - FAR_END + 8.0);
    let open = |at: Vec3| {
        (1.0 - 0.5 * smoothstep(5.5, 9.0, at.x.abs()))
            * (0.35 + 0.65 * smoothstep(1.6, 3.0, at.distance(fountain::PLACE)))
    };
    let floor = Shape::sheet(size, [36, 56]).mapped(|at, _| vec2(at.x, -at.y) / 3.0).laid_flat();
    floor.painted(|at, _| Vec3::splat(open(at) * garden::openness(at)).extend(1.0))
}

/// The scene being built, and the frame in which its still parts are given.
struct Site {
    scene: Builder,
    materials: Materials,
    rng: Rng,
    frame: Mat4,
}

impl Site {
    /// Builds something with its origin at `place`, turned by `yaw` radians.
    fn place(&mut self, place: Vec3, yaw: f32, build: impl FnOnce(&mut Self)) {
        let outer = self.frame;
        self.frame = outer * Mat4::from_translation(place) * Mat4::from_rotation_y(yaw);
        build(self);
        self.frame = outer;
    }

    fn add(&mut self, material: usize, shape: Shape) {
        self.scene.add(material, shape.transformed(self.frame));
    }

    fn light(&mut self, light: Light) {
        let position = self.frame.transform_point3(light.position);
        self.scene.light(
            Builder::WORLD,
            Light { position, direction: self.frame.transform_vector3(light.direction), ..light },
        );
    }

    /// A light and the glowing bulb that it comes from.
    fn bulb(&mut self, light: Light, radius: f32) {
        // Tone mapping bleaches bright colours, so the bulb starts deeper than its light.
        let glow = (light.color / light.color.max_element()).powf(2.2) * 12.0;
        self.add(
            self.materials.glow,
            Shape::sphere(radius, if radius < 0.03 { 4 } else { 8 }).at(light.position).tinted(glow),
        );
        self.light(light);
    }
}

/// A box between two opposite corners.
fn block(low: Vec3, high: Vec3) -> Shape {
    Shape::cuboid(high - low).at(low.midpoint(high))
}

/// A profile of (radius, height) pairs turned around the y axis, with a crease at each.
fn turned(profile: &[(f32, f32)], sides: u32) -> Shape {
    profile.windows(2).map(|pair| Shape::lathe(&[pair[0].into(), pair[1].into()], sides)).collect()
}
