//! Which meshes can share a pipeline.

use crate::mode::AlphaMode;
use crate::plan::{Drawing, Job};
use crate::scene::{Alpha, Material, Pattern, Shading, Stencil, Topology};

/// The roughness under which a highlight can fall between pixels.
const GLOSSY_BELOW: f32 = 0.5;

/// All that a pipeline depends on in a mesh and its material. Shaders are specialised on it, so that a plain material
/// does not pay for what an elaborate one needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kind {
    /// How its alpha is used, or `None` if it is opaque.
    pub alpha: Option<AlphaMode>,
    pub(super) shading: Shading,
    pub(super) pattern: Pattern,
    pub(super) textures: u32,
    pub(super) stencil: Stencil,
    pub(super) topology: u32,
    /// Its highlights can be smaller than a pixel. Only taps care.
    pub(super) glossy: bool,
}

impl Kind {
    /// The kind of a mesh in a drawing.
    pub fn new(drawing: &Drawing, material: &Material, topology: Topology) -> Self {
        let mut textures = (0..).zip(material.textures()).map(|(slot, usage)| u32::from(usage.is_some()) << slot).sum();
        if topology != Topology::Triangles {
            // Their tangents hold other things, so they cannot have a normal map.
            textures &= !0b100;
        }
        Self {
            alpha: match material.alpha {
                Alpha::Opaque => None,
                Alpha::Mask(_) => Some(drawing.cutouts),
                Alpha::Blend => Some(drawing.blended),
            },
            shading: material.shading,
            pattern: material.pattern,
            textures,
            stencil: if drawing.stencil_test { material.stencil } else { Stencil::Unused },
            topology: topology as u32,
            glossy: drawing.lighting.taps.is_some()
                && material.shading == Shading::Standard
                && (material.roughness < GLOSSY_BELOW || textures & 0b110 != 0),
        }
    }

    /// Whether it is blended over what lies behind, and so writes no depth.
    pub fn is_blended(&self) -> bool {
        matches!(self.alpha, Some(AlphaMode::Blend | AlphaMode::Unsorted))
    }

    /// Without what a stage does not read, so that more meshes share a pipeline.
    pub(super) fn reduced_for(self, drawing: &Drawing, stage: Stage) -> Self {
        if stage == Stage::Main && drawing.job == Job::Shade {
            return self;
        }
        let keeps_shading = stage == Stage::Main && matches!(drawing.job, Job::Lights | Job::Wasted);
        let shading = if keeps_shading { self.shading } else { Shading::Unlit };
        Self {
            shading,
            pattern: Pattern::None,
            glossy: false,
            textures: self.textures & u32::from(self.alpha.is_some()),
            ..self
        }
    }
}

/// Which trip over the geometry a pipeline is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    /// Depth, and perhaps triangle IDs.
    Prepass,
    /// The drawing's job.
    Main,
}

/// One of a drawing's pipelines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    /// For which meshes.
    pub kind: Kind,
    /// For which trip.
    pub stage: Stage,
    /// For which of the drawing's patterns.
    pub phase: usize,
    /// For which of its rates' viewports.
    pub viewport: usize,
}
