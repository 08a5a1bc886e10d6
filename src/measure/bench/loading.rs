//! How loading grows with a model's size. Each load has a process of its own, so that the peak memory is its alone.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use bytesize::ByteSize;
use glam::{UVec2, Vec3, vec3};
use serde::{Deserialize, Serialize};
use serde_json::json;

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
    /// Writes and loads a model of about each number of triangles.
    pub fn loading(&self, counts: &[u32]) -> Result<Vec<Load>> {
        let folder = tempfile::tempdir()?;
        let model = folder.path().join("terrain.glb");
        let wanted =
            counts.iter().enumerate().filter(|(_, triangles)| self.wants(&format!("load {triangles} triangles")));
        let loads = wanted.map(|(done, &triangles)| {
            (self.progress)("timing loads", done, counts.len());
            write_terrain(&model, triangles).with_context(|| format!("cannot write {}", model.display()))?;
            let usage = output_of(self.subprocess()?.args(["bench", "--load"]).arg(&model))?;
            Ok(Load { file_bytes: model.metadata()?.len(), usage: serde_json::from_slice(&usage)? })
        });
        loads.collect()
    }
}

/// Writes a .glb of rolling ground: one indexed grid with normals, of at least this many triangles.
fn write_terrain(path: &Path, triangles: u32) -> Result<()> {
    let columns = (triangles / 2).isqrt().clamp(1, 1000);
    let rows = triangles.div_ceil(2 * columns);
    let (vertices, indices) = ((columns + 1) * (rows + 1), 6 * columns * rows);
    let (vertex_bytes, index_bytes) = (24 * vertices, 4 * indices);
    let mut text = serde_json::to_vec(&json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1}, "indices": 2}]}],
        "buffers": [{"byteLength": vertex_bytes + index_bytes}],
        "bufferViews": [
            {"buffer": 0, "byteLength": vertex_bytes, "byteStride": 24},
            {"buffer": 0, "byteLength": index_bytes, "byteOffset": vertex_bytes},
        ],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": vertices, "min": [0, -1, 0], "max": [20, 1, 20]},
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": vertices, "byteOffset": 12},
            {"bufferView": 1, "componentType": 5125, "type": "SCALAR", "count": indices},
        ],
    }))?;
    text.resize(text.len().next_multiple_of(4), b' ');

    let (text_bytes, binary_bytes) = (text.len() as u32, vertex_bytes + index_bytes);
    let [version, length, text_length, binary_length] =
        [2, 28 + text_bytes + binary_bytes, text_bytes, binary_bytes].map(u32::to_le_bytes);
    let mut file = BufWriter::new(File::create(path)?);
    file.write_all(&[b"glTF", &version[..], &length, &text_length, b"JSON", &text, &binary_length, b"BIN\0"].concat())?;
    for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
        let (x, z) = (20.0 * column as f32 / columns as f32, 20.0 * row as f32 / rows as f32);
        let normal = vec3(-x.cos() * z.sin(), 1.0, -x.sin() * z.cos()).normalize();
        file.write_all(bytemuck::cast_slice::<Vec3, u8>(&[vec3(x, x.sin() * z.sin(), z), normal]))?;
    }
    for corner in (0..rows).flat_map(|row| (0..columns).map(move |column| row * (columns + 1) + column)) {
        let below = corner + columns + 1;
        file.write_all(bytemuck::cast_slice(&[corner, below, corner + 1, corner + 1, below, below + 1]))?;
    }
    Ok(file.flush()?)
}

impl Line for Load {
    const COLUMNS: &[&str] = &[" triangles", "      file", "  load ms", "      peak", "picture ms", "      peak"];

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
        ]
    }
}
