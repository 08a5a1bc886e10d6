//! The six headline features.

use super::content::{crystals, seams, slopes, still_life, zone_plate};
use super::{Chapter, Control, Lesson, MSAA_COUNTS, PLAIN};

const FEATURE: Lesson = Lesson { chapter: Chapter::Features, ..PLAIN };

pub const SAMPLE_LOCATIONS: Lesson = Lesson {
    name: "sample-locations",
    title: "Sample locations",
    what: "VK_EXT_sample_locations lets the application place each sample, to a sixteenth of a pixel on most \
           devices, and give neighbouring pixels different positions.",
    look_for: "An ordered grid has two rows and two columns, so an edge near an axis gets one shade between its two \
               colours. A rotated grid has four of each, and gets three. A scattered grid trades steps for noise.",
    use_when: "Use it to move samples between frames, for temporal filters and checkerboard rendering. For one \
               frame, the standard pattern is already a rotated grid.",
    mode: "msaa4+locations=rotated",
    versus: "msaa4+locations=ordered",
    zoom: 3,
    controls: &[
        Control::Locations,
        Control::Choice {
            label: "Pattern",
            edits: &[
                ("Standard", "locations=standard"),
                ("Ordered", "locations=ordered"),
                ("Rotated", "locations=rotated"),
                ("Scattered", "locations=scattered"),
                ("2×2 pixels", "locations=2x2/scattered"),
            ],
        },
        Control::Choice {
            label: "Samples",
            edits: &[
                ("2", "msaa2+locations=rotated"),
                ("4", "msaa4+locations=rotated"),
                ("8", "msaa8+locations=rotated"),
                ("16", "msaa16+locations=rotated"),
            ],
        },
        Control::Knob { label: "Slope in degrees", index: 0, range: [0.2, 4.0] },
    ],
    knobs: &[0.8],
    content: slopes::build,
    ..FEATURE
};

pub const MIXED_SAMPLES: Lesson = Lesson {
    name: "mixed-samples",
    title: "Mixed samples",
    what: "Coverage and depth are tested at N samples, but only M colours are stored. Merge writes a colour if any \
           sample of its group is covered, and truncate drops the extra samples. Modulation then turns the covered \
           share into opacity.",
    look_for: "The separate shards, drawn back to front, look like full MSAA for much less memory. The meshes below \
               crack along every shared edge: two half coverages blend to three quarters, not to one.",
    use_when: "Use it for 2D shapes and stencilled paths drawn in order. Meshes need a depth pre-pass and additive \
               blending, as in the example.",
    mode: "mixed8/1+modulate=rgba",
    versus: "msaa8",
    controls: &[
        Control::Choice {
            label: "One colour",
            edits: &[
                ("2/1", "mixed2/1+-table"),
                ("4/1", "mixed4/1+-table"),
                ("8/1", "mixed8/1+-table"),
                ("16/1", "mixed16/1+-table"),
            ],
        },
        Control::Choice {
            label: "More colours",
            edits: &[
                ("4/2", "mixed4/2+-table"),
                ("8/2", "mixed8/2+-table"),
                ("8/4", "mixed8/4+-table"),
                ("16/2", "mixed16/2+-table"),
                ("16/4", "mixed16/4+-table"),
                ("16/8", "mixed16/8+-table"),
            ],
        },
        Control::Choice {
            label: "Reduction",
            edits: &[
                ("Merge and modulate", "-reduce+modulate=rgba"),
                ("Merge", "-reduce+-modulate+-table"),
                ("Truncate", "reduce=truncate+-modulate+-table"),
            ],
        },
        Control::Choice {
            label: "Modulation table",
            edits: &[
                ("Linear", "-table"),
                ("Bold", "=mixed8/1+modulate=rgba+table=0.35,0.5,0.61,0.71,0.79,0.87,0.94,1"),
                ("Light", "=mixed8/1+modulate=rgba+table=0.02,0.06,0.14,0.25,0.39,0.56,0.77,1"),
            ],
        },
    ],
    content: seams::build,
    ..FEATURE
};

pub const SAMPLE_SHADING: Lesson = Lesson {
    name: "sample-shading",
    title: "Sample shading",
    what: "minSampleShading is the least share of a pixel's samples that get an invocation of their own: 0 is MSAA \
           and 1 is SSAA. A driver may run more than it promises.",
    look_for: "There is one set of rings, at the centre. All the others are aliases, which MSAA cannot touch because \
               they come from the shader. They fade as the share rises. The invocations view shows what really ran.",
    use_when: "Turn it on for the few materials that alias inside their triangles. Their shading costs that many \
               times more.",
    mode: "msaa8+shading=1",
    versus: "msaa8",
    controls: &[
        Control::Slider { option: "shading", range: [0.0, 1.0, 0.125] },
        MSAA_COUNTS,
        Control::Views(&["picture", "invocations", "colors"]),
        Control::Knob { label: "Fineness", index: 0, range: [2.0, 30.0] },
    ],
    counts_invocations: true,
    knobs: &[12.0],
    content: zone_plate::build,
    ..FEATURE
};

pub const SHADING_RATE: Lesson = Lesson {
    name: "shading-rate",
    title: "Variable shading rate",
    what: "VK_KHR_fragment_shading_rate lets one invocation shade a block of pixels, while coverage and depth stay \
           per sample. The draw, the primitive and a screen tile can each ask for a rate, and combiners pick one.",
    look_for: "Outlines stay smooth while textures and highlights turn blocky. The matte boxes lose nothing. The \
               rate view shows what the driver really used: it allows smaller blocks at higher sample counts.",
    use_when: "Use it where shading is costly and detail is not seen: smooth, dark, blurred or peripheral areas.",
    mode: "msaa4+rate=2x2",
    versus: "msaa4",
    zoom: 2,
    controls: &[
        Control::Choice {
            label: "Per draw",
            edits: &[
                ("1×2", "rate=1x2+-combine+-rate-via"),
                ("2×1", "rate=2x1+-combine+-rate-via"),
                ("2×2", "rate=2x2+-combine+-rate-via"),
                ("4×4", "rate=4x4+-combine+-rate-via"),
                ("Viewport", "rate=viewport+-combine+-rate-via"),
            ],
        },
        Control::Choice {
            label: "Per primitive",
            edits: &[
                ("By material", "rate=primitive+-combine+-rate-via"),
                ("Supersample cut-outs", "=msaa4+rate=cutouts"),
            ],
        },
        Control::Choice {
            label: "Per tile",
            edits: &[
                ("Radial", "rate=radial+-combine+-rate-via"),
                ("From content", "rate=content+-combine+-rate-via"),
                ("NV image", "rate=radial+-combine+rate-via=image"),
                ("Density map", "rate=radial+-combine+rate-via=density"),
            ],
        },
        Control::Choice {
            label: "2×1 combined with radial",
            edits: &[
                ("Keep", "rate=2x1,radial+combine=keep+-rate-via"),
                ("Replace", "rate=2x1,radial+combine=replace+-rate-via"),
                ("Min", "rate=2x1,radial+combine=min+-rate-via"),
                ("Max", "rate=2x1,radial+combine=max+-rate-via"),
                ("Multiply", "rate=2x1,radial+combine=mul+-rate-via"),
            ],
        },
        Control::Choice { label: "Samples", edits: &[("1", "none"), ("2", "msaa2"), ("4", "msaa4"), ("8", "msaa8")] },
        Control::Views(&["picture", "rate", "invocations"]),
    ],
    content: still_life::build,
    ..FEATURE
};

pub const POST_DEPTH_COVERAGE: Lesson = Lesson {
    name: "post-depth-coverage",
    title: "Post-depth coverage",
    what: "A shader's input mask normally holds the samples that its triangle covers. With \
           VK_EXT_post_depth_coverage it holds only those that also passed the depth test.",
    look_for: "Orange marks a pixel for per-sample lighting when its mask is not full. Where two faces pass through \
               each other, as all over the wall, each covers the whole pixel. The plain mask misses those lines, and \
               the picture shows them jagged. The post-depth mask finds them.",
    use_when: "Use it whenever a shader acts on its mask: edge classification, or order-independent transparency.",
    mode: "msaa4+post-depth+deferred=edges",
    versus: "msaa4+deferred=edges+classify=input",
    view: "edges",
    controls: &[
        Control::Choice {
            label: "Mask",
            edits: &[("Before the depth test", "-post-depth+classify=input"), ("After it", "-classify+post-depth")],
        },
        MSAA_COUNTS,
        Control::Views(&["edges", "masks", "picture"]),
    ],
    content: crystals::before_wall,
    ..FEATURE
};

pub const COVERAGE_TO_COLOR: Lesson = Lesson {
    name: "coverage-to-color",
    title: "Coverage to colour",
    what: "VK_NV_fragment_coverage_to_color writes each fragment's final mask to an integer attachment, with no \
           shader code. A later pass reads it to find the pixels that more than one fragment shares.",
    look_for: "Colour marks the masks that are not full. The mask that a shader reads, on the left, knows only the \
               triangle. The stored one comes after alpha-to-coverage and the depth test, so it has the outline of \
               every leaf. The edges view shows the pixels that each then lights per sample.",
    use_when: "Use it to drive per-sample lighting in a deferred renderer, which can then skip most pixels after \
               reading only their masks.",
    mode: "msaa4+coverage-to-color+alpha=coverage+deferred=edges",
    versus: "msaa4+alpha=coverage+deferred=edges+classify=input",
    view: "masks",
    controls: &[
        Control::Choice {
            label: "Find edges by",
            edits: &[
                ("Input mask", "-coverage-to-color+classify=input"),
                ("Stored mask", "-classify+coverage-to-color"),
                ("Surface data", "-coverage-to-color+classify=surface"),
            ],
        },
        MSAA_COUNTS,
        Control::Views(&["masks", "edges", "picture"]),
    ],
    content: still_life::build,
    ..FEATURE
};
