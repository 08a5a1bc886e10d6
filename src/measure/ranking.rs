//! Which modes are worth their time. Only native ones compete, since a fallback's time is not its feature's.

use super::Row;
use crate::features::Route;

/// The verdict on a list of results.
#[derive(Clone, Debug, PartialEq)]
pub struct Ranking {
    /// For each result, whether nothing beats it on both time and FLIP.
    pub unbeaten: Vec<bool>,
    /// The result with the lowest FLIP within the budget, if any is within it.
    pub best_in_budget: Option<usize>,
}

impl Ranking {
    /// Ranks results, with a budget in milliseconds if there is one.
    pub fn of(rows: &[Row], budget: Option<f64>) -> Self {
        Self::new(&Vec::from_iter(rows.iter().map(|row| (row.route, row.timing.gpu_ms, row.quality.flip))), budget)
    }

    /// Ranks routes, each with its time and error.
    pub(super) fn new(entries: &[(Route, f64, f64)], budget: Option<f64>) -> Self {
        let native = || entries.iter().enumerate().filter(|(_, (route, ..))| *route == Route::Native);
        let beaten =
            |time: f64, error: f64| native().any(|(_, &(_, t, e))| t <= time && e <= error && (t < time || e < error));
        let unbeaten =
            Vec::from_iter(entries.iter().map(|&(route, time, error)| route == Route::Native && !beaten(time, error)));
        let affordable =
            native().filter(|&(index, &(_, time, _))| unbeaten[index] && budget.is_some_and(|budget| time <= budget));
        let best_in_budget = affordable.min_by(|(_, a), (_, b)| a.2.total_cmp(&b.2)).map(|(index, _)| index);
        Self { unbeaten, best_in_budget }
    }
}
