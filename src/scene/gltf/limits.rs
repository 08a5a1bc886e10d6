//! How large a model may be. Each limit is checked before the memory for it is taken.

use anyhow::{Result, ensure};

/// The most of something.
pub struct Limit(u64, &'static str);

pub const FILE_BYTES: Limit = Limit(4 << 30, "bytes in one file");
pub const BUFFER_BYTES: Limit = Limit(8 << 30, "bytes of buffers");
pub const NODES: Limit = Limit(1_000_000, "nodes");
pub const INSTANCES: Limit = Limit(1_000_000, "placed primitives");
pub const VERTICES: Limit = Limit(100_000_000, "vertices");
pub const STORED: Limit = Limit(100_000_000, "triangles, lines and points");
pub const DRAWN: Limit = Limit(1_000_000_000, "triangles, lines and points, counting every instance");
pub const IMPLIED: Limit = Limit(1_000_000, "elements without a buffer view");
pub const KEYS: Limit = Limit(50_000_000, "animation values");
pub const IMAGE_SIDE: Limit = Limit(16_384, "texels on a side");
pub const TEXELS: Limit = Limit(2 << 30, "texels in all");
pub const LIGHTS: Limit = Limit(crate::scene::MAX_LIGHTS as u64, "lights");

/// The greatest size of a coordinate or a factor. Beyond it, a squared length overflows.
pub const MAGNITUDE: f32 = 1e18;

impl Limit {
    pub fn most(&self) -> u64 {
        self.0
    }

    pub fn check(&self, count: u64) -> Result<()> {
        let Self(most, things) = *self;
        ensure!(count <= most, "it has {count} {things}, and the limit is {most}");
        Ok(())
    }
}

/// A sum of counts that a file declares, which may be absurd.
pub fn sum(counts: impl IntoIterator<Item = u64>) -> u64 {
    counts.into_iter().fold(0, u64::saturating_add)
}

/// Whether all these numbers are finite and within [`MAGNITUDE`].
pub fn usable(numbers: &[f32]) -> bool {
    numbers.iter().all(|number| number.abs() <= MAGNITUDE)
}

/// Refuses numbers that are not [`usable`].
pub fn check_numbers(numbers: &[f32], what: &str) -> Result<()> {
    ensure!(usable(numbers), "{what} is not finite, or is beyond {MAGNITUDE:e}");
    Ok(())
}
