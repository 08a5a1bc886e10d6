//! The pass that draws the scene, as an engine would have it. Others can pass draws of their own to
//! [`PreparedPass::render`].

use std::cell::Cell;
use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use ash::vk;
use rayon::prelude::*;

use super::Content;
use super::draws::{Draw, DrawList, Triangle};
use super::frame::{Frame, FrameUniform};
use super::images::Images;
use super::lights::Clusters;
use super::materials::Materials;
use super::rate_tiles::RateTiles;
use crate::features::{resolve, sample_locations};
use crate::gpu::{Attachment, Binding, Commands, Graphics, Layout, Pass, Pipeline, Region, Slice, Slot, Use};
use crate::plan::{
    AttachmentPlan, Drawing, DriverResolve, MaterialKind, PassPlan, PipelineKey, Role, SAMPLES_PER_SUBMISSION, Stage,
    Test,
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

/// The same, ready to draw one frame.
pub(super) struct PreparedPass<'a> {
    pub geometry: &'a GeometryPass,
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

/// What makes each draw call of a pass.
type Issue<'a> = &'a dyn Fn(&mut Commands, DrawCall);

impl DrawCall<'_> {
    pub fn draw_indexed(&self, commands: &mut Commands) {
        let (first, triangles) = ((self.indices.offset / 4) as u32, &self.draw.triangles);
        commands.bind_vertices(&self.vertices);
        commands.bind_indices(&self.indices.buffer);
        commands.draw_indexed(first + 3 * triangles.start..first + 3 * triangles.end, self.draw.instances.clone());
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

    /// Uploads what shaders read of a frame, or of `only` some triangles of it, and sorts its lights into clusters.
    pub fn prepare<'a>(
        &'a self,
        commands: &mut Commands,
        frame: &'a Frame,
        only: Option<&[Triangle]>,
    ) -> Result<PreparedPass<'a>> {
        let mut list = DrawList::new(&self.content, frame, &self.drawing, &self.kinds)?;
        if let Some(triangles) = only {
            list = list.only(triangles);
        }
        let phase = frame.number as usize % self.uniforms.len();
        let (uniform, lights) =
            (commands.upload(&[self.uniforms[phase].at(frame)])?, commands.upload(&frame.lights.packed)?);
        let (instances, sorted_indices) = (commands.upload(&list.instances)?, commands.upload(&list.sorted_indices)?);
        commands.retain(self.content.clone());
        commands.retain(self.materials.clone());
        commands.use_buffer(&sorted_indices.buffer, Use::Read);
        self.clusters.record(commands, &uniform, &lights)?;
        let unsubmitted = Cell::new(0);
        Ok(PreparedPass { geometry: self, phase, uniform, frame, list, lights, instances, sorted_indices, unsubmitted })
    }
}

impl PreparedPass<'_> {
    /// Draws an area of the frame.
    pub fn record(&self, commands: &mut Commands, area: Region) -> Result<()> {
        for plan in &self.geometry.passes {
            for band in area.split(self.geometry.drawing.pixels_per_band()) {
                self.render(commands, plan, 0, band, &|commands, call| call.draw_indexed(commands))?;
            }
        }
        Ok(())
    }

    /// One rendering pass, over an area of one layer of the attachments.
    pub fn render(
        &self,
        commands: &mut Commands,
        plan: &PassPlan,
        layer: u32,
        area: Region,
        issue: Issue,
    ) -> Result<()> {
        let GeometryPass { drawing, images, rate_tiles, content, uniforms, .. } = self.geometry;
        if self.unsubmitted.get() >= SAMPLES_PER_SUBMISSION / 2 {
            commands.flush()?;
            self.unsubmitted.set(0);
        }
        let work = area.pixels() * u64::from(drawing.pass_samples()) + self.list.triangles();
        self.unsubmitted.set(self.unsubmitted.get() + work);

        let scene_set = self.scene_set(commands)?;
        let attach = |&AttachmentPlan { role, load, store, resolve }: &AttachmentPlan| {
            let (image, resolve) = (&images[role], resolve.map(|(mode, into)| (mode, into.map(|role| &images[role]))));
            Attachment { image, layer: layer % image.desc().layers.unwrap_or(1), load, store, resolve }
        };
        let colors = plan.colors.iter().map(attach).collect();
        let mut pass =
            Pass { area, depth_stencil: plan.depth_stencil.as_ref().map(attach), ..Pass::new(drawing.size, colors) };
        if drawing.driver().resolve == Some(DriverResolve::SingleSampled) {
            resolve::render_to_single_sampled(&mut pass.chain, drawing.samples());
        }
        if let Some(tiles) = rate_tiles {
            tiles.attach(commands, &mut pass.chain)?;
        }
        let within = (area.size != drawing.size).then(|| self.list.within(content, self.frame, area));
        let draws = within.as_ref().unwrap_or(&self.list.draws);
        commands.render(&pass, |commands| {
            commands.viewport(uniforms[self.phase].viewport());
            for &stage in plan.stages {
                for (viewport, region) in drawing.viewports(area) {
                    commands.scissor(region);
                    self.draw_all(commands, draws, scene_set, (stage, viewport), issue);
                }
            }
        });
        if drawing.is_native() && drawing.has_depth() && drawing.has_custom_locations() {
            sample_locations::remember_pattern(&images[Role::Depth], &drawing.patterns[self.phase]);
        }
        Ok(())
    }

    pub fn scene_set(&self, commands: &mut Commands) -> Result<vk::DescriptorSet> {
        let set = scene_glsl::Set0 {
            frame: Binding::Uniform(&self.uniform),
            instances: Binding::Input(&self.instances),
            lights: Binding::Input(&self.lights),
            clusters: Binding::Input(&self.geometry.clusters.sets),
        };
        commands.descriptors(&self.geometry.layout, 0, &set.in_order())
    }

    fn draw_all(
        &self,
        commands: &mut Commands,
        draws: &[Draw],
        scene_set: vk::DescriptorSet,
        (stage, viewport): (Stage, usize),
        issue: Issue,
    ) {
        let GeometryPass { drawing, content, materials, kinds, pipelines, .. } = self.geometry;
        let (scene, mut bound) = (content.scene(), None);
        for draw in draws {
            let key =
                PipelineKey { kind: kinds[draw.mesh].reduced_for(drawing, stage), stage, phase: self.phase, viewport };
            let Some(pipeline) = pipelines.get(&key) else { continue };
            if bound.replace(key) != Some(key) {
                commands.bind(pipeline);
            }
            let (mesh, placement) = (&scene.meshes[draw.mesh], &content.meshes[draw.mesh]);
            commands.bind_sets(pipeline, 0, &[scene_set, materials.sets[mesh.material]]);
            let one_sided = mesh.topology == Topology::Triangles && !scene.materials[mesh.material].double_sided;
            let culls = one_sided && drawing.test != Test::Stencil;
            let front = if draw.mirrored { vk::FrontFace::CLOCKWISE } else { vk::FrontFace::COUNTER_CLOCKWISE };
            commands.cull(if culls { vk::CullModeFlags::BACK } else { vk::CullModeFlags::NONE }, front);

            let (buffer, bytes) = (content.buffers[placement.buffer].whole(), &placement.vertex_bytes);
            let sorted = draw.sorted_from.map(|first| self.sorted_indices.skip(4 * u64::from(first)));
            let (vertices, indices) = (buffer.skip(bytes.start), sorted.unwrap_or_else(|| buffer.skip(bytes.end)));
            issue(commands, DrawCall { draw, pipeline, viewport, vertices, indices, culls });
        }
    }
}
