//! How pictures reach the window when presenting is slow, fails, or is another driver's job.

use std::time::Duration;

use super::{Window, locate, render};
use crate::common::json;
use crate::faulty_loader::FaultyLoader;

const SCENE: [&str; 7] = ["aliasing", "--size", "161x90", "--time", "1.5", "--mode", "msaa4"];

fn open(more: &[&str], environment: &[(&str, &str)]) -> Window {
    Window::open(&[&SCENE[..], &["--versus", "msaa4", "--validate"], more].concat(), environment)
}

#[test]
fn with_no_swapchain_the_window_holds_the_same_pixels() {
    let (mut window, picture) = (open(&["--show-on", "none"], &[]), render(&SCENE));
    window.expect(&["settled"]);
    let first = window.until("the picture", |pixels| locate(pixels, &picture));
    window.resize(700, 500);
    window.until("the picture after resizing", |pixels| locate(pixels, &picture).filter(|&place| place != first));
    window.quit();
}

#[test]
fn a_device_that_fails_to_present_is_passed_over() {
    let (loader, picture) = (FaultyLoader::build(), render(&SCENE));
    for (call, doing) in [
        ("vkGetPhysicalDeviceSurfacePresentModesKHR", "cannot list the window's present modes"),
        ("vkCreateSwapchainKHR", "cannot create the window's images"),
        ("vkQueuePresentKHR", "cannot show the frame"),
    ] {
        let mut window = open(&[], &[("LD_LIBRARY_PATH", &loader.path), ("FAIL", call)]);
        window.expect(&["cannot present", doing, "trying a copy to the window system"]);
        window.until("the picture", |pixels| locate(pixels, &picture));
        window.quit();
    }
}

#[test]
fn show_on_is_obeyed_or_refused() {
    let (loader, info) = (FaultyLoader::build(), json(&["info"]));
    let failing = [("LD_LIBRARY_PATH", &*loader.path), ("FAIL", "vkCreateSwapchainKHR")];
    let (status, log) = Window::start(&["--show-on", info["device"]["name"].as_str().unwrap()], &failing).wait();
    assert!(status == Some(1) && log.contains("cannot present") && !log.contains("trying"), "{log}");
    let (status, log) = Window::start(&["--show-on", "no such device"], &[]).wait();
    assert!(status == Some(2) && log.contains("--show-on: no device matches"), "{log}");
}

#[test]
fn the_scene_is_drawn_while_a_present_blocks() {
    let loader = FaultyLoader::build();
    let hold = loader.folder.path().join("hold");
    std::fs::write(&hold, "").unwrap();
    let environment = [("LD_LIBRARY_PATH", &*loader.path), ("HOLD", hold.to_str().unwrap())];
    let mut window = Window::open(&["aliasing", "--size", "96x54", "--mode", "taa"], &environment);
    window.expect(&["aliasing at"]);
    window.wave(20);
    window.xdotool(&["key", "space", "Right", "Right"]);
    window.enter("m", "taa");
    // That takes more than ten frames, and the first present has yet to end.
    window.expect(&["mixed-samples at", " taa (", "settled"]);
    std::fs::remove_file(hold).unwrap();
    window.expect(&["first picture"]);
    let [presents, frames] = window.quit();
    assert!(presents > 0 && frames > 10, "{presents} presents, {frames} frames");
}

#[test]
fn a_lost_device_is_reopened() {
    let (loader, picture) = (FaultyLoader::build(), render(&SCENE));
    let mut window = open(&[], &[("LD_LIBRARY_PATH", &loader.path), ("LOSE", "vkEndCommandBuffer")]);
    window.expect(&["window: ", "reopen", "lost"]);
    window.until("the picture", |pixels| locate(pixels, &picture));
    window.quit();
}

/// `SAMPLESCOPE_SECOND_DRIVER` is SwiftShader's manifest. Chromium's build of it has no Xlib surfaces.
#[test]
#[ignore = "needs a second driver; .ci/run has one"]
fn one_driver_draws_and_another_presents() {
    let drivers =
        ["SAMPLESCOPE_SECOND_DRIVER", "VK_ICD_FILENAMES"].map(|name| std::env::var(name).expect(name)).join(":");
    let mut window = open(&["--device", "swiftshader"], &[("VK_ICD_FILENAMES", &drivers)]);
    window.expect(&["SwiftShader", "cannot present", "trying llvmpipe"]);
    let file = window.folder().join("picture.png");
    let mut command = crate::common::binary();
    command.arg("render").args(SCENE).args(["--device", "swiftshader", "-o"]).arg(&file);
    assert!(command.env("VK_ICD_FILENAMES", &drivers).status().unwrap().success());
    let picture = image::open(file).unwrap().into_rgb8();
    assert!(picture != render(&SCENE), "the two drivers cannot be told apart");
    window.until("SwiftShader's picture", |pixels| locate(pixels, &picture));
    window.quit();
}

/// Prints the figures in docs/window.md. No time passes or fails.
#[test]
#[ignore = "a benchmark"]
fn frames_under_vsync_with_a_still_and_a_moving_pointer() {
    let loader = FaultyLoader::build();
    let environment = [("LD_LIBRARY_PATH", &*loader.path), ("VSYNC", "1")];
    for (scene, moves) in
        ["aliasing", "courtyard"].into_iter().flat_map(|scene| [false, true, false, true].map(|moves| (scene, moves)))
    {
        let mut window = Window::open(&[scene, "--time", "0"], &environment);
        window.expect(&["settled"]);
        window.press("space");
        let start = std::time::Instant::now();
        if moves {
            window.wave(600)
        } else {
            std::thread::sleep(Duration::from_secs(5))
        }
        let (seconds, counts) = (start.elapsed().as_secs_f64(), window.quit());
        let [presents, frames] = counts.map(|count| f64::from(count) / seconds);
        println!("{scene}, pointer moving {moves}: {frames:.1} frames and {presents:.1} presents a second");
    }
}
