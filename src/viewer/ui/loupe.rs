//! What the zoom turns into: each sample at its position in its stored colour, and the triangles' edges.

use egui::{Color32, Painter, Rect, Shape, Stroke, StrokeKind, Ui};
use glam::{UVec2, Vec2};

use super::theme::{ACCENT, BRIGHT, DARK, EDGE};
use crate::inspect::{Loupe, Sample};
use crate::viewer::magnifier::Placement;

/// Draws over the magnified picture, which supplies each pixel's resolved colour.
pub fn show(painter: &Painter, placement: &Placement, loupe: &Loupe) {
    grid(painter, placement, loupe);
    edges(painter, placement, loupe);
    let radius = radius(placement, loupe);
    for sample in &loupe.samples {
        let centre = placement.to_screen(sample.point);
        if painter.clip_rect().expand(radius).contains(centre) {
            disc(painter, centre, radius, stored_color(sample));
        }
    }
}

pub fn radius(placement: &Placement, loupe: &Loupe) -> f32 {
    (loupe.disc_radius() * placement.cell()).min(12.0)
}

pub fn stored_color(sample: &Sample) -> Option<Color32> {
    sample.shown.map(|[red, green, blue]| Color32::from_rgb(red, green, blue))
}

/// In a light and a dark ring, so that it shows against any pixel. With no colour it is small and hollow.
pub fn disc(painter: &Painter, centre: egui::Pos2, radius: f32, color: Option<Color32>) {
    let (radius, rim) = (if color.is_some() { radius } else { 0.6 * radius }, (radius / 8.0).clamp(0.5, 1.2));
    painter.circle_filled(centre, radius + rim, DARK.gamma_multiply(0.8));
    painter.circle_filled(centre, radius, color.unwrap_or(DARK).lerp_to_gamma(BRIGHT, 0.55));
    painter.circle_filled(centre, radius - rim, color.unwrap_or(DARK));
}

pub fn grid(painter: &Painter, placement: &Placement, loupe: &Loupe) {
    let rect = placement.rect();
    let [low, high] = [rect.min, rect.max].map(|corner| placement.to_picture(corner));
    let lines = |spacing: Vec2, color: Color32| {
        let along = |axis: usize| {
            let numbers = (low[axis] / spacing[axis]).ceil() as u32..=(high[axis] / spacing[axis]) as u32;
            numbers.map(move |number| placement.to_screen(number as f32 * spacing))
        };
        along(0).for_each(|at| _ = painter.vline(at.x, rect.y_range(), Stroke::new(1.0, color)));
        along(1).for_each(|at| _ = painter.hline(rect.x_range(), at.y, Stroke::new(1.0, color)));
    };
    if loupe.rendered_pixel != Vec2::ONE {
        lines(loupe.rendered_pixel, ACCENT.gamma_multiply(0.3));
    }
    // Mid grey shows against both black and white.
    lines(Vec2::ONE, Color32::from_gray(124).gamma_multiply(0.6));
}

/// Hidden stretches are dashed.
pub fn edges(painter: &Painter, placement: &Placement, loupe: &Loupe) {
    let strength = loupe.edge_strength();
    let (width, faint) = ((strength * placement.cell() / 48.0).clamp(1.0, 2.0), strength * strength);
    let placed = |visible: bool| {
        loupe.edges.iter().filter(move |edge| edge.visible == visible).map(|edge| {
            // From the same end for both triangles that share an edge, so that their dashes coincide.
            let [a, b] = edge.ends.map(|end| placement.to_screen(end));
            if (a.x, a.y) < (b.x, b.y) { [a, b] } else { [b, a] }
        })
    };
    for ends in placed(false) {
        painter.extend(Shape::dashed_line(&ends, Stroke::new(1.0, EDGE.gamma_multiply(0.3 * faint)), 5.0, 5.0));
    }
    for stroke in
        [Stroke::new(width + 1.5, DARK.gamma_multiply(0.45 * faint)), Stroke::new(width, EDGE.gamma_multiply(strength))]
    {
        painter.extend(placed(true).map(|ends| Shape::line_segment(ends, stroke)));
    }
}

/// Frames the selected pixel, from outside.
pub fn selection(ui: &Ui, placement: &Placement, pixel: UVec2) {
    let (painter, cell) = (ui.painter_at(placement.canvas_rect()), placement.cell_rect(pixel));
    let frame = Rect::from_center_size(cell.center(), cell.size().max(egui::Vec2::splat(9.0)));
    painter.rect_stroke(frame, 0.0, Stroke::new(3.5, DARK), StrokeKind::Outside);
    painter.rect_stroke(frame, 0.0, Stroke::new(2.0, BRIGHT), StrokeKind::Outside);
}
