//! Drawing the last frame again, to learn what each fragment did. It needs a plan made with `inspect` set.

use anyhow::{Context, Result};
use glam::{UVec2, Vec2};

use super::drawing::{DrawingRenderer, Selection};
use super::{Frame, Log, Renderer, Triangle};
use crate::gpu::{Commands, Image, Region, Use};
use crate::mode::Pattern;
use crate::plan::{Inspection, Role};

impl Renderer {
    /// The last frame's colour samples: a multisampled image, or an array with a layer per sample.
    pub fn color_samples(&self) -> &Image {
        self.picture.colors()
    }

    /// Likewise its stored depth at each raster sample, if it has any. Shifted passes for a truncation have only its colours'.
    pub fn depth_samples(&self) -> Option<&Image> {
        self.picture.geometry.images.find(Role::Depth).filter(|_| self.plan.picture.has_depth())
    }

    /// Likewise the mask stored with each sample, low byte in red, if the mode stores one.
    pub fn mask_samples(&self) -> Option<&Image> {
        self.picture.geometry.images.find(Role::Mask)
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
        self.log(commands, region, |parts| Some(&mut parts.log))
    }

    /// One entry for each pixel of a region and each triangle that covers any part of it. Only what describes the
    /// triangle is filled in, and the area.
    pub fn log_outlines(&mut self, commands: &mut Commands, region: Region) -> Result<Log> {
        self.log(commands, region, |parts| Some(&mut parts.outlines))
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
        let (part, frame) = self.inspector(commands, |parts| Some(&mut parts.ids))?;
        let area = Some(Region { origin: pixel, size: UVec2::ONE });
        commands.run(|commands| part.draw(commands, frame, &Selection { area, only, unmask_last }))?;
        Ok(part.colors())
    }

    /// What the `rate` view would record for a pixel, from the driver's own built-in. The driver must be the one to
    /// apply the rate.
    pub fn native_rate(&mut self, commands: &mut Commands, pixel: UVec2) -> Result<u32> {
        let size = self.plan.picture.size;
        let (part, frame) = self.inspector(commands, |parts| parts.rate.as_mut())?;
        commands.run(|commands| part.draw(commands, frame, &Selection::default()))?;
        Ok(commands.read_image::<u32>(&part.geometry.images[Role::Record])?[(pixel.y * size.x + pixel.x) as usize])
    }

    fn log(&mut self, commands: &mut Commands, region: Region, choose: Choice) -> Result<Log> {
        let (part, frame) = self.inspector(commands, choose)?;
        let log = part.log.as_ref().context("that drawing has no log")?;
        commands.run(|commands| {
            part.draw(commands, frame, &Selection { area: Some(region), ..Selection::default() })?;
            commands.use_buffer(&log.0.buffer, Use::Host);
            Ok(())
        })?;
        Ok(log.read(region))
    }

    /// One part of the inspection, with the tiles that the picture was drawn with if it can read those.
    fn inspector(&mut self, commands: &mut Commands, choose: Choice) -> Result<(&DrawingRenderer, &Frame)> {
        let part = self.inspection.as_mut().and_then(choose).context("the plan was not made for this inspection")?;
        let frame = self.last.as_ref().context("nothing has been drawn yet")?;
        if let Some(own) = &mut part.geometry.rate_tiles {
            match self.picture.geometry.rate_tiles.as_ref().and_then(|drawn| drawn.standing_in_for(own)) {
                Some(drawn) => *own = drawn,
                None => commands.run(|commands| own.update(commands, Some(self.filters.output())))?,
            }
        }
        Ok((part, frame))
    }
}

type Choice = fn(&mut Inspection<DrawingRenderer>) -> Option<&mut DrawingRenderer>;
