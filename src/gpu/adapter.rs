//! A physical device, and safe ways to ask it questions.

use std::ffi::CStr;
use std::sync::Arc;

use anyhow::{Context, Result};
use ash::vk;

use super::Instance;

/// A physical device.
#[derive(Clone)]
pub struct Adapter {
    /// Its owner.
    pub instance: Arc<Instance>,
    /// The handle.
    pub raw: vk::PhysicalDevice,
    /// The core properties and limits.
    pub core: vk::PhysicalDeviceProperties,
    /// The core features.
    pub core_features: vk::PhysicalDeviceFeatures,
    /// Its memory types and heaps.
    pub memory: vk::PhysicalDeviceMemoryProperties,
    extensions: Arc<[vk::ExtensionProperties]>,
}

impl Adapter {
    pub(super) fn new(instance: Arc<Instance>, raw: vk::PhysicalDevice) -> Result<Self> {
        // SAFETY: `raw` came from this instance.
        unsafe {
            Ok(Self {
                raw,
                core: instance.raw.get_physical_device_properties(raw),
                core_features: instance.raw.get_physical_device_features(raw),
                memory: instance.raw.get_physical_device_memory_properties(raw),
                extensions: instance
                    .raw
                    .enumerate_device_extension_properties(raw)
                    .context("cannot list a device's extensions")?
                    .into(),
                instance,
            })
        }
    }

    /// Whether it lists a device extension.
    pub fn has(&self, name: &CStr) -> bool {
        self.extensions.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
    }

    /// One features struct. Ask only for those of an extension that it [has](Self::has).
    pub fn features<T: vk::ExtendsPhysicalDeviceFeatures2 + Default>(&self) -> T {
        let mut features = T::default();
        let mut query = vk::PhysicalDeviceFeatures2::default().push_next(&mut features);
        // SAFETY: the chain holds one live struct that may extend the query.
        unsafe { self.instance.raw.get_physical_device_features2(self.raw, &mut query) };
        features
    }

    /// One properties struct. Ask only for those of an extension that it [has](Self::has).
    pub fn properties<T: vk::ExtendsPhysicalDeviceProperties2 + Default>(&self) -> T {
        let mut properties = T::default();
        let mut query = vk::PhysicalDeviceProperties2::default().push_next(&mut properties);
        // SAFETY: the chain holds one live struct that may extend the query.
        unsafe { self.instance.raw.get_physical_device_properties2(self.raw, &mut query) };
        properties
    }

    /// The sample counts at which a 2D image of this format and usage can exist; none if it cannot.
    pub fn sample_counts(&self, format: vk::Format, usage: vk::ImageUsageFlags) -> vk::SampleCountFlags {
        let (kind, tiling, flags) = (vk::ImageType::TYPE_2D, vk::ImageTiling::OPTIMAL, vk::ImageCreateFlags::empty());
        // SAFETY: a query that takes only values.
        let answer = unsafe {
            self.instance.raw.get_physical_device_image_format_properties(self.raw, format, kind, tiling, usage, flags)
        };
        answer.map(|properties| properties.sample_counts).unwrap_or_default()
    }

    /// What optimally tiled images of this format can do.
    pub fn format_features(&self, format: vk::Format) -> vk::FormatFeatureFlags {
        // SAFETY: a query that takes only values.
        unsafe { self.instance.raw.get_physical_device_format_properties(self.raw, format) }.optimal_tiling_features
    }

    /// The first queue family that does both graphics and compute.
    pub fn queue_family(&self) -> Option<(u32, vk::QueueFamilyProperties)> {
        // SAFETY: a query that takes only values.
        let families = unsafe { self.instance.raw.get_physical_device_queue_family_properties(self.raw) };
        (0..)
            .zip(families)
            .find(|(_, family)| family.queue_flags.contains(vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE))
    }

    /// The first of the `allowed` memory types that is backed only on demand, as tiled GPUs offer.
    pub fn lazy_memory_type(&self, allowed: u32) -> Option<u32> {
        let lazy = |kind: &vk::MemoryType| kind.property_flags.contains(vk::MemoryPropertyFlags::LAZILY_ALLOCATED);
        let mut types = (0..).zip(self.memory.memory_types_as_slice());
        types.find(|(index, kind)| allowed >> index & 1 == 1 && lazy(kind)).map(|(index, _)| index)
    }
}
