//! Mip chains. Levels are averaged as floats, in a space where averaging is right, and only then rounded.

use std::sync::LazyLock;

use glam::{Vec3, Vec4, Vec4Swizzles};
use image::RgbaImage;
use rayon::prelude::*;

use super::color::{self, TO_LINEAR, byte};
use super::{Mips, coverage_mips};

/// Colour is weighted by alpha plus this, so that wholly clear regions keep their colour too.
const LEAST_WEIGHT: f32 = 1.0 / 4096.0;
/// A Gaussian lobe would need 2, but GGX's long tails then spread light too far. Against a supersampled picture of
/// the `specular` scene, 2 is worse than no filter, and the error is least near this value.
const ALPHA_SQUARED_PER_VARIANCE: f32 = 0.5;
const LINEAR_STEPS: f32 = 16383.0;
/// Below this many texels a task is not worth another thread.
const TASK: usize = 1 << 14;

static TO_SRGB: LazyLock<Vec<u8>> =
    LazyLock::new(|| (0..=LINEAR_STEPS as u32).map(|i| byte(color::to_srgb(i as f32 / LINEAR_STEPS))).collect());

pub(super) fn chain(image: &RgbaImage, mips: Mips) -> Vec<RgbaImage> {
    let mut levels = vec![image.clone()];
    let texels: &[[u8; 4]] = bytemuck::cast_slice(image.as_raw());
    let mut size = [image.width() as usize, image.height() as usize];
    let mut averages = Vec::new();
    while size[0] * size[1] > 1 {
        averages =
            if levels.len() == 1 { halve(size, |i| decode(texels[i], mips)) } else { halve(size, |i| averages[i]) };
        size = size.map(half);
        let bytes: Vec<[u8; 4]> = averages.par_iter().with_min_len(TASK).map(|&sum| encode(sum, mips)).collect();
        levels.extend(RgbaImage::from_raw(size[0] as u32, size[1] as u32, bytes.into_flattened()));
    }
    match mips {
        Mips::KeepCoverage { cutoff, sampler } => coverage_mips::adjust(&mut levels, cutoff, sampler),
        Mips::Normals => levels[0].pixels_mut().for_each(|texel| texel[3] = 0),
        Mips::Color | Mips::Translucent | Mips::Data => {}
    }
    levels
}

fn half(side: usize) -> usize {
    (side / 2).max(1)
}

/// The texels under texel `i` of the halved side, with their shares. On an odd side there are three.
fn footprint(side: usize, i: usize) -> impl Iterator<Item = (usize, f32)> + Clone {
    let shares = match side {
        1 => [1.0, 0.0, 0.0],
        _ if side.is_multiple_of(2) => [0.5, 0.5, 0.0],
        _ => [side / 2 - i, side / 2, i + 1].map(|share| share as f32 / side as f32),
    };
    (2 * i..).zip(shares).filter(|&(_, share)| share > 0.0)
}

fn halve([width, height]: [usize; 2], texel: impl Fn(usize) -> Vec4 + Sync) -> Vec<Vec4> {
    let columns: Vec<Vec<_>> = (0..half(width)).map(|x| footprint(width, x).collect()).collect();
    let mut halved = vec![Vec4::ZERO; half(width) * half(height)];
    halved.par_chunks_mut(half(width)).with_min_len(TASK / width + 1).enumerate().for_each(|(y, sums)| {
        for (row, row_share) in footprint(height, y) {
            for (sum, columns) in sums.iter_mut().zip(&columns) {
                for &(column, share) in columns {
                    *sum += texel(row * width + column) * (row_share * share);
                }
            }
        }
    });
    halved
}

fn decode([r, g, b, a]: [u8; 4], mips: Mips) -> Vec4 {
    let unit = Vec4::new(r.into(), g.into(), b.into(), a.into()) / 255.0;
    let linear = || Vec3::from([r, g, b].map(|channel| TO_LINEAR[channel as usize]));
    match mips {
        Mips::Data => unit,
        Mips::Normals => (unit.xyz() * 2.0 - 1.0).normalize_or(Vec3::Z).extend(0.0),
        Mips::Color => linear().extend(unit.w),
        Mips::Translucent | Mips::KeepCoverage { .. } => linear().extend(1.0) * (unit.w + LEAST_WEIGHT),
    }
}

fn encode(average: Vec4, mips: Mips) -> [u8; 4] {
    match mips {
        Mips::Data => average.to_array().map(byte),
        Mips::Normals => {
            // Toksvig: a mean of length l implies a variance of (1 − l) / l per axis.
            let length = average.xyz().length().clamp(1e-6, 1.0);
            let widening = (ALPHA_SQUARED_PER_VARIANCE * (1.0 - length) / length).sqrt();
            (average.xyz().normalize_or(Vec3::Z) * 0.5 + 0.5).extend(widening).to_array().map(byte)
        }
        Mips::Color => srgb(average.xyz(), average.w),
        Mips::Translucent | Mips::KeepCoverage { .. } => srgb(average.xyz() / average.w, average.w - LEAST_WEIGHT),
    }
}

fn srgb(linear: Vec3, alpha: f32) -> [u8; 4] {
    let [r, g, b] = (linear.min(Vec3::ONE) * LINEAR_STEPS + 0.5).to_array().map(|step| TO_SRGB[step as usize]);
    [r, g, b, byte(alpha)]
}
