//! Builds one side: brings its copy and its target folder up to date, and has cargo compile it.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;

use super::cargo::{Cargo, Programs};
use super::copy::Original;
use super::helpers::Helpers;
use super::loans::Loans;
use super::{Built, Project, Slot, freshness, tree};

impl Project {
    /// `files` lie in `folder`, as they would in the root.
    pub(super) fn build(
        &self,
        slot: Slot,
        folder: &Path,
        files: Vec<PathBuf>,
        has_other_side: bool,
    ) -> Result<Built> {
        let helpers = Helpers::build(
            &self.scratch,
            &self.toolchain,
            self.options.builds_benches(),
        )?;
        let target_folder = self.prepare_target_folder(slot, &helpers)?;
        let sources = self.sources(slot);
        let workspace = self.workspace.workspace_root.strip_prefix(&self.root)?;
        let lock_in = |root: PathBuf| root.join(workspace).join("Cargo.lock");
        let locks = [
            self.root.clone(),
            self.sources(Slot::New),
            self.sources(Slot::Old),
        ];
        let original = Original {
            folder,
            files,
            root: &self.root,
            workspace,
            spare_lock: locks.into_iter().map(lock_in).find(|lock| lock.exists()),
            counts_allocators: self.options.builds_benches(),
        };
        let mut loans = self.loans.lock().expect("no holder panics");
        loans[slot as usize] = Loans::default();
        let outside = original.copy_to(&sources)?;
        loans[slot as usize] = self.ignored.lend_to(&sources)?;
        // A benchmark may keep its own files in `target/`.
        if let Ok(name) = self.workspace.target_directory.strip_prefix(&self.root) {
            tree::create_folder(&sources.join(name))?;
        }

        let cargo = Cargo {
            options: &self.options,
            toolchain: &self.toolchain,
            helpers: &helpers,
            root: &self.root,
            sources: &sources,
            manifest: sources.join(self.nearest_manifest()?),
            target_folder: &target_folder,
            is_barred: &|manifest| {
                has_other_side
                    && manifest.starts_with(&self.root)
                    && !manifest.starts_with(&self.scratch)
            },
        };
        let programs = self.with_fresh_generated_files(&cargo)?;
        let compiled =
            freshness::compiled_beside(programs.first(), &sources.join(workspace), &sources);
        let shared = compiled
            .iter()
            .filter(|file| self.ignored.is_shared(&sources, file));
        let mut compiled_and_ignored: Vec<PathBuf> = shared.cloned().collect();
        if self.files.iter().any(|name| name.ends_with("build.rs")) {
            compiled_and_ignored.extend(self.ignored.shared_objects(&sources).cloned());
        }
        Ok(Built {
            compiled_and_ignored,
            root: sources.clone(),
            revision: None,
            notes: Vec::new(),
            programs,
            outside,
            compiled,
        })
    }

    /// Builds. A build script may write into the sources, and copying them again undoes that. So
    /// the scripts run again unless the last build wrote nothing there, given the same ignored files.
    fn with_fresh_generated_files(&self, cargo: &Cargo) -> Result<Programs> {
        let record = cargo.target_folder.join("built-with-ignored-files");
        let digest = self.ignored.digest().to_string();
        let is_script = |name: &&PathBuf| name.ends_with("build.rs");
        let files = tree::files(cargo.sources)?;
        if fs::read_to_string(&record).ok().as_ref() != Some(&digest) {
            for script in files
                .iter()
                .filter(is_script)
                .map(|name| cargo.sources.join(name))
            {
                if !script.is_symlink() {
                    File::options()
                        .append(true)
                        .open(script)?
                        .set_modified(SystemTime::now())?;
                }
            }
        }
        tree::remove(&record)?;
        let before = modification_times(cargo.sources)?;
        let programs = cargo.build()?;
        if modification_times(cargo.sources)?.is_subset(&before) {
            tree::write(&record, digest.as_bytes())?;
        }
        Ok(programs)
    }

    /// cargo does not know what our compiler wrapper adds, so another version's output is discarded.
    /// A new folder starts as a copy of the other slot's. Its sources are then written after all of
    /// that output, so none of its own code passes for built.
    fn prepare_target_folder(&self, slot: Slot, helpers: &Helpers) -> Result<PathBuf> {
        let folder = self.target_folder(slot);
        if tree::renew(&folder, &helpers.version)? {
            tree::remove(&self.sources(slot))?;
            let other = self.target_folder(slot.other());
            let aside = tempfile::tempdir_in(&self.scratch)?;
            if !tree::renew(&other, &helpers.version)? {
                tree::copy_with_times(&other, aside.path())?;
            }
            tree::stamp(aside.path(), &helpers.version)?;
            tree::create_folder(&self.scratch.join(slot.name()))?;
            fs::rename(aside.keep(), &folder)?;
        }
        Ok(folder)
    }
}

/// Each file below `folder` with its time, but for those that cargo and patternbench write.
fn modification_times(folder: &Path) -> Result<BTreeSet<(PathBuf, SystemTime)>> {
    let mut times = BTreeSet::new();
    for name in tree::files(folder)?
        .into_iter()
        .filter(|name| !name.ends_with("Cargo.lock"))
    {
        let modified = folder.join(&name).symlink_metadata()?.modified()?;
        times.insert((name, modified));
    }
    Ok(times)
}
