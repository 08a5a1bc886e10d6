//! Every check. The list is the same on every device, so that two reports can be compared name by name.

use std::collections::BTreeSet;

use anyhow::Result;

use super::experiment::COLOR;
use super::families;
use super::fault::Fault;
use super::runner::Runner;
use super::tally::Tally;
use crate::caps::{Caps, Format};
use crate::error::unknown;
use crate::features::Feature;

/// The sample counts at which one check of a family runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Case {
    pub samples: u32,
    pub color_samples: u32,
}

/// Which cases a family has.
#[derive(Clone, Copy)]
pub(super) enum Cases {
    /// These counts, the same for raster and colour.
    Counts(&'static [u32]),
    /// Every raster count over each smaller one of these colour counts.
    Mixed(&'static [u32]),
}

impl Cases {
    pub const EVERY_COUNT: Self = Self::Counts(&[1, 2, 4, 8, 16]);
    pub const MULTISAMPLED: Self = Self::Counts(&[2, 4, 8, 16]);

    fn list(self) -> Vec<Case> {
        match self {
            Self::Counts(counts) => counts.iter().map(|&samples| Case { samples, color_samples: samples }).collect(),
            Self::Mixed(colors) => {
                let over = |samples: u32| colors.iter().map(move |&color_samples| Case { samples, color_samples });
                [2, 4, 8, 16].into_iter().flat_map(over).filter(|case| case.color_samples < case.samples).collect()
            }
        }
    }
}

/// `Err` says what the device lacks.
pub(super) type Offer = Result<(), String>;

/// One promise of the specification, checked at several sample counts.
pub(super) struct Family {
    pub name: &'static str,
    /// The promise, in our words.
    pub rule: &'static str,
    /// The anchor of the specification's section that makes it.
    pub section: &'static str,
    pub cases: Cases,
    pub needs: &'static [Feature],
    /// Whether the device has all else that a case needs.
    pub offered: fn(&Caps, Case) -> Offer,
    /// Whether it assumes the standard sample locations.
    pub standard_locations: bool,
    /// What it must notice.
    pub fault: Fault,
    /// Makes the comparisons, and returns any fact that the specification leaves to the driver.
    pub run: fn(&mut Runner, Case, &mut Tally) -> Result<Option<String>>,
}

impl Family {
    /// What the others override.
    pub const USUAL: Self = Self {
        name: "",
        rule: "",
        section: "",
        cases: Cases::MULTISAMPLED,
        needs: &[],
        offered: with_color,
        standard_locations: true,
        fault: Fault::Shifted,
        run: |_, _, _| Ok(None),
    };
}

/// `Ok` if a condition holds, or else what is lacking.
pub(super) fn require(condition: bool, lacking: impl std::fmt::Display) -> Offer {
    if condition { Ok(()) } else { Err(format!("no {lacking}")) }
}

/// A format can be drawn to and read back at a count.
pub(super) fn attaches(caps: &Caps, format: Format, samples: u32) -> Offer {
    require(caps.counts(format).has(samples), format_args!("{samples}× {format} attachments"))
}

/// The usual colour attachment exists.
pub(super) fn with_color(caps: &Caps, case: Case) -> Offer {
    attaches(caps, COLOR, case.color_samples)
}

/// The count exists with the usual colour attachment, or with none.
pub(super) fn rasterizes(caps: &Caps, case: Case) -> Offer {
    let bare = caps.has(Feature::Attachmentless) && caps.framebuffer.no_attachments.has(case.samples);
    require(bare || with_color(caps, case).is_ok(), format_args!("{}× rasterization", case.samples))
}

/// The usual colour and depth attachments exist.
pub(super) fn with_depth(caps: &Caps, case: Case) -> Offer {
    with_color(caps, case).and(attaches(caps, Format::D32, case.samples))
}

/// One family at one count.
#[derive(Clone)]
pub struct Check {
    /// Such as `centroid/4x`, or `mixed-merge/8x-2` for eight raster and two colour samples.
    pub name: String,
    pub(super) family: &'static Family,
    pub(super) case: Case,
}

impl Check {
    /// All of them, in the order in which they run.
    pub fn all() -> Vec<Self> {
        let check = |family: &'static Family, case: Case| {
            let mixed =
                if case.samples == case.color_samples { String::new() } else { format!("-{}", case.color_samples) };
            Self { name: format!("{}/{}x{mixed}", family.name, case.samples), family, case }
        };
        let checks = |family: &'static Family| family.cases.list().into_iter().map(move |case| check(family, case));
        families::ALL.iter().copied().flatten().flat_map(checks).collect()
    }

    /// Those that any of the patterns picks, or all if there is no pattern. A pattern is one check's whole name, or
    /// else part of several, where `*` stands for anything.
    pub fn select(patterns: &[String]) -> Result<Vec<Self>> {
        let all = Self::all();
        let mut picked = vec![patterns.is_empty(); all.len()];
        for pattern in patterns {
            let wanted = pattern.trim().to_lowercase();
            let is_name = all.iter().any(|check| check.name == wanted);
            let picks = |check: &Self| if is_name { check.name == wanted } else { contains(&check.name, &wanted) };
            if wanted.is_empty() || !all.iter().any(picks) {
                let known = all.iter().flat_map(|check| [check.family.name, &check.name]);
                return Err(unknown("check", pattern, known, "`samplescope check --list` lists them").into());
            }
            picked.iter_mut().zip(&all).for_each(|(picked, check)| *picked |= picks(check));
        }
        Ok(all.into_iter().zip(picked).filter_map(|(check, picked)| picked.then_some(check)).collect())
    }

    /// What the driver must do.
    pub fn rule(&self) -> &'static str {
        self.family.rule
    }

    /// Where the specification says so.
    pub fn specification(&self) -> String {
        format!("https://registry.khronos.org/vulkan/specs/latest/html/vkspec.html#{}", self.family.section)
    }

    /// Whether a device advertises all that this needs.
    pub(super) fn offered(&self, caps: &Caps) -> Offer {
        let family = self.family;
        for &feature in family.needs {
            require(caps.has(feature), format_args!("{feature} ({})", feature.source()))?;
        }
        require(caps.limits.standard_locations || !family.standard_locations, "standardSampleLocations")?;
        (family.offered)(caps, self.case)
    }

    /// What to create the device with. Devices are slow to create, so checks share one that has all it can have;
    /// but the mixed-samples extensions change the rules of core features, and are on only where they are tested.
    pub(super) fn device_features(&self, caps: &Caps) -> BTreeSet<Feature> {
        let needs = BTreeSet::from_iter(self.family.needs.iter().copied());
        let apart = [Feature::CoverageModulation, Feature::MixedAttachments, Feature::DensityMap2];
        caps.without(apart.into_iter().filter(|feature| !needs.contains(feature))).compatible_with(&needs).features
    }
}

fn contains(name: &str, pattern: &str) -> bool {
    pattern.split('*').try_fold(name, |rest, part| Some(rest.split_once(part)?.1)).is_some()
}
