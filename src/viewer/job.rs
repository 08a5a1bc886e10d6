//! What the window asks of the studio, and what it gets back.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use glam::{UVec2, Vec2};

use super::plans::Planned;
use crate::features::Feature;
use crate::gpu::{Device, Image, Region};
use crate::inspect::{Loupe, PixelReport};
use crate::render::Shot;
use crate::scene::Scene;

/// Everything that should be on the canvas.
#[derive(Clone)]
pub struct Job {
    /// Rises with each change of lesson or model.
    pub visit: u64,
    pub scene: Arc<Scene>,
    /// `None` for a side that is out of sight or was refused.
    pub sides: [Option<Arc<Planned>>; 2],
    pub size: UVec2,
    /// The zoom that goes with that size until the user sets one.
    pub zoom: u32,
    pub shot: Shot,
    /// More frames follow at once, so measurements that read pictures back are left out.
    pub moving: bool,
    pub focus: Focus,
    /// Whether to measure how far apart the two pictures are.
    pub compare: bool,
}

/// What to read back from each side.
#[derive(Clone, Default, PartialEq)]
pub struct Focus {
    /// The pixels under the loupe.
    pub region: Option<Region>,
    /// Points whose pixels get a report.
    pub points: Vec<Vec2>,
}

/// How far apart the two pictures are.
#[derive(Clone, Copy)]
pub struct Comparison {
    /// How many pixels differ.
    pub pixels: u64,
    /// The largest difference, in 8-bit levels.
    pub largest: u8,
    pub psnr: f64,
    pub flip: f64,
}

impl Job {
    /// Whether both are drawn by the same renderers.
    pub fn has_setup_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.scene, &other.scene) && self.sides == other.sides
    }

    pub fn needs(&self) -> BTreeSet<Feature> {
        self.sides.iter().flatten().flat_map(|side| side.needs()).collect()
    }
}

impl PartialEq for Job {
    fn eq(&self, other: &Self) -> bool {
        let rest = |job: &Self| (job.visit, job.size, job.zoom, job.shot, job.moving, job.compare);
        self.has_setup_of(other) && rest(self) == rest(other) && self.focus == other.focus
    }
}

/// A finished job.
pub struct Frame {
    pub job: Job,
    /// Each side that was asked for, or why it failed.
    pub sides: [Option<Result<Drawn, String>>; 2],
    /// Whether drawing the same job again would change nothing.
    pub settled: bool,
    /// How long it kept the device busy.
    pub took: Duration,
    pub comparison: Option<Comparison>,
    /// The device that drew it, and the one that shows it.
    pub devices: [Arc<Device>; 2],
}

/// One side's picture, and what was measured of it.
#[derive(Clone)]
pub struct Drawn {
    pub picture: Arc<Image>,
    /// Milliseconds per pass, steadied over a few frames.
    pub timings: Vec<(&'static str, f64)>,
    /// Invocations per drawn pixel.
    pub invocations: Option<f64>,
    pub loupe: Option<Arc<Loupe>>,
    /// One for each of the focus's points.
    pub reports: Arc<[PixelReport]>,
}

impl Frame {
    pub fn drawn(&self, side: usize) -> Option<&Drawn> {
        self.sides[side].as_ref()?.as_ref().ok()
    }

    /// The device memory in use now.
    pub fn allocated_bytes(&self) -> u64 {
        let [drawing, window] = &self.devices;
        drawing.allocated_bytes() + if Arc::ptr_eq(drawing, window) { 0 } else { window.allocated_bytes() }
    }
}

/// As in `at 640x360: none (native) | msaa8 (emulated), settled`.
impl fmt::Display for Frame {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sides = self.job.sides.iter().zip(&self.sides).filter_map(|(planned, drawn)| {
            let plan = &planned.as_ref()?.plan;
            Some(match drawn.as_ref()? {
                Ok(_) => format!("{} ({})", plan.request.mode, plan.route()),
                Err(error) => format!("{} (failed: {error})", plan.request.mode),
            })
        });
        let (UVec2 { x, y }, state) = (self.job.size, if self.settled { "settled" } else { "settling" });
        write!(formatter, "at {x}x{y}: {}, {state}", Vec::from_iter(sides).join(" | "))
    }
}
