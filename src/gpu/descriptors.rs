//! Pipeline layouts, samplers and descriptor sets.

use std::sync::Arc;

use anyhow::{Context, Result};
use ash::vk;

use super::{Device, Image, Slice, Slot, Use};

/// The bytes of push constants in every layout: all that Vulkan guarantees.
const PUSH_BYTES: u32 = 128;

impl Slot {
    fn descriptor_type(self) -> vk::DescriptorType {
        match self {
            Self::Texture => vk::DescriptorType::COMBINED_IMAGE_SAMPLER,
            Self::Image => vk::DescriptorType::STORAGE_IMAGE,
            Self::Uniform => vk::DescriptorType::UNIFORM_BUFFER,
            Self::Buffer => vk::DescriptorType::STORAGE_BUFFER,
        }
    }
}

/// What fills a [`Slot`].
#[derive(Clone, Copy)]
pub enum Binding<'a> {
    /// Sampled with clamping, and linear filtering if its format has it.
    Texture(&'a Image),
    /// Sampled with a given sampler.
    Sampled(&'a Image, &'a Sampler),
    /// A storage image, read or written.
    Image(&'a Image),
    /// A uniform buffer.
    Uniform(&'a Slice),
    /// A storage buffer that is only read.
    Input(&'a Slice),
    /// A storage buffer, read or written.
    Buffer(&'a Slice),
}

/// A sampler. It must outlive the sets that use it.
pub struct Sampler {
    device: Arc<Device>,
    raw: vk::Sampler,
}

impl Sampler {
    /// Creates a sampler.
    pub fn new(device: &Arc<Device>, info: &vk::SamplerCreateInfo) -> Result<Self> {
        // SAFETY: the builder's lifetime keeps its pointers valid.
        Ok(Self {
            device: device.clone(),
            raw: unsafe { device.raw.create_sampler(info, None) }.context("cannot create a sampler")?,
        })
    }
}

impl Drop for Sampler {
    fn drop(&mut self) {
        // SAFETY: its owner keeps it until the GPU has finished.
        unsafe { self.device.raw.destroy_sampler(self.raw, None) };
    }
}

/// A pipeline layout: descriptor sets and push constants, visible to every stage.
pub struct Layout {
    device: Arc<Device>,
    pub(super) raw: vk::PipelineLayout,
    sets: Vec<vk::DescriptorSetLayout>,
}

impl Layout {
    /// Creates a layout from each set's slots.
    pub fn new(device: &Arc<Device>, sets: &[&[Slot]]) -> Result<Arc<Self>> {
        let mut layout = Self { device: device.clone(), raw: vk::PipelineLayout::null(), sets: Vec::new() };
        for slots in sets {
            let bindings = Vec::from_iter((0..).zip(*slots).map(|(number, slot)| {
                let binding = vk::DescriptorSetLayoutBinding::default().binding(number).descriptor_count(1);
                binding.descriptor_type(slot.descriptor_type()).stage_flags(vk::ShaderStageFlags::ALL)
            }));
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            // SAFETY: `bindings` outlives the call.
            layout.sets.push(
                unsafe { device.raw.create_descriptor_set_layout(&info, None) }
                    .context("cannot create a descriptor set layout")?,
            );
        }
        let push = [vk::PushConstantRange::default().stage_flags(vk::ShaderStageFlags::ALL).size(PUSH_BYTES)];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&layout.sets).push_constant_ranges(&push);
        // SAFETY: both arrays outlive the call.
        layout.raw =
            unsafe { device.raw.create_pipeline_layout(&info, None) }.context("cannot create a pipeline layout")?;
        Ok(Arc::new(layout))
    }
}

impl Drop for Layout {
    fn drop(&mut self) {
        // SAFETY: pipelines and pending commands hold a reference.
        unsafe {
            self.device.raw.destroy_pipeline_layout(self.raw, None);
            self.sets.iter().for_each(|&set| self.device.raw.destroy_descriptor_set_layout(set, None));
        }
    }
}

/// A growing supply of descriptor sets, which live until it is reset or dropped.
pub struct DescriptorPool {
    device: Arc<Device>,
    pools: Vec<vk::DescriptorPool>,
    sets_in_use: usize,
}

impl DescriptorPool {
    const SETS_PER_POOL: usize = 64;
    const MOST_OF_A_KIND_PER_SET: u32 = 16;

    /// An empty pool.
    pub fn new(device: &Arc<Device>) -> Self {
        Self { device: device.clone(), pools: Vec::new(), sets_in_use: 0 }
    }

    /// Allocates and fills one set of a layout. The caller keeps the resources alive and in the right [`Use`].
    pub fn allocate(&mut self, layout: &Layout, set: u32, bindings: &[Binding]) -> Result<vk::DescriptorSet> {
        let layouts = [layout.sets[set as usize]];
        let info =
            vk::DescriptorSetAllocateInfo::default().descriptor_pool(self.pool_with_room()?).set_layouts(&layouts);
        // SAFETY: `&mut self` makes this the pool's only user.
        let set =
            unsafe { self.device.raw.allocate_descriptor_sets(&info) }.context("cannot allocate a descriptor set")?[0];
        self.sets_in_use += 1;

        let infos = Vec::from_iter(bindings.iter().map(|binding| self.describe(binding)));
        let writes = Vec::from_iter((0..).zip(&infos).map(|(number, (slot, image, buffer))| {
            let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(number);
            // Vulkan reads only the array that suits the type.
            write.descriptor_type(slot.descriptor_type()).image_info(image).buffer_info(buffer)
        }));
        // SAFETY: the set is new, so no command uses it yet.
        unsafe { self.device.raw.update_descriptor_sets(&writes, &[]) };
        Ok(set)
    }

    fn describe(&self, binding: &Binding) -> (Slot, [vk::DescriptorImageInfo; 1], [vk::DescriptorBufferInfo; 1]) {
        let image = |slot: Slot, sampler: vk::Sampler, image_view: vk::ImageView, usage: Use| {
            (slot, [vk::DescriptorImageInfo { sampler, image_view, image_layout: usage.scope().2 }], Default::default())
        };
        let buffer = |slot: Slot, slice: &Slice| {
            let info = vk::DescriptorBufferInfo { buffer: slice.buffer.raw(), offset: slice.offset, range: slice.size };
            (slot, Default::default(), [info])
        };
        match *binding {
            Binding::Texture(texture) => {
                let sampler = self.device.samplers[usize::from(texture.0.filterable)];
                image(Slot::Texture, sampler, texture.sampled_view(), Use::Read)
            }
            Binding::Sampled(texture, sampler) => image(Slot::Texture, sampler.raw, texture.sampled_view(), Use::Read),
            Binding::Image(storage) => image(Slot::Image, vk::Sampler::null(), storage.storage_view(), Use::Storage),
            Binding::Uniform(slice) => buffer(Slot::Uniform, slice),
            Binding::Input(slice) | Binding::Buffer(slice) => buffer(Slot::Buffer, slice),
        }
    }

    fn pool_with_room(&mut self) -> Result<vk::DescriptorPool> {
        let index = self.sets_in_use / Self::SETS_PER_POOL;
        if index == self.pools.len() {
            let sets = Self::SETS_PER_POOL as u32;
            let sizes = [Slot::Texture, Slot::Image, Slot::Uniform, Slot::Buffer].map(|slot| vk::DescriptorPoolSize {
                ty: slot.descriptor_type(),
                descriptor_count: sets * Self::MOST_OF_A_KIND_PER_SET,
            });
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(sets).pool_sizes(&sizes);
            // SAFETY: `sizes` outlives the call.
            self.pools.push(
                unsafe { self.device.raw.create_descriptor_pool(&info, None) }
                    .context("cannot create a descriptor pool")?,
            );
        }
        Ok(self.pools[index])
    }

    pub(super) fn reset(&mut self) -> Result<()> {
        self.sets_in_use = 0;
        for &pool in &self.pools {
            // SAFETY: `Commands` resets only after the GPU has finished.
            unsafe { self.device.raw.reset_descriptor_pool(pool, Default::default()) }
                .context("cannot reset a descriptor pool")?;
        }
        Ok(())
    }
}

impl Drop for DescriptorPool {
    fn drop(&mut self) {
        // SAFETY: its owner keeps it until the GPU has finished.
        self.pools.iter().for_each(|&pool| unsafe { self.device.raw.destroy_descriptor_pool(pool, None) });
    }
}
