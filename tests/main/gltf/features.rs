//! What valid files turn into.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2};
use std::fs;

use glam::{Mat4, Vec2, Vec3, vec2, vec3};
use parking_lot::Mutex;
use samplescope::scene::{Alpha, LightKind, Projection, Sampler, Scene, Shading, Topology, Wrap, gltf};
use serde_json::json;

use super::model::{F32, I16, Model, U8, U16, data_uri, load, png};

/// The positions of the first mesh's corners, in the order drawn.
fn corners(scene: &Scene) -> Vec<[f32; 3]> {
    scene.meshes[0].indices.iter().map(|&index| scene.meshes[0].vertices[index as usize].position).collect()
}

fn placed(scene: &Scene, time: f32, point: Vec3) -> Vec3 {
    scene.pose(time).transforms[0].transform_point3(point)
}

fn assert_near(actual: Vec3, expected: Vec3) {
    assert!(actual.abs_diff_eq(expected, 1e-5), "{actual} is not {expected}");
}

#[test]
fn external_files_load_however_they_were_named_and_saved() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("my модели");
    fs::create_dir_all(folder.join("maps")).unwrap();
    let material = json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}});
    let model =
        Model::triangle().with("/buffers/0/uri", json!("a%20b%20%C3%A9.bin")).textured("maps\\色.png", material);
    fs::write(folder.join("a b é.bin"), &model.binary).unwrap();
    fs::write(folder.join("maps/色.png"), png(3, 2)).unwrap();
    let path = folder.join("MODEL.GLTF");
    fs::write(&path, format!("\u{feff}{:#}\n", model.json).replace('\n', "\r\n")).unwrap();

    let shares = Mutex::new(Vec::new());
    let scene = gltf::load(&path, &|share| shares.lock().push(share)).unwrap();
    assert!(gltf::is_model(&path));
    assert_eq!(corners(&scene), [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
    assert_eq!((scene.textures[0].image.dimensions(), scene.textures[0].image[(2, 1)].0), ((3, 2), [10, 20, 30, 40]));
    let shares = shares.into_inner();
    assert!(shares.len() > 4 && shares.is_sorted() && shares.last() == Some(&1.0), "{shares:?}");
}

#[test]
fn names_may_differ_in_letter_case_and_unicode_form() {
    let folder = tempfile::tempdir().unwrap();
    let material = json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}});
    let model =
        Model::triangle().with("/buffers/0/uri", json!("cafe\u{301}.BIN")).textured("maps/ЩИТ%C3%A9.png", material);
    let write = |name: &str, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
    let load = || gltf::load(&folder.path().join("model.gltf"), &|_| {});
    fs::create_dir(folder.path().join("Maps")).unwrap();
    write("model.gltf", model.json.to_string().as_bytes());
    write("Caf\u{e9}.bin", &model.binary);
    write("Maps/щитe\u{301}.PNG", &png(3, 2));
    assert_eq!(load().unwrap().textures[0].image.width(), 3);

    if cfg!(target_os = "linux") {
        write("Maps/Щит\u{e9}.png", &png(4, 2));
        let message = load().unwrap_err().to_string();
        assert!(message.contains("could be Щит\u{e9}.png or щитe\u{301}.PNG"), "{message}");
        write("Maps/ЩИТ\u{e9}.png", &png(5, 2));
        assert_eq!(load().unwrap().textures[0].image.width(), 5);
    }
}

#[test]
fn valid_files_that_trip_the_schema_still_load() {
    let model = Model::triangle();
    let uri = data_uri(&model.binary);
    let pointer = json!({"sampler": 0, "target": {"path": "pointer"}});
    let model = model
        .with("/buffers/0/uri", uri.into())
        .with("/accessors/0/count", json!(3.0))
        .with("/nodes/0/extras", json!("text"))
        .with("/scenes", json!([{"nodes": [0]}, {}]))
        .with("/animations", json!([{"channels": [pointer], "samplers": []}]))
        .with("/extensionsUsed", json!(["KHR_animation_pointer", "KHR_materials_unlit"]));
    let scene = load(model.json.to_string().as_bytes()).unwrap();
    assert_eq!(scene.triangles(), 1);
    assert_eq!(scene.notes, ["Ignored optional extensions: KHR_animation_pointer."]);
}

#[test]
fn every_primitive_mode_is_unrolled() {
    let expected: [(Topology, &[u8]); 7] = [
        (Topology::Points, &[0, 1, 2, 3, 4]),
        (Topology::Lines, &[0, 1, 2, 3]),
        (Topology::Lines, &[0, 1, 1, 2, 2, 3, 3, 4, 4, 0]),
        (Topology::Lines, &[0, 1, 1, 2, 2, 3, 3, 4]),
        (Topology::Triangles, &[0, 1, 2]),
        (Topology::Triangles, &[0, 1, 2, 1, 3, 2, 2, 3, 4]),
        (Topology::Triangles, &[1, 2, 0, 2, 3, 0, 3, 4, 0]),
    ];
    for (mode, (topology, order)) in expected.into_iter().enumerate() {
        let scene = Model::of(&[0.0, 1.0, 2.0, 3.0, 4.0].map(|x| [x, x * x, 0.0]))
            .with("/meshes/0/primitives/0/mode", mode.into())
            .load();
        assert_eq!(scene.meshes[0].topology, topology);
        assert_eq!(corners(&scene).iter().map(|corner| corner[0] as u8).collect::<Vec<_>>(), order, "mode {mode}");
        assert_eq!(
            scene.materials[scene.meshes[0].material].shading == Shading::Unlit,
            topology != Topology::Triangles
        );
    }
}

#[test]
fn accessors_may_be_strided_normalised_and_sparse() {
    let mut model = Model::triangle();
    model.attribute("COLOR_0", "VEC3", U8, &[[255u8, 51, 0, 9], [0, 0, 102, 9], [0; 4]])["normalized"] = true.into();
    model.json["bufferViews"][1]["byteStride"] = 4.into();
    model.attribute("TEXCOORD_1", "VEC2", I16, &[[-32768i16, 32767]; 3])["normalized"] = true.into();
    let (indices, values) = (model.view(&[1u16]), model.view(&[7f32, 8.0, 9.0]));
    let sparse =
        json!({"count": 1, "indices": {"bufferView": indices, "componentType": U16}, "values": {"bufferView": values}});
    let model = model.with("/accessors/0/sparse", sparse);

    let scene = model.load();
    let vertices = &scene.meshes[0].vertices;
    assert_eq!([vertices[0].color, vertices[1].color], [[1.0, 0.2, 0.0, 1.0], [0.0, 0.0, 0.4, 1.0]]);
    assert_eq!(vertices[2].uv, [[0.0, 0.0], [-1.0, 1.0]]);
    assert_eq!(corners(&scene), [[0.0; 3], [7.0, 8.0, 9.0], [0.0, 1.0, 0.0]]);
    assert_eq!(
        corners(&model.with("/accessors/0/bufferView", json!(null)).load()),
        [[0.0; 3], [7.0, 8.0, 9.0], [0.0; 3]]
    );
}

#[test]
fn a_primitive_keeps_only_the_shared_vertices_that_it_uses() {
    let positions: Vec<_> = (0..1000).map(|x| [x as f32, (x % 2) as f32, 0.0]).collect();
    let scene = Model::of(&positions).indexed(&[999, 0, 500]).load();
    assert_eq!((scene.meshes[0].vertices.len(), corners(&scene)[0]), (3, [999.0, 1.0, 0.0]));
}

#[test]
fn missing_normals_are_flat_at_any_scale() {
    for scale in [1e-12, 1.0, 1e12] {
        let positions = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z].map(|corner| (corner * scale).to_array());
        let mesh = &Model::of(&positions).indexed(&[0, 1, 2, 0, 2, 3]).load().meshes[0];
        let normals: Vec<_> =
            mesh.indices.iter().map(|&index| Vec3::from(mesh.vertices[index as usize].normal)).collect();
        assert_eq!(normals, [[Vec3::Z; 3], [Vec3::X; 3]].concat());
    }
}

#[test]
fn tangents_follow_the_normal_maps_own_uv_set() {
    // u runs along +y. The image's top is towards −x in the first set, and towards +x in the second.
    for (set, sign) in [(0, 1.0), (1, -1.0)] {
        let mut model =
            Model::triangle().textured(&data_uri(&png(1, 1)), json!({"normalTexture": {"index": 0, "texCoord": set}}));
        model.attribute("TEXCOORD_0", "VEC2", F32, &[[0f32, 0.0], [0.0, 1.0], [1.0, 0.0]]);
        model.attribute("TEXCOORD_1", "VEC2", F32, &[[0f32, 1.0], [0.0, 0.0], [1.0, 1.0]]);
        assert_eq!(model.load().meshes[0].vertices[0].tangent, [0.0, 1.0, 0.0, sign]);
    }
}

#[test]
fn materials_keep_their_factors_samplers_and_transforms() {
    let transform =
        json!({"KHR_texture_transform": {"offset": [1, 0], "rotation": FRAC_PI_2, "scale": [2, 2], "texCoord": 1}});
    let material = json!({
        "pbrMetallicRoughness": {"baseColorFactor": [0.5, 1, 0, 1], "roughnessFactor": 0.25, "baseColorTexture": {"index": 0}},
        "occlusionTexture": {"index": 0, "strength": 0.5, "extensions": transform},
        "emissiveFactor": [1, 0.5, 0],
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}},
        "alphaMode": "MASK",
        "doubleSided": true,
    });
    let scene = Model::triangle()
        .textured(&data_uri(&png(1, 1)), material)
        .with("/textures/0/sampler", json!(0))
        .with("/samplers", json!([{"magFilter": 9728, "minFilter": 9985, "wrapS": 33071, "wrapT": 33648}]))
        .load();
    let material = &scene.materials[scene.meshes[0].material];
    assert_eq!((material.base_color.x, material.roughness, material.emissive), (0.5, 0.25, vec3(4.0, 2.0, 0.0)));
    assert_eq!((material.alpha, material.double_sided, scene.textures.len()), (Alpha::Mask(0.5), true, 1));
    let map = material.occlusion_texture.unwrap();
    assert_eq!(
        map.sampler,
        Sampler { nearest_mag: true, nearest_mip: true, wrap: [Wrap::Clamp, Wrap::Mirror], ..Sampler::default() }
    );
    assert!(map.uv_set == 1 && map.transform.transform_point2(Vec2::X).abs_diff_eq(vec2(1.0, -2.0), 1e-6));
}

#[test]
fn a_deep_hierarchy_listed_children_first_places_shared_meshes() {
    let depth = 30_000;
    let mut nodes = vec![json!({"mesh": 0, "scale": [-1, 1, 1]})];
    nodes.extend((0..depth).map(|child| json!({"children": [child], "translation": [1, 0, 0]})));
    nodes.extend([json!({"mesh": 0}), json!({"mesh": 0, "name": "not in the scene"})]);
    let scene =
        Model::triangle().with("/nodes", nodes.into()).with("/scenes/0/nodes", json!([depth, depth + 1])).load();
    assert_eq!((scene.meshes.len(), scene.instances.len()), (1, 2));
    assert_eq!(placed(&scene, 0.0, Vec3::X), Vec3::X * 29_999.0);
}

#[test]
fn keyframes_interpolate_hold_and_loop() {
    let keys = [[2.0, 0.0, 0.0], [6.0, 0.0, 0.0]];
    let x = |model: Model, times: [f32; 3]| times.map(|time| placed(&model.load(), time, Vec3::ZERO).x);
    assert_eq!(
        x(Model::triangle().animated("translation", "LINEAR", &[1.0, 3.0], &keys), [0.5, 1.5, 5.0]),
        [2.0, 3.0, 4.0]
    );
    assert_eq!(x(Model::triangle().animated("translation", "STEP", &[1.0, 3.0], &keys), [0.5, 2.9, 3.0]), [2.0; 3]);
    // These are the values and slopes of t³ at 0 and 2.
    let cubic = [9.0, 0.0, 0.0, 12.0, 8.0, 9.0].map(|x| [x, 0.0, 0.0]);
    assert_eq!(
        x(Model::triangle().animated("translation", "CUBICSPLINE", &[0.0, 2.0], &cubic), [0.5, 1.0, 1.5]),
        [0.125, 1.0, 3.375]
    );

    // A quarter turn, written the long way round; the node's own scale stays.
    let turn = [[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, -FRAC_1_SQRT_2, -FRAC_1_SQRT_2]];
    let scene = Model::triangle()
        .with("/nodes/0/scale", json!([2, 2, 2]))
        .animated("rotation", "LINEAR", &[0.0, 3.0], &turn)
        .load();
    assert_near(placed(&scene, 1.0, Vec3::X), vec3(3f32.sqrt(), 1.0, 0.0));
}

#[test]
fn rival_animations_give_way_to_the_first() {
    let scene = Model::triangle()
        .animated("translation", "STEP", &[1.0], &[[1.0, 0.0, 0.0]])
        .animated("translation", "STEP", &[9.0], &[[5.0, 0.0, 0.0]])
        .animated("scale", "STEP", &[2.0], &[[3.0; 3]])
        .load();
    assert_eq!((placed(&scene, 0.0, Vec3::Y), scene.period, scene.notes.len()), (vec3(1.0, 3.0, 0.0), 2.0, 1));
}

#[test]
fn a_skin_stands_where_its_joints_rest() {
    let mut model = Model::triangle();
    model.attribute("JOINTS_0", "VEC4", U8, &[[0u8, 1, 0, 0]; 3]);
    model.attribute("WEIGHTS_0", "VEC4", F32, &[[0.75f32, 0.25, 0.0, 0.0]; 3]);
    let binds = model.accessor("MAT4", F32, &[Mat4::from_translation(Vec3::Z * 4.0), Mat4::IDENTITY]);
    let scene = model
        .with("/nodes", json!([{"mesh": 0, "skin": 0, "translation": [50, 0, 0]}, {}, {"translation": [0, 8, 0]}]))
        .with("/skins", json!([{"joints": [1, 2], "inverseBindMatrices": binds}]))
        .with("/meshes/0/primitives/0/targets", json!([{"POSITION": 0}]))
        .load();
    assert_near(placed(&scene, 0.0, corners(&scene)[1].into()), vec3(1.0, 2.0, 3.0));
    assert_eq!(scene.notes, ["Morphed meshes appear in their rest pose.", "Skinned meshes appear in their rest pose."]);
}

#[test]
fn the_first_camera_and_the_lights_are_the_files_own() {
    let spot = json!({"type": "spot", "intensity": 3, "color": [1, 0.5, 0], "spot": {"outerConeAngle": 0.5}});
    let lamp = json!({"camera": 1, "rotation": [-FRAC_1_SQRT_2, 0, 0, FRAC_1_SQRT_2], "extensions": {"KHR_lights_punctual": {"light": 0}}});
    let cameras = json!([
        {"type": "orthographic", "orthographic": {"xmag": 2, "ymag": 1, "znear": 0, "zfar": 9}},
        {"type": "perspective", "perspective": {"yfov": 1, "znear": 1}},
    ]);
    let scene = Model::triangle()
        .with(
            "/nodes",
            json!([{"mesh": 0, "children": [1, 2]}, lamp, {"camera": 0, "translation": [0, 0, 5], "scale": [3, 3, 3]}]),
        )
        .with("/cameras", cameras)
        .with("/extensions", json!({"KHR_lights_punctual": {"lights": [spot]}}))
        .load();
    let pose = scene.pose(0.0);
    assert_eq!(pose.camera.projection, Projection::Orthographic { half_size: vec2(2.0, 1.0) });
    assert_eq!((pose.camera.transform, pose.camera.focus), (Mat4::from_translation(Vec3::Z * 5.0), 5.0));
    let [light] = pose.lights[..] else { panic!("{:?}", pose.lights) };
    assert_eq!(
        (light.kind, light.color, light.range),
        (LightKind::Spot { inner: 0.0, outer: 0.5 }, vec3(3.0, 1.5, 0.0), f32::INFINITY)
    );
    assert_near(light.direction, Vec3::NEG_Y);
    assert_eq!((scene.background, scene.tone_mapped), (Vec3::ZERO, false));
}

#[test]
fn a_model_without_a_camera_fills_the_picture_at_any_scale() {
    for scale in [1e-9, 1e-3, 1.0, 1e9] {
        let positions = [vec3(20.0, 0.0, 0.0), vec3(21.0, 0.0, 0.0), vec3(20.0, 1.0, 0.0)].map(|corner| corner * scale);
        let pose = Model::of(&positions.map(Vec3::into)).load().pose(0.0);
        let seen = positions
            .map(|corner| (pose.camera.view_to_clip(1.0) * pose.camera.transform.inverse()).project_point3(corner));
        assert!(seen.iter().all(|it| it.abs().max_element() < 1.0 && it.z > 0.0), "{scale}: {seen:?}");
        assert!(seen[0].y - seen[2].y > 1.2 && pose.camera.far < 3.0 * pose.camera.near, "{scale}: {seen:?}");
        assert!(pose.lights.iter().any(|light| light.direction.z < 0.0));
    }
}
