//! Planning what becomes of the samples: kept, resolved by the driver or added up by shaders.

use super::planner::{Obstacle, Planner};
use super::{Drawing, Driver, DriverResolve, Raster, Test};
use crate::caps::Format;
use crate::error::BadInput;
use crate::features::{Feature, Route};
use crate::mode::{Base, Mode, Resolve};
use crate::refuse;
use crate::shaders::MAX_SAMPLES;

/// Up to here, keeping shifted passes' layers is quicker than adding them up one by one.
const MOST_KEPT_BYTES: u64 = 256 << 20;
/// The array layers that every device allows.
const MOST_LAYERS: u32 = 256;

impl Planner<'_> {
    pub(super) fn with_resolves(
        &mut self,
        drawing: Drawing,
        mode: &Mode,
        obstacle: Obstacle,
        keep: bool,
    ) -> Result<Drawing, BadInput> {
        let colors = drawing.colors();
        if keep && colors > MOST_LAYERS {
            refuse!("{mode} has too many samples to look at one by one; the most is accum{MOST_LAYERS}");
        }
        let keep = keep || (colors == 1 && mode.base != Base::Area);
        let by_driver = !keep && drawing.is_native() && drawing.deferred().is_none();
        let resolve = by_driver.then(|| self.driver_resolve(&drawing, mode)).flatten();
        if resolve.is_none() && mode.resolve.is_some_and(Resolve::is_by_driver) {
            let cause = obstacle.unwrap_or("the samples are kept to be looked at");
            self.note("resolve", Route::Emulated, format!("{cause}, so a shader takes the average"));
        }
        let resolves_depth = drawing.depth_resolve().is_some_and(|wanted| {
            let lacks = !self.caps.depth_resolves.contains(&wanted) || drawing.samples() == 1;
            self.choose(Feature::DepthResolve, obstacle.or(lacks.then_some("the driver lacks this resolve mode")))
        });

        let bytes = drawing.size.as_u64vec2().element_product() * u64::from(colors) * drawing.format.bytes();
        let per_sample_data = drawing.coverage.stored.is_some() || mode.depth_resolve.is_some();
        let (raster, averaged) = match drawing.raster {
            Raster::Native(driver) => (Raster::Native(Driver { resolve, resolves_depth, ..driver }), resolve.is_some()),
            Raster::Shifted => (drawing.raster, !per_sample_data && (colors > MAX_SAMPLES || bytes > MOST_KEPT_BYTES)),
            Raster::Listed(_) => (drawing.raster, true),
        };
        let average = (!keep && (averaged || drawing.deferred().is_some())).then(|| self.average(mode));
        Ok(Drawing { raster, average, ..drawing })
    }

    fn driver_resolve(&mut self, drawing: &Drawing, mode: &Mode) -> Option<DriverResolve> {
        match mode.resolve {
            Some(Resolve::Pass) => Some(DriverResolve::Pass),
            Some(Resolve::Command) => Some(DriverResolve::Command),
            Some(Resolve::SingleSampled) => {
                let per_sample = drawing.coverage.stored.is_some() || drawing.test == Test::Stencil;
                let obstacle = per_sample.then_some("its masks or stencil are needed per sample");
                let native = self.choose(Feature::RenderToSingleSampled, obstacle);
                Some(if native { DriverResolve::SingleSampled } else { DriverResolve::Pass })
            }
            // A driver may average an sRGB image's encoded values, and a mixed pass must not resolve at all.
            None if drawing.format != Format::Rgba8Srgb && drawing.reduction.is_none() => Some(DriverResolve::Pass),
            _ => None,
        }
    }
}
