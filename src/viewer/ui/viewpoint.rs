//! The controls for the camera, its motion, the clip and the exposure.

use egui::{ComboBox, DragValue, Grid, Slider, SliderClamping, Ui};
use strum::IntoEnumIterator;

use super::flight::Flight;
use super::widgets::{aside, choice, section};
use crate::app::viewing::{CameraChoice, MOST_STOPS, Viewing};
use crate::scene::{CameraMotion, Movement, Projection, Scene};
use crate::viewer::session::Session;

const MENU_WIDTH: f32 = 150.0;

pub fn show(ui: &mut Ui, session: &mut Session, flight: &mut Flight) {
    let Some(scene) = session.subject.scene().filter(|_| session.subject.has_camera()) else { return };
    section(ui, "Camera, animation and light");
    ui.spacing_mut().slider_width = MENU_WIDTH;
    Grid::new("viewpoint").spacing([10.0, 6.0]).show(ui, |ui| {
        row(ui, "Camera", |ui| {
            cameras(ui, &scene, session);
            let button = choice(ui, flight.is_on, "Fly");
            flight.is_on ^=
                button.on_hover_text("W, A, S and D move, Q and E sink and rise, and dragging turns").clicked();
        });
        if flight.is_on {
            let speed = Slider::new(&mut flight.speed, 0.001..=10.0).logarithmic(true).suffix("×");
            row(ui, "Flying speed", |ui| _ = ui.add(speed));
        }
        if let Projection::Perspective { fov_y, .. } = scene.mount(session.shot().camera).camera.projection {
            row(ui, "Field of view", |ui| field_of_view(ui, fov_y.to_degrees(), session));
        }
        row(ui, "Motion", |ui| motions(ui, &scene, session));
        if !scene.clips.is_empty() {
            row(ui, "Clip", |ui| clips(ui, &scene, session));
        }
        row(ui, "Exposure", |ui| exposure(ui, session));
    });
    if scene.metered {
        let metered = session.subject.viewpoint.shot().exposure.metered;
        ui.label(aside(format!("It adds to the {metered} EV metered for this camera.")));
    }
}

fn row(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    ui.label(aside(name));
    ui.horizontal(contents);
    ui.end_row();
}

/// Returns the entry that was clicked.
fn menu<T>(ui: &mut Ui, id: &str, current: String, entries: impl Iterator<Item = (String, T)>) -> Option<T> {
    let mut clicked = None;
    let menu = ComboBox::from_id_salt(id).width(MENU_WIDTH).truncate().selected_text(&current);
    // The limit keeps a long name from widening the panel.
    ui.allocate_ui(egui::vec2(MENU_WIDTH, 22.0), |ui| {
        menu.show_ui(ui, |ui| {
            for (text, value) in entries {
                if ui.selectable_label(text == current, text).clicked() {
                    clicked = Some(value);
                }
            }
        })
    });
    clicked
}

fn cameras(ui: &mut Ui, scene: &Scene, session: &mut Session) {
    let viewing = session.subject.viewpoint.viewing();
    let (motion, auto) = (viewing.motion, if scene.framing.is_some() { "Whole model" } else { "The scene's" });
    let current = match (&viewing.camera, viewing.camera_label(scene)) {
        (Some(CameraChoice::Free(_)), _) => "Free".to_owned(),
        (_, label) => label.map_or(auto.to_owned(), ToString::to_string),
    };
    let own = scene.cameras.iter().map(|(label, _)| (label.to_string(), CameraChoice::File(label.index.to_string())));
    if let Some(camera) = menu(ui, "camera", current, [(auto.to_owned(), CameraChoice::Auto)].into_iter().chain(own)) {
        session.choose_camera(Some(camera), motion);
    }
}

fn field_of_view(ui: &mut Ui, mut degrees: f32, session: &mut Session) {
    let slider = Slider::new(&mut degrees, 5.0..=120.0).clamping(SliderClamping::Edits).max_decimals(0).suffix("°");
    if ui.add(slider).on_hover_text("From top to bottom").changed() {
        session.steer(|camera| camera.with_fov(degrees));
    }
}

fn motions(ui: &mut Ui, scene: &Scene, session: &mut Session) {
    let viewpoint = &mut session.subject.viewpoint;
    let (camera, shot) = (viewpoint.viewing().camera.clone(), viewpoint.shot());
    let name = |movement: Option<Movement>| movement.map_or("Its own".to_owned(), |movement| movement.to_string());
    let entries = [None].into_iter().chain(Movement::iter().map(Some)).map(|movement| (name(movement), movement));
    let chosen = menu(ui, "motion", name(shot.motion.map(|motion| motion.movement)), entries);
    if let Some(motion) = shot.motion.filter(|motion| motion.movement != Movement::Still) {
        let lens = scene.mount(shot.camera).camera;
        let (mut speed, usual) = (motion.speed_with(&lens), CameraMotion { speed: None, ..motion }.speed_with(&lens));
        let unit = if motion.movement == Movement::Forward { " /s" } else { "°/s" };
        let field = DragValue::new(&mut speed).speed(usual / 50.0).range(-1e9..=1e9).suffix(unit);
        if ui.add(field).changed() {
            viewpoint.set_speed(speed);
        }
    }
    if let Some(movement) = chosen {
        session.choose_camera(camera, movement.map(|movement| CameraMotion { movement, speed: None }));
    }
}

fn clips(ui: &mut Ui, scene: &Scene, session: &mut Session) {
    const ALL: &str = "All together";
    let current = scene.clip.map_or(ALL.to_owned(), |clip| scene.clips[clip].to_string());
    let own = scene.clips.iter().map(|label| (label.to_string(), Some(label.index.to_string())));
    if let Some(clip) = menu(ui, "clip", current, [(ALL.to_owned(), None)].into_iter().chain(own)) {
        let viewing = Viewing { clip, ..session.subject.viewpoint.viewing().clone() };
        session.loader.load(session.subject.name.clone().into(), viewing);
    }
}

fn exposure(ui: &mut Ui, session: &mut Session) {
    let mut stops = session.subject.viewpoint.shot().exposure.adjustment;
    let slider = Slider::new(&mut stops, -8.0..=8.0).clamping(SliderClamping::Never).max_decimals(2).suffix(" EV");
    if ui.add(slider).on_hover_text("Each stop doubles the light. Unlit colours stay as they are.").changed() {
        let hundredths = (stops.clamp(-MOST_STOPS, MOST_STOPS) * 100.0).round();
        session.subject.viewpoint.set_exposure(if hundredths.is_nan() { 0.0 } else { hundredths / 100.0 });
    }
}
