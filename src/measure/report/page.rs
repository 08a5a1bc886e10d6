//! The report as one HTML file that needs no other.

use anyhow::{Context as _, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use bytesize::ByteSize;
use glam::UVec2;
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, GrayImage, ImageFormat, RgbaImage, imageops};
use minijinja::{Environment, context};
use rayon::prelude::*;
use serde::Serialize;

use super::Report;
use crate::caps::Identity;
use crate::measure::Exhibit;
use crate::measure::metrics::magma;

const CROP: UVec2 = UVec2::new(192, 120);
const CROPS: usize = 6;
/// The longest side of a whole frame on the page. Those are lossy, and only for finding one's way; crops are exact.
const OVERVIEW: u32 = 960;

/// A part of the picture.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
struct Crop {
    origin: UVec2,
    size: UVec2,
}

/// One mode's images, as data URIs.
#[derive(Serialize)]
struct Images {
    crops: Vec<String>,
    errors: Vec<String>,
    map: String,
}

impl Report {
    /// The page, given the reference's first frame. Every result must have its exhibit.
    pub fn page(&self, device: &Identity, reference: &RgbaImage) -> Result<String> {
        let exhibits = self.standings.rows().map(|row| row.exhibit.as_ref().context("a mode's picture was not kept"));
        let exhibits = exhibits.collect::<Result<Vec<_>>>()?;
        let crops = worst_crops(self.size, &Vec::from_iter(exhibits.iter().map(|exhibit| &exhibit.errors)));
        let images = |Exhibit { picture, errors }: &Exhibit| -> Result<Images> {
            let map = magma(errors).into();
            let picture = picture.clone().into();
            Ok(Images { crops: cut(&picture, &crops)?, errors: cut(&map, &crops)?, map: overview(&map)? })
        };
        let images = exhibits.into_par_iter().map(images).collect::<Result<Vec<_>>>()?;
        let reference = reference.clone().into();

        // The name's extension turns HTML escaping on, and `tojson` is safe inside a script.
        let mut templates = Environment::new();
        templates.add_filter("fixed", |value: f64, digits: usize| format!("{value:.digits$}"));
        templates.add_filter("bytes", |bytes: u64| ByteSize(bytes).to_string());
        templates.add_template("page.html", include_str!("page.html"))?;
        Ok(templates.get_template("page.html")?.render(context! {
            report => self,
            device,
            images,
            crops,
            reference => context! { crops => cut(&reference, &crops)?, overview => overview(&reference)? },
            method => self.method(),
            noise_floor => self.noise_floor(),
            verdict => self.standings.verdict(),
            version => env!("CARGO_PKG_VERSION"),
            style => include_str!("page.css"),
            script => include_str!("page.js"),
        })?)
    }
}

/// The places where the modes together err most, worst first, and none overlapping another.
fn worst_crops(picture: UVec2, errors: &[&GrayImage]) -> Vec<Crop> {
    // A small picture gets smaller crops, so that there is still a choice.
    let size = CROP.min((picture / 3).max(CROP / 3)).min(picture);
    let starts = |axis: usize| {
        let last = picture[axis] - size[axis];
        (0..last).step_by(size[axis].div_ceil(2) as usize).chain([last])
    };
    let origins = Vec::from_iter(starts(1).flat_map(|y| starts(0).map(move |x| UVec2::new(x, y))));
    let error = |origin: UVec2| -> u64 {
        let row = |map: &GrayImage, y: u32| -> u64 {
            let levels = &map.as_raw()[(y * picture.x + origin.x) as usize..][..size.x as usize];
            levels.iter().map(|&level| u64::from(level)).sum()
        };
        errors.iter().flat_map(|map| (origin.y..origin.y + size.y).map(|y| row(map, y))).sum()
    };
    let mut ranked: Vec<_> = origins.into_par_iter().map(|origin| (error(origin), origin)).collect();
    ranked.sort_by_key(|(error, _)| std::cmp::Reverse(*error));
    let mut crops: Vec<Crop> = Vec::new();
    for (_, origin) in ranked {
        let apart = |crop: &Crop| (crop.origin.max(origin) - crop.origin.min(origin)).cmpge(size).any();
        if crops.len() < CROPS && crops.iter().all(apart) {
            crops.push(Crop { origin, size });
        }
    }
    crops
}

fn cut(picture: &DynamicImage, crops: &[Crop]) -> Result<Vec<String>> {
    let png = |&Crop { origin, size }: &Crop| {
        let mut bytes = std::io::Cursor::new(Vec::new());
        picture.crop_imm(origin.x, origin.y, size.x, size.y).into_rgb8().write_to(&mut bytes, ImageFormat::Png)?;
        Ok(data_uri("png", bytes.get_ref()))
    };
    crops.iter().map(png).collect()
}

fn overview(picture: &DynamicImage) -> Result<String> {
    let small = match picture.width().max(picture.height()) > OVERVIEW {
        true => picture.resize(OVERVIEW, OVERVIEW, imageops::Triangle).into_rgb8(),
        false => picture.to_rgb8(),
    };
    let mut bytes = Vec::new();
    small.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, 85))?;
    Ok(data_uri("jpeg", &bytes))
}

fn data_uri(format: &str, bytes: &[u8]) -> String {
    format!("data:image/{format};base64,{}", BASE64_STANDARD.encode(bytes))
}

#[test]
fn the_first_crop_holds_the_worst_place() {
    let errors =
        GrayImage::from_fn(800, 600, |x, y| [if x >= 790 && (300..310).contains(&y) { 255 } else { 0 }].into());
    let crops = worst_crops(UVec2::new(800, 600), &[&errors]);
    assert_eq!((crops.len(), crops[0].origin), (CROPS, UVec2::new(800 - 192, 240)));
    assert_eq!(worst_crops(UVec2::ONE, &[&GrayImage::new(1, 1)]), [Crop { origin: UVec2::ZERO, size: UVec2::ONE }]);
}
