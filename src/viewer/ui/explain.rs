//! The Vulkan tab: what a side's mode becomes on this device, as `samplescope explain` prints it.

use std::sync::Arc;

use egui::{CollapsingHeader, FontId, Label, RichText, Ui};

use super::theme::{BRIGHT, ERROR, FAINT};
use super::widgets::{self, side_picker};
use crate::explain::{Row, Section, explain};
use crate::viewer::plans::Planned;
use crate::viewer::session::Session;

/// The last plan that was explained, and its sections.
pub type Explained = Option<(Arc<Planned>, Vec<Section>)>;

pub fn show(ui: &mut Ui, session: &mut Session, explained: &mut Explained) {
    side_picker(ui, "The Vulkan behind the", session);
    let planned = match session.planned(session.active) {
        Some(Ok(planned)) => planned,
        Some(Err(error)) => {
            ui.colored_label(ERROR, format!("{error:#}"));
            return;
        }
        None => return,
    };
    explained.take_if(|(known, _)| !Arc::ptr_eq(known, planned));
    let (_, sections) = explained.get_or_insert_with(|| (planned.clone(), explain(&planned.plan, &session.caps)));
    ui.spacing_mut().indent = 14.0;
    for (index, section) in sections.iter().enumerate() {
        let header =
            CollapsingHeader::new(RichText::new(&section.title).color(BRIGHT)).id_salt((index, &section.title));
        header.default_open(true).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            ui.spacing_mut().interact_size.y = 16.0;
            section.rows.iter().for_each(|row| show_row(ui, row));
        });
    }
}

fn show_row(ui: &mut Ui, row: &Row) {
    /// The characters that fit on one line.
    const WIDTH: usize = 42;
    let value = Label::new(RichText::new(&row.value).font(FontId::monospace(11.0))).selectable(true).wrap();
    let name = Label::new(RichText::new(&row.name).size(12.5).color(FAINT)).selectable(true).wrap();
    if row.route.is_none() && !row.value.contains('\n') && row.name.len() + row.value.len() < WIDTH {
        egui::Sides::new().show(ui, |ui| ui.add(name.extend()), |ui| ui.add(value.extend()));
    } else {
        ui.horizontal_wrapped(|ui| {
            ui.add(name);
            row.route.map(|route| widgets::route(ui, route));
        });
        ui.add(value);
        ui.add_space(3.0);
    }
}
