//! Computes a texture from others, texel by texel.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use glam::{UVec2, Vec2, Vec4, uvec2};
use image::{Rgba, RgbaImage, imageops};
use rayon::prelude::*;

use super::limits;
use crate::scene::{Material, Texture, TextureUse, color};

/// An average is taken over this many texels each way.
const AVERAGED: u32 = 16;

/// How RGB is stored. Alpha is always linear.
#[derive(Clone, Copy, Debug)]
pub enum Encoding {
    Srgb,
    Linear,
}

/// A property of a material: a factor, times a texture if there is one.
#[derive(Clone, Copy, Debug)]
pub struct Property {
    pub factor: Vec4,
    pub map: Option<TextureUse>,
    pub encoding: Encoding,
}

impl Property {
    fn value(&self, texel: Rgba<u8>) -> Vec4 {
        let plain = Vec4::from(texel.0.map(f32::from)) / 255.0;
        let linear = |channel: usize| color::TO_LINEAR[usize::from(texel[channel])];
        match self.encoding {
            Encoding::Srgb => self.factor * Vec4::new(linear(0), linear(1), linear(2), plain.w),
            Encoding::Linear => self.factor * plain,
        }
    }

    /// Its value at a texel of an image of `size` that lies over `image`.
    fn at(&self, image: &RgbaImage, texel: UVec2, size: UVec2) -> Vec4 {
        if size == image.dimensions().into() {
            return self.value(image[texel.into()]);
        }
        let Vec2 { x: u, y: v } = (texel.as_vec2() + 0.5) / size.as_vec2();
        imageops::sample_bilinear(image, u, v).map_or(self.factor, |texel| self.value(texel))
    }

    fn average(&self, textures: &[Texture]) -> Vec4 {
        let Some(map) = self.map else { return self.factor };
        let texels = (0..AVERAGED * AVERAGED).map(|i| uvec2(i % AVERAGED, i / AVERAGED));
        let values = texels.map(|texel| self.at(&textures[map.texture].image, texel, UVec2::splat(AVERAGED)));
        values.sum::<Vec4>() / (AVERAGED * AVERAGED) as f32
    }
}

pub struct Baker {
    textures: Vec<Texture>,
    texels: u64,
    /// By a description of each, since many materials may ask for the same.
    baked: HashMap<String, usize>,
}

impl Baker {
    pub fn new(textures: Vec<Texture>) -> Self {
        let texels = textures.iter().map(|texture| texture.image.len() as u64 / 4).sum();
        Self { textures, texels, baked: HashMap::new() }
    }

    /// The property that `formula`, which `name` tells from all others, makes of the inputs.
    ///
    /// Its texture is laid out as that of input `leader`, or else as the first. One that is laid out differently counts
    /// with its average.
    pub fn bake<const N: usize>(
        &mut self,
        name: &str,
        (inputs, leader): ([Property; N], usize),
        encoding: Encoding,
        formula: impl Fn([Vec4; N]) -> Vec4 + Sync,
    ) -> Result<Property> {
        let Some(layout) = inputs[leader].map.or(inputs.iter().find_map(|input| input.map)) else {
            return Ok(Property { factor: formula(inputs.map(|input| input.factor)), map: None, encoding });
        };
        let key = format!("{name} {inputs:?}");
        if !self.baked.contains_key(&key) {
            let image = self.image(inputs, layout, |values| encoding.texel(formula(values)))?;
            self.baked.insert(key.clone(), self.textures.len());
            self.textures.push(Texture { image: Arc::new(image) });
        }
        Ok(Property { factor: Vec4::ONE, map: Some(TextureUse { texture: self.baked[&key], ..layout }), encoding })
    }

    fn image<const N: usize>(
        &mut self,
        inputs: [Property; N],
        layout: TextureUse,
        texel: impl Fn([Vec4; N]) -> [u8; 4] + Sync,
    ) -> Result<RgbaImage> {
        let aligned = |map: &TextureUse| (map.uv_set, map.transform) == (layout.uv_set, layout.transform);
        let images = inputs.map(|input| input.map.filter(aligned).map(|map| &*self.textures[map.texture].image));
        let size = images.iter().flatten().fold(UVec2::ONE, |size, image| size.max(image.dimensions().into()));
        self.texels += size.as_u64vec2().element_product();
        limits::TEXELS.check(self.texels)?;
        let averages = inputs.map(|input| input.average(&self.textures));
        let mut baked = RgbaImage::new(size.x, size.y);
        baked.par_chunks_mut(4 * size.x as usize).enumerate().for_each(|(y, row)| {
            for (x, target) in (0..).zip(row.as_chunks_mut().0) {
                let value = |i: usize| images[i].map_or(averages[i], |it| inputs[i].at(it, uvec2(x, y as u32), size));
                *target = texel(std::array::from_fn(value));
            }
        });
        Ok(baked)
    }

    /// The textures that the materials still use, which are renumbered to match.
    pub fn finish(self, materials: &mut [Material]) -> Vec<Texture> {
        let (mut kept, mut places) = (Vec::new(), HashMap::new());
        for map in materials.iter_mut().flat_map(super::materials::maps).flatten() {
            map.texture = *places.entry(map.texture).or_insert_with(|| {
                kept.push(self.textures[map.texture].clone());
                kept.len() - 1
            });
        }
        kept
    }
}

impl Encoding {
    fn texel(self, value: Vec4) -> [u8; 4] {
        let stored = match self {
            Self::Srgb => value.truncate().map(color::to_srgb).extend(value.w),
            Self::Linear => value,
        };
        stored.to_array().map(color::byte)
    }
}
