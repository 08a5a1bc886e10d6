//! Content: meshes, materials, lights and cameras as plain CPU data.
//!
//! A [`Scene`] never changes. [`Scene::pose`] is a pure function of time, so any moment can be drawn again and
//! motion vectors are known. Space is glTF's: right-handed, y up, counter-clockwise front faces.

mod camera;
mod material;
mod texture;

use glam::{Mat4, Vec3};

pub use camera::{Camera, Orbit, Projection};
pub use material::{Alpha, Material, Pattern, Shading, Stencil, TextureUse};
pub use texture::{Mips, Sampler, Texture, Wrap};

/// The most lights that a scene may hold.
pub const MAX_LIGHTS: usize = 4096;

/// One vertex, as the shaders read it.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Vertex {
    /// In the mesh's own space.
    pub position: [f32; 3],
    /// Unit length.
    pub normal: [f32; 3],
    /// Unit direction, and the bitangent's sign. Read only under a normal map.
    pub tangent: [f32; 4],
    /// Both sets of texture coordinates.
    pub uv: [[f32; 2]; 2],
    /// Linear RGBA, which multiplies the base colour.
    pub color: [f32; 4],
}

/// What a mesh's indices describe. Strips, loops and fans are unrolled into these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topology {
    /// Three indices each.
    Triangles,
    /// Two indices each, drawn one output pixel wide.
    Lines,
    /// One index each, drawn one output pixel square.
    Points,
}

/// Indexed geometry with one material.
#[derive(Clone, Debug)]
pub struct Mesh {
    /// Every position is finite.
    pub vertices: Vec<Vertex>,
    /// Whole primitives only, each index in range.
    pub indices: Vec<u32>,
    /// How the indices are grouped.
    pub topology: Topology,
    /// An index into [`Scene::materials`].
    pub material: usize,
}

/// A mesh placed by a node.
#[derive(Clone, Copy, Debug)]
pub struct Instance {
    /// An index into [`Scene::meshes`].
    pub mesh: usize,
    /// The node that places it.
    pub node: usize,
}

/// The shape of a light, as in `KHR_lights_punctual`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightKind {
    /// Parallel rays that reach everything.
    Directional,
    /// Shines every way.
    Point,
    /// Shines in a cone.
    Spot {
        /// Half-angle in radians within which the light is full.
        inner: f32,
        /// Half-angle in radians beyond which it is dark.
        outer: f32,
    },
}

/// A light in world space.
#[derive(Clone, Copy, Debug)]
pub struct Light {
    /// Its shape.
    pub kind: LightKind,
    /// Where it is.
    pub position: Vec3,
    /// The unit direction in which it shines.
    pub direction: Vec3,
    /// Linear colour times intensity. A white matte surface facing it at distance d shows `color / (π d²)`.
    pub color: Vec3,
    /// The distance at which it has faded to nothing, or infinity.
    pub range: f32,
}

/// Light from all around, in linear RGB. Glossy surfaces reflect it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sky {
    /// From straight above.
    pub zenith: Vec3,
    /// From the side.
    pub horizon: Vec3,
    /// From straight below.
    pub ground: Vec3,
}

/// Everything that is drawn.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// The geometry.
    pub meshes: Vec<Mesh>,
    /// What the meshes look like.
    pub materials: Vec<Material>,
    /// The images that materials use.
    pub textures: Vec<Texture>,
    /// Where the meshes stand.
    pub instances: Vec<Instance>,
    /// The ambient light.
    pub sky: Sky,
    /// The linear colour where nothing is drawn.
    pub background: Vec3,
    /// Whether the colours are HDR and are tone mapped by default.
    pub tone_mapped: bool,
    /// 2D content: no depth buffer, and instances are drawn in their order.
    pub flat: bool,
    /// Seconds after which all motion repeats, or 0 for a still scene.
    pub period: f32,
    /// What the user should know, such as a skinned mesh shown in its rest pose.
    pub notes: Vec<String>,
}

/// A scene at one moment.
#[derive(Clone, Debug)]
pub struct Pose {
    /// The mesh-to-world transform of each of [`Scene::instances`].
    pub transforms: Vec<Mat4>,
    /// The lights: equally many at every moment.
    pub lights: Vec<Light>,
    /// The scene's own camera.
    pub camera: Camera,
}

impl Scene {
    /// Where everything is at `time` seconds.
    pub fn pose(&self, _time: f32) -> Pose {
        todo!()
    }
}
