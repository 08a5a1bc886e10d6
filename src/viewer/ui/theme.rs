//! Colours, type and spacing. The greys are neutral, so that they do not tint the picture beside them.

use egui::{
    Color32, Context, CornerRadius, FontDefinitions, FontFamily, FontId, Stroke, Style, TextStyle, Theme, vec2,
};

use crate::features::Route;

pub const BACKGROUND: Color32 = Color32::from_rgb(24, 25, 28);
pub const RAISED: Color32 = Color32::from_rgb(33, 35, 39);
pub const LINE: Color32 = Color32::from_rgb(52, 55, 61);
pub const TEXT: Color32 = Color32::from_rgb(214, 217, 222);
pub const BRIGHT: Color32 = Color32::from_rgb(250, 251, 252);
pub const FAINT: Color32 = Color32::from_rgb(148, 153, 162);
pub const DARK: Color32 = Color32::from_rgb(14, 16, 22);
pub const EDGE: Color32 = Color32::from_rgb(255, 214, 10);
pub const ACCENT: Color32 = Color32::from_rgb(112, 176, 255);
pub const WARNING: Color32 = Color32::from_rgb(240, 192, 84);
pub const ERROR: Color32 = Color32::from_rgb(255, 128, 116);

/// The same hues as in the terminal.
pub fn route_color(route: Route) -> Color32 {
    match route {
        Route::Native => Color32::from_rgb(110, 208, 130),
        Route::Emulated => Color32::from_rgb(92, 204, 224),
        Route::Approximated => WARNING,
    }
}

/// Sets the look, and runs an empty pass so that the fonts are parsed.
pub fn prepare(egui: &Context) {
    let mut fonts = FontDefinitions::default();
    // The monospace font has the arrows and mathematical signs that the other lacks.
    fonts.families.entry(FontFamily::Proportional).or_default().insert(1, "Hack".to_owned());
    egui.set_fonts(fonts);
    egui.set_theme(Theme::Dark);
    egui.all_styles_mut(restyle);
    egui.run_ui(Default::default(), |_| {}).textures_delta.clear();
}

fn restyle(style: &mut Style) {
    style.text_styles.extend([
        (TextStyle::Heading, FontId::proportional(20.0)),
        (TextStyle::Body, FontId::proportional(14.0)),
        (TextStyle::Button, FontId::proportional(13.5)),
        (TextStyle::Small, FontId::proportional(12.0)),
        (TextStyle::Monospace, FontId::monospace(12.5)),
    ]);
    // Each frame of an animation would be a redraw, and on a software driver those are dear.
    style.animation_time = 0.0;
    style.scroll_animation = egui::style::ScrollAnimation::none();
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.25;
    style.spacing.item_spacing = vec2(6.0, 6.0);
    style.spacing.button_padding = vec2(8.0, 3.0);
    style.spacing.interact_size.y = 22.0;
    style.spacing.slider_rail_height = 4.0;
    style.spacing.tooltip_width = 340.0;
    style.spacing.combo_height = 480.0;
    style.spacing.scroll.dormant_handle_opacity = 0.4;

    let visuals = &mut style.visuals;
    (visuals.panel_fill, visuals.window_fill, visuals.faint_bg_color) = (BACKGROUND, RAISED, RAISED);
    visuals.extreme_bg_color = Color32::from_rgb(15, 16, 18);
    visuals.window_stroke = Stroke::new(1.0, LINE);
    (visuals.weak_text_color, visuals.warn_fg_color, visuals.error_fg_color) = (Some(FAINT), WARNING, ERROR);
    (visuals.selection.bg_fill, visuals.selection.stroke.color) = (Color32::from_rgb(40, 88, 152), BRIGHT);
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.5 };
    let widgets = &mut visuals.widgets;
    widgets.noninteractive.bg_stroke.color = LINE;
    for (state, fill, text) in [
        (&mut widgets.noninteractive, RAISED, TEXT),
        (&mut widgets.inactive, Color32::from_rgb(45, 48, 54), TEXT),
        (&mut widgets.hovered, Color32::from_rgb(60, 64, 72), BRIGHT),
        (&mut widgets.active, Color32::from_rgb(72, 77, 87), BRIGHT),
        (&mut widgets.open, Color32::from_rgb(60, 64, 72), BRIGHT),
    ] {
        (state.bg_fill, state.weak_bg_fill, state.fg_stroke.color) = (fill, fill, text);
        state.corner_radius = CornerRadius::same(4);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::path::Path;

    use super::*;

    fn characters(folder: &Path, found: &mut BTreeSet<char>) {
        let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
        for path in paths.filter(|path| path.file_stem().is_some_and(|stem| stem != "tests")) {
            if path.is_dir() {
                characters(&path, found);
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                let source = std::fs::read_to_string(path).unwrap();
                let lines = source.lines().take_while(|line| !line.starts_with("mod tests {"));
                found.extend(lines.filter(|line| !line.trim().starts_with("//")).flat_map(str::chars));
            }
        }
    }

    #[test]
    fn the_fonts_have_every_character_that_can_reach_the_window() {
        let (egui, mut used) = (Context::default(), BTreeSet::new());
        prepare(&egui);
        for folder in ["viewer", "tour", "plan", "features", "mode", "explain", "inspect"] {
            characters(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(folder), &mut used);
        }
        assert!(used.contains(&'×'));
        for font in [FontId::proportional(14.0), FontId::monospace(14.0)] {
            let shape = |c: char| {
                let galley = egui.fonts_mut(|fonts| fonts.layout_no_wrap(c.to_string(), font.clone(), TEXT));
                galley.rows[0].glyphs[0].uv_rect
            };
            // Every character that the fonts lack is drawn as the same box.
            let lacks = |&c: &char| shape(c) == shape('型');
            assert!(lacks(&'模'));
            assert_eq!(String::from_iter(used.iter().copied().filter(|c| !c.is_ascii()).filter(lacks)), "");
        }
    }
}
