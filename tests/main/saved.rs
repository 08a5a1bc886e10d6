//! `--caps`: any device's answers, with no driver.

use std::path::Path;

use serde_json::Value;

use crate::common::{assert_refused, binary, json, mutations, samplescope};

fn without_driver(arguments: &[&str]) -> String {
    let output =
        binary().args(arguments).env("VK_DRIVER_FILES", "none").env("VK_ICD_FILENAMES", "none").output().unwrap();
    assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn answer(arguments: &[&str]) -> Value {
    serde_json::from_str(&without_driver(&[arguments, &["--json"]].concat())).unwrap()
}

#[test]
fn a_saved_info_gives_the_drivers_own_answers() {
    let folder = tempfile::tempdir().unwrap();
    let (path, saved) = (folder.path().join("info.json"), json(&["info"]).to_string());
    // As Windows PowerShell's `>` saves it.
    let utf16 = format!("\u{feff}{saved}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [saved.into_bytes(), utf16] {
        std::fs::write(&path, bytes).unwrap();
        for command in [&["list"][..], &["explain", "msaa8+rate=2x2"], &["explain", "msaa4", "--without", "all"]] {
            assert_eq!(answer(&[command, &["--caps", path.to_str().unwrap()]].concat()), json(command));
        }
        assert_eq!(answer(&["info", "--caps", path.to_str().unwrap()])["features"], json(&["info"])["features"]);
    }
}

#[test]
fn a_fallback_offers_a_device_where_it_is_native() {
    for (mode, name, origin) in [
        ("msaa4+rate=2x2", "nvidia-h200", "captured"),
        ("msaa8+rate=2x2", "radv-navi21", "captured"),
        ("rate=radial+rate-via=density", "tiler", "constructed"),
    ] {
        let offer = &answer(&["explain", mode, "--caps", "minimum"])["native_on"];
        assert_eq!([&offer["name"], &offer["origin"]], [name, origin]);
        let text = without_driver(&["explain", mode, "--caps", "minimum"]);
        assert!(text.contains(&format!("--caps {name}")) && text.contains(&format!("({origin}")), "{text}");
        let there = answer(&["explain", mode, "--caps", name]);
        assert!(there["route"] == "native" && there["native_on"].is_null());
    }
    let native = without_driver(&["explain", "msaa4+rate=2x2", "--caps", "nvidia-h200"]);
    assert!(
        native.contains("VkPipelineFragmentShadingRateStateCreateInfoKHR") && native.contains("examples/shading-rate")
    );
    assert!(without_driver(&["explain", "csaa16", "--caps", "minimum"]).contains("No built-in device"));
}

#[test]
fn what_is_no_saved_info_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file.json");
    let file = path.to_str().unwrap();
    assert_refused(&["info", "--caps", file], 2, &["file.json", "not found"]);
    assert_refused(&["info", "--caps", "nvidia-h20"], 2, &["did you mean nvidia-h200"]);
    assert_refused(&["list", "--caps", "tiler", "--device", "0"], 2, &["--caps and --device"]);
    assert_refused(&["list", "--caps", "tiler", "--require", "mixed-samples"], 1, &["is required"]);
    let edited = |key: &str, value: Value| {
        let mut info = answer(&["info", "--caps", "nvidia-h200"]);
        *info.pointer_mut(key).unwrap() = value;
        info.to_string()
    };
    for (text, cause) in [
        (String::new(), "EOF"),
        (without_driver(&["info", "--caps", "tiler"]), "expected value"),
        (answer(&["list", "--caps", "tiler"]).to_string(), "missing field `caps`"),
        (edited("/version", 2.into()), "version 2"),
        (edited("/caps/rates/tile/0", 0.into()), "shading rate tile"),
        (edited("/caps/device/name", "\u{1b}[2J".into()), "control characters"),
    ] {
        std::fs::write(&path, text).unwrap();
        assert_refused(&["explain", "msaa4", "--caps", file], 2, &[cause, "info --json"]);
    }
}

#[test]
fn a_damaged_file_never_crashes() {
    let folder = tempfile::tempdir().unwrap();
    let (path, original) = (folder.path().join("file.json"), answer(&["info", "--caps", "nvidia-h200"]));
    let original = serde_json::json!({"caps": original["caps"]}).to_string();
    let mut opened = 0;
    for bytes in mutations(original.as_bytes(), 1500) {
        std::fs::write(&path, &bytes).unwrap();
        if samplescope::app::saved::SavedCaps::load(Path::new(&path)).is_ok() {
            opened += 1;
            let status = samplescope(&["list", "--caps", path.to_str().unwrap()]).status.code();
            assert!(matches!(status, Some(0 | 2)), "{}", String::from_utf8_lossy(&bytes));
        }
    }
    assert!(opened > 20, "{opened}");
}
