//! One file per multisampling feature: how to ask for it, enable it and use it, and what stands in for it.
//!
//! Each names the shader that goes with it. `examples/` shows the six main ones from start to finish.

pub mod alpha_to_coverage;
pub mod centroid;
pub mod coverage_storage;
pub mod coverage_to_color;
pub mod density_map;
pub mod fragment_mask;
pub mod mixed_samples;
pub mod post_depth_coverage;
pub mod rate_image;
pub mod resolve;
pub mod sample_counts;
pub mod sample_locations;
pub mod sample_mask;
pub mod sample_shading;
pub mod shading_rate;

use std::ffi::CStr;

use serde::{Deserialize, Serialize};
use strum::{IntoEnumIterator, VariantNames};

use crate::error::{BadInput, unknown};
use crate::gpu::{Adapter, DeviceRequest};

/// How a feature or a mode is carried out, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Route {
    /// The driver does it, or it is a shader technique that needs nothing that is missing.
    Native,
    /// Other Vulkan calls give the same samples. Its time is not the hardware feature's time.
    Emulated,
    /// The picture can differ from the real feature's; the reason says how.
    Approximated,
}

/// Something that a driver may have, named as in `info`, `--without` and `--require`.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::EnumIter,
    strum::VariantNames,
)]
#[serde(into = "String", try_from = "String")]
#[strum(serialize_all = "kebab-case")]
#[expect(missing_docs, reason = "each has a `Definition`")]
pub enum Feature {
    SampleLocations,
    MixedSamples,
    SampleShading,
    ShadingRate,
    PostDepthCoverage,
    CoverageToColor,
    #[strum(serialize = "samples-2")]
    Samples2,
    #[strum(serialize = "samples-8")]
    Samples8,
    #[strum(serialize = "samples-16")]
    Samples16,
    Attachmentless,
    Centroid,
    SampleMask,
    MaskOverride,
    AlphaToCoverage,
    AlphaToOne,
    CoverageModulation,
    CoverageReduction,
    MixedAttachments,
    CoverageStorage,
    FragmentMask,
    RateEnums,
    RateImage,
    DensityMap,
    DensityMap2,
    DepthResolve,
    TransientMemory,
    RenderToSingleSampled,
}

/// The facts about one feature.
pub struct Definition {
    /// Its extension, unless it is part of core Vulkan or spans several.
    pub extension: Option<&'static CStr>,
    /// Otherwise, what provides it.
    pub source: &'static str,
    /// What the driver does when it has it.
    pub native: &'static str,
    /// What is done when it does not.
    pub fallback: (Route, &'static str),
    /// A feature without which it means nothing.
    pub builds_on: Option<Feature>,
    /// Whether a device that lists the extension really has it.
    pub offered: fn(&Adapter) -> bool,
    /// Adds what device creation needs besides the extension. Only shading rates have parts to choose among.
    pub enable: fn(&shading_rate::Support, &mut DeviceRequest),
}

impl Definition {
    /// Always there, with nothing to enable: what the others override.
    const PLAIN: Self = Self {
        extension: None,
        source: "core",
        native: "",
        fallback: (Route::Emulated, ""),
        builds_on: None,
        offered: |_| true,
        enable: |_, _| {},
    };
}

impl Feature {
    /// Sets of which a device can enable only one. The two mixed-samples extensions may be enabled together, but
    /// their rules then conflict.
    pub const EXCLUSIVE: [&[Self]; 2] =
        [&[Self::ShadingRate, Self::RateImage, Self::DensityMap], &[Self::CoverageModulation, Self::MixedAttachments]];

    /// Its facts.
    pub fn definition(self) -> &'static Definition {
        match self {
            Self::SampleLocations => &sample_locations::FEATURE,
            Self::MixedSamples => &mixed_samples::FEATURE,
            Self::SampleShading => &sample_shading::FEATURE,
            Self::ShadingRate => &shading_rate::FEATURE,
            Self::PostDepthCoverage => &post_depth_coverage::FEATURE,
            Self::CoverageToColor => &coverage_to_color::FEATURE,
            Self::Samples2 => &sample_counts::TWO,
            Self::Samples8 => &sample_counts::EIGHT,
            Self::Samples16 => &sample_counts::SIXTEEN,
            Self::Attachmentless => &sample_counts::ATTACHMENTLESS,
            Self::Centroid => &centroid::FEATURE,
            Self::SampleMask => &sample_mask::FEATURE,
            Self::MaskOverride => &sample_mask::OVERRIDE,
            Self::AlphaToCoverage => &alpha_to_coverage::FEATURE,
            Self::AlphaToOne => &alpha_to_coverage::TO_ONE,
            Self::CoverageModulation => &mixed_samples::NV,
            Self::CoverageReduction => &mixed_samples::NV_REDUCTION,
            Self::MixedAttachments => &mixed_samples::AMD,
            Self::CoverageStorage => &coverage_storage::FEATURE,
            Self::FragmentMask => &fragment_mask::FEATURE,
            Self::RateEnums => &shading_rate::ENUMS,
            Self::RateImage => &rate_image::FEATURE,
            Self::DensityMap => &density_map::FEATURE,
            Self::DensityMap2 => &density_map::SECOND_VERSION,
            Self::DepthResolve => &resolve::DEPTH,
            Self::TransientMemory => &resolve::TRANSIENT,
            Self::RenderToSingleSampled => &resolve::SINGLE_SAMPLED,
        }
    }

    /// Its extension's name, or what else provides it.
    pub fn source(self) -> &'static str {
        let definition = self.definition();
        definition.extension.and_then(|name| name.to_str().ok()).unwrap_or(definition.source)
    }

    /// The feature that stands for a sample count; 1 and 4 are guaranteed and have none.
    pub fn for_sample_count(count: u32) -> Option<Self> {
        Self::iter().find(|feature| feature.sample_count() == Some(count))
    }

    /// The sample count that it stands for, if any.
    pub fn sample_count(self) -> Option<u32> {
        match self {
            Self::Samples2 => Some(2),
            Self::Samples8 => Some(8),
            Self::Samples16 => Some(16),
            _ => None,
        }
    }

    /// Reads one name, or `all`: every extension, sample shading, and counts other than 1 and 4.
    pub fn parse_set(name: &str) -> Result<Vec<Self>, BadInput> {
        let optional = |feature: &Self| {
            feature.source().starts_with("VK_") || feature.sample_count().is_some() || *feature == Self::SampleShading
        };
        match name.trim().to_lowercase().as_str() {
            "all" => Ok(Self::iter().filter(optional).collect()),
            name => Self::try_from(name.to_owned()).map(|feature| vec![feature]),
        }
    }

    pub(crate) fn is_offered_by(self, adapter: &Adapter) -> bool {
        let definition = self.definition();
        definition.extension.is_none_or(|name| adapter.has(name))
            && (definition.offered)(adapter)
            && definition.builds_on.is_none_or(|base| base.is_offered_by(adapter))
    }
}

impl TryFrom<String> for Feature {
    type Error = BadInput;

    fn try_from(name: String) -> Result<Self, BadInput> {
        name.parse()
            .map_err(|_| unknown("feature", &name, Self::VARIANTS.iter().copied(), "`samplescope info` lists them"))
    }
}

impl From<Feature> for String {
    fn from(feature: Feature) -> Self {
        feature.to_string()
    }
}
