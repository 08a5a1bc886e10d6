//! Loads glTF 2.0 models.
//!
//! The `gltf` crate supplies the JSON schema. Its validator and readers panic on some malformed files and reject some
//! valid ones, so every index, range and number is checked here, where it is used.

mod accessor;
mod animation;
mod baking;
mod codecs;
mod container;
mod conversion;
mod draco;
mod folder;
mod hierarchy;
mod images;
mod instancing;
mod limits;
mod materials;
mod meshes;
mod meshopt;
mod primitive;
mod skin;
mod staging;
mod surface;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use gltf::json::validation::Checked;
use gltf::json::{Index, Root, Value};
use serde::de::DeserializeOwned;

use self::container::Asset;
use self::hierarchy::Hierarchy;
use super::{Label, Scene};
use crate::error::BadInput;

/// The extensions that are understood.
pub const EXTENSIONS: [&str; 15] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_basisu",
    "KHR_texture_transform",
];

/// Told the share of some work that is done, from 0 to 1.
type Progress<'a> = &'a (dyn Fn(f32) + Sync);

/// What the user should know, each thing once.
type Notes = BTreeSet<String>;

/// Whether a path ends in `.gltf` or `.glb`, in any case.
pub fn is_model(path: &Path) -> bool {
    path.extension().is_some_and(|end| end.eq_ignore_ascii_case("gltf") || end.eq_ignore_ascii_case("glb"))
}

/// Reads a `.gltf` or `.glb` file and the files that it names. `progress` hears shares that rise from 0 to 1.
///
/// # Errors
///
/// Every failure is a [`BadInput`] that names the file and the cause.
pub fn load(path: &Path, progress: &(dyn Fn(f32) + Sync)) -> Result<Scene> {
    load_clip(path, None, progress)
}

/// The same, but given the name or index of an animation, only that one plays.
pub fn load_clip(path: &Path, clip: Option<&str>, progress: &(dyn Fn(f32) + Sync)) -> Result<Scene> {
    read(path, clip, progress)
        .map_err(|error| BadInput(printable(&format!("cannot load {}: {error:#}", path.display()))).into())
}

fn read(path: &Path, clip: Option<&str>, progress: Progress) -> Result<Scene> {
    let mut notes = Notes::new();
    let mut asset = Asset::open(path, &mut notes, &|done| progress(0.2 * done))?;
    let hierarchy = Hierarchy::of(&asset.root)?;
    draco::expand(&mut asset, &hierarchy)?;

    let mut scene = Scene { nodes: hierarchy.nodes(&asset.root)?, ..Scene::default() };
    animation::choose(&asset.root, clip, &mut scene)?;
    let mut placements = meshes::placements(&asset, &hierarchy, &mut scene.nodes)?;
    let drawn = meshes::materials(&placements);
    let inputs = materials::add(&asset, &drawn, &mut scene, &mut notes, &|done| progress(0.2 + 0.3 * done))?;
    meshes::choose_inputs(&mut placements, &inputs);
    meshes::add(&asset, &hierarchy, &placements, &mut scene, &mut notes, &|done| progress(0.5 + 0.5 * done))?;
    ensure!(!scene.instances.is_empty(), "its scene has nothing to draw");
    animation::add(&asset, &hierarchy, &mut scene, &mut notes)?;
    staging::add(&asset.root, &hierarchy, &mut scene, &mut notes)?;

    scene.notes = notes.iter().map(|note| printable(note)).collect();
    progress(1.0);
    Ok(scene)
}

/// Refuses other versions and unknown required extensions, and notes unknown optional ones.
fn check_support(root: &Root, notes: &mut Notes) -> Result<()> {
    let version = root.asset.min_version.as_ref().unwrap_or(&root.asset.version);
    ensure!(version.split('.').next() == Some("2"), "it is glTF {version}; export it as glTF 2.0");
    let unknown = |names: &[String]| {
        let names: Vec<_> = names.iter().map(String::as_str).filter(|name| !EXTENSIONS.contains(name)).collect();
        (!names.is_empty()).then(|| names.join(", "))
    };
    if let Some(names) = unknown(&root.extensions_required) {
        bail!("it requires {names}, which samplescope does not support; export it without");
    }
    notes.extend(unknown(&root.extensions_used).map(|names| format!("Ignored optional extensions: {names}.")));
    Ok(())
}

/// The item that an index in the file refers to.
fn item<'a, T>(items: &'a [T], index: Index<T>, kind: &str) -> Result<&'a T> {
    items.get(index.value()).with_context(|| format!("{kind} {index} is out of range: the file has {}", items.len()))
}

/// An extension that the schema leaves as plain JSON, among an object's others.
fn extension<T: DeserializeOwned>(all: Option<&serde_json::Map<String, Value>>, name: &str) -> Result<Option<T>> {
    let Some(mut value) = all.and_then(|all| all.get(name)).cloned() else { return Ok(None) };
    container::simplify(&mut value);
    serde_json::from_value(value).with_context(|| name.to_owned())
}

/// The value of an enumerated property.
fn known<T: Copy>(value: Checked<T>, property: &str) -> Result<T> {
    match value {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => bail!("its {property} is not one that glTF defines"),
    }
}

/// The label of a camera or clip, from those of its names that it has.
fn label<'a>(index: usize, names: impl IntoIterator<Item = &'a Option<String>>) -> Label {
    let names = names.into_iter().flatten().filter(|name| !name.is_empty());
    Label { index, names: names.map(|name| printable(name)).collect() }
}

/// Text from a file, made safe for a terminal and short enough to read.
fn printable(text: &str) -> String {
    const LONGEST: usize = 1000;
    let mut shown: String = text.chars().take(LONGEST).map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect();
    shown.extend(text.chars().nth(LONGEST).map(|_| '…'));
    shown
}
