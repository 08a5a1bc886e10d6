//! 2D vector art, painted back to front: plain triangles, and paths filled by stencil-then-cover.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};

use super::{AMBER, BLUE, CORAL, NIGHT, PAPER, SLATE, TEAL, WIDE, board, sectors};
use crate::scene::color::rgb;
use crate::scene::{Builder, Material, Scene, Shape, Stencil};

pub fn build(_: &[f32]) -> Scene {
    let mut scene = Builder::new(Scene { flat: true, ..board(WIDE) });
    let [paint, toggle, cover] = [Stencil::Unused, Stencil::Toggle, Stencil::Cover]
        .map(|stencil| scene.material(Material { stencil, ..Material::unlit() }));
    // Fills the even-odd interior of closed outlines, which lie within `radius` of their origin.
    let fill = |scene: &mut Builder, centre: Vec2, radius: f32, color: u32, outlines: Shape| {
        scene.add(toggle, outlines.at(centre.extend(0.0)));
        // One triangle, because the diagonal of a quad would leave a seam under modulation.
        let corners =
            [0.25, 0.25 + 1.0 / 3.0, 0.25 + 2.0 / 3.0].map(|turn| centre + Vec2::from_angle(turn * TAU) * radius * 2.1);
        scene.add(cover, Shape::polygon(corners).tinted(rgb(color)));
    };

    let sun = vec2(0.0, 0.6);
    scene.add(paint, sectors(30.0, 96, |i| i.is_multiple_of(2).then(|| rgb(SLATE))).at(sun.extend(0.0)));
    fill(&mut scene, sun, 2.7, AMBER, outline(240, |turn| 2.45 + 0.14 * (24.0 * turn).cos()));
    let rings = [2.05, 2.0, 1.85, 1.83].map(|radius| outline(120, |_| radius));
    fill(&mut scene, sun, 2.1, NIGHT, rings.into_iter().collect());
    fill(&mut scene, sun, 1.7, CORAL, star(1.7, 11, 4));
    for side in [-1.0, 1.0] {
        fill(&mut scene, vec2(side * 5.2, 2.3), 1.6, PAPER, star(1.6, 17, 8));
    }
    let peaks =
        [(6.5, -0.2, 5.0, BLUE), (3.4, -1.0, 5.5, 0x3f6096), (8.0, -2.0, 9.0, TEAL), (0.0, -2.6, 12.0, 0x1f7a78)];
    for (x, y, half_width, color) in peaks {
        let mountain =
            Shape::polygon([vec2(x, y), vec2(x - 3.0 * half_width, y - 12.0), vec2(x + 3.0 * half_width, y - 12.0)]);
        scene.add(paint, if x == 0.0 { mountain } else { mountain.mirrored() }.tinted(rgb(color)));
    }
    scene.finish()
}

/// A closed curve given by its radius at each angle.
fn outline(points: u32, radius: impl Fn(f32) -> f32) -> Shape {
    Shape::polygon(
        (0..points).map(|i| TAU * i as f32 / points as f32).map(|turn| Vec2::from_angle(turn) * radius(turn)),
    )
}

/// An outline that crosses itself, joining every `stride`th of `points` on a circle.
fn star(radius: f32, points: u32, stride: u32) -> Shape {
    Shape::polygon((0..points).map(|i| Vec2::from_angle(TAU * (0.25 + (i * stride) as f32 / points as f32)) * radius))
}
