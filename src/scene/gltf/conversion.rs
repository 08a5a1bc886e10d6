//! Expresses specular-glossiness and thin glass as metallic-roughness, so that every mode draws them as it does the rest.

use anyhow::Result;
use glam::{Vec3, Vec4, Vec4Swizzles, vec3, vec4};

use super::baking::{Baker, Encoding, Property};
use crate::scene::{Alpha, Material};

/// What a non-metal reflects head-on.
const DIELECTRIC: f32 = 0.04;

/// What a material has beyond [`Material`].
pub enum Conversion {
    /// Specular colour, and glossiness in alpha. The base colour holds the diffuse one.
    SpecularGlossiness(Property),
    /// Transmission, in red.
    Glass(Property),
}

impl Conversion {
    pub fn apply(self, material: &mut Material, baker: &mut Baker) -> Result<()> {
        let base = Property { factor: material.base_color, map: material.base_texture, encoding: Encoding::Srgb };
        let (base, factors) = match self {
            Self::SpecularGlossiness(specular) => specular_glossiness(base, specular, baker)?,
            Self::Glass(transmission) => glass(base, transmission, material, baker)?,
        };
        (material.base_color, material.base_texture) = (base.factor, base.map);
        (material.roughness, material.metallic) = (factors.factor.y, factors.factor.z);
        material.metallic_roughness_texture = factors.map;
        Ok(())
    }
}

/// The base colour, and roughness and metalness in green and blue.
fn specular_glossiness(diffuse: Property, specular: Property, baker: &mut Baker) -> Result<(Property, Property)> {
    let inputs = [diffuse, specular];
    let factors = |[diffuse, specular]: [Vec4; 2]| {
        vec4(1.0, 1.0 - specular.w, base_and_metallic(diffuse.xyz(), specular.xyz()).1, 1.0)
    };
    // With no more specular colour than a non-metal has, the diffuse texture serves as it is.
    if specular.factor.xyz().max_element() <= DIELECTRIC {
        let inputs = [Property { map: None, ..diffuse }, specular];
        return Ok((diffuse, baker.bake("glossiness", (inputs, 1), Encoding::Linear, factors)?));
    }
    let base = |[diffuse, specular]: [Vec4; 2]| base_and_metallic(diffuse.xyz(), specular.xyz()).0.extend(diffuse.w);
    Ok((
        baker.bake("diffuse", (inputs, 0), Encoding::Srgb, base)?,
        baker.bake("glossiness", (inputs, 1), Encoding::Linear, factors)?,
    ))
}

/// The same for glass, whose alpha mode and emission also change.
fn glass(
    base: Property,
    transmission: Property,
    material: &mut Material,
    baker: &mut Baker,
) -> Result<(Property, Property)> {
    let factor = vec4(1.0, material.roughness, material.metallic, 1.0);
    let factors = Property { factor, map: material.metallic_roughness_texture, encoding: Encoding::Linear };
    let alpha = std::mem::replace(&mut material.alpha, Alpha::Blend);
    let inputs = [base, factors, transmission];

    if material.emissive != Vec3::ZERO {
        // Blending will multiply it by the opacity, which is at least `DIELECTRIC`.
        let emission = Property { factor: Vec4::ONE, map: material.emissive_texture, encoding: Encoding::Srgb };
        let undimmed = |[base, factors, transmission, emission]: [Vec4; 4]| {
            emission * DIELECTRIC / Layer::of([base, factors, transmission]).opacity
        };
        let emission = baker.bake("glow", ([base, factors, transmission, emission], 3), Encoding::Srgb, undimmed)?;
        material.emissive *= emission.factor.xyz() / DIELECTRIC;
        material.emissive_texture = emission.map;
    }
    let color = |values: [Vec4; 3]| {
        let coverage = match alpha {
            Alpha::Opaque => 1.0,
            Alpha::Mask(cutoff) => f32::from(values[0].w >= cutoff),
            Alpha::Blend => values[0].w,
        };
        let layer = Layer::of(values);
        layer.base.extend(layer.opacity * coverage)
    };
    let finish = |values: [Vec4; 3]| vec4(1.0, values[1].y, Layer::of(values).metallic, 1.0);
    Ok((
        baker.bake(&format!("tint {alpha:?}"), (inputs, 0), Encoding::Srgb, color)?,
        baker.bake("finish", (inputs, 1), Encoding::Linear, finish)?,
    ))
}

/// A blended surface that passes and reflects as much light as thin glass does. Clear glass is a mirror of 4% opacity.
struct Layer {
    base: Vec3,
    metallic: f32,
    opacity: f32,
}

impl Layer {
    fn of([base, factors, transmission]: [Vec4; 3]) -> Self {
        let (color, metallic) = (base.xyz().min(Vec3::ONE), factors.z);
        let entering = color * (1.0 - metallic) * (1.0 - DIELECTRIC);
        let passing = entering * transmission.x;
        // Blending passes all channels alike, so the tint is scattered instead. A deep tint is thinned until half of the
        // light still passes, and what lies behind shows.
        let (grey, mean) = (passing.min_element(), passing.element_sum() / 3.0);
        let passed = grey.max(mean / 2.0);
        let tint = (passing - grey) * if passed > grey { (mean - passed) / (mean - grey) } else { 1.0 };
        let (diffuse, opacity) = (entering - passing + tint, 1.0 - passed);
        let specular = Vec3::splat(DIELECTRIC).lerp(color, metallic);
        let (base, metallic) = fit(diffuse / opacity, specular / opacity);
        Self { base, metallic, opacity }
    }
}

/// In specular-glossiness, what is reflected is not there to be scattered.
fn base_and_metallic(diffuse: Vec3, specular: Vec3) -> (Vec3, f32) {
    fit(diffuse * (1.0 - specular.max_element()), specular)
}

/// The base colour b and metalness m that scatter and reflect these shares of light, or come nearest to it:
/// `diffuse = 0.96 b (1 − m)` and `specular = 0.04 (1 − m) + b m`.
fn fit(diffuse: Vec3, specular: Vec3) -> (Vec3, f32) {
    let brightness = |color: Vec3| (color * color).dot(vec3(0.299, 0.587, 0.114)).sqrt();
    let scattered = diffuse / (1.0 - DIELECTRIC);
    // Eliminating b leaves `0.04 m² + linear m − excess = 0`.
    let excess = (brightness(specular) - DIELECTRIC).max(0.0);
    let linear = brightness(scattered) + excess - DIELECTRIC;
    let root = ((linear * linear + 4.0 * DIELECTRIC * excess).sqrt() - linear) / (2.0 * DIELECTRIC);
    let metallic = if excess > 1e-6 { root.min(1.0) } else { 0.0 };
    // The two equations add up to b.
    let reflected = if metallic > 0.0 { specular - DIELECTRIC * (1.0 - metallic) } else { Vec3::ZERO };
    ((scattered + reflected).clamp(Vec3::ZERO, Vec3::ONE), metallic)
}
