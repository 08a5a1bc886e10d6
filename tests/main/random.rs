//! Random modes that make sense, for property tests and for sweeps over a driver.

use fastrand::Rng;
use glam::UVec2;
use strum::{IntoEnumIterator, VariantNames};

use samplescope::mode::{
    AlphaMode, Base, Classify, ColorFormat, Combiner, Deferred, DepthResolve, Mode, Modulate, NamedLayout, PatternName,
    Rate, RateVia, Reduce, Resolve, Switch, TaaSwitch,
};

/// A mode that `plan::check` accepts: any base, with several options.
///
/// It never needs a file, and `accumN` stays small enough to draw quickly.
pub fn random_mode(rng: &mut Rng) -> Mode {
    let base = base(rng);
    // A truncation is as good as a base of its own.
    let reduce = (matches!(base, Base::Mixed(..)) && rng.bool()).then_some(Reduce::Truncate);
    let mut mode = Mode { base, reduce, ..Mode::default() };
    for _ in 0..rng.usize(1..=8) {
        let edits = edits(pick(rng, Mode::OPTIONS), mode.base, rng);
        mode = mode.edited(&edits).ok().filter(|edited| samplescope::plan::check(edited).is_ok()).unwrap_or(mode);
    }
    mode
}

fn base(rng: &mut Rng) -> Base {
    match rng.u32(..10) {
        // Multisampling takes the most options, so it comes up more often than its share.
        0..3 => Base::Msaa(1 << rng.u32(1..=4)),
        3 => pick(rng, &[Base::None, Base::None, Base::Area, Base::Checkerboard, Base::Adaptive, Base::Accum(5)]),
        _ => pick(rng, &Vec::from_iter(Base::all())),
    }
}

/// An option with a random value, after any other that it cannot do without.
fn edits(option: &str, base: Base, rng: &mut Rng) -> String {
    let samples = base.samples();
    let partner = match option {
        "table" => "modulate=rgba+".to_owned(),
        "combine" => format!("rate={},primitive,radial+", pick(rng, &Rate::ALL)),
        "rate-via" => format!("rate={}+", pick(rng, &["radial", "content"])),
        "pattern" | "alpha-to-one" => format!("alpha={}+", pick(rng, &["coverage", "sharp"])),
        "classify" => "deferred=edges+".to_owned(),
        "width" => format!("resolve={}+", pick(rng, &Vec::from_iter(Resolve::iter().filter(|kind| kind.is_wide())))),
        _ => String::new(),
    };
    let value = match option {
        "shading" => pick(rng, &["0", "0.25", "0.3", "0.5", "0.75", "1"]).to_owned(),
        "locations" => locations(samples, rng),
        "sample-mask" | "shader-mask" | "override-mask" => rng.u32(..1 << samples.min(16)).to_string(),
        "reduce" => word::<Reduce>(rng),
        "modulate" => word::<Modulate>(rng),
        "table" => {
            let group = if let Base::Mixed(raster, colors) = base { raster / colors } else { samples };
            several(group, ",", || (rng.u32(..=100) as f32 / 100.0).to_string())
        }
        "rate" => rate_sources(rng),
        "combine" => several(rng.u32(1..=2), ",", || word::<Combiner>(rng)),
        "rate-via" => word::<RateVia>(rng),
        "alpha" | "cutouts" => word::<AlphaMode>(rng),
        "pattern" => {
            let fits =
                |name: &PatternName| samplescope::capture::built_in(*name).is_some_and(|it| it.samples == samples);
            match rng.choice(Vec::from_iter(PatternName::iter().filter(fits))) {
                Some(name) => name.to_string(),
                None => return partner + "-pattern",
            }
        }
        "deferred" => word::<Deferred>(rng),
        "classify" => word::<Classify>(rng),
        "clusters" => pick(rng, &["off", "8", "20", "64", "256"]).to_owned(),
        "format" => word::<ColorFormat>(rng),
        "resolve" => word::<Resolve>(rng),
        "width" => pick(rng, &["1", "1.5", "2.25", "4", "6"]).to_owned(),
        "depth-resolve" => word::<DepthResolve>(rng),
        "tonemap" => word::<Switch>(rng),
        "taa" if rng.bool() => several(rng.u32(1..=3), ",", || word::<TaaSwitch>(rng)),
        "scale" => pick(rng, &["0.25", "0.5", "0.67", "1", "1.41", "2", "4"]).to_owned(),
        _ => return partner + option,
    };
    format!("{partner}{option}={value}")
}

fn locations(samples: u32, rng: &mut Rng) -> String {
    let grid = if rng.bool() { UVec2::ONE } else { UVec2::new(1 << rng.u32(..3), 1 << rng.u32(..3)) };
    let layout = match rng.bool() {
        true => word::<NamedLayout>(rng),
        false => several(samples * grid.element_product(), ":", || format!("{},{}", rng.u8(..16), rng.u8(..16))),
    };
    format!("{}x{}/{layout}", grid.x, grid.y)
}

/// One source for each of some of the three stages.
fn rate_sources(rng: &mut Rng) -> String {
    let pipeline = if rng.u32(..4) == 0 { "viewport".to_owned() } else { pick(rng, &Rate::ALL).to_string() };
    let stages = [pipeline.as_str(), pick(rng, &["primitive", "cutouts"]), pick(rng, &["radial", "content"])];
    let used = pick(rng, &[0b001, 0b001, 0b010, 0b010, 0b100, 0b100, 0b011, 0b101, 0b110, 0b111]);
    Vec::from_iter((0..3).filter(|stage| used >> stage & 1 == 1).map(|stage| stages[stage])).join(",")
}

fn pick<T: Copy>(rng: &mut Rng, from: &[T]) -> T {
    from[rng.usize(..from.len())]
}

fn word<T: VariantNames>(rng: &mut Rng) -> String {
    pick(rng, T::VARIANTS).to_owned()
}

fn several(count: u32, separator: &str, one: impl FnMut() -> String) -> String {
    Vec::from_iter(std::iter::repeat_with(one).take(count as usize)).join(separator)
}
