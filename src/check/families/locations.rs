//! Where the samples are, and that abutting triangles share them out.

use std::collections::{BTreeSet, HashMap};

use ash::vk;

use super::prelude::*;
use crate::check::scenes::RULED;

const CUSTOM: Family = Family {
    section: "primsrast-samplelocations",
    cases: Cases::EVERY_COUNT,
    needs: &[Feature::SampleLocations],
    standard_locations: false,
    ..Family::USUAL
};

pub const FAMILIES: &[Family] = &[
    Family {
        name: "standard-locations",
        rule: "with standardSampleLocations, each sample is where the specification's table puts it",
        section: "primsrast-multisampling",
        cases: Cases::EVERY_COUNT,
        offered: rasterizes,
        run: standard,
        ..Family::USUAL
    },
    Family {
        name: "custom-locations",
        rule: "each sample is where the pipeline puts it, in a grid of any size that divides the largest",
        offered: |caps, case| movable(caps, case).and(rasterizes(caps, case)),
        fault: Fault::StandardLocations,
        run: |runner, case, tally| custom(runner, case, tally, false),
        ..CUSTOM
    },
    Family {
        name: "dynamic-locations",
        rule: "each sample is where vkCmdSetSampleLocationsEXT puts it, in a grid of any size that divides the largest",
        // Without that property, the command needs a structure that dynamic rendering has no place for.
        offered: |caps, case| variable(caps, case).and(rasterizes(caps, case)),
        fault: Fault::BakedLocations,
        run: |runner, case, tally| custom(runner, case, tally, true),
        ..CUSTOM
    },
    Family {
        name: "variable-locations",
        rule: "with variableSampleLocations, each draw of a pass uses its own locations",
        offered: |caps, case| variable(caps, case).and(with_color(caps, case)),
        fault: Fault::StaleLocations,
        run: changing,
        ..CUSTOM
    },
    Family {
        name: "watertight",
        rule: "a sample on an edge that two triangles share belongs to exactly one of them",
        section: "primsrast-polygons-basic",
        cases: Cases::EVERY_COUNT,
        standard_locations: false,
        offered: rasterizes,
        fault: Fault::Cracked,
        run: watertight,
        ..Family::USUAL
    },
];

/// The device takes custom locations at this count.
pub fn movable(caps: &Caps, case: Case) -> Offer {
    require(caps.locations.grids.contains_key(&case.samples), format_args!("custom locations at {}×", case.samples))
}

fn variable(caps: &Caps, case: Case) -> Offer {
    movable(caps, case).and(require(caps.locations.variable, "variableSampleLocations"))
}

/// Irregular positions over the device's largest grid.
pub fn scattered(caps: &Caps, case: Case, seed: i32) -> Positions {
    Positions::scattered(case.samples, caps.locations.grids[&case.samples], seed)
}

/// Draws triangles, and returns a number for each sample: the stored red, or at a count that has no attachments,
/// what `from_log` makes of the indices of the triangles whose input mask holds the sample.
fn per_sample(
    runner: &mut Runner,
    samples: u32,
    draw: Draw,
    from_log: fn(BTreeSet<u32>) -> f32,
) -> Result<impl Fn(UVec2, u32) -> f32 + use<>> {
    let mut experiment = Experiment::logged(&runner.caps, samples, draw);
    let stored = experiment.color.is_some();
    if !stored {
        experiment.draws[0].probe = Probe::InputMask;
    }
    let observed = runner.run(experiment)?;
    let mut by_pixel = HashMap::<_, Vec<_>>::new();
    observed.log.into_iter().for_each(|seen| by_pixel.entry(seen.pixel).or_default().push(seen));
    Ok(move |pixel: UVec2, sample: u32| {
        let covering = by_pixel.get(&pixel).into_iter().flatten().filter(|seen| seen.mask >> sample & 1 == 1);
        if stored {
            observed.color.at(pixel, sample)[0]
        } else {
            from_log(covering.map(|seen| seen.triangle).collect())
        }
    })
}

/// Finds each sample by the last blade of a ruler that covers it, and compares that with where it should be.
fn measure(runner: &mut Runner, tally: &mut Tally, expected: &Positions, state: &Draw) -> Result<()> {
    let samples = expected.samples();
    let mut along = |axis: usize| {
        let draw = Draw { triangles: scenes::ruler(axis), ..state.clone() };
        per_sample(runner, samples, draw, |blades| blades.last().map_or(f32::NAN, |&last| last as f32))
    };
    let (x, y) = (along(0)?, along(1)?);
    for (pixel, sample) in model::samples(RULED, samples) {
        let actual =
            glam::vec2(x(pixel, sample), y(pixel, sample)) - ((pixel - RULED.start).as_ivec2() * PIXEL).as_vec2();
        let offset = expected.point(pixel, sample) - pixel.as_ivec2() * PIXEL;
        tally.near(Place::Sample(pixel, sample), offset.as_vec2().into(), actual.into(), 0.0);
    }
    Ok(())
}

fn standard(runner: &mut Runner, case: Case, tally: &mut Tally) -> Fact {
    tally.about("position in sixteenths");
    measure(runner, tally, &Positions::standard(case.samples), &Draw::paint(&[]))?;
    Ok(None)
}

fn custom(runner: &mut Runner, case: Case, tally: &mut Tally, dynamic_locations: bool) -> Fact {
    let largest = runner.caps.locations.grids[&case.samples];
    let sizes = model::pixels(1..largest.max_element() + 1).filter(|&grid| largest % grid == UVec2::ZERO);
    for (seed, grid) in (35..).zip(sizes) {
        let positions = Positions::scattered(case.samples, grid, seed);
        tally.about(format_args!("position in sixteenths, {}×{} grid", grid.x, grid.y));
        let state = Draw { locations: Some(positions.clone()), dynamic_locations, ..Draw::paint(&[]) };
        measure(runner, tally, &positions, &state)?;
    }
    let properties: vk::PhysicalDeviceSampleLocationsPropertiesEXT = runner.adapter().properties();
    let vk::Extent2D { width, height } = properties.max_sample_location_grid_size;
    let fact =
        format!("the largest grid is {}×{}; maxSampleLocationGridSize is {width}×{height}", largest.x, largest.y);
    Ok((!dynamic_locations).then_some(fact))
}

fn changing(runner: &mut Runner, case: Case, tally: &mut Tally) -> Fact {
    let shapes = scenes::shapes();
    let patterns = [35, 210, 77, 140].map(|seed| scattered(&runner.caps, case, seed));
    for dynamic_locations in [false, true] {
        let draw = |(shape, positions): (&Triangle, &Positions)| Draw {
            locations: Some(positions.clone()),
            dynamic_locations,
            ..Draw::paint(&[*shape])
        };
        let observed =
            runner.run(Experiment::new(case.samples, Vec::from_iter(shapes.iter().zip(&patterns).map(draw))))?;
        tally.about(if dynamic_locations { "colour, with dynamic state" } else { "colour, with static state" });
        tally.colors(&observed.color, case.samples, |pixel, sample| {
            let mut drawn = shapes.iter().zip(&patterns);
            let last = drawn.rfind(|(shape, positions)| shape.covers(positions.point(pixel, sample)));
            last.map_or(BACKGROUND, |(shape, _)| shape.color)
        });
    }
    Ok(None)
}

fn watertight(runner: &mut Runner, case: Case, tally: &mut Tally) -> Fact {
    let mesh = scenes::mesh(&Positions::standard(case.samples));
    let draw = Draw { blend: Blend::Add, ..Draw::paint(&mesh) };
    let times = per_sample(runner, case.samples, draw, |triangles| triangles.len() as f32)?;
    tally.about("times covered");
    // The mesh's outer edges are shared with nothing.
    for (pixel, sample) in model::samples(1..SIDE - 1, case.samples) {
        tally.near(Place::Sample(pixel, sample), [1.0], [times(pixel, sample)], 0.0);
    }
    Ok(None)
}
