//! How the two sides share the canvas.

use egui::Rect;
use glam::UVec2;

use super::magnifier::Placement;
use super::side::{LEFT, RIGHT};
use crate::gpu::Region;

/// Screen pixels between two pictures that stand side by side.
const GAP: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::EnumIter, strum::EnumMessage)]
pub enum Layout {
    /// One picture, with a line to drag between the two modes
    Split,
    /// The same view twice, once in each mode (B)
    #[strum(serialize = "Side by side")]
    SideBySide,
    /// One mode at a time, in the same place (T)
    Flip,
}

/// Part of the window that shows one side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pane {
    pub side: usize,
    pub placement: Placement,
    /// In screen pixels. The picture fills it.
    pub region: Region,
}

impl Layout {
    /// The part of the canvas that the first picture has to fit in.
    pub fn room(self, canvas: Region) -> Region {
        let half = (canvas.size.x.saturating_sub(GAP) / 2).max(1);
        if self == Self::SideBySide { Region { size: canvas.size.with_x(half), ..canvas } } else { canvas }
    }

    /// The panes, given the first picture's place, the left side's share of a split and the side that a flip shows.
    pub fn panes(self, first: Placement, split: f32, front: usize) -> Vec<Pane> {
        let Some(region) = first.covered() else { return Vec::new() };
        let whole = Pane { side: LEFT, placement: first, region };
        let mut panes = match self {
            Self::Flip => vec![Pane { side: front, ..whole }],
            Self::Split => {
                let width = first.split_column(split) as u32 - region.origin.x;
                let rest = Region { origin: region.origin + UVec2::X * width, size: region.size - UVec2::X * width };
                let left = Region { size: region.size.with_x(width), ..region };
                vec![Pane { region: left, ..whole }, Pane { side: RIGHT, region: rest, ..whole }]
            }
            Self::SideBySide => {
                let offset = UVec2::X * (first.canvas.size.x + GAP);
                let moved = |region: Region| Region { origin: region.origin + offset, ..region };
                let placement =
                    Placement { canvas: moved(first.canvas), origin: first.origin + offset.as_ivec2(), ..first };
                vec![whole, Pane { side: RIGHT, placement, region: moved(region) }]
            }
        };
        panes.retain(|pane| pane.region.size.x > 0);
        panes
    }
}

impl Pane {
    /// Its region, in points.
    pub fn rect(&self) -> Rect {
        self.placement.to_rect(self.region)
    }
}
