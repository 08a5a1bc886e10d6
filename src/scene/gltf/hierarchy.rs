//! Orders the file's nodes so that parents come first, without recursion, and finds those that are in the scene.

use anyhow::{Context, Result, bail, ensure};
use glam::{Mat4, Quat, Vec3};
use gltf::json::{self, Index, Root};

use super::{item, limits};
use crate::scene::node::rotation;
use crate::scene::{Motion, Node};

pub struct Hierarchy {
    /// The file's node indices, parents first: the order of [`Scene::nodes`](crate::scene::Scene::nodes).
    order: Vec<usize>,
    /// For each of the file's nodes: its place in that order, its parent, and whether it is in the scene.
    places: Vec<usize>,
    parents: Vec<Option<usize>>,
    shown: Vec<bool>,
}

impl Hierarchy {
    pub fn of(root: &Root) -> Result<Self> {
        let count = root.nodes.len();
        limits::NODES.check(count as u64)?;
        let children = |node: usize| root.nodes[node].children.iter().flatten();
        let mut parents = vec![None; count];
        for parent in 0..count {
            for &child in children(parent) {
                item(&root.nodes, child, "node").with_context(|| format!("a child of node {parent}"))?;
                let first = parents[child.value()].replace(parent).is_none();
                ensure!(first, "node {child} is a child twice, through a cycle or a second parent");
            }
        }

        let mut shown = listed(root)?;
        let mut order: Vec<usize> = (0..count).filter(|&node| parents[node].is_none()).collect();
        let mut places = vec![usize::MAX; count];
        for place in 0..count {
            let Some(&node) = order.get(place) else {
                let lost = places.iter().position(|&place| place == usize::MAX).unwrap_or(0);
                bail!("node {lost} is in or under a cycle of nodes");
            };
            places[node] = place;
            shown[node] |= parents[node].is_some_and(|parent| shown[parent]);
            order.extend(children(node).map(Index::value));
        }
        Ok(Self { order, places, parents, shown })
    }

    /// The scene's nodes, at rest.
    pub fn nodes(&self, root: &Root) -> Result<Vec<Node>> {
        let node = |&index: &usize| {
            let source = &root.nodes[index];
            let (scale, rotation, translation) = parts(source);
            let composed = Mat4::from_scale_rotation_translation(scale, rotation, translation);
            let transform = source.matrix.as_ref().map_or(composed, Mat4::from_cols_array);
            // glTF's matrices are affine, whatever their last row says.
            let transform = Mat4::from(glam::Affine3A::from_mat4(transform));
            limits::check_numbers(&transform.to_cols_array(), "its transform")
                .with_context(|| format!("node {index}"))?;
            Ok(Node { parent: self.parents[index].map(|parent| self.places[parent]), transform, motion: Motion::Still })
        };
        self.order.iter().map(node).collect()
    }

    /// Where one of the file's nodes is among the scene's.
    pub fn place(&self, root: &Root, node: Index<json::Node>) -> Result<usize> {
        item(&root.nodes, node, "node").map(|_| self.places[node.value()])
    }

    /// The nodes to draw, in the file's order, each with its place among the scene's.
    pub fn shown<'a>(&'a self, root: &'a Root) -> impl Iterator<Item = (usize, &'a json::Node)> {
        let all = root.nodes.iter().zip(&self.places).zip(&self.shown);
        all.filter(|(_, shown)| **shown).map(|((node, &place), _)| (place, node))
    }
}

/// A node's own scale, rotation and translation.
pub fn parts(node: &json::Node) -> (Vec3, Quat, Vec3) {
    let turn = node.rotation.map_or(Quat::IDENTITY, |turn| rotation(turn.0.map(f64::from).into()).as_quat());
    (node.scale.map_or(Vec3::ONE, Vec3::from), turn, node.translation.map_or(Vec3::ZERO, Vec3::from))
}

/// Which nodes the default scene lists. A file without scenes shows them all.
fn listed(root: &Root) -> Result<Vec<bool>> {
    let scene = root.scene.map(|index| item(&root.scenes, index, "scene")).transpose()?.or(root.scenes.first());
    let mut listed = vec![scene.is_none(); root.nodes.len()];
    for &node in scene.iter().flat_map(|scene| &scene.nodes) {
        item(&root.nodes, node, "node")?;
        listed[node.value()] = true;
    }
    Ok(listed)
}
