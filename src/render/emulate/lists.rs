//! Listing every fragment of each pixel, and replaying the lists by some rule.
//!
//! This is the route for what depends on the order of fragments and cannot be had from shifted passes: merged
//! coverage, CSAA's evictions and exact areas. Memory is bounded by drawing the picture in parts.

use anyhow::Result;
use glam::UVec2;

use crate::features::coverage_storage;
use crate::gpu::{Binding, Buffer, Commands, Image, ImageDesc, Memory, Pipeline, Region, Slice, Use};
use crate::mode::Modulate;
use crate::plan::{Average, Drawing, ListRule, Role};
use crate::refuse;
use crate::render::Content;
use crate::render::images::Images;
use crate::shaders::{self, LISTED_FRAGMENT_BYTES, MAX_FRAGMENTS_PER_PIXEL, MAX_SAMPLES};
use crate::shaders::{emulate_lists_append_frag as append, emulate_lists_replay_glsl as replay};

/// `Numbers` in `replay.glsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Numbers {
    samples: u32,
    factor: f32,
}

pub(super) struct Lists {
    nodes: Slice,
    /// A copy of the two counters at the start of `nodes`.
    counters: Buffer,
    replay: Pipeline,
    table: [Numbers; MAX_SAMPLES as usize],
    no_depths: Image,
    expected_per_pixel: f64,
}

impl Lists {
    pub fn new(content: &Content, drawing: &Drawing, rule: ListRule) -> Result<Self> {
        let (device, triangles, pattern) = (content.device(), content.scene().triangles() as u64, &drawing.patterns[0]);
        let (shader, groups, stored) = match rule {
            ListRule::Merge => (&shaders::EMULATE_LISTS_MERGE_COMP, drawing.color_groups(pattern), 0),
            ListRule::Storage(stored) => {
                let anchors = coverage_storage::anchors(pattern, stored).into_iter().map(|sample| 1 << sample);
                (&shaders::EMULATE_LISTS_STORAGE_COMP, anchors.collect(), stored)
            }
            ListRule::Area => (&shaders::EMULATE_LISTS_AREA_COMP, Vec::new(), 0),
        };
        let (to_display, tone_map) = drawing.average.unwrap_or(Average::Light).switches();
        let modulates_beyond =
            |only: Modulate| drawing.modulation().is_some_and(|modulation| modulation.channels != only);
        let constants = replay::Constants {
            samples: drawing.samples(),
            grid: pattern.is_grid(),
            colors: drawing.colors(),
            depth_test: drawing.has_depth(),
            keep_colors: drawing.average.is_none(),
            keep_depths: drawing.image(Role::Depth).is_some(),
            to_display,
            tone_map,
            modulate_rgb: modulates_beyond(Modulate::Alpha),
            modulate_alpha: modulates_beyond(Modulate::Rgb),
            stored,
        };
        let factors = drawing.modulation().and_then(|modulation| modulation.table.as_ref());
        let numbers = |index: usize| {
            let share = (index + 1) as f32 / (drawing.samples() / drawing.colors()) as f32;
            let factor = factors.and_then(|factors| factors.get(index).copied()).unwrap_or(share);
            Numbers { samples: groups.get(index).copied().unwrap_or(0), factor }
        };
        let blank = ImageDesc::storage("blank", UVec2::ONE, ash::vk::Format::R32_SFLOAT);
        Ok(Self {
            nodes: Buffer::new(device, "fragment lists", drawing.list_bytes(triangles), Memory::GpuOnly)?.whole(),
            counters: Buffer::new(device, "list counters", 8, Memory::GpuToCpu)?,
            replay: Pipeline::compute(device, shader.plain(), &constants.named())?,
            table: std::array::from_fn(numbers),
            expected_per_pixel: drawing.expected_fragments(triangles) as f64
                / drawing.size.as_dvec2().element_product(),
            no_depths: Image::new(device, ImageDesc { layers: Some(1), ..blank })?,
        })
    }

    /// What fragments are appended to.
    pub fn side_effects<'a>(&'a self, images: &'a Images) -> [Binding<'a>; 2] {
        append::Set3 { heads: Binding::Image(&images[Role::ListHeads]), lists: Binding::Buffer(&self.nodes) }.in_order()
    }

    /// Lists and replays an area. `list` records the draws for one part of it. This waits for the GPU after each
    /// part, since only then is it known whether the fragments fitted.
    pub fn record(
        &self,
        commands: &mut Commands,
        images: &Images,
        frame: &Slice,
        area: Region,
        mut list: impl FnMut(&mut Commands, Region) -> Result<()>,
    ) -> Result<()> {
        // After the counters, and less node 0, which stands for the end of a list.
        let capacity = (self.nodes.size - 8) / u64::from(LISTED_FRAGMENT_BYTES) - 1;
        let heads = &images[Role::ListHeads];
        let usual = (capacity as f64 / self.expected_per_pixel) as u64;
        let mut parts = area.split(usual);
        commands.clear_image(heads, [0.0; 4]);
        while let Some(part) = parts.pop() {
            commands.clear_counters(&self.nodes.buffer);
            list(commands, part)?;
            self.replay(commands, images, frame, part)?;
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

    fn replay(&self, commands: &mut Commands, images: &Images, frame: &Slice, part: Region) -> Result<()> {
        let set = replay::Set0 {
            frame: Binding::Uniform(frame),
            table: Binding::Input(&commands.upload(&self.table)?),
            lists: Binding::Buffer(&self.nodes),
            heads: Binding::Image(&images[Role::ListHeads]),
            color_layers: Binding::Image(&images[Role::Color]),
            depth_layers: Binding::Image(images.find(Role::Depth).unwrap_or(&self.no_depths)),
        };
        commands.dispatch(&self.replay, &set.in_order(), &[part.origin, part.size], part.size)
    }

    fn read_counters(&self, commands: &mut Commands) -> Result<Vec<u32>> {
        commands.copy_buffer(&Slice { size: 8, ..self.nodes.clone() }, &self.counters, 0);
        commands.use_buffer(&self.counters, Use::Host);
        commands.catch_up()?;
        Ok(self.counters.read(2))
    }
}
