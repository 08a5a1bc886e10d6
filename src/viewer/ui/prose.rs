//! Paragraphs in which each term of the glossary explains itself.

use std::ops::Range;

use egui::text::{LayoutJob, TextFormat};
use egui::{Rect, Sense, Stroke, TextStyle, Ui};

use super::theme::{ACCENT, BRIGHT, TEXT};
use crate::tour::GLOSSARY;

pub const LINE_HEIGHT: f32 = 19.0;

type Entry = &'static (&'static str, &'static str);

/// Each term is underlined where it first appears among the paragraphs that share `seen`.
pub fn paragraph(ui: &mut Ui, text: &str, seen: &mut Vec<&'static str>) {
    let mut terms = ui.data_mut(|data| data.get_temp_mut_or_insert_with(egui::Id::new(text), || terms(text)).clone());
    let plain =
        TextFormat { line_height: Some(LINE_HEIGHT), ..TextFormat::simple(TextStyle::Body.resolve(ui.style()), TEXT) };
    let marked =
        TextFormat { color: BRIGHT, underline: Stroke::new(1.0, ACCENT.gamma_multiply(0.55)), ..plain.clone() };
    let (mut request, mut done) = (LayoutJob::default(), 0);
    for (range, (term, _)) in &terms {
        if !seen.contains(term) {
            seen.push(term);
            request.append(&text[done..range.start], 0.0, plain.clone());
            request.append(&text[range.clone()], 0.0, marked.clone());
            done = range.end;
        }
    }
    request.append(&text[done..], 0.0, plain);
    request.wrap.max_width = ui.available_width();
    let galley = ui.painter().layout_job(request);
    let (rect, response) = ui.allocate_exact_size(galley.size(), Sense::hover());
    if let Some(pointer) = response.hover_pos() {
        let glyphs = galley.rows.iter().flat_map(|row| {
            let (origin, height) = (rect.min + row.pos.to_vec2(), row.size.y);
            row.glyphs.iter().map(move |glyph| {
                Rect::from_min_size(origin + egui::vec2(glyph.pos.x, 0.0), egui::vec2(glyph.advance_width, height))
            })
        });
        let under = text.char_indices().zip(glyphs).find(|(_, glyph)| glyph.contains(pointer));
        terms.retain(|(range, _)| under.is_some_and(|((byte, _), _)| range.contains(&byte)));
        if let Some((_, (term, meaning))) = terms.first() {
            response.on_hover_cursor(egui::CursorIcon::Help).on_hover_ui_at_pointer(|ui| {
                ui.set_width(260.0);
                ui.colored_label(ACCENT, *term);
                ui.label(*meaning);
            });
        }
    }
    ui.painter().galley(rect.min, galley, TEXT);
}

/// The glossary's terms as whole words, plural or not. The longest wins.
fn terms(text: &str) -> Vec<(Range<usize>, Entry)> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut found: Vec<(Range<usize>, Entry)> = Vec::new();
    for (start, _) in text.char_indices() {
        if text[..start].ends_with(is_word) || found.last().is_some_and(|(last, _)| last.contains(&start)) {
            continue;
        }
        let matches = GLOSSARY.iter().filter_map(|entry| {
            let (word, rest) = text[start..].split_at_checked(entry.0.len())?;
            let rest = rest.strip_prefix('s').unwrap_or(rest);
            (word.eq_ignore_ascii_case(entry.0) && !rest.starts_with(is_word))
                .then(|| (start..text.len() - rest.len(), entry))
        });
        found.extend(matches.max_by_key(|(range, _)| range.end));
    }
    found
}

#[cfg(test)]
mod tests {
    #[test]
    fn terms_are_whole_words_and_the_longest_wins() {
        let text = "Sample shading × multisample masks, in VK_EXT_sample_locations.";
        let found = Vec::from_iter(super::terms(text).into_iter().map(|(range, entry)| (&text[range], entry.0)));
        assert_eq!(found, [("Sample shading", "sample shading"), ("masks", "mask")]);
    }
}
