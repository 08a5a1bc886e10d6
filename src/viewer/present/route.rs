//! The ways for pixels to reach the window, best first.

use std::ffi::CStr;
use std::fmt;

use anyhow::{Context, Result};
use raw_window_handle::HasDisplayHandle;

use crate::caps::{Gpu, Identity};
use crate::gpu::{Adapter, Instance};

/// The value of `--show-on` that asks for no swapchain.
const NO_DEVICE: &str = "none";

pub struct PresentRoute {
    /// The device that puts the pictures and the panels together.
    pub adapter: Adapter,
    /// Whether it also presents them. If not, they are read back and handed to the window system.
    pub has_swapchain: bool,
    /// Whether it is the device that draws the scene.
    draws: bool,
}

/// The device that draws, then the others from discrete to CPU, then no swapchain; or only what `show_on` names.
pub fn routes(
    display: &impl HasDisplayHandle,
    drawing: &Gpu,
    show_on: Option<&str>,
    validate: bool,
) -> Result<Vec<PresentRoute>> {
    let names = ash_window::enumerate_required_extensions(display.display_handle()?.as_raw())
        .context("cannot name the Vulkan extensions that this display needs")?;
    // SAFETY: these point to ash's own static names.
    let extensions = Vec::from_iter(names.iter().map(|&name| unsafe { CStr::from_ptr(name) }));
    // An instance of its own, since the devices of one share a software rasterizer's threads.
    let adapters = Instance::new(validate, &extensions)?.adapters()?;
    let twins = adapters.iter().enumerate().filter(|(_, adapter)| Identity::query(adapter) == drawing.caps.device);
    let (own, _) = twins.min_by_key(|(index, _)| *index != drawing.index).context("the device has gone")?;
    let route = |index: usize, has_swapchain: bool| PresentRoute {
        adapter: adapters[index].clone(),
        has_swapchain,
        draws: index == own,
    };
    Ok(match show_on {
        Some(name) if name.eq_ignore_ascii_case(NO_DEVICE) => vec![route(own, false)],
        Some(_) => vec![route(Gpu::choose(&adapters, show_on).context("--show-on")?.index, true)],
        None => {
            let mut usable =
                Vec::from_iter((0..adapters.len()).filter(|&at| Gpu::shortcoming(&adapters[at]).is_none()));
            usable.sort_by_key(|&index| (index != own, Identity::query(&adapters[index]).kind));
            usable.into_iter().map(|index| route(index, true)).chain([route(own, false)]).collect()
        }
    })
}

impl PresentRoute {
    /// Whether the device that draws also presents.
    pub fn is_direct(&self) -> bool {
        self.draws && self.has_swapchain
    }
}

impl fmt::Display for PresentRoute {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.has_swapchain {
            true => formatter.write_str(&Identity::query(&self.adapter).name),
            false => formatter.write_str("a copy to the window system"),
        }
    }
}
