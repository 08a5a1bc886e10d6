//! A microscope for multisampling on Vulkan.

#![warn(missing_docs)]

pub mod error;
pub mod scene;
pub mod tour;
