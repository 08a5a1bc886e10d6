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
