//! What a camera sees, worked out on the CPU, so that the answer is the same for every device, mode and size.

use std::ops::ControlFlow;

use glam::{DMat3, DVec2, DVec3, DVec4, Mat4, UVec2, Vec3, Vec4, Vec4Swizzles};

use super::extent::Extent;
use super::{Alpha, Material, Pose, Projection, Scene, Shading, Topology};

/// The picture that is assumed, and the points at which it is looked at.
const GRID: UVec2 = UVec2::new(48, 27);

/// A point of a surface.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub position: Vec3,
    /// Of the side that is seen.
    pub normal: Vec3,
}

/// A triangle, or a line or point with its last corner repeated.
struct Primitive<'a> {
    clip: [DVec4; 3],
    world: [DVec3; 3],
    /// Towards the eye's side.
    normal: DVec3,
    /// Whether the eye is behind it, and its material has no back.
    is_culled: bool,
    material: &'a Material,
}

/// Whether any geometry is in view, however small. With `culling`, the backs of single-sided triangles do not count.
pub(super) fn sees_anything(scene: &Scene, pose: &Pose, culling: bool) -> bool {
    let is_seen = |primitive: &Primitive| !(culling && primitive.is_culled) && survives_clipping(primitive.clip);
    visit(scene, pose, |primitive| if is_seen(primitive) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        .is_break()
}

/// The nearest surface at each point of the grid, where that surface answers light.
pub(super) fn lit_spots(scene: &Scene, pose: &Pose) -> Vec<Spot> {
    let mut nearest = vec![(0.0, None); GRID.element_product() as usize];
    let _ = visit(scene, pose, |primitive @ &Primitive { world, normal, material, .. }| {
        let is_lit = material.shading != Shading::Unlit;
        rasterize(primitive, |cell, depth, weights| {
            // Glass hides nothing, so it counts only where nothing is behind it.
            let depth = if material.alpha == Alpha::Blend { 0.0 } else { depth };
            if depth >= nearest[cell].0 {
                let position = (DMat3::from_cols(world[0], world[1], world[2]) * weights).as_vec3();
                let spot = Spot { position, normal: normal.normalize_or_zero().as_vec3() };
                nearest[cell] = (depth, is_lit.then_some(spot));
            }
        });
        ControlFlow::Continue(())
    });
    nearest.into_iter().filter_map(|(_, spot)| spot).collect()
}

/// Visits the primitives that are not wholly beyond one side of the view. The pose has its eye at the origin.
fn visit(scene: &Scene, pose: &Pose, mut visit: impl FnMut(&Primitive) -> ControlFlow<()>) -> ControlFlow<()> {
    let camera = pose.camera;
    let to_clip = camera.view_to_clip(GRID.x as f32 / GRID.y as f32) * camera.transform.inverse();
    let boxes = Vec::from_iter(scene.meshes.iter().map(|mesh| Extent::of(mesh).corners()));
    for (instance, transform) in scene.instances.iter().zip(&pose.transforms) {
        let corners = boxes[instance.mesh].iter().map(|&corner| place(corner, transform, &to_clip));
        if corners.fold(!0, |outside, corner| outside & corner.outside) != 0 {
            continue;
        }
        let mesh = &scene.meshes[instance.mesh];
        let (material, mirror) = (&scene.materials[mesh.material], transform.as_dmat4().determinant().signum());
        let vertices =
            Vec::from_iter(mesh.vertices.iter().map(|vertex| place(vertex.position.into(), transform, &to_clip)));
        let corners = match mesh.topology {
            Topology::Triangles => 3,
            Topology::Lines => 2,
            Topology::Points => 1,
        };
        for indices in mesh.indices.chunks_exact(corners) {
            let [a, b, c] = [0, corners / 2, corners - 1].map(|corner| &vertices[indices[corner] as usize]);
            if a.outside & b.outside & c.outside != 0 {
                continue;
            }
            let world = [a.world.as_dvec3(), b.world.as_dvec3(), c.world.as_dvec3()];
            let normal = (world[1] - world[0]).cross(world[2] - world[0]) * mirror;
            let facing = normal.dot(match camera.projection {
                Projection::Perspective { .. } => -world[0],
                Projection::Orthographic { .. } => camera.transform.z_axis.truncate().as_dvec3(),
            });
            let (clip, is_culled) = ([a, b, c].map(|it| it.clip.as_dvec4()), facing < 0.0 && !material.double_sided);
            visit(&Primitive { clip, world, normal: normal * facing.signum(), is_culled, material })?;
        }
    }
    ControlFlow::Continue(())
}

struct Placed {
    world: Vec3,
    clip: Vec4,
    /// A bit for each side of the view that it lies beyond.
    outside: u32,
}

fn place(position: Vec3, transform: &Mat4, to_clip: &Mat4) -> Placed {
    let world = transform.transform_point3(position);
    let clip = *to_clip * world.extend(1.0);
    let lowest = Vec4::new(-clip.w, -clip.w, 0.0, clip.w);
    Placed { world, clip, outside: clip.cmplt(lowest).bitmask() << 4 | clip.cmpgt(clip.wwww()).bitmask() }
}

/// Whether anything is left of a primitive once it is cut at each side of the view.
fn survives_clipping(corners: [DVec4; 3]) -> bool {
    let (x, y, z, w) = (DVec4::X, DVec4::Y, DVec4::Z, DVec4::W);
    let cut = |polygon: Vec<DVec4>, plane: DVec4| {
        let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
        let kept = edges.flat_map(|(&from, &to)| {
            let (start, end) = (plane.dot(from), plane.dot(to));
            let crossing = ((start < 0.0) != (end < 0.0)).then(|| from.lerp(to, start / (start - end)));
            (start >= 0.0).then_some(from).into_iter().chain(crossing)
        });
        kept.collect()
    };
    ![w + x, w - x, w + y, w - y, z, w - z].into_iter().fold(corners.to_vec(), cut).is_empty()
}

/// Reports each covered cell of the grid, with its depth and the corners' weights. Edge functions in homogeneous
/// coordinates need no clipping.
fn rasterize(&Primitive { clip, is_culled, .. }: &Primitive, mut covered: impl FnMut(usize, f64, DVec3)) {
    let (grid, [a, b, c]) = (GRID.as_dvec2(), clip);
    let (mut first, mut last) = (DVec2::ZERO, grid - 1.0);
    if clip.iter().all(|corner| corner.w > 0.0) {
        let [a, b, c] = clip.map(|corner| (corner.xy() / corner.w + 1.0) / 2.0 * grid - 0.5);
        (first, last) = (a.min(b).min(c).ceil().max(first), a.max(b).max(c).floor().min(last));
    }
    if is_culled || !first.cmple(last).all() {
        return;
    }
    let Some(to_weights) = DMat3::from_cols(a.xyw(), b.xyw(), c.xyw()).try_inverse() else { return };
    for y in first.y as u32..=last.y as u32 {
        for x in first.x as u32..=last.x as u32 {
            let weights = to_weights * ((UVec2::new(x, y).as_dvec2() + 0.5) / grid * 2.0 - 1.0).extend(1.0);
            let depth = weights.dot(DVec3::new(a.z, b.z, c.z));
            if weights.min_element() >= 0.0 && (0.0..=1.0).contains(&depth) {
                covered((y * GRID.x + x) as usize, depth, weights / weights.element_sum());
            }
        }
    }
}
