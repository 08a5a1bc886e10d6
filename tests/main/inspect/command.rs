//! One pixel with everything left of x = 0.47 covered, whose masks follow from the standard sample locations.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::{assert_refused, json, samplescope};
use crate::gltf::model::{F32, Model};

/// Corners in the pixels of a 4×4 picture, a distance from the eye, and a grey level.
type Triangle = ([[f32; 2]; 3], f32, f32);

const LEFT: Triangle = ([[1.47, -9.0], [1.47, 12.0], [-9.0, 1.5]], 1.0, 1.0);
const RIGHT: Triangle = ([[1.47, -9.0], [1.47, 12.0], [12.0, 1.5]], 1.0, 1.0);
const BEHIND: Triangle = ([[-2.0, -2.0], [14.0, -2.0], [-2.0, 14.0]], 3.0, 0.0);
/// The count, the samples left of 0.47, and the others.
const COUNTS: [(u32, u32, u32); 3] = [(2, 0x2, 0x1), (4, 0x5, 0xa), (8, 0x3a, 0xc5)];

struct Stage(TempDir);

impl Stage {
    /// Its camera sees depths from 0 to 4.
    fn new(triangles: &[Triangle]) -> Self {
        let corners = triangles.iter().flat_map(|(corners, away, _)| corners.map(|[x, y]| [x - 2.0, 2.0 - y, -away]));
        let mut model = Model::of(&Vec::from_iter(corners));
        model.attribute(
            "COLOR_0",
            "VEC3",
            F32,
            &Vec::from_iter(triangles.iter().flat_map(|(.., grey)| [[*grey; 3]; 3])),
        );
        model.primitive()["material"] = 0.into();
        let camera = json!({"type": "orthographic", "orthographic": {"xmag": 2, "ymag": 2, "znear": 0, "zfar": 4}});
        let model = model
            .with("/materials", json!([{"doubleSided": true, "extensions": {"KHR_materials_unlit": {}}}]))
            .with("/cameras", json!([camera]))
            .with("/nodes/0/camera", 0.into());
        let stage = Self(tempfile::tempdir().unwrap());
        std::fs::write(stage.file("model.glb"), model.glb()).unwrap();
        stage
    }

    fn file(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    fn inspect(&self, mode: &str) -> Value {
        json(&["inspect", &self.file("model.glb"), "--size", "4x4", "--pixel", "1,1", "--mode", mode])
    }

    fn render(&self, arguments: &[&str]) -> (Value, image::RgbImage) {
        let (model, output) = (self.file("model.glb"), self.file("out.png"));
        let report = json(&[&["render", &model, "--size", "4x4", "-o", &output], arguments].concat());
        (report, image::open(output).unwrap().into_rgb8())
    }
}

fn each(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

fn is_near(value: &Value, expected: f64) -> bool {
    (value.as_f64().unwrap() - expected).abs() < 2e-3
}

#[test]
fn coverage_and_the_input_mask_before_the_depth_test() {
    let stage = Stage::new(&[LEFT, BEHIND]);
    for (count, left, right) in COUNTS {
        let report = stage.inspect(&format!("msaa{count}"));
        let fragments = &report["fragments"];
        assert_eq!(each(fragments, "coverage"), json!([left, left | right]));
        assert_eq!(each(fragments, "input_mask"), json!([left, left | right]));
        for key in ["after_depth", "written", "visible"] {
            assert_eq!(each(fragments, key), json!([left, right]), "{key} at {count}");
        }
        assert_eq!(report["invocations"], 2);
        assert_eq!(report["samples"].as_array().unwrap().len(), count as usize);
        for sample in report["samples"].as_array().unwrap() {
            let (grey, depth) = if sample["position"][0].as_f64() < Some(0.47) { (1.0, 0.25) } else { (0.0, 0.75) };
            assert!(is_near(&sample["color"][0], grey) && is_near(&sample["depth"], depth), "{sample}");
        }
        // Linear 0.5 is 187.5 in sRGB.
        assert!(matches!(report["resolved"][0].as_u64(), Some(187 | 188)));
    }
}

#[test]
fn post_depth_coverage_and_coverage_to_color() {
    // The hidden triangle comes first, so only a pre-pass can take its samples away.
    let stage = Stage::new(&[BEHIND, LEFT]);
    for (count, left, right) in COUNTS {
        let fragments = &stage.inspect(&format!("msaa{count}+post-depth"))["fragments"];
        assert_eq!(each(fragments, "coverage"), json!([left | right, left]));
        assert_eq!(each(fragments, "input_mask"), json!([right, left]));
        assert_eq!(each(fragments, "after_depth"), json!([right, left]));

        let report = stage.inspect(&format!("msaa{count}+coverage-to-color"));
        let stored = Value::from_iter((0..count).map(|sample| if left >> sample & 1 == 1 { left } else { right }));
        assert_eq!(each(&report["samples"], "stored_mask"), stored);
    }
}

#[test]
fn invocations_meet_the_promised_minimum_and_share_out_the_samples() {
    // The count, the fraction, the promise, and what NVIDIA's driver was measured to do.
    #[rustfmt::skip]
    let rows = [
        (2, 0.25, 1, 1), (2, 0.5, 1, 1), (2, 0.75, 2, 2),
        (4, 0.25, 1, 1), (4, 0.5, 2, 2), (4, 0.75, 3, 4),
        (8, 0.25, 2, 2), (8, 0.5, 4, 4), (8, 0.75, 6, 8),
    ];
    let stage = Stage::new(&[BEHIND]);
    for (count, fraction, promised, on_nvidia) in rows {
        let report = stage.inspect(&format!("msaa{count}+shading={fraction}"));
        let masks: Vec<u32> = serde_json::from_value(each(&report["fragments"][0]["invocations"], "samples")).unwrap();
        assert!(masks.len() >= promised && report["invocations"] == masks.len(), "{count} at {fraction}: {masks:?}");
        assert!(report["device"]["driver"] != "NVIDIA" || masks.len() == on_nvidia, "{count} at {fraction}: {masks:?}");
        let (union, sum) = (masks.iter().fold(0, |all, mask| all | mask), masks.iter().sum());
        assert_eq!([union, sum], [(1 << count) - 1; 2], "{count} at {fraction}: {masks:?}");
    }
}

#[test]
fn mixed_samples_merge_modulate_and_leave_a_seam() {
    let (alone, abutting) = (Stage::new(&[BEHIND, LEFT]), Stage::new(&[BEHIND, LEFT, RIGHT]));
    for (count, left, _) in &COUNTS[1..] {
        for (stage, option, grey) in
            [(&alone, "", 1.0), (&alone, "+modulate=rgba", 0.5), (&abutting, "+modulate=rgba", 0.75)]
        {
            let report = stage.inspect(&format!("mixed{count}/1{option}"));
            assert_eq!(report["fragments"][1]["written"], *left);
            assert_eq!(each(&report["samples"], "color_index"), json!(vec![0; *count as usize]));
            assert!(is_near(&report["samples"][0]["color"][0], grey), "{count}{option}: {}", report["samples"][0]);
        }
    }
}

#[test]
fn the_text_shows_the_same_masks() {
    let stage = Stage::new(&[LEFT, BEHIND]);
    let output = samplescope(&["inspect", &stage.file("model.glb"), "--size", "4x4", "--pixel", "1,1"]);
    let text = Vec::from_iter(str::from_utf8(&output.stdout).unwrap().split_whitespace()).join(" ");
    assert!(text.contains("0 0x1 0.3750 0.1250 1.0000 1.0000 1.0000 0.25"), "{text}");
    assert!(text.contains("2 opaque 1.000 0xf 0xa 0xa 0xa 0xf"), "{text}");
}

#[test]
fn a_loupe_shows_cells_samples_and_edges() {
    let (_, picture) = Stage::new(&[LEFT, BEHIND]).render(&["--mode", "msaa4", "--loupe", "1,1,1"]);
    assert_eq!(picture.dimensions(), (960, 960));
    let at = |x: f32, y: f32| picture.get_pixel((x * 960.0) as u32, (y * 960.0) as u32).0;
    assert_eq!([at(0.375, 0.125), at(0.125, 0.625)], [[255; 3]; 2]);
    assert_eq!([at(0.875, 0.375), at(0.625, 0.875)], [[0; 3]; 2]);
    assert!(at(0.9, 0.9)[0].abs_diff(188) <= 1);
    // The edge lies at 0.47, or at 0.5 on a driver that snaps to sixteenths.
    let yellow = Vec::from_iter((0..960).filter(|&x| picture.get_pixel(x, 480)[2] < 60));
    assert!(!yellow.is_empty() && yellow.iter().all(|x| (448..483).contains(x)), "{yellow:?}");
}

#[test]
fn versus_saves_where_two_modes_differ() {
    let stage = Stage::new(&[LEFT, BEHIND]);
    let (report, picture) = stage.render(&["--mode", "msaa4", "--versus", "locations=12,8"]);
    // One sample at 0.75 misses the white, and half of four do not.
    assert_eq!(report["difference"]["pixels"], 4);
    assert!(matches!(report["difference"]["largest"].as_u64(), Some(187 | 188)));
    assert!(picture.enumerate_pixels().all(|(x, _, color)| (color[0] > 200) == (x == 1)));
    assert_eq!(stage.render(&["--mode", "msaa4", "--versus", "msaa4"]).0["difference"]["pixels"], 0);
}

#[test]
fn bad_pixels_are_refused() {
    assert_refused(&["inspect", "aliasing", "--size", "8x6", "--pixel", "3,6"], 2, &["3,6", "outside", "7,5"]);
    for pixel in ["3", "-1,2", "a,b", "1,2,3", "nan,0"] {
        assert_refused(&["inspect", "aliasing", "--pixel", pixel], 2, &["400,300"]);
    }
    assert_refused(&["inspect", "aliasing", "--pixel", "1,1", "--mode", "accum999"], 2, &["accum256"]);
    assert_refused(&["render", "aliasing", "--loupe", "1,1,0", "-o", "unused.png"], 2, &["from 1 to 128"]);
    assert_refused(&["render", "aliasing", "--loupe", "1280,1", "-o", "unused.png"], 2, &["outside"]);
}
