//! The bar along the bottom, and the news that floats over the picture.

use std::time::Duration;

use egui::{Align, Align2, Area, Context, Label, Layout, ProgressBar, Rect, RichText, Ui, vec2};

use super::color_bar::ColorBar;
use super::theme::{ERROR, TEXT};
use super::toolbar::legend;
use super::widgets::{aside, plate};
use super::{PATIENCE, Panels};
use crate::mode::View;
use crate::viewer::present::Presenter;
use crate::viewer::session::Session;
use crate::viewer::subject::short_name;

const NOTICE_TIME: Duration = Duration::from_secs(4);

pub fn bar(ui: &mut Ui, panels: &Panels, session: &Session, presenter: &Presenter) {
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 18.0;
        let device = &session.caps.device;
        let shown_by = presenter.shown_by().map(|name| format!(", shown by {name}")).unwrap_or_default();
        ui.label(aside(format!("{}{shown_by}", device.name)))
            .on_hover_text([&[device.to_string()], presenter.rejected()].concat().join("\n"));
        if session.is_animated() {
            let rate = session.clock.lock().achieved_rate().map_or("paused".to_owned(), |rate| format!("{rate:.0} fps"));
            ui.label(aside(format!("{:.2} s, {rate}", session.shot().time)));
        }
        let pointer = panels.placement.zip(ui.ctx().pointer_hover_pos());
        let on_picture = pointer.filter(|(placement, pointer)| placement.rect().contains(*pointer));
        if let Some(pixel) = on_picture.and_then(|(placement, pointer)| placement.pixel_at(pointer)) {
            ui.label(aside(format!("pixel {}, {}", pixel.x, pixel.y)));
        }
        let text = match session.view {
            _ if session.difference => aside(difference_legend(session)).color(TEXT),
            _ if panels.flight.is_on => {
                aside("Flying: W, A, S and D move, Q and E sink and rise, and Shift hurries. Drag to turn. Escape ends it.").color(TEXT)
            }
            View::Picture if session.subject.grid().is_some() => {
                aside("Drag a corner. Click a pixel to follow it. Right goes to the next scene.")
            }
            View::Picture => aside("Scroll to zoom in to the samples. Drag to orbit. W flies. Click a pixel to inspect it. T flips between the sides."),
            view => aside(legend(view)).color(TEXT),
        };
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(Label::new(text).truncate()));
    });
}

fn difference_legend(session: &Session) -> String {
    let legend = "Grey where the sides agree, else from violet (1 level) through red (16) to white (255)";
    match session.shown.as_ref().and_then(|frame| frame.comparison) {
        Some(apart) => format!("{legend}. {} pixels differ, by at most {}.", apart.pixels, apart.largest),
        None => legend.to_owned(),
    }
}

pub fn overlays(egui: &Context, canvas: Rect, panels: &Panels, session: &mut Session) {
    let float = |name: &str, pivot: Align2, contents: &mut dyn FnMut(&mut Ui)| {
        let area = Area::new(name.to_owned().into())
            .pivot(pivot)
            .fixed_pos(pivot.pos_in_rect(&canvas.shrink2(vec2(8.0, 8.0))));
        area.show(egui, |ui| {
            ui.set_max_width((canvas.width() - 60.0).clamp(120.0, 640.0));
            plate().show(ui, contents)
        });
    };
    if let Some(bar) = ColorBar::of(session).filter(|_| !panels.hidden) {
        float("colour bar", Align2::LEFT_BOTTOM, &mut |ui| bar.show(ui));
    }
    if let Some((name, share)) = session.loader.progress() {
        float("loading", Align2::CENTER_TOP, &mut |ui| {
            ui.add(Label::new(format!("Loading {}", short_name(name))).extend());
            ui.add(ProgressBar::new(share).desired_width(220.0).desired_height(5.0));
        });
        egui.request_repaint_after(PATIENCE);
    } else if let Some(waited) = panels.busy_since.map(|since| since.elapsed()) {
        if waited >= PATIENCE {
            float("busy", Align2::CENTER_TOP, &mut |ui| {
                ui.add(Label::new(format!("Building and drawing… {:.0} s", waited.as_secs_f32())).extend());
            });
        }
        egui.request_repaint_after(if waited < PATIENCE { PATIENCE } else { Duration::from_secs(1) });
    }

    let Some(notice) = &session.notice else { return };
    let left = NOTICE_TIME.saturating_sub(notice.since.elapsed());
    let mut over = !notice.is_error && left.is_zero();
    if !over {
        float("notice", Align2::CENTER_BOTTOM, &mut |ui| {
            ui.label(RichText::new(&notice.text).color(if notice.is_error { ERROR } else { TEXT }));
            over = notice.is_error && ui.button("Dismiss").clicked();
        });
    }
    if over {
        session.notice = None;
    } else if !notice.is_error {
        egui.request_repaint_after(left);
    }
}
