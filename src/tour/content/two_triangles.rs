//! Two triangles that pass through each other, on a picture of six by four pixels.

use glam::{Vec2, vec2};

use super::{AMBER, BLUE, board};
use crate::scene::color::rgb;
use crate::scene::{Builder, Material, Scene, Shape};

const HALF_SIZE: Vec2 = vec2(3.0, 2.0);

/// The six corners as x, y in pixels from the picture's top left.
pub const CORNERS: &[f32] = &[0.3, 0.4, 5.6, 1.7, 1.2, 3.7, 5.2, 0.2, 4.6, 3.8, 0.8, 2.1];

pub fn build(corners: &[f32]) -> Scene {
    let mut scene = Builder::new(board(HALF_SIZE));
    let heights = [[1.5, -0.3, 1.5], [1.5, 1.5, -1.5]];
    for ((corners, heights), color) in corners.chunks_exact(6).zip(heights).zip([AMBER, BLUE]) {
        let points = corners.chunks_exact(2).map(|at| vec2(at[0] - HALF_SIZE.x, HALF_SIZE.y - at[1]));
        let mut triangle = Shape::polygon(points);
        triangle.vertices.iter_mut().zip(heights).for_each(|(vertex, z)| vertex.position[2] = z);
        let material = scene.material(Material { base_color: rgb(color).extend(1.0), ..Material::unlit() });
        scene.add(material, triangle);
    }
    scene.finish()
}
