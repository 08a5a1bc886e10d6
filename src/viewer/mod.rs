//! The window.
//!
//! Its own thread runs the panels and shows pictures, and does nothing slow:
//!
//! ```text
//! ui/ ── edits ─→ Session ── Job ─→ Studio (a thread: builds and draws)
//!  ↑                                   │
//!  └──────────── Screen ←── Frame ─────┘
//! ```
//!
//! One job is under way at a time, and each describes all that is wanted. So wishes that change faster than the
//! studio works are never built.

mod app;
mod arguments;
mod backend;
mod clock;
mod command_line;
mod courier;
mod dispatcher;
mod easel;
mod job;
mod library;
mod magnifier;
mod plans;
mod screen;
mod screenshot;
mod session;
mod side;
mod stopwatch;
mod studio;
mod subject;
mod swapchain;
mod ui;
mod worker;

use std::ffi::CStr;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use raw_window_handle::HasDisplayHandle;
use winit::event_loop::EventLoop;

use crate::app::target::Target;
use crate::app::{Context, Options};
use crate::gpu::Instance;
use crate::refuse;
use crate::tour::LESSONS;
use app::App;
pub use arguments::Arguments;
use session::Session;
use stopwatch::Stopwatch;

/// Opens the window, and returns when it is closed.
pub fn run(arguments: &Arguments, options: &Options) -> Result<()> {
    if options.json && arguments.benchmark.is_none() {
        refuse!("the window prints no JSON; leave out --json, or use a command such as `render`");
    }
    let stopwatch = Stopwatch::start(arguments.benchmark);
    let egui = egui::Context::default();
    // The content, the fonts and the driver each take tens of milliseconds, so they load side by side.
    let (target, system) = std::thread::scope(|scope| {
        let load = || arguments.target.as_deref().map_or_else(|| Ok(Target::lesson(&LESSONS[0])), Target::load);
        let target = scope.spawn(load);
        scope.spawn(|| ui::prepare(&egui));
        let system = connect(options);
        (target.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), system)
    });
    let (target, (event_loop, context)) = (target?, system?);
    stopwatch.trace("driver and content loaded");

    let proxy = event_loop.create_proxy();
    // Sending fails only once the window has closed.
    let wake: worker::Wake = Arc::new(move || proxy.send_event(()).unwrap_or_default());
    let session = Session::new(target, arguments, options, context.gpu.caps.clone(), wake.clone())?;
    let mut app = App::new(context, session, egui, stopwatch, wake);
    let outcome = event_loop.run_app(&mut app);
    app.finish()?;
    outcome.map_err(|error| anyhow!("the connection to the display failed: {error}"))
}

/// Reaches the display, and a driver that can show pictures on it.
fn connect(options: &Options) -> Result<(EventLoop<()>, Context)> {
    let event_loop = EventLoop::new().map_err(|error| {
        // winit puts its own source position before the cause.
        let error = error.to_string();
        let cause = error.split_once(": ").map_or(&*error, |(_, cause)| cause).trim_end_matches('.');
        anyhow!("cannot open a window ({cause}); with no display, use `samplescope render courtyard -o picture.png`")
    })?;
    let names = ash_window::enumerate_required_extensions(event_loop.display_handle()?.as_raw())?;
    // SAFETY: these point to ash's own static names.
    let extensions = Vec::from_iter(names.iter().map(|&name| unsafe { CStr::from_ptr(name) }));
    let context = Context::with_extensions(options, &extensions).map_err(|error| {
        // A driver that works without a window can still lack this display's extension.
        match Instance::new(false, &[]).is_ok() && Instance::new(false, &extensions).is_err() {
            true => anyhow!("the Vulkan driver lacks one of {extensions:?}, which a window needs here; use `render`"),
            false => error,
        }
    })?;
    Ok((event_loop, context))
}
