//! Faults that prove that a check can fail. Each changes what the driver is given, never what is expected of it.

use glam::IVec2;

use super::experiment::{Between, Draw, Experiment, Probe, Resolve, Tiles};
use crate::mode::{Combiner, DepthResolve, Rate};

/// What a broken driver might do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// Samples are a sixteenth of a pixel off.
    Shifted,
    /// Every other triangle is, which opens cracks and overlaps.
    Cracked,
    /// Each draw's first triangle is missing.
    LostTriangle,
    /// Sample 0 is never written.
    LostSample,
    /// Custom locations are ignored.
    StandardLocations,
    /// Locations set by a command are ignored in favour of the pipeline's.
    BakedLocations,
    /// The first draw's locations stay for the whole pass.
    StaleLocations,
    /// A layout transition wipes depth.
    LostDepth,
    /// A pixel's samples all get one depth.
    PixelDepth,
    /// Every stencil test passes.
    NoStencilTest,
    /// `pSampleMask` is ignored.
    NoStaticMask,
    /// The shader's mask is ignored.
    NoShaderMask,
    /// An overriding mask is ANDed like any other.
    NoOverride,
    /// The input mask is taken before the depth test.
    PreDepthMask,
    /// Inputs are evaluated at the pixel's centre.
    AtCentre,
    /// Sample shading is ignored.
    NoSampleShading,
    /// Alpha-to-coverage is ignored.
    NoAlphaToCoverage,
    /// Alpha-to-one is ignored.
    NoAlphaToOne,
    /// Coverage-to-colour is ignored.
    NoCoverageToColor,
    /// Coverage is merged where it should be truncated.
    Merged,
    /// Modulation is ignored.
    NoModulation,
    /// A modulation table is ignored.
    NoTable,
    /// Every source's shading rate is ignored.
    FullRate,
    /// KEEP acts as REPLACE, and the other combiners as KEEP.
    WrongCombiner,
    /// Depth and stencil resolve to sample 0, whatever the mode.
    ResolvedToZero,
}

impl Fault {
    /// Spoils an experiment, which stays valid Vulkan.
    pub fn spoil(self, experiment: &mut Experiment) {
        match self {
            Self::LostDepth => experiment.between = Between::ClearDepth,
            Self::ResolvedToZero => experiment.resolve = Some(Resolve::DepthStencil(DepthResolve::Zero)),
            Self::StaleLocations => {
                let first = experiment.draws[0].locations.clone();
                experiment.draws.iter_mut().for_each(|draw| draw.locations.clone_from(&first));
            }
            Self::FullRate => {
                if let Some(Tiles::Palette(rates)) = &mut experiment.tiles {
                    rates.fill(Rate::FULL);
                }
            }
            _ => {}
        }
        experiment.draws.iter_mut().for_each(|draw| self.spoil_draw(draw));
    }

    fn spoil_draw(self, draw: &mut Draw) {
        let mut shift = |stride: usize| {
            let corners = draw.triangles.iter_mut().step_by(stride).flat_map(|triangle| &mut triangle.corners);
            corners.for_each(|corner| *corner += IVec2::X);
        };
        match self {
            Self::Shifted => shift(1),
            Self::Cracked => shift(2),
            Self::LostTriangle => draw.triangles[0].corners = [IVec2::ZERO; 3],
            Self::LostSample => draw.static_mask &= !1,
            Self::StandardLocations => draw.locations = None,
            Self::BakedLocations => {
                draw.dynamic_locations = false;
                draw.locations = draw.locations.as_ref().map(super::pipeline::decoy);
            }
            Self::PixelDepth => draw.probe = Probe::PixelDepth,
            Self::NoStencilTest => draw.stencil = None,
            Self::NoStaticMask => draw.static_mask = !0,
            Self::NoShaderMask => draw.probe = Probe::Paint,
            Self::NoOverride => draw.probe = Probe::Mask,
            Self::PreDepthMask if draw.probe == Probe::PostDepth => draw.probe = Probe::InputMask,
            Self::AtCentre if draw.probe >= Probe::SampleInput => draw.probe = Probe::SampleAtCentre,
            Self::AtCentre => draw.probe = Probe::Centre,
            Self::NoSampleShading => draw.min_shading = None,
            Self::NoAlphaToCoverage => draw.alpha_to_coverage = false,
            Self::NoAlphaToOne => draw.alpha_to_one = false,
            Self::NoCoverageToColor => draw.coverage_to_color = false,
            Self::Merged => draw.truncate = false,
            Self::NoModulation => draw.modulation = None,
            Self::NoTable => draw.modulation.iter_mut().for_each(|(_, table)| *table = None),
            Self::FullRate => draw.rate = None,
            Self::WrongCombiner => {
                if let Some((_, combiners)) = &mut draw.rate {
                    let both_keep = *combiners == [Combiner::Keep; 2];
                    *combiners = [if both_keep { Combiner::Replace } else { Combiner::Keep }, Combiner::Keep];
                }
            }
            _ => {}
        }
    }
}
