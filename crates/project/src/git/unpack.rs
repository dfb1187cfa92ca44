//! Writes the files of a commit into a folder, with its submodules and its Git LFS files. Nothing
//! is downloaded, and the user's working tree and index are left alone.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use patternbench_text::command;

use super::{Repository, SUBMODULE_MODE, git_in, is_hexadecimal, stdout_text};

/// The settings that make git write an LFS pointer as it is, where it would download the file.
const WITHOUT_LFS: [&str; 3] = [
    "filter.lfs.smudge=",
    "filter.lfs.process=",
    "filter.lfs.required=false",
];

/// An LFS pointer file is always smaller than this.
const LFS_POINTER_LIMIT_BYTES: u64 = 1024;
const LFS_HASH_LENGTH: usize = 64;

/// Where the contents of an unpacked file have come from.
#[derive(PartialEq)]
enum Contents {
    Commit,
    /// The commit's version is in LFS and has not been downloaded.
    WorkingTree,
}

impl Repository {
    /// Writes the files of `commit` into `folder`. Returns a sentence for each file that could not
    /// be restored as it was.
    pub fn unpack(&self, commit: &str, folder: &Path) -> Result<Vec<String>> {
        self.check_out(commit, folder)?;
        let git_folder = self.git(&["rev-parse", "--git-common-dir"])?;
        let lfs_store = self.root.join(git_folder.trim()).join("lfs/objects");

        let mut notes = Vec::new();
        // An entry has the form `MODE TYPE OBJECT<tab>NAME`.
        let listing = self.git(&["ls-tree", "-r", "-z", commit])?;
        let submodule_prefix = format!("{SUBMODULE_MODE} commit ");
        for entry in listing.split_terminator('\0') {
            let Some((details, name)) = entry.split_once('\t') else {
                continue;
            };
            let unpacked = folder.join(name);
            if let Some(submodule_commit) = details.strip_prefix(&submodule_prefix) {
                notes.extend(self.unpack_submodule(name, submodule_commit, &unpacked)?);
                continue;
            }
            let contents = replace_lfs_pointer(&unpacked, &self.root.join(name), &lfs_store)?;
            if contents == Contents::WorkingTree {
                notes.push(format!(
                    "The old contents of {name} are not in the local LFS store, \
                     so it is taken as it is now."
                ));
            }
        }
        Ok(notes)
    }

    /// Has git write the commit's own files, through a temporary index.
    fn check_out(&self, commit: &str, folder: &Path) -> Result<()> {
        let index_folder = tempfile::tempdir_in(folder.parent().unwrap_or(folder))?;
        let git_with_temporary_index = |arguments: &[&str]| {
            let mut git = git_in(&self.root);
            git.env("GIT_INDEX_FILE", index_folder.path().join("index"));
            for setting in WITHOUT_LFS {
                git.args(["-c", setting]);
            }
            stdout_text(git.args(arguments))
        };
        let prefix = format!("--prefix={}/", folder.display());
        git_with_temporary_index(&["read-tree", commit])?;
        git_with_temporary_index(&["checkout-index", "--all", &prefix])?;
        Ok(())
    }

    /// A submodule that the user has not checked out is left empty.
    fn unpack_submodule(&self, name: &str, commit: &str, folder: &Path) -> Result<Vec<String>> {
        let Some(submodule) = self.checked_out_submodule(name) else {
            return Ok(Vec::new());
        };
        let fetch = ["git", "-C", name, "fetch", "origin", commit].map(String::from);
        ensure!(
            submodule.commit(commit).is_ok(),
            "the submodule {name} lacks the commit that this side needs. Fetch it with: {}",
            command(fetch)
        );
        submodule
            .unpack(commit, folder)
            .with_context(|| format!("in the submodule {name}"))
    }
}

/// If `unpacked` is an LFS pointer, replaces it with the file from the local LFS store, or failing
/// that with the working tree's version.
fn replace_lfs_pointer(unpacked: &Path, working_file: &Path, lfs_store: &Path) -> Result<Contents> {
    let Some(hash) = lfs_pointer_hash(unpacked) else {
        return Ok(Contents::Commit);
    };
    // Where the working tree has only a pointer too, nothing can be reading the file.
    if lfs_pointer_hash(working_file).is_some() {
        return Ok(Contents::Commit);
    }
    let stored = lfs_store.join(&hash[..2]).join(&hash[2..4]).join(&hash);
    if stored.is_file() {
        fs::copy(stored, unpacked)?;
    } else if working_file.is_file() {
        fs::copy(working_file, unpacked)?;
        return Ok(Contents::WorkingTree);
    }
    Ok(Contents::Commit)
}

/// The hash of the contents that `file` stands for, if it is an LFS pointer.
fn lfs_pointer_hash(file: &Path) -> Option<String> {
    let metadata = file.symlink_metadata().ok()?;
    if !metadata.is_file() || metadata.len() >= LFS_POINTER_LIMIT_BYTES {
        return None;
    }
    let text = fs::read_to_string(file).ok()?;
    let fields = text.strip_prefix("version https://git-lfs")?;
    let (_, after_label) = fields.split_once("oid sha256:")?;
    let hash = after_label.get(..LFS_HASH_LENGTH)?;
    is_hexadecimal(hash).then(|| hash.to_owned())
}
