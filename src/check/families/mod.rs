//! The checks, by topic.

mod alpha;
mod depth;
mod locations;
mod masks;
mod mixed;
mod rates;
mod resolves;
mod shading;

use super::catalogue::Family;

/// Those that need a device of their own come last, so that each device is created once.
pub const ALL: &[&[Family]] = &[
    locations::FAMILIES,
    depth::FAMILIES,
    masks::FAMILIES,
    shading::FAMILIES,
    alpha::FAMILIES,
    resolves::FAMILIES,
    rates::FAMILIES,
    mixed::FAMILIES,
];

/// What every family's file uses.
mod prelude {
    pub(super) use anyhow::Result;
    pub(super) use glam::UVec2;

    pub(super) use crate::caps::{Caps, Format};
    pub(super) use crate::check::catalogue::{
        Case, Cases, Family, Offer, attaches, rasterizes, require, with_color, with_depth,
    };
    pub(super) use crate::check::experiment::{Draw, Experiment, Probe};
    pub(super) use crate::check::fault::Fault;
    pub(super) use crate::check::model::{self, BACKGROUND, PIXEL, Positions, Triangle};
    pub(super) use crate::check::runner::{Observed, Runner};
    pub(super) use crate::check::scenes::{self, SIDE, WHITE};
    pub(super) use crate::check::tally::{Place, Tally};
    pub(super) use crate::features::Feature;
    pub(super) use crate::gpu::Blend;

    /// What a check found that the specification leaves to the driver.
    pub(super) type Fact = Result<Option<String>>;
}
