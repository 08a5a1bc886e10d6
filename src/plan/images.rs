//! The images and buffers that a drawing needs. The renderer allocates from this list, and reports add it up.

use ash::vk::ImageUsageFlags as Usage;
use glam::{UVec2, UVec3};

use super::planner::Planner;
use super::{Drawing, DriverResolve, LateMask, Output, Probe, Raster, Test};
use crate::caps::Format;
use crate::error::BadInput;
use crate::features::{coverage_to_color, resolve, sample_locations};
use crate::gpu::ImageDesc;
use crate::mode::Deferred;
use crate::quirks::Quirk;
use crate::refuse;
use crate::shaders::{CLUSTER_SLICES, LISTED_FRAGMENT_BYTES, QUEUE_COLUMN, QUEUED_PIXEL_BYTES};

/// The largest storage buffer that every device can bind.
const LARGEST_BUFFER: u64 = 1 << 27;

/// What an image is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Role {
    /// Colour samples. Under deferred shading: all that is not direct light, and in alpha how much of that shows.
    Color,
    /// The G-buffer's base colour and metalness.
    Albedo,
    /// The G-buffer's normal, roughness and BRDF.
    Normal,
    /// The coverage mask of each sample's fragment.
    Mask,
    /// Depth or stencil samples.
    Depth,
    /// The pre-pass's triangle IDs.
    Ids,
    /// The average of the colour samples, or the lit samples of deferred shading.
    Resolved,
    /// Depth, as the driver resolved it.
    ResolvedDepth,
    /// The head of each pixel's list of fragments, and afterwards its evictions.
    ListHeads,
    /// A probe's number per pixel.
    Record,
}

/// One image, of the drawing's size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ImagePlan {
    /// What it is for.
    pub role: Role,
    /// Its format.
    pub format: Format,
    /// Samples per pixel.
    pub samples: u32,
    /// Array layers.
    pub layers: u32,
    /// What is done with it.
    pub access: Access,
}

/// What is done with an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// It is attached, and nothing reads it after its pass.
    Transient,
    /// It is attached and stored.
    Attached,
    /// Shaders store to it.
    Storage,
}

impl Planner<'_> {
    pub(super) fn with_images(&self, drawing: Drawing) -> Drawing {
        use Access::{Attached, Storage, Transient};
        let single = |role, format| ImagePlan { role, format, samples: 1, layers: 1, access: Attached };
        let stored = |role, format, layers| ImagePlan { role, format, samples: 1, layers, access: Storage };
        let is_probe = matches!(drawing.output, Output::Probe(_));
        let inspected = self.request.inspect && drawing.output.is_picture();
        let mut images = Vec::from_iter(is_probe.then(|| stored(Role::Record, Format::R32Uint, 1)));
        let (samples, colors, driver) = (drawing.samples(), drawing.colors(), drawing.driver());
        if drawing.is_listed() {
            if !is_probe {
                images.push(stored(Role::Color, Format::Rgba16f, drawing.kept_colors()));
                images.push(stored(Role::ListHeads, Format::R32Uint, 1));
                images.extend(inspected.then(|| stored(Role::Depth, Format::R32f, samples)));
            }
            return Drawing { images, ..drawing };
        }

        let in_bands = drawing.size.as_u64vec2().element_product() > drawing.pixels_per_band();
        let unread = if in_bands && self.has(Quirk::ResolvesWholeTransients) { Attached } else { Transient };
        // An image with so many samples per pixel. Shifted passes share one layer of it unless it is read later.
        let sampled = |role, format, samples, read_later: bool| match drawing.raster {
            Raster::Shifted if read_later => ImagePlan { layers: drawing.layers(), ..single(role, format) },
            Raster::Shifted => single(role, format),
            _ if driver.resolve == Some(DriverResolve::SingleSampled) => single(role, format),
            _ => ImagePlan { samples, access: if read_later { Attached } else { unread }, ..single(role, format) },
        };
        let deferred = drawing.deferred().is_some();
        let colors_are_read = drawing.average.is_none() || driver.resolve == Some(DriverResolve::Command) || deferred;
        images.push(sampled(Role::Color, drawing.format, colors, colors_are_read && !is_probe));
        if deferred {
            images.push(sampled(Role::Albedo, Format::Rgba8Srgb, colors, true));
            images.push(sampled(Role::Normal, Format::Rgb10a2, colors, true));
        }
        let integers = driver.late_mask == Some(LateMask::ToColor);
        let mask_format = if integers { coverage_to_color::FORMAT } else { coverage_to_color::FALLBACK_FORMAT };
        images.extend(drawing.coverage.stored.map(|_| sampled(Role::Mask, mask_format, colors, true)));
        let test_format = match drawing.test {
            Test::None => None,
            Test::Stencil => self.caps.stencil_format(drawing.pass_samples()),
            Test::Depth { .. } => Some(Format::D32),
        };
        let resolved_in_shader = drawing.depth_resolve().is_some() && !driver.resolves_depth;
        let is_read = drawing.has_depth() && (deferred || inspected || drawing.gathers_ids() || resolved_in_shader);
        images.extend(test_format.map(|format| sampled(Role::Depth, format, samples, is_read)));
        images.extend(drawing.gathers_ids().then(|| sampled(Role::Ids, Format::Rgba8, samples, true)));
        images.extend(match driver.resolve {
            _ if deferred => Some(stored(Role::Resolved, Format::Rgba16f, drawing.kept_colors())),
            Some(DriverResolve::Pass | DriverResolve::Command) => Some(single(Role::Resolved, drawing.format)),
            Some(DriverResolve::SingleSampled) => None,
            None => drawing.average.map(|_| stored(Role::Resolved, Format::Rgba32f, 1)),
        });
        images.extend(driver.resolves_depth.then(|| single(Role::ResolvedDepth, Format::D32)));
        Drawing { images, ..drawing }
    }
}

impl Drawing {
    /// What one of its images is made from.
    pub fn describe(&self, image: &ImagePlan) -> ImageDesc {
        let (attached, driver) = (image.format.attachment_usage(), self.driver());
        let mut usage = match image.access {
            Access::Storage => Usage::STORAGE | Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST,
            Access::Transient => attached | Usage::TRANSIENT_ATTACHMENT,
            Access::Attached if image.role == Role::Depth && !self.has_depth() => attached,
            Access::Attached => attached | Usage::SAMPLED,
        };
        match (driver.resolve, image.role) {
            (Some(DriverResolve::Command), Role::Color) => usage |= Usage::TRANSFER_SRC,
            (Some(DriverResolve::Command), Role::Resolved) => usage |= Usage::TRANSFER_DST,
            _ => {}
        }
        let mut desc = ImageDesc::new(image.role.into(), self.size, image.format.vk(), usage);
        desc.samples = image.samples;
        // Shaders read samples from a multisampled image or an array, so even one sample is an array.
        desc.layers = (image.samples == 1 && self.output != Output::Motion).then_some(image.layers);
        desc.sampled_as = (image.format == coverage_to_color::FORMAT).then(|| coverage_to_color::FALLBACK_FORMAT.vk());
        if image.role == Role::Depth && self.has_depth() && self.is_native() && self.has_custom_locations() {
            desc.flags |= sample_locations::DEPTH_FLAGS;
        }
        if driver.resolve == Some(DriverResolve::SingleSampled) {
            desc.flags |= resolve::SINGLE_SAMPLED_FLAGS;
        }
        desc
    }

    /// The bytes of one of its images, before padding and compression.
    pub fn bytes(&self, image: &ImagePlan) -> u64 {
        self.size.as_u64vec2().element_product() * u64::from(image.samples * image.layers) * image.format.bytes()
    }

    /// How many fragments there will probably be: some layers, and a few for each triangle however small it is.
    pub fn expected_fragments(&self, triangles: u64) -> u64 {
        5 * self.size.as_u64vec2().element_product() + 2 * triangles
    }

    /// The room for listed fragments. The picture is drawn in as many parts as it takes to fit.
    pub fn list_bytes(&self, triangles: u64) -> u64 {
        let wanted = (2 * self.expected_fragments(triangles) + (1 << 16)) * u64::from(LISTED_FRAGMENT_BYTES);
        if self.is_listed() && self.output.is_picture() { wanted.min(LARGEST_BUFFER) } else { 0 }
    }

    /// How many edge pixels can wait for a later round of deferred lighting. Any more are lit at once.
    pub fn queue_capacity(&self) -> u32 {
        let queues = self.deferred() == Some(Deferred::Edges) && self.kept_colors() == 1;
        let whole_columns = u64::from(self.size.x / QUEUE_COLUMN * QUEUE_COLUMN) * u64::from(self.size.y);
        if queues { (whole_columns / 4).min(LARGEST_BUFFER / QUEUED_PIXEL_BYTES as u64 - 1) as u32 } else { 0 }
    }

    /// The bytes of that queue, with its four counters.
    pub fn queue_bytes(&self) -> u64 {
        self.deferred().map_or(0, |_| 16 + u64::from(self.queue_capacity() * QUEUED_PIXEL_BYTES))
    }

    pub(super) fn uses_lights(&self) -> bool {
        self.output.is_picture() || matches!(self.output, Output::Probe(Probe::Lights | Probe::Wasted))
    }

    /// The clusters across and down, and the 32-bit words in each one's set of lights; zeros if there are none.
    pub fn cluster_grid(&self) -> UVec3 {
        let uses_lights = self.uses_lights() && self.lighting.lights > 0;
        let tiles =
            self.lighting.cluster_width.filter(|_| uses_lights).map(|width| self.size.map(|side| side.div_ceil(width)));
        tiles.map_or(UVec3::ZERO, |tiles: UVec2| tiles.extend(self.lighting.lights.div_ceil(32)))
    }

    /// The bytes of all the clusters.
    pub fn cluster_bytes(&self) -> u64 {
        self.cluster_grid().as_u64vec3().element_product() * u64::from(CLUSTER_SLICES) * 4
    }

    pub(super) fn check_clusters(&self) -> Result<(), BadInput> {
        if self.cluster_bytes() > LARGEST_BUFFER {
            refuse!(
                "the light clusters need {} bytes, and the most is {LARGEST_BUFFER}; add a larger +clusters=N",
                self.cluster_bytes()
            );
        }
        Ok(())
    }

    /// The name and bytes of each image and buffer, for content with this many triangles.
    pub fn memory(&self, triangles: u64) -> Vec<(&'static str, u64)> {
        let images = self.images.iter().map(|image| (image.role.into(), self.bytes(image)));
        images
            .chain([
                ("fragment lists", self.list_bytes(triangles)),
                ("light clusters", self.cluster_bytes()),
                ("edge queue", self.queue_bytes()),
            ])
            .filter(|(_, bytes)| *bytes > 0)
            .collect()
    }
}
