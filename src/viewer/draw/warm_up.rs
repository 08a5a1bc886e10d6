//! Raises the GPU's clocks before a frame is timed.
//!
//! A window leaves a GPU idle most of the time, and it then runs several times slower than under `compare`, which
//! draws without a pause. Drawing extra frames would disturb a temporal mode's history, so a shader that draws nothing
//! fills the gaps instead.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use glam::UVec2;

use crate::caps::{Caps, DeviceKind};
use crate::gpu::{Binding, Buffer, Commands, Device, Memory, Pipeline, Slice};
use crate::measure::timing::WARM_UP;
use crate::shaders;

/// How often a scene that plays is timed again.
const INTERVAL: Duration = Duration::from_secs(4);
/// Recording and reading back a playing scene's frames leaves gaps, so the clocks take longer to rise.
const WARM_UP_IN_MOTION: Duration = Duration::from_millis(800);
/// Long enough that the gaps between batches hardly count, and short enough to delay no frame.
const BATCH: Duration = Duration::from_millis(1);

pub struct WarmUp {
    /// `None` on a CPU, whose frames are timed as they come.
    work: Option<(Pipeline, Slice)>,
    /// Steps of the shader's loop, adjusted until a batch takes about [`BATCH`].
    steps: u32,
    /// How long the GPU has to be busy.
    needed: Duration,
    busy_since: Option<Instant>,
    timed_at: Option<Instant>,
}

impl WarmUp {
    pub fn new(device: &Arc<Device>, caps: &Caps) -> Result<Self> {
        let work = || -> Result<_> {
            let pipeline = Pipeline::compute(device, shaders::VIEWER_WARM_UP_COMP.plain(), &Vec::new())?;
            Ok((pipeline, Buffer::new(device, "warm-up", 16, Memory::GpuOnly)?.whole()))
        };
        let work = (caps.device.kind != DeviceKind::Cpu).then(work).transpose()?;
        Ok(Self { work, steps: 64, needed: WARM_UP, busy_since: None, timed_at: None })
    }

    /// Whether a frame drawn now runs at full speed.
    pub fn is_warm(&self) -> bool {
        self.work.is_none() || self.busy_since.is_some_and(|since| since.elapsed() >= self.needed)
    }

    /// Whether the gaps between a playing scene's frames should be filled.
    pub fn is_due(&self) -> bool {
        self.work.is_some() && self.timed_at.is_none_or(|at| at.elapsed() >= INTERVAL)
    }

    /// Notes that a frame is about to be drawn, and returns whether its time counts.
    pub fn start_frame(&mut self, moving: bool) -> bool {
        self.needed = if moving { WARM_UP_IN_MOTION } else { WARM_UP };
        self.busy_since.get_or_insert_with(Instant::now);
        self.is_warm()
    }

    /// Notes that every side has a fresh time, or that one needs it.
    pub fn set_timed(&mut self, timed: bool) {
        self.timed_at = timed.then(Instant::now);
    }

    /// Notes that the GPU is being left idle.
    pub fn rest(&mut self) {
        self.busy_since = None;
    }

    /// Occupies the GPU for one batch.
    pub fn keep_busy(&mut self, commands: &mut Commands) -> Result<()> {
        let (Some((pipeline, result)), start) = (&self.work, Instant::now()) else { return Ok(()) };
        self.busy_since.get_or_insert(start);
        let bindings = [Binding::Buffer(result)];
        commands.run(|commands| commands.dispatch(pipeline, &bindings, &self.steps, UVec2::splat(512)))?;
        self.steps = if start.elapsed() < BATCH { self.steps * 5 / 4 } else { self.steps * 4 / 5 }.clamp(16, 1 << 17);
        Ok(())
    }
}
