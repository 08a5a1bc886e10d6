//! Moving the camera in the window, and the commands that it copies.

use image::RgbImage;
use serde_json::json;

use super::desktop::Window;
use super::{alone, render};
use crate::common::json;
use crate::viewing::{File, lit, stage, with_clips};

/// Presses a key, and returns the words of the command that it copied, less the program's name. Fails if renderers
/// have been built since the last line of the trace that was read.
fn copy(window: &mut Window, key: &str) -> Vec<String> {
    window.press(key);
    let mut lines = std::iter::repeat_with(|| window.expect(&[])).inspect(|line| assert!(!line.contains("settling")));
    let line = lines.find(|line| line.contains("copied samplescope ")).unwrap();
    line.split_once("copied samplescope ").unwrap().1.split(' ').map(|word| word.replace('\'', "")).collect()
}

fn value<'a>(command: &'a [String], option: &str) -> &'a str {
    &command[command.iter().position(|word| word == option).unwrap_or_else(|| panic!("no {option} in {command:?}")) + 1]
}

/// Checks that the window comes to hold the very pixels that its command gives `render`, and returns both.
fn reproduce(window: &mut Window) -> (Vec<String>, RgbImage) {
    let command = copy(window, "c");
    let versus = command.iter().position(|word| word == "--versus").unwrap();
    let picture = render(&Vec::from_iter(command[..versus].iter().chain(&command[versus + 2..]).map(String::as_str)));
    window.until(&command.join(" "), |pixels| alone(pixels, 160, 90).filter(|shown| *shown == picture));
    (command, picture)
}

/// With the panels hidden and one mode on both sides. Also returns the middle of the window.
fn open(target: &str, mode: &str, options: &str) -> (Window, [u32; 2]) {
    let usual = [target, "--mode", mode, "--versus", mode, "--size", "160x90", "--validate"];
    let mut window = Window::open(&Vec::from_iter(usual.into_iter().chain(options.split(' '))), &[]);
    window.expect(&["settled"]);
    window.press("h");
    let middle = window.until("the picture alone", |it| alone(it, 160, 90).map(|_| [it.width() / 2, it.height() / 2]));
    (window, middle)
}

#[test]
fn the_copied_command_reproduces_a_model_after_orbiting_and_flying() {
    let file = File::of(&with_clips(lit(stage(), "point", 9000.0)));
    let (mut window, [x, y]) =
        open(&file.path, "taa", "--camera close --clip Up --time 0.25 --exposure -0.3 --background #123");
    let (command, first) = reproduce(&mut window);
    assert_eq!(["--camera", "--clip"].map(|option| value(&command, option)), ["1", "1"]);

    window.drag([x, y], [x + 40, y + 25]);
    let (_, orbited) = reproduce(&mut window);
    window.xdotool(&["keydown", "w", "sleep", "0.6", "keyup", "w", "keydown", "d", "sleep", "0.3", "keyup", "d"]);
    window.xdotool(&["key", "s", "e"]);
    window.drag([x, y], [x - 30, y]);
    let (flown, picture) = reproduce(&mut window);
    assert!(first != orbited && orbited != picture);
    assert_eq!(window.folder().read_dir().unwrap().count(), 0, "S took a screenshot in flight");

    let compare = copy(&mut window, "shift+c");
    let quick = ["--reference-samples", "2", "--rounds", "1"];
    let report = json(&Vec::from_iter(compare.iter().map(String::as_str).chain(quick)));
    assert_eq!(json!([report["camera"], report["clip"]]), json!([value(&flown, "--camera"), 1]));
    assert_eq!(json!([report["size"], report["clips"]["times"]]), json!([[160, 90], [0.25]]));
    assert_eq!(report["results"].as_array().unwrap().len(), 1);

    window.press("r");
    assert_eq!(reproduce(&mut window).1, first);
    window.xdotool(&["key", "space", "sleep", "0.5", "key", "space", "sleep", "0.5"]);
    assert_ne!(reproduce(&mut window).1, first);
    // The first Escape only ends the flight, and gives S back.
    window.xdotool(&["key", "Escape", "s"]);
    window.until("a screenshot", |_| window.folder().read_dir().unwrap().next()).unwrap();
    window.quit();
}

#[test]
fn the_copied_command_reproduces_lessons_and_motions() {
    for (lesson, options) in
        [("aliasing", "--time 1"), ("sample-shading", "--time 30 --motion orbit:1 --background white")]
    {
        let (mut window, [x, y]) = open(lesson, "msaa4", options);
        let (_, first) = reproduce(&mut window);
        window.drag([x, y], [x + 30, y - 20]);
        assert_ne!(reproduce(&mut window).1, first);
        window.quit();
    }
}

#[test]
fn the_scene_tab_chooses_the_camera_motion_clip_and_exposure() {
    let file = File::of(&with_clips(lit(stage(), "directional", 683.0)));
    let (mut window, _) = open(&file.path, "msaa4", "--time 0.5 --clip Right");
    window.command("windowmove", &["0", "0"]);
    window.resize(1440, 860);
    window.press("h");
    // The rows of controls, and the entries of a menu, are this far apart.
    let row = |number: u32| 233 + 28 * number;
    let pick = |window: &Window, menu: u32, entry: u32| {
        for y in [row(menu), row(menu + 1 + entry)] {
            window.xdotool(&["mousemove", "1230", &y.to_string(), "sleep", "0.5", "click", "1", "sleep", "0.5"]);
        }
    };
    pick(&window, 3, 2);
    window.expect(&["settled"]);
    pick(&window, 0, 2);
    window.drag([1255, row(4)], [1240, row(4)]);
    pick(&window, 2, 3);
    window.xdotool(&["mousemove", "1919", "1199", "key", "space", "h"]);
    let (command, _) = reproduce(&mut window);
    assert_eq!(["--camera", "--motion", "--clip"].map(|option| value(&command, option)), ["1", "turn", "1"]);
    assert!(value(&command, "--exposure").starts_with('-') && value(&command, "--time") != "0", "{command:?}");
    window.quit();
}
