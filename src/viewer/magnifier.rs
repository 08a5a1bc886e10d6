//! Whole-pixel zoom: which part of the picture is on the screen, and where.

use egui::{Pos2, Rect};
use glam::{IVec2, UVec2, Vec2};

use crate::gpu::Region;

const LEVELS: [u32; 16] = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256];

/// The width in points from which a pixel has room for its samples.
const LOUPE_WIDTH: f32 = 32.0;

/// The user's zoom. The default is the scene's own, on the middle of the picture.
#[derive(Clone, Copy, Debug, Default)]
pub struct Magnifier {
    zoom: Option<u32>,
    /// What is in the middle of the canvas, from the middle of the picture, in picture sizes.
    offset: Vec2,
}

/// Where a picture lies in the window. All but `scale` count the screen's pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// The part of the window that is for pictures.
    pub canvas: Region,
    /// The picture's top left.
    pub origin: IVec2,
    /// Screen pixels per picture pixel.
    pub zoom: u32,
    /// The picture's size in its own pixels.
    pub size: UVec2,
    /// Screen pixels per point.
    pub scale: f32,
}

impl Magnifier {
    /// Centres a picture that fits, and keeps the canvas filled with one that does not.
    pub fn place(&self, canvas: Region, scale: f32, size: UVec2, own_zoom: u32) -> Placement {
        let zoom = self.zoom.unwrap_or(own_zoom);
        let extent = (size * zoom).as_vec2();
        let spare = canvas.size.as_vec2() - extent;
        let reach = (-spare / 2.0).max(Vec2::ZERO);
        let corner = spare / 2.0 - (self.offset * extent).clamp(-reach, reach);
        Placement { canvas, origin: canvas.origin.as_ivec2() + (corner + 0.25).floor().as_ivec2(), zoom, size, scale }
    }

    /// Sets the zoom, keeping what is under `anchor` there.
    pub fn zoom_to(&mut self, now: &Placement, zoom: u32, anchor: Pos2) {
        let from_middle = (to_glam(anchor) - to_glam(now.canvas_rect().center())) * now.scale;
        let middle = now.to_picture(anchor) - from_middle / zoom as f32;
        *self = Self { zoom: Some(zoom), offset: middle / now.size.as_vec2() - 0.5 };
    }

    /// Zooms in or out by some levels.
    pub fn step(&mut self, now: &Placement, levels: i32, anchor: Pos2) {
        let next = |zoom: u32, _| match levels > 0 {
            true => LEVELS.into_iter().find(|&level| level > zoom).unwrap_or(zoom),
            false => LEVELS.into_iter().rfind(|&level| level < zoom).unwrap_or(zoom),
        };
        self.zoom_to(now, (0..levels.abs()).fold(now.zoom, next), anchor);
    }

    /// Goes to the loupe, or back from it.
    pub fn toggle_loupe(&mut self, now: &Placement, anchor: Pos2) {
        match now.is_loupe() {
            true => *self = Self::default(),
            false => self.zoom_to(now, (1.5 * LOUPE_WIDTH * now.scale).ceil() as u32, anchor),
        }
    }

    /// Slides the picture by some points.
    pub fn drag(&mut self, now: &Placement, by: egui::Vec2) {
        self.offset = now.to_picture(now.canvas_rect().center() - by) / now.size.as_vec2() - 0.5;
    }
}

fn to_glam(point: Pos2) -> Vec2 {
    Vec2::new(point.x, point.y)
}

impl Placement {
    /// From picture pixels to points.
    pub fn to_screen(self, at: Vec2) -> Pos2 {
        self.to_points(self.origin.as_vec2() + at * self.zoom as f32)
    }

    /// From points to picture pixels.
    pub fn to_picture(self, point: Pos2) -> Vec2 {
        (to_glam(point) * self.scale - self.origin.as_vec2()) / self.zoom as f32
    }

    /// The picture's pixel under a point.
    pub fn pixel_at(&self, point: Pos2) -> Option<UVec2> {
        let at = self.to_picture(point);
        (at.cmpge(Vec2::ZERO) & at.cmplt(self.size.as_vec2())).all().then(|| at.as_uvec2())
    }

    pub fn canvas_rect(&self) -> Rect {
        self.to_rect(self.canvas)
    }

    /// From screen pixels to points.
    pub fn to_rect(self, Region { origin, size }: Region) -> Rect {
        Rect::from_min_max(self.to_points(origin.as_vec2()), self.to_points((origin + size).as_vec2()))
    }

    /// What the picture covers of the canvas, in points.
    pub fn rect(&self) -> Rect {
        Rect::from_min_max(self.to_screen(Vec2::ZERO), self.to_screen(self.size.as_vec2()))
            .intersect(self.canvas_rect())
    }

    /// The same in screen pixels.
    pub fn covered(&self) -> Option<Region> {
        let end = (self.origin + (self.size * self.zoom).as_ivec2()).max(IVec2::ZERO).as_uvec2();
        let origin = self.origin.max(IVec2::ZERO).as_uvec2();
        self.canvas.intersection(Region { origin, size: end - origin })
    }

    /// The first column of the right side, for a split at this share of what is covered.
    pub fn split_column(&self, share: f32) -> i32 {
        self.covered().map_or(0, |covered| covered.origin.x as i32 + (share * covered.size.x as f32).round() as i32)
    }

    /// Whether some of the picture is off the canvas by more than a partial pixel.
    pub fn overflows(&self) -> bool {
        ((self.size - 1) * self.zoom).cmpgt(self.canvas.size).any()
    }

    /// The width of one of the picture's pixels, in points.
    pub fn cell(&self) -> f32 {
        self.zoom as f32 / self.scale
    }

    pub fn cell_rect(&self, pixel: UVec2) -> Rect {
        Rect::from_min_size(self.to_screen(pixel.as_vec2()), egui::Vec2::splat(self.cell()))
    }

    pub fn is_loupe(&self) -> bool {
        self.cell() >= LOUPE_WIDTH
    }

    /// The picture's pixels that are on the canvas, if only in part.
    pub fn visible(&self) -> Option<Region> {
        let Region { origin, size } = self.covered()?;
        let [first, last] = [origin, origin + size - 1].map(|at| (at.as_ivec2() - self.origin).as_uvec2() / self.zoom);
        Some(Region { origin: first, size: last - first + 1 })
    }

    fn to_points(self, pixels: Vec2) -> Pos2 {
        Pos2::new(pixels.x, pixels.y) / self.scale
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CANVAS: Region = Region { origin: UVec2::new(100, 20), size: UVec2::new(400, 300) };

    #[test]
    fn a_small_picture_is_centred_on_whole_pixels() {
        let placement = Magnifier::default().place(CANVAS, 1.5, UVec2::new(33, 50), 3);
        assert_eq!(placement.covered(), Some(Region { origin: UVec2::new(250, 95), size: UVec2::new(99, 150) }));
    }

    #[test]
    fn zooming_keeps_the_pixel_under_the_pointer() {
        let (mut magnifier, pointer) = (Magnifier::default(), Pos2::new(90.25, 50.25));
        for _ in 0..20 {
            let placement = magnifier.place(CANVAS, 2.0, CANVAS.size, 1);
            assert_eq!(placement.pixel_at(pointer), Some(UVec2::new(80, 80)), "at {}×", placement.zoom);
            assert_eq!(placement.covered(), Some(CANVAS));
            magnifier.step(&placement, 1, pointer);
        }
        assert_eq!(magnifier.zoom, Some(256));
    }
}
