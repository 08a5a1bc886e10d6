//! Compiles `shaders/` to SPIR-V and writes the Rust that embeds it.
//!
//! A line such as `// variants: CENTROID|SAMPLE MASK_OUT` asks for one build per combination: from each
//! space-separated group, one name is defined or none is. A group that ends in `!` always defines one.
//!
//! So that host and shaders cannot drift apart, Rust also gets what each file declares, with all that it includes:
//! a struct of its specialisation constants and one for each descriptor set, with a field per name. A `const uint`
//! that is a plain number becomes a Rust constant.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, thread};

use shaderc::{CompileOptions, Compiler, EnvVersion, ResolvedInclude, ShaderKind, TargetEnv};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;
type Defines = BTreeSet<String>;

const ROOT: &str = "shaders";

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed={ROOT}");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut rust = String::new();
    for name in files(Path::new(ROOT))? {
        match embed(&name, &out) {
            Ok(items) => rust += &items,
            Err(error) => error.to_string().lines().for_each(|line| println!("cargo::error={name}: {line}")),
        }
    }
    Ok(fs::write(out.join("shaders.rs"), rust)?)
}

/// Every file under a folder, named from the root.
fn files(folder: &Path) -> Result<BTreeSet<String>> {
    let mut names = BTreeSet::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            names.extend(files(&path)?);
        } else {
            names.insert(path.strip_prefix(ROOT)?.to_string_lossy().replace('\\', "/"));
        }
    }
    Ok(names)
}

fn read(name: &str) -> Result<String> {
    fs::read_to_string(Path::new(ROOT).join(name)).map_err(|error| format!("{name}: {error}").into())
}

/// The Rust for one file.
fn embed(name: &str, out: &Path) -> Result<String> {
    let kind = match name.rsplit('.').next() {
        Some("vert") => Some(ShaderKind::Vertex),
        Some("frag") => Some(ShaderKind::Fragment),
        Some("comp") => Some(ShaderKind::Compute),
        Some("glsl") => None,
        _ => return Ok(String::new()),
    };
    let (source, item) = (read(name)?, name.replace(['/', '.', '-'], "_"));
    let mut declared = Declarations::default();
    declared.add(&source)?;
    let mut rust =
        format!("/// What `{name}` declares.\n#[allow(missing_docs)]\npub mod {item} {{\n{}}}\n", declared.structs());
    for (constant, value) in numbers(&source) {
        writeln!(rust, "/// From `{name}`.\npub const {constant}: u32 = {value};")?;
    }
    if let Some(kind) = kind {
        let (item, variants) = (item.to_uppercase(), compile_variants(&source, name, kind, &declared, out)?);
        writeln!(
            rust,
            "/// `{name}`\npub static {item}: Shader = Shader {{ name: {name:?}, variants: &[\n{variants}] }};"
        )?;
    }
    Ok(rust)
}

/// Those in lines such as `const uint A = 0, B = 1;`.
fn numbers(source: &str) -> impl Iterator<Item = (&str, u32)> {
    let lists = source.lines().filter_map(|line| line.trim_end().strip_prefix("const uint ")?.strip_suffix(';'));
    let pairs = lists.flat_map(|list| list.split(", ")).filter_map(|pair| pair.split_once(" = "));
    pairs.filter_map(|(name, value)| Some((name, value.parse().ok()?)))
}

/// Names and Rust types or slots, by their numbers.
type Numbered = BTreeMap<u32, (String, &'static str)>;

/// What the `layout(…)` lines of a file and its includes declare, under any `#if`.
#[derive(Default)]
struct Declarations {
    constants: Numbered,
    sets: BTreeMap<u32, Numbered>,
}

impl Declarations {
    fn add(&mut self, source: &str) -> Result<()> {
        for line in source.lines() {
            if let Some(included) = line.strip_prefix("#include ") {
                self.add(&read(included.trim().trim_matches('"'))?)?;
            }
            let Some((layout, rest)) = line.strip_prefix("layout(").and_then(|rest| rest.split_once(')')) else {
                continue;
            };
            let number = |key: &str| layout.split(", ").find_map(|part| part.strip_prefix(key)?.parse::<u32>().ok());
            let words = Vec::from_iter(rest.split(['=', '{', ';']).next().unwrap_or_default().split_whitespace());
            let [.., kind, name] = words[..] else { continue };
            let (known, number, entry) = if let Some(id) = number("constant_id = ") {
                (&mut self.constants, id, (name.to_owned(), rust_type(kind)?))
            } else if let Some(binding) = number("binding = ") {
                (self.sets.entry(number("set = ").unwrap_or(0)).or_default(), binding, (snake_case(name), slot(kind)))
            } else {
                continue;
            };
            if let Some((other, _)) = known.insert(number, entry.clone()).filter(|other| *other != entry) {
                return Err(format!("{name} and {other} have the same number").into());
            }
        }
        Ok(())
    }

    fn structs(&self) -> String {
        let constants = |write: fn(&str, &str, &str) -> String| {
            String::from_iter(self.constants.values().map(|(name, kind)| write(name, &name.to_lowercase(), kind)))
        };
        let mut rust = format!(
            "pub struct Constants {{ {} }}\nimpl Constants {{ pub fn named(self) -> super::NamedConstants {{ vec![{}] }} }}\n",
            constants(|_, field, kind| format!("pub {field}: {kind},")),
            constants(|name, field, kind| match kind {
                "bool" => format!("({name:?}, self.{field}.into()),"),
                _ => format!("({name:?}, bytemuck::cast(self.{field})),"),
            }),
        );
        // A set with gaps is only part of one, which an includer completes.
        for (set, bindings) in
            self.sets.iter().filter(|(_, bindings)| bindings.keys().copied().eq(0..bindings.len() as u32))
        {
            let each = |write: fn(&str) -> String| String::from_iter(bindings.values().map(|(name, _)| write(name)));
            rust += &format!(
                "pub struct Set{set}<T> {{ {} }}\nimpl<T> Set{set}<T> {{ pub fn in_order(self) -> [T; {}] {{ [{}] }} }}\n\
                 pub const SET{set}: &[super::Slot] = &[{}];\n",
                each(|name| format!("pub {name}: T,")),
                bindings.len(),
                each(|name| format!("self.{name},")),
                self.slots(*set, "super::"),
            );
        }
        rust
    }

    fn slots(&self, set: u32, path: &str) -> String {
        let bindings = self.sets.get(&set).into_iter().flat_map(Numbered::values);
        bindings.map(|(_, slot)| format!("{path}Slot::{slot},")).collect()
    }
}

fn rust_type(glsl: &str) -> Result<&'static str> {
    match glsl {
        "bool" => Ok("bool"),
        "uint" => Ok("u32"),
        "float" => Ok("f32"),
        _ => Err(format!("a specialisation constant cannot be a {glsl}").into()),
    }
}

/// By the word before a binding's name.
fn slot(kind: &str) -> &'static str {
    match kind {
        "uniform" => "Uniform",
        "buffer" => "Buffer",
        _ if kind.contains("image") => "Image",
        _ => "Texture",
    }
}

fn snake_case(name: &str) -> String {
    let parted = name.chars().map(|c| if c.is_uppercase() { format!("_{c}") } else { c.to_string() });
    String::from_iter(parted).trim_start_matches('_').to_lowercase()
}

/// Returns a `Spirv` for each.
fn compile_variants(source: &str, name: &str, kind: ShaderKind, declared: &Declarations, out: &Path) -> Result<String> {
    let constants = Vec::from_iter(declared.constants.iter().map(|(id, (name, _))| (name, id)));
    let shared = format!("name: {name:?}, constants: &{constants:?}, slots: &[{}]", declared.slots(0, ""));
    let variants = variants(source);
    let share = variants.len().div_ceil(thread::available_parallelism()?.get());
    let build = |chunk: &[Defines]| -> Result<String> {
        let compiler = Compiler::new()?;
        let entry = |defines: &Defines| -> Result<String> {
            let code = compile(&compiler, source, name, kind, defines, out)?;
            let defines = Vec::from_iter(defines);
            Ok(format!("Spirv {{ {shared}, defines: &{defines:?}, code: include_bytes!({code:?}) }},\n"))
        };
        chunk.iter().map(entry).collect()
    };
    thread::scope(|scope| -> Result<String> {
        let workers = Vec::from_iter(variants.chunks(share).map(|chunk| scope.spawn(|| build(chunk))));
        workers.into_iter().map(|worker| worker.join().expect("the compiler panicked")).collect()
    })
}

fn variants(source: &str) -> Vec<Defines> {
    let mut all = BTreeSet::new();
    for line in source.lines().filter_map(|line| line.strip_prefix("// variants:")) {
        let mut product = vec![Defines::new()];
        for group in line.split_whitespace() {
            let mut next = if group.ends_with('!') { Vec::new() } else { product.clone() };
            for name in group.trim_end_matches('!').split('|') {
                next.extend(product.iter().map(|defines| defines | &Defines::from([name.to_owned()])));
            }
            product = next;
        }
        all.extend(product);
    }
    if all.is_empty() { vec![Defines::new()] } else { Vec::from_iter(all) }
}

/// Returns the path of the SPIR-V, which is named by the preprocessed source so that an edit rebuilds only what it
/// reaches.
fn compile(
    compiler: &Compiler,
    source: &str,
    name: &str,
    kind: ShaderKind,
    defines: &Defines,
    out: &Path,
) -> Result<PathBuf> {
    let mut options = CompileOptions::new()?;
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_3 as u32);
    options.set_warnings_as_errors();
    options.set_include_callback(|included, _, _, _| {
        let content = read(included).map_err(|error| error.to_string())?;
        Ok(ResolvedInclude { resolved_name: included.to_owned(), content })
    });
    for define in defines {
        options.add_macro_definition(define, None);
    }
    let mut hasher = DefaultHasher::new();
    compiler.preprocess(source, name, "main", Some(&options))?.as_text().hash(&mut hasher);
    let file = out.join(format!("{:016x}.spv", hasher.finish()));
    if !file.exists() {
        let built = compiler.compile_into_spirv(source, kind, name, "main", Some(&options));
        let staged = file.with_extension(format!("{:?}", thread::current().id()));
        fs::write(&staged, built.map_err(|error| format!("with {defines:?}: {error}"))?.as_binary_u8())?;
        fs::rename(staged, &file)?;
    }
    Ok(file)
}
