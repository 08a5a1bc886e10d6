//! Dynamic rendering passes, and the draws inside them.

use ash::vk;
use glam::UVec2;

use super::image::aspects;
use super::{Buffer, Chain, Commands, Image, Slice, Use};

/// A rectangle of pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    /// Its top left.
    pub origin: UVec2,
    /// Its width and height.
    pub size: UVec2,
}

impl Region {
    /// All of a picture.
    pub fn whole(size: UVec2) -> Self {
        Self { origin: UVec2::ZERO, size }
    }

    /// Pieces of at most about this many pixels: bands of whole rows, or parts of one row.
    pub fn split(self, pixels: u64) -> Vec<Self> {
        let rows = (pixels / u64::from(self.size.x)).min(self.size.y.into()) as u32;
        // Tall bands start on multiples of 64, where tiles and blocks do.
        let piece = if rows == 0 {
            UVec2::new(pixels.max(1) as u32, 1)
        } else {
            UVec2::new(self.size.x, if rows > 64 && rows < self.size.y { rows / 64 * 64 } else { rows })
        };
        let starts = |axis: usize| (0..self.size[axis]).step_by(piece[axis] as usize);
        let offsets = starts(1).flat_map(|y| starts(0).map(move |x| UVec2::new(x, y)));
        offsets.map(|offset| Self { origin: self.origin + offset, size: piece.min(self.size - offset) }).collect()
    }

    /// How many pixels it has.
    pub fn pixels(self) -> u64 {
        self.size.as_u64vec2().element_product()
    }

    /// This and another as one, if that is as wide and lies right below.
    pub fn joined(self, below: Self) -> Option<Self> {
        let abuts = below.origin == self.origin + UVec2::Y * self.size.y && below.size.x == self.size.x;
        abuts.then(|| Self { size: self.size + UVec2::Y * below.size.y, ..self })
    }

    /// The part that lies in another region, if any.
    pub fn intersection(self, other: Self) -> Option<Self> {
        let (origin, end) = (self.origin.max(other.origin), (self.origin + self.size).min(other.origin + other.size));
        origin.cmplt(end).all().then(|| Self { origin, size: end - origin })
    }

    fn rect(self) -> vk::Rect2D {
        let offset = vk::Offset2D { x: self.origin.x as i32, y: self.origin.y as i32 };
        vk::Rect2D { offset, extent: vk::Extent2D { width: self.size.x, height: self.size.y } }
    }
}

/// How an attachment starts.
#[derive(Clone, Copy, Debug)]
pub enum Load {
    /// Filled with a colour. Zeros clear an integer attachment too.
    Color([f32; 4]),
    /// Filled with this depth, and a stencil of 0.
    Depth(f32),
    /// With what it holds.
    Keep,
    /// With anything, since every pixel will be overwritten.
    Discard,
}

/// One attachment of a pass, and how it starts and ends.
#[derive(Clone, Copy)]
pub struct Attachment<'a> {
    /// The image.
    pub image: &'a Image,
    /// Which layer of it.
    pub layer: u32,
    /// How it starts.
    pub load: Load,
    /// Whether its samples outlast the pass.
    pub store: bool,
    /// How it is resolved at the end, and into what. Rendering to single-sampled has a mode but no image.
    pub resolve: Option<(vk::ResolveModeFlags, Option<&'a Image>)>,
}

impl<'a> Attachment<'a> {
    /// The first layer, stored and not resolved.
    pub fn new(image: &'a Image, load: Load) -> Self {
        Self { image, layer: 0, load, store: true, resolve: None }
    }
}

/// A pass.
pub struct Pass<'a> {
    /// The viewport's size.
    pub size: UVec2,
    /// The render area and scissor.
    pub area: Region,
    /// The colour attachments.
    pub colors: Vec<Attachment<'a>>,
    /// The depth or stencil attachment, or one with both.
    pub depth_stencil: Option<Attachment<'a>>,
    /// The `pNext` of `VkRenderingInfo`.
    pub chain: Chain,
}

impl<'a> Pass<'a> {
    /// A pass over a whole picture, with no depth.
    pub fn new(size: UVec2, colors: Vec<Attachment<'a>>) -> Self {
        Self { size, area: Region::whole(size), colors, depth_stencil: None, chain: Chain::default() }
    }
}

impl Commands {
    /// Readies the attachments and records a pass. It starts with no culling, and counter-clockwise front faces.
    pub fn render(&mut self, pass: &Pass, draw: impl FnOnce(&mut Self)) {
        let colors = Vec::from_iter(pass.colors.iter().map(|color| self.attach(color, Use::ColorAttachment)));
        let depth_stencil = pass.depth_stencil.map(|attachment| self.attach(&attachment, Use::DepthAttachment));
        let formats = pass.depth_stencil.map(|attachment| attachment.image.desc().format);
        let info = rendering_info(pass.area, &colors, depth_stencil.as_ref().zip(formats), &pass.chain);
        // SAFETY: the buffer is recording, and the attachments are retained and in the layouts named.
        unsafe { self.device.raw.cmd_begin_rendering(self.raw(), &info) };
        self.viewport(vk::Viewport::default().width(pass.size.x as f32).height(pass.size.y as f32).max_depth(1.0));
        self.scissor(pass.area);
        self.cull(vk::CullModeFlags::NONE, vk::FrontFace::COUNTER_CLOCKWISE);
        draw(self);
        // SAFETY: ends the pass begun above.
        unsafe { self.device.raw.cmd_end_rendering(self.raw()) };
    }

    /// Replaces the viewport.
    pub fn viewport(&mut self, viewport: vk::Viewport) {
        // SAFETY: the buffer is recording.
        unsafe { self.device.raw.cmd_set_viewport(self.raw(), 0, &[viewport]) };
    }

    /// Limits later draws to part of the render area.
    pub fn scissor(&mut self, region: Region) {
        // SAFETY: the buffer is recording.
        unsafe { self.device.raw.cmd_set_scissor(self.raw(), 0, &[region.rect()]) };
    }

    /// Sets which faces are dropped, and which winding is the front.
    pub fn cull(&mut self, faces: vk::CullModeFlags, front: vk::FrontFace) {
        // SAFETY: the buffer is recording.
        unsafe {
            self.device.raw.cmd_set_cull_mode(self.raw(), faces);
            self.device.raw.cmd_set_front_face(self.raw(), front);
        }
    }

    /// Binds vertices, which were readied or uploaded before the pass.
    pub fn bind_vertices(&mut self, vertices: &Slice) {
        // SAFETY: the buffer is recording.
        unsafe { self.device.raw.cmd_bind_vertex_buffers(self.raw(), 0, &[vertices.buffer.raw()], &[vertices.offset]) };
    }

    /// Binds 32-bit indices, which were readied before the pass.
    pub fn bind_indices(&mut self, indices: &Buffer) {
        // SAFETY: the buffer is recording.
        unsafe { self.device.raw.cmd_bind_index_buffer(self.raw(), indices.raw(), 0, vk::IndexType::UINT32) };
    }

    /// Draws a range of vertices for a range of instances.
    pub fn draw(&mut self, vertices: std::ops::Range<u32>, instances: std::ops::Range<u32>) {
        let (count, copies) = (vertices.len() as u32, instances.len() as u32);
        // SAFETY: the buffer is recording inside a pass.
        unsafe { self.device.raw.cmd_draw(self.raw(), count, copies, vertices.start, instances.start) };
    }

    /// Draws a range of indices for a range of instances.
    pub fn draw_indexed(&mut self, indices: std::ops::Range<u32>, instances: std::ops::Range<u32>) {
        let (count, copies) = (indices.len() as u32, instances.len() as u32);
        // SAFETY: the buffer is recording inside a pass.
        unsafe { self.device.raw.cmd_draw_indexed(self.raw(), count, copies, indices.start, 0, instances.start) };
    }

    fn attach(&mut self, attachment: &Attachment, usage: Use) -> vk::RenderingAttachmentInfo<'static> {
        self.use_image(attachment.image, usage);
        let target = attachment.resolve.and_then(|(_, target)| target).inspect(|target| self.use_image(target, usage));
        let resolve =
            attachment.resolve.map(|(mode, _)| (mode, target.map(|target| target.layer_view(0)).unwrap_or_default()));
        attachment_info(
            attachment.image.layer_view(attachment.layer),
            usage,
            attachment.load,
            attachment.store,
            resolve,
        )
    }
}

/// The struct that begins a pass. The depth or stencil attachment comes with its format.
pub fn rendering_info<'a>(
    area: Region,
    colors: &'a [vk::RenderingAttachmentInfo],
    depth_stencil: Option<(&'a vk::RenderingAttachmentInfo, vk::Format)>,
    chain: &'a Chain,
) -> vk::RenderingInfo<'a> {
    let having = |aspect: vk::ImageAspectFlags| {
        let attachment = depth_stencil.filter(|(_, format)| aspects(*format).contains(aspect));
        attachment.map_or(std::ptr::null(), |(attachment, _)| std::ptr::from_ref(attachment))
    };
    let info = vk::RenderingInfo {
        p_next: chain.head(),
        p_depth_attachment: having(vk::ImageAspectFlags::DEPTH),
        p_stencil_attachment: having(vk::ImageAspectFlags::STENCIL),
        ..Default::default()
    };
    info.render_area(area.rect()).layer_count(1).color_attachments(colors)
}

/// The struct for one attachment.
pub fn attachment_info(
    view: vk::ImageView,
    usage: Use,
    load: Load,
    store: bool,
    resolve: Option<(vk::ResolveModeFlags, vk::ImageView)>,
) -> vk::RenderingAttachmentInfo<'static> {
    let layout = usage.scope().2;
    let (load, clear) = match load {
        Load::Color(float32) => {
            (vk::AttachmentLoadOp::CLEAR, vk::ClearValue { color: vk::ClearColorValue { float32 } })
        }
        Load::Depth(depth) => (
            vk::AttachmentLoadOp::CLEAR,
            vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth, stencil: 0 } },
        ),
        Load::Keep => (vk::AttachmentLoadOp::LOAD, Default::default()),
        Load::Discard => (vk::AttachmentLoadOp::DONT_CARE, Default::default()),
    };
    let info = vk::RenderingAttachmentInfo::default()
        .image_view(view)
        .image_layout(layout)
        .load_op(load)
        .store_op(if store { vk::AttachmentStoreOp::STORE } else { vk::AttachmentStoreOp::DONT_CARE })
        .clear_value(clear);
    resolve
        .map_or(info, |(mode, target)| info.resolve_mode(mode).resolve_image_view(target).resolve_image_layout(layout))
}
