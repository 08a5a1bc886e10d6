//! Draws the window: the two pictures, and egui's panels over them.

use std::sync::Arc;

use anyhow::{Context, Result};
use ash::vk;
use egui::epaint::ImageDelta;
use egui::{ColorImage, TextureId};
use egui_ash_renderer::allocator::GpuAllocator;
use egui_ash_renderer::{DynamicRendering, RenderMode};
use glam::{IVec2, UVec2};

use super::copy::PresentCopy;
use super::{Pictures, WindowContents};
use crate::gpu::{Binding, Blend, ColorTarget, Commands, Device, Graphics, Layout, Pipeline, Region};
use crate::inspect::DIFFERENCE_SCALE;
use crate::shaders;

/// `Pane` in `pictures.frag`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Push {
    scale: [[f32; 4]; 5],
    origin: IVec2,
    zoom: f32,
    side: u32,
    difference: u32,
}

pub struct Compositor {
    pub format: vk::Format,
    egui: egui_ash_renderer::Renderer<GpuAllocator>,
    font: Option<Arc<ColorImage>>,
    pipeline: Pipeline,
    copies: [Option<PresentCopy>; 2],
}

/// Whether a target encodes what it is given.
fn encodes(format: vk::Format) -> bool {
    matches!(format, vk::Format::B8G8R8A8_SRGB | vk::Format::R8G8B8A8_SRGB)
}

impl Compositor {
    /// The device must outlive it.
    pub fn new(device: &Arc<Device>, format: vk::Format) -> Result<Self> {
        let attachments = DynamicRendering {
            color_attachment_format: format,
            depth_attachment_format: None,
            stencil_attachment_format: None,
        };
        let egui = egui_ash_renderer::Renderer::with_gpu_allocator(
            Arc::clone(&device.allocator),
            device.raw.clone(),
            RenderMode::DynamicRendering(attachments),
            egui_ash_renderer::Options { srgb_framebuffer: encodes(format), ..Default::default() },
        )
        .context("cannot build the panels' renderer")?;
        let (vertex, fragment) = (shaders::RENDER_FULLSCREEN_VERT.plain(), shaders::VIEWER_PICTURES_FRAG.plain());
        let pictures = Graphics {
            constants: shaders::viewer_pictures_frag::Constants { target_encodes: encodes(format) }.named(),
            colors: vec![ColorTarget { format, blend: Blend::Replace }],
            ..Graphics::new("pictures", vertex, Some(fragment))
        };
        let pipeline =
            Pipeline::graphics(device, &Layout::new(device, &[shaders::viewer_pictures_frag::SET0])?, &pictures)?;
        Ok(Self { format, egui, font: None, pipeline, copies: [None, None] })
    }

    /// Call it outside a batch. It waits for the queue, but only when there is a new glyph.
    ///
    /// The font is sent whole: egui-ash-renderer updates a part from the undefined layout, which may lose the rest.
    pub fn set_font(&mut self, commands: &mut Commands, font: &Arc<ColorImage>) -> Result<()> {
        if self.font.replace(font.clone()).is_some_and(|last| Arc::ptr_eq(&last, font)) {
            return Ok(());
        }
        commands.wait()?;
        let (queue, whole) = (commands.device().queue.lock(), ImageDelta::full(font.clone(), Default::default()));
        self.egui.set_texture(*queue, commands.pool(), TextureId::default(), &whole).context("cannot upload the font")
    }

    /// Draws to a colour attachment of this size, in a batch that has just begun.
    pub fn record(
        &mut self,
        commands: &mut Commands,
        view: vk::ImageView,
        size: UVec2,
        contents: &WindowContents,
    ) -> Result<()> {
        let in_sight = |pictures: &Pictures| pictures.panes.first()?.placement.visible();
        let pictures = contents.pictures.as_ref().and_then(|pictures| Some((pictures, in_sight(pictures)?)));
        let set = pictures.map(|(pictures, part)| self.copy(commands, pictures, part)).transpose()?;
        let float32 = match encodes(self.format) {
            true => egui::Rgba::from(contents.background).to_array(),
            false => contents.background.to_normalized_gamma_f32(),
        };
        let extent = vk::Extent2D { width: size.x, height: size.y };
        let color = [vk::RenderingAttachmentInfo::default()
            .image_view(view)
            .image_layout(vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL)
            .load_op(vk::AttachmentLoadOp::CLEAR)
            .clear_value(vk::ClearValue { color: vk::ClearColorValue { float32 } })];
        let info = vk::RenderingInfo::default().render_area(extent.into()).layer_count(1).color_attachments(&color);
        // SAFETY: the buffer is recording, and the view is of an image of this size and in that layout.
        unsafe { commands.device().raw.cmd_begin_rendering(commands.raw(), &info) };
        commands.viewport(vk::Viewport::default().width(size.x as f32).height(size.y as f32).max_depth(1.0));
        if let Some(((pictures, part), set)) = pictures.zip(set) {
            commands.bind(&self.pipeline);
            commands.bind_sets(&self.pipeline, 0, &[set]);
            self.draw_panes(commands, pictures, part, size);
        }
        let drawn = self.egui.cmd_draw(commands.raw(), extent, contents.scale, &contents.panels);
        // SAFETY: ends the pass begun above.
        unsafe { commands.device().raw.cmd_end_rendering(commands.raw()) };
        drawn.context("cannot draw the panels")
    }

    fn copy(&mut self, commands: &mut Commands, pictures: &Pictures, part: Region) -> Result<vk::DescriptorSet> {
        let mut bindings = Vec::new();
        for (copy, picture) in self.copies.iter_mut().zip(&pictures.sides) {
            let fresh = PresentCopy::of(picture, part, copy.take(), commands)?;
            bindings.push(Binding::Texture(&copy.insert(fresh).image));
        }
        commands.descriptors(self.pipeline.layout(), 0, &bindings)
    }

    fn draw_panes(&self, commands: &mut Commands, pictures: &Pictures, part: Region, size: UVec2) {
        let scale = DIFFERENCE_SCALE.map(|[red, green, blue]| [red, green, blue, 0].map(f32::from));
        commands.cull(vk::CullModeFlags::NONE, vk::FrontFace::COUNTER_CLOCKWISE);
        for pane in &pictures.panes {
            let Some(region) = pane.region.intersection(Region::whole(size)) else { continue };
            let (zoom, difference) = (pane.placement.zoom, pictures.difference.into());
            let origin = pane.placement.origin + (part.origin * zoom).as_ivec2();
            commands
                .push(&self.pipeline, &Push { scale, origin, zoom: zoom as f32, side: pane.side as u32, difference });
            commands.scissor(region);
            commands.draw(0..3, 0..1);
        }
    }
}
