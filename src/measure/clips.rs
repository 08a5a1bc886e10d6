//! Which frames are measured: a pair of consecutive ones at each of several moments.

use anyhow::Result;
use glam::Vec2;
use serde::Serialize;

use super::fingerprint;
use super::metrics::Clip;
use crate::gpu::Commands;
use crate::render::{FRAME_TIME, Renderer, Shot};
use crate::scene::{Orbit, Projection, Scene};

/// The moments that are measured, and what moves between frames.
#[derive(Clone, Debug, Serialize)]
pub struct Clips {
    /// When each clip begins, in seconds.
    pub times: Vec<f32>,
    motion: Motion,
    /// The camera, its motion and the exposure.
    #[serde(skip)]
    view: Shot,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Motion {
    /// Time stands still.
    Still,
    /// The scene's own.
    Scene,
    /// The one that the user gave the camera, and the scene's own if it has any.
    Camera,
    /// The camera circles a scene that has none.
    Orbit,
    /// The camera slides across a still scene that has no perspective.
    Pan,
}

impl Clips {
    /// The usual number of moments.
    pub const MOMENTS: u32 = 3;

    /// One moment, with time held still.
    pub fn still(view: Shot, time: f32) -> Self {
        Self { times: vec![time], motion: Motion::Still, view }
    }

    /// Moments spread over the scene's motion. If nothing moves and the view has no motion of its own, the camera
    /// drifts, because a temporal filter that is never disturbed is just supersampling.
    pub fn moving(scene: &Scene, view: Shot, moments: u32) -> Self {
        /// Keeps moments off the halves and quarters of the period, where swings stop and animations restart.
        const PHASE: f32 = 0.382;
        const DRIFT_SECONDS: f32 = 6.0;
        /// A view that was given in numbers may be inside a level, where a long drift would go through a wall.
        const BRIEF_SECONDS: f32 = 0.15;
        let is_given = view.camera.is_some_and(|mount| mount.node.is_none() && Some(mount.camera) != scene.framing);
        let drift = if is_given { BRIEF_SECONDS } else { DRIFT_SECONDS };
        let pose = |share: f32| fingerprint::of_pose(scene, Shot { time: share * scene.period, ..view });
        // All that the scene animates may be a camera that is not in use.
        let keeps_camera = view.camera.is_none() && view.motion.is_none();
        let is_animated =
            scene.period > 0.0 && (keeps_camera || (1..24).any(|step| pose(step as f32 / 24.0) != pose(0.0)));
        let (motion, span, phase) = match scene.mount(view.camera).camera.projection {
            _ if view.has_motion() => (Motion::Camera, if is_animated { scene.period } else { DRIFT_SECONDS }, PHASE),
            _ if is_animated => (Motion::Scene, scene.period, PHASE),
            _ if view.motion.is_some() => return Self::still(view, 0.0),
            Projection::Perspective { .. } if !scene.flat => (Motion::Orbit, drift, 0.0),
            _ => (Motion::Pan, drift, 0.0),
        };
        let times = (0..moments).map(|index| span * ((index as f32 + phase) / moments as f32)).collect();
        Self { times, motion, view }
    }

    /// Only the first of them.
    pub fn first(&self) -> Self {
        Self { times: self.times[..1].to_vec(), ..*self }
    }

    /// The view a number of frames after `time`, or before it.
    pub fn shot(&self, time: f32, frame: i32) -> Shot {
        const RADIANS_PER_SECOND: f32 = 0.04;
        const HEIGHTS_PER_SECOND: Vec2 = Vec2::new(0.017, 0.007);
        let time = if self.motion == Motion::Still { time } else { time + frame as f32 * FRAME_TIME };
        let orbit = match self.motion {
            Motion::Still | Motion::Scene | Motion::Camera => Orbit::default(),
            Motion::Orbit => {
                Orbit { yaw: RADIANS_PER_SECOND * time, pitch: RADIANS_PER_SECOND / 4.0 * time, ..Orbit::default() }
            }
            Motion::Pan => Orbit { pan: HEIGHTS_PER_SECOND * time, ..Orbit::default() },
        };
        Shot { time, orbit, ..self.view }
    }

    /// Draws the clip that begins at `time`, after as long a lead-in as the mode takes to settle.
    pub fn draw(&self, renderer: &mut Renderer, commands: &mut Commands, time: f32) -> Result<Clip> {
        renderer.reset();
        for frame in 1 - renderer.plan().settling_frames() as i32..=0 {
            commands.run(|commands| renderer.draw(commands, self.shot(time, frame)))?;
        }
        let first = renderer.read(commands)?;
        commands.run(|commands| renderer.draw(commands, self.shot(time, 1)))?;
        Ok([first, renderer.read(commands)?])
    }
}

impl std::fmt::Display for Clips {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let moments = format!("{} moment{}", self.times.len(), if self.times.len() == 1 { "" } else { "s" });
        match self.motion {
            Motion::Still => write!(formatter, "held still at {} s", self.times[0]),
            Motion::Scene | Motion::Camera => write!(formatter, "{moments} in motion"),
            Motion::Orbit => write!(formatter, "{moments} of a slow orbit"),
            Motion::Pan => write!(formatter, "{moments} of a slow pan"),
        }
    }
}
