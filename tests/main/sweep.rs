//! Random modes, views, missing features and sizes, under validation.
//!
//! `SWEEP=2000` draws that many pictures in place of the quick slice, and `SWEEP_SEED` picks other ones.

use samplescope::features::Feature;
use samplescope::mode::View;
use strum::IntoEnumIterator;

use crate::random::random_mode;
use crate::rig::{Job, lesson};

/// Small scenes that between them have lights, cut-outs, blending, textures, patterns and stencil paths.
const SCENES: [&str; 6] =
    ["one-pixel", "post-depth-coverage", "alpha-patterns", "overrasterization", "centroid", "foliage"];

#[test]
fn random_combinations_draw_something_without_errors() {
    let number = |name, default| std::env::var(name).map_or(default, |text| text.parse::<u64>().unwrap());
    let (first, scenes) = (number("SWEEP_SEED", 0), SCENES.map(lesson));
    let mut failures = Vec::new();
    for seed in first..first + number("SWEEP", 60) {
        let mut rng = fastrand::Rng::with_seed(seed);
        // Modes that need a capture, or a pattern's own count, are refused for good reason; draw again.
        let (name, job, mode) = std::iter::repeat_with(|| {
            let (width, height) =
                [(1, 1), (rng.u32(1..9), rng.u32(1..9)), (701, 3), (rng.u32(33..80), rng.u32(25..50))]
                    [rng.usize(..6).min(3)];
            let scene = rng.usize(..SCENES.len());
            let removed =
                Vec::from_iter(Feature::iter().filter(|_| rng.u32(..5) == 0).map(|feature| feature.to_string()));
            let without = rng.choice(["", "all", &removed.join(",")]).unwrap().to_owned();
            let view = if rng.bool() { View::Picture } else { rng.choice(View::iter()).unwrap() };
            let job = Job { view, without, time: rng.f32() * 9.0, ..Job::new(scenes[scene].clone(), width, height) };
            (SCENES[scene], job, random_mode(&mut rng))
        })
        .find(|(_, job, mode)| job.try_plan(&mode.to_string()).is_ok())
        .unwrap();

        let what = format!(
            "seed {seed}: {name} --mode {mode} --view {} --size {}x{} --without '{}'",
            job.view, job.size.x, job.size.y, job.without
        );
        let Ok(picture) = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| job.render(&mode.to_string())))
        else {
            // The device may be lost, and then nothing more should be asked of it.
            failures.push(what);
            break;
        };
        // A mask or a table of zeros rightly leaves nothing, and a tiny picture may rightly be one colour.
        let may_be_plain = job.view != View::Picture
            || job.size.min_element() < 20
            || mode.to_string().contains("mask=")
            || mode.table.is_some();
        let plain = picture.pixels().all(|pixel| pixel == &picture[(0, 0)]);
        if picture.pixels().any(|pixel| pixel[3] != 255) || (plain && !may_be_plain) {
            failures.push(format!("blank: {what}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
