//! Deferred shading's second half: lighting the G-buffer. `shaders/lighting/deferred.frag` does the work.

use std::sync::Arc;

use anyhow::Result;
use ash::vk;

use super::painter::FRAME_SLOTS;
use super::targets::Targets;
use crate::gpu::{
    Attachment, Binding, Blend, ColorTarget, Commands, Device, Graphics, Layout, Load, Pass, Pipeline, Region, Slot,
};
use crate::mode::Deferred;
use crate::plan::{Drawing, Raster, Role};
use crate::shaders;

pub(super) struct DeferredLighting {
    pipeline: Pipeline,
}

impl DeferredLighting {
    pub fn new(device: &Arc<Device>, drawing: &Drawing) -> Result<Self> {
        let multisampled = drawing.raster == Raster::Hardware && drawing.samples > 1;
        let fragment = shaders::LIGHTING_DEFERRED_FRAG.select(&[("MULTISAMPLED", multisampled)]);
        let mut desc = Graphics::new("deferred lighting", shaders::RENDER_FULLSCREEN_VERT.plain(), Some(fragment));
        desc.colors = Vec::from_iter(
            drawing.target(Role::Resolved).map(|lit| ColorTarget { format: lit.format.vk(), blend: Blend::Replace }),
        );
        desc.constants = vec![
            drawing.samples,
            (drawing.lighting.deferred == Some(Deferred::Edges)).into(),
            drawing.masks.is_some().into(),
            (drawing.cluster_bytes() > 0).into(),
        ];
        desc.constants.extend(drawing.average.constants());
        desc.constants.push(drawing.patterns[0].is_grid().into());
        Ok(Self {
            pipeline: Pipeline::graphics(device, &Layout::new(device, &[FRAME_SLOTS, &[Slot::Texture; 5]])?, &desc)?,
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
        let bindings = roles.map(|role| Binding::Texture(targets.find(role).unwrap_or(&targets[Role::Color])));
        let gbuffer = commands.descriptors(self.pipeline.layout(), 1, &bindings)?;
        let layers = drawing.kept_colors();
        for layer in 0..layers {
            let wanted: u32 = if layers == 1 { (1 << drawing.samples) - 1 } else { 1 << layer };
            let lit = Attachment { layer, ..Attachment::new(&targets[Role::Resolved], Load::Discard) };
            commands.render(&Pass { area, ..Pass::new(drawing.size, vec![lit]) }, |commands| {
                commands.bind(&self.pipeline);
                commands.bind_sets(&self.pipeline, 0, &[frame, gbuffer]);
                commands.push(&self.pipeline, &wanted);
                commands.draw(0..3, 0..1);
            });
        }
        Ok(())
    }
}
