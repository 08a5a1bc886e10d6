//! Sample counts beyond the guaranteed 1 and 4.
//!
//! A count is usable only where the framebuffer's limit *and* each attached format allow it, and the sets can have
//! gaps; see [`FormatCounts`](crate::format::FormatCounts).
//!
//! **Fallback.** One single-sample pass per position, with the geometry shifted so that the position lands on the
//! pixel centre. `shaders/emulate/fragment.glsl` moves shading back, or it would be supersampling.

use ash::vk;

use super::{Definition, Route};
use crate::gpu::Adapter;

const fn count(offered: fn(&Adapter) -> bool) -> Definition {
    Definition {
        native: "colour and depth attachments have this count",
        fallback: (Route::Emulated, "one shifted single-sample pass per sample"),
        offered,
        ..Definition::PLAIN
    }
}

fn attaches(adapter: &Adapter, count: vk::SampleCountFlags) -> bool {
    let limits = &adapter.core.limits;
    (limits.framebuffer_color_sample_counts & limits.framebuffer_depth_sample_counts).contains(count)
}

/// 2× attachments.
pub const TWO: Definition = count(|adapter| attaches(adapter, vk::SampleCountFlags::TYPE_2));
/// 8× attachments.
pub const EIGHT: Definition = count(|adapter| attaches(adapter, vk::SampleCountFlags::TYPE_8));
/// 16× attachments.
pub const SIXTEEN: Definition = count(|adapter| attaches(adapter, vk::SampleCountFlags::TYPE_16));

/// Multisampling with nothing attached, where a shader stores what it learns from its mask. Only `check` uses it.
pub const ATTACHMENTLESS: Definition = Definition {
    native: "rasterizes with nothing attached, often at higher counts",
    fallback: (Route::Emulated, "the shader computes its mask from the triangle's corners"),
    ..Definition::PLAIN
};
