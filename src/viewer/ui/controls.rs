//! A lesson's live controls.

use egui::{Slider, SliderClamping, Ui};

use super::widgets::{aside, choice, side_picker};
use super::{builder, locations, toolbar};
use crate::mode::{Base, View};
use crate::tour::Control;
use crate::viewer::session::Session;
use crate::viewer::side::Side;

pub fn show(ui: &mut Ui, controls: &[Control], session: &mut Session) {
    if controls.is_empty() {
        return;
    }
    ui.add_space(4.0);
    side_picker(ui, "Try it on the", session);
    ui.spacing_mut().slider_width = ui.available_width() - 64.0;
    for (index, control) in controls.iter().enumerate() {
        ui.push_id(index, |ui| {
            ui.spacing_mut().item_spacing = egui::vec2(4.0, 4.0);
            show_one(ui, control, session);
        });
    }
}

fn show_one(ui: &mut Ui, control: &Control, session: &mut Session) {
    let planned = session.planned(session.active).and_then(|planned| planned.as_ref().ok());
    let expanded = planned.map(|planned| planned.plan.filters.mode.clone());
    let side = &mut session.sides[session.active];
    let expanded = expanded.filter(|_| side.mode.base == Base::Adaptive);
    match *control {
        Control::Choice { label, edits } => {
            ui.label(aside(label));
            ui.horizontal_wrapped(|ui| {
                for (text, edit) in edits {
                    let result = side.mode.edited(edit).map(|mode| mode.to_string()).unwrap_or_default();
                    if choice(ui, side.shows(edit, expanded.as_ref()), *text)
                        .on_hover_text(egui::RichText::new(result).monospace())
                        .clicked()
                    {
                        side.choose(edit, expanded.as_ref());
                    }
                }
            });
        }
        Control::Slider { option, range } => {
            ui.label(aside(option));
            slider(ui, side, option, range);
        }
        Control::Views(names) => {
            ui.label(aside("View"));
            ui.horizontal_wrapped(|ui| {
                for view in names.iter().filter_map(|name| name.parse::<View>().ok()) {
                    let button = choice(ui, session.view == view && !session.difference, view.to_string());
                    if button.on_hover_text(toolbar::legend(view)).clicked() {
                        (session.view, session.difference) = (view, false);
                    }
                }
            });
        }
        Control::Knob { label, index, range: [low, high] } => {
            ui.label(aside(label));
            let slider = Slider::new(&mut session.subject.knobs[index], low..=high).clamping(SliderClamping::Edits);
            if ui.add(slider.max_decimals(3)).changed() {
                session.turn_knobs();
            }
        }
        Control::Locations => locations::show(ui, side),
        Control::CommandLine => builder::command(ui, session),
    }
}

/// Sets a numeric option.
fn slider(ui: &mut Ui, side: &mut Side, option: &str, [low, high, step]: [f32; 3]) {
    let written = side.mode.written(option).and_then(|text| text.split_once('=')?.1.parse().ok());
    let mut value = written.unwrap_or(if option == "scale" { 1.0 } else { low });
    let slider = Slider::new(&mut value, low..=high).step_by(step.into()).clamping(SliderClamping::Edits);
    if ui.add(slider.max_decimals(3)).changed() {
        side.edit(&format!("{option}={}", (value * 1000.0).round() / 1000.0));
    }
}
