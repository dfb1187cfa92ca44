//! Copies one side's sources, with the edits that make the copy build as the original does.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use patternbench_probe::edits::{BENCHMARK_ENDING, count_allocators};

use super::tree::Source;
use super::{manifest, tree};

/// The files of one side, and where they belong.
pub struct Original<'a> {
    /// The folder that they are read from.
    pub folder: &'a Path,
    /// Their paths from there.
    pub files: Vec<PathBuf>,
    /// The user's folder that they stand for. Relative paths that lead out of it start from there.
    pub root: &'a Path,
    /// The workspace's folder, from the root.
    pub workspace: &'a Path,
    /// The lock file to use if the files have none, so that both sides get the same dependencies.
    pub spare_lock: Option<PathBuf>,
    pub counts_allocators: bool,
}

impl Original<'_> {
    /// Returns the names of the path dependencies that lie outside the root.
    pub fn copy_to(&self, copy: &Path) -> Result<Vec<String>> {
        let mut outside = Vec::new();
        let mut sources = BTreeMap::new();
        for name in &self.files {
            sources.insert(name.clone(), self.source_of(name, &mut outside));
        }
        // A build script that misses a submodule's `.git` may have git reset the user's submodule.
        for submodule in self.submodules() {
            sources.insert(
                submodule.join(".git").join("placeholder"),
                Source::Text(String::new()),
            );
        }
        if let Some(lock) = &self.spare_lock {
            sources
                .entry(self.workspace.join("Cargo.lock"))
                .or_insert(Source::File(lock.clone()));
        }
        tree::mirror(&sources, copy, without_benchmark_ending)?;
        outside.sort();
        outside.dedup();
        Ok(outside)
    }

    fn source_of(&self, name: &Path, outside: &mut Vec<String>) -> Source {
        let file = self.folder.join(name);
        let place = name.parent().unwrap_or(Path::new(""));
        if let Ok(target) = fs::read_link(&file) {
            let whole = tree::without_dots(&self.root.join(place).join(&target));
            return Source::Link(if whole.starts_with(self.root) {
                target
            } else {
                whole
            });
        }
        let text = || fs::read_to_string(&file).unwrap_or_default();
        let edited = if name.ends_with("Cargo.toml") {
            let nested = (place == self.workspace).then(|| self.nested_packages());
            let original_folder = self.root.join(place);
            manifest::for_a_copy(
                &text(),
                &original_folder,
                self.root,
                nested.as_deref(),
                outside,
            )
        } else if self.counts_allocators && name.extension().is_some_and(|ending| ending == "rs") {
            count_allocators(&text())
        } else {
            None
        };
        edited.map_or(Source::File(file), Source::Text)
    }

    /// The submodules that have files here.
    fn submodules(&self) -> Vec<PathBuf> {
        let mut folders = Vec::new();
        for name in self
            .files
            .iter()
            .filter(|name| name.ends_with(".gitmodules"))
        {
            let text = fs::read_to_string(self.folder.join(name)).unwrap_or_default();
            for (key, value) in text.lines().filter_map(|line| line.split_once('=')) {
                if key.trim() == "path" {
                    folders.push(name.with_file_name(value.trim()));
                }
            }
        }
        let holds = |folder: &Path, name: &Path| name != folder && name.starts_with(folder);
        folders.retain(|folder| self.files.iter().any(|name| holds(folder, name)));
        folders
    }

    /// The folders below the workspace's that have a manifest.
    fn nested_packages(&self) -> Vec<String> {
        let manifests = self
            .files
            .iter()
            .filter(|name| name.ends_with("Cargo.toml"));
        let folders = manifests.filter_map(|name| name.parent()?.strip_prefix(self.workspace).ok());
        let names = folders.map(|folder| folder.to_string_lossy().replace('\\', "/"));
        let mut names: Vec<String> = names.filter(|name| !name.is_empty()).collect();
        names.sort();
        names
    }
}

/// Gives a benchmark's main file, in the copy at `root`, the ending that brings a counting allocator.
pub fn add_benchmark_ending(file: &Path, root: &Path) -> Result<()> {
    // A link may lead to a file of the user's.
    let Some(file) = dunce::canonicalize(file)
        .ok()
        .filter(|file| file.starts_with(root))
    else {
        return Ok(());
    };
    let mut bytes = fs::read(&file)?;
    if !bytes.ends_with(BENCHMARK_ENDING.as_bytes()) {
        bytes.extend(BENCHMARK_ENDING.as_bytes());
        // It has not been built since it was copied, so cargo needs no later time.
        let modified = file.metadata()?.modified()?;
        tree::write(&file, &bytes)?;
        fs::File::options()
            .append(true)
            .open(&file)?
            .set_modified(modified)?;
    }
    Ok(())
}

pub fn without_benchmark_ending(bytes: &[u8]) -> &[u8] {
    bytes
        .strip_suffix(BENCHMARK_ENDING.as_bytes())
        .unwrap_or(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copied_submodule_looks_checked_out() {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().join("root");
        tree::write(
            &root.join(".gitmodules"),
            b"[submodule \"a\"]\n\tpath = native/lib",
        )
        .unwrap();
        tree::write(&root.join("native/lib/lib.c"), b"").unwrap();
        let original = Original {
            folder: &root,
            files: tree::files(&root).unwrap(),
            root: &root,
            workspace: Path::new(""),
            spare_lock: None,
            counts_allocators: false,
        };
        original.copy_to(&scratch.path().join("copy")).unwrap();
        assert!(scratch.path().join("copy/native/lib/.git").exists());
    }
}
