//! Depth and stencil are kept and tested for each sample.

use super::locations;
use super::prelude::*;
use crate::check::experiment::Between;
use crate::check::model::DEPTH_STEP;

/// Far above the rounding of any depth format, and well below the change from one sixteenth of a pixel to the next.
pub const TOLERANCE: f32 = DEPTH_STEP / 4.0;

pub const FAMILIES: &[Family] = &[
    Family {
        name: "depth",
        rule: "depth is interpolated, tested and stored at each sample, in every depth format",
        section: "fragops-depth",
        fault: Fault::PixelDepth,
        run: depth,
        offered: |caps, case| with_color(caps, case).and(attaches(caps, Format::D16, case.samples)),
        ..Family::USUAL
    },
    Family {
        name: "locations-depth",
        rule: "depth is evaluated at custom locations, and survives a layout transition that names them",
        section: "primsrast-samplelocations",
        needs: &[Feature::SampleLocations],
        offered: |caps, case| locations::movable(caps, case).and(with_depth(caps, case)),
        standard_locations: false,
        fault: Fault::LostDepth,
        run: across_transitions,
        ..Family::USUAL
    },
    Family {
        name: "stencil",
        rule: "stencil is updated and tested at each sample, in every stencil format",
        section: "fragops-stencil",
        offered: with_stencil,
        fault: Fault::NoStencilTest,
        run: stencil,
        ..Family::USUAL
    },
];

/// The usual colour attachment and some stencil attachment exist.
pub fn with_stencil(caps: &Caps, case: Case) -> Offer {
    with_color(caps, case)?;
    require(caps.stencil_format(case.samples).is_some(), format_args!("{}× stencil attachments", case.samples))
}

/// Compares every sample's stored depth and colour with the model's.
pub fn compare(tally: &mut Tally, observed: &Observed, positions: &Positions, triangles: &[Triangle], format: Format) {
    tally.about(format_args!("stored {format} depth"));
    for (pixel, sample) in model::samples(0..SIDE, positions.samples()) {
        let (expected, actual) = (positions.depth(triangles, pixel, sample), observed.depth_stencil.at(pixel, sample));
        tally.near(Place::Sample(pixel, sample), [expected], [actual[0]], TOLERANCE);
    }
    tally.about(format_args!("colour after a {format} depth test"));
    tally.picture(&observed.color, positions, triangles);
}

fn depth(runner: &mut Runner, case: Case, tally: &mut Tally) -> Fact {
    let triangles = scenes::crossing();
    for format in [Format::D16, Format::D32, Format::D24S8, Format::D32S8] {
        if attaches(&runner.caps, format, case.samples).is_ok() {
            let experiment =
                Experiment { depth_stencil: Some(format), ..Experiment::new(case.samples, [Draw::paint(&triangles)]) };
            compare(tally, &runner.run(experiment)?, &Positions::standard(case.samples), &triangles, format);
        }
    }
    Ok(None)
}

fn across_transitions(runner: &mut Runner, case: Case, tally: &mut Tally) -> Fact {
    let (triangles, positions) = (scenes::crossing(), locations::scattered(&runner.caps, case, 35));
    let draws = triangles.chunks(1).map(|one| Draw { locations: Some(positions.clone()), ..Draw::paint(one) });
    let experiment = Experiment {
        between: Between::Transition,
        ..Experiment::new(case.samples, Vec::from_iter(draws)).with_depth()
    };
    compare(tally, &runner.run(experiment)?, &positions, &triangles, Format::D32);
    Ok(None)
}

fn stencil(runner: &mut Runner, case: Case, tally: &mut Tally) -> Fact {
    let (triangles, positions) = (scenes::shapes(), Positions::standard(case.samples));
    for format in Format::STENCILS {
        if runner.caps.formats[&format].attachment.has(case.samples) {
            let reveal = Draw::paint(&[scenes::everywhere(WHITE)]).where_stencil_is(2);
            let experiment = Experiment::new(case.samples, [Draw::count_in_stencil(&triangles), reveal]);
            let observed = runner.run(Experiment { depth_stencil: Some(format), ..experiment })?;
            tally.about(format_args!("white where {format} counted two triangles"));
            tally.colors(&observed.color, case.samples, |pixel, sample| {
                if positions.layers(&triangles, pixel, sample) == 2 { WHITE } else { BACKGROUND }
            });
        }
    }
    Ok(None)
}
