//! What the window is looking at.

use std::path::Path;
use std::sync::Arc;

use glam::{UVec2, Vec2};

use super::layout::Layout;
use super::side::Side;
use super::viewpoint::Viewpoint;
use crate::app::target::Target;
use crate::app::viewing::Viewing;
use crate::mode::View;
use crate::plan::Traits;
use crate::scene::{Scene, Shot};
use crate::tour::{Lesson, PixelGrid};

/// A lesson or a model.
pub struct Subject {
    pub name: String,
    pub lesson: Option<&'static Lesson>,
    pub knobs: Vec<f32>,
    /// `None` until it has been built.
    pub content: Option<(Arc<Scene>, Traits)>,
    pub viewpoint: Viewpoint,
}

impl Subject {
    pub fn of(Target { name, scene, lesson, viewing, shot }: Target) -> Self {
        let knobs = lesson.map_or(Vec::new(), |lesson| lesson.knobs.to_vec());
        let content = Some((scene.clone(), Traits::of(&scene)));
        Self { name, lesson, knobs, content, viewpoint: Viewpoint::new(viewing, shot) }
    }

    /// A lesson whose content is yet to be built.
    pub fn awaiting(lesson: &'static Lesson, viewing: Viewing) -> Self {
        let (name, viewpoint) = (lesson.name.to_owned(), Viewpoint::new(viewing, Shot::default()));
        Self { name, lesson: Some(lesson), knobs: lesson.knobs.to_vec(), content: None, viewpoint }
    }

    pub fn scene(&self) -> Option<Arc<Scene>> {
        self.content.as_ref().map(|(scene, _)| scene.clone())
    }

    pub fn has_camera(&self) -> bool {
        self.grid().is_none()
    }

    pub fn set_scene(&mut self, scene: Arc<Scene>) {
        self.content = Some((scene.clone(), Traits::of(&scene)));
    }

    pub fn is(&self, lesson: &Lesson) -> bool {
        self.lesson.is_some_and(|own| own.name == lesson.name)
    }

    /// The few pixels that a lesson is about, if it is.
    pub fn grid(&self) -> Option<PixelGrid> {
        self.lesson?.grid
    }

    pub fn counts_invocations(&self) -> bool {
        self.lesson.is_some_and(|lesson| lesson.counts_invocations)
    }

    /// The picture's size and its zoom until the user sets one, given any size that was asked for, the room in screen
    /// pixels, and screen pixels per point.
    pub fn framing(&self, size: Option<UVec2>, room: UVec2, scale: f32) -> (UVec2, u32) {
        let fitting = |size: UVec2, room: UVec2| (room / size).min_element().max(1);
        let zoom = self.lesson.map_or(1, |lesson| lesson.zoom);
        match (self.grid(), size) {
            // With a margin, so that corners can be dragged out of the picture.
            (Some(grid), _) => (grid.size, fitting(grid.size, room * 9 / 10)),
            (_, Some(size)) => (size, zoom.min(fitting(size, room))),
            _ => {
                // On a dense display, single pixels would be too small to judge.
                let zoom = zoom * (scale as u32).max(1);
                (room.map(|side| side.div_ceil(zoom).max(1)), zoom)
            }
        }
    }

    /// A grid is too small to split.
    pub fn opening_layout(&self) -> Layout {
        if self.grid().is_some() { Layout::Flip } else { Layout::Split }
    }

    pub fn opening_view(&self) -> View {
        self.lesson.and_then(|lesson| lesson.view.parse().ok()).unwrap_or_default()
    }

    pub fn opening_selection(&self) -> Option<Vec2> {
        self.grid().map(|grid| grid.selected.as_vec2() + 0.5)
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
