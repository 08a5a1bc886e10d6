//! Both sides' renderers, on one device. It is made anew when a mode needs a rival feature, or when it is lost.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;

use super::side_renderer::SideRenderer;
use super::warm_up::WarmUp;
use crate::caps::Gpu;
use crate::features::Feature;
use crate::gpu::Commands;
use crate::inspect::Difference;
use crate::measure::metrics::{Flip, psnr};
use crate::render::Content;
use crate::viewer::frame::{Comparison, Frame, FrameRequest, SideFrame};
use crate::viewer::is_lost;
use crate::viewer::plans::Planned;

pub struct Renderers {
    commands: Commands,
    enabled: BTreeSet<Feature>,
    /// Set by the window when the frame under way is no longer wanted.
    stale: Arc<AtomicBool>,
    content: Option<Arc<Content>>,
    sides: [Option<SideRenderer>; 2],
    /// Of the two pictures as they are now.
    comparison: Option<Comparison>,
    pub warm_up: WarmUp,
}

impl Renderers {
    /// Enables every feature that can go with those needed, so that few changes of mode need another device.
    pub fn open(gpu: &Gpu, request: &FrameRequest, stale: Arc<AtomicBool>) -> Result<Self> {
        let needs = request.needs();
        let enabled = &gpu.caps.compatible_with(&needs).features | &needs;
        let device = gpu.open(&enabled, &[])?;
        let (mut commands, warm_up) = (Commands::new(&device)?, WarmUp::new(&device, &gpu.caps)?);
        commands.give_way(stale.clone());
        Ok(Self { commands, enabled, stale, content: None, sides: [None, None], comparison: None, warm_up })
    }

    pub fn can_draw(&self, request: &FrameRequest) -> bool {
        request.needs().is_subset(&self.enabled)
    }

    pub fn keep_busy(&mut self) -> Result<()> {
        self.warm_up.keep_busy(&mut self.commands)
    }

    /// Returns `None` if the request went stale. Fails only if the device does: any other failure belongs to a side, and
    /// leaves the other one working.
    pub fn draw(&mut self, request: FrameRequest) -> Result<Option<Frame>> {
        // First, so that old and new images never have to fit in memory together.
        self.content.take_if(|content| !Arc::ptr_eq(content.scene(), &request.scene));
        for (side, planned) in self.sides.iter_mut().zip(&request.sides) {
            side.take_if(|side| self.content.is_none() || Some(&side.planned) != planned.as_ref());
        }
        if self.sides.iter().any(|side| side.as_ref().is_none_or(|side| side.must_draw(request.shot))) {
            self.comparison = None;
        }
        let (mut sides, timed) = ([None, None], self.warm_up.start_frame(request.moving));
        for (index, planned) in request.sides.iter().enumerate() {
            let Some(planned) = planned else { continue };
            sides[index] = Some(match self.draw_side(index, planned, &request, timed) {
                Err(error) if is_lost(&error) => return Err(error),
                _ if self.stale.load(Ordering::Relaxed) => return Ok(None),
                drawn => drawn.map_err(|error| format!("{error:#}")),
            });
        }
        let settled = self.sides.iter().flatten().all(SideRenderer::is_settled);
        if request.compare && settled && self.comparison.is_none() {
            self.comparison = compare(&sides)?;
        }
        let is_timed = self.sides.iter().flatten().all(SideRenderer::is_timed);
        if timed || !is_timed {
            self.warm_up.set_timed(is_timed);
        }
        let device_bytes = self.commands.device().allocated_bytes();
        Ok(Some(Frame { request, sides, settled, comparison: self.comparison, device_bytes }))
    }

    fn draw_side(
        &mut self,
        index: usize,
        planned: &Arc<Planned>,
        request: &FrameRequest,
        timed: bool,
    ) -> Result<SideFrame> {
        let content = match &self.content {
            Some(content) => content,
            None => self.content.insert(Content::new(self.commands.device(), request.scene.clone())?),
        };
        // One that fails is not put back, since its images are left in unknown layouts.
        let mut side = match self.sides[index].take() {
            Some(side) => side,
            None => {
                self.warm_up.rest();
                SideRenderer::new(content, planned)?
            }
        };
        let drawn = side.advance(&mut self.commands, request, timed && self.warm_up.is_warm())?;
        self.sides[index] = Some(side);
        Ok(drawn)
    }
}

fn compare(sides: &[Option<Result<SideFrame, String>>; 2]) -> Result<Option<Comparison>> {
    let [Some(Ok(SideFrame { picture: left, .. })), Some(Ok(SideFrame { picture: right, .. }))] = sides else {
        return Ok(None);
    };
    let Difference { pixels, largest, .. } = Difference::between(left, right);
    // Both metrics are symmetric, so either side may be the reference.
    Ok(Some(Comparison { pixels, largest, psnr: psnr(left, right), flip: Flip::new(left, right)?.mean() }))
}
