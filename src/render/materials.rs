//! Materials and textures on the GPU: one descriptor set each.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use anyhow::Result;
use ash::vk;
use glam::{DVec2, UVec2, Vec4};
use image::{GrayImage, ImageBuffer, Pixel, RgbaImage};

use crate::gpu::{
    self, Binding, Buffer, Commands, DescriptorPool, Device, Image, ImageDesc, Layout, Memory, Slice, Use,
};
use crate::mode::Rate;
use crate::plan::Filtering;
use crate::refuse;
use crate::scene::{Alpha, Material, Mips, Sampler, Scene, TextureUse, Wrap};
use crate::shaders::{material_material_glsl as shader, *};

/// `Material` in `material.glsl`, padded to a size that is a valid uniform offset on every device.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Uniform {
    base_color: Vec4,
    emissive: Vec4,
    pattern_color_metallic: Vec4,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    cutoff: f32,
    rate: u32,
    alignment: [u32; 3],
    uv_transforms: [[Vec4; 3]; 5],
    padding: [Vec4; 12],
}

/// A texture's index, its `Mips` as text, since they hold a float, and whether only its alpha is kept.
type TextureKey = (usize, String, bool);

pub(super) struct Materials {
    pub sets: Vec<vk::DescriptorSet>,
    textures: HashMap<TextureKey, Image>,
    /// What else the sets refer to.
    _held: (DescriptorPool, Arc<Layout>, Buffer, Image, HashMap<Sampler, gpu::Sampler>),
}

impl Materials {
    /// Textures that `others` already have are shared with them.
    pub fn new<'a>(
        device: &Arc<Device>,
        scene: &Scene,
        filtering: Filtering,
        others: impl Iterator<Item = &'a Self>,
    ) -> Result<Self> {
        let mut commands = Commands::new(device)?;
        let uniforms = Vec::from_iter(scene.materials.iter().map(uniform));
        let buffer = Buffer::new(device, "materials", size_of_val(&*uniforms) as u64, Memory::GpuOnly)?;
        commands.run(|commands| {
            let source = commands.upload(&uniforms)?;
            commands.copy_buffer(&source, &buffer, 0);
            commands.use_buffer(&buffer, Use::Read);
            Ok(())
        })?;
        // For the textures that a material lacks. It is never read.
        let blank = upload(&mut commands, &[RgbaImage::new(1, 1)], vk::Format::R8G8B8A8_UNORM)?;
        let (layout, mut pool) = (Layout::new(device, &[shader::SET1])?, DescriptorPool::new(device));
        let mut textures = HashMap::from_iter(others.flat_map(|other| other.textures.clone()));
        let (mut samplers, mut sets) = (HashMap::new(), Vec::new());

        let vertex_alphas = mean_vertex_alphas(scene, filtering);
        for (index, material) in (0..).zip(&scene.materials) {
            let mut chosen = Vec::new();
            for source in sources(material, vertex_alphas[index as usize], filtering) {
                let Some(source) = source else {
                    chosen.push(None);
                    continue;
                };
                if let Entry::Vacant(entry) = samplers.entry(source.sampler) {
                    entry.insert(create_sampler(device, source.sampler, !filtering.trilinear)?);
                }
                let image = match textures.entry((source.texture, format!("{:?}", source.mips), source.alpha_only)) {
                    Entry::Occupied(entry) => entry.into_mut(),
                    Entry::Vacant(entry) => entry.insert(source.upload(&mut commands, scene)?),
                };
                chosen.push(Some((image.clone(), source.sampler)));
            }
            let size = size_of::<Uniform>() as u64;
            let uniform = Slice { buffer: buffer.clone(), offset: index * size, size };
            let texture = |map: u32| match &chosen[map as usize] {
                Some((image, sampler)) => Binding::Sampled(image, &samplers[sampler]),
                None => Binding::Texture(&blank),
            };
            let set = shader::Set1 {
                material: Binding::Uniform(&uniform),
                base_texture: texture(BASE_MAP),
                metallic_roughness_texture: texture(METALLIC_ROUGHNESS_MAP),
                normal_texture: texture(NORMAL_MAP),
                occlusion_texture: texture(OCCLUSION_MAP),
                emissive_texture: texture(EMISSIVE_MAP),
                alpha_texture: texture(chosen.len() as u32 - 1),
            };
            sets.push(pool.allocate(&layout, 0, &set.in_order())?);
        }
        Ok(Self { sets, textures, _held: (pool, layout, buffer, blank, samplers) })
    }
}

/// A little under the material's, since alpha that equals it passes, and interpolation may round that down.
fn cutoff(material: &Material) -> f32 {
    match material.alpha {
        Alpha::Mask(cutoff) if cutoff <= 0.0 => -1.0,
        Alpha::Mask(cutoff) => cutoff * (1.0 - 1.0 / 4096.0),
        Alpha::Opaque | Alpha::Blend => 0.5,
    }
}

/// For each material. Only mips that keep coverage need them.
fn mean_vertex_alphas(scene: &Scene, filtering: Filtering) -> Vec<f32> {
    let mut sums = vec![DVec2::ZERO; scene.materials.len()];
    for mesh in scene.meshes.iter().filter(|_| filtering.coverage_mips) {
        sums[mesh.material] +=
            mesh.vertices.iter().map(|vertex| DVec2::new(vertex.color[3].into(), 1.0)).sum::<DVec2>();
    }
    sums.iter().map(|sum| if sum.y > 0.0 { (sum.x / sum.y) as f32 } else { 1.0 }).collect()
}

/// What fills one of a material's texture slots.
#[derive(Clone, Copy)]
struct Source {
    texture: usize,
    sampler: Sampler,
    mips: Mips,
    alpha_only: bool,
}

impl Source {
    fn upload(&self, commands: &mut Commands, scene: &Scene) -> Result<Image> {
        let levels = scene.textures[self.texture].levels(self.mips);
        let alpha =
            |level: &RgbaImage| GrayImage::from_fn(level.width(), level.height(), |x, y| [level[(x, y)][3]].into());
        match self.mips {
            _ if self.alpha_only => upload(commands, &Vec::from_iter(levels.iter().map(alpha)), vk::Format::R8_UNORM),
            Mips::Color | Mips::Translucent | Mips::KeepCoverage { .. } => {
                upload(commands, &levels, vk::Format::R8G8B8A8_SRGB)
            }
            Mips::Data | Mips::Normals => upload(commands, &levels, vk::Format::R8G8B8A8_UNORM),
        }
    }
}

/// In the order of the `_MAP` constants. The last is the base texture's alpha alone, in the form that is quickest to read.
fn sources(material: &Material, vertex_alpha: f32, filtering: Filtering) -> impl Iterator<Item = Option<Source>> {
    let base = match (material.alpha, material.base_texture) {
        (Alpha::Opaque | Alpha::Mask(..=0.0), _) => Mips::Color,
        (Alpha::Mask(_), Some(TextureUse { sampler, .. })) if filtering.coverage_mips => {
            Mips::KeepCoverage { cutoff: cutoff(material) / (material.base_color.w * vertex_alpha), sampler }
        }
        _ => Mips::Translucent,
    };
    let whole = |(usage, mips): (Option<TextureUse>, Mips)| {
        usage.map(|TextureUse { texture, sampler, .. }| Source { texture, sampler, mips, alpha_only: false })
    };
    let alpha =
        whole((material.base_texture.filter(|_| filtering.alpha_apart && material.alpha != Alpha::Opaque), base))
            .map(|base| Source { sampler: Sampler { nearest_mip: true, ..base.sampler }, alpha_only: true, ..base });
    let mips = [base, Mips::Data, Mips::Normals, Mips::Data, Mips::Color];
    material.textures().into_iter().zip(mips).map(whole).chain([alpha])
}

fn uniform(material: &Material) -> Uniform {
    let rows = |usage: TextureUse| {
        let (matrix, offset) = (usage.transform.matrix2, usage.transform.translation);
        let row = |row: glam::Vec2| {
            if usage.uv_set == 0 { Vec4::new(row.x, row.y, 0.0, 0.0) } else { Vec4::new(0.0, 0.0, row.x, row.y) }
        };
        [row(matrix.row(0)), row(matrix.row(1)), Vec4::new(offset.x, offset.y, 0.0, 0.0)]
    };
    Uniform {
        base_color: material.base_color,
        emissive: material.emissive.extend(0.0),
        pattern_color_metallic: material.pattern_color.extend(material.metallic),
        roughness: material.roughness,
        normal_scale: material.normal_scale,
        occlusion_strength: material.occlusion_strength,
        cutoff: cutoff(material),
        rate: material.rate.map_or(RATE_UNDECIDED, |[width, height]| Rate(width.into(), height.into()).code()),
        uv_transforms: material.textures().map(|usage| usage.map(rows).unwrap_or_default()),
        ..bytemuck::Zeroable::zeroed()
    }
}

fn upload<P: Pixel<Subpixel = u8>>(
    commands: &mut Commands,
    levels: &[ImageBuffer<P, Vec<u8>>],
    format: vk::Format,
) -> Result<Image> {
    let (size, limit) =
        (UVec2::from(levels[0].dimensions()), commands.device().adapter.core.limits.max_image_dimension2_d);
    if size.max_element() > limit {
        refuse!("a texture is {}×{}, and this device allows {limit} a side; make it smaller", size.x, size.y);
    }
    let desc =
        ImageDesc::new("texture", size, format, vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST);
    let image = Image::new(commands.device(), ImageDesc { levels: levels.len() as u32, ..desc })?;
    commands.run(|commands| {
        (0..).zip(levels).try_for_each(|(level, texels)| commands.write_image(&image, level, texels.as_raw()))?;
        commands.use_image(&image, Use::Read);
        Ok(())
    })?;
    Ok(image)
}

fn create_sampler(device: &Arc<Device>, sampler: Sampler, anisotropic: bool) -> Result<gpu::Sampler> {
    const ANISOTROPY: f32 = 8.0;
    let filter = |nearest: bool| if nearest { vk::Filter::NEAREST } else { vk::Filter::LINEAR };
    let [u, v] = sampler.wrap.map(|wrap| match wrap {
        Wrap::Repeat => vk::SamplerAddressMode::REPEAT,
        Wrap::Mirror => vk::SamplerAddressMode::MIRRORED_REPEAT,
        Wrap::Clamp => vk::SamplerAddressMode::CLAMP_TO_EDGE,
    });
    let trilinear = !(sampler.nearest_mag || sampler.nearest_min || sampler.nearest_mip || sampler.no_mips);
    let info = vk::SamplerCreateInfo::default()
        .mag_filter(filter(sampler.nearest_mag))
        .min_filter(filter(sampler.nearest_min))
        .mipmap_mode(if sampler.nearest_mip || sampler.no_mips {
            vk::SamplerMipmapMode::NEAREST
        } else {
            vk::SamplerMipmapMode::LINEAR
        })
        .address_mode_u(u)
        .address_mode_v(v)
        // A quarter rather than 0, so that the minification filter can still be chosen.
        .max_lod(if sampler.no_mips { 0.25 } else { vk::LOD_CLAMP_NONE })
        .anisotropy_enable(anisotropic && trilinear && device.adapter.core_features.sampler_anisotropy != 0)
        .max_anisotropy(ANISOTROPY.min(device.adapter.core.limits.max_sampler_anisotropy));
    gpu::Sampler::new(device, &info)
}
