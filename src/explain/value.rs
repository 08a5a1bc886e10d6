//! A Vulkan struct as a tree of values with the specification's names, which can be shown as rows or written as C.

use std::fmt;

use super::{Row, row};

/// One struct.
#[derive(Clone, Debug, PartialEq)]
pub struct Struct {
    /// Such as `VkExtent2D`.
    pub name: &'static str,
    /// Such as `rasterizationSamples`, with its value.
    pub fields: Vec<(String, Value)>,
}

/// One field's value.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A whole number.
    Integer(i64),
    /// A `float`.
    Float(f32),
    /// A `VkBool32`.
    Bool(bool),
    /// An enumerant or the bits of a mask, each in short and as C spells it. None is a plain 0.
    Names(Vec<(String, String)>),
    /// A handle, which stands for whatever its number means to the one who made it up.
    Handle(u64),
    /// What the caller of the C supplies, by its name there.
    Parameter(&'static str),
    /// A struct within the struct.
    Struct(Struct),
    /// An array within the struct.
    Array(Vec<Value>),
    /// A pointer to values of this C type; null if there are none.
    Pointer(&'static str, Vec<Value>),
}

impl Struct {
    /// A field's value.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.fields.iter().find(|(field, _)| field == name).map(|(_, value)| value)
    }

    /// Its fields, with those of a struct within it named `outer.inner` if `opens` says so.
    pub(super) fn flattened(&self, opens: fn(&Self) -> bool) -> Vec<(String, &Value)> {
        let mut fields = Vec::new();
        for (field, value) in &self.fields {
            match value {
                Value::Struct(inner) if opens(inner) => {
                    fields.extend(
                        inner.flattened(opens).into_iter().map(|(name, value)| (format!("{field}.{name}"), value)),
                    );
                }
                _ => fields.push((field.clone(), value)),
            }
        }
        fields
    }

    /// The names of the features that it turns on.
    pub(super) fn enabled(&self) -> Vec<&str> {
        self.fields.iter().filter(|(_, value)| *value == Value::Bool(true)).map(|(field, _)| field.as_str()).collect()
    }

    /// A line for each field that says something about multisampling.
    pub(super) fn row(&self) -> Row {
        let mut fields = self.flattened(|inner| inner.name != "VkExtent2D");
        fields.retain(|(field, value)| {
            !(field.ends_with("sType") || field.ends_with("pNext") || matches!(value, Value::Handle(_)))
        });
        row(self.name, Vec::from_iter(fields.iter().map(|(field, value)| format!("{field} = {value}"))).join("\n"))
    }
}

impl Value {
    /// Whether a zeroed struct already has it.
    pub(super) fn is_zero(&self) -> bool {
        match self {
            Self::Integer(0) | Self::Float(0.0) | Self::Bool(false) | Self::Handle(0) => true,
            Self::Names(names) => names.is_empty(),
            Self::Pointer(_, values) => values.is_empty(),
            _ => false,
        }
    }
}

/// In short, as in `[{0.25, 0.0}, {0.5, 0.75}]`.
impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match self {
            Self::Integer(number) => number.to_string(),
            Self::Float(number) => format!("{number:?}"),
            Self::Bool(set) => u8::from(*set).to_string(),
            Self::Names(names) if names.is_empty() => "0".to_owned(),
            Self::Names(names) => Vec::from_iter(names.iter().map(|(short, _)| short.as_str())).join(" | "),
            Self::Handle(number) => format!("handle {number}"),
            Self::Parameter(name) => (*name).to_owned(),
            Self::Struct(inner) => format!("{{{}}}", listed(inner.fields.iter().map(|(_, value)| value))),
            Self::Pointer(_, values) if values.is_empty() => "NULL".to_owned(),
            Self::Array(values) | Self::Pointer(_, values) => format!("[{}]", listed(values)),
        };
        formatter.write_str(&text)
    }
}

/// With commas between them.
pub(super) fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(", ")
}
