//! Drawing the last frame again, to learn what each fragment did. It needs a plan made with `inspect` set.

use anyhow::{Context, Result};
use glam::{UVec2, Vec2, Vec4};

use super::painter::{Painter, Selection};
use super::{Moment, Renderer, Triangle};
use crate::gpu::{Commands, Image, Region, Use};
use crate::mode::Pattern;
use crate::plan::Role;
use crate::shaders::MAX_LOGGED_FRAGMENTS;

/// One fragment shader invocation, as `probe.frag` logs it. No depth test has been applied.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct LoggedFragment {
    /// In rendered pixels.
    pub pixel: UVec2,
    /// The triangle's place in drawing order, from 1.
    pub id: u32,
    /// Which triangle it is.
    pub triangle: Triangle,
    /// The invocation's input mask; in a shifted pass, that pass's one bit.
    pub covered: u32,
    /// The mask that the shader wrote, or every sample if it wrote none. The driver's alpha-to-coverage comes later.
    pub written: u32,
    /// The samples that share its result: its input mask, or those that shifted passes shade at the same point.
    pub shaded_with: u32,
    /// The triangle's snapped corners in rendered pixels, with depth in z. They are homogeneous, and w is 1 unless
    /// the corner is behind the camera.
    pub corners: [Vec4; 3],
    /// Where a fallback shaded it, from the pixel's top left; natively, where `gl_FragCoord` was.
    pub shaded_at: Vec2,
    /// The triangle's depth at the pixel's centre.
    pub depth: f32,
    /// The alpha that it wrote.
    pub alpha: f32,
}

/// The log's count comes first, padded to an entry's alignment.
const LOG_HEADER: usize = 16;
pub(super) const LOG_BYTES: u64 = (LOG_HEADER + MAX_LOGGED_FRAGMENTS as usize * size_of::<LoggedFragment>()) as u64;

impl Renderer {
    /// The last frame's colour samples: a multisampled image, or an array with a layer per sample.
    pub fn color_samples(&self) -> &Image {
        self.picture.colors()
    }

    /// Likewise its depth at each raster sample, if it has any. Shifted passes for a truncation have only its colours'.
    pub fn depth_samples(&self) -> Option<&Image> {
        self.picture.targets.find(Role::Depth).filter(|_| self.plan.picture.depth_test)
    }

    /// Where the last frame's raster samples were, before its jitter; and that jitter.
    pub fn sample_positions(&self) -> (&Pattern, Vec2) {
        let (number, jitter) = self.last.as_ref().map_or((0, Vec2::ZERO), |last| (last.number, last.jitter));
        let patterns = &self.plan.picture.patterns;
        (&patterns[number as usize % patterns.len()], jitter)
    }

    /// Every invocation in a region of rendered pixels, in no order, and whether the log had room for them all.
    pub fn log_fragments(&mut self, commands: &mut Commands, region: Region) -> Result<(Vec<LoggedFragment>, bool)> {
        let (painter, moment) = self.inspector(0)?;
        commands.run(|commands| {
            painter.draw(commands, moment, &Selection { area: Some(region), ..Selection::default() })?;
            commands.use_buffer(painter.log(), Use::Host);
            Ok(())
        })?;
        let logged = painter.log().read::<u32>(1)[0];
        let bytes: Vec<u8> =
            painter.log().read(LOG_HEADER + logged.min(MAX_LOGGED_FRAGMENTS) as usize * size_of::<LoggedFragment>());
        Ok((bytemuck::pod_collect_to_vec(&bytes[LOG_HEADER..]), logged <= MAX_LOGGED_FRAGMENTS))
    }

    /// Records a draw of only these triangles, in order, into one pixel, with no pre-pass.
    ///
    /// In the image returned, each raster sample's RGB bytes hold, from the lowest, 1 + the place in the list of the
    /// last triangle to write it, or 0. With `unmask_last`, the last triangle ignores its alpha and the shader's mask,
    /// so it holds just the samples that passed the depth and stencil tests.
    pub fn replay(
        &mut self,
        commands: &mut Commands,
        pixel: UVec2,
        triangles: &[Triangle],
        unmask_last: bool,
    ) -> Result<&Image> {
        let (painter, moment) = self.inspector(1)?;
        let area = Some(Region { origin: pixel, size: UVec2::ONE });
        painter.draw(commands, moment, &Selection { area, only: Some(triangles), unmask_last })?;
        Ok(painter.colors())
    }

    fn inspector(&mut self, index: usize) -> Result<(&mut Painter, &Moment)> {
        let painters = self.inspection.as_mut().context("the plan was not made for inspection")?;
        painters[index].share_rates(&self.picture);
        Ok((&mut painters[index], self.last.as_ref().context("nothing has been drawn yet")?))
    }
}
