//! The Scene tab: a lesson's explanation and controls, or the facts about a model.

use egui::{Label, RichText, Ui};

use super::flight::Flight;
use super::steps::{self, Step};
use super::theme::{BRIGHT, WARNING};
use super::widgets::{section, table};
use super::{controls, prose, viewpoint};
use crate::tour::{Lesson, MODEL_CONTROLS};
use crate::viewer::session::Session;
use crate::viewer::subject::short_name;

pub fn show(ui: &mut Ui, session: &mut Session, step: &mut Step, flight: &mut Flight) {
    match session.subject.lesson {
        Some(lesson) => {
            show_lesson(ui, lesson, session, step);
            viewpoint::show(ui, session, flight);
        }
        None => show_model(ui, session, flight),
    }
}

fn show_lesson(ui: &mut Ui, lesson: &Lesson, session: &mut Session, step: &mut Step) {
    let mut seen = Vec::new();
    ui.label(RichText::new(lesson.title).heading().color(BRIGHT));
    prose::paragraph(ui, lesson.what, &mut seen);
    section(ui, "Look for");
    prose::paragraph(ui, lesson.look_for, &mut seen);
    if lesson.grid.is_some() {
        steps::panel(ui, step, session);
    }
    controls::show(ui, lesson.controls, session);
    section(ui, "When to use it");
    prose::paragraph(ui, lesson.use_when, &mut seen);
    if let Some(folder) = lesson.example() {
        section(ui, "In your engine");
        ui.label(format!("The source in {folder} takes it from the query to the draw."));
        ui.add(
            Label::new(RichText::new(format!("cargo run --example {} -- out.png", lesson.name)).monospace())
                .selectable(true),
        );
    }
}

fn show_model(ui: &mut Ui, session: &mut Session, flight: &mut Flight) {
    ui.label(RichText::new(short_name(&session.subject.name)).heading().color(BRIGHT));
    if let Some((scene, _)) = &session.subject.content {
        let counts = [
            ("Triangles", scene.triangles()),
            ("Materials", scene.materials.len()),
            ("Textures", scene.textures.len()),
            ("Lights", scene.lamps.len()),
        ];
        table(ui, counts.into_iter().map(|(name, count)| (name, count.to_string())));
        for note in &scene.notes {
            ui.colored_label(WARNING, note);
        }
    }
    viewpoint::show(ui, session, flight);
    controls::show(ui, MODEL_CONTROLS, session);
}
