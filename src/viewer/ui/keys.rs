//! The keys, what they do, and the help that lists them.

use egui::{Context, Event, Grid, Key, RichText, Ui};
use strum::IntoEnumIterator;

use super::steps::Step;
use super::theme::{ACCENT, BRIGHT};
use super::{Panels, Requests};
use crate::mode::View;
use crate::viewer::command_line::{command_line, compare_line};
use crate::viewer::layout::Layout;
use crate::viewer::session::Session;

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Next,
    Previous,
    Pause,
    Step,
    StepBack,
    ZoomIn,
    ZoomOut,
    ActualPixels,
    Fit,
    Loupe,
    Reset,
    NextView,
    Difference,
    Reference,
    NextStep,
    PreviousStep,
    SideBySide,
    Flip,
    Swap,
    Edit,
    Open,
    Copy,
    CopyCompare,
    Screenshot,
    Hide,
    Reopen,
    Help,
    Quit,
}

/// Each action's keys, how the help names them, and what it says.
const KEYS: &[(Action, &[Key], &str, &str)] = &[
    (Action::Next, &[Key::ArrowRight], "Right", "Next scene"),
    (Action::Previous, &[Key::ArrowLeft], "Left", "Previous scene"),
    (Action::Pause, &[Key::Space], "Space", "Pause or play"),
    (Action::Step, &[Key::Period], ".", "One frame on"),
    (Action::StepBack, &[Key::Comma], ",", "One frame back"),
    (Action::ZoomIn, &[Key::Plus, Key::Equals], "+", "Zoom in"),
    (Action::ZoomOut, &[Key::Minus], "-", "Zoom out"),
    (Action::ActualPixels, &[Key::Num1], "1", "Zoom to actual pixels"),
    (Action::Fit, &[Key::F], "F", "Zoom to fit"),
    (Action::Loupe, &[Key::L], "L", "Zoom in to the samples, or back"),
    (Action::Reset, &[Key::R], "R", "Reset the camera and the zoom"),
    (Action::NextView, &[Key::V], "V", "Next view"),
    (Action::Difference, &[Key::D], "D", "Show the difference between the sides"),
    (Action::Reference, &[Key::G], "G", "Set the reference against the right side"),
    (Action::NextStep, &[Key::ArrowDown], "Down", "Next step, in the first scene"),
    (Action::PreviousStep, &[Key::ArrowUp], "Up", "Previous step"),
    (Action::SideBySide, &[Key::B], "B", "Show the same view on both sides, or split it"),
    (Action::Flip, &[Key::T], "T", "Flip between the sides in place"),
    (Action::Swap, &[Key::X], "X", "Swap the sides"),
    (Action::Edit, &[Key::M], "M", "Type a mode"),
    (Action::Open, &[Key::O], "O", "Type a model's path"),
    (Action::Copy, &[Key::C], "C", "Copy the command line"),
    (Action::CopyCompare, &[], "Shift+C", "Copy the matching compare command"),
    (Action::Screenshot, &[Key::S, Key::F12], "S", "Save a screenshot"),
    (Action::Hide, &[Key::H], "H", "Hide or show the panels"),
    (Action::Reopen, &[Key::F5], "F5", "Reopen the devices"),
    (Action::Help, &[Key::F1, Key::Questionmark], "F1", "List the keys"),
    (Action::Quit, &[Key::Escape], "Escape", "Close this list, or stop flying; otherwise quit"),
];

/// What is held or pointed, and so is no action.
const GESTURES: &[(&str, &str)] = &[
    ("W A S D", "Fly; start with W or A. Shift hurries"),
    ("Q E", "Fly down or up"),
    ("Wheel", "Zoom by whole pixels"),
    ("Drag", "Orbit, or turn in flight; zoomed in, slide the picture"),
    ("Right drag", "Pan the camera"),
    ("Ctrl+wheel", "Move the camera nearer or farther"),
    ("Click", "Inspect a pixel"),
    ("Drop a file", "Open a .gltf or .glb model"),
];

/// Takes off the events that must wait for the next pass: those after a key that may move the focus. Otherwise fast
/// typing on a slow machine would go to the wrong place.
pub fn hold_back(events: &mut Vec<Event>) -> Vec<Event> {
    let presses = events.iter().enumerate().filter_map(|(index, event)| match event {
        Event::Key { key, pressed: true, .. } => Some((index, *key)),
        _ => None,
    });
    let moves_focus =
        |key: &Key| matches!(key, Key::M | Key::O | Key::Enter | Key::Escape | Key::ArrowLeft | Key::ArrowRight);
    let mut after = presses.skip_while(|(_, key)| !moves_focus(key)).skip(1);
    after.next().map_or(Vec::new(), |(index, _)| events.split_off(index))
}

/// Acts on the keys that were pressed, and keeps them from the widgets.
pub fn press(egui: &Context, panels: &mut Panels, session: &mut Session, requests: &mut Requests) {
    let mut actions = Vec::new();
    egui.input_mut(|input| {
        input.events.retain(|event| match event {
            Event::Key { key, pressed: true, modifiers, .. } if !modifiers.command && !modifiers.alt => {
                let action = KEYS.iter().find(|(_, keys, ..)| keys.contains(key));
                actions.extend(action.map(|&(action, ..)| match action {
                    Action::Copy if modifiers.shift => Action::CopyCompare,
                    _ => action,
                }));
                action.is_none()
            }
            // Otherwise the key that gives a field the focus would be typed into it.
            Event::Text(_) => false,
            _ => true,
        });
    });
    actions.into_iter().for_each(|action| action.perform(egui, panels, session, requests));
}

impl Action {
    /// A tooltip that names the key.
    pub fn hint(self) -> String {
        KEYS.iter()
            .filter(|(action, ..)| *action == self)
            .map(|(_, _, key, effect)| format!("{effect} ({key})"))
            .collect()
    }

    pub fn perform(self, egui: &Context, panels: &mut Panels, session: &mut Session, requests: &mut Requests) {
        match self {
            Self::Next => session.step_lesson(1),
            Self::Previous => session.step_lesson(-1),
            Self::Pause => session.clock.lock().playing ^= true,
            Self::Step => session.clock.lock().step(1),
            Self::StepBack => session.clock.lock().step(-1),
            Self::ZoomIn | Self::ZoomOut | Self::ActualPixels | Self::Fit | Self::Loupe => {
                self.zoom(egui, panels, session)
            }
            Self::Reset => session.reset_camera(),
            Self::NextView => {
                session.view = View::iter().skip_while(|&view| view != session.view).nth(1).unwrap_or_default();
            }
            Self::Difference => session.difference ^= true,
            Self::Reference => session.toggle_reference(),
            Self::NextStep => panels.step = panels.step.after(1),
            Self::PreviousStep => panels.step = panels.step.after(Step::iter().len() - 1),
            Self::SideBySide if session.layout == Layout::SideBySide => session.layout = Layout::Split,
            Self::SideBySide => (session.layout, session.difference) = (Layout::SideBySide, false),
            Self::Flip => session.flip(),
            Self::Swap => session.sides.reverse(),
            Self::Edit => {
                panels.hidden = false;
                super::cards::select_mode(egui, session);
            }
            Self::Open => {
                panels.hidden = false;
                egui.memory_mut(|memory| memory.request_focus(super::scenes::path_field_id()));
            }
            Self::Copy => copy(egui, session, command_line),
            Self::CopyCompare => copy(egui, session, compare_line),
            Self::Screenshot => requests.screenshot = true,
            Self::Hide => panels.hidden ^= true,
            Self::Reopen => requests.reopen_devices = true,
            Self::Help => panels.help ^= true,
            Self::Quit if panels.help => panels.help = false,
            Self::Quit if panels.flight.is_on => panels.flight.is_on = false,
            Self::Quit => requests.quit = true,
        }
    }

    fn zoom(self, egui: &Context, panels: &mut Panels, session: &mut Session) {
        let (Some(now), Some(frame), magnifier) = (&mut panels.placement, &session.shown, &mut session.magnifier)
        else {
            return;
        };
        let anchor =
            egui.pointer_hover_pos().filter(|&pointer| now.rect().contains(pointer)).unwrap_or(now.rect().center());
        match self {
            Self::ZoomIn => magnifier.step(now, 1, anchor),
            Self::ZoomOut => magnifier.step(now, -1, anchor),
            Self::Fit => magnifier.zoom_to(now, (now.canvas.size / now.size).min_element().max(1), anchor),
            Self::Loupe => magnifier.toggle_loupe(now, anchor),
            _ => magnifier.zoom_to(now, 1, anchor),
        }
        // The next key may come in the same pass.
        *now = magnifier.place(now.canvas, now.scale, now.size, frame.request.zoom);
    }
}

pub fn copy(egui: &Context, session: &mut Session, line: fn(&Session) -> String) {
    let command = line(session);
    session.copies += 1;
    session.tell(Ok(format!("Copied {command}")));
    egui.copy_text(command);
}

pub fn help(egui: &Context, open: &mut bool) {
    let window = egui::Window::new(RichText::new("Keys").size(15.0).color(BRIGHT)).collapsible(false).resizable(false);
    window.open(open).anchor(egui::Align2::CENTER_CENTER, [0.0, 0.0]).show(egui, |ui| {
        let rows =
            Vec::from_iter(KEYS.iter().map(|&(_, _, key, effect)| (key, effect)).chain(GESTURES.iter().copied()));
        egui::Frame::NONE.inner_margin(10).show(ui, |ui| {
            ui.horizontal_top(|ui| rows.chunks(rows.len().div_ceil(2)).for_each(|rows| column(ui, rows)));
        });
    });
}

fn column(ui: &mut Ui, rows: &[(&str, &str)]) {
    Grid::new(rows[0].0).spacing([14.0, 0.0]).show(ui, |ui| {
        for &(key, effect) in rows {
            ui.label(RichText::new(key).monospace().color(ACCENT));
            ui.label(effect);
            ui.end_row();
        }
    });
    ui.add_space(16.0);
}
