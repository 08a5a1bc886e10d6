//! From rendered samples to the finished picture: resolves, temporal and post-process filters, and scaling.

use std::sync::Arc;

use anyhow::Result;
use ash::vk;
use glam::{UVec2, Vec2};

use crate::gpu::{Binding, Commands, Device, Image, ImageDesc, Pipeline, Slot};
use crate::mode::{Mode, Pattern, View};
use crate::shaders;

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
    /// In render pixels, what is added to every sample position in a frame.
    pub fn jitter(&self, _frame: u32) -> Vec2 {
        Vec2::ZERO
    }

    /// The frames that must be drawn before the picture has settled.
    pub fn settling_frames(&self) -> u32 {
        1
    }

    /// What to add to texture mip levels, since later frames or the upscaling will recover the detail.
    pub fn mip_bias(&self) -> f32 {
        0.0
    }

    /// How many samples a still output pixel ends up with, for each one that a frame's pixel has.
    pub fn sample_gain(&self) -> f32 {
        1.0
    }

    /// The name and bytes of each image that the filters keep, other than the output.
    pub fn images(&self) -> Vec<(&'static str, u64)> {
        Vec::new()
    }
}

/// The pipelines and images of a [`FilterPlan`].
pub struct Filters {
    resolve: Pipeline,
    output: Image,
}

impl Filters {
    /// Builds every pipeline, which can be slow.
    pub fn new(device: &Arc<Device>, plan: &FilterPlan) -> Result<Self> {
        let shader = shaders::FILTERS_RESOLVE_COMP.select(&[("MULTISAMPLED", plan.multisampled)]);
        let resolve =
            Pipeline::compute(device, shader, &[Slot::Texture, Slot::Image], &[plan.samples, plan.tone_map.into()])?;
        Ok(Self {
            resolve,
            output: Image::new(device, ImageDesc::storage("output", plan.size, vk::Format::R8G8B8A8_UNORM))?,
        })
    }

    /// Records the filters, each inside its own [`Commands::timed`].
    pub fn record(&mut self, commands: &mut Commands, input: &Input) -> Result<()> {
        let bindings = [Binding::Texture(input.color), Binding::Image(&self.output)];
        commands.timed("resolve", |commands| commands.dispatch(&self.resolve, &bindings, &(), self.output.size()))
    }

    /// The picture: a 2D `R8G8B8A8_UNORM` storage image of sRGB-encoded values with alpha 1. It is the same image in
    /// every frame, and others may draw over it, so it cannot serve as history.
    pub fn output(&self) -> &Image {
        &self.output
    }
}
