//! Drives the real window, as a user would.

mod desktop;
mod presenting;
mod viewing;

use std::collections::HashSet;

use image::imageops::crop_imm;
use image::{GenericImageView, RgbImage};
use samplescope::tour::LESSONS;

use crate::common::{assert_refused, binary, json};
use desktop::Window;

fn render(arguments: &[&str]) -> RgbImage {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("picture.png");
    json(&[&["render", "-o", path.to_str().unwrap()], arguments].concat());
    image::open(path).unwrap().into_rgb8()
}

/// Where a picture lies in the window, if it is there with every pixel unchanged.
fn locate(window: &RgbImage, picture: &RgbImage) -> Option<(u32, u32)> {
    let (width, height) =
        (window.width().checked_sub(picture.width())?, window.height().checked_sub(picture.height())?);
    let (row, stride) = (3 * picture.width() as usize, 3 * window.width() as usize);
    let first = &picture.as_raw()[..row];
    (0..=height).find_map(|y| {
        let line = &window.as_raw()[y as usize * stride..];
        let mut starts = (0..=width).filter(|&x| line[3 * x as usize..].starts_with(first));
        starts
            .find(|&x| *picture == crop_imm(window, x, y, picture.width(), picture.height()).to_image())
            .map(|x| (x, y))
    })
}

/// Where a picture of this size lies while the panels are hidden; `None` unless all around it is blank.
fn alone(window: &RgbImage, width: u32, height: u32) -> Option<RgbImage> {
    let (x, y) = (window.width().checked_sub(width)? / 2, window.height().checked_sub(height)? / 2);
    let blank = (0..window.width()).step_by(3).all(|x| window[(x, 20)] == window[(0, 0)]);
    blank.then(|| crop_imm(window, x, y, width, height).to_image())
}

fn colors(picture: &RgbImage) -> usize {
    HashSet::<_>::from_iter(picture.pixels()).len()
}

#[test]
fn every_scene_shows_and_survives_resizing_and_hiding() {
    let mut window = Window::open(&["--validate", "--size", "96x54", "--time", "0.5"], &[]);
    for (index, lesson) in (0..).zip(LESSONS) {
        let mode: samplescope::mode::Mode = lesson.mode.parse().unwrap();
        window.expect(&[&format!(": {} at", lesson.name), &format!(" {mode} ("), "settled"]);
        assert_eq!(window.command("getwindowname", &[]), format!("samplescope - {}", lesson.name));
        for (width, height) in [(1, 1), (900, 300), (1040 + index, 500), (1040 + index, 500)] {
            window.resize(width, height);
        }
        window.hide_and_show();
        window.press("h");
        window.until(lesson.name, |pixels| alone(pixels, 96, 54).filter(|picture| colors(picture) > 3));
        window.press("h");
        window.press("Right");
    }
    window.expect(&[": one-pixel at 6x4", "settled"]);
    window.press("Left");
    window.expect(&[": playground at", "settled"]);
    window.quit();
}

#[test]
fn the_window_holds_the_pixels_of_the_png() {
    let scene = ["aliasing", "--size", "161x90", "--time", "1.5", "--mode", "msaa2+taa"];
    let picture = render(&scene);
    for environment in [("WINIT_X11_SCALE_FACTOR", "1"), ("WINIT_X11_SCALE_FACTOR", "1.5")] {
        let mut window =
            Window::open(&[&["view", "--validate", "--versus", "msaa2+taa"], &scene[..]].concat(), &[environment]);
        window.expect(&["settled"]);
        let among_panels = window.until("the picture among panels", |pixels| locate(pixels, &picture));
        window.press("F5");
        window.expect(&["reopening the device"]);
        window.expect(&["settled"]);
        window.press("h");
        window.until("the picture alone", |pixels| locate(pixels, &picture).filter(|&place| place != among_panels));
        window.xdotool(&["key", "plus", "plus"]);
        let tripled = RgbImage::from_fn(3 * 161, 3 * 90, |x, y| picture[(x / 3, y / 3)]);
        window.until("the picture at 3×", |pixels| alone(pixels, 3 * 161, 3 * 90).filter(|shown| *shown == tripled));
        window.quit();
    }
}

#[test]
fn the_layouts_the_difference_typed_modes_and_screenshots() {
    let scene = ["mixed-samples", "--size", "160x90", "--time", "0"];
    let picture = |more: &[&str]| render(&[&scene[..], more].concat());
    let (left, right) = (picture(&["--mode", "none"]), picture(&["--mode", "msaa8"]));
    let mut window = Window::open(&[&scene[..], &["--versus", "none", "--mode", "msaa2", "--validate"]].concat(), &[]);
    window.expect(&["settled"]);
    window.enter("m", "MSAA8");
    window.expect(&["none (native) | msaa8 (", "settled"]);
    window.press("h");
    let part = |picture: &RgbImage, x: u32, width: u32| picture.view(x, 0, width, 90).to_image();
    let split_at = |split: u32| {
        window.until("both sides", |pixels| {
            let shown = alone(pixels, 160, 90)?;
            let (before, after) = (split - 6, split + 6);
            let whole = part(&shown, 0, before) == part(&left, 0, before)
                && part(&shown, after, 160 - after) == part(&right, after, 160 - after);
            whole.then(|| (pixels.width() / 2, pixels.height() / 2))
        })
    };
    let (x, y) = split_at(80);
    window.drag([x, y], [x + 50, y]);
    split_at(130);

    window.press("t");
    window.until("the left side in place", |pixels| alone(pixels, 160, 90).filter(|shown| *shown == left));
    window.press("t");
    window.until("the right side in place", |pixels| alone(pixels, 160, 90).filter(|shown| *shown == right));
    window.press("b");
    window.until("both whole, side by side", |pixels| {
        let (first, second) = (locate(pixels, &left)?, locate(pixels, &right)?);
        (first.0 + 160 < second.0 && first.1 == second.1).then_some(())
    });

    window.press("d");
    let difference = picture(&["--mode", "none", "--versus", "msaa8"]);
    let is_close = |shown: &RgbImage| shown.iter().zip(difference.iter()).all(|(a, b)| a.abs_diff(*b) <= 1);
    let shown = window.until("the difference", |pixels| alone(pixels, 160, 90).filter(is_close));

    let [taken, free] = [1, 2].map(|number| window.folder().join(format!("samplescope-mixed-samples-{number}.png")));
    std::fs::write(&taken, "mine").unwrap();
    window.press("s");
    let saved = window.until("a screenshot", |_| image::open(&free).ok());
    assert!(locate(&saved.into_rgb8(), &shown).is_some());
    assert_eq!(std::fs::read(&taken).unwrap(), b"mine");
    window.quit();
}

#[test]
fn dragging_a_corner_changes_the_first_lessons_pixels() {
    let mut window = Window::open(&["--validate"], &[]);
    window.expect(&["one-pixel at 6x4", "settled"]);
    window.resize(667, 445);
    window.press("h");
    // Nine tenths of the window make pixels of 100×100, from here.
    let at = |x: f32, y: f32| [33 + (100.0 * x) as u32, 22 + (100.0 * y) as u32];
    // The loupe keeps the samples, so a shader averages them. A GPU's own resolve may round otherwise.
    let picture = render(&["one-pixel", "--size", "6x4", "--mode", "msaa4+resolve=box"]);
    let color = |pixels: &RgbImage, [x, y]: [u32; 2]| pixels.get_pixel_checked(x, y).copied();
    let shows = |point: [u32; 2], wanted| {
        window.until("a colour", |pixels| (color(pixels, point) == Some(wanted)).then_some(()))
    };
    // Pixel 0,0 is partly covered, and of its samples at (6, 2)/16 and (10, 14)/16 only the second is.
    shows(at(0.1, 0.1), picture[(0, 0)]);
    shows(at(0.375, 0.125), picture[(5, 3)]);
    let stored = color(&window.pixels(), at(0.625, 0.875)).unwrap();
    assert_ne!(stored, picture[(5, 3)]);
    window.drag(at(0.3, 0.4), at(-0.2, -0.15));
    shows(at(0.375, 0.125), stored);
    window.quit();
}

#[test]
fn a_model_opens_and_a_bad_one_leaves_the_scene() {
    let mut window = Window::open(&["aliasing", "--size", "96x54", "--time", "0", "--mode", "none", "--validate"], &[]);
    window.expect(&["aliasing at", "settled"]);
    std::fs::write(window.folder().join("bad.glb"), "not a model").unwrap();
    window.enter("o", "bad.glb");
    window.expect(&["window:", "bad.glb"]);
    assert_eq!(window.command("getwindowname", &[]), "samplescope - aliasing");

    let path = window.folder().join("a triangle.glb");
    std::fs::write(&path, crate::gltf::model::Model::triangle().glb()).unwrap();
    window.enter("o", "a triangle.glb");
    window.expect(&["a triangle.glb at 96x54", "settled"]);
    let picture = render(&[path.to_str().unwrap(), "--size", "96x54", "--mode", "none"]);
    window.until("the model", |pixels| locate(pixels, &picture));
    window.quit();
}

#[test]
fn escape_closes_the_help_before_it_quits() {
    let mut window = Window::open(&["aliasing", "--size", "96x54", "--time", "0"], &[]);
    window.expect(&["aliasing at", "settled"]);
    window.xdotool(&["key", "F1", "Escape", "Right"]);
    window.expect(&["sample-locations at", "settled"]);
    window.quit();
}

/// For `scripts/hardware`, which keeps the screenshots.
#[test]
#[ignore = "slow without a GPU"]
fn the_tour_and_a_model_show_at_full_size() {
    let device = json(&["info"]);
    let is_native = |name: &str| {
        device["features"]
            .as_array()
            .unwrap()
            .iter()
            .any(|feature| feature["name"] == name && feature["route"] == "native")
    };
    for (label, size) in [("default", None), ("1280x720", Some((1280, 720)))] {
        let mut window = Window::open(&["--validate", "--time", "0.5"], &[]);
        size.inspect(|&(width, height)| window.resize(width, height));
        for lesson in LESSONS {
            let line = window.expect(&[&format!(": {} at", lesson.name), "settled"]);
            let featured = format!("{} (native), settled", lesson.mode.parse::<samplescope::mode::Mode>().unwrap());
            assert!(lesson.example().is_none() || !is_native(lesson.name) || line.contains(&featured), "{line}");
            window.save(&format!("{label}-{}", lesson.name));
            window.press("Right");
        }
        let own = window.folder().join("triangle.glb");
        std::fs::write(&own, crate::gltf::model::Model::triangle().glb()).unwrap();
        let model = std::env::var("SAMPLESCOPE_MODEL").unwrap_or(own.display().to_string());
        window.enter("o", &model);
        window.expect(&[&format!("{model} at"), "settled"]);
        window.save(&format!("{label}-model"));
        window.quit();
    }
}

#[test]
fn the_benchmark_reports_its_frames() {
    let window = Window::start(&["aliasing", "--size", "64x36", "--benchmark", "5", "--json", "--validate"], &[]);
    let report: serde_json::Value = serde_json::from_str(&window.finish()).unwrap();
    assert_eq!((&report["frames"], &report["size"]), (&5.into(), &serde_json::json!([64, 36])));
    assert!(report["frame_ms"].as_f64().unwrap() > 0.0);
}

#[test]
fn mistakes_and_a_missing_display_are_explained() {
    let output =
        binary().env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET").output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && message.contains("samplescope render"), "{message}");
    assert_refused(&["aliasin"], 2, &["did you mean aliasing"]);
    assert_refused(&["view", "--versus", "ssaa4+centroid"], 2, &["nearest"]);
    assert_refused(&["--json"], 2, &["JSON"]);
    assert_refused(&["--mode", "msaa4", "info"], 2, &["after the command"]);
}

#[test]
#[ignore = "takes a minute"]
fn memory_is_flat_after_reopening_the_devices() {
    let mut window = Window::open(&["aliasing", "--time", "0"], &[]);
    window.expect(&["settled"]);
    let bytes = Vec::from_iter((0..50).map(|_| {
        window.press("F5");
        window.expect(&["settled"]);
        window.resident_bytes()
    }));
    println!("{:?} MB", Vec::from_iter(bytes.iter().map(|bytes| bytes >> 20)));
    // The first presses fill the allocator's pools. One press is noisy, so the least of several counts.
    let least = |bytes: &[u64]| *bytes.iter().min().unwrap();
    assert!(least(&bytes[45..]) <= least(&bytes[5..10]) * 11 / 10);
    window.quit();
}

#[test]
#[ignore = "takes many minutes"]
fn memory_is_flat_after_a_thousand_changes() {
    const MODES: [&str; 5] = ["msaa8+fxaa", "ssaa2+smaa", "msaa2+taa+fxaa", "csaa8+mlaa", "rate=2x2+fxaa"];
    let mut window = Window::open(&["--size", "64x36", "--time", "0"], &[]);
    let mut laps = Vec::new();
    window.expect(&["settled"]);
    for _ in 0..1000usize.div_ceil(2 * LESSONS.len()) {
        let mut line = String::new();
        for (index, lesson) in (0..).zip(LESSONS.iter().cycle().skip(1).take(LESSONS.len())) {
            window.press("Right");
            window.expect(&[&format!(": {} at", lesson.name), "settled"]);
            window.resize(800 + 7 * index, 450 + 3 * index);
            let mode = MODES[index as usize % MODES.len()];
            window.enter("m", mode);
            line = window.expect(&[&format!(" {mode} ("), "settled"]);
        }
        let device_bytes: u64 = line.split(' ').rev().nth(2).unwrap().parse().unwrap();
        laps.push([device_bytes, window.resident_bytes()]);
        println!("lap {}: {:?} device and host bytes", laps.len(), laps.last().unwrap());
    }
    // The first laps fill caches. One lap is noisy, so the least of several counts.
    let least = |laps: &[[u64; 2]], kind: usize| laps.iter().map(|lap| lap[kind]).min().unwrap();
    for kind in 0..2 {
        assert!(least(&laps[laps.len() - 4..], kind) <= least(&laps[3..7], kind) * 11 / 10, "{laps:?}");
    }
    window.quit();
}
