//! The Vulkan tab: what a side's mode becomes on this device, as `samplescope explain` prints it.

use std::sync::Arc;

use egui::{CollapsingHeader, FontId, Label, RichText, Ui};

use super::theme::{BRIGHT, ERROR, FAINT};
use super::widgets::{self, aside, choice, side_picker};
use crate::app::saved::{Alternative, NO_ALTERNATIVE};
use crate::caps::Caps;
use crate::explain::{Row, Section, code, explain};
use crate::features::Route;
use crate::viewer::plans::Planned;
use crate::viewer::session::Session;

/// What the tab keeps from one pass to the next.
#[derive(Default)]
pub struct Explained {
    last: Option<Explanation>,
    /// Whether to show the mode on a built-in device, where it is native there.
    elsewhere: bool,
}

struct Explanation {
    planned: Arc<Planned>,
    here: Vec<Section>,
    alternative: Option<(Alternative, Vec<Section>)>,
}

impl Explanation {
    fn new(planned: &Arc<Planned>, caps: &Caps) -> Self {
        let alternative = Alternative::to(&planned.plan).map(|other| {
            let sections = explain(&other.plan, other.caps);
            (other, sections)
        });
        Self { planned: planned.clone(), here: explain(&planned.plan, caps), alternative }
    }

    /// Offers the other device, and returns the sections of the chosen one.
    fn choose(&self, ui: &mut Ui, elsewhere: &mut bool) -> &[Section] {
        let Some((other, there)) = &self.alternative else {
            if self.planned.plan.route() != Route::Native {
                ui.label(aside(NO_ALTERNATIVE));
            }
            return &self.here;
        };
        ui.label(aside(other.summary()));
        ui.horizontal(|ui| {
            ui.weak("Show it on");
            for (value, name) in [(false, "this device"), (true, other.name)] {
                if choice(ui, *elsewhere == value, name).clicked() {
                    *elsewhere = value;
                }
            }
        });
        if *elsewhere { there } else { &self.here }
    }
}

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
    let Explained { last, elsewhere } = explained;
    last.take_if(|last| !Arc::ptr_eq(&last.planned, planned));
    let explanation = last.get_or_insert_with(|| Explanation::new(planned, &session.caps));
    let sections = explanation.choose(ui, elsewhere);
    if ui.button("Copy as C").on_hover_text("As samplescope explain --code prints it").clicked() {
        let other = explanation.alternative.as_ref().filter(|_| *elsewhere).map(|(other, _)| (&other.plan, other.caps));
        let (plan, caps) = other.unwrap_or((&explanation.planned.plan, &session.caps));
        ui.ctx().copy_text(code(plan, caps));
        session.tell(Ok(format!("Copied {} on {} as C", plan.request.mode, caps.device.name)));
    }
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
