//! The event loop: when to redraw, and when to start the next job.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, anyhow};
use serde_json::json;
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::window::{Window, WindowId};

use super::backend::Setup;
use super::dispatcher::Dispatcher;
use super::job::Frame;
use super::screen::Painting;
use super::screenshot;
use super::session::Session;
use super::side::RIGHT;
use super::stopwatch::Stopwatch;
use super::studio::is_lost;
use super::subject::short_name;
use super::ui::{self, Panels, Requests};
use super::worker::Wake;
use crate::app::{Context, print};

/// A device that is lost this often without finishing a frame is given up.
const MOST_LOSSES: u32 = 3;

pub struct App {
    context: Context,
    session: Session,
    panels: Panels,
    egui: egui::Context,
    stopwatch: Stopwatch,
    dispatcher: Dispatcher,
    window: Option<(Arc<Window>, egui_winit::State)>,
    title: String,
    redraw_at: Option<Instant>,
    occluded: bool,
    /// Whether the window has no area, which is how some systems minimise it.
    empty: bool,
    losses: u32,
    outcome: Option<Result<()>>,
}

fn title(session: &Session) -> String {
    format!("samplescope - {}", short_name(&session.subject.name))
}

impl App {
    pub fn new(context: Context, session: Session, egui: egui::Context, stopwatch: Stopwatch, wake: Wake) -> Self {
        let (validate, benchmark) = (session.options.validate, stopwatch.is_benchmark());
        Self {
            dispatcher: Dispatcher::new(Setup { gpu: context.gpu.clone(), validate, benchmark, wake }),
            panels: Panels::new(benchmark),
            context,
            session,
            egui,
            stopwatch,
            window: None,
            title: String::new(),
            redraw_at: None,
            occluded: false,
            empty: false,
            losses: 0,
            outcome: None,
        }
    }

    /// Waits until every device is gone, and says how the session ended.
    pub fn finish(self) -> Result<()> {
        self.dispatcher.finish()?;
        self.outcome.unwrap_or(Ok(()))
    }

    fn open_window(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        self.title = title(&self.session);
        let attributes = Window::default_attributes()
            .with_title(&self.title)
            .with_inner_size(self.opening_size(event_loop))
            .with_theme(Some(winit::window::Theme::Dark));
        let window = Arc::new(event_loop.create_window(attributes).context("cannot open a window")?);
        let scale = Some(window.scale_factor() as f32);
        let input = egui_winit::State::new(self.egui.clone(), egui::ViewportId::ROOT, &window, scale, None, None);
        self.window = Some((window, input));
        self.stopwatch.trace("window opened");
        self.redraw()
    }

    /// Room for the picture and the panels, if the monitor has it.
    fn opening_size(&self, event_loop: &ActiveEventLoop) -> Size {
        if self.stopwatch.is_benchmark() {
            return self.session.size.map_or(PhysicalSize::new(1280, 720), |size| size.to_array().into()).into();
        }
        let monitor = event_loop.primary_monitor().or(event_loop.available_monitors().next());
        let scale = monitor.as_ref().map_or(1.0, |monitor| monitor.scale_factor() as f32);
        let room = monitor.map(|monitor| glam::UVec2::from(<[u32; 2]>::from(monitor.size())).as_vec2() / scale);
        let wanted = ui::window_size(self.session.size.map(|size| size.as_vec2() / scale));
        let size = room.filter(|room| room.min_element() > 0.0).map_or(wanted, |room| wanted.min(room * 0.95));
        LogicalSize::new(size.x.round(), size.y.round()).into()
    }

    fn redraw(&mut self) -> Result<()> {
        self.redraw_at = None;
        let Some(window) =
            self.window.as_ref().filter(|_| !self.occluded && !self.empty).map(|(window, _)| window.clone())
        else {
            return Ok(());
        };
        self.session.receive();
        let is_new = self.receive_frame()?;
        let (painting, font_changed, requests) = self.run_panels();
        if self.dispatcher.backend.is_none() {
            self.dispatch()?;
            // Redrawing the panels at once would take a software driver's time from the first picture.
            self.redraw_at = Some(Instant::now() + Duration::from_millis(300));
        }
        let Some(backend) = &mut self.dispatcher.backend else { return Ok(()) };
        let screen = backend.screen(&window, &self.egui, font_changed)?;
        if !screen.show(&painting)? {
            self.redraw_at = Some(Instant::now() + Duration::from_millis(10));
        }
        if requests.screenshot {
            let saved =
                screen.capture(&painting).and_then(|picture| screenshot::save(picture, &self.session.subject.name));
            self.session.tell(saved.map(|path| format!("Saved {}", path.display())));
            window.request_redraw();
        }
        if is_new {
            self.count_frame()?;
        }
        if requests.reopen_device {
            self.stopwatch.trace("reopening the device");
            self.dispatcher.close(&mut self.session);
        }
        if requests.quit {
            self.outcome.get_or_insert(Ok(()));
        }
        Ok(())
    }

    /// Returns what to paint, whether egui's one texture has changed, and what else the panels want.
    fn run_panels(&mut self) -> (Painting, bool, Requests) {
        let (window, input) = self.window.as_mut().expect("only an open window is redrawn");
        let (mut requests, building) = (Requests::default(), self.dispatcher.is_building(self.session.shown.as_ref()));
        let mut events = input.take_egui_input(window);
        input.egui_input_mut().events = ui::hold_back(&mut events.events);
        if !input.egui_input().events.is_empty() {
            window.request_redraw();
        }
        let mut output = self.egui.run_ui(events, |ui| {
            self.panels.show(ui, &mut self.session, building, &mut requests);
        });
        input.handle_platform_output(window, output.platform_output);
        if title(&self.session) != self.title {
            self.title = title(&self.session);
            window.set_title(&self.title);
        }
        let delay = output.viewport_output.values().map(|viewport| viewport.repaint_delay).min();
        self.redraw_at = delay.and_then(|delay| Instant::now().checked_add(delay));
        let font_changed = !output.textures_delta.is_empty();
        output.textures_delta.clear();
        let scale = output.pixels_per_point;
        let panels = self.egui.tessellate(output.shapes, scale);
        (Painting { pictures: requests.pictures.take(), panels, scale }, font_changed, requests)
    }

    /// Returns whether there is a new frame to show.
    fn receive_frame(&mut self) -> Result<bool> {
        let Some(frame) = self.dispatcher.receive()?.filter(|frame| frame.job.visit == self.session.visit) else {
            return Ok(false);
        };
        self.trace_frame(&frame);
        (self.session.shown, self.losses) = (Some(frame), 0);
        Ok(true)
    }

    fn trace_frame(&self, frame: &Frame) {
        let is_news = |shown: &Frame| !frame.job.has_setup_of(&shown.job) || (frame.settled && !shown.settled);
        if self.stopwatch.is_tracing() && self.session.shown.as_ref().is_none_or(is_news) {
            let bytes = frame.allocated_bytes();
            self.stopwatch.trace(format_args!("{} {frame}; {bytes} device bytes", self.session.subject.name));
        }
    }

    fn count_frame(&mut self) -> Result<()> {
        let result = self.stopwatch.count_frame();
        let Some(frame) = self.session.shown.as_ref().filter(|_| self.stopwatch.is_benchmark()) else { return Ok(()) };
        let (Some(planned), Some(Ok(_))) = (&frame.job.sides[RIGHT], &frame.sides[RIGHT]) else {
            return Err(anyhow!("cannot run the benchmark: {frame}"));
        };
        let Some((frames, mean)) = result else { return Ok(()) };
        let (plan, size, ms) = (&planned.plan, frame.job.size, mean.as_secs_f64() * 1e3);
        let (mode, route) = (&plan.request.mode, plan.route());
        self.outcome = Some(match self.session.options.json {
            true => self
                .context
                .print_json(json!({"mode": mode, "route": route, "size": size, "frames": frames, "frame_ms": ms})),
            false => {
                print(format_args!("{mode}, {route}, {}x{}: {ms:.3} ms per frame over {frames} frames", size.x, size.y))
            }
        });
        Ok(())
    }

    /// Starts the next job if it is time to, and otherwise may say when it will be.
    fn dispatch(&mut self) -> Result<Option<Instant>> {
        let minimised = |window: &Window| !window.has_focus() && window.is_minimized() == Some(true);
        if self.occluded || self.empty || self.window.as_ref().is_none_or(|(window, _)| minimised(window)) {
            // X11 does not always say when that ends.
            return Ok(Some(Instant::now() + Duration::from_millis(500)));
        }
        let was_building = self.dispatcher.is_building(self.session.shown.as_ref());
        let retry = self.dispatcher.dispatch(&mut self.session, self.panels.last_touched())?;
        if !was_building && self.dispatcher.is_building(self.session.shown.as_ref()) {
            // For the new plans, and the sign that they are being built.
            self.redraw_at = Some(Instant::now());
        }
        Ok(retry)
    }

    /// Recovers from a lost device or surface, and ends the session after any other error.
    fn handle<T: Default>(&mut self, result: Result<T>) -> T {
        match result {
            Ok(value) => return value,
            Err(error) if is_lost(&error) && self.losses < MOST_LOSSES => {
                self.losses += 1;
                self.dispatcher.close(&mut self.session);
                self.redraw_at = Some(Instant::now());

                self.session.tell(Err(error.context("The device was reopened")));
            }
            Err(error) => self.outcome = Some(Err(error)),
        }
        T::default()
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.window.is_none() {
            let opened = self.open_window(event_loop);
            self.handle(opened);
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        self.redraw_at = Some(Instant::now());
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some((window, input)) = self.window.as_mut().filter(|_| self.outcome.is_none()) else { return };
        if event != WindowEvent::RedrawRequested && input.on_window_event(window, &event).repaint {
            window.request_redraw();
        }
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.outcome = Some(Ok(())),
            WindowEvent::Occluded(occluded) => self.occluded = occluded,
            WindowEvent::Resized(size) => self.empty = size.width == 0 || size.height == 0,
            WindowEvent::DroppedFile(path) => self.session.library.load(path),
            WindowEvent::RedrawRequested => {
                let drawn = self.redraw();
                self.handle(drawn);
            }
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.outcome.is_some() {
            return event_loop.exit();
        }
        let dispatched = self.dispatch();
        let (retry, now) = (self.handle(dispatched), Instant::now());
        if let (Some((window, _)), Some(_)) = (&self.window, self.redraw_at.take_if(|at| *at <= now)) {
            window.request_redraw();
        }
        let next = [retry, self.redraw_at, self.outcome.as_ref().map(|_| now)].into_iter().flatten().min();
        event_loop.set_control_flow(next.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    /// The surface and the clipboard must go while the connection to the display is still open.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.window.iter().for_each(|(window, _)| window.set_visible(false));
        self.dispatcher.close(&mut self.session);
        self.window = None;
    }
}
