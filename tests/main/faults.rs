//! Faults that other renderers have shipped. Those of windows, resolves and `check` are tested with their subjects.

use glam::{Vec2, Vec3, Vec4};
use samplescope::features::{Feature, Route};
use samplescope::mode::View;
use samplescope::plan::Access;
use samplescope::scene::Material;

use crate::rig::{Canvas, GPU, Job, difference, lesson, unlit};

#[test]
fn every_count_works_with_only_one_and_four() {
    let job = Job::new(lesson("sample-locations"), 96, 54).without("all");
    let reference = job.render("accum128");
    let quality =
        ["none", "msaa2", "msaa4", "msaa8", "msaa16"].map(|mode| difference(&job.render(mode), &reference).psnr);
    assert!(quality.is_sorted_by(|fewer, more| fewer + 1.0 < *more), "{quality:?}");
}

#[test]
fn transient_attachments_work_without_lazy_memory() {
    let job = Job::new(lesson("sample-locations"), 64, 36).without("transient-memory");
    assert!(job.plan("msaa4+resolve=pass").picture.images.iter().any(|image| image.access == Access::Transient));
    assert!(difference(&job.render("msaa4+resolve=pass"), &job.render("msaa4+resolve=box")).worst <= 1);
}

#[test]
fn every_option_changes_the_pixels_that_it_should() {
    let rows = [
        (
            "sample-locations",
            "msaa4",
            "locations=ordered locations=2x2/scattered mfaa sample-mask=0x3 shader-mask=0x3 override-mask=0xf",
        ),
        ("mixed-samples", "mixed8/2", "reduce=truncate modulate=rgb modulate=alpha modulate=rgba"),
        (
            "sample-shading",
            "msaa4",
            "shading=0.5 shading=1 rate=2x2 rate=viewport rate=radial rate=radial+rate-via=image rate=radial+rate-via=density",
        ),
        ("centroid", "msaa4", "centroid"),
        (
            "foliage",
            "msaa4",
            "alpha=blend alpha=unsorted alpha=coverage alpha=sharp alpha=mask alpha=supersample rate=cutouts",
        ),
        ("foliage", "msaa4+alpha=blend", "alpha=unsorted"),
        ("alpha-patterns", "msaa4+alpha=coverage+pattern=nvidia", "pattern=apple pattern=amd pattern=qualcomm"),
        ("specular", "msaa4", "toksvig tonemap=off format=rgba8 format=rg11b10"),
    ];
    for (scene, base, edits) in rows {
        let job = Job::new(lesson(scene), 96, 54);
        let plain = job.render(base);
        for edit in edits.split(' ') {
            let mode = base.parse::<samplescope::mode::Mode>().unwrap().edited(edit).unwrap().to_string();
            assert!(difference(&job.render(&mode), &plain).worst >= 2, "{mode} looks like {base} on {scene}");
        }
    }
    // In a smaller picture its distant leaves vanish with any mips.
    let foliage = Job::new(lesson("foliage"), 320, 180);
    assert!(difference(&foliage.render("msaa4+coverage-mips"), &foliage.render("msaa4")).worst >= 2);
    let alpha = Job::new(lesson("alpha-patterns"), 96, 54).view(View::Alpha);
    assert!(
        difference(&alpha.render("msaa4+alpha=coverage"), &alpha.render("msaa4+alpha=coverage+alpha-to-one")).worst
            > 30
    );
}

#[test]
fn removing_one_feature_leaves_multisampling_as_it_was() {
    let job = Job::new(lesson("sample-locations"), 48, 27);
    let whole = job.render("msaa4");
    for feature in &GPU.caps.features {
        let job = job.without(&feature.to_string());
        assert!(job.plan("msaa4").route() == Route::Native && job.render("msaa4") == whole, "{feature}");
    }
}

#[test]
fn sample_shading_overrides_the_rate_and_says_so() {
    let mut canvas = Canvas::new(8, 8, false);
    canvas.rectangle(Vec2::ZERO, Vec2::splat(8.0), 0.0, unlit(Vec4::ONE));
    let job = canvas.job();
    assert!(job.view(View::Invocations).record("ssaa4+rate=2x2").iter().all(|&count| count >= 4));
    assert!(
        job.plan("ssaa4+rate=2x2")
            .decisions
            .iter()
            .any(|decision| decision.reason.contains("sample shading overrides"))
    );
}

#[test]
fn sizes_that_are_no_multiple_of_the_rate_tile_work() {
    let mut canvas = Canvas::new(131, 67, false);
    canvas.rectangle(Vec2::ZERO, Vec2::new(131.0, 67.0), 0.0, unlit(Vec4::ONE));
    let job = canvas.job().view(View::Rate);
    let rates = job.record("rate=radial");
    assert!(rates[33 * 131 + 65] == 1 && rates[67 * 131 - 1] >= 4 && !rates.contains(&0));
    let tile = job.plan("rate=radial").picture.rates.unwrap().tile;
    assert!(!GPU.caps.has(Feature::ShadingRate) || GPU.caps.rates.tile.is_none_or(|offered| offered == tile));
}

#[test]
fn a_prepass_leaves_no_fringes_round_cutouts() {
    let job = Job::new(lesson("foliage"), 96, 54);
    for alpha in ["test", "coverage", "sharp", "mask", "supersample"] {
        let gap = difference(
            &job.render(&format!("msaa4+alpha={alpha}")),
            &job.render(&format!("msaa4+prepass+alpha={alpha}")),
        );
        assert!(gap.outliers < 0.001, "{alpha}: {} of the pixels differ", gap.outliers);
    }
}

#[test]
fn centroid_inputs_stay_in_range_on_slivers() {
    // Across its width of a third of a pixel, this sliver's stripe coordinate runs from 0.05 to 0.95. Only a point
    // outside it can reach the red stripes on either side.
    let mut canvas = Canvas::new(16, 64, false);
    let striped = Material {
        pattern: samplescope::scene::Pattern::Stripes,
        pattern_color: Vec3::X,
        ..unlit(Vec4::new(0.0, 1.0, 0.0, 1.0))
    };
    let material = canvas.builder.material(striped);
    let mut across = [0.05, 0.95, 0.5].into_iter();
    let sliver =
        samplescope::scene::Shape::polygon([Vec2::new(-6.0, -32.0), Vec2::new(-5.625, -32.0), Vec2::new(6.0, 32.0)]);
    canvas.builder.add(material, sliver.map(|vertex| vertex.uv[0] = [across.next().unwrap(), 0.0]));
    let job = canvas.job();
    let has = |job: &Job, mode, channel: usize| job.render(mode).pixels().any(|pixel| pixel[channel] > 0);
    assert!(has(&job, "msaa4", 0));
    for job in [job.clone(), job.without("centroid")] {
        assert!(!has(&job, "msaa4+centroid", 0) && has(&job, "msaa4+centroid", 1));
    }
}

#[test]
fn quality_follows_theory() {
    let scores = |scene: &str, modes: &[&str]| {
        let job = Job::new(lesson(scene), 160, 90);
        let reference = job.render("accum64+resolve=tone");
        Vec::from_iter(modes.iter().map(|mode| difference(&job.render(mode), &reference).psnr))
    };
    for (scene, worst_first) in [
        ("coverage-storage", &["msaa4", "csaa16", "msaa16"][..]),
        ("foliage", &["msaa4+alpha=test", "msaa4+alpha=sharp"]),
        ("resolve", &["msaa8", "msaa8+resolve=tone"]),
    ] {
        let scores = scores(scene, worst_first);
        println!("{scene} {worst_first:?}: {scores:.1?} dB");
        assert!(scores.is_sorted_by(|worse, better| worse + 0.3 < *better), "{scene}: {scores:?}");
    }
}
