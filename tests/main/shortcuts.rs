//! Work that the renderer leaves out must never show.

use glam::{Vec2, Vec3, Vec4};
use samplescope::quirks::Quirk;
use samplescope::scene::{Light, Material, Shape};

use crate::rig::{Canvas, GPU, Job, difference, lesson, unlit};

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
    let has_anisotropy = !Quirk::SlowAnisotropy.affects(&GPU.caps.device);
    assert_eq!(difference(&job.render("trilinear"), &job.render("none")).worst > 4, has_anisotropy);
    assert_eq!(job.plan("none").reason().contains("trilinear"), !has_anisotropy);
}
