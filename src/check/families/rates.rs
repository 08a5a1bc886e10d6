//! Fragments of several pixels, and of parts of one.
//!
//! The shader stores its fragment's centre and size in each sample, which shows the rate that was really applied.

use std::collections::BTreeSet;

use super::prelude::*;
use super::shading;
use crate::check::attachments::tile_size;
use crate::check::experiment::Tiles;
use crate::check::scenes::WIDE_SIDE;
use crate::features::shading_rate::supersampling_code;
use crate::mode::Combiner::{self, Keep, Replace};
use crate::mode::Rate;

const RATE: Family = Family {
    section: "primsrast-fragment-shading-rate-combining",
    cases: Cases::EVERY_COUNT,
    needs: &[Feature::ShadingRate],
    offered: coarse,
    fault: Fault::FullRate,
    ..Family::USUAL
};

/// A function pointer cannot capture its combiner, so each combiner's family is spelled out by this.
macro_rules! by_combiner {
    ($name:literal, $rule:literal, $combiner:ident) => {
        Family {
            name: $name,
            rule: $rule,
            cases: Cases::Counts(&[1, 4]),
            offered: |caps, case| {
                let lacking = format_args!("exact {} combiner", Combiner::$combiner);
                per_primitive(caps, case).and(require(caps.rates.has_combiner(Combiner::$combiner), lacking))
            },
            fault: Fault::WrongCombiner,
            run: |runner, case, tally| combining(runner, case, tally, Combiner::$combiner),
            ..RATE
        }
    };
}

pub const FAMILIES: &[Family] = &[
    Family {
        name: "rate-pipeline",
        rule: "fragments have the pipeline's rate, clamped to a supported one, and coverage stays per sample",
        run: pipeline,
        ..RATE
    },
    Family {
        name: "rate-primitive",
        rule: "fragments have their triangle's rate, clamped to a supported one, and coverage stays per sample",
        offered: per_primitive,
        run: primitive,
        ..RATE
    },
    Family {
        name: "rate-attachment",
        rule: "fragments have their tile's rate, clamped to a supported one, and coverage stays per sample",
        offered: |caps, case| {
            require(caps.rates.tile.is_some(), "attachmentFragmentShadingRate").and(coarse(caps, case))
        },
        run: attachment,
        ..RATE
    },
    by_combiner!("rate-keep", "the KEEP combiner gives the first of two rates", Keep),
    by_combiner!("rate-replace", "the REPLACE combiner gives the second of two rates", Replace),
    by_combiner!("rate-min", "the MIN combiner gives the lesser width and the lesser height", Min),
    by_combiner!("rate-max", "the MAX combiner gives the greater width and the greater height", Max),
    by_combiner!("rate-mul", "the MUL combiner multiplies widths and heights", Mul),
    Family {
        name: "rate-sample-shading",
        rule: "under sample shading no fragment is larger than a pixel, whatever the rate",
        cases: Cases::MULTISAMPLED,
        needs: &[Feature::ShadingRate, Feature::SampleShading],
        fault: Fault::NoSampleShading,
        run: cancelled,
        ..RATE
    },
    Family {
        name: "rate-enums",
        rule: "a supersampling rate gives a covered pixel that many invocations, up to the sample count and the limit",
        cases: Cases::MULTISAMPLED,
        needs: &[Feature::ShadingRate, Feature::RateEnums],
        offered: |caps, case| require(caps.rates.primitive, "primitiveFragmentShadingRate").and(with_color(caps, case)),
        run: supersampling,
        ..RATE
    },
    Family {
        name: "rate-image",
        rule: "fragments have the palette's rate for their tile, unless that reaches shadingRateMaxCoarseSamples",
        section: "primsrast-shading-rate-image",
        // From 8× on, every coarse rate can reach the limit, and nothing is promised.
        cases: Cases::Counts(&[1, 2, 4]),
        needs: &[Feature::RateImage],
        offered: with_color,
        run: palette,
        ..RATE
    },
    Family {
        name: "density-map",
        rule: "a fragment is no larger than the map allows, and one that is wholly covered writes all of its pixels",
        section: "fragmentdensitymapops",
        cases: Cases::Counts(&[1, 2, 4, 8]),
        needs: &[Feature::DensityMap],
        offered: with_color,
        standard_locations: false,
        fault: Fault::LostSample,
        run: density,
    },
];

fn supported(caps: &Caps, case: Case) -> Vec<Rate> {
    caps.rates.rates.get(&case.samples).cloned().unwrap_or_default()
}

fn coarse(caps: &Caps, case: Case) -> Offer {
    let any = supported(caps, case).iter().any(|&rate| rate != Rate::FULL);
    require(any, format_args!("coarse rate at {}×", case.samples)).and(with_color(caps, case))
}

fn per_primitive(caps: &Caps, case: Case) -> Offer {
    require(caps.rates.primitive, "primitiveFragmentShadingRate").and(coarse(caps, case))
}

/// What a rate may become: of the supported ones that fit in it, upright or if the driver likes turned, the largest
/// and then the squarest.
fn clamped(asked: Rate, supported: &[Rate]) -> Vec<Rate> {
    if supported.contains(&asked) {
        return vec![asked];
    }
    let fits = |rate: &Rate, room: Rate| rate.0 <= room.0 && rate.1 <= room.1;
    let merit = |rate: &Rate| (rate.0 * rate.1, std::cmp::Reverse(rate.0 + rate.1));
    let mut allowed = Vec::new();
    for other_room in [asked, Rate(asked.1, asked.0)] {
        let fitting = supported.iter().filter(|rate| fits(rate, asked) || fits(rate, other_room));
        let best = fitting.clone().map(merit).max();
        let new = Vec::from_iter(fitting.filter(|rate| Some(merit(rate)) == best && !allowed.contains(*rate)));
        allowed.extend(new);
    }
    allowed
}

fn wide_job(case: Case, primitive_rate: Rate, rate: Option<(Rate, [Combiner; 2])>) -> Experiment {
    let triangle = Triangle { rate: primitive_rate.code(), ..scenes::wide() };
    Experiment {
        side: WIDE_SIDE,
        ..Experiment::new(case.samples, [Draw { rate, ..Draw::new(&[triangle], Probe::Rate) }])
    }
}

/// Runs an experiment of the wide triangle. Each covered sample must come from the fragment around it, of an allowed size.
/// Returns the sizes seen.
fn expect_rates(
    runner: &mut Runner,
    tally: &mut Tally,
    experiment: Experiment,
    allowed: impl Fn(UVec2) -> Vec<Rate>,
) -> Result<Vec<String>> {
    let (positions, triangle) = (Positions::standard(experiment.samples), scenes::wide());
    let mut sizes = BTreeSet::new();
    let observed = runner.run(experiment)?;
    for pixel in model::pixels(0..WIDE_SIDE) {
        let (allowed, coverage) = (allowed(pixel), positions.coverage(&triangle, pixel));
        for sample in 0..positions.samples() {
            let (place, stored) = (Place::Sample(pixel, sample), observed.color.at(pixel, sample));
            if coverage >> sample & 1 == 0 {
                tally.near(place, BACKGROUND, stored, 0.0);
                continue;
            }
            let [x, y, width, height] = stored;
            sizes.insert((width as u32, height as u32));
            let centre = |rate: &Rate| {
                let size = UVec2::new(rate.0, rate.1);
                (pixel / size * size).as_vec2() + size.as_vec2() / 2.0
            };
            let matches =
                |rate: &Rate| [width, height] == [rate.0 as f32, rate.1 as f32] && centre(rate) == glam::vec2(x, y);
            tally.expect(place, allowed.iter().any(matches), || {
                let options = Vec::from_iter(allowed.iter().map(|rate| format!("{rate} centred on {}", centre(rate))));
                (options.join(" or "), format!("{width}x{height} centred on [{x}, {y}]"))
            });
        }
    }
    Ok(sizes.into_iter().map(|(width, height)| Rate(width, height).to_string()).collect())
}

/// The rate of the tile that a pixel is in.
fn tiled(caps: &Caps, tiles: &Tiles, rates: &[Rate]) -> Result<impl Fn(UVec2) -> Rate + use<>> {
    let (tile, rates) = (tile_size(caps, tiles)?, rates.to_vec());
    Ok(move |pixel: UVec2| rates[Tiles::index(pixel / tile, rates.len())])
}

fn each_rate(runner: &mut Runner, case: Case, tally: &mut Tally, experiment: impl Fn(Rate) -> Experiment) -> Fact {
    let supported = supported(&runner.caps, case);
    for rate in Rate::ALL {
        tally.about(format_args!("fragment when {rate} is asked for"));
        let allowed = clamped(rate, &supported);
        expect_rates(runner, tally, experiment(rate), |_| allowed.clone())?;
    }
    Ok(None)
}

fn pipeline(runner: &mut Runner, case: Case, tally: &mut Tally) -> Fact {
    each_rate(runner, case, tally, |rate| wide_job(case, Rate::FULL, Some((rate, [Keep; 2]))))
}

fn primitive(runner: &mut Runner, case: Case, tally: &mut Tally) -> Fact {
    each_rate(runner, case, tally, |rate| wide_job(case, rate, Some((Rate::FULL, [Replace, Keep]))))
}

fn attachment(runner: &mut Runner, case: Case, tally: &mut Tally) -> Fact {
    let (supported, tiles) = (supported(&runner.caps, case), Tiles::Attachment(Rate::ALL.to_vec()));
    let asked = tiled(&runner.caps, &tiles, &Rate::ALL)?;
    let experiment =
        Experiment { tiles: Some(tiles), ..wide_job(case, Rate::FULL, Some((Rate::FULL, [Keep, Replace]))) };
    tally.about("fragment");
    expect_rates(runner, tally, experiment, |pixel| clamped(asked(pixel), &supported))?;
    Ok(None)
}

/// Uses the combiner in each of its two places. Every input is a supported rate, since a driver may clamp inputs or not.
fn combining(runner: &mut Runner, case: Case, tally: &mut Tally, combiner: Combiner) -> Fact {
    /// Every device has it at 1× and 4×.
    const FIRST: Rate = Rate(2, 1);
    let supported = supported(&runner.caps, case);
    let allowed = |second: Rate| {
        let combined = match combiner {
            Keep => FIRST,
            Replace => second,
            Combiner::Min => Rate(FIRST.0.min(second.0), FIRST.1.min(second.1)),
            Combiner::Max => Rate(FIRST.0.max(second.0), FIRST.1.max(second.1)),
            Combiner::Mul => Rate(FIRST.0 * second.0, FIRST.1 * second.1),
        };
        clamped(combined, &supported)
    };
    for &second in &supported {
        tally.about(format_args!("fragment from the pipeline's {FIRST} and the triangle's {second}"));
        let allowed = allowed(second);
        expect_rates(runner, tally, wide_job(case, second, Some((FIRST, [combiner, Keep]))), |_| allowed.clone())?;
    }
    if runner.caps.rates.tile.is_some() {
        let tiles = Tiles::Attachment(supported.clone());
        let second = tiled(&runner.caps, &tiles, &supported)?;
        let experiment =
            Experiment { tiles: Some(tiles), ..wide_job(case, Rate::FULL, Some((FIRST, [Keep, combiner]))) };
        tally.about(format_args!("fragment from the pipeline's {FIRST} and the tile's rate"));
        expect_rates(runner, tally, experiment, |pixel| allowed(second(pixel)))?;
    }
    Ok(None)
}

fn cancelled(runner: &mut Runner, case: Case, tally: &mut Tally) -> Fact {
    let mut experiment = wide_job(case, Rate::FULL, Some((Rate(2, 2), [Keep; 2])));
    experiment.draws[0].min_shading = Some(1.0);
    let (positions, triangle, observed) = (Positions::standard(case.samples), scenes::wide(), runner.run(experiment)?);
    let covered = |&(pixel, sample): &(UVec2, u32)| triangle.covers(positions.point(pixel, sample));
    let mut reported = BTreeSet::new();
    // With NVIDIA's enums, the codes for several invocations per pixel mean 1×1 too.
    let enums = runner.enabled.contains(&Feature::RateEnums);
    let is_full_rate =
        |code: u32| code == 0 || enums && (supersampling_code(2)..=supersampling_code(16)).contains(&code);
    for (pixel, sample) in model::samples(0..WIDE_SIDE, case.samples).filter(covered) {
        let [x, y, width, height] = observed.color.at(pixel, sample);
        let (place, code) = (Place::Sample(pixel, sample), Rate((width as u32).max(1), (height as u32).max(1)).code());
        tally.about("the pixel whose invocation shaded it");
        tally.near(place, pixel.as_vec2().into(), [x.floor(), y.floor()], 0.0);
        tally.about("gl_ShadingRateEXT");
        tally.expect(place, is_full_rate(code), || ("a code for 1x1".into(), code.to_string()));
        reported.insert(code.to_string());
    }
    Ok(Some(format!("gl_ShadingRateEXT reads {}", Vec::from_iter(reported).join(" "))))
}

fn supersampling(runner: &mut Runner, case: Case, tally: &mut Tally) -> Fact {
    let mut counts = Vec::new();
    for asked in [2, 4, 8, 16] {
        let triangle = Triangle { rate: supersampling_code(asked), ..scenes::shapes()[0] };
        let rate = Some((Rate::FULL, [Replace, Keep]));
        let draw = Draw { rate, rate_enums: true, ..Draw::new(&[triangle], Probe::Centre) };
        let observed = runner.run(Experiment::new(case.samples, [draw]))?;
        tally.about(format_args!("invocations when {asked} are asked for"));
        let least = asked.min(case.samples).min(runner.caps.rates.most_invocations);
        counts.push(shading::expect_invocations(tally, &observed, &triangle, case.samples, least).to_string());
    }
    Ok(Some(format!("invocations when 2, 4, 8 and 16 are asked for: {}", counts.join(" "))))
}

fn palette(runner: &mut Runner, case: Case, tally: &mut Tally) -> Fact {
    let properties: ash::vk::PhysicalDeviceShadingRateImagePropertiesNV = runner.adapter().properties();
    let tiles = Tiles::Palette(Rate::ALL.to_vec());
    let asked = tiled(&runner.caps, &tiles, &Rate::ALL)?;
    let mut experiment = Experiment { tiles: Some(tiles), ..wide_job(case, Rate::FULL, None) };
    experiment.draws[0].probe = Probe::ImageRate;
    let samples = |rate: &Rate| rate.0 * rate.1 * case.samples;
    let limit = properties.shading_rate_max_coarse_samples;
    tally.about("fragment");
    // The specification lets a driver shrink fragments to keep within the limit, and does not say by how much.
    let sizes = expect_rates(runner, tally, experiment, |pixel| match asked(pixel) {
        rate if samples(&rate) < limit => vec![rate],
        rate => Rate::ALL.into_iter().filter(|smaller| samples(smaller) <= samples(&rate).min(limit)).collect(),
    })?;
    Ok(Some(format!("with every rate in the palette, fragments are {}", sizes.join(" "))))
}

fn density(runner: &mut Runner, case: Case, tally: &mut Tally) -> Fact {
    let experiment = Experiment::new(case.samples, [Draw::new(&[scenes::everywhere(WHITE)], Probe::Density)]);
    let observed = runner.run(Experiment { side: WIDE_SIDE, tiles: Some(Tiles::HalfDensity), ..experiment })?;
    let mut sizes = BTreeSet::new();
    tally.about("fragment");
    for (pixel, sample) in model::samples(0..WIDE_SIDE, case.samples) {
        let [.., width, height] = observed.color.at(pixel, sample);
        let size = format!("{width}x{height}");
        let holds = (1.0..=4.0).contains(&(width * height));
        tally.expect(Place::Sample(pixel, sample), holds, || ("one to four pixels".into(), size.clone()));
        sizes.insert(size);
    }
    Ok(Some(format!("fragments at half density: {}", Vec::from_iter(sizes).join(" "))))
}

#[test]
fn rates_clamp_as_the_specification_says() {
    let supported = [Rate(1, 1), Rate(1, 2), Rate(2, 1), Rate(2, 2), Rate(2, 4)];
    assert_eq!(clamped(Rate(2, 1), &supported), [Rate(2, 1)]);
    assert_eq!(clamped(Rate(4, 4), &supported), [Rate(2, 4)]);
    assert_eq!(clamped(Rate(4, 2), &supported), [Rate(2, 2), Rate(2, 4)]);
    assert_eq!(clamped(Rate(2, 2), &supported[..3]), [Rate(1, 2), Rate(2, 1)]);
}
