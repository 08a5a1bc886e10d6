//! `compare` and `bench`, and the reference against exact coverage.

use std::path::{Path, PathBuf};

use glam::{DVec2, dvec2};
use samplescope::scene::color::to_srgb;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::{assert_refused, binary};
use crate::gltf::model::{Model, data_uri};

const SIDE: u32 = 48;
/// In pixels from the top left: a large triangle, a nearly level sliver, and one smaller than a pixel.
const TRIANGLES: [[DVec2; 3]; 3] = [
    [dvec2(3.3, 2.1), dvec2(9.7, 33.4), dvec2(44.6, 14.9)],
    [dvec2(1.5, 40.2), dvec2(46.1, 42.9), dvec2(45.8, 41.3)],
    [dvec2(40.1, 30.2), dvec2(40.4, 30.9), dvec2(40.95, 30.3)],
];

/// The triangles in unlit white, through a camera whose unit is a pixel.
fn triangles() -> Model {
    let half = f64::from(SIDE) / 2.0;
    let corners = TRIANGLES.as_flattened().iter().map(|at| [(at.x - half) as f32, (half - at.y) as f32, -1.0]);
    let lens = json!({"xmag": half, "ymag": half, "znear": 0.1, "zfar": 10});
    Model::of(&Vec::from_iter(corners))
        .with("/cameras", json!([{"type": "orthographic", "orthographic": lens}]))
        .with("/nodes/0/camera", json!(0))
        .with("/extensionsUsed", json!(["KHR_materials_unlit"]))
        .with("/materials", json!([{"doubleSided": true, "extensions": {"KHR_materials_unlit": {}}}]))
        .with("/meshes/0/primitives/0/material", json!(0))
}

/// A folder with the model in it, which also holds the cache.
struct Site {
    folder: TempDir,
    model: &'static str,
}

impl Site {
    fn new(model: &'static str) -> Self {
        let site = Self { folder: tempfile::tempdir().unwrap(), model };
        std::fs::write(site.path(model), triangles().glb()).unwrap();
        site
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn run(&self, command: &str, options: &str) -> String {
        let mut process = binary();
        process.current_dir(&self.folder).env("XDG_CACHE_HOME", self.path("cache"));
        // The driver's own cache stays where it is, or every test would compile every shader.
        process.env("MESA_SHADER_CACHE_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("mesa"));
        let output = process
            .args([command, self.model, "--size=48x48", "--validate"])
            .args(options.split(' '))
            .output()
            .unwrap();
        assert!(output.status.success(), "{options}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn compare(&self, options: &str) -> Value {
        serde_json::from_str(&self.run("compare", &format!("--json --rounds=1 {options}"))).unwrap()
    }

    fn render(&self, mode: &str) -> image::RgbaImage {
        self.run("render", &format!("--mode={mode} -o=picture.png"));
        image::open(self.path("picture.png")).unwrap().into_rgba8()
    }
}

fn column(report: &Value, key: &str) -> Vec<Value> {
    report["results"].as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

fn numbers(report: &Value, key: &str) -> Vec<f64> {
    column(report, key).iter().map(|value| value.as_f64().unwrap()).collect()
}

/// The area of a triangle within a pixel: Sutherland and Hodgman's clipping, then the shoelace formula.
fn area_within(triangle: [DVec2; 3], pixel: DVec2) -> f64 {
    let edges =
        |polygon: &[DVec2]| Vec::from_iter(polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1)));
    let mut polygon = triangle.map(|corner| corner - pixel - 0.5).to_vec();
    for outward in [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y] {
        let clip = |(from, to): (DVec2, DVec2)| {
            let (a, b) = (from.dot(outward) - 0.5, to.dot(outward) - 0.5);
            [(a <= 0.0).then_some(from), ((a <= 0.0) != (b <= 0.0)).then(|| from.lerp(to, a / (a - b)))]
        };
        polygon = edges(&polygon).into_iter().flat_map(clip).flatten().collect();
    }
    edges(&polygon).iter().map(|(from, to)| from.perp_dot(*to)).sum::<f64>().abs() / 2.0
}

#[test]
fn the_reference_matches_exact_coverage() {
    let site = Site::new("model.glb");
    let report = site.compare("--time=0 --mode=msaa4 --mode=accum256+resolve=tone");
    let reference = site.render(report["reference"]["mode"].as_str().unwrap());
    assert_eq!(numbers(&report, "psnr")[1], 100.0, "`compare` scores against this very picture");

    let background = triangles().load().background;
    let mut squares = Vec::new();
    for (x, y, pixel) in reference.enumerate_pixels() {
        let area: f64 = TRIANGLES.iter().map(|&triangle| area_within(triangle, dvec2(x.into(), y.into()))).sum();
        if area > 1e-9 && area < 1.0 - 1e-9 {
            let exact = background.lerp(glam::Vec3::ONE, area as f32).to_array().map(|linear| 255.0 * to_srgb(linear));
            squares.extend(exact.iter().zip(pixel.0).map(|(exact, level)| (exact - f32::from(level)).powi(2)));
        }
    }
    let psnr = 10.0 * (255.0 * 255.0 * squares.len() as f32 / squares.iter().sum::<f32>()).log10();
    println!("{psnr} dB over {} partly covered pixels", squares.len() / 3);
    assert!(squares.len() > 600 && psnr >= 38.0, "{psnr} dB");

    let msaa = site.render("msaa4");
    let square: f64 = msaa.iter().zip(reference.iter()).map(|(&a, &b)| f64::from(a.abs_diff(b)).powi(2)).sum();
    let expected = 10.0 * (255.0 * 255.0 * f64::from(3 * SIDE * SIDE) / square).log10();
    assert!((numbers(&report, "psnr")[0] - expected).abs() < 1e-9);
    assert_eq!(numbers(&report, "flicker"), [0.0, 0.0]);
}

#[test]
fn results_keep_their_order_and_fallbacks_are_not_ranked() {
    let site = Site::new("model.glb");
    let options = "--mode=msaa4 --mode=msaa16 --mode=none --mode=taa --without=all --budget=1e6 --reference-samples=64 --moments=2";
    let report = site.compare(options);
    assert_eq!(column(&report, "mode"), ["msaa4", "msaa16", "none", "taa"]);
    assert_eq!(column(&report, "route"), ["native", "emulated", "native", "native"]);
    for key in ["flip", "flicker"] {
        let errors = numbers(&report, key);
        assert!(errors[1] < errors[0] && errors[0] < errors[2], "{key}: {errors:?}");
    }
    assert!(numbers(&report, "flicker")[3] < numbers(&report, "flicker")[2]);
    assert!(numbers(&report, "gpu_ms").iter().all(|&time| time > 0.0));
    assert_eq!(numbers(&report, "allocations"), [0.0; 4]);
    assert_eq!(report["results"][1]["unbeaten"], false);
    assert!(report["best_in_budget"] == "msaa4" || report["best_in_budget"] == "taa");
    // Eight bytes of colour, four of depth and four of output.
    assert_eq!(report["results"][2]["memory_bytes"], 16 * SIDE * SIDE);
    let covered = TRIANGLES.iter().map(|[a, b, c]| (b - a).perp_dot(c - a).abs() / 2.0).sum::<f64>();
    assert!((numbers(&report, "invocations_per_pixel")[2] * f64::from(SIDE * SIDE) - covered).abs() < 10.0);

    let again = site.compare(options);
    assert_eq!((&report["reference"]["cached"], &again["reference"]["cached"]), (&json!(false), &json!(true)));
    for key in ["psnr", "flip", "flicker"] {
        assert_eq!(column(&again, key), column(&report, key));
    }
}

#[test]
fn modes_with_rival_features_share_a_run() {
    let modes = ["rate=radial+rate-via=density", "rate=2x2", "rate=radial+rate-via=image", "mixed4/1"];
    let options = String::from_iter(modes.map(|mode| format!("--mode={mode} ")));
    assert_eq!(column(&Site::new("model.glb").compare(&(options + "--time=0 --reference-samples=2")), "mode"), modes);
}

#[cfg(target_os = "linux")]
#[test]
fn a_cached_reference_is_never_stale() {
    let (site, mut model) = (Site::new("model.gltf"), triangles().with("/buffers/0/uri", json!("model.bin")));
    std::fs::write(site.path("model.gltf"), model.json.to_string()).unwrap();
    let was_cached = |binary: &[u8]| {
        std::fs::write(site.path("model.bin"), binary).unwrap();
        let report = site.compare("--time=0 --reference-samples=4 --mode=accum4+resolve=tone");
        assert_eq!(numbers(&report, "psnr"), [100.0]);
        report["reference"]["cached"] == true
    };
    assert!(!was_cached(&model.binary) && was_cached(&model.binary));
    model.binary[..4].copy_from_slice(&0f32.to_le_bytes());
    assert!(!was_cached(&model.binary));
    for entry in std::fs::read_dir(site.path("cache/samplescope")).unwrap() {
        std::fs::write(entry.unwrap().path(), "damaged beyond use").unwrap();
    }
    assert!(!was_cached(&model.binary));
}

#[cfg(target_os = "linux")]
#[test]
fn the_oldest_references_make_room_and_nothing_else_goes() {
    let site = Site::new("model.glb");
    std::fs::create_dir_all(site.path("cache/samplescope")).unwrap();
    let entries = ["reference-oldest", "reference-old", "other"].map(|name| site.path("cache/samplescope").join(name));
    for (path, second) in entries.iter().zip(1..) {
        let sparse = std::fs::File::create(path).unwrap();
        sparse.set_len(300 << 20).unwrap();
        sparse.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(second)).unwrap();
    }
    site.compare("--time=0 --reference-samples=4 --mode=none");
    assert_eq!(entries.map(|path| path.exists()), [false, true, true]);
}

#[cfg(unix)]
#[test]
fn a_models_text_stays_text() {
    let site = Site::new("=1+1,<img src=x onerror=alert(1)>\x1b[2J.gltf");
    let mut model = triangles().with("/extensionsUsed", json!(["KHR_materials_unlit", "</script><b>"]));
    model.json["buffers"][0]["uri"] = data_uri(&model.binary).into();
    std::fs::write(site.path(site.model), model.json.to_string()).unwrap();
    let options = "--mode=none --time=0 --reference-samples=4 --noise-floor --budget=1e-9 --csv=a.csv --html=a.html";
    let table = site.run("compare", options);
    assert!(table.contains("No native mode is within") && table.contains("Noise floor, against 16 samples"));
    assert!(table.contains("\u{fffd}[2J.gltf"));

    let mut sheet = csv::Reader::from_path(site.path("a.csv")).unwrap();
    let target = sheet.headers().unwrap().iter().position(|name| name == "target").unwrap();
    assert!(sheet.records().next().unwrap().unwrap()[target].starts_with("'=1+1,<img"));

    let page = std::fs::read_to_string(site.path("a.html")).unwrap();
    assert!(page.contains("&lt;img src=x") && page.contains("&lt;b&gt;") && page.contains("data:image/png"));
    assert!(
        !page.contains("<img src=x") && !page.contains("<b>") && !page.contains("http:") && !page.contains("https:")
    );
}

#[test]
fn bad_input_is_refused_before_any_drawing() {
    let refused = |options: &[&str], words| assert_refused(&[&["compare", "aliasing"], options].concat(), 2, words);
    refused(&["--html", "no/such/folder/a.html"], &["cannot write", "a.html"]);
    refused(&["--html", "a.txt", "--csv", "./a.txt"], &["named twice"]);
    refused(&["--budget", "-1"], &["milliseconds"]);
    refused(&["--moments", "0"], &["--moments"]);
    refused(&["--noise-floor", "--reference-samples", "2048"], &["1024"]);
    refused(&["--size", "99999x9"], &["99999"]);
    refused(&["--mode", "tonemap=on", "--mode", "tonemap=off"], &["same tonemap"]);
    assert_refused(&["bench", "aliasing", "--only", "voodoo"], 2, &["voodoo", "matches nothing"]);
}

#[test]
fn the_benchmark_reports_every_section() {
    let options = "--json --rounds=1 --reference-samples=4 --triangles=5000 --only=one-pixel --only=ssaa4 --only=list --only=load";
    let report: Value = serde_json::from_str(&Site::new("model.glb").run("bench", options)).unwrap();
    assert!(report["scenes"].as_array().unwrap().iter().any(|frame| frame["scene"] == "one-pixel"));
    let (frame, ratio) = (&report["modes"][0], &report["ratios"][0]);
    assert!(frame["mode"] == "ssaa4" && frame["allocations"] == 0 && frame["cpu_ms"].as_f64() > Some(0.0));
    let time = |side: &str| ratio[side]["gpu_ms"].as_f64().unwrap();
    assert_eq!(ratio["result"]["mode"], "adaptive");
    assert!((ratio["speedup"].as_f64().unwrap() - time("baseline") / time("result")).abs() < 1e-9);
    assert_eq!(report["startup"][0]["command"], "list");
    assert_eq!(report["loading"][0]["triangles"], 5000);
}
