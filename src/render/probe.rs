//! Probes: drawings whose fragments record what they did. They take the emulations' path, which can do all that the
//! native one does, so that the shaders that are timed hold nothing of them.

use std::sync::Arc;

use anyhow::Result;
use glam::{UVec2, Vec2, Vec4};

use super::Triangle;
use super::emulate::pipelines as emulated;
use super::images::Images;
use crate::gpu::{Binding, Buffer, Commands, Device, Graphics, Memory, Region, Slice};
use crate::mode::RateVia;
use crate::plan::{Drawing, Output, PipelinePlan, Probe, Role, Stage};
use crate::shaders::{self, MAX_LOGGED_FRAGMENTS, probe_record_glsl};

/// One fragment shader invocation, as `probe.frag` logs it. No depth test has been applied.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct LoggedFragment {
    /// In rendered pixels.
    pub pixel: UVec2,
    /// The triangle's place in drawing order, from 1.
    pub id: u32,
    /// Which triangle it is.
    pub triangle: Triangle,
    /// The invocation's input mask; in a shifted pass, that pass's one bit.
    pub covered: u32,
    /// The mask that the shader wrote, or every sample if it wrote none. The driver's alpha-to-coverage comes later.
    pub written: u32,
    /// The samples that share its result: its input mask, or those that shifted passes shade at the same point.
    pub shaded_with: u32,
    /// The triangle's corners in rendered pixels less the jitter, with stored depth in z. They are homogeneous, and
    /// w is 1 unless the corner is behind the camera.
    pub corners: [Vec4; 3],
    /// Where a fallback shaded it, from the pixel's top left; natively, where `gl_FragCoord` was.
    pub shaded_at: Vec2,
    /// The triangle's stored depth at the pixel's centre.
    pub depth: f32,
    /// The alpha that it wrote.
    pub alpha: f32,
    /// The pixels that share its shading, across and down.
    pub block: UVec2,
    /// For an outline, the share of the pixel that the triangle covers.
    pub area: f32,
    padding: u32,
}

/// What was logged in a region, in no order.
pub struct Log {
    /// The entries.
    pub entries: Vec<LoggedFragment>,
    /// Whether there was room for them all.
    pub complete: bool,
}

/// The log's count comes first, padded to an entry's alignment.
const LOG_HEADER: usize = 16;

/// The buffer that a probe logs to. Only one that logs has room for entries.
pub(super) struct ProbeLog(pub Slice);

impl ProbeLog {
    pub fn new(device: &Arc<Device>, output: Output) -> Result<Option<Self>> {
        let (entries, memory) = match output {
            Output::Probe(Probe::Log) => (MAX_LOGGED_FRAGMENTS as usize, Memory::GpuToCpu),
            Output::Probe(_) => (1, Memory::GpuOnly),
            _ => return Ok(None),
        };
        let bytes = LOG_HEADER + entries * size_of::<LoggedFragment>();
        Ok(Some(Self(Buffer::new(device, "fragment log", bytes as u64, memory)?.whole())))
    }

    /// Empties what the probe records to, and returns it as a set.
    pub fn cleared<'a>(&'a self, commands: &mut Commands, images: &'a Images) -> [Binding<'a>; 2] {
        commands.clear_image(&images[Role::Record], [0.0; 4]);
        commands.clear_counters(&self.0.buffer);
        probe_record_glsl::Set3 { record: Binding::Image(&images[Role::Record]), log: Binding::Buffer(&self.0) }
            .in_order()
    }

    /// What a finished batch logged in a region.
    pub fn read(&self, region: Region) -> Log {
        let logged = self.0.buffer.read::<u32>(1)[0];
        let bytes: Vec<u8> =
            self.0.buffer.read(LOG_HEADER + logged.min(MAX_LOGGED_FRAGMENTS) as usize * size_of::<LoggedFragment>());
        let mut entries: Vec<LoggedFragment> = bytemuck::pod_collect_to_vec(&bytes[LOG_HEADER..]);
        entries.retain(|entry| region.intersection(Region { origin: entry.pixel, size: UVec2::ONE }).is_some());
        Log { entries, complete: logged <= MAX_LOGGED_FRAGMENTS }
    }
}

pub(super) fn describe(drawing: &Drawing, plan: &PipelinePlan, probe: Probe) -> Graphics {
    if plan.key.stage == Stage::Prepass {
        return emulated::describe(drawing, plan);
    }
    let mut flags = emulated::fragment_flags(drawing, plan);
    let writes_mask = flags.contains(&("MASK_OUT", true)) || flags.contains(&("OVERRIDE", true));
    let decides_depth = emulated::can_discard(drawing, plan) && !plan.key.kind.is_blended() && !drawing.has_prepass();
    let rate = drawing.driver().rates.filter(|_| probe != Probe::Invocations);
    flags.extend([
        ("EARLY_TESTS", !(probe == Probe::Log || writes_mask || decides_depth)),
        ("MASK_IN", probe == Probe::Log && drawing.is_native()),
        ("RATE_KHR", rate == Some(RateVia::Khr) && probe != Probe::Log),
        ("RATE_IMAGE", rate == Some(RateVia::Image)),
        ("RATE_DENSITY", rate == Some(RateVia::Density)),
    ]);
    let shader = if drawing.is_listed() {
        shaders::PROBE_ENLARGED_FRAG.plain()
    } else {
        shaders::PROBE_PROBE_FRAG.select(&flags)
    };
    let mut pipeline = emulated::with_fragment(drawing, plan, Some(shader));
    pipeline.constants.extend(probe_record_glsl::Constants { probe: probe as u32 }.named());
    pipeline
}
