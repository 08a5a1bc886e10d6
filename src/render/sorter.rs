//! A mesh's triangles in order of depth, for blending.

use glam::{IVec3, Vec3};

use crate::scene::Mesh;

/// The steps that a direction is rounded to: about a degree, if the mesh's bounds are a cube.
const STEPS: f32 = 64.0;

/// A direction in a mesh's own space, rounded so that an order lasts some frames and serves many instances.
pub(super) fn direction(away: Vec3, [_, half_size]: [Vec3; 2]) -> IVec3 {
    let away = away * half_size;
    // Never to zero, so that the two faces of a thin pane stay in order at any angle.
    (away.abs() / away.abs().max_element().max(f32::MIN_POSITIVE) * STEPS).ceil().copysign(away).as_ivec3()
}

/// Keeps its last order, which depends only on the direction of view.
pub(super) struct Sorter {
    /// Of the triangles, in a space where the mesh's bounds are a cube.
    centres: Vec<Vec3>,
    direction: Option<IVec3>,
    indices: Vec<u32>,
}

impl Sorter {
    pub fn new(mesh: &Mesh, [middle, half_size]: [Vec3; 2]) -> Self {
        let position = |&corner: &u32| Vec3::from(mesh.vertices[corner as usize].position) - middle;
        let centre =
            |corners: &[u32]| corners.iter().map(position).sum::<Vec3>() / (3.0 * half_size).max(Vec3::splat(1e-30));
        Self { centres: mesh.indices.chunks_exact(3).map(centre).collect(), direction: None, indices: Vec::new() }
    }

    /// The mesh's indices, starting with the triangle that is farthest along a [`direction`].
    pub fn back_to_front(&mut self, mesh: &Mesh, direction: IVec3) -> &[u32] {
        if self.direction.replace(direction) != Some(direction) {
            let mut order =
                Vec::from_iter(self.centres.iter().map(|&centre| -direction.as_vec3().dot(centre)).zip(0u32..));
            radsort::sort_by_key(&mut order, |&(nearness, _)| nearness);
            let triangles = mesh.indices.as_chunks::<3>().0;
            self.indices =
                Vec::from_iter(order.iter().map(|&(_, triangle)| triangles[triangle as usize])).into_flattened();
        }
        &self.indices
    }
}

#[test]
fn the_order_follows_the_view_and_does_not_depend_on_earlier_ones() {
    use crate::scene::{Shape, Topology};
    let cards = (0..3).map(|place| {
        Shape::polygon([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]].map(Into::into)).at(Vec3::Z * 0.001 * place as f32)
    });
    let Shape { vertices, indices } = cards.collect();
    let mesh = Mesh { vertices, indices, topology: Topology::Triangles, material: 0 };
    let bounds = [Vec3::new(0.5, 0.5, 0.001); 2];
    let mut sorter = Sorter::new(&mesh, bounds);
    let mut first_corners = |away: Vec3| {
        Vec::from_iter(sorter.back_to_front(&mesh, direction(away, bounds)).iter().step_by(3).map(|corner| corner / 3))
    };
    assert_eq!(first_corners(Vec3::Z), [2, 1, 0]);
    assert_eq!(first_corners(Vec3::new(0.6, 0.0, -0.8)), [0, 1, 2]);
    assert_eq!(first_corners(Vec3::new(0.6, 0.0, 0.8)), [2, 1, 0]);
}
