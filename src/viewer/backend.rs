//! All that lives on the device. It is made anew when a mode needs a rival feature, or when the device is lost.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::JoinHandle;

use anyhow::{Result, ensure};
use ash::khr;
use egui::epaint::ImageDelta;
use winit::window::Window;

use super::job::{Frame, Job};
use super::screen::Screen;
use super::studio::Studio;
use super::worker::{Wake, Worker};
use crate::caps::Gpu;
use crate::features::Feature;
use crate::gpu::Device;

pub struct Backend {
    device: Arc<Device>,
    enabled: BTreeSet<Feature>,
    studio: Worker<Job, Result<Frame>>,
    visit: Arc<AtomicU64>,
    /// Made after the first job has been sent, so that the two overlap.
    screen: Option<Screen>,
}

impl Backend {
    /// Opens the device with every feature that can go with those needed, so that few changes of mode need another.
    pub fn open(gpu: &Gpu, needs: &BTreeSet<Feature>, wake: &Wake) -> Result<Self> {
        let shows = gpu.adapter.has(khr::swapchain::NAME);
        ensure!(shows, "this device cannot draw to a window; choose another with --device, or use `render`");
        let enabled = &gpu.caps.compatible_with(needs).features | needs;
        let (device, visit) = (gpu.open(&enabled, &[khr::swapchain::NAME])?, Arc::<AtomicU64>::default());
        let mut studio = Studio::new(&device, visit.clone())?;
        Ok(Self { studio: Worker::spawn(wake, move |job| studio.run(job)), device, enabled, visit, screen: None })
    }

    pub fn can_run(&self, job: &Job) -> bool {
        job.needs().is_subset(&self.enabled)
    }

    /// Lets the studio give up on a job for any other visit.
    pub fn announce(&self, visit: u64) {
        self.visit.store(visit, Ordering::Relaxed);
    }

    pub fn start(&self, job: Job) {
        self.announce(job.visit);
        self.studio.send(job);
    }

    pub fn finished(&self) -> Option<Result<Frame>> {
        self.studio.poll()
    }

    pub fn allocated_bytes(&self) -> u64 {
        self.device.allocated_bytes()
    }

    pub fn screen(&mut self, window: &Arc<Window>, egui: &egui::Context, vsync: bool) -> Result<&mut Screen> {
        Ok(match &mut self.screen {
            Some(screen) => screen,
            none => {
                let mut screen = Screen::new(&self.device, window, vsync)?;
                // egui sends only changes, and the font is its one texture.
                let font = ImageDelta::full(egui.fonts(|fonts| fonts.image()), Default::default());
                screen.set_texture(egui::TextureId::default(), &font)?;
                none.insert(screen)
            }
        })
    }

    /// Frees the window at once. The device goes when the returned thread ends.
    pub fn close(self) -> JoinHandle<()> {
        self.announce(u64::MAX);
        self.studio.retire()
    }
}
