//! Beyond the court: the sky, hills, and a bridge and masts too thin for a pixel.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2, vec3};

use super::super::leaves::direction;
use super::super::textures::{noise, smoothstep};
use super::Site;
use crate::scene::{Light, Shape};

const SKY_RADIUS: f32 = 800.0;
const SILHOUETTE: Vec3 = vec3(0.03, 0.022, 0.05);

pub fn build(site: &mut Site) {
    site.add(site.materials.glow, bridge().tinted(SILHOUETTE));
    // The afterglow, which rakes across the paving.
    site.light(Light::point(vec3(-6.0, 7.0, -40.0), vec3(1.0, 0.36, 0.14) * 330.0, 90.0));
    let mut stars = Vec::new();
    for _ in 0..160 {
        let towards = direction(&mut site.rng);
        let brightness = smoothstep(0.25, 0.6, towards.y.abs()) * site.rng.f32();
        let towards = towards.with_y(towards.y.abs());
        stars.push(Shape::sphere(0.8, 4).at(towards * SKY_RADIUS * 0.95).tinted(sky_color(towards) + brightness));
    }
    site.add(site.materials.glow, stars.into_iter().collect());
    let hills = [(330.0, 13.0, 0.2), (560.0, 36.0, 0.5)].map(|(radius, height, haze)| hills(radius, height, haze));
    let dome = Shape::surface([48, 32], |at| {
        // Rows crowd at the horizon, where the colour changes fastest.
        let tilt = Vec2::from_angle((2.0 * at.y - 1.0).powi(3) * PI / 2.0);
        let towards = around(at.x) * tilt.x.max(0.0) + Vec3::Y * tilt.y;
        (towards * SKY_RADIUS, -towards)
    });
    let sky = dome.painted(|_, inward| sky_color(-inward).extend(1.0));
    site.add(site.materials.backdrop, hills.into_iter().chain([sky]).collect());
}

/// The level direction a share of the way round, clockwise from above, starting behind the camera.
fn around(share: f32) -> Vec3 {
    let turn = Vec2::from_angle(share.fract() * TAU);
    vec3(-turn.y, 0.0, turn.x)
}

fn sky_color(towards: Vec3) -> Vec3 {
    let sunward = smoothstep(-0.3, 1.0, towards.dot(vec3(-0.25, 0.0, -0.97)));
    let above = towards.y.max(0.0);
    let blue = vec3(0.012, 0.024, 0.09).lerp(vec3(0.03, 0.09, 0.22), (-above * 3.0).exp());
    let afterglow = vec3(0.5, 0.12, 0.07) * (-above * 7.0).exp() + vec3(2.2, 0.62, 0.0) * (-above * 15.0).exp();
    let sea = Vec3::ONE.lerp(vec3(0.06, 0.11, 0.6), smoothstep(0.002, -0.004, towards.y));
    (blue + afterglow * (0.08 + 0.92 * sunward * sunward)) * sea
}

fn hills(radius: f32, height: f32, haze: f32) -> Shape {
    let ridge = |share: f32| 0.7 * noise(vec2(share, haze), 22) + 0.22 * noise(vec2(share, haze), 70);
    let band = Shape::surface([200, 1], |at| {
        (around(at.x) * radius + Vec3::Y * (at.y * (height * ridge(at.x) + 6.0) - 6.0), -around(at.x))
    });
    band.painted(|at, _| SILHOUETTE.lerp(vec3(0.3, 0.13, 0.22), haze - at.y / 400.0).extend(1.0))
}

/// A suspension bridge whose towers rise above the far arcade.
fn bridge() -> Shape {
    let (tower, deck, top) = (34.0, 5.0, 56.0);
    let cable = |x: f32| {
        let height = if x < tower { 0.35 + 0.65 * (x / tower).powi(2) } else { (1.0 - (x - tower) / 70.0).powi(2) };
        vec3(x, deck + (top - deck) * height, 0.0)
    };
    let mut parts = vec![Shape::rod(Vec3::Y * deck, vec3(160.0, deck, 0.0), 0.5, 4)];
    for x in (0..52).map(|hanger| 2.0 * hanger as f32) {
        parts.push(Shape::rod(cable(x), cable(x + 2.0), 0.13, 3));
        parts.push(Shape::rod(cable(x), vec3(x, deck - 1.0, 0.0), 0.04, 3));
    }
    for x in [tower - 1.2, tower + 1.2] {
        parts.push(Shape::rod(vec3(x, -6.0, 0.0), vec3(x.midpoint(tower), top + 1.0, 0.0), 0.35, 4));
    }
    parts.push(Shape::rod(vec3(tower, top, 0.0), vec3(tower, top + 8.0, 0.0), 0.06, 3));
    parts.into_iter().collect::<Shape>().mirrored().turned(Vec3::Y, 0.2).at(vec3(4.0, 0.0, -150.0))
}
