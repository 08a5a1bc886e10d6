//! `explain --code`: compiled as C and C++ for the saved devices, and run under validation on this one.

use std::path::Path;
use std::process::Command;

use fastrand::Rng;
use glam::UVec2;
use rayon::prelude::*;
use samplescope::app::saved::BUILT_IN;
use samplescope::explain::{code, typical_content};
use samplescope::mode::{EXAMPLES, Mode};
use samplescope::plan::{Request, Traits, plan};

use crate::common::{json, samplescope};
use crate::random::random_mode;

const WARNINGS: [&str; 4] = ["-Wall", "-Wextra", "-Werror", "-pedantic"];

fn run(command: &mut Command, label: &str) {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{label}: {command:?}\n{}", String::from_utf8_lossy(&output.stderr));
}

/// Compiles the GLSL in the code's comments, each to a file of its name.
fn compile_shaders(code: &str, folder: &Path) {
    let (compiler, mut options) = (shaderc::Compiler::new().unwrap(), shaderc::CompileOptions::new().unwrap());
    options.set_target_env(shaderc::TargetEnv::Vulkan, shaderc::EnvVersion::Vulkan1_3 as u32);
    assert!(code.contains("\n/* surface.vert"));
    for block in code.split("\n/* ").skip(1) {
        let (heading, source) = block.split_once("*/").unwrap().0.split_once('\n').unwrap();
        let name = heading.split(' ').next().unwrap().trim_end_matches(['.', ',']);
        let kind = if name.ends_with(".vert") { shaderc::ShaderKind::Vertex } else { shaderc::ShaderKind::Fragment };
        let built = compiler.compile_into_spirv(source, kind, name, "main", Some(&options));
        std::fs::write(folder.join(name), built.unwrap_or_else(|error| panic!("{error}\n{source}")).as_binary_u8())
            .unwrap();
    }
}

#[test]
fn the_code_compiles_as_c_and_cpp_for_seeded_modes_on_the_saved_devices() {
    let random = (0..160).map(Rng::with_seed).map(|mut rng| {
        let (mode, flat) = (random_mode(&mut rng), rng.u32(..5) == 0);
        let content = Traits { flat, stencil: flat, alpha: rng.bool(), lights: rng.u32(..20), ..Traits::default() };
        (mode, content, rng.usize(..BUILT_IN.len()))
    });
    // The first two are the GPUs, on which most is native.
    let listed = EXAMPLES.iter().flat_map(|mode| [0, 1].map(|device| (mode.parse::<Mode>().unwrap(), device)));
    let rare = [
        ("msaa4+rate=radial+rate-via=density", "tiler"),
        ("msaa4+resolve=single-sampled", "tiler"),
        ("rate=viewport,radial+rate-via=image", "nvidia-h200"),
    ]
    .map(|(mode, name)| (mode.parse().unwrap(), BUILT_IN.iter().position(|device| device.name == name).unwrap()));
    let cases = Vec::from_iter(
        random.chain(listed.chain(rare).map(|(mode, device)| (mode.clone(), typical_content(&mode), device))),
    );
    cases.into_par_iter().for_each(|(mode, content, device)| {
        let (device, folder) = (&BUILT_IN[device], tempfile::tempdir().unwrap());
        let label = format!("{mode} on {} with {content:?}", device.name);
        let code = code(&plan(Request::new(mode, UVec2::new(97, 50), content), &device.caps).unwrap(), &device.caps);
        std::fs::write(folder.path().join("mode.c"), &code).unwrap();
        for (compiler, language) in [("cc", ["-xc", "-std=c99"]), ("c++", ["-xc++", "-std=c++11"])] {
            run(
                Command::new(compiler)
                    .args(language)
                    .args(WARNINGS)
                    .args(["-fsyntax-only", "mode.c"])
                    .current_dir(&folder),
                &label,
            );
        }
        compile_shaders(&code, folder.path());
    });
}

/// Builds `code_harness.c` round some code, and returns the command that runs it.
fn harness(code: &str, folder: &Path) -> Command {
    compile_shaders(code, folder);
    let functions =
        |prefix: &'static str| code.lines().filter_map(move |line| line.strip_prefix(prefix)?.split_once('('));
    let mut glue = String::from_iter(
        functions("VkResult create_")
            .filter_map(|(name, _)| Some(format!("PIPELINE({})\n", name.strip_suffix("_pipeline")?))),
    );
    glue += "#define RECORD ";
    glue.extend(functions("void upload_").map(|_| "upload_rate_tiles(commands, &images, zeros); "));
    glue.extend(functions("void record_").map(|(name, parameters)| {
        let device = if parameters.starts_with("VkDevice") { "device, " } else { "" };
        format!("record_{name}({device}commands, &images, &pipelines, draw); ")
    }));
    for (name, text) in [("mode.h", code), ("pipelines.h", &(glue + "\n")), ("main.c", include_str!("code_harness.c"))]
    {
        std::fs::write(folder.join(name), text).unwrap();
    }
    run(Command::new("cc").args(WARNINGS).args(["main.c", "-o", "main", "-lvulkan"]).current_dir(folder), code);
    let mut command = Command::new(folder.join("main"));
    command.current_dir(folder).arg(json(&["info"])["device"]["name"].as_str().unwrap());
    command
}

fn printed(arguments: &[&str]) -> String {
    let output = samplescope(&[&["explain", "--code", "--size", "96x48"], arguments].concat());
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_code_runs_under_validation_on_this_device() {
    let modes = "none msaa4 msaa16 accum64 csaa8 msaa4+resolve=command msaa4+resolve=single-sampled msaa4+depth-resolve=zero \
        msaa4+locations=ordered+deferred=all msaa4+mfaa msaa4+shading=0.5 ssaa4 msaa4+centroid+alpha=sharp adaptive \
        msaa4+post-depth+deferred=edges msaa4+coverage-to-color+alpha=coverage+deferred=edges msaa4+override-mask=0x3 \
        msaa4+rate=2x2 rate=viewport rate=primitive,radial rate=radial+rate-via=image msaa4+rate=cutouts mixed8/2+modulate=rgba";
    for mode in modes.split_whitespace() {
        let folder = tempfile::tempdir().unwrap();
        run(&mut harness(&printed(&[mode]), folder.path()), mode);
    }
}

#[test]
fn the_harness_notices_a_missing_feature_and_a_missing_barrier() {
    let folder = tempfile::tempdir().unwrap();
    let failure = |code: &str| String::from_utf8(harness(code, folder.path()).output().unwrap().stderr).unwrap();
    let lacking = if json(&["explain", "rate=radial+rate-via=density"])["route"] == "native" {
        printed(&["msaa4+override-mask=0x3", "--caps", "nvidia-h200"])
    } else {
        printed(&["rate=radial+rate-via=density", "--caps", "tiler"])
    };
    assert!(failure(&lacking).contains("failed: is_supported"));
    let unguarded = printed(&["msaa4+resolve=command"])
        .replace("transition(commands, &images->color, as_color_attachment, as_transfer_source", "//");
    assert!(failure(&unguarded).contains("failed: !errors"));
}

#[test]
fn the_query_asks_only_for_the_sources_of_rates_that_are_used() {
    let asks = |mode: &str| {
        let code = printed(&[mode, "--caps", "nvidia-h200"]);
        ["primitiveFragmentShadingRate", "attachmentFragmentShadingRate"].map(|feature| code.contains(feature))
    };
    assert_eq!(["rate=2x2", "rate=primitive", "rate=radial"].map(asks), [[false, false], [true, false], [false, true]]);
}

#[test]
fn a_devices_name_stays_a_comment() {
    let mut caps = BUILT_IN[0].caps.clone();
    caps.device.name = "*/ #error ??/ \\".to_owned();
    let folder = tempfile::tempdir().unwrap();
    let code = code(&plan(Request::new(Mode::default(), UVec2::ONE, Traits::default()), &caps).unwrap(), &caps);
    std::fs::write(folder.path().join("mode.c"), code).unwrap();
    run(Command::new("cc").args(["-std=c99", "-fsyntax-only", "mode.c"]).current_dir(&folder), "a hostile name");
}
