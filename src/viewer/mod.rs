//! The window. Three threads each go at their own pace, and hand on only the newest of what they make:
//!
//! ```text
//!                  ui/ edits the Session
//!                           │
//! RenderThread ←─ FrameRequest ── event loop ── WindowContents ─→ Presenter
//!   (draw/)    ──── Frame ──────→                                 (present/)
//! ```
//!
//! Drawing and presenting have a Vulkan device each, even on one GPU, and pictures cross through ordinary memory. So a
//! present that blocks holds no queue that the scene needs, a slow frame never delays the panels, and the two need not
//! share a driver.

mod arguments;
mod clock;
mod command_line;
mod draw;
mod event_loop;
mod frame;
mod layout;
mod magnifier;
mod plans;
mod present;
mod scene_loader;
mod screenshot;
mod session;
mod side;
mod subject;
mod trace;
mod ui;
mod viewpoint;
mod worker;

use std::thread::ScopedJoinHandle;

use anyhow::{Result, anyhow};
use ash::vk;
use winit::event_loop::EventLoop;

pub use arguments::Arguments;

use crate::app::target::Target;
use crate::app::{Context, Options};
use crate::refuse;
use crate::tour::LESSONS;
use event_loop::{Event, EventHandler};
use present::Presenter;
use session::Session;
use trace::Trace;

/// A device that is lost this often without finishing a frame is given up.
const MOST_LOSSES: u32 = 3;

/// Opens the window, and returns when it is closed.
pub fn run(arguments: &Arguments, options: &Options) -> Result<()> {
    if options.json && arguments.benchmark.is_none() {
        refuse!("the window prints no JSON; leave out --json, or use a command such as `render`");
    }
    let trace = Trace::start(arguments.benchmark);
    let egui = egui::Context::default();
    // The content, the fonts and the driver each take tens of milliseconds, so they load side by side.
    let (target, system) = std::thread::scope(|scope| {
        let load = || Target::load(arguments.target.as_deref().unwrap_or(LESSONS[0].name.as_ref()), &arguments.viewing);
        let target = scope.spawn(load);
        scope.spawn(|| ui::prepare(&egui));
        let system = connect(arguments, options);
        (joined(target), system)
    });
    let (target, (event_loop, context, presenter)) = (target?, system?);
    trace.log("driver and content loaded");

    let wake = Event::Changed.sender(&event_loop);
    let session = Session::new(target, arguments, options, context.gpu.caps.clone(), wake.clone())?;
    let mut handler = EventHandler::new(context, session, presenter, egui, trace, wake);
    let outcome = event_loop.run_app(&mut handler);
    handler.finish()?;
    outcome.map_err(|error| anyhow!("the connection to the display failed: {error}"))
}

/// Reaches the display, the device that draws, and those that might present.
fn connect(arguments: &Arguments, options: &Options) -> Result<(EventLoop<Event>, Context, Presenter)> {
    let event_loop = EventLoop::with_user_event().build().map_err(|error| {
        // winit puts its own source position before the cause.
        let error = error.to_string();
        let cause = error.split_once(": ").map_or(&*error, |(_, cause)| cause).trim_end_matches('.');
        anyhow!("cannot open a window ({cause}); with no display, use `samplescope render courtyard -o picture.png`")
    })?;
    let context = Context::new(options)?;
    let routes = present::routes(&event_loop, &context.gpu, arguments.show_on.as_deref(), options.validate)?;
    let presenter = Presenter::new(routes, arguments.benchmark.is_none(), Event::Presented.sender(&event_loop));
    Ok((event_loop, context, presenter))
}

fn joined<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Whether only a new device can help.
fn is_lost(error: &anyhow::Error) -> bool {
    let lost = [vk::Result::ERROR_DEVICE_LOST, vk::Result::ERROR_SURFACE_LOST_KHR];
    error.chain().any(|cause| cause.downcast_ref().is_some_and(|result| lost.contains(result)))
}
