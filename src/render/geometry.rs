//! The pass that draws the scene, as an engine would have it. Emulations and probes call [`GeometryPass::render`] with
//! draws of their own.

use std::cell::Cell;
use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use ash::vk;
use rayon::prelude::*;

use super::Content;
use super::draws::{Draw, DrawList};
use super::frame::{Frame, FrameUniform};
use super::images::Images;
use super::lights::Clusters;
use super::materials::Materials;
use super::rate_tiles::RateTiles;
use crate::features::{resolve, sample_locations};
use crate::gpu::{Attachment, Binding, Commands, Graphics, Layout, Pass, Pipeline, Region, Slice, Slot, Use};
use crate::plan::{
    AttachmentPlan, Drawing, DriverResolve, MaterialKind, PassPlan, PipelineKey, Role, SAMPLES_PER_SUBMISSION, Test,
};
use crate::scene::Topology;
use crate::shaders::{material_material_glsl, scene_glsl};

pub(super) struct GeometryPass {
    pub drawing: Drawing,
    pub passes: Vec<PassPlan>,
    pub images: Images,
    pub layout: Arc<Layout>,
    pub rate_tiles: Option<RateTiles>,
    content: Arc<Content>,
    materials: Arc<Materials>,
    /// Each mesh's.
    kinds: Vec<MaterialKind>,
    pipelines: HashMap<PipelineKey, Pipeline>,
    /// For each pattern.
    uniforms: Vec<FrameUniform>,
    clusters: Clusters,
}

/// What one frame's passes share.
pub(super) struct Prepared<'a> {
    /// Which of the drawing's patterns it has.
    pub phase: usize,
    pub uniform: Slice,
    frame: &'a Frame,
    list: DrawList,
    lights: Slice,
    instances: Slice,
    sorted_indices: Slice,
    /// The samples and triangles drawn since the last submission.
    unsubmitted: Cell<u64>,
}

/// A draw whose pipeline and descriptor sets are bound.
pub(super) struct DrawCall<'a> {
    pub draw: &'a Draw,
    pub pipeline: &'a Pipeline,
    pub viewport: usize,
    pub vertices: Slice,
    pub indices: Slice,
    pub culls: bool,
}

impl DrawCall<'_> {
    pub fn draw_indexed(&self, commands: &mut Commands) {
        let (first, triangles) = ((self.indices.offset / 4) as u32, &self.draw.triangles);
        commands.bind_vertices(&self.vertices);
        commands.bind_indices(&self.indices.buffer);
        commands.draw_indexed(first + 3 * triangles.start..first + 3 * triangles.end, 0, self.draw.instances.clone());
    }
}

impl GeometryPass {
    /// Its shaders have the scene's set, a material's, and any `further_sets`.
    pub fn new(
        content: &Arc<Content>,
        drawing: &Drawing,
        further_sets: &[&[Slot]],
        describe: impl Fn(PipelineKey) -> Graphics + Sync,
    ) -> Result<Self> {
        let (device, scene) = (content.device(), content.scene());
        let kinds = Vec::from_iter(
            scene.meshes.iter().map(|mesh| MaterialKind::new(drawing, &scene.materials[mesh.material], mesh.topology)),
        );
        let layout = Layout::new(device, &[&[scene_glsl::SET0, material_material_glsl::SET1], further_sets].concat())?;
        let build = |key: PipelineKey| Ok((key, Pipeline::graphics(device, &layout, &describe(key))?));
        let (pipelines, materials) = rayon::join(
            || drawing.pipeline_keys(&kinds).into_par_iter().map(build).collect::<Result<_>>(),
            || content.materials(drawing.lighting.filtering),
        );
        Ok(Self {
            drawing: drawing.clone(),
            passes: drawing.passes(scene.background),
            images: Images::new(device, drawing)?,
            rate_tiles: RateTiles::new(device, drawing)?,
            content: content.clone(),
            materials: materials?,
            pipelines: pipelines?,
            uniforms: drawing.patterns.iter().map(|pattern| FrameUniform::fixed(scene, drawing, pattern)).collect(),
            clusters: Clusters::new(device, drawing)?,
            kinds,
            layout,
        })
    }

    /// What a frame draws, in order.
    pub fn list(&self, frame: &Frame) -> DrawList {
        DrawList::new(&self.content, frame, &self.drawing, &self.kinds)
    }

    /// Uploads what shaders read of a frame, and sorts its lights into clusters.
    pub fn prepare<'a>(&self, commands: &mut Commands, frame: &'a Frame, list: DrawList) -> Result<Prepared<'a>> {
        let phase = frame.number as usize % self.uniforms.len();
        let (uniform, lights) =
            (commands.upload(&[self.uniforms[phase].at(frame)])?, commands.upload(&frame.lights.packed)?);
        let (instances, sorted_indices) = (commands.upload(&list.instances)?, commands.upload(&list.sorted_indices)?);
        commands.retain(self.content.clone());
        commands.retain(self.materials.clone());
        commands.use_buffer(&sorted_indices.buffer, Use::Read);
        self.clusters.record(commands, &uniform, &lights)?;
        Ok(Prepared { phase, uniform, frame, list, lights, instances, sorted_indices, unsubmitted: Cell::new(0) })
    }

    /// Draws an area of the frame.
    pub fn record(&self, commands: &mut Commands, prepared: &Prepared, area: Region) -> Result<()> {
        for pass in &self.passes {
            for band in area.split(self.drawing.pixels_per_band()) {
                self.render(commands, prepared, pass, 0, band, |commands, call| call.draw_indexed(commands))?;
            }
        }
        Ok(())
    }

    /// One rendering pass over an area of one layer of the attachments. `issue` makes each draw call.
    pub fn render(
        &self,
        commands: &mut Commands,
        prepared: &Prepared,
        plan: &PassPlan,
        layer: u32,
        area: Region,
        mut issue: impl FnMut(&mut Commands, DrawCall),
    ) -> Result<()> {
        let drawing = &self.drawing;
        if prepared.unsubmitted.get() >= SAMPLES_PER_SUBMISSION / 2 {
            commands.flush()?;
            prepared.unsubmitted.set(0);
        }
        prepared
            .unsubmitted
            .update(|work| work + area.pixels() * u64::from(drawing.pass_samples()) + prepared.list.triangles());

        let scene_set = self.scene_set(commands, prepared)?;
        let attach = |plan: &AttachmentPlan| {
            let image = &self.images[plan.role];
            let resolve = plan.resolve.map(|(mode, into)| (mode, into.map(|role| &self.images[role])));
            Attachment {
                image,
                layer: layer % image.desc().layers.unwrap_or(1),
                load: plan.load,
                store: plan.store,
                resolve,
            }
        };
        let (colors, depth_stencil) =
            (plan.colors.iter().map(attach).collect(), plan.depth_stencil.as_ref().map(attach));
        let mut pass = Pass { area, depth_stencil, ..Pass::new(drawing.size, colors) };
        if drawing.driver().resolve == Some(DriverResolve::SingleSampled) {
            resolve::render_to_single_sampled(&mut pass.chain, drawing.samples());
        }
        if let Some(tiles) = &self.rate_tiles {
            tiles.attach(commands, &mut pass.chain)?;
        }
        let within = (area.size != drawing.size).then(|| prepared.list.within(&self.content, prepared.frame, area));
        let draws = within.as_ref().unwrap_or(&prepared.list.draws);
        commands.render(&pass, |commands| {
            commands.viewport(self.uniforms[prepared.phase].viewport());
            for &stage in plan.stages {
                for (viewport, region) in drawing.viewports(area) {
                    commands.scissor(region);
                    let key = |draw: &Draw| PipelineKey {
                        kind: self.kinds[draw.mesh].reduced_for(drawing, stage),
                        stage,
                        phase: prepared.phase,
                        viewport,
                    };
                    let mut bound = None;
                    for (draw, (key, pipeline)) in
                        draws.iter().filter_map(|draw| Some((draw, self.pipelines.get_key_value(&key(draw))?)))
                    {
                        if bound.replace(key) != Some(key) {
                            commands.bind(pipeline);
                        }
                        let call = self.bind(commands, prepared, scene_set, draw, pipeline, viewport);
                        issue(commands, call);
                    }
                }
            }
        });
        if drawing.is_native() && drawing.has_depth() && drawing.has_custom_locations() {
            sample_locations::remember_pattern(&self.images[Role::Depth], &drawing.patterns[prepared.phase]);
        }
        Ok(())
    }

    pub fn scene_set(&self, commands: &mut Commands, prepared: &Prepared) -> Result<vk::DescriptorSet> {
        let set = scene_glsl::Set0 {
            frame: Binding::Uniform(&prepared.uniform),
            instances: Binding::Input(&prepared.instances),
            lights: Binding::Input(&prepared.lights),
            clusters: Binding::Input(&self.clusters.sets),
        };
        commands.descriptors(&self.layout, 0, &set.in_order())
    }

    fn bind<'a>(
        &self,
        commands: &mut Commands,
        prepared: &Prepared,
        scene_set: vk::DescriptorSet,
        draw: &'a Draw,
        pipeline: &'a Pipeline,
        viewport: usize,
    ) -> DrawCall<'a> {
        let scene = self.content.scene();
        let (mesh, placement) = (&scene.meshes[draw.mesh], &self.content.meshes[draw.mesh]);
        commands.bind_sets(pipeline, 0, &[scene_set, self.materials.sets[mesh.material]]);
        let culls = mesh.topology == Topology::Triangles
            && !scene.materials[mesh.material].double_sided
            && self.drawing.test != Test::Stencil;
        let front = if draw.mirrored { vk::FrontFace::CLOCKWISE } else { vk::FrontFace::COUNTER_CLOCKWISE };
        commands.cull(if culls { vk::CullModeFlags::BACK } else { vk::CullModeFlags::NONE }, front);

        let (buffer, sorted) = (self.content.buffers[placement.buffer].whole(), &prepared.sorted_indices);
        let indices = match draw.sorted_from {
            Some(first) => sorted.skip(4 * u64::from(first)),
            None => buffer.skip(placement.vertex_bytes.end),
        };
        DrawCall { draw, pipeline, viewport, vertices: buffer.skip(placement.vertex_bytes.start), indices, culls }
    }
}
