//! Lends a copy of a project what git does not hold: ignored files, and the folders beside the
//! repository. Every side gets them as they are now.
//!
//! They are taken back when the command ends, since they may be private and CI caches the copies.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::Result;
use patternbench_results::Checksum;
use walkdir::{DirEntry, WalkDir};

use super::tree;

/// An ignored file or folder is copied, so that a build that writes there cannot change the user's.
/// Past either of these limits it is linked instead.
const MOST_COPIED_BYTES: u64 = 64 << 20;
const MOST_COPIED_FILES: usize = 2000;
const MOST_NEIGHBOURS: usize = 1000;

/// The ignored files of a working tree, each by its path from the root.
pub struct Ignored {
    root: PathBuf,
    copied: Vec<IgnoredFile>,
    linked: Vec<PathBuf>,
    /// The folders that `copied` comes from. A benchmark may write to one that is empty.
    folders: Vec<PathBuf>,
}

#[derive(serde::Serialize)]
struct IgnoredFile {
    name: PathBuf,
    bytes: u64,
    modified: SystemTime,
}

/// What has been put into one copy. It is removed when this is dropped.
#[derive(Default)]
pub struct Loans(Vec<PathBuf>);

impl Ignored {
    /// `paths` are the files and folders below `root` that git ignores.
    pub fn read(root: &Path, paths: Vec<PathBuf>, target_folder: &Path) -> Self {
        let mut ignored = Self {
            root: root.into(),
            copied: Vec::new(),
            linked: Vec::new(),
            folders: Vec::new(),
        };
        for path in paths
            .into_iter()
            .filter(|path| !path.ends_with("Cargo.lock"))
        {
            let files: Vec<IgnoredFile> = inputs_below(&root.join(&path), target_folder)
                .filter_map(|entry| IgnoredFile::of(&entry, root))
                .take(MOST_COPIED_FILES + 1)
                .collect();
            let bytes: u64 = files.iter().map(|file| file.bytes).sum();
            if files.len() > MOST_COPIED_FILES || bytes > MOST_COPIED_BYTES {
                ignored.linked.push(path);
            } else {
                ignored.copied.extend(files);
                if root
                    .join(&path)
                    .symlink_metadata()
                    .is_ok_and(|found| found.is_dir())
                {
                    ignored.folders.push(path);
                }
            }
        }
        ignored
    }

    /// Changes with the copied files. Hidden ones are left out, since editors write to those.
    pub fn digest(&self) -> Checksum {
        let is_hidden = |name: &Path| name.iter().any(|it| it.to_string_lossy().starts_with('.'));
        let visible: Vec<_> = self
            .copied
            .iter()
            .filter(|file| !is_hidden(&file.name))
            .collect();
        Checksum::of_bytes(&serde_json::to_vec(&(visible, &self.linked)).unwrap_or_default())
    }

    /// Puts them into `copy`, wherever that has no file of its own.
    pub fn lend_to(&self, copy: &Path) -> Result<Loans> {
        let mut loans = Loans::default();
        for name in self.folders.iter().filter(|name| is_free(copy, name)) {
            tree::create_folder(&copy.join(name))?;
        }
        for file in self.copied.iter().filter(|file| is_free(copy, &file.name)) {
            let source = self.root.join(&file.name);
            let place = copy.join(&file.name);
            loans.0.push(place.clone());
            if source.is_symlink() {
                tree::link(&source, &place)?;
            } else if fs::File::open(&source).is_ok() {
                // What cannot be read here could not be read by a benchmark either.
                tree::copy_file(&source, &place, file.time_in_a_copy())?;
            }
        }
        for name in self.linked.iter().filter(|name| is_free(copy, name)) {
            let source = self.root.join(name);
            let place = copy.join(name);
            loans.0.push(place.clone());
            // Windows lets few users make a link.
            tree::link(&source, &place).or_else(|_| tree::copy_with_times(&source, &place))?;
        }
        loans.link_neighbours(&self.root, copy);
        Ok(loans)
    }

    /// Whether this file of a copy is one of these, and the build has left it as it was.
    pub fn is_shared(&self, copy: &Path, name: &Path) -> bool {
        self.linked.iter().any(|folder| name.starts_with(folder))
            || self
                .copied
                .iter()
                .any(|file| file.name == name && file.is_unchanged_in(copy))
    }

    /// The compiled objects and libraries that the build in `copy` has not made anew.
    pub fn shared_objects(&self, copy: &Path) -> impl Iterator<Item = &PathBuf> {
        let objects = self.copied.iter().filter(|file| file.is_object());
        objects
            .filter(|file| file.is_unchanged_in(copy))
            .map(|file| &file.name)
    }
}

impl IgnoredFile {
    fn of(entry: &DirEntry, root: &Path) -> Option<Self> {
        let found = entry.metadata().ok()?;
        let name = entry.path().strip_prefix(root).ok()?.into();
        Some(Self {
            name,
            bytes: found.len(),
            modified: found.modified().ok()?,
        })
    }

    fn is_object(&self) -> bool {
        let endings = ["o", "a", "so", "obj", "lib", "dll", "dylib", "wasm"];
        self.name
            .extension()
            .is_some_and(|ending| endings.iter().any(|it| ending == *it))
    }

    /// An object is dated before any source, so that `make` builds each side's own.
    fn time_in_a_copy(&self) -> SystemTime {
        const LONG_AGO: Duration = Duration::from_secs(1_000_000_000);
        if self.is_object() {
            SystemTime::UNIX_EPOCH + LONG_AGO
        } else {
            self.modified
        }
    }

    fn is_unchanged_in(&self, copy: &Path) -> bool {
        let modified = copy
            .join(&self.name)
            .metadata()
            .and_then(|found| found.modified());
        modified.ok() == Some(self.time_in_a_copy())
    }
}

impl Loans {
    /// So that a path such as `../assets` leads from the copy where it does from the original.
    fn link_neighbours(&mut self, root: &Path, copy: &Path) {
        let entries = root
            .parent()
            .into_iter()
            .flat_map(fs::read_dir)
            .flatten()
            .flatten();
        for entry in entries.take(MOST_NEIGHBOURS) {
            let name = entry.file_name();
            let place = copy.with_file_name(&name);
            if place == copy || name.to_string_lossy().starts_with('.') || name == "Cargo.toml" {
                continue;
            }
            let target = if entry.path() == root {
                copy.to_owned()
            } else {
                entry.path()
            };
            if tree::remove(&place)
                .and_then(|()| tree::link(&target, &place))
                .is_ok()
            {
                self.0.push(place);
            }
        }
    }
}

impl Drop for Loans {
    fn drop(&mut self) {
        for path in &self.0 {
            // The next copy removes whatever stays behind.
            let _ = tree::remove(path);
        }
    }
}

/// Whether a file can be put here without replacing one, or writing through a link.
fn is_free(copy: &Path, name: &Path) -> bool {
    let is_in_the_way = |folder: &Path| {
        copy.join(folder)
            .symlink_metadata()
            .is_ok_and(|it| !it.is_dir())
    };
    copy.join(name).symlink_metadata().is_err() && !name.ancestors().any(is_in_the_way)
}

/// The files and links at or below `path`, but for version control and for what cargo and
/// patternbench have written.
pub fn inputs_below(path: &Path, target_folder: &Path) -> impl Iterator<Item = DirEntry> {
    let is_output = move |entry: &DirEntry| {
        let marks = ["CACHEDIR.TAG", ".patternbench-files", ".patternbench-claim"];
        entry.path() == target_folder
            || entry.file_name() == ".git"
            || entry.file_type().is_dir() && marks.iter().any(|it| entry.path().join(it).exists())
    };
    let walk = WalkDir::new(path)
        .follow_root_links(false)
        .sort_by_file_name()
        .into_iter();
    let entries = walk.filter_entry(move |entry| !is_output(entry)).flatten();
    entries.filter(|entry| entry.file_type().is_file() || entry.file_type().is_symlink())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lent_object_is_older_than_the_sources_and_shared_until_it_is_built_again() {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().join("users/root");
        let copy = scratch.path().join("ours/copy");
        tree::write(&copy.join("physics.c"), b"old").unwrap();
        tree::write(&root.join("physics.o"), b"new").unwrap();
        let ignored = Ignored::read(&root, vec!["physics.o".into()], &root.join("target"));
        let _loans = ignored.lend_to(&copy).unwrap();
        let time_of = |name: &str| copy.join(name).metadata().unwrap().modified().unwrap();
        assert!(time_of("physics.o") < time_of("physics.c"));
        assert_eq!(ignored.shared_objects(&copy).count(), 1);
        tree::write(&copy.join("physics.o"), b"old").unwrap();
        assert_eq!(ignored.shared_objects(&copy).count(), 0);
    }
}
