//! The look of terminal output.

use std::fmt::Display;
use std::io::Write;

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};

use crate::features::Route;

/// Writes a result to standard output. Colours are dropped unless that is a terminal.
pub fn print(text: impl Display) -> Result<()> {
    writeln!(anstream::stdout(), "{text}").context("cannot write to standard output")
}

/// Writes a line of progress or explanation to standard error. Control characters in it, which a file's or a model's
/// name can hold, do not reach the terminal.
pub fn note(text: impl Display) {
    // There is nowhere left to report a failure to.
    let _ = writeln!(std::io::stderr(), "{}", printable(&text.to_string()));
}

/// Text from a file or a driver, less the control characters that could command a terminal.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
}

/// A heading.
pub fn heading(text: impl Display) -> String {
    let style = Style::new().bold();
    format!("{style}{text}{style:#}")
}

/// Text in a colour.
pub fn colored(text: impl Display, color: AnsiColor) -> String {
    let style = color.on_default();
    format!("{style}{text}{style:#}")
}

/// A route's name in its colour.
pub fn route(route: Route) -> String {
    colored(
        route,
        match route {
            Route::Native => AnsiColor::Green,
            Route::Emulated => AnsiColor::Cyan,
            Route::Approximated => AnsiColor::Yellow,
        },
    )
}

/// Rows in aligned, indented columns. Cells may be coloured.
pub fn table<Row: IntoIterator<Item = String>>(rows: impl IntoIterator<Item = Row>) -> String {
    let rows = Vec::from_iter(rows.into_iter().map(Vec::from_iter));
    let width = |cell: &String| anstream::adapter::strip_str(cell).map(|run| run.chars().count()).sum::<usize>();
    let column_width = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(width).max().unwrap_or(0);
    let line = |row: &Vec<String>| {
        let padded = row
            .iter()
            .enumerate()
            .map(|(column, cell)| format!("  {cell}{}", " ".repeat(column_width(column) - width(cell))));
        String::from_iter(padded).trim_end().to_owned()
    };
    Vec::from_iter(rows.iter().map(line)).join("\n")
}

/// A progress bar on standard error, which is hidden unless that is a terminal.
pub fn progress(message: impl Into<String>, steps: u64) -> indicatif::ProgressBar {
    let style =
        indicatif::ProgressStyle::with_template("{msg} {wide_bar} {percent}% {eta}").expect("the template is valid");
    indicatif::ProgressBar::new(steps)
        .with_style(style)
        .with_message(message.into())
        .with_finish(indicatif::ProgressFinish::AndClear)
}

/// Shows work that has stages: as a bar on a terminal, and elsewhere as a line for each stage.
pub fn stages() -> impl Fn(&str, usize, usize) {
    let bar = progress("", 1);
    move |stage, done, steps| {
        if bar.message() != stage {
            bar.set_message(stage.to_owned());
            bar.reset();
            if bar.is_hidden() {
                note(stage);
            }
        }
        bar.set_length(steps as u64);
        bar.set_position(done as u64);
    }
}
