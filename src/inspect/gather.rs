//! Reading a few pixels of any image back, sample by sample.

use std::sync::Arc;

use anyhow::Result;
use glam::{UVec2, UVec4, Vec4};

use crate::gpu::{Binding, Commands, Device, Image, Pipeline, Region, Use};
use crate::shaders;

/// One sample, as `gather.comp` writes it.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Texel {
    pub value: Vec4,
    shown: UVec4,
}

impl Texel {
    /// What the display would show for it, in sRGB.
    pub fn shown(&self) -> [u8; 3] {
        self.shown.truncate().to_array().map(|channel| channel as u8)
    }

    /// The bytes of a normalised format's red, green and blue.
    pub fn bytes(&self) -> [u8; 3] {
        self.value.truncate().to_array().map(|channel| (channel * 255.0).round() as u8)
    }

    /// The number that those bytes make, lowest first: an ID or a mask.
    pub fn number(&self) -> u32 {
        let [low, middle, high] = self.bytes();
        u32::from_le_bytes([low, middle, high, 0])
    }
}

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Wanted {
    origin: UVec2,
    size: UVec2,
    count: u32,
    tone_map: u32,
}

/// The samples of each pixel of a region, row by row.
pub(super) struct Gathered {
    pub texels: Vec<Texel>,
    count: usize,
}

impl Gathered {
    /// A sample of the region's `place`th pixel, if the image has that many.
    pub fn get(&self, place: usize, sample: u32) -> Option<&Texel> {
        self.texels[place * self.count..][..self.count].get(sample as usize)
    }
}

pub(super) struct Gatherer {
    multisampled: Pipeline,
    layered: Pipeline,
    picture: Pipeline,
}

impl Gatherer {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let build =
            |defines: &[&str]| Pipeline::compute(device, shaders::INSPECT_GATHER_COMP.variant(defines), &Vec::new());
        Ok(Self { multisampled: build(&["MULTISAMPLED"])?, layered: build(&[])?, picture: build(&["PICTURE"])? })
    }

    /// Runs a batch of its own. `tone_map` affects only [`Texel::shown`].
    pub fn read(&self, commands: &mut Commands, image: &Image, region: Region, tone_map: bool) -> Result<Gathered> {
        let (pipeline, count) = match (image.desc().samples, image.desc().layers) {
            (1, None) => (&self.picture, 1),
            (1, Some(layers)) => (&self.layered, layers),
            (samples, _) => (&self.multisampled, samples),
        };
        let total = (region.size.element_product() * count) as usize;
        let bytes = (total * size_of::<Texel>()) as u64;
        let texels = commands.readback(bytes)?;
        let wanted = Wanted { origin: region.origin, size: region.size, count, tone_map: tone_map.into() };
        commands.run(|commands| {
            let set = shaders::inspect_gather_comp::Set0 {
                source: Binding::Texture(image),
                texels: Binding::Buffer(&texels),
            };
            commands.dispatch(pipeline, &set.in_order(), &wanted, region.size)?;
            commands.use_buffer(&texels.buffer, Use::Host);
            Ok(())
        })?;
        Ok(Gathered { texels: texels.buffer.read(total), count: count as usize })
    }
}
