//! What the window asks of the render thread, and what it gets back.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use glam::{UVec2, Vec2};
use image::RgbaImage;

use super::plans::Planned;
use super::side::{LEFT, RIGHT};
use crate::features::Feature;
use crate::gpu::Region;
use crate::inspect::{Loupe, PixelReport};
use crate::render::Shot;
use crate::scene::Scene;

/// Everything that should be on the canvas.
#[derive(Clone)]
pub struct FrameRequest {
    /// Rises with each change of lesson or model.
    pub visit: u64,
    pub scene: Arc<Scene>,
    /// `None` for a side that is out of sight or was refused.
    pub sides: [Option<Arc<Planned>>; 2],
    pub size: UVec2,
    /// The zoom that goes with that size until the user sets one.
    pub zoom: u32,
    pub shot: Shot,
    /// The seconds after which the clock starts again, or 0 for never.
    pub period: f32,
    /// Rises when a paused picture must lose its ghosts, to be the one that a command line gives.
    pub copies: u64,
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

impl FrameRequest {
    /// Whether both are drawn by the same renderers.
    pub fn has_setup_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.scene, &other.scene) && self.sides == other.sides
    }

    pub fn needs(&self) -> BTreeSet<Feature> {
        self.sides.iter().flatten().flat_map(|side| side.needs()).collect()
    }
}

impl PartialEq for FrameRequest {
    fn eq(&self, other: &Self) -> bool {
        let rest =
            |request: &Self| (request.visit, request.size, request.zoom, request.shot, request.moving, request.compare);
        self.has_setup_of(other)
            && rest(self) == rest(other)
            && (&self.focus, self.copies) == (&other.focus, other.copies)
    }
}

/// What came of a request.
pub struct Frame {
    pub request: FrameRequest,
    /// Each side that was asked for, or why it failed.
    pub sides: [Option<Result<SideFrame, String>>; 2],
    /// Whether drawing the same request again would change nothing.
    pub settled: bool,
    pub comparison: Option<Comparison>,
    /// The memory in use on the device that drew it.
    pub device_bytes: u64,
}

/// One side's picture, and what was measured of it.
#[derive(Clone)]
pub struct SideFrame {
    pub picture: Arc<RgbaImage>,
    /// Milliseconds per pass, steadied over a few frames. Empty until one has been timed.
    pub timings: Vec<(&'static str, f64)>,
    /// Invocations per drawn pixel.
    pub invocations: Option<f64>,
    pub loupe: Option<Arc<Loupe>>,
    /// One for each of the focus's points.
    pub reports: Arc<[PixelReport]>,
}

impl Frame {
    /// A side's GPU time.
    pub fn milliseconds(&self, side: usize) -> Option<f64> {
        self.drawn(side)?.timings.iter().map(|&(_, time)| time).reduce(|sum, time| sum + time)
    }

    pub fn drawn(&self, side: usize) -> Option<&SideFrame> {
        self.sides[side].as_ref()?.as_ref().ok()
    }
}

/// As in `at 640x360: none (native) | msaa8 (emulated), settled, 0.25 | 1.51 ms`.
impl fmt::Display for Frame {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sides = self.request.sides.iter().zip(&self.sides).filter_map(|(planned, drawn)| {
            let plan = &planned.as_ref()?.plan;
            Some(match drawn.as_ref()? {
                Ok(_) => format!("{} ({})", plan.request.mode, plan.route()),
                Err(error) => format!("{} (failed: {error})", plan.request.mode),
            })
        });
        let (UVec2 { x, y }, state) = (self.request.size, if self.settled { "settled" } else { "settling" });
        let times =
            [LEFT, RIGHT].map(|side| self.milliseconds(side).map_or("-".to_owned(), |time| format!("{time:.2}")));
        write!(formatter, "at {x}x{y}: {}, {state}, {} ms", Vec::from_iter(sides).join(" | "), times.join(" | "))
    }
}
