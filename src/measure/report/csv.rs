//! The report for a spreadsheet.

use anyhow::Result;
use serde::Serialize;

use super::{Ranked, Report};
use crate::app::text::printable;
use crate::caps::Identity;
use crate::features::Route;

#[derive(Serialize)]
struct Record {
    mode: String,
    route: Route,
    gpu_ms: f64,
    spread_ms: f64,
    memory_bytes: u64,
    psnr: f64,
    flip: f64,
    flicker: f64,
    invocations_per_pixel: Option<f64>,
    unbeaten: bool,
    passes: String,
    target: String,
    width: u32,
    height: u32,
    device: String,
    driver: String,
}

impl Report {
    /// A header, and a line per mode.
    pub fn csv(&self, device: &Identity) -> Result<Vec<u8>> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        for Ranked { row, unbeaten } in &self.standings.results {
            let passes = row.timing.passes.iter().map(|pass| format!("{} {:.4}", pass.name, pass.gpu_ms));
            writer.serialize(Record {
                mode: row.mode.to_string(),
                route: row.route,
                gpu_ms: row.timing.gpu_ms,
                spread_ms: row.timing.spread_ms,
                memory_bytes: row.memory_bytes,
                psnr: row.quality.psnr,
                flip: row.quality.flip,
                flicker: row.quality.flicker,
                invocations_per_pixel: row.invocations_per_pixel,
                unbeaten: *unbeaten,
                passes: Vec::from_iter(passes).join(", "),
                target: inert(&self.target),
                width: self.size.x,
                height: self.size.y,
                device: inert(&device.name),
                driver: inert(&format!("{} {}", device.driver, device.driver_version)),
            })?;
        }
        Ok(writer.into_inner()?)
    }
}

/// Text that a spreadsheet will not run as a formula, even one that splits cells at semicolons or tabs.
fn inert(text: &str) -> String {
    let text = printable(text);
    let guard = |part: &str| match part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']) {
        true => format!("'{part}"),
        false => part.to_owned(),
    };
    Vec::from_iter(text.split(';').map(guard)).join(";")
}
