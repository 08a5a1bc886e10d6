//! Images and their views.

use std::sync::Arc;

use anyhow::{Context, Result};
use ash::vk;
use glam::UVec2;
use gpu_allocator::vulkan::Allocation;
use parking_lot::Mutex;

use super::{Chain, Device, Memory, Use};

/// What a 2D image is.
#[derive(Clone, Copy, Debug)]
pub struct ImageDesc {
    /// For debuggers and messages.
    pub name: &'static str,
    /// In pixels.
    pub size: UVec2,
    /// Its format.
    pub format: vk::Format,
    /// What it is for.
    pub usage: vk::ImageUsageFlags,
    /// Samples per pixel.
    pub samples: u32,
    /// `Some` makes it an array, even of one layer.
    pub layers: Option<u32>,
    /// Mip levels.
    pub levels: u32,
    /// Create flags.
    pub flags: vk::ImageCreateFlags,
    /// Another format of the same size, in which shaders sample it.
    pub sampled_as: Option<vk::Format>,
}

impl ImageDesc {
    /// One sample, layer and level.
    pub fn new(name: &'static str, size: UVec2, format: vk::Format, usage: vk::ImageUsageFlags) -> Self {
        Self {
            name,
            size,
            format,
            usage,
            samples: 1,
            layers: None,
            levels: 1,
            flags: Default::default(),
            sampled_as: None,
        }
    }

    /// The struct that creates it.
    pub fn create_info(&self) -> vk::ImageCreateInfo<'static> {
        let mutable = self.sampled_as.map_or(vk::ImageCreateFlags::empty(), |_| vk::ImageCreateFlags::MUTABLE_FORMAT);
        vk::ImageCreateInfo::default()
            .flags(self.flags | mutable)
            .image_type(vk::ImageType::TYPE_2D)
            .format(self.format)
            .extent(vk::Extent3D { width: self.size.x, height: self.size.y, depth: 1 })
            .mip_levels(self.levels)
            .array_layers(self.layers.unwrap_or(1))
            .samples(vk::SampleCountFlags::from_raw(self.samples))
            .usage(self.usage)
    }

    /// An image that compute shaders write, and that can be sampled, cleared and copied.
    pub fn storage(name: &'static str, size: UVec2, format: vk::Format) -> Self {
        use vk::ImageUsageFlags as Usage;
        Self::new(name, size, format, Usage::STORAGE | Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST)
    }
}

/// An image with its memory and views. Clones share it.
#[derive(Clone)]
pub struct Image(pub(super) Arc<ImageInner>);

pub(super) struct ImageInner {
    device: Arc<Device>,
    desc: ImageDesc,
    raw: vk::Image,
    allocation: Allocation,
    lazy_memory: vk::DeviceMemory,
    /// For sampling, for storage, then for attaching each layer.
    views: Vec<vk::ImageView>,
    pub filterable: bool,
    pub last_use: Mutex<Use>,
    pub barrier_chain: Mutex<Chain>,
}

impl Image {
    /// Creates an image with undefined contents. A transient one gets lazily allocated memory if there is any.
    pub fn new(device: &Arc<Device>, desc: ImageDesc) -> Result<Self> {
        let info = desc.create_info();
        // SAFETY: the struct holds no pointers.
        let raw = unsafe { device.raw.create_image(&info, None) }.with_context(|| {
            format!("cannot create {} at {}×{}; try a smaller size", desc.name, desc.size.x, desc.size.y)
        })?;
        device.name(raw, desc.name);
        let features = device.adapter.format_features(desc.sampled_as.unwrap_or(desc.format));
        // Owned from here on, so that a failure below destroys it.
        let mut inner = ImageInner {
            device: device.clone(),
            desc,
            raw,
            allocation: Allocation::default(),
            lazy_memory: vk::DeviceMemory::null(),
            views: Vec::new(),
            filterable: features.contains(vk::FormatFeatureFlags::SAMPLED_IMAGE_FILTER_LINEAR),
            last_use: Mutex::new(Use::None),
            barrier_chain: Mutex::default(),
        };
        inner.bind_memory().with_context(|| format!("cannot give {} its memory", desc.name))?;
        inner.create_views().with_context(|| format!("cannot create the views of {}", desc.name))?;
        Ok(Self(Arc::new(inner)))
    }

    /// The handle.
    pub fn raw(&self) -> vk::Image {
        self.0.raw
    }

    /// What it was made from.
    pub fn desc(&self) -> &ImageDesc {
        &self.0.desc
    }

    /// In pixels.
    pub fn size(&self) -> UVec2 {
        self.0.desc.size
    }

    /// The view that shaders sample: every layer and level, and depth alone if it has stencil too.
    pub fn sampled_view(&self) -> vk::ImageView {
        self.0.views[0]
    }

    pub(super) fn storage_view(&self) -> vk::ImageView {
        self.0.views[1]
    }

    /// The view that attaches one layer to a pass.
    pub fn layer_view(&self, layer: u32) -> vk::ImageView {
        self.0.views[2 + layer as usize]
    }

    /// Sets the structs to chain to each of its later barriers.
    pub fn chain_to_barriers(&self, chain: Chain) {
        *self.0.barrier_chain.lock() = chain;
    }

    pub(super) fn whole(&self) -> vk::ImageSubresourceRange {
        self.0.whole()
    }
}

/// The aspects that a format has.
pub fn aspects(format: vk::Format) -> vk::ImageAspectFlags {
    use vk::ImageAspectFlags as Aspect;
    match format {
        vk::Format::UNDEFINED => Aspect::NONE,
        vk::Format::D16_UNORM | vk::Format::X8_D24_UNORM_PACK32 | vk::Format::D32_SFLOAT => Aspect::DEPTH,
        vk::Format::D24_UNORM_S8_UINT | vk::Format::D32_SFLOAT_S8_UINT => Aspect::DEPTH | Aspect::STENCIL,
        vk::Format::S8_UINT => Aspect::STENCIL,
        _ => Aspect::COLOR,
    }
}

impl ImageInner {
    fn whole(&self) -> vk::ImageSubresourceRange {
        let range = vk::ImageSubresourceRange::default().aspect_mask(aspects(self.desc.format));
        range.level_count(self.desc.levels).layer_count(self.desc.layers.unwrap_or(1))
    }

    fn bind_memory(&mut self) -> Result<()> {
        let device = &self.device;
        // SAFETY: the memory meets the image's requirements and lives as long as it does.
        unsafe {
            let needs = device.raw.get_image_memory_requirements(self.raw);
            let transient = self.desc.usage.contains(vk::ImageUsageFlags::TRANSIENT_ATTACHMENT);
            // gpu-allocator has no location for lazily allocated memory.
            if let Some(index) = device.adapter.lazy_memory_type(needs.memory_type_bits).filter(|_| transient) {
                let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
                self.lazy_memory = device.raw.allocate_memory(&info, None)?;
                return Ok(device.raw.bind_image_memory(self.raw, self.lazy_memory, 0)?);
            }
            self.allocation = device.allocate(self.desc.name, needs, Memory::GpuOnly, false)?;
            Ok(device.raw.bind_image_memory(self.raw, self.allocation.memory(), self.allocation.offset())?)
        }
    }

    fn create_views(&mut self) -> Result<()> {
        let (desc, whole) = (self.desc, self.whole());
        let flat = vk::ImageViewType::TYPE_2D;
        let kind = desc.layers.map_or(flat, |_| vk::ImageViewType::TYPE_2D_ARRAY);
        let depth = whole.aspect_mask & vk::ImageAspectFlags::DEPTH;
        let sampled = if depth.is_empty() { whole } else { whole.aspect_mask(depth) };
        let mut views =
            vec![(kind, desc.sampled_as.unwrap_or(desc.format), sampled), (kind, desc.format, whole.level_count(1))];
        let layer = |layer: u32| whole.level_count(1).base_array_layer(layer).layer_count(1);
        views.extend((0..whole.layer_count).map(|index| (flat, desc.format, layer(index))));
        for (index, (kind, format, range)) in views.into_iter().enumerate() {
            let mut info = vk::ImageViewCreateInfo::default()
                .image(self.raw)
                .view_type(kind)
                .format(format)
                .subresource_range(range);
            // The other format, sRGB for example, need not allow every use that the image has.
            let mut only_sampled = vk::ImageViewUsageCreateInfo::default().usage(vk::ImageUsageFlags::SAMPLED);
            if index == 0 && desc.sampled_as.is_some() {
                info = info.push_next(&mut only_sampled);
            }
            // SAFETY: the image is bound to memory, and the range lies within it.
            self.views.push(unsafe { self.device.raw.create_image_view(&info, None) }?);
        }
        Ok(())
    }
}

impl Drop for ImageInner {
    fn drop(&mut self) {
        // SAFETY: pending commands hold a reference, so the GPU has finished with it. Freeing null does nothing.
        unsafe {
            self.views.iter().for_each(|&view| self.device.raw.destroy_image_view(view, None));
            self.device.raw.destroy_image(self.raw, None);
            self.device.raw.free_memory(self.lazy_memory, None);
        }
        self.device.free(std::mem::take(&mut self.allocation));
    }
}
