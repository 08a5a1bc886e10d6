//! Every workaround for a driver. The planner asks [`Quirk::affects`], so no other driver is touched.
//!
//! A few precautions cost nothing, and so are taken everywhere:
//!
//! - Every binding of a set is filled, and no debug label spans command buffers. Mesa 22's lavapipe crashes otherwise.
//! - Logged fragments outside the scissor are dropped. That driver lets some through, above and left of it.
//! - SPIR-V does not go through spirv-opt, whose output can crash NVIDIA's 580 compiler.
//!
//! One concerns the display rather than a plan, so it is in `viewer/present/surface.rs`: NVIDIA's 580 driver crashes
//! when asked whether it can present to an X server without GLX.

use crate::caps::Identity;

/// A driver's symptom, and the remedy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumIter)]
pub enum Quirk {
    /// NVIDIA can lose the device in a mixed-samples pass that does more than plain shading. Any other mixed pass is
    /// emulated.
    FragileMixedPasses,
    /// MoltenVK resolves the whole of a memoryless attachment, whatever the render area, so each band of a large
    /// picture would overwrite those before it. Such a picture's attachments are not transient.
    ResolvesWholeTransients,
    /// Lavapipe and SwiftShader clip triangles at the viewport, where a GPU has a guard band. The new corners snap
    /// anew, so edges move, and pixels on a cut are shaded twice. The viewport reaches far beyond the picture.
    ClipsAtViewport,
    /// Lavapipe before Vulkan 1.4 can take seconds to filter one pixel with anisotropy. Filtering is trilinear.
    SlowAnisotropy,
    /// Later lavapipe, when multisampling, shades quads that have wholly failed the depth test, which no GPU does.
    /// Shaders return early from them. Mesa 22 would crash on the `gl_HelperInvocation` that this takes.
    ShadesHiddenQuads,
}

impl Quirk {
    /// Whether a device has it.
    pub fn affects(self, device: &Identity) -> bool {
        let (driver, is_old) = (device.driver.as_str(), device.api_version.starts_with("1.3"));
        match self {
            Self::FragileMixedPasses => driver == "NVIDIA",
            Self::ResolvesWholeTransients => driver == "MoltenVK",
            Self::ClipsAtViewport => driver == "llvmpipe" || driver.starts_with("SwiftShader"),
            Self::SlowAnisotropy => driver == "llvmpipe" && is_old,
            Self::ShadesHiddenQuads => driver == "llvmpipe" && !is_old,
        }
    }
}
