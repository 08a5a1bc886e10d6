//! Runs a [`Plan`] into offscreen images. The window only shows those images, so it and a PNG hold the same pixels.

mod content;
mod deferred;
mod draws;
mod frame;
mod inspection;
mod kind;
mod lights;
mod lists;
mod materials;
mod overlay;
mod painter;
mod passes;
pub mod pipelines;
mod rate_tiles;
mod sorter;
pub mod targets;

use std::sync::Arc;

use anyhow::{Context, Result};
use glam::Vec2;
use image::RgbaImage;

pub use content::Content;
pub use draws::Triangle;
pub use inspection::{Log, LoggedFragment};
pub use painter::keys as pipeline_keys;

use crate::caps::Gpu;
use crate::filters::{self, Filters};
use crate::gpu::{Commands, Image};
use crate::plan::{Inspection, Plan, Role};
use crate::scene::{Orbit, Scene};
use frame::Moment;
use overlay::Overlay;
use painter::{Painter, Selection};

/// Seconds from one frame to the next, wherever frames are counted rather than watched.
pub const FRAME_TIME: f32 = 1.0 / 60.0;

/// What to look at.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Shot {
    /// The scene's time in seconds.
    pub time: f32,
    /// The user's adjustment of its camera.
    pub orbit: Orbit,
}

impl Shot {
    /// Through the scene's own camera.
    pub fn at(time: f32) -> Self {
        Self { time, orbit: Orbit::default() }
    }
}

/// The pipelines and images of one plan, for one scene.
pub struct Renderer {
    plan: Plan,
    content: Arc<Content>,
    picture: Painter,
    motion: Option<Painter>,
    probe: Option<Painter>,
    inspection: Option<Inspection<Painter>>,
    filters: Filters,
    overlay: Option<Overlay>,
    last: Option<Moment>,
}

impl Renderer {
    /// Builds every pipeline and image. That can take seconds, so a window does it on another thread.
    /// The content's device must have the features that the plan needs.
    pub fn new(content: &Arc<Content>, plan: Plan) -> Result<Self> {
        let painter = |drawing: &crate::plan::Drawing| Painter::new(content, drawing);
        let (picture, filters) =
            rayon::join(|| painter(&plan.picture), || Filters::new(content.device(), &plan.filters));
        Ok(Self {
            picture: picture?,
            motion: plan.motion.as_ref().map(painter).transpose()?,
            probe: plan.probe.as_ref().map(painter).transpose()?,
            inspection: plan.inspection.as_ref().map(|parts| parts.try_map(painter)).transpose()?,
            filters: filters?,
            overlay: Overlay::new(content.device(), &plan)?,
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
        let last = self.last.take();
        let number = last.as_ref().map_or(0, |last| last.number.wrapping_add(1));
        let extent = match self.plan.request.mode.base {
            crate::mode::Base::Checkerboard => self.plan.request.size.as_vec2() / 2.0,
            _ => self.plan.picture.size.as_vec2(),
        };
        let jitter: Vec2 = self.plan.filters.jitter(number);
        let moment = Moment::new(self.content.scene(), shot, last, number, self.plan.request.size, extent, jitter);

        self.picture.update_rates(commands, (number > 0).then(|| self.filters.output()))?;
        self.picture.draw(commands, &moment, &Selection::default())?;
        if let Some(motion) = &mut self.motion {
            motion.draw(commands, &moment, &Selection::default())?;
        }
        if let Some(probe) = &mut self.probe {
            probe.update_rates(commands, (number > 0).then(|| self.filters.output()))?;
            probe.draw(commands, &moment, &Selection::default())?;
        }
        let motion = self.motion.as_ref().map(Painter::colors);
        self.filters.record(commands, &filters::Input { color: self.picture.colors(), motion, frame: number })?;
        if let Some(overlay) = &self.overlay {
            overlay.record(commands, self.probe.as_ref().unwrap_or(&self.picture), &moment, self.filters.output())?;
        }
        self.last = Some(moment);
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
        self.reset();
        for _ in 0..self.plan.settling_frames() {
            commands.run(|commands| self.draw(commands, shot))?;
        }
        self.read(commands)
    }

    /// Draws from scratch `frames` frames in motion, [`FRAME_TIME`] apart and ending at the shot, and reads the last.
    pub fn in_motion(&mut self, commands: &mut Commands, shot: Shot, frames: u32) -> Result<RgbaImage> {
        self.reset();
        for earlier in (0..frames).rev() {
            commands
                .run(|commands| self.draw(commands, Shot { time: shot.time - earlier as f32 * FRAME_TIME, ..shot }))?;
        }
        self.read(commands)
    }

    /// The last frame's number per rendered pixel, row by row, in a view that measures one, such as `invocations`.
    pub fn read_record(&self, commands: &mut Commands) -> Result<Vec<u32>> {
        let record = self.probe.as_ref().and_then(|probe| probe.targets.find(Role::Record));
        commands.read_image(record.context("this view measures no number per pixel")?)
    }

    /// The mean of those numbers, over the pixels where something was drawn.
    pub fn mean_record(&self, commands: &mut Commands) -> Result<f64> {
        let counts = self.read_record(commands)?;
        let drawn = counts.iter().filter(|&&count| count > 0).count().max(1);
        Ok(counts.iter().map(|&count| f64::from(count)).sum::<f64>() / drawn as f64)
    }
}
