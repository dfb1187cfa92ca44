//! A run's folder: claimed before measuring, and filled only once every file is written.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

/// Lists the files that a run wrote, so that `--force` removes those and no others.
const MANIFEST: &str = ".patternbench-files";

/// Files by their path inside the folder.
#[derive(Default)]
pub struct Contents(pub Vec<(String, Vec<u8>)>);

impl Contents {
    pub fn add(&mut self, name: &str, bytes: impl Into<Vec<u8>>) {
        self.0.push((name.to_owned(), bytes.into()));
    }
}

pub struct OutputFolder {
    path: PathBuf,
    /// Folders made for this run, innermost first. They go again if nothing is published.
    created: Vec<PathBuf>,
    replace: bool,
}

impl OutputFolder {
    /// The names that reports and gates take, which must be free or an earlier run's.
    const RESERVED: [&str; 6] =
        ["index.html", "report.md", "results.json", "results.csv", "summary.md", "junit.xml"];

    /// Claims `out`, or without it a new folder under `reports/`.
    pub fn claim(out: Option<&Path>, force: bool) -> Result<Self> {
        let Some(path) = out else { return Self::dated() };
        let created = create(path)?;
        let folder = Self { path: path.to_owned(), created, replace: force };
        folder.ensure_free(Self::RESERVED)?;
        // Finds an unwritable folder now, not after the measuring.
        folder.staging()?;
        Ok(folder)
    }

    fn dated() -> Result<Self> {
        let mut created = create(Path::new("reports"))?;
        let now = jiff::Timestamp::now().strftime("%Y-%m-%d-%H%M%S").to_string();
        for attempt in 1.. {
            let name = if attempt == 1 { now.clone() } else { format!("{now}-{attempt}") };
            let path = Path::new("reports").join(name);
            match fs::create_dir(&path) {
                Ok(()) => {
                    created.insert(0, path.clone());
                    return Ok(Self { path, created, replace: false });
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
            |name: &String| self.path.join(name).canonicalize().ok() == file.canonicalize().ok();
        self.earlier_files().iter().any(is_it)
    }

    /// If a report is here, adds its files to `contents`, so that publishing leaves it whole.
    pub fn keep_report(&self, contents: &mut Contents) -> Result<()> {
        let mut earlier = self.earlier_files();
        if earlier.iter().any(|name| name == "index.html") {
            earlier.retain(|name| contents.0.iter().all(|(new, _)| new != name));
            for name in earlier {
                contents.add(&name, fs::read(self.path.join(&name))?);
            }
        }
        Ok(())
    }

    /// Writes everything aside, then moves it into place: a full disk leaves the folder as it was.
    pub fn publish(&self, mut contents: Contents) -> Result<()> {
        let names: Vec<String> = contents.0.iter().map(|(name, _)| name.clone()).collect();
        // Another run may have taken the folder while this one measured.
        self.ensure_free(names.iter().map(String::as_str))?;
        let earlier = self.earlier_files();
        contents.add(MANIFEST, names.join("\n"));
        let staging = self.staging()?;
        let write = || -> Result<()> {
            for (index, (name, bytes)) in contents.0.iter().enumerate() {
                fs::write(staging.path().join(index.to_string()), bytes)?;
                fs::create_dir_all(self.path.join(name).parent().context("no parent")?)?;
            }
            for (index, (name, _)) in contents.0.iter().enumerate() {
                fs::rename(staging.path().join(index.to_string()), self.path.join(name))?;
            }
            for stale in earlier.iter().filter(|name| !names.contains(name)) {
                fs::remove_file(self.path.join(stale))?;
            }
            Ok(())
        };
        write().with_context(|| format!("cannot write to {}", self.path.display()))
    }

    fn ensure_free<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Result<()> {
        let shown = self.path.display();
        ensure!(
            self.replace || fs::read_dir(&self.path)?.next().is_none(),
            "{shown} already holds files; choose another --out, or add --force to replace the run in it"
        );
        let earlier = self.earlier_files();
        for name in names {
            ensure!(
                !self.path.join(name).exists() || earlier.iter().any(|own| own == name),
                "{shown} holds a {name} that no run wrote there, and --force replaces only a \
                 run's own files; move it, or choose another --out"
            );
        }
        Ok(())
    }

    /// The files of the run that is here, if any. A name that leads out of the folder is ignored.
    fn earlier_files(&self) -> Vec<String> {
        let manifest = fs::read_to_string(self.path.join(MANIFEST)).unwrap_or_default();
        let is_ours = |name: &&str| {
            let file = name.strip_prefix("charts/").unwrap_or(name);
            !file.contains(['/', '\\', ':']) && self.path.join(name).is_file()
        };
        manifest.lines().filter(is_ours).map(String::from).collect()
    }

    fn staging(&self) -> Result<tempfile::TempDir> {
        let staging = tempfile::Builder::new().prefix(".writing-").tempdir_in(&self.path);
        staging.with_context(|| format!("cannot write to {}", self.path.display()))
    }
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
        for folder in &self.created {
            // This removes only an empty folder, and failing on a full one is the point.
            let _ = fs::remove_dir(folder);
        }
    }
}
