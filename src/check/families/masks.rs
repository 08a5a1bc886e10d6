//! The coverage mask: what shaders read of it, what changes it, and where it can be stored.

use super::prelude::*;
use crate::features::{coverage_to_color, fragment_mask};

pub const FAMILIES: &[Family] = &[
    Family {
        name: "input-mask",
        rule: "gl_SampleMaskIn holds exactly the samples that the triangle covers",
        section: "fragops-shader-samplemask",
        cases: Cases::EVERY_COUNT,
        run: |runner, case, tally| input(runner, tally, Experiment::new(case.samples, [recording(Probe::InputMask)])),
        ..Family::USUAL
    },
    Family {
        name: "attachmentless",
        rule: "with nothing attached, gl_SampleMaskIn still holds exactly the samples that the triangle covers",
        section: "renderpass-noattachments",
        cases: Cases::EVERY_COUNT,
        needs: &[Feature::Attachmentless],
        offered: |caps, case| {
            let lacking = format_args!("{}× rasterization without attachments", case.samples);
            require(caps.framebuffer.no_attachments.has(case.samples), lacking)
        },
        run: |runner, case, tally| {
            input(
                runner,
                tally,
                Experiment { color: None, ..Experiment::new(case.samples, [recording(Probe::InputMask)]) },
            )
        },
        ..Family::USUAL
    },
    Family {
        name: "static-mask",
        rule: "a sample that pSampleMask removes gets neither colour nor depth",
        section: "fragops-samplemask",
        cases: Cases::EVERY_COUNT,
        needs: &[Feature::SampleMask],
        offered: with_depth,
        fault: Fault::NoStaticMask,
        run: |runner, case, tally| {
            removal(runner, case, tally, |one| Draw { static_mask: one.mask, ..Draw::paint(&[*one]) })
        },
        ..Family::USUAL
    },
    Family {
        name: "output-mask",
        rule: "a sample that gl_SampleMask removes gets neither colour nor depth, and the mask adds none",
        section: "fragops-covg",
        cases: Cases::EVERY_COUNT,
        needs: &[Feature::SampleMask],
        offered: with_depth,
        fault: Fault::NoShaderMask,
        run: |runner, case, tally| removal(runner, case, tally, |one| Draw::new(&[*one], Probe::Mask)),
        ..Family::USUAL
    },
    Family {
        name: "mask-override",
        rule: "with override_coverage, gl_SampleMask replaces the coverage of every fragment that is shaded",
        section: "fragops-covg",
        needs: &[Feature::MaskOverride],
        fault: Fault::NoOverride,
        run: overriding,
        ..Family::USUAL
    },
    Family {
        name: "post-depth-coverage",
        rule: "with post_depth_coverage, gl_SampleMaskIn holds exactly the samples that passed the depth test",
        section: "fragops",
        needs: &[Feature::PostDepthCoverage],
        offered: with_depth,
        fault: Fault::PreDepthMask,
        run: post_depth,
        ..Family::USUAL
    },
    Family {
        name: "post-stencil-coverage",
        rule: "with post_depth_coverage, gl_SampleMaskIn holds exactly the samples that passed the stencil test",
        section: "fragops",
        needs: &[Feature::PostDepthCoverage],
        offered: super::depth::with_stencil,
        fault: Fault::PreDepthMask,
        run: post_stencil,
        ..Family::USUAL
    },
    Family {
        name: "coverage-to-color",
        rule: "each sample that a fragment writes gets the mask left by the shader's mask and the depth test",
        section: "fragops-coverage-to-color",
        needs: &[Feature::CoverageToColor],
        offered: |caps, case| attaches(caps, coverage_to_color::FORMAT, case.samples).and(with_depth(caps, case)),
        fault: Fault::NoCoverageToColor,
        run: to_color,
        ..Family::USUAL
    },
    Family {
        name: "fragment-mask",
        rule: "the fragment that the mask names for a sample holds that sample's colour",
        section: "VK_AMD_shader_fragment_mask",
        cases: Cases::Counts(&[2, 4, fragment_mask::MOST_SAMPLES]),
        needs: &[Feature::FragmentMask],
        fault: Fault::LostSample,
        run: through_fragment_mask,
        ..Family::USUAL
    },
];

fn recording(probe: Probe) -> Draw {
    Draw::new(&scenes::shapes(), probe)
}

/// Compares each triangle's mask in each pixel. A driver may split a fragment between invocations, so those are joined.
pub fn compare_logged(tally: &mut Tally, observed: &Observed, count: usize, expected: impl Fn(usize, UVec2) -> u32) {
    let fragments = observed.fragments();
    for (index, pixel) in (0..count).flat_map(|index| model::pixels(0..SIDE).map(move |pixel| (index, pixel))) {
        let actual = fragments.get(&(index, pixel)).into_iter().flatten().fold(0, |mask, seen| mask | seen.mask);
        tally.masks(Place::Fragment(index, pixel), expected(index, pixel), actual);
    }
}

fn input(runner: &mut Runner, tally: &mut Tally, experiment: Experiment) -> Fact {
    let (triangles, positions) = (experiment.draws[0].triangles.clone(), Positions::standard(experiment.samples));
    tally.about("input mask");
    compare_logged(tally, &runner.run(experiment)?, triangles.len(), |index, pixel| {
        positions.coverage(&triangles[index], pixel)
    });
    Ok(None)
}

fn removal(runner: &mut Runner, case: Case, tally: &mut Tally, draw: fn(&Triangle) -> Draw) -> Fact {
    let triangles = scenes::masked(scenes::stacked());
    let observed =
        runner.run(Experiment::new(case.samples, Vec::from_iter(triangles.iter().map(draw))).with_depth())?;
    super::depth::compare(tally, &observed, &Positions::standard(case.samples), &triangles, Format::D32);
    Ok(None)
}

fn overriding(runner: &mut Runner, case: Case, tally: &mut Tally) -> Fact {
    let (triangles, positions) = (scenes::masked(scenes::shapes()), Positions::standard(case.samples));
    let observed = runner.run(Experiment::new(case.samples, [Draw::new(&triangles, Probe::Override)]))?;
    tally.about("colour");
    tally.colors(&observed.color, case.samples, |pixel, sample| {
        let writes =
            |triangle: &&Triangle| positions.coverage(triangle, pixel) != 0 && triangle.mask >> sample & 1 == 1;
        triangles.iter().rfind(writes).map_or(BACKGROUND, |triangle| triangle.color)
    });
    Ok(None)
}

fn post_depth(runner: &mut Runner, case: Case, tally: &mut Tally) -> Fact {
    // A driver may skip the shader of a fragment that a later one hides, so only the last triangle is recorded.
    let (triangles, positions) = (scenes::stacked(), Positions::standard(case.samples));
    let (last, earlier) = triangles.split_at(1);
    let draws = [Draw::paint(earlier), Draw::new(last, Probe::PostDepth)];
    let observed = runner.run(Experiment::new(case.samples, draws).with_depth())?;
    tally.about("input mask");
    compare_logged(tally, &observed, 1, |_, pixel| positions.written(&last[0], earlier, pixel));
    Ok(None)
}

fn post_stencil(runner: &mut Runner, case: Case, tally: &mut Tally) -> Fact {
    let (triangles, positions) = (scenes::shapes(), Positions::standard(case.samples));
    let (last, earlier) = triangles.split_at(1);
    let draws = [Draw::count_in_stencil(earlier), Draw::new(last, Probe::PostDepth).where_stencil_is(0)];
    let experiment =
        Experiment { depth_stencil: runner.caps.stencil_format(case.samples), ..Experiment::new(case.samples, draws) };
    tally.about("input mask");
    compare_logged(tally, &runner.run(experiment)?, 1, |_, pixel| {
        positions.mask(pixel, |point| last[0].covers(point) && !earlier.iter().any(|other| other.covers(point)))
    });
    Ok(None)
}

fn to_color(runner: &mut Runner, case: Case, tally: &mut Tally) -> Fact {
    let (triangles, positions) = (scenes::masked(scenes::stacked()), Positions::standard(case.samples));
    let draw = Draw { coverage_to_color: true, ..Draw::new(&triangles, Probe::Integer) };
    let experiment =
        Experiment { color: Some(coverage_to_color::FORMAT), ..Experiment::new(case.samples, [draw]).with_depth() };
    let observed = runner.run(experiment)?;
    tally.about("stored mask");
    for (pixel, sample) in model::samples(0..SIDE, case.samples) {
        let written = |index: usize| positions.written(&triangles[index], &triangles[..index], pixel);
        let expected = positions.visible(&triangles, pixel, sample).map_or(0, written);
        tally.masks(Place::Sample(pixel, sample), expected, observed.color.at(pixel, sample)[0] as u32);
    }
    Ok(None)
}

fn through_fragment_mask(runner: &mut Runner, case: Case, tally: &mut Tally) -> Fact {
    let triangles = scenes::shapes();
    let observed =
        runner.run(Experiment { fragment_mask: true, ..Experiment::new(case.samples, [Draw::paint(&triangles)]) })?;
    tally.about("colour from fragmentFetchAMD");
    tally.picture(&observed.color, &Positions::standard(case.samples), &triangles);
    Ok(None)
}
