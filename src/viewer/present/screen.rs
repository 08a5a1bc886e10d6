//! An open route to the window: a swapchain, or an image that is read back for the window system.

use std::num::NonZeroU32;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use ash::{khr, vk};
use image::RgbaImage;
use winit::window::Window;

use super::compositor::Compositor;
use super::route::PresentRoute;
use super::swapchain::Swapchain;
use super::{Presented, WindowContents, surface};
use crate::gpu::{Commands, Device, DeviceRequest, Image, ImageDesc, Use};

/// Its bytes are in the order that window systems take.
const READ_BACK_FORMAT: vk::Format = vk::Format::B8G8R8A8_UNORM;

type SoftwareSurface = softbuffer::Surface<Arc<Window>, Arc<Window>>;

/// The fields drop in this order, so that the queue is empty before egui's objects go, and the device outlives them.
pub struct Screen {
    output: Output,
    commands: Commands,
    compositor: Compositor,
    /// The last image that was read back.
    offscreen: Option<Image>,
    device: Arc<Device>,
}

enum Output {
    Swapchain(Box<Swapchain>),
    Software(SoftwareSurface),
}

impl Screen {
    pub fn open(route: &PresentRoute, window: &Arc<Window>, vsync: bool) -> Result<Self> {
        let mut request = DeviceRequest::default();
        if route.has_swapchain {
            surface::check_support(&route.adapter, window)?;
            request.extensions.push(khr::swapchain::NAME);
        }
        let device = Device::new(&route.adapter, request)?;
        let (format, output) = if route.has_swapchain {
            let swapchain = Swapchain::new(&device, window, vsync)?;
            (swapchain.format(), Output::Swapchain(Box::new(swapchain)))
        } else {
            let surface = softbuffer::Context::new(window.clone())
                .and_then(|context| softbuffer::Surface::new(&context, window.clone()));
            (READ_BACK_FORMAT, Output::Software(surface.map_err(|error| anyhow!("cannot reach the window: {error}"))?))
        };
        let (commands, compositor) = (Commands::new(&device)?, Compositor::new(&device, format)?);
        Ok(Self { output, commands, compositor, offscreen: None, device })
    }

    pub fn show(&mut self, contents: &WindowContents) -> Result<Presented> {
        self.compositor.set_font(&mut self.commands, &contents.font)?;
        let texels = matches!(self.output, Output::Software(_)).then(|| self.read_back(contents)).transpose()?;
        let is_shown = match &mut self.output {
            Output::Swapchain(swapchain) => {
                swapchain.present(&mut self.commands, contents.size, |commands, view, size| {
                    self.compositor.record(commands, view, size, contents)
                })?
            }
            Output::Software(surface) => hand_over(surface, contents, &texels.unwrap_or_default())
                .map(|()| true)
                .map_err(|error| anyhow!("cannot write to the window: {error}"))?,
        };
        Ok(Presented { is_shown, screenshot: contents.screenshot.then(|| self.screenshot(contents)) })
    }

    fn screenshot(&mut self, contents: &WindowContents) -> Result<RgbaImage> {
        let mut texels = self.read_back(contents)?;
        if matches!(self.compositor.format, vk::Format::B8G8R8A8_UNORM | vk::Format::B8G8R8A8_SRGB) {
            texels.iter_mut().for_each(|texel| texel.swap(0, 2));
        }
        RgbaImage::from_raw(contents.size.x, contents.size.y, texels.into_flattened())
            .context("the screenshot has the wrong size")
    }

    fn read_back(&mut self, contents: &WindowContents) -> Result<Vec<[u8; 4]>> {
        let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC;
        let desc = ImageDesc::new("window", contents.size, self.compositor.format, usage);
        let fitting = self.offscreen.take().filter(|image| image.size() == contents.size);
        let image = self.offscreen.insert(fitting.map_or_else(|| Image::new(&self.device, desc), Ok)?);
        self.commands.run(|commands| {
            commands.use_image(image, Use::ColorAttachment);
            self.compositor.record(commands, image.layer_view(0), contents.size, contents)
        })?;
        self.commands.read_image(image)
    }
}

fn hand_over(
    surface: &mut SoftwareSurface,
    contents: &WindowContents,
    texels: &[[u8; 4]],
) -> Result<(), softbuffer::SoftBufferError> {
    let [width, height] = contents.size.to_array().map(|side| NonZeroU32::new(side).unwrap_or(NonZeroU32::MIN));
    surface.resize(width, height)?;
    let mut buffer = surface.buffer_mut()?;
    for (pixel, &[blue, green, red, _]) in buffer.iter_mut().zip(texels) {
        // Some Wayland compositors take the unused byte for alpha.
        *pixel = u32::from_be_bytes([u8::MAX, red, green, blue]);
    }
    buffer.present()
}
