//! The SPIR-V that `build.rs` made from `shaders/`, and a module for each file with what it declares.
//!
//! A module's `Constants` and `SetN` have a field for each specialisation constant and binding, so a name that is
//! missing or misspelt on either side does not compile.

use anyhow::{Context, Result};

/// The kind of one binding. Its place in a list is its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// A combined image and sampler.
    Texture,
    /// A storage image.
    Image,
    /// A uniform buffer.
    Uniform,
    /// A storage buffer.
    Buffer,
}

/// Specialisation constants' names and values, from a module's `Constants::named`.
pub type NamedConstants = Vec<(&'static str, u32)>;

/// One compiled shader.
#[derive(Clone, Copy)]
pub struct Spirv {
    /// Its source file.
    pub name: &'static str,
    /// The names that were defined.
    pub defines: &'static [&'static str],
    /// The name and id of each specialisation constant.
    pub constants: &'static [(&'static str, u32)],
    /// The bindings of set 0.
    pub slots: &'static [Slot],
    /// The module.
    pub code: &'static [u8],
}

impl Spirv {
    /// The value of each of its constants. A pipeline that joins several files' `Constants` must leave none out.
    pub fn values(&self, given: &NamedConstants) -> Result<Vec<u32>> {
        let value = |(wanted, _): &(&str, u32)| {
            let found = given.iter().find(|(name, _)| name == wanted);
            found.map(|(_, value)| *value).with_context(|| format!("{} was given no {wanted}", self.name))
        };
        self.constants.iter().map(value).collect()
    }
}

impl std::fmt::Debug for Spirv {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} {:?}", self.name, self.defines)
    }
}

/// One GLSL file, built once per combination of the names on its `// variants:` lines.
#[derive(Debug)]
pub struct Shader {
    name: &'static str,
    variants: &'static [Spirv],
}

impl Shader {
    /// The build with nothing defined.
    pub fn plain(&self) -> Spirv {
        self.variant(&[])
    }

    /// The build with exactly these names defined, in any order.
    ///
    /// # Panics
    /// If the shader's `// variants:` lines do not list the combination.
    pub fn variant(&self, defines: &[&str]) -> Spirv {
        let matches = |built: &[&str]| built.len() == defines.len() && defines.iter().all(|name| built.contains(name));
        let found = self.variants.iter().find(|built| matches(built.defines));
        *found.unwrap_or_else(|| panic!("{} has no variant {defines:?}", self.name))
    }

    /// The build with those names defined whose flag is set.
    pub fn select(&self, flags: &[(&str, bool)]) -> Spirv {
        self.variant(&Vec::from_iter(flags.iter().filter(|(_, set)| *set).map(|(name, _)| *name)))
    }
}

include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
