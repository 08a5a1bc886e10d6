//! The saved devices. Each file says where it came from; the output of `samplescope info --json` serves as one.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use fastrand::Rng;
use glam::UVec2;
use strum::IntoEnumIterator;

use samplescope::caps::{Caps, Counts, Format};
use samplescope::mode::DepthResolve;

pub static DEVICES: LazyLock<Vec<Caps>> = LazyLock::new(|| {
    let mut files = Vec::from_iter(folder().read_dir().unwrap().map(|entry| entry.unwrap().path()));
    files.sort();
    files.iter().map(|file| load(file)).collect()
});

pub fn saved(name: &str) -> Caps {
    load(&folder().join(format!("{name}.json")))
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/caps")
}

fn load(file: &Path) -> Caps {
    #[derive(serde::Deserialize)]
    struct Saved {
        caps: Caps,
    }
    samplescope::files::read_json::<Saved>(file).unwrap_or_else(|error| panic!("{}: {error}", file.display())).caps
}

/// A device less some of what Vulkan leaves optional: features, their details, and single formats' counts.
pub fn weakened(caps: &Caps, rng: &mut Rng) -> Caps {
    let mut loses = || rng.u32(..6) == 0;
    let mut caps = caps.without(Vec::from_iter(caps.features.iter().copied().filter(|_| loses())));
    let (limits, rates) = (&mut caps.limits, &mut caps.rates);
    for flag in [
        &mut limits.standard_locations,
        &mut limits.interpolation_functions,
        &mut rates.primitive,
        &mut rates.all_combiners,
        &mut rates.strict_multiply,
        &mut rates.with_sample_mask,
        &mut rates.with_custom_locations,
    ] {
        *flag &= !loses();
    }
    rates.tile = rates.tile.filter(|_| !loses());
    rates.most_invocations >>= 2 * u32::from(loses());
    rates.rates.values_mut().for_each(|listed| listed.retain(|rate| rate.0 * rate.1 == 1 || !loses()));
    caps.locations.grids.retain(|&count, _| count == 4 || !loses());
    caps.locations.grids.values_mut().filter(|_| loses()).for_each(|grid| *grid = UVec2::ONE);
    caps.depth_resolves.retain(|&mode| mode == DepthResolve::Zero || !loses());
    caps.mixed.retain(|_| !loses());
    for format in Format::iter() {
        let counts = caps.formats.get_mut(&format).unwrap();
        for counts in [&mut counts.attachment, &mut counts.sampled] {
            let guaranteed = |count: u32| count == 1 || (count == 4 && format != Format::R16Uint);
            *counts =
                Counts::from(Vec::from_iter(counts.iter().filter(|&count| guaranteed(count) || !(loses() && loses()))));
        }
    }
    caps
}
