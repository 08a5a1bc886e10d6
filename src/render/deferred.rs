//! Deferred shading's second half: lighting the G-buffer. `shaders/lighting/deferred.frag` does the work.

use std::sync::Arc;

use anyhow::Result;
use ash::vk;

use super::painter::FRAME_SLOTS;
use super::targets::Targets;
use crate::gpu::{Binding, Buffer, Commands, Device, Graphics, Layout, Memory, Pass, Pipeline, Region, Slice, Slot};
use crate::mode::Deferred;
use crate::plan::{Drawing, Raster, Role};
use crate::shaders;

/// The last round finishes every pixel in place, since by then too few are left for packing to pay.
const ROUNDS: u32 = 3;

const SLOTS: &[Slot] = {
    use Slot::*;
    &[Texture, Texture, Texture, Texture, Texture, Buffer, Image]
};

/// `Pass` in `queue.glsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Push {
    wanted: u32,
    layer: u32,
    round: u32,
    rounds: u32,
    capacity: u32,
}

pub(super) struct DeferredLighting {
    pipeline: Pipeline,
    queue: Slice,
}

impl DeferredLighting {
    pub fn new(device: &Arc<Device>, drawing: &Drawing) -> Result<Self> {
        let multisampled = drawing.raster == Raster::Hardware && drawing.samples > 1;
        let fragment = shaders::LIGHTING_DEFERRED_FRAG.select(&[("MULTISAMPLED", multisampled)]);
        let mut desc = Graphics::new("deferred lighting", shaders::LIGHTING_DEFERRED_VERT.plain(), Some(fragment));
        desc.constants = vec![
            drawing.samples,
            (drawing.lighting.deferred == Some(Deferred::Edges)).into(),
            drawing.masks.is_some().into(),
            (drawing.cluster_bytes() > 0).into(),
        ];
        desc.constants.extend(drawing.average.constants());
        desc.constants.push(drawing.patterns[0].is_grid().into());
        desc.constants.extend(drawing.lighting.constants());
        Ok(Self {
            pipeline: Pipeline::graphics(device, &Layout::new(device, &[FRAME_SLOTS, SLOTS])?, &desc)?,
            queue: Buffer::new(device, "edge queue", drawing.queue_bytes(), Memory::GpuOnly)?.whole(),
        })
    }

    pub fn record(
        &self,
        commands: &mut Commands,
        drawing: &Drawing,
        targets: &Targets,
        frame: vk::DescriptorSet,
        area: Region,
    ) -> Result<()> {
        let roles = [Role::Color, Role::Albedo, Role::Normal, Role::Depth, Role::Mask];
        let mut bindings =
            Vec::from(roles.map(|role| Binding::Texture(targets.find(role).unwrap_or(&targets[Role::Color]))));
        bindings.extend([Binding::Buffer(&self.queue), Binding::Image(&targets[Role::Resolved])]);
        let (layers, capacity) = (drawing.kept_colors(), drawing.queue_capacity());
        let rounds = if capacity > 0 { ROUNDS.min(drawing.samples) } else { 1 };
        for layer in 0..layers {
            let wanted: u32 = if layers == 1 { (1 << drawing.samples) - 1 } else { 1 << layer };
            commands.clear_counters(&self.queue.buffer);
            for round in 0..rounds {
                let own = commands.descriptors(self.pipeline.layout(), 1, &bindings)?;
                let area = if round == 0 { area } else { Region::whole(drawing.size) };
                commands.render(&Pass { area, ..Pass::new(drawing.size, Vec::new()) }, |commands| {
                    commands.bind(&self.pipeline);
                    commands.bind_sets(&self.pipeline, 0, &[frame, own]);
                    commands.push(&self.pipeline, &Push { wanted, layer, round, rounds, capacity });
                    commands.draw(0..6, 0..1);
                });
            }
        }
        Ok(())
    }
}
