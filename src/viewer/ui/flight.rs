//! Flying. It is a mode, since S and D otherwise take a screenshot and show the difference.

use egui::{Context, Event, Key};
use glam::DVec3;

use crate::viewer::session::Session;

/// Each key's direction: to the right, up and forward.
const KEYS: [(Key, DVec3); 6] = [
    (Key::W, DVec3::Z),
    (Key::A, DVec3::NEG_X),
    (Key::S, DVec3::NEG_Z),
    (Key::D, DVec3::X),
    (Key::Q, DVec3::NEG_Y),
    (Key::E, DVec3::Y),
];
/// At a speed of 1, the share of the way to the camera's focus that a second covers.
const PACE: f32 = 0.2;
const HURRY: f32 = 4.0;

pub struct Flight {
    pub is_on: bool,
    /// A factor on the pace.
    pub speed: f32,
    /// Whether keys moved the camera in this pass.
    pub is_moving: bool,
}

impl Default for Flight {
    fn default() -> Self {
        Self { is_on: false, speed: 1.0, is_moving: false }
    }
}

impl Flight {
    /// Takes the keys that are its own, and moves the camera. Those with no other meaning also switch it on.
    pub fn press(&mut self, egui: &Context, session: &mut Session) {
        let step = egui.input_mut(|input| {
            if input.modifiers.command || input.modifiers.alt || !session.subject.has_camera() {
                return DVec3::ZERO;
            }
            self.is_on |= [Key::W, Key::A, Key::Q, Key::E].into_iter().any(|key| input.key_pressed(key));
            if !self.is_on {
                return DVec3::ZERO;
            }
            // A tap counts even if it ends within one pass.
            let held = KEYS.iter().filter(|(key, _)| input.key_down(*key) || input.key_pressed(*key));
            let direction = held.map(|(_, direction)| direction).sum::<DVec3>().normalize_or_zero();
            input.events.retain(|event| !matches!(event, Event::Key { key, .. } if KEYS.iter().any(|it| it.0 == *key)));
            let hurry = if input.modifiers.shift { HURRY } else { 1.0 };
            direction * f64::from(PACE * self.speed * hurry * input.stable_dt.min(0.25))
        });
        self.is_moving = step != DVec3::ZERO;
        if self.is_moving {
            session.steer(|camera| camera.moved(step));
            egui.request_repaint();
        }
    }
}
