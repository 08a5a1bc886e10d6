//! What must not change a picture, on seeded scenes.

use std::sync::Arc;

use fastrand::Rng;
use glam::{Affine2, Mat2, Vec2, Vec3};
use image::{ImageFormat, Rgba, RgbaImage};
use samplescope::scene::{Alpha, Builder, Camera, Light, Material, Mesh, Motion, Scene, Shape};
use serde_json::json;

use crate::gltf::model::{F32, Model, data_uri};
use crate::rig::{Job, difference};

const SEEDS: u64 = 4;

fn within(rng: &mut Rng, reach: f32) -> Vec3 {
    (Vec3::from_array(std::array::from_fn(|_| rng.f32())) * 2.0 - 1.0) * reach
}

fn noise(rng: &mut Rng) -> RgbaImage {
    RgbaImage::from_fn(8, 8, |_, _| Rgba([rng.u8(64..192), rng.u8(64..192), rng.u8(200..), rng.u8(..)]))
}

/// A wall with two decals in its plane, and shapes with random maps before it. All of it, with the camera and the
/// lights, hangs from a node at `origin`.
fn room(seed: u64, origin: Vec3) -> Scene {
    let rng = &mut Rng::with_seed(seed);
    let camera = Camera::perspective(Vec3::Z * 4.0 + within(rng, 1.0), Vec3::ZERO, 45.0, [0.1, 100.0]);
    let mut builder = Builder::new(Scene { camera, ..Scene::default() });
    let site = builder.node(0, origin, Motion::Still);
    for index in 0..9 {
        let [base_texture, normal_texture, emissive_texture] =
            [true, rng.bool(), rng.bool()].map(|is_used| is_used.then(|| builder.texture(noise(rng))));
        let material = builder.material(Material {
            base_texture,
            normal_texture,
            emissive_texture,
            emissive: Vec3::splat(0.1),
            alpha: if matches!(index, 1 | 2 | 8) { Alpha::Mask(0.5) } else { Alpha::Opaque },
            ..Material::dielectric(within(rng, 1.0).abs(), 0.5 + 0.5 * rng.f32())
        });
        let shape = match index {
            0..3 => Shape::rectangle(3.0, 3.0),
            _ if rng.bool() => Shape::sphere(0.4, 12).at(within(rng, 1.0)),
            _ => Shape::cuboid(Vec3::splat(0.6)).turned(within(rng, 1.0).normalize(), 1.0).at(within(rng, 1.0)),
        };
        builder.add_to(site, material, shape);
    }
    for _ in 0..3 {
        builder.light(site, Light::point(Vec3::Z * 2.5 + within(rng, 1.0), Vec3::splat(3.0), 9.0));
    }
    Scene { camera_node: Some(site), ..builder.finish() }
}

fn draw(scene: Scene, mode: &str) -> RgbaImage {
    Job::new(scene, 64, 64).render(mode)
}

#[track_caller]
fn assert_alike(pictures: [RgbaImage; 2], steps: u8, what: &str) {
    let [a, b] = &pictures;
    assert!(a.pixels().filter(|pixel| pixel.0[..3].iter().any(|&channel| channel > 30)).count() > 1000, "{what}");
    let gap = difference(a, b);
    assert!(gap.worst <= steps, "{what}: {} steps, in {} of the pixels", gap.worst, gap.outliers);
}

#[test]
fn a_prepass_changes_nothing() {
    for (seed, mode) in (0..).zip(["none", "msaa4+cutouts=sharp", "msaa4+cutouts=mask", "ssaa4", "adaptive", "msaa8"]) {
        let pictures = ["prepass", "no-prepass"].map(|way| draw(room(seed, Vec3::ZERO), &format!("{mode}+{way}")));
        assert_alike(pictures, 1, mode);
    }
}

#[test]
fn deferred_lighting_changes_only_what_its_g_buffer_rounds() {
    for seed in 0..SEEDS {
        assert_alike(["ssaa4", "ssaa4+deferred=all"].map(|mode| draw(room(seed, Vec3::ZERO), mode)), 3, "deferred");
    }
}

#[test]
fn moving_the_world_and_the_camera_together_changes_nothing() {
    for seed in 0..SEEDS {
        let far = within(&mut Rng::with_seed(seed), 1e5);
        assert_alike([Vec3::ZERO, far].map(|origin| draw(room(seed, origin), "msaa4")), 1, "moved");
    }
}

#[test]
fn data_that_a_material_ignores_changes_nothing() {
    for seed in 0..SEEDS {
        let (mut scene, mut rng) = (room(seed, Vec3::ZERO), Rng::with_seed(seed));
        for material in &scene.materials {
            let base = material.base_texture.filter(|_| material.alpha == Alpha::Opaque);
            for map in [base, material.normal_texture, material.emissive_texture].into_iter().flatten() {
                Arc::make_mut(&mut scene.textures[map.texture].image)
                    .pixels_mut()
                    .for_each(|texel| texel[3] = rng.u8(..));
            }
        }
        for mesh in scene.meshes.iter_mut().filter(|mesh| scene.materials[mesh.material].alpha == Alpha::Opaque) {
            mesh.vertices.iter_mut().for_each(|vertex| (vertex.color[3], vertex.uv[1]) = (rng.f32(), [rng.f32(); 2]));
        }
        // Small, so that mips are read.
        let pictures = [scene, room(seed, Vec3::ZERO)].map(|scene| draw(scene, "msaa4+scale=0.25"));
        assert_alike(pictures, 0, "ignored data");
    }
}

#[test]
fn splitting_a_mesh_changes_nothing() {
    for (seed, mode) in (0..).zip(["msaa4", "msaa4+prepass", "ssaa4", "csaa16"]) {
        let (mut scene, mut rng) = (room(seed, Vec3::ZERO), Rng::with_seed(seed));
        // Not the wall and its decals, which show by their order.
        for index in 3..scene.instances.len() {
            let mut instance = scene.instances[index];
            let mesh = &mut scene.meshes[instance.mesh];
            let indices = mesh.indices.split_off(3 * rng.usize(1..mesh.indices.len() / 3));
            let rest = Mesh { indices, ..mesh.clone() };
            instance.mesh = scene.meshes.len();
            scene.meshes.push(rest);
            scene.instances.push(instance);
        }
        assert_alike([scene, room(seed, Vec3::ZERO)].map(|scene| draw(scene, mode)), 1, mode);
    }
}

#[test]
fn a_transform_does_the_same_in_a_material_as_in_the_uvs() {
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(Vec2::from);
    for seed in 0..2 * SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let mut png = std::io::Cursor::new(Vec::new());
        noise(rng).write_to(&mut png, ImageFormat::Png).unwrap();
        let [offset, scale] = [within(rng, 1.0), within(rng, 1.0)].map(Vec3::truncate);
        let (scale, rotation) = (scale + 0.5 * scale.signum(), 6.0 * rng.f32());
        // glTF's rotation is clockwise where v runs up.
        let baked = Affine2::from_mat2_translation(Mat2::from_scale_angle(scale, -rotation), offset);
        let extension = json!({"offset": offset.to_array(), "scale": scale.to_array(), "rotation": rotation});
        let square = |extension, baked: Affine2, has_tangents: bool| {
            let map = json!({"index": 0, "extensions": {"KHR_texture_transform": extension}});
            let surface = json!({"baseColorTexture": map, "metallicFactor": 0});
            let mut model = Model::of(&corners.map(|corner| corner.extend(0.0).into()))
                .indexed(&[0, 1, 2, 0, 2, 3])
                .textured(&data_uri(png.get_ref()), json!({"normalTexture": map, "pbrMetallicRoughness": surface}));
            let uvs = corners.map(|corner| baked.transform_point2(corner * Vec2::new(0.5, -0.5)).to_array());
            model.attribute("TEXCOORD_0", "VEC2", F32, &uvs);
            model.attribute("NORMAL", "VEC3", F32, &[[0f32, 0.0, 1.0]; 4]);
            if has_tangents {
                model.attribute("TANGENT", "VEC4", F32, &[[1f32, 0.0, 0.0, 1.0]; 4]);
            }
            Job::new(model.load(), 96, 96).render("msaa4")
        };
        let pictures = [square(extension, Affine2::IDENTITY, seed % 2 == 0), square(json!({}), baked, false)];
        assert_alike(pictures, 2, &format!("seed {seed}"));
    }
}
