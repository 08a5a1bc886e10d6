//! Runs a [`Plan`] into offscreen images. The window only shows those images, so it and a PNG hold the same pixels.

mod content;
mod deferred;
mod drawing;
mod draws;
mod emulate;
mod frame;
mod geometry;
mod images;
mod inspection;
mod lights;
mod materials;
mod overlay;
mod pipelines;
mod probe;
mod rate_tiles;
mod sorter;

use std::sync::Arc;

use anyhow::{Context, Result};
use image::RgbaImage;

pub use crate::scene::Shot;
pub use content::Content;
pub use drawing::describe_pipeline;
pub use draws::Triangle;
pub use probe::{Log, LoggedFragment};
pub use rate_tiles::describe_rate_tiles;

use crate::caps::Gpu;
use crate::filters::{self, Filters};
use crate::gpu::{Commands, Image};
use crate::plan::{Drawing, Inspection, Plan, Role};
use crate::scene::Scene;
use drawing::{DrawingRenderer, Selection};
use frame::Frame;
use overlay::Overlay;

/// Seconds from one frame to the next, wherever frames are counted rather than watched.
pub const FRAME_TIME: f32 = 1.0 / 60.0;

/// The pipelines and images of one plan, for one scene.
pub struct Renderer {
    plan: Plan,
    content: Arc<Content>,
    picture: DrawingRenderer,
    motion: Option<DrawingRenderer>,
    probe: Option<DrawingRenderer>,
    inspection: Option<Inspection<DrawingRenderer>>,
    filters: Filters,
    overlay: Option<Overlay>,
    last: Option<Frame>,
}

impl Renderer {
    /// Builds every pipeline and image. That can take seconds, so a window does it on another thread.
    /// The content's device must have the features that the plan needs.
    pub fn new(content: &Arc<Content>, plan: Plan) -> Result<Self> {
        let build = |drawing: &Drawing| DrawingRenderer::new(content, drawing);
        let (picture, filters) = rayon::join(|| build(&plan.picture), || Filters::new(content.device(), &plan.filters));
        let viewed = plan.probe.as_ref().unwrap_or(&plan.picture);
        Ok(Self {
            picture: picture?,
            motion: plan.motion.as_ref().map(build).transpose()?,
            probe: plan.probe.as_ref().map(build).transpose()?,
            inspection: plan.inspection.as_ref().map(|parts| parts.try_map(build)).transpose()?,
            filters: filters?,
            overlay: plan
                .overlay
                .as_ref()
                .map(|overlay| Overlay::new(content.device(), overlay, viewed))
                .transpose()?,
            content: content.clone(),
            last: None,
            plan,
        })
    }

    /// A renderer on a new device with just what its plan needs, and commands to record it with.
    pub fn open(gpu: &Gpu, scene: &Arc<Scene>, plan: Plan) -> Result<(Self, Commands)> {
        let device = gpu.open(&plan.needs, &[])?;
        Ok((Self::new(&Content::new(&device, scene.clone())?, plan)?, Commands::new(&device)?))
    }

    /// What it runs.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// What it draws.
    pub fn content(&self) -> &Arc<Content> {
        &self.content
    }

    /// Records one frame. Temporal modes take the frame before it as their history.
    pub fn draw(&mut self, commands: &mut Commands, shot: Shot) -> Result<()> {
        let frame = Frame::new(self.content.scene(), &self.plan, shot, self.last.take());
        for part in [&self.picture].into_iter().chain(&self.motion).chain(&self.probe) {
            part.update_rates(commands, (frame.number > 0).then(|| self.filters.output()))?;
            part.draw(commands, &frame, &Selection::default())?;
        }
        let motion = self.motion.as_ref().map(DrawingRenderer::colors);
        self.filters.record(commands, &filters::Input { color: self.picture.colors(), motion, frame: frame.number })?;
        if let Some(overlay) = &self.overlay {
            let images = &self.probe.as_ref().unwrap_or(&self.picture).geometry.images;
            overlay.record(commands, images, &frame, self.filters.output())?;
        }
        self.last = Some(frame);
        Ok(())
    }

    /// Forgets earlier frames, as after a cut.
    pub fn reset(&mut self) {
        self.last = None;
    }

    /// The last frame's picture; see [`Filters::output`].
    pub fn output(&self) -> &Image {
        self.filters.output()
    }

    /// Reads the last frame's picture back.
    pub fn read(&self, commands: &mut Commands) -> Result<RgbaImage> {
        let (size, texels) = (self.output().size(), commands.read_image::<[u8; 4]>(self.output())?);
        RgbaImage::from_raw(size.x, size.y, texels.into_flattened()).context("the picture has the wrong size")
    }

    /// Draws a moment from scratch, holding time still for as many frames as the mode takes to settle.
    pub fn still(&mut self, commands: &mut Commands, shot: Shot) -> Result<RgbaImage> {
        self.last_of(commands, std::iter::repeat_n(shot, self.plan.settling_frames() as usize))
    }

    /// Draws from scratch `frames` frames in motion, [`FRAME_TIME`] apart and ending at the shot, and reads the last.
    pub fn in_motion(&mut self, commands: &mut Commands, shot: Shot, frames: u32) -> Result<RgbaImage> {
        let before = |frames: u32| Shot { time: shot.time - frames as f32 * FRAME_TIME, ..shot };
        self.last_of(commands, (0..frames).rev().map(before))
    }

    fn last_of(&mut self, commands: &mut Commands, mut shots: impl Iterator<Item = Shot>) -> Result<RgbaImage> {
        self.reset();
        shots.try_for_each(|shot| commands.run(|commands| self.draw(commands, shot)))?;
        self.read(commands)
    }

    /// The last frame's number per rendered pixel, row by row, in a view that measures one, such as `invocations`.
    pub fn read_record(&self, commands: &mut Commands) -> Result<Vec<u32>> {
        let record = self.probe.as_ref().and_then(|probe| probe.geometry.images.find(Role::Record));
        commands.read_image(record.context("this view measures no number per pixel")?)
    }

    /// The mean of those numbers, over the pixels where something was drawn.
    pub fn mean_record(&self, commands: &mut Commands) -> Result<f64> {
        let counts = self.read_record(commands)?;
        let drawn = counts.iter().filter(|&&count| count > 0).count().max(1);
        Ok(counts.iter().map(|&count| f64::from(count)).sum::<f64>() / drawn as f64)
    }
}
