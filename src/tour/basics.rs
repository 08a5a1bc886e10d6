//! What a sample is.

use glam::UVec2;

use super::content::{fairground, two_triangles};
use super::{Control, Lesson, PLAIN, PixelGrid};

pub const ONE_PIXEL: Lesson = Lesson {
    name: "one-pixel",
    title: "Inside one pixel",
    what: "A multisampled pixel tests coverage and depth at several points, but runs the fragment shader once per \
           triangle. That one colour goes to every sample that survives, and the resolve averages the samples.",
    look_for: "Drag the corners. A pixel changes only when an edge crosses one of its samples. Where the triangles \
               pass through each other, both cover every sample and the depth test alone divides them.",
    use_when: "Start here: every later scene changes one of these five steps.",
    controls: &[Control::Choice {
        label: "Samples",
        edits: &[("1", "none"), ("2", "msaa2"), ("4", "msaa4"), ("8", "msaa8"), ("16", "msaa16")],
    }],
    grid: Some(PixelGrid { size: UVec2::new(6, 4), selected: UVec2::new(3, 1) }),
    knobs: two_triangles::CORNERS,
    content: two_triangles::build,
    ..PLAIN
};

pub const ALIASING: Lesson = Lesson {
    name: "aliasing",
    title: "Aliasing",
    what: "One sample per pixel misses whatever is finer than a pixel. MSAA adds samples of coverage and depth but \
           still shades once. SSAA shades every sample.",
    look_for: "Spokes and wires break into crawling dashes without anti-aliasing, and MSAA joins them up. The \
               distant floor is a pattern in the shader: it shimmers under any MSAA, and only SSAA calms it.",
    use_when: "Use MSAA when the edges of geometry are the trouble. SSAA multiplies the shading cost by its sample \
               count, so keep it for references and for surfaces that cannot be filtered.",
    controls: &[
        Control::Choice {
            label: "MSAA",
            edits: &[("Off", "none"), ("2×", "msaa2"), ("4×", "msaa4"), ("8×", "msaa8"), ("16×", "msaa16")],
        },
        Control::Choice {
            label: "SSAA",
            edits: &[("2×", "ssaa2"), ("4×", "ssaa4"), ("8×", "ssaa8"), ("16×", "ssaa16")],
        },
        Control::Views(&["picture", "colors", "invocations"]),
    ],
    content: fairground::build,
    ..PLAIN
};
