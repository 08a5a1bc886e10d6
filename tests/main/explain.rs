//! `explain`, on this device and on saved ones.

use glam::UVec2;
use samplescope::caps::Caps;
use samplescope::explain::{explain, typical_content};
use samplescope::mode::Mode;
use samplescope::plan::{Request, plan};
use serde_json::{Value, json};

use crate::common::{assert_refused, json, samplescope};

const NVIDIA: &str = include_str!("../caps/nvidia-h200.json");
const TILER: &str = include_str!("../caps/tiler.json");

/// Asserts that each `title | name | line` is part of the explanation of a mode on a saved device.
fn assert_explains(saved: &str, mode: &str, expected: &[&str]) {
    let caps: Caps = serde_json::from_value(serde_json::from_str::<Value>(saved).unwrap()["caps"].take()).unwrap();
    let mode: Mode = mode.parse().unwrap();
    let plan = plan(Request::new(mode.clone(), UVec2::new(1024, 512), typical_content(&mode)), &caps).unwrap();
    let mut lines = Vec::new();
    for section in explain(&plan, &caps) {
        for row in section.rows {
            lines.extend(row.value.lines().map(|line| format!("{} | {} | {line}", section.title, row.name)));
        }
    }
    for wanted in expected {
        assert!(lines.iter().any(|line| line.contains(wanted)), "{wanted} is not in\n{}", lines.join("\n"));
    }
}

#[test]
fn mixed_samples_show_their_structs_and_counts() {
    let expected = [
        "Device | extensions | VK_NV_framebuffer_mixed_samples",
        "Attachments | color | R16G16B16A16_SFLOAT, 2 samples, 1024×512, 8.0 MiB",
        "Attachments | depth | D32_SFLOAT, 8 samples, 1024×512, 16.0 MiB",
        "VkPipelineMultisampleStateCreateInfo | rasterizationSamples = 8",
        "VkAttachmentSampleCountInfoAMD | pColorAttachmentSamples = [TYPE_2]",
        "VkPipelineCoverageModulationStateCreateInfoNV | pCoverageModulationTable = [0.1, 0.2, 0.5, 1.0]",
        "Samples per pixel | colour storage | 2",
        "Samples per pixel | native bytes | 48 ",
    ];
    assert_explains(NVIDIA, "mixed8/2+modulate=rgba+table=0.1,0.2,0.5,1", &expected);
}

#[test]
fn locations_and_rates_show_their_values() {
    let expected = [
        "sampleLocationsInfo.pSampleLocations = [{0.25, 0.0}, {0.5, 0.9375}]",
        "VkPipelineFragmentShadingRateStateCreateInfoKHR | fragmentSize = {2, 1}",
        "VkPipelineFragmentShadingRateStateCreateInfoKHR | combinerOps = [KEEP, MIN]",
        "Passes | VkRenderingFragmentShadingRateAttachmentInfoKHR | shadingRateAttachmentTexelSize = {16, 16}",
        "Device | VkPhysicalDeviceFragmentShadingRateFeaturesKHR | attachmentFragmentShadingRate",
        "Attachments | depth | flags = SAMPLE_LOCATIONS_COMPATIBLE_DEPTH_EXT",
    ];
    assert_explains(NVIDIA, "msaa2+locations=4,0:8,15+rate=2x1,radial+combine=min", &expected);
    assert_explains(
        NVIDIA,
        "rate=viewport",
        &["on the right, where it differs | VkPipelineFragmentShadingRateStateCreateInfoKHR | fragmentSize = {2, 2}"],
    );
    assert_explains(
        NVIDIA,
        "rate=2x2+rate-via=image",
        &["pShadingRatePalettes = [{11, [TYPE_1_INVOCATION_PER_2X2_PIXELS,"],
    );
    let expected = [
        "Passes | VkMultisampledRenderToSingleSampledInfoEXT | rasterizationSamples = TYPE_4",
        "Passes | VkRenderingFragmentDensityMapAttachmentInfoEXT | imageLayout",
    ];
    assert_explains(TILER, "msaa4+resolve=single-sampled+rate=radial+rate-via=density", &expected);
}

#[test]
fn qualifiers_belong_to_the_pipelines_that_have_them() {
    let expected = [
        "Pipeline for opaque surfaces | GLSL | layout(early_fragment_tests, post_depth_coverage) in;",
        "Pipeline for opaque surfaces | VkPipelineMultisampleStateCreateInfo | alphaToCoverageEnable = 0",
        "Pre-pass pipeline for opaque surfaces, where it differs | fragment shader | none",
        "Pre-pass pipeline for cut-outs, where it differs | VkPipelineMultisampleStateCreateInfo | alphaToCoverageEnable = 1",
    ];
    assert_explains(NVIDIA, "msaa4+post-depth+alpha=coverage", &expected);
    let expected =
        ["for cut-outs, where it differs | GLSL | sample in", "VkPhysicalDeviceFeatures | sampleRateShading"];
    assert_explains(NVIDIA, "msaa4+alpha=supersample", &expected);
}

#[test]
fn a_fallback_says_why_and_shows_what_really_runs() {
    let report = json(&["explain", "msaa8", "--without", "all", "--size", "100x10"]);
    assert_eq!((&report["route"], &report["decisions"][0]["name"]), (&json!("emulated"), &json!("samples-8")));
    assert_eq!(
        report["counts"],
        json!({"raster": 8, "depth": 8, "shaded": 1.0, "color_coverage": 8, "color_storage": 8})
    );
    let color = json!({"name": "color", "format": "R16G16B16A16_SFLOAT", "samples": 1, "layers": 8, "bytes": 64_000});
    assert_eq!((&report["attachments"][0], &report["extensions"]), (&color, &json!([])));

    let text = String::from_utf8(samplescope(&["explain", "msaa8+fxaa", "--without", "all"]).stdout).unwrap();
    for words in
        ["emulated: one shifted single-sample pass per sample", "rasterizationSamples = 1", "filters/fxaa.comp"]
    {
        assert!(text.contains(words), "{text}");
    }
}

#[test]
fn the_target_decides_what_is_attached() {
    let depth = |arguments: &[&str]| json(&[&["explain", "msaa4"], arguments].concat())["counts"]["depth"].clone();
    assert_eq!([depth(&[]), depth(&["overrasterization"])], [4, 0]);
    assert_refused(&["explain", "centroid"], 2, &["nearest mode", "msaa4+centroid"]);
    assert_refused(&["explain", "msaa4", "nowhere"], 2, &["unknown scene"]);
}
