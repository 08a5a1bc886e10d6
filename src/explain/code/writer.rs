//! Writes the body of a C function, in the subset that C and C++ share.

use std::collections::HashMap;

use heck::ToSnakeCase;

use crate::explain::value::{Struct, Value, listed};

#[derive(Default)]
pub struct Body {
    text: String,
    depth: usize,
    /// How often each variable's name has been used.
    names: HashMap<String, u32>,
    /// The C for each handle, from number 1.
    handles: Vec<String>,
}

impl Body {
    /// Adds one line or several. Braces at their ends set the indentation.
    pub fn line(&mut self, lines: impl AsRef<str>) {
        for line in lines.as_ref().split('\n').map(str::trim) {
            self.depth -= usize::from(line.starts_with('}'));
            let indent = if line.is_empty() { 0 } else { 4 * (self.depth + 1) };
            self.text += &format!("{:indent$}{line}\n", "");
            self.depth += usize::from(line.ends_with('{'));
        }
    }

    /// The whole function.
    pub fn finish(self, comment: &str, signature: &str) -> String {
        let comment = String::from_iter(comment.lines().map(|line| format!("// {line}\n")));
        format!("{comment}{signature} {{\n{}}}\n", self.text)
    }

    /// A made-up handle, which is written as this expression.
    pub fn handle(&mut self, expression: String) -> u64 {
        self.handles.push(expression);
        self.handles.len() as u64
    }

    /// Declares a struct, after all that it points to, and returns its variable.
    pub fn declare(&mut self, declared: &Struct) -> String {
        let noise = ["Vk", "PhysicalDevice", "Pipeline", "State", "Create", "Info", "KHR", "EXT", "NV", "AMD"];
        let name = noise.iter().fold(declared.name.to_owned(), |name, word| name.replace(word, ""));
        let name = name.replace("FragmentShadingRate", "Rate").replace("RenderingAttachment", "Attachment");
        self.declare_as(declared, &if name.ends_with("Features") { name } else { name + "Info" })
    }

    /// The same, under a name of the caller's.
    pub fn declare_as(&mut self, declared: &Struct, name: &str) -> String {
        let mut fields = declared.flattened(|_| true);
        // A depth of 0 is the far plane, which is worth seeing.
        fields.retain(|(field, value)| !value.is_zero() || field.starts_with("clearValue"));
        let mut assignments = Vec::new();
        for (field, value) in fields {
            match value {
                Value::Array(items) => {
                    assignments.extend(
                        (0..).zip(items).map(|(index, item)| (format!("{field}[{index}]"), self.literal(item))),
                    );
                }
                Value::Pointer(c_type, items) => assignments.push((field.clone(), self.point(&field, c_type, items))),
                _ => assignments.push((field, self.literal(value))),
            }
        }
        let variable = self.unique(name);
        self.line(format!("ZEROED({}, {variable});", declared.name));
        assignments.iter().for_each(|(field, value)| self.line(format!("{variable}.{field} = {value};")));
        variable
    }

    /// Declares what a field points to, and returns the pointer.
    fn point(&mut self, field: &str, c_type: &str, items: &[Value]) -> String {
        if let [Value::Struct(one)] = items {
            return format!("&{}", self.declare(one));
        }
        let items = Vec::from_iter(items.iter().map(|item| match item {
            Value::Struct(large) if large.fields.len() > 2 => self.declare(large),
            _ => self.literal(item),
        }));
        let variable = self.unique(&field.rsplit('.').next().unwrap_or(field)[1..]);
        match listed(&items) {
            short if short.len() < 60 => self.line(format!("const {c_type} {variable}[] = {{{short}}};")),
            _ => {
                let per_line = (90 / (items[0].len() + 2)).max(1);
                let lines = String::from_iter(items.chunks(per_line).map(|line| listed(line) + ",\n"));
                self.line(format!("const {c_type} {variable}[] = {{\n{lines}}};"));
            }
        }
        variable
    }

    fn literal(&self, value: &Value) -> String {
        match value {
            Value::Integer(number @ 65536..) => format!("{number:#x}"),
            Value::Float(number) => format!("{number:?}f"),
            Value::Bool(set) => if *set { "VK_TRUE" } else { "VK_FALSE" }.to_owned(),
            Value::Names(names) => Vec::from_iter(names.iter().map(|(_, full)| full.as_str())).join(" | "),
            Value::Handle(number) => self.handles[*number as usize - 1].clone(),
            Value::Struct(small) => {
                format!("{{{}}}", listed(small.fields.iter().map(|(_, value)| self.literal(value))))
            }
            _ => value.to_string(),
        }
    }

    fn unique(&mut self, name: &str) -> String {
        let name = name.to_snake_case();
        let uses = self.names.entry(name.clone()).or_default();
        *uses += 1;
        if *uses == 1 { name } else { format!("{name}_{uses}") }
    }
}
