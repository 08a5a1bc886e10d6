//! The driver's resolves.

use glam::Vec4;

use super::depth;
use super::prelude::*;
use crate::check::experiment::Resolve;
use crate::check::tally::is_near;
use crate::mode::DepthResolve;

/// Precision is the driver's choice. This is half of what one sample in sixteen adds to an average.
const TOLERANCE: f32 = 1.0 / 32.0;

const RESOLVE: Family = Family { section: "renderpass-resolve-operations", fault: Fault::LostSample, ..Family::USUAL };

/// A function pointer cannot capture its mode, so each mode's family is spelled out by this.
macro_rules! by_mode {
    ($name:literal, $rule:literal, $format:expr, $mode:ident) => {
        Family {
            name: $name,
            rule: $rule,
            needs: &[Feature::DepthResolve],
            offered: |caps, case| with_mode(caps, case, $format, DepthResolve::$mode),
            fault: match DepthResolve::$mode {
                DepthResolve::Zero => Fault::LostSample,
                _ => Fault::ResolvedToZero,
            },
            run: |runner, case, tally| depth_stencil(runner, case, tally, $format, DepthResolve::$mode),
            ..RESOLVE
        }
    };
}

pub const FAMILIES: &[Family] = &[
    Family {
        name: "resolve-average",
        rule: "a resolve in the pass gives the average of the samples, in every float and normalised format",
        run: averages,
        ..RESOLVE
    },
    Family {
        name: "resolve-transient",
        rule: "a resolve in the pass gives the average, though the samples are transient and never stored",
        offered: with_depth,
        run: |runner, case, tally| average_with_depth(runner, case, tally, Resolve::Transient),
        ..RESOLVE
    },
    Family {
        name: "render-to-single-sampled",
        rule: "a single-sampled attachment ends with the average of samples that were each depth tested",
        section: "subpass-multisampledrendertosinglesampled",
        needs: &[Feature::RenderToSingleSampled],
        offered: with_depth,
        run: |runner, case, tally| average_with_depth(runner, case, tally, Resolve::SingleSampled),
        ..RESOLVE
    },
    Family {
        name: "resolve-srgb",
        rule: "an sRGB resolve in the pass averages either the linear or the encoded values",
        offered: |caps, case| attaches(caps, Format::Rgba8Srgb, case.samples),
        run: srgb,
        ..RESOLVE
    },
    Family {
        name: "resolve-integer",
        rule: "an integer resolve in the pass gives sample 0",
        offered: |caps, case| attaches(caps, Format::R16Uint, case.samples),
        run: integer,
        ..RESOLVE
    },
    Family {
        name: "resolve-command",
        rule: "where a pixel's samples are all equal, vkCmdResolveImage gives their value",
        section: "copies-resolve",
        offered: |caps, case| attaches(caps, Format::Rgba8Srgb, case.samples).and(with_color(caps, case)),
        fault: Fault::LostTriangle,
        run: command,
        ..RESOLVE
    },
    by_mode!("resolve-depth-zero", "this depth resolve gives sample 0", Format::D32, Zero),
    by_mode!("resolve-depth-average", "this depth resolve gives the average of the samples", Format::D32, Average),
    by_mode!("resolve-depth-min", "this depth resolve gives the least sample", Format::D32, Min),
    by_mode!("resolve-depth-max", "this depth resolve gives the greatest sample", Format::D32, Max),
    by_mode!("resolve-stencil-zero", "this stencil resolve gives sample 0", Format::S8, Zero),
    by_mode!("resolve-stencil-min", "this stencil resolve gives the least sample", Format::S8, Min),
    by_mode!("resolve-stencil-max", "this stencil resolve gives the greatest sample", Format::S8, Max),
];

fn with_mode(caps: &Caps, case: Case, format: Format, mode: DepthResolve) -> Offer {
    let modes = if format == Format::S8 { &caps.stencil_resolves } else { &caps.depth_resolves };
    require(modes.contains(&mode), format_args!("{mode} resolve mode")).and(attaches(caps, format, case.samples))
}

/// Each pixel's average colour. Alpha is left out, since not every format has it.
fn average(triangles: &[Triangle], samples: u32, pixel: UVec2) -> [f32; 3] {
    let positions = Positions::standard(samples);
    let sum: Vec4 = (0..samples).map(|sample| Vec4::from(positions.color(triangles, pixel, sample))).sum();
    (sum.truncate() / samples as f32).into()
}

fn resolved(observed: &Observed, pixel: UVec2) -> [f32; 3] {
    Vec4::from(observed.color.at(pixel, 0)).truncate().into()
}

fn experiment(case: Case, format: Format, resolve: Resolve) -> Experiment {
    Experiment {
        color: Some(format),
        resolve: Some(resolve),
        ..Experiment::new(case.samples, [Draw::paint(&scenes::shapes())])
    }
}

fn expect_averages(runner: &mut Runner, tally: &mut Tally, experiment: Experiment) -> Result<()> {
    let (triangles, samples) = (experiment.draws[0].triangles.clone(), experiment.samples);
    let observed = runner.run(experiment)?;
    for pixel in model::pixels(0..SIDE) {
        tally.near(Place::Pixel(pixel), average(&triangles, samples, pixel), resolved(&observed, pixel), TOLERANCE);
    }
    Ok(())
}

fn averages(runner: &mut Runner, case: Case, tally: &mut Tally) -> Fact {
    for format in [Format::Rgba8, Format::Rg11b10, Format::Rgba16f, Format::Rgba32f] {
        if attaches(&runner.caps, format, case.samples).is_ok() {
            tally.about(format_args!("resolved {format} colour"));
            expect_averages(runner, tally, experiment(case, format, Resolve::InPass))?;
        }
    }
    Ok(None)
}

fn average_with_depth(runner: &mut Runner, case: Case, tally: &mut Tally, resolve: Resolve) -> Fact {
    let experiment = Experiment {
        resolve: Some(resolve),
        ..Experiment::new(case.samples, [Draw::paint(&scenes::stacked())]).with_depth()
    };
    tally.about("resolved colour");
    expect_averages(runner, tally, experiment)?;
    Ok(None)
}

/// A way to resolve the [`scenes::shapes`], whose channels are all 0 or 1 and so the same whether encoded or not.
#[derive(Clone, Copy, strum::Display)]
enum Filter {
    #[strum(to_string = "averages linear values")]
    Linear,
    #[strum(to_string = "averages encoded values")]
    Encoded,
    #[strum(to_string = "takes sample 0")]
    SampleZero,
}

impl Filter {
    fn apply(self, triangles: &[Triangle], samples: u32, pixel: UVec2) -> [f32; 3] {
        let decode = |value: f32| if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) };
        match self {
            Self::Linear => average(triangles, samples, pixel),
            Self::Encoded => average(triangles, samples, pixel).map(decode),
            Self::SampleZero => Vec4::from(Positions::standard(samples).color(triangles, pixel, 0)).truncate().into(),
        }
    }

    /// The first of some filters that explains a whole picture.
    fn identify(candidates: &[Self], observed: &Observed, samples: u32) -> Option<Self> {
        let triangles = scenes::shapes();
        candidates.iter().copied().find(|filter| {
            let agrees =
                |pixel| is_near(filter.apply(&triangles, samples, pixel), resolved(observed, pixel), TOLERANCE);
            model::pixels(0..SIDE).all(agrees)
        })
    }
}

fn srgb(runner: &mut Runner, case: Case, tally: &mut Tally) -> Fact {
    let (triangles, observed) = (scenes::shapes(), runner.run(experiment(case, Format::Rgba8Srgb, Resolve::InPass))?);
    let filter = Filter::identify(&[Filter::Encoded], &observed, case.samples).unwrap_or(Filter::Linear);
    tally.about("resolved colour, decoded");
    for pixel in model::pixels(0..SIDE) {
        let expected = filter.apply(&triangles, case.samples, pixel);
        tally.near(Place::Pixel(pixel), expected, resolved(&observed, pixel), TOLERANCE);
    }
    Ok(Some(filter.to_string()))
}

fn command(runner: &mut Runner, case: Case, tally: &mut Tally) -> Fact {
    let (triangles, positions) = (scenes::shapes(), Positions::standard(case.samples));
    let is_uniform = |&pixel: &UVec2| {
        (1..case.samples)
            .all(|sample| positions.visible(&triangles, pixel, sample) == positions.visible(&triangles, pixel, 0))
    };
    let mut facts = Vec::new();
    for (format, label) in [(Format::Rgba16f, "float"), (Format::Rgba8Srgb, "sRGB")] {
        let observed = runner.run(experiment(case, format, Resolve::Command))?;
        tally.about(format_args!("resolved {format} colour"));
        for pixel in model::pixels(0..SIDE).filter(is_uniform) {
            tally.near(
                Place::Pixel(pixel),
                positions.color(&triangles, pixel, 0),
                observed.color.at(pixel, 0),
                TOLERANCE,
            );
        }
        let filter = Filter::identify(&[Filter::Linear, Filter::Encoded, Filter::SampleZero], &observed, case.samples);
        facts.push(format!(
            "{label}: {}",
            filter.map_or("uses a filter of its own".into(), |filter| filter.to_string())
        ));
    }
    Ok(Some(facts.join("; ")))
}

fn integer(runner: &mut Runner, case: Case, tally: &mut Tally) -> Fact {
    let (triangles, positions) = (scenes::shapes(), Positions::standard(case.samples));
    let draws = vec![Draw::new(&triangles, Probe::Integer)];
    let observed = runner.run(Experiment { draws, ..experiment(case, Format::R16Uint, Resolve::InPass) })?;
    let number =
        |pixel: UVec2, sample: u32| positions.visible(&triangles, pixel, sample).map_or(0, |index| index + 1) as f32;
    let is_taken =
        |&sample: &u32| model::pixels(0..SIDE).all(|pixel| number(pixel, sample) == observed.color.at(pixel, 0)[0]);
    let taken =
        (0..case.samples).find(is_taken).map_or("no one sample".to_owned(), |sample| format!("sample {sample}"));
    tally.about(format_args!("resolved triangle number, which follows {taken}"));
    for pixel in model::pixels(0..SIDE) {
        tally.near(Place::Pixel(pixel), [number(pixel, 0)], [observed.color.at(pixel, 0)[0]], 0.0);
    }
    Ok(None)
}

fn depth_stencil(runner: &mut Runner, case: Case, tally: &mut Tally, format: Format, mode: DepthResolve) -> Fact {
    let (triangles, positions) = (scenes::stacked(), Positions::standard(case.samples));
    let is_stencil = format == Format::S8;
    let draw = if is_stencil { Draw::count_in_stencil(&triangles) } else { Draw::paint(&triangles) };
    let resolve = Some(Resolve::DepthStencil(mode));
    let observed = runner.run(Experiment {
        color: None,
        depth_stencil: Some(format),
        resolve,
        ..Experiment::new(case.samples, [draw])
    })?;
    tally.about(format_args!("resolved {format} value"));
    for pixel in model::pixels(0..SIDE) {
        let value = |sample: u32| match is_stencil {
            true => positions.layers(&triangles, pixel, sample) as f32,
            false => positions.depth(&triangles, pixel, sample),
        };
        let values = (0..case.samples).map(value);
        let expected = match mode {
            DepthResolve::Zero => value(0),
            DepthResolve::Average => values.sum::<f32>() / case.samples as f32,
            DepthResolve::Min => values.fold(f32::MAX, f32::min),
            DepthResolve::Max => values.fold(f32::MIN, f32::max),
        };
        tally.near(Place::Pixel(pixel), [expected], [observed.depth_stencil.at(pixel, 0)[0]], depth::TOLERANCE);
    }
    Ok(None)
}
