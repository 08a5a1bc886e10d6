//! The filters of a plan as plain data: images, tables, and the passes that use them in order.

use ash::vk;
use glam::UVec2;

use crate::gpu::{ImageDesc, NamedConstants, Spirv};

/// How a picture is stored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    /// Eight bits per channel. Colours are sRGB-encoded, and shaders see them so.
    Bytes,
    /// Half floats. Colours are linear.
    Linear,
}

/// An index into [`Recipe::images`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ImageId(pub usize);

impl ImageId {
    /// The finished picture.
    pub const OUTPUT: Self = Self(0);
}

/// An image that passes write and read.
pub struct KeptImage {
    pub desc: ImageDesc,
    pub encoding: Encoding,
    /// How many frames' versions exist at once.
    pub frames: usize,
}

impl KeptImage {
    pub fn bytes(&self) -> u64 {
        let texel = if self.encoding == Encoding::Linear { 8 } else { 4 };
        texel * self.desc.size.as_u64vec2().element_product() * self.frames as u64
    }
}

/// What fills one binding of a pass.
#[derive(Clone, Copy)]
pub enum Bind {
    /// The rendered colour.
    Samples,
    /// The rendered motion vectors.
    Motion,
    Read(ImageId),
    /// An image as it was this many frames ago.
    Past(ImageId, usize),
    Write(ImageId),
    /// An index into [`Recipe::tables`].
    Table(usize),
}

/// One dispatch, with an invocation per pixel of its target.
pub struct Pass {
    /// What it is timed as.
    pub name: &'static str,
    pub shader: Spirv,
    pub constants: NamedConstants,
    pub target: ImageId,
    pub bindings: Vec<Bind>,
}

/// Everything that the filters of one plan need and do.
#[derive(Default)]
pub struct Recipe {
    pub images: Vec<KeptImage>,
    /// Each makes a storage buffer's words. Planning never calls them.
    pub tables: Vec<Box<dyn FnOnce() -> Vec<u32>>>,
    pub passes: Vec<Pass>,
}

impl Recipe {
    pub fn image(&mut self, name: &'static str, size: UVec2, encoding: Encoding) -> ImageId {
        let format = match encoding {
            Encoding::Bytes => vk::Format::R8G8B8A8_UNORM,
            Encoding::Linear => vk::Format::R16G16B16A16_SFLOAT,
        };
        self.images.push(KeptImage { desc: ImageDesc::storage(name, size, format), encoding, frames: 1 });
        ImageId(self.images.len() - 1)
    }

    /// A new image of another's size.
    pub fn image_like(&mut self, name: &'static str, other: ImageId, encoding: Encoding) -> ImageId {
        self.image(name, self.images[other.0].desc.size, encoding)
    }

    /// The bindings of an image that a pass writes in each frame and reads in the next.
    pub fn history(&mut self, name: &'static str, like: ImageId) -> [Bind; 2] {
        let image = self.image_like(name, like, Encoding::Linear);
        [Bind::Write(image), Bind::Past(image, 1)]
    }

    pub fn table<T: bytemuck::Pod>(&mut self, make: impl FnOnce() -> Vec<T> + 'static) -> Bind {
        self.tables.push(Box::new(|| bytemuck::pod_collect_to_vec(&make())));
        Bind::Table(self.tables.len() - 1)
    }

    /// The shader variant flag of `shaders/filters/target.glsl`.
    pub fn linear_flag(&self, target: ImageId) -> (&'static str, bool) {
        ("LINEAR", self.images[target.0].encoding == Encoding::Linear)
    }

    /// Adds a pass that writes `target`, among its bindings.
    pub fn pass(
        &mut self,
        name: &'static str,
        shader: Spirv,
        constants: NamedConstants,
        target: ImageId,
        bindings: &[Bind],
    ) {
        for &bind in bindings {
            if let Bind::Past(image, age) = bind {
                let frames = &mut self.images[image.0].frames;
                *frames = (age + 1).max(*frames);
            }
        }
        self.passes.push(Pass { name, shader, constants, target, bindings: bindings.to_vec() });
    }
}
