//! The options that say how a target is seen, and the account of what they came to.

use std::fmt;
use std::str::FromStr;

use anyhow::Result;
use clap::Args;
use glam::Vec3;
use serde::Serialize;

use crate::refuse;
use crate::scene::{CameraMotion, Exposure, FreeCamera, Label, Mount, Movement, Projection, Scene, Shot, color};

/// The most stops that `--exposure` adds or takes away.
pub const MOST_STOPS: f32 = 30.0;

/// How a target is seen. Every command with a target takes these.
#[derive(Args, Clone, Debug, Default, PartialEq)]
#[command(about = None, long_about = None)]
pub struct Viewing {
    /// One of the file's cameras, `auto` to frame the model, or eye=X,Y,Z:at=X,Y,Z[:fov=DEG] [default: the file's first]
    #[arg(long, value_name = "NAME|INDEX|auto|VIEW", help_heading = HEADING)]
    pub camera: Option<CameraChoice>,
    /// How the camera moves: still, orbit, turn or forward. SPEED is in degrees a second, or for forward in units
    #[arg(long, value_name = "MOTION[:SPEED]", help_heading = HEADING)]
    pub motion: Option<CameraMotion>,
    /// The animation to play [default: all that can play together]
    #[arg(long, value_name = "NAME|INDEX", help_heading = HEADING)]
    pub clip: Option<String>,
    /// Stops to add to the automatic exposure: 1 doubles the light, and -1 halves it
    #[arg(long, value_name = "EV", value_parser = parse_stops, allow_negative_numbers = true, help_heading = HEADING)]
    pub exposure: Option<f32>,
    /// The colour where nothing is drawn: sRGB as in '#87ceeb', linear as in 4,4,5, or black, grey or white
    #[arg(long, value_name = "COLOR", help_heading = HEADING)]
    pub background: Option<Background>,
}

const HEADING: &str = "Camera, animation and light";

/// The value of `--camera`.
#[derive(Clone, Debug, PartialEq)]
pub enum CameraChoice {
    /// The one that frames all of the content.
    Auto,
    /// One of the file's, by name or index.
    File(String),
    /// A view.
    Free(FreeCamera),
}

impl FromStr for CameraChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Ok(match text {
            "auto" => Self::Auto,
            _ if ["eye=", "at=", "fov=", "height="].iter().any(|key| text.starts_with(key)) => {
                Self::Free(text.parse()?)
            }
            _ => Self::File(text.to_owned()),
        })
    }
}

/// The value of `--background`.
#[derive(Clone, Debug, PartialEq)]
pub struct Background {
    /// In linear light.
    pub color: Vec3,
    /// As it was written.
    pub text: String,
}

impl FromStr for Background {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let forms =
            "a colour is sRGB as in '#87ceeb', linear light from 0 to 60000 as in 4,4,5, or black, grey or white";
        Ok(Self { color: color::parse(text).ok_or(forms)?, text: text.to_owned() })
    }
}

fn parse_stops(text: &str) -> Result<f32, String> {
    let stops = text.parse().ok().filter(|stops: &f32| stops.abs() <= MOST_STOPS);
    stops.ok_or_else(|| format!("an exposure is a number of stops from -{MOST_STOPS} to {MOST_STOPS}, as in -1.5"))
}

impl Viewing {
    /// Gives a scene the background, if one was asked for.
    pub fn with_background(&self, scene: Scene) -> Scene {
        Scene { background: self.background.as_ref().map_or(scene.background, |it| it.color), ..scene }
    }

    /// The shot at time 0. Metering it takes a pass over the triangles of a model that has lights.
    pub fn shot(&self, scene: &Scene) -> Result<Shot> {
        let camera = match &self.camera {
            None => None,
            Some(CameraChoice::Auto) => scene.framing.map(|camera| Mount::new(camera, None)),
            Some(CameraChoice::File(wanted)) => Some(scene.find_camera(wanted)?.1),
            Some(CameraChoice::Free(free)) => Some(free.mount(scene)),
        };
        let is_parallel = matches!(scene.mount(camera).camera.projection, Projection::Orthographic { .. });
        if is_parallel && self.motion.is_some_and(|motion| motion.movement == Movement::Forward) {
            refuse!("going forward does not change an orthographic camera's picture; use another motion or camera");
        }
        let exposure = Exposure { metered: scene.meter(camera), adjustment: self.exposure.unwrap_or(0.0) };
        Ok(Shot { camera, motion: self.motion, exposure, ..Shot::default() })
    }

    /// The label of the file's camera that is in use, if one is.
    pub fn camera_label<'a>(&self, scene: &'a Scene) -> Option<&'a Label> {
        let found = match &self.camera {
            None => scene.cameras.iter().find(|(_, mount)| mount.node == scene.camera_node),
            Some(CameraChoice::File(wanted)) => scene.find_camera(wanted).ok(),
            Some(_) => None,
        };
        found.map(|(label, _)| label)
    }

    /// What these options came to in a scene, given their shot.
    pub fn facts(&self, scene: &Scene, shot: Shot) -> ViewFacts {
        let (label, clip) = (self.camera_label(scene), scene.clip.map(|clip| &scene.clips[clip]));
        let lens = scene.mount(shot.camera).camera;
        let motion = shot.motion.map(|motion| CameraMotion { speed: Some(motion.speed_with(&lens)), ..motion });
        let [metered, adjustment] = [shot.exposure.metered, shot.exposure.adjustment].map(f64::from);
        let tidy = |stops: f64| (stops * 1e4).round() / 1e4;
        ViewFacts {
            camera: match (&self.camera, label) {
                (Some(CameraChoice::Free(free)), _) => free.to_string(),
                (_, Some(label)) => label.index.to_string(),
                _ => "auto".to_owned(),
            },
            camera_name: label.and_then(|label| label.names.first().cloned()),
            motion: motion.map(|motion| motion.to_string()),
            clip: clip.map(|label| label.index),
            clip_name: clip.and_then(|label| label.names.first().cloned()),
            exposure: tidy(metered + adjustment),
            metered_exposure: tidy(metered),
            background: scene.background,
            is_default: scene.framing.is_none() && *self == Self::default(),
        }
    }
}

/// How a target was seen. It serialises as keys of a command's JSON.
#[derive(Clone, Debug, Default, Serialize)]
pub struct ViewFacts {
    /// As `--camera` takes it, with an index for one of the file's.
    pub camera: String,
    camera_name: Option<String>,
    motion: Option<String>,
    /// The index of the one that was chosen.
    pub clip: Option<usize>,
    clip_name: Option<String>,
    exposure: f64,
    metered_exposure: f64,
    background: Vec3,
    /// A built-in scene as it comes, of which there is nothing to tell.
    #[serde(skip)]
    is_default: bool,
}

impl ViewFacts {
    /// In a line, unless it is a built-in scene as it comes.
    pub fn line(&self) -> Option<String> {
        (!self.is_default).then(|| self.to_string())
    }

    /// Adds its keys to a JSON object.
    pub fn add_to(&self, body: &mut serde_json::Value) {
        let keys = serde_json::json!(self);
        keys.as_object().into_iter().flatten().for_each(|(key, value)| body[key] = value.clone());
    }
}

/// As in `camera 0 "Main", motion orbit:10, clip 1 "Walk", exposure -7.83 EV`.
impl fmt::Display for ViewFacts {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = |name: &Option<String>| name.as_ref().map_or(String::new(), |name| format!(" \"{name}\""));
        let parts = [
            Some(format!("camera {}{}", self.camera, quoted(&self.camera_name))),
            self.motion.as_ref().map(|motion| format!("motion {motion}")),
            self.clip.map(|clip| format!("clip {clip}{}", quoted(&self.clip_name))),
            Some(format!("exposure {} EV", self.exposure)),
        ];
        formatter.write_str(&Vec::from_iter(parts.into_iter().flatten()).join(", "))
    }
}
