//! A run's folder: claimed before measuring, and filled only once every file is written.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::chart::{Drawing, NoFont};
use super::manifest;
use crate::results::CaseId;
use crate::text::slug;

/// Holds a file that is locked for as long as a command has the folder.
const CLAIM: &str = ".patternbench-claim";

/// Files by their path inside the folder.
#[derive(Default)]
pub struct Contents {
    pub files: Vec<(String, Vec<u8>)>,
    /// Why some PNG is not among them.
    pub no_font: Option<NoFont>,
}

impl Contents {
    pub fn add(&mut self, name: &str, bytes: impl Into<Vec<u8>>) {
        self.files.push((name.to_owned(), bytes.into()));
    }

    /// `name` is without its ending.
    pub fn add_chart(&mut self, name: &str, Drawing { svg, png }: Drawing) {
        self.add(&format!("{name}.svg"), svg);
        match png {
            Ok(png) => self.add(&format!("{name}.png"), png),
            Err(why) => self.no_font = Some(why),
        }
    }
}

/// What a folder is claimed for.
#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    Report(&'a [CaseId]),
    Gate,
    History,
    Profile,
    Paper,
}

impl Purpose<'_> {
    /// How the names of the files that it may write begin.
    fn names(self) -> Vec<String> {
        let ids = match self {
            Self::Report(ids) => ids,
            Self::Gate => {
                return [
                    "summary.md",
                    "junit.xml",
                    "before-after.",
                    "results.json",
                    "old-results.json",
                ]
                .map(String::from)
                .into();
            }
            Self::History => return ["history.", "charts/history-"].map(String::from).into(),
            Self::Paper => {
                return ["paper.html", "paper.md", "results.json", "charts/paper-"]
                    .map(String::from)
                    .into();
            }
            Self::Profile => return vec!["profile.txt".into(), "callgrind.out".into()],
        };
        let own = [
            "index.html",
            "report.md",
            "results.json",
            "results.csv",
            "charts/summary.",
            "charts/summary-",
            "charts/live-objects.",
        ];
        let mut charts: Vec<String> = ids
            .iter()
            .map(|id| format!("charts/{}-", chart_stem(&id.family, &id.workload)))
            .collect();
        charts.dedup();
        own.map(String::from).into_iter().chain(charts).collect()
    }
}

/// How the file names of a workload's charts begin. Benchmarks may have no group, or one whose
/// name has no letter that is safe in a file name.
pub fn chart_stem(family: &str, workload: &str) -> String {
    Some(slug(&format!("{family}/{workload}")))
        .filter(|it| !it.is_empty())
        .unwrap_or("benchmarks".into())
}

pub struct OutputFolder {
    path: PathBuf,
    /// Folders made for this run, innermost first. They go again if nothing is published.
    created: Vec<PathBuf>,
    replace: bool,
    /// Whether git is told to ignore it.
    is_ignored: bool,
    claim: Option<File>,
}

impl OutputFolder {
    /// Claims `out`, or without it a new folder under `reports/`. Whatever would stop the files
    /// from being written is found now, and not after the measuring.
    pub fn claim(out: Option<&Path>, force: bool, purpose: Purpose) -> Result<Self> {
        let mut folder = match out {
            Some(path) => Self {
                path: path.to_owned(),
                created: create(path)?,
                replace: force,
                is_ignored: false,
                claim: None,
            },
            None => Self::dated()?,
        };
        let shown = folder.path.display();
        let claim =
            stake(&folder.path.join(CLAIM)).with_context(|| format!("cannot write to {shown}"))?;
        if let Err(TryLockError::WouldBlock) = claim.try_lock() {
            bail!("another run is writing to {shown}; choose another --out");
        }
        folder.claim = Some(claim);
        // A report is the user's to keep. The rest must not turn up in their next commit.
        folder.is_ignored =
            out.is_none() && !matches!(purpose, Purpose::Report(_) | Purpose::Paper);
        let names = purpose.names();
        folder.ensure_free(|name| names.iter().any(|start| name.starts_with(start)))?;
        Ok(folder)
    }

    fn dated() -> Result<Self> {
        let mut created = create(Path::new("reports"))?;
        let now = chrono::Utc::now().format("%Y-%m-%d-%H%M%S").to_string();
        for attempt in 1.. {
            let name = if attempt == 1 { now.clone() } else { format!("{now}-{attempt}") };
            let path = Path::new("reports").join(name);
            match fs::create_dir(&path) {
                Ok(()) => {
                    created.insert(0, path.clone());
                    return Ok(Self {
                        path,
                        created,
                        replace: false,
                        is_ignored: false,
                        claim: None,
                    });
                }
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                Err(error) => bail!("cannot create {}: {error}", path.display()),
            }
        }
        unreachable!("the attempts have no end")
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether publishing here would replace or remove `file`.
    pub fn would_replace(&self, file: &Path) -> bool {
        let is_it =
            |name: &str| self.path.join(name).canonicalize().ok() == file.canonicalize().ok();
        manifest::read(&self.path).iter().any(|earlier| is_it(&earlier.name))
    }

    /// Writes everything aside, then moves it into place: a full disk leaves the folder as it was.
    pub fn publish(&self, mut contents: Contents) -> Result<()> {
        if self.is_ignored {
            contents.add(".gitignore", "*\n");
        }
        let names: Vec<String> = contents.files.iter().map(|(name, _)| name.clone()).collect();
        // The folder may have changed during the measuring.
        let earlier = self.ensure_free(|name| names.iter().any(|own| own == name))?;
        contents.add(manifest::NAME, manifest::text(&contents.files));
        let staging = self.staging()?;
        let write = || -> Result<()> {
            for (index, (name, bytes)) in contents.files.iter().enumerate() {
                fs::write(staging.path().join(index.to_string()), bytes)?;
                fs::create_dir_all(self.path.join(name).parent().context("no parent")?)?;
            }
            for (index, (name, _)) in contents.files.iter().enumerate() {
                fs::rename(staging.path().join(index.to_string()), self.path.join(name))?;
            }
            for stale in earlier.iter().filter(|name| !names.contains(name)) {
                fs::remove_file(self.path.join(stale))?;
            }
            Ok(())
        };
        write().with_context(|| format!("cannot write to {}", self.path.display()))
    }

    /// Fails unless the files that will be written can be, with nothing lost. Returns the earlier
    /// files, which they replace.
    fn ensure_free(&self, will_write: impl Fn(&str) -> bool) -> Result<Vec<String>> {
        let shown = self.path.display();
        let names_in = |folder: &str| {
            let entries = fs::read_dir(self.path.join(folder)).into_iter().flatten().flatten();
            entries
                .map(|entry| format!("{folder}{}", entry.file_name().to_string_lossy()))
                .collect::<Vec<_>>()
        };
        let present: Vec<String> = [names_in(""), names_in("charts/")].concat();
        ensure!(
            self.replace || present.iter().all(|name| name == CLAIM),
            "{shown} already holds files; choose another --out, or add --force to replace the run in it"
        );
        ensure!(
            !self.path.join("charts").is_file(),
            "{shown} holds a file named charts; move it, or choose another --out"
        );
        let earlier = manifest::read(&self.path);
        let was_written = |name: &str| earlier.iter().any(|file| file.name == name);
        let is_a_gates = was_written("summary.md") || was_written("junit.xml");
        let is_a_report = was_written("index.html")
            || was_written("results.csv")
            || !is_a_gates
                && !was_written("history.csv")
                && !was_written("callgrind.out")
                && !was_written("profile.txt")
                && !was_written("paper.html")
                && !earlier.is_empty();
        for (name, what) in
            [("history.csv", "a history"), ("profile.txt", "a profile"), ("paper.html", "a paper")]
        {
            ensure!(
                !was_written(name) || will_write(name),
                "{shown} holds {what}, which only another replaces; choose another --out"
            );
        }
        ensure!(
            !is_a_report || will_write("index.html"),
            "{shown} holds a report, which only another replaces; choose another --out"
        );
        ensure!(
            !is_a_gates || will_write("summary.md"),
            "{shown} holds a gate's output, which a report never replaces; choose another --out"
        );
        if let Some(file) = earlier.iter().find(|file| file.is_edited) {
            bail!(
                "{} in {shown} has been edited, and --force would lose that; move it, or choose another --out",
                file.name
            );
        }
        if let Some(name) = present.iter().find(|name| will_write(name) && !was_written(name)) {
            bail!(
                "{shown} holds a {name} that no run wrote there, and --force replaces only a \
                 run's own files; move it, or choose another --out"
            );
        }
        Ok(earlier.into_iter().map(|file| file.name).collect())
    }

    /// Saves measurements that could not be published, and returns `error` with where they are.
    pub fn rescue(error: anyhow::Error, files: &[(&str, String)]) -> anyhow::Error {
        let save = |parent: &PathBuf| -> Result<PathBuf> {
            let folder =
                tempfile::Builder::new().prefix("patternbench-saved-").tempdir_in(parent)?;
            files.iter().try_for_each(|(name, text)| fs::write(folder.path().join(name), text))?;
            Ok(folder.keep())
        };
        match [PathBuf::from("."), std::env::temp_dir()].iter().find_map(|parent| save(parent).ok())
        {
            Some(folder) => {
                anyhow::anyhow!("{error:#}. The measurements are saved in {}", folder.display())
            }
            None => error,
        }
    }

    fn staging(&self) -> Result<tempfile::TempDir> {
        let staging = tempfile::Builder::new().prefix(".writing-").tempdir_in(&self.path);
        staging.with_context(|| format!("cannot write to {}", self.path.display()))
    }
}

/// Opens the file to lock. git must not see it, or a clean checkout would count as edited.
fn stake(claim: &Path) -> std::io::Result<File> {
    fs::create_dir_all(claim)?;
    fs::write(claim.join(".gitignore"), "*")?;
    File::create(claim.join("lock"))
}

/// Creates `path`, and returns the folders that were missing.
fn create(path: &Path) -> Result<Vec<PathBuf>> {
    let missing =
        path.ancestors().take_while(|folder| !folder.exists()).map(PathBuf::from).collect();
    fs::create_dir_all(path).with_context(|| format!("cannot create {}", path.display()))?;
    Ok(missing)
}

impl Drop for OutputFolder {
    fn drop(&mut self) {
        if self.claim.take().is_some() {
            // One that stays behind is not locked, and so is in nobody's way.
            let _ = fs::remove_dir_all(self.path.join(CLAIM));
        }
        for folder in &self.created {
            // This removes only an empty folder, and failing on a full one is the point.
            let _ = fs::remove_dir(folder);
        }
    }
}
