//! What bad files are told.

use samplescope::error::BadInput;
use serde_json::json;

use super::model::{F32, Model, data_uri, load, png};

#[track_caller]
pub fn assert_refused(bytes: &[u8], cause: &str) {
    let Err(error) = load(bytes) else { panic!("it loaded, despite: {cause}") };
    let BadInput(message) = error.downcast().unwrap();
    assert!(message.contains("model.glb") && message.contains(cause), "{message}");
    assert!(!message.contains(char::is_control) && message.len() < 4000, "{message:?}");
}

#[test]
fn files_that_are_not_whole_gltf_2() {
    assert_refused(b"", "empty");
    assert_refused(b"solid teapot", "neither GLB nor valid JSON");
    assert_refused(b"version https://git-lfs.github.com/spec/v1", "git lfs pull");
    assert_refused(br#"{"asset": {"version": "1.0"}, "nodes": {}}"#, "glTF 1.0");
    assert_refused(b"{\"asset\": {\"version\": \"2.0\"},\n\"nodes\": 7}", "line 2");
    assert_refused(&[b'['; 100_000], "valid JSON");
    let whole = Model::triangle().glb();
    (4..whole.len()).for_each(|length| assert_refused(&whole[..length], "truncated"));
}

#[test]
fn each_fault_is_named() {
    let faults = [
        ("/extensionsRequired", json!(["KHR_gaussian_splatting"]), "requires KHR_gaussian_splatting"),
        ("/extensionsRequired", json!(["\u{1b}[2J".repeat(9000)]), "requires"),
        ("/buffers/0/uri", json!("gone.bin"), "buffer 0: cannot read gone.bin"),
        ("/buffers/0/uri", json!("."), "not a regular file"),
        ("/buffers/0/uri", json!("https://example.invalid/a.bin"), "network"),
        ("/buffers/0/uri", json!("%5C%5Cexample.invalid/a.bin"), "network"),
        ("/buffers/0/uri", json!("data:;base64,@@@@"), "base64"),
        ("/buffers/0/byteLength", json!(40), "36 of 40 bytes"),
        ("/buffers/0/byteLength", json!(u64::MAX), "the limit is"),
        ("/bufferViews/0/byteOffset", json!(u64::MAX), "past the end of buffer 0"),
        ("/bufferViews/0/byteStride", json!(4), "overlap"),
        ("/accessors/0/count", json!(4_000_000_000u64), "count of 4000000000 runs past"),
        ("/accessors/0/type", json!("VEC2"), "POSITION"),
        ("/accessors/0/componentType", json!(1), "componentType"),
        ("/accessors", json!([{"type": "VEC3", "componentType": F32, "count": 90_000_000}]), "the limit is 1000000"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(9), "accessor 9 is out of range"),
        ("/meshes/0/primitives/0/material", json!(0), "material 0 is out of range"),
        ("/meshes/0/primitives/0/mode", json!(7), "mode"),
        ("/nodes/0/mesh", json!(1), "mesh 1 is out of range"),
        ("/nodes/0/children", json!([0]), "cycle"),
        ("/nodes", json!([{"mesh": 0, "children": [1]}, {"children": [2]}, {"children": [1]}]), "cycle"),
        ("/nodes/0/scale", json!([1e39, 1, 1]), "node 0"),
        ("/nodes", json!([{"scale": [1e15, 1, 1], "children": [1]}, {"scale": [1e15, 1, 1], "mesh": 0}]), "transforms"),
        ("/scene", json!(3), "scene 3 is out of range"),
        ("/nodes", json!([{}]), "nothing to draw"),
    ];
    for (pointer, value, cause) in faults {
        assert_refused(&Model::triangle().with(pointer, value).glb(), cause);
    }
}

#[test]
fn bad_data_is_named() {
    assert_refused(&Model::triangle().indexed(&[0, 1, 3]).glb(), "index 3 is out of range: there are 3 vertices");
    for bad in [f32::NAN, f32::INFINITY] {
        assert_refused(&Model::of(&[[0.0; 3], [1.0; 3], [0.0, bad, 0.0]]).glb(), "vertex 2");
    }
    let mut short = Model::triangle();
    short.attribute("NORMAL", "VEC3", F32, &[[0f32, 0.0, 1.0]]);
    assert_refused(&short.glb(), "NORMAL has 1 elements for 3 positions");
    assert_refused(&Model::triangle().animated("scale", "LINEAR", &[1.0, 0.0], &[[1.0; 3]; 2]).glb(), "out of order");
    assert_refused(
        &Model::triangle().animated("scale", "CUBICSPLINE", &[0.0, 1.0], &[[1.0; 3]; 2]).glb(),
        "2 values for 2",
    );
    let lens = json!([{"type": "perspective", "perspective": {"yfov": 1, "znear": 2, "zfar": 1}}]);
    assert_refused(
        &Model::triangle().with("/nodes/0/camera", json!(0)).with("/cameras", lens).glb(),
        "camera 0: its zfar",
    );
}

#[test]
fn geometry_without_data_is_refused_rather_than_drawn_black() {
    let blank = Model::triangle().with("/accessors/0/bufferView", json!(null));
    assert_refused(&blank.glb(), "mesh 0, primitive 0: its geometry has no data");
    let packed = blank.with("/meshes/0/primitives/0/extensions", json!({"ACME_packing": {}}));
    assert_refused(&packed.glb(), "no data outside ACME_packing");
    let unindexed = Model::triangle().indexed(&[0, 1, 2]).with("/accessors/1/bufferView", json!(null));
    assert_refused(&unindexed.glb(), "its geometry has no data");
}

#[test]
fn bad_images_are_named() {
    let whole = png(64, 64);
    let images = [
        ("gone.png".to_owned(), "image 0 (gone.png)"),
        ("http://example.invalid/a.png".to_owned(), "network"),
        (data_uri(b"GIF89a"), "not PNG, JPEG, WebP or KTX2"),
        (data_uri(&whole[..whole.len() / 2]), "damaged"),
        (data_uri(&png(16_385, 1)), "16385 texels on a side"),
    ];
    for (uri, cause) in images {
        assert_refused(&Model::triangle().textured(&uri, json!({"emissiveTexture": {"index": 0}})).glb(), cause);
    }
}

#[test]
fn a_small_file_cannot_multiply_itself_past_the_limits() {
    let mut model = Model::triangle().indexed(&[0; 300_000]);
    let primitives = vec![model.primitive().clone(); 2000];
    assert_refused(&model.clone().with("/meshes/0/primitives", primitives.into()).glb(), "200000000 triangles");
    let nodes = vec![json!({"mesh": 0}); 20_000];
    assert_refused(
        &model.with("/nodes", nodes.into()).with("/scenes/0/nodes", (0..20_000).collect()).glb(),
        "every instance",
    );
}
