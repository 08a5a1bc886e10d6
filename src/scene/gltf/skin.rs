//! Bakes skinned meshes into the pose that their joints have at rest.

use anyhow::{Context, Result, ensure};
use glam::{Mat3, Mat4, Vec3, Vec4};
use gltf::json;
use gltf::json::mesh::Semantic;

use super::accessor::Accessor;
use super::container::Asset;
use super::hierarchy::Hierarchy;
use super::limits;
use super::primitive::Primitive;
use crate::scene::{Vertex, unit};

/// Each joint's transform from the mesh to the world, given every node's transform to the world.
pub fn joints(asset: &Asset, hierarchy: &Hierarchy, world: &[Mat4], skin: &json::Skin) -> Result<Vec<Mat4>> {
    let binds = skin.inverse_bind_matrices.map(|index| Accessor::open(asset, index, 16..=16)).transpose()?;
    ensure!(
        binds.as_ref().is_none_or(|binds| binds.count >= skin.joints.len()),
        "it has too few inverse bind matrices"
    );
    let joint = |(index, &node)| {
        let bind =
            binds.as_ref().map_or(Mat4::IDENTITY, |binds| Mat4::from_cols_array(&binds.numbers(index, [0.0; 16])));
        Ok(world[hierarchy.place(&asset.root, node)?] * bind)
    };
    skin.joints.iter().enumerate().map(joint).collect()
}

/// Moves the vertices, which were read from these elements of the primitive, into world space.
pub fn apply(joints: &[Mat4], primitive: &Primitive, elements: &[u32], vertices: &mut [Vertex]) -> Result<()> {
    let mut influences = Vec::new();
    for set in 0..4 {
        let indices = primitive.attribute(Semantic::Joints(set), 4..=4)?;
        influences.extend(indices.zip(primitive.attribute(Semantic::Weights(set), 4..=4)?));
    }
    for (vertex, &element) in vertices.iter_mut().zip(elements) {
        let (mut sum, mut total) = (Mat4::ZERO, 0.0);
        for (indices, weights) in &influences {
            let [indices, weights] = [indices, weights].map(|accessor| accessor.numbers(element as usize, [0.0; 4]));
            for (index, weight) in indices.into_iter().zip(weights).filter(|&(_, weight)| weight > 0.0) {
                sum += *joints.get(index as usize).with_context(|| format!("joint {index} is out of range"))? * weight;
                total += weight;
            }
        }
        if total > 0.0 {
            let (transform, tangent) = (sum / total, Vec4::from(vertex.tangent));
            let turn = |direction: Vec3| unit(Mat3::from_mat4(transform) * direction, direction);
            vertex.position = (transform * Vec3::from(vertex.position).extend(1.0)).truncate().into();
            vertex.normal = turn(vertex.normal.into()).into();
            vertex.tangent = turn(tangent.truncate()).extend(tangent.w).into();
            limits::check_numbers(&vertex.position, "a skinned position")?;
        }
    }
    Ok(())
}
