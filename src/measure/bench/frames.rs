//! What a frame costs, for any scene and modes.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use bytesize::ByteSize;
use glam::UVec2;
use serde::Serialize;

use super::{Bench, Line, size_text};
use crate::app::text;
use crate::features::Route;
use crate::gpu::Commands;
use crate::measure::batch::Batch;
use crate::measure::timing::{self, milliseconds_since};
use crate::measure::{Clips, Timing};
use crate::mode::Mode;
use crate::plan::{Plan, Request, Traits, plan};
use crate::render::Renderer;
use crate::scene::{Scene, Shot};

/// One scene in one mode at one size.
#[derive(Serialize)]
pub struct Frame {
    scene: String,
    mode: Mode,
    size: UVec2,
    #[serde(flatten)]
    cost: Option<Cost>,
    /// Why the device cannot draw it.
    #[serde(skip_serializing_if = "Option::is_none")]
    skipped: Option<String>,
}

#[derive(Serialize)]
struct Cost {
    route: Route,
    #[serde(flatten)]
    timing: Timing,
    /// Creating its pipelines and images, with whatever the caches on disk hold.
    build_ms: f64,
    memory_bytes: u64,
}

impl Bench<'_> {
    /// Times a scene in each of the modes, at one moment of its motion.
    pub fn frames(
        &self,
        name: &str,
        scene: &Arc<Scene>,
        view: Shot,
        modes: &[Mode],
        size: UVec2,
    ) -> Result<Vec<Frame>> {
        let request = |mode: &Mode| Request::new(mode.clone(), size, Traits::of(scene));
        let planned = Vec::from_iter(modes.iter().map(|mode| plan(request(mode), &self.gpu.caps)));
        let plans = Vec::from_iter(planned.iter().flatten().cloned());
        let label = format!("timing {name} at {}", size_text(size));
        let mut costs =
            Batch::each(&plans, &self.gpu.caps, |batch, plans| self.costs(&label, scene, view, &batch, plans))?
                .into_iter();
        let frames = modes.iter().zip(planned).map(|(mode, planned)| Frame {
            scene: name.to_owned(),
            mode: mode.clone(),
            size,
            cost: planned.as_ref().ok().and_then(|_| costs.next()),
            skipped: planned.err().map(|refusal| refusal.0),
        });
        Ok(frames.collect())
    }

    fn costs(&self, label: &str, scene: &Arc<Scene>, view: Shot, batch: &Batch, plans: &[&Plan]) -> Result<Vec<Cost>> {
        let content = batch.open(self.gpu, scene)?;
        // A first renderer uploads the textures, which are no part of any mode's build time.
        Renderer::new(&content, plan(Request::new(Mode::default(), UVec2::ONE, Traits::of(scene)), &self.gpu.caps)?)?;
        let (mut renderers, mut build_times) = (Vec::new(), Vec::new());
        for &plan in plans {
            (self.progress)(label, renderers.len(), plans.len());
            let start = Instant::now();
            renderers.push(Renderer::new(&content, plan.clone())?);
            build_times.push(milliseconds_since(start));
        }
        let (mut commands, clips) = (Commands::new(content.device())?, Clips::moving(scene, view, 1));
        let rounds = timing::least_rounds(self.rounds, &self.gpu.caps);
        let progress = |_: &str, done, steps| (self.progress)(label, done, steps);
        let timings = timing::time(&mut renderers, &mut commands, &clips, rounds, &progress)?;
        let costs = plans.iter().zip(timings).zip(build_times).map(|((plan, timing), build_ms)| Cost {
            route: plan.route(),
            timing,
            build_ms,
            memory_bytes: plan.memory_bytes(),
        });
        Ok(costs.collect())
    }
}

impl Line for Frame {
    const COLUMNS: &[&str] =
        &["scene", "mode", "size", "route", "   GPU ms", "spread", " CPU ms", "build ms", "    memory", "allocations"];

    fn cells(&self) -> Vec<String> {
        let mut cells = vec![text::printable(&self.scene), self.mode.to_string(), size_text(self.size)];
        match &self.cost {
            None => cells.push("skipped".to_owned()),
            Some(Cost { route, timing, build_ms, memory_bytes }) => cells.extend([
                text::route(*route),
                format!("{:9.3}", timing.gpu_ms),
                format!("{:5.1}%", timing.spread_percent()),
                format!("{:7.3}", timing.cpu_ms),
                format!("{build_ms:8.1}"),
                format!("{:>10}", ByteSize(*memory_bytes).to_string()),
                timing.allocations.to_string(),
            ]),
        }
        cells
    }
}

impl Frame {
    /// Why it was not drawn, if it was not.
    pub fn skipped(&self) -> Option<&str> {
        self.skipped.as_deref()
    }
}
