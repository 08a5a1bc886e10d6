//! A grid of pixels whose samples can be dragged.

use egui::{Align2, CursorIcon, FontId, Rect, Sense, Stroke, Ui, vec2};
use glam::UVec2;

use super::theme::{ACCENT, BACKGROUND, BRIGHT, FAINT, LINE, RAISED};
use super::widgets::{aside, choice};
use crate::mode::{Layout, Locations, NamedLayout, Pattern};
use crate::shaders::MAX_POSITIONS;
use crate::viewer::side::Side;

const WIDTH: f32 = 176.0;
const GRIDS: [[u32; 2]; 5] = [[1, 1], [2, 1], [2, 2], [2, 4], [4, 4]];

pub fn show(ui: &mut Ui, side: &mut Side) {
    let samples = side.mode.base.samples();
    if samples > 16 || !samples.is_power_of_two() {
        ui.label(aside(format!("{} has no pattern of samples to move.", side.mode.base)));
        return;
    }
    let standard = Locations { grid: UVec2::ONE, layout: Layout::Named(NamedLayout::Standard) };
    let locations = side.mode.locations.clone().unwrap_or(standard);
    let pattern = locations.pattern(samples);
    ui.label(aside("Drag the samples"));
    ui.horizontal_top(|ui| {
        let moved = editor(ui, &pattern).map(|listed| Locations { grid: pattern.grid, layout: Layout::Listed(listed) });
        ui.add_space(8.0);
        let regridded = ui.vertical(|ui| grid_buttons(ui, &locations, &pattern)).inner;
        if let Some(locations) = moved.or(regridded) {
            side.edit(&format!("locations={locations}"));
        }
    });
}

fn sixteenths(position: glam::Vec2) -> [u8; 2] {
    (position * 16.0).round().to_array().map(|value| value.clamp(0.0, 15.0) as u8)
}

fn pixels(grid: UVec2) -> impl Iterator<Item = UVec2> {
    (0..grid.y).flat_map(move |y| (0..grid.x).map(move |x| UVec2::new(x, y)))
}

fn grid_buttons(ui: &mut Ui, locations: &Locations, pattern: &Pattern) -> Option<Locations> {
    ui.label(aside("Pixels"));
    let mut chosen = None;
    for grid in GRIDS.map(UVec2::from) {
        let fits = grid.element_product() * pattern.samples() <= MAX_POSITIONS;
        if fits && choice(ui, grid == pattern.grid, format!("{}×{}", grid.x, grid.y)).clicked() {
            let tiled = pixels(grid).flat_map(|pixel| pattern.at(pixel)).copied().map(sixteenths);
            let layout = match &locations.layout {
                Layout::Listed(_) => Layout::Listed(tiled.collect()),
                named => named.clone(),
            };
            chosen = Some(Locations { grid, layout });
        }
    }
    chosen
}

/// Returns every position once one has moved.
fn editor(ui: &mut Ui, pattern: &Pattern) -> Option<Vec<[u8; 2]>> {
    let cell = WIDTH / pattern.grid.max_element() as f32;
    let radius = (cell / (9.0 + pattern.samples() as f32)).clamp(3.0, 8.0);
    let (rect, _) = ui.allocate_exact_size(vec2(pattern.grid.x as f32, pattern.grid.y as f32) * cell, Sense::hover());
    let corner = |pixel: UVec2| rect.min + vec2(pixel.x as f32, pixel.y as f32) * cell;
    pixels(pattern.grid).for_each(|pixel| draw_pixel(ui, Rect::from_min_size(corner(pixel), vec2(cell, cell))));

    let before = Vec::from_iter(pattern.positions.iter().copied().map(sixteenths));
    let mut listed = before.clone();
    let owners = pixels(pattern.grid).flat_map(|pixel| (0..pattern.samples()).map(move |sample| (pixel, sample)));
    for (position, (pixel, sample)) in listed.iter_mut().zip(owners) {
        let centre = corner(pixel) + vec2(position[0].into(), position[1].into()) * cell / 16.0;
        let handle = Rect::from_center_size(centre, egui::Vec2::splat(2.0 * radius + 4.0));
        let response =
            ui.interact(handle, ui.id().with((pixel, sample)), Sense::DRAG).on_hover_cursor(CursorIcon::Grab);
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
            let within = (pointer - corner(pixel)) / cell;
            *position = sixteenths(glam::vec2(within.x, within.y));
        }
        ui.painter().circle_filled(
            centre,
            radius,
            if response.hovered() || response.dragged() { BRIGHT } else { ACCENT },
        );
        if radius >= 7.0 {
            ui.painter().text(centre, Align2::CENTER_CENTER, sample, FontId::monospace(10.0), BACKGROUND);
        }
    }
    (listed != before).then_some(listed)
}

fn draw_pixel(ui: &Ui, rect: Rect) {
    ui.painter().rect_filled(rect, 0.0, RAISED);
    for line in (1..16).filter(|line| rect.width() > 100.0 || line % 4 == 0) {
        let (at, stroke) = (
            rect.lerp_inside([line as f32 / 16.0; 2]),
            Stroke::new(1.0, LINE.gamma_multiply(if line % 4 == 0 { 1.0 } else { 0.45 })),
        );
        ui.painter().vline(at.x, rect.y_range(), stroke);
        ui.painter().hline(rect.x_range(), at.y, stroke);
    }
    ui.painter().rect_stroke(rect, 0.0, Stroke::new(1.0, FAINT), egui::StrokeKind::Middle);
}
