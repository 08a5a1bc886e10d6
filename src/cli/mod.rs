//! The command line: one file per command.

mod bench;
mod capture;
mod check;
mod compare;
mod explain;
mod info;
mod inspect;
mod list;
mod render;

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::{CommandFactory, Parser, Subcommand};

use crate::app::{CapsSource, Options, note};
use crate::error::BadInput;
use crate::gpu::Instance;
use crate::viewer;

const EXAMPLES: &str = "\
Examples:
  samplescope                                          take the tour in a window
  samplescope model.glb --mode msaa8 --versus taa      set two modes side by side
  samplescope info                                     what this GPU supports
  samplescope render courtyard --mode msaa4 -o a.png   save a picture
  samplescope inspect aliasing --pixel 400,300         every sample of one pixel
  samplescope explain mixed8/2+modulate=rgba           the Vulkan behind a mode
  samplescope explain msaa4+rate=2x2 --caps nvidia-h200
                                                       the same on a GPU that is not here
  samplescope compare model.glb --html report.html     quality against cost
  samplescope compare level.glb --camera Player --motion turn
                                                       the same from your camera, in a head turn
  samplescope check                                    test the driver

Exit status: 0 on success, a fallback included; 1 for a failed check, a validation error or a device failure; \
2 for bad arguments or input.";

/// A microscope for multisampling: shows, explains, measures and verifies it on Vulkan.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    view: viewer::Arguments,
    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
enum Command {
    /// Open the window (the default)
    View(Box<viewer::Arguments>),
    /// List the devices, and the chosen one's features and routes
    Info(CapsSource),
    /// List the scenes, and a representative set of modes
    List(CapsSource),
    /// Save a picture of a scene or model
    Render(Box<render::Arguments>),
    /// Print every sample and fragment of one pixel
    Inspect(Box<inspect::Arguments>),
    /// Print the Vulkan state that a mode becomes on this device
    Explain(Box<explain::Arguments>),
    /// Test the driver against an exact model of coverage
    Check(check::Arguments),
    /// Record the device's alpha-to-coverage pattern
    Capture(capture::Arguments),
    /// Measure modes' quality against their cost
    Compare(Box<compare::Arguments>),
    /// Time every scene and mode, start-up and loading
    Bench(Box<bench::Arguments>),
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// Runs the program.
pub fn main() -> ExitCode {
    let outcome = run(Cli::parse());
    // After everything is destroyed, so that leaks count too.
    let Err(error) = validation_verdict().and(outcome) else { return ExitCode::SUCCESS };
    // A reader that has seen enough, such as `head`, is no failure.
    if error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    note(format_args!("error: {error:#}"));
    ExitCode::from(if error.is::<BadInput>() { 2 } else { 1 })
}

fn run(cli: Cli) -> Result<()> {
    let options = &cli.options;
    if cli.command.is_some() && cli.view != viewer::Arguments::default() {
        crate::refuse!(
            "a target, --mode and the like go after the command's name, as in `samplescope render courtyard`"
        );
    }
    match cli.command {
        None => viewer::run(&cli.view, options),
        Some(Command::View(arguments)) => viewer::run(&arguments, options),
        Some(Command::Info(source)) => info::run(&source, options),
        Some(Command::List(source)) => list::run(&source, options),
        Some(Command::Render(arguments)) => render::run(&arguments, options),
        Some(Command::Inspect(arguments)) => inspect::run(&arguments, options),
        Some(Command::Explain(arguments)) => explain::run(&arguments, options),
        Some(Command::Check(arguments)) => check::run(options, &arguments),
        Some(Command::Capture(arguments)) => capture::run(options, &arguments),
        Some(Command::Compare(arguments)) => compare::run(&arguments, options),
        Some(Command::Bench(arguments)) => bench::run(&arguments, options),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "samplescope", &mut script);
            Ok(std::io::stdout().write_all(&script)?)
        }
    }
}

fn validation_verdict() -> Result<()> {
    let errors = Instance::take_validation_errors();
    if !errors.is_empty() {
        bail!("the validation layer reported {} error(s):\n{}", errors.len(), errors.join("\n"));
    }
    Ok(())
}
