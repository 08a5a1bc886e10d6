//! A painter's rendering passes: their attachments, the shifts of the fallback, and the draw calls.

use super::draws::Draw;
use super::painter::{Painter, Prepared};
use super::pipelines::{self, Key, Stage};
use crate::features::{resolve, sample_locations};
use crate::gpu::{Attachment, Binding, Commands, Load, Pass, Region, Slice};
use crate::plan::{Job, Prepass, Raster, Role, SAMPLES_PER_SUBMISSION, Store};
use crate::scene::Topology;
use crate::{filters, shaders};
use anyhow::Result;
use ash::vk;
use glam::{UVec2, Vec2};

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

impl Painter {
    pub(super) fn passes(&self, commands: &mut Commands, frame: &Prepared, bands: &[Region]) -> Result<()> {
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
                    unsubmitted += band.pixels() * u64::from(drawing.samples / drawing.passes()) + triangles;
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
    pub(super) fn pass(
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
        let is_part = area != Region::whole(drawing.size) && frame.selection.only.is_none();
        let within = is_part.then(|| frame.list.within(&self.content, frame.moment, area));
        let draws = within.as_ref().unwrap_or(&frame.list.draws);
        commands.render(&pass, |commands| {
            commands.viewport(self.uniforms[frame.phase].viewport());
            for &stage in stages {
                for (viewport, region) in
                    self.viewports().enumerate().filter_map(|(index, region)| Some((index, region.intersection(area)?)))
                {
                    commands.scissor(region);
                    for push in self.shifts(frame, layer) {
                        self.draw_list(commands, frame, draws, set, stage, Push { viewport: viewport as u32, ..push });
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
        let (drawing, scene, image) = (&self.drawing, self.content.scene(), &self.targets[role]);
        let load = match (role, drawing.job) {
            (Role::Depth, _) if drawing.prepass.is_some() && stages == [Stage::Main] => Load::Keep,
            (Role::Depth, _) => Load::Depth(1.0),
            // Deferred shading keeps in alpha how much of the lit surface shows.
            (Role::Color, Job::Shade) => {
                Load::Color(scene.background.extend(f32::from(self.deferred.is_some())).into())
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
        draws: &[Draw],
        set: vk::DescriptorSet,
        stage: Stage,
        mut push: Push,
    ) {
        let (drawing, scene) = (&self.drawing, self.content.scene());
        let (fetches, enlarged) = (pipelines::fetches_triangles(drawing), matches!(drawing.raster, Raster::Lists(_)));
        let mut bound = None;
        for (index, draw) in draws.iter().enumerate() {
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
            push.unmasked = (frame.selection.unmask_last && index + 1 == draws.len()).into();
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
}
