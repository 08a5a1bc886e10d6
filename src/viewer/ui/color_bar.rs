//! The key to a heat map's colours.

use egui::{Align2, Color32, FontId, Rect, Sense, Ui, pos2, vec2};

use super::theme::TEXT;
use super::widgets::aside;
use crate::inspect::DIFFERENCE_SCALE;
use crate::mode::View;
use crate::viewer::session::Session;

const WIDTH: f32 = 200.0;
/// The corners of `heat` in `heat.glsl`, evenly spaced.
const HEAT: [[u8; 3]; 5] = [[0, 0, 255], [0, 255, 255], [0, 255, 0], [255, 255, 0], [255, 0, 0]];
/// What `colors` and `rate` have in place of blue: no colour at all.
const GREY: [u8; 3] = [72, 72, 72];

/// A scale of colours, and the values that lie evenly along it.
pub struct ColorBar {
    title: &'static str,
    colors: [[u8; 3]; 5],
    labels: &'static [&'static str],
}

impl ColorBar {
    /// For what is on the canvas, if that is a heat map.
    pub fn of(session: &Session) -> Option<Self> {
        const TO_16: &[&str] = &["1", "2", "4", "8", "16"];
        const TO_64: &[&str] = &["1", "2", "4", "8", "16", "32", "64"];
        let [blue, cyan, green, yellow, red] = HEAT;
        let (title, colors, labels) = match session.view {
            _ if session.difference => ("Levels apart, of 255", DIFFERENCE_SCALE, &["1", "4", "16", "64", "255"][..]),
            View::Invocations => ("Invocations per pixel", HEAT, TO_16),
            View::Colors => ("Distinct colours per pixel", [GREY, cyan, green, yellow, red], TO_16),
            View::Rate => ("Pixels per invocation", [GREY, blue, green, yellow, red], TO_16),
            View::Lights => ("Lights in the cluster", HEAT, TO_64),
            View::Wasted => ("Lights listed in vain", HEAT, TO_64),
            _ => return None,
        };
        Some(Self { title, colors, labels })
    }

    pub fn show(&self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.label(aside(self.title).color(TEXT));
        let (rect, _) = ui.allocate_exact_size(vec2(WIDTH, 24.0), Sense::hover());
        let bar = Rect { max: pos2(rect.right() - 6.0, rect.top() + 10.0), min: rect.min + vec2(3.0, 0.0) };
        let along = |index: usize, count: usize| bar.left() + bar.width() * index as f32 / (count - 1) as f32;
        // In strips, since a mesh's colours would be blended in linear light, and the shaders' are not.
        let colors = self.colors.map(|[red, green, blue]| Color32::from_rgb(red, green, blue));
        let strips = colors
            .windows(2)
            .flat_map(|ends| (0..16u8).map(|step| ends[0].lerp_to_gamma(ends[1], f32::from(step) / 15.0)));
        for (index, color) in strips.enumerate() {
            let strip = Rect::from_x_y_ranges(along(index, 65)..=along(index + 1, 65), bar.y_range());
            ui.painter().rect_filled(strip, 0.0, color);
        }
        for (index, label) in self.labels.iter().enumerate() {
            let place = pos2(along(index, self.labels.len()), bar.bottom() + 2.0);
            ui.painter().text(place, Align2::CENTER_TOP, label, FontId::proportional(11.0), TEXT);
        }
    }
}
