//! Which meshes can share a pipeline, and what a drawing's choices come to for each.

use std::collections::HashSet;

use ash::vk::CompareOp;

use super::{Drawing, ImagePlan, Output, Probe, Rates, Role, ShadeAt, ShaderMask, Test};
use crate::features::shading_rate;
use crate::gpu::{Blend, ColorTarget, DepthTest};
use crate::mode::AlphaMode;
use crate::scene::{Alpha, Material, Pattern, Shading, Stencil, Topology};
use crate::shaders;

/// The roughness under which a highlight can fall between pixels.
const GLOSSY_BELOW: f32 = 0.5;

/// All that a pipeline depends on in a mesh and its material. Shaders are specialised on it, so that a plain material
/// does not pay for what an elaborate one needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MaterialKind {
    /// How its alpha is used, or `None` if it is opaque.
    pub alpha: Option<AlphaMode>,
    /// Its BRDF.
    pub shading: Shading,
    /// Its procedural pattern.
    pub pattern: Pattern,
    /// One bit for each texture that it has.
    pub textures: u32,
    /// What it does with the stencil.
    pub stencil: Stencil,
    /// The mesh's.
    pub topology: Topology,
    /// Its highlights can be smaller than a pixel. Only taps care.
    pub glossy: bool,
}

impl MaterialKind {
    /// The kind of a mesh in a drawing.
    pub fn new(drawing: &Drawing, material: &Material, topology: Topology) -> Self {
        let mut textures = (0..).zip(material.textures()).map(|(slot, usage)| u32::from(usage.is_some()) << slot).sum();
        if topology != Topology::Triangles {
            // Their tangents hold other things, so they cannot have a normal map.
            textures &= !(1 << shaders::NORMAL_MAP);
        }
        Self {
            alpha: match material.alpha {
                Alpha::Opaque => None,
                Alpha::Mask(_) => Some(drawing.coverage.cutouts),
                Alpha::Blend => Some(drawing.coverage.blended),
            },
            shading: material.shading,
            pattern: material.pattern,
            textures,
            stencil: if drawing.test == Test::Stencil { material.stencil } else { Stencil::Unused },
            topology,
            glossy: matches!(drawing.output, Output::Taps(_))
                && material.shading == Shading::Standard
                && (material.roughness < GLOSSY_BELOW
                    || textures & (1 << shaders::METALLIC_ROUGHNESS_MAP | 1 << shaders::NORMAL_MAP) != 0),
        }
    }

    /// Whether it is blended over what lies behind, and so writes no depth.
    pub fn is_blended(&self) -> bool {
        matches!(self.alpha, Some(AlphaMode::Blend | AlphaMode::Unsorted))
    }

    /// Without what a stage does not read, so that more meshes share a pipeline.
    pub fn reduced_for(self, drawing: &Drawing, stage: Stage) -> Self {
        if stage == Stage::Main && drawing.output.is_picture() {
            return self;
        }
        let shading = if stage == Stage::Main && drawing.uses_lights() { self.shading } else { Shading::Unlit };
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
    /// The drawing's output.
    Main,
}

/// One of a drawing's pipelines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PipelineKey {
    /// For which meshes.
    pub kind: MaterialKind,
    /// For which trip.
    pub stage: Stage,
    /// For which of the drawing's patterns.
    pub phase: usize,
    /// For which of its rates' viewports.
    pub viewport: usize,
}

/// What a shader does with alpha; see `shaders/material/alpha.glsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
#[expect(missing_docs, reason = "as in `AlphaMode`")]
pub enum AlphaUse {
    Opaque = shaders::ALPHA_OPAQUE,
    Test = shaders::ALPHA_TEST,
    Blend = shaders::ALPHA_BLEND,
    Coverage = shaders::ALPHA_COVERAGE,
    Sharp = shaders::ALPHA_SHARP,
    EachSample = shaders::ALPHA_EACH_SAMPLE,
}

/// What one pipeline does.
#[derive(Clone, Debug)]
pub struct PipelinePlan {
    /// Which it is.
    pub key: PipelineKey,
    /// What its shader does with alpha.
    pub alpha: AlphaUse,
    /// The mask that its shader writes, unless a pre-pass has.
    pub shader_mask: Option<ShaderMask>,
    /// Where it shades.
    pub shade_at: ShadeAt,
    /// Whether it shades four points from there.
    pub taps: bool,
    /// Whether it stores the drawing's mask.
    pub stores_mask: bool,
    /// Added to every texture's mip level.
    pub mip_bias: f32,
    /// The code of its primitives' rate, or `RATE_UNDECIDED`.
    pub primitive_rate: u32,
    /// Its depth test.
    pub depth: Option<DepthTest>,
    /// How it writes each colour attachment.
    pub colors: Vec<ColorTarget>,
}

impl PipelinePlan {
    /// Whether its alpha becomes coverage.
    pub fn alpha_to_coverage(&self) -> bool {
        matches!(self.alpha, AlphaUse::Coverage | AlphaUse::Sharp)
    }

    /// Whether its shader can remove samples.
    pub fn decides_coverage(&self) -> bool {
        self.alpha != AlphaUse::Opaque || self.shader_mask.is_some()
    }
}

impl Drawing {
    /// Every pipeline that some meshes need. What is blended has no part in a pre-pass or in motion vectors.
    pub fn pipeline_keys(&self, kinds: &[MaterialKind]) -> HashSet<PipelineKey> {
        let viewports = self.rates.as_ref().map_or(1, |rates| rates.viewports.len());
        let mut keys = HashSet::new();
        for kind in HashSet::<&MaterialKind>::from_iter(kinds) {
            let prepass = (self.has_prepass() && !kind.is_blended()).then_some(Stage::Prepass);
            let main = (self.output != Output::Motion || !kind.is_blended()).then_some(Stage::Main);
            for (stage, phase) in prepass
                .into_iter()
                .chain(main)
                .flat_map(|stage| (0..self.patterns.len()).map(move |phase| (stage, phase)))
            {
                let kind = kind.reduced_for(self, stage);
                keys.extend((0..viewports).map(|viewport| PipelineKey { kind, stage, phase, viewport }));
            }
        }
        keys
    }

    /// What one of them does.
    pub fn pipeline(&self, key: PipelineKey) -> PipelinePlan {
        let (kind, is_main) = (key.kind, key.stage == Stage::Main);
        // The pre-pass has settled which samples show. Only alpha is tested again, since a decal's clear parts are
        // at the same depth as its wall.
        let settled = self.has_prepass() && is_main && !kind.is_blended();
        let alpha = match kind.alpha {
            None => AlphaUse::Opaque,
            Some(AlphaMode::Blend | AlphaMode::Unsorted) => AlphaUse::Blend,
            Some(AlphaMode::Coverage) => AlphaUse::Coverage,
            Some(AlphaMode::Sharp) => AlphaUse::Sharp,
            Some(AlphaMode::Mask) if self.shade_at != ShadeAt::Sample => AlphaUse::EachSample,
            Some(AlphaMode::Test | AlphaMode::Mask | AlphaMode::Supersample) => AlphaUse::Test,
        };
        let by_rate = kind.alpha == Some(AlphaMode::Test) && self.rates.as_ref().is_some_and(Rates::supersamples);
        let supersampled = by_rate || (kind.alpha == Some(AlphaMode::Supersample) && self.samples() > 1);
        // Taps go where there is detail within a pixel for them to find.
        let refined = matches!(self.output, Output::Taps(_)) && is_main;
        let textured = kind.textures & 1 << shaders::BASE_MAP != 0 && kind.alpha.is_none();
        let taps = refined && (kind.glossy || kind.pattern != Pattern::None || textured);
        // A material that alone is shaded per sample may see more detail than the drawing's own bias allows for.
        let more_invocations = if supersampled { self.samples() as f32 / self.invocations() as f32 } else { 1.0 };
        let shades = self.output.is_picture() || self.output == Output::Masks;
        let compare = if settled { CompareOp::EQUAL } else { CompareOp::GREATER_OR_EQUAL };
        let color =
            |image: &ImagePlan| ColorTarget { format: image.format.vk(), blend: self.blend(key, alpha, image.role) };
        PipelinePlan {
            key,
            alpha,
            shader_mask: self.coverage.shader_mask.filter(|_| !settled),
            shade_at: match self.shade_at {
                _ if supersampled => ShadeAt::Sample,
                _ if refined && !taps && matches!(alpha, AlphaUse::Opaque | AlphaUse::Blend) => ShadeAt::CoveredMean,
                shade_at => shade_at,
            },
            taps,
            stores_mask: self.coverage.stored.is_some() && shades && is_main && !kind.is_blended(),
            mip_bias: self.lighting.mip_bias - 0.5 * more_invocations.log2(),
            primitive_rate: match &self.rates {
                _ if by_rate => shading_rate::supersampling_code(self.samples()),
                Some(rates) if rates.primitive.is_some() && !rates.supersamples() => shaders::RATE_UNDECIDED,
                _ => 0,
            },
            depth: self.has_depth().then_some(DepthTest { compare, write: !settled && !kind.is_blended() }),
            colors: self.color_attachments(key.stage).map(color).collect(),
        }
    }

    fn blend(&self, PipelineKey { kind, stage, .. }: PipelineKey, alpha: AlphaUse, role: Role) -> Blend {
        let (blended, deferred) = (kind.is_blended(), self.deferred().is_some());
        // A replay into IDs shows which samples a toggle flipped.
        let toggles = kind.stencil == Stencil::Toggle && self.output != Output::Ids;
        match role {
            Role::Ids => Blend::Replace,
            _ if stage == Stage::Prepass || matches!(self.output, Output::Probe(_)) || toggles => Blend::Keep,
            Role::Color if !self.output.is_picture() => Blend::Replace,
            Role::Color if deferred && blended => Blend::Attenuate,
            // Here alpha says how much of the lit surface shows, so alpha-to-coverage must not store its own.
            Role::Color if deferred && matches!(alpha, AlphaUse::Coverage | AlphaUse::Sharp) => Blend::ReplaceColor,
            Role::Color if blended || self.modulation().is_some() => Blend::Over,
            Role::Albedo if kind.shading == Shading::Unlit => Blend::Keep,
            _ if blended => Blend::Keep,
            _ => Blend::Replace,
        }
    }

    /// Whether shaders need more than the driver's own features give them. If not, they are those of `shaders/native`.
    pub fn needs_emulation(&self) -> bool {
        let emulates_rate = self.rates.is_some() && self.driver().rates.is_none();
        !self.is_native()
            || emulates_rate
            || self.coverage.alpha_pattern.is_some()
            || self.needs_corners()
            || matches!(self.output, Output::Probe(_))
    }

    /// Whether fragments need their triangle's corners or number.
    pub fn needs_corners(&self) -> bool {
        let computes_coverage = self.coverage.stored.is_some()
            || self.shade_at == ShadeAt::CoveredMean
            || matches!(self.output, Output::Taps(_));
        self.is_listed()
            || self.gathers_ids()
            || matches!(self.output, Output::Ids | Output::Probe(Probe::Log))
            || (!self.is_native() && computes_coverage)
    }
}
