//! Resolves that reach into neighbouring pixels. The CPU weighs every sample by its real position, once.

use glam::{IVec2, UVec2};

use super::FilterPlan;
use super::kernel::Kernel;
use super::recipe::{Bind, ImageId, Recipe};
use crate::mode::Pattern;
use crate::shaders;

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
    let cells = (0..grid.y).flat_map(|y| (0..grid.x).map(move |x| UVec2::new(x, y)));
    let mut lists = Vec::new();
    for pattern in &patterns {
        lists.extend(cells.clone().map(|cell| taps(kernel, pattern, cell)));
    }
    let longest = lists.iter().map(Vec::len).max().unwrap_or_default();
    lists.iter_mut().for_each(|list| list.resize(longest, Tap::default()));

    let shader = shaders::FILTERS_WIDE_COMP.select(&plan.input_flags(recipe, target));
    let constants = [plan.samples, plan.tone_map.into(), longest as u32, patterns.len() as u32, grid.x, grid.y];
    let table = recipe.table(move || lists.concat());
    recipe.pass("resolve", shader, &constants, target, &[Bind::Samples, table]);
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
