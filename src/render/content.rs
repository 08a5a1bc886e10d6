//! A scene on the GPU.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use glam::{IVec3, Vec3};
use parking_lot::Mutex;

use super::materials::Materials;
use super::sorter::Sorter;
use crate::gpu::{Buffer, Commands, Device, Memory, Use};
use crate::plan::Filtering;
use crate::scene::{Mesh, Scene, Topology, Vertex};

/// The triangles in a run: the least of a mesh that is left out on its own.
pub(super) const RUN: u32 = 64;

/// A scene's geometry, materials and textures on one device. Any number of renderers can share it.
pub struct Content {
    device: Arc<Device>,
    scene: Arc<Scene>,
    pub(super) meshes: Vec<Placement>,
    pub(super) buffers: Vec<Buffer>,
    /// Each is made when first needed.
    materials: Mutex<HashMap<Filtering, Arc<Materials>>>,
}

/// Where one mesh lies.
pub(super) struct Placement {
    /// Which of the buffers holds its vertices and then its indices.
    pub buffer: usize,
    pub vertex_bytes: Range<u64>,
    pub triangles: u32,
    /// The centre and half size of a box round it.
    pub bounds: [Vec3; 2],
    sorter: Mutex<Option<Sorter>>,
    runs: OnceLock<Vec<[Vec3; 2]>>,
}

impl Content {
    /// Uploads the geometry. Textures follow when a renderer first needs them.
    pub fn new(device: &Arc<Device>, scene: Arc<Scene>) -> Result<Arc<Self>> {
        /// Small meshes share buffers of about this size, which also bounds the staging memory.
        const BATCH_BYTES: usize = 16 << 20;
        let mut content = Self {
            device: device.clone(),
            scene: scene.clone(),
            meshes: Vec::new(),
            buffers: Vec::new(),
            materials: Mutex::default(),
        };
        let mut commands = Commands::new(device)?;
        let (mut batch, mut bytes) = (Vec::new(), 0);
        for (index, mesh) in scene.meshes.iter().enumerate() {
            let (vertices, indices) = as_triangles(mesh);
            let vertex_bytes = bytes as u64..(bytes + size_of_val(&*vertices)) as u64;
            bytes += size_of_val(&*vertices) + size_of_val(&*indices);
            let triangles = indices.len() as u32 / 3;
            content.meshes.push(Placement {
                buffer: content.buffers.len(),
                vertex_bytes,
                triangles,
                bounds: bounds(mesh.vertices.iter()),
                sorter: Mutex::default(),
                runs: OnceLock::new(),
            });
            batch.push((vertices, indices));
            if bytes >= BATCH_BYTES || index + 1 == scene.meshes.len() {
                let buffer = Buffer::new(device, "geometry", std::mem::take(&mut bytes) as u64, Memory::GpuOnly)?;
                let parts = batch
                    .iter()
                    .flat_map(|(vertices, indices)| [bytemuck::cast_slice(vertices), bytemuck::cast_slice(indices)]);
                fill(&mut commands, &buffer, parts.flat_map(|part: &[u8]| part.chunks(BATCH_BYTES)), BATCH_BYTES)?;
                content.buffers.push(buffer);
                batch.clear();
            }
        }
        Ok(Arc::new(content))
    }

    /// The device that holds it.
    pub fn device(&self) -> &Arc<Device> {
        &self.device
    }

    /// What it was made from.
    pub fn scene(&self) -> &Arc<Scene> {
        &self.scene
    }

    /// Appends a mesh's indices, starting with the triangle that is farthest along a direction in its own space.
    pub(super) fn sort_back_to_front(&self, mesh: usize, direction: IVec3, indices: &mut Vec<u32>) {
        let (placement, mesh) = (&self.meshes[mesh], &self.scene.meshes[mesh]);
        let mut sorter = placement.sorter.lock();
        indices
            .extend(sorter.get_or_insert_with(|| Sorter::new(mesh, placement.bounds)).back_to_front(mesh, direction));
    }

    /// The bounds of each run of a mesh of triangles, worked out when first needed.
    pub(super) fn runs(&self, mesh: usize) -> &[[Vec3; 2]] {
        let Mesh { vertices, indices, .. } = &self.scene.meshes[mesh];
        let of_run = |corners: &[u32]| bounds(corners.iter().map(|&corner| &vertices[corner as usize]));
        self.meshes[mesh].runs.get_or_init(|| indices.chunks(3 * RUN as usize).map(of_run).collect())
    }

    pub(super) fn materials(&self, filtering: Filtering) -> Result<Arc<Materials>> {
        let known = self.materials.lock().clone();
        if let Some(materials) = known.get(&filtering) {
            return Ok(materials.clone());
        }
        // Made with the lock released, since a thread that waits for mips may be handed another renderer to build.
        let others = known.values().map(|other| &**other);
        let materials = Arc::new(Materials::new(&self.device, &self.scene, filtering, others)?);
        Ok(self.materials.lock().entry(filtering).or_insert(materials).clone())
    }
}

/// Copies the parts one after another, through staging memory of about `limit` bytes.
fn fill<'a>(
    commands: &mut Commands,
    buffer: &Buffer,
    parts: impl Iterator<Item = &'a [u8]>,
    limit: usize,
) -> Result<()> {
    let (mut parts, mut offset) = (parts.peekable(), 0);
    while parts.peek().is_some() {
        let mut staged = Vec::new();
        while let Some(part) = parts.next_if(|part| staged.is_empty() || staged.len() + part.len() <= limit) {
            staged.extend_from_slice(part);
        }
        commands.run(|commands| {
            let source = crate::gpu::Slice { size: staged.len() as u64, ..commands.upload(&staged)? };
            commands.copy_buffer(&source, buffer, offset);
            commands.use_buffer(buffer, Use::Read);
            Ok(())
        })?;
        offset += staged.len() as u64;
    }
    Ok(())
}

fn bounds<'a>(vertices: impl Iterator<Item = &'a Vertex>) -> [Vec3; 2] {
    let positions = vertices.map(|vertex| Vec3::from(vertex.position));
    let (low, high) =
        positions.fold((Vec3::MAX, Vec3::MIN), |(low, high), position| (low.min(position), high.max(position)));
    [0.5 * low + 0.5 * high, 0.5 * high - 0.5 * low]
}

/// Lines and points become quads of no size, which `clip_position` in `vertex.glsl` opens up on the screen.
fn as_triangles(mesh: &Mesh) -> (Cow<'_, [Vertex]>, Cow<'_, [u32]>) {
    let vertex = |index: u32, tangent: [f32; 4]| Vertex { tangent, ..mesh.vertices[index as usize] };
    let end = |this: u32, other: u32, side: f32| {
        vertex(this, Vec3::from(mesh.vertices[other as usize].position).extend(side).into())
    };
    let vertices: Vec<Vertex> = match mesh.topology {
        Topology::Triangles => return (Cow::from(&mesh.vertices), Cow::from(&mesh.indices)),
        Topology::Lines => {
            let quad = |&[a, b]: &[u32; 2]| [end(a, b, -1.0), end(a, b, 1.0), end(b, a, 1.0), end(b, a, -1.0)];
            mesh.indices.as_chunks().0.iter().flat_map(quad).collect()
        }
        Topology::Points => {
            let corners = [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]];
            mesh.indices.iter().flat_map(|&index| corners.map(|[x, y]| vertex(index, [x, y, 0.0, 0.0]))).collect()
        }
    };
    let indices =
        (0..vertices.len() as u32).step_by(4).flat_map(|first| [0, 1, 2, 2, 1, 3].map(|corner| first + corner));
    (vertices.into(), indices.collect())
}
