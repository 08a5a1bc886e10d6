//! Runs the filters on pictures that the CPU samples from a function, so that the true picture is known.

use std::sync::{Arc, LazyLock};

use ash::vk;
use glam::{UVec2, Vec2, Vec3};
use half::f16;
use samplescope::caps::Gpu;
use samplescope::filters::{FAR, FilterPlan, Filters, Input};
use samplescope::gpu::{Commands, Device, Image, ImageDesc, Instance};
use samplescope::mode::{Base, Mode, Pattern, View};
use samplescope::scene::color::to_srgb;

/// What is seen at one point.
#[derive(Clone, Copy)]
pub struct Point {
    pub color: Vec3,
    /// In output pixels per frame.
    pub velocity: Vec2,
    pub depth: f32,
}

impl Point {
    pub fn still(color: Vec3) -> Self {
        Self { color, velocity: Vec2::ZERO, depth: FAR }
    }
}

/// From a position in output pixels, and a frame.
pub type Content<'a> = &'a dyn Fn(Vec2, u32) -> Point;

pub const SIZE: UVec2 = UVec2::new(64, 48);
pub const DARK: Vec3 = Vec3::new(0.02, 0.04, 0.08);
pub const LIGHT: Vec3 = Vec3::new(0.9, 0.7, 0.4);

/// A disc and a seven-pointed star, for edges at every angle.
pub fn shapes(at: Vec2, _frame: u32) -> Point {
    let from_star = at - Vec2::new(41.3, 24.2);
    let inside = |side: &u8| from_star.dot(Vec2::from_angle(0.05 + f32::from(*side) * 0.8976)) < 12.0;
    let is_light = at.distance(Vec2::new(12.4, 14.7)) < 9.3 || (0..7).filter(inside).count() >= 6;
    Point::still(if is_light { LIGHT } else { DARK })
}

/// sRGB bytes.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub size: UVec2,
    pub pixels: Vec<[u8; 3]>,
}

impl Picture {
    /// The mean over each pixel's square.
    pub fn ideal(content: Content, frame: u32) -> Self {
        let positions = Pattern::spread(128).positions;
        let mean = |pixel: UVec2| {
            positions.iter().map(|&position| content(pixel.as_vec2() + position, frame).color / 128.0).sum()
        };
        Self { size: SIZE, pixels: pixels(SIZE).map(mean).map(encode).collect() }
    }

    pub fn at(&self, x: u32, y: u32) -> [u8; 3] {
        self.pixels[(y * self.size.x + x) as usize]
    }

    pub fn psnr(&self, other: &Self) -> f64 {
        let squares: f64 = self.differences(other).map(|difference| f64::from(difference).powi(2)).sum();
        10.0 * (255.0 * 255.0 * 3.0 * self.pixels.len() as f64 / squares).log10()
    }

    pub fn largest_difference(&self, other: &Self) -> u8 {
        self.differences(other).max().unwrap()
    }

    fn differences(&self, other: &Self) -> impl Iterator<Item = u8> {
        self.pixels.as_flattened().iter().zip(other.pixels.as_flattened()).map(|(a, b)| a.abs_diff(*b))
    }
}

pub fn encode(color: Vec3) -> [u8; 3] {
    color.to_array().map(|channel| (255.0 * to_srgb(channel.clamp(0.0, 1.0))).round() as u8)
}

pub fn is_near(a: [u8; 3], b: [u8; 3], steps: u8) -> bool {
    a.iter().zip(b).all(|(a, b)| a.abs_diff(b) <= steps)
}

pub fn pixels(size: UVec2) -> impl Iterator<Item = UVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y)))
}

/// A plan that keeps every sample, in layers.
pub fn plan(mode: &str, size: UVec2) -> FilterPlan {
    let mode: Mode = mode.parse().unwrap();
    let samples = mode.base.samples();
    let render_size = match mode.base {
        Base::Checkerboard => (size + 1) / 2,
        _ => (size.as_vec2() * mode.scale_factor()).round().as_uvec2().max(UVec2::ONE),
    };
    let half = |positions: &[Vec2]| Pattern { grid: UVec2::ONE, positions: positions.to_vec() };
    let patterns = match &mode.locations {
        _ if mode.mfaa => Pattern::standard(2 * samples).positions.chunks(samples as usize).map(half).collect(),
        Some(locations) => vec![locations.pattern(samples)],
        None => vec![Pattern::standard(samples)],
    };
    let (multisampled, tone_map, native_fragment_mask) = (false, false, false);
    let view = View::Picture;
    FilterPlan { mode, view, size, render_size, samples, multisampled, patterns, tone_map, native_fragment_mask }
}

/// The settled picture.
pub fn draw(mode: &str, content: Content) -> Picture {
    settled(&plan(mode, SIZE), content)
}

pub fn view(mode: &str, view: View, content: Content) -> Picture {
    settled(&FilterPlan { view, ..plan(mode, SIZE) }, content)
}

pub fn settled(plan: &FilterPlan, content: Content) -> Picture {
    film(plan, plan.settling_frames(), content).pop().unwrap()
}

/// Every frame, under validation.
pub fn film(plan: &FilterPlan, frames: u32, content: Content) -> Vec<Picture> {
    static DEVICE: LazyLock<Arc<Device>> = LazyLock::new(|| {
        let adapters = Instance::new(true, &[]).unwrap().adapters().unwrap();
        Gpu::choose(&adapters, None).unwrap().open(&Default::default(), &[]).unwrap()
    });
    let desc = ImageDesc::storage("input", plan.render_size, vk::Format::R16G16B16A16_SFLOAT);
    let color = Image::new(&DEVICE, ImageDesc { layers: Some(plan.samples), ..desc }).unwrap();
    let motion = Image::new(&DEVICE, desc).unwrap();
    let (mut commands, mut filters) = (Commands::new(&DEVICE).unwrap(), Filters::new(&DEVICE, plan).unwrap());
    let shoot = |frame: u32| {
        let [colors, motions] = render(plan, frame, content);
        let record = |commands: &mut Commands| {
            commands.write_image(&color, 0, &colors)?;
            commands.write_image(&motion, 0, &motions)?;
            filters.record(commands, &Input { color: &color, motion: Some(&motion), frame })
        };
        commands.run(record).unwrap();
        let texels = commands.read_image::<[u8; 4]>(filters.output()).unwrap();
        assert!(texels.iter().all(|texel| texel[3] == 255), "{} is not opaque", plan.mode);
        Picture { size: plan.size, pixels: texels.into_iter().map(|[r, g, b, _]| [r, g, b]).collect() }
    };
    let pictures = (0..frames).map(shoot).collect();
    assert_eq!(Instance::take_validation_errors(), [""; 0], "{}", plan.mode);
    pictures
}

/// The texels of the colour and the motion image.
fn render(plan: &FilterPlan, frame: u32, content: Content) -> [Vec<[f16; 4]>; 2] {
    let zoom = match plan.mode.base {
        Base::Checkerboard => Vec2::splat(2.0),
        _ => plan.size.as_vec2() / plan.render_size.as_vec2(),
    };
    let (pattern, jitter) = (&plan.patterns[frame as usize % plan.patterns.len()], plan.jitter(frame));
    let point = |pixel: UVec2, position: Vec2| content((pixel.as_vec2() + position + jitter) * zoom, frame);
    let layer = |index: usize| pixels(plan.render_size).map(move |pixel| point(pixel, pattern.at(pixel)[index]));
    let colors = (0..plan.samples as usize).flat_map(layer).map(|point| point.color.extend(1.0));
    let centres = pixels(plan.render_size).map(|pixel| point(pixel, Vec2::splat(0.5)));
    let motions = centres.map(|point| (point.velocity / zoom).extend(point.depth).extend(point.depth));
    let halves = |texel: glam::Vec4| texel.to_array().map(f16::from_f32);
    [colors.map(halves).collect(), motions.map(halves).collect()]
}
