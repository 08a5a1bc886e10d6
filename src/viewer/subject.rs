//! What the window is looking at.

use std::path::Path;
use std::sync::Arc;

use glam::{UVec2, Vec2};

use super::side::Side;
use crate::mode::View;
use crate::plan::Traits;
use crate::scene::Scene;
use crate::tour::Lesson;

/// The picture's size in the lesson that is about single pixels.
pub const FEW_PIXELS: UVec2 = UVec2::new(6, 4);

/// A lesson or a model.
pub struct Subject {
    pub name: String,
    pub lesson: Option<&'static Lesson>,
    pub knobs: Vec<f32>,
    /// `None` until it has been built.
    pub content: Option<(Arc<Scene>, Traits)>,
}

impl Subject {
    pub fn new(name: String, lesson: Option<&'static Lesson>, scene: Option<Arc<Scene>>) -> Self {
        let knobs = lesson.map_or(Vec::new(), |lesson| lesson.knobs.to_vec());
        let mut subject = Self { name, lesson, knobs, content: None };
        scene.into_iter().for_each(|scene| subject.set_scene(scene));
        subject
    }

    pub fn set_scene(&mut self, scene: Arc<Scene>) {
        self.content = Some((scene.clone(), Traits::of(&scene)));
    }

    /// The first lesson has the whole picture for one side.
    pub fn opening_split(&self) -> f32 {
        if self.is_one_pixel() { 0.0 } else { 0.5 }
    }

    pub fn is(&self, lesson: &str) -> bool {
        self.lesson.is_some_and(|own| own.name == lesson)
    }

    pub fn is_one_pixel(&self) -> bool {
        self.is("one-pixel")
    }

    pub fn opening_view(&self) -> View {
        self.lesson.and_then(|lesson| lesson.view.parse().ok()).unwrap_or_default()
    }

    pub fn opening_selection(&self) -> Option<Vec2> {
        self.is_one_pixel().then_some(Vec2::new(3.5, 1.5))
    }

    pub fn opening_sides(&self) -> [Side; 2] {
        let modes = self.lesson.map_or(["none", "msaa4"], |lesson| [lesson.versus, lesson.mode]);
        modes.map(|mode| Side::new(mode.parse().unwrap_or_default()))
    }
}

/// A lesson's name, or a model's without its folder.
pub fn short_name(name: &str) -> String {
    Path::new(name).file_name().map_or(name.into(), |file| file.to_string_lossy()).replace(char::is_control, " ")
}
