//! Finds the files that a model names. Systems differ on whether letter case and Unicode form matter in a name.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use parking_lot::Mutex;
use unicode_normalization::UnicodeNormalization;

/// A folder's entries, by their [`folded`] names.
type Listing = HashMap<String, Vec<OsString>>;

/// The folder of a model.
pub struct Folder {
    path: PathBuf,
    /// Kept, since a model that misspells one name may misspell thousands.
    listings: Mutex<HashMap<PathBuf, Listing>>,
}

impl Folder {
    pub fn of(model: &Path) -> Self {
        Self { path: Path::new(".").join(model.parent().unwrap_or(model)), listings: Mutex::default() }
    }

    /// The path of that name, or else of the only one that differs from it in nothing but case and form.
    pub fn find(&self, name: &str) -> Result<PathBuf> {
        let mut path = self.path.clone();
        let mut listings = self.listings.lock();
        for part in Path::new(name) {
            if path.join(part).exists() {
                path.push(part);
                continue;
            }
            let listing = listings.entry(path.clone()).or_insert_with(|| list(&path));
            match listing.get(&folded(part)).map(Vec::as_slice) {
                None => return Ok(self.path.join(name)),
                Some([only]) => path.push(only),
                Some(several) => {
                    let mut names = Vec::from_iter(several.iter().map(|name| name.to_string_lossy()));
                    names.sort();
                    bail!("it could be {}, which differ only in letter case or Unicode form", names.join(" or "));
                }
            }
        }
        Ok(path)
    }
}

fn list(folder: &Path) -> Listing {
    let mut listing = Listing::new();
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        listing.entry(folded(&entry.file_name())).or_default().push(entry.file_name());
    }
    listing
}

fn folded(name: &OsStr) -> String {
    name.to_string_lossy().to_uppercase().nfd().collect()
}
