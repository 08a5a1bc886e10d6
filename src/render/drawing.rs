//! Runs one [`Drawing`]: its geometry, natively or through an emulation, then any lighting or resolve command.

use std::sync::Arc;

use anyhow::Result;

use super::deferred::DeferredLighting;
use super::emulate::{self, Emulation, Extras};
use super::frame::Frame;
use super::geometry::GeometryPass;
use super::probe::{self, ProbeLog};
use super::{Content, Triangle, pipelines};
use crate::gpu::{Commands, Graphics, Image, Region};
use crate::plan::{Drawing, DriverResolve, Output, PipelineKey, Role};
use crate::shaders::{emulate_emulation_glsl, emulate_lists_append_frag, probe_record_glsl};

/// Describes one of a drawing's pipelines, with no device.
pub fn describe_pipeline(drawing: &Drawing, key: PipelineKey) -> Graphics {
    let plan = drawing.pipeline(key);
    match drawing.output {
        Output::Probe(what) => probe::describe(drawing, &plan, what),
        _ if drawing.needs_emulation() => emulate::pipelines::describe(drawing, &plan),
        _ => pipelines::describe(drawing, &plan),
    }
}

/// Part of a frame. The default is all of it.
#[derive(Default)]
pub(super) struct Selection<'a> {
    pub area: Option<Region>,
    pub only: Option<&'a [Triangle]>,
    /// Whether the last of those is drawn as if opaque.
    pub unmask_last: bool,
}

pub(super) struct DrawingRenderer {
    pub geometry: GeometryPass,
    pub log: Option<ProbeLog>,
    emulation: Option<Emulation>,
    deferred: Option<DeferredLighting>,
}

impl DrawingRenderer {
    pub fn new(content: &Arc<Content>, drawing: &Drawing) -> Result<Self> {
        let further_sets: &[_] = match drawing.output {
            Output::Probe(_) => &[emulate_emulation_glsl::SET2, probe_record_glsl::SET3],
            _ if drawing.is_listed() => &[emulate_emulation_glsl::SET2, emulate_lists_append_frag::SET3],
            _ if drawing.needs_emulation() => &[emulate_emulation_glsl::SET2],
            _ => &[],
        };
        Ok(Self {
            geometry: GeometryPass::new(content, drawing, further_sets, |key| describe_pipeline(drawing, key))?,
            log: ProbeLog::new(content.device(), drawing.output)?,
            emulation: drawing.needs_emulation().then(|| Emulation::new(content, drawing)).transpose()?,
            deferred: drawing.deferred().map(|_| DeferredLighting::new(content.device(), drawing)).transpose()?,
        })
    }

    /// The colours that are left at the end.
    pub fn colors(&self) -> &Image {
        self.geometry.images.find(Role::Resolved).unwrap_or_else(|| &self.geometry.images[Role::Color])
    }

    /// Chooses the rates of the next frame's tiles.
    pub fn update_rates(&self, commands: &mut Commands, last_picture: Option<&Image>) -> Result<()> {
        self.geometry.rate_tiles.as_ref().map_or(Ok(()), |tiles| tiles.update(commands, last_picture))
    }

    pub fn draw(&self, commands: &mut Commands, frame: &Frame, selection: &Selection) -> Result<()> {
        let (geometry, drawing, images) = (&self.geometry, &self.geometry.drawing, &self.geometry.images);
        let prepared = geometry.prepare(commands, frame, selection.only)?;
        let area = selection.area.unwrap_or(Region::whole(drawing.size));
        let side_effects = self.log.as_ref().map(|log| log.cleared(commands, images));
        let extras = Extras {
            side_effects: side_effects.as_ref().map_or(&[], |set| set),
            unmasked_id: selection.only.filter(|_| selection.unmask_last).map_or(0, |triangles| triangles.len() as u32),
        };
        let name = match drawing.output {
            Output::GBuffer(_) => "g-buffer",
            Output::Forward | Output::Taps(_) if drawing.is_listed() => "fragment lists",
            Output::Forward | Output::Taps(_) => "scene",
            Output::Motion => "motion",
            Output::Masks | Output::Ids | Output::Probe(_) => "probe",
        };
        commands.timed(name, |commands| match &self.emulation {
            None => prepared.record(commands, area),
            Some(emulation) => emulation.record(commands, &prepared, area, extras),
        })?;

        if let Some(deferred) = &self.deferred {
            commands.timed("lighting", |commands| deferred.record(commands, &prepared))?;
        } else if drawing.driver().resolve == Some(DriverResolve::Command) {
            commands.timed("resolve", |commands| {
                commands.resolve_image(&images[Role::Color], &images[Role::Resolved]);
                Ok(())
            })?;
        }
        Ok(())
    }
}
