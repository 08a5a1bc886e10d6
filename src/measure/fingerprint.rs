//! Hashes of everything that a picture depends on, to name it in the cache.

use std::fmt::Debug;
use std::sync::LazyLock;

use xxhash_rust::xxh3::xxh3_128;

use crate::render::Shot;
use crate::scene::{Mesh, Pose, Scene};

/// Of small values. `Debug` prints floats exactly.
pub fn of(values: impl Debug) -> u128 {
    xxh3_128(format!("{values:?}").as_bytes())
}

fn of_bytes<T: bytemuck::Pod>(values: &[T]) -> u128 {
    xxh3_128(bytemuck::cast_slice(values))
}

/// Of what does not change with time. It reads the loaded content, so it covers every file of a model.
pub fn of_content(scene: &Scene) -> u128 {
    // Every field is named, so that a new one cannot be forgotten. The unread ones end up in the pose, or are not drawn.
    #[rustfmt::skip]
    let Scene {
        meshes, materials, textures, instances, sky, background, tone_mapped, flat,
        nodes: _, lamps: _, camera: _, camera_node: _, period: _, notes: _,
        cameras: _, framing: _, clips: _, clip: _, metered: _,
    } = scene;
    let mesh = |Mesh { vertices, indices, topology, material }: &Mesh| {
        of((of_bytes(vertices), of_bytes(indices), topology, material))
    };
    let meshes = Vec::from_iter(meshes.iter().map(mesh));
    let textures = Vec::from_iter(textures.iter().map(|texture| (texture.image.width(), of_bytes(&texture.image))));
    of((meshes, textures, materials, instances, sky, background, tone_mapped, flat))
}

/// Of where everything is in one shot, and how it is exposed.
pub fn of_pose(scene: &Scene, shot: Shot) -> u128 {
    let Pose { transforms, lights, camera } = scene.pose_around_eye(shot);
    of((of_bytes(&transforms), lights, camera, shot.exposure))
}

/// Of the running program, shaders included; `None` if it cannot be read.
pub fn of_build() -> Option<u128> {
    static BUILD: LazyLock<Option<u128>> =
        LazyLock::new(|| Some(xxh3_128(&std::fs::read(std::env::current_exe().ok()?).ok()?)));
    *BUILD
}
