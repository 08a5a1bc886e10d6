//! Builds renderers and draws frames, on a thread of its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use anyhow::Result;
use ash::vk;

use super::job::{Drawn, Frame, Job};
use super::plans::Planned;
use crate::gpu::{Commands, Device, Image, ImageDesc, Use};
use crate::mode::View;
use crate::render::{Content, Renderer, Shot};

/// Passes that only serve a view, and so are no part of a mode's time.
const VIEW_PASSES: [&str; 2] = ["probe", "view"];

pub struct Studio {
    commands: Commands,
    /// The newest job's visit, which the window sets even while an older job is under way.
    visit: Arc<AtomicU64>,
    content: Option<Arc<Content>>,
    easels: [Option<Easel>; 2],
}

/// One side's renderer, and how far it has got.
struct Easel {
    planned: Arc<Planned>,
    renderer: Renderer,
    counter: Option<Renderer>,
    /// Copies of the output, so that the window can show one while the next is drawn.
    pictures: Vec<Arc<Image>>,
    last: Option<(Shot, Drawn)>,
    /// Frames still to draw before the picture has settled.
    owed: u32,
    counted: Option<Shot>,
}

/// Whether only a new device can help.
pub fn is_lost(error: &anyhow::Error) -> bool {
    let lost = [vk::Result::ERROR_DEVICE_LOST, vk::Result::ERROR_SURFACE_LOST_KHR];
    error.chain().any(|cause| cause.downcast_ref().is_some_and(|result| lost.contains(result)))
}

impl Studio {
    pub fn new(device: &Arc<Device>, visit: Arc<AtomicU64>) -> Result<Self> {
        Ok(Self { commands: Commands::new(device)?, visit, content: None, easels: [None, None] })
    }

    /// Fails only if the device is lost. Other failures belong to a side, and leave the other one working.
    pub fn run(&mut self, job: Job) -> Result<Frame> {
        let start = Instant::now();
        // First, so that old and new images never have to fit in memory together.
        self.content.take_if(|content| !Arc::ptr_eq(content.scene(), &job.scene));
        for (easel, planned) in self.easels.iter_mut().zip(&job.sides) {
            easel.take_if(|easel| self.content.is_none() || Some(&easel.planned) != planned.as_ref());
        }
        let mut sides = [None, None];
        for (index, planned) in job.sides.iter().enumerate() {
            let Some(planned) = planned.as_ref().filter(|_| self.is_wanted(&job)) else { continue };
            sides[index] = Some(match self.draw(index, planned, &job) {
                Err(error) if is_lost(&error) => return Err(error),
                drawn => drawn.map_err(|error| format!("{error:#}")),
            });
        }
        let settled = self.easels.iter().flatten().all(|easel| easel.owed == 0);
        Ok(Frame { job, sides, settled, took: start.elapsed() })
    }

    fn is_wanted(&self, job: &Job) -> bool {
        self.visit.load(Ordering::Relaxed) == job.visit
    }

    fn draw(&mut self, side: usize, planned: &Arc<Planned>, job: &Job) -> Result<Drawn> {
        let content = match &self.content {
            Some(content) => content,
            None => self.content.insert(Content::new(self.commands.device(), job.scene.clone())?),
        };
        // An easel that fails is not put back, since its images are left in unknown layouts.
        let mut easel = self.easels[side].take().map_or_else(|| Easel::new(content, planned), Ok)?;
        let drawn = easel.advance(&mut self.commands, job)?;
        self.easels[side] = Some(easel);
        Ok(drawn)
    }
}

impl Easel {
    fn new(content: &Arc<Content>, planned: &Arc<Planned>) -> Result<Self> {
        Ok(Self {
            renderer: Renderer::new(content, planned.plan.clone())?,
            counter: planned.counter.clone().map(|plan| Renderer::new(content, plan)).transpose()?,
            planned: planned.clone(),
            pictures: Vec::new(),
            last: None,
            owed: planned.plan.settling_frames(),
            counted: None,
        })
    }

    fn advance(&mut self, commands: &mut Commands, job: &Job) -> Result<Drawn> {
        let last = self.last.take();
        match &last {
            // A pause keeps the frame as it was in motion, ghosts and all.
            Some((shot, _)) if shot.time != job.shot.time => self.owed = 1,
            Some((shot, _)) if *shot != job.shot => self.owed = self.planned.plan.settling_frames(),
            _ => {}
        }
        let mut drawn = match last {
            Some((_, drawn)) if self.owed == 0 => drawn,
            last => self.draw(commands, job.shot, last.map(|(_, drawn)| drawn))?,
        };
        if self.counted.is_none_or(|shot| shot != job.shot && !job.moving) {
            drawn.invocations = self.count_invocations(commands, job.shot)?;
            self.counted = Some(job.shot);
        }
        self.last = Some((job.shot, drawn.clone()));
        Ok(drawn)
    }

    fn draw(&mut self, commands: &mut Commands, shot: Shot, last: Option<Drawn>) -> Result<Drawn> {
        let picture = self.spare_picture(commands.device())?;
        commands.run(|commands| {
            self.renderer.draw(commands, shot)?;
            commands.copy_image(self.renderer.output(), &picture);
            commands.use_image(&picture, Use::Read);
            Ok(())
        })?;
        self.owed -= 1;
        let mut timings = commands.timings()?;
        timings.retain(|(name, _)| !VIEW_PASSES.contains(name));
        for ((_, time), (_, earlier)) in timings.iter_mut().zip(last.iter().flat_map(|last| &last.timings)) {
            // Small changes are noise that would make the figure unreadable. Large ones are news.
            if (0.5..2.0).contains(&(*time / earlier)) {
                *time = earlier + 0.2 * (*time - earlier);
            }
        }
        Ok(Drawn { picture, timings, invocations: last.and_then(|last| last.invocations) })
    }

    fn spare_picture(&mut self, device: &Arc<Device>) -> Result<Arc<Image>> {
        if let Some(spare) = self.pictures.iter().find(|picture| Arc::strong_count(picture) == 1) {
            return Ok(spare.clone());
        }
        let output = self.renderer.output().desc();
        let picture = Arc::new(Image::new(device, ImageDesc::storage("shown picture", output.size, output.format))?);
        self.pictures.push(picture.clone());
        Ok(picture)
    }

    fn count_invocations(&mut self, commands: &mut Commands, shot: Shot) -> Result<Option<f64>> {
        if let Some(counter) = &mut self.counter {
            commands.run(|commands| counter.draw(commands, shot))?;
        }
        let renderer = self.counter.as_ref().unwrap_or(&self.renderer);
        (renderer.plan().request.view == View::Invocations).then(|| renderer.mean_record(commands)).transpose()
    }
}
