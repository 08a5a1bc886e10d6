//! The arguments that say what to draw, shared by the commands that draw.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use clap::Args;
use glam::UVec2;

use super::viewing::{ViewFacts, Viewing};
use super::{note, text};
use crate::error::unknown;
use crate::mode::Mode;
use crate::plan;
use crate::refuse;
use crate::scene::{Label, Scene, Shot, gltf};
use crate::tour::{self, LESSONS, Lesson};

/// A built-in scene or a user's model, loaded, and how it is seen.
#[derive(Clone)]
pub struct Target {
    /// The scene's name, or the file's.
    pub name: String,
    /// The content.
    pub scene: Arc<Scene>,
    /// The lesson, if it is one.
    pub lesson: Option<&'static Lesson>,
    /// What the user asked for.
    pub viewing: Viewing,
    /// What that comes to, at time 0.
    pub shot: Shot,
}

impl Target {
    /// Finds a scene or loads a model, with progress and the model's notes on standard error.
    pub fn load(target: &Path, viewing: &Viewing) -> Result<Self> {
        let name = target.to_string_lossy().into_owned();
        if let Some(lesson) = tour::find(&name.to_lowercase()) {
            return Self::lesson(lesson, viewing);
        }
        if !gltf::is_model(target) {
            let remedy = "give a name from `samplescope list`, or a .gltf or .glb file";
            return Err(unknown("scene", &name, LESSONS.iter().map(|lesson| lesson.name), remedy).into());
        }
        let bar = text::progress("loading", 100);
        let model = Self::model(target, viewing, &|share| bar.set_position((share * 100.0) as u64))?;
        drop(bar);
        model.scene.notes.iter().for_each(|text| note(format_args!("note: {text}")));
        if model.shot.camera.is_some() && !model.scene.shows_anything(model.shot.camera, true) {
            note("note: the chosen camera sees nothing; --camera auto frames the model");
        }
        Ok(model)
    }

    /// Loads a model in silence. `progress` hears shares that rise from 0 to 1.
    pub fn model(path: &Path, viewing: &Viewing, progress: &(dyn Fn(f32) + Sync)) -> Result<Self> {
        let scene = gltf::load_clip(path, viewing.clip.as_deref(), progress)?;
        Self::new(path.to_string_lossy().into_owned(), scene, None, viewing)
    }

    /// A lesson's content.
    pub fn lesson(lesson: &'static Lesson, viewing: &Viewing) -> Result<Self> {
        if lesson.grid.is_some() && (viewing.camera.is_some() || viewing.motion.is_some()) {
            refuse!("{} is a fixed grid of pixels with no camera; leave out --camera and --motion", lesson.name);
        }
        viewing.clip.as_ref().map(|wanted| Label::find("clip", wanted, [].iter())).transpose()?;
        Self::new(lesson.name.to_owned(), lesson.scene(), Some(lesson), viewing)
    }

    fn new(name: String, scene: Scene, lesson: Option<&'static Lesson>, viewing: &Viewing) -> Result<Self> {
        let scene = Arc::new(viewing.with_background(scene));
        Ok(Self { name, shot: viewing.shot(&scene)?, scene, lesson, viewing: viewing.clone() })
    }

    /// Its shot at a time.
    pub fn at(&self, time: f32) -> Shot {
        Shot { time, ..self.shot }
    }

    /// The camera, motion, clip and exposure, to report.
    pub fn facts(&self) -> ViewFacts {
        self.viewing.facts(&self.scene, self.shot)
    }

    /// The mode to use when none is given.
    pub fn featured_mode(&self) -> Result<Mode> {
        Ok(self.lesson.map_or("msaa4", |lesson| lesson.mode).parse()?)
    }
}

/// Which picture of a target.
#[derive(Args, Clone, Debug)]
pub struct Framing {
    /// The picture's width and height
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    pub size: UVec2,
    /// The moment, in seconds
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, value_parser = parse_time, allow_negative_numbers = true)]
    pub time: f32,
}

/// Reads `WxH`.
pub fn parse_size(text: &str) -> Result<UVec2, String> {
    let side = |side: &str| side.trim().parse::<u32>().ok().filter(|&side| side > 0);
    let size =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or_else(|| "a size is a width and a height of at least 1, as in 1280x720".to_owned())
}

/// Reads a number of seconds.
pub fn parse_time(text: &str) -> Result<f32, String> {
    text.parse()
        .ok()
        .filter(|time: &f32| time.is_finite())
        .ok_or_else(|| "a time is a number of seconds, as in 1.5".to_owned())
}

/// Reads a mode, and refuses one that makes no sense on any device.
pub fn parse_mode(text: &str) -> Result<Mode, crate::error::BadInput> {
    let mode = text.parse()?;
    plan::check(&mode)?;
    Ok(mode)
}
