//! The drawings that inspection adds. They follow the picture's own choices wherever those decide coverage.

use glam::UVec2;

use super::planner::Planner;
use super::views::{as_multisampling, probe_for};
use super::{Drawing, ListRule, Output, Probe, Raster, Rates, ShadeAt};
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

impl Planner<'_> {
    pub(super) fn inspection(&mut self, mode: &Mode, picture: &Drawing) -> Result<Inspection, BadInput> {
        let in_order = Mode { prepass: false, classify: None, ..as_multisampling(mode) };
        let log = self.companion(&in_order, Output::Probe(Probe::Log), picture)?;
        let ids = self.companion(&in_order, Output::Ids, picture)?;
        // The log emulates any coarse rate, and the replay must shade the same points.
        let emulates_rate = log.rates.as_ref().is_some_and(|rates| !rates.supersamples());
        let [log, ids] = [log, ids].map(|mut drawing| {
            drawing.patterns = picture.patterns.iter().map(|pattern| subset(pattern, drawing.samples())).collect();
            drawing.coverage.alpha_pattern = picture.coverage.alpha_pattern.clone().or(drawing.coverage.alpha_pattern);
            if emulates_rate {
                drawing.rates = picture.rates.clone();
                if let Raster::Native(driver) = &mut drawing.raster {
                    driver.rates = None;
                }
            }
            drawing
        });
        let has_native_rate =
            picture.driver().rates.is_some() && !picture.rates.as_ref().is_some_and(Rates::supersamples);
        let rate = probe_for(View::Rate, mode, picture).filter(|_| has_native_rate);
        let rate = rate.map(|(mode, output)| self.companion(&mode, output, picture)).transpose()?;

        // The log's triangles in the same order, enlarged so that they reach every pixel that they touch.
        let exact = picture.raster == Raster::Listed(ListRule::Area);
        let raster = Raster::Listed(if exact { ListRule::Area } else { ListRule::Merge });
        let outlines = self.with_images(Drawing { raster, shade_at: ShadeAt::Pixel, rates: None, ..log.clone() });
        Ok(Inspection { log, ids, outlines, rate })
    }
}

/// At most `count` well-spread samples of a pattern, for when a mask has too few bits for all.
fn subset(pattern: &Pattern, count: u32) -> Pattern {
    if pattern.samples() <= count {
        return pattern.clone();
    }
    let chosen = pattern.nearest_to(&Pattern::spread(count)).into_iter();
    Pattern { grid: UVec2::ONE, positions: chosen.map(|sample| pattern.positions[sample as usize]).collect() }
}
