//! What a cargo workspace holds, as `cargo metadata` tells it.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fmt};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use wildmatch::WildMatch;

use super::freshness::own_name;
use super::options::BuildOptions;
use crate::process;

#[derive(Deserialize)]
pub struct Workspace {
    pub workspace_root: PathBuf,
    pub target_directory: PathBuf,
    /// Its members.
    pub packages: Vec<Package>,
    /// The ids of the members that cargo takes when none is named.
    pub workspace_default_members: Vec<String>,
}

#[derive(Deserialize)]
pub struct Package {
    pub name: String,
    /// Its name may also be that of a dependency, as `itertools` is of criterion.
    pub id: String,
    pub manifest_path: PathBuf,
    pub targets: Vec<CargoTarget>,
    pub dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
pub struct CargoTarget {
    pub name: String,
    pub kind: Vec<String>,
    pub src_path: PathBuf,
    #[serde(default, rename = "required-features")]
    pub required_features: Vec<String>,
}

#[derive(Deserialize)]
pub struct Dependency {
    pub name: String,
    /// What the manifest calls it, if that is another name.
    pub rename: Option<String>,
    /// Its folder, for a path dependency.
    pub path: Option<PathBuf>,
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
    cargo.args(arguments);
    cargo
}

impl Workspace {
    /// That of `manifest`, or else of the current folder.
    pub fn read(manifest: Option<&Path>) -> Result<Self> {
        let mut metadata = cargo(&["metadata", "--no-deps", "--format-version=1"]);
        if let Some(manifest) = manifest {
            ensure!(
                manifest.exists(),
                NothingToBuild("it has no Cargo.toml".into())
            );
            metadata.arg("--manifest-path").arg(manifest);
        }
        let output = process::output(metadata.stderr(Stdio::piped()))?;
        ensure!(output.is_success, "cargo says: {}", output.stderr.trim());
        let workspace: Self = serde_json::from_str(&output.stdout)
            .context("cannot read cargo's metadata, which needs Rust 1.75 or later")?;
        Ok(Self {
            workspace_root: dunce::canonicalize(&workspace.workspace_root)?,
            ..workspace
        })
    }

    /// What a reader would call the project.
    pub fn name(&self, options: &BuildOptions) -> String {
        let root = self.packages.iter().find(|it| {
            self.packages.len() == 1 || it.manifest_path.parent() == Some(&self.workspace_root)
        });
        let with_benches: Vec<&Package> = self
            .packages
            .iter()
            .filter(|it| it.targets.iter().any(CargoTarget::is_bench))
            .collect();
        match (&options.packages[..], root, &with_benches[..]) {
            ([only], ..) => only.clone(),
            (_, Some(package), _) | (_, None, &[package]) => package.name.clone(),
            _ => "the workspace".into(),
        }
    }

    /// The program that the options name, or else the one that is running, or else the only one.
    pub fn suite(&self, options: &BuildOptions) -> Result<(&Package, &CargoTarget)> {
        let may_hold_it = |package: &&Package| match &options.packages[..] {
            [] => package.name == "patternbench" || package.needs(|name| name == "patternbench"),
            specs => specs.iter().any(|spec| package.is_named(spec)),
        };
        let mut programs = Vec::new();
        for package in self.packages.iter().filter(may_hold_it) {
            let is_program = |it: &&CargoTarget| it.kind == ["bin"] || it.kind == ["example"];
            programs.extend(
                package
                    .targets
                    .iter()
                    .filter(is_program)
                    .map(|it| (package, it)),
            );
        }
        let wanted = options.bin.clone().unwrap_or_else(own_name);
        let mut found: Vec<_> = programs
            .iter()
            .filter(|(_, target)| target.name == wanted)
            .collect();
        if found.is_empty() && options.bin.is_none() {
            found = programs
                .iter()
                .filter(|(_, target)| target.kind == ["bin"])
                .collect();
        }
        let known: Vec<String> = programs
            .iter()
            .map(|(p, t)| format!("{} in {}", t.name, p.name))
            .collect();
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
}

impl Package {
    /// What `--package` takes for exactly this one. From cargo 1.77 that is its id, which before
    /// had the form `NAME VERSION (path+URL)`.
    pub fn spec(&self) -> String {
        match self
            .id
            .strip_suffix(')')
            .and_then(|id| id.split_once(" (path+"))
        {
            Some((name_and_version, url)) => {
                format!("{url}#{}", name_and_version.replace(' ', "@"))
            }
            None => self.id.clone(),
        }
    }

    pub fn needs(&self, is_wanted: impl Fn(&str) -> bool) -> bool {
        self.dependencies
            .iter()
            .any(|dependency| is_wanted(&dependency.name))
    }

    /// Whether `--package` takes it, with this name, pattern or `name@version`.
    pub fn is_named(&self, spec: &str) -> bool {
        let name = spec.split('@').next().unwrap_or(spec);
        self.id == spec || WildMatch::new(name).matches(&self.name)
    }
}

impl CargoTarget {
    pub fn is_bench(&self) -> bool {
        self.kind == ["bench"]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_package_can_be_named_to_an_old_cargo_and_to_a_new_one() {
        for (id, spec) in [
            (
                "game 0.1.0 (path+file:///my%20game)",
                "file:///my%20game#game@0.1.0",
            ),
            ("path+file:///game#0.1.0", "path+file:///game#0.1.0"),
        ] {
            let package = Package {
                name: "game".into(),
                id: id.into(),
                manifest_path: PathBuf::new(),
                targets: Vec::new(),
                dependencies: Vec::new(),
            };
            assert_eq!(package.spec(), spec);
        }
    }
}
