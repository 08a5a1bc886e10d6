//! Alpha, mips and blending, on inputs that other renderers have been reported to draw wrongly.

use glam::{Affine2, Vec2, Vec3, Vec4};
use image::{Rgba, RgbaImage};
use samplescope::scene::{Alpha, Builder, Camera, Material, Scene, Shape, TextureUse};
use serde_json::json;

use crate::common::assert_refused;
use crate::gltf::model::Model;
use crate::precision::{ROUTES, count};
use crate::rig::{Canvas, Job, unlit};

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];

/// A square picture, filled by one material with one copy of a texture.
fn filled(side: u32, image: RgbaImage, material: impl Fn(Option<TextureUse>) -> Material) -> Job {
    let mut canvas = Canvas::new(side, side, false);
    let transform = Affine2::from_scale(Vec2::splat(1.0 / side as f32));
    let texture = TextureUse { transform, ..canvas.builder.texture(image) };
    canvas.rectangle(Vec2::ZERO, Vec2::splat(side as f32), 0.0, material(Some(texture)));
    canvas.job()
}

fn mean_light(picture: &RgbaImage) -> f32 {
    let linear = |texel: &Rgba<u8>| ((f32::from(texel[0]) / 255.0 + 0.055) / 1.055).powf(2.4);
    picture.pixels().map(linear).sum::<f32>() / picture.pixels().len() as f32
}

#[test]
fn a_decal_in_its_walls_plane_keeps_its_holes_after_a_prepass() {
    let mut canvas = Canvas::new(16, 16, false);
    let image = RgbaImage::from_fn(16, 16, |x, _| Rgba([255, 0, 0, if x < 4 { 255 } else { 0 }]));
    let texture =
        TextureUse { transform: Affine2::from_scale(Vec2::splat(1.0 / 16.0)), ..canvas.builder.texture(image) };
    let decal = Material { base_texture: Some(texture), alpha: Alpha::Mask(0.5), ..unlit(Vec4::ONE) };
    for material in [unlit(Vec4::new(0.0, 1.0, 0.0, 1.0)), decal] {
        canvas.rectangle(Vec2::ZERO, Vec2::splat(16.0), 0.0, material);
    }
    let job = canvas.job();
    for cutouts in ["test", "coverage", "sharp", "mask", "supersample"] {
        for (prepass, without) in
            [("prepass", ""), ("post-depth", ""), ("coverage-to-color", ""), ("post-depth", "all")]
        {
            let picture = job.without(without).render(&format!("msaa4+{prepass}+cutouts={cutouts}"));
            assert_eq!([count(&picture, RED), count(&picture, GREEN)], [64, 192], "{prepass}, {cutouts}, {without}");
        }
    }
}

#[test]
fn an_alpha_that_the_material_ignores_does_not_weigh_its_mips() {
    let stripes = || RgbaImage::from_fn(64, 64, |x, _| Rgba(if x % 2 == 0 { RED } else { [0, 255, 0, 0] }));
    let black = Material::metal(Vec3::ZERO, 1.0);
    let jobs = [
        filled(8, stripes(), |base_texture| Material { base_texture, ..unlit(Vec4::ONE) }),
        filled(8, stripes(), |base_texture| Material { base_texture, alpha: Alpha::Mask(0.0), ..unlit(Vec4::ONE) }),
        filled(8, stripes(), |emissive_texture| Material {
            emissive_texture,
            emissive: Vec3::ONE,
            double_sided: true,
            ..black.clone()
        }),
    ];
    for job in jobs {
        let [red, green, ..] = job.render("msaa4+tonemap=off")[(4, 4)].0;
        assert!(red == green && red.abs_diff(188) <= 2, "{red}, {green}");
    }
}

#[test]
fn flat_alpha_at_the_cutoff_is_solid_and_just_under_it_is_clear() {
    for (alpha, cutoff, wanted) in [(1.0, 1.0, 64), (0.3, 0.3, 64), (0.0, 0.0, 64), (0.299, 0.3, 0)] {
        let material = |_| Material { alpha: Alpha::Mask(cutoff), ..unlit(Vec3::X.extend(alpha)) };
        let job = filled(8, RgbaImage::new(1, 1), material);
        for mode in ["msaa4+cutouts=sharp", "msaa4+cutouts=test", "msaa4+cutouts=mask", "csaa8+cutouts=sharp"] {
            let picture = job.render(mode);
            assert_eq!(
                [count(&picture, RED), count(&picture, [0, 0, 0, 255])],
                [wanted, 64 - wanted],
                "{alpha}, {mode}"
            );
        }
    }
}

#[test]
fn mips_keep_the_coverage_of_a_fence_and_of_faded_specks_at_every_distance() {
    let white = |is_solid: bool| Rgba([255, 255, 255, 255 * u8::from(is_solid)]);
    let fence = RgbaImage::from_fn(512, 512, |x, y| white(x % 16 < 2 || y % 16 < 2));
    let mut rng = fastrand::Rng::with_seed(1);
    let cells = RgbaImage::from_fn(128, 128, |_, _| white(rng.f32() < 0.3));
    let specks = RgbaImage::from_fn(512, 512, |x, y| cells[(x / 4, y / 4)]);
    for (image, alpha) in [(fence, 1.0), (specks, 0.6)] {
        let covered = |side: u32, mode: &str| {
            let faded = unlit(Vec3::ONE.extend(alpha));
            let material = |base_texture| Material { base_texture, alpha: Alpha::Mask(0.5), ..faded.clone() };
            mean_light(&filled(side, image.clone(), material).render(mode))
        };
        let close = covered(701, "none");
        assert!(close > 0.15 && covered(23, "none") < 0.01, "plain mips lose it");
        for side in [23, 37, 69, 101] {
            for mode in ["msaa4+coverage-mips", "msaa4+cutouts=sharp+coverage-mips"] {
                // Blending two levels lowers their contrast, which no level can make up for.
                let share = covered(side, mode) / close;
                assert!((0.55..1.4).contains(&share), "{alpha}, {side}, {mode}: {share}");
            }
        }
    }
}

#[test]
fn thin_triangles_read_their_own_texel_of_a_palette_on_every_route() {
    let mut builder = Builder::new(Scene { camera: Camera::orthographic(Vec2::ONE), ..Scene::default() });
    let palette = RgbaImage::from_fn(8, 8, |x, y| Rgba(if (x, y) == (2, 5) { RED } else { GREEN }));
    let base_texture = Some(builder.texture(palette));
    let material = builder.material(Material { base_texture, ..unlit(Vec4::ONE) });
    builder.add(material, Shape::sphere(0.9, 24).mapped(|_, _| Vec2::new(2.5, 5.5) / 8.0));
    let job = Job::new(builder.finish(), 48, 48);
    for (mode, without) in ROUTES {
        let picture = job.without(without).render(mode);
        assert!(picture[(24, 24)][0] > 200 && picture.pixels().all(|pixel| pixel[1] <= 1), "{mode}");
    }
}

#[test]
fn a_blended_mesh_is_sorted_whatever_its_size() {
    let middle = |sides: u32| {
        let mut builder = Builder::new(Scene { camera: Camera::orthographic(Vec2::ONE), ..Scene::default() });
        let material = builder.material(Material { alpha: Alpha::Blend, ..unlit(Vec3::ONE.extend(0.5)) });
        let balls = [(0.9, Vec3::X), (0.5, Vec3::Y)].map(|(radius, color)| Shape::sphere(radius, sides).tinted(color));
        builder.add(material, balls.into_iter().collect());
        let job = Job::new(builder.finish(), 15, 15);
        (job.scene.triangles(), job.render("none")[(8, 6)])
    };
    let [(_, coarse), (triangles, fine)] = [16, 360].map(middle);
    assert!(triangles > 250_000 && fine == coarse && fine[0] > fine[1], "{triangles}: {fine:?}, {coarse:?}");
}

#[test]
fn more_blended_triangles_than_can_be_sorted_are_refused() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut model = Model::of(&[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 1.0]]).indexed(&[0, 1, 2].repeat(100_000));
    model.primitive()["material"] = model.push("materials", json!({"alphaMode": "BLEND"})).into();
    let turned =
        |_| json!({"mesh": 0, "rotation": Vec4::from([(); 4].map(|()| rng.f32() - 0.5)).normalize().to_array()});
    let model = model.with("/nodes", (0..2000).map(turned).collect()).with("/scenes/0/nodes", (0..2000).collect());
    let folder = tempfile::tempdir().unwrap();
    let [path, picture] = ["many.glb", "many.png"].map(|name| folder.path().join(name).display().to_string());
    std::fs::write(&path, model.glb()).unwrap();
    assert_refused(&["render", &path, "-o", &picture], 2, &["need sorting", "alpha=unsorted"]);
}
