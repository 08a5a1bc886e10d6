//! The mode language: what the user asked for, as one string. No Vulkan here; `docs/modes.md` is its manual.

mod base;
mod locations;
mod values;
mod view;

use std::fmt;
use std::str::FromStr;

pub use base::{Base, CoverageStorage};
pub use locations::{Layout, Locations, NamedLayout, Pattern};
pub use values::*;
pub use view::View;

use crate::error::{BadInput, unknown};

/// Declares each option once: its field, its name and its place in the printed order.
macro_rules! options {
    ($($(#[$doc:meta])* $name:literal $field:ident: $kind:ty,)*) => {
        /// A base and its options.
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct Mode {
            /// The sample counts.
            pub base: Base,
            $($(#[$doc])* pub $field: $kind,)*
        }

        impl Mode {
            /// Every option's name, in the printed order.
            pub const OPTIONS: &[&str] = &[$($name),*];

            fn option(&self, name: &str) -> Option<&dyn Setting> {
                match name { $($name => Some(&self.$field),)* _ => None }
            }

            fn option_mut(&mut self, name: &str) -> Option<&mut dyn Setting> {
                match name { $($name => Some(&mut self.$field),)* _ => None }
            }
        }
    };
}

options! {
    /// `minSampleShading`.
    "shading" shading: Option<Fraction>,
    /// Interpolate inside the covered part of the pixel.
    "centroid" centroid: bool,
    /// Custom sample positions.
    "locations" locations: Option<Locations>,
    /// The pipeline's static mask.
    "sample-mask" sample_mask: Option<Mask>,
    /// A mask that the shader writes.
    "shader-mask" shader_mask: Option<Mask>,
    /// A mask that the shader writes in place of the coverage.
    "override-mask" override_mask: Option<Mask>,
    /// Draw depth first.
    "prepass" prepass: bool,
    /// Do not, even though the scene has many lights.
    "no-prepass" no_prepass: bool,
    /// The input mask follows the depth test.
    "post-depth" post_depth: bool,
    /// Store each fragment's final mask.
    "coverage-to-color" coverage_to_color: bool,
    /// How raster samples become fewer colour samples.
    "reduce" reduce: Option<Reduce>,
    /// Which channels the covered share scales.
    "modulate" modulate: Option<Modulate>,
    /// The factors for 1 to N/M covered samples.
    "table" table: Option<List<Fraction>>,
    /// Resolve by reading each stored colour once.
    "fragment-mask" fragment_mask: bool,
    /// Shading rate sources.
    "rate" rate: Option<List<RateSource>>,
    /// How they combine.
    "combine" combine: Option<List<Combiner>>,
    /// Which extension applies them.
    "rate-via" rate_via: Option<RateVia>,
    /// How every non-opaque material is drawn.
    "alpha" alpha: Option<AlphaMode>,
    /// The same, for cut-out materials alone.
    "cutouts" cutouts: Option<AlphaMode>,
    /// An alpha-to-coverage pattern to replay.
    "pattern" pattern: Option<PatternName>,
    /// Write alpha 1 after alpha-to-coverage.
    "alpha-to-one" alpha_to_one: bool,
    /// Mips that keep a cut-out's coverage.
    "coverage-mips" coverage_mips: bool,
    /// Filter textures without anisotropy.
    "trilinear" trilinear: bool,
    /// Toksvig's specular filtering.
    "toksvig" toksvig: bool,
    /// Shade four points in each invocation, sharing the work on each light.
    "taps" taps: bool,
    /// Deferred shading.
    "deferred" deferred: Option<Deferred>,
    /// What `deferred=edges` compares.
    "classify" classify: Option<Classify>,
    /// The width of a light cluster.
    "clusters" clusters: Option<Clusters>,
    /// The colour attachment's format.
    "format" format: Option<ColorFormat>,
    /// Where and how samples are averaged.
    "resolve" resolve: Option<Resolve>,
    /// The resolve filter's diameter in pixels.
    "width" width: Option<Bounded<100, 600>>,
    /// How depth is resolved.
    "depth-resolve" depth_resolve: Option<DepthResolve>,
    /// Overrides whether the scene is tone mapped.
    "tonemap" tonemap: Option<Switch>,
    /// Temporal accumulation.
    "taa" taa: Option<Taa>,
    /// The average of two frames.
    "taa2" taa2: bool,
    /// Alternate between the halves of a pattern with twice the samples.
    "mfaa" mfaa: bool,
    /// Lottes's fast approximate anti-aliasing.
    "fxaa" fxaa: bool,
    /// Reshetov's morphological anti-aliasing.
    "mlaa" mlaa: bool,
    /// Jimenez and others' subpixel morphological anti-aliasing.
    "smaa" smaa: bool,
    /// The render size over the output size.
    "scale" scale: Option<Bounded<25, 400>>,
}

impl Mode {
    /// The longest text that is read as a mode.
    const LONGEST: usize = 2000;

    /// This mode after edits joined by `+`: a base replaces the base, an option is set, and `-name` removes one.
    /// Text that starts with `=` is a whole new mode.
    pub fn edited(&self, edits: &str) -> Result<Self, BadInput> {
        if let Some(whole) = edits.strip_prefix('=') {
            return whole.parse();
        }
        let mut mode = self.clone();
        for edit in edits.split('+') {
            match edit.strip_prefix('-').and_then(|name| mode.option_mut(name)) {
                Some(option) => option.clear(),
                None => mode.apply(edit)?,
            }
        }
        Ok(mode)
    }

    /// How an option is written in this mode, such as `rate=2x2`, if it is set.
    pub fn written(&self, name: &str) -> Option<String> {
        let value = self.option(name)?.value()?;
        Some(if value.is_empty() { name.to_owned() } else { format!("{name}={value}") })
    }

    /// Whether the picture depends on earlier frames.
    pub fn is_temporal(&self) -> bool {
        self.taa.is_some() || self.taa2 || self.mfaa || self.base == Base::Checkerboard
    }

    /// How cut-out materials are drawn, if the mode says.
    pub fn cutout_alpha(&self) -> Option<AlphaMode> {
        self.cutouts.or(self.alpha)
    }

    /// Whether any material's alpha becomes coverage.
    pub fn has_alpha_to_coverage(&self) -> bool {
        self.cutout_alpha().is_some_and(AlphaMode::is_to_coverage)
    }

    /// The render size over the output size.
    pub fn scale_factor(&self) -> f32 {
        self.scale.map_or(1.0, |scale| scale.0)
    }

    fn apply(&mut self, part: &str) -> Result<(), BadInput> {
        let (name, value) = part.split_once('=').unwrap_or((part, ""));
        match self.option_mut(name) {
            Some(_) if part.ends_with('=') => Err(BadInput(format!("{part:?} lacks a value"))),
            Some(option) => {
                option.set(value).map_err(|expected| BadInput(format!("bad option {part:?}: {name} takes {expected}")))
            }
            None => {
                let bases = Vec::from_iter(Base::all().map(|base| base.to_string()));
                let known = bases.iter().map(String::as_str).chain(Self::OPTIONS.iter().copied());
                let not_known = || unknown("mode or option", name, known, "`samplescope list` shows examples");
                self.base = Base::parse(part).ok_or_else(not_known)??;
                Ok(())
            }
        }
    }
}

impl FromStr for Mode {
    type Err = BadInput;

    fn from_str(text: &str) -> Result<Self, BadInput> {
        if text.len() > Self::LONGEST {
            return Err(BadInput(format!("a mode has at most {} characters", Self::LONGEST)));
        }
        let text = String::from_iter(text.split_whitespace()).to_lowercase();
        let (mut mode, mut seen) = (Self::default(), Vec::new());
        for part in text.strip_prefix('+').unwrap_or(&text).split('+') {
            if part.is_empty() {
                return Err(BadInput(format!("the mode {text:?} has an empty part; write it like msaa4+fxaa")));
            }
            mode.apply(part)?;
            let name = part.split('=').next().filter(|name| Self::OPTIONS.contains(name)).unwrap_or("the base");
            if seen.contains(&name) {
                return Err(BadInput(format!("{name} is given twice in {text:?}; keep one")));
            }
            seen.push(name);
        }
        Ok(mode)
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = Vec::from_iter(Self::OPTIONS.iter().filter_map(|name| self.written(name)));
        if self.base != Base::None || parts.is_empty() {
            parts.insert(0, self.base.to_string());
        }
        formatter.pad(&parts.join("+"))
    }
}

impl serde::Serialize for Mode {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A representative mode for every base and option.
#[rustfmt::skip]
pub const EXAMPLES: &[&str] = &[
    "none", "msaa2", "msaa4", "msaa8", "msaa16", "ssaa2", "ssaa4", "ssaa8", "ssaa16", "adaptive",
    "msaa4+shading=0.5", "msaa4+centroid", "msaa4+locations=ordered", "msaa4+locations=2x2/scattered",
    "mixed4/1", "mixed8/1+modulate=rgba", "mixed8/2", "mixed8/4+reduce=truncate", "over8", "over16",
    "csaa8", "csaa8q", "csaa16", "csaa16q", "eqaa2f4", "eqaa4f8", "eqaa4f16", "eqaa8f16",
    "msaa4+sample-mask=0x5", "msaa4+shader-mask=0x3", "msaa4+override-mask=0xf",
    "msaa4+prepass", "msaa4+post-depth", "msaa4+coverage-to-color", "msaa4+fragment-mask",
    "rate=4x4", "msaa4+rate=2x2", "msaa4+rate=primitive", "msaa4+rate=radial", "msaa4+rate=content", "msaa4+rate=viewport",
    "msaa4+rate=cutouts", "rate=primitive,radial+combine=min", "msaa4+rate=radial+rate-via=image", "rate=radial+rate-via=density",
    "msaa4+alpha=test", "msaa4+alpha=blend", "msaa4+alpha=unsorted", "msaa4+alpha=coverage", "msaa4+alpha=sharp+coverage-mips",
    "msaa4+alpha=mask", "msaa4+alpha=supersample", "msaa4+alpha=coverage+pattern=apple", "msaa4+alpha=coverage+alpha-to-one",
    "msaa4+cutouts=sharp", "msaa4+taps",
    "msaa4+toksvig", "msaa4+deferred=all", "msaa4+deferred=edges", "msaa4+clusters=off", "msaa4+format=rgba8", "msaa4+format=rg11b10",
    "msaa4+resolve=pass", "msaa4+resolve=command", "msaa4+resolve=single-sampled", "msaa4+resolve=box", "msaa4+resolve=tone",
    "msaa4+resolve=tent", "msaa4+resolve=mitchell", "msaa4+depth-resolve=min",
    "accum16", "area", "checkerboard", "scale=0.5", "scale=1.41", "scale=2", "fxaa", "mlaa", "smaa", "taa", "taa2", "taa+scale=0.67",
    "msaa2+mfaa", "msaa2+taa2", "msaa8+taa2+scale=1.41", "taa+fxaa", "msaa4+smaa",
];
