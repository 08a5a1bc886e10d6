//! The benchmark's sections. They only report: no time passes or fails.

mod frames;
mod loading;
mod ratios;
mod startup;
mod terrain;

use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

pub use frames::Frame;
pub use loading::{Load, Usage};
pub use ratios::Ratio;
pub use startup::Startup;

use super::Progress;
use crate::caps::Gpu;
use crate::features::Feature;

/// What every section shares.
pub struct Bench<'a> {
    /// The device.
    pub gpu: &'a Gpu,
    /// The features that subprocesses must do without, as `gpu` does.
    pub without: &'a [Feature],
    /// Only what has one of these in its name is run; with none, everything is.
    pub only: &'a [String],
    /// The least number of timing rounds, if not the device's usual.
    pub rounds: Option<u32>,
    /// Told how far the work is.
    pub progress: Progress<'a>,
}

/// A line of one section's table.
pub trait Line: serde::Serialize {
    /// The headings.
    const COLUMNS: &[&str];

    /// The text under each.
    fn cells(&self) -> Vec<String>;
}

impl Bench<'_> {
    /// Whether `only` lets this name through.
    pub fn wants(&self, name: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|part| name.to_lowercase().contains(&part.to_lowercase()))
    }

    /// This program again, on the same device.
    fn subprocess(&self) -> Result<Command> {
        let mut command = Command::new(std::env::current_exe().context("cannot find this program's file")?);
        command.args(["--device", &self.gpu.index.to_string()]);
        command.args(self.without.iter().map(|feature| format!("--without={feature}")));
        Ok(command)
    }
}

/// Runs a command to its end, and returns its standard output.
fn output_of(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.stdin(Stdio::null()).output().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(
        output.status.success(),
        "{command:?} ended with {}: {}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(output.stdout)
}

fn size_text(size: glam::UVec2) -> String {
    format!("{}×{}", size.x, size.y)
}
