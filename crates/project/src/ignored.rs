//! Adds to a copy of a project what git does not hold, and a build or a benchmark may still read:
//! ignored files, and the folders beside the repository. Every side gets them as they are now.
//!
//! They are removed when the command ends, since they may be private and CI caches the copies.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::Result;
use patternbench_results::Checksum;
use walkdir::DirEntry;

use super::tree;

// An ignored file or folder is copied, so that a build that writes there cannot change the user's.
// Past either of these limits it is linked instead.
const MAX_COPIED_BYTES: u64 = 64 << 20;
const MAX_COPIED_FILES: usize = 2000;

/// How many of the files and folders beside the repository are linked.
const MAX_SIBLINGS: usize = 1000;

const OBJECT_EXTENSIONS: [&str; 8] = ["o", "a", "so", "obj", "lib", "dll", "dylib", "wasm"];

/// The files of a working tree that git ignores. Every path is relative to `root`.
pub struct IgnoredFiles {
    root: PathBuf,
    copied: Vec<IgnoredFile>,
    /// The folders that `copied` comes from. A benchmark may write to one that is empty.
    copied_folders: Vec<PathBuf>,
    /// The files and folders that are too large to copy.
    linked: Vec<PathBuf>,
}

#[derive(serde::Serialize)]
struct IgnoredFile {
    /// Its path, relative to the root.
    name: PathBuf,
    bytes: u64,
    modified: SystemTime,
}

/// The files and links that have been added to one copy. Dropping this removes them.
#[derive(Default)]
pub struct TemporaryFiles {
    paths: Vec<PathBuf>,
}

impl IgnoredFiles {
    /// `paths` are the files and folders below `root` that git ignores.
    pub fn read(root: &Path, paths: Vec<PathBuf>, target_folder: &Path) -> Self {
        let mut ignored = Self {
            root: root.into(),
            copied: Vec::new(),
            copied_folders: Vec::new(),
            linked: Vec::new(),
        };
        for path in paths {
            if !path.ends_with("Cargo.lock") {
                ignored.include(path, target_folder);
            }
        }
        ignored
    }

    /// Decides whether an ignored file or folder is to be copied or linked.
    fn include(&mut self, path: PathBuf, target_folder: &Path) {
        let source = self.root.join(&path);
        let files: Vec<IgnoredFile> = tree::input_files(&source, target_folder)
            .filter_map(|entry| IgnoredFile::read(&entry, &self.root))
            .take(MAX_COPIED_FILES + 1)
            .collect();
        let bytes: u64 = files.iter().map(|file| file.bytes).sum();
        if files.len() > MAX_COPIED_FILES || bytes > MAX_COPIED_BYTES {
            self.linked.push(path);
            return;
        }
        self.copied.extend(files);
        if source
            .symlink_metadata()
            .is_ok_and(|metadata| metadata.is_dir())
        {
            self.copied_folders.push(path);
        }
    }

    /// A digest that changes when a copied file does. Hidden files are left out, since editors
    /// write to those.
    pub fn digest(&self) -> Checksum {
        let visible: Vec<&IgnoredFile> = self
            .copied
            .iter()
            .filter(|file| !tree::is_hidden(&file.name))
            .collect();
        let json = serde_json::to_vec(&(visible, &self.linked)).unwrap_or_default();
        Checksum::of_bytes(&json)
    }

    /// Puts the ignored files into `copy`, wherever it has no file of its own, and links the
    /// repository's siblings beside it.
    pub fn add_to(&self, copy: &Path) -> Result<TemporaryFiles> {
        let mut added = TemporaryFiles::default();
        for folder in &self.copied_folders {
            if is_vacant(copy, folder) {
                tree::create_folder(&copy.join(folder))?;
            }
        }
        for file in &self.copied {
            if is_vacant(copy, &file.name) {
                let destination = copy.join(&file.name);
                added.paths.push(destination.clone());
                self.copy_file(file, &destination)?;
            }
        }
        for path in &self.linked {
            if is_vacant(copy, path) {
                let destination = copy.join(path);
                added.paths.push(destination.clone());
                link_or_copy(&self.root.join(path), &destination)?;
            }
        }
        added.paths.extend(link_siblings(&self.root, copy));
        Ok(added)
    }

    fn copy_file(&self, file: &IgnoredFile, destination: &Path) -> Result<()> {
        let source = self.root.join(&file.name);
        if source.is_symlink() {
            return tree::link(&source, destination);
        }
        // A file that cannot be read here could not be read by a benchmark either.
        if File::open(&source).is_err() {
            return Ok(());
        }
        tree::copy_file(&source, destination, file.time_in_a_copy())
    }

    /// Whether every side has the same `file`, because it is ignored and the build in `copy` has
    /// left it as it was.
    pub fn is_shared(&self, copy: &Path, file: &Path) -> bool {
        let is_linked = self.linked.iter().any(|linked| file.starts_with(linked));
        is_linked
            || self
                .copied
                .iter()
                .any(|copied| copied.name == file && copied.is_unchanged_in(copy))
    }

    /// The ignored object files and libraries that the build in `copy` has not rebuilt.
    pub fn shared_objects(&self, copy: &Path) -> impl Iterator<Item = &PathBuf> {
        self.copied
            .iter()
            .filter(|file| file.is_object() && file.is_unchanged_in(copy))
            .map(|file| &file.name)
    }
}

impl IgnoredFile {
    fn read(entry: &DirEntry, root: &Path) -> Option<Self> {
        let metadata = entry.metadata().ok()?;
        Some(Self {
            name: entry.path().strip_prefix(root).ok()?.into(),
            bytes: metadata.len(),
            modified: metadata.modified().ok()?,
        })
    }

    /// Whether this is an object file or a compiled library.
    fn is_object(&self) -> bool {
        let Some(extension) = self.name.extension() else {
            return false;
        };
        OBJECT_EXTENSIONS.iter().any(|&known| extension == known)
    }

    /// The modification time that a copy of this file is given. An object file is dated before any
    /// source, so that `make` rebuilds it for each side.
    fn time_in_a_copy(&self) -> SystemTime {
        let in_the_year_2001 = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
        if self.is_object() {
            in_the_year_2001
        } else {
            self.modified
        }
    }

    fn is_unchanged_in(&self, copy: &Path) -> bool {
        let modified = copy
            .join(&self.name)
            .metadata()
            .and_then(|metadata| metadata.modified());
        modified.is_ok_and(|time| time == self.time_in_a_copy())
    }
}

impl Drop for TemporaryFiles {
    fn drop(&mut self) {
        for path in &self.paths {
            // The next update of the copy removes whatever stays behind.
            let _ = tree::remove(path);
        }
    }
}

/// Whether `path` can be put into `copy` without replacing a file, or writing through a link.
fn is_vacant(copy: &Path, path: &Path) -> bool {
    let exists = copy.join(path).symlink_metadata().is_ok();
    let is_file_or_link = |ancestor: &Path| {
        copy.join(ancestor)
            .symlink_metadata()
            .is_ok_and(|metadata| !metadata.is_dir())
    };
    !exists && !path.ancestors().any(is_file_or_link)
}

/// Windows lets few users make a link, so a copy is the fallback.
fn link_or_copy(source: &Path, destination: &Path) -> Result<()> {
    tree::link(source, destination).or_else(|_| tree::copy_with_times(source, destination))
}

/// Gives `copy` links to the files and folders beside `root`, so that a path such as `../assets`
/// leads to the same place from both. Returns the links that were made.
fn link_siblings(root: &Path, copy: &Path) -> Vec<PathBuf> {
    let mut links = Vec::new();
    let Some(parent) = root.parent() else {
        return links;
    };
    let Ok(siblings) = fs::read_dir(parent) else {
        return links;
    };
    for sibling in siblings.flatten().take(MAX_SIBLINGS) {
        let name = sibling.file_name();
        let link = copy.with_file_name(&name);
        let is_hidden = name.to_string_lossy().starts_with('.');
        if link == copy || is_hidden || name == "Cargo.toml" {
            continue;
        }
        // A path that leaves the repository and comes back into it must end up in the copy.
        let destination = if sibling.path() == root {
            copy.to_owned()
        } else {
            sibling.path()
        };
        if tree::remove(&link).is_ok() && tree::link(&destination, &link).is_ok() {
            links.push(link);
        }
    }
    links
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;

    /// A copy that has the source `physics.c`, and has been given the ignored `physics.o`.
    struct CopyWithObject {
        copy: PathBuf,
        ignored: IgnoredFiles,
        added: TemporaryFiles,
        _scratch: TempDir,
    }

    fn copy_with_object() -> CopyWithObject {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().join("users/root");
        let copy = scratch.path().join("ours/copy");
        tree::write(&copy.join("physics.c"), b"old").unwrap();
        tree::write(&root.join("physics.o"), b"new").unwrap();
        let ignored = IgnoredFiles::read(&root, vec!["physics.o".into()], &root.join("target"));
        let added = ignored.add_to(&copy).unwrap();
        CopyWithObject {
            copy,
            ignored,
            added,
            _scratch: scratch,
        }
    }

    #[test]
    fn an_ignored_object_is_dated_before_the_sources() {
        let side = copy_with_object();
        let time_of = |name: &str| side.copy.join(name).metadata().unwrap().modified().unwrap();
        assert!(time_of("physics.o") < time_of("physics.c"));
    }

    #[test]
    fn an_ignored_object_is_shared_until_it_is_built_again() {
        let side = copy_with_object();
        assert_eq!(side.ignored.shared_objects(&side.copy).count(), 1);
        tree::write(&side.copy.join("physics.o"), b"old").unwrap();
        assert_eq!(side.ignored.shared_objects(&side.copy).count(), 0);
    }

    #[test]
    fn only_the_added_files_are_removed_afterwards() {
        let side = copy_with_object();
        drop(side.added);
        assert!(!side.copy.join("physics.o").exists());
        assert!(side.copy.join("physics.c").exists());
    }
}
