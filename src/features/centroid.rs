//! Centroid interpolation: inputs are evaluated inside the covered part of a pixel, so they never leave the triangle.
//!
//! It is one qualifier, `centroid in` (`shaders/native/fragment.glsl`). The price is that neighbouring pixels
//! are no longer one pixel apart, so derivatives and mip levels are wrong along edges.
//!
//! **Fallback.** Shifted passes, in which a partly covered pixel is shaded at the mean of its covered samples.

use super::{Definition, Route};

/// Every driver has it, but a sample count that is emulated needs the fallback too.
pub const FEATURE: Definition = Definition {
    native: "interpolates inside the covered part of the pixel",
    fallback: (Route::Approximated, "shades at the mean of the covered samples; a driver may choose another point"),
    ..Definition::PLAIN
};
