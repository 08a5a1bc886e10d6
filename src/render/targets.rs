//! Allocating the images that a drawing lists.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use ash::vk::{self, ImageUsageFlags as Usage};
use glam::UVec2;

use crate::features::{coverage_to_color, resolve, sample_locations};
use crate::gpu::{Device, Image, ImageDesc};
use crate::plan::{Drawing, Job, Role, Store, Target};

pub(super) struct Targets(BTreeMap<Role, Image>);

impl Targets {
    pub fn new(device: &Arc<Device>, drawing: &Drawing) -> Result<Self> {
        let create = |target: &Target| Ok((target.role, Image::new(device, describe(drawing, target))?));
        drawing.targets.iter().map(create).collect::<Result<_>>().map(Self)
    }

    pub fn find(&self, role: Role) -> Option<&Image> {
        self.0.get(&role)
    }
}

impl std::ops::Index<Role> for Targets {
    type Output = Image;

    fn index(&self, role: Role) -> &Image {
        &self.0[&role]
    }
}

/// What one of a drawing's images is made from.
pub fn describe(drawing: &Drawing, target: &Target) -> ImageDesc {
    let mut usage = match target {
        Target { storage: true, .. } => Usage::STORAGE | Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST,
        Target { transient: true, .. } => target.format.attachment_usage() | Usage::TRANSIENT_ATTACHMENT,
        Target { role: Role::Depth, .. } if !drawing.depth_test => target.format.attachment_usage(),
        _ => target.format.attachment_usage() | Usage::SAMPLED,
    };
    if drawing.store == Store::Command && matches!(target.role, Role::Color | Role::Resolved) {
        usage |= Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
    }
    let mut desc = ImageDesc::new(target.role.into(), drawing.size, target.format.vk(), usage);
    desc.samples = target.samples;
    // Shaders read samples from a multisampled image or an array, so even one sample is an array.
    desc.layers = (target.samples == 1 && drawing.job != Job::Motion).then_some(target.layers);
    desc.sampled_as = (target.format == coverage_to_color::FORMAT).then(|| coverage_to_color::FALLBACK_FORMAT.vk());
    if drawing.custom_locations && target.role == Role::Depth && drawing.depth_test {
        desc.flags |= sample_locations::DEPTH_FLAGS;
    }
    if drawing.store == Store::SingleSampled {
        desc.flags |= resolve::SINGLE_SAMPLED_FLAGS;
    }
    desc
}

/// Stand-ins for the bindings that a pipeline does not read, since some drivers crash on an empty one.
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
