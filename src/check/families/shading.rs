//! How often the fragment shader runs, and where its inputs are evaluated.

use glam::Vec2;

use super::prelude::*;
use super::{locations, masks};

/// In pixels: a quarter of the distance between two positions that the model can tell apart.
const TOLERANCE: f32 = 0.25 / PIXEL as f32;

const INTERPOLATION: Family = Family {
    section: "shaders-interpolation-decorations",
    needs: &[Feature::SampleShading],
    offered: rasterizes,
    fault: Fault::AtCentre,
    ..Family::USUAL
};

const FUNCTION: Family = Family { offered: with_functions, ..INTERPOLATION };

pub const FAMILIES: &[Family] = &[
    Family {
        name: "centroid",
        rule: "a centroid input is evaluated inside both the pixel and the triangle",
        needs: &[Feature::Centroid],
        run: |runner, case, tally| centroid(runner, case, tally, Probe::Centroid),
        ..INTERPOLATION
    },
    Family {
        name: "interpolate-at-centroid",
        rule: "interpolateAtCentroid evaluates inside both the pixel and the triangle",
        run: |runner, case, tally| centroid(runner, case, tally, Probe::AtCentroid),
        ..FUNCTION
    },
    Family {
        name: "interpolate-at-offset",
        rule: "interpolateAtOffset evaluates at that offset from the pixel's centre",
        run: at_offset,
        ..FUNCTION
    },
    Family {
        name: "interpolate-at-sample",
        rule: "interpolateAtSample evaluates at that sample",
        run: |runner, case, tally| at_samples(runner, case, tally, Probe::AtSample, None),
        ..FUNCTION
    },
    Family {
        name: "sample-input",
        rule: "a sample input is evaluated at the sample being shaded, and each covered sample is shaded",
        run: |runner, case, tally| at_samples(runner, case, tally, Probe::SampleInput, None),
        ..INTERPOLATION
    },
    Family {
        name: "locations-input",
        rule: "a sample input is evaluated at the sample's custom location",
        needs: &[Feature::SampleShading, Feature::SampleLocations],
        offered: |caps, case| locations::movable(caps, case).and(rasterizes(caps, case)),
        standard_locations: false,
        run: |runner, case, tally| {
            let custom = locations::scattered(&runner.caps, case, 35);
            at_samples(runner, case, tally, Probe::SampleInput, Some(custom))
        },
        ..INTERPOLATION
    },
    Family {
        name: "sample-position",
        rule: "gl_SamplePosition is the position of the sample being shaded",
        section: "interfaces-builtin-variables",
        run: |runner, case, tally| at_samples(runner, case, tally, Probe::SamplePosition, None),
        ..INTERPOLATION
    },
    Family {
        name: "frag-coord",
        rule: "under sample shading, gl_FragCoord is the position of the sample being shaded",
        section: "interfaces-builtin-variables",
        run: |runner, case, tally| at_samples(runner, case, tally, Probe::FragCoord, None),
        ..INTERPOLATION
    },
    Family {
        name: "sample-shading",
        rule: "a covered pixel gets at least minSampleShading × samples invocations, which share out its samples",
        section: "primsrast-sampleshading",
        needs: &[Feature::SampleShading],
        offered: rasterizes,
        fault: Fault::NoSampleShading,
        run: minimum,
        ..Family::USUAL
    },
];

fn with_functions(caps: &Caps, case: Case) -> Offer {
    require(caps.limits.interpolation_functions, "shaderSampleRateInterpolationFunctions").and(rasterizes(caps, case))
}

/// Runs a draw of one triangle at a time, since a driver may skip the shader of a fragment that a later one hides.
fn each_alone(runner: &mut Runner, case: Case, state: &Draw) -> Result<Vec<(Triangle, Observed)>> {
    let alone = |&triangle: &Triangle| {
        let draw = Draw { triangles: vec![triangle], ..state.clone() };
        Ok((triangle, runner.run(Experiment::logged(&runner.caps, case.samples, draw))?))
    };
    state.triangles.iter().map(alone).collect()
}

/// Guards checks of logged values against a driver that logs none.
fn expect_shaded(tally: &mut Tally, observed: &Observed, positions: &Positions, triangle: &Triangle) {
    let fragments = observed.fragments();
    for pixel in model::pixels(0..SIDE).filter(|&pixel| positions.coverage(triangle, pixel) != 0) {
        let shaded = fragments.contains_key(&(0, pixel));
        tally.expect(Place::Pixel(pixel), shaded, || ("an invocation".into(), "none".into()));
    }
}

fn centroid(runner: &mut Runner, case: Case, tally: &mut Tally, probe: Probe) -> Fact {
    let positions = Positions::standard(case.samples);
    tally.about("input position");
    for (triangle, observed) in each_alone(runner, case, &Draw::new(&scenes::shapes(), probe))? {
        expect_shaded(tally, &observed, &positions, &triangle);
        for seen in &observed.log {
            let overshoot = triangle.overshoot(seen.position * PIXEL as f32) / PIXEL as f32;
            let from_centre = (seen.position - seen.pixel.as_vec2() - 0.5).abs().max_element();
            tally.expect(Place::Pixel(seen.pixel), overshoot <= TOLERANCE && from_centre <= 0.5 + TOLERANCE, || {
                let outside = overshoot.max(from_centre - 0.5);
                ("a point in the pixel and the triangle".into(), format!("{}, {outside:.3} outside", seen.position))
            });
        }
    }
    Ok(None)
}

fn at_offset(runner: &mut Runner, case: Case, tally: &mut Tally) -> Fact {
    // The ends of the range that every device has, and points between. The shader takes the offset from the colour.
    let offsets = [[-0.5, 0.4375], [0.4375, -0.5], [0.125, 0.3125], [-0.0625, -0.25]];
    let with_offset = |(triangle, [x, y]): (Triangle, [f32; 2])| Triangle { color: [x, y, 0.0, 1.0], ..triangle };
    let triangles = Vec::from_iter(scenes::shapes().into_iter().zip(offsets).map(with_offset));
    tally.about("input position");
    for (triangle, observed) in each_alone(runner, case, &Draw::new(&triangles, Probe::AtOffset))? {
        expect_shaded(tally, &observed, &Positions::standard(case.samples), &triangle);
        for seen in &observed.log {
            let expected = seen.pixel.as_vec2() + 0.5 + Vec2::from_slice(&triangle.color);
            tally.near(Place::Pixel(seen.pixel), expected.into(), seen.position.into(), TOLERANCE);
        }
    }
    Ok(None)
}

fn at_samples(runner: &mut Runner, case: Case, tally: &mut Tally, probe: Probe, locations: Option<Positions>) -> Fact {
    let positions = locations.clone().unwrap_or(Positions::standard(case.samples));
    for (triangle, observed) in each_alone(runner, case, &Draw { locations, ..Draw::new(&scenes::shapes(), probe) })? {
        tally.about("samples shaded");
        masks::compare_logged(tally, &observed, 1, |_, pixel| positions.coverage(&triangle, pixel));
        for seen in &observed.log {
            let (place, sample) = (Place::Sample(seen.pixel, seen.sample), seen.sample % case.samples);
            tally.about("input mask");
            tally.masks(place, 1 << sample, seen.mask);
            tally.about("position");
            let expected = positions.point(seen.pixel, sample).as_vec2() / PIXEL as f32;
            tally.near(place, expected.into(), seen.position.into(), TOLERANCE);
        }
    }
    Ok(None)
}

/// Expects at least so many invocations in each pixel that the experiment's one triangle fills. Returns the fewest seen.
pub fn expect_invocations(
    tally: &mut Tally,
    observed: &Observed,
    triangle: &Triangle,
    samples: u32,
    least: u32,
) -> u32 {
    let (positions, fragments) = (Positions::standard(samples), observed.fragments());
    let filled = model::pixels(0..SIDE).filter(|&pixel| positions.coverage(triangle, pixel).count_ones() == samples);
    let count = |pixel: UVec2| {
        let count = fragments.get(&(0, pixel)).map_or(0, Vec::len) as u32;
        tally.expect(Place::Pixel(pixel), count >= least, || (format!("at least {least}"), count.to_string()));
        count
    };
    filled.map(count).min().unwrap_or(0)
}

fn minimum(runner: &mut Runner, case: Case, tally: &mut Tally) -> Fact {
    let (triangle, positions) = (scenes::shapes()[0], Positions::standard(case.samples));
    let mut counts = Vec::new();
    for quarters in 1..=4 {
        let fraction = quarters as f32 / 4.0;
        let draw = Draw { min_shading: Some(fraction), ..Draw::new(&[triangle], Probe::InputMask) };
        let observed = runner.run(Experiment::logged(&runner.caps, case.samples, draw))?;
        tally.about(format_args!("invocations at {fraction}"));
        let least = (quarters * case.samples).div_ceil(4);
        counts.push(expect_invocations(tally, &observed, &triangle, case.samples, least).to_string());
        tally.about(format_args!("samples shaded at {fraction}"));
        masks::compare_logged(tally, &observed, 1, |_, pixel| positions.coverage(&triangle, pixel));
    }
    Ok(Some(format!("invocations at 0.25, 0.5, 0.75 and 1: {}", counts.join(" "))))
}
