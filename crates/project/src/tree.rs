//! File operations for copies of source trees and of target folders.
//!
//! cargo decides what to rebuild by modification times, so these functions take care to keep a
//! file's time or to set it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use walkdir::{DirEntry, WalkDir};

/// The file that says which version of the helpers a folder was filled by.
const STAMP_FILE: &str = "patternbench-version";

/// A folder with one of these files in it holds the output of cargo or of patternbench.
const OUTPUT_MARKERS: [&str; 3] = ["CACHEDIR.TAG", ".patternbench-files", ".patternbench-claim"];

/// The files and links below `folder`, relative to it.
pub fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder) {
        let entry = entry?;
        if !entry.file_type().is_dir() {
            files.push(entry.path().strip_prefix(folder)?.to_owned());
        }
    }
    Ok(files)
}

/// The files and links at or below `path` that a build may read. That leaves out git's own files,
/// and what cargo and patternbench have written.
pub fn input_files(path: &Path, target_folder: &Path) -> impl Iterator<Item = DirEntry> {
    let is_left_out = move |entry: &DirEntry| {
        entry.path() == target_folder || entry.file_name() == ".git" || is_output_folder(entry)
    };
    WalkDir::new(path)
        .follow_root_links(false)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(move |entry| !is_left_out(entry))
        .flatten()
        .filter(|entry| entry.file_type().is_file() || entry.file_type().is_symlink())
}

fn is_output_folder(entry: &DirEntry) -> bool {
    entry.file_type().is_dir()
        && OUTPUT_MARKERS
            .iter()
            .any(|marker| entry.path().join(marker).exists())
}

/// What a file of a copy is made from.
pub enum Source {
    /// The contents of this file.
    File(PathBuf),
    Text(String),
    /// A symbolic link to this path.
    Link(PathBuf),
}

/// Takes the bytes of a file in a copy, and returns them without what was added after copying.
type StripAdditions = fn(&[u8]) -> &[u8];

impl Source {
    fn is_already_at(&self, path: &Path, strip_additions: StripAdditions) -> bool {
        let file_holds = |expected: &[u8]| {
            !path.is_symlink()
                && fs::read(path).is_ok_and(|actual| strip_additions(&actual) == expected)
        };
        match self {
            Self::File(file) => fs::read(file).is_ok_and(|bytes| file_holds(&bytes)),
            Self::Text(text) => file_holds(text.as_bytes()),
            Self::Link(destination) => {
                fs::read_link(path).is_ok_and(|actual| actual == *destination)
            }
        }
    }

    fn write_to(&self, path: &Path) -> Result<()> {
        match self {
            Self::File(file) => copy_file(file, path, SystemTime::now()),
            Self::Text(text) => write(path, text.as_bytes()),
            Self::Link(destination) => link(destination, path),
        }
    }
}

/// Makes `folder` hold exactly `sources`, whose keys are paths relative to it.
///
/// A changed file gets the present time and an unchanged one is left alone, so that cargo rebuilds
/// only what it must.
pub fn mirror(
    sources: &BTreeMap<PathBuf, Source>,
    folder: &Path,
    strip_additions: StripAdditions,
) -> Result<()> {
    create_folder(folder)?;
    for file in files(folder)? {
        if !sources.contains_key(&file) {
            remove(&folder.join(file))?;
        }
    }
    // cargo would take an emptied folder for a workspace member, under a pattern like `crates/*`.
    remove_empty_subfolders(folder);
    for (file, source) in sources {
        let path = folder.join(file);
        if !source.is_already_at(&path, strip_additions) {
            remove(&path)?;
            source.write_to(&path)?;
        }
    }
    Ok(())
}

fn remove_empty_subfolders(folder: &Path) {
    let deepest_first = WalkDir::new(folder).min_depth(1).contents_first(true);
    for entry in deepest_first.into_iter().flatten() {
        if entry.file_type().is_dir() {
            // This fails for a folder that is not empty, and that folder should stay.
            let _ = fs::remove_dir(entry.path());
        }
    }
}

/// Records that `folder` was filled by this version of the helpers.
pub fn stamp(folder: &Path, version: &str) -> Result<()> {
    write(&folder.join(STAMP_FILE), version.as_bytes())
}

/// Removes `folder` unless it was [stamped](stamp) with `version`. Returns whether it was stale or
/// missing.
pub fn remove_if_stale(folder: &Path, version: &str) -> Result<bool> {
    let is_current = fs::read_to_string(folder.join(STAMP_FILE)).is_ok_and(|text| text == version);
    if is_current {
        return Ok(false);
    }
    remove(folder)?;
    Ok(true)
}

pub fn create_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))
}

fn create_parent_folder(path: &Path) -> Result<()> {
    match path.parent() {
        Some(folder) => create_folder(folder),
        None => Ok(()),
    }
}

/// Writes a file, and creates its folder if need be.
pub fn write(file: &Path, bytes: &[u8]) -> Result<()> {
    create_parent_folder(file)?;
    fs::write(file, bytes).with_context(|| format!("cannot write {}", file.display()))
}

/// Sets the modification time of a file.
pub fn set_modified(file: &Path, time: SystemTime) -> io::Result<()> {
    File::options().append(true).open(file)?.set_modified(time)
}

/// Removes whatever is at `path`. A link is removed, never followed.
pub fn remove(path: &Path) -> Result<()> {
    let removed = match path.symlink_metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        Ok(metadata) if metadata.is_dir() => fs::remove_dir_all(path),
        _ => remove_file_or_link(path),
    };
    removed.with_context(|| format!("cannot remove {}", path.display()))
}

fn remove_file_or_link(path: &Path) -> io::Result<()> {
    let Err(file_error) = fs::remove_file(path) else {
        return Ok(());
    };
    // On Windows, a link to a folder is removed as a folder is.
    fs::remove_dir(path).map_err(|_| file_error)
}

/// Copies a file or a folder with its modification times, so that cargo finds the copy as fresh as
/// the original.
pub fn copy_with_times(from: &Path, to: &Path) -> Result<()> {
    if from.is_file() {
        return copy_file(from, to, from.metadata()?.modified()?);
    }
    for file in files(from)? {
        let source = from.join(&file);
        let modified = source.symlink_metadata()?.modified()?;
        copy_file(&source, &to.join(file), modified)?;
    }
    Ok(())
}

/// Copies a file, and gives the copy this modification time. The copy can be written to, even if
/// the original cannot. A link is copied as a link.
pub fn copy_file(from: &Path, to: &Path, modified: SystemTime) -> Result<()> {
    if let Ok(destination) = fs::read_link(from) {
        return link(&destination, to);
    }
    create_parent_folder(to)?;
    copy_contents(from, to, modified).with_context(|| format!("cannot copy {}", from.display()))
}

fn copy_contents(from: &Path, to: &Path, modified: SystemTime) -> io::Result<()> {
    let mut original = File::open(from)?;
    let mut copy = File::create(to)?;
    io::copy(&mut original, &mut copy)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        const OWNER_MAY_WRITE: u32 = 0o200;
        let mode = original.metadata()?.permissions().mode();
        copy.set_permissions(fs::Permissions::from_mode(mode | OWNER_MAY_WRITE))?;
    }
    copy.set_modified(modified)
}

/// Makes a symbolic link at `path` that leads to `destination`.
pub fn link(destination: &Path, path: &Path) -> Result<()> {
    create_parent_folder(path)?;
    #[cfg(unix)]
    let linked = std::os::unix::fs::symlink(destination, path);
    #[cfg(windows)]
    let linked = if path.with_file_name(destination).is_dir() {
        std::os::windows::fs::symlink_dir(destination, path)
    } else {
        std::os::windows::fs::symlink_file(destination, path)
    };
    linked.with_context(|| format!("cannot make the link {}", path.display()))
}

/// `path` with each `..` taken out, along with the part before it. This does not read the disk.
pub fn normalise(path: &Path) -> PathBuf {
    let mut normalised = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            normalised.pop();
        } else {
            normalised.push(part);
        }
    }
    normalised
}

/// Whether any part of a relative path starts with a dot.
pub fn is_hidden(path: &Path) -> bool {
    path.iter()
        .any(|part| part.to_string_lossy().starts_with('.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A folder that holds the file `program`, and is stamped with `version`.
    fn stamped_folder(scratch: &Path, version: &str) -> PathBuf {
        let folder = scratch.join("target");
        write(&folder.join("program"), b"").unwrap();
        stamp(&folder, version).unwrap();
        folder
    }

    #[test]
    fn what_the_same_version_built_is_kept() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = stamped_folder(scratch.path(), "one");
        assert!(!remove_if_stale(&folder, "one").unwrap());
        assert!(folder.join("program").exists());
    }

    #[test]
    fn what_another_version_built_is_discarded() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = stamped_folder(scratch.path(), "one");
        assert!(remove_if_stale(&folder, "two").unwrap());
        assert!(!folder.join("program").exists());
    }
}
