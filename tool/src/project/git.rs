//! Reads a repository. Nothing here writes to its tree, index, stash or refs.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use crate::results::Revision;
use crate::text::command;

pub struct Repository {
    pub root: PathBuf,
}

fn git(folder: &Path) -> Command {
    let mut git = Command::new("git");
    git.current_dir(folder).arg("--no-optional-locks");
    git
}

fn output(git: &mut Command) -> Result<String> {
    Ok(String::from_utf8(bytes(git)?)?)
}

fn bytes(git: &mut Command) -> Result<Vec<u8>> {
    let output = git.output().context("cannot start git")?;
    ensure!(
        output.status.success(),
        "git says: {}",
        String::from_utf8_lossy(&output.stderr).trim()
    );
    Ok(output.stdout)
}

impl Repository {
    /// The one that the current folder is in.
    pub fn here() -> Result<Self> {
        let root = output(git(Path::new(".")).args(["rev-parse", "--show-toplevel"]));
        let root = root.context("--against needs a git repository")?;
        Ok(Self { root: dunce::canonicalize(root.trim_end_matches(['\r', '\n']))? })
    }

    fn ask(&self, arguments: &[&str]) -> Result<String> {
        output(git(&self.root).args(arguments))
    }

    /// The commit that `reference` names. There is no fallback: another base is another answer.
    pub fn commit(&self, reference: &str) -> Result<String> {
        if let Ok(commit) = self.ask(&[
            "rev-parse",
            "--verify",
            "--end-of-options",
            &format!("{reference}^{{commit}}"),
        ]) {
            return Ok(commit.trim().into());
        }
        let is_shallow = self.ask(&["rev-parse", "--is-shallow-repository"])?.trim() == "true";
        let name = reference.split(['~', '^']).next().unwrap_or(reference);
        let is_local =
            name == "HEAD" || name.len() >= 7 && name.chars().all(|c| c.is_ascii_hexdigit());
        let refspec = match name.strip_prefix("origin/") {
            Some(branch) => Some(format!("{branch}:refs/remotes/{name}")),
            None => (!is_local).then(|| format!("{name}:{name}")),
        };
        let fetch = ["git", "fetch"]
            .into_iter()
            .chain(is_shallow.then_some("--unshallow"))
            .chain(["origin"]);
        let clone = if is_shallow { "shallow clone" } else { "repository" };
        bail!(
            "this {clone} has no commit `{reference}`. Fetch it with: {}",
            command(fetch.map(String::from).chain(refspec))
        )
    }

    /// The bytes that a file of the working tree had at `commit`, if it was there.
    pub fn file_at(&self, commit: &str, file: &Path) -> Option<Vec<u8>> {
        let folder =
            file.ancestors().skip(1).find(|folder| folder.is_dir()).unwrap_or(Path::new("."));
        let rest = file.strip_prefix(folder).unwrap_or(file);
        let whole = dunce::canonicalize(folder).ok()?.join(rest);
        let name = whole.strip_prefix(&self.root).ok()?.to_str()?.replace('\\', "/");
        bytes(git(&self.root).args(["show", "--end-of-options", &format!("{commit}:{name}")])).ok()
    }

    pub fn working_revision(&self) -> Result<Revision> {
        Ok(Revision {
            commit: self.commit("HEAD")?,
            dirty: !self.ask(&["status", "--porcelain"])?.is_empty(),
        })
    }

    /// Every file that is tracked or could be, from the root, those of submodules included.
    pub fn working_files(&self) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for name in self
            .ask(&["ls-files", "-z", "--cached", "--others", "--exclude-standard"])?
            .split_terminator('\0')
        {
            let path = self.root.join(name);
            match path.symlink_metadata() {
                Ok(found) if !found.is_dir() => files.push(name.into()),
                Ok(_) if path.join(".git").exists() => {
                    files.extend(
                        Self { root: path }
                            .working_files()?
                            .iter()
                            .map(|file| Path::new(name).join(file)),
                    );
                }
                // Deleted, or a submodule that is not checked out.
                _ => {}
            }
        }
        Ok(files)
    }

    /// Writes the files of `commit` into `folder`, through an index of its own.
    pub fn unpack(&self, commit: &str, folder: &Path) -> Result<()> {
        let index = tempfile::tempdir()?;
        let prefix = format!("--prefix={}/", folder.display());
        for arguments in [&["read-tree", commit][..], &["checkout-index", "--all", &prefix]] {
            output(
                git(&self.root).env("GIT_INDEX_FILE", index.path().join("index")).args(arguments),
            )?;
        }
        for entry in self.ask(&["ls-tree", "-r", "-z", commit])?.split_terminator('\0') {
            if let Some((commit, name)) =
                entry.strip_prefix("160000 commit ").and_then(|rest| rest.split_once('\t'))
                && self.root.join(name).join(".git").exists()
            {
                let submodule = Self { root: self.root.join(name) };
                submodule
                    .unpack(commit, &folder.join(name))
                    .with_context(|| format!("in the submodule {name}"))?;
            }
        }
        Ok(())
    }
}
