//! `VK_AMD_shader_fragment_mask`: read which samples of a compressed image share a stored colour.
//!
//! `fragmentMaskFetchAMD` returns a four-bit index per sample, and `fragmentFetchAMD` reads the colour behind an
//! index, so a resolve fetches each colour once. See `shaders/features/fragment_mask.glsl`. This path has not run on
//! hardware here.
//!
//! **Fallback.** Fetch every sample and group the equal ones.

use ash::amd;

use super::{Definition, Route};

/// There are no structs: the extension is enough.
pub const FEATURE: Definition = Definition {
    extension: Some(amd::shader_fragment_mask::NAME),
    native: "shaders read which samples share a stored colour",
    fallback: (Route::Emulated, "fetches every sample and groups the equal ones"),
    ..Definition::PLAIN
};

/// The mask has 32 bits, so it describes no more samples than this.
pub const MOST_SAMPLES: u32 = 8;
