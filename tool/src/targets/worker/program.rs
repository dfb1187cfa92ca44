//! The file that workers are started from.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{fs, io};

use tempfile::TempPath;

use crate::targets::blame::{self, Lines};

/// A program's file, which stays the same build for as long as this is kept.
#[derive(Clone)]
pub struct Program {
    /// What the user calls it.
    pub name: String,
    /// What the paths of its source files are shown from.
    pub root: PathBuf,
    path: PathBuf,
    files: Arc<OnceLock<BTreeSet<PathBuf>>>,
    /// A name of our own for the file, which is removed afterwards.
    held: Option<Arc<TempPath>>,
}

impl Program {
    /// A file that nothing else writes to.
    pub fn at(path: PathBuf, root: PathBuf) -> Self {
        Self {
            name: path.file_stem().unwrap_or_default().to_string_lossy().into(),
            path,
            root,
            files: Arc::default(),
            held: None,
        }
    }

    /// This program. A build that replaces its file in the middle of a run is not picked up.
    pub fn running() -> io::Result<Self> {
        let (path, here) = (std::env::current_exe()?, dunce::canonicalize(".")?);
        let root = here
            .ancestors()
            .find(|folder| folder.join(".git").exists())
            .unwrap_or(&here)
            .to_owned();
        // Windows lets nothing replace a program that is running.
        if cfg!(windows) {
            return Ok(Self::at(path, root));
        }
        // Beside the original, so that it still finds libraries and assets from its own place.
        let beside = path.parent().unwrap_or(Path::new("."));
        let mut names = tempfile::Builder::new();
        names.prefix(".patternbench-");
        let held =
            names.make_in(beside, |name| fs::hard_link(&path, name)).map(|it| it.into_temp_path());
        // Linux keeps the running build here even if its file has already been replaced.
        let source = if cfg!(target_os = "linux") { Path::new("/proc/self/exe") } else { &path };
        let held = held
            .or_else(|_| names.make(|name| fs::copy(source, name)).map(|it| it.into_temp_path()))?;
        Ok(Self { held: Some(Arc::new(held)), ..Self::at(path, root) })
    }

    /// The user's source files that it has code from.
    pub(super) fn files(&self) -> &BTreeSet<PathBuf> {
        // Only DWARF can be read, and Windows has none.
        let below_the_root = |_| {
            let is_built = |entry: &walkdir::DirEntry| {
                entry.depth() > 0 && entry.path().join("CACHEDIR.TAG").exists()
            };
            let files = walkdir::WalkDir::new(&self.root)
                .max_depth(8)
                .into_iter()
                .filter_entry(|it| !is_built(it))
                .flatten();
            files
                .map(|it| it.into_path())
                .filter(|it| blame::is_users(&it.to_string_lossy()))
                .collect()
        };
        let from_dwarf = || {
            Lines::of(self.path())
                .map(|lines| lines.files())
                .ok()
                .filter(|it| !it.is_empty())
                .ok_or(())
        };
        self.files.get_or_init(|| from_dwarf().unwrap_or_else(below_the_root))
    }

    pub fn path(&self) -> &Path {
        self.held.as_ref().map_or(&self.path, |held| held)
    }
}
