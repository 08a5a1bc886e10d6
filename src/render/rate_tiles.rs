//! The image that gives each tile its shading rate.

use std::sync::Arc;

use anyhow::Result;
use ash::vk::{self, ImageUsageFlags as Usage};
use glam::{UVec2, Vec2};

use crate::features::{density_map, shading_rate};
use crate::gpu::{Binding, Buffer, Chain, Commands, Device, Image, ImageDesc, Memory, Pipeline, Slice, Use};
use crate::mode::{RateSource, RateVia};
use crate::plan::Drawing;
use crate::shaders::{self, render_rate_tiles_comp as shader};

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Grid {
    tiles: UVec2,
    tile_size: Vec2,
    pixel_size: Vec2,
    has_last_picture: u32,
}

#[derive(Clone)]
pub(super) struct RateTiles {
    image: Image,
    packed: Slice,
    blank: Image,
    pipeline: Pipeline,
    grid: Grid,
    via: Option<RateVia>,
    tile: UVec2,
}

/// The image of a drawing that has tiles.
pub fn describe_rate_tiles(drawing: &Drawing) -> Option<ImageDesc> {
    let tile = drawing.rates.as_ref().filter(|rates| rates.tiles.is_some())?.tile;
    let (format, usage) = match drawing.driver().rates {
        None => (vk::Format::R8_UINT, Usage::SAMPLED),
        Some(RateVia::Khr | RateVia::Image) => (vk::Format::R8_UINT, Usage::SAMPLED | shading_rate::ATTACHMENT_USAGE),
        Some(RateVia::Density) => (vk::Format::R8G8_UNORM, density_map::USAGE),
    };
    Some(ImageDesc::new("rate tiles", (drawing.size + tile - 1) / tile, format, usage | Usage::TRANSFER_DST))
}

impl RateTiles {
    /// `None` for a drawing without tiles.
    pub fn new(device: &Arc<Device>, drawing: &Drawing) -> Result<Option<Self>> {
        let (Some(rates), Some(desc)) = (&drawing.rates, describe_rate_tiles(drawing)) else { return Ok(None) };
        let (size, via, tiles) = (drawing.size, drawing.driver().rates, desc.size);
        let densities = via == Some(RateVia::Density);
        let constants = shader::Constants { by_content: rates.tiles == Some(RateSource::Content), densities };
        let (pixel_size, bytes) = (1.0 / size.as_vec2(), (2 * u64::from(tiles.element_product())).next_multiple_of(4));
        Ok(Some(Self {
            image: Image::new(device, desc)?,
            packed: Buffer::new(device, "rate tiles", bytes, Memory::GpuOnly)?.whole(),
            blank: Image::new(device, ImageDesc::storage("blank", UVec2::ONE, vk::Format::R8G8B8A8_UNORM))?,
            pipeline: Pipeline::compute(device, shaders::RENDER_RATE_TILES_COMP.plain(), &constants.named())?,
            grid: Grid { tiles, tile_size: rates.tile.as_vec2() * pixel_size, pixel_size, has_last_picture: 0 },
            via,
            tile: rates.tile,
        }))
    }

    pub fn update(&self, commands: &mut Commands, last_picture: Option<&Image>) -> Result<()> {
        commands.timed("rate tiles", |commands| {
            let grid = Grid { has_last_picture: last_picture.is_some().into(), ..self.grid };
            commands.fill_buffer(&self.packed.buffer, 0);
            let last_picture = Binding::Texture(last_picture.unwrap_or(&self.blank));
            let set = shader::Set0 { last_picture, tiles: Binding::Buffer(&self.packed) };
            commands.dispatch(&self.pipeline, &set.in_order(), &grid, grid.tiles)?;
            commands.copy_to_image(&self.packed, &self.image, 0);
            Ok(())
        })
    }

    /// These tiles, to be read as another's are, if they can be.
    pub fn standing_in_for(&self, other: &Self) -> Option<Self> {
        let readable = self.via == other.via || (other.via.is_none() && self.via != Some(RateVia::Density));
        (readable && self.tile == other.tile).then(|| Self { via: other.via, ..self.clone() })
    }

    /// The image, if shaders are to read it.
    pub fn for_shaders(&self) -> Option<&Image> {
        self.via.is_none().then_some(&self.image)
    }

    /// Hands the image to the rasterizer, if that is to read it. Call it just before the pass.
    pub fn attach(&self, commands: &mut Commands, pass: &mut Chain) -> Result<()> {
        match self.via {
            None => {}
            Some(RateVia::Khr) => shading_rate::attach(commands, pass, &self.image, self.tile),
            Some(RateVia::Image) => {
                commands.use_image(&self.image, Use::ShadingRate);
                crate::features::rate_image::bind(commands, &self.image);
            }
            Some(RateVia::Density) => density_map::attach(commands, pass, &self.image)?,
        }
        Ok(())
    }
}
