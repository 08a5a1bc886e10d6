//! `compare`: quality against cost, for a list of modes on one scene or model.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use clap::{Args, value_parser};
use glam::UVec2;

use super::validation_verdict;
use crate::app::target::{Target, parse_mode, parse_size, parse_time};
use crate::app::viewing::Viewing;
use crate::app::{Context, Options, note, print, text};
use crate::caps::Gpu;
use crate::files::Output;
use crate::measure::metrics::{Clip, Score};
use crate::measure::report::{ReferenceFacts, Report, Standings};
use crate::measure::{Clips, Comparison, Progress, Reference, default_modes};
use crate::mode::Mode;
use crate::plan::{Plan, Request, Traits, plan};
use crate::refuse;
use crate::scene::{Scene, gltf};

const MOST_MODES: usize = 256;
const MOST_SAMPLES: u32 = 4096;

#[derive(Args)]
pub(super) struct Arguments {
    /// A scene's name, or a .gltf or .glb file
    target: PathBuf,
    /// A mode to measure; repeat it for more [default: a set that suits the device]
    #[arg(long = "mode", value_name = "MODE", value_parser = parse_mode)]
    modes: Vec<Mode>,
    /// The picture's width and height
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    size: UVec2,
    /// Name the mode with the least error within this GPU time per frame
    #[arg(long, value_name = "MS", value_parser = parse_budget, allow_negative_numbers = true)]
    budget: Option<f64>,
    /// Write the results as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a self-contained page, with a plot, crops and error maps
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// How many moments of the motion to score, two frames each
    #[arg(long, value_name = "N", default_value_t = Clips::MOMENTS, value_parser = value_parser!(u32).range(1..=32))]
    moments: u32,
    /// Score one still picture at this time, and not in motion
    #[arg(long, value_name = "SECONDS", value_parser = parse_time, allow_negative_numbers = true, conflicts_with = "moments")]
    time: Option<f32>,
    #[command(flatten)]
    method: Method,
    /// Also score the reference against one with four times the samples
    #[arg(long)]
    noise_floor: bool,
    #[command(flatten)]
    viewing: Viewing,
}

/// How thoroughly things are measured.
#[derive(Args)]
pub(super) struct Method {
    /// The least number of times that each frame is timed [default: 5, or 2 on a CPU]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1000))]
    pub rounds: Option<u32>,
    /// The reference's samples per pixel
    #[arg(long = "reference-samples", value_name = "N", default_value_t = Reference::SAMPLES, value_parser = value_parser!(u32).range(2..=MOST_SAMPLES as i64))]
    samples: u32,
    /// Accept a reference that another build cached, when you know that your change leaves it alone
    #[arg(long)]
    keep_reference: bool,
}

impl Method {
    /// The reference, with `factor` times the samples that were asked for.
    pub fn reference(&self, gpu: &Gpu, scene: &Arc<Scene>, request: &Request, factor: u32) -> Result<Reference> {
        let mut reference = Reference::new(gpu, scene, request, factor * self.samples)?;
        reference.any_build = self.keep_reference;
        Ok(reference)
    }
}

fn parse_budget(text: &str) -> Result<f64, String> {
    let budget = text.parse().ok().filter(|budget: &f64| budget.is_finite() && *budget > 0.0);
    budget.ok_or_else(|| "a budget is a number of milliseconds above 0, as in 2.5".to_owned())
}

pub(super) fn run(arguments: &Arguments, options: &Options) -> Result<()> {
    arguments.check()?;
    let open = |path: &Option<PathBuf>| path.as_deref().map(Output::new).transpose();
    let (csv, html) = (open(&arguments.csv)?, open(&arguments.html)?);
    let target = Target::load(&arguments.target, &arguments.viewing)?;
    let context = Context::new(options)?;
    let plans = arguments.plans(&target, &context, options)?;
    let (report, [reference, _]) = measure(arguments, &target, &context, &plans, &text::stages())?;
    validation_verdict()?;

    let device = &context.gpu.caps.device;
    // All three are tried, so that a full disk or a closed pipe loses only its own.
    let saved_csv = csv.map_or(Ok(()), |file| file.write(&report.csv(device)?));
    let saved_page = html.map_or(Ok(()), |file| file.write(report.page(device, &reference)?.as_bytes()));
    let printed = if options.json { context.print_json(&report) } else { print(report.table()) };
    saved_csv.and(saved_page).and(printed)
}

impl Arguments {
    fn check(&self) -> Result<()> {
        if self.modes.len() > MOST_MODES {
            refuse!("{} modes are too many; compare at most {MOST_MODES} at once", self.modes.len());
        }
        if self.noise_floor && 4 * self.method.samples > MOST_SAMPLES {
            refuse!(
                "--noise-floor needs four times the samples; use --reference-samples {} or fewer",
                MOST_SAMPLES / 4
            );
        }
        let resolved = |path: &PathBuf| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
        let model = Some(&self.target).filter(|target| gltf::is_model(target));
        let files =
            Vec::from_iter([model, self.csv.as_ref(), self.html.as_ref()].into_iter().flatten().flat_map(resolved));
        if let Some((_, file)) = files.iter().enumerate().find(|&(index, file)| files[..index].contains(file)) {
            refuse!("{} is named twice and would be overwritten; give each output a file of its own", file.display());
        }
        Ok(())
    }

    fn plans(&self, target: &Target, context: &Context, options: &Options) -> Result<Vec<Plan>> {
        let (caps, content) = (&context.gpu.caps, Traits::of(&target.scene));
        let modes = match self.modes.is_empty() {
            true => default_modes(&Request::new(Mode::default(), self.size, content), caps)?,
            false => self.modes.clone(),
        };
        let planned = |mode: Mode| Ok(plan(options.request(mode, self.size, content)?, caps)?);
        let plans = modes.into_iter().map(planned).collect::<Result<Vec<Plan>>>()?;
        let first = &plans[0].request;
        if let Some(other) = plans.iter().find(|plan| plan.request.tone_maps() != first.tone_maps()) {
            refuse!(
                "only one of {} and {} is tone mapped, so no reference fits both; give every mode the same tonemap setting",
                first.mode,
                other.request.mode
            );
        }
        Ok(plans)
    }
}

/// Returns the report, and the reference's first clip.
fn measure(
    arguments: &Arguments,
    target: &Target,
    context: &Context,
    plans: &[Plan],
    progress: Progress,
) -> Result<(Report, Clip)> {
    let (gpu, scene) = (&context.gpu, &target.scene);
    let clips = match arguments.time {
        Some(time) => Clips::still(target.shot, time),
        None => Clips::moving(scene, target.shot, arguments.moments),
    };
    let reference = |factor: u32, clips: &Clips| -> Result<(Vec<Clip>, ReferenceFacts)> {
        let mut reference = arguments.method.reference(gpu, scene, &plans[0].request, factor)?;
        let pictures = reference.clips(clips, progress)?;
        let (mode, cached) = (reference.mode().clone(), reference.was_cached());
        Ok((pictures, ReferenceFacts { samples: mode.base.samples(), mode, cached, noise_floor: None }))
    };
    let (mut pictures, mut facts) = reference(1, &clips)?;
    if arguments.noise_floor {
        facts.noise_floor = Some(Score::of(&reference(4, &clips.first())?.0[0], &pictures[0])?);
    }
    let (rounds, exhibits) = (arguments.method.rounds, arguments.html.is_some());
    let rows = Comparison { gpu, scene, clips: &clips, reference: &pictures, rounds, exhibits, progress }.run(plans)?;

    let caveats = [
        (facts.samples < Reference::SAMPLES, "the reference has few samples, so its own noise is in every error"),
        (arguments.method.keep_reference, "the reference may come from another build"),
        (rows.iter().any(|row| !row.timing.timestamps), "the device has no timestamps, so times are the CPU's clock"),
    ];
    let caveats = Vec::from_iter(caveats.into_iter().filter(|(applies, _)| *applies).map(|(_, text)| text.to_owned()));
    caveats.iter().for_each(|caveat| note(format_args!("note: {caveat}")));
    let report = Report {
        target: target.name.clone(),
        command: command_line(),
        size: arguments.size,
        view: target.facts(),
        clips,
        reference: facts,
        standings: Standings::new(rows, arguments.budget),
        notes: [scene.notes.clone(), caveats].concat(),
    };
    Ok((report, pictures.swap_remove(0)))
}

/// This run's command, quoted so that a POSIX shell reads it back as it was.
pub(super) fn command_line() -> String {
    let quoted = |word: std::ffi::OsString| {
        let word = word.to_string_lossy();
        let plain = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "+-=_./,:".contains(c));
        if plain { format!(" {word}") } else { format!(" '{}'", word.replace('\'', r"'\''")) }
    };
    format!("samplescope{}", String::from_iter(std::env::args_os().skip(1).map(quoted)))
}
