//! A microscope for multisampling on Vulkan.

#![warn(missing_docs)]

pub mod app;
pub mod caps;
pub mod capture;
pub mod check;
pub mod cli;
pub mod error;
pub mod explain;
pub mod features;
pub mod files;
pub mod filters;
pub mod format;
pub mod gpu;
pub mod inspect;
pub mod measure;
pub mod mode;
pub mod plan;
pub mod quirks;
pub mod render;
pub mod scene;
pub mod shaders;
pub mod tour;
pub mod viewer;
