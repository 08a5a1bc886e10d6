//! Under each side: its mode, its route and what it costs.

use bytesize::ByteSize;
use egui::text::{CCursor, CCursorRange};
use egui::{
    Align, Color32, Frame, Label, Layout, Margin, Rect, Response, RichText, Sense, Stroke, TextEdit, Ui, UiBuilder,
};

use super::theme::{ACCENT, BRIGHT, ERROR, FAINT, LINE, RAISED, TEXT, WARNING};
use super::widgets::{self, aside, table};
use crate::features::Route;
use crate::mode::View;
use crate::plan::Plan;
use crate::viewer::frame::SideFrame;
use crate::viewer::layout::Layout as SideLayout;
use crate::viewer::plans::Planned;
use crate::viewer::session::Session;
use crate::viewer::side::{SIDE_NAMES, Side};

const MARGIN: Margin = Margin::symmetric(10, 7);
const FIGURES_HEIGHT: f32 = 32.0;

pub fn show(ui: &mut Ui, session: &mut Session) {
    let (left, right) = ui.available_rect_before_wrap().split_left_right_at_fraction(0.5);
    for (side, rect) in
        [left.with_max_x(left.right() - 4.0), right.with_min_x(right.left() + 4.0)].into_iter().enumerate()
    {
        let mut ui = ui.new_child(UiBuilder::new().id_salt(side).max_rect(rect - MARGIN));
        if ui.interact(rect, ui.id().with("card"), Sense::CLICK).clicked() {
            session.active = side;
        }
        let stroke = Stroke::new(1.0, if session.active == side { ACCENT.gamma_multiply(0.7) } else { LINE });
        ui.painter().add(Frame::NONE.fill(RAISED).corner_radius(6).stroke(stroke).paint(rect.shrink(1.0)));
        ui.set_clip_rect(rect.shrink(2.0));
        ui.spacing_mut().item_spacing.y = 3.0;
        card(&mut ui, side, session);
    }
}

fn card(ui: &mut Ui, side: usize, session: &mut Session) {
    let planned = session.planned(side).map(|planned| planned.as_ref().cloned().map_err(|error| format!("{error:#}")));
    let plan = planned.as_ref().and_then(|planned| planned.as_deref().ok());
    ui.horizontal(|ui| {
        ui.label(RichText::new(SIDE_NAMES[side]).color(if session.active == side { ACCENT } else { FAINT }));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            plan.map(|planned| widgets::route(ui, planned.plan.route()));
            if mode_field(ui, side, &mut session.sides[side]).gained_focus() {
                session.active = side;
            }
        });
    });
    if session.sides[side].mistake.is_some() {
        return mistake(ui, &mut session.sides[side]);
    }
    // A frame of an earlier mode must not lend this one its figures.
    let frame = session.shown.as_ref().filter(|frame| frame.request.sides[side].as_deref() == plan);
    let drawn = frame.and_then(|frame| frame.sides[side].as_ref());
    match (&planned, drawn) {
        (Some(Err(error)), _) | (_, Some(Err(error))) => lines(ui, error, ERROR, 4),
        (Some(Ok(planned)), drawn) => {
            let reason = planned.plan.reason();
            let news = news(side, session, &planned.plan, drawn.and_then(|drawn| drawn.as_ref().ok()));
            match planned.caveat.clone().map(|caveat| (caveat, WARNING)).or(news) {
                Some((news, color)) => {
                    lines(ui, &reason, FAINT, 1);
                    lines(ui, &news, color, 1);
                }
                None => lines(ui, &reason, FAINT, 2),
            }
            let rect = Rect { min: ui.max_rect().left_bottom() - egui::vec2(0.0, FIGURES_HEIGHT), ..ui.max_rect() };
            let mut row = ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::left_to_right(Align::Min)));
            figures(&mut row, planned, drawn.and_then(|drawn| drawn.as_ref().ok()));
        }
        (None, _) => {}
    }
}

/// A line that goes under the route's reason, and its colour.
fn news(side: usize, session: &Session, plan: &Plan, drawn: Option<&SideFrame>) -> Option<(String, Color32)> {
    let frame = session.shown.as_ref().filter(|frame| frame.request.compare && session.view == View::Picture);
    let notes = drawn.and_then(|drawn| drawn.loupe.as_ref()).map(|loupe| loupe.notes.join("; "));
    match session.reference_side() {
        _ if !session.is_visible(side) && session.sides_are_alike() => {
            Some(("The same as the right side.".to_owned(), TEXT))
        }
        _ if !session.is_visible(side) => {
            Some(("Out of sight: drag the split in from the picture's edge.".to_owned(), TEXT))
        }
        _ if notes.as_ref().is_some_and(|notes| !notes.is_empty()) => notes.map(|notes| (notes, WARNING)),
        Some(reference) if reference == side => Some(("The reference, as in samplescope compare.".to_owned(), ACCENT)),
        Some(_) => Some(match frame.and_then(|frame| frame.comparison).filter(|_| drawn.is_some()) {
            Some(error) => {
                (format!("Against the reference: PSNR {:.2} dB, FLIP {:.4}", error.psnr, error.flip), ACCENT)
            }
            None => ("Against the reference: …".to_owned(), ACCENT),
        }),
        None if let Some(measured) = drawn.and_then(|drawn| drawn.invocations) => {
            let promised = trimmed(plan.counts().shaded.into());
            Some((format!("{measured:.2} invocations per drawn pixel; {promised} promised"), ACCENT))
        }
        None if session.layout == SideLayout::Flip && !session.difference && side != session.active => {
            Some(("Press T to flip to this side.".to_owned(), TEXT))
        }
        None if drawn.is_some_and(|drawn| drawn.loupe.is_some() || !drawn.reports.is_empty()) => {
            Some(("Inspecting keeps every sample, so costs differ.".to_owned(), FAINT))
        }
        None => None,
    }
}

fn mode_field(ui: &mut Ui, index: usize, side: &mut Side) -> Response {
    let color = if side.mistake.is_some() { ERROR } else { BRIGHT };
    // A long mode shrinks to fit. Whole sizes only, since each adds glyphs to the font's texture.
    let size = ((ui.available_width() - 14.0) / (0.61 * side.text.len() as f32)).floor().clamp(10.0, 13.0);
    let field = TextEdit::singleline(&mut side.text).id(field_id(index)).char_limit(2000).text_color(color);
    let response =
        ui.add(field.font(egui::FontId::monospace(size)).margin(Margin::symmetric(6, 3)).desired_width(f32::INFINITY));
    if response.changed() {
        side.read_text();
    }
    if response.lost_focus() && (side.mistake.is_none() || ui.input(|input| input.key_pressed(egui::Key::Escape))) {
        *side = Side::new(side.mode.clone());
    }
    if size > 10.0 || response.has_focus() {
        response
    } else {
        response.on_hover_text(RichText::new(&side.text).monospace())
    }
}

fn mistake(ui: &mut Ui, side: &mut Side) {
    let Some(mistake) = &side.mistake else { return };
    lines(ui, &mistake.message, ERROR, 3);
    let offers = [
        mistake.nearest.clone().filter(|nearest| *nearest != side.mode).map(|mode| ("Use", mode)),
        Some(("Keep", side.mode.clone())),
    ];
    ui.horizontal(|ui| {
        for (verb, mode) in offers.into_iter().flatten() {
            if ui.add(egui::Button::new(format!("{verb} {mode}")).truncate()).clicked() {
                side.propose(&mode);
            }
        }
    });
}

/// At most so many lines of small text; the rest is in a tooltip.
fn lines(ui: &mut Ui, text: &str, color: Color32, most: usize) {
    let font = egui::TextStyle::Small.resolve(ui.style());
    let mut request = egui::text::LayoutJob::simple(text.to_owned(), font, color, ui.available_width());
    request.wrap.max_rows = most;
    ui.add(Label::new(ui.painter().layout_job(request)));
}

fn figures(ui: &mut Ui, planned: &Planned, drawn: Option<&SideFrame>) {
    let plan = &planned.plan;
    ui.spacing_mut().item_spacing = egui::vec2(14.0, 0.0);
    let timings = drawn.map_or(&[][..], |drawn| &drawn.timings);
    let total: f64 = timings.iter().map(|(_, time)| time).sum();
    let caption = if plan.route() == Route::Native { "GPU time" } else { "fallback's time" };
    let time = if timings.is_empty() { "–".to_owned() } else { milliseconds(total) };
    figure(ui, &time, caption, 64.0).on_hover_ui(|ui| {
        table(ui, timings.iter().map(|&(pass, time)| (pass, milliseconds(time))));
    });
    figure(ui, &ByteSize(plan.memory_bytes()).to_string(), "attachments", 0.0).on_hover_ui(|ui| {
        table(ui, plan.memory().into_iter().map(|(name, bytes)| (name, ByteSize(bytes).to_string())));
    });
    figure(ui, &format!("{} B/px", trimmed(plan.native_bytes_per_pixel())), "in hardware", 0.0).on_hover_text(
        "The bytes per pixel that hardware with this mode would need: colour, depth, and any G-buffer or masks.",
    );
    figure(ui, &trimmed(plan.effective_samples().into()), "samples", 0.0).on_hover_ui(|ui| sample_counts(ui, plan));
}

fn sample_counts(ui: &mut Ui, plan: &Plan) {
    let counts = plan.counts();
    ui.label("The effective samples behind each pixel of a still picture. In one frame:");
    let rows = [
        ("raster", counts.raster.into()),
        ("depth", counts.depth.into()),
        ("shaded", counts.shaded.into()),
        ("colour coverage", counts.color_coverage.into()),
        ("colour storage", counts.color_storage.into()),
    ];
    table(ui, rows.into_iter().map(|(name, count)| (name, trimmed(count))));
}

fn figure(ui: &mut Ui, value: &str, caption: &str, width: f32) -> Response {
    let contents = |ui: &mut Ui| {
        // In a narrow card, none is better than half of one.
        if ui.clip_rect().right() - ui.cursor().left() < 5.5 * caption.len() as f32 {
            ui.set_invisible();
        }
        ui.set_min_width(width);
        ui.add(Label::new(RichText::new(value).color(BRIGHT)).extend());
        ui.add(Label::new(aside(caption).size(11.0)).extend());
    };
    ui.vertical(contents).response
}

fn milliseconds(time: f64) -> String {
    let decimals = [100.0, 10.0, 1.0].iter().filter(|&&limit| time < limit).count();
    format!("{time:.decimals$} ms")
}

fn trimmed(number: f64) -> String {
    ((number * 100.0).round() / 100.0).to_string()
}

fn field_id(side: usize) -> egui::Id {
    egui::Id::new(("mode", side))
}

/// Gives the active side's field the keys, with all of its text selected.
pub fn select_mode(egui: &egui::Context, session: &Session) {
    let (id, length) = (field_id(session.active), session.sides[session.active].text.chars().count());
    let mut state = TextEdit::load_state(egui, id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(length))));
    state.store(egui, id);
    egui.memory_mut(|memory| memory.request_focus(id));
}
