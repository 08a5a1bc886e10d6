//! Saves screenshots under names that are not taken.

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use image::RgbaImage;

use crate::files;
use crate::files::encode_png;

/// Writes `samplescope-NAME-N.png` in the current folder, with the first free N.
pub fn save(picture: RgbaImage, subject: &str) -> Result<PathBuf> {
    let (bytes, name) = (encode_png(picture)?, Path::new(subject).file_stem().unwrap_or_default().to_string_lossy());
    let mut number = 0;
    let path = loop {
        number += 1;
        let path = std::path::absolute(format!("samplescope-{name}-{number}.png"))?;
        // Creating the file claims its name, even against another window.
        match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => continue,
            claim => claim.with_context(|| format!("cannot write {}; start in a writable folder", path.display()))?,
        };
        break path;
    };
    files::write(&path, &bytes).inspect_err(|_| drop(std::fs::remove_file(&path)))?;
    Ok(path)
}
