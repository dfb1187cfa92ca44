//! Reads a repository. Nothing here writes to its tree, index, stash or refs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use patternbench_results::Revision;
use patternbench_text::command;

pub struct Repository {
    pub root: PathBuf,
}

/// The commit that a change is compared with.
pub struct Base {
    pub commit: String,
    /// It is the very commit that the ref names, and not an earlier merge base.
    pub is_tip: bool,
}

fn git(folder: &Path) -> Command {
    let mut git = Command::new("git");
    git.current_dir(folder).arg("--no-optional-locks");
    // A hook sets these for its own repository, and they would mislead git in a submodule.
    for name in [
        "GIT_INDEX_FILE",
        "GIT_DIR",
        "GIT_WORK_TREE",
        "GIT_PREFIX",
        "GIT_COMMON_DIR",
    ] {
        git.env_remove(name);
    }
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
        let root = root.context("this needs a git repository")?;
        Ok(Self {
            root: dunce::canonicalize(root.trim_end_matches(['\r', '\n']))?,
        })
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
        let is_shallow = self.is_shallow()?;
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
        let clone = if is_shallow {
            "shallow clone"
        } else {
            "repository"
        };
        bail!(
            "this {clone} has no commit `{reference}`. Fetch it with: {}",
            command(fetch.map(String::from).chain(refspec))
        )
    }

    /// The commit at which the working tree left `reference`. What `reference` has gained since is
    /// no part of the change.
    pub fn base(&self, reference: &str) -> Result<Base> {
        let tip = self.commit(reference)?;
        // During a merge, the working tree has both parents' changes.
        let merging = self
            .ask(&["rev-parse", "--quiet", "--verify", "MERGE_HEAD"])
            .ok();
        let mut question = vec!["merge-base", &tip, "HEAD"];
        question.extend(merging.as_deref().map(str::trim));
        match self.ask(&question) {
            Ok(commit) => Ok(Base {
                is_tip: commit.trim() == tip,
                commit: commit.trim().into(),
            }),
            Err(_) if self.is_shallow()? => bail!(
                "this shallow clone lacks the commit at which HEAD left `{reference}`. Fetch it with: git fetch --unshallow origin"
            ),
            Err(_) => bail!("HEAD and `{reference}` have no commit in common"),
        }
    }

    fn is_shallow(&self) -> Result<bool> {
        Ok(self.ask(&["rev-parse", "--is-shallow-repository"])?.trim() == "true")
    }

    /// The bytes that a file of the working tree had at `commit`, if it was there.
    pub fn file_at(&self, commit: &str, file: &Path) -> Option<Vec<u8>> {
        let folder = file
            .ancestors()
            .skip(1)
            .find(|folder| folder.is_dir())
            .unwrap_or(Path::new("."));
        let rest = file.strip_prefix(folder).unwrap_or(file);
        let whole = dunce::canonicalize(folder).ok()?.join(rest);
        let name = whole
            .strip_prefix(&self.root)
            .ok()?
            .to_str()?
            .replace('\\', "/");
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
            .ask(&[
                "ls-files",
                "-z",
                "--cached",
                "--others",
                "--exclude-standard",
            ])?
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

    /// The files and whole folders that git ignores, from the root, those of submodules included.
    pub fn ignored_paths(&self) -> Result<Vec<PathBuf>> {
        let question = [
            "ls-files",
            "-z",
            "--others",
            "--ignored",
            "--exclude-standard",
            "--directory",
        ];
        // A name that is not Unicode is then not found, and is passed over.
        let names = bytes(git(&self.root).args(question))?;
        let mut paths: Vec<PathBuf> = String::from_utf8_lossy(&names)
            .split_terminator('\0')
            .map(|name| name.trim_end_matches('/').into())
            .collect();
        for entry in self
            .ask(&["ls-files", "-z", "--stage"])?
            .split_terminator('\0')
        {
            let Some((mode, name)) = entry.split_once('\t') else {
                continue;
            };
            let submodule = Self {
                root: self.root.join(name),
            };
            if mode.starts_with("160000") && submodule.root.join(".git").exists() {
                paths.extend(
                    submodule
                        .ignored_paths()?
                        .iter()
                        .map(|path| Path::new(name).join(path)),
                );
            }
        }
        // git may list both a folder and what is in it.
        paths.sort();
        paths.dedup_by(|later, earlier| later.starts_with(earlier));
        Ok(paths)
    }

    /// `from`, and the commits after it on the way to `to`, each with its subject.
    pub fn line_of(&self, from: &str, to: &str) -> Result<Vec<(String, String)>> {
        let (from, to) = (self.commit(from)?, self.commit(to)?);
        ensure!(
            self.ask(&["merge-base", "--is-ancestor", &from, &to])
                .is_ok(),
            "the range must go from a commit to one of its descendants"
        );
        let log = |more: &[&str]| {
            self.ask(
                &[
                    &[
                        "log",
                        "--no-show-signature",
                        "--first-parent",
                        "--reverse",
                        "--format=%H %s",
                    ],
                    more,
                    &["--"],
                ]
                .concat(),
            )
        };
        let lines = log(&["-1", &from])? + &log(&[&format!("{from}..{to}")])?;
        Ok(lines
            .lines()
            .filter_map(|line| line.split_once(' '))
            .map(|(commit, subject)| (commit.into(), subject.into()))
            .collect())
    }

    /// Writes the files of `commit` into `folder`, through an index of its own. Nothing is
    /// downloaded. Returns a sentence for each file that could not be had as it was.
    pub fn unpack(&self, commit: &str, folder: &Path) -> Result<Vec<String>> {
        let index = tempfile::tempdir_in(folder.parent().unwrap_or(folder))?;
        let prefix = format!("--prefix={}/", folder.display());
        let no_lfs = [
            "filter.lfs.smudge=",
            "filter.lfs.process=",
            "filter.lfs.required=false",
        ]
        .map(|it| ["-c", it])
        .concat();
        for arguments in [
            &["read-tree", commit][..],
            &["checkout-index", "--all", &prefix],
        ] {
            output(
                git(&self.root)
                    .env("GIT_INDEX_FILE", index.path().join("index"))
                    .args(&no_lfs)
                    .args(arguments),
            )?;
        }
        let (mut notes, store) = (
            Vec::new(),
            self.root
                .join(self.ask(&["rev-parse", "--git-common-dir"])?.trim())
                .join("lfs/objects"),
        );
        for (entry, name) in self
            .ask(&["ls-tree", "-r", "-z", commit])?
            .split_terminator('\0')
            .filter_map(|it| it.split_once('\t'))
        {
            let (here, copy) = (self.root.join(name), folder.join(name));
            match entry.strip_prefix("160000 commit ") {
                Some(commit) if here.join(".git").exists() => {
                    let (submodule, fetch) = (Self { root: here }, ["git", "-C", name, "fetch", "origin", commit].map(String::from));
                    ensure!(submodule.commit(commit).is_ok(), "the submodule {name} lacks the commit that this side needs. Fetch it with: {}", command(fetch));
                    notes.extend(submodule.unpack(commit, &copy).with_context(|| format!("in the submodule {name}"))?);
                }
                Some(_) => {}
                None => notes.extend(fill_from_lfs(&copy, &here, &store)?.then(|| {
                    format!("The old contents of {name} are not in the local LFS store, so it is taken as it is now.")
                })),
            }
        }
        Ok(notes)
    }
}

/// If `copy` is an LFS pointer, puts the file in its place. Says whether that had to be today's.
fn fill_from_lfs(copy: &Path, today: &Path, store: &Path) -> Result<bool> {
    let is_small = |path: &Path| {
        path.symlink_metadata()
            .is_ok_and(|it| it.is_file() && it.len() < 1024)
    };
    let oid = |path: &Path| {
        let text = is_small(path).then(|| fs::read_to_string(path).ok())??;
        let (_, rest) = text
            .strip_prefix("version https://git-lfs")?
            .split_once("oid sha256:")?;
        rest.get(..64)
            .filter(|oid| oid.bytes().all(|it| it.is_ascii_hexdigit()))
            .map(String::from)
    };
    // Where the working tree has only a pointer too, nothing can be reading the file.
    let Some(wanted) = oid(copy).filter(|_| oid(today).is_none()) else {
        return Ok(false);
    };
    let stored = store.join(&wanted[..2]).join(&wanted[2..4]).join(&wanted);
    let source = [&*stored, today].into_iter().find(|it| it.is_file());
    source.map(|source| fs::copy(source, copy)).transpose()?;
    Ok(source == Some(today))
}
