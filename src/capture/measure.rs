//! Finds a pattern's block and exact thresholds, and proves the result by replaying it.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use glam::UVec2;

use super::file::{LARGEST_BLOCK, MOST_STEPS};
use crate::features::alpha_to_coverage::{AlphaPattern, Step};

/// The evenly spaced alphas that show the block. They are one more than this, with both ends.
const BLOCK_SCAN: u32 = 1 << 9;
/// Those that show where steps are. A step narrower than their spacing is still found, unless the same masks hold on
/// both sides of it.
const STEP_SCAN: u32 = 1 << 14;
/// The random alphas that a replay is tried at, besides both sides of every threshold.
const RANDOM_TRIES: usize = 1024;

/// Something that turns alphas into masks.
pub trait MaskSource {
    /// Samples per pixel.
    fn samples(&self) -> u32;

    /// For each alpha, the masks of a tile row by row: the device's own, or those of a `replayed` pattern.
    /// Each tile starts at a multiple of its size, whose sides are powers of two.
    fn masks(&mut self, alphas: &[f32], tile: UVec2, replayed: Option<&AlphaPattern>) -> Result<Vec<Vec<u32>>>;
}

/// Records the device's own pattern. Each step's alpha is the very least float that gives its masks.
pub fn measure(source: &mut impl MaskSource) -> Result<AlphaPattern> {
    let block = find_block(source)?;
    // Floats that are not negative sort as their bits do.
    let mut seen = BTreeMap::<u32, Vec<u32>>::new();
    let mut alphas = evenly(STEP_SCAN);
    // Subnormals are left out, since a shader that replays the pattern may read them as 0.
    alphas.push(f32::MIN_POSITIVE);
    while !alphas.is_empty() {
        seen.extend(alphas.iter().map(|alpha| alpha.to_bits()).zip(source.masks(&alphas, block, None)?));
        let changes = Vec::from_iter(seen.iter().zip(seen.iter().skip(1)).filter(|(low, high)| low.1 != high.1));
        ensure!(changes.len() < MOST_STEPS, "the device's masks change with alpha more than {MOST_STEPS} times");
        let open = changes.iter().map(|(low, high)| (*low.0, *high.0)).filter(|&(low, high)| low > 0 && high - low > 1);
        alphas = open.map(|(low, high)| f32::from_bits(low.midpoint(high))).collect();
    }
    let mut steps = Vec::from_iter(seen.into_iter().map(|(bits, masks)| Step { alpha: f32::from_bits(bits), masks }));
    steps.dedup_by(|later, earlier| later.masks == earlier.masks);
    Ok(AlphaPattern { samples: source.samples(), block: block.into(), steps })
}

/// Fails unless the pattern, replayed, gives the device's own masks. Returns the number of alphas tried.
pub fn verify(source: &mut impl MaskSource, pattern: &AlphaPattern) -> Result<usize> {
    let mut random = fastrand::Rng::with_seed(0);
    let around = |step: &Step| [step.alpha.next_down(), step.alpha, step.alpha.next_up()];
    let mut alphas =
        Vec::from_iter(pattern.steps.iter().flat_map(around).filter(|alpha| alpha.is_normal() && *alpha < 1.0));
    alphas.extend([0.0, 1.0].into_iter().chain(std::iter::repeat_with(|| random.f32()).take(RANDOM_TRIES)));
    let tile = UVec2::splat(LARGEST_BLOCK);
    let (own, replayed) = (source.masks(&alphas, tile, None)?, source.masks(&alphas, tile, Some(pattern))?);
    for (alpha, (own, replayed)) in alphas.iter().zip(own.iter().zip(&replayed)) {
        if let Some((own, replayed)) = own.iter().zip(replayed).find(|(own, replayed)| own != replayed) {
            bail!(
                "at alpha {alpha:?} the device gives the mask {own:#x}, but the replayed pattern gives {replayed:#x}; \
                 `samplescope check --only output-mask` tests the shader's mask"
            );
        }
    }
    Ok(alphas.len())
}

fn evenly(intervals: u32) -> Vec<f32> {
    (0..=intervals).map(|index| index as f32 / intervals as f32).collect()
}

/// The least width and height, in powers of two, after which the masks repeat at every alpha.
fn find_block(source: &mut impl MaskSource) -> Result<UVec2> {
    // Twice the largest block, to see that one repeat.
    const SIDE: usize = 2 * LARGEST_BLOCK as usize;
    let tiles = source.masks(&evenly(BLOCK_SCAN), UVec2::splat(SIDE as u32), None)?;
    let repeats = |line: &[u32], shift: usize| line[shift..] == line[..line.len() - shift];
    let least = |holds: &dyn Fn(&[u32], usize) -> bool| {
        let mut periods = (0..=LARGEST_BLOCK.ilog2()).map(|power| 1 << power);
        periods.find(|&period| tiles.iter().all(|tile| holds(tile, period as usize)))
    };
    let width = least(&|tile, period| tile.chunks(SIDE).all(|row| repeats(row, period)));
    let height = least(&|tile, period| repeats(tile, period * SIDE));
    width.zip(height).map(UVec2::from).with_context(|| {
        format!("the device's masks do not repeat every {LARGEST_BLOCK} pixels, so no capture can hold them")
    })
}

#[cfg(test)]
mod tests {
    use strum::IntoEnumIterator;

    use super::*;
    use crate::mode::PatternName;

    /// A device whose alpha-to-coverage is a known pattern.
    struct Known(AlphaPattern);

    impl MaskSource for Known {
        fn samples(&self) -> u32 {
            self.0.samples
        }

        fn masks(&mut self, alphas: &[f32], tile: UVec2, replayed: Option<&AlphaPattern>) -> Result<Vec<Vec<u32>>> {
            let AlphaPattern { block: [width, height], steps, .. } = replayed.unwrap_or(&self.0);
            let cells = (0..tile.y).flat_map(|y| (0..tile.x).map(move |x| (y % height * width + x % width) as usize));
            let cells = Vec::from_iter(cells);
            let at = |alpha: &f32| {
                let step = steps.iter().rfind(|step| step.alpha <= *alpha).unwrap();
                cells.iter().map(|&cell| step.masks[cell]).collect()
            };
            Ok(alphas.iter().map(at).collect())
        }
    }

    fn pattern(block: [u32; 2], steps: &[(f32, &[u32])]) -> AlphaPattern {
        let steps = steps.iter().map(|&(alpha, masks)| Step { alpha, masks: masks.to_vec() }).collect();
        AlphaPattern { samples: 2, block, steps }
    }

    #[test]
    fn known_patterns_are_recovered_to_the_bit() {
        let narrow = 0.3f32.next_up();
        let awkward =
            pattern([1, 2], &[(0.0, &[0, 0]), (1e-20, &[1, 0]), (0.3, &[2, 0]), (narrow, &[2, 1]), (1.0, &[3, 3])]);
        for known in PatternName::iter().filter_map(crate::capture::built_in).chain([awkward]) {
            assert_eq!(measure(&mut Known(known.clone())).unwrap(), known);
        }
    }

    #[test]
    fn a_threshold_that_is_one_float_off_fails_the_replay() {
        let with = |threshold: f32| pattern([1, 1], &[(0.0, &[0]), (threshold, &[3])]);
        assert!(verify(&mut Known(with(0.5)), &with(0.5)).is_ok());
        for wrong in [0.5f32.next_down(), 0.5f32.next_up()] {
            assert!(verify(&mut Known(with(0.5)), &with(wrong)).is_err());
        }
    }

    #[test]
    fn masks_that_do_not_repeat_are_refused() {
        let error = measure(&mut Known(pattern([3, 1], &[(0.0, &[0, 0, 1])]))).unwrap_err();
        assert!(error.to_string().contains("do not repeat"));
    }
}
