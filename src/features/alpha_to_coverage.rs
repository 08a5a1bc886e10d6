//! Alpha-to-coverage: the alpha of output 0 becomes a sample mask, so cut-outs get smooth edges with no sorting.
//!
//! Vulkan promises only that 0 keeps nothing and 1 keeps everything. What lies between is each GPU's own
//! [`AlphaPattern`]. `shaders/material/alpha.glsl` shows how to sharpen alpha first.
//!
//! **Fallback.** The shader looks alpha up in a pattern and writes the mask (`shaders/emulate/alpha_pattern.glsl`).

use ash::vk;
use serde::{Deserialize, Serialize};

use super::{Definition, Route};
use crate::gpu::Graphics;

/// Every driver has it, but a sample count that is emulated needs the fallback too.
pub const FEATURE: Definition = Definition {
    native: "alpha becomes a mask, in the driver's own pattern",
    fallback: (Route::Approximated, "the shader writes a dithered mask, which may differ from a driver's pattern"),
    ..Definition::PLAIN
};

/// Alpha is replaced by 1 once it has become coverage, so that it does not count twice in a later blend.
pub const TO_ONE: Definition = Definition {
    source: "alphaToOne",
    native: "alpha becomes 1 after alpha-to-coverage",
    fallback: (Route::Approximated, "the shader writes alpha 1, and so must write its own dithered mask"),
    offered: |adapter| adapter.core_features.alpha_to_one != 0,
    enable: |_, request| request.features.alpha_to_one = vk::TRUE,
    ..Definition::PLAIN
};

/// Sets `alphaToCoverageEnable` and `alphaToOneEnable`.
pub fn apply(pipeline: &mut Graphics, to_one: bool) {
    pipeline.multisample.alpha_to_coverage = true;
    pipeline.multisample.alpha_to_one = to_one;
}

/// The masks that hold from one alpha up to the next step's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// The least alpha that gives these masks.
    pub alpha: f32,
    /// One per pixel of the block, row by row.
    pub masks: Vec<u32>,
}

/// How a device turns alpha into masks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AlphaPattern {
    /// Samples per pixel.
    pub samples: u32,
    /// The pixels after which it repeats, counted from the image's top left.
    pub block: [u32; 2],
    /// Ascending, and the first at alpha 0.
    pub steps: Vec<Step>,
}

impl AlphaPattern {
    /// The fallback's own pattern: samples switch on in index order, dithered over 2×2 pixels.
    pub fn dithered(samples: u32) -> Self {
        let levels = 4 * samples;
        let step = |level: u32| Step {
            alpha: (level as f32 - 0.5).max(0.0) / levels as f32,
            masks: [3, 1, 0, 2].iter().map(|rank| (1 << ((level + rank) / 4)) - 1).collect(),
        };
        Self { samples, block: [2, 2], steps: (0..=levels).map(step).collect() }
    }

    /// As `alpha_pattern.glsl` reads it: the block, the number of steps, every threshold, then every mask.
    pub fn words(&self) -> Vec<u32> {
        let header = [self.block[0], self.block[1], self.steps.len() as u32];
        let thresholds = self.steps.iter().map(|step| step.alpha.to_bits());
        header
            .into_iter()
            .chain(thresholds)
            .chain(self.steps.iter().flat_map(|step| step.masks.iter().copied()))
            .collect()
    }
}
