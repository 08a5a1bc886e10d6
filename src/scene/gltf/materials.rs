//! Materials, with their textures and samplers.

use std::collections::HashMap;

use anyhow::{Context, Result};
use glam::{Affine2, Vec3, Vec4};
use gltf::json::extensions::texture::TextureTransform;
use gltf::json::material::AlphaMode;
use gltf::json::texture::{Info, MagFilter, MinFilter, WrappingMode};
use gltf::json::{self, Index, Root, Value};

use super::{Notes, item, known, limits};
use crate::scene::{Alpha, Material, Sampler, Shading, TextureUse, Wrap};

/// The file's materials followed by the default one, and the images that their texture indices stand for.
pub fn read(root: &Root, notes: &mut Notes) -> Result<(Vec<Material>, Vec<Index<json::Image>>)> {
    let mut reader = Reader { root, notes, images: Vec::new(), places: HashMap::new() };
    let mut materials = Vec::new();
    for (index, source) in root.materials.iter().enumerate() {
        materials.push(reader.material(source).with_context(|| format!("material {index}"))?);
    }
    materials.push(Material::default());
    Ok((materials, reader.images))
}

struct Reader<'a> {
    root: &'a Root,
    notes: &'a mut Notes,
    images: Vec<Index<json::Image>>,
    places: HashMap<usize, usize>,
}

impl Reader<'_> {
    fn material(&mut self, source: &json::Material) -> Result<Material> {
        let (pbr, extensions) = (&source.pbr_metallic_roughness, source.extensions.as_ref());
        let strength =
            extensions.and_then(|all| all.emissive_strength.as_ref()).map_or(1.0, |it| it.emissive_strength.0);
        let mut material = Material {
            base_color: Vec4::from(pbr.base_color_factor.0).max(Vec4::ZERO),
            metallic: pbr.metallic_factor.0.clamp(0.0, 1.0),
            roughness: pbr.roughness_factor.0.clamp(0.0, 1.0),
            emissive: (Vec3::from(source.emissive_factor.0) * strength).max(Vec3::ZERO),
            base_texture: self.plain_texture(&pbr.base_color_texture)?,
            alpha: match known(source.alpha_mode, "alphaMode")? {
                AlphaMode::Opaque => Alpha::Opaque,
                AlphaMode::Mask => Alpha::Mask(source.alpha_cutoff.unwrap_or_default().0.clamp(0.0, 2.0)),
                AlphaMode::Blend => Alpha::Blend,
            },
            double_sided: source.double_sided,
            ..Material::default()
        };
        if extensions.is_some_and(|all| all.unlit.is_some()) {
            (material.shading, material.emissive) = (Shading::Unlit, Vec3::ZERO);
        } else {
            self.add_lit_textures(source, &mut material)?;
        }
        limits::check_numbers(&material.base_color.to_array(), "its base colour")?;
        limits::check_numbers(&material.emissive.extend(material.normal_scale).to_array(), "a factor")?;
        Ok(material)
    }

    fn add_lit_textures(&mut self, source: &json::Material, material: &mut Material) -> Result<()> {
        material.metallic_roughness_texture =
            self.plain_texture(&source.pbr_metallic_roughness.metallic_roughness_texture)?;
        material.emissive_texture = self.plain_texture(&source.emissive_texture)?;
        if let Some(map) = &source.normal_texture {
            let transform = untyped_transform(map.extensions.as_ref().map(|all| &all.others))?;
            material.normal_texture = self.texture(map.index, map.tex_coord, transform.as_ref())?;
            material.normal_scale = map.scale;
        }
        if let Some(map) = &source.occlusion_texture {
            let transform = untyped_transform(map.extensions.as_ref().map(|all| &all.others))?;
            material.occlusion_texture = self.texture(map.index, map.tex_coord, transform.as_ref())?;
            material.occlusion_strength = map.strength.0.clamp(0.0, 1.0);
        }
        Ok(())
    }

    fn plain_texture(&mut self, info: &Option<Info>) -> Result<Option<TextureUse>> {
        let Some(info) = info else { return Ok(None) };
        self.texture(
            info.index,
            info.tex_coord,
            info.extensions.as_ref().and_then(|all| all.texture_transform.as_ref()),
        )
    }

    fn texture(
        &mut self,
        index: Index<json::Texture>,
        uv_set: u32,
        transform: Option<&TextureTransform>,
    ) -> Result<Option<TextureUse>> {
        let source = item(&self.root.textures, index, "texture")?;
        let uv_set = transform.and_then(|transform| transform.tex_coord).unwrap_or(uv_set);
        // The schema marks an absent source with the greatest index.
        if source.source.value() == u32::MAX as usize {
            self.notes.insert("Textures with no PNG or JPEG image are left out.".into());
            return Ok(None);
        }
        if uv_set > 1 {
            self.notes.insert("Textures on a third or later UV set are left out.".into());
            return Ok(None);
        }
        // With v running down, glTF's anticlockwise angle is a negative one.
        let transform = transform.map_or(Affine2::IDENTITY, |it| {
            Affine2::from_scale_angle_translation(it.scale.0.into(), -it.rotation.0, it.offset.0.into())
        });
        limits::check_numbers(&transform.to_cols_array(), "a texture transform")?;
        let sampler = source.sampler.map(|index| {
            sampler(item(&self.root.samplers, index, "sampler")?).with_context(|| format!("sampler {index}"))
        });
        let texture = *self.places.entry(source.source.value()).or_insert_with(|| {
            self.images.push(source.source);
            self.images.len() - 1
        });
        Ok(Some(TextureUse { texture, sampler: sampler.transpose()?.unwrap_or_default(), uv_set, transform }))
    }
}

/// The schema leaves the transform of normal and occlusion textures as plain JSON.
fn untyped_transform(extensions: Option<&serde_json::Map<String, Value>>) -> Result<Option<TextureTransform>> {
    let value = extensions.and_then(|all| all.get("KHR_texture_transform")).cloned();
    value.map(serde_json::from_value).transpose().context("KHR_texture_transform")
}

fn sampler(source: &json::texture::Sampler) -> Result<Sampler> {
    use MinFilter::{Linear, LinearMipmapNearest, Nearest, NearestMipmapLinear, NearestMipmapNearest};
    let mag = source.mag_filter.map(|filter| known(filter, "magFilter")).transpose()?;
    let min = source.min_filter.map(|filter| known(filter, "minFilter")).transpose()?;
    let wrap = |mode| {
        known(mode, "wrapping mode").map(|mode| match mode {
            WrappingMode::Repeat => Wrap::Repeat,
            WrappingMode::MirroredRepeat => Wrap::Mirror,
            WrappingMode::ClampToEdge => Wrap::Clamp,
        })
    };
    Ok(Sampler {
        nearest_mag: mag == Some(MagFilter::Nearest),
        nearest_min: matches!(min, Some(Nearest | NearestMipmapNearest | NearestMipmapLinear)),
        nearest_mip: matches!(min, Some(NearestMipmapNearest | LinearMipmapNearest)),
        no_mips: matches!(min, Some(Nearest | Linear)),
        wrap: [wrap(source.wrap_s)?, wrap(source.wrap_t)?],
    })
}
