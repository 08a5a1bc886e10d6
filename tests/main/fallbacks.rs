//! Each fallback against the driver's own feature, on the tour's scenes.
//!
//! A row is compared only where the device has the feature, and the rest are named. NVIDIA's GPUs have them all. With
//! `--nocapture` it prints the table in `docs/fallbacks.md`.

use std::io::Write;

use image::RgbaImage;
use samplescope::features::{Feature, Route};
use samplescope::mode::View;

use crate::rig::{GPU, Job, difference, lesson};

/// The scene, the mode, the view, and the features to remove.
const ROWS: &[(&str, &str, View, &str)] = &[
    ("aliasing", "msaa2", View::Picture, "samples-2"),
    ("aliasing", "msaa8", View::Picture, "samples-8"),
    ("sample-locations", "msaa8", View::Masks, "samples-8"),
    ("courtyard", "msaa8", View::Picture, "samples-8"),
    ("sample-locations", "msaa4+locations=ordered", View::Picture, "sample-locations"),
    ("sample-locations", "msaa4+locations=2x2/scattered", View::Picture, "sample-locations"),
    ("sample-locations", "msaa4+locations=2x2/scattered", View::Masks, "sample-locations"),
    ("sample-locations", "msaa2+mfaa", View::Picture, "sample-locations"),
    ("mixed-samples", "mixed8/1", View::Picture, "mixed-samples"),
    ("mixed-samples", "mixed8/1+modulate=rgba", View::Picture, "mixed-samples"),
    ("mixed-samples", "mixed4/1+modulate=rgba+table=0.5,0.75,1,1", View::Picture, "mixed-samples"),
    ("mixed-samples", "mixed4/2+modulate=rgba", View::Picture, "mixed-samples"),
    ("mixed-samples", "mixed8/2+modulate=rgba", View::Picture, "mixed-samples"),
    ("mixed-samples", "mixed8/4", View::Picture, "mixed-samples"),
    ("mixed-samples", "mixed8/2+reduce=truncate", View::Picture, "mixed-samples"),
    ("post-depth-coverage", "mixed8/1+modulate=rgba", View::Picture, "mixed-samples"),
    ("overrasterization", "over16", View::Picture, "mixed-samples"),
    ("sample-shading", "ssaa4", View::Picture, "sample-shading"),
    ("sample-shading", "msaa8+shading=0.5", View::Picture, "sample-shading"),
    ("shading-rate", "msaa4+rate=2x2", View::Picture, "shading-rate"),
    ("shading-rate", "rate=4x4", View::Picture, "shading-rate"),
    ("shading-rate", "msaa4+rate=primitive", View::Picture, "shading-rate"),
    ("shading-rate", "rate=radial", View::Picture, "shading-rate"),
    ("shading-rate", "rate=primitive,radial+combine=min", View::Rate, "shading-rate"),
    ("shading-rate", "rate=content", View::Picture, "shading-rate"),
    ("shading-rate", "rate=viewport,radial+rate-via=image", View::Picture, "rate-image"),
    ("post-depth-coverage", "msaa4+post-depth", View::Masks, "post-depth-coverage"),
    ("post-depth-coverage", "msaa4+deferred=edges+post-depth", View::Picture, "post-depth-coverage"),
    ("coverage-to-color", "msaa4+coverage-to-color", View::Masks, "coverage-to-color"),
    ("coverage-to-color", "msaa4+coverage-to-color", View::Masks, "coverage-to-color,post-depth-coverage"),
    ("centroid", "msaa4+centroid", View::Picture, "centroid"),
    ("sample-mask", "msaa4+sample-mask=0x5", View::Picture, "sample-mask"),
    ("sample-mask", "msaa4+override-mask=0xf", View::Picture, "mask-override"),
    ("foliage", "msaa4+alpha=sharp", View::Picture, "alpha-to-coverage"),
    ("foliage", "msaa4+alpha=coverage+alpha-to-one", View::Alpha, "alpha-to-one"),
    ("resolve", "msaa4+depth-resolve=zero", View::Depth, "depth-resolve"),
    ("resolve", "msaa4+depth-resolve=min", View::Depth, "depth-resolve"),
];

/// An unfiltered pattern turns the last bit of a coordinate into a whole step of colour, and two triangles can tie in
/// depth. Either touches a pixel or two.
const MOST_OUTLIERS: f64 = 0.0005;

#[test]
fn fallbacks_match_the_native_picture() {
    let (mut skipped, mut failures) = (String::new(), Vec::new());
    for &(scene, mode, view, without) in ROWS {
        let job = Job::new(lesson(scene), 320, 180).view(view);
        let plan = job.plan(mode);
        if plan.route() != Route::Native {
            let lacking = plan.decisions.iter().filter(|decision| decision.route != Route::Native);
            let lacking = Vec::from_iter(lacking.map(|decision| decision.name.as_str())).join(", ");
            skipped += &format!("skipped {mode} on {scene}, {view}, without {without}: no native {lacking}\n");
            continue;
        }
        let (fallback, route) = (job.without(without), job.without(without).plan(mode).route());
        let (native, substitute) = (job.render(mode), fallback.render(mode));
        let gap = difference(&native, &substitute);
        let row = format!(
            "| `{without}` | `{scene}` | `{mode}` | {view} | {route} | {:.1} | {} | {:.3}% |",
            gap.psnr,
            gap.worst,
            100.0 * gap.outliers
        );
        println!("{row}");
        let close = match route {
            Route::Native => false,
            Route::Emulated => gap.outliers < MOST_OUTLIERS,
            Route::Approximated if view == View::Picture => is_about_as_good(&job, mode, &native, &substitute),
            Route::Approximated => gap.psnr > 30.0,
        };
        failures.extend((!close).then_some(row));
    }
    // Past the harness, which hides what a passing test prints.
    std::io::stderr().write_all(skipped.as_bytes()).unwrap();
    assert!(failures.is_empty(), "too far apart:\n{}", failures.join("\n"));
    let most_skipped = if GPU.caps.device.driver == "NVIDIA" { 0 } else { ROWS.len() - 5 };
    assert!(skipped.lines().count() <= most_skipped, "{skipped}");
}

/// Whether two pictures are within 3 dB of each other against a reference.
fn is_about_as_good(job: &Job, mode: &str, native: &RgbaImage, substitute: &RgbaImage) -> bool {
    let reference = job.render("accum64");
    let score = |picture: &RgbaImage| difference(picture, &reference).psnr;
    let (native, substitute, promised) = (score(native), score(substitute), job.plan(mode).counts().shaded as u32);
    println!("{mode} against the reference: native {native:.1} dB, fallback {substitute:.1} dB");
    if promised <= 1 {
        return (native - substitute).abs() < 3.0;
    }
    // The fallback keeps a fraction's promise exactly. A driver may shade more, and may then be better by any margin.
    let mut invocations = job.view(View::Invocations).record(mode);
    invocations.sort();
    let shades_more = invocations[invocations.len() / 2] > promised;
    let supersampled = score(&job.render(&format!("ssaa{promised}")));
    println!("ssaa{promised} scores {supersampled:.1} dB; the driver shades more than promised: {shades_more}");
    (supersampled - substitute).abs() < 3.0 && native > substitute - 3.0 && (shades_more || native < substitute + 3.0)
}

/// Only some drivers have this feature, NVIDIA's not among them, so both routes are also held to a resolve in a shader.
#[test]
fn rendering_to_single_sampled_matches_its_fallback() {
    let (job, mode) = (Job::new(lesson("resolve"), 320, 180), "msaa4+resolve=single-sampled");
    assert_eq!(job.plan(mode).route() == Route::Native, GPU.caps.has(Feature::RenderToSingleSampled));
    let (picture, fallback) = (job.render(mode), job.without("render-to-single-sampled").render(mode));
    assert!(difference(&picture, &fallback).outliers < MOST_OUTLIERS);
    assert!(difference(&fallback, &job.render("msaa4+resolve=box")).outliers < MOST_OUTLIERS);
}
