//! All that lives on the device. It is made anew when a mode needs a rival feature, or when the device is lost.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;

use anyhow::{Context, Result, ensure};
use ash::khr;
use winit::window::Window;

use super::job::{Frame, Job};
use super::screen::Screen;
use super::studio::Studio;
use super::worker::{Wake, Worker};
use crate::caps::{DeviceKind, Gpu, Identity};
use crate::features::Feature;
use crate::gpu::{Device, Instance};

/// How to open the device.
pub struct Setup {
    pub gpu: Gpu,
    pub validate: bool,
    /// No vsync, and no panels to keep responsive.
    pub benchmark: bool,
    pub wake: Wake,
}

pub struct Backend {
    device: Arc<Device>,
    enabled: BTreeSet<Feature>,
    studio: Worker<Job, Result<Option<Frame>>>,
    stale: Arc<AtomicBool>,
    vsync: bool,
    /// Made after the first job has been sent, so that the two overlap.
    screen: Option<Screen>,
}

impl Setup {
    /// Whether the panels wait behind the scene in one queue; see `courier.rs`.
    pub fn shares_queue(&self) -> bool {
        let forced = std::env::var_os("SAMPLESCOPE_ONE_DEVICE").is_some();
        self.gpu.caps.device.kind != DeviceKind::Cpu || self.benchmark || forced
    }
}

/// A second instance too, since the devices of one share the software rasterizer's threads.
fn open_apart(gpu: &Gpu, validate: bool, features: &BTreeSet<Feature>) -> Result<Arc<Device>> {
    let adapters = Instance::new(validate, &[])?.adapters()?;
    let twin = adapters.into_iter().find(|adapter| Identity::query(adapter) == gpu.caps.device);
    Gpu { adapter: twin.context("the device has gone")?, ..gpu.clone() }.open(features, &[])
}

impl Backend {
    /// Enables every feature that can go with those needed, so that few changes of mode need another device.
    pub fn open(setup: &Setup, needs: &BTreeSet<Feature>) -> Result<Self> {
        let (gpu, validate, shared) = (setup.gpu.clone(), setup.validate, setup.shares_queue());
        let shows = gpu.adapter.has(khr::swapchain::NAME);
        ensure!(shows, "this device cannot draw to a window; choose another with --device, or use `render`");
        let enabled = &gpu.caps.compatible_with(needs).features | needs;
        let (device, stale) = (gpu.open(&enabled, &[khr::swapchain::NAME])?, Arc::<AtomicBool>::default());

        let (window, features, flag, mut studio) = (device.clone(), enabled.clone(), stale.clone(), None);
        let studio = Worker::spawn(&setup.wake, move |job| match &mut studio {
            Some(studio) => Studio::run(studio, job),
            none => {
                let drawing = if shared { window.clone() } else { open_apart(&gpu, validate, &features)? };
                none.insert(Studio::new(&drawing, window.clone(), flag.clone())?).run(job)
            }
        });
        Ok(Self { device, enabled, studio, stale, vsync: !setup.benchmark, screen: None })
    }

    pub fn can_run(&self, job: &Job) -> bool {
        job.needs().is_subset(&self.enabled)
    }

    pub fn start(&self, job: Job) {
        self.stale.store(false, Ordering::Relaxed);
        self.studio.send(job);
    }

    /// Lets the studio give up the job under way.
    pub fn abandon(&self) {
        self.stale.store(true, Ordering::Relaxed);
    }

    /// The end of the job under way, if it has come: its frame, unless it was given up.
    pub fn finished(&self) -> Option<Result<Option<Frame>>> {
        self.studio.poll()
    }

    /// The screen, with its copy of the font up to date.
    pub fn screen(&mut self, window: &Arc<Window>, egui: &egui::Context, font_changed: bool) -> Result<&mut Screen> {
        let (screen, outdated) = match &mut self.screen {
            Some(screen) => (screen, font_changed),
            none => (none.insert(Screen::new(&self.device, window, self.vsync)?), true),
        };
        if outdated {
            screen.set_font(egui.fonts(|fonts| fonts.image()))?;
        }
        Ok(screen)
    }

    /// Frees the window at once. The device goes when the returned thread ends.
    pub fn close(self) -> JoinHandle<()> {
        self.abandon();
        self.studio.retire()
    }
}
