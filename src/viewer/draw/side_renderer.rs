//! One side's renderer, and how far it has got.

use std::sync::Arc;

use anyhow::Result;

use crate::gpu::Commands;
use crate::inspect::Inspector;
use crate::mode::View;
use crate::render::{Content, Renderer, Shot};
use crate::shaders::MAX_SAMPLES;
use crate::viewer::frame::{Focus, FrameRequest, SideFrame};
use crate::viewer::plans::Planned;

/// Passes that only serve a view, and so are no part of a mode's time.
const VIEW_PASSES: [&str; 2] = ["probe", "view"];

pub struct SideRenderer {
    pub planned: Arc<Planned>,
    renderer: Renderer,
    /// Built once the first picture is on its way to the screen, which need not wait for it.
    counter: Option<Renderer>,
    inspector: Option<Inspector>,
    last: Option<(Shot, SideFrame)>,
    /// Frames still to draw before the picture and its time have settled.
    owed: u32,
    history: History,
    /// The request's, when it was last seen.
    copies: u64,
    /// Whether one frame takes so long that it dwarfs compiling and raising the clocks, and is not worth drawing twice.
    is_long: bool,
    counted: Option<Shot>,
    /// What has been read back from the last frame.
    inspected: Option<Focus>,
}

/// What a temporal mode's history holds while time stands still.
#[derive(Clone, Copy, PartialEq)]
enum History {
    /// Only what leads up to this picture.
    Sound,
    /// Earlier cameras, exposures or moments too, so it would never quite settle on the picture that `render` saves.
    Disturbed,
    /// It is being built again from scratch, while the last picture stays on the screen.
    Rebuilding,
}

impl SideRenderer {
    pub fn new(content: &Arc<Content>, planned: &Arc<Planned>) -> Result<Self> {
        let (plan, device) = (&planned.plan, content.device());
        let renderer = Renderer::new(content, plan.clone())?;
        Ok(Self {
            counter: None,
            inspector: plan.request.inspect.then(|| Inspector::new(device)).transpose()?,
            planned: planned.clone(),
            last: None,
            owed: plan.settling_frames(),
            history: History::Sound,
            copies: 0,
            is_long: plan.picture.samples() > MAX_SAMPLES,
            counted: None,
            inspected: None,
            renderer,
        })
    }

    pub fn is_settled(&self) -> bool {
        self.owed == 0 && self.history != History::Disturbed && self.counted.is_some()
    }

    pub fn is_timed(&self) -> bool {
        self.last.as_ref().is_some_and(|(_, drawn)| !drawn.timings.is_empty())
    }

    /// Whether a shot's picture has yet to be finished.
    pub fn must_draw(&self, shot: Shot) -> bool {
        !self.is_settled() || self.last.as_ref().is_none_or(|(last, _)| *last != shot)
    }

    /// Does what is left to do of a request: at most one frame, and its measurements. `is_warm` says that the GPU runs at full speed.
    pub fn advance(&mut self, commands: &mut Commands, request: &FrameRequest, is_warm: bool) -> Result<SideFrame> {
        let last = self.last.take();
        let (is_first, frames) = (last.is_none(), self.planned.plan.settling_frames());
        let is_copied = std::mem::replace(&mut self.copies, request.copies) != request.copies && !is_first;
        match &last {
            // A pause keeps the frame as it was in motion, ghosts and all.
            Some((shot, _)) if shot.time != request.shot.time => (self.owed, self.history) = (1, History::Sound),
            Some((shot, _)) if *shot != request.shot => {
                (self.owed, self.history) = (frames, if frames > 1 { History::Disturbed } else { History::Sound });
            }
            _ if self.history == History::Disturbed && self.owed == 0 => {
                self.renderer.reset();
                (self.owed, self.history) = (frames, History::Rebuilding);
            }
            _ => {}
        }
        if is_copied && frames > 1 && !request.moving {
            self.history = History::Disturbed;
        }
        // Only a temporal mode draws the same shot differently twice.
        if last.as_ref().is_some_and(|(shot, _)| *shot != request.shot || (self.owed > 0 && frames > 1)) {
            self.inspected = None;
        }
        let mut drawn = match last {
            Some((_, drawn)) if self.owed == 0 => drawn,
            last => {
                // Drivers compile during the first frame.
                let timed = self.is_long || (is_warm && !is_first);
                // A still picture is drawn again to be timed, unless that would change it.
                let repeats = !timed && (is_first || !request.moving) && frames == 1;
                self.owed -= u32::from(!repeats);
                self.draw(commands, request.shot, timed, last.map(|(_, drawn)| drawn))?
            }
        };
        if !is_first && self.counted.is_none_or(|shot| shot != request.shot && !request.moving) {
            drawn.invocations = self.count_invocations(commands, request.shot)?;
            self.counted = Some(request.shot);
        }
        self.inspect(commands, &request.focus, &mut drawn)?;
        self.last = Some((request.shot, drawn.clone()));
        Ok(drawn)
    }

    fn draw(&mut self, commands: &mut Commands, shot: Shot, timed: bool, last: Option<SideFrame>) -> Result<SideFrame> {
        commands.run(|commands| self.renderer.draw(commands, shot))?;
        let mut timings = commands.timings()?;
        timings.retain(|(name, _)| timed && !VIEW_PASSES.contains(name));
        let picture = match &last {
            Some(last) if self.history == History::Rebuilding && self.owed > 0 => last.picture.clone(),
            _ => Arc::new(self.renderer.read(commands)?),
        };
        let Some(last) = last else {
            return Ok(SideFrame { picture, timings, invocations: None, loupe: None, reports: Arc::default() });
        };
        for ((_, time), (_, earlier)) in timings.iter_mut().zip(&last.timings) {
            // Small changes are noise that would make the figure unreadable. Large ones are news.
            if (0.9..1.1).contains(&(*time / earlier)) {
                *time = earlier + 0.2 * (*time - earlier);
            }
        }
        Ok(if timed { SideFrame { picture, timings, ..last } } else { SideFrame { picture, ..last } })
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

    fn inspect(&mut self, commands: &mut Commands, focus: &Focus, drawn: &mut SideFrame) -> Result<()> {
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
