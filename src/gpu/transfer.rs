//! Clears, copies and resolves, all recorded outside passes.

use anyhow::Result;
use ash::vk::{self, ImageLayout as Layout};
use bytemuck::Pod;
use glam::UVec2;

use super::{Buffer, Commands, Image, Slice, Use};

impl Commands {
    /// Fills a colour image. Zeros clear an integer image too.
    pub fn clear_image(&mut self, image: &Image, float32: [f32; 4]) {
        self.use_image(image, Use::TransferTarget);
        let (color, layout) = (vk::ClearColorValue { float32 }, Layout::TRANSFER_DST_OPTIMAL);
        // SAFETY: the buffer is recording, and the image is retained and in that layout.
        unsafe { self.device.raw.cmd_clear_color_image(self.raw(), image.raw(), layout, &color, &[image.whole()]) };
    }

    /// Fills a buffer with one word.
    pub fn fill_buffer(&mut self, buffer: &Buffer, word: u32) {
        self.use_buffer(buffer, Use::TransferTarget);
        // SAFETY: the buffer is recording, and the target is retained.
        unsafe { self.device.raw.cmd_fill_buffer(self.raw(), buffer.raw(), 0, vk::WHOLE_SIZE, word) };
    }

    /// Zeroes a buffer's first 16 bytes, where shaders that append to it keep their counters.
    pub fn clear_counters(&mut self, buffer: &Buffer) {
        self.use_buffer(buffer, Use::TransferTarget);
        // SAFETY: the buffer is recording, and the target is retained and never smaller than this.
        unsafe { self.device.raw.cmd_fill_buffer(self.raw(), buffer.raw(), 0, 16, 0) };
    }

    /// Copies a slice into a buffer at a byte offset.
    pub fn copy_buffer(&mut self, source: &Slice, target: &Buffer, offset: u64) {
        self.use_buffer(&source.buffer, Use::TransferSource);
        self.use_buffer(target, Use::TransferTarget);
        let copy = vk::BufferCopy { src_offset: source.offset, dst_offset: offset, size: source.size };
        // SAFETY: the buffer is recording, and both ends are retained.
        unsafe { self.device.raw.cmd_copy_buffer(self.raw(), source.buffer.raw(), target.raw(), &[copy]) };
    }

    /// Copies tightly packed texels into one mip level.
    pub fn write_image<T: Pod>(&mut self, image: &Image, level: u32, texels: &[T]) -> Result<()> {
        let source = self.upload(texels)?;
        self.copy_to_image(&source, image, level);
        Ok(())
    }

    /// Copies tightly packed texels from a buffer into one mip level.
    pub fn copy_to_image(&mut self, source: &Slice, image: &Image, level: u32) {
        self.use_buffer(&source.buffer, Use::TransferSource);
        self.use_image(image, Use::TransferTarget);
        let (copy, layout) = ([level_copy(image, level).buffer_offset(source.offset)], Layout::TRANSFER_DST_OPTIMAL);
        // SAFETY: the buffer is recording, both ends are retained, and the image is in that layout.
        unsafe {
            self.device.raw.cmd_copy_buffer_to_image(self.raw(), source.buffer.raw(), image.raw(), layout, &copy)
        };
    }

    /// Copies a single-sampled image into a buffer, ready for the CPU once the batch has finished.
    pub fn copy_to_host(&mut self, image: &Image, target: &Buffer) {
        self.use_image(image, Use::TransferSource);
        self.use_buffer(target, Use::TransferTarget);
        let (copy, layout) = ([level_copy(image, 0)], Layout::TRANSFER_SRC_OPTIMAL);
        // SAFETY: the buffer is recording, both ends are retained, and the image is in that layout.
        unsafe { self.device.raw.cmd_copy_image_to_buffer(self.raw(), image.raw(), layout, target.raw(), &copy) };
        self.use_buffer(target, Use::Host);
    }

    /// Runs a batch of its own that reads a single-sampled image, every layer of it. `T` is one texel.
    pub fn read_image<T: Pod>(&mut self, image: &Image) -> Result<Vec<T>> {
        let count = image.size().as_usizevec2().element_product() * image.desc().layers.unwrap_or(1) as usize;
        let buffer = self.readback((count * size_of::<T>()) as u64)?.buffer;
        self.run(|commands| {
            commands.copy_to_host(image, &buffer);
            Ok(())
        })?;
        Ok(buffer.read(count))
    }

    /// `vkCmdResolveImage` of a colour image.
    pub fn resolve_image(&mut self, source: &Image, target: &Image) {
        self.use_image(source, Use::TransferSource);
        self.use_image(target, Use::TransferTarget);
        let vk::BufferImageCopy { image_subresource: layers, image_extent, .. } = level_copy(source, 0);
        let region = vk::ImageResolve::default().src_subresource(layers).dst_subresource(layers).extent(image_extent);
        let (from, to) = (Layout::TRANSFER_SRC_OPTIMAL, Layout::TRANSFER_DST_OPTIMAL);
        // SAFETY: the buffer is recording, and both images are retained and in those layouts.
        unsafe { self.device.raw.cmd_resolve_image(self.raw(), source.raw(), from, target.raw(), to, &[region]) };
    }
}

fn level_copy(image: &Image, level: u32) -> vk::BufferImageCopy {
    let (whole, size) = (image.whole(), (image.size() >> level).max(UVec2::ONE));
    let layers = vk::ImageSubresourceLayers::default()
        .aspect_mask(whole.aspect_mask)
        .mip_level(level)
        .layer_count(whole.layer_count);
    let extent = vk::Extent3D { width: size.x, height: size.y, depth: 1 };
    vk::BufferImageCopy::default().image_subresource(layers).image_extent(extent)
}
