//! More raster than colour samples.

use std::collections::HashMap;

use glam::Vec4;

use super::prelude::*;
use crate::features::coverage_to_color;
use crate::features::mixed_samples::Combination;
use crate::mode::{Modulate, Reduce};

/// A few roundings to half floats.
const TOLERANCE: f32 = 1.0 / 256.0;

const MERGED: Family = Family {
    section: "fragops-coverage-modulation",
    cases: Cases::Mixed(&[1, 2, 4, 8]),
    needs: &[Feature::CoverageModulation],
    offered: |caps, case| combination(caps, case, Reduce::Merge).map(drop),
    ..Family::USUAL
};

pub const FAMILIES: &[Family] = &[
    Family {
        name: "mixed-merge",
        rule: "a colour sample is written if any raster sample of its group is covered and passes the depth test",
        section: "fragops-coverage-reduction",
        run: merge,
        ..MERGED
    },
    Family {
        name: "mixed-truncate",
        rule: "colour sample i is written if raster sample i is covered and passes the depth test",
        section: "fragops-coverage-reduction",
        needs: &[Feature::CoverageModulation, Feature::CoverageReduction],
        offered: |caps, case| combination(caps, case, Reduce::Truncate).map(drop),
        fault: Fault::Merged,
        run: |runner, case, tally| {
            let (experiment, triangles) = scene(&runner.caps, case, Reduce::Truncate)?;
            truncation(runner, tally, experiment, Draw { truncate: true, ..Draw::paint(&triangles) })
        },
        ..MERGED
    },
    Family {
        name: "mixed-modulation",
        rule: "the chosen channels are multiplied by the covered share of each colour sample's group",
        fault: Fault::NoModulation,
        run: modulation,
        ..MERGED
    },
    Family {
        name: "mixed-table",
        rule: "with a modulation table, the factor is its entry for the number of covered samples in the group",
        fault: Fault::NoTable,
        run: table,
        ..MERGED
    },
    Family {
        name: "overrasterization",
        rule: "with one colour sample, modulated colours blend in order as if coverage were opacity",
        cases: Cases::Mixed(&[1]),
        fault: Fault::NoModulation,
        run: overrasterization,
        ..MERGED
    },
    Family {
        name: "mixed-coverage-to-color",
        rule: "coverage-to-colour stores the raster samples' whole mask, before it is reduced",
        section: "fragops-coverage-to-color",
        cases: Cases::Mixed(&[1]),
        needs: &[Feature::CoverageModulation, Feature::CoverageToColor],
        offered: |caps, case| combination(caps, case, Reduce::Merge).and(attaches(caps, coverage_to_color::FORMAT, 1)),
        fault: Fault::NoCoverageToColor,
        run: to_color,
        ..MERGED
    },
    Family {
        name: "mixed-attachments",
        rule: "with AMD's extension, colour sample i is written if raster sample i is covered and passes the depth test",
        section: "fragops-coverage-reduction",
        needs: &[Feature::MixedAttachments],
        offered: with_depth,
        fault: Fault::LostSample,
        run: |runner, case, tally| {
            let experiment =
                Experiment { color_samples: case.color_samples, ..Experiment::new(case.samples, []).with_depth() };
            truncation(runner, tally, experiment, Draw::paint(&scenes::stacked()))
        },
        ..MERGED
    },
];

fn combination(caps: &Caps, case: Case, reduce: Reduce) -> Result<Combination, String> {
    let wanted = (case.samples, case.color_samples, reduce);
    let found = caps.mixed.iter().find(|found| (found.raster, found.color, found.reduce) == wanted);
    with_color(caps, case)?;
    found.copied().ok_or(format!("no {}/{} {reduce} combination", case.samples, case.color_samples))
}

/// An experiment with no draws yet, and triangles for it. It has depth if the driver can have that many depth samples.
fn scene(caps: &Caps, case: Case, reduce: Reduce) -> Result<(Experiment, Vec<Triangle>)> {
    let found = combination(caps, case, reduce).map_err(anyhow::Error::msg)?;
    let experiment = Experiment { color_samples: case.color_samples, ..Experiment::new(case.samples, []) };
    if found.with_depth {
        return Ok((experiment.with_depth(), scenes::stacked()));
    }
    Ok((
        Experiment { depth_stencil: caps.stencil_format(case.samples).filter(|_| !found.alone), ..experiment },
        scenes::shapes(),
    ))
}

fn truncation(runner: &mut Runner, tally: &mut Tally, experiment: Experiment, draw: Draw) -> Fact {
    let (triangles, positions, stored) =
        (draw.triangles.clone(), Positions::standard(experiment.samples), experiment.color_samples);
    let observed = runner.run(Experiment { draws: vec![draw], ..experiment })?;
    tally.about("colour");
    tally.colors(&observed.color, stored, |pixel, sample| positions.color(&triangles, pixel, sample));
    Ok(None)
}

/// A merging experiment, and the raster samples behind each of its colour samples.
struct Merge {
    experiment: Experiment,
    triangles: Vec<Triangle>,
    groups: HashMap<(UVec2, u32), u32>,
}

impl Merge {
    /// The groups are the driver's choice, so they are measured: raster sample i alone adds 2^i to its colour sample.
    fn measure(runner: &mut Runner, case: Case, tally: &mut Tally) -> Result<Self> {
        let (experiment, triangles) = scene(&runner.caps, case, Reduce::Merge)?;
        // A half float holds a byte exactly.
        let bytes = |mask: u32| [(mask & 0xff) as f32, (mask >> 8) as f32, 0.0, 0.0];
        let masks = (0..case.samples).map(|sample| 1 << sample);
        let singles = Vec::from_iter(masks.map(|mask| Triangle { mask, ..scenes::everywhere(bytes(mask)) }));
        let draws = vec![Draw { blend: Blend::Add, ..Draw::new(&singles, Probe::Mask) }];
        let observed = runner.run(Experiment { draws, ..experiment.clone() })?;
        let size = case.samples / case.color_samples;
        tally.about("raster samples in the group");
        let group = |(pixel, sample): (UVec2, u32)| {
            let [low, high, ..] = observed.color.at(pixel, sample);
            let group = low as u32 | (high as u32) << 8;
            tally.expect(Place::Sample(pixel, sample), group.count_ones() == size, || {
                (format!("{size} of them"), format!("{group:#x}"))
            });
            ((pixel, sample), group)
        };
        Ok(Self { experiment, triangles, groups: model::samples(0..SIDE, case.color_samples).map(group).collect() })
    }

    /// Draws with some state. `write` gives a colour sample's new value from its old one, a triangle, and the group's
    /// samples that the triangle passes, of which there is at least one.
    fn compare(
        &self,
        runner: &mut Runner,
        tally: &mut Tally,
        draw: Draw,
        write: impl Fn(Vec4, &Triangle, u32) -> Vec4,
    ) -> Result<()> {
        let (positions, triangles) = (Positions::standard(self.experiment.samples), draw.triangles.clone());
        let observed = runner.run(Experiment { draws: vec![draw], ..self.experiment.clone() })?;
        for pixel in model::pixels(0..SIDE) {
            let written = |(index, triangle)| (triangle, positions.written(triangle, &triangles[..index], pixel));
            let fragments = Vec::from_iter(triangles.iter().enumerate().map(written));
            for sample in 0..self.experiment.color_samples {
                let in_group =
                    fragments.iter().map(|&(triangle, mask)| (triangle, mask & self.groups[&(pixel, sample)]));
                let expected = in_group
                    .filter(|&(_, mask)| mask != 0)
                    .fold(BACKGROUND.into(), |old, (triangle, mask)| write(old, triangle, mask));
                tally.near(Place::Sample(pixel, sample), expected.into(), observed.color.at(pixel, sample), TOLERANCE);
            }
        }
        Ok(())
    }

    fn share(&self, mask: u32) -> f32 {
        (mask.count_ones() * self.experiment.color_samples) as f32 / self.experiment.samples as f32
    }

    fn modulated(&self, channels: Modulate, table: Option<Vec<f32>>) -> Draw {
        Draw { modulation: Some((channels, table)), ..Draw::paint(&self.triangles) }
    }
}

fn merge(runner: &mut Runner, case: Case, tally: &mut Tally) -> Fact {
    let merge = Merge::measure(runner, case, tally)?;
    tally.about("colour");
    merge.compare(runner, tally, Draw::paint(&merge.triangles), |_, triangle, _| triangle.color.into())?;
    let groups = (0..case.color_samples).map(|sample| format!("{:#x}", merge.groups[&(UVec2::ZERO, sample)]));
    Ok((case.color_samples > 1).then(|| format!("the first pixel's groups are {}", Vec::from_iter(groups).join(" "))))
}

fn modulation(runner: &mut Runner, case: Case, tally: &mut Tally) -> Fact {
    let merge = Merge::measure(runner, case, tally)?;
    for channels in [Modulate::Rgb, Modulate::Alpha, Modulate::Rgba] {
        tally.about(format_args!("colour with {channels} modulated"));
        merge.compare(runner, tally, merge.modulated(channels, None), |_, triangle, mask| {
            let factor = |unless: Modulate| if channels == unless { 1.0 } else { merge.share(mask) };
            Vec4::from(triangle.color) * Vec4::splat(factor(Modulate::Alpha)).with_w(factor(Modulate::Rgb))
        })?;
    }
    Ok(None)
}

fn table(runner: &mut Runner, case: Case, tally: &mut Tally) -> Fact {
    let merge = Merge::measure(runner, case, tally)?;
    // Falling, unlike the default, and in steps that every driver must hold without rounding.
    let size = case.samples / case.color_samples;
    let table = Vec::from_iter((0..size).map(|index| (size - index) as f32 / size as f32));
    tally.about("colour");
    merge.compare(runner, tally, merge.modulated(Modulate::Rgba, Some(table.clone())), |_, triangle, mask| {
        Vec4::from(triangle.color) * table.get(mask.count_ones() as usize - 1).copied().unwrap_or(f32::NAN)
    })?;
    Ok(None)
}

fn overrasterization(runner: &mut Runner, case: Case, tally: &mut Tally) -> Fact {
    let mut merge = Merge::measure(runner, case, tally)?;
    merge.triangles = scenes::shapes();
    if combination(&runner.caps, case, Reduce::Merge).is_ok_and(|found| found.alone) {
        merge.experiment.depth_stencil = None;
    }
    tally.about("blended colour");
    let draw = Draw { blend: Blend::Over, ..merge.modulated(Modulate::Rgba, None) };
    merge.compare(runner, tally, draw, |old, triangle, mask| old.lerp(triangle.color.into(), merge.share(mask)))?;
    Ok(None)
}

fn to_color(runner: &mut Runner, case: Case, tally: &mut Tally) -> Fact {
    let ((experiment, triangles), positions) =
        (scene(&runner.caps, case, Reduce::Merge)?, Positions::standard(case.samples));
    let draws = vec![Draw { coverage_to_color: true, ..Draw::new(&triangles, Probe::Integer) }];
    let observed = runner.run(Experiment { color: Some(coverage_to_color::FORMAT), draws, ..experiment })?;
    tally.about("stored mask");
    for pixel in model::pixels(0..SIDE) {
        let mut masks =
            (0..triangles.len()).map(|index| positions.written(&triangles[index], &triangles[..index], pixel));
        let last = masks.rfind(|&mask| mask != 0).unwrap_or(0);
        tally.masks(Place::Pixel(pixel), last, observed.color.at(pixel, 0)[0] as u32);
    }
    Ok(None)
}
