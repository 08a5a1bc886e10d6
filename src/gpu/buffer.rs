//! Buffers.

use std::sync::Arc;

use anyhow::{Context, Result};
use ash::vk;
use bytemuck::Pod;
pub use gpu_allocator::MemoryLocation as Memory;
use gpu_allocator::vulkan::Allocation;
use parking_lot::Mutex;

use super::{Device, Use};

/// A buffer that serves any purpose. Clones share it.
#[derive(Clone)]
pub struct Buffer(pub(super) Arc<BufferInner>);

pub(super) struct BufferInner {
    device: Arc<Device>,
    raw: vk::Buffer,
    size: u64,
    address: vk::DeviceAddress,
    allocation: Mutex<Allocation>,
    pub last_use: Mutex<Use>,
}

/// A range of a buffer, in bytes.
#[derive(Clone)]
pub struct Slice {
    /// The whole.
    pub buffer: Buffer,
    /// Where it starts.
    pub offset: u64,
    /// Its length.
    pub size: u64,
}

impl Slice {
    /// What follows its first bytes.
    pub fn skip(&self, bytes: u64) -> Self {
        Self { buffer: self.buffer.clone(), offset: self.offset + bytes, size: self.size - bytes }
    }

    /// Its address, for `GL_EXT_buffer_reference`. Shaders that use it need [`Commands::use_buffer`](super::Commands::use_buffer).
    pub fn address(&self) -> u64 {
        self.buffer.0.address + self.offset
    }
}

impl Buffer {
    /// Creates a buffer of at least 16 bytes, with undefined contents.
    pub fn new(device: &Arc<Device>, name: &str, size: u64, memory: Memory) -> Result<Self> {
        use vk::BufferUsageFlags as Usage;
        let usage = Usage::TRANSFER_SRC
            | Usage::TRANSFER_DST
            | Usage::UNIFORM_BUFFER
            | Usage::STORAGE_BUFFER
            | Usage::VERTEX_BUFFER
            | Usage::INDEX_BUFFER
            | Usage::SHADER_DEVICE_ADDRESS;
        let size = size.max(16);
        // SAFETY: the struct holds no pointers.
        let raw = unsafe { device.raw.create_buffer(&vk::BufferCreateInfo::default().size(size).usage(usage), None) }
            .with_context(|| format!("cannot create the buffer for {name}"))?;
        device.name(raw, name);
        let (allocation, last_use) = (Mutex::default(), Mutex::new(Use::None));
        // Owned from here on, so that a failure below destroys it.
        let mut inner = BufferInner { device: device.clone(), raw, size, address: 0, allocation, last_use };
        // SAFETY: the memory meets the buffer's requirements and lives as long as it does.
        unsafe {
            let allocation = inner.allocation.get_mut();
            *allocation = device.allocate(name, device.raw.get_buffer_memory_requirements(raw), memory, true)?;
            device
                .raw
                .bind_buffer_memory(raw, allocation.memory(), allocation.offset())
                .with_context(|| format!("cannot give the buffer for {name} its memory"))?;
            inner.address = device.raw.get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(raw));
        }
        Ok(Self(Arc::new(inner)))
    }

    /// The handle.
    pub fn raw(&self) -> vk::Buffer {
        self.0.raw
    }

    /// Its length in bytes.
    pub fn size(&self) -> u64 {
        self.0.size
    }

    /// All of it.
    pub fn whole(&self) -> Slice {
        Slice { buffer: self.clone(), offset: 0, size: self.size() }
    }

    /// Copies values in, at a byte offset. It must be host-visible, and the GPU must not be using that range.
    pub fn write<T: Pod>(&self, offset: u64, values: &[T]) {
        let bytes: &[u8] = bytemuck::cast_slice(values);
        let mut allocation = self.0.allocation.lock();
        let mapped = allocation.mapped_slice_mut().expect("the buffer is host-visible");
        mapped[offset as usize..][..bytes.len()].copy_from_slice(bytes);
    }

    /// Copies the first `count` values out. It must be host-visible, and its writer must have finished.
    pub fn read<T: Pod>(&self, count: usize) -> Vec<T> {
        let allocation = self.0.allocation.lock();
        let mapped = allocation.mapped_slice().expect("the buffer is host-visible");
        bytemuck::pod_collect_to_vec(&mapped[..count * size_of::<T>()])
    }
}

impl Drop for BufferInner {
    fn drop(&mut self) {
        // SAFETY: pending commands hold a reference, so the GPU has finished with it.
        unsafe { self.device.raw.destroy_buffer(self.raw, None) };
        self.device.free(std::mem::take(self.allocation.get_mut()));
    }
}
