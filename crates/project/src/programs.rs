//! The programs that a build of a user's project gives, and how to start them.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use patternbench_results::Build;

use super::bench_targets::Skipped;

/// What cargo has built.
pub enum Programs {
    /// The one binary that holds a patternbench suite.
    Suite(PathBuf),
    Benches(Box<Benches>),
}

/// The criterion benchmarks of a project.
pub struct Benches {
    pub build: Build,
    /// There is at least one.
    pub programs: Vec<BenchProgram>,
    pub skipped: Vec<Skipped>,
    /// The library that seeds a program's random bytes, on platforms that have one.
    pub seeded_random: Option<PathBuf>,
}

/// A benchmark program, and how `cargo bench` starts it.
pub struct BenchProgram {
    /// The name of its bench target.
    pub name: String,
    pub package: String,
    /// Its executable.
    pub file: PathBuf,
    /// Its working directory.
    pub folder: PathBuf,
    /// Its environment variables.
    pub variables: BTreeMap<OsString, OsString>,
    /// The words that come before it in the command, if cargo's configuration has a runner.
    pub runner: Vec<OsString>,
}

impl Programs {
    /// The executable of the first program.
    pub fn first(&self) -> &Path {
        match self {
            Self::Suite(executable) => executable,
            Self::Benches(benches) => &benches.programs[0].file,
        }
    }
}
