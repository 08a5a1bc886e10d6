//! The values that options take, and how each is read and written.

use std::fmt::{self, Display};

/// Something that can follow an option's `=`.
pub trait Value: Display + Sized {
    /// Reads it, or says what was expected.
    fn parse(text: &str) -> Result<Self, String>;
}

/// One option's field, set or not.
pub(super) trait Setting {
    fn set(&mut self, text: &str) -> Result<(), String>;
    fn clear(&mut self);
    /// Empty for an option that is set and has no value.
    fn value(&self) -> Option<String>;
}

impl Setting for bool {
    fn set(&mut self, text: &str) -> Result<(), String> {
        *self = true;
        if text.is_empty() { Ok(()) } else { Err("no value".to_owned()) }
    }

    fn clear(&mut self) {
        *self = false;
    }

    fn value(&self) -> Option<String> {
        self.then(String::new)
    }
}

impl<T: Value> Setting for Option<T> {
    fn set(&mut self, text: &str) -> Result<(), String> {
        T::parse(text).map(|value| *self = Some(value))
    }

    fn clear(&mut self) {
        *self = None;
    }

    fn value(&self) -> Option<String> {
        self.as_ref().map(T::to_string)
    }
}

/// Declares an enum whose values are written as their names in kebab case.
macro_rules! words {
    ($($(#[$doc:meta])* $name:ident { $($(#[$note:meta])* $word:ident,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[derive(strum::Display, strum::EnumString, strum::EnumIter, strum::VariantNames)]
        #[derive(serde::Serialize, serde::Deserialize)]
        #[strum(serialize_all = "kebab-case")]
        #[serde(rename_all = "kebab-case")]
        pub enum $name { $($(#[$note])* $word,)* }

        impl $crate::mode::Value for $name {
            fn parse(text: &str) -> Result<Self, String> {
                text.parse().map_err(|_| format!("one of {}", <Self as strum::VariantNames>::VARIANTS.join(", ")))
            }
        }
    )*};
}
pub(super) use words;

words! {
    /// How N raster samples become M colour samples.
    Reduce {
        /// A colour sample is written if any raster sample of its group is covered.
        Merge,
        /// Colour sample i follows raster sample i.
        Truncate,
    }
    /// Which channels a merge scales by the covered share.
    Modulate {
        /// Colour alone.
        Rgb,
        /// Alpha alone.
        Alpha,
        /// Both, as premultiplied blending needs.
        Rgba,
    }
    /// How a shading rate meets the next source's. The order is that of `VkFragmentShadingRateCombinerOpKHR`.
    Combiner {
        /// Ignores the next.
        Keep,
        /// Takes the next.
        Replace,
        /// The finer, per axis.
        Min,
        /// The coarser, per axis.
        Max,
        /// The product.
        Mul,
    }
    /// The extension that applies a shading rate.
    RateVia {
        /// `VK_KHR_fragment_shading_rate`.
        Khr,
        /// `VK_NV_shading_rate_image`.
        Image,
        /// `VK_EXT_fragment_density_map`.
        Density,
    }
    /// How a non-opaque material is drawn.
    AlphaMode {
        /// Discard the fragment below the cutoff.
        Test,
        /// Blend from back to front.
        Blend,
        /// Blend in the order of the data.
        Unsorted,
        /// Alpha-to-coverage of the unchanged alpha.
        Coverage,
        /// Alpha-to-coverage of alpha sharpened to a one-pixel edge.
        Sharp,
        /// Test each sample in a loop, and write the mask.
        Mask,
        /// Shade and test each sample.
        Supersample,
    }
    /// A measured alpha-to-coverage pattern.
    #[expect(missing_docs, reason = "vendors' names")]
    PatternName {
        Nvidia,
        Intel,
        Apple,
        Arm,
        Amd,
        Qualcomm,
        /// The capture given with `--pattern`.
        File,
    }
    /// Which samples deferred shading lights.
    Deferred {
        /// Every one.
        All,
        /// One per surface in the pixel.
        Edges,
    }
    /// What tells surfaces apart for `deferred=edges`, in place of the final coverage mask.
    Classify {
        /// The G-buffer's contents.
        Surface,
        /// The mask before the depth test, which misses intersections.
        Input,
    }
    /// The colour attachment's format.
    ColorFormat {
        /// 8-bit sRGB.
        Rgba8,
        /// Packed floats without alpha.
        Rg11b10,
        /// Half floats.
        Rgba16f,
    }
    /// Where and how samples are averaged.
    Resolve {
        /// By the driver at the end of the pass, from transient attachments.
        Pass,
        /// By `vkCmdResolveImage`.
        Command,
        /// By the driver, which hides the multisampled image.
        SingleSampled,
        /// The same average, in a shader.
        Box,
        /// Tone map each sample, then average.
        Tone,
        /// A triangle filter.
        Tent,
        /// Half from the pixel's centre and half from its corners.
        Quincunx,
        /// A Gaussian filter.
        Gaussian,
        /// The Blackman-Harris window.
        BlackmanHarris,
        /// The cubic B-spline.
        BSpline,
        /// The Catmull-Rom cubic.
        CatmullRom,
        /// The Mitchell-Netravali cubic.
        Mitchell,
        /// A sinc-windowed sinc.
        Lanczos,
    }
    /// How a pixel's depths become one. The order is that of the `VkResolveModeFlagBits`.
    DepthResolve {
        /// Sample 0.
        Zero,
        /// The mean.
        Average,
        /// The nearest.
        Min,
        /// The farthest.
        Max,
    }
    /// Yes or no.
    Switch {
        /// Yes.
        On,
        /// No.
        Off,
    }
    /// A part of `taa` that is switched off to show what it prevents.
    TaaSwitch {
        /// Sample the pixel centre in every frame.
        NoJitter,
        /// Read history without following motion.
        NoMotion,
        /// Do not clip history to the neighbourhood's colours.
        NoClip,
        /// Keep history that belonged to another surface.
        NoDisocclusion,
        /// Read history bilinearly.
        NoSharp,
    }
}

impl Resolve {
    /// Whether the driver takes the average.
    pub fn is_by_driver(self) -> bool {
        matches!(self, Self::Pass | Self::Command | Self::SingleSampled)
    }

    /// Whether it weighs samples by their distance, and so reads those of neighbouring pixels.
    pub fn is_wide(self) -> bool {
        self > Self::Tone
    }
}

/// A number from `LOW` to `HIGH` hundredths.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounded<const LOW: u32, const HIGH: u32>(pub f32);

/// A number from 0 to 1.
pub type Fraction = Bounded<0, 100>;

impl<const LOW: u32, const HIGH: u32> Value for Bounded<LOW, HIGH> {
    fn parse(text: &str) -> Result<Self, String> {
        let (low, high) = (LOW as f32 / 100.0, HIGH as f32 / 100.0);
        let number = text.parse().ok().filter(|number: &f32| (low..=high).contains(number));
        number.map(|number| Self(number.abs())).ok_or(format!("a number from {low} to {high}"))
    }
}

impl<const LOW: u32, const HIGH: u32> Display for Bounded<LOW, HIGH> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// One bit per sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mask(pub u16);

impl Value for Mask {
    fn parse(text: &str) -> Result<Self, String> {
        let (digits, radix) = match text.split_at_checked(2) {
            Some(("0x", digits)) => (digits, 16),
            Some(("0b", digits)) => (digits, 2),
            _ => (text, 10),
        };
        u16::from_str_radix(digits, radix).map(Self).map_err(|_| "a mask of up to 16 bits, such as 0x5".to_owned())
    }
}

impl Display for Mask {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:#x}", self.0)
    }
}

/// Values separated by commas.
#[derive(Clone, Debug, PartialEq)]
pub struct List<T>(pub Vec<T>);

impl<T: Value> Value for List<T> {
    fn parse(text: &str) -> Result<Self, String> {
        let values: Result<Vec<T>, String> = text.split(',').map(T::parse).collect();
        values.map(Self).map_err(|expected| format!("{expected}, or several with commas between"))
    }
}

impl<T: Display> Display for List<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&Vec::from_iter(self.0.iter().map(T::to_string)).join(","))
    }
}

/// The block of pixels that one invocation shades: a width and a height of 1, 2 or 4.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct Rate(pub u32, pub u32);

impl Rate {
    /// One invocation per pixel.
    pub const FULL: Self = Self(1, 1);

    /// The rates that hardware has; none is four times as long as it is wide.
    pub const ALL: [Self; 7] = [Self(1, 1), Self(2, 1), Self(1, 2), Self(2, 2), Self(4, 2), Self(2, 4), Self(4, 4)];

    /// As shaders and rate attachments hold it.
    pub fn code(self) -> u32 {
        self.0.ilog2() << 2 | self.1.ilog2()
    }

    /// The reverse of [`code`](Self::code).
    pub fn from_code(code: u32) -> Self {
        Self(1 << (code >> 2), 1 << (code & 3))
    }
}

impl Display for Rate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}x{}", self.0, self.1)
    }
}

/// Where a shading rate comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RateSource {
    /// One rate for the whole pipeline.
    Fixed(Rate),
    /// Full rate in the left viewport and 2×2 in the right one.
    Viewport,
    /// Each primitive's material or distance decides.
    Primitive,
    /// Cut-out primitives are supersampled.
    Cutouts,
    /// Tiles grow coarser away from the centre.
    Radial,
    /// Tiles are coarse where the last picture had little contrast.
    Content,
}

impl RateSource {
    /// Vulkan's three stages: 0 for the pipeline, 1 for the primitive and 2 for the attachment.
    pub fn stage(self) -> usize {
        match self {
            Self::Fixed(_) | Self::Viewport => 0,
            Self::Primitive | Self::Cutouts => 1,
            Self::Radial | Self::Content => 2,
        }
    }
}

impl Value for RateSource {
    fn parse(text: &str) -> Result<Self, String> {
        let named = [Self::Viewport, Self::Primitive, Self::Cutouts, Self::Radial, Self::Content];
        let all = [&Rate::ALL.map(Self::Fixed)[..], &named].concat();
        let found = all.iter().find(|source| source.to_string() == text).copied();
        found.ok_or_else(|| format!("one of {}", Vec::from_iter(all.iter().map(Self::to_string)).join(", ")))
    }
}

impl Display for RateSource {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fixed(rate) => rate.fmt(formatter),
            named => formatter.write_str(&format!("{named:?}").to_lowercase()),
        }
    }
}

/// The width of a light cluster.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clusters {
    /// Loop over every light.
    Off,
    /// In rendered pixels.
    Width(u32),
}

impl Value for Clusters {
    fn parse(text: &str) -> Result<Self, String> {
        match text.parse() {
            Ok(width @ 8..=256) => Ok(Self::Width(width)),
            _ if text == "off" => Ok(Self::Off),
            _ => Err("a width from 8 to 256 pixels, or off".to_owned()),
        }
    }
}

impl Display for Clusters {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Off => formatter.write_str("off"),
            Self::Width(width) => width.fmt(formatter),
        }
    }
}

/// The parts of `taa` that are switched off, in order and without repeats.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Taa(pub Vec<TaaSwitch>);

impl Value for Taa {
    fn parse(text: &str) -> Result<Self, String> {
        let mut switches = if text.is_empty() { Vec::new() } else { List::parse(text)?.0 };
        switches.sort();
        switches.dedup();
        Ok(Self(switches))
    }
}

impl Display for Taa {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        List(self.0.clone()).fmt(formatter)
    }
}

impl AlphaMode {
    /// Whether it turns alpha into a share of the samples.
    pub fn is_to_coverage(self) -> bool {
        matches!(self, Self::Coverage | Self::Sharp)
    }
}
