//! What a surface looks like: glTF's metallic-roughness model, and a few additions for the built-in scenes.

use glam::{Affine2, Vec3, Vec4};

use super::Sampler;
use crate::shaders;

/// How a surface answers light. The numbers are shared with the shaders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(u32)]
pub enum Shading {
    /// The base colour, unchanged.
    Unlit = shaders::SHADING_UNLIT,
    /// Lambert plus GGX, as glTF defines it.
    Standard = shaders::SHADING_STANDARD,
    /// Lambert plus a sheen at grazing angles.
    Cloth = shaders::SHADING_CLOTH,
    /// Lambert that also passes light through from behind.
    Leaf = shaders::SHADING_LEAF,
}

/// What a material's alpha means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alpha {
    /// Nothing.
    Opaque,
    /// The surface exists where alpha is at least this cutoff.
    Mask(f32),
    /// Opacity.
    Blend,
}

/// A pattern computed from the first UV set with no filtering at all, so that it aliases. It chooses between the
/// base colour and [`Material::pattern_color`]. The numbers are shared with the shaders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(u32)]
pub enum Pattern {
    /// The base colour everywhere.
    None = shaders::PATTERN_NONE,
    /// The second colour where `floor(u) + floor(v)` is odd.
    Checker = shaders::PATTERN_CHECKER,
    /// The second colour where `floor(u)` is odd.
    Stripes = shaders::PATTERN_STRIPES,
    /// A zone plate: the second colour where `floor(u² + v²)` is odd.
    Rings = shaders::PATTERN_RINGS,
}

/// A mesh's part in filling a path with the stencil buffer, in a flat scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(u32)]
pub enum Stencil {
    /// Ordinary geometry.
    Unused = shaders::STENCIL_UNUSED,
    /// Flips the samples that it covers between inside and outside, and writes no colour.
    Toggle = shaders::STENCIL_TOGGLE,
    /// Colours the samples that are inside, and resets them.
    Cover = shaders::STENCIL_COVER,
}

/// A texture as one material reads it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextureUse {
    /// An index into [`Scene::textures`](super::Scene::textures).
    pub texture: usize,
    /// How it is filtered and wrapped.
    pub sampler: Sampler,
    /// Which of the vertex's two UV sets it follows.
    pub uv_set: u32,
    /// Applied to the UVs first.
    pub transform: Affine2,
}

/// A surface's appearance. Colours are linear.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// Multiplies the base texture and the vertex colour.
    pub base_color: Vec4,
    /// Multiplies the blue channel of the metallic-roughness texture.
    pub metallic: f32,
    /// Perceptual roughness; multiplies that texture's green channel.
    pub roughness: f32,
    /// Multiplies the emissive texture; may exceed 1.
    pub emissive: Vec3,
    /// Scales the normal map's slopes.
    pub normal_scale: f32,
    /// How much of the occlusion texture's red channel applies.
    pub occlusion_strength: f32,
    /// Base colour and alpha.
    pub base_texture: Option<TextureUse>,
    /// Roughness in green, metalness in blue.
    pub metallic_roughness_texture: Option<TextureUse>,
    /// Tangent-space normals.
    pub normal_texture: Option<TextureUse>,
    /// Ambient occlusion in red.
    pub occlusion_texture: Option<TextureUse>,
    /// Emitted colour.
    pub emissive_texture: Option<TextureUse>,
    /// What alpha means.
    pub alpha: Alpha,
    /// Whether back faces are drawn.
    pub double_sided: bool,
    /// The BRDF.
    pub shading: Shading,
    /// An unfiltered procedural pattern.
    pub pattern: Pattern,
    /// The pattern's second colour.
    pub pattern_color: Vec3,
    /// The block of pixels, each side 1, 2 or 4, that this material asks for under `rate=primitive`.
    /// `None` leaves the choice to its distance from the camera.
    pub rate: Option<[u8; 2]>,
    /// Its part in stencil-then-cover filling.
    pub stencil: Stencil,
}

impl Default for Material {
    /// glTF's default material.
    fn default() -> Self {
        Self {
            base_color: Vec4::ONE,
            metallic: 1.0,
            roughness: 1.0,
            emissive: Vec3::ZERO,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            base_texture: None,
            metallic_roughness_texture: None,
            normal_texture: None,
            occlusion_texture: None,
            emissive_texture: None,
            alpha: Alpha::Opaque,
            double_sided: false,
            shading: Shading::Standard,
            pattern: Pattern::None,
            pattern_color: Vec3::ZERO,
            rate: None,
            stencil: Stencil::Unused,
        }
    }
}

impl Material {
    /// Shows its vertex colours unchanged, from both sides.
    pub fn unlit() -> Self {
        Self { shading: Shading::Unlit, double_sided: true, ..Self::default() }
    }

    /// A lit non-metal.
    pub fn dielectric(color: Vec3, roughness: f32) -> Self {
        Self { metallic: 0.0, ..Self::metal(color, roughness) }
    }

    /// A lit metal.
    pub fn metal(color: Vec3, roughness: f32) -> Self {
        Self { base_color: color.extend(1.0), roughness, ..Self::default() }
    }

    /// The five textures, in the order of the shaders' bindings.
    pub fn textures(&self) -> [Option<TextureUse>; 5] {
        [
            self.base_texture,
            self.metallic_roughness_texture,
            self.normal_texture,
            self.occlusion_texture,
            self.emissive_texture,
        ]
    }
}
