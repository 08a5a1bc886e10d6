//! One trip of the geometry through the rasterizer, with every choice already made.

use glam::{UVec2, Vec2};

use super::{Rates, Role, Target};
use crate::caps::Format;
use crate::features::alpha_to_coverage::AlphaPattern;
use crate::mode::{AlphaMode, Deferred, DepthResolve, Modulate, Pattern, Reduce};
use crate::shaders;

/// The most samples in one submission. More could take long enough to trip a slow GPU's watchdog.
pub const SAMPLES_PER_SUBMISSION: u64 = 1 << 25;

/// What the fragments write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Job {
    /// The picture.
    Shade = shaders::JOB_SHADE,
    /// Their input masks, for a view.
    Masks = shaders::JOB_MASKS,
    /// Their triangle's number.
    Ids = shaders::JOB_IDS,
    /// Motion vectors.
    Motion = shaders::JOB_MOTION,
    /// One more invocation for their pixel.
    Count = shaders::JOB_COUNT,
    /// The shading rate that they ran at.
    Rate = shaders::JOB_RATE,
    /// The lights in their cluster.
    Lights = shaders::JOB_LIGHTS,
    /// Those of them that do not reach them.
    Wasted = shaders::JOB_WASTED,
    /// An entry in a log.
    Log = shaders::JOB_LOG,
}

impl Job {
    /// Whether its results are side effects, in a number per pixel or in the log.
    pub fn is_probe(self) -> bool {
        matches!(self, Self::Count | Self::Rate | Self::Lights | Self::Wasted | Self::Log)
    }
}

/// How samples are made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Raster {
    /// One multisampled pass.
    Hardware,
    /// One shifted single-sample pass per position.
    Layers,
    /// Enlarged triangles compute their own masks and list their fragments per pixel; a shader then replays them.
    Lists(ListRule),
}

/// How listed fragments become colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListRule {
    /// As the fixed-function stages would, with any merging and modulation.
    Merge,
    /// As CSAA would, with this many stored colours.
    Storage(u32),
    /// By the area that each covers.
    Area,
}

/// Where a fragment is shaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShadeAt {
    /// The pixel's centre.
    Pixel,
    /// Inside the covered part of the pixel.
    Centroid,
    /// The middle of each of this many groups of samples.
    Groups(u32),
    /// Each sample.
    Sample,
}

/// What is drawn before the colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prepass {
    /// Depth, in the same pass.
    Depth,
    /// Depth and triangle IDs, in a pass of their own so that the IDs can be read.
    Ids,
}

/// Where the mask that is stored with each sample comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MaskSource {
    /// `gl_SampleMaskIn`, before the depth test.
    Input,
    /// The same, computed from the triangle's corners.
    Corners,
    /// `gl_SampleMaskIn` under post-depth coverage.
    PostDepth,
    /// The same, gathered from the pre-pass's IDs.
    Ids,
    /// Coverage-to-colour.
    Hardware,
}

/// Fewer colour than raster samples.
#[derive(Clone, Debug, PartialEq)]
pub struct Mixed {
    /// How they are reduced.
    pub reduce: Reduce,
    /// What the covered share scales.
    pub modulate: Option<Modulate>,
    /// The factors that replace that share.
    pub table: Option<Vec<f32>>,
    /// Whether the pipeline must ask for truncation, as on NVIDIA.
    pub names_reduction: bool,
}

/// What becomes of the samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Store {
    /// They stay, for shaders to read.
    Keep,
    /// Resolved at the end of the pass.
    Pass,
    /// Resolved by `vkCmdResolveImage`.
    Command,
    /// They exist only inside the driver.
    SingleSampled,
    /// Added up as they are made: pass by pass, by deferred lighting, or when lists are replayed.
    Accumulate,
}

/// What is averaged before the filters see it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Average {
    /// The scene's light.
    #[default]
    Light,
    /// What the display would show of each sample.
    Displayed {
        /// Whether that is through the tone curve.
        tone_map: bool,
    },
}

impl Average {
    /// The shaders' constants `TO_DISPLAY` and `TONE_MAP`.
    pub fn constants(self) -> [u32; 2] {
        [self != Self::Light, self == Self::Displayed { tone_map: true }].map(u32::from)
    }
}

/// What a drawing needs of the textures and their samplers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Filtering {
    /// Whether cut-outs use mips that keep their coverage.
    pub coverage_mips: bool,
    /// Whether anisotropy is left off.
    pub trilinear: bool,
    /// Whether alpha is also needed in a texture of its own, to be tested at each sample.
    pub alpha_apart: bool,
}

/// How surfaces are lit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lighting {
    /// Deferred, rather than forward.
    pub deferred: Option<Deferred>,
    /// The width of a cluster in pixels, if lights are clustered.
    pub cluster_width: Option<u32>,
    /// How many lights there are.
    pub lights: u32,
    /// How many of them are directional.
    pub directional: u32,
    /// Whether Toksvig's roughness is added.
    pub toksvig: bool,
    /// Whether each invocation shades four points, and how it averages them.
    pub taps: Option<Average>,
    /// How textures are read.
    pub filtering: Filtering,
    /// Added to every texture's mip level.
    pub mip_bias: f32,
}

impl Lighting {
    /// The shaders' constants `DIRECTIONAL_LIGHTS` and `LOCAL_LIGHTS`.
    pub fn constants(&self) -> [u32; 2] {
        [self.directional, (self.lights > self.directional).into()]
    }
}

/// One trip of the geometry through the rasterizer.
#[derive(Clone, Debug, PartialEq)]
pub struct Drawing {
    /// What it writes.
    pub job: Job,
    /// The attachments' size.
    pub size: UVec2,
    /// How many triangles there are.
    pub triangles: u64,
    /// How samples are made.
    pub raster: Raster,
    /// Raster samples per pixel.
    pub samples: u32,
    /// Colour samples per pixel.
    pub colors: u32,
    /// Where the raster samples are. Frames take these in turn.
    pub patterns: Vec<Pattern>,
    /// Whether the pipeline sets those positions.
    pub custom_locations: bool,
    /// Where fragments are shaded.
    pub shade_at: ShadeAt,
    /// The pipeline's `minSampleShading`.
    pub min_shading: Option<f32>,
    /// Shading rates.
    pub rates: Option<Rates>,
    /// How MASK materials are drawn.
    pub cutouts: AlphaMode,
    /// How BLEND materials are drawn.
    pub blended: AlphaMode,
    /// The pattern that the shader applies in place of the driver's alpha-to-coverage.
    pub alpha_pattern: Option<AlphaPattern>,
    /// Whether alpha becomes 1 afterwards.
    pub alpha_to_one: bool,
    /// The static mask.
    pub sample_mask: Option<u32>,
    /// The mask that the shader writes.
    pub shader_mask: Option<u32>,
    /// Whether that mask replaces the coverage.
    pub overrides_coverage: bool,
    /// Whether there is a depth test.
    pub depth_test: bool,
    /// Whether paths are filled with the stencil buffer.
    pub stencil_test: bool,
    /// The format of the attachment for either.
    pub depth_stencil: Option<Format>,
    /// Whether opaque surfaces are drawn from back to front, as they must be without depth or when coverage
    /// becomes opacity.
    pub back_to_front: bool,
    /// What is drawn first.
    pub prepass: Option<Prepass>,
    /// Whether shaders themselves must skip the quads that failed the depth test.
    pub skips_hidden_quads: bool,
    /// The mask to store with each sample.
    pub masks: Option<MaskSource>,
    /// Fewer colour than raster samples.
    pub mixed: Option<Mixed>,
    /// How surfaces are lit.
    pub lighting: Lighting,
    /// The colour attachment's format.
    pub format: Format,
    /// What becomes of the samples.
    pub store: Store,
    /// How they are averaged, if they are accumulated.
    pub average: Average,
    /// How depth is resolved, and whether the driver does it.
    pub depth_resolve: Option<(DepthResolve, bool)>,
    /// The images.
    pub targets: Vec<Target>,
}

impl Drawing {
    /// Invocations that a fully covered pixel is promised, before any coarse rate.
    pub fn invocations(&self) -> u32 {
        match self.shade_at {
            ShadeAt::Pixel | ShadeAt::Centroid => 1,
            ShadeAt::Groups(groups) => groups,
            ShadeAt::Sample => self.samples,
        }
    }

    /// The image with a role, if it has one.
    pub fn target(&self, role: Role) -> Option<&Target> {
        self.targets.iter().find(|target| target.role == role)
    }

    /// How many colours per pixel are left at the end.
    pub fn kept_colors(&self) -> u32 {
        if self.store == Store::Keep { self.colors } else { 1 }
    }

    /// The passes over the geometry. A truncation has no use for the samples past its colours.
    pub fn passes(&self) -> u32 {
        if self.raster == Raster::Layers { self.colors } else { 1 }
    }

    /// The most pixels that one pass draws. A larger picture is drawn in bands.
    pub fn pixels_per_band(&self) -> u64 {
        SAMPLES_PER_SUBMISSION / u64::from(if self.raster == Raster::Hardware { self.samples } else { 1 })
    }

    /// For each colour sample, the mask of the raster samples that can write it.
    pub fn color_groups(&self, pattern: &Pattern) -> Vec<u32> {
        match &self.mixed {
            Some(Mixed { reduce: Reduce::Merge, .. }) => pattern.groups(self.colors),
            _ => (0..self.colors.min(shaders::MAX_SAMPLES)).map(|sample| 1 << sample).collect(),
        }
    }

    /// Where the colour samples are: a merged one lies at the middle of its group.
    pub fn color_patterns(&self) -> Vec<Pattern> {
        let reduced = |pattern: &Pattern| {
            let groups = self.color_groups(pattern);
            let pixels = pattern.positions.chunks(self.samples as usize);
            let positions = pixels.flat_map(|pixel| groups.iter().map(|&group| mean_position(pixel, group))).collect();
            Pattern { grid: pattern.grid, positions }
        };
        match self.raster {
            Raster::Lists(ListRule::Area) => vec![Pattern::standard(1)],
            _ if self.mixed.is_some() => self.patterns.iter().map(reduced).collect(),
            _ => self.patterns.clone(),
        }
    }

    /// For each raster sample, the mask of the samples that are shaded together with it by shifted passes.
    pub fn shading_groups(&self, pattern: &Pattern) -> Vec<u32> {
        let samples = self.samples.min(shaders::MAX_SAMPLES);
        let groups = match self.shade_at {
            ShadeAt::Sample => return (0..samples).map(|sample| 1 << sample).collect(),
            _ => pattern.groups(self.invocations()),
        };
        (0..samples).filter_map(|sample| groups.iter().find(|&group| group >> sample & 1 == 1).copied()).collect()
    }
}

fn mean_position(positions: &[Vec2], mask: u32) -> Vec2 {
    let chosen = (0..).zip(positions).filter(|(sample, _)| mask >> sample & 1 == 1);
    chosen.map(|(_, position)| position).sum::<Vec2>() / mask.count_ones() as f32
}
