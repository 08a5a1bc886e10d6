//! The formats that attachments have here, and sets of sample counts.

use ash::vk;
use serde::{Deserialize, Serialize};

use crate::gpu::Adapter;
use crate::mode::ColorFormat;

/// A set of sample counts. It may have gaps, so two sets meet by `&` and never by their minimum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<u32>", into = "Vec<u32>")]
pub struct Counts(u32);

impl Counts {
    /// Whether it holds a count.
    pub fn has(self, count: u32) -> bool {
        count.is_power_of_two() && self.0 & count != 0
    }

    /// The counts, ascending.
    pub fn iter(self) -> impl Iterator<Item = u32> {
        (0..7).map(|bit| 1 << bit).filter(move |&count| self.has(count))
    }

    pub(crate) fn remove(&mut self, count: u32) {
        self.0 &= !count;
    }
}

impl std::ops::BitAnd for Counts {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl From<vk::SampleCountFlags> for Counts {
    fn from(flags: vk::SampleCountFlags) -> Self {
        Self(flags.as_raw() & 0x7f)
    }
}

impl From<Vec<u32>> for Counts {
    fn from(counts: Vec<u32>) -> Self {
        Self(counts.iter().fold(0, |set, count| set | count))
    }
}

impl From<Counts> for Vec<u32> {
    fn from(counts: Counts) -> Self {
        counts.iter().collect()
    }
}

impl std::fmt::Display for Counts {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let text = Vec::from_iter(self.iter().map(|count| count.to_string())).join(" ");
        formatter.pad(if text.is_empty() { "-" } else { &text })
    }
}

/// An attachment's format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::EnumIter)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "`vk` says what each is")]
pub enum Format {
    Rgba8Srgb,
    Rgba8,
    Rg8,
    Rgb10a2,
    Rg11b10,
    Rgba16f,
    Rgba32f,
    R32f,
    R16Uint,
    R32Uint,
    D16,
    D32,
    D24S8,
    D32S8,
    S8,
}

impl Format {
    /// The formats with stencil, smallest first.
    pub const STENCILS: [Self; 3] = [Self::S8, Self::D24S8, Self::D32S8];

    /// Vulkan's name for it.
    pub fn vk(self) -> vk::Format {
        self.facts().0
    }

    /// Bytes per sample, before padding and compression.
    pub fn bytes(self) -> u64 {
        self.facts().1
    }

    /// Whether it holds depth or stencil.
    pub fn is_depth_stencil(self) -> bool {
        self >= Self::D16
    }

    /// The usage that lets a pass draw to it.
    pub fn attachment_usage(self) -> vk::ImageUsageFlags {
        if self.is_depth_stencil() {
            vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT
        } else {
            vk::ImageUsageFlags::COLOR_ATTACHMENT
        }
    }

    fn facts(self) -> (vk::Format, u64) {
        match self {
            Self::Rgba8Srgb => (vk::Format::R8G8B8A8_SRGB, 4),
            Self::Rgba8 => (vk::Format::R8G8B8A8_UNORM, 4),
            Self::Rg8 => (vk::Format::R8G8_UNORM, 2),
            Self::Rgb10a2 => (vk::Format::A2B10G10R10_UNORM_PACK32, 4),
            Self::Rg11b10 => (vk::Format::B10G11R11_UFLOAT_PACK32, 4),
            Self::Rgba16f => (vk::Format::R16G16B16A16_SFLOAT, 8),
            Self::Rgba32f => (vk::Format::R32G32B32A32_SFLOAT, 16),
            Self::R32f => (vk::Format::R32_SFLOAT, 4),
            Self::R16Uint => (vk::Format::R16_UINT, 2),
            Self::R32Uint => (vk::Format::R32_UINT, 4),
            Self::D16 => (vk::Format::D16_UNORM, 2),
            Self::D32 => (vk::Format::D32_SFLOAT, 4),
            Self::D24S8 => (vk::Format::D24_UNORM_S8_UINT, 4),
            Self::D32S8 => (vk::Format::D32_SFLOAT_S8_UINT, 5),
            Self::S8 => (vk::Format::S8_UINT, 1),
        }
    }
}

impl From<ColorFormat> for Format {
    fn from(format: ColorFormat) -> Self {
        match format {
            ColorFormat::Rgba8 => Self::Rgba8Srgb,
            ColorFormat::Rg11b10 => Self::Rg11b10,
            ColorFormat::Rgba16f => Self::Rgba16f,
        }
    }
}

impl std::fmt::Display for Format {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(&format!("{:?}", self.vk()))
    }
}

/// The sample counts that framebuffers may have.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FramebufferCounts {
    /// With float or normalised colour.
    pub color: Counts,
    /// With integer colour.
    pub integer: Counts,
    /// With depth.
    pub depth: Counts,
    /// With stencil.
    pub stencil: Counts,
    /// With nothing attached.
    pub no_attachments: Counts,
}

/// The sample counts of one format, by use.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct FormatCounts {
    /// Drawn to. The framebuffer's limits are already applied.
    pub attachment: Counts,
    /// Read by `texelFetch`.
    pub sampled: Counts,
    /// Written by `imageStore`.
    pub storage: Counts,
}

impl FormatCounts {
    pub(crate) fn query(adapter: &Adapter, format: Format, framebuffer: &FramebufferCounts) -> Self {
        let counts = |usage: vk::ImageUsageFlags| Counts::from(adapter.sample_counts(format.vk(), usage));
        let limit = match format {
            Format::R16Uint | Format::R32Uint => framebuffer.integer,
            Format::D16 | Format::D32 => framebuffer.depth,
            Format::D24S8 | Format::D32S8 => framebuffer.depth & framebuffer.stencil,
            Format::S8 => framebuffer.stencil,
            _ => framebuffer.color,
        };
        Self {
            attachment: counts(format.attachment_usage()) & limit,
            sampled: counts(vk::ImageUsageFlags::SAMPLED),
            storage: counts(vk::ImageUsageFlags::STORAGE),
        }
    }
}
