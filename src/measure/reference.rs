//! The picture that modes are scored against, and its cache.

use std::sync::Arc;

use anyhow::Result;
use image::{ImageFormat, RgbaImage};

use super::metrics::Clip;
use super::{Clips, Progress, fingerprint};
use crate::caps::Gpu;
use crate::files;
use crate::gpu::Commands;
use crate::mode::{Base, Mode, Resolve, Switch};
use crate::plan::{Plan, Request, Traits, plan};
use crate::render::{Renderer, Shot};
use crate::scene::Scene;

const CACHE_PREFIX: &str = "reference-";
const CACHE_BYTES: u64 = 512 << 20;

/// Supplies reference pictures of one scene at one size. It opens a device of its own, and only if the cache misses.
pub struct Reference {
    /// Accept pictures that another build cached: for tuning a mode, when the reference is known not to change.
    pub any_build: bool,
    gpu: Gpu,
    scene: Arc<Scene>,
    plan: Plan,
    subject: u128,
    renderer: Option<(Renderer, Commands)>,
}

impl Reference {
    /// The usual samples per pixel.
    pub const SAMPLES: u32 = 256;

    /// Prepares the reference for a request, of which only the size and the tone mapping matter.
    pub fn new(gpu: &Gpu, scene: &Arc<Scene>, request: &Request, samples: u32) -> Result<Self> {
        let tonemap = (request.tone_maps() != scene.tone_mapped).then_some(match request.tone_maps() {
            true => Switch::On,
            false => Switch::Off,
        });
        let mode = Mode { base: Base::Accum(samples), resolve: Some(Resolve::Tone), tonemap, ..Mode::default() };
        let driver = (&gpu.caps.device, gpu.adapter.core.pipeline_cache_uuid);
        let subject = fingerprint::of((fingerprint::of_content(scene), mode.to_string(), request.size, driver));
        let plan = plan(Request::new(mode, request.size, Traits::of(scene)), &gpu.caps)?;
        Ok(Self { any_build: false, gpu: gpu.clone(), scene: scene.clone(), plan, subject, renderer: None })
    }

    /// The mode that draws it.
    pub fn mode(&self) -> &Mode {
        &self.plan.request.mode
    }

    /// Whether every picture so far came from the cache.
    pub fn was_cached(&self) -> bool {
        self.renderer.is_none()
    }

    /// The picture of one shot. Drawing it takes a frame's time per sample.
    pub fn picture(&mut self, shot: Shot) -> Result<RgbaImage> {
        self.cached(shot).map_or_else(|| self.draw(shot), Ok)
    }

    /// The two frames of every clip.
    pub fn clips(&mut self, clips: &Clips, progress: Progress) -> Result<Vec<Clip>> {
        let mut done = 0;
        let mut picture = |shot: Shot| {
            done += 1;
            if let Some(picture) = self.cached(shot) {
                return Ok(picture);
            }
            progress(&format!("drawing the reference, {}", self.mode()), done - 1, 2 * clips.times.len());
            self.draw(shot)
        };
        clips.times.iter().map(|&time| Ok([picture(clips.shot(time, 0))?, picture(clips.shot(time, 1))?])).collect()
    }

    fn cache_name(&self, shot: Shot) -> String {
        format!("{CACHE_PREFIX}{:032x}", fingerprint::of((self.subject, fingerprint::of_pose(&self.scene, shot))))
    }

    /// Says how a picture was made. It is stored inside the entry, so that a new build replaces the old one's entries.
    fn stamp(&self) -> Option<[u8; 16]> {
        Some(fingerprint::of((fingerprint::of_build()?, &self.plan)).to_le_bytes())
    }

    fn cached(&self, shot: Shot) -> Option<RgbaImage> {
        let entry = files::load_cached(&self.cache_name(shot))?;
        let (_, png) =
            entry.split_first_chunk().filter(|(stamp, _)| self.any_build || self.stamp() == Some(**stamp))?;
        Some(image::load_from_memory_with_format(png, ImageFormat::Png).ok()?.into_rgba8())
    }

    fn draw(&mut self, shot: Shot) -> Result<RgbaImage> {
        let (renderer, commands) = match &mut self.renderer {
            Some(open) => open,
            unopened => unopened.insert(Renderer::open(&self.gpu, &self.scene, self.plan.clone())?),
        };
        let picture = renderer.still(commands, shot)?;
        if let Some(stamp) = self.stamp() {
            let mut png = std::io::Cursor::new(Vec::new());
            picture.write_to(&mut png, ImageFormat::Png)?;
            files::store_cached(&self.cache_name(shot), &[&stamp[..], png.get_ref()].concat());
            files::trim_cached(CACHE_PREFIX, CACHE_BYTES);
        }
        Ok(picture)
    }
}
