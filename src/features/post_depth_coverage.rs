//! `VK_EXT_post_depth_coverage`: `gl_SampleMaskIn` holds only the samples that passed the depth and stencil tests.
//!
//! It is all in the shader (`shaders/native/fragment.glsl`):
//!
//! ```glsl
//! #extension GL_ARB_post_depth_coverage : require
//! layout(early_fragment_tests, post_depth_coverage) in;
//! ```
//!
//! Early tests write depth even for samples that the shader then discards, and later triangles can still hide what
//! passed. A depth pre-pass cures both, so the mode always draws one.
//!
//! **Fallback.** The pre-pass also stores each sample's triangle, and the shader gathers the samples that hold its own.

use ash::ext;

use super::{Definition, Route};

/// There are no structs: the extension is enough.
pub const FEATURE: Definition = Definition {
    extension: Some(ext::post_depth_coverage::NAME),
    native: "the input mask follows the depth test",
    fallback: (Route::Emulated, "masks are rebuilt from a triangle ID per sample; exact after the depth pre-pass"),
    ..Definition::PLAIN
};
