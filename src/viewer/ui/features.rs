//! The Features tab: a switch for each feature, to try its fallback.

use egui::{Align, Checkbox, Layout, RichText, Ui};
use strum::IntoEnumIterator;

use super::theme::ACCENT;
use super::widgets::{self, aside};
use crate::features::Feature;
use crate::viewer::session::Session;
use crate::viewer::side::{LEFT, RIGHT};

pub fn show(ui: &mut Ui, session: &mut Session) {
    ui.label("Switch a feature off to see its fallback on both sides.");
    ui.horizontal(|ui| {
        if ui.button("All on").clicked() {
            session.off.clear();
        }
        if ui.button("Core Vulkan only").on_hover_text("As with --without all").clicked() {
            session
                .off
                .extend(Feature::parse_set("all").into_iter().flatten().filter(|&feature| session.caps.has(feature)));
        }
        ui.label(aside("Blue ones are in use.").color(ACCENT));
    });
    let caps = session.caps.without(session.off.iter().copied());
    ui.spacing_mut().item_spacing.y = 2.0;
    for feature in Feature::iter() {
        let plans = [LEFT, RIGHT].into_iter().filter_map(|side| session.planned(side)?.as_ref().ok());
        let in_use = plans.flat_map(|planned| planned.needs()).any(|needed| needed == feature);
        let (route, reason) = feature.route(&caps);
        let (name, about) = (RichText::new(feature.to_string()).monospace(), format!("{}\n{reason}", feature.source()));
        ui.horizontal(|ui| {
            let mut on = caps.has(feature);
            let switchable = on || session.off.contains(&feature);
            let switch =
                ui.add_enabled(switchable, Checkbox::new(&mut on, if in_use { name.color(ACCENT) } else { name }));
            if switch.on_hover_text(&about).on_disabled_hover_text(&about).clicked() && !session.off.remove(&feature) {
                session.off.insert(feature);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| widgets::route(ui, route));
        });
    }
}
