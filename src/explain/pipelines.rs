//! The picture's pipelines: the one for opaque surfaces in full, and the others where they differ from it.

use ash::vk;

use super::{Row, Section, chained, row, section};
use crate::gpu::{Blend, Graphics, Spirv};
use crate::plan::{MaterialKind, PipelineKey, Plan, Stage};
use crate::render::describe_pipeline;
use crate::scene::{Alpha, Material, Stencil, Topology};

/// The GLSL that each of the surface shaders' variant names switches on.
#[rustfmt::skip]
const GLSL: &[(&str, &str)] = &[
    ("CENTROID", "centroid in …;"),
    ("SAMPLE", "sample in …;"),
    ("GROUP", "interpolateAtOffset(…), at the middle of gl_SampleMaskIn[0]"),
    ("MASK_IN", "… = gl_SampleMaskIn[0];"),
    ("POST_DEPTH", "layout(early_fragment_tests, post_depth_coverage) in;\n… = gl_SampleMaskIn[0];"),
    ("MASK_OUT", "gl_SampleMask[0] = …;"),
    ("OVERRIDE", "layout(override_coverage) out int gl_SampleMask[];\ngl_SampleMask[0] = …;"),
    ("COVERAGE_TO_COLOR", "out uint …; the driver replaces its value"),
    ("RATE_OUT", "gl_PrimitiveShadingRateEXT = …;"),
    ("CORNERS", "flat in vec4 v_corners[3]; to compute coverage from"),
];

/// A pipeline for one kind of surface.
pub(super) struct SurfacePipeline {
    pub key: PipelineKey,
    /// For a reader.
    pub title: String,
    /// Identifiers, for it and for its kind of surface.
    pub name: String,
    pub surfaces: &'static str,
}

/// The picture's pipelines for the kinds of surface that its content has, the main one for opaque surfaces first.
pub(super) fn surface_pipelines(plan: &Plan) -> Vec<SurfacePipeline> {
    let (picture, content) = (&plan.picture, plan.request.content);
    let plain = Material::default();
    let materials = [
        ("opaque", "opaque surfaces", Material::default(), true),
        ("cutouts", "cut-outs", Material { alpha: Alpha::Mask(0.5), ..plain.clone() }, content.alpha),
        ("stencil", "stencilling a path", Material { stencil: Stencil::Toggle, ..plain.clone() }, content.stencil),
        ("cover", "covering a path", Material { stencil: Stencil::Cover, ..plain }, content.stencil),
    ];
    let mut pipelines = Vec::new();
    for (surfaces, subject, material, _) in materials.into_iter().filter(|(.., drawn)| *drawn) {
        let mut keys =
            Vec::from_iter(picture.pipeline_keys(&[MaterialKind::new(picture, &material, Topology::Triangles)]));
        keys.sort_by_key(|key| (key.stage != Stage::Main, key.phase, key.viewport));
        pipelines.extend(keys.into_iter().map(|key| {
            let (stage, prepass) =
                if key.stage == Stage::Prepass { ("Pre-pass pipeline", "_prepass") } else { ("Pipeline", "") };
            let (frames, odd) = if key.phase > 0 { (" in odd frames", "_odd") } else { ("", "") };
            let (side, right) = if key.viewport > 0 { (" on the right", "_right") } else { ("", "") };
            let title = format!("{stage} for {subject}{frames}{side}");
            SurfacePipeline { key, title, name: [surfaces, prepass, odd, right].concat(), surfaces }
        }));
    }
    pipelines
}

pub(super) fn sections(plan: &Plan) -> Vec<Section> {
    let mut sections: Vec<Section> = Vec::new();
    for SurfacePipeline { key, title, surfaces, .. } in surface_pipelines(plan) {
        // Patterns and viewports change the same state in every pipeline, so once is enough.
        if key.phase + key.viewport == 0 || (surfaces == "opaque" && key.stage == Stage::Main) {
            let rows = rows(&describe_pipeline(&plan.picture, key));
            sections.push(match sections.first() {
                Some(first) => section(format!("{title}, where it differs"), differences(rows, &first.rows)),
                None => section(title, rows),
            });
        }
    }
    sections
}

fn differences(rows: Vec<Row>, first: &[Row]) -> Vec<Row> {
    let gone = first.iter().filter(|old| rows.iter().all(|new| new.name != old.name)).map(|old| row(&old.name, "none"));
    rows.iter().filter(|new| !first.contains(new)).cloned().chain(gone).collect()
}

fn rows(pipeline: &Graphics) -> Vec<Row> {
    let multisample = &pipeline.multisample;
    let state = [
        format!("rasterizationSamples = {}", multisample.samples),
        format!("sampleShadingEnable = {}", u32::from(multisample.min_shading.is_some())),
        format!("minSampleShading = {}", multisample.min_shading.unwrap_or(0.0)),
        format!("pSampleMask = [{:#x}]", multisample.mask),
        format!("alphaToCoverageEnable = {}", u32::from(multisample.alpha_to_coverage)),
        format!("alphaToOneEnable = {}", u32::from(multisample.alpha_to_one)),
    ];
    let mut rows = vec![row("VkPipelineMultisampleStateCreateInfo", state.join("\n"))];
    let chains = [
        ("the multisample state", &multisample.chain),
        ("the viewport state", &pipeline.viewport_chain),
        ("the pipeline", &pipeline.chain),
    ];
    for (owner, chain) in chains {
        let structs = chained(chain).into_iter().map(|link| link.row());
        rows.extend(structs.map(|link| Row { value: format!("in the pNext of {owner}\n{}", link.value), ..link }));
    }
    rows.extend(
        (pipeline.flags != vk::PipelineCreateFlags::empty()).then(|| row("flags", format!("{:?}", pipeline.flags))),
    );
    rows.extend(tests_and_blending(pipeline));
    rows.push(row("vertex shader", source(pipeline.vertex)));
    rows.extend(pipeline.fragment.map(|shader| row("fragment shader", source(shader))));
    rows.push(row("GLSL", qualifiers(pipeline)));
    rows
}

fn tests_and_blending(pipeline: &Graphics) -> Vec<Row> {
    let depth = pipeline.depth.map(|test| {
        row("depth test", format!("{:?}, {}", test.compare, if test.write { "writing" } else { "not writing" }))
    });
    let stencil =
        pipeline.stencil.map(|test| row("stencil test", format!("{:?}, then {:?}", test.compare_op, test.pass_op)));
    let colors = (0..).zip(&pipeline.colors).map(|(location, target)| {
        row(format!("output {location}"), format!("{:?}, {}", target.format, blending(target.blend)))
    });
    depth.into_iter().chain(stencil).chain(colors).collect()
}

fn blending(blend: Blend) -> &'static str {
    match blend {
        Blend::Replace => "replaced",
        Blend::ReplaceColor => "replaced, but for its alpha",
        Blend::Keep => "not written",
        Blend::Add => "blended ONE, ONE",
        Blend::Over => "blended ONE, ONE_MINUS_SRC_ALPHA",
        Blend::Attenuate => "blended ONE, ONE_MINUS_SRC_ALPHA; alpha ZERO, ONE_MINUS_SRC_ALPHA",
    }
}

fn qualifiers(pipeline: &Graphics) -> String {
    let shaders = [Some(pipeline.vertex), pipeline.fragment];
    let is_defined = |name: &str| shaders.iter().flatten().any(|shader| shader.defines.contains(&name));
    let reads_mask =
        |name: &str| name == "MASK_IN" && pipeline.fragment.is_some_and(|shader| shader.name == "native/taps.frag");
    let lines =
        Vec::from_iter(GLSL.iter().filter(|(name, _)| is_defined(name) || reads_mask(name)).map(|(_, glsl)| *glsl));
    if lines.is_empty() { "no qualifier or built-in for multisampling".to_owned() } else { lines.join("\n") }
}

/// A shader's file, and the names that were defined.
pub(super) fn source(shader: Spirv) -> String {
    let defines = shader.defines.iter().map(|name| format!(" -D{name}"));
    format!("shaders/{}{}", shader.name, String::from_iter(defines))
}
