//! A microscope for multisampling on Vulkan.

#![warn(missing_docs)]

pub mod scene;
pub mod tour;
