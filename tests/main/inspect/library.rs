//! Reports and loupes against the geometry that was drawn, and against the picture itself.

use glam::{UVec2, Vec2, Vec3, Vec4, vec2, vec3};
use image::RgbaImage;
use samplescope::gpu::{Commands, Instance, Region};
use samplescope::inspect::{Inspector, Loupe, PixelReport, Surface};
use samplescope::plan::{Request, plan};
use samplescope::render::{Content, Renderer, Shot};
use samplescope::scene::{Alpha, Material, Stencil};

use crate::rig::{Canvas, GPU, Job, device, difference, unlit};

struct Inspected {
    renderer: Renderer,
    commands: Commands,
    inspector: Inspector,
    picture: RgbaImage,
}

impl Inspected {
    fn new(job: &Job, mode: &str) -> Self {
        let plan = plan(Request { inspect: true, ..job.plan(mode).request }, &GPU.caps).unwrap();
        let device = device(&plan.needs);
        let mut renderer = Renderer::new(&Content::new(&device, job.scene.clone()).unwrap(), plan).unwrap();
        let mut commands = Commands::new(&device).unwrap();
        let picture = renderer.still(&mut commands, Shot::default()).unwrap();
        Self { renderer, commands, inspector: Inspector::new(&device).unwrap(), picture }
    }

    fn pixel(&mut self, point: Vec2) -> PixelReport {
        validated(self.inspector.pixel(&mut self.renderer, &mut self.commands, point))
    }

    fn loupe(&mut self, origin: u32, side: u32) -> Loupe {
        let region = Region { origin: UVec2::splat(origin), size: UVec2::splat(side) };
        validated(self.inspector.loupe(&mut self.renderer, &mut self.commands, region))
    }
}

fn validated<T>(result: anyhow::Result<T>) -> T {
    assert_eq!(Instance::take_validation_errors(), Vec::<String>::new());
    result.unwrap()
}

const RED: Vec4 = Vec4::new(1.0, 0.0, 0.0, 1.0);
const GREEN: Vec4 = Vec4::new(0.0, 1.0, 0.0, 1.0);

/// Covers an 8×8 picture.
fn backdrop(z: f32) -> [Vec3; 3] {
    [vec3(-1.0, -1.0, z), vec3(20.0, -1.0, z), vec3(-1.0, 20.0, z)]
}

/// Red where x + 2y < 11, over green.
fn slope() -> Job {
    let mut canvas = Canvas::new(8, 8, false);
    canvas.triangle([vec3(-5.0, 8.0, 0.5), vec3(15.0, -2.0, 0.5), vec3(-5.0, -2.0, 0.5)], unlit(RED));
    canvas.triangle(backdrop(0.0), unlit(GREEN));
    canvas.job()
}

#[test]
fn every_sample_has_the_colour_of_the_point_where_it_is_said_to_be() {
    let job = slope();
    let modes = ["none", "msaa4+locations=2x2/scattered", "msaa2+mfaa", "taa", "msaa4+taa2", "checkerboard", "accum40"];
    for mode in
        modes.into_iter().chain(["msaa4+scale=0.5", "scale=1.41", "mixed8/4+reduce=truncate", "msaa4+deferred=all"])
    {
        let mut inspected = Inspected::new(&job, mode);
        let loupe = inspected.loupe(1, 6);
        assert!(loupe.samples.len() >= 15, "{mode}");
        let side = |point: Vec2| point.x + 2.0 * point.y - 11.0;
        // Corners snap, to as little as a sixteenth of a rendered pixel.
        for sample in loupe.samples.iter().filter(|sample| side(sample.point).abs() > 0.15) {
            let expected = if side(sample.point) < 0.0 { RED } else { GREEN }.truncate();
            assert!(sample.color.is_none_or(|color| color == expected), "{mode}: {sample:?}");
            assert_eq!(sample.color.is_none(), mode.contains("truncate") && sample.index >= 4, "{mode}");
        }
        let [edge] = &loupe.edges[..] else { panic!("{mode}: {:?}", loupe.edges) };
        assert!(edge.visible && edge.ends.iter().all(|&end| side(end).abs() < 0.15), "{mode}: {edge:?}");
        assert_eq!(loupe.colors[6 + 2], inspected.picture.get_pixel(3, 2).0[..3], "{mode}");

        let report = inspected.pixel(vec2(4.5, 3.5));
        for sample in report.samples.iter().filter(|sample| sample.color.is_some() && sample.bit.is_some()) {
            let shows = report.fragments.iter().find(|fragment| fragment.visible >> sample.bit.unwrap() & 1 == 1);
            assert_eq!(
                sample.color,
                Some([RED, GREEN][shows.unwrap().instance as usize].truncate()),
                "{mode}: {report:?}"
            );
        }
    }
}

#[test]
fn inspecting_leaves_the_picture_as_it_was() {
    let job = slope();
    for mode in ["msaa4", "msaa4+rate=2x2", "mixed4/1+modulate=rgba", "csaa8", "area"] {
        let mut inspected = Inspected::new(&job, mode);
        let report = inspected.pixel(vec2(4.5, 3.5));
        assert_eq!(inspected.renderer.read(&mut inspected.commands).unwrap(), inspected.picture, "{mode}");
        assert!(difference(&inspected.picture, &job.render(mode)).worst <= 1, "{mode}");
        // The edge runs from the middle of the pixel's left side to its top right corner.
        let red = report.fragments.iter().find(|fragment| fragment.instance == 0).unwrap();
        assert!((red.area - 0.25).abs() < 1e-3, "{mode}: {}", red.area);
    }
}

#[test]
fn the_effective_rate_is_read_back_and_an_override_explained() {
    let job = slope();
    let says = |report: &PixelReport, words: &str| report.notes.iter().any(|note| note.contains(words));
    let mut coarse = Inspected::new(&job, "msaa4+rate=2x2");
    let (report, native) = (coarse.pixel(vec2(1.5, 1.5)), coarse.renderer.plan().picture.driver().rates.is_some());
    assert_eq!(report.fragments[0].rate, UVec2::splat(2));
    assert_eq!(report.fragments[0].invocations[0].shaded_at, Some(Vec2::ZERO), "the block's centre");
    assert_eq!((report.driver_rate, says(&report, "with the rate emulated")), (native.then_some(4), native));

    let report = Inspected::new(&job, "ssaa4+rate=2x2").pixel(vec2(1.5, 1.5));
    assert_eq!((report.fragments[0].rate, report.fragments[0].invocations.len()), (UVec2::ONE, 4));
    assert!(report.driver_rate.is_none_or(|pixels| pixels == 1) && says(&report, "sample shading overrides"));

    let mut tiled = Inspected::new(&Job { size: UVec2::splat(160), ..job }, "rate=radial");
    let [middle, corner] = [80.5, 0.5].map(|at| tiled.pixel(Vec2::splat(at)));
    assert!(middle.fragments[0].rate == UVec2::ONE && corner.fragments[0].rate.element_product() > 1);
    assert!(corner.driver_rate.is_none_or(|pixels| pixels == corner.fragments[0].rate.element_product()));
}

#[test]
fn masks_are_followed_through_the_shader_and_alpha_to_coverage() {
    let mut canvas = Canvas::new(8, 8, false);
    canvas.triangle(backdrop(0.0), unlit(GREEN));
    canvas.triangle(backdrop(0.5), Material { alpha: Alpha::Mask(0.75), ..unlit(RED.with_w(0.5)) });
    let job = canvas.job();
    let last = |mode: &str| {
        let mut report = Inspected::new(&job, mode).pixel(vec2(3.5, 3.5));
        let red = report.samples.iter().map(|sample| u32::from(sample.color.unwrap().x > 0.0) << sample.index).sum();
        let fragment = report.fragments.pop().unwrap();
        assert_eq!((fragment.written, fragment.visible), (Some(red), red), "{mode}");
        fragment
    };
    let tested = last("msaa4+sample-mask=0x7");
    assert_eq!(
        (tested.surface, tested.coverage, tested.after_depth, tested.after_shader),
        (Surface::CutOut, 7, Some(7), 0)
    );
    let blended = last("msaa4+alpha=blend+shader-mask=0x6");
    assert_eq!(
        (blended.surface, blended.after_depth, blended.after_shader, blended.written),
        (Surface::Blended, Some(15), 6, Some(6))
    );
    for mode in ["msaa4+alpha=coverage", "msaa16+alpha=coverage"] {
        let fragment = last(mode);
        assert!(
            fragment.after_depth == Some(fragment.coverage) && (1..fragment.coverage).contains(&fragment.visible),
            "{mode}"
        );
    }
}

#[test]
fn a_path_is_stencilled_and_then_covered() {
    let mut canvas = Canvas::new(8, 8, true);
    let toggle = Material { stencil: Stencil::Toggle, ..unlit(RED) };
    canvas.triangle(backdrop(0.0), toggle.clone());
    canvas.triangle([vec3(3.5, -9.0, 0.0), vec3(3.5, 19.0, 0.0), vec3(-9.0, 3.5, 0.0)], toggle);
    canvas.triangle(backdrop(0.0), Material { stencil: Stencil::Cover, ..unlit(RED) });
    let report = Inspected::new(&canvas.job(), "msaa4").pixel(vec2(3.5, 3.5));
    let masks = Vec::from_iter(report.fragments.iter().map(|fragment| (fragment.written.unwrap(), fragment.visible)));
    assert_eq!(masks, [(0xf, 0), (0x5, 0), (0xa, 0xa)]);
    assert!(report.samples.iter().all(|sample| sample.depth.is_none()));
}

#[test]
fn a_sliver_between_the_samples_is_outlined_and_counted() {
    let mut canvas = Canvas::new(8, 8, false);
    canvas.triangle([vec3(3.125, -9.0, 0.5), vec3(3.25, -9.0, 0.5), vec3(3.125, 19.0, 0.5)], unlit(RED));
    canvas.triangle([vec3(-9.0, 4.0, 0.75), vec3(19.0, 4.0, 0.75), vec3(4.0, 40.0, 0.75)], unlit(GREEN));
    let mut inspected = Inspected::new(&canvas.job(), "none");
    let report = inspected.pixel(vec2(3.5, 2.5));
    assert_eq!((report.fragment_count, report.missed_triangles), (0, 1));
    // The green triangle hides the lower half of its two long edges.
    let upright = Vec::from_iter(
        inspected.loupe(0, 8).edges.into_iter().filter(|edge| edge.ends[0].x > 3.0 && edge.ends[1].x > 3.0),
    );
    let middles =
        Vec::from_iter(upright.iter().map(|edge| (edge.visible, (edge.ends[0].y + edge.ends[1].y).round() / 2.0)));
    assert_eq!(middles, [(false, 6.0), (false, 6.0), (true, 2.0), (true, 2.0)]);
}

#[test]
fn of_very_many_fragments_the_first_and_the_visible_are_listed() {
    let mut canvas = Canvas::new(8, 8, true);
    (0..3000).for_each(|_| canvas.triangle(backdrop(0.0), unlit(GREEN)));
    canvas.triangle([vec3(3.5, -9.0, 0.0), vec3(3.5, 19.0, 0.0), vec3(-9.0, 3.5, 0.0)], unlit(RED));
    let mut inspected = Inspected::new(&canvas.job(), "msaa4");
    let report = inspected.pixel(vec2(3.5, 3.5));
    assert_eq!((report.fragment_count, report.invocations, report.fragments.len()), (3001, 3001, 66));
    let visible = report.fragments.iter().filter(|fragment| fragment.visible != 0);
    assert_eq!(Vec::from_iter(visible.map(|fragment| (fragment.id, fragment.visible))), [(3000, 0xa), (3001, 0x5)]);
    assert!(report.notes.iter().any(|note| note.contains("of 3001 fragments")));
    assert!(inspected.loupe(3, 1).notes[0].contains("too many triangles"));
}
