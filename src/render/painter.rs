//! Records one [`Drawing`]: its passes, their attachments and their draws.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::Result;
use ash::vk;
use glam::{UVec2, Vec2};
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
use crate::features::{resolve, sample_locations};
use crate::gpu::{
    Attachment, Binding, Buffer, Commands, Image, Layout, Load, Memory, Pass, Pipeline, Region, Slice, Slot, Use,
};
use crate::plan::{Drawing, Job, Prepass, Raster, Role, Store};
use crate::scene::Topology;
use crate::{filters, shaders};

/// Set 0 of every shader that draws or lights the scene. [`Painter::frame_set`] fills it.
pub(super) const FRAME_SLOTS: &[Slot] = {
    use Slot::*;
    &[Uniform, Buffer, Buffer, Buffer, Buffer, Texture, Texture, Texture, Image, Buffer]
};

/// The most samples in one submission. More could take long enough to trip a slow GPU's watchdog.
const SAMPLES_PER_SUBMISSION: u64 = 1 << 25;

/// `Draw` in `draw.glsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
struct Push {
    vertices: u64,
    indices: u64,
    jitter: Vec2,
    shift: Vec2,
    cell: UVec2,
    layer: u32,
    viewport: u32,
    culls: u32,
    unmasked: u32,
}

/// Part of a frame. The default is all of it.
#[derive(Default)]
pub(super) struct Selection<'a> {
    pub area: Option<Region>,
    pub only: Option<&'a [Triangle]>,
    pub unmask_last: bool,
}

pub(super) struct Painter {
    drawing: Drawing,
    content: Arc<Content>,
    materials: Arc<Materials>,
    pub targets: Targets,
    pub blanks: Blanks,
    /// Each mesh's.
    kinds: Vec<Kind>,
    layout: Arc<Layout>,
    pipelines: HashMap<Key, Pipeline>,
    /// For each pattern.
    uniforms: Vec<FrameUniform>,
    alpha_pattern: Vec<u32>,
    clusters: Clusters,
    log: Slice,
    rate_tiles: Option<RateTiles>,
    lists: Option<Lists>,
    deferred: Option<DeferredLighting>,
    accumulate: Option<Pipeline>,
}

/// What one frame's passes share.
struct Prepared<'a> {
    moment: &'a Moment,
    selection: &'a Selection<'a>,
    list: DrawList,
    phase: usize,
    frame: Slice,
    lights: Slice,
    instances: Slice,
    sorted_indices: Slice,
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
            || content.materials(drawing.lighting.coverage_mips),
        );
        let (log_bytes, log_memory) =
            if drawing.job == Job::Log { (LOG_BYTES, Memory::GpuToCpu) } else { (128, Memory::GpuOnly) };
        let tiled = drawing.rates.as_ref().filter(|rates| rates.tiles.is_some());
        let accumulates = drawing.raster == Raster::Layers
            && drawing.store == Store::Accumulate
            && drawing.lighting.deferred.is_none();
        let tone = [drawing.early_tone_map.is_some().into(), drawing.early_tone_map.unwrap_or(false).into()];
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
            return commands
                .timed("fragment lists", |commands| lists.record(commands, &self.targets, &frame.frame, area, list));
        }
        let samples_per_pass = if drawing.raster == Raster::Hardware { drawing.samples } else { 1 };
        let bands = area.split(SAMPLES_PER_SUBMISSION / u64::from(samples_per_pass));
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

    fn passes(&self, commands: &mut Commands, frame: &Prepared, bands: &[Region]) -> Result<()> {
        let drawing = &self.drawing;
        let sweeps: &[&[Stage]] = match drawing.prepass {
            None => &[&[Stage::Main]],
            Some(Prepass::Depth) => &[&[Stage::Prepass, Stage::Main]],
            Some(Prepass::Ids) => &[&[Stage::Prepass], &[Stage::Main]],
        };
        let triangles: u64 = frame.list.draws.iter().map(|draw| (draw.triangles.len() * draw.slots.len()) as u64).sum();
        let mut unsubmitted = 0;
        for stages in sweeps {
            for layer in 0..drawing.passes() {
                for &band in bands {
                    if unsubmitted >= SAMPLES_PER_SUBMISSION / 2 {
                        commands.flush()?;
                        unsubmitted = 0;
                    }
                    self.pass(commands, frame, stages, layer, band)?;
                    unsubmitted += band.size.as_u64vec2().element_product()
                        * u64::from(drawing.samples / drawing.passes())
                        + triangles;
                }
                if let (Some(accumulate), true) = (&self.accumulate, stages.contains(&Stage::Main)) {
                    let bindings =
                        [Binding::Texture(&self.targets[Role::Color]), Binding::Image(&self.targets[Role::Resolved])];
                    commands.dispatch(accumulate, &bindings, &[layer, drawing.passes()], drawing.size)?;
                }
            }
        }
        Ok(())
    }

    /// One rendering pass: of a multisampled image, of one layer, or of nothing while fragments are listed.
    fn pass(
        &self,
        commands: &mut Commands,
        frame: &Prepared,
        stages: &[Stage],
        layer: u32,
        area: Region,
    ) -> Result<()> {
        let drawing = &self.drawing;
        let set = self.frame_set(commands, frame, stages == [Stage::Main])?;
        let attach = |role: Role| self.attachment(role, stages, layer);
        let colors = pipelines::color_roles(drawing, stages[0]).into_iter().map(attach).collect();
        let mut pass = Pass {
            area,
            depth_stencil: drawing.depth_stencil.map(|_| attach(Role::Depth)),
            ..Pass::new(drawing.size, colors)
        };
        if drawing.store == Store::SingleSampled {
            resolve::render_to_single_sampled(&mut pass.chain, drawing.samples);
        }
        if let Some(tiles) = &self.rate_tiles {
            tiles.attach(commands, &mut pass.chain)?;
        }
        commands.render(&pass, |commands| {
            commands.viewport(self.uniforms[frame.phase].viewport());
            for &stage in stages {
                for (viewport, region) in
                    self.viewports().enumerate().filter_map(|(index, region)| Some((index, region.intersection(area)?)))
                {
                    commands.scissor(region);
                    for push in self.shifts(frame, layer) {
                        self.draw_list(commands, frame, set, stage, Push { viewport: viewport as u32, ..push });
                    }
                }
            }
        });
        if drawing.custom_locations && drawing.depth_test {
            sample_locations::remember_pattern(&self.targets[Role::Depth], &drawing.patterns[frame.phase]);
        }
        Ok(())
    }

    fn attachment(&self, role: Role, stages: &[Stage], layer: u32) -> Attachment<'_> {
        let (drawing, image) = (&self.drawing, &self.targets[role]);
        let load = match (role, drawing.job) {
            (Role::Depth, _) if drawing.prepass.is_some() && stages == [Stage::Main] => Load::Keep,
            (Role::Depth, _) => Load::Depth(1.0),
            // Deferred shading keeps in alpha how much of the lit surface shows.
            (Role::Color, Job::Shade) => {
                Load::Color(self.content.scene().background.extend(f32::from(self.deferred.is_some())).into())
            }
            (Role::Color, Job::Motion) => Load::Color([0.0, 0.0, filters::FAR, filters::FAR]),
            // The normal says which samples have one.
            (Role::Albedo, _) => Load::Discard,
            _ => Load::Color([0.0; 4]),
        };
        let resolve = pipelines::attachment_resolve(drawing, role).filter(|_| stages.contains(&Stage::Main));
        let resolve = resolve.map(|(mode, into)| (mode, into.map(|role| &self.targets[role])));
        let store = !image.desc().usage.contains(vk::ImageUsageFlags::TRANSIENT_ATTACHMENT);
        Attachment { image, layer: layer % image.desc().layers.unwrap_or(1), load, store, resolve }
    }

    /// The strips of the picture that each have a pipeline rate of their own.
    fn viewports(&self) -> impl Iterator<Item = Region> {
        let (size, count) =
            (self.drawing.size, self.drawing.rates.as_ref().map_or(1, |rates| rates.viewports.len() as u32));
        let width = size.x.div_ceil(count).next_multiple_of(8);
        (0..count).map(move |index| Region { origin: UVec2::new(index * width, 0), size: UVec2::new(width, size.y) })
    }

    /// Where the geometry is moved to for a pass: once, or for a shifted pass once for each cell of the pattern's grid.
    fn shifts(&self, frame: &Prepared, layer: u32) -> Vec<Push> {
        let unshifted = Push { jitter: frame.moment.jitter, layer: layer % shaders::MAX_SAMPLES, ..Push::default() };
        if self.drawing.raster != Raster::Layers {
            return vec![unshifted];
        }
        let pattern = &self.drawing.patterns[frame.phase];
        let cells = (0..pattern.grid.y).flat_map(|y| (0..pattern.grid.x).map(move |x| UVec2::new(x, y)));
        let shifted = |cell: UVec2| {
            let offset = pattern.at(cell)[layer as usize] - 0.5;
            // Every driver snaps to sixteenths or finer, so only the rest of the offset affects how vertices snap.
            let shift = (offset * 16.0).round() / 16.0;
            Push { shift, jitter: unshifted.jitter + offset - shift, cell, ..unshifted }
        };
        cells.map(shifted).collect()
    }

    fn draw_list(
        &self,
        commands: &mut Commands,
        frame: &Prepared,
        set: vk::DescriptorSet,
        stage: Stage,
        mut push: Push,
    ) {
        let (drawing, scene) = (&self.drawing, self.content.scene());
        let (fetches, enlarged) = (pipelines::fetches_triangles(drawing), matches!(drawing.raster, Raster::Lists(_)));
        let mut bound = None;
        for (index, draw) in frame.list.draws.iter().enumerate() {
            let key = Key {
                kind: self.kinds[draw.mesh].reduced_for(drawing, stage),
                stage,
                phase: frame.phase,
                viewport: push.viewport as usize,
            };
            let Some(pipeline) = self.pipelines.get(&key) else { continue };
            if bound.replace(key) != Some(key) {
                commands.bind(pipeline);
            }
            let (mesh, placement) = (&scene.meshes[draw.mesh], &self.content.meshes[draw.mesh]);
            commands.bind_sets(pipeline, 0, &[set, self.materials.sets[mesh.material]]);

            let buffer = &self.content.buffers[placement.buffer];
            let (index_buffer, index_offset) = match draw.sorted_from {
                Some(first) => (&frame.sorted_indices.buffer, frame.sorted_indices.offset + 4 * u64::from(first)),
                None => (buffer, placement.vertex_bytes.end),
            };
            let culls = mesh.topology == Topology::Triangles
                && !scene.materials[mesh.material].double_sided
                && !drawing.stencil_test;
            push.vertices = buffer.address() + placement.vertex_bytes.start;
            push.indices = index_buffer.address() + index_offset;
            push.culls = culls.into();
            push.unmasked = (frame.selection.unmask_last && index + 1 == frame.list.draws.len()).into();
            commands.push(pipeline, &push);
            let front = if draw.mirrored { vk::FrontFace::CLOCKWISE } else { vk::FrontFace::COUNTER_CLOCKWISE };
            commands.cull(if culls && !enlarged { vk::CullModeFlags::BACK } else { vk::CullModeFlags::NONE }, front);

            let corners = |per_triangle: u32, first: u32| {
                first + per_triangle * draw.triangles.start..first + per_triangle * draw.triangles.end
            };
            if fetches {
                commands.draw(corners(if enlarged { 6 } else { 3 }, 0), draw.slots.clone());
            } else {
                commands.bind_vertices(&Slice { offset: placement.vertex_bytes.start, ..buffer.whole() });
                commands.bind_indices(index_buffer);
                commands.draw_indexed(corners(3, (index_offset / 4) as u32), 0, draw.slots.clone());
            }
        }
    }

    fn frame_set(&self, commands: &mut Commands, frame: &Prepared, ids_are_ready: bool) -> Result<vk::DescriptorSet> {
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
