//! A loupe as a picture: cells, sample discs and edges, each drawn from its distance function.

use glam::{UVec2, Vec2};
use image::{Rgba, RgbaImage};

use super::{Edge, Loupe, Sample};

const DARK: [u8; 3] = [14, 16, 22];
const LIGHT: [u8; 3] = [245, 247, 250];
const EDGE: [u8; 3] = [255, 214, 10];
const RENDERED_GRID: [u8; 3] = [80, 200, 255];

impl Loupe {
    /// A radius at which neighbouring samples' discs do not touch, in output pixels.
    pub fn disc_radius(&self) -> f32 {
        (0.24 / (self.samples_per_pixel as f32).sqrt()).min(0.15) * self.rendered_pixel.min_element().min(1.5)
    }

    /// How strongly to draw the edges, up to 1: less where they are so dense that they would hide the pixels.
    pub fn edge_strength(&self) -> f32 {
        let length: f32 = self.edges.iter().map(|edge| edge.ends[0].distance(edge.ends[1])).sum();
        (2.0 * self.size.element_product() as f32 / length).sqrt().clamp(0.3, 1.0)
    }

    /// Draws it with each pixel as a square of `cell` pixels.
    pub fn magnified(&self, cell: u32) -> RgbaImage {
        let picture = RgbaImage::from_fn(self.size.x * cell, self.size.y * cell, |x, y| {
            let [red, green, blue] = self.colors[(y / cell * self.size.x + x / cell) as usize];
            Rgba([red, green, blue, 255])
        });
        let mut canvas = Canvas { picture, origin: self.origin.as_vec2(), zoom: cell as f32 };
        // Mid grey shows against both black and white.
        canvas.grid(Vec2::ONE, [120, 124, 132], 0.75);
        if self.rendered_pixel != Vec2::ONE {
            canvas.grid(self.rendered_pixel, RENDERED_GRID, 0.25 * self.rendered_pixel.x.min(2.0));
        }
        canvas.edges(&self.edges, self.edge_strength());
        for sample in &self.samples {
            canvas.sample(sample, self.disc_radius() * cell as f32, if self.stands_out(sample) { 0.9 } else { 0.4 });
        }
        canvas.picture
    }

    /// Whether a sample's colour differs visibly from its pixel's. The others are best drawn faintly.
    pub fn stands_out(&self, sample: &Sample) -> bool {
        let pixel = sample.point.as_uvec2().saturating_sub(self.origin).min(self.size - 1);
        let around = self.colors[(pixel.y * self.size.x + pixel.x) as usize];
        sample.shown.is_some_and(|own| own.iter().zip(around).any(|(own, around)| own.abs_diff(around) > 2))
    }
}

struct Canvas {
    picture: RgbaImage,
    /// The output pixel at its top left.
    origin: Vec2,
    zoom: f32,
}

impl Canvas {
    fn place(&self, point: Vec2) -> Vec2 {
        (point - self.origin) * self.zoom
    }

    fn size(&self) -> UVec2 {
        self.picture.dimensions().into()
    }

    fn grid(&mut self, spacing: Vec2, color: [u8; 3], opacity: f32) {
        let size = self.size().as_vec2();
        for axis in 0..2 {
            let lines = ((self.origin[axis] / spacing[axis]) as u32 + 1..).map(|line| line as f32 * spacing[axis]);
            let (origin, zoom) = (self.origin[axis], self.zoom);
            for at in lines.map(|line| ((line - origin) * zoom).round() - 0.5).take_while(|&at| at < size[axis] - 1.0) {
                let mut ends = [Vec2::ZERO, size];
                ends.iter_mut().for_each(|end| end[axis] = at);
                self.line(ends, 1.0, color, opacity);
            }
        }
    }

    fn edges(&mut self, edges: &[Edge], strength: f32) {
        const DASH: f32 = 5.0;
        let width = (strength * self.zoom / 40.0).clamp(0.7, 2.0);
        // From the same end for both triangles that share an edge, so that their dashes coincide.
        let placed = |edge: &Edge| {
            let [a, b] = edge.ends.map(|end| self.place(end));
            if (a.x, a.y) < (b.x, b.y) { [a, b] } else { [b, a] }
        };
        let [hidden, visible] = [false, true]
            .map(|visible| Vec::from_iter(edges.iter().filter(|edge| edge.visible == visible).map(placed)));
        for [a, b] in hidden {
            for dash in 0..(a.distance(b) / DASH).ceil() as u32 {
                let ends = [dash, dash + 1].map(|end| a.move_towards(b, DASH * end as f32));
                self.line(ends, 0.6 * width, if dash % 2 == 0 { DARK } else { LIGHT }, 0.4 * strength * strength);
            }
        }
        visible.iter().for_each(|&ends| self.line(ends, width + 1.5, DARK, 0.45 * strength * strength));
        visible.iter().for_each(|&ends| self.line(ends, width, EDGE, strength));
    }

    /// A disc of its colour in a light and a dark ring, or a small hollow ring if it has no colour.
    fn sample(&mut self, sample: &Sample, radius: f32, opacity: f32) {
        let (centre, rim) = (self.place(sample.point), (radius / 8.0).min(1.2));
        let bounds = [centre - radius - rim, centre + radius + rim];
        let mut ring = |middle: f32, half_width: f32, color: [u8; 3], opacity: f32| {
            self.fill(bounds, color, opacity, |point| (point.distance(centre) - middle).abs() - half_width)
        };
        match sample.shown {
            Some(color) => {
                ring(radius + 0.5 * rim, 0.5 * rim, DARK, opacity);
                ring(0.0, radius, LIGHT, opacity);
                ring(0.0, radius - rim, color, 1.0);
            }
            None => {
                ring(0.6 * radius, 1.4 * rim, DARK, opacity);
                ring(0.6 * radius, 0.5 * rim, LIGHT, opacity);
            }
        }
    }

    /// In short pieces, so that a long diagonal does not visit its whole bounding box.
    fn line(&mut self, [a, b]: [Vec2; 2], width: f32, color: [u8; 3], opacity: f32) {
        let (length, along) = (a.distance(b), (b - a).normalize_or(Vec2::X));
        let pieces = (length / 12.0).ceil().max(1.0) as u32;
        for piece in 0..pieces {
            let [from, to] = [piece, piece + 1].map(|end| a.lerp(b, end as f32 / pieces as f32));
            self.fill([from.min(to) - width, from.max(to) + width], color, opacity, |point| {
                let nearest = (point - a).dot(along).clamp(0.0, length);
                // Each pixel belongs to one piece, or it would be blended twice.
                let own = ((nearest / length * pieces as f32) as u32).min(pieces - 1) == piece;
                if own { point.distance(a + along * nearest) - width / 2.0 } else { f32::MAX }
            });
        }
    }

    /// Blends a colour over a shape that lies between two corners, given the distance outside it.
    fn fill(&mut self, [low, high]: [Vec2; 2], color: [u8; 3], opacity: f32, distance: impl Fn(Vec2) -> f32) {
        let (low, high) = ((low - 1.0).as_uvec2(), (high + 2.0).as_uvec2().min(self.size()));
        for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
            let share = opacity * (0.5 - distance(UVec2::new(x, y).as_vec2() + 0.5)).clamp(0.0, 1.0);
            if share > 0.0 {
                for (old, new) in self.picture.get_pixel_mut(x, y).0.iter_mut().zip(color) {
                    *old = (f32::from(*old) * (1.0 - share) + f32::from(new) * share).round() as u8;
                }
            }
        }
    }
}
