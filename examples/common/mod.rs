//! What the examples share. None of it concerns multisampling, and an engine has its own version of all of it.
#![allow(dead_code, reason = "no example uses all of it")]

mod device;
mod images;
mod pipelines;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use ash::vk;
use image::{Rgb, RgbImage};
pub use {device::*, images::*, pipelines::*};

/// The width and height of a drawing, in pixels. Shaders see it too.
pub const SIZE: u32 = 96;
pub const EXTENT: vk::Extent2D = vk::Extent2D { width: SIZE, height: SIZE };
pub const AREA: vk::Rect2D = vk::Rect2D { offset: vk::Offset2D { x: 0, y: 0 }, extent: EXTENT };
/// The format of a finished drawing, which holds linear light, and the drawing as it is read back.
pub const COLOR: vk::Format = vk::Format::R16G16B16A16_SFLOAT;
pub type Pixels = Vec<[half::f16; 4]>;

const ZOOM: u32 = 4;
const MARGIN: u32 = 8;
const CAPTION: u32 = 26;

/// Digits and then letters, of 5×5 dots. Bit 0 is the top left dot.
const FONT: [u32; 36] = [
    0x0e9d72e, 0x0e210c4, 0x1f0ba0f, 0x0f83a0f, 0x0847d29, 0x0f83c3f, 0x0e8bc2e, 0x042221f, 0x0e8ba2e, 0x0e87a2e,
    0x118fe2e, 0x0f8be2f, 0x1e0843e, 0x0f8c62f, 0x1f0bc3f, 0x010bc3f, 0x1e8e43e, 0x118fe31, 0x0e2108e, 0x0e8c210,
    0x1149d31, 0x1f08421, 0x118d771, 0x11cd671, 0x0e8c62e, 0x010be2f, 0x164d62e, 0x114be2f, 0x0f8383e, 0x042109f,
    0x0e8c631, 0x0454631, 0x11dd631, 0x1151151, 0x0421151, 0x1f1111f,
];

pub fn output_path() -> Result<PathBuf> {
    match &Vec::from_iter(std::env::args_os().skip(1).map(PathBuf::from))[..] {
        [path] if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png")) => Ok(path.clone()),
        _ => bail!("give the picture to write, and nothing else: {} OUT.png", env!("CARGO_BIN_NAME")),
    }
}

/// Saves drawings in a grid, magnified and under their captions.
pub fn save(path: &Path, columns: u32, panels: &[(String, Option<Pixels>)]) -> Result<()> {
    let (width, height, rows) = (SIZE * ZOOM + MARGIN, SIZE * ZOOM + CAPTION, (panels.len() as u32).div_ceil(columns));
    let mut png = RgbImage::from_pixel(columns * width + MARGIN, rows * height + MARGIN, Rgb([56; 3]));
    for (index, (caption, pixels)) in (0..).zip(panels) {
        let (left, top) = (index % columns * width + MARGIN, index / columns * height + CAPTION);
        write(&mut png, left, top - 18, caption);
        write(&mut png, left, top + height / 2, "Not on this driver"); // A drawing covers this.
        let Some(pixels) = pixels else { continue };
        for (x, y) in square(SIZE * ZOOM) {
            let [r, g, b, _] = pixels[(y / ZOOM * SIZE + x / ZOOM) as usize].map(|light| srgb(light.into()));
            png.put_pixel(left + x, top + y, Rgb([r, g, b]));
        }
    }
    png.save(path).with_context(|| format!("cannot write {}", path.display()))
}

fn write(png: &mut RgbImage, left: u32, top: u32, text: &str) {
    for (left, character) in (left..png.width() - 10).step_by(12).zip(text.chars()) {
        let dots = character.to_digit(36).map_or(0, |index| FONT[index as usize]);
        for (x, y) in square(10).filter(|(x, y)| dots >> (y / 2 * 5 + x / 2) & 1 != 0) {
            png.put_pixel(left + x, top + y, Rgb([255; 3]));
        }
    }
}

fn square(side: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..side * side).map(move |index| (index % side, index / side))
}

fn srgb(light: f32) -> u8 {
    (255.0 * if light < 0.0031308 { 12.92 * light } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }).round() as u8
}
