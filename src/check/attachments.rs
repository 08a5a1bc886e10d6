//! An experiment's images, and the passes over them.

use anyhow::{Context, Result};
use ash::vk::{self, ImageUsageFlags as Usage, ResolveModeFlags};
use glam::UVec2;

use super::experiment::{Between, Experiment, Resolve, Tiles};
use super::model::{self, BACKGROUND, FAR};
use super::pipeline;
use crate::caps::{Caps, Format};
use crate::features::{density_map, resolve, sample_locations, shading_rate};
use crate::gpu::{Attachment, Commands, Image, ImageDesc, Load, Pass, Use};

/// An attachment, and the image that it is resolved to.
pub struct AttachedImage {
    pub format: Format,
    pub image: Image,
    pub resolved: Option<Image>,
}

/// Every image of an experiment.
pub struct Attachments {
    pub color: Option<AttachedImage>,
    pub depth_stencil: Option<AttachedImage>,
    /// The image of tiles, and the size of one.
    pub tiles: Option<(Image, UVec2)>,
}

impl AttachedImage {
    fn new(commands: &Commands, caps: &Caps, experiment: &Experiment, format: Format) -> Result<Self> {
        let is_color = !format.is_depth_stencil();
        let usage = format.attachment_usage() | Usage::SAMPLED;
        let single = ImageDesc::new("check target", UVec2::splat(experiment.side), format.vk(), usage);
        let mut desc =
            ImageDesc { samples: if is_color { experiment.color_samples } else { experiment.samples }, ..single };
        if !caps.counts(format).has(desc.samples) {
            desc.usage = format.attachment_usage();
        }
        let resolved = match experiment.resolve {
            Some(Resolve::InPass) if is_color => Some(single),
            Some(Resolve::DepthStencil(_)) if !is_color => Some(single),
            Some(Resolve::Transient) => {
                desc.usage = format.attachment_usage() | Usage::TRANSIENT_ATTACHMENT;
                is_color.then_some(single)
            }
            Some(Resolve::Command) if is_color => {
                desc.usage |= Usage::TRANSFER_SRC;
                Some(ImageDesc { usage: usage | Usage::TRANSFER_DST, ..single })
            }
            Some(Resolve::SingleSampled) => {
                desc = ImageDesc { flags: resolve::SINGLE_SAMPLED_FLAGS, ..single };
                None
            }
            _ => None,
        };
        let locations = experiment.draws[0].locations.as_ref().filter(|_| !is_color);
        if locations.is_some() {
            desc.flags |= sample_locations::DEPTH_FLAGS;
        }
        let image = Image::new(commands.device(), desc)?;
        if let Some(positions) = locations {
            sample_locations::remember_pattern(&image, &pipeline::pattern(positions));
        }
        Ok(Self { format, image, resolved: resolved.map(|desc| Image::new(commands.device(), desc)).transpose()? })
    }

    /// The image that holds the experiment's result, if a shader can read it.
    pub fn readable(&self) -> Option<&Image> {
        Some(self.resolved.as_ref().unwrap_or(&self.image)).filter(|image| image.desc().usage.contains(Usage::SAMPLED))
    }

    fn attachment(&self, experiment: &Experiment, load: Load) -> Attachment<'_> {
        let averages = !self.format.is_depth_stencil() && self.format != Format::R16Uint;
        let usual = if averages { ResolveModeFlags::AVERAGE } else { ResolveModeFlags::SAMPLE_ZERO };
        let resolve = match (experiment.resolve, &self.resolved) {
            (Some(Resolve::SingleSampled), _) => Some((usual, None)),
            (Some(Resolve::Command), _) | (_, None) => None,
            (Some(Resolve::DepthStencil(mode)), Some(image)) => Some((resolve::flag(mode), Some(image))),
            (_, Some(image)) => Some((usual, Some(image))),
        };
        Attachment {
            resolve,
            store: experiment.resolve != Some(Resolve::Transient),
            ..Attachment::new(&self.image, load)
        }
    }
}

impl Attachments {
    /// Creates the images, and fills the one of tiles.
    pub fn new(commands: &mut Commands, caps: &Caps, experiment: &Experiment) -> Result<Self> {
        let target = |format: Option<Format>| {
            format.map(|format| AttachedImage::new(commands, caps, experiment, format)).transpose()
        };
        Ok(Self {
            color: target(experiment.color)?,
            depth_stencil: target(experiment.depth_stencil)?,
            tiles: experiment
                .tiles
                .as_ref()
                .map(|tiles| tile_image(commands, caps, experiment.side, tiles))
                .transpose()?,
        })
    }

    /// Readies the images for a pass, which is the experiment's `first` or a later one.
    pub fn pass(&self, commands: &mut Commands, experiment: &Experiment, first: bool) -> Result<Pass<'_>> {
        let color_load = if first { Load::Color(BACKGROUND) } else { Load::Keep };
        let depth_load = if first || experiment.between == Between::ClearDepth { Load::Depth(FAR) } else { Load::Keep };
        let colors = self.color.iter().map(|target| target.attachment(experiment, color_load)).collect();
        let mut pass = Pass::new(UVec2::splat(experiment.side), colors);
        if let Some(target) = &self.depth_stencil {
            if !first {
                commands.use_image(&target.image, Use::Read);
            }
            pass.depth_stencil = Some(target.attachment(experiment, depth_load));
        }
        if experiment.resolve == Some(Resolve::SingleSampled) {
            resolve::render_to_single_sampled(&mut pass.chain, experiment.samples);
        }
        match experiment.tiles.as_ref().zip(self.tiles.as_ref()) {
            Some((Tiles::Attachment(_), (image, tile))) => {
                shading_rate::attach(commands, &mut pass.chain, image, *tile)
            }
            Some((Tiles::Palette(_), (image, _))) => commands.use_image(image, Use::ShadingRate),
            Some((Tiles::HalfDensity, (image, _))) => density_map::attach(commands, &mut pass.chain, image)?,
            None => {}
        }
        Ok(pass)
    }
}

/// The pixels that one texel of an image of tiles stands for.
pub fn tile_size(caps: &Caps, tiles: &Tiles) -> Result<UVec2> {
    let size = match tiles {
        Tiles::Attachment(_) => caps.rates.tile,
        Tiles::Palette(_) => Some(caps.rate_image_tile),
        Tiles::HalfDensity => Some(caps.density_tile),
    };
    size.filter(|size| size.min_element() > 0).context("the driver reports a tile size of zero")
}

fn tile_image(commands: &mut Commands, caps: &Caps, side: u32, tiles: &Tiles) -> Result<(Image, UVec2)> {
    let tile = tile_size(caps, tiles)?;
    let size = tile.map(|extent| side.div_ceil(extent));
    let places = model::pixels(0..size.max_element()).filter(|place| place.cmplt(size).all());
    let (format, usage, texels): (_, _, Vec<u8>) = match tiles {
        Tiles::Attachment(rates) => {
            let codes = places.map(|place| rates[Tiles::index(place, rates.len())].code() as u8);
            (vk::Format::R8_UINT, shading_rate::ATTACHMENT_USAGE, codes.collect())
        }
        Tiles::Palette(rates) => {
            let indices = places.map(|place| Tiles::index(place, rates.len()) as u8);
            (vk::Format::R8_UINT, Usage::SHADING_RATE_IMAGE_NV, indices.collect())
        }
        Tiles::HalfDensity => (vk::Format::R8G8_UNORM, density_map::USAGE, places.flat_map(|_| [127; 2]).collect()),
    };
    let image =
        Image::new(commands.device(), ImageDesc::new("check tiles", size, format, usage | Usage::TRANSFER_DST))?;
    commands.write_image(&image, 0, &texels)?;
    Ok((image, tile))
}
