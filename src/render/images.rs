//! Allocating the images that a drawing lists.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use ash::vk::{self, ImageUsageFlags as Usage};
use glam::UVec2;

use crate::gpu::{Device, Image, ImageDesc};
use crate::plan::{Drawing, ImagePlan, Role};

pub(super) struct Images(BTreeMap<Role, Image>);

impl Images {
    pub fn new(device: &Arc<Device>, drawing: &Drawing) -> Result<Self> {
        let create = |image: &ImagePlan| Ok((image.role, Image::new(device, drawing.describe(image))?));
        drawing.images.iter().map(create).collect::<Result<_>>().map(Self)
    }

    pub fn find(&self, role: Role) -> Option<&Image> {
        self.0.get(&role)
    }
}

impl std::ops::Index<Role> for Images {
    type Output = Image;

    fn index(&self, role: Role) -> &Image {
        &self.0[&role]
    }
}

/// Stand-ins for the bindings that a pipeline does not read.
pub(super) struct Blanks {
    pub multisampled: Image,
    pub layered: Image,
    pub rate_tiles: Image,
    pub record: Image,
}

impl Blanks {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let blank =
            |format: vk::Format, usage: Usage| ImageDesc::new("blank", UVec2::ONE, format, usage | Usage::SAMPLED);
        let color = blank(vk::Format::R8G8B8A8_UNORM, Usage::COLOR_ATTACHMENT);
        Ok(Self {
            multisampled: Image::new(device, ImageDesc { samples: 4, ..color })?,
            layered: Image::new(device, ImageDesc { layers: Some(1), ..color })?,
            rate_tiles: Image::new(device, blank(vk::Format::R8_UINT, Usage::SAMPLED))?,
            record: Image::new(device, ImageDesc { layers: Some(1), ..blank(vk::Format::R32_UINT, Usage::STORAGE) })?,
        })
    }

    /// One that can stand for an image with this many samples.
    pub fn like(&self, multisampled: bool) -> &Image {
        if multisampled { &self.multisampled } else { &self.layered }
    }
}
