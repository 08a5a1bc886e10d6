//! What competes with multisampling.

use super::content::{courtyard, emblems, fairground, shuttles, slopes, wheels};
use super::{Chapter, Control, Lesson, PLAIN};

const ALTERNATIVE: Lesson = Lesson { chapter: Chapter::Alternatives, ..PLAIN };

const POST_PROCESS: Lesson = Lesson {
    zoom: 2,
    controls: &[
        Control::Choice {
            label: "Filter",
            edits: &[
                ("None", "-fxaa+-mlaa+-smaa"),
                ("FXAA", "-mlaa+-smaa+fxaa"),
                ("MLAA", "-fxaa+-smaa+mlaa"),
                ("SMAA", "-fxaa+-mlaa+smaa"),
            ],
        },
        Control::Choice { label: "Samples", edits: &[("1", "none"), ("2", "msaa2"), ("4", "msaa4")] },
        Control::Views(&["picture", "filter-edges", "filter-weights"]),
    ],
    content: emblems::build,
    ..ALTERNATIVE
};

const TEMPORAL_VIEWS: Control = Control::Views(&["picture", "velocity", "rejected"]);

pub const SUPERSAMPLING: Lesson = Lesson {
    name: "supersampling",
    title: "Supersampling",
    what: "Shade more than once per pixel: render larger and filter down, shade every sample, or average many \
           shifted frames. It treats every kind of aliasing, and its cost grows with the samples.",
    look_for: "Spokes and floor both improve. Rendering at twice the size is an ordered grid, so near-level wires \
               get fewer steps than from four rotated samples. The far floor still aliases, only further away.",
    use_when: "Use it for stills and references, or when there is time to spare.",
    mode: "scale=2",
    controls: &[
        Control::Slider { option: "scale", range: [0.25, 4.0, 0.01] },
        Control::Choice {
            label: "Four samples",
            edits: &[("Ordered", "=ssaa4+locations=ordered"), ("Rotated", "=ssaa4"), ("Twice the size", "=scale=2")],
        },
        Control::Choice { label: "Accumulate", edits: &[("4", "=accum4"), ("16", "=accum16"), ("64", "=accum64")] },
    ],
    content: fairground::build,
    ..ALTERNATIVE
};

pub const AREA: Lesson = Lesson {
    name: "area",
    title: "Exact area",
    what: "Each triangle is clipped to the pixel and weighted by the area that is left. This is the limit that more \
           and more point samples approach.",
    look_for: "Shallow edges become even ramps with no steps, and the thinnest bars keep their brightness. A box is \
               still not an ideal filter: the centre of the star keeps some moiré.",
    use_when: "Use it as a yardstick. It is how fonts and vector art are drawn, but it is slow for 3D.",
    mode: "area",
    versus: "msaa4",
    zoom: 3,
    controls: &[
        Control::Choice {
            label: "Coverage",
            edits: &[("4 samples", "=msaa4"), ("16 samples", "=msaa16"), ("64 frames", "=accum64"), ("Exact", "=area")],
        },
        Control::Knob { label: "Slope in degrees", index: 0, range: [0.2, 4.0] },
    ],
    knobs: &[0.8],
    content: slopes::build,
    ..ALTERNATIVE
};

pub const FXAA: Lesson = Lesson {
    name: "fxaa",
    title: "FXAA",
    what: "One pass over the finished picture finds contrast, searches along each edge for its ends, and blends \
           across it. It also softens lone pixels.",
    look_for: "Curves and long edges turn smooth. Corners round off and the fine print blurs. The hairlines stay \
               broken, because no filter can restore what was never sampled.",
    use_when: "Use it when there is time and memory for nothing else.",
    mode: "fxaa",
    ..POST_PROCESS
};

pub const MLAA: Lesson = Lesson {
    name: "mlaa",
    title: "MLAA",
    what: "Morphological anti-aliasing sorts the steps of each edge into L, Z and U shapes, draws the line that they \
           imply, and blends by the area on each side of it.",
    look_for: "Shallow edges become exact ramps, and flat areas stay sharp. It mistakes square corners for steps, \
               and treats the 45° diamond as many tiny ones.",
    use_when: "Study it as the root of SMAA, which mends both faults.",
    mode: "mlaa",
    ..POST_PROCESS
};

pub const SMAA: Lesson = Lesson {
    name: "smaa",
    title: "SMAA",
    what: "SMAA is MLAA with patterns for diagonals, a test that spares real corners, and edge detection that adapts \
           to local contrast. It can run on top of MSAA.",
    look_for: "Against FXAA, the small squares keep their corners and the fine print its contrast, while long \
               edges are as smooth. The hairlines stay broken until you add samples.",
    use_when: "Use it as the sharpest filter that needs only the picture.",
    mode: "smaa",
    versus: "fxaa",
    zoom: 3,
    ..POST_PROCESS
};

pub const TAA: Lesson = Lesson {
    name: "taa",
    title: "Temporal anti-aliasing",
    what: "Each frame is shifted by a fraction of a pixel and blended into a history that follows the motion \
           vectors. History that no longer matches the frame is clipped or dropped.",
    look_for: "The still lattice converges to a supersampled one. Moving spokes soften, and what they uncover starts \
               jagged. Switch off each part to see the ghost or blur that it prevents.",
    use_when: "Use it when shading aliases as much as geometry, and some softness is acceptable.",
    mode: "taa",
    zoom: 2,
    controls: &[
        Control::Choice {
            label: "Switch off",
            edits: &[
                ("Nothing", "-taa2+taa"),
                ("Jitter", "-taa2+taa=no-jitter"),
                ("Motion vectors", "-taa2+taa=no-motion"),
                ("Clipping", "-taa2+taa=no-clip"),
                ("Disocclusion", "-taa2+taa=no-disocclusion"),
                ("Both guards", "-taa2+taa=no-clip,no-disocclusion"),
                ("Sharp history", "-taa2+taa=no-sharp"),
            ],
        },
        Control::Choice { label: "History", edits: &[("Accumulated", "-taa2+taa"), ("Two frames", "-taa+taa2")] },
        Control::Slider { option: "scale", range: [0.25, 1.0, 0.01] },
        TEMPORAL_VIEWS,
    ],
    content: shuttles::build,
    ..ALTERNATIVE
};

pub const MFAA: Lesson = Lesson {
    name: "mfaa",
    title: "MFAA",
    what: "Frames alternate between the two halves of a pattern with twice the samples, and a filter joins each \
           frame to the last.",
    look_for: "The still lattice and the slow discs get four samples' quality from two. Around the fast discs, the \
               last frame is of less use and the edges fall back towards two.",
    use_when: "Use it to halve MSAA's memory where the frame rate is high.",
    mode: "msaa2+mfaa",
    versus: "msaa2",
    zoom: 2,
    controls: &[
        Control::Choice {
            label: "MFAA",
            edits: &[("2 as 4", "=msaa2+mfaa"), ("4 as 8", "=msaa4+mfaa"), ("8 as 16", "=msaa8+mfaa")],
        },
        Control::Choice { label: "MSAA", edits: &[("2×", "=msaa2"), ("4×", "=msaa4"), ("8×", "=msaa8")] },
        TEMPORAL_VIEWS,
    ],
    content: shuttles::build,
    ..ALTERNATIVE
};

pub const CHECKERBOARD: Lesson = Lesson {
    name: "checkerboard",
    title: "Checkerboard rendering",
    what: "A half-size target with two samples, each shaded, lands on half of the pixels in a checkerboard. The next \
           frame takes the other half, and the missing pixels come from the last one.",
    look_for: "Both sides shade half the pixels. Upscaling blurs everything; the checkerboard keeps still detail at \
               full resolution, and shows a saw-tooth where something has just been uncovered.",
    use_when: "Use it to reach a resolution that you cannot afford to shade. It saves work; it does not smooth edges.",
    mode: "checkerboard",
    versus: "scale=0.71",
    zoom: 2,
    controls: &[
        Control::Choice {
            label: "Pixels shaded",
            edits: &[
                ("Checkerboard", "=checkerboard"),
                ("Half, upscaled", "=scale=0.71"),
                ("Half, with TAA", "=taa+scale=0.71"),
                ("All", "=none"),
            ],
        },
        TEMPORAL_VIEWS,
    ],
    content: shuttles::build,
    ..ALTERNATIVE
};

pub const MOTION: Lesson = Lesson {
    name: "motion",
    title: "Aliasing in time",
    what: "Frames sample time as pixels sample space. Motion of more than half a pattern's spacing in one frame is \
           seen as a slower motion, or as the opposite one.",
    look_for: "The red marks always turn clockwise. At 60 frames a second the 24 spokes seem to turn back, and at \
               2.5 turns a second they stand still, on both sides. Below, steps crawl along the bars; MSAA does calm those.",
    use_when: "More samples in a pixel cure crawling. Only more frames, or motion blur, cure the wheel.",
    mode: "msaa8",
    controls: &[
        Control::Knob { label: "Turns per second", index: 0, range: [0.0, 3.0] },
        Control::Choice {
            label: "Remedy",
            edits: &[("None", "=none"), ("8× MSAA", "=msaa8"), ("SMAA", "=smaa"), ("TAA", "=taa")],
        },
    ],
    knobs: &[2.4],
    content: wheels::build,
    ..ALTERNATIVE
};

pub const STACKS: Lesson = Lesson {
    name: "stacks",
    title: "Stacks",
    what: "Techniques multiply. Two samples, two frames and twice the pixels make eight samples for each pixel, and \
           a post-process filter can go on top.",
    look_for: "Both sides have 2× MSAA. On the right, the last frame and the larger picture make that eight \
               samples, which join up spokes and wires. They also shade four times, which calms the distant floor.",
    use_when: "Stack when each layer treats something that the others miss.",
    mode: "msaa2+taa2+scale=1.41",
    versus: "msaa2",
    zoom: 2,
    controls: &[Control::Choice {
        label: "Stack",
        edits: &[
            ("msaa2+taa2", "=msaa2+taa2"),
            ("msaa2+taa2+scale=1.41", "=msaa2+taa2+scale=1.41"),
            ("msaa8+taa2", "=msaa8+taa2"),
            ("msaa8+taa2+scale=1.41", "=msaa8+taa2+scale=1.41"),
            ("taa+fxaa", "=taa+fxaa"),
            ("msaa4+smaa", "=msaa4+smaa"),
        ],
    }],
    content: fairground::build,
    ..ALTERNATIVE
};

pub const ADAPTIVE: Lesson = Lesson {
    name: "adaptive",
    title: "Adaptive supersampling",
    what: "Supersampling repeats all of a shader, though little of it aliases. This mode takes more coverage samples, \
           evaluates only patterns, textures and highlights four times, and does the rest once.",
    look_for: "The distant floor is as calm as under 4× SSAA, yet the invocations view shows one per triangle in each \
               pixel.",
    use_when: "Use it when lighting is costly and history is unwelcome. With cheap shaders, plain SSAA is faster.",
    mode: "adaptive",
    versus: "msaa4",
    zoom: 2,
    controls: &[
        Control::Choice {
            label: "Shading",
            edits: &[("Per pixel", "=msaa4"), ("Adaptive", "=adaptive"), ("4× SSAA", "=ssaa4"), ("8× SSAA", "=ssaa8")],
        },
        Control::Views(&["picture", "invocations", "edges"]),
    ],
    content: fairground::build,
    ..ALTERNATIVE
};

pub const PLAYGROUND: Lesson = Lesson {
    name: "playground",
    title: "Playground",
    what: "Build or type any two modes, and copy them as a command line. Drop a glTF file on the window to try them \
           on your own model.",
    look_for: "Watch the route, the time and the memory of each side as well as its picture.",
    use_when: "When you have a short list, measure it with `samplescope compare`.",
    mode: "msaa4+cutouts=sharp",
    versus: "taa",
    controls: &[
        Control::Choice {
            label: "Base",
            edits: &[
                ("None", "none"),
                ("2× MSAA", "msaa2"),
                ("4× MSAA", "msaa4"),
                ("8× MSAA", "msaa8"),
                ("4× SSAA", "ssaa4"),
                ("16× CSAA", "csaa16"),
            ],
        },
        Control::Choice {
            label: "Cut-outs",
            edits: &[
                ("Test", "-cutouts"),
                ("Coverage", "cutouts=coverage"),
                ("Sharpened", "cutouts=sharp"),
                ("Mask loop", "cutouts=mask"),
            ],
        },
        Control::Choice {
            label: "Over time",
            edits: &[("Off", "-taa+-taa2"), ("TAA", "-taa2+taa"), ("Two frames", "-taa+taa2")],
        },
        POST_PROCESS.controls[0],
        Control::Slider { option: "scale", range: [0.25, 4.0, 0.01] },
        Control::CommandLine,
    ],
    content: courtyard::build,
    ..ALTERNATIVE
};
