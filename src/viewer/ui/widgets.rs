//! Small pieces that several panels use.

use std::fmt::Display;

use egui::{Align2, Button, Color32, Frame, Margin, Response, RichText, Sense, Stroke, TextStyle, Ui, vec2};

use super::theme::{ACCENT, BRIGHT, FAINT, LINE, route_color};
use crate::features::Route;
use crate::viewer::session::Session;
use crate::viewer::side::SIDE_NAMES;

/// A small heading.
pub fn section(ui: &mut Ui, title: impl Display) {
    ui.add_space(8.0);
    ui.label(RichText::new(title.to_string().to_uppercase()).size(11.0).extra_letter_spacing(0.8).color(FAINT));
}

/// Small grey text.
pub fn aside(text: impl Into<String>) -> RichText {
    RichText::new(text).small().color(FAINT)
}

/// One of several buttons, which stays lit while chosen.
pub fn choice(ui: &mut Ui, chosen: bool, text: impl Into<String>) -> Response {
    ui.add(Button::new(text.into()).selected(chosen).wrap_mode(egui::TextWrapMode::Extend))
}

/// A route's name on its colour.
pub fn route(ui: &mut Ui, route: Route) -> Response {
    let color = route_color(route);
    let text = ui.painter().layout_no_wrap(route.to_string(), TextStyle::Small.resolve(ui.style()), color);
    let (rect, response) = ui.allocate_exact_size(text.size() + vec2(14.0, 5.0), Sense::hover());
    ui.painter().rect_filled(rect, 9.0, color.gamma_multiply(0.16));
    ui.painter().galley(rect.center() - text.size() / 2.0, text, color);
    response.on_hover_text(match route {
        Route::Native => "The driver does it, or it is a shader technique that needs nothing that is missing.",
        Route::Emulated => "Other Vulkan calls give the same samples. Its time is not the hardware feature's time.",
        Route::Approximated => "The picture can differ from the real feature's.",
    })
}

/// A row of tabs across the panel.
pub fn tabs<T: Copy + PartialEq + Display>(ui: &mut Ui, current: &mut T, all: impl ExactSizeIterator<Item = T>) {
    let (row, _) = ui.allocate_exact_size(vec2(ui.available_width(), 34.0), Sense::hover());
    ui.painter().hline(row.x_range(), row.bottom(), Stroke::new(1.0, LINE));
    let size = vec2(row.width() / all.len() as f32, row.height());
    for (index, tab) in all.enumerate() {
        let rect = egui::Rect::from_min_size(row.min + vec2(index as f32 * size.x, 0.0), size);
        let response = ui.interact(rect, ui.id().with(("tab", index)), Sense::click());
        if response.clicked() {
            *current = tab;
        }
        let color = if *current == tab || response.hovered() || response.has_focus() { BRIGHT } else { FAINT };
        ui.painter().text(rect.center(), Align2::CENTER_CENTER, tab, TextStyle::Button.resolve(ui.style()), color);
        if *current == tab {
            ui.painter().hline(rect.x_range().shrink(8.0), rect.bottom() - 1.0, Stroke::new(2.0, ACCENT));
        }
    }
}

/// Buttons that choose the side that a panel is about.
pub fn side_picker(ui: &mut Ui, label: &str, session: &mut Session) {
    ui.horizontal(|ui| {
        ui.weak(label);
        for (side, name) in SIDE_NAMES.into_iter().enumerate() {
            if choice(ui, session.active == side, name).clicked() {
                session.active = side;
            }
        }
    });
}

/// The backing of whatever floats over the picture.
pub fn plate() -> Frame {
    let frame = Frame::NONE.fill(Color32::from_rgba_unmultiplied(20, 21, 24, 235)).stroke(Stroke::new(1.0, LINE));
    frame.corner_radius(6).inner_margin(Margin::symmetric(10, 6))
}

/// Names and their values, in two columns.
pub fn table<'a>(ui: &mut Ui, rows: impl Iterator<Item = (&'a str, String)>) {
    egui::Grid::new("table").spacing([10.0, 0.0]).min_row_height(18.0).show(ui, |ui| {
        for (name, value) in rows {
            ui.label(aside(name));
            ui.monospace(value);
            ui.end_row();
        }
    });
}
