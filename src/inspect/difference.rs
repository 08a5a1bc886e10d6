//! Where two pictures differ, and by how much.

use glam::Vec3;
use image::{Rgba, RgbaImage};
use serde::Serialize;

/// The colours for differences of 1, 4, 16, 64 and 256 levels, in sRGB. They rise in lightness throughout.
pub const SCALE: [[u8; 3]; 5] = [[58, 42, 140], [150, 45, 160], [232, 75, 100], [255, 170, 50], [255, 255, 215]];

/// The difference between two pictures, in the 8-bit sRGB levels of the channel that differs most.
#[derive(Clone, Debug, Serialize)]
pub struct Difference {
    /// Dark grey where they agree; elsewhere from violet (1 level) through red (16) to white (255).
    #[serde(skip)]
    pub picture: RgbaImage,
    /// How many pixels differ.
    pub pixels: u64,
    /// The largest difference.
    pub largest: u8,
    /// The mean over all pixels.
    pub mean: f64,
}

impl Difference {
    /// Compares the part that two pictures have in common, from their top left.
    pub fn between(first: &RgbaImage, second: &RgbaImage) -> Self {
        let colors: [Rgba<u8>; 256] = std::array::from_fn(|levels| color_of(levels as u8));
        let (width, height) = (first.width().min(second.width()), first.height().min(second.height()));
        let (mut pixels, mut largest, mut sum) = (0, 0, 0);
        let picture = RgbaImage::from_fn(width, height, |x, y| {
            let ([r, g, b, _], other) = (first.get_pixel(x, y).0, second.get_pixel(x, y));
            let levels = r.abs_diff(other[0]).max(g.abs_diff(other[1])).max(b.abs_diff(other[2]));
            pixels += u64::from(levels > 0);
            sum += u64::from(levels);
            largest = levels.max(largest);
            // A trace of the picture, to show where things are.
            let grey = r / 32 + g / 12 + b / 64;
            if levels == 0 { Rgba([grey, grey, grey, 255]) } else { colors[usize::from(levels)] }
        });
        Self { picture, pixels, largest, mean: sum as f64 / (f64::from(width) * f64::from(height)).max(1.0) }
    }
}

fn color_of(levels: u8) -> Rgba<u8> {
    let place = f32::from(levels.max(1)).log2() / 2.0;
    let [low, high] = [0, 1].map(|next| Vec3::from(SCALE[place as usize + next].map(f32::from)));
    Rgba(low.lerp(high, place.fract()).extend(255.0).round().as_u8vec4().to_array())
}
