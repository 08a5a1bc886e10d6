//! The list of scenes, by chapter.

use egui::{Button, Response, ScrollArea, Ui, vec2};

use super::widgets::{aside, section};
use crate::tour::LESSONS;
use crate::viewer::session::{Session, short_name};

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
                if row(ui, lesson.title, session.subject.is(lesson.name), arrived).on_hover_text(lesson.name).clicked()
                {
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
        egui::Frame::NONE.inner_margin(8).show(ui, |ui| ui.label(aside("Drop a .gltf or .glb file here.")));
    });
}

fn row(ui: &mut Ui, title: &str, current: bool, arrived: bool) -> Response {
    let button = Button::selectable(current, (title, egui::Atom::grow())).truncate();
    let response = ui.add(button.min_size(vec2(ui.available_width(), 22.0)));
    if current && arrived {
        response.scroll_to_me(None);
    }
    response
}
