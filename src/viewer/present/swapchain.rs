//! The window's surface and its images.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use ash::{khr, vk};
use glam::UVec2;
use winit::window::Window;

use super::surface;
use crate::gpu::{Commands, Device};

/// Those that store values unchanged come first.
const FORMATS: [vk::Format; 4] =
    [vk::Format::B8G8R8A8_UNORM, vk::Format::R8G8B8A8_UNORM, vk::Format::B8G8R8A8_SRGB, vk::Format::R8G8B8A8_SRGB];
const COLOR: vk::ImageSubresourceRange = vk::ImageSubresourceRange {
    aspect_mask: vk::ImageAspectFlags::COLOR,
    base_mip_level: 0,
    level_count: 1,
    base_array_layer: 0,
    layer_count: 1,
};
const DRAWING: vk::PipelineStageFlags2 = vk::PipelineStageFlags2::COLOR_ATTACHMENT_OUTPUT;

pub struct Swapchain {
    device: Arc<Device>,
    window: Arc<Window>,
    surfaces: khr::surface::Instance,
    swapchains: khr::swapchain::Device,
    surface: vk::SurfaceKHR,
    raw: vk::SwapchainKHR,
    format: vk::Format,
    present_mode: vk::PresentModeKHR,
    size: UVec2,
    /// The window's size when the images were made; `None` once they no longer suit it.
    made_for: Option<UVec2>,
    targets: Vec<SwapchainImage>,
    /// One is enough, since only one frame is in flight.
    acquired: vk::Semaphore,
}

#[derive(Default)]
struct SwapchainImage {
    image: vk::Image,
    view: vk::ImageView,
    /// One for each image, since only acquiring that image again proves that presentation is done with it.
    drawn: vk::Semaphore,
}

impl Swapchain {
    /// The device must have passed [`surface::check_support`].
    pub fn new(device: &Arc<Device>, window: &Arc<Window>, vsync: bool) -> Result<Self> {
        let (instance, physical) = (&device.adapter.instance, device.adapter.raw);
        let mut this = Self {
            device: device.clone(),
            window: window.clone(),
            surfaces: khr::surface::Instance::new(&instance.entry, &instance.raw),
            swapchains: khr::swapchain::Device::new(&instance.raw, &device.raw),
            // SAFETY: the device supports the display, and `window` outlives the surface.
            surface: unsafe { surface::create(instance, window) }.context("cannot create the window's surface")?,
            raw: vk::SwapchainKHR::null(),
            format: vk::Format::UNDEFINED,
            present_mode: vk::PresentModeKHR::FIFO,
            size: UVec2::ZERO,
            made_for: None,
            targets: Vec::new(),
            acquired: vk::Semaphore::null(),
        };
        // SAFETY: queries of a live surface, and a struct with no pointers.
        let (formats, modes) = unsafe {
            let presents = this
                .surfaces
                .get_physical_device_surface_support(physical, device.queue_family, this.surface)
                .context("cannot ask about the window's surface")?;
            ensure!(presents, "its driver does not support this window");
            this.acquired =
                device.raw.create_semaphore(&Default::default(), None).context("cannot create a semaphore")?;
            (
                this.surfaces
                    .get_physical_device_surface_formats(physical, this.surface)
                    .context("cannot list the window's formats")?,
                this.surfaces
                    .get_physical_device_surface_present_modes(physical, this.surface)
                    .context("cannot list the window's present modes")?,
            )
        };
        let offered = |&format: &vk::Format| {
            formats.contains(&vk::SurfaceFormatKHR { format, color_space: vk::ColorSpaceKHR::SRGB_NONLINEAR })
        };
        this.format = FORMATS.into_iter().find(offered).context("the display offers no 8-bit sRGB format")?;
        let mut unthrottled = [vk::PresentModeKHR::IMMEDIATE, vk::PresentModeKHR::MAILBOX].into_iter();
        this.present_mode = unthrottled.find(|mode| !vsync && modes.contains(mode)).unwrap_or(this.present_mode);
        Ok(this)
    }

    pub fn format(&self) -> vk::Format {
        self.format
    }

    /// Has `draw` fill the next image of a window of this size, in a batch of its own, and shows the image.
    /// Returns whether the window is now up to date; if not, try again.
    pub fn present(
        &mut self,
        commands: &mut Commands,
        size: UVec2,
        draw: impl FnOnce(&mut Commands, vk::ImageView, UVec2) -> Result<()>,
    ) -> Result<bool> {
        commands.wait()?;
        let Some(index) = self.acquire(size)? else { return Ok(false) };
        commands.begin()?;
        let target = &self.targets[index as usize];
        let (attachment, writes) =
            (vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL, vk::AccessFlags2::COLOR_ATTACHMENT_WRITE);
        let barrier = vk::ImageMemoryBarrier2::default().image(target.image).subresource_range(COLOR);
        let barrier = barrier.src_stage_mask(DRAWING).dst_stage_mask(DRAWING);
        let before = barrier.new_layout(attachment).dst_access_mask(writes | vk::AccessFlags2::COLOR_ATTACHMENT_READ);
        let after = barrier.old_layout(attachment).src_access_mask(writes).new_layout(vk::ImageLayout::PRESENT_SRC_KHR);
        commands.barrier(&vk::DependencyInfo::default().image_memory_barriers(&[before]));
        draw(commands, target.view, self.size)?;
        commands.barrier(&vk::DependencyInfo::default().image_memory_barriers(&[after]));
        let at = |semaphore, stage| [vk::SemaphoreSubmitInfo::default().semaphore(semaphore).stage_mask(stage)];
        commands.submit(&at(self.acquired, DRAWING), &at(target.drawn, vk::PipelineStageFlags2::ALL_COMMANDS))?;

        if self.present_mode == vk::PresentModeKHR::FIFO {
            // Wayland then asks for no redraw while the window is hidden, when presenting could block.
            self.window.pre_present_notify();
        }
        let (drawn, swapchains, indices) = ([target.drawn], [self.raw], [index]);
        let info =
            vk::PresentInfoKHR::default().wait_semaphores(&drawn).swapchains(&swapchains).image_indices(&indices);
        // SAFETY: the image was acquired, its semaphore is being signalled, and the queue is locked.
        match unsafe { self.swapchains.queue_present(*self.device.queue.lock(), &info) } {
            Ok(false) => {}
            Ok(true) | Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => self.made_for = None,
            Err(error) => return Err(error).context("cannot show the frame"),
        }
        Ok(self.made_for.is_some())
    }

    fn acquire(&mut self, wanted: UVec2) -> Result<Option<u32>> {
        const PATIENCE_NANOSECONDS: u64 = 250_000_000;
        if self.made_for != Some(wanted) {
            self.recreate(wanted).context("cannot create the window's images")?;
        }
        if self.made_for.is_none() {
            return Ok(None);
        }
        // SAFETY: the last frame, which waited for the semaphore, has finished.
        match unsafe {
            self.swapchains.acquire_next_image(self.raw, PATIENCE_NANOSECONDS, self.acquired, vk::Fence::null())
        } {
            // A suboptimal image is still acquired, and must be presented.
            Ok((index, _)) => return Ok(Some(index)),
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => self.made_for = None,
            Err(vk::Result::TIMEOUT | vk::Result::NOT_READY) => {}
            Err(error) => return Err(error).context("cannot get the window's next image"),
        }
        Ok(None)
    }

    fn recreate(&mut self, wanted: UVec2) -> Result<()> {
        self.made_for = None;
        // SAFETY: a query of a live surface.
        let limits =
            unsafe { self.surfaces.get_physical_device_surface_capabilities(self.device.adapter.raw, self.surface) }?;
        let [current, least, most] = [limits.current_extent, limits.min_image_extent, limits.max_image_extent]
            .map(|extent| UVec2::new(extent.width, extent.height));
        // On Wayland the images decide the window's size.
        let size = if current.x == u32::MAX { wanted.clamp(least, most) } else { current };
        if size.min_element() == 0 {
            return Ok(());
        }
        let most_images = if limits.max_image_count == 0 { u32::MAX } else { limits.max_image_count };
        // Opaque is the lowest bit, and every pixel's alpha is 1 whichever is chosen.
        let alpha = 1 << limits.supported_composite_alpha.as_raw().trailing_zeros();
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(self.surface)
            .min_image_count(limits.min_image_count.max(3).min(most_images))
            .image_format(self.format)
            .image_extent(vk::Extent2D { width: size.x, height: size.y })
            .image_array_layers(1)
            .image_usage(vk::ImageUsageFlags::COLOR_ATTACHMENT)
            .pre_transform(limits.current_transform)
            .composite_alpha(vk::CompositeAlphaFlagsKHR::from_raw(alpha))
            .present_mode(self.present_mode)
            .clipped(true)
            .old_swapchain(self.raw);
        if !self.targets.is_empty() {
            self.device.wait_idle()?;
        }
        // SAFETY: the surface is alive, and nothing uses the old images any more.
        unsafe {
            let created = self.swapchains.create_swapchain(&info, None);
            self.destroy_images();
            self.raw = created?;
            for image in self.swapchains.get_swapchain_images(self.raw)? {
                let info = vk::ImageViewCreateInfo::default().image(image).format(self.format).subresource_range(COLOR);
                let target = self.targets.push_mut(SwapchainImage { image, ..Default::default() });
                target.view = self.device.raw.create_image_view(&info.view_type(vk::ImageViewType::TYPE_2D), None)?;
                target.drawn = self.device.raw.create_semaphore(&Default::default(), None)?;
            }
        }
        (self.size, self.made_for) = (size, Some(wanted));
        Ok(())
    }

    /// # Safety
    /// The queue must have finished with them.
    unsafe fn destroy_images(&mut self) {
        // SAFETY: the caller's promise. Destroying null does nothing.
        unsafe {
            for target in self.targets.drain(..) {
                self.device.raw.destroy_image_view(target.view, None);
                self.device.raw.destroy_semaphore(target.drawn, None);
            }
            self.swapchains.destroy_swapchain(std::mem::take(&mut self.raw), None);
        }
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        let _ = self.device.wait_idle();
        // SAFETY: the queue is empty, or the device is lost, which counts as empty.
        unsafe {
            self.destroy_images();
            self.device.raw.destroy_semaphore(self.acquired, None);
            self.surfaces.destroy_surface(self.surface, None);
        }
    }
}
