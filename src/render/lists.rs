//! Listing every fragment of each pixel, and replaying the lists by some rule.
//!
//! This is the route for what depends on the order of fragments and cannot be had from shifted passes: merged
//! coverage, CSAA's evictions and exact areas. Memory is bounded by drawing the picture in parts.

use std::sync::Arc;

use anyhow::Result;
use glam::UVec2;

use super::targets::Targets;
use crate::features::coverage_storage;
use crate::gpu::{Binding, Buffer, Commands, Device, Image, ImageDesc, Memory, Pipeline, Region, Slice, Slot, Use};
use crate::mode::Modulate;
use crate::plan::{Drawing, ListRule, Role, Store};
use crate::refuse;
use crate::shaders::{self, LISTED_FRAGMENT_BYTES, MAX_FRAGMENTS_PER_PIXEL, MAX_SAMPLES};

/// `Part` in `replay.glsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Part {
    origin: UVec2,
    size: UVec2,
    table: [f32; MAX_SAMPLES as usize],
}

pub(super) struct Lists {
    pub nodes: Slice,
    /// A copy of the two counters at the start of `nodes`.
    counters: Buffer,
    replay: Pipeline,
    table: [f32; MAX_SAMPLES as usize],
    no_depths: Image,
    expected_per_pixel: f64,
}

impl Lists {
    pub fn new(device: &Arc<Device>, drawing: &Drawing, rule: ListRule) -> Result<Self> {
        let mut constants = vec![
            drawing.samples,
            drawing.colors,
            drawing.depth_test.into(),
            (drawing.store == Store::Keep).into(),
            drawing.target(Role::Depth).is_some().into(),
        ];
        constants.extend(drawing.average.constants());
        constants.push(drawing.patterns[0].is_grid().into());
        let (shader, numbers) = match rule {
            ListRule::Merge => {
                let mixed = drawing.mixed.as_ref();
                let modulate = mixed.and_then(|mixed| mixed.modulate);
                constants.extend(
                    [Modulate::Alpha, Modulate::Rgb]
                        .map(|only| u32::from(modulate.is_some_and(|channels| channels != only))),
                );
                let group = drawing.samples / drawing.colors;
                let shares = || (1..=group).map(|covered| covered as f32 / group as f32).collect();
                (&shaders::LISTS_MERGE_COMP, mixed.and_then(|mixed| mixed.table.clone()).unwrap_or_else(shares))
            }
            ListRule::Storage(stored) => {
                constants.push(stored);
                (
                    &shaders::LISTS_STORAGE_COMP,
                    coverage_storage::anchors(&drawing.patterns[0], stored)
                        .iter()
                        .map(|&sample| sample as f32)
                        .collect(),
                )
            }
            ListRule::Area => (&shaders::LISTS_AREA_COMP, Vec::new()),
        };
        let slots = [Slot::Uniform, Slot::Buffer, Slot::Image, Slot::Image, Slot::Image];
        Ok(Self {
            nodes: Buffer::new(device, "fragment lists", drawing.list_bytes(), Memory::GpuOnly)?.whole(),
            counters: Buffer::new(device, "list counters", 8, Memory::GpuToCpu)?,
            replay: Pipeline::compute(device, shader.plain(), &slots, &constants)?,
            table: std::array::from_fn(|index| numbers.get(index).copied().unwrap_or(0.0)),
            expected_per_pixel: drawing.expected_fragments() as f64 / drawing.size.as_dvec2().element_product(),
            no_depths: Image::new(
                device,
                ImageDesc { layers: Some(1), ..ImageDesc::storage("blank", UVec2::ONE, ash::vk::Format::R32_SFLOAT) },
            )?,
        })
    }

    /// Lists and replays an area. `list` records the draws for one part of it. This waits for the GPU after each
    /// part, since only then is it known whether the fragments fitted.
    pub fn record(
        &self,
        commands: &mut Commands,
        targets: &Targets,
        frame: &Slice,
        area: Region,
        mut list: impl FnMut(&mut Commands, Region) -> Result<()>,
    ) -> Result<()> {
        // After the counters, and less node 0, which stands for the end of a list.
        let capacity = (self.nodes.size - 8) / u64::from(LISTED_FRAGMENT_BYTES) - 1;
        let heads = &targets[Role::ListHeads];
        let usual = (capacity as f64 / self.expected_per_pixel) as u64;
        let mut parts = area.split(usual);
        commands.clear_image(heads, [0.0; 4]);
        while let Some(part) = parts.pop() {
            commands.clear_counters(&self.nodes.buffer);
            list(commands, part)?;
            self.replay(commands, targets, frame, Part { origin: part.origin, size: part.size, table: self.table })?;
            let counters = self.read_counters(commands)?;
            let (listed, overfull) = (u64::from(counters[0]), counters[1] != 0);
            // The pixels that would half fill the list, if they are like these.
            let fitting = part.pixels() * capacity / listed.max(1) / 2;
            if listed > capacity && part.size != UVec2::ONE {
                // Its fragments may all lie in one corner, and a second overflow would waste as much again.
                parts.extend(part.split(fitting.min(usual)));
                continue;
            }
            if listed > capacity || overfull {
                refuse!(
                    "more than {MAX_FRAGMENTS_PER_PIXEL} fragments touch one pixel, which is more than this mode can list; use a larger size"
                );
            }
            // Every part costs a wait and a trip over its geometry, so where there is little to list they grow.
            while let [.., above, below] = parts[..]
                && let Some(both) = above.joined(below).filter(|both| both.pixels() <= fitting.min(2 * part.pixels()))
            {
                parts.truncate(parts.len() - 2);
                parts.push(both);
            }
        }
        Ok(())
    }

    fn replay(&self, commands: &mut Commands, targets: &Targets, frame: &Slice, part: Part) -> Result<()> {
        let bindings = [
            Binding::Uniform(frame),
            Binding::Buffer(&self.nodes),
            Binding::Image(&targets[Role::ListHeads]),
            Binding::Image(&targets[Role::Color]),
            Binding::Image(targets.find(Role::Depth).unwrap_or(&self.no_depths)),
        ];
        commands.dispatch(&self.replay, &bindings, &part, part.size)
    }

    fn read_counters(&self, commands: &mut Commands) -> Result<Vec<u32>> {
        commands.copy_buffer(&Slice { size: 8, ..self.nodes.clone() }, &self.counters, 0);
        commands.use_buffer(&self.counters, Use::Host);
        commands.catch_up()?;
        Ok(self.counters.read(2))
    }
}
