//! More ways to use coverage.

use super::content::{atlas, crystals, neon, pinwheels, poster};
use super::{Chapter, Control, Lesson, MSAA_COUNTS, PLAIN};

const COVERAGE: Lesson = Lesson { chapter: Chapter::Coverage, ..PLAIN };

pub const CENTROID: Lesson = Lesson {
    name: "centroid",
    title: "Centroid interpolation",
    what: "MSAA shades at the pixel's centre even when the triangle covers only a corner, so inputs run past their \
           range. The centroid qualifier moves the point inside the covered part.",
    look_for: "Pink on the boxes is the next cell of their atlas, read from outside the triangle. Centroid removes \
               it. Its price is below: the moved points spoil derivatives, and the mesh shows through its texture.",
    use_when: "Use it for atlases, light maps and values that must stay in range. Take derivatives from an input \
               without it.",
    mode: "msaa4+centroid",
    versus: "msaa4",
    zoom: 2,
    controls: &[
        Control::Choice {
            label: "Interpolate at",
            edits: &[
                ("Centre", "-centroid+-shading"),
                ("Centroid", "-shading+centroid"),
                ("Each sample", "-centroid+shading=1"),
            ],
        },
        MSAA_COUNTS,
    ],
    content: atlas::build,
    ..COVERAGE
};

pub const OVERRASTERIZATION: Lesson = Lesson {
    name: "overrasterization",
    title: "Overrasterization",
    what: "Shapes are rasterized at many samples into one colour sample, and the covered share becomes opacity. A \
           path is first marked in a multisampled stencil buffer, then painted by one triangle that covers it.",
    look_for: "Every edge is as smooth as with MSAA, with one colour per pixel. The sun and the stars are paths of \
               many triangles, yet have no seams, because their coverage meets in the stencil before it is blended.",
    use_when: "Use it for vector art, text and interfaces, painted back to front.",
    mode: "over8",
    zoom: 2,
    controls: &[
        Control::Choice {
            label: "Raster samples",
            edits: &[("2", "=over2"), ("4", "=over4"), ("8", "=over8"), ("16", "=over16")],
        },
        Control::Choice {
            label: "Instead",
            edits: &[("Mixed 8/2", "=mixed8/2+modulate=rgba"), ("8× MSAA", "=msaa8"), ("None", "=none")],
        },
    ],
    content: poster::build,
    ..COVERAGE
};

pub const COVERAGE_STORAGE: Lesson = Lesson {
    name: "coverage-storage",
    title: "CSAA and EQAA",
    what: "Most pixels hold one or two colours. CSAA and EQAA store a few, and give each of many coverage samples an \
           index to one. Vulkan exposes neither, so this is a model of them.",
    look_for: "The white wedges get 16 steps from four stored colours. The fine pinwheel has more colours in a pixel \
               than fit: see the evictions view. The line where the cards intersect has only the depth samples' steps.",
    use_when: "They suit large triangles and tight memory. Dense meshes and intersections gain little.",
    mode: "csaa16",
    versus: "msaa4",
    zoom: 3,
    controls: &[
        Control::Choice { label: "SSAA", edits: &[("2×", "ssaa2"), ("4×", "ssaa4"), ("8×", "ssaa8")] },
        Control::Choice { label: "MSAA", edits: &[("2×", "msaa2"), ("4×", "msaa4"), ("8×", "msaa8")] },
        Control::Choice {
            label: "CSAA",
            edits: &[("8×", "csaa8"), ("8×Q", "csaa8q"), ("16×", "csaa16"), ("16×Q", "csaa16q")],
        },
        Control::Choice {
            label: "EQAA",
            edits: &[("2f4×", "eqaa2f4"), ("4f8×", "eqaa4f8"), ("4f16×", "eqaa4f16"), ("8f16×", "eqaa8f16")],
        },
        Control::Views(&["picture", "evictions", "colors"]),
    ],
    content: pinwheels::build,
    ..COVERAGE
};

pub const SAMPLE_MASK: Lesson = Lesson {
    name: "sample-mask",
    title: "Sample masks",
    what: "The pipeline's static mask and the shader's output mask are each ANDed with the coverage, so they only \
           remove samples. VK_NV_sample_mask_override_coverage lets the shader's mask replace it.",
    look_for: "With two of four samples masked off, everything fades halfway into the background, with no blending. A \
               full override turns any touched pixel solid, so shapes grow and their edges turn jagged.",
    use_when: "Use masks to fade objects and cross-fade levels of detail, or to write one sample at a time.",
    mode: "msaa4+sample-mask=0x5",
    versus: "msaa4",
    controls: &[
        Control::Choice {
            label: "Static mask",
            edits: &[
                ("Off", "-sample-mask"),
                ("0001", "sample-mask=0x1"),
                ("0101", "sample-mask=0x5"),
                ("0111", "sample-mask=0x7"),
            ],
        },
        Control::Choice {
            label: "Shader mask",
            edits: &[
                ("Off", "-shader-mask+-override-mask"),
                ("0011", "-override-mask+shader-mask=0x3"),
                ("1110", "-override-mask+shader-mask=0xe"),
                ("Override 1111", "-sample-mask+-shader-mask+override-mask=0xf"),
            ],
        },
        Control::Views(&["picture", "masks"]),
    ],
    content: crystals::on_paper,
    ..COVERAGE
};

pub const FRAGMENT_MASK: Lesson = Lesson {
    name: "fragment-mask",
    title: "The fragment mask",
    what: "Hardware compresses MSAA by storing each distinct colour once, with a table from samples to colours. \
           VK_AMD_shader_fragment_mask lets a shader read that table.",
    look_for: "Colour shows how many distinct colours a pixel holds. Nearly all have one, edges have two, and only \
               the fine pinwheel needs more. Doubling the samples adds few. The picture is that of a plain resolve.",
    use_when: "Use it in custom resolves and per-sample passes, to do the work once for each colour.",
    mode: "msaa8+fragment-mask",
    versus: "msaa4+fragment-mask",
    view: "colors",
    controls: &[
        MSAA_COUNTS,
        Control::Choice {
            label: "The resolve reads",
            edits: &[("Each colour", "fragment-mask"), ("Each sample", "-fragment-mask+resolve=box")],
        },
        Control::Views(&["colors", "picture"]),
    ],
    content: pinwheels::build,
    ..COVERAGE
};

pub const RESOLVE: Lesson = Lesson {
    name: "resolve",
    title: "The resolve",
    what: "The resolve turns samples into a pixel. The usual box average can run in the pass, in a command or in a \
           shader, and only a shader can use a wider filter or allow for tone mapping.",
    look_for: "The brighter a line, the more jagged it stays: one bright sample is enough to saturate its pixel. \
               Tone mapping each sample before the average restores the steps. Wide filters trade ropiness for blur.",
    use_when: "Resolve in the pass when a box will do, since the samples then need never be stored. Use a tone-aware \
               resolve for HDR.",
    mode: "msaa8+resolve=tone",
    versus: "msaa8",
    zoom: 2,
    controls: &[
        Control::Choice {
            label: "Box",
            edits: &[
                ("In the pass", "resolve=pass+-width"),
                ("Command", "resolve=command+-width"),
                ("Single-sampled", "resolve=single-sampled+-width+-depth-resolve"),
                ("Shader", "resolve=box+-width"),
                ("Tone-aware", "resolve=tone+-width"),
            ],
        },
        Control::Choice {
            label: "Filter",
            edits: &[
                ("Tent", "resolve=tent"),
                ("Quincunx", "resolve=quincunx"),
                ("Gaussian", "resolve=gaussian"),
                ("Blackman-Harris", "resolve=blackman-harris"),
                ("B-spline", "resolve=b-spline"),
                ("Catmull-Rom", "resolve=catmull-rom"),
                ("Mitchell", "resolve=mitchell"),
                ("Lanczos", "resolve=lanczos"),
            ],
        },
        Control::Slider { option: "width", range: [1.0, 6.0, 0.25] },
        Control::Choice {
            label: "Depth",
            edits: &[
                ("Sample 0", "depth-resolve=zero"),
                ("Min", "depth-resolve=min"),
                ("Max", "depth-resolve=max"),
                ("Average", "depth-resolve=average"),
            ],
        },
        Control::Knob { label: "Brightest, in stops", index: 0, range: [0.0, 10.0] },
        Control::Views(&["picture", "depth"]),
    ],
    knobs: &[6.0],
    content: neon::build,
    ..COVERAGE
};
