//! SMAA's tables: for each shape of line and each place on it, what the true edge cuts from the two pixels there.
//!
//! An entry holds the share of the near pixel that should have the far one's colour, and the reverse. A shape is two
//! bits per end, for the edges that cross there. `shaders/filters/morphological/smaa.comp` has the layout.

use glam::{Vec2, Vec2Swizzles};

use crate::shaders::{DIAGONAL_SLOTS, STRAIGHT_SLOTS};

/// The crossings of a straight line's end.
const NONE: u32 = 0;
const NEAR: u32 = 1;
const FAR: u32 = 2;
const BOTH: u32 = 3;
/// How a diagonal goes on from its end.
const VERTICAL: u32 = 1;
const HORIZONTAL: u32 = 2;

/// U shapes shorter than this are rounded, as the tip of a curve would be.
const LONGEST_ROUNDED: f32 = 32.0;

/// Every table for a picture that was sampled `offset` from its pixels' centres.
pub fn tables(offset: Vec2) -> Vec<Vec2> {
    let mut entries = Vec::new();
    for offset in [offset.yx(), offset] {
        entries.extend(table(STRAIGHT_SLOTS, |ends, slots| straight(ends, slots * slots / 4.0, offset)));
    }
    for lift in [-offset.y - offset.x, offset.x - offset.y] {
        entries.extend(table(DIAGONAL_SLOTS, |ends, distances| diagonal(ends, distances, lift)));
    }
    entries
}

fn table(slots: u32, area: impl Fn([u32; 2], Vec2) -> Vec2) -> impl Iterator<Item = Vec2> {
    (0..16 * slots * slots).map(move |index| {
        let shape = index / (slots * slots);
        area([shape & 3, shape >> 2], Vec2::new((index / slots % slots) as f32, (index % slots) as f32))
    })
}

/// The mean of `y` held to 0..1, as `y` runs evenly between two values.
fn mean_cover(from: f32, to: f32) -> f32 {
    let integral = |y: f32| y.clamp(0.0, 1.0).powi(2) / 2.0 + (y - 1.0).max(0.0);
    if (to - from).abs() < 1e-4 { from.clamp(0.0, 1.0) } else { (integral(to) - integral(from)) / (to - from) }
}

/// The areas between the line and a slope through two points, over a span of `x`. Positive `y` is in the near pixel.
fn cut(from: Vec2, to: Vec2, [start, stop]: [f32; 2]) -> Vec2 {
    let [a, b] = [start, stop].map(|x| from.y + (to.y - from.y) * (x - from.x) / (to.x - from.x));
    (stop - start).max(0.0) * Vec2::new(mean_cover(a, b), mean_cover(-a, -b))
}

/// A crossing edge is a step, where the true edge passed through a row of samples. `offset` is along the line, then
/// across it.
fn straight(ends: [u32; 2], distances: Vec2, offset: Vec2) -> Vec2 {
    let (x, length) = (distances.x - offset.x, distances.element_sum() + 1.0);
    // An end that is crossed on both sides is read as completing a Z.
    let side = |end: u32, other: u32| if end == BOTH && other != NONE { BOTH - other } else { end };
    let [first, last] = [side(ends[0], ends[1]), side(ends[1], ends[0])];
    let step = |end: u32, x: f32| match end {
        NEAR => Some(Vec2::new(x, offset.y + 0.5)),
        FAR => Some(Vec2::new(x, offset.y - 0.5)),
        _ => None,
    };
    let (start, middle, stop) = (step(first, 0.0), Vec2::new(length / 2.0, 0.0), step(last, length));
    let split = middle.x.clamp(x, x + 1.0);
    let halves =
        [start.map(|start| cut(start, middle, [x, split])), stop.map(|stop| cut(middle, stop, [split, x + 1.0]))];
    let l_shapes: Vec2 = halves.iter().flatten().sum();
    match start.zip(stop) {
        Some(_) if first == last => {
            let round = |area: &Vec2| (*area / 2.0).map(f32::sqrt);
            halves.iter().flatten().map(round).sum::<Vec2>().lerp(l_shapes, (length / LONGEST_ROUNDED).min(1.0))
        }
        Some((start, stop)) => cut(start, stop, [x, x + 1.0]),
        None => l_shapes,
    }
}

/// A staircase rises from its foot to its head. At each the true edge meets the centre of the pixel under the stairs
/// (0) or over them (1); where the crossings do not say which, both are tried. `lift` moves it up.
fn diagonal([foot, head]: [u32; 2], distances: Vec2, lift: f32) -> Vec2 {
    let length = distances.element_sum() + 1.0;
    let area = |unknown: f32| {
        let level = |end: u32, low: u32, high: u32| match end {
            _ if end == low => 0.0,
            _ if end == high => 1.0,
            _ => unknown,
        };
        let (from, to) = (level(foot, VERTICAL, HORIZONTAL), level(head, HORIZONTAL, VERTICAL));
        // Above the near pixel's bottom, at its two sides.
        let [a, b] = [0.0, 1.0].map(|side| lift + side + from + (to - from) * (distances.x + side) / length);
        Vec2::new(1.0 - mean_cover(a, b), mean_cover(a - 1.0, b - 1.0))
    };
    (area(0.0) + area(1.0)) / 2.0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_area(area: Vec2, near: f32, far: f32) {
        assert!(area.abs_diff_eq(Vec2::new(near, far), 1e-5), "{area} is not [{near}, {far}]");
    }

    #[test]
    fn a_z_of_four_pixels_is_a_slope_of_a_quarter() {
        assert_area(straight([NEAR, FAR], Vec2::new(0.0, 3.0), Vec2::ZERO), 0.375, 0.0);
        assert_area(straight([NEAR, FAR], Vec2::new(2.0, 1.0), Vec2::ZERO), 0.0, 0.125);
        assert_area(straight([NEAR, FAR], Vec2::new(2.0, 1.0), Vec2::Y / 4.0), 0.125, 0.0);
        assert_area(straight([BOTH, FAR], Vec2::new(0.0, 3.0), Vec2::ZERO), 0.375, 0.0);
    }

    #[test]
    fn lines_without_a_step_are_left_alone() {
        for ends in [[NONE, NONE], [BOTH, NONE], [NONE, BOTH], [BOTH, BOTH]] {
            assert_area(straight(ends, Vec2::new(0.0, 3.0), Vec2::Y / 4.0), 0.0, 0.0);
        }
    }

    #[test]
    fn a_diagonal_through_pixel_centres_halves_them() {
        assert_area(diagonal([VERTICAL, HORIZONTAL], Vec2::splat(2.0), 0.0), 0.5, 0.0);
        assert_area(diagonal([HORIZONTAL, VERTICAL], Vec2::splat(2.0), 0.0), 0.0, 0.5);
        assert_area(diagonal([NONE, NONE], Vec2::splat(2.0), 0.0), 0.25, 0.25);
    }
}
