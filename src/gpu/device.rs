//! The logical device, with its one queue, its allocator and its pipeline cache.

use std::ffi::{CStr, CString};
use std::mem::ManuallyDrop;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result, anyhow};
use ash::{ext, khr, vk};
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme, Allocator, AllocatorCreateDesc};
use gpu_allocator::{AllocationSizes, MemoryLocation};
use parking_lot::Mutex;

use super::{Adapter, Chain};
use crate::files;

/// What to enable beyond the Vulkan 1.3 features that every device here gets.
#[derive(Debug, Default)]
pub struct DeviceRequest {
    /// Device extensions.
    pub extensions: Vec<&'static CStr>,
    /// Core features.
    pub features: vk::PhysicalDeviceFeatures,
    /// Extensions' feature structs.
    pub chain: Chain,
}

/// A logical device.
pub struct Device {
    /// The handle and its functions.
    pub raw: ash::Device,
    /// The physical device behind it.
    pub adapter: Adapter,
    /// The only queue. Vulkan wants every use of it locked.
    pub queue: Mutex<vk::Queue>,
    /// The queue's family.
    pub queue_family: u32,
    /// Behind the standard library's mutex, so that the UI's renderer can share it.
    pub allocator: ManuallyDrop<Arc<std::sync::Mutex<Allocator>>>,
    pub(super) debug_utils: Option<ext::debug_utils::Device>,
    pub(super) pipeline_cache: vk::PipelineCache,
    /// Clamping samplers: nearest, then linear.
    pub(super) samplers: [vk::Sampler; 2],
    pub(super) timestamp_bits: u32,
    cached_bytes: usize,
    allocations: AtomicU64,
}

impl Device {
    /// Creates a device with one graphics and compute queue.
    pub fn new(adapter: &Adapter, request: DeviceRequest) -> Result<Arc<Self>> {
        let (queue_family, family) = adapter.queue_family().context("the device has no graphics queue")?;
        let raw = create(adapter, queue_family, request)?;
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: adapter.instance.raw.clone(),
            device: raw.clone(),
            physical_device: adapter.raw,
            debug_settings: Default::default(),
            buffer_device_address: true,
            allocation_sizes: AllocationSizes::new(32 << 20, 8 << 20),
        })
        .context("cannot create the memory allocator")?;
        let cached = files::load_cached(&cache_name(adapter)).unwrap_or_default();
        let sampler = |filter: vk::Filter| {
            let clamp = vk::SamplerAddressMode::CLAMP_TO_EDGE;
            let info = vk::SamplerCreateInfo::default().mag_filter(filter).min_filter(filter);
            // SAFETY: the device is alive, and the struct holds no pointers.
            unsafe { raw.create_sampler(&info.address_mode_u(clamp).address_mode_v(clamp), None) }
                .context("cannot create a sampler")
        };
        // SAFETY: the queue was requested, and the cache's checksum shows that it is what a driver once returned.
        let (queue, pipeline_cache) = unsafe {
            let info = vk::PipelineCacheCreateInfo::default().initial_data(&cached);
            (
                raw.get_device_queue(queue_family, 0),
                raw.create_pipeline_cache(&info, None).context("cannot create the pipeline cache")?,
            )
        };
        let instance = &adapter.instance;
        Ok(Arc::new(Self {
            adapter: adapter.clone(),
            queue: Mutex::new(queue),
            queue_family,
            allocator: ManuallyDrop::new(Arc::new(std::sync::Mutex::new(allocator))),
            debug_utils: instance
                .has(ext::debug_utils::NAME)
                .then(|| ext::debug_utils::Device::new(&instance.raw, &raw)),
            pipeline_cache,
            samplers: [sampler(vk::Filter::NEAREST)?, sampler(vk::Filter::LINEAR)?],
            timestamp_bits: family.timestamp_valid_bits,
            cached_bytes: cached.len(),
            allocations: AtomicU64::new(0),
            raw,
        }))
    }

    /// Waits until the queue is empty.
    pub fn wait_idle(&self) -> Result<()> {
        let _queue = self.queue.lock();
        // SAFETY: the only queue is locked.
        unsafe { self.raw.device_wait_idle() }.context("cannot wait for the device to finish")
    }

    /// Names an object for validation messages and frame debuggers.
    pub fn name(&self, handle: impl vk::Handle, name: &str) {
        if let (Some(debug_utils), Ok(name)) = (&self.debug_utils, CString::new(name)) {
            let info = vk::DebugUtilsObjectNameInfoEXT::default().object_handle(handle).object_name(&name);
            // SAFETY: callers name an object that they have just made. A name that fails to stick does no harm.
            let _ = unsafe { debug_utils.set_debug_utils_object_name(&info) };
        }
    }

    /// The bytes in live allocations.
    pub fn allocated_bytes(&self) -> u64 {
        self.lock_allocator().generate_report().total_allocated_bytes
    }

    /// How many allocations it has ever made.
    pub fn allocations(&self) -> u64 {
        self.allocations.load(Ordering::Relaxed)
    }

    pub(super) fn allocate(
        &self,
        name: &str,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        linear: bool,
    ) -> Result<Allocation> {
        self.allocations.fetch_add(1, Ordering::Relaxed);
        let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
        let desc = AllocationCreateDesc { name, requirements, location, linear, allocation_scheme };
        self.lock_allocator().allocate(&desc).map_err(|error| {
            let bytes = requirements.size;
            anyhow!("cannot allocate {bytes} bytes of device memory for {name} ({error}); try a smaller size or fewer samples")
        })
    }

    pub(super) fn free(&self, allocation: Allocation) {
        // Freeing fails only for an allocation from another allocator.
        let _ = self.lock_allocator().free(allocation);
    }

    fn lock_allocator(&self) -> std::sync::MutexGuard<'_, Allocator> {
        self.allocator.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }
}

fn create(adapter: &Adapter, queue_family: u32, mut request: DeviceRequest) -> Result<ash::Device> {
    if adapter.has(khr::portability_subset::NAME) {
        request.extensions.push(khr::portability_subset::NAME);
        request.chain.push(adapter.features::<vk::PhysicalDevicePortabilitySubsetFeaturesKHR>());
    }
    request.chain.push(vk::PhysicalDeviceVulkan12Features::default().buffer_device_address(true));
    request.chain.push(
        vk::PhysicalDeviceVulkan13Features::default()
            .dynamic_rendering(true)
            .synchronization2(true)
            .maintenance4(true)
            .shader_demote_to_helper_invocation(true),
    );
    let features = request
        .features
        .fragment_stores_and_atomics(true)
        .independent_blend(true)
        .sampler_anisotropy(adapter.core_features.sampler_anisotropy != 0)
        .full_draw_index_uint32(adapter.core_features.full_draw_index_uint32 != 0);
    let extensions = Vec::from_iter(request.extensions.iter().map(|name| name.as_ptr()));
    let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(queue_family).queue_priorities(&[1.0])];
    let info = vk::DeviceCreateInfo { p_next: request.chain.head(), ..Default::default() }
        .queue_create_infos(&queues)
        .enabled_extension_names(&extensions)
        .enabled_features(&features);
    // SAFETY: everything that `info` points to outlives the call.
    unsafe { adapter.instance.raw.create_device(adapter.raw, &info, None) }.context("cannot create the Vulkan device")
}

fn cache_name(adapter: &Adapter) -> String {
    format!(
        "pipelines-{:032x}-{:x}",
        u128::from_be_bytes(adapter.core.pipeline_cache_uuid),
        adapter.core.driver_version
    )
}

impl Drop for Device {
    fn drop(&mut self) {
        /// Past this a cache costs more to load than it saves, so it stops growing.
        const LARGEST_CACHE: usize = 32 << 20;
        let _ = self.wait_idle();
        // SAFETY: every child holds an `Arc` of this device, so none is left, and the allocator is not used again.
        unsafe {
            let cache = self.raw.get_pipeline_cache_data(self.pipeline_cache).unwrap_or_default();
            if (self.cached_bytes + 1..LARGEST_CACHE).contains(&cache.len()) {
                files::store_cached(&cache_name(&self.adapter), &cache);
            }
            self.raw.destroy_pipeline_cache(self.pipeline_cache, None);
            self.samplers.iter().for_each(|&sampler| self.raw.destroy_sampler(sampler, None));
            ManuallyDrop::drop(&mut self.allocator);
            self.raw.destroy_device(None);
        }
    }
}
