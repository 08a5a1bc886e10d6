//! What the commands and the window share: the options, the chosen device, the target and the terminal's text.

mod context;
mod options;
pub mod saved;
mod survey;
pub mod target;
pub mod text;
pub mod viewing;

pub use context::Context;
pub use options::Options;
pub use survey::{CapsSource, Survey};
pub use text::{note, print};
