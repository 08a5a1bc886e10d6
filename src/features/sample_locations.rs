//! `VK_EXT_sample_locations`: choose where the samples are, for one pixel or a small grid of them.
//!
//! No shader code is involved, but `gl_SamplePosition` becomes undefined and `interpolateAtSample` is forbidden, so
//! shaders index their own table of positions.
//!
//! **Fallback.** One shifted single-sample pass per position; in a grid, one draw per cell, which discards the other
//! cells' pixels.

use std::collections::BTreeMap;

use ash::{ext, vk};
use glam::UVec2;
use serde::{Deserialize, Serialize};

use super::{Definition, Route};
use crate::format::Counts;
use crate::gpu::{Adapter, Chain, Graphics, Image};
use crate::mode::Pattern;

/// There is no feature struct: the extension is enough.
pub const FEATURE: Definition = Definition {
    extension: Some(ext::sample_locations::NAME),
    native: "the rasterizer takes custom positions",
    fallback: (Route::Emulated, "one shifted single-sample pass per position"),
    ..Definition::PLAIN
};

/// What a device can do.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Support {
    /// The largest grid of pixels at each supported count.
    pub grids: BTreeMap<u32, UVec2>,
    /// The least and greatest coordinate.
    pub range: [f32; 2],
    /// The binary places of a coordinate.
    pub subpixel_bits: u32,
    /// Whether the pattern may change within a pass.
    pub variable: bool,
}

/// Asks count by count, since the grid size in the properties can be smaller than what a count allows.
pub fn query(adapter: &Adapter) -> Support {
    if !adapter.has(ext::sample_locations::NAME) {
        return Support::default();
    }
    let properties: vk::PhysicalDeviceSampleLocationsPropertiesEXT = adapter.properties();
    let functions = ext::sample_locations::Instance::new(&adapter.instance.entry, &adapter.instance.raw);
    let grid = |count: u32| {
        let mut answer = vk::MultisamplePropertiesEXT::default();
        let samples = vk::SampleCountFlags::from_raw(count);
        // SAFETY: the device has the extension, and `answer` outlives the call.
        unsafe { (functions.fp().get_physical_device_multisample_properties_ext)(adapter.raw, samples, &mut answer) };
        (count, UVec2::new(answer.max_sample_location_grid_size.width, answer.max_sample_location_grid_size.height))
    };
    Support {
        grids: Counts::from(properties.sample_location_sample_counts)
            .iter()
            .map(grid)
            .filter(|(_, grid)| grid.min_element() > 0)
            .collect(),
        range: properties.sample_location_coordinate_range,
        subpixel_bits: properties.sample_location_sub_pixel_bits,
        variable: properties.variable_sample_locations != 0,
    }
}

impl Support {
    /// Whether a pattern can be given to the device: its grid must divide the largest one evenly.
    /// Sixteenths from 0 to 15 are within every device's range and precision.
    pub fn allows(&self, pattern: &Pattern) -> bool {
        self.grids.get(&pattern.samples()).is_some_and(|largest| *largest % pattern.grid == UVec2::ZERO)
    }
}

/// The pattern as Vulkan takes it. The chain keeps the positions alive.
pub fn info(chain: &mut Chain, pattern: &Pattern) -> vk::SampleLocationsInfoEXT<'static> {
    let locations = pattern.positions.iter().map(|position| vk::SampleLocationEXT { x: position.x, y: position.y });
    vk::SampleLocationsInfoEXT {
        sample_locations_per_pixel: vk::SampleCountFlags::from_raw(pattern.samples()),
        sample_location_grid_size: vk::Extent2D { width: pattern.grid.x, height: pattern.grid.y },
        sample_locations_count: pattern.positions.len() as u32,
        p_sample_locations: chain.hold(locations.collect()),
        ..Default::default()
    }
}

/// Bakes the pattern into a pipeline. Dynamic state would need `variableSampleLocations` under dynamic rendering.
pub fn apply(pipeline: &mut Graphics, pattern: &Pattern) {
    let chain = &mut pipeline.multisample.chain;
    let locations = info(chain, pattern);
    chain.push(
        vk::PipelineSampleLocationsStateCreateInfoEXT::default()
            .sample_locations_enable(true)
            .sample_locations_info(locations),
    );
}

/// The depth image must be created with this flag, and cleared whenever the pattern changes.
pub const DEPTH_FLAGS: vk::ImageCreateFlags = vk::ImageCreateFlags::SAMPLE_LOCATIONS_COMPATIBLE_DEPTH_EXT;

/// Compressed depth is stored as planes, which mean nothing without the positions. So every layout transition after
/// drawing must name the pattern that was drawn with.
pub fn remember_pattern(depth: &Image, pattern: &Pattern) {
    let mut chain = Chain::default();
    let locations = info(&mut chain, pattern);
    chain.push(locations);
    depth.chain_to_barriers(chain);
}
