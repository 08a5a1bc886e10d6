//! What the user has asked for, and the request that follows from it. Nothing here touches the window or the device.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use glam::{UVec2, Vec2};

use super::Arguments;
use super::clock::{Clock, SharedClock};
use super::frame::{Focus, Frame, FrameRequest};
use super::layout::Layout;
use super::magnifier::Magnifier;
use super::plans::{PlanInputs, Planned};
use super::scene_loader::SceneLoader;
use super::side::{LEFT, RIGHT, Side};
use super::subject::Subject;
use super::worker::Wake;
use crate::app::target::Target;
use crate::app::viewing::{CameraChoice, Viewing};
use crate::app::{Options, note};
use crate::caps::Caps;
use crate::features::Feature;
use crate::gpu::Region;
use crate::inspect::PixelReport;
use crate::measure::Reference;
use crate::mode::{Base, Mode, Resolve, View};
use crate::render::Shot;
use crate::scene::{CameraMotion, FreeCamera};
use crate::tour::{LESSONS, Lesson};

pub struct Session {
    pub options: Options,
    /// The `--show-on` that the window was opened with.
    pub show_on: Option<String>,
    pub caps: Caps,
    pub loader: SceneLoader,
    pub subject: Subject,
    /// The last model, which stays in the list of scenes.
    pub model: Option<Target>,
    /// Rises with each change of subject.
    pub visit: u64,
    /// Rises with each command that is copied.
    pub copies: u64,
    pub sides: [Side; 2],
    /// The side that the controls change, and that a flip shows.
    pub active: usize,
    pub layout: Layout,
    /// The left side's share of a split picture.
    pub split: f32,
    pub view: View,
    pub difference: bool,
    /// `None` fills the canvas.
    pub size: Option<UVec2>,
    /// Features that are switched off, to try their fallbacks.
    pub off: BTreeSet<Feature>,
    pub clock: SharedClock,
    pub magnifier: Magnifier,
    /// The point of the picture whose pixel is being inspected.
    pub selected: Option<Vec2>,
    /// Whether every pixel gets a report, and not only the selected one.
    pub reports_all: bool,
    /// Where the first picture goes, in screen pixels, and screen pixels per point.
    pub room: Option<(Region, f32)>,
    /// The left side's mode before the reference took its place.
    displaced: Option<Mode>,
    pub notice: Option<Notice>,
    /// The newest finished frame.
    pub shown: Option<Frame>,
    plans: Option<(PlanInputs, [Result<Arc<Planned>>; 2])>,
}

/// News for the user.
pub struct Notice {
    pub text: String,
    /// Errors stay until they are dismissed.
    pub is_error: bool,
    pub since: Instant,
}

fn reference_for(mode: &Mode) -> Mode {
    Mode {
        base: Base::Accum(Reference::SAMPLES),
        resolve: Some(Resolve::Tone),
        tonemap: mode.tonemap,
        ..Mode::default()
    }
}

impl Session {
    /// Fails if what the arguments ask for cannot be drawn.
    pub fn new(target: Target, arguments: &Arguments, options: &Options, caps: Caps, wake: Wake) -> Result<Self> {
        let subject = Subject::of(target.clone());
        let [left, right] = subject.opening_sides();
        let mut session = Self {
            options: options.clone(),
            show_on: arguments.show_on.clone(),
            caps,
            loader: SceneLoader::new(wake),
            model: target.lesson.is_none().then_some(target),
            visit: 0,
            copies: 0,
            sides: [arguments.versus.clone().map_or(left, Side::new), arguments.mode.clone().map_or(right, Side::new)],
            active: RIGHT,
            layout: match arguments.benchmark.is_some() || arguments.versus.is_some() {
                true => Layout::Split,
                false => subject.opening_layout(),
            },
            split: if arguments.benchmark.is_some() { 0.0 } else { 0.5 },
            view: arguments.view.unwrap_or(subject.opening_view()),
            difference: false,
            size: arguments.size,
            off: BTreeSet::new(),
            clock: Arc::new(Clock::new(arguments.time).into()),
            magnifier: Magnifier::default(),
            selected: subject.opening_selection(),
            reports_all: false,
            room: None,
            displaced: None,
            notice: None,
            shown: None,
            plans: None,
            subject,
        };
        session.plan(arguments.size.unwrap_or(UVec2::ONE), false);
        for planned in session.plans.take().into_iter().flat_map(|(_, plans)| plans) {
            planned?;
        }
        Ok(session)
    }

    pub fn open_lesson(&mut self, lesson: &'static Lesson) {
        self.loader.build(lesson, lesson.knobs);
        self.open(Subject::awaiting(lesson, self.lasting_viewing()));
    }

    pub fn load_model(&mut self, path: PathBuf) {
        self.loader.load(path, self.lasting_viewing());
    }

    /// Of how one subject is seen, only the background suits the next.
    fn lasting_viewing(&self) -> Viewing {
        Viewing { background: self.subject.viewpoint.viewing().background.clone(), ..Viewing::default() }
    }

    /// A model takes over the modes in use, since those are what the user wants to try on it.
    pub fn open_model(&mut self, model: Target) {
        let modes = self.sides.each_ref().map(|side| side.mode.clone());
        self.open(Subject::of(model.clone()));
        (self.sides, self.model) = (modes.map(Side::new), Some(model));
    }

    /// Moves through the tour, round its ends.
    pub fn step_lesson(&mut self, steps: isize) {
        let here = LESSONS.iter().position(|lesson| self.subject.is(lesson));
        let next = here.map_or(steps.min(0), |here| here as isize + steps);
        self.open_lesson(&LESSONS[next.rem_euclid(LESSONS.len() as isize) as usize]);
    }

    fn open(&mut self, subject: Subject) {
        (self.sides, self.active) = (subject.opening_sides(), RIGHT);
        (self.view, self.difference) = (subject.opening_view(), false);
        // Side by side is a choice that outlasts the scene.
        if self.layout != Layout::SideBySide || subject.grid().is_some() {
            self.layout = subject.opening_layout();
        }
        self.split = 0.5;
        (self.selected, self.displaced) = (subject.opening_selection(), None);
        self.reports_all = false;
        (self.subject, self.plans, self.notice) = (subject, None, None);
        self.visit += 1;
        self.clock.lock().time = 0.0;
        self.magnifier = Magnifier::default();
    }

    pub fn reset_camera(&mut self) {
        self.magnifier = Magnifier::default();
        if let Some(Err(error)) = self.subject.scene().map(|scene| self.subject.viewpoint.go_home(&scene)) {
            self.tell(Err(error));
        }
    }

    /// A new motion starts to play at once.
    pub fn choose_camera(&mut self, camera: Option<CameraChoice>, motion: Option<CameraMotion>) {
        let (Some(scene), viewpoint) = (self.subject.scene(), &mut self.subject.viewpoint) else { return };
        let is_new = motion.is_some_and(|motion| !motion.is_still()) && motion != viewpoint.shot().motion;
        match viewpoint.choose(&scene, camera, motion) {
            Err(error) => self.tell(Err(error)),
            Ok(()) if is_new => {
                let mut clock = self.clock.lock();
                (clock.time, clock.playing) = (0.0, true);
            }
            Ok(()) => {}
        }
    }

    /// Moves the camera, from where it is in the picture.
    pub fn steer(&mut self, change: impl FnOnce(FreeCamera) -> FreeCamera) {
        if let Some((scene, size)) = self.subject.scene().zip(self.picture_size()).filter(|_| self.subject.has_camera())
        {
            let time = self.shot().time;
            self.subject.viewpoint.steer(&scene, time, size.x as f32 / size.y as f32, change);
        }
    }

    /// Call when the user has let go of the camera.
    pub fn settle_camera(&mut self) {
        self.subject.scene().inspect(|scene| self.subject.viewpoint.settle(scene));
    }

    /// Known once there is room for a picture.
    pub fn picture_size(&self) -> Option<UVec2> {
        self.room.map(|(room, scale)| self.subject.framing(self.size, room.size, scale).0)
    }

    /// Rebuilds the content after its knobs have changed.
    pub fn turn_knobs(&mut self) {
        if let Some(lesson) = self.subject.lesson {
            self.loader.build(lesson, &self.subject.knobs);
        }
    }

    pub fn tell(&mut self, news: Result<String>) {
        let (is_error, since) = (news.is_err(), Instant::now());
        let text = news.unwrap_or_else(|error| format!("{error:#}"));
        if is_error {
            note(format_args!("window: {text}"));
        }
        self.notice = Some(Notice { text, is_error, since });
    }

    /// Takes what the loader has finished.
    pub fn receive(&mut self) {
        if let Some((_, scene)) = self.loader.built().filter(|(lesson, _)| self.subject.is(lesson)) {
            self.subject.set_scene(Arc::new(self.lasting_viewing().with_background(scene)));
        }
        match self.loader.loaded() {
            // With another clip, or after an edit, it is still the same visit.
            Some(Ok(model)) if self.subject.lesson.is_none() && model.name == self.subject.name => {
                (self.subject, self.model, self.notice) = (Subject::of(model.clone()), Some(model), None);
                self.clock.lock().time = 0.0;
            }
            Some(Ok(model)) => self.open_model(model),
            Some(Err(error)) => self.tell(Err(error)),
            None => {}
        }
    }

    /// The seconds after which the picture repeats, or 0 if it is still or the camera has a motion of its own.
    fn period(&self) -> f32 {
        let content = self.subject.content.as_ref().filter(|_| !self.subject.viewpoint.shot().has_motion());
        content.map_or(0.0, |(scene, _)| scene.period)
    }

    pub fn is_animated(&self) -> bool {
        self.period() > 0.0 || self.subject.viewpoint.shot().has_motion()
    }

    pub fn shot(&self) -> Shot {
        Shot { time: self.clock.lock().time_in(self.period()), ..self.subject.viewpoint.shot() }
    }

    pub fn is_moving(&self) -> bool {
        self.is_animated() && self.clock.lock().playing
    }

    /// The layout in force. A difference is one picture.
    pub fn shown_layout(&self) -> Layout {
        if self.difference { Layout::Flip } else { self.layout }
    }

    /// Shows one side in place of the other.
    pub fn flip(&mut self) {
        (self.layout, self.difference, self.active) = (Layout::Flip, false, 1 - self.active);
    }

    /// Whether both sides have one mode, which is then drawn once.
    pub fn sides_are_alike(&self) -> bool {
        self.sides[LEFT].mode == self.sides[RIGHT].mode
    }

    /// The side whose picture stands for this one.
    pub fn drawn_side(&self, side: usize) -> usize {
        if self.sides_are_alike() { RIGHT } else { side }
    }

    /// A side's plan, or why it has none. `None` until the content is there.
    pub fn planned(&self, side: usize) -> Option<&Result<Arc<Planned>>> {
        self.plans.as_ref().map(|(_, plans)| &plans[side])
    }

    /// Whether a side has any part in what is on the canvas.
    pub fn is_visible(&self, side: usize) -> bool {
        let has_share = self.layout != Layout::Split || if side == LEFT { self.split > 0.0 } else { self.split < 1.0 };
        self.difference
            || self.reference_side().is_some()
            || if self.sides_are_alike() { side == RIGHT } else { has_share }
    }

    /// The side whose mode is `compare`'s reference, if the other's is not.
    pub fn reference_side(&self) -> Option<usize> {
        let is_reference = |side: usize| self.sides[side].mode == reference_for(&self.sides[1 - side].mode);
        [LEFT, RIGHT].into_iter().find(|&side| is_reference(side) && !is_reference(1 - side))
    }

    /// Puts the reference on the left and pauses, since it takes hundreds of frames' time; or takes it away.
    pub fn toggle_reference(&mut self) {
        if let Some(side) = self.reference_side() {
            self.sides[side] = Side::new(self.displaced.take().unwrap_or_default());
        } else {
            let reference = Side::new(reference_for(&self.sides[RIGHT].mode));
            self.displaced = Some(std::mem::replace(&mut self.sides[LEFT], reference).mode);
            (self.clock.lock().playing, self.active, self.view) = (false, RIGHT, View::Picture);
        }
    }

    /// The report on the active side's selected pixel, with the plan that drew it.
    pub fn report(&self) -> Option<(&Planned, &PixelReport)> {
        let (frame, pixel) = (self.shown.as_ref()?, self.selected?.as_uvec2());
        let side = self.drawn_side(self.active);
        let report = frame.drawn(side)?.reports.iter().find(|report| report.pixel == pixel)?;
        Some((frame.request.sides[side].as_deref()?, report))
    }

    /// What should be on the canvas, once there is room and content for it.
    pub fn request(&mut self) -> Option<FrameRequest> {
        let (room, scale) = self.room?;
        let (size, zoom) = self.subject.framing(self.size, room.size, scale);
        let resized = self.plans.as_ref().is_some_and(|(inputs, _)| inputs.size != size);
        self.selected.take_if(|point| resized || point.cmpge(size.as_vec2()).any());
        let (focus, moving) = (self.focus(size, zoom), self.is_moving());
        self.plan(size, focus != Focus::default());
        let side = |side: usize| self.planned(side)?.as_ref().ok().filter(|_| self.is_visible(side)).cloned();
        Some(FrameRequest {
            visit: self.visit,
            scene: self.subject.scene()?,
            sides: [LEFT, RIGHT].map(side),
            size,
            zoom,
            shot: self.shot(),
            period: self.period(),
            copies: self.copies,
            moving,
            // The first picture does not wait for anything to be read back.
            focus: if self.shown.is_some() { focus } else { Focus::default() },
            compare: (self.difference && !moving) || (self.reference_side().is_some() && self.view == View::Picture),
        })
    }

    fn focus(&self, size: UVec2, zoom: u32) -> Focus {
        let placement = self.room.map(|(room, scale)| self.magnifier.place(room, scale, size, zoom));
        let every_pixel = (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y).as_vec2() + 0.5));
        Focus {
            region: placement.filter(|placement| placement.is_loupe()).and_then(|placement| placement.visible()),
            points: if self.reports_all { every_pixel.collect() } else { Vec::from_iter(self.selected) },
        }
    }

    fn plan(&mut self, size: UVec2, inspect: bool) {
        let Some((_, content)) = self.subject.content else { return };
        let inputs = PlanInputs {
            modes: self.sides.each_ref().map(|side| side.mode.clone()),
            view: self.view,
            size,
            content,
            off: self.off.clone(),
            inspect,
            count_invocations: self.subject.counts_invocations(),
        };
        if self.plans.as_ref().is_none_or(|(planned_for, _)| *planned_for != inputs) {
            let plans = inputs.plan(&self.caps, &self.options);
            self.plans = Some((inputs, plans));
        }
    }
}
