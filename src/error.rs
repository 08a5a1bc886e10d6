//! The one distinction between errors that scripts see: the user's mistakes exit with 2, all else with 1.

/// Bad arguments or input. The text names the cause and, where there is one, the remedy.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadInput(pub String);

/// Returns early with a formatted [`BadInput`].
#[macro_export]
macro_rules! refuse {
    ($($text:tt)*) => {
        return Err($crate::error::BadInput(format!($($text)*)).into())
    };
}

/// The error for a name that is not among the `known` ones, with the closest of them if any is close.
pub fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>, remedy: &str) -> BadInput {
    let scored = known.into_iter().map(|known| (strsim::jaro_winkler(name, known), known));
    let closest = scored.filter(|(score, _)| *score > 0.8).max_by(|a, b| a.0.total_cmp(&b.0));
    let hint = closest.map(|(_, known)| format!(" (did you mean {known}?)")).unwrap_or_default();
    BadInput(format!("unknown {kind} {name:?}{hint}; {remedy}"))
}
