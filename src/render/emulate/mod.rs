//! What stands in for a driver's features: shifted passes, listed fragments, and rates and masks computed in shaders.
//! It draws through the native [`GeometryPass`], with one more descriptor set and push constants.

mod lists;
pub mod pipelines;

use std::sync::Arc;

use anyhow::Result;
use ash::vk;
use bytemuck::{Pod, Zeroable};
use glam::{UVec2, UVec4, Vec2};

use super::Content;
use super::geometry::{GeometryPass, PreparedPass};
use super::images::Blanks;
use super::rate_tiles::RateTiles;
use crate::gpu::{Binding, Commands, Pipeline, Region};
use crate::mode::{Pattern, Rate};
use crate::plan::{Drawing, PassPlan, Raster, Role, Stage};
use crate::shaders::{self, MAX_SAMPLES, RATE_CODES, RATE_TABLE, emulate_accumulate_comp, emulate_emulation_glsl};
use lists::Lists;

/// `Emulation` in `emulation.glsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Uniform {
    rate_tile: UVec2,
    subpixels: f32,
    padding: u32,
    shaded_with: [UVec4; MAX_SAMPLES as usize],
    rates: [u32; RATE_TABLE as usize],
}

/// `Draw` there.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Push {
    vertices: u64,
    indices: u64,
    shift: Vec2,
    cell: UVec2,
    layer: u32,
    viewport: u32,
    culls: u32,
    unmasked_id: u32,
}

/// What a caller adds to an emulation's draws.
#[derive(Clone, Copy, Default)]
pub(super) struct Extras<'a> {
    /// Set 3, where fragments leave their side effects.
    pub side_effects: &'a [Binding<'a>],
    /// The triangle to draw as if opaque, or 0.
    pub unmasked_id: u32,
}

pub(super) struct Emulation {
    /// For each pattern.
    uniforms: Vec<Uniform>,
    alpha_pattern: Vec<u32>,
    blanks: Blanks,
    /// Adds each shifted pass to the average.
    accumulate: Option<Pipeline>,
    lists: Option<Lists>,
}

impl Emulation {
    pub fn new(content: &Arc<Content>, drawing: &Drawing) -> Result<Self> {
        let device = content.device();
        let accumulated = drawing.average.filter(|_| drawing.raster == Raster::Shifted && drawing.deferred().is_none());
        let accumulate = accumulated.map(|average| {
            let (to_display, tone_map) = average.switches();
            let constants = emulate_accumulate_comp::Constants { to_display, tone_map };
            Pipeline::compute(device, shaders::EMULATE_ACCUMULATE_COMP.plain(), &constants.named())
        });
        let subpixel_bits = device.adapter.core.limits.sub_pixel_precision_bits;
        Ok(Self {
            uniforms: drawing.patterns.iter().map(|pattern| Uniform::new(drawing, pattern, subpixel_bits)).collect(),
            alpha_pattern: drawing.coverage.alpha_pattern.as_ref().map(|pattern| pattern.words()).unwrap_or_default(),
            blanks: Blanks::new(device)?,
            accumulate: accumulate.transpose()?,
            lists: match drawing.raster {
                Raster::Listed(rule) if drawing.output.is_picture() => Some(Lists::new(content, drawing, rule)?),
                _ => None,
            },
        })
    }

    /// Draws an area of the frame.
    pub fn record(&self, commands: &mut Commands, prepared: &PreparedPass, area: Region, extras: Extras) -> Result<()> {
        let GeometryPass { drawing, images, passes, .. } = prepared.geometry;
        if let Some(lists) = &self.lists {
            let extras = Extras { side_effects: &lists.side_effects(images), ..extras };
            let list = |commands: &mut Commands, part| self.render(commands, prepared, (&passes[0], 0, part), extras);
            return lists.record(commands, images, &prepared.uniform, area, list);
        }
        for (pass, layer) in passes.iter().flat_map(|pass| (0..drawing.layers()).map(move |layer| (pass, layer))) {
            for band in area.split(drawing.pixels_per_band()) {
                self.render(commands, prepared, (pass, layer, band), extras)?;
            }
            if let Some(accumulate) = self.accumulate.as_ref().filter(|_| pass.stages.contains(&Stage::Main)) {
                let (pass, average) = (Binding::Texture(&images[Role::Color]), Binding::Image(&images[Role::Resolved]));
                let set = emulate_accumulate_comp::Set0 { pass, average };
                commands.dispatch(accumulate, &set.in_order(), &[layer, drawing.layers()], drawing.size)?;
            }
        }
        Ok(())
    }

    /// One rendering pass. A shifted one draws everything once for each cell of the pattern's grid.
    fn render(
        &self,
        commands: &mut Commands,
        prepared: &PreparedPass,
        (pass, layer, area): (&PassPlan, u32, Region),
        extras: Extras,
    ) -> Result<()> {
        let GeometryPass { drawing, layout, .. } = prepared.geometry;
        let mut sets = vec![self.set(commands, prepared, pass)?];
        if !extras.side_effects.is_empty() {
            sets.push(commands.descriptors(layout, 3, extras.side_effects)?);
        }
        let pattern = &drawing.patterns[prepared.phase];
        let shifts = match drawing.raster {
            Raster::Shifted => pattern.cells().map(|cell| (cell, pattern.at(cell)[layer as usize] - 0.5)).collect(),
            _ => vec![(UVec2::ZERO, Vec2::ZERO)],
        };
        prepared.render(commands, pass, layer, area, &|commands, call| {
            commands.bind_sets(call.pipeline, 2, &sets);
            let (triangles, instances) = (&call.draw.triangles, &call.draw.instances);
            for &(cell, shift) in &shifts {
                let push = Push {
                    vertices: call.vertices.address(),
                    indices: call.indices.address(),
                    shift,
                    cell,
                    layer: layer % MAX_SAMPLES,
                    viewport: call.viewport as u32,
                    culls: call.culls.into(),
                    unmasked_id: extras.unmasked_id,
                };
                commands.push(call.pipeline, &push);
                if drawing.is_listed() {
                    // The vertex shader culls, and draws a rectangle round each triangle that is left.
                    commands.cull(vk::CullModeFlags::NONE, vk::FrontFace::COUNTER_CLOCKWISE);
                    commands.draw(6 * triangles.start..6 * triangles.end, instances.clone());
                } else if drawing.needs_corners() {
                    commands.draw(3 * triangles.start..3 * triangles.end, instances.clone());
                } else {
                    call.draw_indexed(commands);
                }
            }
        })
    }

    fn set(&self, commands: &mut Commands, prepared: &PreparedPass, pass: &PassPlan) -> Result<vk::DescriptorSet> {
        let PreparedPass { geometry, phase, .. } = *prepared;
        let finished_ids = geometry.images.find(Role::Ids).filter(|_| pass.stages == [Stage::Main]);
        let ids = |multisampled: bool| {
            let ids = finished_ids.filter(|ids| (ids.desc().samples > 1) == multisampled);
            Binding::Texture(ids.unwrap_or(self.blanks.like(multisampled)))
        };
        let tiles = geometry.rate_tiles.as_ref().and_then(RateTiles::for_shaders);
        let set = emulate_emulation_glsl::Set2 {
            emulation: Binding::Uniform(&commands.upload(&[self.uniforms[phase]])?),
            alpha_pattern: Binding::Input(&commands.upload(&self.alpha_pattern)?),
            multisampled_ids: ids(true),
            layered_ids: ids(false),
            rate_tiles: Binding::Texture(tiles.unwrap_or(&self.blanks.rate_tiles)),
        };
        commands.descriptors(&geometry.layout, 2, &set.in_order())
    }
}

impl Uniform {
    fn new(drawing: &Drawing, pattern: &Pattern, subpixel_bits: u32) -> Self {
        // Past 8 bits, snapped coordinates would no longer be exact in a float.
        let mut uniform = Self { subpixels: (1 << subpixel_bits.min(8)) as f32, ..Self::zeroed() };
        if drawing.raster == Raster::Shifted {
            uniform
                .shaded_with
                .iter_mut()
                .zip(drawing.shading_groups(pattern))
                .for_each(|(entry, group)| entry.x = group);
        }
        if let Some(rates) = &drawing.rates {
            uniform.rate_tile = rates.tile;
            let codes = || (0..RATE_CODES).map(Rate::from_code);
            let combined = rates.viewports.iter().flat_map(|&pipeline| {
                codes().flat_map(move |primitive| codes().map(move |tile| rates.combined(pipeline, primitive, tile)))
            });
            uniform.rates.iter_mut().zip(combined).for_each(|(entry, rate)| *entry = rate.code());
        }
        uniform
    }
}
