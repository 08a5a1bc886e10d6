//! Content: meshes, materials, lights and cameras as plain CPU data.
//!
//! A [`Scene`] never changes. [`Scene::pose`] is a pure function of time, so any moment can be drawn again and
//! motion vectors are known. Space is glTF's: right-handed, y up, counter-clockwise front faces.

mod builder;
mod camera;
mod camera_motion;
pub mod color;
mod coverage_mips;
mod exposure;
mod extent;
mod free_camera;
pub mod gltf;
mod label;
mod material;
mod mips;
mod node;
mod shape;
mod shot;
mod sight;
#[cfg(test)]
mod tests;
mod texture;

use glam::{DMat4, DVec3, Mat4, Vec3, Vec4};

pub use builder::Builder;
pub use camera::{Camera, Orbit, Projection};
pub use camera_motion::{CameraMotion, Movement};
pub use exposure::Exposure;
pub use free_camera::FreeCamera;
pub use label::Label;
pub use material::{Alpha, Material, Pattern, Shading, Stencil, TextureUse};
pub use node::{Interpolation, Keyed, Motion, Node, Track};
pub use shape::Shape;
pub use shot::{Mount, Shot};
pub use texture::{Mips, Sampler, Texture, Wrap};

use crate::error::BadInput;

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

impl Default for Vertex {
    /// White, at the origin, facing +z.
    fn default() -> Self {
        Self {
            position: [0.0; 3],
            normal: [0.0, 0.0, 1.0],
            tangent: [1.0, 0.0, 0.0, 1.0],
            uv: [[0.0; 2]; 2],
            color: [1.0; 4],
        }
    }
}

/// What a mesh's indices describe. Strips, loops and fans are unrolled into these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u32)]
pub enum Topology {
    /// Three indices each.
    Triangles = crate::shaders::TOPOLOGY_TRIANGLES,
    /// Two indices each, drawn one output pixel wide.
    Lines = crate::shaders::TOPOLOGY_LINES,
    /// One index each, drawn one output pixel square.
    Points = crate::shaders::TOPOLOGY_POINTS,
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

impl Light {
    /// Parallel rays along `direction`.
    pub fn directional(direction: Vec3, color: Vec3) -> Self {
        let unbounded = Self::point(Vec3::ZERO, color, f32::INFINITY);
        Self { kind: LightKind::Directional, direction: direction.normalize(), ..unbounded }
    }

    /// A light that shines every way.
    pub fn point(position: Vec3, color: Vec3, range: f32) -> Self {
        Self { kind: LightKind::Point, position, direction: Vec3::NEG_Z, color, range }
    }

    /// This light, narrowed to a soft cone of half-angle `outer` around `direction`.
    pub fn aimed(self, direction: Vec3, outer: f32) -> Self {
        Self { kind: LightKind::Spot { inner: outer / 2.0, outer }, direction: direction.normalize(), ..self }
    }
}

/// A light carried by a node.
#[derive(Clone, Copy, Debug)]
pub struct Lamp {
    /// Its position and direction are in the node's space; the node's scale does not change its range.
    pub light: Light,
    /// An index into [`Scene::nodes`].
    pub node: usize,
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
    /// The transform hierarchy.
    pub nodes: Vec<Node>,
    /// The lights.
    pub lamps: Vec<Lamp>,
    /// The camera, in the space of `camera_node`.
    pub camera: Camera,
    /// The node that carries the camera, if one does.
    pub camera_node: Option<usize>,
    /// A model's cameras.
    pub cameras: Vec<(Label, Mount)>,
    /// The camera that frames all of a model.
    pub framing: Option<Camera>,
    /// A model's animations.
    pub clips: Vec<Label>,
    /// Which of them plays alone, if one was chosen.
    pub clip: Option<usize>,
    /// Whether the lights are a file's own, and so may be of any strength.
    pub metered: bool,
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
    /// The camera.
    pub camera: Camera,
}

impl Scene {
    /// Where everything is at `time` seconds.
    pub fn pose(&self, time: f32) -> Pose {
        let world = self.world_transforms(time);
        self.placed(&world, DVec3::ZERO, carried(self.mount(None), &world))
    }

    /// Where everything is in a shot, with the lights exposed and the origin moved to the eye. What is near the eye
    /// then keeps its precision, however far both are from the scene's own origin.
    pub fn pose_around_eye(&self, shot: Shot) -> Pose {
        let world = self.world_transforms(shot.time);
        let (eye, camera) = self.camera_among(&world, shot);
        let mut pose = self.placed(&world, eye, camera);
        pose.lights.iter_mut().for_each(|light| light.color *= shot.exposure.of_light());
        pose
    }

    /// Where a shot's eye is, and its camera moved from there to the origin.
    pub fn camera_in(&self, shot: Shot) -> (DVec3, Camera) {
        self.camera_among(&self.world_transforms(shot.time), shot)
    }

    fn camera_among(&self, world: &[DMat4], shot: Shot) -> (DVec3, Camera) {
        let mount = self.mount(shot.camera);
        let start = shot.motion.and(mount.node).map(|_| self.world_transforms(0.0));
        let world = start.as_deref().unwrap_or(world);
        let carrier = mount.node.map_or(DMat4::IDENTITY, |node| world[node]);
        let at_origin = |camera: Camera| Camera { transform: Mat4 { w_axis: Vec4::W, ..camera.transform }, ..camera };
        let camera = at_origin(carried(mount, world));
        let moved = shot.motion.map_or(camera, |motion| motion.apply(camera, shot.time)).orbited(shot.orbit);
        let eye = carrier * mount.camera.transform.w_axis.as_dvec4() + moved.transform.w_axis.as_dvec4();
        (eye.truncate() + mount.offset, at_origin(moved))
    }

    /// The chosen camera, or else the scene's own.
    pub fn mount(&self, chosen: Option<Mount>) -> Mount {
        chosen.unwrap_or(Mount::new(self.camera, self.camera_node))
    }

    /// The model's camera with this name or index.
    pub fn find_camera(&self, wanted: &str) -> Result<&(Label, Mount), BadInput> {
        Ok(&self.cameras[Label::find("camera", wanted, self.cameras.iter().map(|(label, _)| label))?])
    }

    /// Whether a camera has anything in view at some moment. With `culling`, hidden back faces do not count.
    pub fn shows_anything(&self, camera: Option<Mount>, culling: bool) -> bool {
        let mut poses = self.moments(24).map(|time| self.pose_around_eye(Shot { camera, ..Shot::at(time) }));
        poses.any(|pose| sight::sees_anything(self, &pose, culling))
    }

    /// This many times from the start of the motion to just before its end, or in a still scene only one.
    fn moments(&self, count: usize) -> impl ExactSizeIterator<Item = f32> + use<> {
        let period = self.period;
        let time = move |moment: usize| period * (moment as f32 / (count - 1) as f32).min(0.9999);
        (0..if period > 0.0 { count } else { 1 }).map(time)
    }

    fn world_transforms(&self, time: f32) -> Vec<DMat4> {
        node::world_transforms(&self.nodes, if self.period > 0.0 { time.rem_euclid(self.period) } else { 0.0 })
    }

    fn placed(&self, world: &[DMat4], origin: DVec3, camera: Camera) -> Pose {
        let moved = |node: usize| DMat4 { w_axis: world[node].w_axis - origin.extend(0.0), ..world[node] }.as_mat4();
        let place = |&Lamp { light, node }: &Lamp| Light {
            position: (world[node].transform_point3(light.position.as_dvec3()) - origin).as_vec3(),
            direction: unit(moved(node).transform_vector3(light.direction), light.direction),
            ..light
        };
        let transforms = self.instances.iter().map(|instance| moved(instance.node)).collect();
        Pose { transforms, lights: self.lamps.iter().map(place).collect(), camera }
    }

    /// How many triangles one frame draws.
    pub fn triangles(&self) -> usize {
        let meshes = self.instances.iter().map(|instance| &self.meshes[instance.mesh]);
        meshes.filter(|mesh| mesh.topology == Topology::Triangles).map(|mesh| mesh.indices.len() / 3).sum()
    }
}

/// A camera where its node has taken it, less its offset.
fn carried(Mount { camera, node, .. }: Mount, world: &[DMat4]) -> Camera {
    node.map_or(camera, |node| camera.carried_by(world[node].as_mat4()))
}

/// A vector at unit length, or `default` if it has no direction. Single precision fails on very short and long ones.
fn unit(vector: Vec3, default: Vec3) -> Vec3 {
    vector.as_dvec3().try_normalize().map_or(default, |direction| direction.as_vec3())
}
