//! The Vulkan that a plan becomes, as titled rows for a terminal or a panel, or as C.
//!
//! Nothing here decides anything. It prints the plan, and the same descriptions that the renderer builds from.

mod code;
mod pipelines;
mod reflect;
mod value;

use ash::vk;
use bytesize::ByteSize;
use serde::Serialize;

pub use code::code;
pub use reflect::chained;
pub use value::{Struct, Value};

use crate::caps::Caps;
use crate::features::{Route, density_map, resolve, shading_rate};
use crate::gpu::Chain;
use crate::mode::{Base, Mode, RateSource, RateVia};
use crate::plan::{Drawing, DriverResolve, ImagePlan, ListRule, Plan, Raster, Traits};
use crate::tour::{LESSONS, Lesson};

/// Rows on one subject.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Section {
    /// The subject.
    pub title: String,
    /// What there is to say; never nothing.
    pub rows: Vec<Row>,
}

/// A name and its value.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Row {
    /// What it is about.
    pub name: String,
    /// One line, or several, such as one for each field of a struct.
    pub value: String,
    /// The route, in a row about one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub route: Option<Route>,
}

fn row(name: impl ToString, value: impl ToString) -> Row {
    Row { name: name.to_string(), value: value.to_string(), route: None }
}

fn section(title: impl Into<String>, rows: Vec<Row>) -> Section {
    Section { title: title.into(), rows }
}

/// The content to plan for when the user names none: an opaque 3D scene, with cut-outs if the mode concerns them.
pub fn typical_content(mode: &Mode) -> Traits {
    let by_rate = mode.rate.as_ref().is_some_and(|sources| sources.0.contains(&RateSource::Cutouts));
    Traits { alpha: mode.alpha.is_some() || mode.base == Base::Adaptive || by_rate, ..Traits::default() }
}

/// Explains a plan that was made for these capabilities.
pub fn explain(plan: &Plan, caps: &Caps) -> Vec<Section> {
    let mut sections = vec![
        section("Route", route(plan)),
        section("Samples per pixel", counts(plan)),
        section("Device", device(plan, caps)),
        section("Attachments", plan.picture.images.iter().map(|target| attachment(&plan.picture, target)).collect()),
        section("Passes", passes(plan)),
    ];
    sections.extend(pipelines::sections(plan));
    sections.extend([
        section("Filters", filters(plan)),
        section("Memory", memory(plan)),
        section("Examples in raw Vulkan", examples(plan)),
    ]);
    sections.retain(|section| !section.rows.is_empty());
    sections
}

fn route(plan: &Plan) -> Vec<Row> {
    let summary = if plan.decisions.is_empty() { plan.reason() } else { "the weakest of its parts".to_owned() };
    let whole = Row { route: Some(plan.route()), ..row(&plan.request.mode, summary) };
    let parts = plan.decisions.iter().map(|part| Row { route: Some(part.route), ..row(&part.name, &part.reason) });
    [whole].into_iter().chain(parts).collect()
}

fn counts(plan: &Plan) -> Vec<Row> {
    let counts = plan.counts();
    vec![
        row("raster", counts.raster),
        row("depth", counts.depth),
        row("shaded", counts.shaded),
        row("colour coverage", counts.color_coverage),
        row("colour storage", counts.color_storage),
        row("effective", format!("{} per output pixel of a still picture", rounded(plan.effective_samples().into()))),
        row("native bytes", format!("{} of attachments", rounded(plan.native_bytes_per_pixel()))),
    ]
}

fn rounded(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}

fn device(plan: &Plan, caps: &Caps) -> Vec<Row> {
    let request = caps.device_request(&plan.needs);
    let extensions = Vec::from_iter(request.extensions.iter().map(|name| name.to_string_lossy()));
    let mut rows = vec![
        row("in every mode", "Vulkan 1.3, bufferDeviceAddress, fragmentStoresAndAtomics and independentBlend"),
        row("extensions", if extensions.is_empty() { "none".into() } else { extensions.join("\n") }),
    ];
    // SAFETY: it holds no pointers.
    let core = unsafe { reflect::reflect_struct(&request.features) };
    let structs = [core].into_iter().chain(chained(&request.chain)).filter(|features| !features.enabled().is_empty());
    rows.extend(structs.map(|features| row(features.name, features.enabled().join("\n"))));
    rows
}

fn attachment(drawing: &Drawing, target: &ImagePlan) -> Row {
    let desc = drawing.describe(target);
    let count = match (target.samples, target.layers) {
        (1, 1) => "1 sample".to_owned(),
        (1, layers) => format!("{layers} layers"),
        (samples, _) => format!("{samples} samples"),
    };
    let (size, bytes) = (drawing.size, ByteSize(drawing.bytes(target)));
    let mut lines = vec![
        format!("{}, {count}, {}×{}, {bytes}", target.format, size.x, size.y),
        format!("usage = {:?}", desc.usage),
    ];
    lines.extend((!desc.flags.is_empty()).then(|| format!("flags = {:?}", desc.flags)));
    lines.extend(
        drawing
            .attachment_resolve(target.role)
            .map(|(mode, into)| format!("resolveMode = {mode:?}, into {}", into.map_or("itself", <&str>::from))),
    );
    row(desc.name, lines.join("\n"))
}

fn passes(plan: &Plan) -> Vec<Row> {
    let picture = &plan.picture;
    let geometry = match picture.raster {
        Raster::Native(_) => "one pass".to_owned(),
        Raster::Shifted => format!("{} single-sample pass(es), each shifted onto one sample", picture.layers()),
        Raster::Listed(rule) => {
            let how = match rule {
                ListRule::Merge => "in drawing order".to_owned(),
                ListRule::Storage(colors) => format!("into {colors} stored colours"),
                ListRule::Area => "by their areas".to_owned(),
            };
            format!("enlarged triangles list their fragments, and a compute shader replays them {how}")
        }
    };
    let mut rows = Vec::from_iter(picture.has_prepass().then(|| match picture.gathers_ids() {
        false => row("pre-pass", "depth, at the start of the same pass"),
        true => row("pre-pass", "depth and triangle IDs, in a pass of their own"),
    }));
    rows.push(row("geometry", geometry));
    rows.extend(chained(&pass_chain(picture, vk::ImageView::null())).iter().map(Struct::row));
    rows.extend(picture.deferred().map(|which| row("lighting", format!("deferred, per sample at: {which}"))));
    rows.extend((picture.queue_capacity() > 0).then(|| row("edges", "queued, and lit side by side in later rounds")));
    rows.push(row(
        "samples",
        match picture.driver().resolve {
            None if picture.average.is_none() => "stored for a shader to read",
            Some(DriverResolve::Pass) => "resolved at the end of the pass",
            Some(DriverResolve::Command) => "resolved by vkCmdResolveImage",
            Some(DriverResolve::SingleSampled) => "never leave the driver",
            None => "added up as they are made",
        },
    ));
    rows.extend(plan.motion.as_ref().map(|_| row("motion", "one more single-sample pass draws motion vectors")));
    rows
}

/// What is chained to `VkRenderingInfo`, given the view of any rate tiles.
fn pass_chain(drawing: &Drawing, tiles: vk::ImageView) -> Chain {
    let mut chain = Chain::default();
    if drawing.driver().resolve == Some(DriverResolve::SingleSampled) {
        resolve::render_to_single_sampled(&mut chain, drawing.samples());
    }
    match drawing.rates.as_ref().filter(|rates| rates.tiles.is_some()).map(|rates| (drawing.driver().rates, rates.tile))
    {
        Some((Some(RateVia::Khr), tile)) => shading_rate::chain_attachment(&mut chain, tiles, tile),
        Some((Some(RateVia::Density), _)) => density_map::chain_attachment(&mut chain, tiles),
        _ => {}
    }
    chain
}

fn filters(plan: &Plan) -> Vec<Row> {
    let mut rows =
        Vec::from_iter(plan.filters.passes().into_iter().map(|(name, shader)| row(name, pipelines::source(shader))));
    rows.extend((plan.settling_frames() > 1).then(|| row("frames to settle", plan.settling_frames())));
    rows
}

/// A headline feature's lesson has the feature's name.
fn examples(plan: &Plan) -> Vec<Row> {
    let is_used = |lesson: &&Lesson| plan.decisions.iter().any(|decision| decision.name == lesson.name);
    LESSONS.iter().filter(is_used).filter_map(|lesson| Some(row(lesson.name, lesson.example()?))).collect()
}

fn memory(plan: &Plan) -> Vec<Row> {
    let parts = plan.memory().into_iter().chain([("total", plan.memory_bytes())]);
    parts.map(|(name, bytes)| row(name, ByteSize(bytes))).collect()
}
