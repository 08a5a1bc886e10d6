//! The panels. They edit the [`Session`], and ask the event loop for the little that needs the window.

mod builder;
mod canvas;
mod cards;
mod color_bar;
mod controls;
mod explain;
mod features;
mod flight;
mod keys;
mod lesson;
mod locations;
mod loupe;
mod pixel;
mod prose;
mod scenes;
mod status;
mod steps;
mod theme;
mod toolbar;
mod viewpoint;
mod widgets;

use std::time::{Duration, Instant};

use egui::{Align, CentralPanel, Frame, Layout, Margin, Panel, ScrollArea, Ui};
use glam::Vec2;
use strum::IntoEnumIterator;

pub use keys::hold_back;
pub use theme::{BACKGROUND, prepare};

use super::magnifier::Placement;
use super::present::{Pictures, Presenter};
use super::session::Session;

// Fixed, so that nothing but the window's size changes the picture's.
const SCENES_WIDTH: f32 = 200.0;
const DETAILS_WIDTH: f32 = 350.0;
const TOOLBAR_HEIGHT: f32 = 40.0;
const CARDS_HEIGHT: f32 = 128.0;
const STATUS_HEIGHT: f32 = 26.0;

/// Work that ends sooner goes unannounced, since the sign would only flash.
const PATIENCE: Duration = Duration::from_millis(200);

/// What the panels are told of the other threads.
pub struct Progress<'a> {
    /// The picture is waiting for new pipelines.
    pub is_building: bool,
    /// A frame has come since the last pass.
    pub has_new_frame: bool,
    pub presenter: &'a Presenter,
}

/// What one pass of the panels asks of the event loop.
#[derive(Default)]
pub struct Requests {
    pub pictures: Option<Pictures>,
    pub screenshot: bool,
    pub reopen_devices: bool,
    pub quit: bool,
}

/// The panels' own state.
#[derive(Default)]
pub struct Panels {
    hidden: bool,
    help: bool,
    tab: Tab,
    step: steps::Step,
    flight: flight::Flight,
    explained: explain::Explained,
    /// Whether keys belonged to a text field or a menu at the end of the last pass.
    keys_taken: bool,
    /// Where the picture was in the last pass.
    placement: Option<Placement>,
    /// The visit that the list of scenes has scrolled to.
    listed: Option<u64>,
    /// The visit in the last pass.
    visit: Option<u64>,
    busy_since: Option<Instant>,
}

#[derive(Clone, Copy, Default, PartialEq, strum::Display, strum::EnumIter)]
enum Tab {
    #[default]
    Scene,
    Mode,
    Pixel,
    Vulkan,
    Features,
}

/// The window that has room for a picture of this size, in points.
pub fn window_size(picture: Option<Vec2>) -> Vec2 {
    let panels = Vec2::new(SCENES_WIDTH + DETAILS_WIDTH, TOOLBAR_HEIGHT + CARDS_HEIGHT + STATUS_HEIGHT);
    panels + picture.map_or(Vec2::new(890.0, 660.0), |picture| picture.ceil().max(Vec2::new(650.0, 480.0)))
}

impl Panels {
    pub fn new(hidden: bool) -> Self {
        Self { hidden, ..Self::default() }
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, progress: &Progress, requests: &mut Requests) {
        self.flight.is_moving = false;
        if !self.keys_taken {
            self.flight.press(ui.ctx(), session);
            keys::press(ui.ctx(), self, session, requests);
        }
        if self.visit.replace(session.visit) != Some(session.visit) {
            self.flight = flight::Flight::default();
            self.tab = if self.tab == Tab::Pixel { Tab::Scene } else { self.tab };
        }
        let busy = progress.is_building || session.loader.is_building();
        let since = self.busy_since.filter(|_| !progress.has_new_frame);
        self.busy_since = busy.then(|| since.unwrap_or_else(Instant::now));
        if !self.hidden {
            self.surround(ui, session, progress.presenter, requests);
        }
        let canvas = ui.available_rect_before_wrap();
        CentralPanel::no_frame().show(ui, |ui| requests.pictures = canvas::show(ui, self, session));
        if !self.flight.is_moving && !ui.input(|input| input.pointer.any_down()) {
            session.settle_camera();
        }
        status::overlays(ui.ctx(), canvas, self, session);
        keys::help(ui.ctx(), &mut self.help);

        self.keys_taken = ui.ctx().egui_wants_keyboard_input() || egui::Popup::is_any_open(ui.ctx());
    }

    /// Whether the picture has been out of date for long enough to say so.
    fn has_waited(&self) -> bool {
        self.busy_since.is_some_and(|since| since.elapsed() >= PATIENCE)
    }

    /// Everything around the canvas. A small window does without the side panels.
    fn surround(&mut self, ui: &mut Ui, session: &mut Session, presenter: &Presenter, requests: &mut Requests) {
        // The window is cleared to the panels' colour, which spares a software rasterizer filling them again.
        let fixed = |panel: Panel, size: f32, x: i8, y: i8| {
            panel.resizable(false).exact_size(size).frame(Frame::NONE.inner_margin(Margin::symmetric(x, y)))
        };
        let room = ui.available_size();
        fixed(Panel::top("toolbar"), TOOLBAR_HEIGHT, 12, 0).show(ui, |ui| {
            ScrollArea::horizontal().show(ui, |ui| {
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| toolbar::show(ui, self, session, requests));
            });
        });
        fixed(Panel::bottom("status"), STATUS_HEIGHT, 12, 0).show(ui, |ui| status::bar(ui, self, session, presenter));
        if room.x >= SCENES_WIDTH + DETAILS_WIDTH + 480.0 {
            fixed(Panel::left("scenes"), SCENES_WIDTH, 6, 4).show(ui, |ui| scenes::show(ui, session, &mut self.listed));
        }
        if room.x >= DETAILS_WIDTH + 400.0 {
            fixed(Panel::right("details"), DETAILS_WIDTH, 0, 0).show(ui, |ui| self.details(ui, session));
        }
        if room.y >= 3.0 * CARDS_HEIGHT {
            fixed(Panel::bottom("cards"), CARDS_HEIGHT, 8, 8).show(ui, |ui| cards::show(ui, session));
        }
    }

    fn details(&mut self, ui: &mut Ui, session: &mut Session) {
        widgets::tabs(ui, &mut self.tab, Tab::iter());
        let page = ScrollArea::vertical().auto_shrink(false).id_salt((self.tab as u8, session.visit));
        page.show(ui, |ui| {
            Frame::NONE.inner_margin(Margin::symmetric(14, 8)).show(ui, |ui| match self.tab {
                Tab::Scene => lesson::show(ui, session, &mut self.step, &mut self.flight),
                Tab::Pixel => pixel::show(ui, session),
                Tab::Vulkan => explain::show(ui, session, &mut self.explained),
                Tab::Mode => builder::show(ui, session),
                Tab::Features => features::show(ui, session),
            });
        });
    }
}
