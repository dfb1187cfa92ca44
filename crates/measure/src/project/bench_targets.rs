//! Chooses a workspace's bench targets as `cargo bench` does, and keeps those that may be criterion's.

use std::path::{Path, PathBuf};
use std::{fmt, fs};

use anyhow::{Result, bail};
use wildmatch::WildMatch;

use super::features::EnabledFeatures;
use super::options::BuildOptions;
use super::tree;
use super::workspace::{CargoTarget, NothingToBuild, Package, Workspace};

/// Crates that a bench target may use in place of criterion.
const OTHER_HARNESSES: [&str; 6] = [
    "bencher",
    "divan",
    "iai",
    "iai-callgrind",
    "gungraun",
    "tango-bench",
];

pub struct BenchTargets<'a> {
    workspace: &'a Workspace,
    /// The selected members. Those with no benches count too, since cargo unites their features.
    pub packages: Vec<&'a Package>,
    pub chosen: Vec<(&'a Package, &'a CargoTarget)>,
    pub skipped: Vec<Skipped>,
}

/// Benchmarks of the workspace that are not measured.
#[derive(Clone)]
pub enum Skipped {
    /// `cargo bench` would run it.
    AnotherHarness {
        target: String,
        harness: Option<&'static str>,
    },
    NeedsFeature {
        target: String,
        feature: String,
    },
    /// A member that cargo does not take by default.
    Member(String),
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AnotherHarness {
                target,
                harness: Some(harness),
            } => write!(
                f,
                "The bench target `{target}` is skipped: it is not criterion's, and its package uses {harness}."
            ),
            Self::AnotherHarness {
                target,
                harness: None,
            } => {
                write!(
                    f,
                    "The bench target `{target}` is skipped: it is not criterion's."
                )
            }
            Self::NeedsFeature { target, feature } => {
                write!(
                    f,
                    "The bench target `{target}` is skipped: it needs --features {feature}."
                )
            }
            Self::Member(name) => write!(
                f,
                "The benches of `{name}` are skipped, as cargo skips them here: add --workspace, or --package {name}."
            ),
        }
    }
}

impl<'a> BenchTargets<'a> {
    /// `manifest` is the one that cargo is started with.
    pub fn choose(
        workspace: &'a Workspace,
        manifest: &Path,
        options: &BuildOptions,
    ) -> Result<Self> {
        let packages = selected_packages(workspace, options)?;
        let mut targets = Self {
            workspace,
            packages,
            chosen: Vec::new(),
            skipped: Vec::new(),
        };
        let is_named =
            |name: &str, target: &CargoTarget| WildMatch::new(name).matches(&target.name);
        for name in &options.bench {
            if !targets
                .packages
                .iter()
                .flat_map(|it| benches(it))
                .any(|it| is_named(name, it))
            {
                bail!(NothingToBuild(format!(
                    "there is no bench target `{name}` here"
                )));
            }
        }
        let mut enabled = EnabledFeatures::default();
        let mut all_benches = targets.packages.iter().flat_map(|package| benches(package));
        if all_benches.any(|target| !target.required_features.is_empty()) {
            enabled = EnabledFeatures::read(manifest, &targets.packages, options)?;
        }
        for package in targets.packages.clone() {
            let manifest = read_manifest(&package.manifest_path);
            for target in benches(package) {
                let is_taken = match &options.bench[..] {
                    [] => !is_switched_off(&manifest, target, "bench"),
                    names => names.iter().any(|name| is_named(name, target)),
                };
                if !is_taken {
                    continue;
                }
                let mut required = target.required_features.iter();
                if let Some(feature) = required.find(|feature| !enabled.has(package, feature)) {
                    targets.skipped.push(Skipped::NeedsFeature {
                        target: target.name.clone(),
                        feature: feature.clone(),
                    });
                } else if is_switched_off(&manifest, target, "harness")
                    && targets.reaches_criterion(package)
                {
                    targets.chosen.push((package, target));
                } else {
                    targets.skip_as_another_harness(package, target);
                }
            }
        }
        if options.packages.is_empty() && options.bench.is_empty() {
            targets.note_other_members();
        }
        Ok(targets)
    }

    /// cargo's arguments for the chosen targets.
    pub fn arguments(&self) -> Vec<&str> {
        let names = Vec::from_iter(self.chosen.iter().map(|(_, target)| target.name.as_str()));
        // A name takes its target in every package, and is an error where that lacks a feature.
        let has_a_chosen_name = |skipped: &Skipped| match skipped {
            Skipped::NeedsFeature { target, .. } => names.contains(&target.as_str()),
            _ => false,
        };
        if self.skipped.iter().any(has_a_chosen_name) {
            return vec!["--benches"];
        }
        names.iter().flat_map(|name| ["--bench", name]).collect()
    }

    pub fn skip_as_another_harness(&mut self, package: &Package, target: &CargoTarget) {
        self.chosen
            .retain(|(_, chosen)| !std::ptr::eq(*chosen, target));
        let harness = OTHER_HARNESSES
            .into_iter()
            .find(|name| package.needs(|it| it == *name));
        self.skipped.push(Skipped::AnotherHarness {
            target: target.name.clone(),
            harness,
        });
    }

    /// Fails, with what was found instead, if no target is chosen.
    pub fn ensure_any(&self) -> Result<()> {
        if !self.chosen.is_empty() {
            return Ok(());
        }
        let mut sentences = vec!["there is no criterion bench here.".to_owned()];
        sentences.extend(self.skipped.iter().map(Skipped::to_string));
        let elsewhere = self.separate_bench_crates()?;
        for folder in &elsewhere {
            sentences.push(format!(
                "The package in {0} uses criterion, and is not in this workspace: run this command in {0}.",
                folder.display()
            ));
        }
        let is_unusable = |skipped: &Skipped| matches!(skipped, Skipped::AnotherHarness { .. });
        if elsewhere.is_empty() && self.skipped.iter().all(is_unusable) {
            sentences.push(
                "To be measured, a benchmark must be written with criterion, in a `[[bench]]` with `harness = false`."
                    .into(),
            );
        }
        bail!(NothingToBuild(sentences.join(" ")))
    }

    fn note_other_members(&mut self) {
        for package in &self.workspace.packages {
            let is_selected = self
                .packages
                .iter()
                .any(|selected| selected.id == package.id);
            if !is_selected && benches(package).next().is_some() && self.reaches_criterion(package)
            {
                self.skipped.push(Skipped::Member(package.name.clone()));
            }
        }
    }

    /// Whether it depends on criterion, directly or through a member that shares bench code.
    fn reaches_criterion(&self, package: &Package) -> bool {
        let members = &self.workspace.packages;
        let uses_it = |package: &Package| package.needs(|name| name.contains("criterion"));
        let mut folders = package
            .dependencies
            .iter()
            .filter_map(|it| it.path.as_deref());
        uses_it(package)
            || folders.any(|folder| {
                members
                    .iter()
                    .any(|it| it.manifest_path.parent() == Some(folder) && uses_it(it))
            })
    }

    /// The folders below the workspace with a package that names criterion and is no member.
    fn separate_bench_crates(&self) -> Result<Vec<PathBuf>> {
        let root = &self.workspace.workspace_root;
        let is_member = |manifest: &Path| {
            self.workspace
                .packages
                .iter()
                .any(|member| member.manifest_path == manifest)
        };
        let mut folders = Vec::new();
        for name in tree::files(root)?
            .iter()
            .filter(|name| name.ends_with("Cargo.toml"))
        {
            let manifest = root.join(name);
            let names_criterion =
                fs::read_to_string(&manifest).is_ok_and(|text| text.contains("criterion"));
            let folder = name.parent().filter(|folder| folder.file_name().is_some());
            if names_criterion && !is_member(&manifest) {
                folders.extend(folder.map(Path::to_owned));
            }
        }
        Ok(folders)
    }
}

fn benches(package: &Package) -> impl Iterator<Item = &CargoTarget> {
    package.targets.iter().filter(|target| target.is_bench())
}

fn selected_packages<'a>(
    workspace: &'a Workspace,
    options: &BuildOptions,
) -> Result<Vec<&'a Package>> {
    for spec in &options.packages {
        if !workspace
            .packages
            .iter()
            .any(|package| package.is_named(spec))
        {
            let names: Vec<&str> = workspace
                .packages
                .iter()
                .map(|it| it.name.as_str())
                .collect();
            bail!(NothingToBuild(format!(
                "there is no package `{spec}` here; the workspace has {}",
                names.join(", ")
            )));
        }
    }
    let is_selected = |package: &&Package| match &options.packages[..] {
        [] => options.workspace || workspace.workspace_default_members.contains(&package.id),
        specs => specs.iter().any(|spec| package.is_named(spec)),
    };
    Ok(workspace.packages.iter().filter(is_selected).collect())
}

fn read_manifest(file: &Path) -> toml::Table {
    fs::read_to_string(file)
        .unwrap_or_default()
        .parse()
        .unwrap_or_default()
}

/// Whether the target's `[[bench]]` sets `key` to false, which cargo's metadata does not tell.
fn is_switched_off(manifest: &toml::Table, target: &CargoTarget, key: &str) -> bool {
    let mut tables = manifest
        .get("bench")
        .and_then(toml::Value::as_array)
        .into_iter()
        .flatten();
    tables.any(|table| {
        table.get("name").and_then(toml::Value::as_str) == Some(&target.name)
            && table.get(key).and_then(toml::Value::as_bool) == Some(false)
    })
}
