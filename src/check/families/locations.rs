//! Where the samples are, and that abutting triangles share them out.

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
        run: |bench, case, tally| custom(bench, case, tally, false),
        ..CUSTOM
    },
    Family {
        name: "dynamic-locations",
        rule: "each sample is where vkCmdSetSampleLocationsEXT puts it, in a grid of any size that divides the largest",
        // Without that property, the command needs a structure that dynamic rendering has no place for.
        offered: |caps, case| variable(caps, case).and(rasterizes(caps, case)),
        fault: Fault::BakedLocations,
        run: |bench, case, tally| custom(bench, case, tally, true),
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
        fault: Fault::Cracked,
        run: watertight,
        ..Family::USUAL
    },
];

fn rasterizes(caps: &Caps, case: Case) -> Offer {
    let bare = caps.has(Feature::Attachmentless) && caps.framebuffer.no_attachments.has(case.samples);
    require(bare || with_color(caps, case).is_ok(), format_args!("{}× rasterization", case.samples))
}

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

/// Finds each sample by the last blade of a ruler that covers it, and compares that with where it should be.
fn measure(bench: &mut Bench, tally: &mut Tally, expected: &Positions, state: &Draw) -> Result<()> {
    let samples = expected.samples();
    let stored = with_color(&bench.caps, Case { samples, color_samples: samples }).is_ok();
    let mut along = |axis: usize| -> Result<Vec<f32>> {
        let probe = if stored { Probe::Paint } else { Probe::InputMask };
        let job = Job::new(samples, [Draw { triangles: scenes::ruler(axis), probe, ..state.clone() }]);
        let observed = bench.run(Job { color: job.color.filter(|_| stored), ..job })?;
        let last_blade = |(pixel, sample): (UVec2, u32)| {
            if stored {
                return observed.color.at(pixel, sample)[0];
            }
            let covering = observed.log.iter().filter(|seen| seen.pixel == pixel && seen.mask >> sample & 1 == 1);
            covering.map(|seen| seen.triangle).max().map_or(f32::NAN, |blade| blade as f32)
        };
        Ok(model::samples(RULED, samples).map(last_blade).collect())
    };
    let (xs, ys) = (along(0)?, along(1)?);
    for (index, (pixel, sample)) in model::samples(RULED, samples).enumerate() {
        let actual = glam::vec2(xs[index], ys[index]) - ((pixel - RULED.start).as_ivec2() * PIXEL).as_vec2();
        let offset = expected.point(pixel, sample) - pixel.as_ivec2() * PIXEL;
        tally.near(Place::Sample(pixel, sample), offset.as_vec2().into(), actual.into(), 0.0);
    }
    Ok(())
}

fn standard(bench: &mut Bench, case: Case, tally: &mut Tally) -> Fact {
    tally.about("position in sixteenths");
    measure(bench, tally, &Positions::standard(case.samples), &Draw::paint(&[]))?;
    Ok(None)
}

fn custom(bench: &mut Bench, case: Case, tally: &mut Tally, dynamic_locations: bool) -> Fact {
    let largest = bench.caps.locations.grids[&case.samples];
    let sizes = model::pixels(1..largest.max_element() + 1).filter(|&grid| largest % grid == UVec2::ZERO);
    for (seed, grid) in (35..).zip(sizes) {
        let positions = Positions::scattered(case.samples, grid, seed);
        tally.about(format_args!("position in sixteenths, {}×{} grid", grid.x, grid.y));
        let state = Draw { locations: Some(positions.clone()), dynamic_locations, ..Draw::paint(&[]) };
        measure(bench, tally, &positions, &state)?;
    }
    let properties: vk::PhysicalDeviceSampleLocationsPropertiesEXT = bench.adapter().properties();
    let vk::Extent2D { width, height } = properties.max_sample_location_grid_size;
    let fact =
        format!("the largest grid is {}×{}; maxSampleLocationGridSize is {width}×{height}", largest.x, largest.y);
    Ok((!dynamic_locations).then_some(fact))
}

fn changing(bench: &mut Bench, case: Case, tally: &mut Tally) -> Fact {
    let shapes = scenes::shapes();
    let patterns = [35, 210, 77, 140].map(|seed| scattered(&bench.caps, case, seed));
    for dynamic_locations in [false, true] {
        let draw = |(shape, positions): (&Triangle, &Positions)| Draw {
            locations: Some(positions.clone()),
            dynamic_locations,
            ..Draw::paint(&[*shape])
        };
        let observed = bench.run(Job::new(case.samples, Vec::from_iter(shapes.iter().zip(&patterns).map(draw))))?;
        tally.about(if dynamic_locations { "colour, with dynamic state" } else { "colour, with static state" });
        tally.colors(&observed.color, case.samples, |pixel, sample| {
            let mut drawn = shapes.iter().zip(&patterns);
            let last = drawn.rfind(|(shape, positions)| shape.covers(positions.point(pixel, sample)));
            last.map_or(BACKGROUND, |(shape, _)| shape.color)
        });
    }
    Ok(None)
}

fn watertight(bench: &mut Bench, case: Case, tally: &mut Tally) -> Fact {
    let mesh = scenes::mesh(&Positions::standard(case.samples));
    let observed = bench.run(Job::new(case.samples, [Draw { blend: Blend::Add, ..Draw::paint(&mesh) }]))?;
    tally.about("times covered");
    // The mesh's outer edges are shared with nothing.
    for (pixel, sample) in model::samples(1..SIDE - 1, case.samples) {
        tally.near(Place::Sample(pixel, sample), [1.0], [observed.color.at(pixel, sample)[0]], 0.0);
    }
    Ok(None)
}
