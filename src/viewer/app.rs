//! The event loop: when to redraw, and when to start the next job.

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, anyhow};
use serde_json::json;
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::window::{Window, WindowId};

use super::backend::Backend;
use super::job::{Frame, Job};
use super::screen::Painting;
use super::screenshot;
use super::session::{Session, short_name};
use super::side::RIGHT;
use super::stopwatch::Stopwatch;
use super::studio::is_lost;
use super::ui::{self, Panels, Requests};
use super::worker::Wake;
use crate::cli::{Context, note, print};

/// A frame that takes longer than this would make the panels stutter, since they wait behind it in the one queue.
const SLOW_FRAME: Duration = Duration::from_millis(50);
/// So after the user has touched them, such frames hold off for this long.
const COURTESY: Duration = Duration::from_millis(400);
/// A device that is lost this often without finishing a frame is given up.
const MOST_LOSSES: u32 = 3;

pub struct App {
    context: Context,
    session: Session,
    panels: Panels,
    egui: egui::Context,
    stopwatch: Stopwatch,
    wake: Wake,
    window: Option<(Arc<Window>, egui_winit::State)>,
    title: String,
    backend: Option<Backend>,
    /// The threads of earlier backends.
    retired: Vec<JoinHandle<()>>,
    under_way: Option<Job>,
    redraw_at: Option<Instant>,
    occluded: bool,
    losses: u32,
    outcome: Option<Result<()>>,
}

impl App {
    pub fn new(context: Context, session: Session, egui: egui::Context, stopwatch: Stopwatch, wake: Wake) -> Self {
        Self {
            panels: Panels::new(stopwatch.is_benchmark()),
            context,
            session,
            egui,
            stopwatch,
            wake,
            window: None,
            title: String::new(),
            backend: None,
            retired: Vec::new(),
            under_way: None,
            redraw_at: None,
            occluded: false,
            losses: 0,
            outcome: None,
        }
    }

    /// Waits until every device is gone, and says how the session ended.
    pub fn finish(self) -> Result<()> {
        for thread in self.retired {
            thread.join().map_err(|_| anyhow!("the drawing thread panicked"))?;
        }
        self.outcome.unwrap_or(Ok(()))
    }

    fn open_window(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        self.title = self.wanted_title();
        let attributes = Window::default_attributes()
            .with_title(&self.title)
            .with_inner_size(self.opening_size(event_loop))
            .with_theme(Some(winit::window::Theme::Dark));
        let window = Arc::new(event_loop.create_window(attributes).context("cannot open a window")?);
        let (scale, largest) = (window.scale_factor() as f32, self.context.gpu.caps.limits.image_size as usize);
        let input = egui_winit::State::new(
            self.egui.clone(),
            egui::ViewportId::ROOT,
            &window,
            Some(scale),
            None,
            Some(largest),
        );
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

    fn wanted_title(&self) -> String {
        format!("samplescope - {}", short_name(&self.session.subject.name))
    }

    fn is_hidden(&self) -> bool {
        let empty = |window: &Window| window.inner_size().width == 0 || window.inner_size().height == 0;
        self.occluded || self.window.as_ref().is_none_or(|(window, _)| empty(window))
    }

    fn redraw(&mut self) -> Result<()> {
        self.redraw_at = None;
        if self.is_hidden() {
            return Ok(());
        }
        self.session.receive();
        let is_new = self.receive_frame()?;
        let (title, building) = (self.wanted_title(), self.is_building());
        let Some((window, input)) = &mut self.window else { return Ok(()) };
        if title != self.title {
            window.set_title(&title);
            self.title = title;
        }

        let (mut requests, window) = (Requests::default(), window.clone());
        let mut output = self.egui.run_ui(input.take_egui_input(&window), |ui| {
            self.panels.show(ui, &mut self.session, building, &mut requests);
        });
        input.handle_platform_output(&window, output.platform_output);
        let textures = std::mem::take(&mut output.textures_delta.set);
        output.textures_delta.clear();
        let delay = output.viewport_output.values().map(|viewport| viewport.repaint_delay).min();
        self.redraw_at = delay.and_then(|delay| Instant::now().checked_add(delay));
        let scale = output.pixels_per_point;
        let painting =
            Painting { pictures: requests.pictures, panels: self.egui.tessellate(output.shapes, scale), scale };

        if self.backend.is_none() {
            self.start_job(Instant::now())?;
        }
        let Some(backend) = &mut self.backend else { return Ok(()) };
        let screen = backend.screen(&window, &self.egui, !self.stopwatch.is_benchmark())?;
        for (id, deltas) in &textures {
            deltas.iter().try_for_each(|delta| screen.set_texture(*id, delta))?;
        }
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
            self.close_backend();
        }
        if requests.quit {
            self.outcome.get_or_insert(Ok(()));
        }
        Ok(())
    }

    /// Whether the picture on the screen is waiting for new pipelines.
    fn is_building(&self) -> bool {
        let shown = self.session.shown.as_ref();
        self.under_way.as_ref().is_some_and(|job| shown.is_none_or(|shown| !job.has_setup_of(&shown.job)))
    }

    /// Returns whether there is a new frame to show.
    fn receive_frame(&mut self) -> Result<bool> {
        let Some(frame) = self.backend.as_ref().and_then(Backend::finished).transpose()? else { return Ok(false) };
        (self.under_way, self.losses) = (None, 0);
        let is_wanted = frame.job.visit == self.session.visit;
        if is_wanted {
            self.trace_frame(&frame);
            self.session.shown = Some(frame);
        }
        Ok(is_wanted)
    }

    fn trace_frame(&self, frame: &Frame) {
        let is_news = |shown: &Frame| !frame.job.has_setup_of(&shown.job) || (frame.settled && !shown.settled);
        if self.stopwatch.is_tracing() && self.session.shown.as_ref().is_none_or(is_news) {
            let bytes = self.backend.as_ref().map_or(0, Backend::allocated_bytes);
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

    /// Sends the studio a job, if it is free and there is something to do. Otherwise returns when to try again.
    fn start_job(&mut self, now: Instant) -> Result<Option<Instant>> {
        self.backend.iter().for_each(|backend| backend.announce(self.session.visit));
        let Some(mut job) = self.session.job().filter(|_| self.under_way.is_none() && !self.is_hidden()) else {
            return Ok(None);
        };
        let benchmark = self.stopwatch.is_benchmark();
        let shown = self.session.shown.as_ref();
        if let Some(shown) = shown.filter(|shown| shown.job == job) {
            let plays = job.moving || benchmark;
            if !plays && shown.settled {
                self.session.clock.interrupt();
                return Ok(None);
            }
            let courtesy = self.panels.last_touched().filter(|_| shown.took > SLOW_FRAME).map(|at| at + COURTESY);
            let due = courtesy.max(plays.then(|| self.session.clock.due()));
            if due.is_some_and(|due| due > now) && !benchmark {
                return Ok(due);
            }
            if plays {
                self.session.clock.tick(now);
                job.shot = self.session.shot();
            }
        } else if shown.is_none_or(|shown| !job.has_setup_of(&shown.job)) {
            self.session.clock.interrupt();
            // For the new plans, and the sign that they are being built.
            self.redraw_at = Some(now);
        } else if job.moving && self.session.clock.due() <= now {
            self.session.clock.tick(now);
            job.shot = self.session.shot();
        }
        self.backend_for(&job)?.start(job.clone());
        self.under_way = Some(job);
        Ok(None)
    }

    fn backend_for(&mut self, job: &Job) -> Result<&Backend> {
        if self.backend.as_ref().is_some_and(|backend| !backend.can_run(job)) {
            self.close_backend();
        }
        Ok(match &mut self.backend {
            Some(backend) => backend,
            none => {
                let backend = none.insert(Backend::open(&self.context.gpu, &job.needs(), &self.wake)?);
                self.stopwatch.trace("device opened");
                backend
            }
        })
    }

    fn close_backend(&mut self) {
        (self.session.shown, self.under_way, self.redraw_at) = (None, None, Some(Instant::now()));
        self.retired.retain(|thread| !thread.is_finished());
        self.retired.extend(self.backend.take().map(Backend::close));
    }

    /// Recovers from a lost device or surface, and ends the session after any other error.
    fn handle<T: Default>(&mut self, result: Result<T>) -> T {
        match result {
            Ok(value) => return value,
            Err(error) if is_lost(&error) && self.losses < MOST_LOSSES => {
                self.losses += 1;
                self.close_backend();
                note(format_args!("reopening the device: {error:#}"));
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
        let now = Instant::now();
        let started = self.start_job(now);
        let retry = self.handle(started);
        if let (Some((window, _)), Some(_)) = (&self.window, self.redraw_at.take_if(|at| *at <= now)) {
            window.request_redraw();
        }
        let next = [retry, self.redraw_at, self.outcome.as_ref().map(|_| now)].into_iter().flatten().min();
        event_loop.set_control_flow(next.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    /// The surface and the clipboard must go while the connection to the display is still open.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.window.iter().for_each(|(window, _)| window.set_visible(false));
        self.close_backend();
        self.window = None;
    }
}
