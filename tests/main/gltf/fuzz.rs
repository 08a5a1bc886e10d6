//! Damages models that use every feature. The loader must refuse the result or return a sound scene.
//!
//! `SAMPLESCOPE_FUZZ_ROUNDS` raises the number of seeds.

use fastrand::Rng;
use glam::Vec3;
use samplescope::error::BadInput;
use samplescope::scene::{Scene, Topology};
use serde_json::{Value, json};

use super::model::{F32, Model, U8, U16, data_uri, load, png};
use super::{compression, images, instancing};

fn everything() -> Model {
    let positions = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.5], [2.0, 0.0, 1.0]];
    let map =
        json!({"index": 0, "texCoord": 0, "extensions": {"KHR_texture_transform": {"rotation": 1, "scale": [1, 2]}}});
    let pbr = json!({"baseColorTexture": map, "baseColorFactor": [1, 1, 1, 1], "roughnessFactor": 0.5});
    let material =
        json!({"pbrMetallicRoughness": pbr, "normalTexture": map, "emissiveFactor": [0, 0, 1], "alphaMode": "MASK"});
    let mut model = Model::of(&positions)
        .indexed(&[0, 1, 2, 2, 1, 3, 3, 1, 4])
        .textured("", material)
        .animated("rotation", "LINEAR", &[0.0, 1.0], &[[0.0, 0.0, 0.0, 1.0], [1.0, 0.0, 0.0, 0.0]])
        .animated("translation", "CUBICSPLINE", &[0.0, 2.0], &[[1.0; 3]; 6]);
    model.attribute("NORMAL", "VEC3", F32, &[[0f32, 0.0, 1.0]; 5]);
    model.attribute("TEXCOORD_0", "VEC2", F32, &positions.map(|[x, y, _]| [x, y]));
    model.attribute("COLOR_0", "VEC4", U8, &[[200u8; 4]; 5])["normalized"] = true.into();
    model.attribute("JOINTS_0", "VEC4", U8, &[[0u8; 4]; 5]);
    model.attribute("WEIGHTS_0", "VEC4", F32, &[[0.25f32; 4]; 5]);
    model.primitive()["mode"] = 4.into();
    let binds = model.accessor("MAT4", F32, &[glam::Mat4::IDENTITY]);
    let (image, indices, values) = (model.view(&png(4, 4)), model.view(&[1u16, 3]), model.view(&[2f32; 6]));
    let sparse =
        json!({"count": 2, "indices": {"bufferView": indices, "componentType": U16}, "values": {"bufferView": values}});
    let light =
        json!({"type": "spot", "range": 5, "intensity": 2, "spot": {"innerConeAngle": 0.1, "outerConeAngle": 0.5}});
    let nodes = json!([
        {"mesh": 0, "children": [1, 2, 3], "scale": [1, 2, 1], "rotation": [0, 0, 0, 1]},
        {"mesh": 0, "skin": 0},
        {"camera": 0, "translation": [0, 0, 5]},
        {"matrix": glam::Mat4::IDENTITY, "extensions": {"KHR_lights_punctual": {"light": 0}}},
    ]);
    let cameras = json!([
        {"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1, "zfar": 50}},
        {"type": "orthographic", "orthographic": {"xmag": 1, "ymag": 1, "znear": 0, "zfar": 50}},
    ]);
    model
        .with("/images", json!([{"bufferView": image}]))
        .with("/samplers", json!([{"minFilter": 9987, "wrapS": 10497}]))
        .with("/textures/0/sampler", json!(0))
        .with("/bufferViews/0/byteStride", json!(12))
        .with("/accessors/0/sparse", sparse)
        .with("/skins", json!([{"joints": [3], "inverseBindMatrices": binds}]))
        .with("/extensions", json!({"KHR_lights_punctual": {"lights": [light]}}))
        .with("/cameras", cameras)
        .with("/nodes", nodes)
}

const EXTREMES: [f64; 14] =
    [0.0, -1.0, 0.5, 1e-45, 1e-20, 1e-9, 1e9, 9e17, 3e38, 1e39, 255.0, 65536.0, 4294967295.0, 5120.0];

fn damage_json(rng: &mut Rng, value: &mut Value) {
    match value {
        Value::Object(object) if !object.is_empty() => {
            let key = rng.choice(object.keys()).unwrap().clone();
            if rng.u8(..12) == 0 { drop(object.remove(&key)) } else { damage_json(rng, &mut object[&key]) }
        }
        Value::Array(items) if !items.is_empty() => match (rng.u8(..16), rng.usize(..items.len())) {
            (0, index) => drop(items.remove(index)),
            (1, index) => items.push(items[index].clone()),
            (_, index) => damage_json(rng, &mut items[index]),
        },
        Value::String(_) => {
            *value = rng.choice(["SCALAR", "VEC3", "MAT4", "STEP", "scale", "point", "BLEND", ""]).into()
        }
        _ if rng.bool() => *value = rng.choice(EXTREMES).into(),
        _ => {
            *value =
                rng.choice([rng.clone().u64(..16), 1, u64::MAX, value.as_u64().unwrap_or(0).wrapping_add(1)]).into()
        }
    }
}

fn damaged(rng: &mut Rng, mut model: Model) -> Vec<u8> {
    for _ in 0..rng.u8(..4) {
        damage_json(rng, &mut model.json);
    }
    for _ in 0..rng.u8(..3) {
        let at = rng.usize(..model.binary.len() / 4) * 4;
        let extreme = (rng.choice(EXTREMES).unwrap() as f32).to_bits();
        let word = [extreme, extreme, f32::NAN.to_bits(), rng.u32(..6), rng.u32(..)][rng.usize(..5)];
        model.binary[at..at + 4].copy_from_slice(&word.to_le_bytes());
    }
    let mut bytes = model.glb();
    if rng.u8(..8) == 0 {
        let reach = if rng.bool() { 20 } else { bytes.len() };
        bytes[rng.usize(..reach)] = rng.u8(..);
    }
    bytes
}

fn assert_sound(scene: &Scene) {
    for mesh in &scene.meshes {
        let corners = [Topology::Points, Topology::Lines, Topology::Triangles]
            .iter()
            .position(|&it| it == mesh.topology)
            .unwrap()
            + 1;
        assert!(!mesh.indices.is_empty() && mesh.indices.len().is_multiple_of(corners));
        assert!(mesh.indices.iter().all(|&index| (index as usize) < mesh.vertices.len()));
        assert!(bytemuck::cast_slice::<_, f32>(&mesh.vertices).iter().all(|number| number.is_finite()));
        assert!(mesh.vertices.iter().all(|vertex| Vec3::from(vertex.normal).is_normalized()));
        let material = &scene.materials[mesh.material];
        assert!(material.base_color.is_finite() && material.emissive.is_finite());
        assert!(material.textures().iter().flatten().all(|map| map.texture < scene.textures.len() && map.uv_set < 2));
    }
    for time in [0.0, 0.7, 1.9] {
        let pose = scene.pose(time);
        assert!(pose.transforms.iter().all(|transform| transform.is_finite()));
        assert!(
            pose.lights
                .iter()
                .all(|light| light.position.is_finite() && light.direction.is_normalized() && light.range > 0.0)
        );
        assert!(
            pose.camera.transform.inverse().is_finite() && pose.camera.view_to_clip(1.5).is_finite(),
            "{:?}",
            pose.camera
        );
    }
}

/// Loads what `damage` makes of each seed.
fn fuzz(usual_rounds: u64, damage: impl Fn(&mut Rng) -> Vec<u8>) {
    let rounds = std::env::var("SAMPLESCOPE_FUZZ_ROUNDS").map_or(usual_rounds, |rounds| rounds.parse().unwrap());
    let mut refused = 0;
    for seed in 0..rounds {
        let bytes = damage(&mut Rng::with_seed(seed));
        let outcome = std::panic::catch_unwind(|| load(&bytes).map(|scene| assert_sound(&scene)));
        if let Err(error) = outcome.unwrap_or_else(|_| panic!("seed {seed}")) {
            assert!(error.is::<BadInput>(), "seed {seed}: {error}");
            refused += 1;
        }
    }
    assert!((rounds / 10..rounds * 9 / 10).contains(&refused), "{refused} of {rounds} were refused");
}

/// Changes a few bytes of compressed data, or fills a run of them with zeros or ones.
fn damage_stream(rng: &mut Rng, bytes: &mut [u8]) {
    for _ in 0..rng.u8(1..4) {
        let at = rng.usize(..bytes.len());
        match rng.u8(..4) {
            0 => bytes[at] = rng.u8(..),
            1 => bytes[at..].iter_mut().take(rng.usize(1..=8)).for_each(|byte| *byte = [0, 255][at % 2]),
            _ => bytes[at] ^= 1 << rng.u8(..8),
        }
    }
}

#[test]
fn damaged_files_are_refused_or_sound() {
    let model = everything();
    assert_sound(&model.load());
    fuzz(2000, |rng| damaged(rng, model.clone()));
}

#[test]
fn damaged_instances_and_converted_materials_are_refused_or_sound() {
    let map = json!({"index": 0, "texCoord": 2});
    let glass = json!({"transmissionFactor": 0.9, "transmissionTexture": map});
    let glossy = json!({
        "diffuseFactor": [1, 0.5, 1, 1], "specularFactor": [0.5, 1, 0], "glossinessFactor": 0.5, "diffuseTexture": map,
    });
    let extensions = [("KHR_materials_transmission", glass), ("KHR_materials_pbrSpecularGlossiness", glossy)];
    let models = extensions.map(|(name, extension)| {
        let pbr = json!({"baseColorFactor": [1, 0.5, 0.2, 1], "metallicFactor": 0.1});
        let volume = json!({"thicknessFactor": 1, "attenuationDistance": 2, "attenuationColor": [1, 0.5, 0]});
        let extensions = json!({name: extension, "KHR_materials_volume": volume});
        let material = json!({"pbrMetallicRoughness": pbr, "emissiveFactor": [1, 0, 0], "extensions": extensions});
        instancing::three_copies().textured(&data_uri(&png(2, 2)), material)
    });
    fuzz(1000, |rng| {
        let model = models[rng.usize(..2)].clone();
        damaged(rng, model)
    });
}

#[test]
fn damaged_compressed_geometry_is_refused_or_sound() {
    let models = compression::SADDLES.map(Model::from_glb);
    fuzz(2000, |rng| {
        let mut model = models[rng.usize(..models.len())].clone();
        if rng.bool() {
            return damaged(rng, model);
        }
        damage_stream(rng, &mut model.binary);
        model.glb()
    });
}

#[test]
fn damaged_images_are_refused_or_sound() {
    let files = images::files();
    fuzz(2000, |rng| {
        let mut bytes = files[rng.usize(..files.len())].1.clone();
        damage_stream(rng, &mut bytes);
        images::showing(&bytes).glb()
    });
}
