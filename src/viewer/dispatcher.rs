//! Decides when the studio gets its next job, and keeps a device open that can run it.

use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::backend::{Backend, Setup};
use super::job::{Frame, Job};
use super::session::Session;

/// A frame that takes longer than this makes the panels stutter, if they wait behind it in one queue.
const SLOW_FRAME: Duration = Duration::from_millis(50);
/// So after the user has touched them, such frames hold off for this long.
const COURTESY: Duration = Duration::from_millis(400);
/// A job that ends sooner is shown even if it is out of date, so that dragging a control gives feedback.
const GRACE: Duration = Duration::from_millis(500);

pub struct Dispatcher {
    setup: Setup,
    shares_queue: bool,
    pub backend: Option<Backend>,
    /// The threads of earlier backends.
    retired: Vec<JoinHandle<()>>,
    under_way: Option<(Job, Instant)>,
}

impl Dispatcher {
    pub fn new(setup: Setup) -> Self {
        Self { shares_queue: setup.shares_queue(), setup, backend: None, retired: Vec::new(), under_way: None }
    }

    /// Whether the job under way needs pipelines that the frame on the screen did not.
    pub fn is_building(&self, shown: Option<&Frame>) -> bool {
        self.under_way.as_ref().is_some_and(|(job, _)| shown.is_none_or(|shown| !job.has_setup_of(&shown.job)))
    }

    /// The frame that has just been finished, if any.
    pub fn receive(&mut self) -> Result<Option<Frame>> {
        let Some(outcome) = self.backend.as_ref().and_then(Backend::finished) else { return Ok(None) };
        self.under_way = None;
        outcome
    }

    /// Sends the studio a job, if it is free and there is something to do. Otherwise may say when to call again.
    /// `touched` is when the user last used the panels.
    pub fn dispatch(&mut self, session: &mut Session, touched: Option<Instant>) -> Result<Option<Instant>> {
        let (now, wanted) = (Instant::now(), session.job());
        if let (Some((job, started)), Some(backend)) = (&self.under_way, &self.backend) {
            let outdated = wanted.is_some_and(|wanted| !wanted.has_setup_of(job));
            if job.visit != session.visit || (outdated && now >= *started + GRACE) {
                backend.abandon();
                return Ok(None);
            }
            return Ok(outdated.then_some(*started + GRACE));
        }
        let Some(mut job) = wanted else { return Ok(None) };
        let shown = session.shown.as_ref().filter(|shown| shown.job.has_setup_of(&job));
        let plays = shown.is_some() && (job.moving || self.setup.benchmark);
        let frame_due = (plays && !self.setup.benchmark).then(|| session.clock.due());
        if !plays {
            session.clock.interrupt();
        }
        if let Some(shown) = shown.filter(|shown| shown.job == job) {
            let courtesy = touched.filter(|_| self.shares_queue && shown.took > SLOW_FRAME).map(|at| at + COURTESY);
            match courtesy.max(frame_due) {
                _ if shown.settled && !plays => return Ok(None),
                Some(due) if due > now => return Ok(Some(due)),
                _ => {}
            }
        }
        if plays && frame_due.is_none_or(|due| due <= now) {
            session.clock.tick(now);
            job.shot = session.shot();
        }
        if self.backend.as_ref().is_some_and(|backend| !backend.can_run(&job)) {
            self.close(session);
        }
        let backend = match &mut self.backend {
            Some(backend) => backend,
            none => none.insert(Backend::open(&self.setup, &job.needs())?),
        };
        backend.start(job.clone());
        self.under_way = Some((job, now));
        Ok(None)
    }

    /// Lets go of the device and all that is on it. The next job opens another.
    pub fn close(&mut self, session: &mut Session) {
        (session.shown, self.under_way) = (None, None);
        self.retired.retain(|thread| !thread.is_finished());
        self.retired.extend(self.backend.take().map(Backend::close));
    }

    /// Waits until every closed device is gone.
    pub fn finish(self) -> Result<()> {
        self.retired
            .into_iter()
            .try_for_each(|thread| thread.join().map_err(|_| anyhow!("the drawing thread panicked")))
    }
}
