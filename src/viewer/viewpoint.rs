//! The window's camera, motion and exposure. They are kept as command-line options, and the shot follows from those
//! alone, so a copied command draws the same picture.

use anyhow::Result;

use crate::app::viewing::{CameraChoice, Viewing};
use crate::render::Shot;
use crate::scene::{CameraMotion, FreeCamera, Scene};

pub struct Viewpoint {
    viewing: Viewing,
    /// At time 0.
    shot: Shot,
    /// The camera and motion from before the user moved the camera.
    home: (Option<CameraChoice>, Option<CameraMotion>),
    /// Whether the exposure is still that of an earlier camera.
    must_meter: bool,
}

impl Viewpoint {
    pub fn new(viewing: Viewing, shot: Shot) -> Self {
        Self { home: (viewing.camera.clone(), viewing.motion), viewing, shot, must_meter: false }
    }

    pub fn viewing(&self) -> &Viewing {
        &self.viewing
    }

    pub fn shot(&self) -> Shot {
        self.shot
    }

    /// If they do not go together, nothing changes.
    pub fn choose(&mut self, scene: &Scene, camera: Option<CameraChoice>, motion: Option<CameraMotion>) -> Result<()> {
        let viewing = Viewing { camera, motion, ..self.viewing.clone() };
        let shot = viewing.shot(scene)?;
        *self = Self::new(viewing, shot);
        Ok(())
    }

    pub fn set_speed(&mut self, speed: f32) {
        self.viewing.motion.iter_mut().for_each(|motion| motion.speed = Some(speed));
        (self.shot.motion, self.home.1) = (self.viewing.motion, self.viewing.motion);
    }

    pub fn set_exposure(&mut self, stops: f32) {
        (self.viewing.exposure, self.shot.exposure.adjustment) = ((stops != 0.0).then_some(stops), stops);
    }

    pub fn go_home(&mut self, scene: &Scene) -> Result<()> {
        self.choose(scene, self.home.0.clone(), self.home.1)
    }

    /// Takes the camera off its node and its motion, as it is at `time` in a picture of this width over height, and
    /// moves it.
    pub fn steer(&mut self, scene: &Scene, time: f32, aspect: f32, change: impl FnOnce(FreeCamera) -> FreeCamera) {
        let moved = change(match self.viewing.camera {
            Some(CameraChoice::Free(free)) if !self.shot.has_motion() => free,
            _ => {
                let (eye, camera) = scene.camera_in(Shot { time, ..self.shot });
                FreeCamera::like(&camera, eye, aspect)
            }
        });
        if moved.is_usable() {
            (self.viewing.camera, self.viewing.motion) = (Some(CameraChoice::Free(moved)), None);
            (self.shot.camera, self.shot.motion, self.must_meter) = (Some(moved.mount(scene)), None, true);
        }
    }

    /// Meters a camera that has been moved. That is too slow for every frame, so it waits until the user lets go.
    pub fn settle(&mut self, scene: &Scene) {
        if std::mem::take(&mut self.must_meter) {
            self.shot.exposure.metered = scene.meter(self.shot.camera);
        }
    }
}
