//! The bar along the top: time, view, zoom and size.

use egui::{Button, ComboBox, DragValue, Slider, Ui, vec2};
use glam::UVec2;
use strum::{EnumMessage, IntoEnumIterator};

use super::keys::Action;
use super::widgets::choice;
use super::{Panels, Requests};
use crate::mode::View;
use crate::viewer::layout::Layout;
use crate::viewer::session::Session;

/// What a view shows.
pub fn legend(view: View) -> &'static str {
    view.get_documentation().unwrap_or_default()
}

pub fn show(ui: &mut Ui, panels: &mut Panels, session: &mut Session, requests: &mut Requests) {
    let mut chosen = None;
    let mut button = |ui: &mut Ui, action: Action, button: Button| {
        if ui.add(button).on_hover_text(action.hint()).clicked() {
            chosen = Some(action);
        }
    };
    ui.add_enabled_ui(session.is_animated(), |ui| {
        let mut clock = session.clock.lock();
        let label = if clock.playing { "Pause" } else { "Play" };
        button(ui, Action::Pause, Button::new(label).min_size(vec2(54.0, 0.0)));
        button(ui, Action::Step, Button::new("Step"));
        ui.spacing_mut().slider_width = 60.0;
        let slider = Slider::new(&mut clock.rate, 1.0..=240.0).logarithmic(true).integer().suffix(" fps");
        ui.add(slider).on_hover_text(
            "Frames per second of the scene's time. None is skipped, so a slow device shows slow motion.",
        );
    });
    ui.separator();
    views(ui, session);
    layouts(ui, session);
    button(ui, Action::Difference, Button::new("Difference").selected(session.difference));
    button(ui, Action::Reference, Button::new("Reference").selected(session.reference_side().is_some()));
    ui.separator();
    button(ui, Action::ZoomOut, Button::new("−"));
    let zoom = panels.placement.map_or(1, |placement| placement.zoom);
    button(ui, Action::ActualPixels, Button::new(format!("{zoom}×")).min_size(vec2(42.0, 0.0)));
    button(ui, Action::ZoomIn, Button::new("+"));
    button(
        ui,
        Action::Loupe,
        Button::new("Loupe").selected(panels.placement.is_some_and(|placement| placement.is_loupe())),
    );
    ui.separator();
    ui.add_enabled_ui(session.subject.grid().is_none(), |ui| size(ui, session));
    ui.separator();
    button(ui, Action::Screenshot, Button::new("Screenshot"));
    button(ui, Action::Help, Button::new("Keys").selected(panels.help));
    if let Some(action) = chosen {
        action.perform(ui.ctx(), panels, session, requests);
    }
}

fn views(ui: &mut Ui, session: &mut Session) {
    ui.weak("View");
    ComboBox::from_id_salt("view").width(108.0).selected_text(session.view.to_string()).show_ui(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for view in View::iter() {
            ui.selectable_value(&mut session.view, view, view.to_string()).on_hover_text(legend(view));
        }
    });
}

fn layouts(ui: &mut Ui, session: &mut Session) {
    let menu = ComboBox::from_id_salt("layout").width(104.0).selected_text(session.layout.to_string());
    let menu = menu.show_ui(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for layout in Layout::iter() {
            let entry = ui.selectable_value(&mut session.layout, layout, layout.to_string());
            session.difference &= !entry.on_hover_text(layout.get_documentation().unwrap_or_default()).clicked();
        }
    });
    menu.response.on_hover_text("How the two sides share the picture (B, T)");
}

fn size(ui: &mut Ui, session: &mut Session) {
    let shown = session.shown.as_ref().map_or(UVec2::ONE, |frame| frame.request.size);
    let mut size = session.size.filter(|_| ui.is_enabled()).unwrap_or(shown);
    let largest = session.caps.limits.image_size;
    let side = |ui: &mut Ui, pixels: &mut u32| {
        let field = DragValue::new(pixels).range(1..=largest).update_while_editing(false);
        ui.add_sized([48.0, 22.0], field).on_hover_text("The picture's size in pixels").changed()
    };
    ui.weak("Size");
    let wider = side(ui, &mut size.x);
    ui.weak("×");
    if side(ui, &mut size.y) || wider {
        session.size = Some(size);
    }
    if choice(ui, session.size.is_none(), "Fill").on_hover_text("Let the window decide the size").clicked() {
        session.size = session.size.xor(Some(shown));
    }
}
