//! The middle of the window: where the pictures go, the split between them, and what the pointer does there.

use egui::{
    Align2, Color32, CursorIcon, Event, MouseWheelUnit, PointerButton, Rect, Response, Sense, Stroke, Ui, pos2, vec2,
};
use glam::UVec2;

use super::theme::{BACKGROUND, BRIGHT};
use super::widgets::{self, plate};
use super::{Panels, Tab, loupe, steps};
use crate::gpu::Region;
use crate::viewer::job::Frame;
use crate::viewer::magnifier::Placement;
use crate::viewer::screen::Pictures;
use crate::viewer::session::Session;
use crate::viewer::side::{LEFT, RIGHT};
use crate::viewer::subject::FEW_PIXELS;

pub fn show(ui: &mut Ui, panels: &mut Panels, session: &mut Session) -> Option<Pictures> {
    let (rect, scale) = (ui.available_rect_before_wrap(), ui.pixels_per_point());
    let pixels = |point: egui::Pos2| (glam::vec2(point.x, point.y) * scale).round().as_uvec2();
    let canvas =
        Region { origin: pixels(rect.min), size: pixels(rect.max).saturating_sub(pixels(rect.min)).max(UVec2::ONE) };
    session.canvas = Some((canvas, scale));
    session.reports_all = session.subject.is_one_pixel() && panels.step != steps::Step::Resolve;
    let response = ui.allocate_rect(rect, Sense::CLICK | Sense::DRAG);

    let (size, zoom) = session.shown.as_ref().map(|frame| (frame.job.size, frame.job.zoom))?;
    let place = |session: &Session| session.magnifier.place(canvas, scale, size, zoom);
    steer(ui, &response, &place(session), session);
    let placement = place(session);
    if panels.placement.replace(placement) != Some(placement) {
        // For the toolbar, which has shown the old zoom.
        ui.ctx().request_repaint();
    }
    if response.clicked() {
        select(&response, &placement, panels, session);
    }
    let pictures = pictures(session.shown.as_ref()?, placement, session);
    draw_over(ui, session.shown.as_ref()?, &placement, panels, session);
    if !session.difference && session.sides[LEFT].mode != session.sides[RIGHT].mode {
        divider(ui, &placement, &mut session.split);
    }
    if session.subject.is_one_pixel() && placement.size == FEW_PIXELS && placement.is_loupe() {
        steps::corners(ui, &placement, session);
    }
    pictures
}

fn pictures(frame: &Frame, placement: Placement, session: &Session) -> Option<Pictures> {
    let [left, right] = [LEFT, RIGHT].map(|side| frame.drawn(side).map(|drawn| &drawn.picture));
    let sides = [left.or(right)?.clone(), right.or(left)?.clone()];
    Some(Pictures { sides, placement, split: placement.split_column(session.split), difference: session.difference })
}

/// The part of the picture that is each side's.
fn halves(placement: &Placement, session: &Session) -> [Rect; 2] {
    let split = if session.is_visible(LEFT) { session.split } else { 0.0 };
    placement.rect().split_left_right_at_x(placement.split_column(split) as f32 / placement.scale).into()
}

fn draw_over(ui: &Ui, frame: &Frame, placement: &Placement, panels: &Panels, session: &Session) {
    let is_current = frame.job.visit == session.visit;
    for (side, half) in halves(placement, session).into_iter().enumerate() {
        let painter = ui.painter_at(half);
        match frame.drawn(side).map(|drawn| (drawn, drawn.loupe.as_ref())) {
            // A side with no picture stays empty, lest the other's be taken for it.
            None if session.is_visible(side) && is_current => {
                ui.painter().rect_filled(if session.difference { placement.rect() } else { half }, 0.0, BACKGROUND);
            }
            Some((drawn, Some(seen))) if placement.is_loupe() && !session.difference => {
                if is_current && session.subject.is_one_pixel() {
                    steps::show(&painter, placement, panels.step, &frame.job.scene, seen, &drawn.reports);
                } else {
                    loupe::show(&painter, placement, seen);
                }
            }
            _ => {}
        }
    }
    if let Some(point) =
        session.selected.filter(|_| is_current && (placement.is_loupe() || !session.subject.is_one_pixel()))
    {
        loupe::selection(ui, placement, point.as_uvec2());
    }
    if panels.hidden {
        captions(ui, frame);
    }
}

/// A click beside the picture, or on the selected pixel, selects nothing.
fn select(response: &Response, placement: &Placement, panels: &mut Panels, session: &mut Session) {
    let is_current = session.shown.as_ref().is_some_and(|frame| frame.job.visit == session.visit);
    let Some(pointer) = response.interact_pointer_pos().filter(|_| is_current) else { return };
    let (pixel, stays) = (placement.pixel_at(pointer), session.subject.is_one_pixel());
    if pixel.is_some() && (stays || pixel != session.selected.map(|point| point.as_uvec2())) {
        session.selected = Some(placement.to_picture(pointer));
        session.active = if pointer.x < halves(placement, session)[LEFT].right() { LEFT } else { RIGHT };
        panels.tab = if stays { panels.tab } else { Tab::Pixel };
    } else if !stays {
        session.selected = None;
    }
}

fn steer(ui: &Ui, response: &Response, placement: &Placement, session: &mut Session) {
    let has_camera = !session.subject.is_one_pixel();
    let (drag, orbit) = (response.drag_delta(), &mut session.orbit);
    let pans = !response.dragged_by(PointerButton::Primary) || ui.input(|input| input.modifiers.shift);
    if drag != egui::Vec2::ZERO {
        if placement.overflows() && !pans {
            session.magnifier.drag(placement, drag);
        } else if has_camera && pans {
            orbit.pan += glam::vec2(-drag.x, drag.y) * placement.scale / (placement.size.y * placement.zoom) as f32;
        } else if has_camera {
            orbit.yaw -= 0.006 * drag.x;
            orbit.pitch = (orbit.pitch + 0.006 * drag.y).clamp(-2.0, 2.0);
        }
    }
    let Some(pointer) = response.hover_pos() else { return };
    let (notches, dollies) = ui.input(|input| (input.events.iter().map(notches).sum::<f32>(), input.modifiers.command));
    if dollies && has_camera {
        orbit.dolly = (orbit.dolly - 0.125 * notches).clamp(-10.0, 10.0);
    } else if notches != 0.0 {
        // A touchpad sends fractions of a notch.
        let total = notches + ui.data(|data| data.get_temp::<f32>(response.id)).unwrap_or(0.0);
        ui.data_mut(|data| data.insert_temp(response.id, total.fract()));
        session.magnifier.step(placement, total as i32, pointer);
    }
}

fn notches(event: &Event) -> f32 {
    match event {
        Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } => delta.y / 40.0,
        Event::MouseWheel { delta, .. } => delta.y,
        _ => 0.0,
    }
}

/// At either end it leaves the picture untouched until the pointer finds it.
fn divider(ui: &Ui, placement: &Placement, split: &mut f32) {
    let rect = placement.rect();
    let x = |split: f32| placement.split_column(split) as f32 / placement.scale;
    let grip = Rect::from_x_y_ranges(x(*split) - 8.0..=x(*split) + 8.0, rect.y_range());
    let response =
        ui.interact(grip, ui.id().with("split"), Sense::DRAG).on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged() && rect.width() > 0.0) {
        *split = ((pointer.x - rect.left()) / rect.width()).clamp(0.0, 1.0);
    }
    if (*split > 0.0 && *split < 1.0) || response.hovered() || response.dragged() {
        let (painter, centre) = (ui.painter(), pos2(x(*split), rect.center().y));
        painter.vline(centre.x, rect.y_range(), Stroke::new(3.0, Color32::from_black_alpha(110)));
        painter.vline(centre.x, rect.y_range(), Stroke::new(1.0, BRIGHT));
        if rect.height() > 80.0 {
            let handle = Rect::from_center_size(centre, vec2(7.0, 36.0));
            painter.rect(
                handle,
                4.0,
                BRIGHT,
                Stroke::new(1.0, Color32::from_black_alpha(140)),
                egui::StrokeKind::Outside,
            );
        }
    }
}

/// Without the cards, the modes and routes show while the pointer moves.
fn captions(ui: &Ui, frame: &Frame) {
    const SECONDS: f32 = 1.5;
    let left = SECONDS - ui.input(|input| input.pointer.time_since_last_movement());
    if left <= 0.0 {
        return;
    }
    ui.ctx().request_repaint_after_secs(left);
    for (planned, (corner, x)) in frame.job.sides.iter().zip([(Align2::LEFT_TOP, 10.0), (Align2::RIGHT_TOP, -10.0)]) {
        let Some(planned) = planned else { continue };
        egui::Area::new(ui.id().with(corner)).anchor(corner, [x, 10.0]).interactable(false).show(ui.ctx(), |ui| {
            plate().show(ui, |ui| {
                ui.horizontal(|ui| {
                    ui.monospace(planned.plan.request.mode.to_string());
                    widgets::route(ui, planned.plan.route());
                });
            });
        });
    }
}
