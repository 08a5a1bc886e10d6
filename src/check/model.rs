//! What the specification says a triangle covers, in whole sixteenths of a pixel, so that nothing is rounded.
//!
//! It shares nothing with the renderer, the table of standard locations included: a mistake there cannot hide here.

use glam::{IVec2, UVec2, Vec2};

/// The model's units in one pixel. Every device snaps corners at least this finely.
pub const PIXEL: i32 = 16;
/// What attachments are cleared to.
pub const BACKGROUND: [f32; 4] = [0.0; 4];
/// What depth is cleared to.
pub const FAR: f32 = 1.0;
/// What a sloped triangle's depth rises by over one unit downwards; to the right it rises twice as fast.
pub const DEPTH_STEP: f32 = 1.0 / 1024.0;

/// Where the samples are, in a grid of pixels that repeats.
#[derive(Clone, Debug, PartialEq)]
pub struct Positions {
    /// The grid's size.
    pub grid: UVec2,
    /// From each pixel's top left: every sample of the first pixel, then of the next in its row.
    pub offsets: Vec<IVec2>,
}

impl Positions {
    /// The specification's table, as one hexadecimal digit each for x and y.
    pub fn standard(samples: u32) -> Self {
        let table: &[i32] = match samples {
            1 => &[0x88],
            2 => &[0xcc, 0x44],
            4 => &[0x62, 0xe6, 0x2a, 0xae],
            8 => &[0x95, 0x7b, 0xd9, 0x53, 0x3d, 0x17, 0xbf, 0xf1],
            _ => &[0x99, 0x75, 0x5a, 0xc7, 0x36, 0xad, 0xdb, 0xb3, 0x6e, 0x81, 0x42, 0x2c, 0x08, 0xf4, 0xef, 0x10],
        };
        Self { grid: UVec2::ONE, offsets: table.iter().map(|xy| IVec2::new(xy >> 4, xy & 15)).collect() }
    }

    /// Distinct, irregular positions. None is on or just above its pixel's diagonal, which is left to the scenes' corners.
    pub fn scattered(samples: u32, grid: UVec2, seed: i32) -> Self {
        // An odd stride visits each of a pixel's 256 points once.
        let points = (0..).map(|index: i32| (seed + 167 * index) % 256).map(|xy| IVec2::new(xy >> 4, xy & 15));
        let count = (samples * grid.element_product()) as usize;
        Self { grid, offsets: points.filter(|point| !(0..2).contains(&(point.x - point.y))).take(count).collect() }
    }

    /// Samples per pixel.
    pub fn samples(&self) -> u32 {
        self.offsets.len() as u32 / self.grid.element_product()
    }

    /// One sample's place in the image.
    pub fn point(&self, pixel: UVec2, sample: u32) -> IVec2 {
        let cell = pixel % self.grid;
        pixel.as_ivec2() * PIXEL + self.offsets[((cell.y * self.grid.x + cell.x) * self.samples() + sample) as usize]
    }

    /// The samples of a pixel whose places meet a condition.
    pub fn mask(&self, pixel: UVec2, condition: impl Fn(IVec2) -> bool) -> u32 {
        (0..self.samples()).filter(|&sample| condition(self.point(pixel, sample))).map(|sample| 1 << sample).sum()
    }

    /// The samples of a pixel that are inside a triangle.
    pub fn coverage(&self, triangle: &Triangle, pixel: UVec2) -> u32 {
        self.mask(pixel, |point| triangle.covers(point))
    }

    /// The samples that a triangle writes when it is drawn after the `earlier` ones, with the depth test on.
    pub fn written(&self, triangle: &Triangle, earlier: &[Triangle], pixel: UVec2) -> u32 {
        let hidden_by = |other: &Triangle| {
            other.mask
                & self.mask(pixel, |point| other.covers(point) && other.depth_at(point) < triangle.depth_at(point))
        };
        earlier.iter().fold(self.coverage(triangle, pixel) & triangle.mask, |mask, other| mask & !hidden_by(other))
    }

    /// The index of the triangle that a sample ends up showing: the nearest, and of equals the last.
    pub fn visible(&self, triangles: &[Triangle], pixel: UVec2, sample: u32) -> Option<usize> {
        let point = self.point(pixel, sample);
        let reaches = |&index: &usize| triangles[index].mask >> sample & 1 == 1 && triangles[index].covers(point);
        let depth = |&index: &usize| triangles[index].depth_at(point);
        (0..triangles.len()).rev().filter(reaches).min_by(|a, b| depth(a).total_cmp(&depth(b)))
    }

    /// The colour that a sample ends up with.
    pub fn color(&self, triangles: &[Triangle], pixel: UVec2, sample: u32) -> [f32; 4] {
        self.visible(triangles, pixel, sample).map_or(BACKGROUND, |index| triangles[index].color)
    }

    /// The depth that a sample ends up with.
    pub fn depth(&self, triangles: &[Triangle], pixel: UVec2, sample: u32) -> f32 {
        self.visible(triangles, pixel, sample).map_or(FAR, |index| triangles[index].depth_at(self.point(pixel, sample)))
    }

    /// How many triangles a sample is inside.
    pub fn layers(&self, triangles: &[Triangle], pixel: UVec2, sample: u32) -> u32 {
        triangles.iter().filter(|triangle| triangle.covers(self.point(pixel, sample))).count() as u32
    }
}

/// A flat-coloured triangle.
#[derive(Clone, Copy, Debug)]
pub struct Triangle {
    /// In either winding.
    pub corners: [IVec2; 3],
    /// Its colour.
    pub color: [f32; 4],
    /// Its depth at the image's top left.
    pub depth: f32,
    /// Whether its depth rises from there.
    pub sloped: bool,
    /// The samples that its shader keeps, if the shader writes a mask.
    pub mask: u32,
    /// Its primitive shading rate, encoded.
    pub rate: u32,
}

impl Triangle {
    /// Level at half depth, with nothing masked.
    pub fn new(corners: [[i32; 2]; 3], color: [f32; 4]) -> Self {
        Self { corners: corners.map(IVec2::from), color, depth: 0.5, sloped: false, mask: !0, rate: 0 }
    }

    /// Whether a point is inside or on an edge. Only where triangles abut does Vulkan say who gets the latter.
    pub fn covers(&self, point: IVec2) -> bool {
        self.edges().iter().all(|&(start, along)| along.perp_dot(point - start) >= 0)
    }

    /// Whether a point is exactly on an edge.
    #[cfg(test)]
    pub fn touches(&self, point: IVec2) -> bool {
        self.covers(point) && self.edges().iter().any(|&(start, along)| along.perp_dot(point - start) == 0)
    }

    /// How far a point lies beyond the edge that it is farthest beyond; negative inside.
    pub fn overshoot(&self, point: Vec2) -> f32 {
        let beyond = |(start, along): (IVec2, IVec2)| -along.as_vec2().normalize().perp_dot(point - start.as_vec2());
        self.edges().map(beyond).into_iter().fold(f32::MIN, f32::max)
    }

    /// The depth of its plane.
    pub fn depth_at(&self, point: IVec2) -> f32 {
        self.depth + if self.sloped { (2 * point.x + point.y) as f32 * DEPTH_STEP } else { 0.0 }
    }

    /// Each edge's start and direction, wound so that the inside is positive.
    fn edges(&self) -> [(IVec2, IVec2); 3] {
        let [a, b, c] = self.corners;
        let (b, c) = if (b - a).perp_dot(c - a) > 0 { (b, c) } else { (c, b) };
        [(a, b - a), (b, c - b), (c, a - c)]
    }
}

/// Every pixel of a square, row by row.
pub fn pixels(range: std::ops::Range<u32>) -> impl Iterator<Item = UVec2> + Clone {
    range.clone().flat_map(move |y| range.clone().map(move |x| UVec2::new(x, y)))
}

/// Every sample of a square of pixels.
pub fn samples(range: std::ops::Range<u32>, count: u32) -> impl Iterator<Item = (UVec2, u32)> {
    pixels(range).flat_map(move |pixel| (0..count).map(move |sample| (pixel, sample)))
}
