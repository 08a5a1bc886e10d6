//! Node animation.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::{Mat4, Vec4};
use gltf::json::animation::{self as source, Property};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};

use super::accessor::Accessor;
use super::container::Asset;
use super::hierarchy::{self, Hierarchy};
use super::{Notes, item, known, label, limits};
use crate::scene::{Interpolation, Keyed, Label, Motion, Scene, Track};

/// Lists the animations, and finds the one that is wanted.
pub fn choose(root: &json::Root, wanted: Option<&str>, scene: &mut Scene) -> Result<()> {
    scene.clips = root.animations.iter().enumerate().map(|(index, clip)| label(index, [&clip.name])).collect();
    scene.clip = wanted.map(|wanted| Label::find("clip", wanted, scene.clips.iter())).transpose()?;
    Ok(())
}

/// Plays the chosen animation, or else all together, except those that move what an earlier one moves: these are
/// alternatives.
pub fn add(asset: &Asset, hierarchy: &Hierarchy, scene: &mut Scene, notes: &mut Notes) -> Result<()> {
    let root = &asset.root;
    // Skins stay at rest, so whatever hangs from their joints must too.
    let joints: HashSet<_> = root.skins.iter().flat_map(|skin| &skin.joints).map(Index::value).collect();
    let mut reader = Reader { asset, times: HashMap::new(), values: HashMap::new(), keys: 0 };
    let mut moved = HashSet::new();
    for (index, animation) in root.animations.iter().enumerate() {
        if scene.clip.is_some_and(|chosen| chosen != index) {
            continue;
        }
        let channels = animation.channels.iter().filter_map(|channel| match channel.target.path {
            Checked::Invalid | Checked::Valid(Property::MorphTargetWeights) => None,
            Checked::Valid(property) => (!joints.contains(&channel.target.node.value())).then_some((channel, property)),
        });
        let targets = channels.clone().map(|(channel, property)| (channel.target.node.value(), property as u8));
        if targets.clone().any(|target| moved.contains(&target)) {
            notes.insert("Where animations move the same nodes, only the first plays; --clip chooses another.".into());
            continue;
        }
        moved.extend(targets);
        for (channel, property) in channels {
            let mut play = || {
                let node = &mut scene.nodes[hierarchy.place(root, channel.target.node)?];
                let track = reader.track(item(&animation.samplers, channel.sampler, "sampler")?, property)?;
                scene.period = scene.period.max(track.times[track.times.len() - 1]);
                let mut keyed = match std::mem::take(&mut node.motion) {
                    Motion::Keyed(keyed) => keyed,
                    _ => at_rest(&root.nodes[channel.target.node.value()]),
                };
                match property {
                    Property::Translation => keyed.translation = track,
                    Property::Rotation => keyed.rotation = track,
                    _ => keyed.scale = track,
                }
                (node.transform, node.motion) = (Mat4::IDENTITY, Motion::Keyed(keyed));
                anyhow::Ok(())
            };
            play().with_context(|| format!("animation {index}"))?;
        }
    }
    Ok(())
}

fn at_rest(node: &json::Node) -> Box<Keyed> {
    let matrix = node.matrix.as_ref().map(Mat4::from_cols_array);
    let (scale, rotation, translation) = matrix.map_or(hierarchy::parts(node), |it| it.to_scale_rotation_translation());
    Box::new(Keyed {
        translation: Track::constant(translation.extend(0.0)),
        rotation: Track::constant(rotation.into()),
        scale: Track::constant(scale.extend(0.0)),
    })
}

/// Reads each accessor once, however many channels share it.
struct Reader<'a> {
    asset: &'a Asset,
    times: HashMap<usize, Arc<[f32]>>,
    values: HashMap<usize, Arc<[Vec4]>>,
    keys: u64,
}

impl Reader<'_> {
    fn track(&mut self, sampler: &source::Sampler, property: Property) -> Result<Track> {
        let (interpolation, per_key) = match known(sampler.interpolation, "interpolation")? {
            source::Interpolation::Step => (Interpolation::Step, 1),
            source::Interpolation::Linear => (Interpolation::Linear, 1),
            source::Interpolation::CubicSpline => (Interpolation::CubicSpline, 3),
        };
        let (input, output) = (sampler.input.value(), sampler.output.value());
        if !self.times.contains_key(&input) {
            let times: Arc<[f32]> = self.read(sampler.input, 1)?.iter().map(|time| time.x).collect();
            ensure!(
                !times.is_empty() && times.is_sorted(),
                "the times in accessor {input} are missing or out of order"
            );
            self.times.insert(input, times);
        }
        if !self.values.contains_key(&output) {
            let values = self.read(sampler.output, if property == Property::Rotation { 4 } else { 3 })?;
            self.values.insert(output, values);
        }
        let (times, values) = (self.times[&input].clone(), self.values[&output].clone());
        ensure!(values.len() == per_key * times.len(), "it has {} values for {} times", values.len(), times.len());
        Ok(Track { times, values, interpolation })
    }

    fn read(&mut self, index: Index<json::Accessor>, width: usize) -> Result<Arc<[Vec4]>> {
        let accessor = Accessor::open(self.asset, index, width..=width)?;
        self.keys += accessor.count as u64;
        limits::KEYS.check(self.keys)?;
        let values: Arc<[Vec4]> = (0..accessor.count).map(|key| accessor.vector(key)).collect();
        limits::check_numbers(bytemuck::cast_slice(&values), &format!("a value in accessor {index}"))?;
        Ok(values)
    }
}
