//! Renders through the library, under validation, on whatever device the environment offers.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock, Mutex};

use glam::{UVec2, Vec2, Vec3, Vec4};
use image::RgbaImage;
use samplescope::caps::Gpu;
use samplescope::features::Feature;
use samplescope::gpu::{Commands, Device, Instance};
use samplescope::mode::View;
use samplescope::plan::{Plan, Request, Traits, plan};
use samplescope::render::{Content, Renderer, Shot};
use samplescope::scene::{Builder, Camera, Material, Scene, Shading, Shape};

pub static GPU: LazyLock<Gpu> =
    LazyLock::new(|| Gpu::choose(&Instance::new(true, &[]).unwrap().adapters().unwrap(), None).unwrap());

/// One device for each set of features, so that using a feature that the plan did not name fails validation.
pub fn device(needs: &BTreeSet<Feature>) -> Arc<Device> {
    static DEVICES: Mutex<BTreeMap<BTreeSet<Feature>, Arc<Device>>> = Mutex::new(BTreeMap::new());
    let mut devices = DEVICES.lock().unwrap();
    // A driver allows only so many at once.
    if devices.len() > 12 {
        devices.clear();
    }
    devices.entry(needs.clone()).or_insert_with(|| GPU.open(needs, &[]).unwrap()).clone()
}

pub fn lesson(name: &str) -> Arc<Scene> {
    Arc::new(samplescope::tour::find(name).unwrap().scene())
}

/// What to render, beyond the mode.
#[derive(Clone)]
pub struct Job {
    pub scene: Arc<Scene>,
    pub size: UVec2,
    pub view: View,
    /// Names as for `--without`, with commas between.
    pub without: String,
    pub time: f32,
}

impl Job {
    pub fn new(scene: impl Into<Arc<Scene>>, width: u32, height: u32) -> Self {
        Self {
            scene: scene.into(),
            size: UVec2::new(width, height),
            view: View::Picture,
            without: String::new(),
            time: 0.0,
        }
    }

    pub fn view(&self, view: View) -> Self {
        Self { view, ..self.clone() }
    }

    pub fn without(&self, features: &str) -> Self {
        Self { without: features.to_owned(), ..self.clone() }
    }

    pub fn try_plan(&self, mode: &str) -> Result<Plan, String> {
        let removed = self.without.split_terminator(',').flat_map(|name| Feature::parse_set(name).unwrap());
        let request =
            Request { view: self.view, ..Request::new(mode.parse().unwrap(), self.size, Traits::of(&self.scene)) };
        plan(request, &GPU.caps.without(removed)).map_err(|error| error.0)
    }

    pub fn plan(&self, mode: &str) -> Plan {
        self.try_plan(mode).unwrap()
    }

    pub fn render(&self, mode: &str) -> RgbaImage {
        self.run(mode, |_, _, picture| picture)
    }

    /// The number per pixel that the view measures.
    pub fn record(&self, mode: &str) -> Vec<u32> {
        self.run(mode, |renderer, commands, _| renderer.read_record(commands).unwrap())
    }

    fn run<T>(&self, mode: &str, read: impl FnOnce(&Renderer, &mut Commands, RgbaImage) -> T) -> T {
        let plan = self.plan(mode);
        let device = device(&plan.needs);
        let mut renderer = Renderer::new(&Content::new(&device, self.scene.clone()).unwrap(), plan).unwrap();
        let mut commands = Commands::new(&device).unwrap();
        let picture = renderer.still(&mut commands, Shot::at(self.time)).unwrap();
        let result = read(&renderer, &mut commands, picture);
        let errors = Instance::take_validation_errors();
        assert!(errors.is_empty(), "{mode}, {}, without {:?}:\n{}", self.view, self.without, errors.join("\n"));
        result
    }
}

/// A black scene in which a unit is a pixel, with y down from the top left and z towards the eye.
pub struct Canvas {
    pub builder: Builder,
    size: Vec2,
}

impl Canvas {
    pub fn new(width: u32, height: u32, flat: bool) -> Self {
        let size = Vec2::new(width as f32, height as f32);
        Self {
            builder: Builder::new(Scene { camera: Camera::orthographic(size / 2.0), flat, ..Scene::default() }),
            size,
        }
    }

    /// Its texture coordinates are its position in pixels.
    pub fn triangle(&mut self, corners: [Vec3; 3], material: Material) {
        let (size, mut corner) = (self.size, corners.into_iter());
        let shape = Shape::polygon([Vec2::ZERO, Vec2::X, Vec2::Y]).map(|vertex| {
            let at = corner.next().unwrap();
            vertex.position = [at.x - size.x / 2.0, size.y / 2.0 - at.y, at.z];
            vertex.uv[0] = [at.x, at.y];
        });
        let material = self.builder.material(material);
        self.builder.add(material, shape);
    }

    pub fn rectangle(&mut self, low: Vec2, high: Vec2, z: f32, material: Material) {
        let [a, b, c, d] =
            [low, Vec2::new(high.x, low.y), high, Vec2::new(low.x, high.y)].map(|corner| corner.extend(z));
        self.triangle([a, b, c], material.clone());
        self.triangle([a, c, d], material);
    }

    pub fn job(self) -> Job {
        Job::new(self.builder.finish(), self.size.x as u32, self.size.y as u32)
    }
}

pub fn unlit(color: Vec4) -> Material {
    Material { base_color: color, shading: Shading::Unlit, double_sided: true, ..Material::default() }
}

/// Linear light as an unrounded 8-bit sRGB value.
pub fn encode(linear: f32) -> f32 {
    255.0 * if linear <= 0.0031308 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

pub struct Difference {
    pub psnr: f64,
    /// The largest, in 8-bit steps.
    pub worst: u8,
    /// The share of pixels that differ by more than two steps.
    pub outliers: f64,
}

pub fn difference(a: &RgbaImage, b: &RgbaImage) -> Difference {
    let gaps = Vec::from_iter(
        a.pixels().zip(b.pixels()).map(|(a, b)| [0, 1, 2].map(|channel| a[channel].abs_diff(b[channel]))),
    );
    let squares: f64 = gaps.as_flattened().iter().map(|&gap| f64::from(gap).powi(2)).sum();
    Difference {
        psnr: 10.0 * (255.0 * 255.0 * 3.0 * gaps.len() as f64 / squares).log10(),
        worst: *gaps.as_flattened().iter().max().unwrap(),
        outliers: gaps.iter().filter(|gap| gap.iter().any(|&gap| gap > 2)).count() as f64 / gaps.len() as f64,
    }
}
