//! Boxes along the axes.

use glam::{BVec3, Vec3};

use super::Mesh;

#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub low: Vec3,
    pub high: Vec3,
}

impl Extent {
    pub const EMPTY: Self = Self { low: Vec3::INFINITY, high: Vec3::NEG_INFINITY };

    /// In the mesh's own space.
    pub fn of(mesh: &Mesh) -> Self {
        mesh.vertices.iter().map(|vertex| vertex.position.into()).fold(Self::EMPTY, Self::with)
    }

    pub fn with(self, point: Vec3) -> Self {
        Self { low: self.low.min(point), high: self.high.max(point) }
    }

    /// Whether a point is inside it, and not on a face.
    pub fn holds(&self, point: Vec3) -> bool {
        point.cmpgt(self.low).all() && point.cmplt(self.high).all()
    }

    pub fn corners(&self) -> [Vec3; 8] {
        std::array::from_fn(|i| Vec3::select(BVec3::new(i & 1 > 0, i & 2 > 0, i & 4 > 0), self.high, self.low))
    }
}
