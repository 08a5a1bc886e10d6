//! The instance and the device.

use std::{cell::RefCell, ffi::CStr};

use anyhow::{Context, Result};
use ash::{Device, Entry, khr, vk, vk::AllocationCallbacks as Callbacks, vk::PhysicalDeviceType as Type};

/// A physical device, and the instance that lists it.
pub struct Adapter {
    pub entry: Entry,
    pub instance: ash::Instance,
    pub raw: vk::PhysicalDevice,
    pub limits: vk::PhysicalDeviceLimits,
    family: u32,
}

/// A device. It destroys the objects made through it when it is dropped.
pub struct Gpu<'a> {
    pub adapter: &'a Adapter,
    pub device: Device,
    destructors: RefCell<Vec<Box<dyn FnOnce()>>>,
}

impl Adapter {
    /// Prefers a discrete GPU, then an integrated one, and takes a CPU last.
    pub fn best() -> Result<Self> {
        // macOS does not search where the SDK and Homebrew install the loader.
        let retry = |error, at| unsafe { Entry::load_from(format!("{at}/lib/libvulkan.1.dylib")) }.or(Err(error));
        let entry = unsafe { Entry::load() }.or_else(|error| retry(error, "/usr/local"));
        let entry = entry.or_else(|error| retry(error, "/opt/homebrew")).context("cannot load Vulkan")?;
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        // MoltenVK is listed only on request.
        let portability = [khr::portability_enumeration::NAME.as_ptr()];
        if lists(&unsafe { entry.enumerate_instance_extension_properties(None) }?, khr::portability_enumeration::NAME) {
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR).enabled_extension_names(&portability);
        }
        let instance = unsafe { entry.create_instance(&info, None) }.context("found no Vulkan driver")?;
        let candidate = |raw| unsafe {
            let properties = instance.get_physical_device_properties(raw);
            let stores = instance.get_physical_device_features(raw).fragment_stores_and_atomics != 0;
            let families = instance.get_physical_device_queue_family_properties(raw);
            let work = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
            let family = families.iter().position(|family| family.queue_flags.contains(work))?;
            (properties.api_version >= vk::API_VERSION_1_3 && stores).then_some((raw, properties, family as u32))
        };
        let worst_first = [Type::CPU, Type::VIRTUAL_GPU, Type::INTEGRATED_GPU, Type::DISCRETE_GPU];
        let devices = unsafe { instance.enumerate_physical_devices() }?.into_iter().filter_map(candidate);
        let best = devices.rev().max_by_key(|(_, it, _)| worst_first.iter().position(|&kind| kind == it.device_type));
        let (raw, properties, family) = best.context("no device has Vulkan 1.3 and fragmentStoresAndAtomics")?;
        println!("Device: {}", properties.device_name_as_c_str()?.to_string_lossy());
        Ok(Self { entry, instance, raw, limits: properties.limits, family })
    }

    pub fn has(&self, extension: &CStr) -> bool {
        unsafe { self.instance.enumerate_device_extension_properties(self.raw) }.is_ok_and(|all| lists(&all, extension))
    }

    /// The limits of images with this format, usage and flags: all zero if there can be none.
    pub fn image_limits(&self, info: vk::ImageCreateInfo) -> vk::ImageFormatProperties {
        let vk::ImageCreateInfo { format, image_type: ty, tiling, usage, flags, .. } = info;
        unsafe { self.instance.get_physical_device_image_format_properties(self.raw, format, ty, tiling, usage, flags) }
            .unwrap_or_default()
    }

    /// Enables what is given, and dynamic rendering, synchronization2 and stores from fragment shaders.
    pub fn open(&self, extensions: &[&CStr], mut features: vk::PhysicalDeviceFeatures2) -> Result<Gpu<'_>> {
        let subset = Some(&khr::portability_subset::NAME).filter(|name| self.has(name));
        let names = Vec::from_iter(extensions.iter().chain(subset).map(|name| name.as_ptr()));
        let mut core = vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true).synchronization2(true);
        core.maintenance4 = vk::TRUE; // SPIR-V 1.6 states workgroup sizes by LocalSizeId.
        features.features.fragment_stores_and_atomics = vk::TRUE;
        let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(self.family).queue_priorities(&[1.0])];
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&names);
        let info = info.push_next(&mut core).push_next(&mut features);
        let device = unsafe { self.instance.create_device(self.raw, &info, None) }.context("cannot open the device")?;
        Ok(Gpu { adapter: self, device, destructors: RefCell::default() })
    }
}

fn lists(extensions: &[vk::ExtensionProperties], name: &CStr) -> bool {
    extensions.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
}

impl Gpu<'_> {
    /// Keeps an object until the device is dropped.
    pub fn own<T: Copy + 'static>(&self, object: T, destroy: unsafe fn(&Device, T, Option<&Callbacks>)) -> T {
        let device = self.device.clone();
        self.destructors.borrow_mut().push(Box::new(move || unsafe { destroy(&device, object, None) }));
        object
    }

    /// Records commands, runs them, and waits for them.
    pub fn run(&self, record: impl FnOnce(&Device, vk::CommandBuffer)) -> Result<()> {
        let (device, family) = (&self.device, self.adapter.family);
        unsafe {
            let queue = device.get_device_queue(family, 0);
            let info = vk::CommandPoolCreateInfo::default().queue_family_index(family);
            let pool = self.own(device.create_command_pool(&info, None)?, Device::destroy_command_pool);
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let buffers = device.allocate_command_buffers(&info)?;
            device.begin_command_buffer(buffers[0], &Default::default())?;
            record(device, buffers[0]);
            device.end_command_buffer(buffers[0])?;
            device.queue_submit(queue, &[vk::SubmitInfo::default().command_buffers(&buffers)], vk::Fence::null())?;
            Ok(device.queue_wait_idle(queue)?)
        }
    }
}

impl Drop for Gpu<'_> {
    fn drop(&mut self) {
        self.destructors.take().into_iter().rev().for_each(|destroy| destroy());
        unsafe { self.device.destroy_device(None) };
    }
}

impl Drop for Adapter {
    fn drop(&mut self) {
        unsafe { self.instance.destroy_instance(None) };
    }
}
