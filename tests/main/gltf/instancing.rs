//! `EXT_mesh_gpu_instancing`.

use glam::{Vec3, vec3};
use serde_json::json;

use super::model::{F32, I16, Model};
use super::refusals::assert_refused;

const ATTRIBUTES: &str = "/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes";

/// The second is turned a quarter about z, and the third is stretched along x too.
pub fn three_copies() -> Model {
    let mut model = Model::triangle();
    let translation = model.accessor("VEC3", F32, &[Vec3::ZERO, Vec3::Z, 2.0 * Vec3::Z]);
    let rotation = model.accessor("VEC4", I16, &[[0i16, 0, 0, 32767], [0, 0, 23170, 23170], [0, 0, 23170, 23170]]);
    let scale = model.accessor("VEC3", F32, &[Vec3::ONE, Vec3::ONE, vec3(3.0, 1.0, 1.0)]);
    model.json["accessors"][rotation]["normalized"] = true.into();
    let attributes = json!({"TRANSLATION": translation, "ROTATION": rotation, "SCALE": scale});
    model.with("/nodes/0/extensions", json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}}))
}

#[test]
fn copies_share_a_mesh_and_follow_their_node() {
    let mut model = three_copies().animated("translation", "LINEAR", &[0.0, 2.0], &[[0.0; 3], [20.0, 0.0, 0.0]]);
    model.json["nodes"][0]["children"] = json!([model.push("nodes", json!({"mesh": 0}))]);
    let scene = model.load();
    let tips = Vec::from_iter(scene.pose(1.0).transforms.iter().map(|transform| transform.transform_point3(Vec3::X)));
    // The child is not copied.
    let expected = [vec3(11.0, 0.0, 0.0), vec3(10.0, 1.0, 1.0), vec3(10.0, 3.0, 2.0), vec3(11.0, 0.0, 0.0)];
    assert_eq!((scene.meshes.len(), tips.len()), (1, 4));
    assert!(tips.iter().zip(expected).all(|(tip, expected)| tip.abs_diff_eq(expected, 1e-4)), "{tips:?}");
}

#[test]
fn copies_are_checked_and_count_towards_the_limits() {
    assert_refused(&three_copies().with("/accessors/3/count", json!(2)).glb(), "instances");
    let mut model = three_copies().indexed(&[0; 6000]);
    let many = model.push("accessors", json!({"type": "VEC3", "componentType": F32, "count": 600_000}));
    let mut model = model.with(ATTRIBUTES, json!({"TRANSLATION": many}));
    assert_refused(&model.glb(), "every instance");
    let primitives = vec![model.primitive().clone(); 2];
    assert_refused(&model.with("/meshes/0/primitives", primitives.into()).glb(), "1200000 placed primitives");
}
