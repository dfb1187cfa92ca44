//! Builds a git ref and the working tree, each from a copy of its own sources.
//!
//! ```text
//! target/patternbench-gate/
//!   new/sources  new/target     the working tree, uncommitted edits included
//!   old/sources  old/target     the ref
//! ```
//!
//! The sides never share a target folder: cargo would take one's output for the other's. Both
//! are kept, and only changed files are rewritten, so a second use rebuilds only what changed.

mod cargo;
pub mod freshness;
mod git;
mod tree;

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub use cargo::BuildOptions;
pub use git::Repository;

use crate::results::Revision;
use cargo::Workspace;

pub struct Sides<'a> {
    repository: &'a Repository,
    workspace: Workspace,
    scratch: PathBuf,
    _lock: File,
}

/// A built program.
pub struct Built {
    pub program: PathBuf,
    pub revision: Revision,
}

impl<'a> Sides<'a> {
    pub fn open(repository: &'a Repository, options: &BuildOptions) -> Result<Self> {
        let workspace = Workspace::here(options)?;
        let scratch = workspace.target_folder.join("patternbench-gate");
        fs::create_dir_all(&scratch)
            .with_context(|| format!("cannot create {}", scratch.display()))?;
        let lock = File::create(scratch.join("lock"))?;
        lock.lock()?;
        Ok(Self { repository, workspace, scratch, _lock: lock })
    }

    /// The cargo command that starts the gated program, up to its own arguments.
    pub fn run_command(&self) -> Vec<String> {
        self.workspace.run_command()
    }

    pub fn build_working_tree(&self) -> Result<Built> {
        let root = &self.repository.root;
        let mut files = self.repository.working_files()?;
        files.retain(|file| !root.join(file).starts_with(&self.workspace.target_folder));
        let revision = self.repository.working_revision()?;
        let program = self.build("new", root, files).context("cannot build the working tree")?;
        Ok(Built { program, revision })
    }

    /// Call this second: on first use it starts from the working tree's built dependencies.
    pub fn build_commit(&self, commit: &str) -> Result<Built> {
        let old = self.scratch.join("old");
        let unpacked = tempfile::tempdir_in(&self.scratch)?;
        if !old.join("target").exists() {
            // Its sources are then written after all of this output, so none passes for fresh.
            tree::remove(&old)?;
            let copy = unpacked.path().join("target");
            tree::copy_with_times(&self.scratch.join("new/target"), &copy)?;
            fs::create_dir(&old)?;
            fs::rename(copy, old.join("target"))?;
        }
        self.repository.unpack(commit, unpacked.path())?;
        let program = self.build("old", unpacked.path(), tree::files(unpacked.path())?)?;
        Ok(Built { program, revision: Revision { commit: commit.into(), dirty: false } })
    }

    /// The source files that differ between the sides, once both are built. `program` is the
    /// working tree's, whose list of sources also names what it embeds.
    pub fn edited_files(&self, program: &Path) -> Result<Vec<PathBuf>> {
        let [old, new] = ["old", "new"].map(|side| self.scratch.join(side).join("sources"));
        let built_from = freshness::sources(program).unwrap_or_default();
        let embedded: Vec<PathBuf> =
            built_from.iter().filter_map(|it| dunce::canonicalize(it).ok()).collect();
        let is_source = |file: &PathBuf| {
            file.extension().is_some_and(|ending| ending == "rs")
                || file.ends_with("Cargo.toml")
                || file.ends_with("Cargo.lock")
                || dunce::canonicalize(new.join(file))
                    .is_ok_and(|file| embedded.iter().any(|it| file.starts_with(it)))
        };
        let mut files = [tree::files(&old)?, tree::files(&new)?].concat();
        files.sort();
        files.dedup();
        files.retain(|file| {
            is_source(file) && fs::read(old.join(file)).ok() != fs::read(new.join(file)).ok()
        });
        Ok(files)
    }

    /// The dependencies that lie outside the repository, so that both sides get them as they are now.
    pub fn shared_dependencies(&self) -> Vec<String> {
        self.workspace.dependencies_outside(&self.repository.root)
    }

    fn build(&self, side: &str, from: &Path, files: Vec<PathBuf>) -> Result<PathBuf> {
        let (folder, root) = (self.scratch.join(side), &self.repository.root);
        let copy = tree::place(&folder.join("sources"), root, &self.workspace.neighbours(root))?;
        let workspace = self
            .workspace
            .root
            .strip_prefix(root)
            .context("the workspace is outside the repository")?;
        let mut sources: Vec<(PathBuf, PathBuf)> =
            files.into_iter().map(|file| (from.join(&file), file)).collect();
        // Where git does not hold the lock file, both sides still get the same dependencies.
        let lock = workspace.join("Cargo.lock");
        if root.join(&lock).exists() && sources.iter().all(|(_, file)| *file != lock) {
            sources.push((root.join(&lock), lock));
        }
        tree::mirror(&sources, &copy)?;
        self.workspace.build(&copy.join(workspace), &folder.join("target"))
    }
}
