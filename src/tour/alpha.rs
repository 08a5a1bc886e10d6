//! Cut-outs and transparency.

use super::content::{bushes, gradients};
use super::{Chapter, Control, Lesson, MSAA_COUNTS, PLAIN};

const PATTERNS: Control = Control::Choice {
    label: "Pattern",
    edits: &[
        ("This device", "alpha=coverage+-pattern"),
        ("NVIDIA", "msaa4+alpha=coverage+pattern=nvidia"),
        ("Intel", "msaa4+alpha=coverage+pattern=intel"),
        ("Apple", "msaa4+alpha=coverage+pattern=apple"),
        ("Arm", "msaa4+alpha=coverage+pattern=arm"),
        ("AMD", "msaa4+alpha=coverage+pattern=amd"),
        ("Qualcomm", "msaa4+alpha=coverage+pattern=qualcomm"),
    ],
};

pub const FOLIAGE: Lesson = Lesson {
    name: "foliage",
    title: "Foliage",
    chapter: Chapter::Alpha,
    what: "An alpha test keeps or discards a whole fragment, so MSAA does nothing for a cut-out's edge. \
           Alpha-to-coverage turns alpha into a sample mask instead, and needs no sorting.",
    look_for: "On the left, tested leaves are jagged, and distant plants vanish as mips lower their alpha. On the \
               right, coverage sharpened to one pixel looks like geometry. Raw coverage is soft and banded, most of \
               all on the blurry outer plants.",
    use_when: "Use sharpened coverage, with mips that keep coverage, for leaves, fences and hair under MSAA.",
    mode: "msaa4+alpha=sharp+coverage-mips",
    versus: "msaa4+alpha=test",
    zoom: 2,
    controls: &[
        Control::Choice {
            label: "Per pixel",
            edits: &[
                ("Test", "alpha=test+-pattern+-alpha-to-one"),
                ("Unsorted blend", "alpha=unsorted+-pattern+-alpha-to-one"),
                ("Sorted blend", "alpha=blend+-pattern+-alpha-to-one"),
            ],
        },
        Control::Choice {
            label: "Per sample",
            edits: &[
                ("Coverage", "alpha=coverage"),
                ("Sharpened", "alpha=sharp"),
                ("Mask loop", "alpha=mask+-pattern+-alpha-to-one"),
                ("Supersampled", "alpha=supersample+-pattern+-alpha-to-one"),
            ],
        },
        Control::Choice { label: "Mips", edits: &[("Plain", "-coverage-mips"), ("Keep coverage", "coverage-mips")] },
        Control::Choice { label: "Alpha written", edits: &[("As shaded", "-alpha-to-one"), ("One", "alpha-to-one")] },
        PATTERNS,
        Control::Views(&["picture", "masks", "invocations", "alpha"]),
    ],
    content: bushes::build,
    ..PLAIN
};

pub const ALPHA_PATTERNS: Lesson = Lesson {
    name: "alpha-patterns",
    title: "Alpha-to-coverage patterns",
    chapter: Chapter::Alpha,
    what: "Vulkan leaves the mapping from alpha to a mask to the driver. Four samples give five levels; some devices \
           dither over a block of pixels to get more, and some shuffle the samples as alpha rises.",
    look_for: "Count the bands in the plain gradients. Where two gradients cross, blending mixes them. A pattern that \
               only adds samples lets the nearer one hide the other wherever its alpha is the greater.",
    use_when: "Try several devices' patterns before you rely on coverage for transparency that overlaps.",
    mode: "msaa4+alpha=coverage",
    versus: "msaa4+alpha=blend",
    zoom: 3,
    controls: &[
        PATTERNS,
        Control::Choice {
            label: "Instead",
            edits: &[("Blend", "alpha=blend+-pattern"), ("Test", "alpha=test+-pattern")],
        },
        MSAA_COUNTS,
        Control::Knob { label: "The square's alpha", index: 0, range: [0.0, 1.0] },
        Control::Knob { label: "Animate it, in seconds", index: 1, range: [0.0, 30.0] },
        Control::Views(&["picture", "masks"]),
    ],
    knobs: &[0.4, 0.0],
    content: gradients::build,
    ..PLAIN
};
