//! Work that the renderer leaves out must never show.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};
use samplescope::caps::DeviceKind;
use samplescope::scene::{Alpha, Light, Material, Orbit, Scene, Shape};

use crate::common::samplescope;
use crate::rig::{Canvas, GPU, Job, difference, lesson, unlit};

/// The second view leaves out places that the first has drawn on.
fn two_views() -> [Orbit; 2] {
    [Orbit { dolly: -2.0, ..Orbit::default() }, Orbit { yaw: 0.3, ..Orbit::default() }]
}

fn scattered_triangles(seed: u64, background: Vec3) -> Job {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut canvas = Canvas::new(301, 170, false);
    for _ in 0..4 {
        let place = Vec3::new(rng.f32() * 300.0 - 20.0, rng.f32() * 170.0 - 20.0, 0.0);
        let corners = [0; 3].map(|_| place + Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 45.0);
        let alpha = if rng.bool() { Alpha::Blend } else { Alpha::Opaque };
        canvas.triangle(corners, Material { alpha, ..unlit(Vec4::new(rng.f32(), 1.0, rng.f32(), 0.6)) });
    }
    Job::new(Scene { background, ..canvas.builder.finish() }, 301, 170)
}

#[test]
fn a_sparse_picture_equals_one_that_was_cleared_and_resolved_whole() {
    for (seed, background) in (0..8).flat_map(|seed| [(seed, Vec3::new(0.1, 0.2, 0.6)), (seed, Vec3::ZERO)]) {
        let job = scattered_triangles(seed, background);
        for options in ["", "+taa2", "+scale=1.41"] {
            let whole = job.last_of(&format!("msaa4+resolve=pass{options}"), &two_views());
            let sparse = job.last_of(&format!("msaa4{options}"), &two_views());
            assert!(difference(&sparse, &whole).worst <= 1, "seed {seed}, on {background}, {options}");
        }
    }
}

#[test]
fn filtering_only_the_footprint_on_black_equals_filtering_everything() {
    for seed in 0..4 {
        let [black, nearly_black] = [0.0, 1e-9].map(|level| scattered_triangles(seed, Vec3::splat(level)));
        for mode in [
            "none",
            "msaa4",
            "adaptive",
            "msaa16",
            "accum32",
            "msaa4+format=rgba8",
            "fxaa",
            "msaa4+resolve=mitchell",
            "area",
        ] {
            let [sparse, whole] = [&black, &nearly_black].map(|job| job.last_of(mode, &two_views()));
            assert!(sparse == whole, "seed {seed}, {mode}");
        }
        let is_sparse = |job: &Job| job.plan("adaptive").picture.sparse;
        assert_eq!((is_sparse(&black), is_sparse(&nearly_black)), (GPU.caps.device.kind == DeviceKind::Cpu, false));
    }
}

#[test]
fn a_dome_stands_in_for_the_clear_only_while_it_fills_the_view() {
    let domed = Job::new(lesson("courtyard"), 96, 54);
    let cleared = Job { scene: Arc::new(Scene { dome: None, ..Scene::clone(&domed.scene) }), ..domed.clone() };
    let (upwards, far_outside) = (Orbit { pitch: -1.6, ..Orbit::default() }, Orbit { dolly: 9.0, ..Orbit::default() });
    for mode in ["none", "msaa4+deferred=edges", "msaa4+sample-mask=0x5"] {
        for orbit in [upwards, far_outside] {
            let [with, without] = [&domed, &cleared].map(|job| job.last_of(mode, &[Orbit::default(), orbit]));
            assert_eq!(difference(&with, &without).worst, 0, "{mode}, {orbit:?}");
        }
    }
}

#[test]
fn edge_pixels_are_lit_whether_or_not_their_queue_has_room() {
    // Slats narrower than a pixel, each at its own depth, put several surfaces in every pixel that they cross.
    for slatted_width in [4.0, 64.0] {
        let mut canvas = Canvas::new(64, 24, false);
        for slat in 0..(slatted_width / 0.3) as u32 {
            let color = Vec3::new((slat % 3) as f32 / 2.0, (slat % 5) as f32 / 4.0, 0.5);
            let material = canvas.builder.material(Material::dielectric(color, 0.8));
            let place = Vec3::new(0.3 * slat as f32 - 32.0, 0.0, (slat % 7) as f32 * 3.0);
            canvas.builder.add(material, Shape::rectangle(0.3, 24.0).at(place));
        }
        canvas.builder.light(0, Light::point(Vec3::Z * 40.0, Vec3::splat(2000.0), f32::INFINITY));
        let job = canvas.job();
        let (edges, all) = (job.render("msaa4+deferred=edges"), job.render("msaa4+deferred=all"));
        assert!(all[(2, 12)][2] > 50 && difference(&edges, &all).worst <= 1, "{slatted_width} pixels");
        assert_eq!(difference(&edges, &job.render("msaa4+deferred=edges")).worst, 0);
    }
}

#[test]
fn taps_shade_a_plain_material_at_the_mean_of_its_samples() {
    // The mean of a linear ramp over any samples is its value at their mean position.
    let mut canvas = Canvas::new(8, 8, false);
    let material = canvas.builder.material(unlit(Vec4::ONE));
    let ramp = Shape::polygon([Vec2::new(-3.3, -3.6), Vec2::new(3.1, -2.2), Vec2::new(-0.4, 3.7)])
        .painted(|at, _| Vec4::new(0.5 + at.x / 7.0, 0.5 + at.y / 8.0, 0.0, 1.0));
    canvas.builder.add(material, ramp);
    let job = canvas.job();
    let supersampled = job.render("ssaa4");
    assert!(difference(&job.render("msaa4"), &supersampled).worst > 2);
    assert!(difference(&job.render("msaa4+taps"), &supersampled).worst <= 1);
}

#[test]
fn a_picture_drawn_in_parts_keeps_every_run_of_triangles() {
    // Ten layers of slivers are more fragments than one list has room for. Each is tinted, so a gap in the nearest would show.
    let mut canvas = Canvas::new(96, 96, false);
    let film = canvas.builder.material(unlit(Vec4::ONE));
    for layer in 0..10 {
        canvas.builder.add(
            film,
            Shape::sheet(Vec2::splat(98.0), [8, 256])
                .at(Vec3::Z * layer as f32 * 0.1)
                .tinted(Vec3::splat((layer % 2) as f32)),
        );
    }
    let job = canvas.job();
    assert_eq!(difference(&job.render("csaa8"), &job.render("none")).worst, 0);
}

#[test]
fn trilinear_blurs_a_slanted_floor_wherever_the_device_filters_with_anisotropy() {
    let job = Job::new(lesson("courtyard"), 160, 90);
    let has_anisotropy = !GPU.caps.device.is_old_lavapipe();
    assert_eq!(difference(&job.render("trilinear"), &job.render("none")).worst > 4, has_anisotropy);
    assert_eq!(job.plan("none").reason().contains("trilinear"), !has_anisotropy);
}

#[test]
fn optimised_shaders_draw_what_the_validated_ones_do() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("picture.png");
    for (scene, mode) in [
        ("courtyard", "adaptive"),
        ("deferred", "msaa4+deferred=edges"),
        ("foliage", "msaa16+alpha=sharp+centroid"),
        ("aliasing", "area+smaa"),
        ("aliasing", "csaa8+taa2"),
        ("shading-rate", "msaa4+rate=radial+resolve=mitchell"),
    ] {
        let [optimised, plain] = [&[][..], &["--validate"]].map(|extra| {
            let arguments = ["render", scene, "--mode", mode, "--size", "96x54", "-o", file.to_str().unwrap()];
            assert!(samplescope(&[&arguments, extra].concat()).status.success(), "{mode}");
            image::open(&file).unwrap().into_rgba8()
        });
        assert!(difference(&optimised, &plain).psnr > 55.0, "{mode}: {} dB", difference(&optimised, &plain).psnr);
    }
}
