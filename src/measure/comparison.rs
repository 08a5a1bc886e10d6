//! Measures the quality and the cost of a list of modes on one scene.

use std::sync::{Arc, mpsc};

use anyhow::Result;
use image::{GrayImage, RgbaImage};
use rayon::prelude::*;
use serde::Serialize;

use super::batch::Batch;
use super::metrics::{Clip, Quality, Score};
use super::{Clips, Progress, Timing, timing};
use crate::caps::{Caps, DeviceKind, Gpu};
use crate::features::Route;
use crate::gpu::Commands;
use crate::mode::{Base, Mode, View};
use crate::plan::{Plan, Request, plan};
use crate::render::{Content, Renderer};
use crate::scene::Scene;

/// What is measured, and how thoroughly.
pub struct Comparison<'a> {
    /// The device.
    pub gpu: &'a Gpu,
    /// The content.
    pub scene: &'a Arc<Scene>,
    /// The frames.
    pub clips: &'a Clips,
    /// The reference's pictures of them.
    pub reference: &'a [Clip],
    /// The least number of timing rounds, if not the device's usual.
    pub rounds: Option<u32>,
    /// Whether to keep an [`Exhibit`] of each mode.
    pub exhibits: bool,
    /// Told how far the work is.
    pub progress: Progress<'a>,
}

/// The results of one mode.
#[derive(Clone, Debug, Serialize)]
pub struct Row {
    /// The mode.
    pub mode: Mode,
    /// How the device ran it.
    pub route: Route,
    /// Why.
    pub reason: String,
    /// Its error.
    #[serde(flatten)]
    pub quality: Quality,
    /// Its time.
    #[serde(flatten)]
    pub timing: Timing,
    /// The bytes of its attachments, its filters' images and the output.
    pub memory_bytes: u64,
    /// Fragment shader invocations in the scene's passes per output pixel, at the first moment, if they can be counted.
    pub invocations_per_pixel: Option<f64>,
    /// Its picture.
    #[serde(skip)]
    pub exhibit: Option<Exhibit>,
}

/// A mode's first scored frame.
#[derive(Clone, Debug)]
pub struct Exhibit {
    /// The picture.
    pub picture: RgbaImage,
    /// Its FLIP error.
    pub errors: GrayImage,
}

/// The modes that someone might ship, less those that the device would have to emulate or has no memory for.
/// `request` gives the size and the kind of content.
pub fn default_modes(request: &Request, caps: &Caps) -> Result<Vec<Mode>> {
    let (hdr, gpu) = (request.content.tone_mapped, caps.device.kind != DeviceKind::Cpu);
    let candidates = [
        ("none", true),
        ("fxaa", true),
        ("smaa", true),
        ("taa", true),
        ("checkerboard", true),
        ("msaa2", true),
        ("msaa4", true),
        ("msaa4+toksvig+resolve=tone", hdr && gpu),
        ("msaa4+rate=2x2", gpu),
        ("msaa8", gpu),
        ("adaptive", true),
        ("ssaa4", gpu || !hdr),
        ("ssaa4+toksvig+resolve=tone", hdr),
        ("ssaa8", gpu),
    ];
    let suited = candidates.into_iter().filter(|(_, suits)| *suits);
    let mut modes = suited.map(|(name, _)| name.parse()).collect::<Result<Vec<Mode>, _>>()?;
    modes.retain(|mode| {
        let planned = plan(Request { mode: mode.clone(), ..request.clone() }, caps);
        // If even `none` cannot be drawn, planning it again will say why.
        *mode == Mode::default()
            || planned.is_ok_and(|plan| plan.route() == Route::Native || mode.base == Base::Adaptive)
    });
    Ok(modes)
}

impl Comparison<'_> {
    /// Measures each plan, and returns the results in the same order.
    pub fn run(&self, plans: &[Plan]) -> Result<Vec<Row>> {
        Batch::each(plans, &self.gpu.caps, |mut batch, plans| {
            let counting = |picture: &&Plan| {
                let request = Request { view: View::Invocations, ..picture.request.clone() };
                plan(request, &self.gpu.caps).ok().filter(|counting| batch.enable(&counting.needs))
            };
            let counters = Vec::from_iter(plans.iter().map(counting));
            self.measure(&batch.open(self.gpu, self.scene)?, plans, counters)
        })
    }

    fn measure(&self, content: &Arc<Content>, plans: &[&Plan], counters: Vec<Option<Plan>>) -> Result<Vec<Row>> {
        (self.progress)("building pipelines", 0, 1);
        // The first goes alone, since it uploads the textures that the others share.
        let build = |plan: &&Plan| Renderer::new(content, (*plan).clone());
        let mut renderers = vec![build(&plans[0])?];
        renderers.extend(plans[1..].par_iter().map(build).collect::<Result<Vec<_>>>()?);
        let mut commands = Commands::new(content.device())?;

        let scores = self.score(&mut renderers, &mut commands)?;
        // Only now, with the CPU idle again.
        let rounds = timing::least_rounds(self.rounds, &self.gpu.caps);
        let timings = timing::time(&mut renderers, &mut commands, self.clips, rounds, self.progress)?;
        drop(renderers);

        let results = plans.iter().zip(scores).zip(timings).zip(counters).enumerate();
        let rows = results.map(|(done, (((plan, (score, exhibit)), timing), counter))| {
            (self.progress)("counting invocations", done, plans.len());
            Ok(Row {
                mode: plan.request.mode.clone(),
                route: plan.route(),
                reason: plan.reason(),
                quality: score.quality(),
                timing,
                memory_bytes: plan.memory_bytes(),
                invocations_per_pixel: counter.map(|plan| self.count(content, &mut commands, plan)).transpose()?,
                exhibit,
            })
        });
        rows.collect()
    }

    /// Draws every clip in every mode, while another thread scores those that are finished.
    fn score(&self, renderers: &mut [Renderer], commands: &mut Commands) -> Result<Vec<(Score, Option<Exhibit>)>> {
        let (sender, finished) = mpsc::sync_channel::<(usize, usize, Clip)>(4);
        let (modes, moments, reference, exhibits) =
            (renderers.len(), self.reference.len(), self.reference, self.exhibits);
        let scorer = move || {
            let mut scores = vec![(Score::default(), None); modes];
            for (mode, moment, clip) in finished {
                let (score, exhibit) = &mut scores[mode];
                let flip = score.add(&reference[moment], &clip)?;
                if exhibits && moment == 0 {
                    let [picture, _] = clip;
                    *exhibit = Some(Exhibit { picture, errors: flip.levels() });
                }
            }
            Ok(scores)
        };
        std::thread::scope(|scope| {
            let scorer = scope.spawn(scorer);
            for step in 0..modes * moments {
                (self.progress)("scoring", step, modes * moments);
                let (mode, moment) = (step / moments, step % moments);
                let clip = self.clips.draw(&mut renderers[mode], commands, self.clips.times[moment])?;
                if sender.send((mode, moment, clip)).is_err() {
                    break;
                }
            }
            drop(sender);
            scorer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    /// Counts in a renderer of its own, so that the timed pipelines hold no counting code.
    fn count(&self, content: &Arc<Content>, commands: &mut Commands, plan: Plan) -> Result<f64> {
        let (pixels, frames) = (plan.request.size.as_dvec2().element_product(), plan.settling_frames().min(2) as i32);
        let mut renderer = Renderer::new(content, plan)?;
        for frame in 1 - frames..=0 {
            commands.run(|commands| renderer.draw(commands, self.clips.shot(self.clips.times[0], frame)))?;
        }
        Ok(renderer.read_record(commands)?.into_iter().map(f64::from).sum::<f64>() / pixels)
    }
}
