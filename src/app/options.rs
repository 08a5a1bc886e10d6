//! The options that every command takes.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use glam::UVec2;

use crate::mode::{Mode, PatternName, View};
use crate::plan::{Request, Traits};

/// The options that every command takes.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Options for every command")]
pub struct Options {
    /// The device's index or part of its name [default: discrete, then integrated, then CPU]
    #[arg(long, global = true, value_name = "INDEX|NAME")]
    pub device: Option<String>,
    /// Run under the validation layer, with synchronization checks; any error fails the run
    #[arg(long, global = true)]
    pub validate: bool,
    /// Act as if the driver lacked these features (names as in `info`), or `all`
    #[arg(long, global = true, value_name = "FEATURE", value_delimiter = ',')]
    pub without: Vec<String>,
    /// Exit with 1 unless these features are native
    #[arg(long, global = true, value_name = "FEATURE", value_delimiter = ',')]
    pub require: Vec<String>,
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// A file saved by `capture`, to replay wherever a mode uses alpha-to-coverage
    #[arg(long, global = true, value_name = "FILE")]
    pub pattern: Option<PathBuf>,
}

impl Options {
    /// A request for a mode's picture. With `--pattern`, alpha-to-coverage replays that capture.
    pub fn request(&self, mut mode: Mode, size: UVec2, content: Traits) -> Result<Request> {
        let captured = self.pattern.as_deref().map(crate::capture::load).transpose()?;
        if captured.is_some() && mode.has_alpha_to_coverage() {
            mode.pattern = mode.pattern.or(Some(PatternName::File));
        }
        Ok(Request { captured, view: View::Picture, ..Request::new(mode, size, content) })
    }
}
