//! Resolves, scaling and post-process filters, and what holds for every filter.

use glam::{UVec2, Vec2, Vec3};
use samplescope::filters::FilterPlan;
use samplescope::mode::View;

use crate::canvas::*;

const WIDE: [&str; 8] =
    ["tent", "quincunx", "gaussian", "blackman-harris", "b-spline", "catmull-rom", "mitchell", "lanczos"];

/// Every shader, and every way in which one feeds another.
const STACKS: [&str; 15] = [
    "msaa4",
    "msaa4+resolve=tone+scale=1.41",
    "msaa2+resolve=lanczos",
    "msaa4+fragment-mask+fxaa",
    "scale=0.25",
    "mlaa+scale=4",
    "smaa",
    "msaa2+taa2+smaa",
    "msaa8+taa2+scale=1.41",
    "taa",
    "taa+fxaa+scale=0.67",
    "msaa2+resolve=gaussian+mfaa+taa",
    "msaa2+mfaa+smaa",
    "checkerboard",
    "checkerboard+taa+mlaa",
];

/// Prints the figure too, for the docs.
pub fn psnr(mode: &str, content: Content, ideal: &Picture) -> f64 {
    let psnr = draw(mode, content).psnr(ideal);
    println!("{mode}: {psnr:.2} dB");
    psnr
}

fn left_of(x: f32, color: Vec3, rest: Vec3) -> impl Fn(Vec2, u32) -> Point {
    move |at, _| Point::still(if at.x < x { color } else { rest })
}

#[test]
fn a_flat_picture_stays_as_it_is_at_any_size() {
    for mode in STACKS {
        for size in [UVec2::ONE, UVec2::new(2, 1), UVec2::new(9, 7)] {
            let frames = film(&plan(mode, size), 5, &|_, _| Point::still(LIGHT));
            assert!(
                frames.iter().flat_map(|frame| &frame.pixels).all(|&pixel| pixel == encode(LIGHT)),
                "{mode} {size}"
            );
        }
    }
}

#[test]
fn bad_samples_neither_spread_nor_stay() {
    let spoiled = |at: Vec2, frame: u32| match (at / 4.0).as_uvec2().to_array() {
        [1, 1] if frame < 2 => Point { color: Vec3::NAN, velocity: Vec2::NAN, depth: 1.0 },
        [2, 1] if frame < 2 => Point { color: Vec3::INFINITY, velocity: Vec2::INFINITY, depth: 1.0 },
        [1, 2] if frame < 2 => Point { color: Vec3::NEG_INFINITY, velocity: Vec2::ZERO, depth: f32::NAN },
        _ => Point::still(LIGHT),
    };
    for mode in STACKS {
        let frames = film(&plan(mode, UVec2::splat(24)), if mode.contains("taa+") { 48 } else { 8 }, &spoiled);
        let mut away = pixels(UVec2::splat(24)).filter(|pixel| pixel.max_element() >= 16);
        assert!(away.all(|pixel| frames[1].at(pixel.x, pixel.y) == encode(LIGHT)), "{mode}");
        assert!(frames.last().unwrap().pixels.iter().all(|&pixel| is_near(pixel, encode(LIGHT), 1)), "{mode}");
    }
    let infinite = settled(&FilterPlan { tone_map: true, ..plan("msaa4", SIZE) }, &spoiled);
    assert_eq!([infinite.at(5, 5), infinite.at(9, 5)], [[0; 3], [255; 3]]);
}

#[test]
fn resolves_average_light_and_not_its_encoding() {
    for mode in ["msaa4", "msaa4+resolve=tone", "msaa4+fragment-mask", "msaa4+resolve=tent", "scale=2", "taa2"] {
        // Half of white is 188 in sRGB. The mean of the encoded values would be 128.
        let pixel = draw(mode, &left_of(10.5, Vec3::ONE, Vec3::ZERO)).at(10, 5);
        assert!(is_near(pixel, [188; 3], 1), "{mode}: {pixel:?}");
    }
}

#[test]
fn only_tone_aware_resolves_smooth_a_very_bright_edge() {
    let edge = left_of(10.25, Vec3::splat(500.0), Vec3::ZERO);
    let pixel = |mode: &str| settled(&FilterPlan { tone_map: true, ..plan(mode, SIZE) }, &edge).at(10, 5);
    assert_eq!(pixel("msaa8"), [255; 3]);
    for mode in ["msaa8+resolve=tone", "msaa8+fragment-mask+resolve=tone"] {
        assert_eq!(pixel(mode), encode(Vec3::splat(0.25)), "{mode}");
    }
}

#[test]
fn wide_filters_have_their_published_weights() {
    let dot = |at: Vec2, _| Point::still(Vec3::splat(f32::from(at.floor() == Vec2::splat(10.0))));
    // The weights of the centre and of its neighbour along one axis, with one sample per pixel.
    let gaussian = [0.0f32, 1.0].map(|x| (-2.0 * x * x).exp() - (-4.5f32).exp());
    for (mode, [centre, side]) in [
        ("resolve=box+width=3", [1.0, 1.0]),
        ("resolve=tent+width=4", [2.0, 1.0]),
        ("resolve=gaussian", gaussian),
        ("resolve=blackman-harris", [1.0, 0.055_645]),
        ("resolve=b-spline", [4.0, 1.0]),
        ("resolve=mitchell", [16.0, 1.0]),
        ("resolve=catmull-rom", [1.0, 0.0]),
        ("resolve=lanczos", [1.0, 0.0]),
    ] {
        let (picture, total) = (draw(mode, &dot), (centre + 2.0 * side) * (centre + 2.0 * side));
        for (x, y, weight) in [(10, 10, centre * centre), (11, 10, centre * side), (9, 11, side * side), (12, 10, 0.0)]
        {
            assert!(is_near(picture.at(x, y), encode(Vec3::splat(weight / total)), 1), "{mode} at {x},{y}");
        }
    }
    let quincunx = draw("msaa2+locations=8,8:0,0+resolve=quincunx", &dot);
    assert_eq!([quincunx.at(10, 10), quincunx.at(9, 9)], [0.625, 0.125].map(|share| encode(Vec3::splat(share))));
}

#[test]
fn wide_filters_weigh_samples_where_they_really_are() {
    // Even columns are sampled at x = 0.25 and odd ones at 0.875.
    let picture = draw("locations=2x1/4,8:14,8+resolve=tent", &left_of(10.0, Vec3::ONE, Vec3::ZERO));
    assert!(is_near(picture.at(10, 5), encode(Vec3::splat(0.375 / (0.375 + 0.75))), 1));
    assert!(is_near(picture.at(9, 5), encode(Vec3::splat(0.625 / (0.625 + 0.25))), 1));
    // No sample is under this filter at all.
    assert_eq!(draw("locations=0,0+resolve=tent+width=1", &shapes), draw("locations=0,0", &shapes));
}

#[test]
fn wide_filters_beat_no_filter_and_do_not_ring() {
    let ideal = Picture::ideal(&shapes, 0);
    let none = psnr("none", &shapes, &ideal);
    for filter in WIDE {
        assert!(psnr(&format!("msaa4+resolve={filter}+width=2"), &shapes, &ideal) > none, "{filter}");
        let glare = draw(&format!("msaa4+resolve={filter}"), &left_of(10.0, Vec3::splat(1000.0), DARK));
        assert!((10..16).all(|x| glare.at(x, 5) >= encode(DARK)) && glare.at(12, 5) == encode(DARK), "{filter}");
    }
}

#[test]
fn the_fragment_mask_resolves_alike_and_counts_colours() {
    assert!(draw("msaa8+fragment-mask", &shapes).largest_difference(&draw("msaa8", &shapes)) <= 1);
    // Column x is cut into 2^x stripes, and each of sixteen samples has a sixteenth of the pixel's width.
    let stripes = |at: Vec2, _| Point::still(Vec3::splat((at.x.fract() * at.x.floor().min(4.0).exp2()).floor()));
    let counts = view("msaa16", View::Colors, &stripes);
    let heat = [[0, 0, 0], [0, 255, 255], [0, 255, 0], [255, 255, 0], [255, 0, 0]];
    assert_eq!(counts.pixels[..5], heat);
}

#[test]
fn scaling_up_the_render_is_supersampling() {
    assert!(draw("scale=2", &shapes).largest_difference(&draw("msaa4+locations=ordered", &shapes)) <= 1);
    let ideal = Picture::ideal(&shapes, 0);
    let scales = ["0.25", "0.5", "0.75", "1", "1.41", "2", "3", "4"];
    assert!(scales.map(|scale| psnr(&format!("scale={scale}"), &shapes, &ideal)).is_sorted());
}

#[test]
fn enlarging_keeps_a_ramp_in_place() {
    let ramp = |at: Vec2, _| Point::still(Vec3::splat(at.x / 64.0));
    let picture = draw("scale=0.3", &ramp);
    assert!((6..58).all(|x| is_near(picture.at(x, 5), encode(Vec3::splat((x as f32 + 0.5) / 64.0)), 1)));
}

#[test]
fn post_filters_smooth_edges_and_nothing_else() {
    let (ideal, plain) = (Picture::ideal(&shapes, 0), draw("none", &shapes));
    for (mode, gain) in [("fxaa", 3.0), ("mlaa", 4.0), ("smaa", 4.0)] {
        assert!(psnr(mode, &shapes, &ideal) > plain.psnr(&ideal) + gain, "{mode}");
        let filtered = draw(mode, &shapes);
        for corner in pixels(SIZE - 2) {
            let (x, y) = (corner.x + 1, corner.y + 1);
            let is_flat =
                pixels(UVec2::splat(3)).all(|to| plain.at(corner.x + to.x, corner.y + to.y) == plain.at(x, y));
            assert!(!is_flat || filtered.at(x, y) == plain.at(x, y), "{mode} at {x},{y}");
        }
    }
}

#[test]
fn post_filters_rebuild_a_shallow_edge_that_no_blur_could() {
    for flip in [false, true] {
        let slope = |at: Vec2, _| {
            let at = if flip { Vec2::new(at.y, at.x) } else { at };
            Point::still(if at.y < 20.0 + at.x / 16.0 { LIGHT } else { DARK })
        };
        // FXAA adds its sub-pixel blur, and SMAA interpolates in a table.
        for (mode, steps) in [("fxaa", 28), ("mlaa", 2), ("smaa", 7)] {
            let picture = draw(mode, &slope);
            // The pixels that the edge crosses in one whole run between two steps.
            for (along, across) in (8..24).map(|along| (along, 20 + along / 16)) {
                let (x, y) = if flip { (across, along) } else { (along, across) };
                let exact = encode(DARK.lerp(LIGHT, ((along as f32 + 0.5) / 16.0).fract()));
                assert!(is_near(picture.at(x, y), exact, steps), "{mode} at {x},{y}: {:?}", picture.at(x, y));
            }
        }
    }
}

#[test]
fn smaa_follows_diagonals_and_keeps_corners() {
    for rise in [1.0, -1.0] {
        let diagonal = |at: Vec2, _| Point::still(Vec3::splat(f32::from(at.y - 24.0 > rise * (at.x - 32.0) + 0.5)));
        let picture = draw("smaa", &diagonal);
        // The edge could be anywhere between two diagonals of samples, so each side gives a quarter.
        let x = if rise > 0.0 { 32 } else { 31 };
        assert!(is_near(picture.at(x, 24), encode(Vec3::splat(0.25)), 1));
        assert!(is_near(picture.at(x, 25), encode(Vec3::splat(0.75)), 1));
    }
    let square = |at: Vec2, _| Point::still(Vec3::splat(f32::from((at - 24.0).abs().max_element() < 10.0)));
    assert_eq!(draw("mlaa", &square), draw("none", &square));
    // A quarter of the blending that a step would get, which is under a half.
    assert!(draw("smaa", &square).at(14, 14) >= encode(Vec3::splat(0.87)));
}

#[test]
fn smaa_gains_from_each_subsample() {
    let ideal = Picture::ideal(&shapes, 0);
    let score = |mode: &str| psnr(mode, &shapes, &ideal);
    let [one, s2x, t2x, four] = ["smaa", "msaa2+smaa", "taa2+smaa", "msaa2+taa2+smaa"].map(score);
    assert!(s2x > one + 1.0 && t2x > one + 1.0 && four > s2x.max(t2x) + 1.0);
    assert!(s2x > score("msaa2") + 1.0 && t2x > score("taa2") + 1.0);
    assert!(score("msaa4+smaa") > score("none") + 2.0);
    assert!(score("msaa4+resolve=tone+smaa") > score("msaa4+smaa") + 2.0);
}

#[test]
fn stage_views_mark_edges_by_their_direction() {
    for mode in ["fxaa", "mlaa", "smaa", "smaa+taa2"] {
        let edges =
            view(mode, View::FilterEdges, &|at, _| Point::still(Vec3::splat(f32::from(at.max_element() < 20.0))));
        let [left, top, flat] = [edges.at(20, 5), edges.at(5, 20), edges.at(40, 40)];
        assert!(left[0] == 255 && left[1] < 64 && top[1] == 255 && top[0] < 64, "{mode}");
        assert_eq!(flat, [0; 3], "{mode}");
        let weights = view(mode, View::FilterWeights, &shapes);
        assert!((0..2).all(|channel| weights.pixels.iter().any(|pixel| pixel[channel] > 128)), "{mode}");
    }
}

#[test]
fn the_plain_path_keeps_no_image_and_taa_keeps_five() {
    assert_eq!(plan("msaa4", SIZE).images(), []);
    assert_eq!(plan("taa", SIZE).images().iter().map(|(_, bytes)| bytes).sum::<u64>(), 5 * 8 * 64 * 48);
}
