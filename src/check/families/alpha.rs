//! What alpha does to coverage. Between 0 and 1 the driver is free; `capture` records what it does there.

use super::prelude::*;

const ALPHA: Family = Family { section: "fragops-covg", cases: Cases::EVERY_COUNT, ..Family::USUAL };

pub const FAMILIES: &[Family] = &[
    Family {
        name: "alpha-to-coverage",
        rule: "alpha 0 keeps no sample, not even its depth, and alpha 1 keeps every covered one",
        needs: &[Feature::AlphaToCoverage],
        offered: with_depth,
        fault: Fault::NoAlphaToCoverage,
        run: end_points,
        ..ALPHA
    },
    Family {
        name: "alpha-to-one",
        rule: "alpha is stored as 1, but only after alpha-to-coverage has read it",
        needs: &[Feature::AlphaToOne],
        fault: Fault::NoAlphaToOne,
        run: to_one,
        ..ALPHA
    },
];

fn with_alpha(triangle: Triangle, alpha: f32) -> Triangle {
    let [red, green, blue, _] = triangle.color;
    Triangle { color: [red, green, blue, alpha], ..triangle }
}

fn end_points(runner: &mut Runner, case: Case, tally: &mut Tally) -> Fact {
    let experiment = |triangles: &[Triangle]| {
        Experiment::new(case.samples, [Draw { alpha_to_coverage: true, ..Draw::paint(triangles) }]).with_depth()
    };
    let mut triangles = scenes::stacked();
    triangles[1] = Triangle { mask: 0, ..with_alpha(triangles[1], 0.0) };
    let observed = runner.run(experiment(&triangles))?;
    super::depth::compare(tally, &observed, &Positions::standard(case.samples), &triangles, Format::D32);

    let mut shares = Vec::new();
    for alpha in [0.25, 0.5, 0.75] {
        let observed = runner.run(experiment(&[with_alpha(scenes::everywhere(WHITE), alpha)]))?;
        let kept: f32 =
            model::samples(0..SIDE, case.samples).map(|(at, sample)| observed.color.at(at, sample)[0]).sum();
        shares.push(format!("{:.0}%", 100.0 * kept / (SIDE * SIDE * case.samples) as f32));
    }
    Ok(Some(format!("samples kept at alpha 0.25, 0.5 and 0.75: {}", shares.join(" "))))
}

fn to_one(runner: &mut Runner, case: Case, tally: &mut Tally) -> Fact {
    let opaque = scenes::shapes();
    let translucent = Vec::from_iter(opaque.iter().map(|&triangle| with_alpha(triangle, 0.25)));
    let invisible = Draw::paint(&[with_alpha(scenes::everywhere(WHITE), 0.0)]);
    let draws = [
        Draw { alpha_to_one: true, ..Draw::paint(&translucent) },
        Draw { alpha_to_one: true, alpha_to_coverage: true, ..invisible },
    ];
    tally.about("colour");
    tally.picture(
        &runner.run(Experiment::new(case.samples, draws))?.color,
        &Positions::standard(case.samples),
        &opaque,
    );
    Ok(None)
}
