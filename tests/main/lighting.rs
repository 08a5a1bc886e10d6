//! The lit renderer: clusters, Toksvig's filter and deferred shading.

use glam::{Vec3, Vec4};
use samplescope::mode::View;
use samplescope::scene::{Light, Material, Shading};

use crate::rig::{Canvas, Job, difference, encode, lesson};

#[test]
fn a_point_light_falls_off_with_the_square_of_distance() {
    let mut canvas = Canvas::new(9, 9, false);
    let matte = Material { base_color: Vec4::splat(0.8), metallic: 0.0, shading: Shading::Leaf, ..Material::default() };
    let (material, light) =
        (canvas.builder.material(matte), Light::point(Vec3::Z * 3.0, Vec3::splat(20.0), f32::INFINITY));
    canvas.builder.add(material, samplescope::scene::Shape::rectangle(9.0, 9.0));
    canvas.builder.light(0, light);
    let job = canvas.job();
    for mode in ["none", "msaa4+deferred=edges"] {
        for (x, y, pixel) in job.render(mode).enumerate_pixels() {
            let distance = Vec3::new(x as f32 - 4.0, y as f32 - 4.0, 3.0).length();
            let expected = encode(0.8 / std::f32::consts::PI * 20.0 * (3.0 / distance) / (distance * distance));
            assert!((f32::from(pixel[0]) - expected).abs() <= 1.5, "{mode} at {x},{y}: {pixel:?}, not {expected}");
        }
    }
}

#[test]
fn clusters_give_the_same_light_as_a_loop_over_every_light() {
    let job = Job { time: 7.0, ..Job::new(lesson("courtyard"), 160, 90) };
    assert!(job.scene.pose(0.0).lights.len() >= 256);
    let every_light = job.render("msaa4+clusters=off");
    for width in [8, 50] {
        assert!(
            difference(&job.render(&format!("msaa4+clusters={width}")), &every_light).worst <= 1,
            "clusters={width}"
        );
    }
    let visited = |mode| job.view(View::Lights).record(mode).iter().sum::<u32>();
    assert!(visited("clusters=8") < visited("clusters=50") && 4 * visited("clusters=50") < visited("clusters=off"));
}

#[test]
fn toksvig_lowers_the_error_against_supersampling() {
    // With fewer pixels or samples, and no anisotropic filtering, the reference itself reads mips that have lost the bumps.
    let job = Job::new(lesson("specular"), 320, 180);
    let reference = job.render("accum256+resolve=tone");
    let [plain, filtered] = ["msaa4", "msaa4+toksvig"].map(|mode| difference(&job.render(mode), &reference).psnr);
    assert!(filtered > plain + 0.5, "{filtered} dB with, {plain} dB without");
}

#[test]
fn lighting_only_the_edges_is_as_good_as_lighting_every_sample() {
    let job = Job::new(lesson("courtyard"), 480, 270);
    let all = job.render("msaa4+deferred=all");
    for (mode, without) in [("msaa4+deferred=edges", ""), ("msaa4+deferred=edges", "all")] {
        let psnr = difference(&job.without(without).render(mode), &all).psnr;
        assert!(psnr > 45.0, "{mode} without {without:?}: {psnr} dB");
    }
    let psnr = difference(&job.render("msaa4"), &all).psnr;
    assert!(psnr > 33.0, "forward against deferred: {psnr} dB");
}

#[test]
fn every_route_tone_maps_once() {
    let mut canvas = Canvas::new(4, 4, false);
    canvas.rectangle(
        glam::Vec2::splat(-1.0),
        glam::Vec2::splat(5.0),
        0.0,
        crate::rig::unlit(Vec4::new(2.0, 0.5, 0.1, 1.0)),
    );
    let job = canvas.job();
    let expected = job.render("tonemap=on");
    assert!(difference(&expected, &job.render("none")).worst > 10);
    for mode in ["area", "csaa8", "mixed4/1", "accum32", "msaa16", "msaa4+deferred=edges", "adaptive"] {
        assert!(difference(&job.render(&format!("{mode}+resolve=tone+tonemap=on")), &expected).worst <= 1, "{mode}");
    }
}
