//! Recording and submitting one batch of work, and owning what it uses until it has finished.

use std::any::Any;
use std::ffi::CString;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, ensure};
use ash::vk;
use bytemuck::Pod;
use glam::UVec2;

use super::timer::Timer;
use super::{Binding, Buffer, DescriptorPool, Device, Image, Layout, Memory, Pipeline, Slice, Use};
use crate::shaders::GROUP_SIZE;

const DEVICE_FAILED: &str =
    "the device failed while drawing; try a smaller size or fewer samples, or run with --validate";

/// A reusable batch: [`begin`](Self::begin), record, [`submit`](Self::submit), and begin again.
/// Once warm it allocates nothing.
pub struct Commands {
    pub(super) device: Arc<Device>,
    pool: vk::CommandPool,
    buffers: Vec<vk::CommandBuffer>,
    buffers_in_use: usize,
    fence: vk::Fence,
    state: State,
    descriptors: DescriptorPool,
    timer: Timer,
    /// The stretch being recorded. Each command buffer gets a label of its own.
    label: Option<CString>,
    /// Host-visible buffers for `upload`, each with the bytes that are taken.
    staging: Vec<(Buffer, u64)>,
    readback: Option<Buffer>,
    retained: Vec<Arc<dyn Any + Send + Sync>>,
    stop: Option<Arc<AtomicBool>>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Idle,
    /// Part of the batch has been submitted, with no fence.
    Flushed,
    Submitted,
}

impl Commands {
    /// An empty batch.
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let mut commands = Self {
            device: device.clone(),
            pool: vk::CommandPool::null(),
            buffers: Vec::new(),
            buffers_in_use: 0,
            fence: vk::Fence::null(),
            state: State::Idle,
            descriptors: DescriptorPool::new(device),
            timer: Timer::new(device)?,
            label: None,
            staging: Vec::new(),
            readback: None,
            retained: Vec::new(),
            stop: None,
        };
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(device.queue_family);
        // SAFETY: neither struct holds pointers.
        unsafe {
            commands.pool = device.raw.create_command_pool(&info, None).context("cannot create a command pool")?;
            commands.fence = device.raw.create_fence(&Default::default(), None).context("cannot create a fence")?;
        }
        Ok(commands)
    }

    /// Records one batch, submits it and waits for it.
    pub fn run<T>(&mut self, record: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.begin()?;
        let value = record(self)?;
        self.submit(&[], &[])?;
        self.wait()?;
        Ok(value)
    }

    /// Waits for the previous batch, releases what it held, and starts recording.
    pub fn begin(&mut self) -> Result<()> {
        self.wait()?;
        // SAFETY: none of the pool's buffers is pending.
        unsafe { self.device.raw.reset_command_pool(self.pool, Default::default()) }
            .context("cannot reset a command pool")?;
        self.buffers_in_use = 0;
        self.descriptors.reset()?;
        self.timer.clear();
        self.label = None;
        self.staging.iter_mut().for_each(|(_, taken)| *taken = 0);
        self.retained.clear();
        self.open_buffer()
    }

    /// Submits what is recorded so far and goes on recording, so that no one submission trips a GPU's watchdog.
    pub fn flush(&mut self) -> Result<()> {
        if let Some(stop) = self.stop.clone() {
            self.catch_up()?;
            ensure!(!stop.load(Ordering::Relaxed), "the frame was given up");
            return Ok(());
        }
        self.send(&[], &[], vk::Fence::null())?;
        self.state = State::Flushed;
        self.open_buffer()
    }

    /// Makes every [`flush`](Self::flush) wait, so that other threads' work gets into the queue between the parts of
    /// a long batch, and fail while `stop` is set.
    pub fn give_way(&mut self, stop: Arc<AtomicBool>) {
        self.stop = Some(stop);
    }

    /// Submits what is recorded so far, waits for it and goes on recording, for the CPU to act on its results.
    pub fn catch_up(&mut self) -> Result<()> {
        self.submit(&[], &[])?;
        self.wait()?;
        self.open_buffer()
    }

    /// Ends the batch and submits it, with semaphores to wait for and to signal.
    pub fn submit(&mut self, wait: &[vk::SemaphoreSubmitInfo], signal: &[vk::SemaphoreSubmitInfo]) -> Result<()> {
        // SAFETY: `begin` waited for the fence.
        unsafe { self.device.raw.reset_fences(&[self.fence]) }.context("cannot reset a fence")?;
        self.send(wait, signal, self.fence)?;
        self.state = State::Submitted;
        Ok(())
    }

    /// Waits until what was submitted has finished.
    pub fn wait(&mut self) -> Result<()> {
        match std::mem::replace(&mut self.state, State::Idle) {
            State::Idle => Ok(()),
            State::Flushed => self.device.wait_idle(),
            // SAFETY: the fence was submitted.
            State::Submitted => {
                unsafe { self.device.raw.wait_for_fences(&[self.fence], true, u64::MAX) }.context(DEVICE_FAILED)
            }
        }
    }

    /// Whether [`wait`](Self::wait) would return at once.
    pub fn is_finished(&self) -> bool {
        // SAFETY: the fence is alive. An error counts as finished, so that `wait` gets to report it.
        self.state != State::Submitted || unsafe { self.device.raw.get_fence_status(self.fence) }.unwrap_or(true)
    }

    /// The device that it records for.
    pub fn device(&self) -> &Arc<Device> {
        &self.device
    }

    /// The command buffer being recorded, for calls that this layer does not wrap.
    pub fn raw(&self) -> vk::CommandBuffer {
        self.buffers[self.buffers_in_use - 1]
    }

    /// The command pool, for a library that records batches of its own while this one is not recording.
    pub fn pool(&self) -> vk::CommandPool {
        self.pool
    }

    /// Keeps something alive until the batch has finished.
    pub fn retain(&mut self, resource: Arc<dyn Any + Send + Sync>) {
        self.retained.push(resource);
    }

    /// Labels and times a stretch of commands. Call it outside passes, and do not nest it.
    pub fn timed<T>(&mut self, name: &'static str, record: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.label = Some(CString::new(name)?);
        self.begin_label();
        let end = self.timer.start(self.raw(), name);
        let value = record(self)?;
        end.inspect(|&query| self.timer.stamp(self.raw(), query));
        self.end_label();
        self.label = None;
        Ok(value)
    }

    /// Waits for the submitted batch, and returns the GPU milliseconds under each [`timed`](Self::timed) name.
    pub fn timings(&mut self) -> Result<Vec<(&'static str, f64)>> {
        self.wait()?;
        self.timer.read()
    }

    /// Places values where this batch can read them, as a uniform, storage, vertex or copy source.
    pub fn upload<T: Pod>(&mut self, values: &[T]) -> Result<Slice> {
        /// The largest offset alignment that Vulkan lets a device ask for.
        const ALIGNMENT: u64 = 256;
        let size = (size_of_val(values) as u64).max(16);
        let index = match self.staging.iter().position(|(buffer, taken)| taken + size <= buffer.size()) {
            Some(index) => index,
            None => {
                self.staging.push((Buffer::new(&self.device, "uploads", size.max(1 << 19), Memory::CpuToGpu)?, 0));
                self.staging.len() - 1
            }
        };
        let (buffer, taken) = &mut self.staging[index];
        let offset = std::mem::replace(taken, (*taken + size).next_multiple_of(ALIGNMENT));
        buffer.write(offset, values);
        Ok(Slice { buffer: buffer.clone(), offset, size })
    }

    /// Memory for a batch to fill and the CPU to read, which the next call may hand out again.
    pub fn readback(&mut self, size: u64) -> Result<Slice> {
        /// A larger buffer is not worth holding on to.
        const LARGEST_KEPT: u64 = 16 << 20;
        let fitting = self.readback.take().filter(|buffer| buffer.size() >= size);
        let buffer = fitting.map_or_else(|| Buffer::new(&self.device, "readback", size, Memory::GpuToCpu), Ok)?;
        self.readback = (buffer.size() <= LARGEST_KEPT).then(|| buffer.clone());
        Ok(Slice { buffer, offset: 0, size })
    }

    /// Readies an image for a use. Call it outside passes.
    pub fn use_image(&mut self, image: &Image, next: Use) {
        self.retain(image.0.clone());
        let last = std::mem::replace(&mut *image.0.last_use.lock(), next);
        if last.needs_barrier_before(next) {
            let ((src_stage_mask, src_access_mask, old_layout), (dst_stage_mask, dst_access_mask, new_layout)) =
                (last.scope(), next.scope());
            let chain = image.0.barrier_chain.lock();
            let barrier = vk::ImageMemoryBarrier2 {
                p_next: chain.head(),
                src_stage_mask,
                src_access_mask,
                dst_stage_mask,
                dst_access_mask,
                old_layout,
                new_layout,
                image: image.raw(),
                subresource_range: image.whole(),
                ..Default::default()
            };
            self.barrier(&vk::DependencyInfo::default().image_memory_barriers(&[barrier]));
        }
    }

    /// Readies a buffer for a use. Call it outside passes.
    pub fn use_buffer(&mut self, buffer: &Buffer, next: Use) {
        self.retain(buffer.0.clone());
        let last = std::mem::replace(&mut *buffer.0.last_use.lock(), next);
        if last != Use::None && last.needs_barrier_before(next) {
            let ((src_stage_mask, src_access_mask, _), (dst_stage_mask, dst_access_mask, _)) =
                (last.scope(), next.scope());
            let barrier = vk::MemoryBarrier2 {
                src_stage_mask,
                src_access_mask,
                dst_stage_mask,
                dst_access_mask,
                ..Default::default()
            };
            self.barrier(&vk::DependencyInfo::default().memory_barriers(&[barrier]));
        }
    }

    /// Records a barrier for something that this layer does not track, such as a swapchain image.
    pub fn barrier(&mut self, dependency: &vk::DependencyInfo) {
        // SAFETY: the buffer is recording, and the builder's lifetime keeps its pointers valid.
        unsafe { self.device.raw.cmd_pipeline_barrier2(self.raw(), dependency) };
    }

    /// Readies the resources and makes a set of them that lasts for this batch. Call it outside passes.
    pub fn descriptors(&mut self, layout: &Layout, set: u32, bindings: &[Binding]) -> Result<vk::DescriptorSet> {
        for binding in bindings {
            match *binding {
                Binding::Texture(image) | Binding::Sampled(image, _) => self.use_image(image, Use::Read),
                Binding::Image(image) => self.use_image(image, Use::Storage),
                Binding::Uniform(slice) | Binding::Input(slice) => self.use_buffer(&slice.buffer, Use::Read),
                Binding::Buffer(slice) => self.use_buffer(&slice.buffer, Use::Storage),
            }
        }
        self.descriptors.allocate(layout, set, bindings)
    }

    /// Binds a pipeline.
    pub fn bind(&mut self, pipeline: &Pipeline) {
        self.retain(pipeline.0.clone());
        // SAFETY: the buffer is recording, and the pipeline is retained.
        unsafe { self.device.raw.cmd_bind_pipeline(self.raw(), pipeline.0.bind_point, pipeline.0.raw) };
    }

    /// Binds descriptor sets for a pipeline, from set `first` on.
    pub fn bind_sets(&mut self, pipeline: &Pipeline, first: u32, sets: &[vk::DescriptorSet]) {
        let (point, layout) = (pipeline.0.bind_point, pipeline.layout().raw);
        // SAFETY: the buffer is recording, and the sets' pools outlive the batch.
        unsafe { self.device.raw.cmd_bind_descriptor_sets(self.raw(), point, layout, first, sets, &[]) };
    }

    /// Sets a pipeline's push constants; `&()` sets none.
    pub fn push<T: Pod>(&mut self, pipeline: &Pipeline, values: &T) {
        if size_of::<T>() > 0 {
            let (layout, stages) = (pipeline.layout().raw, vk::ShaderStageFlags::ALL);
            // SAFETY: the buffer is recording.
            unsafe { self.device.raw.cmd_push_constants(self.raw(), layout, stages, 0, bytemuck::bytes_of(values)) };
        }
    }

    /// Runs a compute shader over at least `size` invocations, in workgroups of `GROUP_SIZE` squared.
    pub fn dispatch<T: Pod>(&mut self, pipeline: &Pipeline, bindings: &[Binding], push: &T, size: UVec2) -> Result<()> {
        let set = self.descriptors(pipeline.layout(), 0, bindings)?;
        self.bind(pipeline);
        self.bind_sets(pipeline, 0, &[set]);
        self.push(pipeline, push);
        let groups = size.map(|side| side.div_ceil(GROUP_SIZE));
        // SAFETY: the buffer is recording with everything bound.
        unsafe { self.device.raw.cmd_dispatch(self.raw(), groups.x, groups.y, 1) };
        Ok(())
    }

    fn open_buffer(&mut self) -> Result<()> {
        if self.buffers_in_use == self.buffers.len() {
            let info = vk::CommandBufferAllocateInfo::default().command_pool(self.pool).command_buffer_count(1);
            // SAFETY: `&mut self` makes this the pool's only user.
            self.buffers.extend(
                unsafe { self.device.raw.allocate_command_buffers(&info) }
                    .context("cannot allocate a command buffer")?,
            );
        }
        self.buffers_in_use += 1;
        let info = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the buffer is new, or was reset with its pool.
        unsafe { self.device.raw.begin_command_buffer(self.raw(), &info) }.context("cannot begin a command buffer")?;
        self.begin_label();
        Ok(())
    }

    fn begin_label(&self) {
        if let (Some(debug_utils), Some(name)) = (&self.device.debug_utils, &self.label) {
            let label = vk::DebugUtilsLabelEXT::default().label_name(name);
            // SAFETY: the buffer is recording, and `name` outlives the call.
            unsafe { debug_utils.cmd_begin_debug_utils_label(self.raw(), &label) };
        }
    }

    fn end_label(&self) {
        if let (Some(debug_utils), Some(_)) = (&self.device.debug_utils, &self.label) {
            // SAFETY: the buffer is recording, and `begin_label` opened a label in it.
            unsafe { debug_utils.cmd_end_debug_utils_label(self.raw()) };
        }
    }

    fn send(
        &mut self,
        wait: &[vk::SemaphoreSubmitInfo],
        signal: &[vk::SemaphoreSubmitInfo],
        fence: vk::Fence,
    ) -> Result<()> {
        self.end_label();
        let buffers = [vk::CommandBufferSubmitInfo::default().command_buffer(self.raw())];
        let info = vk::SubmitInfo2::default()
            .wait_semaphore_infos(wait)
            .command_buffer_infos(&buffers)
            .signal_semaphore_infos(signal);
        // SAFETY: the buffer is recording, the queue is locked, and what the commands use is retained.
        unsafe {
            self.device.raw.end_command_buffer(self.raw()).context("cannot end a command buffer")?;
            self.device.raw.queue_submit2(*self.device.queue.lock(), &[info], fence).context(DEVICE_FAILED)
        }
    }
}

impl Drop for Commands {
    fn drop(&mut self) {
        let _ = self.wait();
        // SAFETY: the GPU has finished, or the device is lost, which counts as finished.
        unsafe {
            self.device.raw.destroy_fence(self.fence, None);
            self.device.raw.destroy_command_pool(self.pool, None);
        }
    }
}
