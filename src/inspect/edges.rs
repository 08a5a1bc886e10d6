//! The edges of the triangles in a loupe, from the corners that the GPU logged.
//!
//! Along an edge, being inside another triangle and being behind it are all linear, so what one triangle hides of an
//! edge is one interval. Only opaque triangles hide anything.

use std::collections::BTreeMap;

use glam::{DMat3, DVec2, DVec3, DVec4, Vec2, Vec3Swizzles, Vec4Swizzles};
use serde::Serialize;

use super::Surface;
use crate::render::{Log, Renderer};

/// Tracing takes time in the square of this, and more edges would hide everything else.
const MOST_TRIANGLES: usize = 3000;
/// In pixels: how far inside a triangle a point must be for it to be hidden, so that neighbours spare a shared edge.
const INSIDE: f64 = 1e-3;
/// Stored depths that differ by less than this share count as equal, so the later triangle wins.
const SAME_DEPTH: f64 = 4e-7;

/// A stretch of one triangle's edge.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Edge {
    /// The triangle's place in the frame's drawing order, from 1.
    pub id: u32,
    /// Its two ends, in output pixels.
    pub ends: [Vec2; 2],
    /// False where an opaque triangle lies in front of it.
    pub visible: bool,
}

/// An opaque triangle, as functions of `(x, y, 1)`.
struct Occluder {
    id: u32,
    /// The distance inside each edge.
    sides: [DVec3; 3],
    depth: DVec3,
}

/// A part of a segment, in shares of its length.
type Interval = (f64, f64);

/// The edges between two corners, hidden ones first; `None` if there are too many.
pub(super) fn trace(renderer: &Renderer, outlines: &Log, bounds: [Vec2; 2]) -> Option<Vec<Edge>> {
    let triangles = BTreeMap::from_iter(outlines.entries.iter().map(|entry| (entry.id, entry)));
    if !outlines.complete || triangles.len() > MOST_TRIANGLES {
        return None;
    }
    let (jitter, scale) = (renderer.sample_positions().1.as_dvec2(), renderer.scale().as_dvec2());
    let to_output = |corner: DVec4| ((corner.xy() + jitter * corner.w) / scale).extend(corner.z).extend(corner.w);
    let triangles = triangles.values().map(|entry| {
        let corners = entry.corners.map(|corner| to_output(corner.as_dvec4()));
        (entry.id, corners, Surface::of(renderer, entry.triangle) == Surface::Opaque)
    });
    Some(outline(&Vec::from_iter(triangles), bounds, renderer.plan().picture.has_depth()))
}

/// Each triangle is its ID, its homogeneous corners and whether it is opaque.
fn outline(triangles: &[(u32, [DVec4; 3], bool)], bounds: [Vec2; 2], depth_test: bool) -> Vec<Edge> {
    let opaque = triangles.iter().filter(|(.., opaque)| *opaque);
    let occluders = Vec::from_iter(opaque.filter_map(|&(id, corners, _)| Occluder::new(id, corners)));
    let mut edges = Vec::new();
    for &(id, [a, b, c], _) in triangles {
        for ends in [[a, b], [b, c], [c, a]].into_iter().filter_map(|ends| clip(ends, bounds)) {
            let others = occluders.iter().filter(|occluder| occluder.id != id);
            let hidden = others.filter_map(|occluder| occluder.hides(id, ends, depth_test)).collect();
            let at = |share: f64| ends[0].lerp(ends[1], share).xy().as_vec2();
            let pieces =
                split(hidden).into_iter().map(|((from, to), visible)| Edge { id, ends: [at(from), at(to)], visible });
            edges.extend(pieces.filter(|edge| f64::from(edge.ends[0].distance(edge.ends[1])) > 8.0 * INSIDE));
        }
    }
    edges.sort_by_key(|edge| edge.visible);
    edges
}

/// The part of a homogeneous segment within the bounds and the depth range, as x, y and depth.
fn clip([a, b]: [DVec4; 2], bounds: [Vec2; 2]) -> Option<[DVec3; 2]> {
    let [low, high] = bounds.map(|corner| corner.as_dvec2());
    let margins =
        |p: DVec4| [p.x - low.x * p.w, high.x * p.w - p.x, p.y - low.y * p.w, high.y * p.w - p.y, p.z, p.w - p.z];
    let (from, to) = where_positive(margins(a).into_iter().zip(margins(b)))?;
    let ends = [from, to].map(|share| a.lerp(b, share)).map(|end| end.xyz() / end.w);
    ends.iter().all(|end| end.is_finite()).then_some(ends)
}

/// Where none of some linear functions is negative, given each one's values at both ends.
fn where_positive(functions: impl IntoIterator<Item = (f64, f64)>) -> Option<Interval> {
    functions.into_iter().try_fold((0.0f64, 1.0f64), |(from, to), (start, end)| {
        let crossing = start / (start - end);
        let (from, to) = match (start >= 0.0, end >= 0.0) {
            (true, true) => (from, to),
            (true, false) => (from, to.min(crossing)),
            (false, true) => (from.max(crossing), to),
            (false, false) => return None,
        };
        (from < to).then_some((from, to))
    })
}

/// The whole of a segment in alternating pieces, each with whether it is visible. Some may be empty.
fn split(mut hidden: Vec<Interval>) -> Vec<(Interval, bool)> {
    hidden.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut pieces, mut run) = (Vec::new(), (0.0, 0.0));
    for (from, to) in hidden {
        if from > run.1 {
            pieces.extend([(run, false), ((run.1, from), true)]);
            run.0 = from;
        }
        run.1 = to.max(run.1);
    }
    pieces.extend([(run, false), ((run.1, 1.0), true)]);
    pieces
}

impl Occluder {
    fn new(id: u32, [a, b, c]: [DVec4; 3]) -> Option<Self> {
        // Its rows weigh the corners, even those behind the camera (Olano and Greer's homogeneous rasterization).
        let weights = DMat3::from_cols(a.xyw(), b.xyw(), c.xyw()).try_inverse()?.transpose();
        let sides = [weights.x_axis, weights.y_axis, weights.z_axis];
        let distances = sides.map(|side| side / DVec2::length(side.xy()).max(f64::MIN_POSITIVE));
        Some(Self { id, sides: distances, depth: weights * DVec3::new(a.z, b.z, c.z) })
    }

    fn hides(&self, id: u32, [start, end]: [DVec3; 2], depth_test: bool) -> Option<Interval> {
        let tie = if self.id > id { SAME_DEPTH } else { -SAME_DEPTH };
        let margins = |point: DVec3| {
            let (at, depth) = (point.with_z(1.0), self.depth.dot(point.with_z(1.0)));
            let [a, b, c] = self.sides.map(|side| side.dot(at) - INSIDE);
            [a, b, c, 1.0 - depth, if depth_test { depth - point.z + tie * point.z } else { tie }]
        };
        where_positive(margins(start).into_iter().zip(margins(end)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn triangle(id: u32, corners: [[f64; 3]; 3]) -> (u32, [DVec4; 3], bool) {
        (id, corners.map(|[x, y, depth]| DVec4::new(x, y, 1.0 - depth, 1.0)), true)
    }

    /// From where to where along x the first triangle's edge at y = 5 is hidden.
    fn hidden(others: &[(u32, [DVec4; 3], bool)], depth_test: bool) -> Vec<[f32; 2]> {
        let first = triangle(2, [[-5.0, 5.0, 0.5], [15.0, 5.0, 0.5], [5.0, 90.0, 0.5]]);
        let edges = outline(&[&[first], others].concat(), [Vec2::ZERO, Vec2::splat(10.0)], depth_test);
        let hidden = edges.iter().filter(|edge| edge.id == 2 && !edge.visible);
        hidden.map(|edge| edge.ends.map(|end| (end.x * 100.0).round() / 100.0)).collect()
    }

    #[test]
    fn an_edge_is_hidden_just_where_something_opaque_is_in_front() {
        let wedge =
            |id: u32, [left, right]: [f64; 2]| triangle(id, [[2.0, 0.0, left], [2.0, 10.0, left], [8.0, 5.0, right]]);
        assert_eq!(hidden(&[wedge(1, [0.25, 0.25])], true), [[2.0, 8.0]]);
        assert_eq!(hidden(&[wedge(1, [0.25, 0.75])], true), [[2.0, 5.0]], "it pierces half way");
        assert_eq!(hidden(&[wedge(3, [0.75, 0.75])], false), [[2.0, 8.0]], "without depth, order decides");
        assert!(hidden(&[wedge(3, [0.75, 0.75])], true).is_empty());
        assert!(hidden(&[wedge(1, [0.25, 0.25])], false).is_empty());
        assert!(hidden(&[(1, wedge(1, [0.25, 0.25]).1, false)], true).is_empty());
    }

    #[test]
    fn neighbours_do_not_hide_the_edge_that_they_share() {
        assert!(hidden(&[triangle(3, [[-5.0, 5.0, 0.5], [15.0, 5.0, 0.5], [5.0, -90.0, 0.1]])], true).is_empty());
    }
}
