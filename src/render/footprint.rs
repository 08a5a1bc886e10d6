//! The part of a picture that triangles can reach. A software rasterizer pays for every sample that it clears or
//! resolves, and round a model most of them show only the background.

use glam::{Mat4, UVec2, Vec2, Vec3, Vec4Swizzles};

use super::frame::Moment;
use crate::gpu::Region;
use crate::plan::Drawing;
use crate::scene::{Mesh, Scene, Topology};
use crate::shaders::GROUP_SIZE;

/// The rows of pixels that share one left and one right end.
const STRIP: u32 = 32;
/// For jitter, snapping and the driver's own rounding.
const MARGIN: f32 = 2.0;
/// With more triangles per pixel than this, clearing is a small part of the frame and they are not worth visiting.
const MOST_TRIANGLES_PER_PIXEL: f32 = 0.25;
/// Past this share of the picture, one clear and one resolve are quicker than many.
const LARGEST_SHARE: f32 = 0.6;

/// Strips of whole workgroups that between them hold every triangle, or `None` if the whole picture may as well be used.
pub(super) fn footprint(scene: &Scene, moment: &Moment, drawing: &Drawing) -> Option<Vec<Region>> {
    let size = drawing.size;
    let pixels = size.as_vec2().element_product();
    if !drawing.sparse || drawing.triangles as f32 > MOST_TRIANGLES_PER_PIXEL * pixels {
        return None;
    }
    let mut ends = vec![(size.x, 0); size.y.div_ceil(STRIP) as usize];
    for (instance, transform) in scene.instances.iter().zip(&moment.pose.transforms) {
        let mesh = &scene.meshes[instance.mesh];
        let points = on_screen(mesh, moment.view.world_to_clip() * *transform, moment.extent)?;
        for corners in mesh.indices.as_chunks::<3>().0 {
            let [a, b, c] = corners.map(|corner| points[corner as usize]);
            let (low, high) = ((a.min(b).min(c) - MARGIN).as_uvec2(), (a.max(b).max(c) + MARGIN).as_uvec2().min(size));
            if low.cmplt(high).all() {
                for (left, right) in &mut ends[(low.y / STRIP) as usize..high.y.div_ceil(STRIP) as usize] {
                    (*left, *right) = (low.x.min(*left), high.x.max(*right));
                }
            }
        }
    }
    let strip = |(index, (left, right)): (u32, (u32, u32))| {
        let left = (left < right).then_some(left - left % GROUP_SIZE)?;
        let width = (right - left).next_multiple_of(GROUP_SIZE);
        let region = Region { origin: UVec2::new(left, index * STRIP), size: UVec2::new(width, STRIP) };
        region.intersection(Region::whole(size))
    };
    let strips = Vec::from_iter((0..).zip(ends).filter_map(strip));
    let covered = strips.iter().map(|strip| strip.pixels()).sum::<u64>() as f32;
    (!strips.is_empty() && covered < LARGEST_SHARE * pixels).then_some(strips)
}

/// Each vertex in pixels. `None` for lines and points, which are widened later, and if any is behind the camera.
fn on_screen(mesh: &Mesh, to_clip: Mat4, extent: Vec2) -> Option<Vec<Vec2>> {
    let project = |position: Vec3| {
        let clip = to_clip * position.extend(1.0);
        let point = (clip.xy() / clip.w + 1.0) * 0.5 * extent;
        (clip.w > 0.0 && point.is_finite()).then_some(point)
    };
    (mesh.topology == Topology::Triangles).then_some(())?;
    mesh.vertices.iter().map(|vertex| project(vertex.position.into())).collect()
}
