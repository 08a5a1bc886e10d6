//! Reading our own JSON back, and writing files so that a failure never leaves half of one.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, RgbaImage};
use serde::{Deserialize, Serialize};

use crate::error::BadInput;

/// A file in the making. Opening it early shows an unwritable path before any slow work is done.
#[derive(Debug)]
pub struct Output {
    path: PathBuf,
}

impl Output {
    /// Checks that `path` can be written, without touching what is there.
    pub fn new(path: &Path) -> Result<Self> {
        let output = Self { path: path.to_owned() };
        if path.is_dir() {
            return Err(output.failure("it is a folder").into());
        }
        if !output.is_stream() {
            output.stage().map_err(|error| output.failure(error.kind()))?;
        }
        Ok(output)
    }

    /// Replaces the file in one step.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        let write = || -> std::io::Result<()> {
            if self.is_stream() {
                return std::fs::write(&self.path, bytes);
            }
            let mut staged = self.stage()?;
            staged.write_all(bytes)?;
            // Through a link, the file that it points to is replaced.
            staged.persist(self.target())?;
            Ok(())
        };
        Ok(write().map_err(|error| self.failure(error.kind()))?)
    }

    /// Pipes and devices such as `/dev/stdout` must be written to, not replaced.
    fn is_stream(&self) -> bool {
        self.path.metadata().is_ok_and(|metadata| !metadata.is_file())
    }

    fn target(&self) -> PathBuf {
        self.path.canonicalize().unwrap_or_else(|_| self.path.clone())
    }

    fn stage(&self) -> std::io::Result<tempfile::NamedTempFile> {
        let target = std::path::absolute(self.target())?;
        // Created the ordinary way, since a temporary file's own permissions would make the result private.
        let create = |path: &Path| std::fs::File::create_new(path);
        tempfile::Builder::new().prefix(".samplescope").make_in(target.parent().unwrap_or(&target), create)
    }

    fn failure(&self, cause: impl std::fmt::Display) -> BadInput {
        let path = self.path.display();
        BadInput(format!("cannot write {path}: {cause}; choose a file in an existing, writable folder with free space"))
    }
}

/// Writes a whole file in one step.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    Output::new(path)?.write(bytes)
}

/// A picture as the bytes of an RGB PNG.
pub fn encode_png(picture: RgbaImage) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut bytes, CompressionType::Fast, FilterType::Adaptive);
    DynamicImage::from(picture).into_rgb8().write_with_encoder(encoder)?;
    Ok(bytes)
}

/// The version of every JSON format. It rises only when a key changes its meaning or goes away.
pub const FORMAT_VERSION: u32 = 1;

/// The `device` of a JSON file that an earlier run wrote.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(expecting = "an object with the device's name")]
pub struct SavedDevice {
    /// Its name.
    pub name: String,
    /// Its driver and whatever else was recorded.
    #[serde(flatten)]
    pub more: serde_json::Map<String, serde_json::Value>,
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

/// Reads a JSON file that an earlier run wrote. The error is the cause alone, for the caller to put in context.
pub fn read_json<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T, String> {
    const MOST_MIB: u64 = 32;
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take((MOST_MIB << 20) + 1).read_to_end(&mut bytes));
    if read.map_err(|error| error.kind().to_string())? as u64 > MOST_MIB << 20 {
        return Err(format!("it is larger than {MOST_MIB} MiB"));
    }
    // This follows a byte order mark: Windows PowerShell's `>` writes UTF-16.
    let text = &encoding_rs::UTF_8.decode(&bytes).0;
    if let Ok(Versioned { version }) = serde_json::from_str(text)
        && version != FORMAT_VERSION
    {
        return Err(format!("its format is version {version}, and this samplescope reads version {FORMAT_VERSION}"));
    }
    serde_json::from_str(text).map_err(|error| error.to_string())
}

fn cache_path(name: &str) -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("samplescope").join(name))
}

/// Reads what [`store_cached`] stored. A missing or damaged entry is `None`.
pub fn load_cached(name: &str) -> Option<Vec<u8>> {
    let mut bytes = std::fs::read(cache_path(name)?).ok()?;
    let checksum = bytes.split_off(bytes.len().checked_sub(8)?);
    (checksum == xxhash_rust::xxh3::xxh3_64(&bytes).to_le_bytes()).then_some(bytes)
}

/// Stores bytes in the user's cache folder. Failure is ignored, since it only costs time later.
pub fn store_cached(name: &str, bytes: &[u8]) {
    let Some(path) = cache_path(name) else { return };
    let _ = path.parent().map(std::fs::create_dir_all);
    let _ = write(&path, &[bytes, &xxhash_rust::xxh3::xxh3_64(bytes).to_le_bytes()].concat());
}

/// Removes the oldest cached entries whose names begin with `prefix`, until the rest fit in `most_bytes`.
pub fn trim_cached(prefix: &str, most_bytes: u64) {
    let Some(Ok(folder)) = cache_path("").map(std::fs::read_dir) else { return };
    let entries = folder.flatten().filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix));
    let mut entries = Vec::from_iter(entries.filter_map(|entry| Some((entry.metadata().ok()?, entry.path()))));
    entries.sort_by_key(|(metadata, _)| std::cmp::Reverse(metadata.modified().ok()));
    let mut bytes = 0;
    for (metadata, path) in entries {
        bytes += metadata.len();
        if bytes > most_bytes {
            let _ = std::fs::remove_file(path);
        }
    }
}
