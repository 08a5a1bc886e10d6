//! Finding the Vulkan loader.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

/// Loads the system's.
pub(super) fn load() -> Result<ash::Entry> {
    // SAFETY: loading a Vulkan loader runs only its own initialisers.
    unsafe { ash::Entry::load() }.or_else(|error| {
        // SAFETY: as above.
        let found = further_paths().find_map(|path| unsafe { ash::Entry::load_from(path) }.ok());
        found.ok_or_else(|| {
            anyhow!("no Vulkan loader ({error}); install it (Debian: libvulkan1, macOS: the Vulkan SDK)")
        })
    })
}

/// macOS searches none of these by itself: the SDK's own folder, its global install, and Homebrew's on Apple silicon.
fn further_paths() -> impl Iterator<Item = PathBuf> {
    let prefixes = [std::env::var_os("VULKAN_SDK"), Some("/usr/local".into()), Some("/opt/homebrew".into())];
    let prefixes = prefixes.into_iter().flatten().filter(|_| cfg!(target_os = "macos"));
    prefixes.map(|prefix| Path::new(&prefix).join("lib/libvulkan.1.dylib"))
}
