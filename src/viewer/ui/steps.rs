//! The first lesson: two triangles that can be dragged, and the five steps that make pixels of them.

use std::f32::consts::{FRAC_PI_2, TAU};

use egui::{Align2, Color32, CursorIcon, FontId, Grid, Painter, Pos2, Rect, Sense, Shape, Stroke, Ui, vec2};
use strum::{EnumMessage, IntoEnumIterator};

use super::pixel::{bits, mask_width};
use super::theme::{BRIGHT, DARK, FAINT};
use super::widgets::{aside, choice, section};
use super::{loupe, prose};
use crate::inspect::{Fragment, Loupe, PixelReport};
use crate::scene::Scene;
use crate::viewer::magnifier::Placement;
use crate::viewer::session::Session;

#[derive(Clone, Copy, Default, PartialEq, strum::Display, strum::EnumIter, strum::EnumMessage)]
pub enum Step {
    /// Each triangle is tested at every sample. Those inside it make its coverage mask, shown in each pixel's corner.
    Rasterize,
    /// Amber is drawn first and passes everywhere. Blue passes only where it is nearer. Each ring has the colour of the one that ends up behind.
    Depth,
    /// A fragment is shaded at the diamond, even if that lies outside its triangle. The lines lead to the samples that share the result.
    Shade,
    /// Each sample stores the colour and depth of the last fragment to pass there. The others keep the background.
    Store,
    /// A pixel's colour is the average of its samples, taken in linear light.
    #[default]
    Resolve,
}

impl Step {
    /// The step so many places on, round the ends.
    pub fn after(self, places: usize) -> Self {
        Self::iter().cycle().nth(self as usize + places).unwrap_or_default()
    }

    /// The samples that a fragment has at this step.
    fn mask(self, fragment: &Fragment) -> u32 {
        match self {
            Self::Rasterize => fragment.coverage,
            Self::Depth => fragment.after_depth.unwrap_or(0),
            Self::Shade => fragment.written.unwrap_or(0),
            Self::Store | Self::Resolve => fragment.visible,
        }
    }
}

fn color(scene: &Scene, instance: usize) -> Color32 {
    let color = scene.materials[scene.meshes[scene.instances[instance].mesh].material].base_color;
    egui::Rgba::from_rgb(color.x, color.y, color.z).into()
}

/// The buttons for the steps, and the selected pixel's masks.
pub fn panel(ui: &mut Ui, current: &mut Step, session: &Session) {
    section(ui, "Step through it (Up, Down)");
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for step in Step::iter() {
            if choice(ui, *current == step, step.to_string()).clicked() {
                *current = step;
            }
        }
    });
    ui.vertical(|ui| {
        ui.set_min_height(3.0 * prose::LINE_HEIGHT);
        prose::paragraph(ui, current.get_documentation().unwrap_or_default(), &mut Vec::new());
    });
    // Of constant height, so that the controls below stay put while a corner is dragged.
    ui.vertical(|ui| {
        ui.set_min_height(96.0);
        if let (Some((_, report)), Some(frame)) = (session.report(), &session.shown) {
            masks(ui, *current, report, &frame.request.scene);
        }
    });
}

fn masks(ui: &mut Ui, current: Step, report: &PixelReport, scene: &Scene) {
    let [red, green, blue] = report.resolved;
    ui.label(aside(format!(
        "Pixel {}, {} resolves to #{red:02x}{green:02x}{blue:02x}",
        report.pixel.x, report.pixel.y
    )));
    let width = mask_width(report);
    Grid::new("steps").spacing([6.0, 0.0]).min_row_height(18.0).show(ui, |ui| {
        for (step, name) in Step::iter().zip(["covered", "passed", "written", "stored"]) {
            ui.label(aside(name).color(if step == current { BRIGHT } else { FAINT }));
            for instance in 0..scene.instances.len() {
                let own = report.fragments.iter().find(|fragment| fragment.instance as usize == instance);
                bits(ui, own.map_or(0, |fragment| step.mask(fragment)), width, color(scene, instance), 80.0);
            }
            ui.end_row();
        }
    });
}

/// Draws every pixel as it is at a step.
pub fn show(
    painter: &Painter,
    placement: &Placement,
    step: Step,
    scene: &Scene,
    loupe: &Loupe,
    reports: &[PixelReport],
) {
    if step == Step::Resolve {
        return loupe::show(painter, placement, loupe);
    }
    painter.rect_filled(placement.rect(), 0.0, DARK);
    loupe::grid(painter, placement, loupe);
    loupe::edges(painter, placement, loupe);
    let radius = loupe::radius(placement, loupe);
    for report in reports {
        let cell = Cell { painter, placement, scene, report, radius };
        if step == Step::Shade {
            cell.invocations(loupe.rendered_pixel);
        }
        cell.samples(step);
        if placement.cell() >= 80.0 {
            cell.masks(step);
        }
    }
}

struct Cell<'a> {
    painter: &'a Painter,
    placement: &'a Placement,
    scene: &'a Scene,
    report: &'a PixelReport,
    radius: f32,
}

impl Cell<'_> {
    fn color(&self, fragment: &Fragment) -> Color32 {
        color(self.scene, fragment.instance as usize)
    }

    fn samples(&self, step: Step) {
        for sample in &self.report.samples {
            let (centre, bit) = (self.placement.to_screen(sample.point), sample.bit.map_or(0, |bit| 1 << bit));
            if step == Step::Store {
                loupe::disc(self.painter, centre, self.radius, loupe::stored_color(sample));
                continue;
            }
            let having = |step: Step| {
                let fragments = self.report.fragments.iter().filter(move |fragment| step.mask(fragment) & bit != 0);
                fragments.map(|fragment| self.color(fragment))
            };
            if step == Step::Depth {
                let nearest = having(step).next_back();
                loupe::disc(self.painter, centre, self.radius, nearest);
                for behind in having(Step::Rasterize).filter(|&color| Some(color) != nearest) {
                    self.painter.circle_stroke(centre, self.radius + 3.0, Stroke::new(2.5, behind));
                }
            } else {
                loupe::disc(self.painter, centre, self.radius, having(step).next());
                having(step).skip(1).for_each(|second| self.right_half(centre, second));
            }
        }
    }

    fn right_half(&self, centre: Pos2, color: Color32) {
        let point =
            |step: u8| centre + (self.radius - 1.2) * egui::Vec2::angled(f32::from(step) / 24.0 * TAU - FRAC_PI_2);
        self.painter.add(Shape::convex_polygon((0..=12).map(point).collect(), color, Stroke::NONE));
    }

    fn invocations(&self, rendered_pixel: glam::Vec2) {
        let shaded = self.report.fragments.iter().filter(|fragment| Step::Shade.mask(fragment) != 0);
        // Each is smaller than the last, so that two at one point both show.
        for (fragment, scale) in shaded.zip([1.0, 0.5]) {
            for invocation in &fragment.invocations {
                let Some(at) = invocation.shaded_at else { continue };
                let point = (self.report.rendered_pixel.as_vec2() + at + self.report.jitter) * rendered_pixel;
                let (centre, size) = (self.placement.to_screen(point), 0.8 * self.radius * scale);
                let shared = invocation.samples & Step::Shade.mask(fragment);
                for sample in
                    self.report.samples.iter().filter(|sample| sample.bit.is_some_and(|bit| shared >> bit & 1 == 1))
                {
                    let ends = [centre, self.placement.to_screen(sample.point)];
                    self.painter.line_segment(ends, Stroke::new(3.0 * scale, self.color(fragment)));
                }
                let corners = [vec2(0.0, -size), vec2(size, 0.0), vec2(0.0, size), vec2(-size, 0.0)];
                let corners = corners.map(|corner| centre + corner).to_vec();
                self.painter.add(Shape::convex_polygon(corners, self.color(fragment), Stroke::new(1.0, BRIGHT)));
            }
        }
    }

    fn masks(&self, step: Step) {
        let rect = self.placement.cell_rect(self.report.pixel).shrink(4.0);
        for fragment in &self.report.fragments {
            let corner = if fragment.instance == 0 { Align2::LEFT_BOTTOM } else { Align2::RIGHT_TOP };
            let text = format!("{:#x}", step.mask(fragment));
            self.painter.text(corner.pos_in_rect(&rect), corner, text, FontId::monospace(11.0), self.color(fragment));
        }
    }
}

/// Handles for the triangles' corners, which are the lesson's knobs.
pub fn corners(ui: &Ui, placement: &Placement, session: &mut Session) {
    let Some((scene, _)) = session.subject.content.clone() else { return };
    let (painter, mut moved) = (ui.painter_at(placement.canvas_rect()), false);
    for (index, corner) in session.subject.knobs.as_chunks_mut::<2>().0.iter_mut().enumerate() {
        let handle =
            |corner: [f32; 2], side: f32| Rect::from_center_size(placement.to_screen(corner.into()), vec2(side, side));
        let response = ui.interact(handle(*corner, 28.0), ui.id().with(("corner", index)), Sense::DRAG);
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.drag_delta() != egui::Vec2::ZERO) {
            *corner = placement.to_picture(placement.canvas_rect().shrink(8.0).clamp(pointer)).into();
            moved = true;
        }
        let side = if response.on_hover_cursor(CursorIcon::Grab).hovered() { 17.0 } else { 13.0 };
        painter.rect_filled(handle(*corner, side + 7.0), 4.0, DARK);
        painter.rect(
            handle(*corner, side),
            1.0,
            color(&scene, index / 3),
            Stroke::new(2.0, BRIGHT),
            egui::StrokeKind::Outside,
        );
    }
    if moved {
        session.turn_knobs();
    }
}
