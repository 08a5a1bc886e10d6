//! Devices that are not here: a user's saved `info --json`, and those that are built in.

use std::path::Path;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::caps::Caps;
use crate::error::{BadInput, unknown};
use crate::features::Route;
use crate::files::read_json;
use crate::plan::{Plan, plan};
use crate::refuse;

macro_rules! built_in {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../tests/caps/", $name, ".json")))),*]
    };
}

/// Real GPUs come first, so that they are offered first.
pub static BUILT_IN: LazyLock<Vec<SavedCaps>> = LazyLock::new(|| {
    let files = built_in!(
        "nvidia-h200",
        "radv-navi21",
        "lavapipe-26",
        "lavapipe-22",
        "swiftshader",
        "tiler",
        "portability",
        "minimum"
    );
    let read = |(name, text): (&str, &str)| SavedCaps {
        name: name.to_owned(),
        ..serde_json::from_str(text).expect("the built-in devices are valid")
    };
    files.map(read).into()
});

/// What a device offered, as it was saved.
#[derive(Clone, Debug, Deserialize)]
#[serde(expecting = "the object that `info --json` prints")]
pub struct SavedCaps {
    /// Its built-in name, or its file's.
    #[serde(skip)]
    pub name: String,
    /// Where the figures came from, if the file says.
    pub origin: Option<String>,
    /// The figures.
    pub caps: Caps,
}

/// A built-in device on which a mode needs fewer fallbacks.
#[derive(Serialize)]
pub struct Alternative {
    /// What `--caps` calls it.
    pub name: &'static str,
    /// "captured" or "constructed".
    pub origin: &'static str,
    /// The parts of the mode that fall back here and are native there.
    pub parts: Vec<String>,
    /// The whole mode's route there.
    pub route: Route,
    /// The mode's plan there.
    #[serde(skip)]
    pub plan: Plan,
    /// What the device offers.
    #[serde(skip)]
    pub caps: &'static Caps,
}

impl SavedCaps {
    /// The value of `--caps`: a built-in device's name, or else a file.
    pub fn load(source: &Path) -> Result<Self, BadInput> {
        let name = source.to_string_lossy().into_owned();
        if let Some(built_in) = BUILT_IN.iter().find(|device| device.name.eq_ignore_ascii_case(&name)) {
            return Ok(built_in.clone());
        }
        let names = Vec::from_iter(BUILT_IN.iter().map(|device| device.name.as_str()));
        let remedy = format!("give a file saved by `samplescope info --json`, or one of {}", names.join(", "));
        if !source.exists() && source.extension().is_none() {
            return Err(unknown("device", &name, names, &remedy));
        }
        match read_json::<Self>(source).and_then(|saved| check(&saved.caps).map(|()| saved)) {
            Ok(saved) => Ok(Self { name, ..saved }),
            Err(cause) => refuse!("cannot read {name} as a device: {cause}; {remedy}"),
        }
    }

    /// "constructed" if the figures were made up, and otherwise "captured".
    pub fn kind(&self) -> &'static str {
        if self.origin.as_ref().is_some_and(|origin| origin.starts_with("Constructed")) {
            "constructed"
        } else {
            "captured"
        }
    }
}

/// Refuses figures that no Vulkan device reports, and that planning relies on.
fn check(caps: &Caps) -> Result<(), String> {
    use crate::caps::Format;
    use crate::features::Feature;

    let is_tile = |tile: &glam::UVec2| tile.to_array().iter().all(|side| (1..=4096).contains(side));
    let device = &caps.device;
    let texts = [&device.name, &device.driver, &device.driver_version, &device.api_version];
    let rules = [
        ("a name with control characters", !texts.iter().any(|text| text.contains(char::is_control))),
        ("an image size of 0", caps.limits.image_size > 0),
        ("subpixel bits outside 4 to 32", (4..=32).contains(&caps.limits.subpixel_bits)),
        (
            "no sample count of 1 for a format that Vulkan requires",
            [Format::Rgba8, Format::Rgba16f].iter().all(|&format| caps.counts(format).has(1)),
        ),
        ("an impossible grid of sample locations", caps.locations.grids.values().all(is_tile)),
        (
            "an impossible shading rate",
            caps.rates.rates.values().flatten().all(|rate| crate::mode::Rate::ALL.contains(rate)),
        ),
        ("an impossible shading rate tile", caps.rates.tile.iter().all(is_tile)),
        ("an impossible rate image tile", !caps.has(Feature::RateImage) || is_tile(&caps.rate_image_tile)),
        ("an impossible density map tile", !caps.has(Feature::DensityMap) || is_tile(&caps.density_tile)),
    ];
    rules.iter().find(|(_, holds)| !holds).map_or(Ok(()), |(fault, _)| Err(format!("it has {fault}")))
}

impl Alternative {
    /// The built-in device that leaves a plan with the fewest fallbacks, if any does better than its own.
    pub fn to(here: &Plan) -> Option<Self> {
        let fallbacks = |plan: &Plan| {
            let parts = plan.decisions.iter().filter(|decision| decision.route != Route::Native);
            Vec::from_iter(parts.map(|decision| decision.name.clone()))
        };
        let plans = BUILT_IN.iter().filter_map(|device| Some((device, plan(here.request.clone(), &device.caps).ok()?)));
        let (device, plan) = plans.min_by_key(|(_, plan)| fallbacks(plan).len())?;
        let (mut parts, left) = (fallbacks(here), fallbacks(&plan));
        if left.len() >= parts.len() {
            return None;
        }
        parts.retain(|part| !left.contains(part));
        Some(Self { name: &device.name, origin: device.kind(), parts, route: plan.route(), plan, caps: &device.caps })
    }

    /// One sentence that says what is native where.
    pub fn summary(&self) -> String {
        let what = if self.route == Route::Native { "This mode".to_owned() } else { self.parts.join(" and ") };
        let verb = if self.route == Route::Native || self.parts.len() == 1 { "is" } else { "are" };
        let origin = if self.origin == "captured" { "captured from its driver" } else { "constructed, not captured" };
        format!("{what} {verb} native on the built-in device {} ({origin}).", self.name)
    }
}

/// What is said when a plan falls back and no built-in device does better.
pub const NO_ALTERNATIVE: &str = "No built-in device does more of this mode natively.";
