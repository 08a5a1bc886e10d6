//! Drawing the last frame again, to learn what each fragment did. It needs a plan made with `inspect` set.

use anyhow::{Context, Result};
use glam::{UVec2, Vec2, Vec4};

use super::painter::{Painter, Selection};
use super::{Moment, Renderer, Triangle};
use crate::gpu::{Commands, Image, Region, Use};
use crate::mode::Pattern;
use crate::plan::{Inspection, Role};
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
    /// The triangle's snapped corners in rendered pixels less the jitter, with depth in z. They are homogeneous, and
    /// w is 1 unless the corner is behind the camera.
    pub corners: [Vec4; 3],
    /// Where a fallback shaded it, from the pixel's top left; natively, where `gl_FragCoord` was.
    pub shaded_at: Vec2,
    /// The triangle's depth at the pixel's centre.
    pub depth: f32,
    /// The alpha that it wrote.
    pub alpha: f32,
    /// The pixels that share its shading, across and down.
    pub block: UVec2,
    /// For an outline, the share of the pixel that the triangle covers.
    pub area: f32,
    padding: u32,
}

/// What was logged in a region, in no order.
pub struct Log {
    /// The entries.
    pub entries: Vec<LoggedFragment>,
    /// Whether there was room for them all.
    pub complete: bool,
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

    /// Likewise the mask stored with each sample, low byte in red, if the mode stores one.
    pub fn mask_samples(&self) -> Option<&Image> {
        self.picture.targets.find(Role::Mask)
    }

    /// Where the last frame's raster samples were, before its jitter; and that jitter.
    pub fn sample_positions(&self) -> (&Pattern, Vec2) {
        (&self.plan.picture.patterns[self.phase()], self.last.as_ref().map_or(Vec2::ZERO, |last| last.jitter))
    }

    /// Which of the plan's patterns the last frame used.
    pub fn phase(&self) -> usize {
        self.last.as_ref().map_or(0, |last| last.number as usize % self.plan.picture.patterns.len())
    }

    /// The last frame's rendered pixels per output pixel.
    pub fn scale(&self) -> Vec2 {
        self.last.as_ref().map_or(Vec2::ONE, |last| last.scale)
    }

    /// Every invocation in a region of rendered pixels.
    pub fn log_fragments(&mut self, commands: &mut Commands, region: Region) -> Result<Log> {
        let (painter, moment) = self.inspector(commands, |parts| Some(&mut parts.log))?;
        read_log(painter, commands, moment, region)
    }

    /// One entry for each pixel of a region and each triangle that covers any part of it. Only what describes the
    /// triangle is filled in, and the area.
    pub fn log_outlines(&mut self, commands: &mut Commands, region: Region) -> Result<Log> {
        let (painter, moment) = self.inspector(commands, |parts| Some(&mut parts.outlines))?;
        read_log(painter, commands, moment, region)
    }

    /// Draws only these triangles, in order, into one pixel, with no pre-pass; or with `None` the whole frame.
    ///
    /// In the image returned, each raster sample's RGB bytes hold, from the lowest, the place from 1 of the last
    /// triangle to write it, or 0. With `unmask_last`, the last triangle ignores its alpha and the shader's mask,
    /// so it holds just the samples that passed the depth and stencil tests.
    pub fn replay(
        &mut self,
        commands: &mut Commands,
        pixel: UVec2,
        only: Option<&[Triangle]>,
        unmask_last: bool,
    ) -> Result<&Image> {
        let (painter, moment) = self.inspector(commands, |parts| Some(&mut parts.ids))?;
        let area = Some(Region { origin: pixel, size: UVec2::ONE });
        commands.run(|commands| painter.draw(commands, moment, &Selection { area, only, unmask_last }))?;
        Ok(painter.colors())
    }

    /// What the `rate` view would record for a pixel, from the driver's own built-in. The driver must be the one to
    /// apply the rate.
    pub fn native_rate(&mut self, commands: &mut Commands, pixel: UVec2) -> Result<u32> {
        let size = self.plan.picture.size;
        let (painter, moment) = self.inspector(commands, |parts| parts.rate.as_mut())?;
        commands.run(|commands| painter.draw(commands, moment, &Selection::default()))?;
        Ok(commands.read_image::<u32>(&painter.targets[Role::Record])?[(pixel.y * size.x + pixel.x) as usize])
    }

    fn inspector(
        &mut self,
        commands: &mut Commands,
        choose: fn(&mut Inspection<Painter>) -> Option<&mut Painter>,
    ) -> Result<(&mut Painter, &Moment)> {
        let painter = self.inspection.as_mut().and_then(choose).context("the plan was not made for this inspection")?;
        let moment = self.last.as_ref().context("nothing has been drawn yet")?;
        if !painter.share_rates(&self.picture) {
            commands.run(|commands| painter.update_rates(commands, Some(self.filters.output())))?;
        }
        Ok((painter, moment))
    }
}

fn read_log(painter: &mut Painter, commands: &mut Commands, moment: &Moment, region: Region) -> Result<Log> {
    commands.run(|commands| {
        painter.draw(commands, moment, &Selection { area: Some(region), ..Selection::default() })?;
        commands.use_buffer(painter.log(), Use::Host);
        Ok(())
    })?;
    let logged = painter.log().read::<u32>(1)[0];
    let bytes: Vec<u8> =
        painter.log().read(LOG_HEADER + logged.min(MAX_LOGGED_FRAGMENTS) as usize * size_of::<LoggedFragment>());
    let mut entries: Vec<LoggedFragment> = bytemuck::pod_collect_to_vec(&bytes[LOG_HEADER..]);
    // Mesa 22's lavapipe lets samples up to half a pixel above and left of a scissor through.
    entries.retain(|entry| region.intersection(Region { origin: entry.pixel, size: UVec2::ONE }).is_some());
    Ok(Log { entries, complete: logged <= MAX_LOGGED_FRAGMENTS })
}
