//! A user's cargo project: builds it as it is, or at a commit, each from a copy of its sources.
//!
//! ```text
//! target/patternbench-gate/
//!   helpers                 the compiler wrapper and the probe
//!   new/tree/sources        a copy of the working tree, uncommitted edits included
//!   new/benches, new/suite  its target folder, for criterion benches or for a suite
//!   old/...                 the same for a commit
//! ```
//!
//! Copies never share a target folder: cargo would take one's output for the other's. A new one
//! starts from the other's, so dependencies are built once. Only changed files are rewritten.

mod bench_targets;
mod building;
mod cargo;
mod configuration;
mod copy;
mod features;
pub mod freshness;
mod git;
mod helpers;
mod loans;
mod manifest;
mod options;
mod toolchain;
mod tree;
mod workspace;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result};
pub use bench_targets::Skipped;
pub use cargo::{BenchProgram, Benches, Programs};
pub use git::{Base, Repository};
pub use helpers::PROBE_SOURCES;
use loans::{Ignored, Loans};
pub use options::{BENCHMARKS_HEADING, BuildOptions, Targets};
use patternbench_results::{Checksum, Revision};
use toolchain::Toolchain;
pub use workspace::NothingToBuild;
use workspace::Workspace;

use crate::Console;

pub struct Project {
    options: BuildOptions,
    workspace: Workspace,
    toolchain: Toolchain,
    /// The repository's folder, or the workspace's if no repository holds it.
    root: PathBuf,
    /// The paths from there of the files that a copy of the working tree gets.
    files: Vec<PathBuf>,
    ignored: Ignored,
    revision: Option<Revision>,
    pub scratch: PathBuf,
    /// What each slot has on loan.
    loans: Mutex<[Loans; 2]>,
    _lock: File,
}

/// The two folders that a copy can be built in.
#[derive(Clone, Copy)]
pub enum Slot {
    Old,
    New,
}

pub struct Built {
    pub programs: Programs,
    /// What the paths of its source files are shown from.
    pub root: PathBuf,
    pub revision: Option<Revision>,
    /// What could not be had as it was.
    pub notes: Vec<String>,
    /// Path dependencies outside the repository, which every side gets as they are now.
    pub outside: Vec<String>,
    /// The files that the compiler read, with those that they embed, from the root.
    pub compiled: BTreeSet<PathBuf>,
    /// Those of them that git ignores, which every side gets as they are now.
    pub compiled_and_ignored: Vec<PathBuf>,
}

/// Whether this file is part of a dependency that `cargo vendor` has copied.
pub fn is_vendored(file: &Path) -> bool {
    file.ancestors()
        .any(|folder| folder.join(".cargo-checksum.json").exists())
}

impl Slot {
    fn name(self) -> &'static str {
        ["old", "new"][self as usize]
    }

    pub fn other(self) -> Self {
        [Self::New, Self::Old][self as usize]
    }
}

impl Project {
    /// Waits for any other command that builds here, and says so.
    pub fn here(options: &BuildOptions, console: &dyn Console) -> Result<Self> {
        crate::interrupt::listen();
        let workspace = Workspace::read(None)?;
        let scratch = workspace.target_directory.join("patternbench-gate");
        let lock = take_lock(&scratch, console)?;
        let scratch = dunce::canonicalize(scratch)?;
        let target_folder = scratch.parent().unwrap_or(&scratch);

        let mut root = workspace.workspace_root.clone();
        let mut ignored = Vec::new();
        let mut revision = None;
        let mut files: Vec<PathBuf> = match files_in_git(&root)? {
            Some((repository, files)) => {
                ignored = repository.ignored_paths()?;
                revision = repository.working_revision().ok();
                root = repository.root;
                files
            }
            None => loans::inputs_below(&root, target_folder)
                .filter_map(|entry| Some(entry.path().strip_prefix(&root).ok()?.into()))
                .collect(),
        };
        files.retain(|file| !root.join(file).starts_with(target_folder));
        Ok(Self {
            options: options.clone(),
            toolchain: Toolchain::here()?,
            ignored: Ignored::read(&root, ignored, target_folder),
            loans: Mutex::default(),
            _lock: lock,
            workspace,
            root,
            files,
            revision,
            scratch,
        })
    }

    /// A digest of what a commit's build depends on beside the commit.
    pub fn surroundings(&self, repository: &Repository) -> Result<Checksum> {
        let lock = self.workspace.workspace_root.join("Cargo.lock");
        let is_committed = repository
            .file_at(&repository.commit("HEAD")?, &lock)
            .is_some();
        let all = (
            self.toolchain.describe(&self.options),
            self.nearest_manifest()?,
            fs::read(&lock).ok().filter(|_| !is_committed),
            self.ignored.digest(),
        );
        Ok(Checksum::of_bytes(&serde_json::to_vec(&all)?))
    }

    /// The words that start the gated program, up to its own arguments.
    pub fn run_command(&self) -> Vec<String> {
        let Some((package, target)) = self
            .workspace
            .suite(&self.options)
            .ok()
            .filter(|_| !self.options.builds_benches())
        else {
            return vec![freshness::own_name()];
        };
        let mut words: Vec<String> = ["cargo", "run", "--release"].map(String::from).into();
        if target.name != "patternbench" {
            let kind = format!("--{}", target.kind[0]);
            words.extend(["--package", &package.name, &kind, &target.name].map(String::from));
        }
        words.extend(self.options.cargo_words());
        words.push("--".into());
        words
    }

    /// With `has_other_side`, it fails if any code would come from the user's folder itself.
    pub fn build_working_tree(&self, has_other_side: bool) -> Result<Built> {
        let mut built = self.build(Slot::New, &self.root, self.files.clone(), has_other_side);
        if built
            .as_ref()
            .is_err_and(|error| !error.is::<NothingToBuild>())
        {
            built = built.context("cannot build the working tree");
        }
        Ok(Built {
            revision: self.revision.clone(),
            ..built?
        })
    }

    pub fn build_commit(&self, repository: &Repository, commit: &str, slot: Slot) -> Result<Built> {
        anyhow::ensure!(
            repository.root == self.root,
            "git does not hold this cargo project"
        );
        let unpacked = tempfile::tempdir_in(&self.scratch)?;
        let notes = repository.unpack(commit, unpacked.path())?;
        let built = self.build(slot, unpacked.path(), tree::files(unpacked.path())?, true)?;
        Ok(Built {
            revision: Some(Revision {
                commit: commit.into(),
                dirty: false,
            }),
            notes,
            ..built
        })
    }

    /// The files that differ between the two copies, but for those that no build or benchmark reads.
    pub fn edited_files(&self, compiled: &BTreeSet<PathBuf>) -> Result<Vec<PathBuf>> {
        let [old, new] = [Slot::Old, Slot::New].map(|slot| self.sources(slot));
        let is_source = |file: &PathBuf| {
            let is_hidden = file
                .iter()
                .any(|part| part.to_string_lossy().starts_with('.'));
            let is_prose = file.extension().is_some_and(|ending| ending == "md");
            let is_our_output = file
                .ancestors()
                .any(|folder| new.join(folder).join(".patternbench-files").exists());
            let is_ours = is_our_output || file.ends_with("gate.toml");
            compiled.contains(file) || !(is_hidden || is_prose || is_ours)
        };
        let read =
            |file: PathBuf| Some(copy::without_benchmark_ending(&fs::read(file).ok()?).to_vec());
        let mut files = [tree::files(&old)?, tree::files(&new)?].concat();
        files.sort();
        files.dedup();
        files.retain(|file| is_source(file) && read(old.join(file)) != read(new.join(file)));
        Ok(files)
    }

    fn sources(&self, slot: Slot) -> PathBuf {
        self.scratch.join(slot.name()).join("tree").join("sources")
    }

    /// Dependencies are compiled differently for benchmarks, so those have a folder of their own.
    fn target_folder(&self, slot: Slot) -> PathBuf {
        let kind = if self.options.builds_benches() {
            "benches"
        } else {
            "suite"
        };
        self.scratch.join(slot.name()).join(kind)
    }

    /// The manifest by which cargo would choose its packages here, from the root.
    fn nearest_manifest(&self) -> Result<PathBuf> {
        let start = match self.options.builds_benches() {
            true => dunce::canonicalize(".")?,
            false => self.workspace.workspace_root.clone(),
        };
        let mut manifests = start.ancestors().map(|folder| folder.join("Cargo.toml"));
        let nearest = manifests.find(|file| file.is_file()).unwrap_or_default();
        let below = nearest.strip_prefix(&self.root);
        Ok(below
            .context("this package lies outside its workspace's folder")?
            .into())
    }
}

fn take_lock(scratch: &Path, console: &dyn Console) -> Result<File> {
    let open = || -> Result<File> {
        // A project that was never built may not yet tell git to ignore its target folder.
        tree::write(&scratch.join(".gitignore"), b"*")?;
        let lock = scratch.join("lock");
        File::create(&lock).with_context(|| format!("cannot write {}", lock.display()))
    };
    let lock = open().context(
        "builds need a target folder that can be written to; CARGO_TARGET_DIR names another",
    )?;
    crate::interrupt::lock(&lock, || {
        console.note("another patternbench run has this project's builds; waiting for it to finish")
    })?;
    Ok(lock)
}

/// The repository here and its working files, if the workspace's manifest is among them.
fn files_in_git(workspace: &Path) -> Result<Option<(Repository, Vec<PathBuf>)>> {
    let Ok(repository) = Repository::here() else {
        return Ok(None);
    };
    let files = repository.working_files()?;
    let manifest = workspace.join("Cargo.toml");
    let holds_it = files
        .iter()
        .any(|file| repository.root.join(file) == manifest);
    Ok(holds_it.then_some((repository, files)))
}
