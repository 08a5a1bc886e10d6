//! One side's renderer, and how far it has got.

use std::sync::Arc;

use anyhow::Result;

use super::courier::Courier;
use super::job::{Drawn, Focus, Job};
use super::plans::Planned;
use crate::gpu::{Commands, Device};
use crate::inspect::Inspector;
use crate::mode::View;
use crate::render::{Content, Renderer, Shot};
use crate::shaders::MAX_SAMPLES;

/// Passes that only serve a view, and so are no part of a mode's time.
const VIEW_PASSES: [&str; 2] = ["probe", "view"];

pub struct Easel {
    pub planned: Arc<Planned>,
    pub renderer: Renderer,
    /// Built once the first picture is on its way to the screen, which need not wait for it.
    counter: Option<Renderer>,
    inspector: Option<Inspector>,
    courier: Courier,
    last: Option<(Shot, Drawn)>,
    /// Frames still to draw before the picture and its time have settled.
    owed: u32,
    /// Whether the first frame's time is left out, since drivers compile during it.
    warms_up: bool,
    counted: Option<Shot>,
    /// What has been read back from the last frame.
    inspected: Option<Focus>,
}

impl Easel {
    pub fn new(content: &Arc<Content>, planned: &Arc<Planned>, window: &Arc<Device>) -> Result<Self> {
        let (plan, device) = (&planned.plan, content.device());
        let renderer = Renderer::new(content, plan.clone())?;
        // A long accumulation dwarfs the compiling, and is too slow to draw twice.
        let warms_up = plan.picture.samples() <= MAX_SAMPLES;
        Ok(Self {
            counter: None,
            inspector: plan.request.inspect.then(|| Inspector::new(device)).transpose()?,
            courier: Courier::new(device, window, renderer.output())?,
            planned: planned.clone(),
            last: None,
            owed: plan.settling_frames().max(1 + u32::from(warms_up)),
            warms_up,
            counted: None,
            inspected: None,
            renderer,
        })
    }

    pub fn is_settled(&self) -> bool {
        self.owed == 0 && self.counted.is_some()
    }

    /// Whether a shot's picture has yet to be finished.
    pub fn must_draw(&self, shot: Shot) -> bool {
        !self.is_settled() || self.last.as_ref().is_none_or(|(last, _)| *last != shot)
    }

    /// Does what is left to do of a job: at most one frame, and its measurements.
    pub fn advance(&mut self, commands: &mut Commands, job: &Job) -> Result<Drawn> {
        let last = self.last.take();
        let is_first = last.is_none();
        match &last {
            // A pause keeps the frame as it was in motion, ghosts and all.
            Some((shot, _)) if shot.time != job.shot.time => self.owed = 1,
            Some((shot, _)) if *shot != job.shot => self.owed = self.planned.plan.settling_frames(),
            _ => {}
        }
        // Only a temporal mode draws the same shot differently twice.
        if last
            .as_ref()
            .is_some_and(|(shot, _)| *shot != job.shot || (self.owed > 0 && self.planned.plan.settling_frames() > 1))
        {
            self.inspected = None;
        }
        let mut drawn = match last {
            Some((_, drawn)) if self.owed == 0 => drawn,
            last => self.draw(commands, job.shot, last.map(|(_, drawn)| drawn))?,
        };
        if !is_first && self.counted.is_none_or(|shot| shot != job.shot && !job.moving) {
            drawn.invocations = self.count_invocations(commands, job.shot)?;
            self.counted = Some(job.shot);
        }
        self.inspect(commands, &job.focus, &mut drawn)?;
        self.last = Some((job.shot, drawn.clone()));
        Ok(drawn)
    }

    fn draw(&mut self, commands: &mut Commands, shot: Shot, last: Option<Drawn>) -> Result<Drawn> {
        let output = self.renderer.output().clone();
        let picture = self.courier.deliver(commands, &output, |commands| self.renderer.draw(commands, shot))?;
        self.owed -= 1;
        let mut timings = commands.timings()?;
        timings.retain(|(name, _)| !VIEW_PASSES.contains(name) && (last.is_some() || !self.warms_up));
        let Some(last) = last else {
            return Ok(Drawn { picture, timings, invocations: None, loupe: None, reports: Arc::default() });
        };
        for ((_, time), (_, earlier)) in timings.iter_mut().zip(&last.timings) {
            // Small changes are noise that would make the figure unreadable. Large ones are news.
            if (0.5..2.0).contains(&(*time / earlier)) {
                *time = earlier + 0.2 * (*time - earlier);
            }
        }
        Ok(Drawn { picture, timings, ..last })
    }

    fn count_invocations(&mut self, commands: &mut Commands, shot: Shot) -> Result<Option<f64>> {
        if let Some(plan) = &self.planned.counter {
            let counter = match &mut self.counter {
                Some(counter) => counter,
                none => none.insert(Renderer::new(self.renderer.content(), plan.clone())?),
            };
            commands.run(|commands| counter.draw(commands, shot))?;
        }
        let renderer = self.counter.as_ref().unwrap_or(&self.renderer);
        (renderer.plan().request.view == View::Invocations).then(|| renderer.mean_record(commands)).transpose()
    }

    fn inspect(&mut self, commands: &mut Commands, focus: &Focus, drawn: &mut Drawn) -> Result<()> {
        let (Some(inspector), renderer) = (&self.inspector, &mut self.renderer) else { return Ok(()) };
        let last = self.inspected.replace(focus.clone());
        if last.as_ref().is_none_or(|last| last.region != focus.region) {
            let loupe = focus.region.map(|region| inspector.loupe(renderer, commands, region));
            drawn.loupe = loupe.transpose()?.map(Arc::new);
        }
        if last.is_none_or(|last| last.points != focus.points) {
            let reports = focus.points.iter().map(|&point| inspector.pixel(renderer, commands, point));
            drawn.reports = reports.collect::<Result<_>>()?;
        }
        Ok(())
    }
}
