//! One trip of the geometry through the rasterizer, with every choice already made.
//!
//! A [`Drawing`] says what is wanted, and its [`Raster`] says by what means. All that only a driver can do is in
//! [`Driver`], which only a native raster has; whatever is wanted and not found there, shaders do.

use glam::{UVec2, Vec2};

use super::{ImagePlan, Rates, Role};
use crate::caps::Format;
use crate::features::alpha_to_coverage::AlphaPattern;
use crate::mode::{AlphaMode, Deferred, DepthResolve, Modulate, Pattern, RateVia};
use crate::shaders::{self, MAX_SAMPLES};

/// The most samples in one submission. More could take long enough to trip a slow GPU's watchdog.
pub const SAMPLES_PER_SUBMISSION: u64 = 1 << 25;

/// One trip of the geometry through the rasterizer.
#[derive(Clone, Debug, PartialEq)]
pub struct Drawing {
    /// What the fragments write.
    pub output: Output,
    /// The attachments' size.
    pub size: UVec2,
    /// The viewport's, which is centred on them.
    pub viewport: UVec2,
    /// The colour attachment's format.
    pub format: Format,
    /// Where the raster samples are. Frames take these in turn.
    pub patterns: Vec<Pattern>,
    /// How they come down to fewer colours, if they do.
    pub reduction: Option<Reduction>,
    /// How they are made.
    pub raster: Raster,
    /// Where fragments are shaded.
    pub shade_at: ShadeAt,
    /// Shading rates.
    pub rates: Option<Rates>,
    /// What else decides which samples a fragment writes.
    pub coverage: Coverage,
    /// The depth or stencil test.
    pub test: Test,
    /// Whether opaque surfaces go from back to front, as they must without depth or when coverage becomes opacity.
    pub back_to_front: bool,
    /// How surfaces are lit.
    pub lighting: Lighting,
    /// How the samples are averaged, unless they stay for the filters to read.
    pub average: Option<Average>,
    /// The images that all this takes.
    pub images: Vec<ImagePlan>,
}

/// What the fragments write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    /// The picture, lit as it is drawn.
    Forward,
    /// The same, at four points in each invocation.
    Taps(Average),
    /// Its surfaces, which are lit afterwards.
    GBuffer(Deferred),
    /// Motion vectors.
    Motion,
    /// Their input masks, for a view.
    Masks,
    /// Their triangle's number.
    Ids,
    /// Only side effects.
    Probe(Probe),
}

impl Output {
    /// Whether it becomes the picture.
    pub fn is_picture(self) -> bool {
        matches!(self, Self::Forward | Self::Taps(_) | Self::GBuffer(_))
    }
}

/// What a probe records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Probe {
    /// The invocations in each pixel.
    Invocations = shaders::PROBE_INVOCATIONS,
    /// The shading rate that they ran at.
    Rate = shaders::PROBE_RATE,
    /// The lights in their cluster.
    Lights = shaders::PROBE_LIGHTS,
    /// Those of them that do not reach them.
    Wasted = shaders::PROBE_WASTED,
    /// An entry in a log for each.
    Log = shaders::PROBE_LOG,
}

/// How samples are made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Raster {
    /// By one multisampled pass.
    Native(Driver),
    /// By one shifted single-sample pass per position.
    Shifted,
    /// Enlarged triangles compute their own masks and list their fragments per pixel; a shader then replays them.
    Listed(ListRule),
}

/// The driver's features that a native pass uses.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Driver {
    /// The pipeline's `minSampleShading`.
    pub min_shading: Option<f32>,
    /// Whether a pipeline that truncates must say so, as under NVIDIA's extension.
    pub names_truncation: bool,
    /// What gives it the mask after the depth test.
    pub late_mask: Option<LateMask>,
    /// The extension that applies shading rates.
    pub rates: Option<RateVia>,
    /// How it averages the colours.
    pub resolve: Option<DriverResolve>,
    /// Whether it resolves depth.
    pub resolves_depth: bool,
    /// Whether shaders must skip the quads that failed the depth test.
    pub skips_hidden_quads: bool,
}

/// A feature that tells which samples passed the depth test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LateMask {
    /// `gl_SampleMaskIn` under post-depth coverage.
    PostDepth,
    /// Coverage-to-colour.
    ToColor,
}

/// How a driver averages colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DriverResolve {
    /// At the end of the pass.
    Pass,
    /// By `vkCmdResolveImage`.
    Command,
    /// From samples that exist only inside it.
    SingleSampled,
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

/// Fewer colour than raster samples.
#[derive(Clone, Debug, PartialEq)]
pub enum Reduction {
    /// Only this many of the first samples have one.
    Truncate(u32),
    /// They merge into this many groups, whose covered share may scale the colour.
    Merge(u32, Option<Modulation>),
}

/// Coverage as opacity.
#[derive(Clone, Debug, PartialEq)]
pub struct Modulation {
    /// What the covered share scales.
    pub channels: Modulate,
    /// The factors that replace that share.
    pub table: Option<Vec<f32>>,
}

/// Where a fragment is shaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShadeAt {
    /// The pixel's centre.
    Pixel,
    /// Inside the covered part of the pixel.
    Centroid,
    /// The mean of the covered samples, which the shader finds itself.
    CoveredMean,
    /// The middle of each of this many groups of samples.
    Groups(u32),
    /// Each sample.
    Sample,
}

/// What decides a fragment's samples besides its triangle and the tests, and what is kept of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Coverage {
    /// How MASK materials are drawn.
    pub cutouts: AlphaMode,
    /// How BLEND materials are drawn.
    pub blended: AlphaMode,
    /// The pattern that the shader applies in place of the driver's alpha-to-coverage.
    pub alpha_pattern: Option<AlphaPattern>,
    /// Whether alpha becomes 1 afterwards.
    pub alpha_to_one: bool,
    /// The pipeline's mask.
    pub static_mask: Option<u32>,
    /// The shader's.
    pub shader_mask: Option<ShaderMask>,
    /// The mask to store with each sample.
    pub stored: Option<StoredMask>,
}

/// A mask that the shader writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShaderMask {
    /// It removes samples.
    And(u32),
    /// It replaces the coverage.
    Override(u32),
}

/// When a stored mask is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "of the depth test")]
pub enum StoredMask {
    BeforeDepth,
    AfterDepth,
}

/// What a sample must pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    /// Nothing.
    None,
    /// The stencil test, which fills flat paths.
    Stencil,
    /// The depth test.
    Depth {
        /// Whether depth is drawn first.
        prepass: bool,
        /// How the stored depths are resolved. Since nearer is greater, a mode's `min` is `Max` here.
        resolve: Option<DepthResolve>,
    },
}

/// What is averaged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Average {
    /// The scene's light.
    Light,
    /// Each sample's light, clamped to what a display shows.
    Clamped,
    /// Each sample's light through the tone curve.
    ToneMapped,
}

impl Average {
    /// The shaders' constants `TO_DISPLAY` and `TONE_MAP`.
    pub fn switches(self) -> (bool, bool) {
        (self != Self::Light, self == Self::ToneMapped)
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
    /// The width of a cluster in pixels, if lights are clustered.
    pub cluster_width: Option<u32>,
    /// How many lights there are.
    pub lights: u32,
    /// How many of them are directional.
    pub directional: u32,
    /// Whether Toksvig's roughness is added.
    pub toksvig: bool,
    /// How textures are read.
    pub filtering: Filtering,
    /// Added to every texture's mip level.
    pub mip_bias: f32,
}

impl Drawing {
    /// Raster samples per pixel.
    pub fn samples(&self) -> u32 {
        self.patterns[0].samples()
    }

    /// Colour samples per pixel.
    pub fn colors(&self) -> u32 {
        match self.reduction {
            Some(Reduction::Truncate(colors) | Reduction::Merge(colors, _)) => colors,
            None if self.raster == Raster::Listed(ListRule::Area) => 1,
            None => self.samples(),
        }
    }

    /// How many of them are left at the end.
    pub fn kept_colors(&self) -> u32 {
        self.average.map_or(self.colors(), |_| 1)
    }

    /// Invocations that a fully covered pixel is promised, before any coarse rate.
    pub fn invocations(&self) -> u32 {
        match self.shade_at {
            ShadeAt::Pixel | ShadeAt::Centroid | ShadeAt::CoveredMean => 1,
            ShadeAt::Groups(groups) => groups,
            ShadeAt::Sample => self.samples(),
        }
    }

    /// Whether the driver's rasterizer makes the samples.
    pub fn is_native(&self) -> bool {
        matches!(self.raster, Raster::Native(_))
    }

    /// Whether fragments are listed.
    pub fn is_listed(&self) -> bool {
        matches!(self.raster, Raster::Listed(_))
    }

    /// What the driver does, which off a native raster is nothing.
    pub fn driver(&self) -> Driver {
        if let Raster::Native(driver) = self.raster { driver } else { Driver::default() }
    }

    /// Whether the samples are anywhere but at the standard locations.
    pub fn has_custom_locations(&self) -> bool {
        self.patterns != [Pattern::standard(self.samples())]
    }

    /// Whether there is a depth test.
    pub fn has_depth(&self) -> bool {
        matches!(self.test, Test::Depth { .. })
    }

    /// Whether depth is drawn first. A mask after the depth test is final only then.
    pub fn has_prepass(&self) -> bool {
        let needed =
            self.coverage.stored == Some(StoredMask::AfterDepth) && self.driver().late_mask != Some(LateMask::ToColor);
        matches!(self.test, Test::Depth { prepass, .. } if prepass || needed)
    }

    /// Whether that mask is gathered from triangle IDs, which the pre-pass then stores too.
    pub fn gathers_ids(&self) -> bool {
        self.coverage.stored == Some(StoredMask::AfterDepth) && self.driver().late_mask.is_none()
    }

    /// How the stored depths are resolved.
    pub fn depth_resolve(&self) -> Option<DepthResolve> {
        if let Test::Depth { resolve, .. } = self.test { resolve } else { None }
    }

    /// Which samples are lit, if that is done afterwards.
    pub fn deferred(&self) -> Option<Deferred> {
        if let Output::GBuffer(which) = self.output { Some(which) } else { None }
    }

    /// Whether the shader's mask replaces the coverage.
    pub fn overrides_coverage(&self) -> bool {
        matches!(self.coverage.shader_mask, Some(ShaderMask::Override(_)))
    }

    /// How coverage becomes opacity, if it does.
    pub fn modulation(&self) -> Option<&Modulation> {
        if let Some(Reduction::Merge(_, modulation)) = &self.reduction { modulation.as_ref() } else { None }
    }

    /// The image with a role, if it has one.
    pub fn image(&self, role: Role) -> Option<&ImagePlan> {
        self.images.iter().find(|image| image.role == role)
    }

    /// How many times each pass is drawn. A truncation has no use for the samples past its colours.
    pub fn layers(&self) -> u32 {
        if self.raster == Raster::Shifted { self.colors() } else { 1 }
    }

    /// The samples per pixel of the passes themselves.
    pub fn pass_samples(&self) -> u32 {
        if self.is_native() { self.samples() } else { 1 }
    }

    /// The most pixels that one pass draws. A larger picture is drawn in bands.
    pub fn pixels_per_band(&self) -> u64 {
        SAMPLES_PER_SUBMISSION / u64::from(self.pass_samples())
    }

    /// For each colour sample, the mask of the raster samples that can write it.
    pub fn color_groups(&self, pattern: &Pattern) -> Vec<u32> {
        match self.reduction {
            Some(Reduction::Merge(colors, _)) => pattern.groups(colors),
            _ => (0..self.colors().min(MAX_SAMPLES)).map(|sample| 1 << sample).collect(),
        }
    }

    /// Where the colour samples are: a merged one lies at the middle of its group.
    pub fn color_patterns(&self) -> Vec<Pattern> {
        let reduced = |pattern: &Pattern| {
            let groups = self.color_groups(pattern);
            let pixels = pattern.positions.chunks(self.samples() as usize);
            let positions = pixels.flat_map(|pixel| groups.iter().map(|&group| mean_position(pixel, group))).collect();
            Pattern { grid: pattern.grid, positions }
        };
        if self.reduction.is_some() { self.patterns.iter().map(reduced).collect() } else { self.patterns.clone() }
    }

    /// For each raster sample, the mask of the samples that are shaded together with it by shifted passes.
    pub fn shading_groups(&self, pattern: &Pattern) -> Vec<u32> {
        let samples = self.samples().min(MAX_SAMPLES);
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
