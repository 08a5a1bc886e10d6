use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

use glam::{Vec2, Vec3, vec2, vec3};
use image::{Rgba, RgbaImage};

use super::*;

fn levels(width: u32, height: u32, mips: Mips, texel: impl FnMut(u32, u32) -> Rgba<u8>) -> Vec<RgbaImage> {
    Texture { image: RgbaImage::from_fn(width, height, texel).into() }.levels(mips)
}

fn pair(mips: Mips, texels: [[u8; 4]; 2]) -> [u8; 4] {
    levels(2, 1, mips, |x, _| Rgba(texels[x as usize]))[1][(0, 0)].0
}

#[test]
fn odd_sides_lose_no_texel() {
    let chain = levels(5, 3, Mips::Data, |x, y| Rgba([if (x, y) == (4, 2) { 255 } else { 0 }; 4]));
    assert_eq!(chain.iter().map(RgbaImage::dimensions).collect::<Vec<_>>(), [(5, 3), (2, 1), (1, 1)]);
    // One texel in 7.5, then one in 15.
    assert_eq!([chain[1][(0, 0)][0], chain[1][(1, 0)][0], chain[2][(0, 0)][0]], [0, 34, 17]);
}

#[test]
fn colour_is_averaged_in_linear_light_and_weighted_by_an_alpha_that_counts() {
    assert_eq!(pair(Mips::Color, [[0, 0, 0, 0], [255, 255, 0, 254]]), [188, 188, 0, 127]);
    assert_eq!(pair(Mips::Translucent, [[0, 0, 0, 0], [40, 200, 90, 254]]), [40, 200, 90, 127]);
    assert_eq!(pair(Mips::Translucent, [[9, 99, 199, 0]; 2]), [9, 99, 199, 0]);
}

#[test]
fn mips_can_keep_a_cut_outs_coverage() {
    let passing = |mips| {
        let mut rng = fastrand::Rng::with_seed(1);
        let level = &levels(256, 256, mips, |_, _| Rgba([255, 255, 255, (rng.f32().powi(3) * 255.0) as u8]))[3];
        level.pixels().filter(|texel| texel[3] >= 128).count() as f32 / 1024.0
    };
    assert_eq!(passing(Mips::Translucent), 0.0);
    let kept = Mips::KeepCoverage { cutoff: 0.5, sampler: Sampler { nearest_min: true, ..Sampler::default() } };
    assert!((passing(kept) - (1.0 - 0.5f32.cbrt())).abs() < 0.02);
}

#[test]
fn normals_that_disagree_widen_the_highlight() {
    // ±0.2824 in x has a mean of length 0.9593, and √(0.5 × 0.0407 / 0.9593) × 255 = 37.
    assert_eq!(pair(Mips::Normals, [[163, 128, 250, 255], [91, 128, 250, 255]])[2..], [255, 37]);
    assert_eq!(pair(Mips::Normals, [[163, 128, 250, 255]; 2])[3], 0);
    assert_eq!(levels(1, 1, Mips::Normals, |_, _| Rgba([128, 128, 255, 255]))[0][(0, 0)][3], 0);
}

fn project(camera: &Camera, aspect: f32, point: Vec3) -> Vec3 {
    (camera.view_to_clip(aspect) * camera.transform.inverse()).project_point3(point)
}

fn assert_near(actual: Vec3, expected: Vec3) {
    assert!(actual.abs_diff_eq(expected, 1e-4), "{actual} is not {expected}");
}

#[test]
fn projections_have_y_down_and_depth_from_1_to_0() {
    let camera = Camera::perspective(Vec3::ZERO, Vec3::NEG_Z, 90.0, [1.0, 9.0]);
    assert_near(project(&camera, 2.0, vec3(1.0, 1.0, -1.0)), vec3(0.5, -1.0, 1.0));
    assert_near(project(&camera, 2.0, vec3(0.0, 0.0, -9.0)), Vec3::ZERO);
    assert_near(project(&Camera { far: f32::INFINITY, ..camera }, 1.0, Vec3::Z * -4.0), Vec3::Z * 0.25);

    let flat = Camera::orthographic(vec2(3.0, 2.0));
    assert_near(project(&flat, 3.0, vec3(3.0, 2.0, 0.0)), vec3(0.5, -1.0, 0.5));
    assert_near(project(&flat, 0.75, vec3(3.0, 2.0, 0.0)), vec3(1.0, -0.5, 0.5));
}

#[test]
fn an_orbit_circles_the_focus() {
    let camera = Camera::perspective(vec3(1.0, 0.0, 4.0), Vec3::X, 90.0, [3.0, 5.0]);
    let eye = |orbit| camera.orbited(orbit).transform.w_axis.truncate();
    assert_near(eye(Orbit { yaw: FRAC_PI_2, ..Orbit::default() }), Vec3::X * 5.0);
    assert_near(eye(Orbit { pitch: 3.0, ..Orbit::default() }), vec3(1.0, 4.0, 0.0));
    assert_near(eye(Orbit { pan: vec2(0.5, 0.25), ..Orbit::default() }), vec3(5.0, 2.0, 4.0));
}

#[test]
fn a_free_camera_moves_as_told_and_keeps_its_focus_in_range() {
    let free: FreeCamera = "eye=1,0,4:at=1,0,0:fov=90".parse().unwrap();
    let quarter = std::f64::consts::FRAC_PI_2;
    for (moved, expected) in [
        (free.orbited(quarter, 0.0), "eye=5,0,0:at=1,0,0:fov=90"),
        (free.turned(quarter, 0.0), "eye=1,0,4:at=-3,0,4:fov=90"),
        (free.turned(0.0, 3.0), "eye=1,0,4:at=1,3.99939,3.93019:fov=90"),
        (free.panned(vec2(0.5, 0.25)), "eye=5,2,4:at=5,2,0:fov=90"),
        (free.dollied(2.0), "eye=1,0,8:at=1,0,0:fov=90"),
        (free.moved(DVec3::new(0.25, 0.5, 1.0)), "eye=2,2,0:at=2,2,-4:fov=90"),
    ] {
        assert_eq!((moved.to_string(), expected.parse()), (expected.to_owned(), Ok(moved)));
    }
    for factor in [1.0 / 64.0, 64.0] {
        let Mount { camera, offset, .. } = free.dollied(factor).mount(&Scene::default());
        let depth = project(&camera, 1.0, Vec3::X - offset.as_vec3()).z;
        assert!(depth > 0.0 && depth < 1.0, "{depth}");
    }
}

#[test]
fn taking_a_camera_over_leaves_its_picture_as_it_was() {
    let (eye, point) = (vec3(3.0, 2.0, 4.0), vec3(0.4, 0.3, -0.2));
    let wide = Camera::perspective(eye, Vec3::ZERO, 40.0, [1.0, 9.0]).framed_for(2.0);
    let flat = Camera { transform: wide.transform, ..Camera::orthographic(vec2(3.0, 2.0)) };
    let plan = Camera { transform: Camera::aim(Vec3::Y * 5.0, Vec3::NEG_Y, Vec3::X), focus: 5.0, ..flat };
    for (camera, tolerance) in [(wide, 1e-4), (flat, 1e-4), (plan, 0.05)] {
        for aspect in [0.5, 3.0] {
            let free = FreeCamera::like(&camera, camera.transform.w_axis.truncate().as_dvec3(), aspect);
            let Mount { camera: taken, offset, .. } = free.mount(&Scene::default());
            let moved = project(&taken, aspect, point - offset.as_vec3()) - project(&camera, aspect, point);
            assert!(moved.truncate().length() < tolerance, "{free}: {moved}");
        }
    }
}

#[test]
fn each_motion_has_its_speed() {
    let camera = Camera::perspective(Vec3::Z * 4.0, Vec3::ZERO, 60.0, [1.0, 9.0]);
    let check = |motion: &str, time: f32, eye: Vec3, degrees_left: f32| {
        let shot = Shot { motion: Some(motion.parse().unwrap()), ..Shot::at(time) };
        let (place, camera) = Scene { camera, ..Scene::default() }.camera_in(shot);
        assert_near(place.as_vec3(), eye);
        assert_near(camera.transform.z_axis.truncate(), Vec3::Z.rotate_y(degrees_left.to_radians()));
    };
    check("still", 3.0, Vec3::Z * 4.0, 0.0);
    check("orbit:45", 2.0, Vec3::X * 4.0, 90.0);
    check("orbit", -9.0, Vec3::X * -4.0, -90.0);
    for (time, degrees) in [(0.0, 0.0), (0.5, 10.0), (2.0, 20.0), (4.0, -20.0), (6.5, 10.0)] {
        check("turn:20", time, Vec3::Z * 4.0, degrees);
    }
    for (time, z) in [(2.0, 3.0), (10.0, 3.0), (-1.0, 4.5)] {
        check("forward:0.5", time, Vec3::Z * z, 0.0);
    }
}

#[test]
fn nodes_carry_lights_and_time_repeats() {
    let mut builder = Builder::new(Scene { period: 8.0, ..Scene::default() });
    let arm = builder.node(Builder::WORLD, Vec3::Y, Motion::Spin { axis: Vec3::Z, period: 8.0 });
    builder.light(arm, Light::point(Vec3::X * 2.0, Vec3::ONE, 1.0).aimed(Vec3::X, 0.5));
    let scene = builder.finish();
    for time in [2.0, 10.0, -6.0] {
        assert_near(scene.pose(time).lights[0].position, Vec3::Y * 3.0);
    }
    assert_near(scene.pose(1.0).lights[0].direction, Vec2::splat(FRAC_1_SQRT_2).extend(0.0));
}

#[test]
fn shapes_wind_the_way_that_their_normals_point() {
    let shapes = [
        Shape::cuboid(vec3(1.0, 2.0, 3.0)).at(Vec3::X).mirrored(),
        Shape::sphere(1.0, 8),
        Shape::lathe(&[vec2(1.0, 0.0), vec2(0.5, 1.0)], 8),
        Shape::torus(1.0, 0.2, [8, 6]),
        Shape::rod(Vec3::X, Vec3::Z, 0.1, 5),
        Shape::ring(0.5, 1.0, 8).laid_flat(),
        Shape::disc(1.0, 5),
        Shape::stroke(Vec2::ZERO, Vec2::ONE, 0.1),
    ];
    for (index, shape) in shapes.iter().enumerate() {
        for triangle in shape.indices.chunks(3) {
            let [a, b, c] = [0, 1, 2].map(|i| Vec3::from(shape.vertices[triangle[i] as usize].position));
            assert!(
                (b - a).cross(c - a).dot(shape.vertices[triangle[0] as usize].normal.into()) > -1e-6,
                "shape {index}"
            );
        }
    }
}

#[test]
fn a_flat_scene_merges_only_what_keeps_its_order() {
    let draws = |flat| {
        let mut builder = Builder::new(Scene { flat, ..Scene::default() });
        let [a, b] = [(); 2].map(|()| builder.material(Material::unlit()));
        [a, a, b, a].into_iter().for_each(|material| builder.add(material, Shape::disc(1.0, 3)));
        builder.finish().meshes.iter().map(|mesh| (mesh.material, mesh.indices.len() / 9)).collect::<Vec<_>>()
    };
    assert_eq!(draws(true), [(0, 2), (1, 1), (0, 1)]);
    assert_eq!(draws(false), [(0, 3), (1, 1)]);
}
