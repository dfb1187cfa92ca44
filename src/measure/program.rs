//! The file that workers are started from.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use tempfile::TempPath;

/// A program's file, which stays the same build for as long as this is kept.
#[derive(Clone)]
pub enum Program {
    /// Nothing else writes to it.
    At(PathBuf),
    /// A name of our own for the file, which is removed afterwards.
    Held(Arc<TempPath>),
}

impl Program {
    /// This program. A build that replaces its file in the middle of a run is not picked up.
    pub fn running() -> io::Result<Self> {
        let path = std::env::current_exe()?;
        // Windows lets nothing replace a program that is running.
        if cfg!(windows) {
            return Ok(Self::At(path));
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
        Ok(Self::Held(Arc::new(held)))
    }

    pub fn path(&self) -> &Path {
        match self {
            Self::At(path) => path,
            Self::Held(path) => path,
        }
    }
}
