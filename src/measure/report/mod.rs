//! A finished comparison, as a table, JSON, CSV or a page.

mod csv;
mod page;
mod table;

use glam::UVec2;
use serde::Serialize;

use super::metrics::Quality;
use super::{Clips, Ranking, Row};
use crate::app::viewing::ViewFacts;
use crate::mode::Mode;

/// Everything that a comparison found. It serialises as the body of the JSON.
#[derive(Serialize)]
pub struct Report {
    /// The scene's name, or the model's path.
    pub target: String,
    /// The command line.
    pub command: String,
    /// The picture's size.
    pub size: UVec2,
    /// The camera, the animation and the light.
    #[serde(flatten)]
    pub view: ViewFacts,
    /// The frames that were measured.
    pub clips: Clips,
    /// What they were scored against.
    pub reference: ReferenceFacts,
    /// The results and the verdict.
    #[serde(flatten)]
    pub standings: Standings,
    /// What the user should know about the content or the method.
    pub notes: Vec<String>,
}

/// How the reference was made.
#[derive(Serialize)]
pub struct ReferenceFacts {
    /// The mode that draws it.
    pub mode: Mode,
    /// Its samples per pixel.
    pub samples: u32,
    /// Whether all of it came from the cache.
    pub cached: bool,
    /// Its error against a reference with four times the samples, if that was asked for.
    pub noise_floor: Option<Quality>,
}

/// The results, ranked.
#[derive(Serialize)]
pub struct Standings {
    results: Vec<Ranked>,
    budget_ms: Option<f64>,
    best_in_budget: Option<Mode>,
}

#[derive(Serialize)]
struct Ranked {
    #[serde(flatten)]
    row: Row,
    unbeaten: bool,
}

impl Standings {
    /// Ranks results, and keeps their order.
    pub fn new(rows: Vec<Row>, budget_ms: Option<f64>) -> Self {
        let Ranking { unbeaten, best_in_budget } = Ranking::of(&rows, budget_ms);
        let best_in_budget = best_in_budget.map(|index| rows[index].mode.clone());
        let results = rows.into_iter().zip(unbeaten).map(|(row, unbeaten)| Ranked { row, unbeaten }).collect();
        Self { results, budget_ms, best_in_budget }
    }

    fn rows(&self) -> impl Iterator<Item = &Row> {
        self.results.iter().map(|ranked| &ranked.row)
    }

    /// The answer to `--budget`.
    fn verdict(&self) -> Option<String> {
        let budget = self.budget_ms?;
        Some(match &self.best_in_budget {
            Some(mode) => format!("Best within {budget} ms: {mode}"),
            None => format!("No native mode is within {budget} ms"),
        })
    }
}

impl Report {
    /// What was measured, in a line.
    fn method(&self) -> String {
        let Self { size, view, clips, reference, .. } = self;
        let view = view.line().map_or(String::new(), |line| format!("; {line}"));
        format!("{}×{}, {clips}, against {} samples per pixel{view}", size.x, size.y, reference.samples)
    }

    /// The reference's own error, in a line.
    fn noise_floor(&self) -> Option<String> {
        let (Quality { psnr, flip, flicker }, samples) = (self.reference.noise_floor?, 4 * self.reference.samples);
        Some(format!("Noise floor, against {samples} samples: {psnr:.2} dB, FLIP {flip:.5}, flicker {flicker:.3}"))
    }
}
