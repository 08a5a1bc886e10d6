//! The list of scenes, by chapter.

use egui::{Button, Response, ScrollArea, Ui, vec2};

use super::widgets::{aside, section};
use crate::tour::LESSONS;
use crate::viewer::session::Session;
use crate::viewer::subject::short_name;

/// `listed` is the visit whose scene has been scrolled into view.
pub fn show(ui: &mut Ui, session: &mut Session, listed: &mut Option<u64>) {
    let arrived = listed.replace(session.visit) != Some(session.visit);
    let heading = |ui: &mut Ui, title: String| {
        egui::Frame::NONE.inner_margin(egui::Margin::symmetric(8, 2)).show(ui, |ui| section(ui, title));
    };
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for chapter in LESSONS.chunk_by(|a, b| a.chapter == b.chapter) {
            heading(ui, chapter[0].chapter.to_string());
            for lesson in chapter {
                if row(ui, lesson.title, session.subject.is(lesson), arrived).on_hover_text(lesson.name).clicked() {
                    session.open_lesson(lesson);
                }
            }
        }
        heading(ui, "Your model".to_owned());
        if let Some(model) = session.model.clone()
            && row(ui, &short_name(&model.name), session.subject.lesson.is_none(), arrived).clicked()
        {
            session.open_model(model);
        }
        egui::Frame::NONE.inner_margin(egui::Margin::symmetric(8, 4)).show(ui, |ui| path_field(ui, session));
    });
}

pub fn path_field_id() -> egui::Id {
    egui::Id::new("model's path")
}

/// Wayland has no dropping of files.
fn path_field(ui: &mut Ui, session: &mut Session) {
    let id = path_field_id();
    let mut path = ui.data(|data| data.get_temp::<String>(id)).unwrap_or_default();
    let field = ui.add(egui::TextEdit::singleline(&mut path).id(id).hint_text(aside("Drop a file, or type its path")));
    if field.gained_focus() || field.changed() {
        field.scroll_to_me(None);
    }
    if field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)) && !path.trim().is_empty() {
        session.load_model(std::mem::take(&mut path).trim().into());
    }
    ui.data_mut(|data| data.insert_temp(id, path));
}

fn row(ui: &mut Ui, title: &str, current: bool, arrived: bool) -> Response {
    let button = Button::selectable(current, (title, egui::Atom::grow())).truncate();
    let response = ui.add(button.min_size(vec2(ui.available_width(), 22.0)));
    if current && arrived {
        response.scroll_to_me(None);
    }
    response
}
