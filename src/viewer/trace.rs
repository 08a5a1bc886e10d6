//! The window's own timings: the trace that `SAMPLESCOPE_TRACE` turns on, and `--benchmark`.

use std::fmt::Display;
use std::time::{Duration, Instant};

use crate::app::note;

/// Frames that a benchmark leaves out, since the first ones compile shaders and allocate.
const WARM_UP: u32 = 3;

pub struct Trace {
    start: Instant,
    tracing: bool,
    benchmark: Option<u32>,
    frames: u32,
    warm: Instant,
}

impl Trace {
    pub fn start(benchmark: Option<u32>) -> Self {
        let (start, tracing) = (Instant::now(), std::env::var_os("SAMPLESCOPE_TRACE").is_some());
        Self { start, tracing, benchmark, frames: 0, warm: start }
    }

    pub fn is_benchmark(&self) -> bool {
        self.benchmark.is_some()
    }

    pub fn log(&self, event: impl Display) {
        if self.tracing {
            note(format_args!("trace: {:.1} ms: {event}", self.start.elapsed().as_secs_f64() * 1e3));
        }
    }

    /// Counts a new picture on the screen. At the end of a benchmark, returns its frames and the mean time of one.
    pub fn count_frame(&mut self) -> Option<(u32, Duration)> {
        self.frames = self.frames.saturating_add(1);
        match self.frames {
            1 => self.log("first picture"),
            WARM_UP => self.warm = Instant::now(),
            _ => {}
        }
        let frames = self.benchmark.filter(|&frames| self.frames.saturating_sub(WARM_UP) == frames)?;
        Some((frames, self.warm.elapsed() / frames))
    }
}
