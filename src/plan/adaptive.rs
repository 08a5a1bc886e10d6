//! What `adaptive` stands for: each kind of aliasing gets the cheapest remedy that measured as good as supersampling.
//!
//! | Aliasing of | Remedy |
//! |---|---|
//! | Geometry | 8 coverage samples where the device has them, shaded once per triangle at the mean of those it covers |
//! | Cut-outs | The alpha test alone is supersampled |
//! | Textures, patterns and highlights | Four taps inside one invocation, only in materials that have such detail |
//! | Normal maps in the distance | Toksvig's filter |
//! | Very bright edges | The tone-aware resolve |

use crate::caps::{Caps, Format};
use crate::mode::{AlphaMode, Base, Mode, Resolve};

/// The ordinary mode that `adaptive` is on a device. Any other mode is returned unchanged.
pub(super) fn expand(mode: &Mode, caps: &Caps) -> Mode {
    if mode.base != Base::Adaptive {
        return mode.clone();
    }
    let format = mode.format.map_or(Format::Rgba16f, Format::from);
    Mode {
        base: Base::Msaa(if (caps.counts(format) & caps.counts(Format::D32)).has(8) { 8 } else { 4 }),
        cutouts: mode.cutouts.or(mode.alpha.is_none().then_some(AlphaMode::Mask)),
        taps: true,
        toksvig: true,
        resolve: mode.resolve.or(Some(Resolve::Tone)),
        ..mode.clone()
    }
}
