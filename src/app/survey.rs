//! What a device offers, for the commands that draw nothing and so need no driver.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde::Serialize;

use super::context::{envelope, features, require};
use super::saved::SavedCaps;
use super::{Context, Options, note, print};
use crate::caps::{Caps, Gpu, Identity};
use crate::features::Feature;
use crate::refuse;

/// The option that replaces the driver.
#[derive(Args)]
pub struct CapsSource {
    /// Answer for a saved `info --json`, or for a built-in device: nvidia-h200, radv-navi21, lavapipe-26, lavapipe-22,
    /// swiftshader, tiler, portability or minimum
    #[arg(long, value_name = "FILE|NAME")]
    caps: Option<PathBuf>,
}

/// The devices, and what the chosen one offers.
pub struct Survey {
    /// Each, with what keeps samplescope from running on it.
    pub devices: Vec<(Identity, Option<&'static str>)>,
    /// Which of them.
    pub chosen: usize,
    /// What it offers, less the features that `--without` removed.
    pub caps: Caps,
    /// Those features.
    pub removed: Vec<Feature>,
    /// Where a saved device's figures came from, if it says.
    pub origin: Option<String>,
}

impl Survey {
    /// Reads the saved device or else asks the driver, and says which device it is.
    pub fn new(source: &CapsSource, options: &Options) -> Result<Self> {
        let Some(source) = &source.caps else {
            let Context { adapters, gpu, removed } = Context::new(options)?;
            let devices =
                adapters.iter().map(|adapter| (Identity::query(adapter), Gpu::shortcoming(adapter))).collect();
            return Ok(Self { devices, chosen: gpu.index, caps: gpu.caps, removed, origin: None });
        };
        if options.device.is_some() {
            refuse!("--caps and --device both choose the device; leave one out");
        }
        let (removed, required) = (features(&options.without)?, features(&options.require)?);
        let saved = SavedCaps::load(source)?;
        let caps = saved.caps.without(removed.iter().copied());
        note(format_args!("device from {} ({}): {}", saved.name, saved.kind(), caps.device));
        require(&required, &caps)?;
        Ok(Self { devices: vec![(caps.device.clone(), None)], chosen: 0, caps, removed, origin: saved.origin })
    }

    /// Prints a JSON object of the body's keys, with the format's `version` and the `device`.
    pub fn print_json(&self, body: impl Serialize) -> Result<()> {
        print(envelope(&self.caps.device, self.origin.as_deref(), body)?)
    }
}
