//! Triangle shapes for procedural content.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Mat3, Mat4, Quat, Vec2, Vec3, Vec4, vec2, vec3};

use super::Vertex;

/// Indexed triangles without a material. Collecting shapes joins them.
#[derive(Clone, Debug, Default)]
pub struct Shape {
    /// The corners.
    pub vertices: Vec<Vertex>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
}

impl Shape {
    /// A grid of cells over the unit square, placed by a function that gives a position and a normal.
    /// Its front is the side from which u runs right and v up. Texture coordinates put v = 1 at the image's top.
    pub fn surface([columns, rows]: [u32; 2], place: impl Fn(Vec2) -> (Vec3, Vec3)) -> Self {
        let mut shape = Self::default();
        for row in 0..=rows {
            for column in 0..=columns {
                let at = vec2(column as f32 / columns as f32, row as f32 / rows as f32);
                let (position, normal) = place(at);
                let uv = [[at.x, 1.0 - at.y]; 2];
                shape.vertices.push(Vertex {
                    position: position.into(),
                    normal: normal.into(),
                    uv,
                    ..Vertex::default()
                });
                if row < rows && column < columns {
                    let below = row * (columns + 1) + column;
                    let above = below + columns + 1;
                    shape.indices.extend([below, below + 1, above + 1, below, above + 1, above]);
                }
            }
        }
        shape
    }

    /// A rectangle of cells around the origin, facing +z.
    pub fn sheet(size: Vec2, cells: [u32; 2]) -> Self {
        Self::surface(cells, |at| (((at - 0.5) * size).extend(0.0), Vec3::Z))
    }

    /// A rectangle of two triangles around the origin, facing +z.
    pub fn rectangle(width: f32, height: f32) -> Self {
        Self::sheet(vec2(width, height), [1, 1])
    }

    /// A fan from the first point, facing +z. Its texture coordinates are its positions.
    pub fn polygon(points: impl IntoIterator<Item = Vec2>) -> Self {
        let vertex = |at: Vec2| Vertex { position: at.extend(0.0).into(), uv: [at.into(); 2], ..Vertex::default() };
        let vertices: Vec<_> = points.into_iter().map(vertex).collect();
        Self { indices: (2..vertices.len() as u32).flat_map(|i| [0, i - 1, i]).collect(), vertices }
    }

    /// A regular polygon around the origin, fanned from its centre and facing +z.
    pub fn disc(radius: f32, sides: u32) -> Self {
        let rim = (0..=sides).map(|i| Vec2::from_angle(TAU * (i % sides) as f32 / sides as f32) * radius);
        Self::polygon([Vec2::ZERO].into_iter().chain(rim))
    }

    /// A flat ring around the origin, facing +z.
    pub fn ring(inner: f32, outer: f32, sides: u32) -> Self {
        Self::surface([sides, 1], |at| ((around(at.x) * (outer + (inner - outer) * at.y)).extend(0.0), Vec3::Z))
    }

    /// A straight line with square ends, facing +z.
    pub fn stroke(from: Vec2, to: Vec2, width: f32) -> Self {
        let side = (to - from).normalize().perp() * (width / 2.0);
        Self::polygon([from - side, to - side, to + side, from + side])
    }

    /// A box around the origin.
    pub fn cuboid(size: Vec3) -> Self {
        let face = |normal: Vec3, right: Vec3| {
            let up = normal.cross(right);
            Self::surface([1, 1], move |at| ((normal / 2.0 + right * (at.x - 0.5) + up * (at.y - 0.5)) * size, normal))
        };
        let sides = [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z].map(|normal| face(normal, Vec3::Y.cross(normal)));
        sides.into_iter().chain([face(Vec3::Y, Vec3::X), face(Vec3::NEG_Y, Vec3::X)]).collect()
    }

    /// A smooth profile of (radius, height) points, bottom first, turned around the y axis.
    pub fn lathe(profile: &[Vec2], sides: u32) -> Self {
        let last = profile.len() - 1;
        Self::surface([sides, last as u32], |at| {
            let i = (at.y * last as f32).round() as usize;
            let outward = -(profile[(i + 1).min(last)] - profile[i.saturating_sub(1)]).normalize().perp();
            let turn = around(at.x);
            let turned = |point: Vec2| vec3(point.x * turn.y, point.y, point.x * turn.x);
            (turned(profile[i]), turned(outward))
        })
    }

    /// A sphere around the origin.
    pub fn sphere(radius: f32, sides: u32) -> Self {
        Self::surface([sides, sides / 2], |at| {
            let (turn, tilt) = (around(at.x), Vec2::from_angle((at.y - 0.5) * PI));
            let normal = vec3(tilt.x * turn.y, tilt.y, tilt.x * turn.x);
            (normal * radius, normal)
        })
    }

    /// An open tube of `steps` sections along a curve from 0 to 1.
    pub fn tube(radius: f32, [steps, sides]: [u32; 2], curve: impl Fn(f32) -> Vec3) -> Self {
        let mut across = Vec3::ZERO;
        let mut section = |t: f32| {
            let along = (curve(t + 1e-3) - curve(t - 1e-3)).normalize();
            // Carrying each section's frame to the next keeps the tube from twisting.
            across = across.reject_from_normalized(along).normalize_or(along.any_orthonormal_vector());
            (curve(t), across, along.cross(across))
        };
        let sections: Vec<_> = (0..=steps).map(|step| section(step as f32 / steps as f32)).collect();
        Self::surface([sides, steps], |at| {
            let ((centre, first, second), turn) = (sections[(at.y * steps as f32).round() as usize], around(at.x));
            let normal = first * turn.x + second * turn.y;
            (centre + normal * radius, normal)
        })
    }

    /// A straight open tube.
    pub fn rod(from: Vec3, to: Vec3, radius: f32, sides: u32) -> Self {
        Self::tube(radius, [1, sides], |t| (to - from) * t).at(from)
    }

    /// A ring-shaped tube around the z axis.
    pub fn torus(radius: f32, thickness: f32, cells: [u32; 2]) -> Self {
        Self::surface(cells, |at| {
            let (turn, tilt) = (around(at.x), around(at.y));
            let normal = (turn * tilt.x).extend(tilt.y);
            ((turn * radius).extend(0.0) + normal * thickness, normal)
        })
    }

    /// Changes every vertex.
    pub fn map(mut self, change: impl FnMut(&mut Vertex)) -> Self {
        self.vertices.iter_mut().for_each(change);
        self
    }

    /// Moved.
    pub fn at(self, offset: Vec3) -> Self {
        self.map(|vertex| vertex.position = (Vec3::from(vertex.position) + offset).into())
    }

    /// Under any invertible transform. Front faces stay front faces in a mirror.
    pub fn transformed(mut self, transform: Mat4) -> Self {
        let handedness = transform.determinant().signum();
        if handedness < 0.0 {
            self.indices.chunks_exact_mut(3).for_each(|triangle| triangle.swap(1, 2));
        }
        let normals = Mat3::from_mat4(transform).inverse().transpose();
        self.map(|vertex| {
            let tangent = Vec4::from(vertex.tangent);
            vertex.position = transform.transform_point3(vertex.position.into()).into();
            vertex.normal = (normals * Vec3::from(vertex.normal)).normalize().into();
            let direction = transform.transform_vector3(tangent.truncate()).normalize();
            vertex.tangent = direction.extend(tangent.w * handedness).into();
        })
    }

    /// Turned by `angle` radians around a unit axis through the origin.
    pub fn turned(self, axis: Vec3, angle: f32) -> Self {
        self.transformed(Mat4::from_quat(Quat::from_axis_angle(axis, angle)))
    }

    /// Turned so that what faced +z faces up.
    pub fn laid_flat(self) -> Self {
        self.turned(Vec3::X, -FRAC_PI_2)
    }

    /// This shape and its image in the plane x = 0.
    pub fn mirrored(self) -> Self {
        [self.clone().transformed(Mat4::from_scale(vec3(-1.0, 1.0, 1.0))), self].into_iter().collect()
    }

    /// With its colours multiplied by a function of position and normal.
    pub fn painted(self, paint: impl Fn(Vec3, Vec3) -> Vec4) -> Self {
        self.map(|vertex| {
            vertex.color = (Vec4::from(vertex.color) * paint(vertex.position.into(), vertex.normal.into())).into();
        })
    }

    /// With its colours multiplied by one.
    pub fn tinted(self, color: Vec3) -> Self {
        self.painted(|_, _| color.extend(1.0))
    }

    /// With texture coordinates that are a function of the position and the old coordinates.
    pub fn mapped(self, uv: impl Fn(Vec3, Vec2) -> Vec2) -> Self {
        self.map(|vertex| vertex.uv = [uv(vertex.position.into(), vertex.uv[0].into()).into(); 2])
    }

    pub(super) fn append_to(self, vertices: &mut Vec<Vertex>, indices: &mut Vec<u32>) {
        let first = vertices.len() as u32;
        indices.extend(self.indices.iter().map(|index| first + index));
        vertices.extend(self.vertices);
    }
}

impl FromIterator<Shape> for Shape {
    fn from_iter<I: IntoIterator<Item = Shape>>(shapes: I) -> Self {
        let mut whole = Self::default();
        shapes.into_iter().for_each(|shape| shape.append_to(&mut whole.vertices, &mut whole.indices));
        whole
    }
}

/// The point a share of the way around the unit circle. Both ends give the same bits, so seams are watertight.
fn around(share: f32) -> Vec2 {
    Vec2::from_angle(TAU * share.fract())
}
