//! Builds lessons' content and loads models, off the window's thread.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use parking_lot::Mutex;

use super::worker::{Wake, Worker};
use crate::app::target::Target;
use crate::app::viewing::Viewing;
use crate::refuse;
use crate::scene::{Scene, gltf};
use crate::tour::Lesson;

/// A lesson, and the values of its knobs.
type Recipe = (&'static Lesson, Vec<f32>);

pub struct SceneLoader {
    wake: Wake,
    lessons: Worker<Recipe, (Recipe, Scene)>,
    /// The last recipe asked for, until it arrives.
    awaited: Option<Recipe>,
    model: Option<Load>,
}

/// Each model has a thread of its own, so that nothing has to wait for one that is no longer wanted.
struct Load {
    name: String,
    share: Arc<Mutex<f32>>,
    worker: Worker<PathBuf, Result<Target>>,
}

impl SceneLoader {
    pub fn new(wake: Wake) -> Self {
        let lessons = Worker::spawn(&wake, |recipe: Recipe| {
            let scene = (recipe.0.content)(&recipe.1);
            (recipe, scene)
        });
        Self { wake, lessons, awaited: None, model: None }
    }

    pub fn build(&mut self, lesson: &'static Lesson, knobs: &[f32]) {
        self.model = None;
        self.awaited = Some((lesson, knobs.to_vec()));
        self.lessons.send((lesson, knobs.to_vec()));
    }

    pub fn load(&mut self, path: PathBuf, viewing: Viewing) {
        let share = Arc::new(Mutex::new(0.0));
        let reported = share.clone();
        let worker = Worker::spawn(&self.wake, move |path: PathBuf| {
            if !gltf::is_model(&path) {
                refuse!("cannot open {}: choose a .gltf or .glb file", path.display());
            }
            Target::model(&path, &viewing, &|done| *reported.lock() = done)
        });
        let name = path.to_string_lossy().into_owned();
        worker.send(path);
        self.model = Some(Load { name, share, worker });
    }

    /// Content for the lesson last asked for. While a knob moves, it may be for an earlier value.
    pub fn built(&mut self) -> Option<(&'static Lesson, Scene)> {
        let ((lesson, knobs), scene) = std::iter::from_fn(|| self.lessons.poll()).last()?;
        self.awaited.take_if(|awaited| awaited.0.name == lesson.name && awaited.1 == knobs);
        Some((lesson, scene))
    }

    pub fn loaded(&mut self) -> Option<Result<Target>> {
        self.model.as_ref()?.worker.poll().inspect(|_| self.model = None)
    }

    pub fn is_building(&self) -> bool {
        self.awaited.is_some()
    }

    /// The model that is loading, and the share that is done.
    pub fn progress(&self) -> Option<(&str, f32)> {
        self.model.as_ref().map(|load| (load.name.as_str(), *load.share.lock()))
    }
}
