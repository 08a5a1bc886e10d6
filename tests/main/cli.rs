//! The options that every command takes, and bad input.

use crate::common::{assert_refused, binary, json, samplescope};

const HEADLINES: [&str; 6] =
    ["sample-locations", "mixed-samples", "sample-shading", "shading-rate", "post-depth-coverage", "coverage-to-color"];

#[test]
fn every_headline_feature_has_a_fallback() {
    let info = json(&["info", "--without", "all"]);
    for name in HEADLINES {
        let feature = info["features"].as_array().unwrap().iter().find(|feature| feature["name"] == name).unwrap();
        assert_eq!(feature["route"], "emulated");
    }
    assert_eq!(info["caps"]["framebuffer"]["color"], serde_json::json!([1, 4]));
}

#[test]
fn bad_devices_and_features_are_named() {
    assert_refused(&["info", "--device", "voodoo"], 2, &["voodoo", "choose from"]);
    assert_refused(&["info", "--without", "sample-location"], 2, &["did you mean sample-locations"]);
    assert_refused(&["info", "--without", "all", "--require", "shading-rate"], 1, &["shading-rate", "emulated"]);
}

#[test]
fn bad_arguments_are_named_and_leave_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("picture.png");
    std::fs::write(&file, "earlier").unwrap();
    let refused = |extra: &[&str], words: &[&str]| {
        assert_refused(&[&["render", "-o", file.to_str().unwrap()], extra].concat(), 2, words)
    };
    refused(&["alaising"], &["unknown scene", "did you mean aliasing"]);
    refused(&["aliasing", "--mode", "msaa3"], &["2, 4, 8 or 16"]);
    refused(&["aliasing", "--mode", "msaa4+fxaa+fxaa"], &["twice"]);
    refused(&["aliasing", "--mode", "msaa4+fxaa+smaa"], &["nearest mode that does is msaa4+fxaa"]);
    refused(&["aliasing", "--size", "0x5"], &["at least 1"]);
    refused(&["aliasing", "--size", "100000x100000"], &["100000×100000", "each side"]);
    refused(&["aliasing", "--time", "nan"], &["seconds"]);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "earlier");
    assert_refused(
        &["render", "aliasing", "-o", folder.path().join("absent/a.png").to_str().unwrap()],
        2,
        &["cannot write", "absent"],
    );
    assert_refused(&["render", "aliasing", "-o", folder.path().to_str().unwrap()], 2, &["is a folder"]);
}

#[test]
fn a_missing_driver_is_explained() {
    let output = binary()
        .arg("info")
        .env("VK_ICD_FILENAMES", "absent.json")
        .env("VK_DRIVER_FILES", "absent.json")
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("install your GPU's Vulkan driver"));
}

#[test]
fn the_same_command_gives_the_same_pixels_even_with_a_corrupt_cache() {
    let folder = tempfile::tempdir().unwrap();
    let render = |mode: &str| {
        let file = folder.path().join("picture.png");
        let arguments = [
            "render",
            "post-depth-coverage",
            "--view",
            "picture",
            "--size",
            "64x36",
            "--mode",
            mode,
            "-o",
            file.to_str().unwrap(),
        ];
        assert!(binary().args(arguments).env("XDG_CACHE_HOME", folder.path()).output().unwrap().status.success());
        std::fs::read(file).unwrap()
    };
    for mode in [" MSAA 4 + taa", "csaa16"] {
        let first = render(mode);
        for entry in std::fs::read_dir(folder.path().join("samplescope")).into_iter().flatten() {
            std::fs::write(entry.unwrap().path(), [0xa5; 999]).unwrap();
        }
        assert!(render(mode) == first, "{mode}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_and_a_closed_pipe_end_cleanly() {
    assert_refused(
        &["render", "one-pixel", "--size", "8x8", "-o", "/dev/full"],
        2,
        &["cannot write /dev/full", "no storage space"],
    );
    let full = binary().arg("list").stdout(std::fs::File::create("/dev/full").unwrap()).output().unwrap();
    assert!(
        full.status.code() == Some(1)
            && String::from_utf8_lossy(&full.stderr).contains("cannot write to standard output")
    );

    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let closed = binary().arg("list").stdout(writer).output().unwrap();
    assert!(closed.status.success() && !String::from_utf8_lossy(&closed.stderr).contains("error"));
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupted_render_leaves_the_old_file() {
    use std::io::BufRead;
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("picture.png");
    std::fs::write(&file, "earlier").unwrap();
    let arguments = ["render", "aliasing", "--frames", "100000", "-o", file.to_str().unwrap()];
    let mut child = binary().args(arguments).stderr(std::process::Stdio::piped()).spawn().unwrap();
    // The first line names the device, so the work has begun.
    std::io::BufReader::new(child.stderr.take().unwrap()).read_line(&mut String::new()).unwrap();
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert!(!child.wait().unwrap().success());
    assert_eq!(
        (std::fs::read_to_string(&file).unwrap().as_str(), std::fs::read_dir(folder.path()).unwrap().count()),
        ("earlier", 1)
    );
}

#[test]
fn piped_output_has_no_colour_and_completions_name_the_commands() {
    assert!(!samplescope(&["info"]).stdout.contains(&0x1b));
    assert!(String::from_utf8(samplescope(&["completions", "bash"]).stdout).unwrap().contains("render"));
}
