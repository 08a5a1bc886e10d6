//! Reading a saved capture.

use std::path::Path;

use anyhow::Result;
use serde::Deserialize;

use crate::error::BadInput;
use crate::features::alpha_to_coverage::{AlphaPattern, Step};
use crate::files::{self, SavedDevice};
use crate::mode::PatternName;

/// The longest side of a block.
pub(super) const LARGEST_BLOCK: u32 = 16;
/// Enough for 16 samples to switch on one at a time over the largest block.
pub(super) const MOST_STEPS: usize = 4097;

/// A pattern, and the device that it came from.
pub struct Capture {
    /// A file written by hand need not name one.
    pub device: Option<SavedDevice>,
    /// The pattern.
    pub pattern: AlphaPattern,
}

/// The pattern's keys are repeated here because `flatten` would lose the line numbers of errors.
#[derive(Deserialize)]
#[serde(expecting = "an object with samples, a block and steps")]
struct Saved {
    device: Option<SavedDevice>,
    steps: Vec<Step>,
    block: [u32; 2],
    samples: u32,
}

impl Capture {
    /// Reads what `capture --json` or `capture -o FILE` wrote.
    pub fn load(path: &Path) -> Result<Self> {
        let checked = |Saved { device, samples, block, steps }| {
            let pattern = AlphaPattern { samples, block, steps };
            validate(&pattern).map(|()| Self { device, pattern })
        };
        let remedy = "`samplescope capture -o FILE` writes one";
        let refusal = |cause| BadInput(format!("cannot use {} as a capture: {cause}; {remedy}", path.display()));
        Ok(files::read_json(path).and_then(checked).map_err(refusal)?)
    }

    /// A vendor's 4× pattern; `None` for [`PatternName::File`].
    pub fn built_in(name: PatternName) -> Option<Self> {
        let device = SavedDevice { name: super::built_in_device(name)?.to_owned(), ..SavedDevice::default() };
        Some(Self { device: Some(device), pattern: super::built_in(name)? })
    }

    /// What to call its device. The text comes from a file, and may hold anything.
    pub fn device_name(&self) -> &str {
        self.device.as_ref().map_or("an unnamed device", |device| &device.name)
    }
}

/// Reads the pattern of a saved [`Capture`].
pub fn load(path: &Path) -> Result<AlphaPattern> {
    Ok(Capture::load(path)?.pattern)
}

/// Everything that the shader relies on.
fn validate(pattern: &AlphaPattern) -> Result<(), String> {
    let AlphaPattern { samples, block: [width, height], ref steps } = *pattern;
    if !samples.is_power_of_two() || samples > 16 {
        return Err(format!("samples is {samples}, and must be 1, 2, 4, 8 or 16"));
    }
    if ![width, height].iter().all(|side| (1..=LARGEST_BLOCK).contains(side)) {
        return Err(format!("the block is {width}×{height}, and each side must be from 1 to {LARGEST_BLOCK}"));
    }
    if !(1..=MOST_STEPS).contains(&steps.len()) {
        return Err(format!("it has {} steps, and must have from 1 to {MOST_STEPS}", steps.len()));
    }
    for (index, step) in steps.iter().enumerate() {
        let (alpha, count) = (step.alpha, step.masks.len());
        if index == 0 && alpha != 0.0 {
            return Err(format!("the first step begins at alpha {alpha}, and must begin at 0"));
        }
        if index > 0 && !(steps[index - 1].alpha < alpha && alpha <= 1.0) {
            return Err(format!("step {index} begins at alpha {alpha}, and alphas must rise from 0 to at most 1"));
        }
        if count != (width * height) as usize {
            return Err(format!("step {index} has {count} masks for a block of {width}×{height}"));
        }
        if let Some(mask) = step.masks.iter().find(|&mask| mask >> samples != 0) {
            return Err(format!("step {index} has the mask {mask}, which does not fit {samples} samples"));
        }
    }
    Ok(())
}
