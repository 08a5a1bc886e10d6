//! One side's picture, copied to the device that presents.

use std::sync::Arc;

use anyhow::Result;
use ash::vk;
use image::RgbaImage;

use crate::gpu::{Buffer, Commands, Image, ImageDesc, Memory, Region};

/// Only the part in sight is copied, so its size is bounded by the window's.
pub struct PresentCopy {
    source: Arc<RgbaImage>,
    part: Region,
    staging: Buffer,
    pub image: Image,
}

impl PresentCopy {
    /// A copy of part of a picture, which reuses what it can of the last. The GPU must have finished with that.
    pub fn of(source: &Arc<RgbaImage>, part: Region, last: Option<Self>, commands: &mut Commands) -> Result<Self> {
        let (staging, image) = match last.filter(|last| last.part.size == part.size) {
            Some(last) if last.part == part && Arc::ptr_eq(&last.source, source) => return Ok(last),
            Some(last) => (last.staging, last.image),
            None => {
                let usage = vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST;
                let desc = ImageDesc::new("shown picture", part.size, vk::Format::R8G8B8A8_UNORM, usage);
                let staging = Buffer::new(commands.device(), desc.name, 4 * part.pixels(), Memory::CpuToGpu)?;
                (staging, Image::new(commands.device(), desc)?)
            }
        };
        let (start, length) = (4 * part.origin.x as usize, 4 * part.size.x as usize);
        let rows = source.chunks(4 * source.width() as usize).skip(part.origin.y as usize).take(part.size.y as usize);
        for (index, row) in rows.enumerate() {
            staging.write((index * length) as u64, &row[start..][..length]);
        }
        commands.copy_to_image(&staging.whole(), &image, 0);
        Ok(Self { source: source.clone(), part, staging, image })
    }
}
