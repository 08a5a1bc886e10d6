//! The images and buffers that a drawing needs. The renderer allocates from this list, and reports add it up.

use glam::{UVec2, UVec3};

use super::{Drawing, Job, MaskSource, Prepass, Raster, Store};
use crate::caps::Format;
use crate::error::BadInput;
use crate::features::coverage_to_color;
use crate::mode::Deferred;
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
pub struct Target {
    /// What it is for.
    pub role: Role,
    /// Its format.
    pub format: Format,
    /// Samples per pixel.
    pub samples: u32,
    /// Array layers.
    pub layers: u32,
    /// Shaders store to it, rather than passes drawing to it.
    pub storage: bool,
    /// Nothing reads it after its pass.
    pub transient: bool,
}

impl Drawing {
    pub(super) fn list_targets(&self, inspect: bool) -> Vec<Target> {
        let single = |role: Role, format: Format| Target {
            role,
            format,
            samples: 1,
            layers: 1,
            storage: false,
            transient: false,
        };
        let stored = |role: Role, format: Format, layers: u32| Target { layers, storage: true, ..single(role, format) };
        let mut targets = Vec::from_iter((self.job.is_probe()).then(|| stored(Role::Record, Format::R32Uint, 1)));
        if let Raster::Lists(_) = self.raster {
            if self.job == Job::Shade {
                targets.push(stored(Role::Color, Format::Rgba16f, self.kept_colors()));
                targets.push(stored(Role::ListHeads, Format::R32Uint, 1));
                targets.extend(inspect.then(|| stored(Role::Depth, Format::R32f, self.samples)));
            }
            return targets;
        }

        // An image with `count` samples per pixel. Shifted passes share one layer of it unless it is read later.
        let sampled = |role: Role, format: Format, count: u32, read_later: bool| match (self.raster, self.store) {
            (Raster::Layers, _) => {
                Target { layers: if read_later { self.passes() } else { 1 }, ..single(role, format) }
            }
            (_, Store::SingleSampled) => single(role, format),
            _ => Target { samples: count, transient: !read_later, ..single(role, format) },
        };
        let deferred = self.lighting.deferred.is_some();
        let colors_are_read = (matches!(self.store, Store::Keep | Store::Command) || deferred) && !self.job.is_probe();
        targets.push(sampled(Role::Color, self.format, self.colors, colors_are_read));
        if deferred {
            targets.push(sampled(Role::Albedo, Format::Rgba8Srgb, self.colors, true));
            targets.push(sampled(Role::Normal, Format::Rgb10a2, self.colors, true));
        }
        if let Some(source) = self.masks {
            let format = if source == MaskSource::Hardware {
                coverage_to_color::FORMAT
            } else {
                coverage_to_color::FALLBACK_FORMAT
            };
            targets.push(sampled(Role::Mask, format, self.colors, true));
        }
        let has_ids = self.prepass == Some(Prepass::Ids);
        let depth_is_read = self.depth_test
            && (deferred
                || has_ids
                || (inspect && self.job == Job::Shade)
                || matches!(self.depth_resolve, Some((_, false))));
        targets.extend(self.depth_stencil.map(|format| sampled(Role::Depth, format, self.samples, depth_is_read)));
        targets.extend(has_ids.then(|| sampled(Role::Ids, Format::Rgba8, self.samples, true)));
        targets.extend(match self.store {
            _ if deferred => Some(stored(Role::Resolved, Format::Rgba16f, self.kept_colors())),
            Store::Pass | Store::Command => Some(single(Role::Resolved, self.format)),
            Store::Accumulate => Some(stored(Role::Resolved, Format::Rgba32f, 1)),
            Store::Keep | Store::SingleSampled => None,
        });
        targets.extend(matches!(self.depth_resolve, Some((_, true))).then(|| single(Role::ResolvedDepth, Format::D32)));
        targets
    }

    /// The bytes of one of its images, before padding and compression.
    pub fn bytes(&self, target: &Target) -> u64 {
        self.size.as_u64vec2().element_product() * u64::from(target.samples * target.layers) * target.format.bytes()
    }

    /// How many fragments there will probably be: some layers, and a few for each triangle however small it is.
    pub fn expected_fragments(&self) -> u64 {
        5 * self.size.as_u64vec2().element_product() + 2 * self.triangles
    }

    /// The room for listed fragments. The picture is drawn in as many parts as it takes to fit.
    pub fn list_bytes(&self) -> u64 {
        let wanted = (2 * self.expected_fragments() + (1 << 16)) * u64::from(LISTED_FRAGMENT_BYTES);
        if matches!(self.raster, Raster::Lists(_)) && self.job == Job::Shade { wanted.min(LARGEST_BUFFER) } else { 0 }
    }

    /// How many edge pixels can wait for a later round of deferred lighting. Any more are lit at once.
    pub fn queue_capacity(&self) -> u32 {
        let queues = self.lighting.deferred == Some(Deferred::Edges) && self.kept_colors() == 1;
        let whole_columns = u64::from(self.size.x / QUEUE_COLUMN * QUEUE_COLUMN) * u64::from(self.size.y);
        if queues { (whole_columns / 4).min(LARGEST_BUFFER / QUEUED_PIXEL_BYTES as u64 - 1) as u32 } else { 0 }
    }

    /// The bytes of that queue, with its four counters.
    pub fn queue_bytes(&self) -> u64 {
        self.lighting.deferred.map_or(0, |_| 16 + u64::from(self.queue_capacity() * QUEUED_PIXEL_BYTES))
    }

    /// The clusters across and down, and the 32-bit words in each one's set of lights; zeros if there are none.
    pub fn cluster_grid(&self) -> UVec3 {
        let uses_lights = matches!(self.job, Job::Shade | Job::Lights | Job::Wasted) && self.lighting.lights > 0;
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

    /// The name and bytes of each image and buffer.
    pub fn memory(&self) -> Vec<(&'static str, u64)> {
        let images = self.targets.iter().map(|target| (target.role.into(), self.bytes(target)));
        images
            .chain([
                ("fragment lists", self.list_bytes()),
                ("light clusters", self.cluster_bytes()),
                ("edge queue", self.queue_bytes()),
            ])
            .filter(|(_, bytes)| *bytes > 0)
            .collect()
    }
}
