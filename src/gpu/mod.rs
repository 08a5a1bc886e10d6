//! A thin owning layer over ash and gpu-allocator. It knows nothing of anti-aliasing.
//!
//! - Handles are reference counted, and [`Commands`] holds whatever it recorded until the GPU has finished, so
//!   nothing is destroyed while in use.
//! - Every image and buffer remembers its last [`Use`], and one table turns a change of use into a barrier. So
//!   commands that share a resource must be submitted in the order in which they were recorded.
//! - Pipelines and passes are plain values. Extension structs ride along in a [`Chain`].
//!
//! The layer keeps handles alive and synchronised. Whether a request is valid Vulkan remains the caller's duty.

mod adapter;
mod buffer;
mod chain;
mod commands;
mod descriptors;
mod device;
mod image;
mod instance;
mod loader;
mod pass;
mod pipeline;
mod timer;
mod transfer;
mod usage;

pub use adapter::Adapter;
pub use buffer::{Buffer, Memory, Slice};
pub use chain::Chain;
pub use commands::Commands;
pub use descriptors::{Binding, DescriptorPool, Layout, Sampler};
pub use device::{Device, DeviceRequest};
pub use image::{Image, ImageDesc, aspects};
pub use instance::Instance;
pub use pass::{Attachment, Load, Pass, Region, attachment_info, rendering_info};
pub use pipeline::{Blend, ColorTarget, DepthTest, Graphics, Multisample, Pipeline, VertexLayout};
pub use usage::Use;

pub use crate::shaders::{NamedConstants, Slot, Spirv};
