//! `--camera`, `--motion`, `--clip`, `--exposure` and `--background`, and the exposure that is chosen without them.

use std::path::PathBuf;

use image::RgbImage;
use samplescope::scene::color::to_linear;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::{assert_refused, binary, json, samplescope};
use crate::gltf::model::{F32, Model};

/// A model on disk.
pub struct File {
    folder: TempDir,
    pub path: String,
}

impl File {
    pub fn of(model: &Model) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("model.glb");
        std::fs::write(&path, model.glb()).unwrap();
        Self { path: path.to_str().unwrap().to_owned(), folder }
    }

    fn beside(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// At 40×40 with no anti-aliasing, unless a mode is given.
    fn render(&self, options: &str) -> (RgbImage, Value) {
        let (output, mode) = (self.beside("out.png"), if options.contains("--mode") { "" } else { "--mode none" });
        let start = ["render", &self.path, "--size", "40x40", "-o", output.to_str().unwrap()];
        let report =
            json(&Vec::from_iter(start.into_iter().chain(mode.split_whitespace()).chain(options.split_whitespace())));
        (image::open(output).unwrap().into_rgb8(), report)
    }

    /// The left, top, right and bottom of what is not black.
    fn extent(&self, options: &str) -> [u32; 4] {
        let picture = self.render(options).0;
        let drawn = picture.enumerate_pixels().filter(|(.., pixel)| pixel.0 != [0; 3]);
        drawn.fold([40, 40, 0, 0], |[a, b, c, d], (x, y, _)| [a.min(x), b.min(y), c.max(x + 1), d.max(y + 1)])
    }

    fn centre(&self, options: &str) -> [u8; 3] {
        self.render(options).0[(20, 20)].0
    }
}

/// An orange square from −1 to 1, and cameras of 90° that see it from 4 and from 2 away.
pub fn stage() -> Model {
    let corners = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, 1.0, 0.0]];
    let lens = json!({"yfov": std::f32::consts::FRAC_PI_2, "znear": 0.1});
    let cameras = ["Wide", "Close lens"].map(|name| json!({"name": name, "type": "perspective", "perspective": lens}));
    let paint = json!({"baseColorFactor": [0.5, 0.1, 0.02, 1], "metallicFactor": 0});
    let nodes = json!([
        {"mesh": 0},
        {"camera": 0, "translation": [0, 0, 4]},
        {"camera": 1, "translation": [0, 0, 2], "name": "Close"},
        {},
    ]);
    Model::of(&corners)
        .indexed(&[0, 1, 2, 0, 2, 3])
        .with("/meshes/0/primitives/0/material", json!(0))
        .with("/materials", json!([{"pbrMetallicRoughness": paint}]))
        .with("/cameras", json!(cameras))
        .with("/nodes", nodes)
        .with("/scenes/0/nodes", json!([0, 1, 2, 3]))
}

/// With a light of a type, 1 in front of the square.
pub fn lit(model: Model, kind: &str, intensity: f32) -> Model {
    let lights = json!([{"type": kind, "intensity": intensity, "spot": {}}]);
    model
        .with("/nodes/3/translation", json!([0, 0, 1]))
        .with("/nodes/3/extensions", json!({"KHR_lights_punctual": {"light": 0}}))
        .with("/extensions", json!({"KHR_lights_punctual": {"lights": lights}}))
}

/// With clips that move the square right and up, by 1 a second.
pub fn with_clips(model: Model) -> Model {
    let slide = |model: Model, to: [f32; 3]| model.animated("translation", "LINEAR", &[0.0, 2.0], &[[0.0; 3], to]);
    slide(slide(model, [2.0, 0.0, 0.0]), [0.0, 2.0, 0.0])
        .with("/animations/0/name", json!("Right"))
        .with("/animations/1/name", json!("Up"))
}

const WIDE: [u32; 4] = [15, 15, 25, 25];
const CLOSE: [u32; 4] = [10, 10, 30, 30];

#[test]
fn a_camera_is_chosen_by_name_index_or_view() {
    let file = File::of(&stage());
    for (options, extent) in [
        ("", WIDE),
        ("--camera Wide", WIDE),
        ("--camera 1", CLOSE),
        ("--camera close", CLOSE),
        ("--camera eye=0,0,2:at=0,0,0:fov=90", CLOSE),
        ("--camera eye=-1,1,4:at=-1,1,-70:fov=90", [20, 20, 30, 30]),
        ("--camera eye=0,0,9:at=0,0,0:height=10", [16, 16, 24, 24]),
    ] {
        assert_eq!(file.extent(options), extent, "{options}");
    }
    let bare = File::of(&stage().with("/scenes/0/nodes", json!([0])));
    assert_eq!(file.render("--camera auto").0, bare.render("").0);

    let shared = File::of(&stage().with("/nodes/2/camera", json!(0)));
    assert_eq!((shared.extent("--camera 0"), shared.extent("--camera 2")), (WIDE, CLOSE));
}

#[test]
fn a_view_keeps_its_precision_far_from_the_origin() {
    let file = File::of(&stage().with("/nodes/0/translation", json!([1e8, 0, 0])));
    assert_eq!(file.extent("--camera eye=100000001,0,4:at=100000001,0,0:fov=90"), [10, 15, 20, 25]);
}

#[test]
fn a_motion_moves_the_camera_in_place_of_its_animation() {
    let model = stage().animated("translation", "LINEAR", &[0.0, 4.0], &[[0.0, 0.0, 4.0], [4.0, 0.0, 4.0]]);
    let file = File::of(&model.with("/animations/0/channels/0/target/node", json!(1)));
    assert_eq!(file.extent("--time 1"), [10, 15, 20, 25]);
    assert_eq!(file.extent("--time 1 --motion still"), WIDE);
    assert_eq!(file.extent("--time 5 --motion forward:0.4"), CLOSE);
    assert_eq!(file.extent("--time 1 --motion orbit:30"), file.extent("--camera eye=2,0,3.4641:at=0,0,0:fov=90"));
    assert_eq!(file.extent("--time 1 --motion turn"), file.extent("--camera eye=0,0,4:at=-2,0,0.5359:fov=90"));
}

#[test]
fn a_clip_plays_alone() {
    let file = File::of(&with_clips(stage()));
    assert_eq!(file.extent("--time 1"), [20, 15, 30, 25]);
    assert_eq!(file.extent("--time 1 --clip 0"), [20, 15, 30, 25]);
    assert_eq!(file.extent("--time 1 --clip Up"), [15, 10, 25, 20]);
}

#[test]
fn a_camera_that_sees_nothing_gives_way_to_framing() {
    let framed = File::of(&stage()).render("--camera auto").0;
    for (pointer, value) in [
        ("/nodes/1/rotation", json!([0, 1, 0, 0])),
        ("/nodes/1/translation", json!([50, 0, 4])),
        ("/cameras/0/perspective/zfar", json!(3)),
    ] {
        let file = File::of(&stage().with(pointer, value));
        let (picture, report) = file.render("");
        assert!(picture == framed && report["camera"] == "auto", "{pointer}");
        assert!(report["notes"][0].as_str().unwrap().starts_with("Camera 0 \"Wide\" sees nothing"), "{report}");
        let asked = samplescope(&["explain", "none", &file.path, "--camera", "0", "--caps", "minimum"]);
        assert!(String::from_utf8_lossy(&asked.stderr).contains("the chosen camera sees nothing"));
    }
    let keeps = |model: Model| model.load().camera_node.is_some();
    // A speck, a wall whose corners are all out of view, and something that comes into view later.
    assert!(keeps(stage().with("/nodes/0/scale", json!([1e-5, 1e-5, 1e-5]))));
    assert!(keeps(stage().with("/nodes/0/scale", json!([1e3, 1e3, 1e3]))));
    assert!(keeps(stage().animated("translation", "LINEAR", &[0.0, 1.0], &[[99.0, 0.0, 0.0], [0.0; 3]])));

    let corners = [[-9f32, -9.0, -9.0], [40.0, -9.0, -9.0], [-9.0, 40.0, -9.0], [-9.0, -9.0, 40.0]];
    let mut inside = stage().indexed(&[0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3]);
    inside.attribute("POSITION", "VEC3", F32, &corners);
    assert!(!keeps(inside.clone()) && keeps(inside.with("/materials/0/doubleSided", json!(true))));
}

fn assert_alike(got: [u8; 3], wanted: [u8; 3], what: &str) {
    assert!(got.iter().zip(wanted).all(|(got, wanted)| got.abs_diff(wanted) <= 1), "{what}: {got:?}, not {wanted:?}");
}

#[test]
fn lights_of_any_strength_are_exposed_alike_in_every_route() {
    let (picture, report) = File::of(&lit(stage(), "directional", 3.0)).render("");
    // Face on, that is (0.96 × base colour + 0.01) × 3 / π.
    assert_alike(picture[(20, 20)].0, [182, 90, 47], "3 lux");
    assert_eq!(report["exposure"], 0.0);
    for (lux, stops) in [(0.01, 8.23), (683.0, -7.83), (70_000.0, -14.51), (1e9, -28.31)] {
        let (exposed, report) = File::of(&lit(stage(), "directional", lux)).render("");
        assert_alike(exposed[(20, 20)].0, picture[(20, 20)].0, &lux.to_string());
        assert_eq!(report["exposure"], stops);
    }
    let noon = File::of(&lit(stage(), "directional", 70_000.0));
    for mode in ["msaa4+deferred=edges", "taa", "area", "adaptive", "msaa8", "accum4+resolve=tone"] {
        assert_alike(noon.centre(&format!("--mode {mode}")), picture[(20, 20)].0, mode);
    }
    for kind in ["point", "spot"] {
        let [dim, bright] = [0.02, 54_351.0].map(|candela| File::of(&lit(stage(), kind, candela)).centre(""));
        assert_alike(dim, bright, kind);
        assert!((175..205).contains(&dim[0]), "{kind}: {dim:?}");
    }
}

#[test]
fn each_camera_is_metered_for_what_it_sees() {
    // A lamp 1 above a wide floor gives 1000 lux below itself, and an eighth of a lux where it is 20 away.
    let scene = lit(stage(), "point", 1000.0).with("/nodes/0/scale", json!([99, 99, 99]));
    let file = File::of(&scene);
    let stops = |x: f32| file.render(&format!("--camera eye={x},0,1:at={x},0,0:fov=1")).1["exposure"].as_f64().unwrap();
    assert_eq!(stops(0.0), -8.38);
    assert!((stops(399f32.sqrt()) - (3.0 * 8.0f64).log2()).abs() < 0.02);
}

#[test]
fn exposure_scales_light_and_emission_but_no_unlit_colour() {
    let glowing = stage().with("/materials/0/emissiveFactor", json!([0, 0, 0.5]));
    for (name, model) in [("sun", lit(glowing.clone(), "directional", 683.0)), ("studio", glowing)] {
        let file = File::of(&model);
        let [usual, halved] =
            ["", "--exposure -1"].map(|it| file.centre(it).map(|level| to_linear(f32::from(level) / 255.0)));
        assert!(usual[2] > 0.5, "{name}: metering put the emission out");
        assert!(usual.iter().zip(halved).all(|(usual, halved)| (halved / usual - 0.5).abs() < 0.02), "{name}");
    }
    let unlit = stage().with("/materials/0/extensions", json!({"KHR_materials_unlit": {}}));
    let file = File::of(&lit(unlit, "directional", 70_000.0));
    for options in ["", "--exposure 3"] {
        let picture = file.render(&format!("--background #87ceeb {options}")).0;
        assert_eq!([picture[(20, 20)].0, picture[(0, 0)].0], [[188, 89, 39], [0x87, 0xce, 0xeb]]);
    }
}

#[test]
fn the_background_is_the_same_in_every_route_and_form() {
    let file = File::of(&stage());
    for (options, color) in [
        ("--background white", [255; 3]),
        ("--background F80 --mode msaa4+deferred=edges", [255, 136, 0]),
        ("--background 0.5,0,9 --mode area", [188, 0, 255]),
        ("--background grey --mode msaa8", [128; 3]),
    ] {
        assert_alike(file.render(options).0[(0, 0)].0, color, options);
    }
}

#[test]
fn every_command_takes_the_options_and_reports_them() {
    let file = File::of(&with_clips(lit(stage(), "directional", 683.0)));
    let options = "--size 16x16 --camera Close --motion orbit --clip Up --exposure 0.5 --background 1,0,0";
    let output = file.beside("out.png");
    for command in [
        vec!["render", &file.path, "-o", output.to_str().unwrap()],
        vec!["inspect", &file.path, "--pixel", "0,0"],
        vec!["explain", "msaa4", &file.path],
        vec!["compare", &file.path, "--mode", "none", "--reference-samples", "2", "--moments", "1", "--rounds", "1"],
    ] {
        let arguments = [command, options.split(' ').collect()].concat();
        let report = json(&arguments);
        let keys =
            ["camera", "camera_name", "motion", "clip", "clip_name", "exposure", "metered_exposure", "background"];
        let wanted = json!(["1", "Close", "orbit:10", 1, "Up", -7.33, -7.83, [1.0, 0.0, 0.0]]);
        assert_eq!(json!(keys.map(|key| &report[key])), wanted, "{arguments:?}");
        let text = String::from_utf8(samplescope(&arguments).stdout).unwrap();
        assert!(text.contains(r#"camera 1 "Close", motion orbit:10, clip 1 "Up", exposure -7.33 EV"#), "{text}");
    }
    let arguments = format!("inspect {} --pixel 20,20 --size 40x40 --camera 1 --exposure -1", file.path);
    assert_eq!(json(&Vec::from_iter(arguments.split(' ')))["resolved"], json!(file.centre("--camera 1 --exposure -1")));
}

#[test]
fn compare_scores_the_chosen_view_against_its_own_reference() {
    let file = File::of(&lit(stage(), "directional", 70_000.0));
    let compare = |options: &str| -> Value {
        let usual = "--mode none --mode msaa4 --size 33x33 --reference-samples 16 --moments 1 --rounds 1 --json";
        let mut command = binary();
        command.args(["compare", &file.path]).args(usual.split(' ')).args(options.split_whitespace());
        serde_json::from_slice(&command.env("XDG_CACHE_HOME", file.beside("cache")).output().unwrap().stdout).unwrap()
    };
    for (options, motion) in [
        ("", "orbit"),
        ("--camera 1", "orbit"),
        ("--exposure -1", "orbit"),
        ("--background grey", "orbit"),
        ("--motion turn:5", "camera"),
        ("--motion still --exposure -2", "still"),
    ] {
        let report = compare(options);
        assert_eq!(
            json!([report["reference"]["cached"], report["clips"]["motion"]]),
            json!([false, motion]),
            "{options}"
        );
        let [none, msaa] = [0, 1].map(|row| report["results"][row]["psnr"].as_f64().unwrap());
        assert!(msaa > none && msaa > 35.0, "{options}: {none}, {msaa}");
    }
    assert_eq!(compare("--camera Close")["reference"]["cached"], true);
}

#[test]
fn refusals_say_what_there_is_to_choose() {
    let file = File::of(&with_clips(stage()).with("/cameras/0/name", json!("A\u{1b}[2Jb")));
    for (target, options, words) in [
        (&*file.path, "--camera 2", "the file has 0 \"A\u{fffd}[2Jb\", 1 \"Close\""),
        (&file.path, "--camera Clos", "did you mean Close?"),
        (&file.path, "--clip Walk", "the file has 0 \"Right\", 1 \"Up\""),
        (&file.path, "--camera eye=1,2:at=0,0,0", "eye=X,Y,Z:at=X,Y,Z"),
        (&file.path, "--camera eye=1,2,3", "eye=X,Y,Z:at=X,Y,Z"),
        (&file.path, "--camera eye=1,2,3:at=1,2,3", "apart"),
        (&file.path, "--camera eye=nan,2,3:at=1,2,3", "finite"),
        (&file.path, "--camera eye=0,0,3:at=0,0,0:fov=180", "between 0 and 180"),
        (&file.path, "--motion spin", "still, orbit, turn or forward"),
        (&file.path, "--motion orbit:inf", "a speed is a number"),
        (&file.path, "--exposure nan", "stops"),
        (&file.path, "--background #12345", "sRGB"),
        (&file.path, "--background 1,-1,0", "linear"),
        ("courtyard", "--clip 0", "no clips"),
        ("courtyard", "--camera 0", "no cameras"),
        (&file.path, "--motion forward --camera eye=0,0,3:at=0,0,0:height=2", "orthographic"),
        ("one-pixel", "--camera auto", "no camera"),
    ] {
        let arguments = [vec!["inspect", target, "--pixel", "0,0"], options.split(' ').collect()].concat();
        assert_refused(&arguments, 2, &[words]);
    }
    assert_refused(&["explain", "msaa4", "--camera", "auto"], 2, &["need a scene or model"]);
}
