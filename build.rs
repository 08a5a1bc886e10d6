//! Compiles `shaders/` to SPIR-V and writes the Rust that embeds it.
//!
//! A line such as `// variants: CENTROID|SAMPLE MASK_OUT` asks for one build per combination: from each
//! space-separated group, one name is defined or none is. A group that ends in `!` always defines one.
//! The `const uint` lines of `constants.glsl` become Rust constants, so that the two sides cannot drift.

use std::collections::BTreeSet;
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
    let mut shaders = Vec::new();
    find_shaders(Path::new(ROOT), &mut shaders)?;
    shaders.sort_by(|a, b| a.0.cmp(&b.0));

    let mut rust = String::new();
    for (path, kind) in &shaders {
        match embed(path, *kind, &out) {
            Ok(item) => rust += &item,
            Err(error) => error.to_string().lines().for_each(|line| println!("cargo::error={line}")),
        }
    }
    for line in fs::read_to_string(Path::new(ROOT).join("constants.glsl"))?.lines() {
        if let Some((name, value)) = line.strip_prefix("const uint ").and_then(|rest| rest.split_once(" = ")) {
            writeln!(rust, "/// From `constants.glsl`.\npub const {name}: u32 = {value}")?;
        }
    }
    Ok(fs::write(out.join("shaders.rs"), rust)?)
}

fn find_shaders(folder: &Path, found: &mut Vec<(PathBuf, ShaderKind)>) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("vert") => found.push((path, ShaderKind::Vertex)),
            Some("frag") => found.push((path, ShaderKind::Fragment)),
            Some("comp") => found.push((path, ShaderKind::Compute)),
            _ if path.is_dir() => find_shaders(&path, found)?,
            _ => {}
        }
    }
    Ok(())
}

/// Compiles every variant of one shader, and returns the `static` that holds them.
fn embed(path: &Path, kind: ShaderKind, out: &Path) -> Result<String> {
    let source = fs::read_to_string(path)?;
    let name = path.strip_prefix(ROOT)?.to_string_lossy().replace('\\', "/");
    let variants = variants(&source);
    let share = variants.len().div_ceil(thread::available_parallelism()?.get());
    let build = |chunk: &[Defines]| -> Result<String> {
        let compiler = Compiler::new()?;
        let entry = |defines: &Defines| -> Result<String> {
            let code = compile(&compiler, &source, &name, kind, defines, out)?;
            let defines = Vec::from_iter(defines);
            Ok(format!("Spirv {{ name: {name:?}, defines: &{defines:?}, code: include_bytes!({code:?}) }},\n"))
        };
        chunk.iter().map(entry).collect()
    };
    let entries = thread::scope(|scope| -> Result<String> {
        let workers = Vec::from_iter(variants.chunks(share).map(|chunk| scope.spawn(|| build(chunk))));
        workers.into_iter().map(|worker| worker.join().expect("the compiler panicked")).collect()
    })?;
    let item = name.replace(['/', '.', '-'], "_").to_uppercase();
    Ok(format!("/// `{name}`\npub static {item}: Shader = Shader {{ name: {name:?}, variants: &[\n{entries}] }};\n"))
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
        let content = fs::read_to_string(Path::new(ROOT).join(included)).map_err(|error| error.to_string())?;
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
