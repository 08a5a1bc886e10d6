//! `inspect`: every sample and fragment of one pixel.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use glam::Vec2;
use serde::Serialize;

use super::validation_verdict;
use crate::app::target::{Framing, Target, parse_mode};
use crate::app::text::{self, heading, table};
use crate::app::viewing::{ViewFacts, Viewing};
use crate::app::{Context, Options, print};
use crate::features::Route;
use crate::inspect::{Fragment, Inspector, PixelReport, Sample, check_inside};
use crate::mode::Mode;
use crate::plan::{Plan, Request, Traits, plan};

#[derive(Args)]
pub(super) struct Arguments {
    /// A scene's name, or a .gltf or .glb file
    target: PathBuf,
    /// The pixel, from 0,0 at the top left. Where a mode renders larger, a fraction such as 3.25,4.75 picks a part of it
    #[arg(long, value_name = "X,Y", value_parser = parse_point, allow_hyphen_values = true)]
    pixel: Vec2,
    /// The mode [default: the scene's featured one, or msaa4]
    #[arg(long, value_parser = parse_mode)]
    mode: Option<Mode>,
    #[command(flatten)]
    framing: Framing,
    #[command(flatten)]
    viewing: Viewing,
}

#[derive(Serialize)]
struct Output<'a> {
    target: &'a str,
    mode: &'a Mode,
    route: Route,
    reason: String,
    size: glam::UVec2,
    time: f32,
    #[serde(flatten)]
    view: ViewFacts,
    #[serde(flatten)]
    report: &'a PixelReport,
}

/// Reads `X,Y`. A whole number stands for the middle of its pixel.
fn parse_point(text: &str) -> Result<Vec2, String> {
    let coordinate = |text: &str| match text.trim().parse::<u32>() {
        Ok(whole) => Some(whole as f32 + 0.5),
        Err(_) => text.trim().parse().ok().filter(|number: &f32| number.is_finite() && number.is_sign_positive()),
    };
    let point = text.split_once(',').and_then(|(x, y)| Some(Vec2::new(coordinate(x)?, coordinate(y)?)));
    point.ok_or_else(|| "a pixel is two numbers from 0 with a comma between, as in 400,300".to_owned())
}

pub(super) fn run(arguments: &Arguments, options: &Options) -> Result<()> {
    let Framing { size, time } = arguments.framing;
    check_inside(arguments.pixel, size)?;
    let target = Target::load(&arguments.target, &arguments.viewing)?;
    let context = Context::new(options)?;
    let mode = arguments.mode.clone().map_or_else(|| target.featured_mode(), Ok)?;
    let request = Request { inspect: true, ..options.request(mode, size, Traits::of(&target.scene))? };
    let (mut renderer, mut commands) = context.renderer(&target.scene, plan(request, &context.gpu.caps)?)?;
    renderer.still(&mut commands, target.at(time))?;
    let report = Inspector::new(commands.device())?.pixel(&mut renderer, &mut commands, arguments.pixel)?;
    validation_verdict()?;

    let (plan, view) = (renderer.plan(), target.facts());
    if !options.json {
        return print(describe(&report, plan, &view));
    }
    let (mode, route, reason) = (&plan.request.mode, plan.route(), plan.reason());
    context.print_json(Output { target: &target.name, mode, route, reason, size, time, view, report: &report })
}

fn describe(report: &PixelReport, plan: &Plan, view: &ViewFacts) -> String {
    let title = heading(format_args!("Pixel {},{}", report.pixel.x, report.pixel.y));
    let mut parts = vec![
        format!("{title}\n{}", summary(report, plan, view)),
        format!("{}\n{}", heading("Samples"), samples(report)),
        format!("{}\n{}", heading("Fragments, in drawing order"), fragments(&report.fragments)),
    ];
    let notes = table(report.notes.iter().map(|note| [note.clone()]));
    parts.extend((!notes.is_empty()).then(|| format!("{}\n{notes}", heading("Notes"))));
    parts.join("\n\n")
}

fn summary(report: &PixelReport, plan: &Plan, view: &ViewFacts) -> String {
    let ([red, green, blue], rendered) = (report.resolved, report.rendered_pixel);
    let rows = [
        ("mode", Some(format!("{}, {}", plan.request.mode, text::route(plan.route())))),
        ("seen with", view.line()),
        ("resolved", Some(format!("#{red:02x}{green:02x}{blue:02x} in sRGB"))),
        ("rendered pixel", (plan.picture.size != plan.request.size).then(|| format!("{},{}", rendered.x, rendered.y))),
        ("jitter", (report.jitter != Vec2::ZERO).then(|| numbers(&report.jitter.to_array()))),
        ("fragments", Some(report.fragment_count.to_string())),
        ("invocations", Some(report.invocations.to_string())),
        (
            "missed",
            (report.missed_triangles > 0)
                .then(|| format!("{} triangle(s) touch it but no sample", report.missed_triangles)),
        ),
        ("driver's rate", report.driver_rate.map(|pixels| format!("{pixels} pixel(s) per invocation"))),
    ];
    table(rows.into_iter().filter_map(|(name, value)| Some([name.to_owned(), value?])))
}

/// A heading, and how to fill its cell.
type Column<'a, T> = (&'static str, &'a dyn Fn(&T) -> Option<String>);

/// A table of those columns that have something in them.
fn columns<T>(items: &[T], all: &[Column<T>]) -> String {
    if items.is_empty() {
        return "  none".to_owned();
    }
    let used = Vec::from_iter(all.iter().filter(|(_, cell)| items.iter().any(|item| cell(item).is_some())));
    let headings = Vec::from_iter(used.iter().map(|(name, _)| name.to_string()));
    let row = |item: &T| Vec::from_iter(used.iter().map(|(_, cell)| cell(item).unwrap_or_else(|| "-".to_owned())));
    table([headings].into_iter().chain(items.iter().map(row)))
}

fn samples(report: &PixelReport) -> String {
    let shares_colors = report.samples.iter().any(|sample| sample.color_index != Some(sample.index));
    let shown_by = |sample: &Sample| {
        let bit = sample.bit?;
        let showing = report.fragments.iter().filter(|fragment| fragment.visible >> bit & 1 == 1);
        Some(Vec::from_iter(showing.map(|fragment| fragment.id.to_string())).join(" ")).filter(|ids| !ids.is_empty())
    };
    columns(
        &report.samples,
        &[
            ("sample", &|sample| Some(sample.index.to_string())),
            ("bit", &|sample| sample.bit.map(|bit| mask(1 << bit))),
            ("position", &|sample| Some(numbers(&sample.position.to_array()))),
            ("colour no.", &|sample| sample.color_index.filter(|_| shares_colors).map(|index| index.to_string())),
            ("linear colour", &|sample| sample.color.map(|color| numbers(&color.to_array()))),
            ("depth", &|sample| sample.depth.map(|depth| format!("{depth:.7}"))),
            ("stored mask", &|sample| sample.stored_mask.map(mask)),
            ("triangle", &shown_by),
        ],
    )
}

fn fragments(fragments: &[Fragment]) -> String {
    let unless_coverage = |fragment: &Fragment, value: u32| (value != fragment.coverage).then_some(value);
    let any = |differs: &dyn Fn(&Fragment) -> Option<u32>| fragments.iter().any(|fragment| differs(fragment).is_some());
    let shows_input = any(&|fragment| unless_coverage(fragment, fragment.input_mask));
    let shows_shader = any(&|fragment| unless_coverage(fragment, fragment.after_shader));
    columns(
        fragments,
        &[
            ("triangle", &|fragment| Some(fragment.id.to_string())),
            ("surface", &|fragment| Some(fragment.surface.to_string())),
            ("area", &|fragment| Some(format!("{:.3}", fragment.area))),
            ("coverage", &|fragment| Some(mask(fragment.coverage))),
            ("input mask", &|fragment| shows_input.then(|| mask(fragment.input_mask))),
            ("after shader", &|fragment| shows_shader.then(|| mask(fragment.after_shader))),
            ("after depth", &|fragment| fragment.after_depth.map(mask)),
            ("written", &|fragment| fragment.written.map(mask)),
            ("visible", &|fragment| Some(mask(fragment.visible))),
            ("rate", &|Fragment { rate, .. }| (rate.element_product() > 1).then(|| format!("{}x{}", rate.x, rate.y))),
            ("invocations", &|fragment| {
                Some(Vec::from_iter(fragment.invocations.iter().map(|invocation| mask(invocation.samples))).join(" "))
            }),
        ],
    )
}

fn mask(bits: u32) -> String {
    format!("{bits:#x}")
}

fn numbers(values: &[f32]) -> String {
    Vec::from_iter(values.iter().map(|value| format!("{value:.4}"))).join(" ")
}
