//! How the user names one of a file's cameras or clips.

use std::fmt;

use crate::error::{BadInput, unknown};

/// A refusal lists no more than this many.
const LISTED: usize = 24;

/// What a camera or a clip answers to.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    /// Its index in the file.
    pub index: usize,
    /// Its names, with the one to show first. They are safe for a terminal.
    pub names: Vec<String>,
}

impl Label {
    /// The place among `labels` of the one with this index, or else this name, or else this name in another case.
    pub fn find<'a>(
        kind: &str,
        wanted: &str,
        labels: impl Iterator<Item = &'a Self> + Clone,
    ) -> Result<usize, BadInput> {
        let first = |fits: &dyn Fn(&Self) -> bool| labels.clone().position(fits);
        let found = first(&|label| wanted.parse() == Ok(label.index))
            .or_else(|| first(&|label| label.names.iter().any(|name| name == wanted)))
            .or_else(|| first(&|label| label.names.iter().any(|name| name.eq_ignore_ascii_case(wanted))));
        found.ok_or_else(|| {
            let listed = Vec::from_iter(labels.clone().take(LISTED).map(Self::to_string)).join(", ");
            let remedy = match labels.clone().count() {
                0 => format!("there are no {kind}s to choose from"),
                1..=LISTED => format!("the file has {listed}"),
                count => format!("the file has {listed} and {} more", count - LISTED),
            };
            unknown(kind, wanted, labels.clone().flat_map(|label| &label.names).map(String::as_str), &remedy)
        })
    }
}

/// As in `1 "Walk"`.
impl fmt::Display for Label {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.names.first() {
            Some(name) => write!(formatter, "{} \"{name}\"", self.index),
            None => write!(formatter, "{}", self.index),
        }
    }
}
