//! The copies that `EXT_mesh_gpu_instancing` makes of a node's mesh.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use glam::{Mat4, Vec4};
use gltf::json::{self, Index};
use serde::Deserialize;

use super::accessor::Accessor;
use super::container::Asset;
use super::{extension, item, limits};
use crate::scene::node::rotation;

#[derive(Deserialize)]
struct Extension {
    attributes: BTreeMap<String, Index<json::Accessor>>,
}

pub struct Copies<'a> {
    pub count: u64,
    /// Scale, rotation and translation.
    parts: [Option<Accessor<'a>>; 3],
}

impl<'a> Copies<'a> {
    pub fn of(asset: &'a Asset, node: &json::Node) -> Result<Option<Self>> {
        let found = extension(node.extensions.as_ref().map(|all| &all.others), "EXT_mesh_gpu_instancing")?;
        let Some(Extension { attributes }) = found else { return Ok(None) };
        let Some(&first) = attributes.values().next() else { return Ok(None) };
        let count = item(&asset.root.accessors, first, "accessor")?.count.0;
        let open = |name: &str, width| {
            let Some(&index) = attributes.get(name) else { return Ok(None) };
            let accessor = Accessor::open(asset, index, width..=width).with_context(|| name.to_owned())?;
            ensure!(accessor.count as u64 == count, "{name} has {} elements for {count} instances", accessor.count);
            Ok(Some(accessor))
        };
        Ok(Some(Self { count, parts: [open("SCALE", 3)?, open("ROTATION", 4)?, open("TRANSLATION", 3)?] }))
    }

    /// From one copy to the node.
    pub fn transform(&self, copy: usize) -> Result<Mat4> {
        let part = |which: usize, default| self.parts[which].as_ref().map_or(default, |part| part.vector(copy));
        let (scale, turn, translation) = (part(0, Vec4::ONE), part(1, Vec4::W), part(2, Vec4::ZERO));
        limits::check_numbers(bytemuck::cast_slice(&[scale, turn, translation]), "an instance's transform")?;
        let turn = rotation(turn.as_dvec4()).as_quat();
        Ok(Mat4::from_scale_rotation_translation(scale.truncate(), turn, translation.truncate()))
    }
}
