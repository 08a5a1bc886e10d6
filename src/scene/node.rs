//! The transform hierarchy, and how its nodes move.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{DMat4, DQuat, DVec4, Mat4, Quat, Vec3, Vec4};

/// A coordinate system within its parent's.
#[derive(Clone, Debug, Default)]
pub struct Node {
    /// An earlier node, so that one pass in order places them all.
    pub parent: Option<usize>,
    /// Node to parent, applied after the motion.
    pub transform: Mat4,
    /// How it moves.
    pub motion: Motion,
}

/// A transform that depends on time. Every `period` is in seconds.
#[derive(Clone, Debug, Default)]
pub enum Motion {
    /// None.
    #[default]
    Still,
    /// Steady rotation.
    Spin {
        /// Unit length.
        axis: Vec3,
        /// Of one turn.
        period: f32,
    },
    /// A pendulum's rotation.
    Swing {
        /// The axis, times the greatest angle in radians.
        reach: Vec3,
        /// There and back.
        period: f32,
    },
    /// A pendulum's translation.
    Slide {
        /// The greatest offset.
        reach: Vec3,
        /// There and back.
        period: f32,
    },
    /// Any function of the share of the period that has passed, from 0 to 1.
    Path {
        /// The transform at that share.
        at: fn(f32) -> Mat4,
        /// Of the whole path.
        period: f32,
    },
    /// glTF's animation.
    Keyed(Box<Keyed>),
}

/// Translation, rotation and scale, each on its own keys.
#[derive(Clone, Debug)]
pub struct Keyed {
    /// In xyz.
    pub translation: Track,
    /// Quaternions.
    pub rotation: Track,
    /// In xyz.
    pub scale: Track,
}

/// How a [`Track`] passes from one key to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// Holds each value.
    Step,
    /// Along a line, or a great circle for rotations.
    Linear,
    /// Along a Hermite curve. Each key has three values: its in-tangent, itself and its out-tangent.
    CubicSpline,
}

/// One animated property. It holds its first and last values outside its keys.
#[derive(Clone, Debug)]
pub struct Track {
    /// Seconds, never falling; at least one.
    pub times: Arc<[f32]>,
    /// One for each time, or three in a spline.
    pub values: Arc<[Vec4]>,
    /// What happens between keys.
    pub interpolation: Interpolation,
}

impl Track {
    /// A property that never changes.
    pub fn constant(value: Vec4) -> Self {
        Self { times: [0.0].into(), values: [value].into(), interpolation: Interpolation::Step }
    }

    fn key(&self, index: usize) -> DVec4 {
        self.values[if self.interpolation == Interpolation::CubicSpline { 3 * index + 1 } else { index }].as_dvec4()
    }

    fn at(&self, time: f32, mix: impl Fn(DVec4, DVec4, f64) -> DVec4) -> DVec4 {
        let next = self.times.partition_point(|&key| key <= time);
        let last = next.saturating_sub(1);
        if next == 0 || next == self.times.len() {
            return self.key(last);
        }
        let span = f64::from(self.times[next] - self.times[last]);
        let t = f64::from(time - self.times[last]) / span;
        match self.interpolation {
            Interpolation::Step => self.key(last),
            Interpolation::Linear => mix(self.key(last), self.key(next), t),
            Interpolation::CubicSpline => {
                let (leaving, arriving) = (self.values[3 * last + 2].as_dvec4(), self.values[3 * next].as_dvec4());
                let bend = (leaving * (1.0 - t) - arriving * t) * (span * t * (1.0 - t));
                self.key(last).lerp(self.key(next), t * t * (3.0 - 2.0 * t)) + bend
            }
        }
    }
}

/// The rotation nearest to any four numbers.
pub(super) fn rotation(quaternion: DVec4) -> DQuat {
    DQuat::from_vec4(quaternion.normalize_or(DVec4::W))
}

impl Motion {
    fn at(&self, time: f32) -> Option<DMat4> {
        let angle = |period: f32| TAU * time / period;
        let transform = match *self {
            Self::Still => return None,
            Self::Spin { axis, period } => Mat4::from_axis_angle(axis, angle(period)),
            Self::Swing { reach, period } => Mat4::from_quat(Quat::from_scaled_axis(reach * angle(period).sin())),
            Self::Slide { reach, period } => Mat4::from_translation(reach * angle(period).sin()),
            Self::Path { at, period } => at((time / period).fract()),
            Self::Keyed(ref keyed) => return Some(keyed.at(time)),
        };
        Some(transform.as_dmat4())
    }
}

impl Keyed {
    fn at(&self, time: f32) -> DMat4 {
        DMat4::from_scale_rotation_translation(
            self.scale.at(time, DVec4::lerp).truncate(),
            rotation(self.rotation.at(time, |from, to, t| rotation(from).slerp(rotation(to), t).into())),
            self.translation.at(time, DVec4::lerp).truncate(),
        )
    }
}

/// Every node's transform to world space, in double precision: 100 km out, a float's steps are a centimetre.
pub(super) fn world_transforms(nodes: &[Node], time: f32) -> Vec<DMat4> {
    let mut world: Vec<DMat4> = Vec::with_capacity(nodes.len());
    for node in nodes {
        let rest = node.transform.as_dmat4();
        let local = node.motion.at(time).map_or(rest, |motion| rest * motion);
        world.push(node.parent.map_or(local, |parent| world[parent] * local));
    }
    world
}
