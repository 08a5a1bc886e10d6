//! `capture`: records the device's alpha-to-coverage pattern, or prints a saved or built-in one.

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use crate::app::text::{heading, printable, table};
use crate::app::{Context, Options, note, print};
use crate::capture::{self, Capture};
use crate::features::alpha_to_coverage::AlphaPattern;
use crate::files::{FORMAT_VERSION, Output, SavedDevice};
use crate::mode::PatternName;
use crate::refuse;

const BUILT_IN: [&str; 6] = ["nvidia", "intel", "apple", "arm", "amd", "qualcomm"];

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Samples per pixel [default: 4]
    #[arg(long, value_name = "N")]
    samples: Option<u32>,
    /// Save the capture, for --pattern to replay on any device; with --glsl, save the function
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Give the pattern as a GLSL function
    #[arg(long)]
    glsl: bool,
    /// Measure nothing, and give a built-in 4× pattern; --pattern FILE does the same for a saved one
    #[arg(long, value_name = "VENDOR", value_parser = BUILT_IN, ignore_case = true)]
    built_in: Option<String>,
}

/// A pattern that was not measured in this run, under the keys that a measured one has.
#[derive(Serialize)]
struct Repeated<'a> {
    version: u32,
    device: &'a Option<SavedDevice>,
    #[serde(flatten)]
    pattern: &'a AlphaPattern,
}

#[derive(Serialize)]
struct Measured<'a> {
    verified_alphas: usize,
    #[serde(flatten)]
    pattern: &'a AlphaPattern,
}

pub(super) fn run(options: &Options, arguments: &Arguments) -> Result<()> {
    if arguments.glsl && options.json {
        refuse!("--glsl and --json are two forms of the same output; choose one");
    }
    let output = arguments.output.as_deref().map(Output::new).transpose()?;
    let (capture, json) = match given(options, arguments)? {
        Some(capture) => {
            let repeated = Repeated { version: FORMAT_VERSION, device: &capture.device, pattern: &capture.pattern };
            let json = serde_json::to_string_pretty(&repeated)?;
            (capture, json)
        }
        None => measure(options, arguments.samples.unwrap_or(4))?,
    };
    let glsl = arguments.glsl.then(|| capture::glsl(&capture));
    if let Some(output) = &output {
        output.write(format!("{}\n", glsl.as_ref().unwrap_or(&json)).as_bytes())?;
    }
    match glsl {
        Some(glsl) if output.is_none() => print(glsl),
        _ if options.json => print(json),
        _ if output.is_none() => print(text(&capture)),
        _ => Ok(()),
    }
}

/// The pattern that the arguments name, if any.
fn given(options: &Options, arguments: &Arguments) -> Result<Option<Capture>> {
    let capture = match (&arguments.built_in, &options.pattern) {
        (Some(_), Some(_)) => refuse!("--built-in and --pattern each name a pattern; choose one"),
        (Some(name), None) => Capture::built_in(name.to_lowercase().parse::<PatternName>()?),
        (None, Some(path)) => Some(Capture::load(path)?),
        (None, None) => None,
    };
    if let Some((has, asked)) = capture.as_ref().map(|capture| capture.pattern.samples).zip(arguments.samples)
        && has != asked
    {
        refuse!("that pattern has {has} samples, not {asked}; leave out --samples");
    }
    Ok(capture)
}

fn measure(options: &Options, samples: u32) -> Result<(Capture, String)> {
    let context = Context::new(options)?;
    let mut rig = capture::MaskRenderer::new(&context.gpu, samples)?;
    let pattern = capture::measure(&mut rig)?;
    let verified_alphas = capture::verify(&mut rig, &pattern)?;
    note(format_args!(
        "replayed through the shader's mask, it equals the device's at all {verified_alphas} alphas tried"
    ));
    let json = context.json(Measured { verified_alphas, pattern: &pattern })?;
    let device = SavedDevice { name: context.gpu.caps.device.to_string(), ..SavedDevice::default() };
    Ok((Capture { device: Some(device), pattern }, json))
}

fn text(capture: &Capture) -> String {
    let AlphaPattern { samples, block: [width, height], steps } = &capture.pattern;
    let digits = samples.div_ceil(4) as usize;
    let rows = steps.iter().map(|step| {
        let kept: u32 = step.masks.iter().map(|mask| mask.count_ones()).sum();
        let row = |masks: &[u32]| Vec::from_iter(masks.iter().map(|mask| format!("{mask:0digits$x}"))).join(" ");
        let masks = Vec::from_iter(step.masks.chunks(*width as usize).map(row)).join(" / ");
        [format!("{:?}", step.alpha), format!("{kept}/{}", samples * width * height), masks]
    });
    let header = ["from alpha", "kept", "masks, row by row"].map(heading);
    format!(
        "{}\n{samples} samples, a block of {width}×{height} pixels, {} steps\n\n{}",
        printable(capture.device_name()),
        steps.len(),
        table([header].into_iter().chain(rows))
    )
}
