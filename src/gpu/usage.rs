//! The one table from which every barrier is made.

use ash::vk::{AccessFlags2 as Access, ImageLayout as Layout, PipelineStageFlags2 as Stage};

/// What a command does with an image or buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    /// Nothing yet.
    None,
    /// Drawn to, blended with or resolved to.
    ColorAttachment,
    /// Tested and written as depth or stencil, or resolved from or to.
    DepthAttachment,
    /// Read by shaders or the vertex input stage.
    Read,
    /// Read and written by shaders.
    Storage,
    /// Copied or resolved from.
    TransferSource,
    /// Copied, cleared or resolved to.
    TransferTarget,
    /// Read by the CPU.
    Host,
    /// Read by the rasterizer as a shading rate attachment or image.
    ShadingRate,
    /// Read by the rasterizer as a fragment density map.
    DensityMap,
}

impl Use {
    /// The stages and accesses that it stands for, and an image's layout during it.
    pub fn scope(self) -> (Stage, Access, Layout) {
        let shaders = Stage::VERTEX_SHADER | Stage::FRAGMENT_SHADER | Stage::COMPUTE_SHADER;
        let color = Access::COLOR_ATTACHMENT_READ | Access::COLOR_ATTACHMENT_WRITE;
        match self {
            Self::None => (Stage::NONE, Access::NONE, Layout::UNDEFINED),
            Self::ColorAttachment => (Stage::COLOR_ATTACHMENT_OUTPUT, color, Layout::COLOR_ATTACHMENT_OPTIMAL),
            // Depth resolves count as colour attachment accesses.
            Self::DepthAttachment => (
                Stage::EARLY_FRAGMENT_TESTS | Stage::LATE_FRAGMENT_TESTS | Stage::COLOR_ATTACHMENT_OUTPUT,
                Access::DEPTH_STENCIL_ATTACHMENT_READ | Access::DEPTH_STENCIL_ATTACHMENT_WRITE | color,
                Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
            ),
            Self::Read => (shaders | Stage::VERTEX_INPUT, Access::MEMORY_READ, Layout::SHADER_READ_ONLY_OPTIMAL),
            Self::Storage => (shaders, Access::SHADER_READ | Access::SHADER_WRITE, Layout::GENERAL),
            Self::TransferSource => (Stage::ALL_TRANSFER, Access::TRANSFER_READ, Layout::TRANSFER_SRC_OPTIMAL),
            Self::TransferTarget => (Stage::ALL_TRANSFER, Access::TRANSFER_WRITE, Layout::TRANSFER_DST_OPTIMAL),
            Self::Host => (Stage::HOST, Access::HOST_READ, Layout::GENERAL),
            Self::ShadingRate => (
                Stage::FRAGMENT_SHADING_RATE_ATTACHMENT_KHR,
                Access::FRAGMENT_SHADING_RATE_ATTACHMENT_READ_KHR,
                Layout::FRAGMENT_SHADING_RATE_ATTACHMENT_OPTIMAL_KHR,
            ),
            Self::DensityMap => (
                Stage::FRAGMENT_DENSITY_PROCESS_EXT,
                Access::FRAGMENT_DENSITY_MAP_READ_EXT,
                Layout::FRAGMENT_DENSITY_MAP_OPTIMAL_EXT,
            ),
        }
    }

    /// Only the same read-only use twice running goes without a barrier.
    pub(super) fn needs_barrier_before(self, next: Self) -> bool {
        self != next
            || matches!(next, Self::ColorAttachment | Self::DepthAttachment | Self::Storage | Self::TransferTarget)
    }
}
