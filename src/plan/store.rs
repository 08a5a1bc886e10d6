//! Planning what becomes of the samples: kept, resolved by the driver or added up.

use super::planner::Planner;
use super::{Drawing, Raster, Store};
use crate::caps::Format;
use crate::error::BadInput;
use crate::features::{Feature, Route};
use crate::mode::{Base, Mode, Resolve};
use crate::refuse;

impl Planner<'_> {
    pub(super) fn choose_store(&mut self, drawing: &mut Drawing, mode: &Mode, keep: bool) -> Result<(), BadInput> {
        /// Up to here, keeping the layers is quicker than adding them up one by one.
        const MOST_KEPT_BYTES: u64 = 256 << 20;
        /// The array layers that every device allows.
        const MOST_LAYERS: u32 = 256;
        if keep && drawing.colors > MOST_LAYERS {
            refuse!("{mode} has too many samples to look at one by one; the most is accum{MOST_LAYERS}");
        }
        let by_driver = mode.resolve.filter(|resolve| resolve.is_by_driver());
        let small = drawing.colors <= crate::shaders::MAX_SAMPLES
            && drawing.size.as_u64vec2().element_product() * u64::from(drawing.colors) * drawing.format.bytes()
                <= MOST_KEPT_BYTES;
        let per_sample_data = drawing.masks.is_some() || mode.depth_resolve.is_some();
        drawing.store = match (drawing.raster, by_driver) {
            _ if keep || (drawing.colors == 1 && mode.base != Base::Area) => Store::Keep,
            _ if drawing.lighting.deferred.is_some() => Store::Accumulate,
            (Raster::Layers, _) if small || per_sample_data => Store::Keep,
            (Raster::Layers | Raster::Lists(_), _) => Store::Accumulate,
            (_, Some(Resolve::Command)) => Store::Command,
            (_, Some(Resolve::SingleSampled)) => {
                let obstacle = (drawing.masks.is_some() || drawing.stencil_test)
                    .then_some("its masks or stencil are needed per sample");
                if self.choose(Feature::RenderToSingleSampled, obstacle) { Store::SingleSampled } else { Store::Pass }
            }
            (_, Some(_)) => Store::Pass,
            // A driver may average an sRGB image's encoded values, and a mixed pass must not resolve at all.
            _ if mode.resolve.is_some() || drawing.format == Format::Rgba8Srgb || drawing.mixed.is_some() => {
                Store::Keep
            }
            _ => Store::Pass,
        };
        if by_driver.is_some() && matches!(drawing.store, Store::Keep | Store::Accumulate) {
            let cause = drawing.not_hardware().unwrap_or("the samples are kept to be looked at");
            self.note("resolve", Route::Emulated, format!("{cause}, so a shader takes the average"));
        }
        if drawing.store == Store::Accumulate {
            drawing.average = self.average(mode);
        }
        if let (Some(resolve), true) = (mode.depth_resolve, drawing.depth_test) {
            let lacks = !self.caps.depth_resolves.contains(&resolve) || drawing.samples == 1;
            let obstacle = drawing.not_hardware().or(lacks.then_some("the driver lacks this resolve mode"));
            drawing.depth_resolve = Some((resolve, self.choose(Feature::DepthResolve, obstacle)));
        }
        Ok(())
    }
}
