//! `render`: one picture, loupe or difference, saved as a PNG.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use glam::UVec2;
use image::RgbaImage;
use serde_json::json;

use super::validation_verdict;
use crate::app::target::{Framing, Target, parse_mode};
use crate::app::viewing::Viewing;
use crate::app::{Context, Options, note, print, text};
use crate::files::{Output, encode_png};
use crate::inspect::{Difference, Inspector, LARGEST_LOUPE, Loupe, check_inside, region_around};
use crate::mode::{Mode, View};
use crate::plan::{Plan, Request, Traits, plan};

#[derive(Args)]
pub(super) struct Arguments {
    /// A scene's name, or a .gltf or .glb file
    target: PathBuf,
    /// The mode [default: the scene's featured one, or msaa4]
    #[arg(long, value_parser = parse_mode)]
    mode: Option<Mode>,
    /// Save the difference from this mode instead; with --loupe, the two loupes side by side
    #[arg(long, value_name = "MODE", value_parser = parse_mode)]
    versus: Option<Mode>,
    /// Save the N×N pixels round X,Y instead, magnified to show their samples and edges [default N: 12]
    #[arg(long, value_name = "X,Y[,N]", value_parser = parse_zoom, allow_hyphen_values = true)]
    loupe: Option<Zoom>,
    /// What to show [default: the view that the scene opens in, or picture]
    #[arg(long)]
    view: Option<View>,
    #[command(flatten)]
    framing: Framing,
    /// Draw this many frames in motion, at 60 a second and ending at --time, and save the last
    /// [default: hold time still until a temporal mode has settled]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    frames: Option<u32>,
    /// The PNG to write
    #[arg(short, long, value_name = "FILE.png")]
    output: PathBuf,
    #[command(flatten)]
    viewing: Viewing,
}

/// The value of `--loupe`.
#[derive(Clone, Copy)]
struct Zoom {
    centre: UVec2,
    side: u32,
}

fn parse_zoom(text: &str) -> Result<Zoom, String> {
    let numbers: Result<Vec<u32>, _> = text.split(',').map(|number| number.trim().parse()).collect();
    match numbers.as_deref() {
        Ok(&[x, y]) => Ok(Zoom { centre: UVec2::new(x, y), side: 12 }),
        Ok(&[x, y, side @ 1..=LARGEST_LOUPE]) => Ok(Zoom { centre: UVec2::new(x, y), side }),
        _ => {
            Err(format!("a loupe is a pixel and perhaps a width from 1 to {LARGEST_LOUPE}, as in 400,300 or 400,300,8"))
        }
    }
}

/// What came of one mode.
struct Side {
    plan: Plan,
    picture: RgbaImage,
    loupe: Option<Loupe>,
    /// Per drawn pixel, in the view that counts them.
    invocations: Option<f64>,
}

pub(super) fn run(arguments: &Arguments, options: &Options) -> Result<()> {
    arguments.loupe.map(|zoom| check_inside(zoom.centre.as_vec2(), arguments.framing.size)).transpose()?;
    let (output, target) = (Output::new(&arguments.output)?, Target::load(&arguments.target, &arguments.viewing)?);
    let context = Context::new(options)?;
    let mode = arguments.mode.clone().map_or_else(|| target.featured_mode(), Ok)?;
    let plain = arguments.loupe.is_some() || arguments.versus.is_some();
    let opening_view = target.lesson.filter(|_| !plain).and_then(|lesson| lesson.view.parse().ok());
    let view = arguments.view.or(opening_view).unwrap_or_default();
    let plan = |mode: &Mode| -> Result<Plan> {
        let request = options.request(mode.clone(), arguments.framing.size, Traits::of(&target.scene))?;
        Ok(plan(Request { view, inspect: arguments.loupe.is_some(), ..request }, &context.gpu.caps)?)
    };
    // Both are planned first, so that a refusal comes before any slow work.
    let (first, second) = (plan(&mode)?, arguments.versus.as_ref().map(plan).transpose()?);
    let first = draw(arguments, &context, &target, first)?;
    let second = second.map(|plan| draw(arguments, &context, &target, plan)).transpose()?;
    let difference = second.as_ref().map(|second| Difference::between(&first.picture, &second.picture));
    validation_verdict()?;

    let loupes = Vec::from_iter(first.loupe.iter().chain(second.iter().flat_map(|side| &side.loupe)));
    let picture = match &difference {
        _ if !loupes.is_empty() => side_by_side(&loupes),
        Some(difference) => difference.picture.clone(),
        None => first.picture.clone(),
    };
    output.write(&encode_png(picture)?)?;
    if !options.json {
        let mut line = format!("{}: {}", arguments.output.display(), first.label());
        if let (Some(second), Some(Difference { pixels, largest, .. })) = (&second, &difference) {
            line += &format!(" against {}; {pixels} pixels differ, by up to {largest} of 255", second.label());
        }
        return print(line + &target.facts().line().map_or(String::new(), |facts| format!("; {facts}")));
    }
    let mut body = json!({
        "target": target.name,
        "view": view,
        "size": arguments.framing.size,
        "time": arguments.framing.time,
        "versus": second.as_ref().map(Side::json),
        "difference": difference,
        "notes": target.scene.notes,
        "output": arguments.output.to_string_lossy(),
    });
    first.json().as_object().into_iter().flatten().for_each(|(key, value)| body[key] = value.clone());
    target.facts().add_to(&mut body);
    context.print_json(body)
}

fn draw(arguments: &Arguments, context: &Context, target: &Target, plan: Plan) -> Result<Side> {
    let (mut renderer, mut commands) = context.renderer(&target.scene, plan.clone())?;
    let shot = target.at(arguments.framing.time);
    let picture = match arguments.frames {
        Some(frames) => renderer.in_motion(&mut commands, shot, frames)?,
        None => renderer.still(&mut commands, shot)?,
    };
    let counts = plan.request.view == View::Invocations;
    let invocations = counts.then(|| renderer.mean_record(&mut commands)).transpose()?;
    if let Some(measured) = invocations {
        let promised = plan.counts().shaded;
        note(format_args!("{measured:.2} invocations per drawn pixel; a fully covered one is promised {promised}"));
    }
    let look = |Zoom { centre, side }| {
        let region = region_around(centre, side, plan.request.size);
        Inspector::new(commands.device())?.loupe(&mut renderer, &mut commands, region)
    };
    let loupe = arguments.loupe.map(look).transpose()?;
    loupe.iter().flat_map(|loupe| &loupe.notes).for_each(|text| note(format_args!("note: {text}")));
    Ok(Side { plan, picture, loupe, invocations })
}

impl Side {
    fn label(&self) -> String {
        format!("{}, {}", self.plan.request.mode, text::route(self.plan.route()))
    }

    fn json(&self) -> serde_json::Value {
        json!({
            "mode": self.plan.request.mode,
            "route": self.plan.route(),
            "reason": self.plan.reason(),
            "decisions": self.plan.decisions,
            "memory_bytes": self.plan.memory_bytes(),
            "invocations_per_pixel": self.invocations,
            "loupe": self.loupe,
        })
    }
}

/// Loupes of one region, magnified to about 960 pixels each, from left to right.
fn side_by_side(loupes: &[&Loupe]) -> RgbaImage {
    const GAP: u32 = 16;
    let cell = (960 / loupes[0].size.max_element()).max(12);
    let size = loupes[0].size * cell;
    let mut picture = RgbaImage::from_pixel((size.x + GAP) * loupes.len() as u32 - GAP, size.y, [255; 4].into());
    for (place, loupe) in (0..).zip(loupes) {
        image::imageops::replace(&mut picture, &loupe.magnified(cell), i64::from(place * (size.x + GAP)), 0);
    }
    picture
}
