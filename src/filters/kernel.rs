//! The shapes of the resolve filters.

use std::f32::consts::PI;

use glam::Vec2;

use crate::mode::{Mode, Resolve};

/// A filter, stretched to a width.
#[derive(Clone, Copy)]
pub struct Kernel {
    shape: Resolve,
    /// In pixels.
    pub radius: f32,
}

impl Kernel {
    /// The mean of a pixel's own samples.
    pub const BOX: Self = Self { shape: Resolve::Box, radius: 0.5 };

    /// `None` if the mode asks for no more than [`BOX`](Self::BOX).
    pub fn of(mode: &Mode) -> Option<Self> {
        let shape = mode.resolve.unwrap_or(Resolve::Box);
        let radius = mode.width.map_or(natural_radius(shape), |width| width.0 / 2.0);
        (shape.is_wide() || radius > Self::BOX.radius).then_some(Self { shape, radius })
    }

    /// The weight of a sample at an offset from the pixel's centre, before weights are scaled to add up to 1.
    pub fn weight(self, offset: Vec2) -> f32 {
        // Half open, so that a box takes a sample on its border once.
        if offset.min_element() < -self.radius || offset.max_element() >= self.radius {
            return 0.0;
        }
        let natural = offset * natural_radius(self.shape) / self.radius;
        match self.shape {
            Resolve::Quincunx => quincunx(natural),
            shape => profile(shape, natural.x.abs()) * profile(shape, natural.y.abs()),
        }
    }

    /// Whether the weight is positive all the way from the centre to an offset.
    pub fn is_in_main_lobe(self, offset: Vec2) -> bool {
        const STEPS: u8 = 8;
        let is_positive = |point: Vec2| self.weight(point) > 1e-6;
        let mut way = (1..=STEPS).map(|step| offset * f32::from(step) / f32::from(STEPS));
        is_positive(offset) && way.all(|point| is_positive(point * Vec2::X) && is_positive(point * Vec2::Y))
    }
}

/// The radius at which a filter is usually defined, and so its default.
fn natural_radius(shape: Resolve) -> f32 {
    match shape {
        Resolve::Tent => 1.0,
        Resolve::Quincunx | Resolve::Gaussian | Resolve::BlackmanHarris => 1.5,
        Resolve::BSpline | Resolve::CatmullRom | Resolve::Mitchell => 2.0,
        Resolve::Lanczos => 3.0,
        Resolve::Pass | Resolve::Command | Resolve::SingleSampled | Resolve::Box | Resolve::Tone => 0.5,
    }
}

/// A separable filter along one axis, from 0 to its natural radius.
fn profile(shape: Resolve, x: f32) -> f32 {
    let radius = natural_radius(shape);
    let sinc = |x: f32| if x == 0.0 { 1.0 } else { (PI * x).sin() / (PI * x) };
    let gaussian = |x: f32| (-2.0 * x * x).exp();
    let harmonic = |n: f32| (n * PI * x / radius).cos();
    match shape {
        Resolve::Tent => 1.0 - x,
        Resolve::Gaussian => gaussian(x) - gaussian(radius),
        Resolve::BlackmanHarris => {
            0.35875 + 0.48829 * harmonic(1.0) + 0.14128 * harmonic(2.0) + 0.01168 * harmonic(3.0)
        }
        Resolve::BSpline => cubic(1.0, 0.0, x),
        Resolve::CatmullRom => cubic(0.0, 0.5, x),
        Resolve::Mitchell => cubic(1.0 / 3.0, 1.0 / 3.0, x),
        Resolve::Lanczos => sinc(x) * sinc(x / radius),
        _ => 1.0,
    }
}

/// Mitchell and Netravali's family of cubics.
fn cubic(b: f32, c: f32, x: f32) -> f32 {
    let coefficients = if x < 1.0 {
        [12.0 - 9.0 * b - 6.0 * c, -18.0 + 12.0 * b + 6.0 * c, 0.0, 6.0 - 2.0 * b]
    } else {
        [-b - 6.0 * c, 6.0 * b + 30.0 * c, -12.0 * b - 48.0 * c, 8.0 * b + 24.0 * c]
    };
    coefficients.into_iter().fold(0.0, |sum, coefficient| sum * x + coefficient) / 6.0
}

/// A half at the centre and an eighth at each corner. Samples that lie elsewhere get the weights of those nearby.
fn quincunx(offset: Vec2) -> f32 {
    let nearness = |to: Vec2| (1.0 - (offset.abs() - to).abs().element_sum()).max(0.0);
    let corners = [Vec2::new(0.5, 0.5), Vec2::new(-0.5, 0.5), Vec2::new(0.5, -0.5)];
    nearness(Vec2::ZERO) / 2.0 + corners.map(nearness).iter().sum::<f32>() / 8.0
}
