//! `render`: one picture, saved as a PNG.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, RgbaImage};
use serde_json::json;

use super::target::{Framing, Target, parse_mode};
use super::{Context, Options, note, print, text, validation_verdict};
use crate::files::Output;
use crate::mode::{Mode, View};
use crate::plan::{Request, Traits, plan};
use crate::render::Shot;

#[derive(Args)]
pub(super) struct Arguments {
    /// A scene's name, or a .gltf or .glb file
    target: PathBuf,
    /// The mode [default: the scene's featured one, or msaa4]
    #[arg(long, value_parser = parse_mode)]
    mode: Option<Mode>,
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
}

pub(super) fn run(arguments: &Arguments, options: &Options) -> Result<()> {
    let (output, target) = (Output::new(&arguments.output)?, Target::load(&arguments.target)?);
    let context = Context::new(options)?;
    let mode = arguments.mode.clone().map_or_else(|| target.featured_mode(), Ok)?;
    let view = arguments.view.or(target.lesson.and_then(|lesson| lesson.view.parse().ok())).unwrap_or_default();
    let request = Request { view, ..options.request(mode, arguments.framing.size, Traits::of(&target.scene))? };
    let (mut renderer, mut commands) = context.renderer(&target.scene, plan(request, &context.gpu.caps)?)?;

    let shot = Shot::at(arguments.framing.time);
    let picture = match arguments.frames {
        Some(frames) => renderer.in_motion(&mut commands, shot, frames)?,
        None => renderer.still(&mut commands, shot)?,
    };
    let invocations =
        (view == View::Invocations).then(|| renderer.read_record(&mut commands)).transpose()?.map(|counts| {
            counts.iter().map(|&count| f64::from(count)).sum::<f64>()
                / counts.iter().filter(|&&count| count > 0).count().max(1) as f64
        });
    validation_verdict()?;
    output.write(&encode_png(picture)?)?;

    let plan = renderer.plan();
    if let Some(measured) = invocations {
        note(format_args!(
            "{measured:.2} invocations per drawn pixel; the promised minimum is {}",
            plan.counts().shaded
        ));
    }
    if !options.json {
        return print(format_args!(
            "{}: {}, {}",
            arguments.output.display(),
            plan.request.mode,
            text::route(plan.route())
        ));
    }
    context.print_json(json!({
        "target": target.name,
        "mode": plan.request.mode,
        "route": plan.route(),
        "reason": plan.reason(),
        "decisions": plan.decisions,
        "view": view,
        "size": plan.request.size,
        "time": shot.time,
        "memory_bytes": plan.memory_bytes(),
        "invocations_per_pixel": invocations,
        "notes": target.scene.notes,
        "output": arguments.output.to_string_lossy(),
    }))
}

/// A picture as the bytes of an RGB PNG.
pub fn encode_png(picture: RgbaImage) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut bytes, CompressionType::Fast, FilterType::Adaptive);
    DynamicImage::from(picture).into_rgb8().write_with_encoder(encoder)?;
    Ok(bytes)
}
