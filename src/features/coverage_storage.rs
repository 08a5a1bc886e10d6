//! CSAA and EQAA: many coverage samples, each an index into a few stored colours.
//!
//! No Vulkan extension exposes them, since an image has a single sample count. They are modelled by
//! `shaders/emulate/lists/storage.comp`, which shows the look, not any GPU's exact rule or its cost.

use super::{Definition, Route};
use crate::mode::Pattern;

/// Never native.
pub const FEATURE: Definition = Definition {
    source: "none in Vulkan",
    fallback: (Route::Approximated, "CSAA and EQAA are modelled in a shader; hardware may evict colours differently"),
    offered: |_| false,
    ..Definition::PLAIN
};

/// The coverage samples that have a depth: for each standard location of the stored count, the nearest free one.
pub fn anchors(pattern: &Pattern, stored: u32) -> Vec<u32> {
    pattern.nearest_to(&Pattern::standard(stored))
}

/// The bytes per pixel that hardware would need: the stored samples, and an index or "unknown" for each other one.
pub fn bytes_per_pixel(coverage: u32, stored: u32, bytes_per_sample: u64) -> f64 {
    let index_bits = (stored + 1).next_power_of_two().ilog2();
    (u64::from(stored) * bytes_per_sample) as f64 + f64::from((coverage - stored) * index_bits) / 8.0
}
