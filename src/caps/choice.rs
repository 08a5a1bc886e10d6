//! Choosing a device, and opening it with just the features that a plan needs.

use std::collections::BTreeSet;
use std::ffi::CStr;
use std::sync::Arc;

use anyhow::{Result, bail};
use ash::vk;

use super::{Caps, Identity};
use crate::features::Feature;
use crate::gpu::{Adapter, Device};
use crate::refuse;

/// The chosen physical device.
#[derive(Clone)]
pub struct Gpu {
    /// Its place in the loader's list.
    pub index: usize,
    /// The handle.
    pub adapter: Adapter,
    /// What it offers, less what the user has removed.
    pub caps: Caps,
}

impl Gpu {
    /// Picks by index or by part of a name; by default discrete, then integrated, then CPU.
    pub fn choose(adapters: &[Adapter], wanted: Option<&str>) -> Result<Self> {
        let devices = Vec::from_iter(adapters.iter().map(Identity::query).enumerate());
        let listing =
            Vec::from_iter(devices.iter().map(|(index, device)| format!("{index} ({})", device.name))).join(", ");
        let is_wanted = |(index, device): &&(usize, Identity)| {
            wanted.is_none_or(|wanted| match wanted.parse::<usize>() {
                // A larger number is part of a name, such as 4090.
                Ok(number @ ..32) => number == *index,
                _ => device.to_string().to_lowercase().contains(&wanted.to_lowercase()),
            })
        };
        let matching = devices.iter().filter(is_wanted);
        let Some((index, device)) =
            matching.min_by_key(|(index, device)| (Self::shortcoming(&adapters[*index]).is_some(), device.kind))
        else {
            refuse!("no device matches {:?}; choose from {listing}", wanted.unwrap_or_default());
        };
        let adapter = adapters[*index].clone();
        if let Some(lack) = Self::shortcoming(&adapter) {
            bail!("{} lacks {lack}; update its driver, or install lavapipe (Debian: mesa-vulkan-drivers)", device.name);
        }
        Ok(Self { index: *index, caps: Caps::query(&adapter), adapter })
    }

    /// What keeps samplescope from running on a device, if anything.
    pub fn shortcoming(adapter: &Adapter) -> Option<&'static str> {
        if adapter.core.api_version < vk::API_VERSION_1_3 {
            return Some("Vulkan 1.3");
        }
        let needs = [
            (adapter.queue_family().is_some(), "a graphics queue"),
            (adapter.core_features.fragment_stores_and_atomics != 0, "fragmentStoresAndAtomics"),
            (adapter.core_features.independent_blend != 0, "independentBlend"),
            // Vulkan 1.3 requires it, but MoltenVK has it only where Metal does.
            (
                adapter.features::<vk::PhysicalDeviceVulkan12Features>().buffer_device_address != 0,
                "bufferDeviceAddress",
            ),
        ];
        needs.into_iter().find(|(met, _)| !met).map(|(_, name)| name)
    }

    /// Creates the logical device with these features, which must not exclude each other, and further extensions.
    pub fn open(&self, needs: &BTreeSet<Feature>, extensions: &[&'static CStr]) -> Result<Arc<Device>> {
        let mut request = self.caps.device_request(needs);
        request.extensions.extend(extensions);
        Device::new(&self.adapter, request)
    }
}
