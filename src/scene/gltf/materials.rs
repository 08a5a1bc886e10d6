//! Materials, with their textures and samplers.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};
use glam::{Affine2, Vec3, Vec4};
use gltf::json::extensions::texture::TextureTransform;
use gltf::json::material::AlphaMode;
use gltf::json::texture::{Info, MagFilter, MinFilter, WrappingMode};
use gltf::json::{self, Index, Root, Value};
use serde::Deserialize;

use super::baking::{Baker, Encoding, Property};
use super::container::Asset;
use super::conversion::Conversion;
use super::{Notes, Progress, extension, images, item, known, limits};
use crate::scene::{Alpha, Material, Sampler, Scene, Shading, TextureUse, Wrap};

/// What a material reads of a primitive.
#[derive(Clone, Copy)]
pub struct Inputs {
    /// Which of the file's UV sets a vertex holds as its two.
    pub uv_sets: [u32; 2],
    /// The material is blended only because it is glass, so the alpha of vertex colours means nothing.
    pub ignores_alpha: bool,
}

impl Default for Inputs {
    fn default() -> Self {
        Self { uv_sets: [0, 1], ignores_alpha: false }
    }
}

/// Adds the file's materials followed by the default one, and the textures of those that are drawn.
pub fn add(
    asset: &Asset,
    drawn: &HashSet<usize>,
    scene: &mut Scene,
    notes: &mut Notes,
    progress: Progress,
) -> Result<Vec<Inputs>> {
    let root = &asset.root;
    let mut reader = Reader { root, notes, drawn: false, images: Vec::new(), places: HashMap::new() };
    let mut read = Vec::new();
    for (index, source) in root.materials.iter().enumerate() {
        reader.drawn = drawn.contains(&index);
        read.push(reader.material(source).with_context(|| format!("material {index}"))?);
    }
    let mut baker = Baker::new(images::decode(asset, &reader.images, progress)?);
    let mut inputs = Vec::new();
    for (index, (mut material, conversion)) in read.into_iter().enumerate() {
        let alpha = material.alpha;
        if let Some(conversion) = conversion {
            conversion.apply(&mut material, &mut baker).with_context(|| format!("material {index}"))?;
        }
        inputs.push(Inputs { uv_sets: choose_uv_sets(&mut material, notes), ignores_alpha: material.alpha != alpha });
        scene.materials.push(material);
    }
    scene.materials.push(Material::default());
    scene.textures = baker.finish(&mut scene.materials);
    Ok(inputs)
}

/// A material's five textures, the most visible first.
pub fn maps(material: &mut Material) -> [&mut Option<TextureUse>; 5] {
    [
        &mut material.base_texture,
        &mut material.emissive_texture,
        &mut material.normal_texture,
        &mut material.metallic_roughness_texture,
        &mut material.occlusion_texture,
    ]
}

/// Gives the file's UV sets that the textures follow a place among a vertex's two. The first two keep their own.
fn choose_uv_sets(material: &mut Material, notes: &mut Notes) -> [u32; 2] {
    let mut places = [0, 1].map(|set| material.textures().iter().flatten().any(|map| map.uv_set == set).then_some(set));
    for slot in maps(material) {
        let Some(map) = slot else { continue };
        let find = |set| places.iter().position(|&place| place == set);
        if let Some(place) = find(Some(map.uv_set)).or(find(None)) {
            places[place] = Some(std::mem::replace(&mut map.uv_set, place as u32));
        } else {
            notes.insert("Where a material uses more than two UV sets, textures on the others are left out.".into());
            *slot = None;
        }
    }
    [places[0].unwrap_or(0), places[1].unwrap_or(1)]
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SpecularGlossiness {
    diffuse_factor: Option<Vec4>,
    diffuse_texture: Option<Info>,
    specular_factor: Option<Vec3>,
    glossiness_factor: Option<f32>,
    specular_glossiness_texture: Option<Info>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Transmission {
    transmission_factor: f32,
    transmission_texture: Option<Info>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Volume {
    thickness_factor: f32,
    attenuation_distance: Option<f32>,
    attenuation_color: Option<Vec3>,
}

impl Volume {
    /// What it leaves of white light. The true thickness varies over the surface and with the node's scale, so the
    /// tint is never made deeper than the colour that the artist chose.
    fn tint(&self) -> Vec3 {
        let distance = self.attenuation_distance.filter(|&distance| distance > 0.0 && distance.is_finite());
        let depth = distance.map_or(0.0, |distance| (self.thickness_factor / distance).clamp(0.0, 1.0));
        self.attenuation_color.unwrap_or(Vec3::ONE).saturate().powf(depth)
    }
}

/// A texture's image in a format that needs an extension.
#[derive(Deserialize)]
struct Alternative {
    source: Option<Index<json::Image>>,
}

struct Reader<'a> {
    root: &'a Root,
    notes: &'a mut Notes,
    /// Whether the material being read is drawn. If not, its textures do not matter.
    drawn: bool,
    /// What the texture indices stand for.
    images: Vec<Index<json::Image>>,
    places: HashMap<usize, usize>,
}

impl Reader<'_> {
    fn material(&mut self, source: &json::Material) -> Result<(Material, Option<Conversion>)> {
        let (pbr, extensions) = (&source.pbr_metallic_roughness, source.extensions.as_ref());
        let strength =
            extensions.and_then(|all| all.emissive_strength.as_ref()).map_or(1.0, |it| it.emissive_strength.0);
        let mut material = Material {
            base_color: Vec4::from(pbr.base_color_factor.0).max(Vec4::ZERO),
            metallic: pbr.metallic_factor.0.clamp(0.0, 1.0),
            roughness: pbr.roughness_factor.0.clamp(0.0, 1.0),
            emissive: (Vec3::from(source.emissive_factor.0) * strength).max(Vec3::ZERO),
            alpha: match known(source.alpha_mode, "alphaMode")? {
                AlphaMode::Opaque => Alpha::Opaque,
                AlphaMode::Mask => Alpha::Mask(source.alpha_cutoff.unwrap_or_default().0.clamp(0.0, 2.0)),
                AlphaMode::Blend => Alpha::Blend,
            },
            double_sided: source.double_sided,
            ..Material::default()
        };
        let conversion = if extensions.is_some_and(|all| all.unlit.is_some()) {
            (material.shading, material.emissive) = (Shading::Unlit, Vec3::ZERO);
            material.base_texture = self.plain_texture(&pbr.base_color_texture)?;
            None
        } else {
            let conversion = self.add_reflectance(source, &mut material)?;
            self.add_lit_textures(source, &mut material)?;
            conversion
        };
        limits::check_numbers(&material.base_color.to_array(), "its base colour")?;
        limits::check_numbers(&material.emissive.extend(material.normal_scale).to_array(), "a factor")?;
        Ok((material, conversion))
    }

    /// Reads what decides a lit material's diffuse and specular colours.
    fn add_reflectance(&mut self, source: &json::Material, material: &mut Material) -> Result<Option<Conversion>> {
        let (pbr, others) = (&source.pbr_metallic_roughness, source.extensions.as_ref().map(|all| &all.others));
        if let Some(it) = extension::<SpecularGlossiness>(others, "KHR_materials_pbrSpecularGlossiness")? {
            material.base_color = it.diffuse_factor.unwrap_or(Vec4::ONE).saturate();
            material.base_texture = self.plain_texture(&it.diffuse_texture)?;
            let factor = it.specular_factor.unwrap_or(Vec3::ONE).extend(it.glossiness_factor.unwrap_or(1.0)).saturate();
            let map = self.plain_texture(&it.specular_glossiness_texture)?;
            return Ok(Some(Conversion::SpecularGlossiness(Property { factor, map, encoding: Encoding::Srgb })));
        }
        material.base_texture = self.plain_texture(&pbr.base_color_texture)?;
        material.metallic_roughness_texture = self.plain_texture(&pbr.metallic_roughness_texture)?;
        let glass: Transmission = extension(others, "KHR_materials_transmission")?.unwrap_or_default();
        let all_metal = material.metallic == 1.0 && material.metallic_roughness_texture.is_none();
        if glass.transmission_factor <= 0.0 || all_metal {
            return Ok(None);
        }
        let (factor, map) = (glass.transmission_factor.min(1.0), self.plain_texture(&glass.transmission_texture)?);
        let volume: Volume = extension(others, "KHR_materials_volume")?.unwrap_or_default();
        material.base_color *= Vec3::ONE.lerp(volume.tint(), factor).extend(1.0);
        Ok(Some(Conversion::Glass(Property { factor: Vec4::splat(factor), map, encoding: Encoding::Linear })))
    }

    fn add_lit_textures(&mut self, source: &json::Material, material: &mut Material) -> Result<()> {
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
        if !self.drawn {
            return Ok(None);
        }
        let source = item(&self.root.textures, index, "texture")?;
        let uv_set = transform.and_then(|transform| transform.tex_coord).unwrap_or(uv_set);
        let Some(image) = image(source).with_context(|| format!("texture {index}"))? else {
            self.notes.insert("Textures with no PNG, JPEG, WebP or KTX2 image are left out.".into());
            return Ok(None);
        };
        // With v running down, glTF's anticlockwise angle is a negative one.
        let transform = transform.map_or(Affine2::IDENTITY, |it| {
            Affine2::from_scale_angle_translation(it.scale.0.into(), -it.rotation.0, it.offset.0.into())
        });
        limits::check_numbers(&transform.to_cols_array(), "a texture transform")?;
        let sampler = source.sampler.map(|index| {
            sampler(item(&self.root.samplers, index, "sampler")?).with_context(|| format!("sampler {index}"))
        });
        let texture = *self.places.entry(image.value()).or_insert_with(|| {
            self.images.push(image);
            self.images.len() - 1
        });
        Ok(Some(TextureUse { texture, sampler: sampler.transpose()?.unwrap_or_default(), uv_set, transform }))
    }
}

/// The schema leaves the transform of normal and occlusion textures as plain JSON.
fn untyped_transform(extensions: Option<&serde_json::Map<String, Value>>) -> Result<Option<TextureTransform>> {
    extension(extensions, "KHR_texture_transform")
}

/// A texture's PNG or JPEG, which has lost the least, or else its WebP or KTX2.
fn image(texture: &json::Texture) -> Result<Option<Index<json::Image>>> {
    // The schema marks an absent source with the greatest index.
    let mut image = Some(texture.source).filter(|source| source.value() != u32::MAX as usize);
    for name in ["EXT_texture_webp", "KHR_texture_basisu"] {
        let alternative: Option<Alternative> = extension(texture.extensions.as_ref().map(|all| &all.others), name)?;
        image = image.or(alternative.and_then(|alternative| alternative.source));
    }
    Ok(image)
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
