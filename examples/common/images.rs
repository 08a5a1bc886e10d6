//! Images, their barriers, and reading them back.

use std::cell::Cell;

use anyhow::{Context, Result};
use ash::vk::{self, AccessFlags2 as Access, ImageLayout as Layout, PipelineStageFlags2 as Stage};
use ash::{Device, vk::ImageUsageFlags as Usage, vk::MemoryPropertyFlags as Memory};

use super::{EXTENT, Gpu};

pub struct Image {
    pub raw: vk::Image,
    pub view: vk::ImageView,
    pub info: vk::ImageCreateInfo<'static>,
    range: vk::ImageSubresourceRange,
    layout: Cell<Layout>,
}

/// A 2D image of the drawing's size.
pub fn image_info(format: vk::Format, usage: Usage) -> vk::ImageCreateInfo<'static> {
    let info = vk::ImageCreateInfo::default().image_type(vk::ImageType::TYPE_2D).extent(EXTENT.into());
    info.format(format).usage(usage).mip_levels(1).array_layers(1).samples(vk::SampleCountFlags::TYPE_1)
}

impl Image {
    /// A barrier between all earlier and all later work. An engine would name the stages, to let others overlap.
    pub fn transition(&self, layout: Layout) -> vk::ImageMemoryBarrier2<'static> {
        let (stages, access) = (Stage::ALL_COMMANDS, Access::MEMORY_READ | Access::MEMORY_WRITE);
        let barrier = vk::ImageMemoryBarrier2::default().src_stage_mask(stages).src_access_mask(access);
        let barrier = barrier.dst_stage_mask(stages).dst_access_mask(access).subresource_range(self.range);
        barrier.image(self.raw).old_layout(self.layout.replace(layout)).new_layout(layout)
    }

    /// An attachment that is stored, and first cleared: colour to zero, depth to one.
    pub fn attachment(&self) -> vk::RenderingAttachmentInfo<'static> {
        let mut info = vk::RenderingAttachmentInfo::default().image_view(self.view);
        if self.range.aspect_mask == vk::ImageAspectFlags::DEPTH {
            info.clear_value.depth_stencil = vk::ClearDepthStencilValue { depth: 1.0, stencil: 0 };
        }
        info.image_layout(Layout::ATTACHMENT_OPTIMAL).load_op(vk::AttachmentLoadOp::CLEAR)
    }
}

impl Gpu<'_> {
    pub fn image(&self, info: vk::ImageCreateInfo<'static>) -> Result<Image> {
        let is_depth = info.usage.contains(Usage::DEPTH_STENCIL_ATTACHMENT);
        let aspect = if is_depth { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR };
        let range = vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(1);
        unsafe {
            let raw = self.own(self.device.create_image(&info, None)?, Device::destroy_image);
            let needs = self.device.get_image_memory_requirements(raw);
            self.device.bind_image_memory(raw, self.allocate(needs, Memory::DEVICE_LOCAL)?, 0)?;
            let view = vk::ImageViewCreateInfo::default().image(raw).view_type(vk::ImageViewType::TYPE_2D);
            let view = self.device.create_image_view(&view.format(info.format).subresource_range(range), None)?;
            let view = self.own(view, Device::destroy_image_view);
            Ok(Image { raw, view, info, range, layout: Cell::new(Layout::UNDEFINED) })
        }
    }

    /// A storage image that holds zeros.
    pub fn storage_image(&self, format: vk::Format) -> Result<Image> {
        let image = self.image(image_info(format, Usage::STORAGE | Usage::TRANSFER_SRC | Usage::TRANSFER_DST))?;
        self.run(|device, commands| unsafe {
            self.barriers(commands, &[image.transition(Layout::GENERAL)]);
            device.cmd_clear_color_image(commands, image.raw, Layout::GENERAL, &Default::default(), &[image.range]);
            self.barriers(commands, &[image.transition(Layout::GENERAL)]);
        })?;
        Ok(image)
    }

    pub fn barriers(&self, commands: vk::CommandBuffer, barriers: &[vk::ImageMemoryBarrier2]) {
        let info = vk::DependencyInfo::default().image_memory_barriers(barriers);
        unsafe { self.device.cmd_pipeline_barrier2(commands, &info) };
    }

    /// Reads an image back. `T` is one texel of its format.
    pub fn download<T: Copy>(&self, image: &Image) -> Result<Vec<T>> {
        let count = (image.info.extent.width * image.info.extent.height) as usize;
        let info = vk::BufferCreateInfo::default().usage(vk::BufferUsageFlags::TRANSFER_DST);
        let layer = vk::ImageSubresourceLayers::default().aspect_mask(image.range.aspect_mask).layer_count(1);
        let region = vk::BufferImageCopy::default().image_subresource(layer).image_extent(image.info.extent);
        let copied = vk::MemoryBarrier2::default().src_stage_mask(Stage::COPY).src_access_mask(Access::TRANSFER_WRITE);
        let to_host = [copied.dst_stage_mask(Stage::HOST).dst_access_mask(Access::HOST_READ)];
        unsafe {
            let buffer = self.device.create_buffer(&info.size((count * size_of::<T>()) as u64), None)?;
            let needs = self.device.get_buffer_memory_requirements(self.own(buffer, Device::destroy_buffer));
            let memory = self.allocate(needs, Memory::HOST_VISIBLE | Memory::HOST_COHERENT)?;
            self.device.bind_buffer_memory(buffer, memory, 0)?;
            self.run(|device, commands| {
                self.barriers(commands, &[image.transition(Layout::GENERAL)]);
                device.cmd_copy_image_to_buffer(commands, image.raw, Layout::GENERAL, buffer, &[region]);
                device.cmd_pipeline_barrier2(commands, &vk::DependencyInfo::default().memory_barriers(&to_host));
            })?;
            let mapped = self.device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?;
            Ok(std::slice::from_raw_parts(mapped.cast(), count).to_vec())
        }
    }

    fn allocate(&self, needs: vk::MemoryRequirements, flags: Memory) -> Result<vk::DeviceMemory> {
        let memory = unsafe { self.adapter.instance.get_physical_device_memory_properties(self.adapter.raw) };
        let (index, _) = (0..)
            .zip(memory.memory_types_as_slice())
            .find(|(index, kind)| needs.memory_type_bits >> index & 1 != 0 && kind.property_flags.contains(flags))
            .context("no memory type fits")?;
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        Ok(self.own(unsafe { self.device.allocate_memory(&info, None) }?, Device::free_memory))
    }
}
