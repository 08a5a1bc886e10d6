//! `explain`: the Vulkan state that a mode becomes on this device.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use glam::UVec2;
use serde_json::json;

use crate::app::saved::{Alternative, NO_ALTERNATIVE};
use crate::app::target::{Target, parse_mode, parse_size};
use crate::app::viewing::Viewing;
use crate::app::{CapsSource, Options, Survey, print, text};
use crate::explain::{Section, code, explain, typical_content};
use crate::features::Route;
use crate::mode::Mode;
use crate::plan::{Traits, plan};

#[derive(Args)]
pub(super) struct Arguments {
    /// The mode, such as msaa4+rate=2x2
    #[arg(value_parser = parse_mode)]
    mode: Mode,
    /// A scene's name, or a .gltf or .glb file [default: a 3D scene, with cut-outs if the mode concerns them]
    target: Option<PathBuf>,
    /// The picture's width and height
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    size: UVec2,
    /// Print it as C: the query, the device, the images, the pipelines, the commands and the GLSL
    #[arg(long)]
    code: bool,
    #[command(flatten)]
    source: CapsSource,
    #[command(flatten)]
    viewing: Viewing,
}

pub(super) fn run(arguments: &Arguments, options: &Options) -> Result<()> {
    if arguments.target.is_none() && arguments.viewing != Viewing::default() {
        crate::refuse!("--camera, --motion, --clip, --exposure and --background need a scene or model after the mode");
    }
    let target = arguments.target.as_deref().map(|path| Target::load(path, &arguments.viewing)).transpose()?;
    let facts = target.as_ref().map(Target::facts);
    let seen = facts.as_ref().and_then(|facts| Some(format!("Seen with {}.", facts.line()?)));
    let content = target.as_ref().map_or(typical_content(&arguments.mode), |target| Traits::of(&target.scene));
    let survey = Survey::new(&arguments.source, options)?;
    let caps = &survey.caps;
    let plan = plan(options.request(arguments.mode.clone(), arguments.size, content)?, caps)?;
    let sections = explain(&plan, caps);
    let alternative = Alternative::to(&plan);
    let offer = (plan.route() != Route::Native).then(|| match &alternative {
        Some(other) => format!("{} To see it there, use --caps {}", other.summary(), other.name),
        None => NO_ALTERNATIVE.to_owned(),
    });
    let code = arguments.code.then(|| code(&plan, caps));
    match (options.json, &code) {
        (true, _) => {}
        (_, Some(code)) => {
            return print(offer.map(|offer| format!("// {offer}\n")).unwrap_or_default() + code.trim_end());
        }
        _ => return print(Vec::from_iter(sections.iter().map(section).chain(seen).chain(offer)).join("\n\n")),
    }
    let extensions = caps.device_request(&plan.needs).extensions;
    let attachments = plan.picture.images.iter().map(|image| {
        json!({
            "name": <&str>::from(image.role),
            "format": image.format.to_string(),
            "samples": image.samples,
            "layers": image.layers,
            "bytes": plan.picture.bytes(image),
        })
    });
    let mut body = json!({
        "target": target.map(|target| target.name),
        "mode": plan.request.mode,
        "size": plan.request.size,
        "route": plan.route(),
        "reason": plan.reason(),
        "decisions": plan.decisions,
        "features": plan.needs,
        "extensions": Vec::from_iter(extensions.iter().map(|name| name.to_string_lossy())),
        "counts": plan.counts(),
        "effective_samples": plan.effective_samples(),
        "native_bytes_per_pixel": plan.native_bytes_per_pixel(),
        "attachments": Vec::from_iter(attachments),
        "memory_bytes": plan.memory_bytes(),
        "native_on": alternative,
        "code": code,
        "sections": sections,
    });
    facts.inspect(|facts| facts.add_to(&mut body));
    survey.print_json(body)
}

/// A struct's name is too long for a column, so its fields go under it.
fn section(section: &Section) -> String {
    const WIDEST_NAME: usize = 24;
    let names = section.rows.iter().map(|row| row.name.chars().count());
    let width = names.filter(|&width| width <= WIDEST_NAME).max().unwrap_or(0);
    let rows = section.rows.iter().map(|row| {
        let value = row.route.map_or(row.value.clone(), |route| format!("{}: {}", text::route(route), row.value));
        if row.name.chars().count() > WIDEST_NAME {
            format!("\n  {}\n      {}", row.name, value.replace('\n', "\n      "))
        } else {
            format!("\n  {:width$}  {}", row.name, value.replace('\n', &format!("\n    {:width$}", "")))
        }
    });
    text::heading(&section.title) + &String::from_iter(rows)
}
