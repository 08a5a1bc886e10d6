//! MLAA and SMAA. Both mark edges, turn the lines that these form into weights, and blend by those.
//!
//! SMAA can be told where in its pixel a picture was sampled. That gives its variants: T2x with `taa2`, S2x on two
//! samples, and 4x with both.

use glam::{UVec2, Vec2};

use super::kernel::Kernel;
use super::recipe::{Bind, Encoding, ImageId, Recipe};
use super::{FilterPlan, areas, resolve};
use crate::shaders::{self, Shader};

/// The least difference in an sRGB channel that makes an edge. SMAA can afford a lower one, since it drops weak edges
/// beside strong ones.
const MLAA_THRESHOLD: f32 = 0.1;
const SMAA_THRESHOLD: f32 = 0.05;

/// The pass that makes the weights.
struct Weigher {
    shader: &'static Shader,
    constants: Vec<u32>,
    /// Its binding 2.
    data: Bind,
}

/// The images that the three passes work in.
#[derive(Clone, Copy)]
struct Workspace {
    source: ImageId,
    edges: ImageId,
    weights: ImageId,
}

impl Workspace {
    fn new(recipe: &mut Recipe, source: ImageId) -> Self {
        let [edges, weights] = ["edges", "weights"].map(|name| recipe.image_like(name, source, Encoding::Bytes));
        Self { source, edges, weights }
    }

    /// Adds the three passes. The result is averaged with `other`, if there is one.
    fn add(self, recipe: &mut Recipe, plan: &FilterPlan, weigher: Weigher, other: Option<ImageId>, target: ImageId) {
        let smaa = plan.mode.smaa;
        let (name, threshold) = if smaa { ("smaa", SMAA_THRESHOLD) } else { ("mlaa", MLAA_THRESHOLD) };
        let [source, edges, weights] = [self.source, self.edges, self.weights].map(Bind::Read);
        let detect = shaders::FILTERS_MORPHOLOGICAL_EDGES_COMP.plain();
        recipe.pass(name, detect, &[smaa.into(), threshold.to_bits()], self.edges, &[source]);
        recipe.pass(name, weigher.shader.plain(), &weigher.constants, self.weights, &[edges, weigher.data]);

        let blend = shaders::FILTERS_MORPHOLOGICAL_BLEND_COMP.select(&[recipe.linear_flag(target)]);
        let constants = [plan.stage_views(), [smaa.into(), other.is_some().into()]].concat();
        recipe.pass(name, blend, &constants, target, &[source, edges, weights, other.map_or(source, Bind::Read)]);
    }
}

pub fn add_mlaa(recipe: &mut Recipe, plan: &FilterPlan, source: ImageId, target: ImageId) {
    let shader = &shaders::FILTERS_MORPHOLOGICAL_MLAA_COMP;
    let weigher = Weigher { shader, constants: Vec::new(), data: Bind::Read(source) };
    Workspace::new(recipe, source).add(recipe, plan, weigher, None, target);
}

pub fn add_smaa(recipe: &mut Recipe, plan: &FilterPlan, source: ImageId, target: ImageId) {
    let weigher = smaa_weigher(recipe, plan, Vec2::ZERO);
    Workspace::new(recipe, source).add(recipe, plan, weigher, None, target);
}

/// Whether SMAA runs on each of two samples, in place of the resolve. They must sit still, alike in every pixel.
pub fn is_per_sample(plan: &FilterPlan) -> bool {
    let is_pair = matches!(&plan.patterns[..], [pattern] if pattern.grid == UVec2::ONE && pattern.samples() == 2);
    plan.mode.smaa && plan.samples == 2 && is_pair && Kernel::of(&plan.mode).is_none()
}

pub fn add_smaa_per_sample(recipe: &mut Recipe, plan: &FilterPlan, target: ImageId) {
    let source = recipe.image_like("one sample's picture", target, Encoding::Bytes);
    let first = recipe.image_like("filtered first sample", target, Encoding::Linear);
    let workspace = Workspace::new(recipe, source);
    for (sample, other, target) in [(0, None, first), (1, Some(first), target)] {
        resolve::add_box(recipe, plan, sample..sample + 1, source);
        let weigher = smaa_weigher(recipe, plan, plan.patterns[0].positions[sample as usize] - 0.5);
        workspace.add(recipe, plan, weigher, other, target);
    }
}

/// For a picture that was sampled `offset` from its pixels' centres, before any jitter.
fn smaa_weigher(recipe: &mut Recipe, plan: &FilterPlan, offset: Vec2) -> Weigher {
    let jitters = if plan.mode.taa2 { vec![plan.picture_jitter(0), plan.picture_jitter(1)] } else { vec![Vec2::ZERO] };
    let constants = vec![jitters.len() as u32];
    let data = recipe.table(move || jitters.into_iter().flat_map(|jitter| areas::tables(offset + jitter)).collect());
    Weigher { shader: &shaders::FILTERS_MORPHOLOGICAL_SMAA_COMP, constants, data }
}
