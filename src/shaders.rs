//! The SPIR-V that `build.rs` made from `shaders/`, and the constants that host and shaders share.

/// One compiled shader.
#[derive(Clone, Copy)]
pub struct Spirv {
    /// Its source file.
    pub name: &'static str,
    /// The names that were defined.
    pub defines: &'static [&'static str],
    /// The module.
    pub code: &'static [u8],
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
