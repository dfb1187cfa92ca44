//! Copies the sources of one side of a comparison. On the way it makes the edits that let the copy
//! build as the original does, and those that let a benchmark's allocations be counted.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use patternbench_probe::edits::{BENCHMARK_ENDING, count_allocators};

use super::manifest::Manifest;
use super::tree::{self, Source};

/// The files of one side, before they are copied.
pub struct Original<'a> {
    /// The folder that they are read from: the working tree, or an unpacked commit.
    pub folder: &'a Path,
    /// Their paths, relative to `folder`.
    pub files: Vec<PathBuf>,
    /// The user's folder that they stand for. A relative path that leads out of the project is
    /// resolved from there.
    pub root: &'a Path,
    /// The workspace's folder, relative to the root.
    pub workspace_folder: &'a Path,
    /// The `Cargo.lock` to use if the files have none, so that both sides get the same
    /// dependencies.
    pub fallback_lock_file: Option<PathBuf>,
    /// Whether the project's own global allocators are edited so that they count.
    pub counts_allocations: bool,
}

impl Original<'_> {
    /// Makes `copy` hold these files and no others. Returns the names of the path dependencies that
    /// lie outside the root.
    pub fn copy_to(&self, copy: &Path) -> Result<Vec<String>> {
        let mut outside = Vec::new();
        let mut sources = BTreeMap::new();
        for file in &self.files {
            let source = self.source_of(file, &mut outside);
            sources.insert(file.clone(), source);
        }
        // A build script that misses a submodule's `.git` may have git reset the user's submodule.
        for submodule in self.submodules() {
            let placeholder = submodule.join(".git").join("placeholder");
            sources.insert(placeholder, Source::Text(String::new()));
        }
        if let Some(fallback) = &self.fallback_lock_file {
            let lock_file = self.workspace_folder.join("Cargo.lock");
            sources
                .entry(lock_file)
                .or_insert(Source::File(fallback.clone()));
        }
        tree::mirror(&sources, copy, without_benchmark_ending)?;
        outside.sort();
        outside.dedup();
        Ok(outside)
    }

    /// What the copy of `file` is made from. A manifest may add to `outside`.
    fn source_of(&self, file: &Path, outside: &mut Vec<String>) -> Source {
        let path = self.folder.join(file);
        let parent = file.parent().unwrap_or(Path::new(""));
        if let Ok(destination) = fs::read_link(&path) {
            return Source::Link(self.link_destination_in_a_copy(parent, destination));
        }

        let is_rust = file.extension().is_some_and(|extension| extension == "rs");
        let edited_text = if file.ends_with("Cargo.toml") {
            self.edited_manifest(&read_text(&path), parent, outside)
        } else if is_rust && self.counts_allocations {
            count_allocators(&read_text(&path))
        } else {
            None
        };
        match edited_text {
            Some(text) => Source::Text(text),
            None => Source::File(path),
        }
    }

    /// A link that leads out of the root is made absolute, and any other stays as it is. `parent`
    /// is the link's folder, relative to the root.
    fn link_destination_in_a_copy(&self, parent: &Path, destination: PathBuf) -> PathBuf {
        let absolute = tree::normalise(&self.root.join(parent).join(&destination));
        if absolute.starts_with(self.root) {
            destination
        } else {
            absolute
        }
    }

    /// `parent` is the manifest's folder, relative to the root.
    fn edited_manifest(
        &self,
        text: &str,
        parent: &Path,
        outside: &mut Vec<String>,
    ) -> Option<String> {
        let is_top_manifest = parent == self.workspace_folder;
        let manifest = Manifest {
            text,
            folder: &self.root.join(parent),
            root: self.root,
            nested_packages: is_top_manifest.then(|| self.nested_packages()),
        };
        manifest.text_for_a_copy(outside)
    }

    /// The folders below the workspace's that have a manifest, relative to the workspace's.
    fn nested_packages(&self) -> Vec<String> {
        let mut folders = Vec::new();
        for manifest in self
            .files
            .iter()
            .filter(|file| file.ends_with("Cargo.toml"))
        {
            if let Some(folder) = manifest.parent()
                && let Ok(nested) = folder.strip_prefix(self.workspace_folder)
                && !nested.as_os_str().is_empty()
            {
                folders.push(nested.to_string_lossy().replace('\\', "/"));
            }
        }
        folders.sort();
        folders
    }

    /// The folders of the submodules that have files here.
    fn submodules(&self) -> Vec<PathBuf> {
        let mut folders = Vec::new();
        for gitmodules in self
            .files
            .iter()
            .filter(|file| file.ends_with(".gitmodules"))
        {
            for line in read_text(&self.folder.join(gitmodules)).lines() {
                if let Some((key, value)) = line.split_once('=')
                    && key.trim() == "path"
                {
                    folders.push(gitmodules.with_file_name(value.trim()));
                }
            }
        }
        folders.retain(|folder| self.has_files_below(folder));
        folders
    }

    fn has_files_below(&self, folder: &Path) -> bool {
        self.files
            .iter()
            .any(|file| file != folder && file.starts_with(folder))
    }
}

/// A file that cannot be read as text gives none, and so is copied without edits.
fn read_text(file: &Path) -> String {
    fs::read_to_string(file).unwrap_or_default()
}

/// Appends the code that brings in a counting allocator to a benchmark's main file in `copy`.
pub fn add_benchmark_ending(main_file: &Path, copy: &Path) -> Result<()> {
    let Ok(file) = dunce::canonicalize(main_file) else {
        return Ok(());
    };
    // A link may lead to a file of the user's, which must not be changed.
    if !file.starts_with(copy) {
        return Ok(());
    }
    let mut bytes = fs::read(&file)?;
    if bytes.ends_with(BENCHMARK_ENDING.as_bytes()) {
        return Ok(());
    }
    bytes.extend(BENCHMARK_ENDING.as_bytes());
    // The file has not been built since it was copied, so cargo needs no later time.
    let modified = file.metadata()?.modified()?;
    tree::write(&file, &bytes)?;
    tree::set_modified(&file, modified)?;
    Ok(())
}

/// Undoes [`add_benchmark_ending`] in the bytes of a file.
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
        let gitmodules = b"[submodule \"a\"]\n\tpath = native/lib";
        tree::write(&root.join(".gitmodules"), gitmodules).unwrap();
        tree::write(&root.join("native/lib/lib.c"), b"").unwrap();
        let original = Original {
            folder: &root,
            files: tree::files(&root).unwrap(),
            root: &root,
            workspace_folder: Path::new(""),
            fallback_lock_file: None,
            counts_allocations: false,
        };
        original.copy_to(&scratch.path().join("copy")).unwrap();
        assert!(scratch.path().join("copy/native/lib/.git").exists());
    }
}
