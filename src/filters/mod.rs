//! From rendered samples to the finished picture: resolves, temporal and post-process filters, and scaling.
//!
//! Each technique's file adds its compute passes to a [`Recipe`], which needs no device. `stages.rs` puts them in
//! order, and [`Filters`] runs the result. The first pass tone maps, so all others work on what the display shows.

mod areas;
mod checkerboard;
mod fragment_mask;
mod fxaa;
mod jitter;
mod kernel;
mod morphological;
mod recipe;
mod resolve;
mod scale;
mod stages;
mod taa;
mod two_frames;
mod wide;

use std::sync::Arc;

use anyhow::{Context, Result};
use glam::{UVec2, Vec2};

use crate::gpu::{Binding, Buffer, Commands, Device, Image, Memory, Pipeline, Slice, Spirv};
use crate::mode::{Base, Mode, Pattern, View};
use recipe::{Bind, ImageId, Pass, Recipe};

/// The part of a plan that the filters run.
#[derive(Clone, Debug, PartialEq)]
pub struct FilterPlan {
    /// The mode, for its filter options. Where it names no resolve, or one by the driver, the box average is meant.
    pub mode: Mode,
    /// Views of the filters' own stages are drawn here; for any other, the picture is.
    pub view: View,
    /// The output's size.
    pub size: UVec2,
    /// The input's size: scaled and rounded, or for `checkerboard` halved and rounded up.
    pub render_size: UVec2,
    /// Samples per pixel of the input. It is 1 if they were averaged already.
    pub samples: u32,
    /// Whether they are in a multisampled image. Otherwise they are the layers of an array image.
    pub multisampled: bool,
    /// Where the input's samples are. Frame `f` has pattern `f % len`; only `mfaa` has two.
    pub patterns: Vec<Pattern>,
    /// Whether the input still has to go through the tone curve.
    pub tone_map: bool,
    /// Whether `VK_AMD_shader_fragment_mask` is enabled for `fragment-mask`.
    pub native_fragment_mask: bool,
}

/// One frame's input.
pub struct Input<'a> {
    /// Linear colour.
    pub color: &'a Image,
    /// For temporal modes, an RGBA16F 2D image of the render size, drawn with the same jitter. For the opaque surface
    /// at each pixel's centre it holds in xy how far that has moved since the last frame, in render pixels and without
    /// jitter; in z and w its depth from the camera now and then, in units of the camera's focus distance. Where
    /// nothing is drawn it holds no motion and [`FAR`].
    pub motion: Option<&'a Image>,
    /// Frames since history was reset. At 0 there is none.
    pub frame: u32,
}

/// The depth in the motion image where nothing is drawn.
pub const FAR: f32 = 60000.0;

impl FilterPlan {
    /// The name and bytes of each image that the filters keep, other than the output.
    pub fn images(&self) -> Vec<(&'static str, u64)> {
        stages::recipe(self).images.iter().skip(1).map(|image| (image.desc.name, image.bytes())).collect()
    }

    /// The name and shader of each compute pass, in order.
    pub fn passes(&self) -> Vec<(&'static str, Spirv)> {
        stages::recipe(self).passes.iter().map(|pass| (pass.name, pass.shader)).collect()
    }

    fn is_checkerboard(&self) -> bool {
        self.mode.base == Base::Checkerboard
    }

    /// The pixels of an image of this size per render pixel.
    fn zoom(&self, size: UVec2) -> Vec2 {
        if self.is_checkerboard() { Vec2::splat(2.0) } else { size.as_vec2() / self.render_size.as_vec2() }
    }
}

/// The push constants of `shaders/filters/pass.glsl`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Push {
    size: UVec2,
    render_size: UVec2,
    zoom: Vec2,
    jitter: Vec2,
    frame: u32,
}

/// The pipelines and images of a [`FilterPlan`].
pub struct Filters {
    plan: FilterPlan,
    passes: Vec<(Pass, Pipeline)>,
    /// For each of the recipe's images, one per frame that it is kept for.
    images: Vec<Vec<Image>>,
    tables: Vec<Slice>,
    /// The tables' contents, until the first frame uploads them.
    uploads: Option<Vec<Vec<u32>>>,
}

impl Filters {
    /// Builds every pipeline, which can be slow.
    pub fn new(device: &Arc<Device>, plan: &FilterPlan) -> Result<Self> {
        let Recipe { images, tables, passes } = stages::recipe(plan);
        let uploads = Vec::from_iter(tables.into_iter().map(|make| make()));
        let table = |words: &Vec<u32>| Buffer::new(device, "filter table", 4 * words.len() as u64, Memory::GpuOnly);
        let build =
            |pass: Pass| Pipeline::compute(device, pass.shader, &pass.constants).map(|pipeline| (pass, pipeline));
        let rings = images.iter().map(|image| (0..image.frames).map(|_| Image::new(device, image.desc)).collect());
        Ok(Self {
            plan: plan.clone(),
            passes: passes.into_iter().map(build).collect::<Result<_>>()?,
            images: rings.collect::<Result<_>>()?,
            tables: uploads.iter().map(|words| Ok(table(words)?.whole())).collect::<Result<_>>()?,
            uploads: Some(uploads),
        })
    }

    /// Records the filters, each inside its own [`Commands::timed`].
    pub fn record(&mut self, commands: &mut Commands, input: &Input) -> Result<()> {
        self.initialize(commands)?;
        let (plan, frame) = (&self.plan, input.frame);
        for (pass, pipeline) in &self.passes {
            let bindings = pass.bindings.iter().map(|&bind| self.binding(bind, input)).collect::<Result<Vec<_>>>()?;
            let size = self.image(pass.target, frame, 0).size();
            let (zoom, jitter) = (plan.zoom(size), plan.picture_jitter(frame));
            let push = Push { size, render_size: plan.render_size, zoom, jitter, frame };
            commands.timed(pass.name, |commands| commands.dispatch(pipeline, &bindings, &push, size))?;
        }
        Ok(())
    }

    /// The picture: a 2D `R8G8B8A8_UNORM` storage image of sRGB-encoded values with alpha 1. It is the same image in
    /// every frame, and others may draw over it, so it cannot serve as history.
    pub fn output(&self) -> &Image {
        self.image(ImageId::OUTPUT, 0, 0)
    }

    /// Fills the tables, and clears history so that no shader ever reads a NaN from fresh memory.
    fn initialize(&mut self, commands: &mut Commands) -> Result<()> {
        let Some(uploads) = self.uploads.take() else { return Ok(()) };
        for (words, table) in uploads.iter().zip(&self.tables) {
            let source = commands.upload(words)?;
            commands.copy_buffer(&source, &table.buffer, 0);
        }
        let history = self.images.iter().filter(|ring| ring.len() > 1).flatten();
        history.for_each(|image| commands.clear_image(image, [0.0; 4]));
        Ok(())
    }

    /// An image as it was `age` frames before `frame`.
    fn image(&self, id: ImageId, frame: u32, age: usize) -> &Image {
        let ring = &self.images[id.0];
        &ring[(frame as usize % ring.len() + ring.len() - age) % ring.len()]
    }

    fn binding<'a>(&'a self, bind: Bind, input: &Input<'a>) -> Result<Binding<'a>> {
        Ok(match bind {
            Bind::Samples => Binding::Texture(input.color),
            Bind::Motion => Binding::Texture(input.motion.context("the filters were given no motion vectors")?),
            Bind::Read(id) => Binding::Texture(self.image(id, input.frame, 0)),
            Bind::Past(id, age) => Binding::Texture(self.image(id, input.frame, age)),
            Bind::Write(id) => Binding::Image(self.image(id, input.frame, 0)),
            Bind::Table(index) => Binding::Input(&self.tables[index]),
        })
    }
}
