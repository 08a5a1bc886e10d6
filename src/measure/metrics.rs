//! How far pictures are from the reference. Every metric reads 8-bit sRGB, and ignores alpha.

use anyhow::{Result, ensure};
use image::{GrayImage, ImageBuffer, Luma, Rgb, RgbImage, RgbaImage};
use rayon::prelude::*;
use serde::Serialize;

/// The PSNR of identical pictures, since JSON has no infinity. No result is higher.
pub const PERFECT_PSNR: f64 = 100.0;

/// Two consecutive frames.
pub type Clip = [RgbaImage; 2];

/// The peak signal-to-noise ratio in dB.
///
/// # Panics
/// If the sizes differ.
pub fn psnr(reference: &RgbaImage, test: &RgbaImage) -> f64 {
    decibels(mean_square([reference, test], |[reference, test]| test - reference))
}

fn decibels(mean_square: f64) -> f64 {
    (10.0 * (255.0 * 255.0 / mean_square).log10()).min(PERFECT_PSNR)
}

/// The mean square, over pixels and colour channels, of a difference between the pictures' values.
fn mean_square<const N: usize>(pictures: [&RgbaImage; N], difference: fn([i32; N]) -> i32) -> f64 {
    let (width, height) = pictures[0].dimensions();
    assert!(pictures.iter().all(|picture| picture.dimensions() == (width, height)), "the sizes differ");
    let (bytes, row_bytes) = (pictures.map(|picture| picture.as_raw().as_slice()), 4 * width as usize);
    let row = |y: usize| -> u64 {
        let channels = (y * row_bytes..(y + 1) * row_bytes).filter(|index| index % 4 != 3);
        channels.map(|index| difference(bytes.map(|bytes| bytes[index].into())).pow(2) as u64).sum()
    };
    // Integers, so that the order of summing cannot change the result.
    (0..height as usize).into_par_iter().map(row).sum::<u64>() as f64 / (3.0 * f64::from(width) * f64::from(height))
}

/// FLIP (Andersson and others, 2020): how visible the difference at each pixel is, from 0 to 1, to someone who flips
/// between the two pictures at 67 pixels per degree.
pub struct Flip(pub ImageBuffer<Luma<f32>, Vec<f32>>);

impl Flip {
    /// Compares two pictures of one size.
    pub fn new(reference: &RgbaImage, test: &RgbaImage) -> Result<Self> {
        /// Working in bands bounds the memory, and spreads one picture over the cores.
        const BAND: usize = 136;
        /// How far FLIP's filters reach at this viewing distance. With that margin, bands change no value.
        const REACH: usize = 10;
        ensure!(reference.dimensions() == test.dimensions(), "FLIP needs two pictures of one size");
        let (width, height) = (test.width() as usize, test.height() as usize);
        let mut errors = ImageBuffer::<Luma<f32>, _>::new(test.width(), test.height());
        errors.par_chunks_mut(BAND * width.max(1)).enumerate().try_for_each(|(index, band)| -> Result<()> {
            let first = index * BAND;
            let (top, bottom) = (first.saturating_sub(REACH), (first + BAND + REACH).min(height));
            let rows = |picture: &RgbaImage| {
                let pixels = picture.as_raw()[4 * width * top..4 * width * bottom].as_chunks().0;
                let rgb = Vec::from_iter(pixels.iter().map(|&[red, green, blue, _]| [red, green, blue]));
                flip_rs::RgbImage::new(width, bottom - top, rgb.into_flattened())
            };
            let map = flip_rs::ldr_flip(&rows(reference)?, &rows(test)?, flip_rs::DEFAULT_PPD)?;
            band.copy_from_slice(&map.pixels()[(first - top) * width..][..band.len()]);
            Ok(())
        })?;
        Ok(Self(errors))
    }

    /// The mean error.
    pub fn mean(&self) -> f64 {
        self.0.iter().map(|&error| f64::from(error)).sum::<f64>() / self.0.len() as f64
    }

    /// The errors in 256 levels.
    pub fn levels(&self) -> GrayImage {
        GrayImage::from_fn(self.0.width(), self.0.height(), |x, y| Luma([(self.0[(x, y)][0] * 255.0).round() as u8]))
    }

    /// The error map in FLIP's usual colours.
    pub fn map(&self) -> RgbImage {
        magma(&self.levels())
    }
}

/// Colours error levels from black through purple and orange to pale yellow.
pub fn magma(levels: &GrayImage) -> RgbImage {
    let colors = flip_rs::MAGMA.map(|color| Rgb(color.map(|channel| (channel * 255.0).round() as u8)));
    RgbImage::from_fn(levels.width(), levels.height(), |x, y| colors[usize::from(levels[(x, y)][0])])
}

/// The error of a sequence.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Quality {
    /// In dB, from the mean squared error of all frames.
    pub psnr: f64,
    /// The mean FLIP error.
    pub flip: f64,
    /// The root mean square, in 8-bit levels, of the change from frame to frame less the reference's own change.
    pub flicker: f64,
}

/// Adds up the errors of clips.
#[derive(Clone, Debug, Default)]
pub struct Score {
    clips: u32,
    square: f64,
    flip: f64,
    flicker_square: f64,
}

impl Score {
    /// The error of a single clip.
    pub fn of(reference: &Clip, test: &Clip) -> Result<Quality> {
        let mut score = Self::default();
        score.add(reference, test)?;
        Ok(score.quality())
    }

    /// Scores one more clip, and returns the FLIP of its first frame.
    pub fn add(&mut self, reference: &Clip, test: &Clip) -> Result<Flip> {
        let (first, second) = rayon::join(|| Flip::new(&reference[0], &test[0]), || Flip::new(&reference[1], &test[1]));
        let (first, second) = (first?, second?);
        self.clips += 1;
        self.flip += first.mean().midpoint(second.mean());
        for (reference, test) in reference.iter().zip(test) {
            self.square += mean_square([reference, test], |[reference, test]| test - reference) / 2.0;
        }
        self.flicker_square += mean_square(
            [&reference[0], &reference[1], &test[0], &test[1]],
            |[reference_before, reference, before, now]| (now - before) - (reference - reference_before),
        );
        Ok(first)
    }

    /// The result over every clip so far.
    pub fn quality(&self) -> Quality {
        let clips = f64::from(self.clips);
        Quality {
            psnr: decibels(self.square / clips),
            flip: self.flip / clips,
            flicker: (self.flicker_square / clips).sqrt(),
        }
    }
}
