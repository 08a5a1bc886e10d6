//! `taa`, `taa2`, `mfaa` and `checkerboard`, at rest and in motion.

use glam::{Vec2, Vec3};
use samplescope::filters::FilterPlan;
use samplescope::mode::View;

use crate::canvas::*;
use crate::common::json;
use crate::filters::psnr;
use crate::rig::{Job, difference, lesson};

const TEMPORAL: [&str; 5] = ["taa", "taa+scale=0.5", "taa2", "msaa2+mfaa", "checkerboard"];
const RED: Vec3 = Vec3::new(0.8, 0.0, 0.0);
/// The frames that are drawn of content in motion.
const FRAMES: u32 = 20;

/// Lines a third of a pixel wide, which most frames miss.
fn wires(at: Vec2, _frame: u32) -> Point {
    let is_wire = (at.x + 0.07 * at.y).rem_euclid(8.0) < 0.33;
    if is_wire { Point { depth: 1.0, ..Point::still(LIGHT) } } else { Point::still(DARK) }
}

fn panning(at: Vec2, frame: u32) -> Point {
    let velocity = Vec2::new(0.37, 0.21);
    Point { velocity, depth: 1.0, ..shapes(at - velocity * (frame as f32 - FRAMES as f32), 0) }
}

/// A square that crosses a background at `speed`, and ends up over x = 44..56, y = 16..28.
fn crossing(speed: f32, color: Vec3, behind: impl Fn(Vec2) -> Vec3) -> impl Fn(Vec2, u32) -> Point {
    move |at, frame| {
        let centre = Vec2::new(50.0 + speed * (frame as f32 + 1.0 - FRAMES as f32), 22.0);
        let square = Point { color, velocity: Vec2::X * speed, depth: 1.0 };
        if (at - centre).abs().max_element() < 6.0 { square } else { Point { depth: 2.0, ..Point::still(behind(at)) } }
    }
}

fn last_frame(mode: &str, content: Content) -> Picture {
    film(&plan(mode, SIZE), FRAMES, content).pop().unwrap()
}

/// The most that any pixel well behind the square differs from a film in which the square never came.
fn trail(mode: &str, content: Content) -> u8 {
    let (with, without) = (last_frame(mode, content), last_frame(mode, &|at, _| content(at, 1000)));
    let behind = pixels(SIZE).filter(|pixel| pixel.x < 40);
    behind.map(|pixel| with.at(pixel.x, pixel.y)[0].abs_diff(without.at(pixel.x, pixel.y)[0])).max().unwrap()
}

#[test]
fn a_still_picture_gains_the_samples_of_every_frame() {
    for content in [&shapes as Content, &wires] {
        let ideal = Picture::ideal(content, 0);
        let score = |mode: &str| psnr(mode, content, &ideal);
        let [none, msaa2, msaa4] = ["none", "msaa2", "msaa4"].map(score);
        assert!(score("taa") >= msaa4);
        assert!((score("msaa2+mfaa") - msaa4).abs() < 0.5);
        assert!(score("taa2") > none + 2.0 && score("msaa2+taa2") > msaa2 + 2.0);
        assert!(score("msaa2+mfaa+taa") >= msaa4);
        assert!(score("taa+scale=0.5") > none && score("checkerboard+taa") > none + 2.0);
    }
}

#[test]
fn a_still_checkerboard_is_the_full_picture() {
    for size in [SIZE, SIZE - 1] {
        let frames = film(&plan("checkerboard", size), 8, &shapes);
        let full = settled(&plan("none", size), &shapes);
        assert!(frames[3..].iter().all(|frame| frame.largest_difference(&full) <= 1), "{size}");
    }
}

#[test]
fn two_frame_modes_do_not_flicker_on_thin_lines() {
    for mode in ["taa2", "msaa2+mfaa", "checkerboard"] {
        let frames = film(&plan(mode, SIZE), 8, &wires);
        assert!(frames[3..].iter().all(|frame| frame.largest_difference(&frames[3]) <= 1), "{mode}");
    }
}

#[test]
fn in_motion_each_beats_what_costs_the_same() {
    let ideal = Picture::ideal(&panning, FRAMES - 1);
    let score = |mode: &str| last_frame(mode, &panning).psnr(&ideal);
    for (mode, rival) in TEMPORAL.into_iter().zip(["none", "scale=0.5", "none", "msaa2", "scale=0.71"]) {
        let (ours, theirs) = (score(mode), score(rival));
        println!("{mode}: {ours:.2} dB, {rival}: {theirs:.2} dB");
        assert!(ours > theirs, "{mode}");
    }
    for switch in ["no-jitter", "no-motion", "no-sharp"] {
        let content = if switch == "no-jitter" { &shapes as Content } else { &panning };
        let ideal = Picture::ideal(content, FRAMES - 1);
        let [with, without] = ["taa", &format!("taa={switch}")].map(|mode| last_frame(mode, content).psnr(&ideal));
        assert!(with > without + 1.0, "{switch}: {with} {without}");
    }
}

#[test]
fn a_moving_object_leaves_no_trail() {
    for mode in TEMPORAL {
        for speed in [0.6, 2.3, 14.0] {
            assert!(trail(mode, &crossing(speed, RED, |_| DARK)) <= 1, "{mode} at {speed}");
        }
    }
}

#[test]
fn clipping_and_disocclusion_each_stop_a_trail_that_the_other_misses() {
    // A shadow has no motion vectors and no depth of its own.
    let object = crossing(2.3, RED, |_| DARK);
    let shadow = |at: Vec2, frame: u32| Point::still(object(at, frame).color);
    assert!(trail("taa", &shadow) <= 1);
    assert!(trail("taa=no-clip", &shadow) > 30);

    // Over these stripes, grey is always within the neighbourhood's range.
    let hidden = crossing(2.3, Vec3::splat(0.5), |at| Vec3::splat((at.y / 2.0).floor().rem_euclid(2.0) * 0.6 + 0.2));
    let (with, without) = (trail("taa=no-jitter", &hidden), trail("taa=no-jitter,no-disocclusion", &hidden));
    assert!(with <= 1 && without > 20, "{with} {without}");
}

#[test]
fn the_same_frames_give_the_same_pixels() {
    assert_eq!(last_frame("checkerboard+taa+smaa", &panning), last_frame("checkerboard+taa+smaa", &panning));
}

#[test]
fn views_show_velocity_and_what_was_uncovered() {
    let content = crossing(3.0, RED, |_| DARK);
    for mode in TEMPORAL {
        let [velocity, rejected] = [View::Velocity, View::Rejected]
            .map(|view| film(&FilterPlan { view, ..plan(mode, SIZE) }, FRAMES, &content).pop().unwrap());
        assert!(is_near(velocity.at(50, 22), [223, 128, 128], 1) && is_near(velocity.at(9, 9), [128; 3], 1), "{mode}");
        assert!((38..44).any(|x| rejected.at(x, 22) == [255, 0, 0]), "{mode}");
        let [red, green, blue] = rejected.at(9, 9);
        assert!(red == green && green == blue, "{mode}");
    }
}

#[test]
fn jitter_covers_the_pixel_evenly() {
    let taa = plan("taa", SIZE);
    let cell = |frame: u32| ((taa.jitter(frame) + 0.5) * 4.0).floor().dot(Vec2::new(1.0, 4.0)) as u32;
    assert_eq!((0..16).fold(0u32, |cells, frame| cells | 1 << cell(frame)), 0xffff);
    assert_eq!((0..16).map(|frame| taa.jitter(frame)).sum::<Vec2>(), Vec2::ZERO);
    assert_eq!(plan("taa=no-jitter", SIZE).jitter(3), Vec2::ZERO);
    let gains =
        ["none", "taa", "taa2+scale=2", "msaa2+mfaa", "checkerboard"].map(|mode| plan(mode, SIZE).sample_gain());
    assert_eq!(gains, [1.0, 16.0, 8.0, 2.0, 0.5]);
}

#[test]
fn the_renderer_puts_samples_where_the_filters_expect_them() {
    let job = Job::new(lesson("smaa"), 161, 91);
    let ideal = job.render("accum64");
    let score = |mode: &str| difference(&job.render(mode), &ideal).psnr;
    let [none, msaa4] = ["none", "msaa4"].map(score);
    assert!(score("taa") >= msaa4);
    assert!((score("msaa2+mfaa") - msaa4).abs() < 0.5);
    assert!(score("taa+scale=0.5") > none && score("taa2") > none + 1.0);
    assert!(score("msaa4+resolve=gaussian") > none + 3.0);
    assert!((score("checkerboard") - none).abs() < 0.3);
    assert!(difference(&job.render("msaa4+fragment-mask"), &job.render("msaa4")).psnr > 55.0);
}

#[test]
fn taa_halves_the_courtyards_flicker_without_blurring_it() {
    let options = ["--size=96x54", "--moments=1", "--reference-samples=32", "--rounds=1"];
    let report = json(&[&["compare", "courtyard", "--mode=none", "--mode=taa"][..], &options].concat());
    let ratio = |key: &str| report["results"][1][key].as_f64().unwrap() / report["results"][0][key].as_f64().unwrap();
    assert!(ratio("flicker") <= 0.5 && ratio("flip") < 1.0, "{report}");
}
