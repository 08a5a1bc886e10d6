//! MLAA and SMAA. Both mark edges, turn the lines that these form into weights, and blend by those.
//!
//! SMAA can be told where in its pixel a picture was sampled. That gives its variants: T2x with `taa2`, S2x on two
//! samples, and 4x with both.

use glam::Vec2;

use super::recipe::{Bind, Encoding, ImageId, Recipe};
use super::{FilterPlan, areas, resolve};
use crate::mode::Resolve;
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

    /// Adds the three passes. `earlier` is the mean of the samples filtered before, and their number.
    fn add(self, recipe: &mut Recipe, plan: &FilterPlan, weigher: Weigher, earlier: (ImageId, u32), target: ImageId) {
        let smaa = plan.mode.smaa;
        let (name, threshold) = if smaa { ("smaa", SMAA_THRESHOLD) } else { ("mlaa", MLAA_THRESHOLD) };
        let [source, edges, weights] = [self.source, self.edges, self.weights].map(Bind::Read);
        let detect = shaders::FILTERS_MORPHOLOGICAL_EDGES_COMP.plain();
        recipe.pass(name, detect, &[smaa.into(), threshold.to_bits()], self.edges, &[source]);
        recipe.pass(name, weigher.shader.plain(), &weigher.constants, self.weights, &[edges, weigher.data]);

        let blend = shaders::FILTERS_MORPHOLOGICAL_BLEND_COMP.select(&[recipe.linear_flag(target)]);
        let constants = [plan.stage_views(), [smaa.into(), earlier.1]].concat();
        recipe.pass(name, blend, &constants, target, &[source, edges, weights, Bind::Read(earlier.0)]);
    }
}

pub fn add_mlaa(recipe: &mut Recipe, plan: &FilterPlan, source: ImageId, target: ImageId) {
    let shader = &shaders::FILTERS_MORPHOLOGICAL_MLAA_COMP;
    let weigher = Weigher { shader, constants: Vec::new(), data: Bind::Read(source) };
    Workspace::new(recipe, source).add(recipe, plan, weigher, (source, 0), target);
}

pub fn add_smaa(recipe: &mut Recipe, plan: &FilterPlan, source: ImageId, target: ImageId) {
    let weigher = smaa_weigher(recipe, plan, Vec2::ZERO);
    Workspace::new(recipe, source).add(recipe, plan, weigher, (source, 0), target);
}

/// Whether SMAA runs on each sample, in place of the resolve: always for two, and for more if `resolve=tone` asks for
/// work per sample. The samples must sit still, alike in every pixel.
pub fn is_per_sample(plan: &FilterPlan) -> bool {
    let is_regular = matches!(&plan.patterns[..], [only] if only.positions.len() == plan.samples as usize);
    let mode = &plan.mode;
    let is_plain_pair = mode.base.samples() == 2 && mode.resolve.is_none_or(|resolve| resolve == Resolve::Box);
    let is_wanted = mode.smaa && (is_plain_pair || plan.tone_maps_first());
    is_wanted && plan.samples > 1 && is_regular && mode.width.is_none() && !mode.fragment_mask
}

pub fn add_smaa_per_sample(recipe: &mut Recipe, plan: &FilterPlan, target: ImageId) {
    let source = recipe.image_like("one sample's picture", target, Encoding::Bytes);
    let workspace = Workspace::new(recipe, source);
    let mean = |_| recipe.image_like("mean of filtered samples", target, Encoding::Linear);
    let means = Vec::from_iter((1..plan.samples).take(2).map(mean));
    let mut earlier = source;
    for (sample, &position) in (0..).zip(&plan.patterns[0].positions) {
        let mean = if sample + 1 == plan.samples { target } else { means[sample as usize % 2] };
        resolve::add_box(recipe, plan, sample..sample + 1, source);
        let weigher = smaa_weigher(recipe, plan, position - 0.5);
        workspace.add(recipe, plan, weigher, (earlier, sample), mean);
        earlier = mean;
    }
}

/// For a picture that was sampled `offset` from its pixels' centres, before any jitter.
fn smaa_weigher(recipe: &mut Recipe, plan: &FilterPlan, offset: Vec2) -> Weigher {
    let jitters = if plan.mode.taa2 { vec![plan.picture_jitter(0), plan.picture_jitter(1)] } else { vec![Vec2::ZERO] };
    let constants = vec![jitters.len() as u32];
    let data = recipe.table(move || jitters.into_iter().flat_map(|jitter| areas::tables(offset + jitter)).collect());
    Weigher { shader: &shaders::FILTERS_MORPHOLOGICAL_SMAA_COMP, constants, data }
}
