//! Comparing what the driver did with what it had to do.

use std::fmt::Display;

use anyhow::{Result, ensure};
use glam::UVec2;

use super::model::{self, Positions, Triangle};
use super::runner::Samples;
use super::scenes::SIDE;

/// The first broken promise of a check.
#[derive(Debug, thiserror::Error)]
#[error("{place}: expected {expected}, got {actual} ({wrong} of {compared} comparisons failed)")]
pub struct Mismatch {
    place: String,
    pub expected: String,
    pub actual: String,
    wrong: usize,
    compared: usize,
}

/// Where a comparison is made.
#[derive(Clone, Copy)]
pub enum Place {
    Pixel(UVec2),
    Sample(UVec2, u32),
    /// A triangle's part of a pixel.
    Fragment(usize, UVec2),
}

impl Display for Place {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Pixel(pixel) => write!(formatter, "pixel {},{}", pixel.x, pixel.y),
            Self::Sample(pixel, sample) => write!(formatter, "sample {sample} of {}", Self::Pixel(pixel)),
            Self::Fragment(triangle, pixel) => write!(formatter, "triangle {triangle} in {}", Self::Pixel(pixel)),
        }
    }
}

/// Counts comparisons, and keeps the first that fails.
#[derive(Default)]
pub struct Tally {
    subject: String,
    compared: usize,
    first: Option<Mismatch>,
}

impl Tally {
    /// Names what the next comparisons are about.
    pub fn about(&mut self, subject: impl Display) {
        self.subject = subject.to_string();
    }

    /// Counts one comparison. Only the first failure has its expected and actual values put into words.
    pub fn expect(&mut self, place: Place, holds: bool, values: impl FnOnce() -> (String, String)) {
        self.compared += 1;
        if !holds {
            let first = self.first.get_or_insert_with(|| {
                let (expected, actual) = values();
                Mismatch { place: format!("{}, {place}", self.subject), expected, actual, wrong: 0, compared: 0 }
            });
            first.wrong += 1;
        }
    }

    /// Two masks are equal.
    pub fn masks(&mut self, place: Place, expected: u32, actual: u32) {
        self.expect(place, expected == actual, || (format!("{expected:#x}"), format!("{actual:#x}")));
    }

    /// Two values are within a tolerance in every component.
    pub fn near<const N: usize>(&mut self, place: Place, expected: [f32; N], actual: [f32; N], tolerance: f32) {
        let words = |value: [f32; N]| if N == 1 { value[0].to_string() } else { format!("{value:?}") };
        self.expect(place, is_near(expected, actual, tolerance), || (words(expected), words(actual)));
    }

    /// Every stored sample shows the triangle that the model sees there.
    pub fn picture(&mut self, actual: &Samples, positions: &Positions, triangles: &[Triangle]) {
        self.colors(actual, positions.samples(), |pixel, sample| positions.color(triangles, pixel, sample));
    }

    /// Every stored sample has exactly its expected colour.
    pub fn colors(&mut self, actual: &Samples, count: u32, expected: impl Fn(UVec2, u32) -> [f32; 4]) {
        for (pixel, sample) in model::samples(0..SIDE, count) {
            self.near(Place::Sample(pixel, sample), expected(pixel, sample), actual.at(pixel, sample), 0.0);
        }
    }

    /// The number of comparisons, or the first [`Mismatch`].
    pub fn finish(self) -> Result<usize> {
        ensure!(self.compared > 0, "the check compared nothing");
        self.first.map_or(Ok(self.compared), |first| Err(Mismatch { compared: self.compared, ..first }.into()))
    }
}

/// Whether two values are within a tolerance in every component. A NaN is near nothing.
pub fn is_near<const N: usize>(a: [f32; N], b: [f32; N], tolerance: f32) -> bool {
    a.iter().zip(b).all(|(a, b)| (a - b).abs() <= tolerance)
}
