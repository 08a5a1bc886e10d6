//! MLAA and SMAA. Both mark edges, turn the lines that these form into weights, and blend by those.
//!
//! SMAA can be told where in its pixel a picture was sampled. That gives its variants: T2x with `taa2`, S2x on two
//! samples, and 4x with both.

use glam::Vec2;

use super::recipe::{Bind, Encoding, ImageId, Recipe};
use super::{FilterPlan, areas, resolve};
use crate::mode::{Resolve, View};
use crate::shaders::{self, filters_morphological_blend_comp as blend, filters_morphological_edges_comp as edges};
use crate::shaders::{filters_morphological_mlaa_comp as mlaa, filters_morphological_smaa_comp as smaa};

/// The least difference in an sRGB channel that makes an edge. SMAA can afford a lower one, since it drops weak edges
/// beside strong ones.
const MLAA_THRESHOLD: f32 = 0.1;
const SMAA_THRESHOLD: f32 = 0.05;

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

    /// Adds the three passes, for a picture that was sampled `offset` from its pixels' centres before any jitter.
    /// `earlier` is the mean of the samples filtered before, and their number.
    fn add(self, recipe: &mut Recipe, plan: &FilterPlan, offset: Vec2, earlier: (ImageId, u32), target: ImageId) {
        let smaa = plan.mode.smaa;
        let (name, threshold) = if smaa { ("smaa", SMAA_THRESHOLD) } else { ("mlaa", MLAA_THRESHOLD) };
        let [source, edges, weights] = [self.source, self.edges, self.weights].map(Bind::Read);
        let constants = edges::Constants { adapt_to_contrast: smaa, threshold }.named();
        let set = edges::Set0 { edges: Bind::Write(self.edges), source }.in_order();
        recipe.pass(name, shaders::FILTERS_MORPHOLOGICAL_EDGES_COMP.plain(), constants, self.edges, &set);

        if smaa {
            let jitters =
                if plan.mode.taa2 { vec![plan.picture_jitter(0), plan.picture_jitter(1)] } else { vec![Vec2::ZERO] };
            let constants = smaa::Constants { phases: jitters.len() as u32 }.named();
            let tables =
                recipe.table(move || jitters.into_iter().flat_map(|jitter| areas::tables(offset + jitter)).collect());
            let set = smaa::Set0 { weights: Bind::Write(self.weights), edges, tables }.in_order();
            recipe.pass(name, shaders::FILTERS_MORPHOLOGICAL_SMAA_COMP.plain(), constants, self.weights, &set);
        } else {
            let set = mlaa::Set0 { weights: Bind::Write(self.weights), edges, source }.in_order();
            recipe.pass(name, shaders::FILTERS_MORPHOLOGICAL_MLAA_COMP.plain(), Vec::new(), self.weights, &set);
        }

        let shader = shaders::FILTERS_MORPHOLOGICAL_BLEND_COMP.select(&[recipe.linear_flag(target)]);
        let (show_edges, show_weights) = (plan.view == View::FilterEdges, plan.view == View::FilterWeights);
        let constants = blend::Constants { show_edges, show_weights, one_axis: smaa, earlier_samples: earlier.1 };
        let set =
            blend::Set0 { target: Bind::Write(target), source, edges, weights, earlier_mean: Bind::Read(earlier.0) };
        recipe.pass(name, shader, constants.named(), target, &set.in_order());
    }
}

/// Adds whichever of the two the mode names.
pub fn add(recipe: &mut Recipe, plan: &FilterPlan, source: ImageId, target: ImageId) {
    Workspace::new(recipe, source).add(recipe, plan, Vec2::ZERO, (source, 0), target);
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
        workspace.add(recipe, plan, position - 0.5, (earlier, sample), mean);
        earlier = mean;
    }
}
