//! Draws the window: the two pictures, and egui's panels over them.

use std::sync::Arc;

use anyhow::{Context, Result};
use ash::vk;
use egui::epaint::ImageDelta;
use egui::{ClippedPrimitive, TextureId};
use egui_ash_renderer::allocator::GpuAllocator;
use egui_ash_renderer::{DynamicRendering, RenderMode};
use glam::{IVec2, UVec2};
use image::RgbaImage;
use winit::window::Window;

use super::magnifier::Placement;
use super::swapchain::Swapchain;
use super::ui::BACKGROUND;
use crate::gpu::{
    Binding, Blend, ColorTarget, Commands, Device, Graphics, Image, ImageDesc, Layout, Pipeline, Region, Slot, Use,
};
use crate::inspect::DIFFERENCE_SCALE;
use crate::shaders;

/// One frame of the window.
pub struct Painting {
    pub pictures: Option<Pictures>,
    pub panels: Vec<ClippedPrimitive>,
    /// Screen pixels per point.
    pub scale: f32,
}

/// What lies under the panels.
pub struct Pictures {
    pub sides: [Arc<Image>; 2],
    pub placement: Placement,
    /// The first column of the right side.
    pub split: i32,
    pub difference: bool,
}

/// `Placement` in `pictures.frag`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Push {
    scale: [[f32; 4]; 5],
    origin: IVec2,
    zoom: f32,
    split: i32,
    difference: u32,
}

/// The fields drop in this order, so that the queue is empty before egui's objects go, and the device outlives them.
pub struct Screen {
    swapchain: Swapchain,
    painter: Painter,
    commands: Commands,
}

struct Painter {
    egui: egui_ash_renderer::Renderer<GpuAllocator>,
    pictures: Pipeline,
    clear: vk::ClearValue,
}

impl Screen {
    pub fn new(device: &Arc<Device>, window: &Arc<Window>, vsync: bool) -> Result<Self> {
        let swapchain = Swapchain::new(device, window, vsync)?;
        Ok(Self { painter: Painter::new(device, swapchain.format())?, swapchain, commands: Commands::new(device)? })
    }

    /// Replaces egui's one texture. This waits for the queue, but happens only for a new glyph.
    ///
    /// It is always sent whole: egui-ash-renderer updates a part from the undefined layout, which may lose the rest.
    pub fn set_font(&mut self, font: egui::ColorImage) -> Result<()> {
        self.commands.wait()?;
        let (queue, whole) = (self.commands.device().queue.lock(), ImageDelta::full(font, Default::default()));
        Ok(self.painter.egui.set_texture(*queue, self.commands.pool(), TextureId::default(), &whole)?)
    }

    /// Returns whether the window is now up to date.
    pub fn show(&mut self, painting: &Painting) -> Result<bool> {
        self.commands.begin()?;
        self.swapchain
            .present(&mut self.commands, |commands, view, size| self.painter.record(commands, view, size, painting))
    }

    /// Draws the same into an image, and reads that back.
    pub fn capture(&mut self, painting: &Painting) -> Result<RgbaImage> {
        let (size, format) = (self.swapchain.size().max(UVec2::ONE), self.swapchain.format());
        let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC;
        let image = Image::new(self.commands.device(), ImageDesc::new("screenshot", size, format, usage))?;
        self.commands.run(|commands| {
            commands.use_image(&image, Use::ColorAttachment);
            self.painter.record(commands, image.layer_view(0), size, painting)
        })?;
        let mut texels = self.commands.read_image::<[u8; 4]>(&image)?;
        if matches!(format, vk::Format::B8G8R8A8_UNORM | vk::Format::B8G8R8A8_SRGB) {
            texels.iter_mut().for_each(|texel| texel.swap(0, 2));
        }
        RgbaImage::from_raw(size.x, size.y, texels.into_flattened()).context("the screenshot has the wrong size")
    }
}

impl Painter {
    fn new(device: &Arc<Device>, format: vk::Format) -> Result<Self> {
        let encodes = matches!(format, vk::Format::B8G8R8A8_SRGB | vk::Format::R8G8B8A8_SRGB);
        let attachments = DynamicRendering {
            color_attachment_format: format,
            depth_attachment_format: None,
            stencil_attachment_format: None,
        };
        let egui = egui_ash_renderer::Renderer::with_gpu_allocator(
            Arc::clone(&device.allocator),
            device.raw.clone(),
            RenderMode::DynamicRendering(attachments),
            egui_ash_renderer::Options { srgb_framebuffer: encodes, ..Default::default() },
        )?;
        let (vertex, fragment) = (shaders::RENDER_FULLSCREEN_VERT.plain(), shaders::VIEWER_PICTURES_FRAG.plain());
        let pictures = Graphics {
            constants: shaders::viewer_pictures_frag::Constants { target_encodes: encodes }.named(),
            colors: vec![ColorTarget { format, blend: Blend::Replace }],
            ..Graphics::new("pictures", vertex, Some(fragment))
        };
        let pictures = Pipeline::graphics(device, &Layout::new(device, &[&[Slot::Texture; 2]])?, &pictures)?;
        let float32 =
            if encodes { egui::Rgba::from(BACKGROUND).to_array() } else { BACKGROUND.to_normalized_gamma_f32() };
        Ok(Self { egui, pictures, clear: vk::ClearValue { color: vk::ClearColorValue { float32 } } })
    }

    fn record(&mut self, commands: &mut Commands, view: vk::ImageView, size: UVec2, painting: &Painting) -> Result<()> {
        let bind = |pictures: &Pictures| {
            commands.descriptors(
                self.pictures.layout(),
                0,
                &pictures.sides.each_ref().map(|side| Binding::Texture(side)),
            )
        };
        let set = painting.pictures.as_ref().map(bind).transpose()?;
        let extent = vk::Extent2D { width: size.x, height: size.y };
        let color = [vk::RenderingAttachmentInfo::default()
            .image_view(view)
            .image_layout(vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL)
            .load_op(vk::AttachmentLoadOp::CLEAR)
            .clear_value(self.clear)];
        let info = vk::RenderingInfo::default().render_area(extent.into()).layer_count(1).color_attachments(&color);
        let viewport = vk::Viewport::default().width(size.x as f32).height(size.y as f32).max_depth(1.0);
        // SAFETY: the buffer is recording, and the view is of an image of this size and in that layout.
        unsafe {
            commands.device().raw.cmd_begin_rendering(commands.raw(), &info);
            commands.device().raw.cmd_set_viewport(commands.raw(), 0, &[viewport]);
        }
        if let Some((pictures, set)) = painting.pictures.as_ref().zip(set) {
            self.draw_pictures(commands, pictures, set, size);
        }
        let drawn = self.egui.cmd_draw(commands.raw(), extent, painting.scale, &painting.panels);
        // SAFETY: ends the pass begun above.
        unsafe { commands.device().raw.cmd_end_rendering(commands.raw()) };
        Ok(drawn?)
    }

    fn draw_pictures(&self, commands: &mut Commands, pictures: &Pictures, set: vk::DescriptorSet, size: UVec2) {
        let Pictures { placement, split, difference, .. } = *pictures;
        let Some(covered) = placement.covered().and_then(|covered| covered.intersection(Region::whole(size))) else {
            return;
        };
        let scale = DIFFERENCE_SCALE.map(|[red, green, blue]| [red, green, blue, 0].map(f32::from));
        let push =
            Push { scale, origin: placement.origin, zoom: placement.zoom as f32, split, difference: difference.into() };
        commands.bind(&self.pictures);
        commands.bind_sets(&self.pictures, 0, &[set]);
        commands.push(&self.pictures, &push);
        commands.scissor(covered);
        commands.cull(vk::CullModeFlags::NONE, vk::FrontFace::COUNTER_CLOCKWISE);
        commands.draw(0..3, 0..1);
    }
}
