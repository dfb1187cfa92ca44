//! The folder that a command writes to.
//!
//! It is reserved before anything is measured, so that a folder which cannot be used costs no time.
//! The files are moved into it only once all of them are written.

mod manifest;
mod purpose;

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use patternbench_measure::interrupt;
use patternbench_report::Contents;
use patternbench_text::UserError;
pub use purpose::Purpose;

use crate::terminal::print_note;

/// Holds a file that is locked for as long as a command has the folder.
const LOCK_FOLDER: &str = ".patternbench-claim";

const CHOOSE_ANOTHER: &str = "choose another --out";
const MOVE_OR_CHOOSE_ANOTHER: &str = "move it, or choose another --out";

pub struct OutputFolder {
    path: PathBuf,
    /// Folders made for this run, innermost first. They go again if nothing is published.
    created: Vec<PathBuf>,
    may_replace: bool,
    /// Whether git is told to ignore it.
    is_ignored: bool,
    /// The locked file that keeps other commands out.
    lock: Option<File>,
}

impl OutputFolder {
    /// Reserves `out`, or without it a new folder under `reports/`. With `force`, earlier files may be replaced.
    pub fn reserve(out: Option<&Path>, force: bool, purpose: Purpose) -> Result<Self> {
        let (path, created) = match out {
            Some(path) => (path.to_owned(), create(path)?),
            None => {
                let created = create_dated()?;
                (created[0].clone(), created)
            }
        };
        let is_ignored = out.is_none() && !purpose.is_worth_committing();
        let mut folder = Self {
            path,
            created,
            may_replace: force,
            is_ignored,
            lock: None,
        };
        let shown = folder.path.display();
        let lock = open_lock_file(&folder.path.join(LOCK_FOLDER))
            .with_context(|| format!("cannot write to {shown}"))?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            bail!(UserError::new(
                format!("another run is writing to {shown}"),
                CHOOSE_ANOTHER
            ));
        }
        folder.lock = Some(lock);
        let prefixes = purpose.name_prefixes();
        folder.ensure_free(|name| prefixes.iter().any(|prefix| name.starts_with(prefix)))?;
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether publishing here would replace or remove `file`.
    pub fn would_replace(&self, file: &Path) -> bool {
        let file = file.canonicalize().ok();
        manifest::read(&self.path)
            .iter()
            .any(|earlier| self.path.join(&earlier.name).canonicalize().ok() == file)
    }

    /// Fails if the user has a file of their own here with this name.
    pub fn ensure_may_write(&self, name: &str) -> Result<()> {
        let was_written = manifest::read(&self.path)
            .iter()
            .any(|file| file.name == name);
        ensure!(
            was_written || !self.path.join(name).exists(),
            "{} holds a {name} of your own, which is never replaced",
            self.path.display()
        );
        Ok(())
    }

    /// Writes everything aside, then moves it into place: a full disk leaves the folder as it was.
    pub fn publish(&self, mut contents: Contents) -> Result<()> {
        interrupt::check()?;
        if let Some(why) = &contents.no_font {
            print_note(&format!(
                "note: some charts are written as SVG only, since {why}"
            ));
        }
        if self.is_ignored {
            contents.add(".gitignore", "*\n");
        }
        let names: Vec<String> = contents
            .files
            .iter()
            .map(|file| file.name.clone())
            .collect();
        // The folder may have changed during the measuring.
        let earlier = self.ensure_free(|name| names.iter().any(|written| written == name))?;
        contents.add(manifest::NAME, manifest::text(&contents.files));
        let staging = self.staging()?;
        let stale: Vec<&String> = earlier
            .iter()
            .filter(|name| !names.contains(name))
            .collect();
        self.write(&contents, staging.path(), &stale)
            .with_context(|| format!("cannot write to {}", self.path.display()))
    }

    fn write(&self, contents: &Contents, staging: &Path, stale: &[&String]) -> Result<()> {
        for (index, file) in contents.files.iter().enumerate() {
            fs::write(staging.join(index.to_string()), &file.bytes)?;
        }
        for file in &contents.files {
            fs::create_dir_all(self.path.join(&file.name).parent().context("no parent")?)?;
        }
        for (index, file) in contents.files.iter().enumerate() {
            fs::rename(staging.join(index.to_string()), self.path.join(&file.name))?;
        }
        for name in stale {
            fs::remove_file(self.path.join(name))?;
        }
        Ok(())
    }

    /// Fails unless the files that will be written can be, with nothing lost. Returns the earlier
    /// files, which they replace.
    fn ensure_free(&self, will_write: impl Fn(&str) -> bool) -> Result<Vec<String>> {
        let shown = self.path.display();
        let present = self.present_files();
        ensure!(
            self.may_replace || present.iter().all(|name| name == LOCK_FOLDER),
            UserError::new(
                format!("{shown} already holds files"),
                "choose another --out, or add --force to replace the run in it"
            )
        );
        ensure!(
            !self.path.join("charts").is_file(),
            UserError::new(
                format!("{shown} holds a file named charts"),
                MOVE_OR_CHOOSE_ANOTHER
            )
        );

        let earlier = manifest::read(&self.path);
        let was_written = |name: &str| earlier.iter().any(|file| file.name == name);
        if !earlier.is_empty() {
            let purpose = Purpose::of_earlier_files(was_written);
            let cause = format!("{shown} holds {}", purpose.description());
            ensure!(
                will_write(purpose.telltale_files()[0]),
                UserError::new(cause, CHOOSE_ANOTHER)
            );
        }
        if let Some(file) = earlier.iter().find(|file| file.is_edited) {
            let cause = format!(
                "{} in {shown} has been edited, and --force would lose that",
                file.name
            );
            bail!(UserError::new(cause, MOVE_OR_CHOOSE_ANOTHER));
        }
        if let Some(name) = present
            .iter()
            .find(|name| will_write(name) && !was_written(name))
        {
            let cause = format!(
                "{shown} holds a {name} that no run wrote there, \
                 and --force replaces only a run's own files"
            );
            bail!(UserError::new(cause, MOVE_OR_CHOOSE_ANOTHER));
        }
        Ok(earlier.into_iter().map(|file| file.name).collect())
    }

    /// The names of what the folder and its `charts/` hold.
    fn present_files(&self) -> Vec<String> {
        let mut names = Vec::new();
        for folder in ["", "charts/"] {
            let Ok(entries) = fs::read_dir(self.path.join(folder)) else {
                continue;
            };
            names.extend(
                entries
                    .flatten()
                    .map(|entry| format!("{folder}{}", entry.file_name().to_string_lossy())),
            );
        }
        names
    }

    /// Saves measurements that could not be published, and returns `error` with where they are.
    pub fn rescue(error: anyhow::Error, files: &[(&str, String)]) -> anyhow::Error {
        for parent in [PathBuf::from("."), std::env::temp_dir()] {
            if let Ok(folder) = save_in_a_new_folder(&parent, files) {
                return anyhow::anyhow!(
                    "{error:#}. The measurements are saved in {}",
                    folder.display()
                );
            }
        }
        error
    }

    fn staging(&self) -> Result<tempfile::TempDir> {
        let staging = tempfile::Builder::new()
            .prefix(".writing-")
            .tempdir_in(&self.path);
        staging.with_context(|| format!("cannot write to {}", self.path.display()))
    }
}

/// Opens the file to lock. git must not see it, or a clean checkout would count as edited.
fn open_lock_file(folder: &Path) -> std::io::Result<File> {
    fs::create_dir_all(folder)?;
    fs::write(folder.join(".gitignore"), "*")?;
    File::create(folder.join("lock"))
}

fn save_in_a_new_folder(parent: &Path, files: &[(&str, String)]) -> Result<PathBuf> {
    let folder = tempfile::Builder::new()
        .prefix("patternbench-saved-")
        .tempdir_in(parent)?;
    for (name, text) in files {
        fs::write(folder.path().join(name), text)?;
    }
    Ok(folder.keep())
}

/// Creates `reports/<date-time>`. It returns the folders that it made, that one first.
fn create_dated() -> Result<Vec<PathBuf>> {
    let mut created = create(Path::new("reports"))?;
    let now = chrono::Utc::now().format("%Y-%m-%d-%H%M%S").to_string();
    let mut path = Path::new("reports").join(&now);
    let mut attempt = 1;
    while let Err(error) = fs::create_dir(&path) {
        ensure!(
            error.kind() == ErrorKind::AlreadyExists,
            "cannot create {}: {error}",
            path.display()
        );
        attempt += 1;
        path.set_file_name(format!("{now}-{attempt}"));
    }
    created.insert(0, path);
    Ok(created)
}

/// Creates `path`. It returns the folders that were missing, innermost first.
fn create(path: &Path) -> Result<Vec<PathBuf>> {
    let missing = path
        .ancestors()
        .take_while(|folder| !folder.exists())
        .map(PathBuf::from)
        .collect();
    fs::create_dir_all(path).with_context(|| format!("cannot create {}", path.display()))?;
    Ok(missing)
}

impl Drop for OutputFolder {
    fn drop(&mut self) {
        if self.lock.take().is_some() {
            // One that stays behind is not locked, and so is in nobody's way.
            let _ = fs::remove_dir_all(self.path.join(LOCK_FOLDER));
        }
        for folder in &self.created {
            // This fails on a folder that has files, which is then meant to stay.
            let _ = fs::remove_dir(folder);
        }
    }
}
