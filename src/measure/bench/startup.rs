//! How long whole commands take, from the start of the process to its end.

use std::process::Command;
use std::time::Instant;

use anyhow::Result;
use serde::Serialize;

use super::{Bench, Line, output_of};
use crate::measure::timing::{least_rounds, milliseconds_since, quantile};

const COMMANDS: [&str; 4] = ["info", "list", "render aliasing --size 640x360", "render courtyard --size 640x360"];
const PEER: &str = "vulkaninfo --summary";

/// One command's times.
#[derive(Serialize)]
pub struct Startup {
    command: &'static str,
    /// The first run, which may find the caches cold.
    first_ms: f64,
    /// The median of the later runs.
    wall_ms: f64,
    /// The fastest of them.
    least_ms: f64,
}

impl Bench<'_> {
    /// Runs the commands in turn, beside `vulkaninfo` if it is installed and works.
    pub fn startup(&self) -> Result<Vec<Startup>> {
        let folder = tempfile::tempdir()?;
        let mut commands = Vec::new();
        let mut peer = Command::new("vulkaninfo");
        if self.wants(PEER) && output_of(peer.arg("--summary")).is_ok() {
            commands.push((PEER, peer, Vec::new()));
        }
        for name in COMMANDS.into_iter().filter(|name| self.wants(name)) {
            let mut command = self.subprocess()?;
            command.args(name.split(' '));
            if name.starts_with("render") {
                command.arg("-o").arg(folder.path().join("picture.png"));
            }
            commands.push((name, command, Vec::new()));
        }
        let runs = 1 + least_rounds(self.rounds, &self.gpu.caps);
        for run in 0..runs {
            for (_, command, times) in &mut commands {
                (self.progress)("timing start-up", run, runs);
                let start = Instant::now();
                output_of(command)?;
                times.push(milliseconds_since(start));
            }
        }
        let results = commands.into_iter().map(|(command, _, times)| {
            let later = || times[1..].iter().copied();
            Startup { command, first_ms: times[0], wall_ms: quantile(later(), 0.5), least_ms: quantile(later(), 0.0) }
        });
        Ok(results.collect())
    }
}

impl Line for Startup {
    const COLUMNS: &[&str] = &["command", "median ms", " least ms", " first ms"];

    fn cells(&self) -> Vec<String> {
        let times = [self.wall_ms, self.least_ms, self.first_ms].map(|time| format!("{time:9.1}"));
        [self.command.to_owned()].into_iter().chain(times).collect()
    }
}
