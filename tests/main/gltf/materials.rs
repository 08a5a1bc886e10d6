//! Specular-glossiness, thin glass, and UV sets past the second.

use glam::{Vec3, Vec4, vec3};
use image::{ImageFormat, Rgba, RgbaImage};
use samplescope::scene::{Alpha, Material, Scene, TextureUse, color};
use serde_json::{Value, json};

use super::model::{F32, Model, data_uri, encoded};
use crate::common::samplescope;

/// A triangle with this material, and a texture of one row for each list of texels.
fn model(material: Value, rows: &[&[[u8; 4]]]) -> Model {
    let image = |row: &&[[u8; 4]]| {
        let image = RgbaImage::from_fn(row.len() as u32, 1, |x, _| Rgba(row[x as usize]));
        json!({"uri": data_uri(&encoded(image, ImageFormat::Png))})
    };
    let textures = (0..rows.len()).map(|source| json!({"source": source})).collect();
    Model::triangle()
        .textured("", material)
        .with("/images", rows.iter().map(image).collect())
        .with("/textures", textures)
}

fn glossy(extension: Value) -> Value {
    // The fallback's texture does not exist, and must not be looked for.
    let fallback = json!({"baseColorTexture": {"index": 9}});
    json!({"pbrMetallicRoughness": fallback, "extensions": {"KHR_materials_pbrSpecularGlossiness": extension}})
}

fn glass(color: [f32; 4], extension: Value) -> Value {
    let pbr = json!({"baseColorFactor": color, "metallicFactor": 0, "roughnessFactor": 0});
    json!({"pbrMetallicRoughness": pbr, "extensions": {"KHR_materials_transmission": extension}})
}

/// What the first material does with light at one column of its textures, as the shaders work it out.
#[derive(Debug)]
struct Response {
    scattered: Vec3,
    reflected: Vec3,
    emitted: Vec3,
    passed: f32,
    roughness: f32,
}

fn response(scene: &Scene, column: u32) -> Response {
    let material = &scene.materials[0];
    let texel = |map: Option<TextureUse>| {
        map.map_or(Vec4::ONE, |map| Vec4::from(scene.textures[map.texture].image[(column, 0)].0.map(f32::from)) / 255.0)
    };
    let linear = |texel: Vec4| texel.truncate().map(color::to_linear).extend(texel.w);
    let (base, factors) =
        (material.base_color * linear(texel(material.base_texture)), texel(material.metallic_roughness_texture));
    let (metallic, opacity) =
        (material.metallic * factors.z, if material.alpha == Alpha::Blend { base.w } else { 1.0 });
    Response {
        scattered: opacity * 0.96 * base.truncate() * (1.0 - metallic),
        reflected: opacity * Vec3::splat(0.04).lerp(base.truncate(), metallic),
        emitted: opacity * material.emissive * linear(texel(material.emissive_texture)).truncate(),
        passed: 1.0 - opacity,
        roughness: material.roughness * factors.y,
    }
}

#[track_caller]
fn assert_near(actual: Vec3, expected: Vec3) {
    assert!(actual.abs_diff_eq(expected, 0.01), "{actual} is not {expected}");
}

#[test]
fn specular_glossiness_recovers_any_metallic_roughness_material() {
    let mut rng = fastrand::Rng::with_seed(1);
    for round in 0..60 {
        let base = Vec3::splat(0.2) + 0.8 * vec3(rng.f32(), rng.f32(), rng.f32());
        let (metallic, roughness) = ([0.0, 1.0, rng.f32()][round % 3], rng.f32());
        let specular = Vec3::splat(0.04).lerp(base, metallic);
        let diffuse = 0.96 * base * (1.0 - metallic) / (1.0 - specular.max_element());
        let factors = json!({"diffuseFactor": diffuse.extend(0.5), "specularFactor": specular, "glossinessFactor": 1.0 - roughness});
        let material = model(glossy(factors), &[]).load().materials.swap_remove(0);
        assert_near(material.base_color.truncate(), base);
        assert_near(vec3(material.metallic, material.roughness, material.base_color.w), vec3(metallic, roughness, 0.5));
    }
}

#[test]
fn specular_glossiness_textures_are_converted_texel_by_texel() {
    let maps =
        json!({"diffuseTexture": {"index": 0}, "specularGlossinessTexture": {"index": 1}, "glossinessFactor": 0.5});
    let mut model = model(glossy(maps), &[&[[188, 0, 0, 255], [0, 0, 0, 255]], &[[56, 56, 56, 0], [255, 188, 0, 255]]]);
    let twin = model.json["materials"][0].clone();
    let twin = model.push("materials", twin);
    model.json["meshes"][0]["primitives"] =
        [0, twin].map(|it| json!({"attributes": {"POSITION": 0}, "material": it})).into();
    let scene = model.load();
    let (paint, gold) = (response(&scene, 0), response(&scene, 1));
    assert_near(paint.scattered, vec3(0.48, 0.0, 0.0));
    assert_near(paint.reflected, Vec3::splat(0.04));
    assert_near(gold.scattered, Vec3::ZERO);
    assert_near(gold.reflected, vec3(1.0, 0.5, 0.0));
    assert_near(vec3(paint.roughness, gold.roughness, 0.0), vec3(1.0, 0.5, 0.0));
    assert_eq!(scene.textures.len(), 2, "the twins share their textures, and the originals are dropped");
}

#[test]
fn clear_glass_keeps_its_reflection_and_its_glow() {
    let mut material = glass([1.0, 1.0, 1.0, 0.0], json!({"transmissionFactor": 1}));
    material["emissiveFactor"] = json!([0.5, 0, 0]);
    let mut model = model(material, &[]);
    model.attribute("COLOR_0", "VEC4", F32, &[[1f32, 1.0, 1.0, 0.0]; 3]);
    let scene = model.load();
    let clear = response(&scene, 0);
    assert_near(Vec3::splat(clear.passed), Vec3::splat(0.96));
    assert_near(clear.reflected, Vec3::splat(0.04));
    assert_near(clear.scattered, Vec3::ZERO);
    assert_near(clear.emitted, vec3(0.5, 0.0, 0.0));
    assert_eq!(scene.meshes[0].vertices[0].color[3], 1.0, "an opaque material ignores alpha");
}

#[test]
fn tinted_glass_keeps_its_hue_and_can_be_seen_through() {
    let tinted = |color| response(&model(glass(color, json!({"transmissionFactor": 1})), &[]).load(), 0);
    let pale = tinted([0.5, 0.7, 0.9, 1.0]);
    assert!((pale.scattered + pale.passed).abs_diff_eq(0.96 * vec3(0.5, 0.7, 0.9), 0.05), "{pale:?}");
    let deep = tinted([1.0, 0.0, 0.0, 1.0]);
    assert!(deep.passed > 0.15 && deep.scattered.x > 0.4 && deep.scattered.y < 0.01, "{deep:?}");
}

#[test]
fn a_volume_tints_its_glass() {
    for (thickness, red) in [(0.0, 1.0), (1.0, 0.8), (2.0, 0.64), (9.0, 0.64)] {
        let mut material = glass([1.0; 4], json!({"transmissionFactor": 1}));
        material["extensions"]["KHR_materials_volume"] =
            json!({"thicknessFactor": thickness, "attenuationDistance": 2, "attenuationColor": [0.64, 1, 1]});
        let tinted = response(&model(material, &[]).load(), 0);
        assert!((tinted.passed - 0.96 * red).abs() < 1e-4, "{thickness}: {tinted:?}");
    }
}

#[test]
fn textures_decide_where_glass_is() {
    let mut material = glass([1.0; 4], json!({"transmissionFactor": 1, "transmissionTexture": {"index": 0}}));
    material["pbrMetallicRoughness"]["baseColorTexture"] = json!({"index": 1});
    (material["alphaMode"], material["emissiveFactor"]) = ("MASK".into(), json!([0, 0.5, 0]));
    let (white, faint) = ([255, 255, 255, 200], [255, 255, 255, 100]);
    let scene = model(material, &[&[[255, 0, 0, 0], [0, 255, 255, 255], [0; 4]], &[white, white, faint]]).load();
    let [pane, frame, hole] = [0, 1, 2].map(|column| response(&scene, column));
    assert_near(vec3(pane.passed, frame.passed, hole.passed), vec3(0.96, 0.0, 1.0));
    assert_near(frame.scattered, Vec3::splat(0.96));
    assert_near(vec3(pane.emitted.y, frame.emitted.y, hole.emitted.y), vec3(0.5, 0.5, 0.0));
}

#[test]
fn what_passes_no_light_stays_opaque() {
    let mut metal = glass([1.0; 4], json!({"transmissionFactor": 1}));
    metal["pbrMetallicRoughness"] = json!({});
    assert_eq!(model(metal, &[]).load().materials[0], Material::default());
    assert_eq!(model(glass([1.0; 4], json!({})), &[]).load().materials[0], Material::dielectric(Vec3::ONE, 0.0));
}

#[test]
fn red_is_seen_through_glass() {
    let red =
        json!({"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}, "extensions": {"KHR_materials_unlit": {}}});
    let mut model = Model::of(&[[-9.0, -9.0, 0.0], [9.0, -9.0, 0.0], [0.0, 9.0, 0.0]])
        .with("/materials", json!([red, glass([1.0; 4], json!({"transmissionFactor": 1}))]))
        .with("/cameras", json!([{"type": "perspective", "perspective": {"yfov": 0.3, "znear": 0.1}}]))
        .with(
            "/nodes",
            json!([{"mesh": 0}, {"mesh": 1, "translation": [0, 0, 1]}, {"camera": 0, "translation": [0, 0, 5]}]),
        )
        .with("/scenes/0/nodes", json!([0, 1, 2]));
    model.json["meshes"] =
        [0, 1].map(|it| json!({"primitives": [{"attributes": {"POSITION": 0}, "material": it}]})).into();
    let folder = tempfile::tempdir().unwrap();
    let [file, picture] = ["model.glb", "picture.png"].map(|name| folder.path().join(name).display().to_string());
    std::fs::write(&file, model.glb()).unwrap();
    for mode in ["msaa4", "area"] {
        let output = samplescope(&["render", &file, "--mode", mode, "--size", "8x8", "--validate", "-o", &picture]);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let [red, green, blue] = image::open(&picture).unwrap().into_rgb8()[(4, 4)].0;
        // The little green and blue are the sky's reflection.
        assert!(red > 245 && (10..40).contains(&green) && (10..40).contains(&blue), "{mode}: {red} {green} {blue}");
    }
}

#[test]
fn a_material_may_use_any_two_uv_sets() {
    let map = |set: u32| json!({"index": 0, "texCoord": set});
    let material = json!({"pbrMetallicRoughness": {"baseColorTexture": map(3)}, "emissiveTexture": map(0)});
    let mut model = model(material, &[&[[0; 4]]]);
    for set in 0..4 {
        model.attribute(&format!("TEXCOORD_{set}"), "VEC2", F32, &[[set as f32; 2]; 3]);
    }
    let scene = model.load();
    let read = |map: Option<TextureUse>| scene.meshes[0].vertices[0].uv[map.unwrap().uv_set as usize][0];
    let material = &scene.materials[0];
    assert_eq!((read(material.base_texture), read(material.emissive_texture), scene.notes.len()), (3.0, 0.0, 0));
    let scene = model.with("/materials/0/occlusionTexture", map(2)).load();
    assert!(scene.materials[0].occlusion_texture.is_none() && scene.notes[0].contains("more than two UV sets"));
}
