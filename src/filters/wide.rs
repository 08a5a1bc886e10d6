//! Resolves that reach into neighbouring pixels. The CPU weighs every sample by its real position, once.

use glam::{IVec2, UVec2};

use super::FilterPlan;
use super::kernel::Kernel;
use super::recipe::{Bind, ImageId, Recipe};
use crate::mode::Pattern;
use crate::shaders::{self, filters_wide_comp as glsl};

/// One sample's part in a pixel, as `shaders/filters/wide.comp` reads it.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Tap {
    offset: IVec2,
    index: u32,
    weight: f32,
    in_main_lobe: u32,
    padding: u32,
}

pub fn add(recipe: &mut Recipe, plan: &FilterPlan, kernel: Kernel, target: ImageId) {
    // Samples that were averaged already stand at the pixel's centre.
    let kept = plan.patterns.first().is_some_and(|pattern| pattern.samples() == plan.samples);
    let patterns = if kept { plan.patterns.clone() } else { vec![Pattern::standard(plan.samples)] };
    let grid = patterns[0].grid;
    let mut lists =
        Vec::from_iter(patterns.iter().flat_map(|pattern| pattern.cells().map(|cell| taps(kernel, pattern, cell))));
    let longest = lists.iter().map(Vec::len).max().unwrap_or_default();
    lists.iter_mut().for_each(|list| list.resize(longest, Tap::default()));

    let shader = shaders::FILTERS_WIDE_COMP.select(&plan.input_flags(recipe, target));
    let constants = glsl::Constants {
        samples: plan.samples,
        tone_map: plan.tone_map,
        taps: longest as u32,
        patterns: patterns.len() as u32,
        grid_width: grid.x,
        grid_height: grid.y,
    };
    let set =
        glsl::Set0 { target: Bind::Write(target), samples: Bind::Samples, taps: recipe.table(move || lists.concat()) };
    recipe.pass("resolve", shader, constants.named(), target, &set.in_order());
}

/// The samples that count for one pixel of the pattern's grid, with weights that add up to 1.
fn taps(kernel: Kernel, pattern: &Pattern, cell: UVec2) -> Vec<Tap> {
    let reach = (kernel.radius + 0.5) as i32;
    let mut taps = Vec::new();
    for offset in (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| IVec2::new(x, y))) {
        let neighbour = (cell.as_ivec2() + offset).rem_euclid(pattern.grid.as_ivec2());
        for (index, &position) in (0..).zip(pattern.at(neighbour.as_uvec2())) {
            let away = offset.as_vec2() + position - 0.5;
            let weight = kernel.weight(away);
            if weight.abs() > 1e-6 {
                taps.push(Tap { offset, index, weight, in_main_lobe: kernel.is_in_main_lobe(away).into(), padding: 0 });
            }
        }
    }
    let total: f32 = taps.iter().map(|tap| tap.weight).sum();
    // A narrow filter can miss every sample, or catch them only in its outer lobes.
    if total < 1e-3 || taps.iter().all(|tap| tap.in_main_lobe == 0) {
        return self::taps(Kernel::BOX, pattern, cell);
    }
    taps.into_iter().map(|tap| Tap { weight: tap.weight / total, ..tap }).collect()
}
