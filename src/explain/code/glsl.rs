//! The least GLSL that goes with each pipeline: its extensions, qualifiers and built-ins, round a plain colour.

use ash::vk;

use crate::explain::pipelines::{SurfacePipeline, source};
use crate::explain::value::listed;
use crate::gpu::{Blend, Spirv};
use crate::plan::{AlphaUse, Drawing, Plan, Role, ShadeAt, ShaderMask};
use crate::render::describe_pipeline;

/// For each variant's name: what it declares, and what it does.
#[rustfmt::skip]
const VARIANTS: &[(&str, &str, &str)] = &[
    ("RATE_OUT", "#extension GL_EXT_fragment_shading_rate : require\n", "gl_PrimitiveShadingRateEXT = rate;"),
    ("POST_DEPTH", "#extension GL_ARB_post_depth_coverage : require\nlayout(early_fragment_tests, post_depth_coverage) in;\n",
        "out_mask = unpackUnorm4x8(uint(gl_SampleMaskIn[0]));"),
    ("MASK_IN", "", "out_mask = unpackUnorm4x8(uint(gl_SampleMaskIn[0]));"),
    ("COVERAGE_TO_COLOR", "", "out_mask = 0u; // The driver replaces it with the final mask."),
    ("OVERRIDE", "#extension GL_NV_sample_mask_override_coverage : require\nlayout(override_coverage) out int gl_SampleMask[];\n",
        "gl_SampleMask[0] = mask;"),
    ("MASK_OUT", "", "gl_SampleMask[0] = mask;"),
];

const FRAGMENT_MASK_RESOLVE: &str = "\
/* resolve.frag, which reads each sample's colour through the fragment mask
#version 460
#extension GL_AMD_shader_fragment_mask : require
layout(binding = 0) uniform sampler2DMS samples;
layout(location = 0) out vec4 out_color;
void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    uint slots = fragmentMaskFetchAMD(samples, pixel);
    int count = textureSamples(samples);
    out_color = vec4(0.0);
    for (int i = 0; i < count; i++) out_color += fragmentFetchAMD(samples, pixel, slots >> 4 * i & 15u) / count;
}
*/
";

pub fn shaders(plan: &Plan, pipelines: &[SurfacePipeline]) -> Vec<String> {
    let drawing = &plan.picture;
    let mut shaders = vec![vertex(drawing, describe_pipeline(drawing, pipelines[0].key).vertex)];
    shaders.extend(pipelines.iter().filter_map(|pipeline| fragment(drawing, pipeline)));
    shaders.extend(plan.filters.native_fragment_mask.then(|| FRAGMENT_MASK_RESOLVE.to_owned()));
    shaders
}

/// A whole shader in a comment, with what its variant's names add.
fn block(file: &str, shader: Spirv, declarations: &[String], mut statements: Vec<String>) -> String {
    let variants = VARIANTS.iter().filter(|(name, ..)| shader.defines.contains(name));
    let extensions = String::from_iter(variants.clone().map(|(_, declared, _)| *declared));
    // A shader that reads its mask without storing it has no such output.
    let stores_mask = declarations.iter().any(|line| line.ends_with("out_mask;"));
    let added = variants.map(|(.., done)| done.to_string()).filter(|done| stores_mask || !done.starts_with("out_mask"));
    statements.extend(added);
    let statements = String::from_iter(statements.iter().map(|statement| format!("    {statement}\n")));
    let rest =
        if shader.name.starts_with("native/") { "In full" } else { "The fallback's own work is not here, but in" };
    format!(
        "/* {file}. {rest}: {}\n#version 460\n{extensions}{}\nvoid main() {{\n{statements}}}\n*/\n",
        source(shader),
        declarations.join("\n")
    )
}

fn vertex(drawing: &Drawing, shader: Spirv) -> String {
    let mut declarations = vec![
        "layout(location = 0) in vec4 clip_position;".to_owned(),
        "layout(location = 1) in vec4 vertex_color;".to_owned(),
        "layout(location = 0) out vec4 color;".to_owned(),
    ];
    if drawing.has_prepass() {
        declarations.push("invariant gl_Position; // Both passes must compute the very same depth.".to_owned());
    }
    if shader.defines.contains(&"RATE_OUT") {
        let supersamples = drawing.rates.as_ref().is_some_and(|rates| rates.supersamples());
        let meaning = if supersamples { "A VkFragmentShadingRateNV" } else { "log2(width) << 2 | log2(height)" };
        declarations.push(format!("layout(location = 2) in int rate; // {meaning}"));
    }
    block(
        "surface.vert",
        shader,
        &declarations,
        vec!["gl_Position = clip_position;".into(), "color = vertex_color;".into()],
    )
}

fn fragment(drawing: &Drawing, pipeline: &SurfacePipeline) -> Option<String> {
    let (plan, desc) = (drawing.pipeline(pipeline.key), describe_pipeline(drawing, pipeline.key));
    let shader = desc.fragment?;
    let has = |name: &str| shader.defines.contains(&name);
    let qualifier = if has("SAMPLE") {
        "sample "
    } else if has("CENTROID") {
        "centroid "
    } else {
        ""
    };
    let mut declarations = vec![format!("layout(location = 0) {qualifier}in vec4 color;")];
    let mut statements = vec!["vec4 shaded = color;".to_owned()];

    let samples = drawing.samples();
    let at_mean = has("GROUP") || (drawing.is_native() && plan.shade_at == ShadeAt::CoveredMean);
    let tests_each = plan.alpha == AlphaUse::EachSample && drawing.is_native();
    if at_mean || tests_each {
        let positions = drawing.patterns[pipeline.key.phase].positions.iter().take(samples as usize);
        let offsets = listed(positions.map(|at| format!("vec2({:?}, {:?})", at.x - 0.5, at.y - 0.5)));
        declarations.push(format!("const vec2 OFFSETS[] = vec2[]({offsets}); // The samples of pixel 0, 0"));
    }
    if at_mean {
        statements.extend([
            "vec2 sum = vec2(0.0);".to_owned(),
            format!("for (int i = 0; i < {samples}; i++) sum += (gl_SampleMaskIn[0] >> i & 1) * OFFSETS[i];"),
            "vec2 offset = sum / max(bitCount(gl_SampleMaskIn[0]), 1);".to_owned(),
            match has("GROUP") {
                true => "shaded = interpolateAtOffset(color, offset);".to_owned(),
                false => "shaded += offset.x * dFdx(color) + offset.y * dFdy(color);".to_owned(),
            },
        ]);
    }
    if has("MASK_OUT") || has("OVERRIDE") {
        let mask = plan.shader_mask.map_or(!0, |(ShaderMask::And(mask) | ShaderMask::Override(mask))| mask);
        statements.push(format!("int mask = {:#x};", mask & ((1 << samples) - 1)));
    }
    statements.extend(match plan.alpha {
        AlphaUse::Test => Some("if (shaded.a < 0.5) discard;".to_owned()),
        AlphaUse::Sharp => Some("shaded.a = (shaded.a - 0.5) / max(fwidth(shaded.a), 1e-4) + 0.5;".to_owned()),
        AlphaUse::Blend => Some("shaded.rgb *= shaded.a;".to_owned()),
        AlphaUse::EachSample if tests_each => Some(format!(
            "vec2 slope = vec2(dFdx(color.a), dFdy(color.a));\n    \
             for (int i = 0; i < {samples}; i++) if (color.a + dot(slope, OFFSETS[i]) < 0.5) mask &= ~(1 << i);"
        )),
        _ => None,
    });

    let pass = drawing.passes(glam::Vec3::ZERO).into_iter().find(|pass| pass.stages.contains(&pipeline.key.stage))?;
    for (location, (attachment, target)) in pass.colors.iter().zip(&desc.colors).enumerate() {
        let (name, kind) =
            (<&str>::from(attachment.role), if target.format == vk::Format::R16_UINT { "uint" } else { "vec4" });
        // Alpha-to-coverage reads output 0 even where nothing is written.
        if location == 0 || target.blend != Blend::Keep {
            declarations.push(format!("layout(location = {location}) out {kind} out_{name};"));
            statements.extend((attachment.role != Role::Mask).then(|| format!("out_{name} = shaded;")));
        }
    }
    Some(block(&format!("{}.frag", pipeline.name), shader, &declarations, statements))
}
