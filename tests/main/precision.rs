//! Large and distant things, on every route and in the reference.

use glam::{Vec2, Vec3, Vec4, vec3};
use image::RgbaImage;
use samplescope::mode::View;
use samplescope::scene::{Builder, Camera, Light, Material, Motion, Scene, Shape};

use crate::rig::{Canvas, Job, difference, unlit};

/// Modes and what to remove for them: native, shifted, listed, and last the reference's own.
pub const ROUTES: [(&str, &str); 14] = [
    ("none", ""),
    ("msaa4", ""),
    ("msaa4+prepass", ""),
    ("msaa4+deferred=edges", ""),
    ("adaptive", ""),
    ("taa", ""),
    ("msaa8", "all"),
    ("msaa4+centroid", "centroid"),
    ("msaa4+post-depth+deferred=edges", "all"),
    ("msaa4+rate=2x2", "all"),
    ("mixed4/1+modulate=rgba", "all"),
    ("csaa8", ""),
    ("area", ""),
    ("accum64+resolve=tone", ""),
];
const RED: Vec4 = Vec4::new(1.0, 0.0, 0.0, 1.0);

fn scene(camera: Camera, shapes: impl IntoIterator<Item = (Shape, Vec4)>) -> Scene {
    let mut builder = Builder::new(Scene { camera, ..Scene::default() });
    for (shape, color) in shapes {
        let material = builder.material(unlit(color));
        builder.add(material, shape);
    }
    builder.finish()
}

fn polygon<const N: usize>(corners: [Vec3; N]) -> Shape {
    let (outline, mut corners) = ((0..N).map(|corner| Vec2::from_angle(corner as f32)), corners.into_iter());
    Shape::polygon(outline).map(|vertex| vertex.position = corners.next().unwrap().into())
}

/// A level rectangle, between two corners in x and z.
fn level(y: f32, [left, far]: [f32; 2], [right, near]: [f32; 2]) -> Shape {
    polygon([vec3(left, y, far), vec3(right, y, far), vec3(right, y, near), vec3(left, y, near)])
}

/// A metre above the ground, looking down by 22°.
fn standing() -> Camera {
    let ahead = Vec2::from_angle(-22f32.to_radians());
    Camera::perspective(Vec3::Y, vec3(0.0, 1.0 + ahead.y, -ahead.x), 1f32.to_degrees(), [0.1, 1e5])
}

fn mat() -> (Shape, Vec4) {
    (level(0.02, [-0.3, -2.6], [0.3, -2.0]), RED)
}

/// Its near corners are behind the camera, and the least shift of its far one would swing it by centimetres.
fn road() -> Shape {
    polygon([vec3(-1.3, 0.0, 9e3), vec3(1.2, 0.0, 9e3), vec3(0.3, 0.0, -1e4)])
}

pub fn count(picture: &RgbaImage, color: [u8; 4]) -> usize {
    picture.pixels().filter(|pixel| pixel.0 == color).count()
}

#[test]
fn a_huge_ground_does_not_swallow_what_lies_on_it() {
    let ground = (level(0.0, [-1e4, -1e4], [1e4, 1e4]), Vec4::W);
    let [on_ground, alone] =
        [vec![ground, mat()], vec![mat()]].map(|shapes| Job::new(scene(standing(), shapes), 256, 144));
    assert_eq!(count(&on_ground.render("none"), [255, 0, 0, 255]), 384);
    for (mode, without) in ROUTES {
        // The ground is black, as the background is.
        let gap = difference(&on_ground.without(without).render(mode), &alone.without(without).render(mode));
        assert!(gap.worst <= 1, "{mode}: {} steps", gap.worst);
    }
}

#[test]
fn a_poster_a_centimetre_from_its_wall_shows_at_100_metres() {
    let slanted = |half: f32, lift: f32| {
        polygon(
            [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
                .map(|[x, y]| vec3(x * half, y * half, 0.4 * x * half + lift)),
        )
    };
    let camera = Camera::perspective(Vec3::Z * 100.0, Vec3::ZERO, 0.6f32.to_degrees(), [0.01, 1000.0]);
    let (wall, poster) = ((slanted(30.0, 0.0), Vec4::W), (slanted(20.0, 0.01), Vec4::ONE));
    let [on_wall, alone] =
        [vec![wall, poster.clone()], vec![poster]].map(|shapes| Job::new(scene(camera, shapes), 128, 128));
    for (mode, without) in ROUTES {
        let [on_wall, alone] = [&on_wall, &alone].map(|job| job.without(without).render(mode));
        let (white, gap) = (count(&on_wall, [255; 4]), difference(&on_wall, &alone));
        assert!(white > 6000 && gap.worst <= 1, "{mode}: {white} white pixels, {} steps", gap.worst);
    }
}

#[test]
fn a_ball_looks_the_same_a_thousand_kilometres_from_the_origin() {
    let ball = |place: Vec3| {
        let camera = Camera::perspective(Vec3::Z * 2.0, Vec3::ZERO, 0.6f32.to_degrees(), [0.1, 10.0]);
        let mut builder = Builder::new(Scene { camera, ..Scene::default() });
        // Out there a float's steps are 6 cm, so these offsets exist only within the hierarchy.
        let site = builder.node(Builder::WORLD, place, Motion::Still);
        let plinth = builder.node(site, vec3(0.02, 0.01, 0.0), Motion::Still);
        let material = builder.material(Material::dielectric(Vec3::ONE, 0.5));
        builder.add_to(plinth, material, Shape::sphere(0.5, 24));
        builder.light(site, Light::point(vec3(0.71, 0.83, 1.3), Vec3::splat(4.0), 5.0));
        Job::new(Scene { camera_node: Some(site), ..builder.finish() }, 96, 96)
    };
    let [near, far] = [Vec3::ZERO, vec3(1e6, 0.0, 1e6)].map(ball);
    for (mode, without) in ROUTES {
        let [near, far] = [&near, &far].map(|job| job.without(without).render(mode));
        assert!(near[(56, 40)][0] > 100 && difference(&near, &far).worst <= 1, "{mode}");
    }
}

#[test]
fn fallbacks_place_the_edges_of_clipped_triangles_where_the_driver_does() {
    let job = Job::new(scene(standing(), [(road(), Vec4::ONE)]), 256, 144);
    let native = job.render("msaa4");
    assert!(count(&native, [255; 4]) > 5000);
    // One triangle on black looks the same in shifted passes, and when its coverage becomes opacity.
    for (mode, without) in [("msaa4+sample-mask=0xf", "sample-mask"), ("mixed4/1+modulate=rgba", "all")] {
        let gap = difference(&job.without(without).render(mode), &native);
        assert!(gap.outliers < 0.002, "{mode}: {} of the pixels differ", gap.outliers);
    }
}

#[test]
fn a_listed_sliver_that_is_clipped_has_the_right_depth() {
    let [on_road, alone] =
        [vec![(road(), Vec4::W), mat()], vec![mat()]].map(|shapes| Job::new(scene(standing(), shapes), 256, 144));
    for mode in ["csaa8", "area"] {
        let gap = difference(&on_road.render(mode), &alone.render(mode));
        assert!(gap.worst <= 1, "{mode}: {} steps", gap.worst);
    }
}

#[test]
fn listed_triangles_leave_no_crack_between_clipped_and_whole_ones() {
    // The strips share an edge that lies in front of the camera, and only the near one reaches behind it.
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..6 {
        let [left, right] = [-9.0, 9.0].map(|x| vec3(x, 0.0, -1.5 - rng.f32()));
        let near = polygon([left, right, vec3(0.0, 0.0, 30.0)]);
        let far = polygon([left, right, vec3(90.0, 0.0, -30.0), vec3(-90.0, 0.0, -30.0)]);
        let picture = Job::new(scene(standing(), [(near, Vec4::ONE), (far, Vec4::ONE)]), 256, 144).render("csaa16");
        assert!(picture.rows().skip(40).flatten().all(|pixel| pixel.0 == [255; 4]));
    }
}

#[test]
fn depth_resolves_keep_their_meaning_though_depth_is_reversed() {
    // In the middle pixel, a near half covers two samples of a far wall.
    let mut canvas = Canvas::new(3, 3, false);
    canvas.rectangle(Vec2::splat(-1.0), Vec2::splat(4.0), -2.0, unlit(RED));
    canvas.rectangle(Vec2::splat(-1.0), Vec2::new(1.5, 4.0), 2.0, unlit(RED));
    let job = canvas.job().view(View::Depth);
    for job in [job.without("depth-resolve"), job] {
        let row = |resolve: &str| {
            let picture = job.render(&format!("msaa4+depth-resolve={resolve}"));
            [0, 1, 2].map(|x| picture[(x, 1)][0])
        };
        let [near, _, far] = row("zero");
        assert!(near > far + 50, "nearer is brighter");
        assert_eq!([row("min"), row("max")], [[near, near, far], [near, far, far]]);
    }
}
