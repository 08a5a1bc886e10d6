//! What is drawn in one frame, and in which order.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::Result;
use glam::{Mat3, Mat4, Vec3, Vec4, Vec4Swizzles};

use super::content::RUN;
use super::frame::Frame;
use super::{Content, sorter};
use crate::gpu::Region;
use crate::mode::AlphaMode;
use crate::plan::{Drawing, MaterialKind, Output};
use crate::refuse;
use crate::scene::Topology;

/// Their indices are uploaded in every frame.
const MOST_SORTED_TRIANGLES: u64 = 100_000_000;

/// One triangle of a frame.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Triangle {
    /// An index into the scene's instances.
    pub instance: u32,
    /// Its place in that instance's drawing order. A line or a point is two triangles.
    pub index: u32,
}

/// `Instance` in `scene.glsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct InstanceData {
    to_world: Mat4,
    last_to_world: Mat4,
    normal_to_world: [Vec4; 3],
    first_id: u32,
    index: u32,
    handedness: f32,
    padding: u32,
}

/// One draw call.
#[derive(Clone)]
pub(super) struct Draw {
    pub mesh: usize,
    pub triangles: Range<u32>,
    pub instances: Range<u32>,
    pub mirrored: bool,
    /// Where its own indices start in [`DrawList::sorted_indices`], if it does not use the mesh's.
    pub sorted_from: Option<u32>,
}

#[derive(Default)]
pub(super) struct DrawList {
    pub draws: Vec<Draw>,
    pub instances: Vec<InstanceData>,
    pub sorted_indices: Vec<u32>,
}

impl DrawList {
    /// `kinds` has each mesh's kind. Instances that are out of view are left out.
    pub fn new(content: &Content, frame: &Frame, drawing: &Drawing, kinds: &[MaterialKind]) -> Result<Self> {
        let scene = content.scene();
        let (mut list, mut next_id) = (Self::default(), 1u32);
        // Instances of a mesh that face the same way share its sorted indices.
        let (mut orders, mut starts, mut sorted) = (Vec::new(), HashMap::new(), 0);
        for index in order(content, frame, drawing, kinds) {
            let (mesh, transform) = (scene.instances[index].mesh, frame.pose.transforms[index]);
            let (triangles, slot) = (content.meshes[mesh].triangles, list.instances.len() as u32);
            list.instances.push(instance_data(frame, index, next_id));
            next_id = next_id.wrapping_add(triangles);

            let wants_sorting = !scene.flat && (!drawing.has_depth() || kinds[mesh].alpha == Some(AlphaMode::Blend));
            let sorted_from = (wants_sorting && scene.meshes[mesh].topology == Topology::Triangles).then(|| {
                let away = (transform.transpose() * frame.view.depth_plane()).xyz();
                let direction = sorter::direction(away, content.meshes[mesh].bounds);
                *starts.entry((mesh, direction)).or_insert_with(|| {
                    orders.push((mesh, direction));
                    sorted += u64::from(triangles);
                    (3 * (sorted - u64::from(triangles))) as u32
                })
            });
            let (mirrored, instances) = (transform.determinant() < 0.0, slot..slot + 1);
            let joins = |last: &Draw| (last.mesh, last.mirrored, last.sorted_from) == (mesh, mirrored, sorted_from);
            match list.draws.last_mut() {
                Some(last) if joins(last) => last.instances.end += 1,
                _ => list.draws.push(Draw { mesh, triangles: 0..triangles, instances, mirrored, sorted_from }),
            }
        }
        if sorted > MOST_SORTED_TRIANGLES {
            refuse!("{sorted} triangles need sorting, and the limit is {MOST_SORTED_TRIANGLES}; try `alpha=unsorted`");
        }
        for (mesh, direction) in orders {
            content.sort_back_to_front(mesh, direction, &mut list.sorted_indices);
        }
        Ok(list)
    }

    pub fn triangles(&self) -> u64 {
        self.draws.iter().map(|draw| (draw.triangles.len() * draw.instances.len()) as u64).sum()
    }

    /// The draws, less the runs of triangles that cannot touch part of the picture. Otherwise a picture that is drawn
    /// in parts would cost its pixels times its triangles.
    pub fn within(&self, content: &Content, frame: &Frame, part: Region) -> Vec<Draw> {
        let (to_part, mut draws) = (world_to_part(frame, part), Vec::<Draw>::new());
        for draw in &self.draws {
            let has_runs =
                content.scene().meshes[draw.mesh].topology == Topology::Triangles && draw.sorted_from.is_none();
            if !has_runs || draw.triangles.len() < content.meshes[draw.mesh].triangles as usize {
                draws.push(draw.clone());
                continue;
            }
            for slot in draw.instances.clone() {
                let (to_part, instances) = (to_part * self.instances[slot as usize].to_world, slot..slot + 1);
                let runs = (0..).step_by(RUN as usize).zip(content.runs(draw.mesh));
                for (start, _) in runs.filter(|(_, bounds)| !is_out_of_view(to_part, **bounds)) {
                    let end = (start + RUN).min(draw.triangles.end);
                    match draws.last_mut() {
                        Some(last) if last.instances == instances && last.triangles.end == start => {
                            last.triangles.end = end
                        }
                        _ => draws.push(Draw { triangles: start..end, instances: instances.clone(), ..*draw }),
                    }
                }
            }
        }
        draws
    }

    /// Just these triangles of the list, numbered from 1 in the order given.
    pub fn only(self, triangles: &[Triangle]) -> Self {
        let mut list = Self { sorted_indices: self.sorted_indices, ..Self::default() };
        for (place, triangle) in (0u32..).zip(triangles) {
            let Some((slot, data)) = (0..).zip(&self.instances).find(|(_, slot)| slot.index == triangle.instance)
            else {
                continue;
            };
            let draw = &self.draws[self.draws.partition_point(|draw| draw.instances.end <= slot)];
            let slot = list.instances.len() as u32;
            list.instances.push(InstanceData { first_id: (place + 1).wrapping_sub(triangle.index), ..*data });
            list.draws.push(Draw { triangles: triangle.index..triangle.index + 1, instances: slot..slot + 1, ..*draw });
        }
        list
    }
}

/// Opaque surfaces and then cut-outs go from front to back, so that the depth test spares the shading of what they
/// hide. Blended ones follow, from back to front.
fn order(content: &Content, frame: &Frame, drawing: &Drawing, kinds: &[MaterialKind]) -> Vec<usize> {
    let (scene, depth_plane) = (content.scene(), frame.view.depth_plane());
    let world_to_clip = world_to_part(frame, Region::whole(drawing.size));
    let mut keyed = Vec::new();
    for (index, (instance, transform)) in scene.instances.iter().zip(&frame.pose.transforms).enumerate() {
        let placement = &content.meshes[instance.mesh];
        let has_no_motion = drawing.output == Output::Motion && kinds[instance.mesh].is_blended();
        if placement.triangles == 0 || has_no_motion || is_out_of_view(world_to_clip * *transform, placement.bounds) {
            continue;
        }
        let plane = transform.transpose() * depth_plane;
        let depth = plane.dot(placement.bounds[0].extend(1.0));
        // By its far side, so that a floor or a sky comes after what stands on it or under it.
        let far_side = depth + plane.xyz().abs().dot(placement.bounds[1]);
        let key = match kinds[instance.mesh].alpha {
            _ if scene.flat => (0, 0.0),
            Some(AlphaMode::Unsorted) => (2, 0.0),
            Some(AlphaMode::Blend) => (2, -depth),
            _ if drawing.back_to_front => (0, -far_side),
            Some(_) => (1, depth),
            None => (0, far_side),
        };
        keyed.push((key, index));
    }
    keyed.sort_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    keyed.into_iter().map(|(_, index)| index).collect()
}

/// To a clip space that spans part of the picture, and the little past it that wide lines and jitter reach in from.
fn world_to_part(frame: &Frame, part: Region) -> Mat4 {
    let size = part.size.as_vec2();
    let centre = (2.0 * part.origin.as_vec2() + size) / frame.extent - 1.0;
    let zoom = frame.extent / (size + 8.0 * frame.scale.y.max(1.0));
    Mat4::from_scale(zoom.extend(1.0)) * Mat4::from_translation(-centre.extend(0.0)) * frame.view.world_to_clip()
}

fn is_out_of_view(to_clip: Mat4, [centre, half_size]: [Vec3; 2]) -> bool {
    let [x, y, z, w] = [0, 1, 2, 3].map(|row| to_clip.row(row));
    let planes = [w + x, w - x, w + y, w - y, w - z];
    planes.iter().any(|plane| plane.dot(centre.extend(1.0)) + plane.xyz().abs().dot(half_size) < -1e-5 * plane.w.abs())
}

fn instance_data(frame: &Frame, index: usize, first_id: u32) -> InstanceData {
    let to_world = frame.pose.transforms[index];
    let linear = Mat3::from_mat4(to_world);
    let handedness = if to_world.determinant() < 0.0 { -1.0 } else { 1.0 };
    // Cofactors rather than the inverse, which a flattened node does not have; scaled so that tiny models keep their normals.
    let [x, y, z] = [linear.x_axis, linear.y_axis, linear.z_axis]
        .map(|axis| axis / linear.abs().to_cols_array().into_iter().fold(1e-30, f32::max));
    let normal_to_world = [y.cross(z), z.cross(x), x.cross(y)].map(|column| (column * handedness).extend(0.0));
    let (last_to_world, index) = (frame.last_transforms[index], index as u32);
    InstanceData { to_world, last_to_world, normal_to_world, first_id, index, handedness, padding: 0 }
}
