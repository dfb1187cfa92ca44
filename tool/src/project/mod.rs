//! A user's cargo project: builds it as it is, or at a commit, each from its own sources.
//!
//! ```text
//! target/patternbench-gate/
//!   here/target                 the working tree, built where it lies
//!   new/sources  new/target     a copy of the working tree, uncommitted edits included
//!   old/sources  old/target     a copy of a commit
//! ```
//!
//! Copies never share a target folder: cargo would take one's output for the other's. A new one
//! starts from another's, so dependencies are built once. Only changed files are rewritten.

mod cargo;
pub mod freshness;
mod git;
mod manifest;
mod options;
mod tree;
mod workspace;

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub use cargo::{BenchProgram, Benches, Programs, describe_compiler, helper};
pub use git::Repository;
pub use options::BuildOptions;
pub use workspace::NothingToBuild;

use crate::results::Revision;
use workspace::Workspace;

pub struct Project {
    options: BuildOptions,
    workspace: Workspace,
    pub scratch: PathBuf,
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
    /// What was skipped, or could not be had as it was.
    pub notes: Vec<String>,
    /// Path dependencies outside the repository, which every side gets as they are now.
    pub outside: Vec<String>,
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
    /// Waits for any other command that builds here, and says so through `tell`.
    pub fn here(options: &BuildOptions, tell: impl Fn(&str)) -> Result<Self> {
        crate::interrupt::listen();
        let workspace = Workspace::read(None)?;
        let scratch = workspace.target_directory.join("patternbench-gate");
        fs::create_dir_all(&scratch)
            .with_context(|| format!("cannot create {}", scratch.display()))?;
        // A project that was never built may not yet tell git to ignore its target folder.
        fs::write(scratch.join(".gitignore"), "*")?;
        let lock = File::create(scratch.join("lock"))?;
        crate::interrupt::lock(&lock, || {
            tell("another patternbench run has this project's builds; waiting for it to finish")
        })?;
        Ok(Self {
            options: options.clone(),
            workspace,
            scratch: dunce::canonicalize(scratch)?,
            _lock: lock,
        })
    }

    /// The workspace's folder, and its lock file if git does not hold that. A commit's build depends on both.
    pub fn surroundings(&self, repository: &Repository) -> Result<(&Path, Option<Vec<u8>>)> {
        let (root, head) = (&self.workspace.workspace_root, repository.commit("HEAD")?);
        let lock = root.join("Cargo.lock");
        Ok((root, fs::read(&lock).ok().filter(|_| repository.file_at(&head, &lock).is_none())))
    }

    /// The words that start the gated program, up to its own arguments.
    pub fn run_command(&self) -> Vec<String> {
        let Some((package, target)) =
            self.workspace.suite(&self.options).ok().filter(|_| !self.options.criterion)
        else {
            return vec![freshness::own_name()];
        };
        let (kind, features) = (
            format!("--{}", target.kind[0]),
            self.options.features.iter().flat_map(|it| ["--features", it]),
        );
        let choice = ["--package", &package.name, &kind, &target.name]
            .into_iter()
            .filter(|_| target.name != "patternbench");
        ["cargo", "run", "--release"]
            .into_iter()
            .chain(choice)
            .chain(features)
            .chain(["--"])
            .map(String::from)
            .collect()
    }

    pub fn build_in_place(&self) -> Result<Built> {
        let (folder, mut notes, repository) =
            (&self.workspace.workspace_root, Vec::new(), Repository::here().ok());
        let revision = repository.as_ref().and_then(|it| it.working_revision().ok());
        let programs = cargo::build(
            folder,
            &self.scratch,
            &self.scratch.join("here/target"),
            &self.options,
            &mut notes,
            &|_| false,
        )?;
        Ok(Built {
            programs,
            root: repository.map_or(folder.clone(), |it| it.root),
            revision,
            notes,
            outside: Vec::new(),
        })
    }

    pub fn build_working_tree(&self, repository: &Repository) -> Result<Built> {
        let mut files = repository.working_files()?;
        files.retain(|file| {
            !repository.root.join(file).starts_with(&self.workspace.target_directory)
        });
        let revision = repository.working_revision()?;
        self.build(Slot::New, repository, &repository.root, files, revision)
            .context("cannot build the working tree")
    }

    pub fn build_commit(&self, repository: &Repository, commit: &str, slot: Slot) -> Result<Built> {
        let unpacked = tempfile::tempdir_in(&self.scratch)?;
        let notes = repository.unpack(commit, unpacked.path())?;
        let revision = Revision { commit: commit.into(), dirty: false };
        let mut built =
            self.build(slot, repository, unpacked.path(), tree::files(unpacked.path())?, revision)?;
        built.notes.extend(notes);
        Ok(built)
    }

    /// The files that the compiler read for the working tree's `programs`, with those that they embed.
    pub fn embedded_files(&self, programs: &Programs) -> Vec<PathBuf> {
        match programs {
            Programs::Suite(program) => freshness::sources(program).unwrap_or_default(),
            Programs::Benches(_) => freshness::compiled_into(&self.scratch.join("new/target")),
        }
    }

    /// The source files that differ between the two copies.
    pub fn edited_files(&self, built_from: &[PathBuf]) -> Result<Vec<PathBuf>> {
        let [old, new] = ["old", "new"].map(|side| self.scratch.join(side).join("sources"));
        let is_source = |file: &PathBuf| {
            file.extension().is_some_and(|ending| ending == "rs")
                || file.ends_with("Cargo.toml")
                || file.ends_with("Cargo.lock")
                || built_from.iter().any(|it| it.file_name() == file.file_name())
        };
        let mut files = [tree::files(&old)?, tree::files(&new)?].concat();
        files.sort();
        files.dedup();
        files.retain(|file| {
            is_source(file) && fs::read(old.join(file)).ok() != fs::read(new.join(file)).ok()
        });
        Ok(files)
    }

    /// `files` lie in `from`, as they would in the repository.
    fn build(
        &self,
        slot: Slot,
        repository: &Repository,
        from: &Path,
        files: Vec<PathBuf>,
        revision: Revision,
    ) -> Result<Built> {
        let (folder, root) = (self.scratch.join(slot.name()), &repository.root);
        self.start_from_another(slot)?;
        let workspace = self
            .workspace
            .workspace_root
            .strip_prefix(root)
            .context("the workspace is outside the repository")?;
        let mut sources: Vec<(PathBuf, PathBuf)> =
            files.into_iter().map(|file| (from.join(&file), file)).collect();
        // Where git does not hold the lock file, both sides still get the same dependencies.
        let lock = workspace.join("Cargo.lock");
        let locks =
            [root.clone(), self.scratch.join("new/sources"), self.scratch.join("old/sources")]
                .map(|it| it.join(&lock));
        if sources.iter().all(|(_, file)| *file != lock) {
            sources.extend(locks.into_iter().find(|it| it.exists()).map(|it| (it, lock)));
        }
        let (rewritten, mut outside, mut notes) = (tempfile::tempdir()?, Vec::new(), Vec::new());
        for (index, (source, file)) in
            sources.iter_mut().enumerate().filter(|(_, (_, file))| file.ends_with("Cargo.toml"))
        {
            let (text, place) = (
                fs::read_to_string(&source).unwrap_or_default(),
                file.parent().unwrap_or(workspace),
            );
            if let Some(text) = manifest::for_a_copy(
                &text,
                &root.join(place),
                root,
                place == workspace,
                &mut outside,
            ) {
                *source = rewritten.path().join(index.to_string());
                fs::write(source, text)?;
            }
        }
        outside.sort();
        outside.dedup();
        let copy = folder.join("sources");
        tree::mirror(&sources, &copy)?;
        let programs = cargo::build(
            &copy.join(workspace),
            &self.scratch,
            &folder.join("target"),
            &self.options,
            &mut notes,
            &|manifest| manifest.starts_with(root) && !manifest.starts_with(&self.scratch),
        )?;
        Ok(Built { programs, root: copy, revision: Some(revision), notes, outside })
    }

    /// Its sources are then written after all of that output, so none of its own code passes for built.
    fn start_from_another(&self, slot: Slot) -> Result<()> {
        let folder = self.scratch.join(slot.name());
        let mut others = [slot.other().name(), "here"]
            .into_iter()
            .map(|name| self.scratch.join(name).join("target"));
        if let Some(other) =
            others.find(|it| it.exists()).filter(|_| !folder.join("target").exists())
        {
            tree::remove(&folder)?;
            let copy = tempfile::tempdir_in(&self.scratch)?;
            tree::copy_with_times(&other, copy.path())?;
            fs::create_dir(&folder)?;
            fs::rename(copy.keep(), folder.join("target"))?;
        }
        Ok(())
    }
}
