//! The graphics pipelines that a drawing becomes. These functions make no Vulkan calls, so `explain` prints the very
//! values that the renderer builds from.

use ash::vk;

pub use super::kind::{Key, Kind, Stage};
use crate::features::{alpha_to_coverage, coverage_to_color, density_map, mixed_samples, rate_image, sample_locations};
use crate::features::{resolve, sample_mask, sample_shading, shading_rate};
use crate::gpu::{Blend, ColorTarget, DepthTest, Graphics, Spirv, VertexLayout};
use crate::mode::{AlphaMode, Rate, RateVia};
use crate::plan::{Drawing, Job, ListRule, MaskSource, Prepass, Raster, Rates, Role, ShadeAt, Store};
use crate::scene::{Pattern, Shading, Stencil, Vertex};
use crate::shaders::{self, *};

const VERTEX_LAYOUT: VertexLayout = VertexLayout {
    stride: size_of::<Vertex>() as u32,
    attributes: &[
        (vk::Format::R32G32B32_SFLOAT, std::mem::offset_of!(Vertex, position) as u32),
        (vk::Format::R32G32B32_SFLOAT, std::mem::offset_of!(Vertex, normal) as u32),
        (vk::Format::R32G32B32A32_SFLOAT, std::mem::offset_of!(Vertex, tangent) as u32),
        (vk::Format::R32G32B32A32_SFLOAT, std::mem::offset_of!(Vertex, uv) as u32),
        (vk::Format::R32G32B32A32_SFLOAT, std::mem::offset_of!(Vertex, color) as u32),
    ],
};

/// The colour attachments of a stage's pass, in the order of their locations.
pub(super) fn color_roles(drawing: &Drawing, stage: Stage) -> Vec<Role> {
    match (drawing.raster, drawing.prepass, stage) {
        (Raster::Lists(_), ..) => Vec::new(),
        (_, Some(Prepass::Ids), Stage::Prepass) => vec![Role::Ids],
        _ => [Role::Color, Role::Albedo, Role::Normal, Role::Mask]
            .into_iter()
            .filter(|&role| drawing.target(role).is_some())
            .collect(),
    }
}

/// How the driver resolves an attachment at the end of the main pass, and into which other image.
pub fn attachment_resolve(drawing: &Drawing, role: Role) -> Option<(vk::ResolveModeFlags, Option<Role>)> {
    match (role, drawing.store, drawing.depth_resolve) {
        (Role::Color, Store::Pass, _) => Some((vk::ResolveModeFlags::AVERAGE, Some(Role::Resolved))),
        (Role::Color, Store::SingleSampled, _) => Some((vk::ResolveModeFlags::AVERAGE, None)),
        (Role::Depth, Store::SingleSampled, _) => Some((vk::ResolveModeFlags::SAMPLE_ZERO, None)),
        (Role::Depth, _, Some((mode, true))) => Some((resolve::flag(mode), Some(Role::ResolvedDepth))),
        _ => None,
    }
}

/// Whether the vertex shader fetches whole triangles, for fragments that need their corners or number.
pub(super) fn fetches_triangles(drawing: &Drawing) -> bool {
    matches!(drawing.raster, Raster::Lists(_))
        || matches!(drawing.job, Job::Ids | Job::Log)
        || matches!(drawing.masks, Some(MaskSource::Corners | MaskSource::Ids))
        || (drawing.raster == Raster::Layers
            && (drawing.shade_at == ShadeAt::Centroid || drawing.lighting.taps.is_some()))
}

/// Describes one pipeline.
pub fn describe(drawing: &Drawing, key: Key) -> Graphics {
    let this = Specialisation::new(drawing, key);
    let name = format!(
        "{:?} {:?}, {:?}, {}",
        drawing.job,
        key.stage,
        key.kind.shading,
        key.kind.alpha.map_or("opaque".to_owned(), |alpha| alpha.to_string())
    );
    let mut pipeline = Graphics::new(name.to_lowercase(), this.vertex_shader(), this.fragment_shader());
    pipeline.constants = this.constants();
    pipeline.vertex_layout = (!fetches_triangles(drawing)).then_some(VERTEX_LAYOUT);
    let target = |role: Role| Some(ColorTarget { format: drawing.target(role)?.format.vk(), blend: this.blend(role) });
    pipeline.colors = color_roles(drawing, key.stage).into_iter().filter_map(target).collect();
    if let Some(format) = drawing.depth_stencil {
        pipeline.depth_stencil_format = format.vk();
        pipeline.depth = drawing.depth_test.then(|| this.depth_test());
        pipeline.stencil = stencil_test(key.kind.stencil);
    }
    if this.hardware {
        this.apply_features(&mut pipeline);
    }
    pipeline
}

fn stencil_test(stencil: Stencil) -> Option<vk::StencilOpState> {
    let (compare, pass) = match stencil {
        Stencil::Unused => return None,
        Stencil::Toggle => (vk::CompareOp::ALWAYS, vk::StencilOp::INVERT),
        Stencil::Cover => (vk::CompareOp::NOT_EQUAL, vk::StencilOp::ZERO),
    };
    Some(vk::StencilOpState::default().compare_op(compare).pass_op(pass).compare_mask(1).write_mask(1))
}

/// What a drawing's choices come to for one pipeline.
struct Specialisation<'a> {
    drawing: &'a Drawing,
    key: Key,
    hardware: bool,
    enlarged: bool,
    /// The pre-pass has settled this pipeline's coverage, alpha and shader masks included.
    settled: bool,
    /// One of the shaders' `ALPHA_` constants.
    alpha: u32,
    shade_at: ShadeAt,
    taps: bool,
}

impl<'a> Specialisation<'a> {
    fn new(drawing: &'a Drawing, key: Key) -> Self {
        let settled = drawing.prepass.is_some() && key.stage == Stage::Main && !key.kind.is_blended();
        let supersampled = key.kind.alpha == Some(AlphaMode::Supersample) && drawing.samples > 1;
        let by_rate =
            key.kind.alpha == Some(AlphaMode::Test) && drawing.rates.as_ref().is_some_and(Rates::supersamples);
        let alpha = match key.kind.alpha.filter(|_| !settled) {
            None => ALPHA_OPAQUE,
            Some(AlphaMode::Blend | AlphaMode::Unsorted) => ALPHA_BLEND,
            Some(AlphaMode::Coverage) => ALPHA_COVERAGE,
            Some(AlphaMode::Sharp) => ALPHA_SHARP,
            Some(AlphaMode::Mask) if drawing.shade_at != ShadeAt::Sample => ALPHA_LOOP,
            Some(AlphaMode::Test | AlphaMode::Mask | AlphaMode::Supersample) => ALPHA_TEST,
        };
        // Taps go where there is detail within a pixel for them to find, and the rest is shaded at its centroid.
        let refined = drawing.lighting.taps.is_some() && key.stage == Stage::Main;
        let textured = key.kind.textures & 1 == 1 && key.kind.alpha.is_none();
        let taps = refined && (key.kind.glossy || key.kind.pattern != Pattern::None || textured);
        let shade_at = match drawing.shade_at {
            _ if supersampled || by_rate => ShadeAt::Sample,
            _ if refined && !taps && matches!(alpha, ALPHA_OPAQUE | ALPHA_BLEND) => ShadeAt::Centroid,
            shade_at => shade_at,
        };
        let (hardware, enlarged) = (drawing.raster == Raster::Hardware, matches!(drawing.raster, Raster::Lists(_)));
        Self { drawing, key, hardware, enlarged, settled, alpha, shade_at, taps }
    }

    fn to_coverage(&self) -> bool {
        matches!(self.alpha, ALPHA_COVERAGE | ALPHA_SHARP)
    }

    /// A driver's centroid may be any covered point, so beside taps the shader finds the true one itself.
    fn finds_centroid(&self) -> bool {
        self.shade_at == ShadeAt::Centroid && (!self.hardware || self.drawing.lighting.taps.is_some())
    }

    fn has_shader_mask(&self) -> bool {
        self.drawing.shader_mask.is_some() && !self.settled
    }

    /// Whether the shader removes some of a fragment's samples, rather than all or none.
    fn computes_mask(&self) -> bool {
        self.has_shader_mask()
            || self.alpha == ALPHA_LOOP
            || (self.to_coverage() && self.drawing.alpha_pattern.is_some())
    }

    fn stored_mask(&self) -> Option<MaskSource> {
        self.drawing.masks.filter(|_| self.key.stage == Stage::Main && !self.key.kind.is_blended())
    }

    fn native_rate(&self) -> Option<RateVia> {
        self.drawing.rates.as_ref().and_then(|rates| rates.via)
    }

    fn vertex_shader(&self) -> Spirv {
        let primitive_rate =
            self.native_rate().is_some() && self.drawing.rates.as_ref().is_some_and(|rates| rates.primitive.is_some());
        shaders::SURFACE_SURFACE_VERT.select(&[
            ("CORNERS", fetches_triangles(self.drawing)),
            ("ENLARGED", self.enlarged),
            ("MOTION", self.drawing.job == Job::Motion),
            ("NATIVE_PRIMITIVE_RATE", primitive_rate),
        ])
    }

    fn fragment_shader(&self) -> Option<Spirv> {
        let (drawing, job) = (self.drawing, self.drawing.job);
        let writes_mask = self.hardware && self.computes_mask();
        let mut flags = vec![
            ("ENLARGED", self.enlarged),
            ("CORNERS", fetches_triangles(drawing)),
            ("CENTROID", self.hardware && self.shade_at == ShadeAt::Centroid && !self.finds_centroid()),
            ("SAMPLE", self.hardware && self.shade_at == ShadeAt::Sample),
            ("GROUP", self.hardware && matches!(self.shade_at, ShadeAt::Groups(_))),
            ("MASK_OUT", writes_mask && !drawing.overrides_coverage),
            ("OVERRIDE", writes_mask && drawing.overrides_coverage),
        ];
        let decides_coverage = self.alpha != ALPHA_OPAQUE
            || self.computes_mask()
            || (!self.hardware && (self.is_in_grid() || drawing.sample_mask.is_some()));
        let shader = match (self.key.stage, job) {
            (Stage::Prepass, _) if !decides_coverage && drawing.prepass == Some(Prepass::Depth) => return None,
            (Stage::Prepass, _) | (_, Job::Ids | Job::Motion) => {
                flags.push(("MOTION", job == Job::Motion));
                &shaders::SURFACE_DEPTH_FRAG
            }
            (_, Job::Shade | Job::Masks) => {
                flags.extend([
                    ("GBUFFER", drawing.lighting.deferred.is_some()),
                    (
                        "MASK_IN",
                        self.stored_mask() == Some(MaskSource::Input)
                            || (self.hardware && (self.taps || self.finds_centroid())),
                    ),
                    ("POST_DEPTH", self.stored_mask() == Some(MaskSource::PostDepth)),
                    ("COVERAGE_TO_COLOR", self.stored_mask() == Some(MaskSource::Hardware)),
                ]);
                &shaders::SURFACE_SHADE_FRAG
            }
            _ => {
                let writes_depth = !self.settled && !self.key.kind.is_blended();
                let early = !(job == Job::Log || self.enlarged || writes_mask || (decides_coverage && writes_depth));
                let rate = self.native_rate().filter(|_| job != Job::Count);
                flags.extend([
                    ("EARLY_TESTS", early),
                    ("MASK_IN", job == Job::Log && self.hardware),
                    ("RATE_KHR", rate == Some(RateVia::Khr) && job != Job::Log),
                    ("RATE_IMAGE", rate == Some(RateVia::Image)),
                    ("RATE_DENSITY", rate == Some(RateVia::Density)),
                ]);
                &shaders::SURFACE_PROBE_FRAG
            }
        };
        Some(shader.select(&flags))
    }

    fn is_in_grid(&self) -> bool {
        self.drawing.patterns[self.key.phase].is_grid()
    }

    /// In the order of `draw.glsl`.
    fn constants(&self) -> Vec<u32> {
        let (drawing, kind, rates) = (self.drawing, self.key.kind, self.drawing.rates.as_ref());
        let movement = match self.shade_at {
            ShadeAt::Sample => MOVE_NOWHERE,
            _ if rates.is_some_and(|rates| rates.via.is_none()) => MOVE_TO_BLOCK,
            _ if self.finds_centroid() => MOVE_TO_CENTROID,
            _ if self.hardware => MOVE_NOWHERE,
            _ => MOVE_TO_GROUP,
        };
        let forced_rate = match rates {
            Some(rates) if rates.supersamples() && kind.alpha == Some(AlphaMode::Test) => {
                shading_rate::supersampling_code(drawing.samples)
            }
            _ => 0,
        };
        let stored_mask = match self.stored_mask() {
            None => STORE_NO_MASK,
            Some(MaskSource::Ids) => STORE_VISIBLE_IDS,
            Some(_) => STORE_INPUT_MASK,
        };
        // A material that alone is shaded per sample may see more detail than the drawing's own bias allows for.
        let extra_bias = if self.shade_at == drawing.shade_at || self.shade_at == ShadeAt::Centroid {
            0.0
        } else {
            -0.5 * (drawing.samples as f32 / drawing.invocations() as f32).log2()
        };
        let [to_display, tone_map] = drawing.lighting.taps.unwrap_or_default().constants();
        let [directional_lights, local_lights] = drawing.lighting.constants();
        vec![
            drawing.job as u32,
            drawing.samples.min(MAX_SAMPLES),
            (drawing.raster == Raster::Layers).into(),
            self.is_in_grid().into(),
            movement,
            self.alpha,
            drawing.alpha_pattern.is_some().into(),
            drawing.alpha_to_one.into(),
            self.has_shader_mask().into(),
            drawing.overrides_coverage.into(),
            drawing.sample_mask.unwrap_or(!0),
            stored_mask,
            rates.is_some_and(|rates| rates.primitive.is_some() && !rates.supersamples()).into(),
            rates.is_some_and(|rates| rates.tiles.is_some()).into(),
            forced_rate,
            kind.topology,
            if drawing.job == Job::Masks { SHADING_UNLIT } else { kind.shading as u32 },
            kind.pattern as u32,
            kind.textures,
            kind.stencil as u32,
            (drawing.cluster_bytes() > 0).into(),
            drawing.lighting.toksvig.into(),
            (drawing.raster == Raster::Lists(ListRule::Area)).into(),
            (drawing.lighting.mip_bias + extra_bias).to_bits(),
            self.taps.into(),
            kind.glossy.into(),
            to_display,
            tone_map,
            directional_lights,
            local_lights,
            (drawing.skips_hidden_quads && self.hardware).into(),
        ]
    }

    fn blend(&self, role: Role) -> Blend {
        let (drawing, blended) = (self.drawing, self.key.kind.is_blended());
        let modulated = self.hardware && drawing.mixed.as_ref().is_some_and(|mixed| mixed.modulate.is_some());
        // A replay into IDs shows which samples a toggle flipped.
        let toggles = self.key.kind.stencil == Stencil::Toggle && drawing.job != Job::Ids;
        let writes_nothing = self.key.stage == Stage::Prepass || drawing.job.is_probe() || toggles;
        match role {
            Role::Ids => Blend::Replace,
            _ if writes_nothing => Blend::Keep,
            Role::Color if drawing.job != Job::Shade => Blend::Replace,
            Role::Color if drawing.lighting.deferred.is_some() && blended => Blend::Attenuate,
            // Here alpha says how much of the lit surface shows, so alpha-to-coverage must not store its own.
            Role::Color if drawing.lighting.deferred.is_some() && self.to_coverage() => Blend::ReplaceColor,
            Role::Color if blended || modulated => Blend::Over,
            Role::Albedo if self.key.kind.shading == Shading::Unlit => Blend::Keep,
            _ if blended => Blend::Keep,
            _ => Blend::Replace,
        }
    }

    fn depth_test(&self) -> DepthTest {
        let compare = if self.settled { vk::CompareOp::EQUAL } else { vk::CompareOp::LESS_OR_EQUAL };
        DepthTest { compare, write: !self.settled && !self.key.kind.is_blended() }
    }

    /// The state of every feature that the driver does itself.
    fn apply_features(&self, pipeline: &mut Graphics) {
        let drawing = self.drawing;
        pipeline.multisample.samples = drawing.samples;
        if let Some(fraction) = if self.shade_at == ShadeAt::Sample { Some(1.0) } else { drawing.min_shading } {
            sample_shading::apply(pipeline, fraction);
        }
        if drawing.custom_locations {
            sample_locations::apply(pipeline, &drawing.patterns[self.key.phase]);
        }
        if let Some(mask) = drawing.sample_mask {
            sample_mask::apply(pipeline, mask);
        }
        if self.to_coverage() && drawing.alpha_pattern.is_none() {
            alpha_to_coverage::apply(pipeline, drawing.alpha_to_one);
        }
        if self.stored_mask() == Some(MaskSource::Hardware) {
            coverage_to_color::apply(pipeline, pipeline.colors.len() as u32 - 1);
        }
        if let Some(mixed) = &drawing.mixed {
            mixed_samples::apply_counts(pipeline, drawing.colors);
            if mixed.names_reduction {
                mixed_samples::apply_truncation(pipeline);
            }
            if let Some(channels) = mixed.modulate {
                mixed_samples::apply_modulation(pipeline, channels, mixed.table.as_deref());
            }
        }
        if let Some(rates) = &drawing.rates {
            apply_rates(pipeline, rates, rates.viewports[self.key.viewport]);
        }
    }
}

fn apply_rates(pipeline: &mut Graphics, rates: &Rates, rate: Rate) {
    match rates.via {
        None => {}
        Some(RateVia::Khr) if rates.supersamples() => shading_rate::apply_enums(pipeline, rate, rates.combiners),
        Some(RateVia::Khr) => {
            shading_rate::apply(pipeline, rate, rates.combiners);
            if rates.tiles.is_some() {
                pipeline.flags |= shading_rate::ATTACHMENT_PIPELINE_FLAGS;
            }
        }
        Some(RateVia::Image) => {
            let palette = (0..RATE_CODES).map(|tile| rates.combined(rate, Rate::FULL, Rate::from_code(tile)));
            rate_image::apply(pipeline, &Vec::from_iter(palette));
        }
        Some(RateVia::Density) => pipeline.flags |= density_map::PIPELINE_FLAGS,
    }
}
