//! What each sample stores.

use anyhow::Result;
use glam::{UVec2, Vec2, Vec3};
use serde::Serialize;

use super::gather::Gatherer;
use super::{inspection, to_output};
use crate::gpu::{Commands, Image, Region};
use crate::mode::Base;
use crate::render::Renderer;

/// One raster sample of the last frame.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Sample {
    /// Its rendered pixel.
    pub pixel: UVec2,
    /// Its number there.
    pub index: u32,
    /// Its bit in masks. That is its number, except in `accumN` past 16, where most samples have none.
    pub bit: Option<u32>,
    /// In 0..1 from that pixel's top left, before any jitter.
    pub position: Vec2,
    /// Where it really lies, in output pixels and with the jitter.
    pub point: Vec2,
    /// The stored colour that it feeds. Mixed samples share one; those that a truncation drops have none.
    pub color_index: Option<u32>,
    /// That colour, in linear light.
    pub color: Option<Vec3>,
    /// Its alpha.
    pub alpha: Option<f32>,
    /// That colour as the display would show it, in sRGB.
    pub shown: Option<[u8; 3]>,
    /// From 0 at the near plane to 1 at the far one, if depth is stored. The attachment holds it reversed.
    pub depth: Option<f32>,
    /// The mask that was stored with it, under `coverage-to-color`, `post-depth` or `deferred=edges`.
    pub stored_mask: Option<u32>,
}

/// Every sample of a region of rendered pixels.
pub(super) fn read(
    gatherer: &Gatherer,
    renderer: &Renderer,
    commands: &mut Commands,
    region: Region,
) -> Result<Vec<Sample>> {
    let (plan, (pattern, _)) = (renderer.plan(), renderer.sample_positions());
    let logged = &inspection(renderer)?.log.patterns[renderer.phase()];
    let mut gather = |image: &Image| gatherer.read(commands, image, region, plan.filters.tone_map);
    let colors = gather(renderer.color_samples())?;
    let depths = renderer.depth_samples().map(&mut gather).transpose()?;
    let masks = renderer.mask_samples().map(&mut gather).transpose()?;

    let groups = plan.picture.color_groups(pattern);
    let color_index = |index: u32| match plan.request.mode.base {
        Base::Area => Some(0),
        _ if plan.picture.reduction.is_none() => Some(index),
        _ => (0..).zip(&groups).find(|(_, group)| *group >> index & 1 == 1).map(|(color, _)| color),
    };
    let bit = |index: u32, position: Vec2| match logged == pattern {
        true => Some(index),
        false => (0..).zip(&logged.positions).find(|(_, other)| **other == position).map(|(bit, _)| bit),
    };
    let mut samples = Vec::new();
    for place in 0..region.size.element_product() {
        let pixel = region.origin + UVec2::new(place % region.size.x, place / region.size.x);
        for (index, &position) in (0..).zip(pattern.at(pixel)) {
            let color = color_index(index).and_then(|color| colors.get(place as usize, color));
            let [depth, mask] = [&depths, &masks].map(|image| image.as_ref()?.get(place as usize, index));
            samples.push(Sample {
                pixel,
                index,
                bit: bit(index, position),
                position,
                point: to_output(renderer, pixel.as_vec2() + position),
                color_index: color_index(index),
                color: color.map(|texel| texel.value.truncate()),
                alpha: color.map(|texel| texel.value.w),
                shown: color.map(|texel| texel.shown()),
                depth: depth.map(|texel| 1.0 - texel.value.x),
                stored_mask: mask.map(|texel| texel.number()),
            });
        }
    }
    Ok(samples)
}
