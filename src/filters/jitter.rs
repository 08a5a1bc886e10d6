//! Where the temporal modes put each frame's samples, and what that adds up to.

use glam::{UVec2, Vec2};

use super::{FilterPlan, checkerboard};

/// The positions that `taa` visits in an output pixel, and the most that it visits in a render pixel.
const TAA_POSITIONS: u32 = 16;
const MOST_TAA_POSITIONS: u32 = 64;
/// Two frames to see both halves, and two more to see that they repeat.
const TWO_FRAME_SETTLING: u32 = 4;

impl FilterPlan {
    /// In render pixels, what is added to every sample position in a frame.
    pub fn jitter(&self, frame: u32) -> Vec2 {
        let jitter = self.subpixel_jitter(frame);
        if self.is_checkerboard() { checkerboard::shift(frame) + jitter / 2.0 } else { jitter }
    }

    /// The frames that must be drawn before the picture has settled.
    pub fn settling_frames(&self) -> u32 {
        match () {
            () if self.taa_jitters() => self.taa_positions() * self.frames_per_picture(),
            () if self.mode.is_temporal() => TWO_FRAME_SETTLING,
            () => 1,
        }
    }

    /// What to add to texture mip levels, since later frames or the upscaling will recover the detail.
    pub fn mip_bias(&self) -> f32 {
        // Each doubling of the shaded positions is worth half a level. Motion keeps `taa` from earning all of its own.
        let doublings = match () {
            () if self.taa_jitters() => 2.0 - 2.0 * self.mode.scale_factor().min(1.0).log2(),
            () => f32::from(self.mode.taa2),
        };
        -0.5 * (doublings + f32::from(self.is_checkerboard()))
    }

    /// How many samples a still output pixel ends up with, for each one that a frame's pixel has.
    pub fn sample_gain(&self) -> f32 {
        let positions = if self.taa_jitters() { self.taa_positions() } else { 1 + u32::from(self.mode.taa2) };
        let scale = if self.is_checkerboard() { 0.5 } else { self.mode.scale_factor() };
        (positions * self.frames_per_picture()) as f32 * scale * scale
    }

    /// How far from their centres the pixels of a whole picture were sampled, on average.
    pub(super) fn picture_jitter(&self, frame: u32) -> Vec2 {
        let earliest = frame.saturating_sub(self.frames_per_picture() - 1);
        (self.subpixel_jitter(earliest) + self.subpixel_jitter(frame)) / 2.0
    }

    /// `mfaa` and `checkerboard` need two frames to visit all of their samples.
    fn frames_per_picture(&self) -> u32 {
        1 + u32::from(self.mode.mfaa || self.is_checkerboard())
    }

    fn taa_positions(&self) -> u32 {
        let wanted = TAA_POSITIONS as f32 / self.mode.scale_factor().min(1.0).powi(2);
        (wanted.round() as u32).next_power_of_two().min(MOST_TAA_POSITIONS)
    }

    /// In the pixels of the picture. More samples leave smaller gaps to fill, and a larger jitter would only blur.
    fn subpixel_jitter(&self, frame: u32) -> Vec2 {
        let per_frame = if self.is_checkerboard() { 1 } else { self.mode.base.samples() };
        let samples = (per_frame << u32::from(self.mode.mfaa)) as f32;
        let picture = frame / self.frames_per_picture();
        if self.taa_jitters() {
            let positions = self.taa_positions();
            // Enlarging needs samples all over the render pixel.
            let spread = if self.mode.scale_factor() < 1.0 { 1.0 } else { samples.sqrt().recip() };
            sobol(picture % positions, positions) * spread
        } else if self.mode.taa2 {
            // The standard patterns have a row and a column per sample. This puts the second frame's between them.
            Vec2::new(1.0, -1.0) * if picture.is_multiple_of(2) { 0.25 } else { -0.25 } / samples
        } else {
            Vec2::ZERO
        }
    }
}

/// One of `count` points around the origin, a power of two, from Sobol's sequence: every aligned run of 2, 4, 8… of
/// them covers the pixel evenly. The first is next to the centre.
fn sobol(index: u32, count: u32) -> Vec2 {
    let (mut y, mut direction) = (0, 1u32 << 31);
    for bit in 0..count.ilog2() {
        y ^= (index >> bit & 1) * direction;
        direction ^= direction >> 1;
    }
    // As signed numbers, the fractions wrap into -0.5..0.5.
    UVec2::new(index.reverse_bits(), y).as_ivec2().as_vec2() / 2f32.powi(32) + 0.5 / count as f32
}
