//! The fragments of one pixel.
//!
//! A log of invocations says what each covered. No shader can see the depth test's result on every driver, so the
//! fragments are then drawn again as IDs, one more each time, and the samples that the newest one took are read back.

use std::collections::BTreeMap;

use anyhow::Result;
use glam::{UVec2, Vec2};
use serde::Serialize;

use super::gather::Gatherer;
use super::{Sample, inspection};
use crate::gpu::{Commands, Region};
use crate::mode::Base;
use crate::plan::{Drawing, LateMask, MaterialKind, Raster, ShadeAt};
use crate::render::{LoggedFragment, Renderer, Triangle};
use crate::scene::Stencil;

/// Replaying takes time in the square of this.
pub(super) const MOST_REPLAYED: usize = 64;

/// How a triangle meets what was drawn before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Surface {
    /// It replaces it.
    Opaque,
    /// It replaces it where its alpha allows.
    CutOut,
    /// It blends over it, and writes no depth.
    Blended,
    /// It flips the stencil, and writes no colour.
    StencilToggle,
    /// It replaces it where the stencil is set.
    StencilCover,
}

/// One run of the fragment shader.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Invocation {
    /// The samples that share its result.
    pub samples: u32,
    /// Where it was shaded, from the rendered pixel's top left. A driver does not say where its centroid is.
    pub shaded_at: Option<Vec2>,
    /// The alpha that it wrote.
    pub alpha: f32,
}

/// What one triangle did in one pixel. Bit `i` of a mask is the [`Sample`] whose `bit` is `i`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Fragment {
    /// The triangle's place in the frame's drawing order, from 1; as in [`Edge::id`](super::Edge::id).
    pub id: u32,
    /// An index into the scene's instances.
    pub instance: u32,
    /// The triangle's place in that instance's drawing order.
    pub triangle: u32,
    /// How it is drawn.
    pub surface: Surface,
    /// The exact share of the pixel that the triangle covers.
    pub area: f32,
    /// The depth of its plane at the pixel's centre, as in [`Sample::depth`].
    pub depth: f32,
    /// The samples inside the triangle that the static mask allows.
    pub coverage: u32,
    /// What its shader finds in `gl_SampleMaskIn`, over all its invocations.
    pub input_mask: u32,
    /// The samples that pass the depth and stencil tests; `None` if there were too many fragments to replay it.
    pub after_depth: Option<u32>,
    /// The samples that the shader keeps, by its mask or by not discarding.
    pub after_shader: u32,
    /// The samples that it writes, after alpha-to-coverage too; `None` likewise.
    pub written: Option<u32>,
    /// Those that still show it at the end of the frame.
    pub visible: u32,
    /// The mask that the mode stored with those, such as coverage-to-colour's.
    pub stored_mask: Option<u32>,
    /// The block of pixels that shares its shading.
    pub rate: UVec2,
    /// Its invocations.
    pub invocations: Vec<Invocation>,
}

pub(super) struct Found {
    pub listed: Vec<Fragment>,
    pub count: usize,
    pub missed: usize,
    pub invocations: usize,
    /// Whether the logs had room for everything.
    pub complete: bool,
}

impl Surface {
    pub(super) fn of(renderer: &Renderer, triangle: Triangle) -> Self {
        let scene = renderer.content().scene();
        let mesh = &scene.meshes[scene.instances[triangle.instance as usize].mesh];
        let (material, picture) = (&scene.materials[mesh.material], &renderer.plan().picture);
        let kind = MaterialKind::new(picture, material, mesh.topology);
        match kind.stencil {
            Stencil::Toggle => Self::StencilToggle,
            Stencil::Cover => Self::StencilCover,
            _ if kind.is_blended() => Self::Blended,
            _ if kind.alpha.is_some() => Self::CutOut,
            _ => Self::Opaque,
        }
    }

    fn replaces(self) -> bool {
        !matches!(self, Self::Blended | Self::StencilToggle)
    }
}

pub(super) fn read(
    gatherer: &Gatherer,
    renderer: &mut Renderer,
    commands: &mut Commands,
    pixel: UVec2,
    samples: &[Sample],
) -> Result<Found> {
    let region = Region { origin: pixel, size: UVec2::ONE };
    let (log, outlines) = (renderer.log_fragments(commands, region)?, renderer.log_outlines(commands, region)?);
    let mut triangles = BTreeMap::<u32, (LoggedFragment, Vec<LoggedFragment>)>::new();
    triangles.extend(outlines.entries.iter().map(|outline| (outline.id, (*outline, Vec::new()))));
    for entry in log.entries.iter().filter(|entry| entry.covered != 0) {
        triangles.entry(entry.id).or_insert((*entry, Vec::new())).1.push(*entry);
    }
    let touching = triangles.len();
    // Exact area counts every triangle that touches the pixel.
    triangles.retain(|_, (_, entries)| !entries.is_empty() || renderer.plan().request.mode.base == Base::Area);

    let drawing = &inspection(renderer)?.log;
    let merged = triangles.values().map(|(outline, entries)| merge(renderer, drawing, outline, entries));
    let mut listed = Vec::from_iter(merged);
    let (count, invocations) = (listed.len(), listed.iter().map(|fragment| fragment.invocations.len()).sum());
    Replayer { gatherer, renderer, commands, region }.follow(&mut listed)?;
    listed.iter_mut().for_each(|fragment| add_stored_mask(fragment, samples, &renderer.plan().picture));
    Ok(Found { listed, count, missed: touching - count, invocations, complete: log.complete && outlines.complete })
}

/// One fragment from its triangle's entries. Shifted passes that shade the same point count as one invocation.
fn merge(renderer: &Renderer, log: &Drawing, outline: &LoggedFragment, entries: &[LoggedFragment]) -> Fragment {
    let shifted = log.raster == Raster::Shifted;
    let knows_point = shifted || log.shade_at != ShadeAt::Centroid;
    let mut groups = BTreeMap::new();
    for (place, entry) in (0..).zip(entries) {
        let blank = Invocation { samples: 0, shaded_at: knows_point.then_some(entry.shaded_at), alpha: entry.alpha };
        groups.entry(if shifted { entry.shaded_with } else { place }).or_insert(blank).samples |= entry.covered;
    }
    let mut invocations = Vec::from_iter(groups.into_values());
    invocations.sort_by_key(|invocation| invocation.samples.trailing_zeros());
    let union = |mask: &dyn Fn(&LoggedFragment) -> u32| entries.iter().fold(0, |all, entry| all | mask(entry));
    let coverage = union(&|entry| entry.covered);
    Fragment {
        id: outline.id,
        instance: outline.triangle.instance,
        triangle: outline.triangle.index,
        surface: Surface::of(renderer, outline.triangle),
        area: outline.area,
        depth: 1.0 - outline.depth,
        coverage,
        input_mask: coverage,
        after_depth: None,
        after_shader: union(&|entry| entry.written & if log.overrides_coverage() { !0 } else { entry.covered }),
        written: None,
        visible: 0,
        stored_mask: None,
        rate: entries.first().unwrap_or(outline).block,
        invocations,
    }
}

/// Takes the mask that the picture itself stored at a sample where the fragment shows.
fn add_stored_mask(fragment: &mut Fragment, samples: &[Sample], picture: &Drawing) {
    if !fragment.surface.replaces() {
        return;
    }
    let shows = |sample: &&Sample| sample.bit.is_some_and(|bit| fragment.visible >> bit & 1 == 1);
    let stored = samples.iter().filter(shows).filter_map(|sample| sample.stored_mask);
    fragment.stored_mask = stored.reduce(|all, mask| all | mask);
    if picture.gathers_ids() || picture.driver().late_mask == Some(LateMask::PostDepth) {
        fragment.input_mask = fragment.stored_mask.or(fragment.after_depth).unwrap_or(0);
    }
}

struct Replayer<'a> {
    gatherer: &'a Gatherer,
    renderer: &'a mut Renderer,
    commands: &'a mut Commands,
    region: Region,
}

impl Replayer<'_> {
    /// Fills in what became of each fragment. Of those past the first [`MOST_REPLAYED`], only the ones that show stay.
    fn follow(&mut self, fragments: &mut Vec<Fragment>) -> Result<()> {
        let mut late = fragments.split_off(fragments.len().min(MOST_REPLAYED));
        if !late.is_empty() {
            let ids = self.draw(None, false)?;
            // IDs wrap at 24 bits.
            late.iter_mut().for_each(|fragment| fragment.visible = mask_of(&ids, (fragment.id - 1) % 0xff_ffff + 1));
            late.retain(|fragment| fragment.visible != 0 && fragment.surface != Surface::StencilToggle);
        }
        let triangle = |fragment: &Fragment| Triangle { instance: fragment.instance, index: fragment.triangle };
        let triangles = Vec::from_iter(fragments.iter().chain(&late).map(triangle));
        let picture = &self.renderer.plan().picture;
        let (has_prepass, has_shader_mask) = (picture.has_prepass(), picture.coverage.shader_mask.is_some());

        for (place, fragment) in fragments.iter_mut().enumerate() {
            // A pre-pass has laid down everything's depth first, with alpha and masks already applied.
            let settled = has_prepass && fragment.surface.replaces();
            let before = if settled { &triangles[..] } else { &triangles[..place] };
            let list = [before, &[triangles[place]]].concat();
            let written = self.taken_by_last(&list, false)?;
            let can_differ = !settled && (fragment.surface == Surface::CutOut || has_shader_mask);
            fragment.after_depth = Some(if can_differ { self.taken_by_last(&list, true)? } else { written });
            fragment.written = Some(written);
        }

        let mut replaced = 0;
        fragments.extend(late);
        for fragment in fragments.iter_mut().rev().filter(|fragment| fragment.surface != Surface::StencilToggle) {
            fragment.visible = fragment.written.unwrap_or(fragment.visible) & !replaced;
            replaced |= if fragment.surface.replaces() { fragment.visible } else { 0 };
        }
        Ok(())
    }

    fn taken_by_last(&mut self, triangles: &[Triangle], unmasked: bool) -> Result<u32> {
        Ok(mask_of(&self.draw(Some(triangles), unmasked)?, triangles.len() as u32))
    }

    /// The ID left in each sample.
    fn draw(&mut self, only: Option<&[Triangle]>, unmask_last: bool) -> Result<Vec<u32>> {
        let image = self.renderer.replay(self.commands, self.region.origin, only, unmask_last)?;
        let ids = self.gatherer.read(self.commands, image, self.region, false)?;
        Ok(ids.texels.iter().map(|texel| texel.number()).collect())
    }
}

fn mask_of(ids: &[u32], wanted: u32) -> u32 {
    (0..).zip(ids).map(|(sample, &id)| u32::from(id == wanted) << sample).sum()
}
