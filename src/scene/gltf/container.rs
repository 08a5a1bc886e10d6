//! Files, URIs and buffers: everything up to the bytes.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use gltf::json::{self, Index, Root, Value};
use percent_encoding::percent_decode_str;
use rayon::prelude::*;

use super::folder::Folder;
use super::meshopt::Compressed;
use super::{Notes, Progress, check_support, item, limits};

const READ_STEP: u64 = 32 << 20;

/// A parsed file with its buffers in memory.
pub struct Asset {
    pub root: Root,
    folder: Folder,
    /// Each buffer's storage and its place there: a GLB's binary chunk stays in the file's own bytes.
    buffers: Vec<(Vec<u8>, Range<usize>)>,
}

impl Asset {
    pub fn open(path: &Path, notes: &mut Notes, progress: Progress) -> Result<Self> {
        let bytes = read_file(path, u64::MAX, &|done| progress(done / 2.0))?;
        let (text, binary) = if bytes.starts_with(b"glTF") { glb_chunks(&bytes)? } else { (0..bytes.len(), None) };
        let root = parse(&bytes[text])?;
        check_support(&root, notes)?;
        let (mut compressed, mut needed) = (Vec::new(), HashSet::new());
        for (index, view) in root.buffer_views.iter().enumerate() {
            let found = Compressed::of(view).with_context(|| format!("buffer view {index}"))?;
            // A compressed view's own buffer is a placeholder, or a copy for readers that cannot decompress.
            needed.insert(found.as_ref().map_or(view.buffer, |found| found.buffer).value());
            compressed.extend(found.map(|found| (index, found)));
        }
        let stored = needed.iter().filter_map(|&index| root.buffers.get(index)).map(|buffer| buffer.byte_length.0);
        limits::BUFFER_BYTES.check(limits::sum(stored.chain(compressed.iter().map(|(_, view)| view.size()))))?;

        let mut binary = binary.map(|range| (bytes, range));
        let mut asset = Self { root, folder: Folder::of(path), buffers: Vec::new() };
        for (index, buffer) in asset.root.buffers.iter().enumerate() {
            let share = |done: f32| progress(0.5 + 0.5 * (index as f32 + done) / asset.root.buffers.len() as f32);
            let loaded = needed.contains(&index).then(|| asset.load_buffer(buffer, &mut binary, &share)).transpose();
            asset.buffers.push(loaded.with_context(|| format!("buffer {index}"))?.unwrap_or_default());
        }
        asset.decompress(&compressed)?;
        Ok(asset)
    }

    /// Gives each of these views a buffer of its own.
    fn decompress(&mut self, views: &[(usize, Compressed)]) -> Result<()> {
        let decode = |(index, view): &(usize, Compressed)| {
            let source = self.bytes(view.buffer, view.byte_offset, view.byte_length);
            source.and_then(|source| view.decode(source)).with_context(|| format!("buffer view {index}"))
        };
        let decoded: Vec<_> = views.par_iter().map(decode).collect::<Result<_>>()?;
        for (&(index, _), bytes) in views.iter().zip(decoded) {
            let byte_stride = self.root.buffer_views[index].byte_stride;
            self.root.buffer_views[index] = json::buffer::View { byte_stride, ..self.add_buffer(bytes) };
        }
        Ok(())
    }

    /// Adds a buffer, and describes a view of all of it.
    fn add_buffer(&mut self, bytes: Vec<u8>) -> json::buffer::View {
        let (length, byte_length) = (bytes.len(), bytes.len().into());
        self.buffers.push((bytes, 0..length));
        let buffer = json::Buffer { byte_length, uri: None, name: None, extensions: None, extras: Default::default() };
        json::buffer::View {
            buffer: self.root.push(buffer),
            byte_length,
            byte_offset: None,
            byte_stride: None,
            target: None,
            name: None,
            extensions: None,
            extras: Default::default(),
        }
    }

    /// Adds a view of bytes that were decompressed.
    pub fn add_view(&mut self, bytes: Vec<u8>) -> Index<json::buffer::View> {
        let view = self.add_buffer(bytes);
        self.root.push(view)
    }

    /// Of all buffers, in bytes.
    pub fn size(&self) -> u64 {
        self.buffers.iter().map(|(_, range)| range.len() as u64).sum()
    }

    fn load_buffer(
        &self,
        buffer: &json::Buffer,
        binary: &mut Option<(Vec<u8>, Range<usize>)>,
        progress: Progress,
    ) -> Result<(Vec<u8>, Range<usize>)> {
        let declared = buffer.byte_length.0;
        let (bytes, range) = match &buffer.uri {
            Some(uri) => {
                let bytes = self.fetch(uri, declared, progress)?;
                let range = 0..bytes.len();
                (bytes, range)
            }
            None => binary.take().context("it has no URI, and the file has no binary chunk for it")?,
        };
        ensure!(range.len() as u64 >= declared, "it is truncated: {} of {declared} bytes are there", range.len());
        Ok((bytes, range.start..range.start + declared as usize))
    }

    /// The bytes that a URI embeds, or up to `most` bytes of the local file that it names.
    pub fn fetch(&self, uri: &str, most: u64, progress: Progress) -> Result<Vec<u8>> {
        match uri.split_once(':') {
            Some((scheme, data)) if scheme.eq_ignore_ascii_case("data") => return embedded(data),
            // One letter is a Windows drive.
            Some((scheme, _)) if scheme.len() > 1 && !scheme.contains(['/', '\\']) => return Err(remote(uri)),
            _ => {}
        }
        let name = percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        if name.starts_with("//") {
            return Err(remote(uri));
        }
        let bytes = self.folder.find(&name).and_then(|path| read_file(&path, most, progress));
        bytes.with_context(|| format!("cannot read {name}"))
    }

    /// A buffer view's bytes, and its stride if it has one.
    pub fn view(&self, index: Index<json::buffer::View>) -> Result<(&[u8], Option<usize>)> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        let bytes = self.bytes(view.buffer, view.byte_offset.map_or(0, |offset| offset.0), view.byte_length.0);
        let bytes = bytes.with_context(|| format!("buffer view {index}"))?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0)))
    }

    fn bytes(&self, buffer: Index<json::Buffer>, offset: u64, length: u64) -> Result<&[u8]> {
        item(&self.root.buffers, buffer, "buffer")?;
        let (bytes, range) = &self.buffers[buffer.value()];
        part(&bytes[range.clone()], offset, length).with_context(|| format!("it runs past the end of buffer {buffer}"))
    }
}

/// `length` bytes from `offset`, if they are all there.
pub fn part(bytes: &[u8], offset: u64, length: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(offset).ok()?..)?.get(..usize::try_from(length).ok()?)
}

fn remote(uri: &str) -> anyhow::Error {
    anyhow::anyhow!(
        "{uri} is a network or absolute URI, which is never fetched; put the file beside the model and name it by a relative path"
    )
}

fn embedded(data: &str) -> Result<Vec<u8>> {
    let (kind, payload) = data.split_once(',').context("its data URI has no comma")?;
    let payload = Cow::from(percent_decode_str(payload));
    if !kind.ends_with(";base64") {
        return Ok(payload.into_owned());
    }
    let padding = payload.iter().rev().take_while(|&&byte| byte == b'=').count();
    STANDARD_NO_PAD.decode(&payload[..payload.len() - padding]).context("its data URI is not valid base64")
}

fn read_file(path: &Path, most: u64, progress: Progress) -> Result<Vec<u8>> {
    let metadata = path.metadata()?;
    // Opening a pipe would wait for ever.
    ensure!(metadata.is_file(), "it is not a regular file");
    let length = metadata.len().min(most);
    limits::FILE_BYTES.check(length)?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(length as usize)?;
    let mut file = File::open(path)?.take(length);
    while file.by_ref().take(READ_STEP).read_to_end(&mut bytes)? > 0 {
        progress(bytes.len() as f32 / length as f32);
    }
    Ok(bytes)
}

/// Where a GLB's JSON and binary chunks are.
fn glb_chunks(bytes: &[u8]) -> Result<(Range<usize>, Option<Range<usize>>)> {
    let word = |at: usize| {
        let word = part(bytes, at as u64, 4).context("it is truncated inside a header")?;
        anyhow::Ok(u32::from_le_bytes(word.try_into()?) as usize)
    };
    let (version, length) = (word(4)?, word(8)?);
    ensure!(version == 2, "it is GLB version {version}; export it as glTF 2.0");
    ensure!(length <= bytes.len(), "it is truncated: {} of {length} bytes are there", bytes.len());
    let chunk = |at: usize, kind: &[u8]| {
        if at >= length || part(bytes, at as u64 + 4, 4) != Some(kind) {
            return Ok(None);
        }
        let range = at + 8..at + 8 + word(at)?;
        ensure!(range.end <= bytes.len(), "it is truncated inside the chunk at byte {at}");
        Ok(Some(range))
    };
    let text = chunk(12, b"JSON")?.context("its first chunk is not JSON")?;
    Ok((text.clone(), chunk(text.end, b"BIN\0")?))
}

fn parse(text: &[u8]) -> Result<Root> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    // Some exporters pad the JSON chunk with zeros.
    let text = &text[..text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    ensure!(!text.is_empty(), "it is empty");
    ensure!(!text.starts_with(b"version https://git-lfs"), "it is a Git LFS pointer; run `git lfs pull`");
    ensure!(!text.starts_with(b"\xff\xfe") && !text.starts_with(b"\xfe\xff"), "it is UTF-16; save it as UTF-8");
    let strict = match serde_json::from_slice(text) {
        Ok(root) => return Ok(root),
        Err(error) => error.to_string(),
    };
    let mut value: Value = serde_json::from_slice(text).context("it is neither GLB nor valid JSON")?;
    if let Some(version) = value["asset"]["version"].as_str().filter(|version| version.starts_with('1')) {
        bail!("it is glTF {version}; export it as glTF 2.0");
    }
    simplify(&mut value);
    serde_json::from_value(value).map_err(|error| {
        // The first attempt knows the line, but may have stumbled on something that is allowed.
        let cause = error.to_string();
        anyhow::anyhow!("it is not valid glTF: {}", if strict.starts_with(&cause) { strict } else { cause })
    })
}

/// Rewrites what the specification allows and the `gltf` crate's schema does not: `extras` of any type, integers
/// written as `1.0`, scenes without nodes, and animation channels that target something other than a node.
pub fn simplify(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(simplify),
        Value::Object(object) => {
            object.remove("extras");
            if let Some(Value::Array(channels)) = object.get_mut("channels") {
                channels.retain(|channel| !channel["target"]["node"].is_null());
            }
            if let Some(Value::Array(scenes)) = object.get_mut("scenes") {
                for scene in scenes.iter_mut().filter_map(Value::as_object_mut) {
                    scene.entry("nodes").or_insert(Value::Array(Vec::new()));
                }
            }
            object.values_mut().for_each(simplify);
        }
        Value::Number(number) => {
            if let Some(whole) = number.as_f64().filter(|&float| float == f64::from(float as u32)) {
                *number = (whole as u32).into();
            }
        }
        _ => {}
    }
}
