//! `bench`: the time of every scene and mode, of start-up and of loading.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum, value_parser};
use glam::UVec2;
use serde_json::{Value, json};

use super::compare::{Method, command_line};
use crate::app::target::{Target, parse_size};
use crate::app::text::{self, heading};
use crate::app::viewing::Viewing;
use crate::app::{Context, Options, note, print};
use crate::measure::bench::{Bench, Frame, Line, Usage};
use crate::mode::{EXAMPLES, Mode};
use crate::refuse;
use crate::tour::LESSONS;

#[derive(Args)]
pub(super) struct Arguments {
    /// The scene or model for the modes and ratios sections
    #[arg(default_value = "courtyard")]
    target: PathBuf,
    /// The sections to run [default: all]
    #[arg(long = "section", value_name = "SECTION", value_delimiter = ',')]
    sections: Vec<Section>,
    /// The picture's width and height; repeat it for more
    #[arg(long = "size", value_name = "WxH", default_value = "1280x720", value_delimiter = ',', value_parser = parse_size)]
    sizes: Vec<UVec2>,
    /// Run only what has this text in its scene, mode or command; repeat it for more
    #[arg(long, value_name = "PATTERN")]
    only: Vec<String>,
    /// The sizes of the generated models
    #[arg(long, value_name = "N", default_value = "1000000,10000000", value_delimiter = ',', value_parser = value_parser!(u32).range(1..=50_000_000))]
    triangles: Vec<u32>,
    #[command(flatten)]
    method: Method,
    /// Load and draw one model, and print what that took: the loading section's subprocess
    #[arg(long, hide = true)]
    load: Option<PathBuf>,
    #[command(flatten)]
    viewing: Viewing,
}

#[derive(Clone, Copy, PartialEq, ValueEnum, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum Section {
    /// Every scene, in its two modes
    Scenes,
    /// Every mode that `list` shows, on the target
    Modes,
    /// `adaptive` and `deferred=edges`, each beside its baseline
    Ratios,
    /// Whole commands, beside `vulkaninfo --summary`
    Startup,
    /// Generated models: time and peak memory
    Loading,
}

pub(super) fn run(arguments: &Arguments, options: &Options) -> Result<()> {
    if let Some(model) = &arguments.load {
        return print(serde_json::to_string(&Usage::measure(&Context::new(options)?.gpu, model)?)?);
    }
    let (target, context) = (Target::load(&arguments.target, &arguments.viewing)?, Context::new(options)?);
    if cfg!(debug_assertions) {
        note("note: this is a debug build, so its CPU times say little; build with --release");
    }
    let (mut json, mut lines) = (json!({"command": command_line()}), 0);
    target.facts().add_to(&mut json);
    target.facts().line().inspect(|line| note(format_args!("{}: {line}", target.name)));
    let wanted = |section: &&Section| arguments.sections.is_empty() || arguments.sections.contains(section);
    for section in Section::value_variants().iter().filter(wanted) {
        let (results, table) = arguments.measure(*section, &target, &context)?;
        // Each table is shown as soon as it is known, since the whole run takes minutes.
        if !options.json && !results.is_empty() {
            print(format_args!("{}\n{table}\n", heading(section)))?;
        }
        lines += results.len();
        json[section.to_string()] = results.into();
    }
    if lines == 0 {
        refuse!(
            "--only {:?} matches nothing here; give part of a scene's, a mode's or a command's name",
            arguments.only.join(" ")
        );
    }
    if options.json { context.print_json(json) } else { Ok(()) }
}

impl Arguments {
    /// One section's results, as JSON and as a table.
    fn measure(&self, section: Section, target: &Target, context: &Context) -> Result<(Vec<Value>, String)> {
        let (gpu, progress) = (&context.gpu, &text::stages());
        let bench = Bench { gpu, without: &context.removed, only: &self.only, rounds: self.method.rounds, progress };
        match section {
            Section::Scenes => {
                let frames = LESSONS.iter().map(|lesson| {
                    self.frames(&bench, lesson.name, &[lesson.versus, lesson.mode], || {
                        Target::lesson(lesson, &Viewing::default())
                    })
                });
                present(frames.collect::<Result<Vec<_>>>()?.iter().flatten())
            }
            Section::Modes => present(&self.frames(&bench, &target.name, EXAMPLES, || Ok(target.clone()))?),
            Section::Ratios => {
                let reference = |request: &_| self.method.reference(gpu, &target.scene, request, 1);
                let ratios = self.sizes.iter().map(|&size| bench.ratios(&target.scene, target.shot, size, reference));
                present(ratios.collect::<Result<Vec<_>>>()?.iter().flatten())
            }
            Section::Startup => present(&bench.startup()?),
            Section::Loading => present(&bench.loading(&self.triangles)?),
        }
    }

    /// Times the wanted modes at every size. The content is built only if there are any.
    fn frames(
        &self,
        bench: &Bench,
        name: &str,
        modes: &[&str],
        build: impl Fn() -> Result<Target>,
    ) -> Result<Vec<Frame>> {
        let wanted = modes.iter().filter(|mode| bench.wants(&format!("{name} {mode}")));
        let modes = wanted.map(|mode| mode.parse()).collect::<Result<Vec<Mode>, _>>()?;
        let mut frames = Vec::new();
        if !modes.is_empty() {
            let Target { scene, shot, .. } = build()?;
            for &size in &self.sizes {
                frames.extend(bench.frames(name, &scene, shot, &modes, size)?);
            }
        }
        frames.iter().filter_map(Frame::skipped).for_each(|reason| note(format_args!("skipped: {reason}")));
        Ok(frames)
    }
}

fn present<'a, L: Line + 'a>(lines: impl IntoIterator<Item = &'a L>) -> Result<(Vec<Value>, String)> {
    let lines = Vec::from_iter(lines);
    let headings = Vec::from_iter(L::COLUMNS.iter().map(heading));
    let table = text::table([headings].into_iter().chain(lines.iter().map(|line| line.cells())));
    Ok((lines.iter().map(serde_json::to_value).collect::<Result<_, _>>()?, table))
}
