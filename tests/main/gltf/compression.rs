//! Draco and meshopt.
//!
//! Each file holds the saddle z = xy/8 on a grid of 5×5 points, with normals, the UVs (x, y)/4 and the colours
//! (60x, 60y, 255)/255. Google's Draco 1.5.9 encoded two, by edgebreaker and sequentially. gltfpack 1.3 made the others,
//! with `-cc -kv -vtf` and `-cz -ce khr -kv -vpf -vtf`.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Vec2, Vec3, Vec4, vec3};
use samplescope::scene::Scene;
use serde_json::json;

use super::model::{F32, I16, Model, U32};
use super::refusals::assert_refused;

pub const SADDLES: [&[u8]; 4] = [
    include_bytes!("files/draco.glb"),
    include_bytes!("files/draco-sequential.glb"),
    include_bytes!("files/meshopt-ext.glb"),
    include_bytes!("files/meshopt-khr.glb"),
];
const DRACO: &str = "/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression";
const MESHOPT: &str = "/bufferViews/0/extensions/EXT_meshopt_compression";

fn assert_is_saddle(scene: &Scene) {
    let (mesh, transform) = (&scene.meshes[0], scene.pose(0.0).transforms[0]);
    let place = |index: u32| transform.transform_point3(mesh.vertices[index as usize].position.into());
    assert_eq!((mesh.vertices.len(), scene.triangles(), scene.notes.len()), (25, 32, 0));
    for (index, vertex) in (0..).zip(&mesh.vertices) {
        let Vec3 { x, y, .. } = place(index).round();
        assert!(place(index).abs_diff_eq(vec3(x, y, x * y / 8.0), 1e-3), "{vertex:?}");
        assert!(vec3(-y, -x, 8.0).normalize().abs_diff_eq(vertex.normal.into(), 0.02), "{vertex:?}");
        assert!((Vec2::new(x, y) / 4.0).abs_diff_eq(vertex.uv[0].into(), 1e-3), "{vertex:?}");
        assert!((Vec4::new(60.0 * x, 60.0 * y, 255.0, 255.0) / 255.0).abs_diff_eq(vertex.color.into(), 0.01));
    }
    for [a, b, c] in mesh.indices.as_chunks().0.iter().map(|corners| corners.map(place)) {
        assert!(((b - a).cross(c - a).z - 1.0).abs() < 0.01, "{a} {b} {c} is not half a cell, facing up");
    }
}

#[test]
fn what_real_encoders_wrote_is_the_saddle() {
    SADDLES.iter().for_each(|file| assert_is_saddle(&Model::from_glb(file).load()));
}

#[test]
fn draco_is_decoded_unless_there_is_an_uncompressed_copy() {
    let mut model = Model::from_glb(SADDLES[0]).with("/extensionsRequired", json!([]));
    assert_is_saddle(&model.load());
    *model.primitive() = json!({"attributes": {}, "extensions": model.primitive()["extensions"]});
    model.attribute("POSITION", "VEC3", F32, &[Vec3::X, Vec3::Y, Vec3::Z]);
    assert_eq!(model.load().triangles(), 1);
}

#[test]
fn draco_in_a_mesh_that_is_not_shown_does_not_matter() {
    let mut model = Model::from_glb(SADDLES[0]);
    let mesh = model.json["meshes"][0].clone();
    model.push("meshes", mesh);
    let model = model.with(&format!("{DRACO}/bufferView"), json!(9)).with("/nodes/0/mesh", json!(1));
    assert_is_saddle(&model.load());
}

#[test]
fn meshopt_index_sequences_and_quaternions() {
    let mut model = Model::triangle().animated("rotation", "STEP", &[0.0], &[[0.0; 4]]);
    let mut compress = |bytes: Vec<u8>, mode: &str, filter: &str, count: usize, stride: usize| {
        let view = model.view(&bytes);
        let mut extension = model.json["bufferViews"][view].take();
        (extension["mode"], extension["filter"]) = (mode.into(), filter.into());
        (extension["count"], extension["byteStride"]) = (count.into(), stride.into());
        model.json["bufferViews"][view] =
            json!({"buffer": 1, "byteLength": count * stride, "extensions": {"EXT_meshopt_compression": extension}});
        view
    };
    let indices = compress(meshopt::encode_index_sequence(&[2, 0, 1], 3).unwrap(), "INDICES", "NONE", 3, 4);
    let turn = meshopt::encode_filter_quat(&[[0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2]], 16);
    let turn = compress(meshopt::encode_vertex_buffer(&turn).unwrap(), "ATTRIBUTES", "QUATERNION", 1, 8);
    model.json["accessors"][2] =
        json!({"bufferView": turn, "type": "VEC4", "componentType": I16, "normalized": true, "count": 1});
    let indices = json!({"bufferView": indices, "type": "SCALAR", "componentType": U32, "count": 3});
    model.primitive()["indices"] = model.push("accessors", indices).into();
    model.push("buffers", json!({"byteLength": 12, "uri": "a fallback that was not shipped.bin"}));

    let scene = model.load();
    assert_eq!(scene.meshes[0].vertices[scene.meshes[0].indices[0] as usize].position, [0.0, 1.0, 0.0]);
    assert!(scene.pose(0.0).transforms[0].transform_point3(Vec3::X).abs_diff_eq(Vec3::Y, 1e-3));
}

#[test]
fn each_fault_is_named() {
    let [draco, _, meshopt, _] = SADDLES.map(Model::from_glb);
    let primitive = &draco.json["meshes"][0]["primitives"][0];
    let [positions, indices] =
        [&primitive["attributes"]["POSITION"], &primitive["indices"]].map(|index| format!("/accessors/{index}/count"));
    let faults = [
        (&draco, "/bufferViews/0/byteLength".to_owned(), json!(60), "mesh 0, primitive 0: its Draco data is damaged"),
        (&draco, format!("{DRACO}/attributes/NORMAL"), json!(9), "Draco attribute 9"),
        (&draco, format!("{DRACO}/attributes"), json!({}), "no data outside KHR_draco_mesh_compression"),
        (&draco, indices.clone(), json!(93), "more than its accessors declare"),
        (&draco, positions.clone(), json!(1), "more than its accessors declare"),
        (&draco, indices, json!(300_000_003), "100000001 triangles"),
        (&draco, positions, json!(100_000_001), "100000001 vertices"),
        (&meshopt, format!("{MESHOPT}/byteLength"), json!(60), "buffer view 0: its meshopt data is damaged"),
        (&meshopt, format!("{MESHOPT}/byteOffset"), json!(400), "past the end of buffer 0"),
        (&meshopt, format!("{MESHOPT}/byteStride"), json!(6), "do not suit"),
        (&meshopt, format!("{MESHOPT}/mode"), json!("TRIANGLES"), "do not suit"),
        (&meshopt, format!("{MESHOPT}/filter"), json!("GAUSSIAN"), "GAUSSIAN"),
        (&meshopt, format!("{MESHOPT}/count"), json!(1 << 30), "the limit is 8589934592"),
    ];
    for (model, pointer, value, cause) in faults {
        assert_refused(&model.clone().with(&pointer, value).glb(), cause);
    }
}
