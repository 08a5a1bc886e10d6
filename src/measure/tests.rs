use glam::UVec2;
use glam::{DVec3, Vec3};
use image::{Rgba, RgbaImage};

use super::metrics::{Clip, Flip, PERFECT_PSNR, Quality, Score, psnr};
use super::timing::quantile;
use super::{Clips, Ranking, fingerprint};
use crate::features::Route::{Approximated, Emulated, Native};
use crate::render::Shot;
use crate::scene::{Builder, FreeCamera, Material, Motion, Node, Scene, Shape};

fn grey(size: UVec2, level: impl Fn(u32, u32) -> u8) -> RgbaImage {
    RgbaImage::from_fn(size.x, size.y, |x, y| Rgba([level(x, y), level(x, y), level(x, y), 255]))
}

fn flat(level: u8) -> RgbaImage {
    grey(UVec2::splat(16), |_, _| level)
}

fn quality(reference: &Clip, test: &Clip) -> Quality {
    Score::of(reference, test).unwrap()
}

#[track_caller]
fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!((value - expected).abs() <= tolerance, "{value} is not {expected}");
}

#[test]
fn psnr_has_its_known_values() {
    assert_near(psnr(&flat(100), &flat(101)), 48.1308, 1e-4);
    assert_near(psnr(&flat(0), &flat(255)), 0.0, 1e-9);
    assert_eq!(psnr(&flat(7), &flat(7)), PERFECT_PSNR);
    // One channel of 768 is wholly wrong, and alpha does not count: 10 log 768.
    let mut spotted = flat(0);
    spotted[(15, 15)] = Rgba([0, 0, 255, 0]);
    assert_near(psnr(&flat(0), &spotted), 28.8536, 1e-4);
}

/// The values are those of NVIDIA's own `flip-evaluator` 1.7 for the same pictures.
#[test]
fn flip_agrees_with_its_authors_tool() {
    let picture = |shift: u32| {
        RgbaImage::from_fn(48, 300, |x, y| {
            let green = if ((x + shift) / 6 + y / 9).is_multiple_of(2) { 40 } else { 220 };
            Rgba([(x * 5) as u8, green, (y * 3 + shift * 20) as u8, 255])
        })
    };
    let flip = Flip::new(&picture(0), &picture(1)).unwrap();
    assert_near(flip.mean(), 0.507_828_55, 1e-6);
    // Either side of where two bands meet.
    for (x, y, expected) in [(20, 135, 0.261_279_26), (20, 136, 0.277_259_86), (7, 272, 0.238_791_48)] {
        assert_near(flip.0[(x, y)][0].into(), expected, 1e-6);
    }
    assert_near(Flip::new(&flat(0), &flat(255)).unwrap().mean(), 0.967_395, 1e-4);
    assert_eq!(Flip::new(&flat(9), &flat(9)).unwrap().mean(), 0.0);
}

#[test]
fn flicker_is_the_change_that_the_reference_lacks() {
    let reference = [flat(100), flat(110)];
    assert_eq!(quality(&reference, &[flat(130), flat(140)]).flicker, 0.0);
    assert_eq!(quality(&reference, &[flat(100), flat(100)]).flicker, 10.0);

    // Clips pool their squares: flicker of 1 and 7, and squared errors of 0, 1, 0 and 49.
    let mut score = Score::default();
    score.add(&reference, &[flat(100), flat(111)]).unwrap();
    score.add(&reference, &[flat(100), flat(103)]).unwrap();
    assert_eq!(score.quality().flicker, 5.0);
    assert_near(score.quality().psnr, 10.0 * (255.0f64 * 255.0 / 12.5).log10(), 1e-9);
}

#[test]
fn blurred_frozen_and_shimmering_sequences_lose() {
    // Stripes that move 0.6 pixels a frame, seen through `taps` samples spread over `width` pixels.
    let stripes = |frame: u32, width: f32, taps: u32| {
        grey(UVec2::new(96, 32), |x, y| {
            let at = |tap: u32| {
                x as f32 + 0.21 * y as f32 - 0.6 * frame as f32 + width * ((tap as f32 + 0.5) / taps as f32 - 0.5)
            };
            (30 + 200 * (0..taps).filter(|&tap| at(tap).rem_euclid(9.3) < 4.0).count() as u32 / taps) as u8
        })
    };
    let reference = [0, 1].map(|frame| stripes(frame, 1.0, 128));
    let correct = quality(&reference, &[0, 1].map(|frame| stripes(frame, 1.0, 16)));
    let losers = [
        ("blurred", [0, 1].map(|frame| stripes(frame, 4.0, 64))),
        ("frozen", [reference[0].clone(), reference[0].clone()]),
        ("shimmering", [0, 1].map(|frame| stripes(frame, 1.0, 1))),
    ];
    for (name, clip) in losers {
        let loser = quality(&reference, &clip);
        let lost = loser.flip > correct.flip && loser.psnr < correct.psnr && loser.flicker > correct.flicker;
        assert!(lost, "{name}: {loser:?} against {correct:?}");
    }
}

#[test]
fn only_native_times_are_ranked() {
    let entries = [
        (Native, 1.0, 0.5),
        (Native, 2.0, 0.5),
        (Native, 3.0, 0.2),
        (Emulated, 0.5, 0.1),
        (Approximated, 2.5, 0.1),
        (Native, 9.0, 0.1),
    ];
    assert_eq!(Ranking::new(&entries, None).unbeaten, [true, false, true, false, false, true]);
    let best = [None, Some(0.9), Some(2.9), Some(3.0), Some(50.0)].map(|ms| Ranking::new(&entries, ms).best_in_budget);
    assert_eq!(best, [None, None, Some(0), Some(2), Some(5)]);
}

#[test]
fn quantiles_interpolate() {
    assert_eq!([0.0, 0.25, 0.5, 1.0].map(|share| quantile([40.0, 10.0, 30.0, 20.0], share)), [10.0, 17.5, 25.0, 40.0]);
    assert_eq!(quantile([3.0], 0.75), 3.0);
}

fn square() -> Scene {
    let mut scene = Builder::new(Scene::default());
    let base_texture = Some(scene.texture(flat(1)));
    let material = scene.material(Material { base_texture, ..Material::unlit() });
    scene.add(material, Shape::rectangle(1.0, 1.0));
    scene.finish()
}

#[test]
fn any_change_of_content_changes_its_fingerprint() {
    let print = |scene: &Scene| (fingerprint::of_content(scene), fingerprint::of_pose(scene, Shot::at(0.0)));
    let changes: [fn(&mut Scene); 7] = [
        |scene| scene.meshes[0].vertices[2].uv[0][1] += 1e-6,
        |scene| scene.meshes[0].indices.swap(0, 1),
        |scene| scene.materials[0].roughness = 0.5,
        |scene| scene.textures[0].image = flat(2).into(),
        |scene| scene.nodes[0].transform.w_axis.x = 1e-6,
        |scene| scene.camera.near = 0.1,
        |scene| scene.background.y = 0.1,
    ];
    assert_eq!(print(&square()), print(&square()));
    for (index, change) in changes.iter().enumerate() {
        let mut scene = square();
        change(&mut scene);
        assert_ne!(print(&scene), print(&square()), "change {index}");
    }
}

#[test]
fn a_still_scene_is_scored_in_motion_unless_a_time_is_given() {
    let scene = square();
    let moves = |clips: Clips| {
        let [first, second] = [0, 1].map(|frame| fingerprint::of_pose(&scene, clips.shot(clips.times[0], frame)));
        first != second
    };
    assert!(moves(Clips::moving(&scene, Shot::default(), 3)) && !moves(Clips::still(Shot::default(), 1.0)));
}

#[test]
fn the_drift_stays_at_a_given_view_and_ignores_an_unused_cameras_animation() {
    let mut scene = square();
    scene.nodes.push(Node { motion: Motion::Spin { axis: Vec3::Y, period: 2.0 }, ..Node::default() });
    (scene.camera_node, scene.period) = (Some(scene.nodes.len() - 1), 2.0);
    let free: FreeCamera = "eye=0,0,50:at=0,0,0".parse().unwrap();
    let clips = Clips::moving(&scene, Shot { camera: Some(free.mount(&scene)), ..Shot::default() }, 3);
    let [first, second] = [0, 1].map(|frame| scene.camera_in(clips.shot(clips.times[2], frame)).0);
    assert!(first != second && first.distance(DVec3::Z * 50.0) < 0.25, "{first}, {second}");
}
