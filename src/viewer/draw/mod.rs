//! The thread that draws the scene. It waits for neither input nor presents: while the scene plays, it moves the clock
//! on by itself.

mod renderers;
mod side_renderer;
mod warm_up;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use parking_lot::{Condvar, Mutex, MutexGuard};

use super::clock::SharedClock;
use super::frame::{Frame, FrameRequest};
use super::worker::Wake;
use super::{MOST_LOSSES, is_lost};
use crate::caps::Gpu;
use renderers::Renderers;

/// A frame that ends sooner is shown even if it is out of date, so that dragging a control gives feedback.
const GRACE: Duration = Duration::from_millis(500);
/// A window that takes no frame for this long is hidden, so drawing stops until it does.
const UNSEEN: Duration = Duration::from_secs(1);

pub struct RenderThread {
    shared: Arc<Shared>,
    thread: JoinHandle<()>,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    changed: Condvar,
    /// Set while the frame under way is no longer wanted.
    stale: Arc<AtomicBool>,
}

#[derive(Default)]
struct State {
    wanted: Option<FrameRequest>,
    /// What is being drawn, and since when.
    under_way: Option<(FrameRequest, Instant)>,
    /// The newest frame, and since when one has been waiting to be taken.
    finished: Option<(Frame, Instant)>,
    failure: Option<Failure>,
    drawn: u64,
    reopen: bool,
    quit: bool,
}

pub enum Failure {
    /// The device was lost, and another is being opened.
    Recovered(anyhow::Error),
    Fatal(anyhow::Error),
}

impl RenderThread {
    /// A benchmark draws as fast as its frames are taken, and drops none.
    pub fn spawn(gpu: Gpu, clock: SharedClock, benchmark: bool, wake: Wake) -> Self {
        let shared = Arc::<Shared>::default();
        let scheduler =
            Scheduler { shared: shared.clone(), gpu, clock, benchmark, wake, renderers: None, last: None, losses: 0 };
        Self { shared, thread: thread::spawn(move || scheduler.run()) }
    }

    /// Says what should be on the canvas from now on. May say when to call again.
    pub fn request(&self, wanted: Option<FrameRequest>) -> Option<Instant> {
        let mut state = self.shared.state.lock();
        let deadline = state.under_way.as_ref().and_then(|(request, started)| match &wanted {
            Some(wanted) if wanted.has_setup_of(request) => None,
            Some(wanted) if wanted.visit == request.visit => Some(*started + GRACE),
            _ => Some(*started),
        });
        state.wanted = wanted;
        self.shared.changed.notify_one();
        let is_past = deadline.is_some_and(|deadline| deadline <= Instant::now());
        self.shared.stale.fetch_or(is_past, Ordering::Relaxed);
        deadline.filter(|_| !is_past)
    }

    /// Whether what is wanted needs pipelines that a frame did not.
    pub fn is_building(&self, shown: Option<&Frame>) -> bool {
        let state = self.shared.state.lock();
        state.wanted.as_ref().is_some_and(|wanted| shown.is_none_or(|shown| !wanted.has_setup_of(&shown.request)))
    }

    pub fn has_frame(&self) -> bool {
        self.shared.state.lock().finished.is_some()
    }

    pub fn take_frame(&self) -> Option<Frame> {
        let (frame, _) = self.shared.state.lock().finished.take()?;
        self.shared.changed.notify_one();
        Some(frame)
    }

    pub fn take_failure(&self) -> Option<Failure> {
        let has_ended = self.thread.is_finished();
        let failure = self.shared.state.lock().failure.take();
        failure.or_else(|| has_ended.then(|| Failure::Fatal(anyhow!("the drawing thread panicked"))))
    }

    /// Lets go of the device and all that is on it. The next frame opens another.
    pub fn reopen(&self) {
        self.interrupt(|state| (state.reopen, state.finished) = (true, None));
    }

    /// Waits until the device is gone, and returns how many frames were drawn.
    pub fn finish(self) -> Result<u64> {
        self.interrupt(|state| state.quit = true);
        self.thread.join().map_err(|_| anyhow!("the drawing thread panicked"))?;
        Ok(self.shared.state.lock().drawn)
    }

    fn interrupt(&self, change: impl FnOnce(&mut State)) {
        let mut state = self.shared.state.lock();
        change(&mut state);
        self.shared.stale.store(true, Ordering::Relaxed);
        self.shared.changed.notify_one();
    }
}

/// The thread's own half.
struct Scheduler {
    shared: Arc<Shared>,
    gpu: Gpu,
    clock: SharedClock,
    benchmark: bool,
    wake: Wake,
    renderers: Option<Renderers>,
    /// What was last drawn, and whether it had settled.
    last: Option<(FrameRequest, bool)>,
    /// Since the last finished frame.
    losses: u32,
}

enum Next {
    Draw(FrameRequest),
    WarmUp,
    /// Until then, or until something changes.
    Wait(Option<Instant>),
}

impl Scheduler {
    fn run(mut self) {
        let shared = self.shared.clone();
        let mut state = shared.state.lock();
        while !state.quit {
            let Err(error) = self.step(&mut state) else { continue };
            self.losses += 1;
            state.reopen = is_lost(&error) && self.losses <= MOST_LOSSES;
            state.quit |= !state.reopen;
            state.failure = Some(if state.reopen { Failure::Recovered(error) } else { Failure::Fatal(error) });
            (self.wake)();
        }
    }

    fn step(&mut self, state: &mut MutexGuard<State>) -> Result<()> {
        if std::mem::take(&mut state.reopen) {
            MutexGuard::unlocked(state, || (self.renderers, self.last) = (None, None));
            return Ok(());
        }
        match self.next(state) {
            Next::Draw(request) => {
                state.under_way = Some((request.clone(), Instant::now()));
                self.shared.stale.store(false, Ordering::Relaxed);
                let frame = MutexGuard::unlocked(state, || self.draw(request));
                state.under_way = None;
                self.last = None;
                if let Some(frame) = frame?.filter(|_| !state.reopen) {
                    (self.last, self.losses) = (Some((frame.request.clone(), frame.settled)), 0);
                    let since = state.finished.as_ref().map_or_else(Instant::now, |(_, since)| *since);
                    state.finished = Some((frame, since));
                    state.drawn += 1;
                    (self.wake)();
                }
            }
            Next::WarmUp => {
                MutexGuard::unlocked(state, || self.renderers.iter_mut().try_for_each(Renderers::keep_busy))?;
            }
            Next::Wait(until) => {
                self.renderers.iter_mut().for_each(|renderers| renderers.warm_up.rest());
                match until {
                    Some(until) => _ = self.shared.changed.wait_until(state, until),
                    None => self.shared.changed.wait(state),
                }
            }
        }
        Ok(())
    }

    fn next(&self, state: &State) -> Next {
        let (now, mut clock) = (Instant::now(), self.clock.lock());
        let unseen = state.finished.as_ref().is_some_and(|(_, since)| self.benchmark || now > *since + UNSEEN);
        let Some(mut request) = state.wanted.clone().filter(|_| !unseen) else {
            clock.interrupt();
            return Next::Wait(None);
        };
        request.moving &= clock.playing;
        request.shot.time = clock.time_in(request.period);
        let last = self.last.as_ref().filter(|(last, _)| last.has_setup_of(&request));
        let plays = last.is_some() && (request.moving || self.benchmark);
        if !plays {
            clock.interrupt();
        } else if self.benchmark || clock.due() <= now {
            clock.tick(now);
            request.shot.time = clock.time_in(request.period);
            return Next::Draw(request);
        }
        let warm_up = self.renderers.as_ref().map(|renderers| &renderers.warm_up);
        match last.filter(|(last, _)| *last == request) {
            None => Next::Draw(request),
            Some(_) if plays && warm_up.is_some_and(|warm_up| warm_up.is_due()) => Next::WarmUp,
            Some(_) if plays => Next::Wait(Some(clock.due())),
            Some((_, true)) => Next::Wait(None),
            Some(_) if warm_up.is_some_and(|warm_up| !warm_up.is_warm()) => Next::WarmUp,
            Some(_) => Next::Draw(request),
        }
    }

    fn draw(&mut self, request: FrameRequest) -> Result<Option<Frame>> {
        self.renderers.take_if(|renderers| !renderers.can_draw(&request));
        let renderers = match &mut self.renderers {
            Some(renderers) => renderers,
            none => none.insert(Renderers::open(&self.gpu, &request, self.shared.stale.clone())?),
        };
        renderers.draw(request)
    }
}
