//! The drawings that inspection adds. They follow the picture's own choices wherever those decide coverage.

use glam::{UVec2, Vec2};

use super::{Drawing, Job, ListRule, Raster, Rates, ShadeAt, as_multisampling, probe_for};
use crate::error::BadInput;
use crate::mode::{Mode, Pattern, View};

/// What is drawn again, on demand and in a few pixels only, to learn what each fragment did.
#[derive(Clone, Debug, PartialEq)]
pub struct Inspection<T = Drawing> {
    /// Logs every invocation.
    pub log: T,
    /// Replays chosen triangles into IDs, through the real depth, stencil and coverage stages.
    pub ids: T,
    /// Logs every triangle that touches a pixel, even one that slips between its samples.
    pub outlines: T,
    /// Asks the driver which shading rate it used, if it applies one.
    pub rate: Option<T>,
}

impl<T> Inspection<T> {
    /// Each part.
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        [&self.log, &self.ids, &self.outlines].into_iter().chain(&self.rate)
    }

    /// Makes something of each part.
    pub fn try_map<U, E>(&self, make: impl Fn(&T) -> Result<U, E>) -> Result<Inspection<U>, E> {
        Ok(Inspection {
            log: make(&self.log)?,
            ids: make(&self.ids)?,
            outlines: make(&self.outlines)?,
            rate: self.rate.as_ref().map(make).transpose()?,
        })
    }
}

impl Inspection {
    pub(super) fn new(
        mode: &Mode,
        picture: &Drawing,
        mut draw: impl FnMut(Mode, Job) -> Result<Drawing, BadInput>,
    ) -> Result<Self, BadInput> {
        let in_order = Mode { prepass: false, classify: None, ..as_multisampling(mode) };
        let (log, ids) = (draw(in_order.clone(), Job::Log)?, draw(in_order, Job::Ids)?);
        // The log emulates any coarse rate, and the replay must shade the same points.
        let emulates_rate = log.rates.as_ref().is_some_and(|rates| !rates.supersamples());
        let [log, ids] = [log, ids].map(|drawing| Drawing {
            patterns: picture.patterns.iter().map(|pattern| subset(pattern, drawing.samples)).collect(),
            alpha_pattern: picture.alpha_pattern.clone().or(drawing.alpha_pattern),
            rates: match emulates_rate {
                true => picture.rates.clone().map(|rates| Rates { via: None, ..rates }),
                false => drawing.rates,
            },
            ..drawing
        });
        let has_native_rate = picture.rates.as_ref().is_some_and(|rates| rates.via.is_some() && !rates.supersamples());
        let rate = probe_for(View::Rate, mode, picture).filter(|_| has_native_rate);
        let rate = rate.map(|(mode, job)| draw(mode, job)).transpose()?;
        Ok(Self { outlines: outlines(&log, picture), log, ids, rate })
    }
}

/// The log's triangles in the same order, enlarged so that they reach every pixel that they touch.
fn outlines(log: &Drawing, picture: &Drawing) -> Drawing {
    let exact = picture.raster == Raster::Lists(ListRule::Area);
    let drawing = Drawing {
        raster: Raster::Lists(if exact { ListRule::Area } else { ListRule::Merge }),
        custom_locations: false,
        shade_at: ShadeAt::Pixel,
        min_shading: None,
        rates: None,
        depth_stencil: None,
        ..log.clone()
    };
    Drawing { targets: drawing.list_targets(true), ..drawing }
}

/// At most `count` well-spread samples of a pattern, for when a mask has too few bits for all.
fn subset(pattern: &Pattern, count: u32) -> Pattern {
    if pattern.samples() <= count {
        return pattern.clone();
    }
    let mut left = pattern.positions.clone();
    let take_nearest = |wanted: Vec2| {
        left.sort_by(|a, b| b.distance(wanted).total_cmp(&a.distance(wanted)));
        left.pop()
    };
    Pattern {
        grid: UVec2::ONE,
        positions: Pattern::spread(count).positions.into_iter().filter_map(take_nearest).collect(),
    }
}
