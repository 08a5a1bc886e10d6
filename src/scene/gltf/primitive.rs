//! One primitive's accessors, turned into indexed vertices.

use std::ops::RangeInclusive;

use anyhow::{Context, Result, bail, ensure};
use glam::{Vec3, Vec4};
use gltf::json;
use gltf::json::mesh::{Mode, Semantic};
use gltf::json::validation::Checked;
use rayon::prelude::*;

use super::accessor::Accessor;
use super::container::Asset;
use super::materials::Inputs;
use super::{known, limits};
use crate::scene::{Topology, Vertex, unit};

/// A primitive whose accessors are all in bounds, before anything is read from them.
pub struct Primitive<'a> {
    asset: &'a Asset,
    pub source: &'a json::mesh::Primitive,
    mode: Mode,
    positions: Accessor<'a>,
    indices: Option<Accessor<'a>>,
    pub inputs: Inputs,
}

impl<'a> Primitive<'a> {
    /// Gives `None` for a primitive without positions, which glTF says to skip.
    pub fn open(asset: &'a Asset, source: &'a json::mesh::Primitive) -> Result<Option<Self>> {
        let Some(&positions) = source.attributes.get(&Checked::Valid(Semantic::Positions)) else { return Ok(None) };
        let positions = Accessor::open(asset, positions, 3..=3).context("POSITION")?;
        let indices = source.indices.map(|index| Accessor::open(asset, index, 1..=1)).transpose().context("indices")?;
        ensure!(indices.as_ref().is_none_or(Accessor::is_unsigned), "its indices are not unsigned integers");
        limits::VERTICES.check(positions.count as u64)?;
        // A morph target may give the whole shape, and one point may well be at the origin.
        let shapeless = positions.is_blank() && source.targets.is_none() && positions.count > 1;
        if shapeless || indices.as_ref().is_some_and(Accessor::is_blank) {
            match source.extensions.as_ref().and_then(|all| all.others.keys().next()) {
                Some(name) => bail!("its geometry has no data outside {name}, where it cannot be decoded"),
                None => bail!("its geometry has no data"),
            }
        }
        Ok(Some(Self {
            asset,
            source,
            mode: known(source.mode, "mode")?,
            positions,
            indices,
            inputs: Inputs::default(),
        }))
    }

    pub fn has(&self, semantic: Semantic) -> bool {
        self.source.attributes.contains_key(&Checked::Valid(semantic))
    }

    pub fn attribute(&self, semantic: Semantic, widths: RangeInclusive<usize>) -> Result<Option<Accessor<'a>>> {
        let name = semantic.to_string();
        let Some(&index) = self.source.attributes.get(&Checked::Valid(semantic)) else { return Ok(None) };
        let accessor = Accessor::open(self.asset, index, widths).context(name.clone())?;
        let (count, needed) = (accessor.count, self.positions.count);
        ensure!(count >= needed, "{name} has {count} elements for {needed} positions");
        Ok(Some(accessor))
    }

    pub fn topology(&self) -> Topology {
        match self.mode {
            Mode::Points => Topology::Points,
            Mode::Lines | Mode::LineStrip | Mode::LineLoop => Topology::Lines,
            Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan => Topology::Triangles,
        }
    }

    /// The length of the index list, written or implied.
    fn listed(&self) -> usize {
        self.indices.as_ref().unwrap_or(&self.positions).count
    }

    /// How many whole triangles, lines or points there are.
    pub fn count(&self) -> usize {
        let listed = self.listed();
        match self.mode {
            Mode::Points => listed,
            Mode::Lines => listed / 2,
            Mode::Triangles => listed / 3,
            Mode::LineLoop if listed > 1 => listed,
            Mode::LineStrip | Mode::LineLoop => listed.saturating_sub(1),
            Mode::TriangleStrip | Mode::TriangleFan => listed.saturating_sub(2),
        }
    }

    /// The most vertices that its indices can reach.
    pub fn most_vertices(&self) -> usize {
        self.listed().min(self.positions.count)
    }

    /// Where in the index list a corner of the unrolled strip, loop or fan comes from.
    fn listed_at(&self, corner: usize) -> usize {
        let (triangle, within) = (corner / 3, corner % 3);
        match self.mode {
            Mode::Points | Mode::Lines | Mode::Triangles => corner,
            Mode::LineStrip | Mode::LineLoop => corner.div_ceil(2) % self.listed(),
            Mode::TriangleStrip => triangle + [[0, 1, 2], [0, 2, 1]][triangle % 2][within],
            Mode::TriangleFan => [triangle + 1, triangle + 2, 0][within],
        }
    }

    /// The unrolled indices, renumbered to count only the elements that they use, and those elements.
    ///
    /// `numbers` is scratch space, all zeros before and after, that spares clearing a table for every primitive.
    pub fn indices(&self, numbers: &mut Vec<u32>) -> Result<(Vec<u32>, Vec<u32>)> {
        let corners = self.count()
            * match self.topology() {
                Topology::Triangles => 3,
                Topology::Lines => 2,
                Topology::Points => 1,
            };
        let available = self.positions.count;
        numbers.resize(numbers.len().max(available), 0);
        let (mut indices, mut used) = (reserve(corners)?, reserve(self.most_vertices())?);
        for at in (0..corners).map(|corner| self.listed_at(corner)) {
            let element = self.indices.as_ref().map_or(at as u32, |indices| indices.integer(at));
            ensure!((element as usize) < available, "index {element} is out of range: there are {available} vertices");
            let number = &mut numbers[element as usize];
            if *number == 0 {
                used.push(element);
                *number = used.len() as u32;
            }
            indices.push(*number - 1);
        }
        used.iter().for_each(|&element| numbers[element as usize] = 0);
        Ok((indices, used))
    }

    /// The vertices of these elements. Unusable positions are refused; other unusable values become defaults.
    pub fn vertices(&self, elements: &[u32]) -> Result<Vec<Vertex>> {
        let normals = self.attribute(Semantic::Normals, 3..=3)?;
        let tangents = self.attribute(Semantic::Tangents, 4..=4)?;
        let [first, second] = self.inputs.uv_sets.map(|set| self.attribute(Semantic::TexCoords(set), 2..=2));
        let uvs = [first?, second?];
        let colors = self.attribute(Semantic::Colors(0), 3..=4)?;
        let plain = Vertex::default();
        let vertex = |&element: &u32| {
            let element = element as usize;
            let tangent = Vec4::from(read(&tangents, element, plain.tangent));
            let [red, green, blue, alpha] = read(&colors, element, plain.color);
            Vertex {
                position: self.positions.numbers(element, plain.position),
                normal: unit(read(&normals, element, plain.normal).into(), Vec3::Z).into(),
                tangent: unit(tangent.truncate(), Vec3::X).extend(tangent.w.signum()).into(),
                uv: [read(&uvs[0], element, [0.0; 2]), read(&uvs[1], element, [0.0; 2])],
                color: [red, green, blue, if self.inputs.ignores_alpha { 1.0 } else { alpha }],
            }
        };
        let mut vertices = reserve(elements.len())?;
        elements.par_iter().with_min_len(1 << 14).map(vertex).collect_into_vec(&mut vertices);
        if let Some(bad) = vertices.iter().position(|vertex| !limits::usable(&vertex.position)) {
            let (element, position) = (elements[bad], vertices[bad].position);
            bail!("the position of vertex {element}, {position:?}, is not finite or is beyond {:e}", limits::MAGNITUDE);
        }
        Ok(vertices)
    }
}

fn read<const N: usize>(accessor: &Option<Accessor>, element: usize, default: [f32; N]) -> [f32; N] {
    let numbers = accessor.as_ref().map(|accessor| accessor.numbers(element, default));
    numbers.filter(|numbers| limits::usable(numbers)).unwrap_or(default)
}

/// An empty list with room for `count` items, or an error where memory runs out.
pub fn reserve<T>(count: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(count).context("there is not enough memory for it")?;
    Ok(items)
}
