//! What a cargo workspace holds, and which of its targets get built.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fmt, fs};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::freshness::own_name;
use super::options::BuildOptions;

#[derive(Deserialize)]
pub struct Workspace {
    pub workspace_root: PathBuf,
    pub target_directory: PathBuf,
    packages: Vec<Package>,
}

#[derive(Deserialize)]
pub struct Package {
    pub name: String,
    /// Its name may also be that of a dependency, as `itertools` is of criterion.
    pub id: String,
    pub manifest_path: PathBuf,
    targets: Vec<CargoTarget>,
    dependencies: Vec<Dependency>,
    features: BTreeMap<String, Vec<String>>,
}

#[derive(Deserialize)]
pub struct CargoTarget {
    pub name: String,
    pub kind: Vec<String>,
    #[serde(default, rename = "required-features")]
    required_features: Vec<String>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
}

/// The workspace has nothing to measure, as before the change that adds a gate.
#[derive(Debug)]
pub struct NothingToBuild(pub String);

impl std::error::Error for NothingToBuild {}

impl fmt::Display for NothingToBuild {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// cargo always runs in the user's folder, so every side gets its toolchain and its configuration.
pub fn cargo(arguments: &[&str]) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(arguments).stdin(Stdio::null());
    cargo
}

type Chosen<'a> = Vec<(&'a Package, &'a CargoTarget)>;

impl Workspace {
    /// That of `manifest`, or else of the current folder.
    pub fn read(manifest: Option<&Path>) -> Result<Self> {
        let mut metadata = cargo(&["metadata", "--no-deps", "--format-version=1"]);
        if let Some(manifest) = manifest {
            ensure!(manifest.exists(), NothingToBuild("it has no Cargo.toml".into()));
            metadata.arg("--manifest-path").arg(manifest);
        }
        let output = metadata.output().context("building needs cargo")?;
        ensure!(
            output.status.success(),
            "cargo says: {}",
            String::from_utf8_lossy(&output.stderr).trim()
        );
        let workspace: Self = serde_json::from_slice(&output.stdout)?;
        Ok(Self { workspace_root: dunce::canonicalize(&workspace.workspace_root)?, ..workspace })
    }

    /// What a reader would call the project.
    pub fn name(&self, options: &BuildOptions) -> String {
        let root = self.packages.iter().find(|it| {
            self.packages.len() == 1 || it.manifest_path.parent() == Some(&self.workspace_root)
        });
        let folder =
            || self.workspace_root.file_name().unwrap_or_default().to_string_lossy().into();
        options.package.clone().or(root.map(|it| it.name.clone())).unwrap_or_else(folder)
    }

    fn targets(&self, options: &BuildOptions, kinds: &[&str]) -> Chosen<'_> {
        let packages = self
            .packages
            .iter()
            .filter(|it| options.package.as_ref().is_none_or(|name| it.name == *name));
        let all = packages
            .flat_map(|package| package.targets.iter().map(move |target| (package, target)));
        all.filter(|(_, target)| kinds.contains(&&*target.kind[0])).collect()
    }

    /// The program that the options name, or else the one that is running, or else the only one.
    pub fn suite(&self, options: &BuildOptions) -> Result<(&Package, &CargoTarget)> {
        let mut programs = self.targets(options, &["bin", "example"]);
        programs.retain(|(package, _)| {
            options.package.is_some()
                || package.name == "patternbench"
                || package.needs(|name| name == "patternbench")
        });
        let wanted = options.bin.clone().unwrap_or_else(own_name);
        let mut found: Vec<_> =
            programs.iter().filter(|(_, target)| target.name == wanted).collect();
        if found.is_empty() && options.bin.is_none() {
            found = programs.iter().filter(|(_, target)| target.kind == ["bin"]).collect();
        }
        let known: Vec<String> =
            programs.iter().map(|(p, t)| format!("{} in {}", t.name, p.name)).collect();
        match found[..] {
            [&only] => Ok(only),
            _ if known.is_empty() => bail!(NothingToBuild(
                "no program here uses patternbench. For criterion benches, add --criterion".into()
            )),
            _ => bail!(NothingToBuild(format!(
                "cannot tell which program to build; name it with --package and --bin. Candidates: [{}]",
                known.join(", ")
            ))),
        }
    }

    /// The bench targets that may be criterion's, and a sentence for each of the others.
    pub fn benches(&self, options: &BuildOptions) -> Result<(Chosen<'_>, Vec<String>)> {
        let mut all = self.targets(options, &["bench"]);
        if let Some(unknown) =
            options.bench.iter().find(|name| all.iter().all(|(_, it)| it.name != **name))
        {
            bail!(NothingToBuild(format!("there is no bench target `{unknown}` here")));
        }
        all.retain(|(_, it)| options.bench.is_empty() || options.bench.contains(&it.name));
        let mut skipped = Vec::new();
        all.retain(|(package, target)| {
            let enabled = package.enabled(&options.features);
            let lacking = target.required_features.iter().find(|it| !enabled.contains(it.as_str()));
            let is_criterions =
                package.needs(|name| name.contains("criterion")) && package.has_own_main(target);
            let why = if is_criterions {
                lacking.map(|it| format!("it needs --features {it}"))
            } else {
                Some(NOT_CRITERION.into())
            };
            skipped.extend(why.iter().map(|why| skipped_bench(&target.name, why)));
            why.is_none()
        });
        Ok((all, skipped))
    }
}

pub const NOT_CRITERION: &str = "it is not criterion's";

pub fn skipped_bench(name: &str, why: &str) -> String {
    format!("The bench target `{name}` is skipped: {why}.")
}

impl Package {
    fn needs(&self, is_wanted: fn(&str) -> bool) -> bool {
        self.dependencies.iter().any(|it| is_wanted(&it.name))
    }

    /// Whether it has `harness = false`, which cargo's metadata does not tell.
    fn has_own_main(&self, target: &CargoTarget) -> bool {
        let manifest = fs::read_to_string(&self.manifest_path)
            .ok()
            .and_then(|it| it.parse::<toml::Table>().ok())
            .unwrap_or_default();
        let mut benches = manifest.get("bench").and_then(|it| it.as_array()).into_iter().flatten();
        benches.any(|it| {
            it.get("name").and_then(|name| name.as_str()) == Some(&target.name)
                && it.get("harness") == Some(&false.into())
        })
    }

    /// The default features and `asked`, with all that they switch on.
    fn enabled<'a>(&'a self, asked: &'a [String]) -> BTreeSet<&'a str> {
        let own = |name: &'a str| {
            name.strip_prefix(&self.name).and_then(|it| it.strip_prefix('/')).unwrap_or(name)
        };
        let mut waiting: Vec<&str> =
            asked.iter().flat_map(|it| it.split_whitespace()).map(own).chain(["default"]).collect();
        let mut enabled = BTreeSet::new();
        while let Some(name) = waiting.pop() {
            if enabled.insert(name) {
                waiting.extend(self.features.get(name).into_iter().flatten().map(String::as_str));
            }
        }
        enabled
    }
}
