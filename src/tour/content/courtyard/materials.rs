//! The courtyard's surfaces. Most are white, and take their colour from the vertices.

use glam::{Vec2, Vec3, Vec4, vec2, vec3};

use super::super::leaves::sprig;
use super::super::textures::{noise, normal_map, picture, scatter, smoothstep};
use crate::scene::color::rgb;
use crate::scene::{Alpha, Builder, Material, Shading};

/// Indices into the scene's materials.
#[derive(Clone, Copy)]
pub struct Materials {
    pub paving: usize,
    pub masonry: usize,
    pub matte: usize,
    pub iron: usize,
    pub brass: usize,
    pub water: usize,
    pub glass: usize,
    pub cloth: usize,
    pub leaf: usize,
    pub glow: usize,
    pub backdrop: usize,
}

impl Materials {
    pub fn add_to(scene: &mut Builder) -> Self {
        let paving = Material {
            base_texture: Some(scene.texture(picture(256, paving_color()))),
            normal_texture: Some(scene.texture(normal_map(256, paving_height))),
            ..Material::dielectric(Vec3::ONE, 0.2)
        };
        let masonry = Material {
            base_texture: Some(scene.texture(picture(128, |uv| Vec3::splat(masonry_shade(uv)).extend(1.0)))),
            ..Material::dielectric(rgb(0xe0c9a6), 0.9)
        };
        let water = Material {
            normal_texture: Some(scene.texture(normal_map(64, |uv| noise(uv, 8) * 0.03))),
            emissive: vec3(0.01, 0.12, 0.15),
            ..Material::dielectric(rgb(0x1d6f7a), 0.1)
        };
        let leaf = Material {
            base_texture: Some(scene.texture(sprig(0.01))),
            alpha: Alpha::Mask(0.5),
            shading: Shading::Leaf,
            double_sided: true,
            ..Material::dielectric(Vec3::ONE, 0.6)
        };
        let glass = Material {
            base_color: vec3(0.75, 0.9, 0.95).extend(0.25),
            alpha: Alpha::Blend,
            ..Material::dielectric(Vec3::ONE, 0.12)
        };
        let cloth = Material { shading: Shading::Cloth, double_sided: true, ..Material::dielectric(Vec3::ONE, 0.8) };
        Self {
            paving: scene.material(paving),
            masonry: scene.material(masonry),
            matte: scene.material(Material::dielectric(Vec3::ONE, 0.75)),
            iron: scene.material(Material::dielectric(rgb(0x23262b), 0.4)),
            brass: scene.material(Material::metal(vec3(0.95, 0.68, 0.3), 0.28)),
            water: scene.material(water),
            glass: scene.material(glass),
            cloth: scene.material(cloth),
            leaf: scene.material(leaf),
            glow: scene.material(Material::unlit()),
            // Seen from inside only, so that it never hides the court from a camera outside it.
            backdrop: scene.material(Material { double_sided: false, ..Material::unlit() }),
        }
    }
}

/// Tiles laid diagonally: which one a point is on, and where on it, from −½ to ½.
fn tile(uv: Vec2) -> ([u32; 2], Vec2) {
    let at = vec2(uv.x + uv.y, uv.x - uv.y + 1.0) * 4.0;
    let [a, b] = at.as_uvec2().to_array();
    // The sum and the difference repeat with the image, where a and b do not.
    ([(a + b) % 8, (a + 8 - b) % 8], at.fract() - 0.5)
}

/// 1 on a tile, falling to 0 in the joint around it.
fn off_joint(within: Vec2) -> f32 {
    smoothstep(0.5, 0.455, within.abs().max_element())
}

fn paving_color() -> impl Fn(Vec2) -> Vec4 {
    let glazes = [rgb(0xb9a892), rgb(0x5c5a62)];
    move |uv| {
        let ([x, y], within) = tile(uv);
        let wear = (0.75 + 0.25 * scatter(x, y)) * (0.8 + 0.2 * noise(uv, 40));
        (glazes[x as usize % 2] * wear * (0.3 + 0.7 * off_joint(within))).extend(1.0)
    }
}

fn paving_height(uv: Vec2) -> f32 {
    let ([x, y], within) = tile(uv);
    let tilt = vec2(scatter(x, y + 8), scatter(x + 8, y)) - 0.5;
    off_joint(within) * (0.0018 + 0.004 * tilt.dot(within)) + 0.0016 * noise(uv, 28)
}

/// Courses of dressed stone.
fn masonry_shade(uv: Vec2) -> f32 {
    let course = (uv.y * 6.0) as u32;
    let at = vec2(uv.x * 3.0 + 0.5 * (course % 2) as f32, uv.y * 6.0);
    let joint = ((0.5 - (at.fract() - 0.5).abs()) * vec2(2.0, 1.0)).min_element();
    (0.72 + 0.18 * scatter(at.x as u32 % 3, course) + 0.1 * noise(uv, 24))
        * (0.55 + 0.45 * smoothstep(0.0, 0.07, joint))
}
