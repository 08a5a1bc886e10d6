//! The thread that puts pictures and panels in the window, by the first route that works.

mod compositor;
mod copy;
mod route;
mod screen;
mod surface;
mod swapchain;

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::{Result, bail};
use egui::{ClippedPrimitive, Color32, ColorImage};
use glam::UVec2;
use image::RgbaImage;
use winit::window::Window;

pub use route::routes;

use super::layout::Pane;
use super::worker::{Wake, Worker};
use super::{MOST_LOSSES, is_lost};
use crate::app::note;
use route::PresentRoute;
use screen::Screen;

/// All that one present shows.
pub struct WindowContents {
    /// The window's, in screen pixels.
    pub size: UVec2,
    /// Screen pixels per point.
    pub scale: f32,
    pub background: Color32,
    pub pictures: Option<Pictures>,
    pub panels: Vec<ClippedPrimitive>,
    /// egui's one texture.
    pub font: Arc<ColorImage>,
    /// Whether to read it all back too.
    pub screenshot: bool,
}

/// What lies under the panels.
pub struct Pictures {
    pub sides: [Arc<RgbaImage>; 2],
    pub panes: Vec<Pane>,
    /// Whether the panes show how the sides differ.
    pub difference: bool,
}

/// What came of a present.
#[derive(Default)]
pub struct Presented {
    /// If not, try again.
    pub is_shown: bool,
    pub screenshot: Option<Result<RgbaImage>>,
}

pub struct Presenter {
    /// The first is in use.
    routes: VecDeque<PresentRoute>,
    /// Why each earlier one was given up.
    rejected: Vec<String>,
    vsync: bool,
    wake: Wake,
    thread: Option<Worker<WindowContents, Result<Presented>>>,
    is_busy: bool,
    /// Since the last present.
    losses: u32,
    pub presents: u64,
}

impl Presenter {
    pub fn new(routes: Vec<PresentRoute>, vsync: bool, wake: Wake) -> Self {
        let routes = routes.into();
        Self { routes, rejected: Vec::new(), vsync, wake, thread: None, is_busy: false, losses: 0, presents: 0 }
    }

    /// Who presents, unless that is the device that draws.
    pub fn shown_by(&self) -> Option<String> {
        self.routes.front().filter(|route| !route.is_direct()).map(ToString::to_string)
    }

    /// Why the routes before it were not taken.
    pub fn rejected(&self) -> &[String] {
        &self.rejected
    }

    pub fn is_busy(&self) -> bool {
        self.is_busy
    }

    /// Starts a present, and returns without waiting for it. Some systems give a window's surface only to the event
    /// loop's thread, so a route is opened here.
    pub fn show(&mut self, window: &Arc<Window>, contents: WindowContents) -> Result<()> {
        while self.thread.is_none() {
            match Screen::open(&self.routes[0], window, self.vsync) {
                Ok(mut screen) => self.thread = Some(Worker::spawn(&self.wake, move |shown| screen.show(&shown))),
                Err(error) => self.reject(&error)?,
            }
        }
        self.thread.iter().next().expect("a route is open").send(contents);
        self.is_busy = true;
        Ok(())
    }

    /// The end of the present under way, if it has come. Fails when no route is left.
    pub fn poll(&mut self) -> Result<Option<Presented>> {
        let Some(outcome) = self.thread.as_ref().and_then(Worker::poll) else { return Ok(None) };
        self.is_busy = false;
        match &outcome {
            Ok(Presented { is_shown: true, .. }) => (self.presents, self.losses) = (self.presents + 1, 0),
            Ok(_) => {}
            Err(error) if is_lost(error) && self.losses < MOST_LOSSES => {
                note(format_args!("window: reopening its surface: {error:#}"));
                self.losses += 1;
                self.close();
            }
            Err(error) => self.reject(error)?,
        }
        Ok(Some(outcome.unwrap_or_default()))
    }

    /// Frees the window of its surface. The next present makes another.
    pub fn close(&mut self) {
        self.thread.take().into_iter().for_each(Worker::join);
        self.is_busy = false;
    }

    fn reject(&mut self, error: &anyhow::Error) -> Result<()> {
        self.close();
        self.losses = 0;
        self.rejected.extend(self.routes.pop_front().map(|route| format!("{route} cannot present: {error:#}")));
        match (self.routes.front(), self.rejected.last()) {
            (Some(next), Some(reason)) => note(format_args!("window: {reason}; trying {next}")),
            _ => bail!("{}; choose another device with --show-on, or use `render`", self.rejected.join("; ")),
        }
        Ok(())
    }
}
