//! The scene's time. Every frame moves it on by the same step, so a slow driver shows the same frames in slow motion.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

/// The panels set it, and the render thread moves it on.
pub type SharedClock = Arc<Mutex<Clock>>;

pub struct Clock {
    /// In seconds. Single precision would lose the step after some hours.
    pub time: f64,
    pub playing: bool,
    /// Frames per second of the scene's time.
    pub rate: f32,
    due: Instant,
    last_tick: Option<Instant>,
    /// The seconds that frames have really taken of late.
    interval: Option<f32>,
}

impl Clock {
    /// Paused at a time, or playing from 0.
    pub fn new(paused_at: Option<f32>) -> Self {
        Self {
            time: paused_at.unwrap_or(0.0).into(),
            playing: paused_at.is_none(),
            rate: 60.0,
            due: Instant::now(),
            last_tick: None,
            interval: None,
        }
    }

    /// The time within a scene that repeats after `period` seconds, or never if that is 0.
    pub fn time_in(&self, period: f32) -> f32 {
        (if period > 0.0 { self.time.rem_euclid(period.into()) } else { self.time }) as f32
    }

    /// When the next frame should start.
    pub fn due(&self) -> Instant {
        self.due
    }

    /// Starts the next frame.
    pub fn tick(&mut self, now: Instant) {
        self.time += f64::from(self.rate).recip();
        let step = Duration::from_secs_f32(self.rate.recip());
        self.due = (self.due + step).max(now);
        if let Some(last) = self.last_tick.replace(now) {
            let taken = (now - last).as_secs_f32();
            let weight = (2.0 * taken).min(1.0);
            self.interval = Some(self.interval.map_or(taken, |interval| interval + weight * (taken - interval)));
        }
    }

    /// Pauses, and moves by whole frames.
    pub fn step(&mut self, frames: i32) {
        self.playing = false;
        self.time += f64::from(frames) / f64::from(self.rate);
    }

    /// Leaves the time until the next frame out of the measured rate.
    pub fn interrupt(&mut self) {
        self.last_tick = None;
    }

    /// The frames really drawn per second.
    pub fn achieved_rate(&self) -> Option<f32> {
        self.interval.filter(|_| self.playing).map(f32::recip)
    }
}
