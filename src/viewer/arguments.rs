//! The window's command line.

use std::path::PathBuf;

use clap::Args;
use glam::UVec2;

use crate::app::target::{parse_mode, parse_size, parse_time};
use crate::app::viewing::Viewing;
use crate::mode::{Mode, View};

/// What the window opens with.
#[derive(Args, Clone, Debug, Default, PartialEq)]
#[command(about = None, long_about = None)]
pub struct Arguments {
    /// A scene's name, or a .gltf or .glb file [default: the start of the tour]
    pub target: Option<PathBuf>,
    /// The right side's mode [default: the scene's featured one, or msaa4]
    #[arg(long, value_parser = parse_mode)]
    pub mode: Option<Mode>,
    /// The left side's mode [default: the scene's own choice, or none]
    #[arg(long, value_name = "MODE", value_parser = parse_mode)]
    pub versus: Option<Mode>,
    /// What to show [default: the view that the scene opens in, or picture]
    #[arg(long, hide_possible_values = true)]
    pub view: Option<View>,
    /// The picture's width and height [default: as large as the window allows]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    pub size: Option<UVec2>,
    /// Start paused at this moment, in seconds
    #[arg(long, value_name = "SECONDS", value_parser = parse_time, allow_negative_numbers = true)]
    pub time: Option<f32>,
    /// The device that presents, or `none` to copy to the window system [default: the first that can]
    #[arg(long, value_name = "INDEX|NAME")]
    pub show_on: Option<String>,
    /// Show this many frames of --mode alone, without panels or vsync, and print the mean wall time of one
    #[arg(long, value_name = "FRAMES", value_parser = clap::value_parser!(u32).range(1..), conflicts_with = "versus")]
    pub benchmark: Option<u32>,
    /// The camera, the animation and the light.
    #[command(flatten)]
    pub viewing: Viewing,
}
