//! The shape of the source, which is read as much as it is run.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn files(path: PathBuf) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| files(entry.unwrap().path())).collect(),
        Err(_) => vec![path],
    }
}

/// The first word of each path that starts at `crate::`, in braces or not.
fn imports(code: &str) -> BTreeSet<String> {
    let word = |path: &str| path.trim().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap().to_owned();
    let words = |rest: &str| match rest.strip_prefix('{') {
        Some(list) => list.split(';').next().unwrap().split(',').map(word).collect(),
        None => vec![word(rest)],
    };
    code.split("crate::").skip(1).flat_map(words).collect()
}

#[test]
fn no_folders_import_each_other() {
    assert_eq!(imports("use crate::{a, b::c};\ncrate::d::e();"), ["a", "b", "d"].map(String::from).into());
    let mut graph = BTreeMap::new();
    for path in root().join("src").read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let text = String::from_iter(files(path).iter().map(|file| std::fs::read_to_string(file).unwrap()));
        // A link in a comment is no import.
        let mut used = imports(&String::from_iter(text.lines().filter(|line| !line.trim().starts_with("//"))));
        used.remove(&name);
        graph.insert(name, used);
    }
    assert!(graph["render"].contains("plan"));
    while let Some((lowest, _)) = graph.iter().find(|(_, used)| used.iter().all(|name| !graph.contains_key(name))) {
        graph.remove(&lowest.clone());
    }
    assert!(graph.is_empty(), "these are in or above a cycle: {graph:#?}");
}

/// The text of a shader and of each file that it includes, by name.
fn with_includes(name: &str) -> BTreeMap<String, String> {
    let text = std::fs::read_to_string(root().join("shaders").join(name)).unwrap();
    let included = text.lines().filter_map(|line| line.strip_prefix("#include "));
    let mut all = BTreeMap::from_iter(included.flat_map(|name| with_includes(name.trim_matches('"'))));
    all.insert(name.to_owned(), text);
    all
}

#[test]
fn the_native_shaders_stand_without_emulations_and_probes() {
    for file in files(root().join("shaders/native")) {
        let included = with_includes(&format!("native/{}", file.file_name().unwrap().display()));
        assert!(included.keys().all(|name| !name.starts_with("emulate/") && !name.starts_with("probe/")), "{file:?}");
    }
    let lines: usize = with_includes("native/forward.frag").values().map(|text| text.lines().count()).sum();
    assert!(lines < 500, "the forward shader has {lines} lines");
}
