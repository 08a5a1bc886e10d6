//! The Mode tab: every base and option as a control.

use std::sync::LazyLock;

use egui::{ComboBox, Grid, Label, RichText, Ui};
use strum::VariantNames;

use super::widgets::{aside, section, side_picker};
use super::{keys, locations};
use crate::mode::{self, Base, EXAMPLES, Mode};
use crate::viewer::command_line::{command_line, compare_line};
use crate::viewer::session::Session;
use crate::viewer::side::Side;

/// Each option, and the ways to write it that the menu offers.
static MENUS: LazyLock<Vec<(&str, Vec<String>)>> =
    LazyLock::new(|| Mode::OPTIONS.iter().map(|&option| (option, offers(option))).collect());

fn offers(option: &str) -> Vec<String> {
    let values: &[&str] = match option {
        "shading" => &["0.25", "0.5", "1"],
        "locations" => &["standard", "ordered", "rotated", "scattered", "2x2/scattered"],
        "sample-mask" | "shader-mask" | "override-mask" => &["0x1", "0x3", "0x5", "0xf", "0x55", "0xff"],
        "reduce" => mode::Reduce::VARIANTS,
        "modulate" => mode::Modulate::VARIANTS,
        "table" => &["0.7,1", "0.5,0.71,0.87,1", "0.35,0.5,0.61,0.71,0.79,0.87,0.94,1"],
        "rate" => &[
            "1x2",
            "2x1",
            "2x2",
            "4x2",
            "2x4",
            "4x4",
            "viewport",
            "primitive",
            "cutouts",
            "radial",
            "content",
            "2x1,radial",
        ],
        "combine" => mode::Combiner::VARIANTS,
        "rate-via" => mode::RateVia::VARIANTS,
        "alpha" | "cutouts" => mode::AlphaMode::VARIANTS,
        "pattern" => mode::PatternName::VARIANTS,
        "deferred" => mode::Deferred::VARIANTS,
        "classify" => mode::Classify::VARIANTS,
        "clusters" => &["off", "8", "16", "32", "64", "128", "256"],
        "format" => mode::ColorFormat::VARIANTS,
        "resolve" => mode::Resolve::VARIANTS,
        "width" => &["1", "1.5", "2", "3", "4", "6"],
        "depth-resolve" => mode::DepthResolve::VARIANTS,
        "tonemap" => mode::Switch::VARIANTS,
        "taa" => mode::TaaSwitch::VARIANTS,
        "scale" => &["0.5", "0.67", "0.75", "1.41", "2", "3", "4"],
        _ => &[],
    };
    let bare = option.parse::<Mode>().is_ok().then(|| option.to_owned());
    bare.into_iter().chain(values.iter().map(|value| format!("{option}={value}"))).collect()
}

pub fn show(ui: &mut Ui, session: &mut Session) {
    side_picker(ui, "Build the mode on the", session);
    let side = &mut session.sides[session.active];
    Grid::new("options").num_columns(2).min_col_width(140.0).spacing([6.0, 3.0]).show(ui, |ui| {
        ui.weak("Start from");
        menu(ui, "example", "an example", side, EXAMPLES.iter().map(|&mode| (mode.to_owned(), format!("={mode}"))));
        ui.end_row();
        ui.weak("Base");
        menu(
            ui,
            "base",
            &side.mode.base.to_string(),
            side,
            Base::all().map(|base| (base.to_string(), base.to_string())),
        );
        ui.end_row();
        for (option, offers) in MENUS.iter() {
            option_row(ui, side, option, offers);
            ui.end_row();
        }
    });
    section(ui, "Sample locations");
    locations::show(ui, side);
    command(ui, session);
}

fn option_row(ui: &mut Ui, side: &mut Side, option: &str, offers: &[String]) {
    let value = |written: &str| written.split_once('=').map_or("on", |(_, value)| value).to_owned();
    let (written, removal) = (side.mode.written(option), format!("-{option}"));
    let name = RichText::new(option).monospace();
    ui.label(if written.is_some() { name.color(super::theme::ACCENT) } else { name });
    if offers == [option] {
        if ui.checkbox(&mut written.is_some(), "").clicked() {
            side.edit(if written.is_some() { &removal } else { option });
        }
    } else {
        let entries = offers.iter().map(|offer| (value(offer), offer.clone()));
        let current = written.as_deref().map_or(String::new(), value);
        menu(ui, option, &current, side, [("unset".to_owned(), removal)].into_iter().chain(entries));
    }
}

/// A menu of labels, each with the edit that it makes.
fn menu(ui: &mut Ui, id: &str, current: &str, side: &mut Side, entries: impl Iterator<Item = (String, String)>) {
    ComboBox::from_id_salt(id).width(170.0).truncate().selected_text(current).show_ui(ui, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.spacing_mut().item_spacing.y = 0.0;
        for (label, edit) in entries {
            if ui.selectable_label(side.has(&edit), label).clicked() {
                side.edit(&edit);
            }
        }
    });
}

/// The command line, with a button that copies it.
pub fn command(ui: &mut Ui, session: &mut Session) {
    section(ui, "Command line");
    ui.add(Label::new(RichText::new(command_line(session)).monospace()).selectable(true));
    ui.horizontal(|ui| {
        if ui.button("Copy").clicked() {
            keys::copy(ui.ctx(), session, command_line);
        }
        if ui.button("Copy as compare").clicked() {
            keys::copy(ui.ctx(), session, compare_line);
        }
        ui.label(aside("or press C, Shift+C"));
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_option_has_a_control_and_every_offer_is_understood() {
        for (option, offers) in MENUS.iter() {
            assert!(!offers.is_empty(), "{option}");
            for offer in offers {
                assert_eq!(offer.parse::<Mode>().unwrap().written(option).as_ref(), Some(offer));
            }
        }
    }
}
