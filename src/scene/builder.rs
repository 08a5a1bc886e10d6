//! Assembles procedural content, merging shapes so that a frame needs few draws.

use std::sync::Arc;

use glam::{Affine2, Mat4, Vec3};
use image::RgbaImage;

use super::{
    Instance, Lamp, Light, Material, Mesh, Motion, Node, Sampler, Scene, Shape, Texture, TextureUse, Topology,
};

/// A scene under construction.
#[derive(Debug)]
pub struct Builder {
    scene: Scene,
}

impl Builder {
    /// The node that never moves.
    pub const WORLD: usize = 0;

    /// Starts from a scene that holds only settings: its camera, sky, background and so on.
    pub fn new(settings: Scene) -> Self {
        Self { scene: Scene { nodes: vec![Node::default()], ..settings } }
    }

    /// Adds a material and returns its index.
    pub fn material(&mut self, material: Material) -> usize {
        self.scene.materials.push(material);
        self.scene.materials.len() - 1
    }

    /// Adds an image, to be read with the default sampler through the first UV set.
    pub fn texture(&mut self, image: impl Into<Arc<RgbaImage>>) -> TextureUse {
        let texture = self.scene.textures.len();
        self.scene.textures.push(Texture { image: image.into() });
        TextureUse { texture, sampler: Sampler::default(), uv_set: 0, transform: Affine2::IDENTITY }
    }

    /// Adds a node that moves around `pivot` in its parent, and returns its index.
    pub fn node(&mut self, parent: usize, pivot: Vec3, motion: Motion) -> usize {
        self.scene.nodes.push(Node { parent: Some(parent), transform: Mat4::from_translation(pivot), motion });
        self.scene.nodes.len() - 1
    }

    /// Adds a shape that stands still.
    pub fn add(&mut self, material: usize, shape: Shape) {
        self.add_to(Self::WORLD, material, shape);
    }

    /// Adds a shape to the mesh that has this node and material. In a flat scene, where order matters, it joins only
    /// the latest mesh.
    pub fn add_to(&mut self, node: usize, material: usize, shape: Shape) {
        let Scene { meshes, instances, flat, .. } = &mut self.scene;
        let mut candidates = instances.iter().rev().take(if *flat { 1 } else { usize::MAX });
        match candidates.find(|instance| instance.node == node && meshes[instance.mesh].material == material) {
            Some(instance) => {
                let Mesh { vertices, indices, .. } = &mut meshes[instance.mesh];
                shape.append_to(vertices, indices);
            }
            None => {
                instances.push(Instance { mesh: meshes.len(), node });
                let Shape { vertices, indices } = shape;
                meshes.push(Mesh { vertices, indices, topology: Topology::Triangles, material });
            }
        }
    }

    /// Adds a light, given in the space of `node`.
    pub fn light(&mut self, node: usize, light: Light) {
        self.scene.lamps.push(Lamp { light, node });
    }

    /// Moves the camera.
    pub fn move_camera(&mut self, motion: Motion) {
        self.scene.camera_node = Some(self.node(Self::WORLD, Vec3::ZERO, motion));
    }

    /// The scene.
    pub fn finish(self) -> Scene {
        self.scene
    }
}
