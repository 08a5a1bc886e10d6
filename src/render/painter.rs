//! What one [`Drawing`] needs on the GPU, and the order of its work in a frame.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::Result;
use ash::vk;
use rayon::prelude::*;

use super::Content;
use super::deferred::DeferredLighting;
use super::draws::{DrawList, Triangle};
use super::frame::{FrameUniform, Moment};
use super::inspection::LOG_BYTES;
use super::lights::Clusters;
use super::lists::Lists;
use super::materials::{self, Materials};
use super::pipelines::{self, Key, Kind, Stage};
use super::rate_tiles::RateTiles;
use super::targets::{Blanks, Targets};
use crate::gpu::{Binding, Buffer, Commands, Image, Layout, Memory, Pipeline, Region, Slice, Slot, Use};
use crate::plan::{Drawing, Job, Raster, Role, Store};
use crate::shaders;

/// Set 0 of every shader that draws or lights the scene. [`Painter::frame_set`] fills it.
pub(super) const FRAME_SLOTS: &[Slot] = {
    use Slot::*;
    &[Uniform, Buffer, Buffer, Buffer, Buffer, Texture, Texture, Texture, Image, Buffer]
};

/// Part of a frame. The default is all of it.
#[derive(Default)]
pub(super) struct Selection<'a> {
    pub area: Option<Region>,
    pub only: Option<&'a [Triangle]>,
    pub unmask_last: bool,
}

pub(super) struct Painter {
    pub drawing: Drawing,
    pub content: Arc<Content>,
    pub materials: Arc<Materials>,
    pub targets: Targets,
    pub blanks: Blanks,
    /// Each mesh's.
    pub kinds: Vec<Kind>,
    layout: Arc<Layout>,
    pub pipelines: HashMap<Key, Pipeline>,
    /// For each pattern.
    pub uniforms: Vec<FrameUniform>,
    alpha_pattern: Vec<u32>,
    clusters: Clusters,
    log: Slice,
    pub rate_tiles: Option<RateTiles>,
    lists: Option<Lists>,
    pub deferred: Option<DeferredLighting>,
    pub accumulate: Option<Pipeline>,
}

/// What one frame's passes share.
pub(super) struct Prepared<'a> {
    pub moment: &'a Moment,
    pub selection: &'a Selection<'a>,
    pub list: DrawList,
    pub phase: usize,
    frame: Slice,
    lights: Slice,
    instances: Slice,
    pub sorted_indices: Slice,
    alpha_pattern: Slice,
}

impl Painter {
    pub fn new(content: &Arc<Content>, drawing: &Drawing) -> Result<Self> {
        let (device, scene) = (content.device(), content.scene());
        let kinds = Vec::from_iter(
            scene.meshes.iter().map(|mesh| Kind::new(drawing, &scene.materials[mesh.material], mesh.topology)),
        );
        let layout = Layout::new(device, &[FRAME_SLOTS, materials::SLOTS])?;
        let build = |key: Key| Ok((key, Pipeline::graphics(device, &layout, &pipelines::describe(drawing, key))?));
        let (pipelines, materials) = rayon::join(
            || keys(drawing, &kinds).into_par_iter().map(build).collect::<Result<_>>(),
            || content.materials(drawing.lighting.filtering),
        );
        let (log_bytes, log_memory) =
            if drawing.job == Job::Log { (LOG_BYTES, Memory::GpuToCpu) } else { (128, Memory::GpuOnly) };
        let tiled = drawing.rates.as_ref().filter(|rates| rates.tiles.is_some());
        let accumulates = drawing.raster == Raster::Layers
            && drawing.store == Store::Accumulate
            && drawing.lighting.deferred.is_none();
        let tone = drawing.average.constants();
        Ok(Self {
            materials: materials?,
            targets: Targets::new(device, drawing)?,
            blanks: Blanks::new(device)?,
            pipelines: pipelines?,
            uniforms: (0..drawing.patterns.len())
                .map(|phase| FrameUniform::fixed(scene, drawing, phase, &device.adapter.core.limits))
                .collect(),
            alpha_pattern: drawing.alpha_pattern.as_ref().map(|pattern| pattern.words()).unwrap_or_default(),
            clusters: Clusters::new(device, drawing)?,
            log: Buffer::new(device, "fragment log", log_bytes, log_memory)?.whole(),
            rate_tiles: tiled.map(|rates| RateTiles::new(device, rates, drawing.size)).transpose()?,
            lists: match drawing.raster {
                Raster::Lists(rule) if drawing.job == Job::Shade => Some(Lists::new(device, drawing, rule)?),
                _ => None,
            },
            deferred: drawing.lighting.deferred.map(|_| DeferredLighting::new(device, drawing)).transpose()?,
            accumulate: accumulates
                .then(|| {
                    Pipeline::compute(
                        device,
                        shaders::RENDER_ACCUMULATE_COMP.plain(),
                        &[Slot::Texture, Slot::Image],
                        &tone,
                    )
                })
                .transpose()?,
            drawing: drawing.clone(),
            content: content.clone(),
            kinds,
            layout,
        })
    }

    /// The colours that are left at the end.
    pub fn colors(&self) -> &Image {
        self.targets.find(Role::Resolved).unwrap_or_else(|| &self.targets[Role::Color])
    }

    pub fn log(&self) -> &Buffer {
        &self.log.buffer
    }

    /// Chooses the rates of the next frame's tiles.
    pub fn update_rates(&self, commands: &mut Commands, last_picture: Option<&Image>) -> Result<()> {
        self.rate_tiles.as_ref().map_or(Ok(()), |tiles| tiles.update(commands, last_picture))
    }

    /// Takes over the tiles that another painter last drew with. False if it has to choose its own.
    pub fn share_rates(&mut self, other: &Self) -> bool {
        let Some(own) = &mut self.rate_tiles else { return true };
        other.rate_tiles.as_ref().and_then(|others| others.standing_in_for(own)).map(|shared| *own = shared).is_some()
    }

    pub fn draw(&mut self, commands: &mut Commands, moment: &Moment, selection: &Selection) -> Result<()> {
        let drawing = &self.drawing;
        let frame = self.prepare(commands, moment, selection)?;
        let area = selection.area.unwrap_or(Region::whole(drawing.size));
        if let Some(lists) = &self.lists {
            let list = |commands: &mut Commands, part: Region| self.pass(commands, &frame, &[Stage::Main], 0, part);
            commands
                .timed("fragment lists", |commands| lists.record(commands, &self.targets, &frame.frame, area, list))?;
            return Ok(());
        }
        let bands = area.split(drawing.pixels_per_band());
        let name = match drawing.job {
            Job::Shade if self.deferred.is_some() => "g-buffer",
            Job::Shade => "scene",
            Job::Motion => "motion",
            _ => "probe",
        };
        commands.timed(name, |commands| self.passes(commands, &frame, &bands))?;

        if let Some(deferred) = &self.deferred {
            let set = self.frame_set(commands, &frame, false)?;
            commands.timed("lighting", |commands| {
                bands.iter().try_for_each(|&band| {
                    deferred.record(commands, drawing, &self.targets, set, band)?;
                    if bands.len() > 1 { commands.flush() } else { Ok(()) }
                })
            })?;
        } else if drawing.store == Store::Command {
            commands.timed("resolve", |commands| {
                commands.resolve_image(&self.targets[Role::Color], &self.targets[Role::Resolved]);
                Ok(())
            })?;
        }
        Ok(())
    }

    fn prepare<'a>(
        &self,
        commands: &mut Commands,
        moment: &'a Moment,
        selection: &'a Selection,
    ) -> Result<Prepared<'a>> {
        let mut list = DrawList::new(&self.content, moment, &self.drawing, &self.kinds);
        if let Some(triangles) = selection.only {
            list = list.only(triangles);
        }
        let phase = moment.number as usize % self.uniforms.len();
        let frame = Prepared {
            frame: commands.upload(&[self.uniforms[phase].at(moment)])?,
            lights: commands.upload(&moment.lights.packed)?,
            instances: commands.upload(&list.slots)?,
            sorted_indices: commands.upload(&list.sorted_indices)?,
            alpha_pattern: commands.upload(&self.alpha_pattern)?,
            moment,
            selection,
            list,
            phase,
        };
        commands.retain(self.content.clone());
        commands.retain(self.materials.clone());
        self.clusters.record(commands, &frame.frame, &frame.lights)?;
        if let Some(record) = self.targets.find(Role::Record) {
            commands.clear_image(record, [0.0; 4]);
            commands.clear_counters(&self.log.buffer);
        }
        Ok(frame)
    }

    pub fn frame_set(
        &self,
        commands: &mut Commands,
        frame: &Prepared,
        ids_are_ready: bool,
    ) -> Result<vk::DescriptorSet> {
        let blanks = &self.blanks;
        let ids = |multisampled: bool| {
            let ids =
                self.targets.find(Role::Ids).filter(|ids| ids_are_ready && (ids.desc().samples > 1) == multisampled);
            Binding::Texture(ids.unwrap_or(blanks.like(multisampled)))
        };
        let bindings = [
            Binding::Uniform(&frame.frame),
            Binding::Input(&frame.lights),
            Binding::Input(&self.clusters.sets),
            Binding::Input(&frame.instances),
            Binding::Input(&frame.alpha_pattern),
            ids(true),
            ids(false),
            Binding::Texture(self.rate_tiles.as_ref().and_then(RateTiles::for_shaders).unwrap_or(&blanks.rate_tiles)),
            Binding::Image(
                self.targets.find(Role::Record).or(self.targets.find(Role::ListHeads)).unwrap_or(&blanks.record),
            ),
            Binding::Buffer(self.lists.as_ref().map_or(&self.log, |lists| &lists.nodes)),
        ];
        commands.use_buffer(&frame.sorted_indices.buffer, Use::Read);
        commands.descriptors(&self.layout, 0, &bindings)
    }
}

/// Every pipeline that the meshes need. What is blended has no part in a pre-pass or in motion vectors.
pub fn keys(drawing: &Drawing, kinds: &[Kind]) -> HashSet<Key> {
    let viewports = drawing.rates.as_ref().map_or(1, |rates| rates.viewports.len());
    let mut keys = HashSet::new();
    for kind in HashSet::<&Kind>::from_iter(kinds) {
        let main = !(kind.is_blended() && drawing.job == Job::Motion);
        for (stage, _) in [(Stage::Prepass, drawing.prepass.is_some() && !kind.is_blended()), (Stage::Main, main)]
            .into_iter()
            .filter(|(_, used)| *used)
        {
            for phase in 0..drawing.patterns.len() {
                keys.extend((0..viewports).map(|viewport| Key {
                    kind: kind.reduced_for(drawing, stage),
                    stage,
                    phase,
                    viewport,
                }));
            }
        }
    }
    keys
}
