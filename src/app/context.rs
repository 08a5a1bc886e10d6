//! What every command starts from: the chosen device, as the options describe it.

use std::sync::Arc;

use anyhow::{Result, bail};
use serde::Serialize;

use super::{Options, note, print};
use crate::caps::{Caps, Gpu, Identity};
use crate::features::{Feature, Route};
use crate::files::FORMAT_VERSION;
use crate::gpu::{Adapter, Commands, Instance};
use crate::plan::Plan;
use crate::render::Renderer;
use crate::scene::Scene;

/// The devices, and the chosen one.
pub struct Context {
    /// Every physical device.
    pub adapters: Vec<Adapter>,
    /// The chosen one, less the features that `--without` removed.
    pub gpu: Gpu,
    /// Those features.
    pub removed: Vec<Feature>,
}

#[derive(Serialize)]
struct Envelope<'a, T> {
    version: u32,
    samplescope: &'static str,
    device: &'a Identity,
    #[serde(skip_serializing_if = "Option::is_none")]
    origin: Option<&'a str>,
    #[serde(flatten)]
    body: T,
}

impl Context {
    /// Chooses the device, and says which it is.
    pub fn new(options: &Options) -> Result<Self> {
        let required = features(&options.require)?;
        let context = Self::quiet(options)?;
        note(format_args!("device {}: {}", context.gpu.index, context.gpu.caps.device));
        require(&required, &context.gpu.caps)?;
        Ok(context)
    }

    /// Only chooses, for a process whose parent has done the rest.
    pub fn quiet(options: &Options) -> Result<Self> {
        let removed = features(&options.without)?;
        let adapters = Instance::new(options.validate, &[])?.adapters()?;
        let mut gpu = Gpu::choose(&adapters, options.device.as_deref())?;
        gpu.caps = gpu.caps.without(removed.iter().copied());
        Ok(Self { adapters, gpu, removed })
    }

    /// Creates a device with just what a plan needs, and a renderer on it. Says so if the plan is a fallback.
    pub fn renderer(&self, scene: &Arc<Scene>, plan: Plan) -> Result<(Renderer, Commands)> {
        for decision in &plan.decisions {
            if decision.route != Route::Native || matches!(&*decision.name, "rate" | "texture filtering") {
                note(format_args!("{} is {}: {}", decision.name, decision.route, decision.reason));
            }
        }
        Renderer::open(&self.gpu, scene, plan)
    }

    /// A JSON object of the body's keys, with the format's `version` and the `device`.
    pub fn json(&self, body: impl Serialize) -> Result<String> {
        envelope(&self.gpu.caps.device, None, body)
    }

    /// Prints that object.
    pub fn print_json(&self, body: impl Serialize) -> Result<()> {
        print(self.json(body)?)
    }
}

pub(super) fn envelope(device: &Identity, origin: Option<&str>, body: impl Serialize) -> Result<String> {
    let samplescope = env!("CARGO_PKG_VERSION");
    Ok(serde_json::to_string_pretty(&Envelope { version: FORMAT_VERSION, samplescope, device, origin, body })?)
}

pub(super) fn require(required: &[Feature], caps: &Caps) -> Result<()> {
    if let Some(feature) = required.iter().find(|&&feature| !caps.has(feature)) {
        let (route, reason) = feature.route(caps);
        bail!("{feature} is required, but here it is {route}: {reason}");
    }
    Ok(())
}

pub(super) fn features(names: &[String]) -> Result<Vec<Feature>> {
    Ok(names.iter().map(|name| Feature::parse_set(name)).collect::<Result<Vec<_>, _>>()?.concat())
}
