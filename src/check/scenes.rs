//! The triangles that checks draw.
//!
//! Vulkan does not say who owns a sample that is exactly on an edge. So, except in [`mesh`], each edge's two extents
//! have no common factor, which keeps it off every sixteenth, and each corner is where no pattern has a sample.

use glam::IVec2;

use super::model::{DEPTH_STEP, PIXEL, Positions, Triangle};

/// The width and height of most images, in pixels.
pub const SIDE: u32 = 16;
/// That of images that must hold several shading rate tiles.
pub const WIDE_SIDE: u32 = 64;

/// Opaque white.
pub const WHITE: [f32; 4] = [1.0; 4];

/// Three large overlapping triangles, and a sliver.
pub fn shapes() -> Vec<Triangle> {
    vec![
        Triangle::new([[21, 5], [242, 66], [75, 250]], [1.0, 0.0, 0.0, 1.0]),
        Triangle::new([[229, 21], [219, 250], [2, 130]], [0.0, 1.0, 0.0, 1.0]),
        Triangle::new([[37, 53], [251, 202], [110, 237]], [0.0, 0.0, 1.0, 1.0]),
        Triangle::new([[5, 213], [251, 26], [242, 34]], WHITE),
    ]
}

/// The same at four depths, so that later ones pass both in front of and behind earlier ones. Checks that are not about
/// depth use these, so that a driver which misplaces sloped depth does not fail them all.
pub fn stacked() -> Vec<Triangle> {
    let at = |(triangle, depth): (Triangle, f32)| Triangle { depth, ..triangle };
    shapes().into_iter().zip([0.5, 0.25, 0.75, 0.375]).map(at).collect()
}

/// The same, but the first slopes through the others, which lie half a step from any depth that it has at a sample.
pub fn crossing() -> Vec<Triangle> {
    let at = |(triangle, steps): (Triangle, f32)| Triangle {
        depth: 0.125 + steps * DEPTH_STEP,
        sloped: steps == 0.0,
        ..triangle
    };
    shapes().into_iter().zip([0.0, 330.5, 420.5, 370.5]).map(at).collect()
}

/// Gives each triangle a different irregular mask.
pub fn masked(triangles: Vec<Triangle>) -> Vec<Triangle> {
    let masks = [0x96c9, 0x6b36, 0xd3a5, 0x2c5e];
    triangles.into_iter().zip(masks).map(|(triangle, mask)| Triangle { mask, ..triangle }).collect()
}

/// One triangle across an image of [`WIDE_SIDE`].
pub fn wide() -> Triangle {
    Triangle::new([[21, 37], [1003, 154], [334, 1005]], WHITE)
}

/// Covers every sample of any image.
pub fn everywhere(color: [f32; 4]) -> Triangle {
    let far = 3 * WIDE_SIDE as i32 * PIXEL;
    Triangle::new([[-PIXEL, -PIXEL], [far, -PIXEL], [-PIXEL, far]], color)
}

/// Tiles the image with triangles of both windings, whose edges and corners run through as many samples as they can.
pub fn mesh(positions: &Positions) -> Vec<Triangle> {
    const CELLS: i32 = SIDE as i32 / 2;
    // Neighbouring lines share an offset, so that diagonals cross samples too.
    let line = |index: i32| match index {
        0 | CELLS => IVec2::splat(2 * index * PIXEL),
        _ => 2 * index * PIXEL + positions.offsets[index as usize / 2 % positions.offsets.len()],
    };
    let cell = |(column, row): (i32, i32)| {
        let corner = |right: i32, down: i32| [line(column + right).x, line(row + down).y];
        let flip = column & 1;
        let (from, to) = (corner(flip, 0), corner(1 - flip, 1));
        [corner(1 - flip, 0), corner(flip, 1)].map(|third| Triangle::new([from, to, third], WHITE))
    };
    (0..CELLS).flat_map(|row| (0..CELLS).map(move |column| (column, row))).flat_map(cell).collect()
}

/// The pixels in which [`ruler`] measures.
pub const RULED: std::ops::Range<u32> = 4..12;

/// Overlapping blades, one per sixteenth along an axis. The index of the last that covers a sample is the sample's
/// coordinate, counted from the first of the [`RULED`] pixels; red holds that index too.
///
/// A blade's edge leans across one sixteenth, so it parts two neighbouring ones without touching either.
pub fn ruler(axis: usize) -> Vec<Triangle> {
    let blade = |index: i32| {
        let at = RULED.start as i32 * PIXEL + index;
        let corners = [[at - 1, 0], [at, SIDE as i32 * PIXEL], [at + 8, 0]];
        Triangle::new(corners.map(|corner| [corner[axis], corner[1 - axis]]), [index as f32, 0.0, 0.0, 1.0])
    };
    (0..=RULED.len() as i32 * PIXEL).map(blade).collect()
}
