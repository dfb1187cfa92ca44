//! The file that workers are started from.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use tempfile::TempPath;

/// A program's file, which stays the same build for as long as this is kept.
#[derive(Clone)]
pub struct Program {
    /// What the user calls it.
    pub name: String,
    path: PathBuf,
    /// A name of our own for the file, which is removed afterwards.
    held: Option<Arc<TempPath>>,
}

impl Program {
    /// A file that nothing else writes to.
    pub fn at(path: PathBuf) -> Self {
        Self {
            name: path.file_stem().unwrap_or_default().to_string_lossy().into(),
            path,
            held: None,
        }
    }

    /// This program. A build that replaces its file in the middle of a run is not picked up.
    pub fn running() -> io::Result<Self> {
        let path = std::env::current_exe()?;
        // Windows lets nothing replace a program that is running.
        if cfg!(windows) {
            return Ok(Self::at(path));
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
        Ok(Self { held: Some(Arc::new(held)), ..Self::at(path) })
    }

    pub fn path(&self) -> &Path {
        self.held.as_ref().map_or(&self.path, |held| held)
    }
}
