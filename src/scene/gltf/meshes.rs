//! Reads each mesh in the scene once, and places it at every node that uses it.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};
use glam::{Mat4, Vec3};
use gltf::json::mesh::Semantic;
use gltf::json::{self, Index};

use super::container::Asset;
use super::hierarchy::Hierarchy;
use super::instancing::Copies;
use super::materials::Inputs;
use super::primitive::Primitive;
use super::{Notes, Progress, item, limits, skin, surface};
use crate::scene::node::world_transforms;
use crate::scene::{Instance, Material, Mesh, Node, Scene, Shading, Topology};

/// One of the file's meshes under one skin, and the scene's nodes that show it.
pub struct Placement<'a> {
    mesh: Index<json::Mesh>,
    skin: Option<Index<json::Skin>>,
    /// Each with its index in the mesh.
    primitives: Vec<(usize, Primitive<'a>)>,
    nodes: Vec<usize>,
}

/// Finds what the scene draws and holds it to the limits, without reading any geometry. Each copy that
/// instancing makes is added to `nodes`.
pub fn placements<'a>(asset: &'a Asset, hierarchy: &Hierarchy, nodes: &mut Vec<Node>) -> Result<Vec<Placement<'a>>> {
    let (mut placements, mut found) = (Vec::new(), HashMap::new());
    let mut instances = 0;
    for (place, node) in hierarchy.shown(&asset.root) {
        let Some(mesh) = node.mesh else { continue };
        let source = item(&asset.root.meshes, mesh, "mesh")?;
        let copies = Copies::of(asset, node).with_context(|| format!("the instances of mesh {mesh}"))?;
        let count = copies.as_ref().map_or(1, |copies| copies.count);
        instances = limits::sum([instances, count.saturating_mul(source.primitives.len().max(1) as u64)]);
        limits::INSTANCES.check(instances)?;
        let index = *found.entry((mesh.value(), node.skin.map(|skin| skin.value()))).or_insert(placements.len());
        if index == placements.len() {
            let mut primitives = Vec::new();
            for (index, source) in source.primitives.iter().enumerate() {
                let primitive = Primitive::open(asset, source).with_context(|| name(mesh, index))?;
                primitives.extend(primitive.filter(|primitive| primitive.count() > 0).map(|it| (index, it)));
            }
            placements.push(Placement { mesh, skin: node.skin, primitives, nodes: Vec::new() });
        }
        let Some(copies) = copies else {
            placements[index].nodes.push(place);
            continue;
        };
        for copy in 0..count as usize {
            placements[index].nodes.push(nodes.len());
            nodes.push(Node { parent: Some(place), transform: copies.transform(copy)?, ..Node::default() });
        }
    }
    placements.retain(|placement| !placement.nodes.is_empty());
    limits::VERTICES.check(total(&placements, |primitive, _| primitive.most_vertices() as u64))?;
    limits::STORED.check(total(&placements, |primitive, _| primitive.count() as u64))?;
    limits::DRAWN.check(total(&placements, |primitive, copies| primitive.count() as u64 * copies))?;
    Ok(placements)
}

/// The file's materials that are drawn.
pub fn materials(placements: &[Placement]) -> HashSet<usize> {
    let primitives = placements.iter().flat_map(|placement| &placement.primitives);
    primitives.filter_map(|(_, primitive)| Some(primitive.source.material?.value())).collect()
}

/// Tells each primitive what its material, among the file's, reads of it.
pub fn choose_inputs(placements: &mut [Placement], inputs: &[Inputs]) {
    for (_, primitive) in placements.iter_mut().flat_map(|placement| &mut placement.primitives) {
        let material = primitive.source.material.and_then(|material| inputs.get(material.value()));
        primitive.inputs = material.copied().unwrap_or_default();
    }
}

/// Sums a measure of each primitive and its number of copies.
fn total(placements: &[Placement], measure: impl Fn(&Primitive, u64) -> u64) -> u64 {
    let each = |it: &Placement| it.primitives.iter().map(|(_, part)| measure(part, it.nodes.len() as u64)).sum::<u64>();
    placements.iter().map(each).sum()
}

pub fn name(mesh: Index<json::Mesh>, primitive: usize) -> String {
    format!("mesh {mesh}, primitive {primitive}")
}

/// Adds meshes and instances to a scene that has its nodes and materials.
pub fn add(
    asset: &Asset,
    hierarchy: &Hierarchy,
    placements: &[Placement],
    scene: &mut Scene,
    notes: &mut Notes,
    progress: Progress,
) -> Result<()> {
    let world = Vec::from_iter(world_transforms(&scene.nodes, 0.0).iter().map(glam::DMat4::as_mat4));
    // A skinned mesh is placed by its joints, not by its node.
    let origin = scene.nodes.len();
    scene.nodes.push(Node::default());
    let mut skins = HashMap::new();
    let mut reader = Reader { asset, scene, scratch: Vec::new(), unlit: HashMap::new() };
    let (mut done, all) = (0, total(placements, |primitive, _| primitive.count() as u64) as f32);

    for &Placement { mesh, skin, ref primitives, ref nodes } in placements {
        if let Some(skin) = skin
            && let Entry::Vacant(entry) = skins.entry(skin.value())
        {
            let source = item(&asset.root.skins, skin, "skin")?;
            entry.insert(skin::joints(asset, hierarchy, &world, source).with_context(|| format!("skin {skin}"))?);
            notes.insert("Skinned meshes appear in their rest pose.".into());
        }
        for (index, primitive) in primitives {
            if primitive.source.targets.is_some() {
                notes.insert("Morphed meshes appear in their rest pose.".into());
            }
            let joints = skin.filter(|_| primitive.has(Semantic::Joints(0))).map(|skin| &skins[&skin.value()][..]);
            let share = |part: f32| progress((done as f32 + part * primitive.count() as f32) / all);
            let read = reader.mesh(primitive, joints, &share).with_context(|| name(mesh, *index))?;
            let Scene { meshes, instances, .. } = &mut *reader.scene;
            let nodes = nodes.iter().map(|&node| if joints.is_some() { origin } else { node });
            instances.extend(nodes.map(|node| Instance { mesh: meshes.len(), node }));
            meshes.push(read);
            done += primitive.count();
        }
    }
    Ok(())
}

struct Reader<'a> {
    asset: &'a Asset,
    scene: &'a mut Scene,
    scratch: Vec<u32>,
    /// The unlit twins made of materials.
    unlit: HashMap<usize, usize>,
}

impl Reader<'_> {
    fn mesh(&mut self, primitive: &Primitive, joints: Option<&[Mat4]>, progress: Progress) -> Result<Mesh> {
        let material = self.material(primitive)?;
        let (indices, elements) = primitive.indices(&mut self.scratch)?;
        progress(0.3);
        let mut mesh =
            Mesh { vertices: primitive.vertices(&elements)?, indices, topology: primitive.topology(), material };
        if let Some(joints) = joints {
            skin::apply(joints, primitive, &elements, &mut mesh.vertices)?;
        }
        progress(0.6);

        let material = &self.scene.materials[material];
        if mesh.topology == Topology::Triangles && material.shading != Shading::Unlit {
            let smooth = primitive.has(Semantic::Normals);
            if !smooth {
                surface::add_flat_normals(&mut mesh)?;
            }
            match material.normal_texture {
                Some(map) if smooth && primitive.has(Semantic::Tangents) => surface::turn_tangents(&mut mesh, map),
                Some(map) => surface::add_tangents(&mut mesh, map)?,
                None => {}
            }
        }
        Ok(mesh)
    }

    fn material(&mut self, primitive: &Primitive) -> Result<usize> {
        let (sources, materials) = (&self.asset.root.materials, &mut self.scene.materials);
        let index = match primitive.source.material {
            Some(index) => item(sources, index, "material").map(|_| index.value())?,
            None => sources.len(),
        };
        if primitive.topology() == Topology::Triangles || primitive.has(Semantic::Normals) {
            return Ok(index);
        }
        // glTF shows lines and points without normals unlit, as base plus emissive colour.
        Ok(*self.unlit.entry(index).or_insert_with(|| {
            let lit = materials[index].clone();
            let base_color = lit.base_color + lit.emissive.extend(0.0);
            materials.push(Material { shading: Shading::Unlit, base_color, emissive: Vec3::ZERO, ..lit });
            materials.len() - 1
        }))
    }
}
