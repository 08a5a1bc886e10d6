//! Multisampling in a lit renderer.

use super::content::{courtyard, glints};
use super::{Chapter, Control, Lesson, MSAA_COUNTS, PLAIN};

const LIT: Lesson = Lesson { chapter: Chapter::Lighting, content: courtyard::build, ..PLAIN };

pub const COURTYARD: Lesson = Lesson {
    name: "courtyard",
    title: "The courtyard",
    what: "A scene drawn as an engine would draw it: in HDR, with hundreds of lights, through the same code as your \
           own models. Each kind of aliasing in it needs a different remedy.",
    look_for: "Railings and wires need coverage samples. Leaves need alpha-to-coverage. Glints on the floor need \
               Toksvig filtering. Bulbs stay jagged until the resolve allows for tone mapping.",
    use_when: "Judge a mode here, moving, before you trust what it does to a test chart.",
    mode: "msaa4+cutouts=sharp+toksvig+resolve=tone",
    controls: &[
        MSAA_COUNTS,
        Control::Choice {
            label: "Leaves",
            edits: &[("Test", "-cutouts"), ("Coverage", "cutouts=sharp"), ("Each sample", "cutouts=mask")],
        },
        Control::Choice { label: "Glints", edits: &[("Plain mips", "-toksvig"), ("Toksvig", "toksvig")] },
        Control::Choice { label: "Bulbs", edits: &[("Linear resolve", "-resolve"), ("Tone-aware", "resolve=tone")] },
        Control::Views(&["picture", "colors", "invocations", "depth"]),
    ],
    ..LIT
};

pub const CLUSTERED: Lesson = Lesson {
    name: "clustered",
    title: "Clustered forward shading",
    what: "The view is cut into 3D clusters, each with a list of the lights that touch it. A fragment loops over its \
           own list, so MSAA, glass and any BRDF work as in plain forward shading.",
    look_for: "Colour shows each fragment's list length. Small clusters hug the lights, and large ones drag in \
               lights that never reach the fragment: see the wasted view. The picture is the same at every size.",
    use_when: "Use it for many lights with MSAA. Smaller clusters save shading and cost more to build.",
    mode: "msaa4+clusters=16",
    versus: "msaa4+clusters=128",
    view: "lights",
    controls: &[
        Control::Choice {
            label: "Cluster size",
            edits: &[
                ("8", "clusters=8"),
                ("16", "clusters=16"),
                ("32", "clusters=32"),
                ("64", "clusters=64"),
                ("128", "clusters=128"),
                ("256", "clusters=256"),
                ("Every light", "clusters=off"),
            ],
        },
        Control::Views(&["lights", "wasted", "picture"]),
    ],
    ..LIT
};

pub const SPECULAR: Lesson = Lesson {
    name: "specular",
    title: "Specular aliasing",
    what: "Mips average a normal map's bumps away, so distant metal looks too smooth and its highlights sparkle. \
           Toksvig filtering measures what each level lost and adds it to the roughness.",
    look_for: "With plain mips, reflections are narrow and glitter as the camera drifts, however many coverage \
               samples there are. With Toksvig they are broader and calmer, closer to the supersampled picture.",
    use_when: "Use it on every glossy normal map. The work is done when the mips are made.",
    mode: "msaa4+toksvig",
    versus: "msaa4",
    zoom: 2,
    controls: &[
        Control::Choice {
            label: "Remedy",
            edits: &[
                ("None", "=msaa4"),
                ("Toksvig", "=msaa4+toksvig"),
                ("4× SSAA", "=ssaa4"),
                ("16× the pixels", "=scale=4"),
            ],
        },
        Control::Knob { label: "Roughness", index: 0, range: [0.05, 0.5] },
    ],
    knobs: &[0.13],
    content: glints::build,
    ..LIT
};

pub const DEFERRED: Lesson = Lesson {
    name: "deferred",
    title: "Deferred shading with MSAA",
    what: "A deferred renderer stores surfaces and lights them later, by which time it no longer knows which samples \
           came from one fragment. It must light them all, or first find the pixels whose samples differ.",
    look_for: "Orange marks the pixels that are lit more than once: all of them on the left, and on the right only \
               those where surfaces meet. Compare the two times. In the picture view, the sides match.",
    use_when: "Light only the edges whenever you combine deferred shading with MSAA. The gain shrinks as triangles do.",
    mode: "msaa4+deferred=edges",
    versus: "msaa4+deferred=all",
    view: "edges",
    controls: &[
        Control::Choice {
            label: "Lighting",
            edits: &[
                ("Forward", "=msaa4"),
                ("Every sample", "=msaa4+deferred=all"),
                ("Edges", "=msaa4+deferred=edges"),
            ],
        },
        Control::Choice {
            label: "Find edges by",
            edits: &[
                ("Coverage to colour", "deferred=edges+-classify+-post-depth+coverage-to-color"),
                ("Post-depth mask", "deferred=edges+-classify+-coverage-to-color+post-depth"),
                ("Surface data", "deferred=edges+-post-depth+-coverage-to-color+classify=surface"),
            ],
        },
        MSAA_COUNTS,
        Control::Views(&["edges", "picture"]),
    ],
    ..LIT
};
