//! Mips that keep a cut-out's coverage, after Ignacio Castaño's "Computing Alpha Mipmaps".

use glam::{DVec2, IVec2, UVec2, Vec4};
use image::RgbaImage;
use rayon::prelude::*;

use super::{Sampler, Wrap};

/// The points at which a level's coverage is measured, and how many of them it may be out by.
const POINTS: usize = 1 << 15;
const TOLERANCE: usize = POINTS / 2048;
/// A smaller level passes all or nothing.
const FEWEST_TEXELS: u32 = 16;
/// How much partly covered texels are made to differ. Otherwise a fence's level is uniform, and passes all or nothing.
const DITHER: f32 = 0.5;
/// The base-2 logarithms of the least and the greatest factor on alpha.
const SCALES: [f32; 2] = [-4.0, 8.0];

/// Scales each smaller level's alpha so that, as the sampler filters it, the same share passes as at full size.
pub(super) fn adjust(levels: &mut Vec<RgbaImage>, cutoff: f32, sampler: Sampler) {
    levels.truncate(1 + levels[1..].iter().filter(|level| level.width() * level.height() >= FEWEST_TEXELS).count());
    let wanted = passing(&footprints(&levels[0], sampler), 1.0, cutoff);
    levels[1..].par_iter_mut().for_each(|level| {
        for (x, y, texel) in level.enumerate_pixels_mut() {
            let (alpha, noise) = (f32::from(texel[3]), 2.0 * scattered(x, y) - 1.0);
            texel[3] = (alpha + DITHER * noise * alpha * (1.0 - alpha / 255.0)).round() as u8;
        }
        let mut points = footprints(level, sampler);
        // Under a high cutoff, a solid texel among clear ones passes too little at any scale. So raise the clear
        // ones, until the cutoff lies halfway.
        if passing(&points, SCALES[1].exp2(), cutoff) + TOLERANCE < wanted {
            level.pixels_mut().for_each(|texel| texel[3] = texel[3].max((510.0 * cutoff.min(0.99) - 255.0) as u8));
            points = footprints(level, sampler);
        }
        let scale = scale_for(&points, cutoff, wanted);
        level.pixels_mut().for_each(|texel| texel[3] = (f32::from(texel[3]) * scale).round() as u8);
    });
}

/// By bisection from 1, so that a level that is right already stays as it is.
fn scale_for(footprints: &[Footprint], cutoff: f32, wanted: usize) -> f32 {
    let ([mut low, mut high], mut exponent) = (SCALES, 0f32);
    let mut best = (usize::MAX, 1.0);
    for _ in 0..14 {
        let passed = passing(footprints, exponent.exp2(), cutoff);
        if passed.abs_diff(wanted) < best.0 {
            best = (passed.abs_diff(wanted), exponent.exp2());
        }
        if best.0 <= TOLERANCE {
            break;
        }
        *(if passed < wanted { &mut low } else { &mut high }) = exponent;
        exponent = low.midpoint(high);
    }
    best.1
}

/// The four texels that a point is filtered from.
struct Footprint {
    alphas: Vec4,
    weights: Vec4,
}

fn passing(footprints: &[Footprint], scale: f32, cutoff: f32) -> usize {
    let alpha = |point: &Footprint| (point.alphas * scale).round().min(Vec4::splat(255.0)).dot(point.weights);
    footprints.iter().filter(|point| alpha(point) >= 255.0 * cutoff).count()
}

/// Martin Roberts's R2 sequence, whose points are spread evenly and never in step with a texture's own period.
const R2: DVec2 = DVec2::new(0.754_877_666_246_692_7, 0.569_840_290_998_053_2);

fn scattered(x: u32, y: u32) -> f32 {
    R2.dot(UVec2::new(x, y).as_dvec2()).fract() as f32
}

fn footprints(level: &RgbaImage, sampler: Sampler) -> Vec<Footprint> {
    let size = UVec2::from(level.dimensions()).as_ivec2();
    let alpha = |at: IVec2| {
        let [x, y] = [0, 1].map(|axis| match sampler.wrap[axis] {
            Wrap::Repeat => at[axis].rem_euclid(size[axis]),
            Wrap::Mirror | Wrap::Clamp => at[axis].clamp(0, size[axis] - 1),
        });
        f32::from(level[(x as u32, y as u32)][3])
    };
    let footprint = |index: usize| {
        let at = (R2 * index as f64).fract() * size.as_dvec2() - 0.5;
        let (corner, within) = (at.floor().as_ivec2(), (at - at.floor()).as_vec2());
        let [x, y] = if sampler.nearest_min { within.round() } else { within }.to_array();
        Footprint {
            alphas: [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|step| alpha(corner + step)).into(),
            weights: Vec4::new((1.0 - x) * (1.0 - y), x * (1.0 - y), (1.0 - x) * y, x * y),
        }
    };
    (0..POINTS).map(footprint).collect()
}
