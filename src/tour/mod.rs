//! The feature scenes: content, two modes to set side by side, and a short explanation.

mod alpha;
mod alternatives;
mod basics;
mod content;
mod coverage;
mod features;
mod glossary;
mod lighting;
#[cfg(test)]
mod tests;

use glam::UVec2;

pub use glossary::GLOSSARY;

use crate::scene::Scene;

/// A group of lessons, in the tour's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumIter)]
pub enum Chapter {
    /// What a sample is.
    Basics,
    /// The six headline features.
    Features,
    /// Multisampling in a lit renderer.
    Lighting,
    /// Cut-outs and transparency.
    Alpha,
    /// More ways to use coverage.
    Coverage,
    /// What competes with multisampling.
    Alternatives,
}

/// A live control in a lesson's panel.
#[derive(Clone, Copy, Debug)]
pub enum Control {
    /// Buttons, each a label and an edit such as `msaa8` or `rate=2x2`, applied to one side's mode.
    Choice {
        /// What is being chosen.
        label: &'static str,
        /// Each button's text and edit.
        edits: &'static [(&'static str, &'static str)],
    },
    /// A slider for a numeric mode option, such as `shading`.
    Slider {
        /// The option's name.
        option: &'static str,
        /// Its least and greatest value, and the step.
        range: [f32; 3],
    },
    /// Buttons for views, by name.
    Views(&'static [&'static str]),
    /// A slider for one of the content's knobs.
    Knob {
        /// What it changes.
        label: &'static str,
        /// Which of [`Lesson::knobs`].
        index: usize,
        /// Its least and greatest value.
        range: [f32; 2],
    },
    /// A pixel whose sample positions can be dragged.
    Locations,
    /// The command line that opens the window as it is, with a button to copy it.
    CommandLine,
}

/// A picture so small that each pixel shows its samples, at each step from rasterizing to the resolve. The lesson's
/// knobs are the corners of its triangles, in pixels, and are dragged in the picture.
#[derive(Clone, Copy, Debug)]
pub struct PixelGrid {
    /// In pixels.
    pub size: UVec2,
    /// The pixel that is followed at first.
    pub selected: UVec2,
}

/// One scene of the tour.
#[derive(Debug)]
pub struct Lesson {
    /// What the command line calls it.
    pub name: &'static str,
    /// Its heading.
    pub title: &'static str,
    /// Where it belongs.
    pub chapter: Chapter,
    /// What the feature is.
    pub what: &'static str,
    /// What to look for.
    pub look_for: &'static str,
    /// When to use it.
    pub use_when: &'static str,
    /// The featured mode: the right side, and the default for `render`.
    pub mode: &'static str,
    /// The mode that it is set against, on the left.
    pub versus: &'static str,
    /// The name of the view that it opens in.
    pub view: &'static str,
    /// Screen pixels per rendered pixel when it opens.
    pub zoom: u32,
    /// Set if it is about a few single pixels, and not a picture.
    pub grid: Option<PixelGrid>,
    /// Whether the invocations are counted in every view.
    pub counts_invocations: bool,
    /// Its live controls.
    pub controls: &'static [Control],
    /// The first values of the numbers that its content is built from.
    pub knobs: &'static [f32],
    /// Builds the content from the knobs.
    pub content: fn(&[f32]) -> Scene,
}

impl Lesson {
    /// The folder of the program that shows its feature alone, in raw Vulkan, if there is one.
    pub fn example(&self) -> Option<String> {
        (self.chapter == Chapter::Features).then(|| format!("examples/{}", self.name))
    }

    /// Its content, with every knob at its first value.
    pub fn scene(&self) -> Scene {
        (self.content)(self.knobs)
    }
}

/// What a lesson has unless it says otherwise.
const PLAIN: Lesson = Lesson {
    name: "",
    title: "",
    chapter: Chapter::Basics,
    what: "",
    look_for: "",
    use_when: "",
    mode: "msaa4",
    versus: "none",
    view: "picture",
    zoom: 1,
    grid: None,
    counts_invocations: false,
    controls: &[],
    knobs: &[],
    content: |_| Scene::default(),
};

const MSAA_COUNTS: Control =
    Control::Choice { label: "Samples", edits: &[("2", "msaa2"), ("4", "msaa4"), ("8", "msaa8"), ("16", "msaa16")] };

/// The controls that go with a user's model.
pub const MODEL_CONTROLS: &[Control] = alternatives::PLAYGROUND.controls;

/// The tour, in order.
pub const LESSONS: &[Lesson] = &[
    basics::ONE_PIXEL,
    basics::ALIASING,
    features::SAMPLE_LOCATIONS,
    features::MIXED_SAMPLES,
    features::SAMPLE_SHADING,
    features::SHADING_RATE,
    features::POST_DEPTH_COVERAGE,
    features::COVERAGE_TO_COLOR,
    lighting::COURTYARD,
    lighting::CLUSTERED,
    lighting::SPECULAR,
    lighting::DEFERRED,
    alpha::FOLIAGE,
    alpha::ALPHA_PATTERNS,
    coverage::CENTROID,
    coverage::OVERRASTERIZATION,
    coverage::COVERAGE_STORAGE,
    coverage::SAMPLE_MASK,
    coverage::FRAGMENT_MASK,
    coverage::RESOLVE,
    alternatives::SUPERSAMPLING,
    alternatives::AREA,
    alternatives::FXAA,
    alternatives::MLAA,
    alternatives::SMAA,
    alternatives::TAA,
    alternatives::MFAA,
    alternatives::CHECKERBOARD,
    alternatives::MOTION,
    alternatives::STACKS,
    alternatives::ADAPTIVE,
    alternatives::PLAYGROUND,
];

/// The lesson of this name.
pub fn find(name: &str) -> Option<&'static Lesson> {
    LESSONS.iter().find(|lesson| lesson.name.eq_ignore_ascii_case(name))
}
