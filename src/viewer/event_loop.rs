//! The event loop: it runs the panels, tells the render thread what they want, and hands the result to the presenter.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, anyhow};
use glam::UVec2;
use serde_json::json;
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use super::draw::{Failure, RenderThread};
use super::frame::Frame;
use super::present::{Presenter, WindowContents};
use super::screenshot;
use super::session::Session;
use super::side::RIGHT;
use super::subject::short_name;
use super::trace::Trace;
use super::ui::{self, Panels, Progress, Requests};
use super::worker::Wake;
use crate::app::{Context, print};

/// The longest that the panels wait for a present to end, or for the next frame of a scene that plays.
const LONGEST_WAIT: Duration = Duration::from_millis(125);

/// News from another thread.
#[derive(Clone, Copy, PartialEq)]
pub enum Event {
    /// There is something new to show.
    Changed,
    Presented,
}

impl Event {
    pub fn sender(self, event_loop: &EventLoop<Self>) -> Wake {
        let proxy = event_loop.create_proxy();
        // Sending fails only once the window has closed.
        Arc::new(move || proxy.send_event(self).unwrap_or_default())
    }
}

pub struct EventHandler {
    context: Context,
    session: Session,
    panels: Panels,
    egui: egui::Context,
    font: Arc<egui::ColorImage>,
    trace: Trace,
    renderer: RenderThread,
    presenter: Presenter,
    window: Option<(Arc<Window>, egui_winit::State)>,
    title: String,
    redraw_at: Option<Instant>,
    last_redraw: Instant,
    /// When the user last did more than move the pointer about.
    last_action: Instant,
    /// What the next present has to carry.
    owed: Owed,
    /// Whether the present under way has a new frame in it.
    presents_frame: bool,
    occluded: bool,
    outcome: Option<Result<()>>,
}

#[derive(Default)]
struct Owed {
    panels: bool,
    frame: bool,
    screenshot: bool,
}

fn title(session: &Session) -> String {
    format!("samplescope - {}", short_name(&session.subject.name))
}

impl EventHandler {
    pub fn new(
        context: Context,
        session: Session,
        presenter: Presenter,
        egui: egui::Context,
        trace: Trace,
        wake: Wake,
    ) -> Self {
        Self {
            renderer: RenderThread::spawn(context.gpu.clone(), session.clock.clone(), trace.is_benchmark(), wake),
            panels: Panels::new(trace.is_benchmark()),
            font: Arc::new(egui.fonts(|fonts| fonts.image())),
            title: title(&session),
            context,
            session,
            egui,
            trace,
            presenter,
            window: None,
            redraw_at: None,
            last_redraw: Instant::now(),
            last_action: Instant::now(),
            owed: Owed::default(),
            presents_frame: false,
            occluded: false,
            outcome: None,
        }
    }

    /// Waits until every device is gone, and says how the session ended.
    pub fn finish(self) -> Result<()> {
        let drawn = self.renderer.finish()?;
        self.trace.log(format_args!("presented {}, drew {drawn}", self.presenter.presents));
        self.outcome.unwrap_or(Ok(()))
    }

    fn open_window(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let attributes = Window::default_attributes()
            .with_title(&self.title)
            .with_inner_size(self.opening_size(event_loop))
            .with_theme(Some(winit::window::Theme::Dark));
        let window = Arc::new(event_loop.create_window(attributes).context("cannot open a window")?);
        let scale = Some(window.scale_factor() as f32);
        let input = egui_winit::State::new(self.egui.clone(), egui::ViewportId::ROOT, &window, scale, None, None);
        self.window = Some((window, input));
        self.trace.log("window opened");
        self.redraw()
    }

    /// Room for the picture and the panels, if the monitor has it.
    fn opening_size(&self, event_loop: &ActiveEventLoop) -> Size {
        if self.trace.is_benchmark() {
            return self.session.size.map_or(PhysicalSize::new(1280, 720), |size| size.to_array().into()).into();
        }
        let monitor = event_loop.primary_monitor().or(event_loop.available_monitors().next());
        let scale = monitor.as_ref().map_or(1.0, |monitor| monitor.scale_factor() as f32);
        let room = monitor.map(|monitor| UVec2::from(<[u32; 2]>::from(monitor.size())).as_vec2() / scale);
        let wanted = ui::window_size(self.session.size.map(|size| size.as_vec2() / scale));
        let size = room.filter(|room| room.min_element() > 0.0).map_or(wanted, |room| wanted.min(room * 0.95));
        LogicalSize::new(size.x.round(), size.y.round()).into()
    }

    fn redraw_by(&mut self, time: Instant) {
        self.redraw_at = Some(self.redraw_at.map_or(time, |earlier| earlier.min(time)));
    }

    fn redraw(&mut self) -> Result<()> {
        (self.redraw_at, self.last_redraw) = (None, Instant::now());
        let Some(window) = self.window.as_ref().map(|(window, _)| window.clone()) else { return Ok(()) };
        let size = UVec2::from(<[u32; 2]>::from(window.inner_size()));
        if self.occluded || size.min_element() == 0 || (!window.has_focus() && window.is_minimized() == Some(true)) {
            // X11 does not always say when that ends.
            self.redraw_by(Instant::now() + Duration::from_millis(500));
            return Ok(());
        }
        self.session.receive();
        let has_new_frame = self.receive_frame()?;
        let (contents, requests) = self.run_panels(size, has_new_frame);
        if requests.reopen_devices {
            self.trace.log("reopening the device");
            self.session.shown = None;
            self.renderer.reopen();
            self.presenter.close();
        }
        if requests.quit {
            self.outcome.get_or_insert(Ok(()));
        }
        let was_building = self.renderer.is_building(self.session.shown.as_ref());
        self.renderer.request(self.session.request()).into_iter().for_each(|again| self.redraw_by(again));
        if !was_building && self.renderer.is_building(self.session.shown.as_ref()) {
            // For the new plans, and the sign that they are being built.
            self.redraw_by(Instant::now() + LONGEST_WAIT);
        }
        (self.owed.panels, self.owed.screenshot) = (true, self.owed.screenshot || requests.screenshot);
        if !self.presenter.is_busy() {
            let Owed { frame, screenshot, .. } = std::mem::take(&mut self.owed);
            self.presents_frame = frame;
            self.presenter.show(&window, WindowContents { screenshot, ..contents })?;
        }
        Ok(())
    }

    fn run_panels(&mut self, size: UVec2, has_new_frame: bool) -> (WindowContents, Requests) {
        let (window, input) = self.window.as_mut().expect("only an open window is redrawn");
        let is_building = self.renderer.is_building(self.session.shown.as_ref());
        let progress = Progress { is_building, has_new_frame, presenter: &self.presenter };
        let (mut events, mut requests) = (input.take_egui_input(window), Requests::default());
        input.egui_input_mut().events = ui::hold_back(&mut events.events);
        let holds_back = !input.egui_input().events.is_empty();
        let mut output =
            self.egui.run_ui(events, |ui| self.panels.show(ui, &mut self.session, &progress, &mut requests));
        for command in &output.platform_output.commands {
            if let egui::OutputCommand::CopyText(text) = command {
                self.trace.log(format_args!("copied {text}"));
            }
        }
        input.handle_platform_output(window, output.platform_output);
        if title(&self.session) != self.title {
            self.title = title(&self.session);
            window.set_title(&self.title);
        }
        let delays = output.viewport_output.values().map(|viewport| viewport.repaint_delay);
        let delay = delays.chain(holds_back.then_some(Duration::ZERO)).min();
        self.redraw_at = delay.and_then(|delay| Instant::now().checked_add(delay));
        if !output.textures_delta.is_empty() {
            self.font = Arc::new(self.egui.fonts(|fonts| fonts.image()));
        }
        output.textures_delta.clear();
        let contents = WindowContents {
            size,
            scale: output.pixels_per_point,
            background: ui::BACKGROUND,
            pictures: requests.pictures.take(),
            panels: self.egui.tessellate(output.shapes, output.pixels_per_point),
            font: self.font.clone(),
            screenshot: false,
        };
        (contents, requests)
    }

    /// Returns whether there was one.
    fn receive_frame(&mut self) -> Result<bool> {
        match self.renderer.take_failure() {
            Some(Failure::Fatal(error)) => return Err(error),
            Some(Failure::Recovered(error)) => self.session.tell(Err(error.context("The device was reopened"))),
            None => {}
        }
        // A benchmark shows every frame.
        let frame =
            if self.trace.is_benchmark() && self.presenter.is_busy() { None } else { self.renderer.take_frame() };
        let Some(frame) = frame.filter(|frame| frame.request.visit == self.session.visit) else { return Ok(false) };
        let is_news = |shown: &Frame| !frame.request.has_setup_of(&shown.request) || (frame.settled && !shown.settled);
        if self.session.shown.as_ref().is_none_or(is_news) {
            self.trace.log(format_args!("{} {frame}; {} device bytes", self.session.subject.name, frame.device_bytes));
        }
        (self.session.shown, self.owed.frame) = (Some(frame), true);
        Ok(true)
    }

    fn receive_present(&mut self) -> Result<()> {
        let Some(presented) = self.presenter.poll()? else { return Ok(()) };
        if let Some(picture) = presented.screenshot {
            let saved = picture.and_then(|picture| screenshot::save(picture, &self.session.subject.name));
            self.session.tell(saved.map(|path| format!("Saved {}", path.display())));
            self.owed.panels = true;
        }
        if !presented.is_shown {
            self.owed.frame |= self.presents_frame;
            self.redraw_by(Instant::now() + Duration::from_millis(10));
        } else if self.presents_frame {
            self.count_frame()?;
        }
        if self.owed.panels {
            self.redraw_by(Instant::now());
        }
        Ok(())
    }

    fn count_frame(&mut self) -> Result<()> {
        let result = self.trace.count_frame();
        let Some(frame) = self.session.shown.as_ref().filter(|_| self.trace.is_benchmark()) else { return Ok(()) };
        let (Some(planned), Some(Ok(_))) = (&frame.request.sides[RIGHT], &frame.sides[RIGHT]) else {
            return Err(anyhow!("cannot run the benchmark: {frame}"));
        };
        let Some((frames, mean)) = result else { return Ok(()) };
        let (plan, size, ms) = (&planned.plan, frame.request.size, mean.as_secs_f64() * 1e3);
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

    /// When to run the panels next. A pointer that merely moves waits for a playing scene's next frame, since presents
    /// of its own would take the scene's time wherever the two share a processor.
    fn next_redraw(&self) -> Option<Instant> {
        let is_hovering =
            self.last_action.elapsed() > LONGEST_WAIT && !self.egui.input(|input| input.pointer.any_down());
        let waits = self.presenter.is_busy() || (is_hovering && self.session.is_moving() && !self.renderer.has_frame());
        self.redraw_at.map(|at| if waits { at.max(self.last_redraw + LONGEST_WAIT) } else { at })
    }

    fn end_on_error(&mut self, result: Result<()>) {
        if result.is_err() {
            self.outcome = Some(result);
        }
    }
}

impl ApplicationHandler<Event> for EventHandler {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.window.is_none() {
            let opened = self.open_window(event_loop);
            self.end_on_error(opened);
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, event: Event) {
        if event == Event::Changed {
            self.redraw_by(Instant::now());
        } else if self.outcome.is_none() {
            let received = self.receive_present();
            self.end_on_error(received);
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some((window, input)) = self.window.as_mut().filter(|_| self.outcome.is_none()) else { return };
        if event != WindowEvent::RedrawRequested && input.on_window_event(window, &event).repaint {
            self.redraw_by(Instant::now());
            if !matches!(event, WindowEvent::CursorMoved { .. }) {
                self.last_action = Instant::now();
            }
        }
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.outcome = Some(Ok(())),
            WindowEvent::Occluded(occluded) => self.occluded = occluded,
            WindowEvent::DroppedFile(path) => self.session.load_model(path),
            WindowEvent::RedrawRequested => {
                let drawn = self.redraw();
                self.end_on_error(drawn);
            }
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.outcome.is_some() {
            return event_loop.exit();
        }
        let mut next = self.next_redraw();
        if let (Some((window, _)), Some(_)) = (&self.window, next.take_if(|at| *at <= Instant::now())) {
            self.redraw_at = None;
            window.request_redraw();
        }
        event_loop.set_control_flow(next.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    /// The surface and the clipboard must go while the connection to the display is still open.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.renderer.request(None);
        self.presenter.close();
        self.window.take().into_iter().for_each(|(window, _)| window.set_visible(false));
    }
}
