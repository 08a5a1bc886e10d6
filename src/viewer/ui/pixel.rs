//! The Pixel tab: the selected pixel's samples, and every fragment that touched it.

use egui::{Align2, Color32, FontId, Frame, Grid, Rect, RichText, Sense, Stroke, StrokeKind, Ui, vec2};

use super::loupe::{disc, stored_color};
use super::theme::{ACCENT, BRIGHT, FAINT, LINE, RAISED};
use super::widgets::{self, aside, section, side_picker};
use crate::inspect::{Fragment, PixelReport, Sample};
use crate::viewer::session::Session;

/// An accumulation has more than a table can usefully list.
const MOST_LISTED: usize = 32;

pub fn show(ui: &mut Ui, session: &mut Session) {
    let Some(pixel) = session.selected.map(|point| point.as_uvec2()) else {
        ui.label("Click a pixel to see each sample's colour and depth, and every fragment that touched it.");
        ui.label(aside("All of it is read back from the GPU. Press L to zoom in to the samples."));
        return;
    };
    ui.horizontal(|ui| {
        ui.label(RichText::new(format!("Pixel {}, {}", pixel.x, pixel.y)).heading().color(BRIGHT));
        if session.subject.grid().is_none() && ui.button("Deselect").clicked() {
            session.selected = None;
        }
    });
    side_picker(ui, "On the", session);
    let Some((planned, report)) = session.report() else {
        ui.label(aside(if session.is_visible(session.active) {
            "Reading…"
        } else {
            "This side is not being drawn."
        }));
        return;
    };
    ui.horizontal_top(|ui| {
        diagram(ui, report);
        ui.add_space(6.0);
        ui.vertical(|ui| {
            widgets::route(ui, planned.plan.route());
            summary(ui, report);
        });
    });
    section(ui, "Samples");
    samples(ui, report);
    section(ui, "Fragments, in drawing order");
    for fragment in &report.fragments {
        ui.push_id(fragment.id, |ui| card(ui, fragment, mask_width(report)));
    }
    if report.fragments.is_empty() {
        ui.label(aside("None: this is the background."));
    }
    for note in &report.notes {
        ui.label(aside(note));
    }
}

/// How many bits the report's masks have.
pub fn mask_width(report: &PixelReport) -> u32 {
    report.samples.iter().filter_map(|sample| sample.bit).max().map_or(1, |bit| bit + 1)
}

fn diagram(ui: &mut Ui, report: &PixelReport) {
    let (outer, _) = ui.allocate_exact_size(vec2(150.0, 150.0), Sense::hover());
    let (rect, [red, green, blue]) = (outer.shrink(5.0), report.resolved);
    ui.painter().rect(rect, 0.0, Color32::from_rgb(red, green, blue), Stroke::new(1.0, FAINT), StrokeKind::Outside);
    let radius = (36.0 / (report.samples.len() as f32).sqrt()).min(12.0);
    for sample in &report.samples {
        let (centre, color) = (rect.lerp_inside(sample.position.to_array()), stored_color(sample));
        disc(ui.painter(), centre, radius, color);
        if radius >= 8.0 {
            let ink = if color.is_some_and(|color| color.intensity() > 0.5) { Color32::BLACK } else { BRIGHT };
            ui.painter().text(centre, Align2::CENTER_CENTER, sample.index, FontId::monospace(10.0), ink);
        }
    }
}

fn summary(ui: &mut Ui, report: &PixelReport) {
    let ([red, green, blue], rendered, jitter) = (report.resolved, report.rendered_pixel, report.jitter);
    let rows = [
        ("resolved", Some(format!("#{red:02x}{green:02x}{blue:02x}"))),
        ("fragments", Some(report.fragment_count.to_string())),
        ("invocations", Some(report.invocations.to_string())),
        ("near misses", (report.missed_triangles > 0).then(|| report.missed_triangles.to_string())),
        ("rendered at", (rendered != report.pixel).then(|| format!("{},{}", rendered.x, rendered.y))),
        ("jitter", (jitter != glam::Vec2::ZERO).then(|| format!("{:.2},{:.2}", jitter.x, jitter.y))),
        ("driver's rate", report.driver_rate.map(|pixels| format!("{pixels} px"))),
    ];
    widgets::table(ui, rows.into_iter().filter_map(|(name, value)| Some((name, value?))));
}

fn samples(ui: &mut Ui, report: &PixelReport) {
    let cell = |ui: &mut Ui, text: Option<String>| {
        ui.label(RichText::new(text.unwrap_or("–".to_owned())).font(FontId::monospace(11.0)))
    };
    let triangle = |sample: &Sample| {
        let bit = sample.bit?;
        Some(report.fragments.iter().rfind(|fragment| fragment.visible >> bit & 1 == 1)?.id.to_string())
    };
    Grid::new("samples").spacing([9.0, 0.0]).min_row_height(18.0).min_col_width(10.0).striped(true).show(ui, |ui| {
        for heading in ["", "", "linear colour", "depth", "triangle"] {
            ui.label(aside(heading));
        }
        ui.end_row();
        for sample in report.samples.iter().take(MOST_LISTED) {
            let position = sample.position;
            cell(ui, Some(sample.index.to_string()))
                .on_hover_text(format!("At {}, {} in the pixel", position.x, position.y));
            let (swatch, _) = ui.allocate_exact_size(vec2(12.0, 12.0), Sense::hover());
            disc(ui.painter(), swatch.center(), 5.5, stored_color(sample));
            cell(ui, sample.color.map(|color| format!("{:.3} {:.3} {:.3}", color.x, color.y, color.z)));
            cell(ui, sample.depth.map(|depth| format!("{depth:.7}")));
            cell(ui, triangle(sample));
            ui.end_row();
        }
    });
    if report.samples.len() > MOST_LISTED {
        ui.label(aside(format!("and {} more, which `samplescope inspect` lists", report.samples.len() - MOST_LISTED)));
    }
}

fn card(ui: &mut Ui, fragment: &Fragment, width: u32) {
    let unless_coverage = |mask: u32| (mask != fragment.coverage).then_some(mask);
    let masks = [
        ("coverage", Some(fragment.coverage)),
        ("input mask", unless_coverage(fragment.input_mask)),
        ("after shader", unless_coverage(fragment.after_shader)),
        ("after depth", fragment.after_depth),
        ("written", fragment.written),
        ("stored mask", fragment.stored_mask),
        ("visible", Some(fragment.visible)),
    ];
    Frame::NONE.fill(RAISED).corner_radius(6).inner_margin(8).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.horizontal_wrapped(|ui| {
            let color = if fragment.visible == 0 { FAINT } else { BRIGHT };
            ui.colored_label(color, format!("Triangle {}", fragment.id));
            let rate = fragment.rate;
            let block =
                if rate.element_product() > 1 { format!(", shaded per {}×{}", rate.x, rate.y) } else { String::new() };
            ui.label(aside(format!("{}, {:.1}% of the pixel{block}", fragment.surface, 100.0 * fragment.area)));
        });
        let rows = masks.into_iter().filter_map(|(name, mask)| Some((name, mask?)));
        let shared = fragment.invocations.iter().enumerate();
        let shared =
            shared.map(|(index, invocation)| (if index == 0 { "invocations" } else { "" }, invocation.samples));
        Grid::new("masks").spacing([8.0, 0.0]).min_row_height(16.0).min_col_width(68.0).show(ui, |ui| {
            for (name, mask) in rows.chain(shared) {
                ui.label(aside(name));
                bits(ui, mask, width, ACCENT, 160.0);
                ui.end_row();
            }
        });
    });
}

/// A mask as a row of boxes, sample 0 first, that is at most `room` wide; and as a number.
pub fn bits(ui: &mut Ui, mask: u32, width: u32, color: Color32, room: f32) {
    let pitch = (room / width as f32).floor().min(14.0);
    let (rect, response) = ui.allocate_exact_size(vec2(pitch * width as f32 + 48.0, 14.0), Sense::hover());
    for bit in 0..width {
        let square = Rect::from_min_size(rect.min + vec2(pitch * bit as f32, 1.0), vec2(pitch - 2.0, 12.0));
        ui.painter().rect_filled(square, 2.0, if mask >> bit & 1 == 1 { color } else { LINE });
    }
    let at = rect.left_center() + vec2(pitch * width as f32 + 6.0, 0.0);
    ui.painter().text(
        at,
        Align2::LEFT_CENTER,
        format!("{mask:#x}"),
        FontId::monospace(11.5),
        ui.visuals().text_color(),
    );
    response.on_hover_text("One box for each sample, with sample 0 on the left");
}
