//! Seeded properties of modes and plans, against the saved devices in `tests/caps` and weakened copies of them.
//!
//! `SAMPLESCOPE_FUZZ=100` runs a hundred times as many cases.

pub mod devices;
mod language;
mod offered;

use std::collections::BTreeSet;

use fastrand::Rng;
use glam::UVec2;
use strum::IntoEnumIterator;

use crate::random::random_mode;
use devices::{DEVICES, saved, weakened};
use samplescope::caps::{Caps, Format};
use samplescope::explain::explain;
use samplescope::features::{Feature, Route};
use samplescope::mode::{self, EXAMPLES, View};
use samplescope::plan::{Access, Drawing, Inspection, ListRule, Plan, Raster, Request, Traits, plan};
use samplescope::quirks::Quirk;

/// A generator for each case, so that one case can be run again alone.
fn cases(usual: u64) -> impl Iterator<Item = Rng> {
    let times = std::env::var("SAMPLESCOPE_FUZZ").map_or(1, |times| times.parse().unwrap());
    (0..usual * times).map(Rng::with_seed)
}

fn random_request(rng: &mut Rng) -> Request {
    let flat = rng.u32(..4) == 0;
    let content = Traits {
        flat,
        stencil: flat && rng.bool(),
        tone_mapped: rng.bool(),
        alpha: rng.bool(),
        textured: rng.bool(),
        lights: [0, 1, 500][rng.usize(..3)],
        ..Traits::default()
    };
    let view = if rng.bool() { View::Picture } else { rng.choice(View::iter()).unwrap() };
    let size = UVec2::new(rng.u32(1..200), rng.u32(1..200));
    Request { view, inspect: rng.bool(), ..Request::new(random_mode(rng), size, content) }
}

fn random_device(rng: &mut Rng) -> Caps {
    let caps = &DEVICES[rng.usize(..DEVICES.len())];
    if rng.bool() { caps.clone() } else { weakened(caps, rng) }
}

fn plain(mode: &str, content: Traits) -> Request {
    Request::new(mode.parse().unwrap(), UVec2::new(320, 180), content)
}

fn drawings(plan: &Plan) -> impl Iterator<Item = &Drawing> {
    let inspection = plan.inspection.iter().flat_map(Inspection::iter);
    [&plan.picture].into_iter().chain(&plan.motion).chain(&plan.probe).chain(inspection)
}

fn label(request: &Request, caps: &Caps) -> String {
    let Request { mode, view, inspect, content, size, .. } = request;
    format!("{mode}, {view}, {size}, inspect {inspect}, {content:?} on {} with {:?}", caps.device.name, caps.features)
}

/// Plans a request that must be accepted, and checks that it asks nothing of the device that it lacks.
fn checked(request: &Request, caps: &Caps) -> Plan {
    let planned = plan(request.clone(), caps).map_err(|error| error.0);
    let verdict =
        planned.and_then(|plan| offered::check(&plan, caps).map(|()| plan).map_err(|error| format!("{error:#}")));
    verdict.unwrap_or_else(|error| panic!("{error}\n{}", label(request, caps)))
}

#[test]
fn every_example_is_planned_on_every_device() {
    for (caps, mode) in DEVICES.iter().flat_map(|caps| EXAMPLES.iter().map(move |mode| (caps, mode))) {
        checked(&plain(mode, Traits { alpha: true, ..Traits::default() }), caps);
    }
}

#[test]
fn plans_use_only_what_is_offered() {
    let mut used = BTreeSet::new();
    for mut rng in cases(4000) {
        let (request, caps) = (random_request(&mut rng), random_device(&mut rng));
        used.extend(checked(&request, &caps).needs);
    }
    // Few random requests meet all the conditions of these.
    for (mode, device) in [("msaa4+rate=cutouts", "nvidia-h200"), ("msaa4+resolve=single-sampled", "lavapipe-26")] {
        used.extend(checked(&plain(mode, Traits { alpha: true, ..Traits::default() }), &saved(device)).needs);
    }
    // The rest are only reported, or need nothing enabled; so no native path went unchecked.
    let unused = Vec::from_iter(Feature::iter().filter(|feature| !used.contains(feature)));
    let expected = [Feature::Attachmentless, Feature::CoverageStorage, Feature::DensityMap2, Feature::TransientMemory];
    assert!(unused.iter().all(|feature| expected.contains(feature)), "{unused:?}");
}

#[test]
fn a_plan_for_one_device_fails_the_check_on_a_weaker_one() {
    let (nvidia, content) = (saved("nvidia-h200"), Traits { alpha: true, ..Traits::default() });
    let modes = ["msaa8", "ssaa4", "mixed4/1", "msaa4+locations=ordered", "msaa4+post-depth", "rate=2x2"];
    for mode in modes.into_iter().chain(["msaa4+coverage-to-color", "msaa4+override-mask=0xf"]) {
        let mut plan = checked(&plain(mode, content), &nvidia);
        // Even if it hides what it needs.
        plan.needs.clear();
        assert!(offered::check(&plan, &saved("swiftshader")).is_err(), "{mode}");
    }
}

#[test]
fn every_plan_can_be_explained() {
    let random = cases(300).map(|mut rng| (random_request(&mut rng), random_device(&mut rng)));
    let nvidia = saved("nvidia-h200");
    for (request, caps) in random.chain(EXAMPLES.iter().map(|mode| (plain(mode, Traits::default()), nvidia.clone()))) {
        let sections = explain(&plan(request.clone(), &caps).unwrap(), &caps);
        for row in sections.iter().flat_map(|section| &section.rows) {
            let leaks = ["0x0000", "0x7f", "PhantomData", "s_type", "sType", "p_"].iter().any(|debris| {
                row.value.lines().any(|line| line.starts_with(debris) || line.contains(&format!(" {debris}")))
            });
            assert!(!leaks && !row.value.is_empty(), "{row:?}\n{}", label(&request, &caps));
        }
    }
}

#[test]
fn removing_a_feature_leaves_the_modes_that_do_not_need_it() {
    for mut rng in cases(400) {
        let (request, caps) = (random_request(&mut rng), random_device(&mut rng));
        let before = plan(request.clone(), &caps).unwrap();
        let has_count = |count: u32| {
            let mut native = drawings(&before).filter(|drawing| drawing.is_native());
            native.any(|drawing| drawing.samples() == count || drawing.colors() == count)
        };
        for &feature in &caps.features {
            let fewer = caps.without([feature]);
            // `adaptive` is defined by the counts that the device has.
            let chooses_count = request.mode.base == mode::Base::Adaptive && feature == Feature::Samples8;
            if before.needs.is_subset(&fewer.features)
                && !feature.sample_count().is_some_and(has_count)
                && !chooses_count
            {
                let after = plan(request.clone(), &fewer).unwrap();
                // A reason may change from "something is in the way" to "the driver lacks it".
                let same =
                    after.route() == before.route() && Plan { decisions: before.decisions.clone(), ..after } == before;
                assert!(same, "without {feature}: {}", label(&request, &caps));
            }
        }
    }
}

#[test]
fn a_mixed_pass_gets_neither_an_impossible_depth_image_nor_a_resolve() {
    let nvidia = saved("nvidia-h200");
    let (deep, flat) = (Traits::default(), Traits { flat: true, ..Traits::default() });
    let route = |mode: &str, content: Traits| checked(&plain(mode, content), &nvidia).route();
    assert_eq!([route("mixed16/1", deep), route("mixed16/1", flat)], [Route::Emulated, Route::Native]);
    let mixed = checked(&plain("mixed8/2", deep), &nvidia);
    assert_eq!((mixed.route(), mixed.picture.driver().resolve), (Route::Native, None));
}

#[test]
fn only_nvidia_emulates_a_mixed_pass_that_is_more_than_plain_shading() {
    for option in ["centroid", "prepass", "sample-mask=0x3", "shader-mask=0x3", "alpha=coverage"] {
        let request = plain(&format!("mixed4/2+reduce=truncate+{option}"), Traits { alpha: true, ..Traits::default() });
        let is_native = |device: &str| checked(&request, &saved(device)).picture.is_native();
        assert!(is_native("radv-navi21") && !is_native("nvidia-h200"), "{option}");
    }
}

#[test]
fn each_workaround_touches_only_its_own_drivers() {
    let names =
        ["lavapipe-22", "lavapipe-26", "minimum", "nvidia-h200", "portability", "radv-navi21", "swiftshader", "tiler"];
    let affected =
        |quirk: Quirk| Vec::from_iter(names.into_iter().filter(|name| quirk.affects(&saved(name).device))).join(" ");
    assert_eq!(
        Vec::from_iter(Quirk::iter().map(affected)),
        ["nvidia-h200", "portability", "lavapipe-22 lavapipe-26 swiftshader", "lavapipe-22", "lavapipe-26"]
    );
}

#[test]
fn a_merge_or_an_override_is_listed_when_something_else_forces_a_fallback() {
    let nvidia = saved("nvidia-h200");
    for mode in ["msaa16+override-mask=0xff", "mixed8/1+locations=2x2/rotated"] {
        assert_eq!(checked(&plain(mode, Traits::default()), &nvidia).picture.raster, Raster::Listed(ListRule::Merge));
    }
}

#[test]
fn a_format_that_cannot_be_drawn_to_is_replaced_and_says_so() {
    let plan = checked(&plain("format=rg11b10", Traits::default()), &saved("minimum"));
    assert_eq!((plan.route(), plan.picture.format), (Route::Approximated, Format::Rgba16f));
}

#[test]
fn sample_shading_overrides_a_rate_and_says_so() {
    for caps in DEVICES.iter() {
        let plan = checked(&plain("ssaa4+rate=2x2", Traits::default()), caps);
        assert_eq!(plan.counts().shaded, 4.0);
        assert!(plan.decisions.iter().any(|decision| decision.reason.contains("overrides the shading rate")));
    }
}

#[test]
fn an_emulated_rate_is_the_coarsest_that_a_saved_gpu_allows() {
    for (samples, rate) in [1, 2, 4, 8, 16].into_iter().flat_map(|samples| mode::Rate::ALL.map(|rate| (samples, rate)))
    {
        let listed = DEVICES.iter().filter_map(|caps| caps.rates.rates.get(&samples)).flatten();
        let fitting = listed.filter(|listed| listed.0 <= rate.0 && listed.1 <= rate.1);
        let pixels = fitting.map(|listed| listed.0 * listed.1).max().unwrap();
        let base = if samples == 1 { "none".to_owned() } else { format!("msaa{samples}") };
        let plan = checked(&plain(&format!("{base}+rate={rate}"), Traits::default()), &saved("lavapipe-26"));
        assert_eq!(plan.counts().shaded, 1.0 / pixels as f32, "{rate} at {samples}");
        assert_eq!(plan.reason().contains("no known GPU"), pixels != rate.0 * rate.1, "{}", plan.reason());
    }
}

#[test]
fn the_bytes_in_hardware_include_the_g_buffer() {
    let bytes = |mode: &str| checked(&plain(mode, Traits::default()), &saved("nvidia-h200")).native_bytes_per_pixel();
    assert_eq!(
        ["msaa4", "msaa4+deferred=all", "msaa4+deferred=edges+coverage-to-color"].map(bytes),
        [48.0, 80.0, 88.0]
    );
}

#[test]
fn moltenvk_alone_keeps_the_samples_of_a_picture_drawn_in_bands() {
    let has_transients = |device: &str, side: u32| {
        let plan = checked(&Request { size: UVec2::splat(side), ..plain("msaa4", Traits::default()) }, &saved(device));
        plan.picture.images.iter().any(|image| image.access == Access::Transient)
    };
    assert!(!has_transients("portability", 3000));
    assert!(has_transients("portability", 2000) && has_transients("nvidia-h200", 3000));
}

#[test]
fn what_is_too_large_is_refused_with_the_limit() {
    let refusal = |mode: &str, side: u32| {
        plan(Request { size: UVec2::splat(side), ..plain(mode, Traits::default()) }, &saved("swiftshader"))
            .unwrap_err()
            .0
    };
    assert!(refusal("scale=4", 4096).contains("from 1 to 8192"));
    assert!(refusal("none", u32::MAX).contains("from 1 to 8192"));
    assert!(refusal("msaa4", 8192).contains("use a smaller size"));
}
