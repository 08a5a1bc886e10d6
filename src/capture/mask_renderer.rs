//! Draws many alphas at once, each in a tile of its own, and reads back the masks that they became.

use anyhow::Result;
use ash::vk::ImageUsageFlags as Usage;
use glam::UVec2;

use super::MaskSource;
use crate::caps::{Format, Gpu};
use crate::features::alpha_to_coverage::{self, AlphaPattern};
use crate::gpu::{
    Attachment, Binding, Blend, Buffer, ColorTarget, Commands, Graphics, Image, ImageDesc, Layout, Load, Memory, Pass,
    Pipeline, Region, Use,
};
use crate::refuse;
use crate::shaders::{
    CAPTURE_MASKS_COMP, CAPTURE_TILES_FRAG, RENDER_FULLSCREEN_VERT, capture_masks_comp, capture_tiles_frag,
};

/// The image's width and height.
const SIDE: u32 = 256;
/// A driver may round alpha to the attachment's precision first, so this is the format that modes use by default.
const FORMAT: Format = Format::Rgba16f;

/// A device, ready to turn alphas into masks at one sample count.
pub struct MaskRenderer {
    commands: Commands,
    image: Image,
    masks: Buffer,
    native: Pipeline,
    replay: Pipeline,
    gather: Pipeline,
}

impl MaskRenderer {
    /// Refuses a count that the device lacks, since there is then no pattern of its own to record.
    pub fn new(gpu: &Gpu, samples: u32) -> Result<Self> {
        let offered = gpu.caps.counts(FORMAT) & vec![1, 2, 4, 8, 16].into();
        if !offered.has(samples) {
            let device = &gpu.caps.device.name;
            refuse!("{device} has no alpha-to-coverage at {samples} samples; choose --samples from {offered}");
        }
        let device = gpu.open(&Default::default(), &[])?;
        let layout = Layout::new(&device, &[capture_tiles_frag::SET0])?;
        let pipeline = |replays: bool| {
            let fragment = CAPTURE_TILES_FRAG.select(&[("REPLAY", replays)]);
            let mut desc = Graphics::new("capture", RENDER_FULLSCREEN_VERT.plain(), Some(fragment));
            desc.colors.push(ColorTarget { format: FORMAT.vk(), blend: Blend::Replace });
            desc.multisample.samples = samples;
            if !replays {
                alpha_to_coverage::apply(&mut desc, false);
            }
            Pipeline::graphics(&device, &layout, &desc)
        };
        let desc = ImageDesc::new("tiles", UVec2::splat(SIDE), FORMAT.vk(), Usage::COLOR_ATTACHMENT | Usage::SAMPLED);
        let gather = CAPTURE_MASKS_COMP.select(&[("MULTISAMPLED", samples > 1)]);
        Ok(Self {
            commands: Commands::new(&device)?,
            image: Image::new(&device, ImageDesc { samples, ..desc })?,
            masks: Buffer::new(&device, "masks", u64::from(SIDE * SIDE * u32::BITS / 8), Memory::GpuToCpu)?,
            native: pipeline(false)?,
            replay: pipeline(true)?,
            gather: Pipeline::compute(&device, gather, &Vec::new())?,
        })
    }

    /// Draws as many alphas as fit in the image, and returns the mask of each pixel in the rows that they take.
    fn draw(&mut self, alphas: &[f32], tile: UVec2, replayed: Option<&AlphaPattern>) -> Result<Vec<u32>> {
        let used = UVec2::new(SIDE, (alphas.len() as u32).div_ceil(SIDE / tile.x) * tile.y);
        let pipeline = if replayed.is_some() { &self.replay } else { &self.native };
        self.commands.run(|commands| {
            let words = replayed.map(AlphaPattern::words).unwrap_or_default();
            let (alphas_slice, pattern) = (commands.upload(alphas)?, commands.upload(&words)?);
            let inputs =
                capture_tiles_frag::Set0 { alphas: Binding::Input(&alphas_slice), pattern: Binding::Input(&pattern) };
            let set = commands.descriptors(pipeline.layout(), 0, &inputs.in_order())?;
            let target = Attachment::new(&self.image, Load::Color([0.0; 4]));
            commands.render(
                &Pass { area: Region::whole(used), ..Pass::new(self.image.size(), vec![target]) },
                |commands| {
                    commands.bind(pipeline);
                    commands.bind_sets(pipeline, 0, &[set]);
                    commands.push(pipeline, &[tile.x, tile.y, SIDE / tile.x, alphas.len() as u32]);
                    commands.draw(0..3, 0..1);
                },
            );
            let set = capture_masks_comp::Set0 {
                source: Binding::Texture(&self.image),
                masks: Binding::Buffer(&self.masks.whole()),
            };
            commands.dispatch(&self.gather, &set.in_order(), &[SIDE, self.image.desc().samples], used)?;
            commands.use_buffer(&self.masks, Use::Host);
            Ok(())
        })?;
        Ok(self.masks.read(used.element_product() as usize))
    }
}

impl MaskSource for MaskRenderer {
    fn samples(&self) -> u32 {
        self.image.desc().samples
    }

    fn masks(&mut self, alphas: &[f32], tile: UVec2, replayed: Option<&AlphaPattern>) -> Result<Vec<Vec<u32>>> {
        let grid = SIDE / tile;
        let mut tiles = Vec::with_capacity(alphas.len());
        for batch in alphas.chunks(grid.element_product() as usize) {
            let image = self.draw(batch, tile, replayed)?;
            tiles.extend((0..batch.len() as u32).map(|index| {
                let corner = UVec2::new(index % grid.x, index / grid.x) * tile;
                let row = |y: u32| &image[((corner.y + y) * SIDE + corner.x) as usize..][..tile.x as usize];
                Vec::from_iter((0..tile.y).map(row)).concat()
            }));
        }
        Ok(tiles)
    }
}
