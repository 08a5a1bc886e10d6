//! How loading grows with a model's size. Each load has a process of its own, so that the peak memory is its alone.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use bytesize::ByteSize;
use glam::UVec2;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::terrain::{Compression, terrain};
use super::{Bench, Line, output_of};
use crate::caps::Gpu;
use crate::measure::timing::milliseconds_since;
use crate::mode::Mode;
use crate::plan::{Request, Traits, plan};
use crate::render::{Renderer, Shot};
use crate::scene::gltf;

/// One generated model.
#[derive(Serialize)]
pub struct Load {
    compression: Compression,
    file_bytes: u64,
    #[serde(flatten)]
    usage: Usage,
}

/// What it took to load a model and to draw it once.
#[derive(Serialize, Deserialize)]
pub struct Usage {
    triangles: usize,
    load_ms: f64,
    /// The process's peak resident memory by then. It is known on Linux only.
    load_peak_bytes: Option<u64>,
    /// From there to a picture of 256×256: the device, the upload, the pipelines and one frame.
    picture_ms: f64,
    picture_peak_bytes: Option<u64>,
}

impl Usage {
    /// Loads and draws a model in this process.
    pub fn measure(gpu: &Gpu, model: &Path) -> Result<Self> {
        let start = Instant::now();
        let scene = Arc::new(gltf::load(model, &|_| {})?);
        let (load_ms, load_peak_bytes) = (milliseconds_since(start), peak_bytes());
        let start = Instant::now();
        let plan = plan(Request::new(Mode::default(), UVec2::splat(256), Traits::of(&scene)), &gpu.caps)?;
        let (mut renderer, mut commands) = Renderer::open(gpu, &scene, plan)?;
        renderer.still(&mut commands, Shot::at(0.0))?;
        let (picture_ms, picture_peak_bytes) = (milliseconds_since(start), peak_bytes());
        Ok(Self { triangles: scene.triangles(), load_ms, load_peak_bytes, picture_ms, picture_peak_bytes })
    }
}

fn peak_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?;
    Some(kibibytes.parse::<u64>().ok()? << 10)
}

impl Bench<'_> {
    /// Writes and loads a model of about each number of triangles, with each compression.
    pub fn loading(&self, counts: &[u32]) -> Result<Vec<Load>> {
        let folder = tempfile::tempdir()?;
        let model = folder.path().join("terrain.glb");
        let all = Compression::VARIANTS.iter().flat_map(|&kind| counts.iter().map(move |&count| (kind, count)));
        let wanted = Vec::from_iter(all.filter(|(kind, count)| self.wants(&format!("load {count} triangles {kind}"))));
        let loads = wanted.iter().enumerate().map(|(done, &(compression, triangles))| {
            (self.progress)("timing loads", done, wanted.len());
            let bytes = terrain(triangles, compression)?;
            std::fs::write(&model, bytes).with_context(|| format!("cannot write {}", model.display()))?;
            let usage = output_of(self.subprocess()?.args(["bench", "--load"]).arg(&model))?;
            Ok(Load { compression, file_bytes: model.metadata()?.len(), usage: serde_json::from_slice(&usage)? })
        });
        loads.collect()
    }
}

impl Line for Load {
    const COLUMNS: &[&str] =
        &[" triangles", "      file", "  load ms", "      peak", "picture ms", "      peak", "compression"];

    fn cells(&self) -> Vec<String> {
        let bytes =
            |bytes: Option<u64>| format!("{:>10}", bytes.map_or("-".to_owned(), |bytes| ByteSize(bytes).to_string()));
        let Usage { triangles, load_ms, load_peak_bytes, picture_ms, picture_peak_bytes } = self.usage;
        vec![
            format!("{triangles:10}"),
            bytes(Some(self.file_bytes)),
            format!("{load_ms:9.1}"),
            bytes(load_peak_bytes),
            format!("{picture_ms:10.1}"),
            bytes(picture_peak_bytes),
            self.compression.to_string(),
        ]
    }
}
