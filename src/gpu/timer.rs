//! GPU timestamps around named stretches of commands.

use std::sync::Arc;

use anyhow::{Context, Result};
use ash::vk;

use super::Device;

/// The most stretches that are timed between two resets.
const CAPACITY: u32 = 512;

pub(super) struct Timer {
    device: Arc<Device>,
    pool: vk::QueryPool,
    names: Vec<&'static str>,
}

impl Timer {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(2 * CAPACITY);
        // SAFETY: the struct holds no pointers.
        Ok(Self {
            device: device.clone(),
            pool: unsafe { device.raw.create_query_pool(&info, None) }.context("cannot create a pool of timestamps")?,
            names: Vec::new(),
        })
    }

    pub fn clear(&mut self) {
        self.names.clear();
    }

    /// Starts a stretch outside a pass, and returns the query that ends it; `None` if it cannot be timed.
    pub fn start(&mut self, commands: vk::CommandBuffer, name: &'static str) -> Option<u32> {
        let first = 2 * self.names.len() as u32;
        if self.device.timestamp_bits == 0 || first == 2 * CAPACITY {
            return None;
        }
        self.names.push(name);
        // SAFETY: the buffer is recording, and these two queries are not in use.
        unsafe { self.device.raw.cmd_reset_query_pool(commands, self.pool, first, 2) };
        self.stamp(commands, first);
        Some(first + 1)
    }

    pub fn stamp(&self, commands: vk::CommandBuffer, query: u32) {
        // SAFETY: the buffer is recording, and `start` reset the query.
        unsafe {
            self.device.raw.cmd_write_timestamp2(commands, vk::PipelineStageFlags2::ALL_COMMANDS, self.pool, query)
        };
    }

    /// Milliseconds per name, summed over its stretches, in order of first appearance.
    pub fn read(&self) -> Result<Vec<(&'static str, f64)>> {
        let mut stamps = vec![0u64; 2 * self.names.len()];
        if !stamps.is_empty() {
            let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
            // SAFETY: all of these queries were written by commands that have finished.
            unsafe { self.device.raw.get_query_pool_results(self.pool, 0, &mut stamps, flags) }
                .context("cannot read the timestamps")?;
        }
        let milliseconds_per_tick = f64::from(self.device.adapter.core.limits.timestamp_period) / 1e6;
        let mut totals: Vec<(&'static str, f64)> = Vec::new();
        for (&name, pair) in self.names.iter().zip(stamps.chunks(2)) {
            let ticks = pair[1].wrapping_sub(pair[0]) & (u64::MAX >> (64 - self.device.timestamp_bits));
            let time = ticks as f64 * milliseconds_per_tick;
            match totals.iter_mut().find(|(known, _)| *known == name) {
                Some((_, total)) => *total += time,
                None => totals.push((name, time)),
            }
        }
        Ok(totals)
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        // SAFETY: `Commands` waits for the GPU before its fields are dropped.
        unsafe { self.device.raw.destroy_query_pool(self.pool, None) };
    }
}
