//! `capture`, and the replay of patterns on the installed driver.

use glam::UVec2;
use samplescope::caps::Gpu;
use samplescope::capture::{self, MaskRenderer, MaskSource};
use samplescope::gpu::Instance;
use samplescope::mode::PatternName;
use serde_json::{Value, json};

use crate::common::{assert_refused, json, mutations, samplescope};

fn two_steps() -> Value {
    let steps = json!([{"alpha": 0.0, "masks": [0, 0]}, {"alpha": 0.25, "masks": [3, 15]}]);
    json!({"version": 1, "device": {"name": "GPU"}, "samples": 4, "block": [2, 1], "steps": steps})
}

fn stdout(arguments: &[&str]) -> String {
    let output = samplescope(arguments);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_capture_has_the_promised_end_points_and_reads_back_unchanged() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("capture.json");
    let file = path.to_str().unwrap();
    for (samples, full) in [("1", 1), ("4", 15)] {
        let printed = json(&["capture", "--samples", samples, "-o", file]);
        let pattern = capture::load(&path).unwrap();
        assert!(pattern.steps[0].masks.iter().all(|&mask| mask == 0));
        assert!(pattern.steps.last().unwrap().masks.iter().all(|&mask| mask == full));
        assert!(printed["verified_alphas"].as_u64().unwrap() > 1000);
        let repeated = json(&["capture", "--pattern", file]);
        assert!(["device", "samples", "block", "steps"].iter().all(|&key| repeated[key] == printed[key]));
    }
}

#[test]
fn built_in_patterns_replay_on_this_driver() {
    let gpu = Gpu::choose(&Instance::new(false, &[]).unwrap().adapters().unwrap(), None).unwrap();
    let mut rig = MaskRenderer::new(&gpu, 4).unwrap();
    let mut replay = |name, alpha: f32, width: u32, height: u32| {
        rig.masks(&[alpha], UVec2::new(width, height), capture::built_in(name).as_ref()).unwrap().remove(0)
    };
    assert_eq!(replay(PatternName::Nvidia, 0.5, 1, 1), [0x9]);
    // On this device a tie belongs to the step below.
    assert_eq!(replay(PatternName::Intel, 0.375, 1, 1), [0x1]);
    assert_eq!(replay(PatternName::Intel, 0.375f32.next_up(), 1, 1), [0x3]);
    assert_eq!(replay(PatternName::Apple, 0.2, 4, 2), [1, 1, 1, 1, 0, 1, 0, 1]);
    assert_eq!(replay(PatternName::Arm, 0.5, 2, 2), [0x5, 0xa, 0xa, 0x5]);
    assert_eq!(replay(PatternName::Amd, 17.0 / 32.0, 2, 2), [0xd, 0x6, 0x6, 0x5]);
    assert_eq!(replay(PatternName::Qualcomm, 0.1, 4, 4), [1, 0, 8, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 0]);
    assert_eq!([-1.0, 2.0].map(|alpha| replay(PatternName::Amd, alpha, 1, 1)[0]), [0, 0xf]);

    // No one driver has both, so the comparison with its own pattern must be able to fail.
    let mut verified = |name| capture::verify(&mut rig, &capture::built_in(name).unwrap()).is_ok();
    assert!(!(verified(PatternName::Amd) && verified(PatternName::Intel)));
}

#[test]
fn glsl_needs_no_device_and_keeps_a_name_in_its_comment() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("capture.json");
    let mut saved = two_steps();
    saved["device"]["name"] = "GPU\n#error \\".into();
    std::fs::write(&path, saved.to_string()).unwrap();
    let glsl = stdout(&["capture", "--glsl", "--pattern", path.to_str().unwrap(), "--device", "no such device"]);
    let lines = Vec::from_iter(glsl.lines().map(str::trim));
    assert!(lines[0].ends_with("GPU?#error ?."), "{glsl}");
    for line in
        ["0.0, 0.25);", "0x0u, 0x0u,", "0x3u, 0xfu);", "return MASKS[level * 2 + pixel.y % 1 * 2 + pixel.x % 2];"]
    {
        assert!(lines.contains(&line), "{glsl}");
    }
    assert!(stdout(&["capture", "--glsl", "--built-in", "AMD"]).contains("AMD Radeon RX 580"));
}

#[test]
fn impossible_requests_are_refused() {
    assert_refused(&["capture", "--samples", "8", "--without", "all"], 2, &["8 samples", "choose --samples from 1 4"]);
    assert_refused(&["capture", "--samples", "3"], 2, &["3 samples"]);
    assert_refused(&["capture", "--built-in", "arm", "--samples", "8"], 2, &["has 4 samples"]);
    assert_refused(&["capture", "-o", "no/such/folder.json"], 2, &["cannot write"]);
}

#[test]
fn malformed_captures_are_refused_with_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bad.json");
    for (place, value, cause) in [
        ("/version", json!(7), "version 7"),
        ("/samples", json!(32), "samples is 32"),
        ("/block/0", json!(0), "the block is 0×1"),
        ("/block/1", json!(4_000_000_000u32), "from 1 to 16"),
        ("/steps", json!([]), "0 steps"),
        ("/steps/0/alpha", json!(0.1), "must begin at 0"),
        ("/steps/1/alpha", json!(0), "must rise"),
        ("/steps/1/alpha", json!(1e300), "at most 1"),
        ("/steps/1/masks", json!([1]), "1 masks for a block of 2×1"),
        ("/steps/1/masks/0", json!(16), "does not fit 4 samples"),
        ("/steps/1/masks/0", json!("0x3"), "line 1"),
    ] {
        let mut saved = two_steps();
        *saved.pointer_mut(place).unwrap() = value;
        std::fs::write(&path, saved.to_string()).unwrap();
        assert_refused(&["capture", "--pattern", path.to_str().unwrap()], 2, &["bad.json", cause]);
    }
    std::fs::File::create(&path).unwrap().set_len(1 << 32).unwrap();
    assert_refused(&["capture", "--pattern", path.to_str().unwrap()], 2, &["larger than 32 MiB"]);
}

#[test]
fn damaged_captures_are_refused_or_safe_for_the_shader() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("capture.json");
    let load = |bytes: &[u8]| std::fs::write(&path, bytes).map(|()| capture::load(&path)).unwrap();
    let windows = format!("\u{feff}{:#}", two_steps()).replace('\n', "\r\n");
    assert_eq!(load(windows.as_bytes()).unwrap().words(), [2, 1, 2, 0, 0x3e80_0000, 0, 0, 3, 15]);
    for bytes in mutations(two_steps().to_string().as_bytes(), 2000) {
        match load(&bytes).map(|pattern| pattern.words()) {
            Ok(words) => assert!(words[2] > 0 && words.len() as u32 == 3 + words[2] * (1 + words[0] * words[1])),
            Err(error) => assert!(error.is::<samplescope::error::BadInput>()),
        }
    }
}
