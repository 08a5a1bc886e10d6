//! The middle of the window: where the pictures go, the split between them, and what the pointer does there.

use egui::{
    Align2, Color32, CursorIcon, Event, MouseWheelUnit, PointerButton, Pos2, Rect, Response, Sense, Stroke, Ui, pos2,
    vec2,
};
use glam::UVec2;

use super::theme::{BACKGROUND, BRIGHT};
use super::widgets::{self, plate};
use super::{Panels, Tab, loupe, steps};
use crate::gpu::Region;
use crate::viewer::frame::Frame;
use crate::viewer::layout::{Layout, Pane};
use crate::viewer::magnifier::Placement;
use crate::viewer::present::Pictures;
use crate::viewer::session::Session;
use crate::viewer::side::{LEFT, RIGHT, SIDE_NAMES};

pub fn show(ui: &mut Ui, panels: &mut Panels, session: &mut Session) -> Option<Pictures> {
    let (rect, scale) = (ui.available_rect_before_wrap(), ui.pixels_per_point());
    let pixels = |point: Pos2| (glam::vec2(point.x, point.y) * scale).round().as_uvec2();
    let canvas =
        Region { origin: pixels(rect.min), size: pixels(rect.max).saturating_sub(pixels(rect.min)).max(UVec2::ONE) };
    let (layout, room) = (session.shown_layout(), session.shown_layout().room(canvas));
    session.room = Some((room, scale));
    session.reports_all = session.subject.grid().is_some() && panels.step != steps::Step::Resolve;
    let response = ui.allocate_rect(rect, Sense::CLICK | Sense::DRAG);

    let (size, zoom) = session.shown.as_ref().map(|frame| (frame.request.size, frame.request.zoom))?;
    let lay_out = |session: &Session| {
        layout.panes(session.magnifier.place(room, scale, size, zoom), session.split, session.active)
    };
    let pointer = ui.input(|input| input.pointer.press_origin().or(input.pointer.latest_pos())).unwrap_or_default();
    let pointed =
        |panes: &[Pane]| panes.iter().rfind(|pane| pane.rect().left() <= pointer.x).or(panes.first()).copied();
    steer(ui, &response, &pointed(&lay_out(session))?.placement, panels.flight.is_on, session);
    let panes = lay_out(session);
    let pane = pointed(&panes)?;
    if panels.placement.replace(pane.placement) != Some(pane.placement) {
        // For the toolbar, which has shown the old zoom.
        ui.ctx().request_repaint();
    }
    if response.clicked() {
        select(&response, &pane, panels, session);
    }
    let frame = session.shown.as_ref()?;
    let is_current = frame.request.visit == session.visit;
    panes.iter().for_each(|pane| draw_over(ui, frame, pane, panels, session));
    captions(ui, frame, &panes, panels, session);
    let pictures = pictures(frame, panes, session);
    if is_current && layout == Layout::Split && !session.sides_are_alike() {
        divider(ui, &pane.placement, &mut session.split, !panels.hidden);
    }
    if is_current && session.subject.grid().is_some() && pane.placement.is_loupe() {
        steps::corners(ui, &pane.placement, session);
    }
    pictures
}

fn pictures(frame: &Frame, panes: Vec<Pane>, session: &Session) -> Option<Pictures> {
    let [left, right] = [LEFT, RIGHT].map(|side| frame.drawn(side).map(|drawn| &drawn.picture));
    Some(Pictures { sides: [left.or(right)?.clone(), right.or(left)?.clone()], panes, difference: session.difference })
}

fn draw_over(ui: &Ui, frame: &Frame, pane: &Pane, panels: &Panels, session: &Session) {
    let (painter, placement, has_grid) =
        (ui.painter_at(pane.rect()), &pane.placement, session.subject.grid().is_some());
    let fill = |color: Color32| _ = painter.rect_filled(pane.rect(), 0.0, color);
    // Lest what is left of another scene or mode be taken for the one that the panels describe.
    if frame.request.visit != session.visit || panels.has_waited() {
        return fill(BACKGROUND.gamma_multiply(0.8));
    }
    let lacks_other = session.difference && frame.drawn(1 - pane.side).is_none();
    match frame.drawn(session.drawn_side(pane.side)).filter(|_| !lacks_other).map(|drawn| (drawn, &drawn.loupe)) {
        // A side with no picture stays empty, lest the other's be taken for it.
        None => fill(BACKGROUND),
        Some((drawn, Some(seen))) if placement.is_loupe() && !session.difference => match has_grid {
            true => steps::show(&painter, placement, panels.step, &frame.request.scene, seen, &drawn.reports),
            false => loupe::show(&painter, placement, seen),
        },
        Some(_) => {}
    }
    if let Some(point) = session.selected.filter(|_| placement.is_loupe() || !has_grid) {
        loupe::selection(ui, placement, point.as_uvec2());
    }
}

/// A click beside the picture, or on the selected pixel, selects nothing.
fn select(response: &Response, pane: &Pane, panels: &mut Panels, session: &mut Session) {
    let is_current = session.shown.as_ref().is_some_and(|frame| frame.request.visit == session.visit);
    let Some(pointer) = response.interact_pointer_pos().filter(|_| is_current) else { return };
    let (pixel, stays) = (pane.placement.pixel_at(pointer), session.subject.grid().is_some());
    if pixel.is_some() && (stays || pixel != session.selected.map(|point| point.as_uvec2())) {
        (session.selected, session.active) = (Some(pane.placement.to_picture(pointer)), session.drawn_side(pane.side));
        panels.tab = if stays { panels.tab } else { Tab::Pixel };
    } else if !stays {
        session.selected = None;
    }
}

fn steer(ui: &Ui, response: &Response, placement: &Placement, flies: bool, session: &mut Session) {
    const RADIANS_PER_POINT: f64 = 0.006;
    let drag = response.drag_delta();
    // In flight, Shift is for hurrying.
    let pans = !response.dragged_by(PointerButton::Primary) || (!flies && ui.input(|input| input.modifiers.shift));
    let [left, up] = [drag.x, drag.y].map(|points| -RADIANS_PER_POINT * f64::from(points));
    if drag != egui::Vec2::ZERO {
        if pans {
            let heights = glam::vec2(-drag.x, drag.y) * placement.scale / (placement.size.y * placement.zoom) as f32;
            session.steer(|camera| camera.panned(heights));
        } else if placement.overflows() {
            session.magnifier.drag(placement, drag);
        } else if flies {
            session.steer(|camera| camera.turned(left / 2.0, up / 2.0));
        } else {
            session.steer(|camera| camera.orbited(left, up));
        }
    }
    let Some(pointer) = response.hover_pos() else { return };
    let (notches, dollies) = ui.input(|input| (input.events.iter().map(notches).sum::<f32>(), input.modifiers.command));
    if notches != 0.0 && dollies && session.subject.has_camera() {
        session.steer(|camera| camera.dollied((-0.125 * f64::from(notches)).exp2()));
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

/// Unless it `stays`, at either end it leaves the picture untouched until the pointer finds it.
fn divider(ui: &Ui, placement: &Placement, split: &mut f32, stays: bool) {
    let rect = placement.rect();
    let x = |split: f32| placement.split_column(split) as f32 / placement.scale;
    let grip = Rect::from_x_y_ranges(x(*split) - 8.0..=x(*split) + 8.0, rect.y_range());
    let response =
        ui.interact(grip, ui.id().with("split"), Sense::DRAG).on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged() && rect.width() > 0.0) {
        *split = ((pointer.x - rect.left()) / rect.width()).clamp(0.0, 1.0);
    }
    if stays || (*split > 0.0 && *split < 1.0) || response.hovered() || response.dragged() {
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

/// A flip says which side it shows. Without the cards, every pane does while the pointer moves.
fn captions(ui: &Ui, frame: &Frame, panes: &[Pane], panels: &Panels, session: &Session) {
    const SECONDS: f32 = 1.5;
    let left = SECONDS - ui.input(|input| input.pointer.time_since_last_movement());
    if session.difference || if panels.hidden { left <= 0.0 } else { session.layout != Layout::Flip } {
        return;
    }
    if panels.hidden {
        ui.ctx().request_repaint_after_secs(left);
    }
    for pane in panes {
        let Some(planned) = &frame.request.sides[session.drawn_side(pane.side)] else { continue };
        let corner = [Align2::LEFT_TOP, Align2::RIGHT_TOP][pane.side];
        let area = egui::Area::new(ui.id().with(corner)).pivot(corner).interactable(false);
        area.fixed_pos(corner.pos_in_rect(&pane.placement.canvas_rect().shrink(8.0))).show(ui.ctx(), |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            plate().show(ui, |ui| {
                ui.horizontal(|ui| {
                    ui.weak(SIDE_NAMES[pane.side]);
                    ui.monospace(planned.plan.request.mode.to_string());
                    widgets::route(ui, planned.plan.route());
                });
            });
        });
    }
}
