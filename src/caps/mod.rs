//! What a device offers, as plain data: queried once, saved as JSON, and all that planning ever sees of it.

mod choice;

use std::collections::{BTreeMap, BTreeSet};

use ash::vk;
use serde::{Deserialize, Serialize};
use strum::IntoEnumIterator;

pub use crate::format::{Counts, Format, FormatCounts, FramebufferCounts};
pub use choice::Gpu;

use crate::features::{self, Feature, Route};
use crate::gpu::{Adapter, DeviceRequest};
use crate::mode::DepthResolve;

/// A device's class, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[expect(missing_docs, reason = "as in `VkPhysicalDeviceType`")]
pub enum DeviceKind {
    Discrete,
    Integrated,
    Virtual,
    Cpu,
    Other,
}

/// Which device and driver this is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    /// The device's name.
    pub name: String,
    /// The driver's name.
    pub driver: String,
    /// The driver's own description of its version.
    pub driver_version: String,
    /// The Vulkan version that it implements.
    pub api_version: String,
    /// Its class.
    pub kind: DeviceKind,
}

/// Sizes and precisions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// The widest or tallest image that can be drawn to.
    pub image_size: u32,
    /// The largest device-local heap.
    pub memory_bytes: u64,
    /// The largest single allocation.
    pub allocation_bytes: u64,
    /// Vertices snap to this many binary places of a pixel.
    pub subpixel_bits: u32,
    /// Whether multisampling uses the standard locations.
    pub standard_locations: bool,
    /// Whether shaders may call `interpolateAtOffset`, given sample shading.
    pub interpolation_functions: bool,
}

/// What a device offers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Caps {
    /// Which one it is.
    pub device: Identity,
    /// Its sizes and precisions.
    pub limits: Limits,
    /// What it has natively. The details below count only for features that are here.
    pub features: BTreeSet<Feature>,
    /// Sample counts by kind of attachment.
    pub framebuffer: FramebufferCounts,
    /// Sample counts by format and use.
    pub formats: BTreeMap<Format, FormatCounts>,
    /// Details of custom sample locations.
    pub locations: features::sample_locations::Support,
    /// The usable mixed-sample combinations.
    pub mixed: Vec<features::mixed_samples::Combination>,
    /// Details of `VK_KHR_fragment_shading_rate`.
    pub rates: features::shading_rate::Support,
    /// The tile of `VK_NV_shading_rate_image`.
    pub rate_image_tile: glam::UVec2,
    /// The smallest tile of `VK_EXT_fragment_density_map`.
    pub density_tile: glam::UVec2,
    /// How the driver can resolve depth.
    pub depth_resolves: Vec<DepthResolve>,
    /// How it can resolve stencil.
    pub stencil_resolves: Vec<DepthResolve>,
}

impl Identity {
    /// Asks any device, however old.
    pub fn query(adapter: &Adapter) -> Self {
        let text = |text: Result<&std::ffi::CStr, _>| {
            text.unwrap_or_default().to_string_lossy().replace(char::is_control, " ")
        };
        let version = adapter.core.api_version;
        let driver: vk::PhysicalDeviceDriverProperties =
            if version >= vk::API_VERSION_1_2 { adapter.properties() } else { Default::default() };
        Self {
            name: text(adapter.core.device_name_as_c_str()),
            driver: text(driver.driver_name_as_c_str()),
            driver_version: Some(text(driver.driver_info_as_c_str()))
                .filter(|info| !info.is_empty())
                .unwrap_or(dotted(adapter.core.driver_version)),
            api_version: dotted(version),
            kind: match adapter.core.device_type {
                vk::PhysicalDeviceType::DISCRETE_GPU => DeviceKind::Discrete,
                vk::PhysicalDeviceType::INTEGRATED_GPU => DeviceKind::Integrated,
                vk::PhysicalDeviceType::VIRTUAL_GPU => DeviceKind::Virtual,
                vk::PhysicalDeviceType::CPU => DeviceKind::Cpu,
                _ => DeviceKind::Other,
            },
        }
    }
}

fn dotted(version: u32) -> String {
    format!("{}.{}.{}", vk::api_version_major(version), vk::api_version_minor(version), vk::api_version_patch(version))
}

impl std::fmt::Display for Identity {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}, {} {}", self.name, self.driver, self.driver_version)
    }
}

impl Limits {
    fn query(adapter: &Adapter) -> Self {
        let limits = &adapter.core.limits;
        let heaps = adapter.memory.memory_heaps_as_slice().iter();
        let local = heaps.filter(|heap| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL));
        let subset = || adapter.features::<vk::PhysicalDevicePortabilitySubsetFeaturesKHR>();
        Self {
            image_size: limits
                .max_image_dimension2_d
                .min(limits.max_framebuffer_width)
                .min(limits.max_framebuffer_height),
            memory_bytes: local.map(|heap| heap.size).max().unwrap_or(0),
            allocation_bytes: adapter.properties::<vk::PhysicalDeviceVulkan11Properties>().max_memory_allocation_size,
            subpixel_bits: limits.sub_pixel_precision_bits,
            standard_locations: limits.standard_sample_locations != 0,
            interpolation_functions: !adapter.has(ash::khr::portability_subset::NAME)
                || subset().shader_sample_rate_interpolation_functions != 0,
        }
    }
}

impl Feature {
    /// How a device carries it out, and why.
    pub fn route(self, caps: &Caps) -> (Route, &'static str) {
        let definition = self.definition();
        if caps.has(self) { (Route::Native, definition.native) } else { definition.fallback }
    }
}

impl Caps {
    /// Asks a Vulkan 1.3 device.
    pub fn query(adapter: &Adapter) -> Self {
        let limits = &adapter.core.limits;
        let vulkan12: vk::PhysicalDeviceVulkan12Properties = adapter.properties();
        let framebuffer = FramebufferCounts {
            color: limits.framebuffer_color_sample_counts.into(),
            integer: vulkan12.framebuffer_integer_color_sample_counts.into(),
            depth: limits.framebuffer_depth_sample_counts.into(),
            stencil: limits.framebuffer_stencil_sample_counts.into(),
            no_attachments: limits.framebuffer_no_attachments_sample_counts.into(),
        };
        let formats =
            Format::iter().map(|format| (format, FormatCounts::query(adapter, format, &framebuffer))).collect();
        Self {
            device: Identity::query(adapter),
            limits: Limits::query(adapter),
            features: Feature::iter().filter(|feature| feature.is_offered_by(adapter)).collect(),
            locations: features::sample_locations::query(adapter),
            mixed: features::mixed_samples::query(adapter, &formats),
            rates: features::shading_rate::query(adapter),
            rate_image_tile: features::rate_image::query(adapter),
            density_tile: features::density_map::query(adapter),
            depth_resolves: features::resolve::modes(vulkan12.supported_depth_resolve_modes),
            stencil_resolves: features::resolve::modes(vulkan12.supported_stencil_resolve_modes),
            framebuffer,
            formats,
        }
    }

    /// Whether the driver has a feature.
    pub fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    /// The counts at which a format can be drawn to and then sampled.
    pub fn counts(&self, format: Format) -> Counts {
        self.formats.get(&format).map_or(Counts::default(), |counts| counts.attachment & counts.sampled)
    }

    /// The smallest stencil format that can be attached at a count.
    pub fn stencil_format(&self, samples: u32) -> Option<Format> {
        Format::STENCILS
            .into_iter()
            .find(|format| self.formats.get(format).is_some_and(|counts| counts.attachment.has(samples)))
    }

    /// The extensions and feature structs that enable exactly these features.
    pub fn device_request(&self, needs: &BTreeSet<Feature>) -> DeviceRequest {
        let mut request = DeviceRequest::default();
        for definition in needs.iter().map(|feature| feature.definition()) {
            request.extensions.extend(definition.extension);
            (definition.enable)(&self.rates, &mut request);
        }
        request
    }

    /// As if the driver lacked these features, and those that build on them.
    pub fn without(&self, removed: impl IntoIterator<Item = Feature>) -> Self {
        let mut caps = self.clone();
        for feature in removed {
            caps.features.retain(|other| *other != feature && other.definition().builds_on != Some(feature));
            if let Some(count) = feature.sample_count() {
                let FramebufferCounts { color, integer, depth, stencil, no_attachments } = &mut caps.framebuffer;
                let formats = caps
                    .formats
                    .values_mut()
                    .flat_map(|counts| [&mut counts.attachment, &mut counts.sampled, &mut counts.storage]);
                [color, integer, depth, stencil, no_attachments]
                    .into_iter()
                    .chain(formats)
                    .for_each(|counts| counts.remove(count));
                caps.mixed.retain(|combination| combination.raster != count && combination.color != count);
            }
        }
        caps
    }

    /// Without the features that cannot be enabled together with those `needed`. Of each set that exclude each other
    /// the first needed one stays, or else the first that the device has.
    pub fn compatible_with(&self, needed: &BTreeSet<Feature>) -> Self {
        self.without(Feature::EXCLUSIVE.iter().flat_map(|rivals| {
            let kept =
                rivals.iter().find(|rival| needed.contains(rival)).or(rivals.iter().find(|&&rival| self.has(rival)));
            rivals.iter().filter(move |&rival| Some(rival) != kept).copied()
        }))
    }
}
