//! What the GPU really did in a few pixels, read back as plain data. `docs/inspect.md` is the manual.
//!
//! Plan with [`Request::inspect`](crate::plan::Request::inspect) set, draw a frame, and hand the renderer to an
//! [`Inspector`]. Points are in output pixels, even where a mode renders at another size.

mod difference;
mod edges;
mod fragments;
mod gather;
mod magnify;
mod notes;
mod samples;

use std::sync::Arc;

use anyhow::{Context, Result};
use glam::{UVec2, Vec2};
use serde::Serialize;

pub use difference::{Difference, SCALE as DIFFERENCE_SCALE};
pub use edges::Edge;
pub use fragments::{Fragment, Invocation, Surface};
pub use samples::Sample;

use crate::gpu::{Commands, Device, Region};
use crate::mode::Base;
use crate::refuse;
use crate::render::Renderer;
use gather::{Gatherer, Texel};

/// The widest and tallest loupe, in output pixels.
pub const LARGEST_LOUPE: u32 = 128;
/// Past this many, a loupe's samples would be too small to see.
const MOST_LOUPE_SAMPLES: u32 = 1 << 17;

/// A few pixels, with all that is needed to draw them magnified.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Loupe {
    /// Its top left pixel.
    pub origin: UVec2,
    /// Its width and height.
    pub size: UVec2,
    /// Each pixel of the finished picture, row by row, in sRGB.
    pub colors: Vec<[u8; 3]>,
    /// The size of a rendered pixel. It is 1 unless the mode scales.
    pub rendered_pixel: Vec2,
    /// The samples in one rendered pixel.
    pub samples_per_pixel: u32,
    /// The samples whose points lie in it.
    pub samples: Vec<Sample>,
    /// The triangles' edges, cut to it.
    pub edges: Vec<Edge>,
    /// What is left out, and why.
    pub notes: Vec<String>,
}

/// Everything that happened in one rendered pixel.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PixelReport {
    /// The output pixel.
    pub pixel: UVec2,
    /// Its colour in the finished picture, in sRGB.
    pub resolved: [u8; 3],
    /// The rendered pixel that the rest describes. It is the same unless the mode scales.
    pub rendered_pixel: UVec2,
    /// What the last frame added to every position, in rendered pixels.
    pub jitter: Vec2,
    /// Its raster samples.
    pub samples: Vec<Sample>,
    /// The fragments in drawing order: all of them, unless there are very many.
    pub fragments: Vec<Fragment>,
    /// How many there were.
    pub fragment_count: usize,
    /// The triangles that touch the pixel and cover none of its samples.
    pub missed_triangles: usize,
    /// The invocations of all the fragments, counting those that an early depth test would spare.
    pub invocations: usize,
    /// Where the driver applies a shading rate, the pixels per invocation that it reported for what is visible.
    pub driver_rate: Option<u32>,
    /// How to read the figures in this mode, and where inspecting took another route than the picture did.
    pub notes: Vec<String>,
}

/// Reads loupes and reports from any renderer on one device. Each call runs and waits for batches of its own.
pub struct Inspector {
    gatherer: Gatherer,
}

impl Inspector {
    /// Builds its three small pipelines.
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self { gatherer: Gatherer::new(device)? })
    }

    /// A region of the last frame, cut to the picture and to [`LARGEST_LOUPE`].
    pub fn loupe(&self, renderer: &mut Renderer, commands: &mut Commands, region: Region) -> Result<Loupe> {
        check_inside(region.origin.as_vec2(), renderer.plan().request.size)?;
        let room = renderer.plan().request.size - region.origin;
        let region = Region { size: region.size.clamp(UVec2::ONE, room.min(UVec2::splat(LARGEST_LOUPE))), ..region };
        let bounds = [region.origin, region.origin + region.size].map(|corner| corner.as_vec2());
        let (rendered, mut notes) = (rendered_region(renderer, bounds), Vec::new());

        let samples_per_pixel = renderer.plan().picture.samples();
        let mut samples = Vec::new();
        if renderer.plan().request.mode.base == Base::Area {
            notes.push("area has no samples to show".to_owned());
        } else if rendered.size.element_product() * samples_per_pixel > MOST_LOUPE_SAMPLES {
            notes.push("there are too many samples to show; look at fewer pixels".to_owned());
        } else {
            samples = samples::read(&self.gatherer, renderer, commands, rendered)?;
            samples.retain(|sample| sample.point.cmpge(bounds[0]).all() && sample.point.cmplt(bounds[1]).all());
        }
        let outlines = renderer.log_outlines(commands, rendered)?;
        let edges = edges::trace(renderer, &outlines, bounds).unwrap_or_else(|| {
            notes.push("there are too many triangles to outline; look at fewer pixels".to_owned());
            Vec::new()
        });
        let picture = self.gatherer.read(commands, renderer.output(), region, false)?;
        Ok(Loupe {
            origin: region.origin,
            size: region.size,
            colors: picture.texels.iter().map(Texel::bytes).collect(),
            rendered_pixel: renderer.scale().recip(),
            samples_per_pixel,
            samples,
            edges,
            notes,
        })
    }

    /// The rendered pixel under a point of the last frame. The centre of pixel (3, 4) is (3.5, 4.5).
    pub fn pixel(&self, renderer: &mut Renderer, commands: &mut Commands, point: Vec2) -> Result<PixelReport> {
        check_inside(point, renderer.plan().request.size)?;
        let has_native_rate = inspection(renderer)?.rate.is_some();
        let pixel = point.as_uvec2();
        let rendered_pixel = (point * renderer.scale()).as_uvec2().min(renderer.plan().picture.size - 1);
        let one = |origin: UVec2| Region { origin, size: UVec2::ONE };

        let samples = samples::read(&self.gatherer, renderer, commands, one(rendered_pixel))?;
        let found = fragments::read(&self.gatherer, renderer, commands, rendered_pixel, &samples)?;
        let driver_rate = has_native_rate.then(|| renderer.native_rate(commands, rendered_pixel)).transpose()?;
        Ok(PixelReport {
            pixel,
            resolved: self.gatherer.read(commands, renderer.output(), one(pixel), false)?.texels[0].bytes(),
            rendered_pixel,
            jitter: renderer.sample_positions().1,
            notes: notes::on_report(renderer.plan(), &inspection(renderer)?.log, &found),
            samples,
            fragment_count: found.count,
            missed_triangles: found.missed,
            invocations: found.invocations,
            fragments: found.listed,
            driver_rate: driver_rate.filter(|&rate| rate > 0).map(|rate| match rate {
                crate::shaders::RATE_SUPERSAMPLED => 1,
                pixels => pixels,
            }),
        })
    }
}

/// A square of `side` pixels round one of them, moved and cut to lie in a picture of this size.
pub fn region_around(centre: UVec2, side: u32, picture: UVec2) -> Region {
    let size = UVec2::splat(side).min(picture);
    Region { origin: centre.saturating_sub(size / 2).min(picture - size), size }
}

/// Refuses a point that lies outside a picture.
pub fn check_inside(point: Vec2, picture: UVec2) -> Result<(), crate::error::BadInput> {
    if !(point.cmpge(Vec2::ZERO).all() && point.cmplt(picture.as_vec2()).all()) {
        let (Vec2 { x, y }, last) = (point.floor(), picture - 1);
        refuse!(
            "pixel {x},{y} is outside the {}×{} picture; pixels run from 0,0 at the top left to {},{}",
            picture.x,
            picture.y,
            last.x,
            last.y
        );
    }
    Ok(())
}

fn inspection(renderer: &Renderer) -> Result<&crate::plan::Inspection> {
    renderer.plan().inspection.as_ref().context("the plan was not made for inspection")
}

/// The rendered pixels whose samples can lie between two corners.
fn rendered_region(renderer: &Renderer, corners: [Vec2; 2]) -> Region {
    let (size, jitter) = (renderer.plan().picture.size, renderer.sample_positions().1);
    let [low, high] = corners.map(|corner| corner * renderer.scale() - jitter);
    let origin = low.floor().as_uvec2().min(size - 1);
    Region { origin, size: high.ceil().as_uvec2().clamp(origin + 1, size) - origin }
}

/// Where a point of the rasterizer's grid lies in the output.
fn to_output(renderer: &Renderer, rendered: Vec2) -> Vec2 {
    (rendered + renderer.sample_positions().1) / renderer.scale()
}
