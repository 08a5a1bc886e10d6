//! Turns Rust's debug text for a Vulkan struct into rows with the specification's own names.

use super::{Row, row};

/// A struct with a line for each field, less handles and reserved flags.
pub(super) fn fields(description: &str) -> Row {
    let (name, fields) = parse(description);
    let shown = fields.into_iter().filter(|(field, value)| !(*field == "imageView" || value.is_empty()));
    row(name, Vec::from_iter(shown.map(|(field, value)| format!("{field} = {value}"))).join("\n"))
}

/// A feature struct with the names of those that are on, if any is.
pub(super) fn enabled_features(description: &str) -> Option<Row> {
    let (name, fields) = parse(description);
    let enabled = Vec::from_iter(fields.into_iter().filter(|(_, value)| value == "1").map(|(field, _)| field));
    (!enabled.is_empty()).then(|| row(name, enabled.join("\n")))
}

/// Reads `Name { a_field: value, … }`. The fields of a struct within it are named `outer.inner`.
fn parse(description: &str) -> (&str, Vec<(String, String)>) {
    let (name, body) = description.split_once(" { ").unwrap_or((description, ""));
    let mut fields = Vec::new();
    for (field, value) in outermost(body.strip_suffix(" }").unwrap_or(body)).filter_map(|part| part.split_once(": ")) {
        let field = camel_case(field);
        if value.ends_with('}') && !value.starts_with("Extent2D") {
            fields.extend(parse(value).1.into_iter().map(|(inner, value)| (format!("{field}.{inner}"), value)));
        } else {
            fields.push((field, compact(value)));
        }
    }
    (name, fields)
}

/// A value as C would initialise it: the structs within it lose their own and their fields' names.
fn compact(value: &str) -> String {
    let each = |list: &str, write: fn(&str) -> String| Vec::from_iter(outermost(list.trim()).map(write)).join(", ");
    match (value.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')), value.split_once('{')) {
        (Some(list), _) => format!("[{}]", each(list, compact)),
        (None, Some((_, body))) => {
            let unnamed = |field: &str| compact(field.split_once(": ").map_or(field, |(_, value)| value));
            format!("{{{}}}", each(body.strip_suffix('}').unwrap_or(body), unnamed))
        }
        _ if value.strip_prefix("0x").is_some_and(|digits| digits.trim_matches('0').is_empty()) => "NULL".to_owned(),
        _ => value.to_owned(),
    }
}

/// The parts between those commas that no bracket encloses.
fn outermost(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let separates = move |c: char| {
        depth += i32::from("{[(".contains(c)) - i32::from("}])".contains(c));
        c == ',' && depth == 0
    };
    text.split(separates).map(str::trim)
}

fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words
        .filter_map(|word| word.split_at_checked(1))
        .fold(first, |name, (initial, rest)| name + &initial.to_uppercase() + rest)
}
