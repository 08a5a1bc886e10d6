//! What `adaptive` stands for.

use super::Drawing;
use crate::caps::{Caps, Format};
use crate::mode::{AlphaMode, Base, Mode, Resolve};

/// The ordinary mode that `adaptive` builds on. Any other mode is returned unchanged.
pub(super) fn expand(mode: &Mode, caps: &Caps) -> Mode {
    if mode.base != Base::Adaptive {
        return mode.clone();
    }
    let format = mode.format.map_or(Format::Rgba16f, Format::from);
    let samples = if (caps.counts(format) & caps.counts(Format::D32)).has(8) { 8 } else { 4 };
    Mode { base: Base::Msaa(samples), toksvig: true, resolve: mode.resolve.or(Some(Resolve::Tone)), ..mode.clone() }
}

/// Adds what the mode language has no option for.
pub(super) fn refine(drawing: &mut Drawing, asked: &Mode) {
    if asked.alpha.is_none() {
        drawing.cutouts = AlphaMode::Mask;
    }
}
