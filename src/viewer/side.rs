//! One side of the split: its mode, and the text that is being made into one.

use crate::app::target::parse_mode;
use crate::mode::Mode;
use crate::plan;

/// Indices of the two sides.
pub const LEFT: usize = 0;
pub const RIGHT: usize = 1;
pub const SIDE_NAMES: [&str; 2] = ["Left", "Right"];

pub struct Side {
    /// The last mode that made sense.
    pub mode: Mode,
    pub text: String,
    /// What is wrong with the text.
    pub mistake: Option<Mistake>,
}

pub struct Mistake {
    pub message: String,
    pub nearest: Option<Mode>,
}

impl Side {
    pub fn new(mode: Mode) -> Self {
        Self { text: mode.to_string(), mode, mistake: None }
    }

    /// Takes the text as the mode, if it is one.
    pub fn read_text(&mut self) {
        self.mistake = match parse_mode(&self.text) {
            Ok(mode) => {
                self.mode = mode;
                None
            }
            Err(error) => {
                let nearest = self.text.parse().and_then(|mode| plan::nearest(&mode)).ok();
                Some(Mistake { message: error.0, nearest })
            }
        };
    }

    /// Acts as if the mode had been typed.
    pub fn propose(&mut self, mode: &Mode) {
        self.text = mode.to_string();
        self.read_text();
    }

    /// Applies edits such as `msaa8+-taa`. If the result makes no sense but the nearest mode that does keeps the
    /// edits, that is taken.
    pub fn edit(&mut self, edits: &str) {
        let Ok(edited) = self.mode.edited(edits) else { return };
        let nearest = plan::nearest(&edited).ok().filter(|nearest| has(nearest, edits));
        self.propose(&nearest.unwrap_or(edited));
    }

    /// Whether a button with these edits describes what is drawn. `expanded` is the mode that `adaptive` stands for,
    /// whose options its own name does not show.
    pub fn shows(&self, edits: &str, expanded: Option<&Mode>) -> bool {
        if edits.starts_with('=') { self.has(edits) } else { has(expanded.unwrap_or(&self.mode), edits) }
    }

    /// Presses such a button. Only the expanded mode can do without one of its options.
    pub fn choose(&mut self, edits: &str, expanded: Option<&Mode>) {
        if !self.shows(edits, expanded) {
            expanded.inspect(|expanded| self.propose(expanded));
            self.edit(edits);
        }
    }

    /// Whether edits would change nothing.
    pub fn has(&self, edits: &str) -> bool {
        has(&self.mode, edits)
    }
}

fn has(mode: &Mode, edits: &str) -> bool {
    mode.edited(edits).is_ok_and(|edited| edited == *mode)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mistake_keeps_the_last_mode_and_offers_the_nearest() {
        let mut side = Side::new("msaa4".parse().unwrap());
        side.text = "ssaa4 + centroid".to_owned();
        side.read_text();
        assert_eq!(side.mode.to_string(), "msaa4");
        assert_eq!(side.mistake.unwrap().nearest.unwrap().to_string(), "ssaa4");
    }

    #[test]
    fn buttons_follow_what_adaptive_stands_for() {
        let (mut side, expanded) = (Side::new("adaptive".parse().unwrap()), "msaa8+toksvig".parse().ok());
        let lit = ["toksvig", "-toksvig", "msaa8", "=adaptive"].map(|edits| side.shows(edits, expanded.as_ref()));
        assert_eq!(lit, [true, false, true, true]);
        side.choose("toksvig", expanded.as_ref());
        assert_eq!(side.text, "adaptive");
        side.choose("-toksvig", expanded.as_ref());
        assert_eq!(side.text, "msaa8");
    }

    #[test]
    fn an_edit_displaces_what_is_in_its_way_or_is_reported() {
        let mut side = Side::new("msaa4+centroid".parse().unwrap());
        side.edit("ssaa8");
        assert_eq!((side.text.as_str(), side.mistake.is_some()), ("ssaa8", false));
        side.edit("centroid");
        assert_eq!((side.mode.to_string().as_str(), side.mistake.is_some()), ("ssaa8", true));
    }
}
