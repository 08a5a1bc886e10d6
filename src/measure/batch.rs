//! Splits plans into groups that can be alive on one device together.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;

use crate::caps::{Caps, DeviceKind, Gpu};
use crate::features::Feature;
use crate::plan::Plan;
use crate::render::Content;
use crate::scene::Scene;

/// Plans whose features do not exclude each other, and whose images fit in memory at once.
#[derive(Debug, Default)]
pub struct Batch {
    /// Their places in the list that was split.
    members: Vec<usize>,
    needs: BTreeSet<Feature>,
    bytes: u64,
}

impl Batch {
    /// Measures plans a batch at a time, and returns a result for each in the plans' own order.
    pub fn each<T>(
        plans: &[Plan],
        caps: &Caps,
        mut measure: impl FnMut(Self, &[&Plan]) -> Result<Vec<T>>,
    ) -> Result<Vec<T>> {
        let mut results = Vec::new();
        let demands = plans.iter().map(|plan| (&plan.needs, plan.memory_bytes()));
        // The rest is for the content, a renderer that counts invocations, and other programs. A software driver's
        // memory is the whole machine's, and once that is paged the times mean nothing.
        let room =
            (caps.limits.memory_bytes / 3).min(if caps.device.kind == DeviceKind::Cpu { 1 << 30 } else { 4 << 30 });
        for mut batch in Self::split(demands, room) {
            let places = std::mem::take(&mut batch.members);
            let members = Vec::from_iter(places.iter().map(|&place| &plans[place]));
            results.extend(places.into_iter().zip(measure(batch, &members)?));
        }
        results.sort_by_key(|(place, _)| *place);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }

    /// Puts each plan's features and bytes in the first batch that can take them. One that is too large to share gets its own.
    fn split<'a>(demands: impl Iterator<Item = (&'a BTreeSet<Feature>, u64)>, room: u64) -> Vec<Self> {
        let mut batches: Vec<Self> = Vec::new();
        for (index, (needs, bytes)) in demands.enumerate() {
            let fits = |batch: &Self| batch.bytes + bytes <= room && batch.allows(needs);
            let place = batches.iter().position(fits).unwrap_or(batches.len());
            batches.resize_with(batches.len().max(place + 1), Self::default);
            batches[place].members.push(index);
            batches[place].needs.extend(needs);
            batches[place].bytes += bytes;
        }
        batches
    }

    /// Adds features to the device, unless they exclude one that it has. Says whether it did.
    pub fn enable(&mut self, needs: &BTreeSet<Feature>) -> bool {
        let allowed = self.allows(needs);
        self.needs.extend(needs.iter().filter(|_| allowed));
        allowed
    }

    /// Creates the device, and puts the scene on it.
    pub fn open(&self, gpu: &Gpu, scene: &Arc<Scene>) -> Result<Arc<Content>> {
        Content::new(&gpu.open(&self.needs, &[])?, scene.clone())
    }

    fn allows(&self, needs: &BTreeSet<Feature>) -> bool {
        let all = &self.needs | needs;
        Feature::EXCLUSIVE.iter().all(|rivals| rivals.iter().filter(|rival| all.contains(rival)).count() <= 1)
    }
}

#[test]
fn rivals_and_what_does_not_fit_go_to_later_batches() {
    let demands = [
        (BTreeSet::from([Feature::ShadingRate]), 10),
        (BTreeSet::from([Feature::RateImage]), 10),
        (BTreeSet::from([Feature::ShadingRate, Feature::SampleShading]), 80),
        (BTreeSet::new(), 20),
        (BTreeSet::new(), 250),
        (BTreeSet::new(), 10),
    ];
    let batches = Batch::split(demands.iter().map(|(needs, bytes)| (needs, *bytes)), 100);
    assert_eq!(Vec::from_iter(batches.into_iter().map(|batch| batch.members)), [vec![0, 2, 5], vec![1, 3], vec![4]]);
}
