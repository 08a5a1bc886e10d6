//! Deferred shading's second half: lighting the G-buffer. `shaders/lighting/deferred.frag` does the work.

use std::sync::Arc;

use anyhow::Result;

use super::geometry::{GeometryPass, PreparedPass};
use crate::gpu::{Binding, Buffer, Commands, Device, Graphics, Layout, Memory, Pass, Pipeline, Region, Slice};
use crate::mode::Deferred;
use crate::plan::{Average, Drawing, Role};
use crate::shaders::{self, lighting_deferred_frag as shader};

/// The last round finishes every pixel in place, since by then too few are left for packing to pay.
const ROUNDS: u32 = 3;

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
        let fragment = shaders::LIGHTING_DEFERRED_FRAG.select(&[("MULTISAMPLED", drawing.pass_samples() > 1)]);
        let (to_display, tone_map) = drawing.average.unwrap_or(Average::Light).switches();
        let constants = shader::Constants {
            samples: drawing.samples(),
            grid: drawing.patterns[0].is_grid(),
            edges: drawing.deferred() == Some(Deferred::Edges),
            has_masks: drawing.coverage.stored.is_some(),
            to_display,
            tone_map,
            clustered: drawing.cluster_bytes() > 0,
            directional_lights: drawing.lighting.directional,
            local_lights: drawing.lighting.lights > drawing.lighting.directional,
        };
        let desc = Graphics::new("deferred lighting", shaders::LIGHTING_DEFERRED_VERT.plain(), Some(fragment));
        let layout = Layout::new(device, &[shader::SET0, shader::SET1])?;
        Ok(Self {
            pipeline: Pipeline::graphics(device, &layout, &Graphics { constants: constants.named(), ..desc })?,
            queue: Buffer::new(device, "edge queue", drawing.queue_bytes(), Memory::GpuOnly)?.whole(),
        })
    }

    pub fn record(&self, commands: &mut Commands, prepared: &PreparedPass) -> Result<()> {
        let (GeometryPass { drawing, images, .. }, scene_set) = (prepared.geometry, prepared.scene_set(commands)?);
        let samples = |role: Role| Binding::Texture(images.find(role).unwrap_or(&images[Role::Color]));
        let set = shader::Set1 {
            colors: samples(Role::Color),
            albedos: samples(Role::Albedo),
            normals: samples(Role::Normal),
            depths: samples(Role::Depth),
            masks: samples(Role::Mask),
            queue: Binding::Buffer(&self.queue),
            result: Binding::Image(&images[Role::Resolved]),
        };
        let (bindings, bands) = (set.in_order(), Region::whole(drawing.size).split(drawing.pixels_per_band()));
        let (layers, capacity) = (drawing.kept_colors(), drawing.queue_capacity());
        let rounds = if capacity > 0 { ROUNDS.min(drawing.samples()) } else { 1 };
        for (area, layer) in bands.iter().flat_map(|&band| (0..layers).map(move |layer| (band, layer))) {
            let wanted: u32 = if layers == 1 { (1 << drawing.samples()) - 1 } else { 1 << layer };
            commands.clear_counters(&self.queue.buffer);
            for round in 0..rounds {
                let own = commands.descriptors(self.pipeline.layout(), 1, &bindings)?;
                let area = if round == 0 { area } else { Region::whole(drawing.size) };
                commands.render(&Pass { area, ..Pass::new(drawing.size, Vec::new()) }, |commands| {
                    commands.bind(&self.pipeline);
                    commands.bind_sets(&self.pipeline, 0, &[scene_set, own]);
                    commands.push(&self.pipeline, &Push { wanted, layer, round, rounds, capacity });
                    commands.draw(0..6, 0..1);
                });
            }
            if bands.len() > 1 {
                commands.flush()?;
            }
        }
        Ok(())
    }
}
