//! A plan's sample counts and memory, and whether that fits the device.

use bytesize::ByteSize;
use glam::UVec2;
use serde::Serialize;

use super::{Inspection, Plan, Rates, Role};
use crate::caps::{Caps, Format};
use crate::error::BadInput;
use crate::features::coverage_storage;
use crate::mode::Base;
use crate::refuse;

/// The five sample counts of a mode, per pixel.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct SampleCounts {
    /// Tested for coverage.
    pub raster: u32,
    /// Depths stored.
    pub depth: u32,
    /// Invocations that a fully covered pixel is promised; below 1 at a coarse rate.
    pub shaded: f32,
    /// Samples that remember which colour covers them.
    pub color_coverage: u32,
    /// Colours stored.
    pub color_storage: u32,
}

impl Plan {
    /// The mode's five sample counts, as hardware that has it would use them.
    pub fn counts(&self) -> SampleCounts {
        let picture = &self.picture;
        let block = picture.rates.as_ref().map_or(1, Rates::pixels_per_invocation);
        let (stored, coverage) = match self.request.mode.base {
            Base::Coverage(storage) => (storage.counts().1, picture.samples()),
            _ => (picture.colors(), picture.colors()),
        };
        let depth = if stored == coverage { picture.samples() } else { stored };
        SampleCounts {
            raster: picture.samples(),
            depth: if picture.has_depth() { depth } else { 0 },
            shaded: picture.invocations() as f32 / block as f32,
            color_coverage: coverage,
            color_storage: stored,
        }
    }

    /// The bytes per rendered pixel that hardware with the mode would need: colour, depth, and any G-buffer or masks.
    pub fn native_bytes_per_pixel(&self) -> f64 {
        let (counts, color, depth) = (self.counts(), self.picture.format.bytes(), Format::D32.bytes());
        let others = [Role::Albedo, Role::Normal, Role::Mask].into_iter().filter_map(|role| self.picture.image(role));
        let color = color + others.map(|image| image.format.bytes()).sum::<u64>();
        match self.request.mode.base {
            Base::Coverage(_) => coverage_storage::bytes_per_pixel(counts.raster, counts.color_storage, color + depth),
            Base::Accum(_) | Base::Area => (color + depth) as f64,
            _ => (u64::from(counts.color_storage) * color + u64::from(counts.depth) * depth) as f64,
        }
    }

    /// The samples behind each output pixel of a still picture.
    pub fn effective_samples(&self) -> f32 {
        self.picture.samples() as f32 * self.filters.sample_gain()
    }

    /// The name and bytes of each image and buffer that the picture needs, the output included.
    pub fn memory(&self) -> Vec<(&'static str, u64)> {
        let output = ("output", 4 * self.request.size.as_u64vec2().element_product());
        let triangles = self.request.content.triangles;
        let motion =
            self.motion.iter().map(|motion| ("motion", motion.memory(triangles).iter().map(|(_, bytes)| bytes).sum()));
        self.picture.memory(triangles).into_iter().chain(motion).chain(self.filters.images()).chain([output]).collect()
    }

    /// Their sum.
    pub fn memory_bytes(&self) -> u64 {
        self.memory().iter().map(|(_, bytes)| bytes).sum()
    }

    pub(super) fn check_memory(&self, caps: &Caps) -> Result<(), BadInput> {
        let probes = self
            .probe
            .iter()
            .chain(self.inspection.iter().flat_map(Inspection::iter))
            .flat_map(|drawing| drawing.memory(self.request.content.triangles));
        let parts = Vec::from_iter(self.memory().into_iter().chain(probes));
        let (mode, UVec2 { x, y }) = (&self.request.mode, self.request.size);
        let total: u64 = parts.iter().map(|(_, bytes)| bytes).sum();
        if total > caps.limits.memory_bytes {
            let (needed, there) = (ByteSize(total), ByteSize(caps.limits.memory_bytes));
            refuse!(
                "{mode} at {x}×{y} needs {total} bytes ({needed}), and the device has {there}; use a smaller size or fewer samples"
            );
        }
        if let Some((name, bytes)) = parts.into_iter().find(|(_, bytes)| *bytes > caps.limits.allocation_bytes) {
            let (needed, most) = (ByteSize(bytes), ByteSize(caps.limits.allocation_bytes));
            refuse!(
                "{mode} at {x}×{y} needs {bytes} bytes ({needed}) in one piece for its {name}, and the device allows {most}; \
                 use a smaller size or fewer samples"
            );
        }
        Ok(())
    }
}
