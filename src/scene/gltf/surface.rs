//! The normals and tangents that a file leaves out.

use anyhow::{Context, Result};
use glam::{DVec3, Vec2, Vec3};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use crate::scene::{Mesh, TextureUse, Vertex, unit};

/// MikkTSpace runs on this many triangles at a time, which bounds its memory.
const BATCH: usize = 1 << 18;
/// Its time is quadratic in the triangles that meet at a point, so past this many it runs on this many at a time.
const CROWD: usize = 512;

/// Gives each triangle its own plane's normal.
pub fn add_flat_normals(mesh: &mut Mesh) -> Result<()> {
    let normal = |triangle: &[u32]| {
        // In single precision, the cross product of a very small or large model's edges is 0 or infinite.
        let [a, b, c] = [0, 1, 2].map(|i| Vec3::from(mesh.vertices[triangle[i] as usize].position).as_dvec3());
        (b - a).cross(c - a).normalize_or(DVec3::Z).as_vec3().to_array()
    };
    let normals: Vec<_> = mesh.indices.par_chunks_exact(3).with_min_len(1 << 14).map(normal).collect();
    split(mesh, |corner| normals[corner / 3], |vertex| &mut vertex.normal)
}

/// Makes a file's own tangents follow a normal map that is turned, mirrored or sheared on the UVs.
pub fn turn_tangents(mesh: &mut Mesh, map: TextureUse) {
    let matrix = map.transform.matrix2;
    let side = matrix.determinant().signum();
    // The map's u axis, in the vertices' UVs.
    let axis = -matrix.row(1).perp() * side;
    for vertex in &mut mesh.vertices {
        let [x, y, z, sign] = vertex.tangent;
        let (along_u, normal) = (Vec3::new(x, y, z), Vec3::from(vertex.normal));
        let along_v = along_u.cross(normal) * sign;
        vertex.tangent = unit(along_u * axis.x + along_v * axis.y, along_u).extend(sign * side).into();
    }
}

/// Computes MikkTSpace tangents, as glTF asks, from the coordinates at which a normal map is read.
pub fn add_tangents(mesh: &mut Mesh, map: TextureUse) -> Result<()> {
    let batch = 3 * if is_crowded(mesh) { CROWD } else { BATCH };
    let mut tangents = vec![Vertex::default().tangent; mesh.indices.len()];
    mesh.indices.par_chunks(batch).zip(tangents.par_chunks_mut(batch)).for_each(|(indices, tangents)| {
        bevy_mikktspace::generate_tangents(&mut Batch { vertices: &mesh.vertices, indices, map, tangents });
    });
    split(mesh, |corner| tangents[corner], |vertex| &mut vertex.tangent)
}

/// Whether more than [`CROWD`] corners share a position. Colliding hashes can only overstate it.
fn is_crowded(mesh: &Mesh) -> bool {
    let mut counts = vec![0u16; mesh.indices.len()];
    mesh.indices.iter().any(|&index| {
        let hash = xxh3_64(bytemuck::bytes_of(&mesh.vertices[index as usize].position));
        let count = &mut counts[hash as usize % mesh.indices.len()];
        *count += 1;
        usize::from(*count) > CROWD
    })
}

/// Gives each corner its own value of one field, copying a vertex only where its corners disagree.
fn split<T: PartialEq>(mesh: &mut Mesh, value: impl Fn(usize) -> T, field: fn(&mut Vertex) -> &mut T) -> Result<()> {
    let mut latest: Vec<Option<u32>> = vec![None; mesh.vertices.len()];
    for (corner, index) in mesh.indices.iter_mut().enumerate() {
        let (value, original) = (value(corner), *index as usize);
        match latest[original] {
            None => {}
            Some(copy) if *field(&mut mesh.vertices[copy as usize]) == value => *index = copy,
            Some(_) => {
                *index = mesh.vertices.len() as u32;
                mesh.vertices.try_reserve(1).context("there is not enough memory for it")?;
                mesh.vertices.push(mesh.vertices[original]);
            }
        }
        *field(&mut mesh.vertices[*index as usize]) = value;
        latest[original] = Some(*index);
    }
    mesh.vertices.shrink_to_fit();
    Ok(())
}

struct Batch<'a> {
    vertices: &'a [Vertex],
    indices: &'a [u32],
    map: TextureUse,
    tangents: &'a mut [[f32; 4]],
}

impl Batch<'_> {
    fn vertex(&self, face: usize, corner: usize) -> &Vertex {
        &self.vertices[self.indices[3 * face + corner] as usize]
    }
}

impl bevy_mikktspace::Geometry for Batch<'_> {
    fn num_faces(&self) -> usize {
        self.indices.len() / 3
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.vertex(face, corner).position
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.vertex(face, corner).normal
    }

    /// MikkTSpace has v running up, and glTF down.
    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let uv = self.map.transform.matrix2 * Vec2::from(self.vertex(face, corner).uv[self.map.uv_set as usize]);
        [uv.x, -uv.y]
    }

    fn set_tangent_encoded(&mut self, [x, y, z, sign]: [f32; 4], face: usize, corner: usize) {
        self.tangents[3 * face + corner] = unit(Vec3::new(x, y, z), Vec3::X).extend(sign).into();
    }
}
