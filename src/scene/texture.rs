//! Images, how they are sampled, and their mip chains.

use std::sync::Arc;

use image::RgbaImage;

/// What happens outside 0..1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// Tiles.
    #[default]
    Repeat,
    /// Tiles, every other copy flipped.
    Mirror,
    /// Extends the border texels.
    Clamp,
}

/// Filtering and wrapping. The default is trilinear, anisotropic and repeating.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sampler {
    /// Magnify without interpolating.
    pub nearest_mag: bool,
    /// Minify without interpolating within a level.
    pub nearest_min: bool,
    /// Take one level rather than blending two.
    pub nearest_mip: bool,
    /// Read only the full-size level.
    pub no_mips: bool,
    /// For u and v.
    pub wrap: [Wrap; 2],
}

/// An 8-bit image. Whether it is sRGB depends on the material slot that reads it.
#[derive(Clone, Debug)]
pub struct Texture {
    /// The full-size level.
    pub image: Arc<RgbaImage>,
}

/// What the texels mean, which decides how smaller levels are made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mips {
    /// sRGB colour, averaged in linear light.
    Color,
    /// The same, weighted by alpha, so that what is clear does not tint what is not.
    Translucent,
    /// The same, with each level's alpha adjusted so that the share of it that passes a cutoff stays constant.
    KeepCoverage {
        /// The least alpha that passes.
        cutoff: f32,
        /// The sampler that will read it.
        sampler: Sampler,
    },
    /// Linear data.
    Data,
    /// Unit normals in RGB. Alpha holds Toksvig's measure of the normals that were averaged: the square root of
    /// what to add to GGX's α², which is 0 where they all agreed.
    Normals,
}

impl Texture {
    /// Every level from the full size down to 1×1, each side halved and rounded down. To keep coverage, the chain
    /// ends before a level too small to hold a share.
    pub fn levels(&self, mips: Mips) -> Vec<RgbaImage> {
        super::mips::chain(&self.image, mips)
    }
}
