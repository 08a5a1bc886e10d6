//! Each fallback against the driver's own feature, on the tour's scenes.
//!
//! A row is compared only where the device has the feature, so this needs a GPU to cover them all. With
//! `--nocapture` it prints the table in `docs/fallbacks.md`.

use samplescope::features::Route;
use samplescope::mode::View;

use crate::rig::{Job, difference, lesson};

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
    ("resolve", "msaa4+resolve=single-sampled", View::Picture, "render-to-single-sampled"),
    ("resolve", "msaa4+depth-resolve=zero", View::Depth, "depth-resolve"),
    ("resolve", "msaa4+depth-resolve=min", View::Depth, "depth-resolve"),
];

#[test]
fn fallbacks_match_the_native_picture() {
    let (mut compared, mut failures) = (0, Vec::new());
    for &(scene, mode, view, without) in ROWS {
        let job = Job::new(lesson(scene), 320, 180).view(view);
        if job.plan(mode).route() != Route::Native {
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
        // An unfiltered pattern turns the last bit of a coordinate into a whole step of colour, and two triangles
        // can tie in depth. Either touches a pixel or two.
        let close = match route {
            Route::Native => false,
            Route::Emulated => gap.outliers < 0.0005,
            // It may differ, but it must be about as good.
            Route::Approximated if view == View::Picture => {
                let reference = job.render("accum64");
                // A driver may shade more than a fraction promises, so there the measure is the promise.
                let native = if mode == "msaa8+shading=0.5" { job.render("ssaa4") } else { native };
                (difference(&native, &reference).psnr - difference(&substitute, &reference).psnr).abs() < 3.0
            }
            Route::Approximated => gap.psnr > 30.0,
        };
        failures.extend((!close).then_some(row));
        compared += 1;
    }
    assert!(failures.is_empty() && compared >= 5, "{compared} compared; too far apart:\n{}", failures.join("\n"));
}
