//! Builds renderers and draws frames, on a thread of its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use anyhow::Result;
use ash::vk;

use super::easel::Easel;
use super::job::{Comparison, Drawn, Frame, Job};
use super::plans::Planned;
use crate::gpu::{Commands, Device};
use crate::inspect::Difference;
use crate::measure::metrics::{Flip, psnr};
use crate::render::Content;

pub struct Studio {
    commands: Commands,
    window: Arc<Device>,
    /// Set by the window when the job under way is no longer wanted.
    stale: Arc<AtomicBool>,
    content: Option<Arc<Content>>,
    easels: [Option<Easel>; 2],
    /// Of the two pictures as they are now.
    comparison: Option<Comparison>,
}

/// Whether only a new device can help.
pub fn is_lost(error: &anyhow::Error) -> bool {
    let lost = [vk::Result::ERROR_DEVICE_LOST, vk::Result::ERROR_SURFACE_LOST_KHR];
    error.chain().any(|cause| cause.downcast_ref().is_some_and(|result| lost.contains(result)))
}

impl Studio {
    pub fn new(drawing: &Arc<Device>, window: Arc<Device>, stale: Arc<AtomicBool>) -> Result<Self> {
        let mut commands = Commands::new(drawing)?;
        commands.give_way(stale.clone());
        Ok(Self { commands, window, stale, content: None, easels: [None, None], comparison: None })
    }

    /// Returns `None` if the job went stale. Fails only if the device does: any other failure belongs to a side, and
    /// leaves the other one working.
    pub fn run(&mut self, job: Job) -> Result<Option<Frame>> {
        let start = Instant::now();
        // First, so that old and new images never have to fit in memory together.
        self.content.take_if(|content| !Arc::ptr_eq(content.scene(), &job.scene));
        for (easel, planned) in self.easels.iter_mut().zip(&job.sides) {
            easel.take_if(|easel| self.content.is_none() || Some(&easel.planned) != planned.as_ref());
        }
        if self.easels.iter().any(|easel| easel.as_ref().is_none_or(|easel| easel.must_draw(job.shot))) {
            self.comparison = None;
        }
        let mut sides = [None, None];
        for (index, planned) in job.sides.iter().enumerate() {
            let Some(planned) = planned else { continue };
            sides[index] = Some(match self.draw(index, planned, &job) {
                Err(error) if is_lost(&error) => return Err(error),
                _ if self.stale.load(Ordering::Relaxed) => return Ok(None),
                drawn => drawn.map_err(|error| format!("{error:#}")),
            });
        }
        let settled = self.easels.iter().flatten().all(Easel::is_settled);
        if job.compare && settled && self.comparison.is_none() {
            self.comparison = self.compare()?;
        }
        let devices = [self.commands.device().clone(), self.window.clone()];
        Ok(Some(Frame { job, sides, settled, comparison: self.comparison, took: start.elapsed(), devices }))
    }

    fn draw(&mut self, side: usize, planned: &Arc<Planned>, job: &Job) -> Result<Drawn> {
        let content = match &self.content {
            Some(content) => content,
            None => self.content.insert(Content::new(self.commands.device(), job.scene.clone())?),
        };
        // An easel that fails is not put back, since its images are left in unknown layouts.
        let mut easel = self.easels[side].take().map_or_else(|| Easel::new(content, planned, &self.window), Ok)?;
        let drawn = easel.advance(&mut self.commands, job)?;
        self.easels[side] = Some(easel);
        Ok(drawn)
    }

    fn compare(&mut self) -> Result<Option<Comparison>> {
        let [Some(left), Some(right)] = &self.easels else { return Ok(None) };
        let (left, right) = (left.renderer.read(&mut self.commands)?, right.renderer.read(&mut self.commands)?);
        let Difference { pixels, largest, .. } = Difference::between(&left, &right);
        // Both metrics are symmetric, so either side may be the reference.
        Ok(Some(Comparison { pixels, largest, psnr: psnr(&left, &right), flip: Flip::new(&left, &right)?.mean() }))
    }
}
