//! Runs the examples under validation, and compares their pixels with what the specification says they must be.
//!
//! `cargo test` builds them. When tests are picked by name, run `cargo build --examples` first. On a machine without
//! Rust, `SAMPLESCOPE_EXAMPLES` names the folder that holds them.

use std::ffi::CStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

use ash::{ext, khr, nv, vk};
use glam::{DVec2, DVec3, dvec2, dvec3};
use image::RgbImage;

const EXAMPLES: [&str; 6] =
    ["sample-locations", "mixed-samples", "sample-shading", "shading-rate", "post-depth-coverage", "coverage-to-color"];

// The layout of a picture.
const SIZE: u32 = 96;
const ZOOM: u32 = 4;
const MARGIN: u32 = 8;
const CAPTION: u32 = 26;
const FRAME: [u8; 3] = [56; 3];

const CENTER: DVec2 = DVec2::splat(SIZE as f64 / 2.0);

#[test]
fn four_patterns_give_sixteen_samples() {
    let mut scene = Vec::new();
    let mut quad = |color, y_and_depth: &dyn Fn(f64, f64) -> (f64, f64)| {
        let corner = |u, v| dvec3(4.0 + 88.0 * u, y_and_depth(u, v).0, y_and_depth(u, v).1);
        scene.extend(Triangle::quad([corner(0.0, 0.0), corner(1.0, 0.0), corner(0.0, 1.0), corner(1.0, 1.0)], color));
    };
    quad(dvec3(1.0, 0.6, 0.1), &|u, v| (68.0 + 22.0 * v + u, 0.25));
    quad(dvec3(0.02, 0.08, 0.4), &|u, v| (68.0 + 22.0 * v + u, 0.5 - 0.5 * v + 0.02 * u));
    for wire in (0..12).map(f64::from) {
        quad(DVec3::splat(4.0), &|u, v| (4.0 + 4.0 * wire + (1.0 + wire) * u + v / 8.0, 0.0));
    }
    let fog = dvec3(0.01, 0.01, 0.02);
    let color = |at| nearest(&scene, at).map_or(fog, |(depth, triangle)| triangle.color.lerp(fog, depth));

    let run = Run::new("sample-locations");
    let without = run.panel(0, 0).unwrap();
    without.assert_is(|pixel| average(pixel, &standard(4), color));
    let Some(with) = run.panel_needing(&[ext::sample_locations::NAME], 1, 0) else { return };
    let rows = [3, 4, 10, 13, 11, 12, 2, 5, 7, 0, 14, 9, 15, 8, 6, 1];
    let samples = Vec::from_iter((0..).zip(rows).map(|(x, y)| sixteenths((x, y))));
    with.assert_is(|pixel| average(pixel, &samples, color));
    assert_plainly_different(&without, &with);
}

#[test]
fn mixed_samples_seam_when_blended_over_and_equal_msaa_when_added() {
    let around = |radius, degrees: i32, depth| (CENTER + quarters(polar(radius, degrees.into()))).extend(depth);
    let screen = [(0, 0), (SIZE, 0), (0, SIZE), (SIZE, SIZE)].map(|(x, y)| dvec3(x.into(), y.into(), 0.875));
    let mut scene = Vec::from(Triangle::quad(screen, dvec3(0.004, 0.004, 0.01)));
    scene.extend((2..14).map(|slice| Triangle {
        corners: [CENTER.extend(0.5), around(22.0, 30 * slice + 37, 0.5), around(22.0, 30 * slice + 67, 0.5)],
        color: dvec3(1.0, 0.55, 0.08),
    }));
    scene.extend((14..50).map(|needle| 10 * needle + 2).map(|degrees| Triangle {
        corners: [around(47.0, degrees, 0.1), around(15.0, degrees - 2, 0.55), around(15.0, degrees + 2, 0.55)],
        color: dvec3(0.3, 0.6, 1.0),
    }));
    let color = |at| nearest(&scene, at).map_or(DVec3::ZERO, |(_, triangle)| triangle.color);

    let run = Run::new("mixed-samples");
    let without = run.panel(0, 0).unwrap();
    without.assert_is(|pixel| average(pixel, &standard(1), color));
    let needs = [nv::framebuffer_mixed_samples::NAME, nv::coverage_reduction_mode::NAME];
    let Some(over) = run.panel_needing(&needs, 1, 0) else { return assert!(run.panel(2, 0).is_none()) };
    let added = run.panel(2, 0).unwrap();
    let samples = standard(run.number("Samples"));
    added.assert_is(|pixel| average(pixel, &samples, color));
    over.assert_is(|pixel| {
        let mut depths = vec![1.0; samples.len()];
        scene.iter().fold(DVec3::ZERO, |behind, triangle| {
            let mut passed = 0.0;
            for (sample, stored) in samples.iter().zip(&mut depths) {
                if let Some(depth) = triangle.depth(pixel + sample).filter(|depth| depth < stored) {
                    (*stored, passed) = (depth, passed + 1.0);
                }
            }
            behind.lerp(triangle.color, passed / samples.len() as f64)
        })
    });
    assert_plainly_different(&without, &added);
}

#[test]
fn sample_shading_shades_at_the_samples() {
    let rim = |slice: i32| (CENTER + polar(47.0, (30 * slice + 7).into()).round()).extend(0.0);
    let slice = |index| Triangle { corners: [CENTER.extend(0.0), rim(index), rim(index + 1)], color: DVec3::ONE };
    let disc = Vec::from_iter((0..12).map(slice));
    let rings = |covered_at, shaded_at: DVec2| {
        let light = 0.5 + 0.5 * (std::f64::consts::TAU * shaded_at.distance_squared(CENTER) / 72.0).cos();
        nearest(&disc, covered_at).map_or(DVec3::ZERO, |_| DVec3::splat(light))
    };

    let run = Run::new("sample-shading");
    let samples = standard(run.number("Samples"));
    let per_pixel = run.panel(0, 0).unwrap();
    per_pixel.assert_is(|pixel| average(pixel, &samples, |at| rings(at, pixel + 0.5)));
    let lacking = (run.features.sample_rate_shading == vk::FALSE).then_some("sampleRateShading");
    let Some(every) = run.panel_unless(lacking, 2, 0) else { return };
    every.assert_is(|pixel| average(pixel, &samples, |at| rings(at, at)));
    assert_plainly_different(&per_pixel, &every);

    // The specification promises only a least number of invocations, in the pixels that a triangle covers wholly.
    let is_whole = |pixel: DVec2| disc.iter().any(|it| samples.iter().all(|at| it.depth(pixel + at).is_some()));
    let whole = pixels().filter(|&(x, y)| is_whole(dvec2(x.into(), y.into()))).count() as u32;
    let count = samples.len() as u32;
    assert!((whole..2 * whole).contains(&run.number("Per pixel")));
    assert!(run.number("Every sample") >= whole * count);

    let Some(half) = run.panel_unless(run.lacks("shaderSampleRateInterpolationFunctions"), 1, 0) else { return };
    assert!(run.number("Half the samples") >= whole * count / 2);
    // The driver chooses which samples share an invocation, so there are no exact values to expect.
    let distance = |other: &Panel| half.differences(other).map(u32::from).sum::<u32>();
    assert!(distance(&every) < distance(&per_pixel));
}

#[test]
fn each_source_of_a_rate_shades_blocks_and_keeps_coverage() {
    let center = |square: u32| dvec2((square % 3).into(), (square / 3).into()) * 32.0 + 16.0;
    let corners = [dvec2(-15.0, -11.0), dvec2(11.0, -15.0), dvec2(-11.0, 15.0), dvec2(15.0, 11.0)];
    let outline = Triangle::quad(corners.map(|corner| corner.extend(0.0)), DVec3::ONE);
    // The picture, given the block that a pixel of a square is shaded in.
    let expected = |pixel: DVec2, block: &dyn Fn(u32, DVec2) -> DVec2| {
        let whole = pixel.round();
        let square = (whole.y / 32.0) as u32 * 3 + (whole.x / 32.0) as u32;
        let block = block(square, whole);
        let shaded_at = ((whole / block).floor() + 0.5) * block;
        let tint = if block == DVec2::ONE { DVec3::ONE } else { dvec3(1.0, 0.5, 0.1) };
        let color = tint * (0.55 + 0.45 * shaded_at.distance(center(square)).cos());
        average(pixel, &standard(4), |at| nearest(&outline, at - center(square)).map_or(DVec3::ZERO, |_| color))
    };

    let run = Run::new("shading-rate");
    let without = run.panel(0, 0).unwrap();
    without.assert_is(|pixel| expected(pixel, &|_, _| DVec2::ONE));
    let Some(by_pipeline) = run.panel_needing(&[khr::fragment_shading_rate::NAME], 1, 0) else {
        return assert!(run.panel(0, 1).is_none() && run.panel(1, 1).is_none());
    };
    let coarse_if = |coarse| if coarse { run.size("Block") } else { DVec2::ONE };
    by_pipeline.assert_is(|pixel| expected(pixel, &|_, _| coarse_if(true)));
    assert_plainly_different(&without, &by_pipeline);
    let between = run.number("By pipeline") + 1..run.number("Every pixel");
    assert!(2 * between.start < between.end, "blocks of at least four pixels saved less than half: {between:?}");

    if let Some(by_primitive) = run.panel_unless(run.lacks("primitiveFragmentShadingRate"), 0, 1) {
        by_primitive.assert_is(|pixel| expected(pixel, &|square, _| coarse_if(square % 2 == 0)));
        assert!(between.contains(&run.number("By primitive")));
    }
    if let Some(by_attachment) = run.panel_unless(run.lacks("attachmentFragmentShadingRate"), 1, 1) {
        let tile = run.size("Tile");
        let is_outer = |pixel: DVec2| (((pixel / tile).floor() + 0.5) * tile).distance(CENTER) >= 36.0;
        by_attachment.assert_is(|pixel| expected(pixel, &|_, pixel| coarse_if(is_outer(pixel))));
        assert!(between.contains(&run.number("By attachment")));
    }
}

#[test]
fn post_depth_coverage_keeps_glass_off_hidden_samples() {
    let spokes = Vec::from_iter((0..20).map(|spoke| {
        let along = polar(1.0, (18 * spoke + 4).into());
        let offsets = [46.0 * along, 8.0 * along + 0.9 * along.perp(), 8.0 * along - 0.9 * along.perp()];
        Triangle { corners: offsets.map(|it| (CENTER + quarters(it)).extend(0.125)), color: DVec3::ONE }
    }));
    let pane = |corners: [(u8, u8); 3], color| Triangle {
        corners: corners.map(|(x, y)| dvec3(x.into(), y.into(), 0.5)),
        color,
    };
    let back_to_front = [
        pane([(20, 2), (94, 4), (90, 92)], dvec3(0.01, 0.16, 0.02)),
        pane([(2, 3), (93, 8), (6, 80)], dvec3(0.3, 0.01, 0.01)),
        pane([(50, 30), (93, 94), (2, 90)], dvec3(0.01, 0.04, 0.4)),
    ];
    let samples = standard(4);
    let expected = |pixel: DVec2, post_depth: bool| {
        let passes = |pane: &Triangle, at| pane.depth(at).is_some() && nearest(&spokes, at).is_none();
        let in_mask = |pane: &Triangle, at| match post_depth {
            true => passes(pane, at),
            false => pane.depth(at).is_some() && samples.iter().any(|sample| passes(pane, pixel + sample)),
        };
        average(pixel, &samples, |at| {
            let opaque = nearest(&spokes, at).map_or(DVec3::ZERO, |(_, spoke)| spoke.color);
            let glass = back_to_front.iter().filter(|pane| in_mask(pane, at));
            glass.fold(opaque, |behind, pane| behind.lerp(pane.color, 0.875))
        })
    };

    let run = Run::new("post-depth-coverage");
    let without = run.panel(0, 0).unwrap();
    let with = run.panel_needing(&[ext::post_depth_coverage::NAME], 1, 0);
    with.iter().for_each(|with| with.assert_is(|pixel| expected(pixel, true)));

    // With early tests alone, the specification lets the mask follow the depth test. These drivers' masks do not.
    let known = ["llvmpipe", "NVIDIA"].iter().any(|name| run.line("Device").contains(name));
    if !known && without.mismatches(|pixel| expected(pixel, true)).is_empty() {
        return println!("Not checked: the difference, since this driver's plain mask already follows the depth test");
    }
    without.assert_is(|pixel| expected(pixel, false));
    with.iter().for_each(|with| assert_plainly_different(&without, with));
}

#[test]
fn final_masks_light_few_samples_for_the_picture_of_all() {
    let run = Run::new("coverage-to-color");
    // A column's picture, and the number of samples that it lit in each pixel.
    let column = |name, column| {
        let shade = |lit: u32| srgb(dvec3(1.0, 0.25, 0.05) * f64::from(lit - 1) / 3.0);
        let decode = |&pixel| (1..=4).find(|&lit| difference(pixel, shade(lit)) <= 1).expect("not a count's colour");
        let lit = Vec::from_iter(run.panel(column, 1).unwrap().0.iter().map(decode));
        assert_eq!(lit.iter().sum::<u32>(), run.number(name));
        (run.panel(column, 0).unwrap(), lit)
    };
    let ((input, input_lit), (every, every_lit)) = (column("Input mask", 0), column("Every sample", 2));
    assert!(every_lit.iter().all(|&lit| lit == 4));

    // Beyond the fronds there is only the wall, which faces the viewer.
    let wall = srgb(dvec3(2.0, 3.0, 8.0) / 255.0 * (0.1 + 0.9 * dvec3(0.3, -0.4, 1.0).normalize().z));
    for ((x, y), &pixel) in pixels().zip(&every.0) {
        assert!(dvec2(x.into(), y.into()).distance(CENTER) < 48.0 || difference(pixel, wall) <= 1, "at {x}, {y}");
    }
    // The input masks take many pixels that two surfaces share for pixels of one.
    let missed = input.differences(&every).zip(input_lit).filter(|&(difference, lit)| difference > PLAIN && lit == 1);
    assert!(missed.count() >= MANY);

    if run.panel_needing(&[nv::fragment_coverage_to_color::NAME], 1, 0).is_none() {
        return assert!(run.panel(1, 1).is_none());
    }
    // Alpha-to-coverage may choose any samples, so the reference is the same drawing lit at every sample.
    let (stored, stored_lit) = column("Final mask", 1);
    assert!(stored.differences(&every).all(|difference| difference <= 1));
    assert!(2 * stored_lit.iter().sum::<u32>() < every_lit.iter().sum());
    assert_plainly_different(&input, &stored);
}

#[test]
fn bad_arguments_and_unwritable_paths_are_explained() {
    let folder = tempfile::tempdir().unwrap();
    let refusal = |name, arguments: &[&str]| {
        let output = example(name, folder.path()).args(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{name} {arguments:?}: {}", text(&output));
        text(&output)
    };
    for name in EXAMPLES {
        for arguments in [&[][..], &["--help"], &["out.jpg"], &["a.png", "b.png"]] {
            assert!(refusal(name, arguments).contains(&format!("{name} OUT.png")));
        }
    }
    assert!(refusal("sample-shading", &["absent/out.png"]).contains("cannot write absent/out.png"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

fn example(name: &str, folder: &Path) -> Command {
    let beside_tests = || env::current_exe().unwrap().parent().unwrap().with_file_name("examples");
    let examples = env::var_os("SAMPLESCOPE_EXAMPLES").map_or_else(beside_tests, PathBuf::from);
    let path = examples.join(name).with_extension(env::consts::EXE_EXTENSION);
    let found = path.canonicalize().unwrap_or_else(|_| panic!("no {}: run `cargo build --examples`", path.display()));
    let mut command = Command::new(found);
    command.current_dir(folder);
    command
}

fn text(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned()
}

/// What an example printed and drew, and what the test itself finds that its device has.
struct Run {
    output: String,
    picture: RgbImage,
    extensions: Vec<vk::ExtensionProperties>,
    features: vk::PhysicalDeviceFeatures,
}

impl Run {
    fn new(name: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        // The layer reads this file from the working directory. At `info`, it says which checks are on.
        let settings = "khronos_validation.enables = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT\n\
                        khronos_validation.syncval_shader_accesses_heuristic = true\n\
                        khronos_validation.debug_action = VK_DBG_LAYER_ACTION_LOG_MSG\n\
                        khronos_validation.report_flags = error,info\n";
        fs::write(folder.path().join("vk_layer_settings.txt"), settings).unwrap();
        let mut command = example(name, folder.path());
        command.env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation").env("VK_LOADER_DEBUG", "error");
        let result = command.arg("out.png").output().unwrap();
        let output = text(&result);
        assert!(result.status.success() && !output.contains("Validation Error"), "{name}: {}\n{output}", result.status);
        assert!(output.contains("ENABLE_SYNCHRONIZATION_VALIDATION"), "the validation layer did not run:\n{output}");

        let picture = image::open(folder.path().join("out.png")).unwrap().into_rgb8();
        let mut run = Self { output, picture, extensions: Vec::new(), features: Default::default() };
        (run.extensions, run.features) = query(run.line("Device"));
        println!("{name} ran on {}", run.line("Device"));
        run
    }

    fn lines(&self, key: &str) -> impl Iterator<Item = &str> {
        self.output.lines().filter_map(move |line| line.strip_prefix(key)?.strip_prefix(": "))
    }

    fn line(&self, key: &str) -> &str {
        self.lines(key).next().unwrap_or_else(|| panic!("no {key} in:\n{}", self.output))
    }

    fn number(&self, key: &str) -> u32 {
        self.line(key).split(' ').next().unwrap().parse().unwrap()
    }

    fn size(&self, key: &str) -> DVec2 {
        let (width, height) = self.line(key).split_once('x').unwrap();
        dvec2(width.parse().unwrap(), height.parse().unwrap())
    }

    /// An optional part of a feature, if the example says that it is missing.
    fn lacks<'a>(&self, part: &'a str) -> Option<&'a str> {
        self.lines("Missing").any(|line| line.contains(part)).then_some(part)
    }

    fn panel(&self, column: u32, row: u32) -> Option<Panel> {
        let (left, top) = (MARGIN + column * (SIZE * ZOOM + MARGIN), CAPTION + row * (SIZE * ZOOM + CAPTION));
        let at = |x, y| self.picture.get_pixel(left + x, top + y).0;
        (at(0, 0) != FRAME).then(|| Panel(pixels().map(|(x, y)| at(x * ZOOM, y * ZOOM)).collect()))
    }

    /// A panel that must be drawn if the device has these extensions.
    fn panel_needing(&self, extensions: &[&CStr], column: u32, row: u32) -> Option<Panel> {
        let lacking = extensions.iter().find(|name| !lists(&self.extensions, name));
        self.panel_unless(lacking.map(|name| name.to_str().unwrap()), column, row)
    }

    /// A panel that must be drawn unless something is lacking, in which case the example must name that.
    fn panel_unless(&self, lacking: Option<&str>, column: u32, row: u32) -> Option<Panel> {
        let panel = self.panel(column, row);
        assert_eq!(panel.is_none(), lacking.is_some(), "the device lacks {lacking:?}, and:\n{}", self.output);
        if let Some(lacking) = lacking {
            assert!(self.lacks(lacking).is_some(), "{lacking} is not named in:\n{}", self.output);
            println!("Not checked: drawing with {lacking}, which this driver lacks");
        }
        panel
    }
}

/// The extensions and features of the device with this name.
fn query(name: &str) -> (Vec<vk::ExtensionProperties>, vk::PhysicalDeviceFeatures) {
    // One at a time, since unloading a driver can race with loading it.
    static LOADER: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _lock = LOADER.lock();
    // SAFETY: these are only queries, and the instance is destroyed after the last of them.
    unsafe {
        let entry = ash::Entry::load().unwrap();
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        let portability = [khr::portability_enumeration::NAME.as_ptr()];
        if lists(&entry.enumerate_instance_extension_properties(None).unwrap(), khr::portability_enumeration::NAME) {
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR).enabled_extension_names(&portability);
        }
        let instance = entry.create_instance(&info, None).unwrap();
        let is_named = |&device: &_| {
            instance.get_physical_device_properties(device).device_name_as_c_str().unwrap().to_string_lossy() == name
        };
        let device = instance.enumerate_physical_devices().unwrap().into_iter().find(is_named).unwrap();
        let extensions = instance.enumerate_device_extension_properties(device).unwrap();
        let features = instance.get_physical_device_features(device);
        instance.destroy_instance(None);
        (extensions, features)
    }
}

fn lists(extensions: &[vk::ExtensionProperties], name: &CStr) -> bool {
    extensions.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
}

/// One drawing of a picture, in sRGB.
struct Panel(Vec<[u8; 3]>);

impl Panel {
    /// The pixels that are not what `expected` gives, in linear light, for their top left corner.
    ///
    /// A sample exactly on an edge may go to either side. So a pixel may be anywhere between the values that it takes
    /// when it is moved very slightly, and two levels beyond for rounding.
    fn mismatches(&self, expected: impl Fn(DVec2) -> DVec3) -> Vec<String> {
        let mismatch = |((x, y), &found): ((u32, u32), &[u8; 3])| {
            let moved = |step: u32| dvec2((step % 3).into(), (step / 3).into()) - 1.0;
            let value = |step| srgb(expected(dvec2(x.into(), y.into()) + moved(step) / 256.0));
            let exact = value(4);
            if difference(found, exact) <= 2 {
                return None;
            }
            let values = Vec::from_iter((0..9).map(value));
            let is_between = |channel: usize| {
                values.iter().any(|value| value[channel] <= found[channel].saturating_add(2))
                    && values.iter().any(|value| value[channel] >= found[channel].saturating_sub(2))
            };
            (!(0..3).all(is_between)).then(|| format!("({x}, {y}) is {found:?}, not {exact:?}"))
        };
        pixels().zip(&self.0).filter_map(mismatch).collect()
    }

    #[track_caller]
    fn assert_is(&self, expected: impl Fn(DVec2) -> DVec3) {
        let wrong = self.mismatches(expected);
        assert!(wrong.is_empty(), "{} pixels are wrong: {:#?}", wrong.len(), &wrong[..wrong.len().min(8)]);
    }

    fn differences(&self, other: &Panel) -> impl Iterator<Item = u8> {
        self.0.iter().zip(&other.0).map(|(&ours, &theirs)| difference(ours, theirs))
    }
}

/// A difference is plain to see if it is this many levels of sRGB, in 2% of the pixels.
const PLAIN: u8 = 32;
const MANY: usize = (SIZE * SIZE / 50) as usize;

#[track_caller]
fn assert_plainly_different(without: &Panel, with: &Panel) {
    let count = without.differences(with).filter(|&difference| difference > PLAIN).count();
    assert!(count >= MANY, "only {count} pixels differ plainly");
}

fn difference(a: [u8; 3], b: [u8; 3]) -> u8 {
    (0..3).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap()
}

fn srgb(light: DVec3) -> [u8; 3] {
    let encode = |light: f64| if light < 0.0031308 { 12.92 * light } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 };
    light.to_array().map(|light| (255.0 * encode(light)).round() as u8)
}

fn pixels() -> impl Iterator<Item = (u32, u32)> {
    (0..SIZE * SIZE).map(|index| (index % SIZE, index / SIZE))
}

/// Corners are in pixels and depth.
struct Triangle {
    corners: [DVec3; 3],
    color: DVec3,
}

impl Triangle {
    fn quad([a, b, c, d]: [DVec3; 4], color: DVec3) -> [Self; 2] {
        [[a, b, c], [c, b, d]].map(|corners| Self { corners, color })
    }

    /// The depth at a point, if it is covered.
    fn depth(&self, at: DVec2) -> Option<f64> {
        let [a, b, c] = self.corners;
        let area = |p: DVec3, q: DVec3| (p.x - at.x) * (q.y - at.y) - (p.y - at.y) * (q.x - at.x);
        let (u, v, w) = (area(b, c), area(c, a), area(a, b));
        let sum = u + v + w;
        (u * sum >= 0.0 && v * sum >= 0.0 && w * sum >= 0.0).then(|| (u * a.z + v * b.z + w * c.z) / sum)
    }
}

fn nearest(scene: &[Triangle], at: DVec2) -> Option<(f64, &Triangle)> {
    scene.iter().filter_map(|triangle| Some((triangle.depth(at)?, triangle))).min_by(|a, b| a.0.total_cmp(&b.0))
}

fn average(pixel: DVec2, samples: &[DVec2], color: impl Fn(DVec2) -> DVec3) -> DVec3 {
    samples.iter().map(|sample| color(pixel + sample)).sum::<DVec3>() / samples.len() as f64
}

/// The specification's standard sample locations.
fn standard(count: u32) -> Vec<DVec2> {
    let positions: &[(u8, u8)] = match count {
        1 => &[(8, 8)],
        2 => &[(12, 12), (4, 4)],
        4 => &[(6, 2), (14, 6), (2, 10), (10, 14)],
        8 => &[(9, 5), (7, 11), (13, 9), (5, 3), (3, 13), (1, 7), (11, 15), (15, 1)],
        _ => panic!("no table for {count} samples"),
    };
    positions.iter().copied().map(sixteenths).collect()
}

fn sixteenths((x, y): (u8, u8)) -> DVec2 {
    dvec2(x.into(), y.into()) / 16.0
}

/// Shaders round vertices like this, so that every driver puts them in the same place.
fn quarters(position: DVec2) -> DVec2 {
    (4.0 * position).round() / 4.0
}

fn polar(radius: f64, degrees: f64) -> DVec2 {
    radius * DVec2::from_angle(degrees.to_radians())
}
