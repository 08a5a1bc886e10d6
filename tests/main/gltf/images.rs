//! The image formats.
//!
//! The files hold [`quarters`]. Basis Universal's encoder made the KTX2 ones, with mips; libwebp and libjpeg the others.

use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};
use serde_json::json;

use super::model::{Model, data_uri, encoded, png};
use super::refusals::assert_refused;

const ZSTD: &[u8] = include_bytes!("files/uastc-zstd.ktx2");
const PROGRESSIVE: &[u8] = include_bytes!("files/progressive.jpg");

/// Its sides are no multiples of a block's.
fn quarters() -> RgbaImage {
    const COLORS: [[u8; 4]; 4] = [[200, 40, 40, 255], [40, 200, 40, 255], [40, 40, 200, 128], [220, 220, 220, 64]];
    RgbaImage::from_fn(30, 18, |x, y| Rgba(COLORS[usize::from(x >= 16) + 2 * usize::from(y >= 8)]))
}

/// Each with the error that its compression may make in a channel.
pub fn files() -> [(u8, Vec<u8>); 7] {
    [
        (0, encoded(quarters(), ImageFormat::WebP)),
        (4, include_bytes!("files/lossy.webp").into()),
        (8, include_bytes!("files/etc1s.ktx2").into()),
        (1, include_bytes!("files/uastc.ktx2").into()),
        (1, ZSTD.into()),
        (4, PROGRESSIVE.into()),
        (4, encoded(DynamicImage::from(quarters()).into_rgb8(), ImageFormat::Jpeg)),
    ]
}

pub fn showing(image: &[u8]) -> Model {
    Model::triangle().textured(&data_uri(image), json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}))
}

#[test]
fn every_format_gives_the_picture() {
    for (index, (error, bytes)) in files().into_iter().enumerate() {
        let (scene, expected) = (showing(&bytes).load(), quarters());
        let image = &scene.textures[0].image;
        assert_eq!(image.dimensions(), expected.dimensions());
        let channels = if bytes.starts_with(b"\xff\xd8") { 3 } else { 4 };
        for at in [(2, 2), (27, 2), (2, 15), (29, 17)] {
            let near = (0..channels).all(|channel| image[at][channel].abs_diff(expected[at][channel]) <= error);
            assert!(near, "file {index} has {:?} at {at:?}", image[at]);
        }
    }
}

#[test]
fn an_extension_names_the_image_unless_there_is_a_png() {
    for (name, file) in [("EXT_texture_webp", &files()[0].1[..]), ("KHR_texture_basisu", ZSTD)] {
        let mut model = showing(file).with("/extensionsRequired", json!([name]));
        model.json["textures"][0] = json!({"extensions": {name: {"source": 0}}});
        assert_eq!(model.load().textures[0].image.width(), 30);
        model.json["textures"][0]["source"] = model.push("images", json!({"uri": data_uri(&png(3, 3))})).into();
        assert_eq!(model.load().textures[0].image.width(), 3);
    }
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    for (_, bytes) in files() {
        let jpeg = bytes.starts_with(b"\xff\xd8");
        for lost in [8, 20, 50] {
            let cause = if jpeg { "image 0: it is a JPEG that is cut short" } else { "damaged" };
            assert_refused(&showing(&bytes[..bytes.len() - lost]).glb(), cause);
        }
    }
}

#[test]
fn a_whole_jpeg_is_read_whatever_follows_it() {
    let grey = encoded(DynamicImage::from(quarters()).into_luma8(), ImageFormat::Jpeg);
    for whole in [PROGRESSIVE, &files()[6].1, &grey] {
        let expected = image::load_from_memory(whole).unwrap().into_rgba8();
        for bytes in [whole, &[whole, b"\0\0trailer"].concat()] {
            assert!(*showing(bytes).load().textures[0].image == expected);
        }
    }
}

#[test]
fn a_ktx2_header_cannot_ask_for_more_than_its_size() {
    let level = u32::from_le_bytes(ZSTD[80..84].try_into().unwrap()) as usize;
    let faults: [(usize, &[u8], &str); 5] = [
        (12, &[43], "without Basis Universal"),
        (32, &[2], "not one 2D image"),
        (36, &[6], "not one 2D image"),
        (100, &[9], "Zstandard"),
        (level + 4, &[0, 0xf0], "Zstandard"),
    ];
    for (at, patch, cause) in faults {
        let mut bytes = ZSTD.to_vec();
        bytes[at..at + patch.len()].copy_from_slice(patch);
        assert_refused(&showing(&bytes).glb(), cause);
    }
    let mut wide = files()[2].1.clone();
    wide[20..24].copy_from_slice(&16_385u32.to_le_bytes());
    assert_refused(&showing(&wide).glb(), "16385 texels on a side");
}

#[test]
fn a_missing_image_matters_only_if_it_is_drawn() {
    let mut model = showing(&png(3, 3));
    model.push("images", json!({"uri": "gone.png"}));
    model.push("textures", json!({"source": 1}));
    model.push("materials", json!({"normalTexture": {"index": 1}}));
    model.push("meshes", json!({"primitives": [{"attributes": {"POSITION": 0}, "material": 1}]}));
    model.push("nodes", json!({"mesh": 1}));
    model.primitive()["extensions"] =
        json!({"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}});
    let model = model.with("/extensionsRequired", json!(["KHR_materials_variants"]));
    let scene = model.load();
    assert_eq!((scene.meshes[0].material, scene.textures.len(), scene.notes.len()), (0, 1, 0));
    assert_refused(&model.with("/scenes/0/nodes", json!([0, 1])).glb(), "image 1 (gone.png)");
}
