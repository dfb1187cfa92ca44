//! Chooses a workspace's bench targets as `cargo bench` does, and keeps those that may use
//! criterion. For each of the others, it records why it is skipped.

use std::path::{Path, PathBuf};
use std::{fmt, fs};

use anyhow::{Result, bail};
use cargo_metadata::{Package, Target};
use wildmatch::WildMatch;

use super::features::EnabledFeatures;
use super::options::BuildOptions;
use super::workspace::{
    NothingToBuild, PackageTarget, Workspace, depends_on, has_benches, matches_spec,
};
use super::{configuration, tree};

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
    /// The selected members. Those with no benches count too, since cargo unifies their features.
    pub packages: Vec<&'a Package>,
    pub chosen: Vec<PackageTarget<'a>>,
    pub skipped: Vec<Skipped>,
}

/// Benchmarks of the workspace that are not measured, and why.
#[derive(Clone)]
pub enum Skipped {
    /// A target that `cargo bench` would run, and that does not use criterion.
    AnotherHarness {
        target: String,
        harness: Option<&'static str>,
    },
    /// A target that requires a feature that is not enabled.
    NeedsFeature { target: String, feature: String },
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
                "The bench target `{target}` is skipped: it is not criterion's, \
                 and its package uses {harness}."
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
                "The benches of `{name}` are skipped, as cargo skips them here: \
                 add --workspace, or --package {name}."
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
        let benches = benches_of(&packages);
        for pattern in &options.bench {
            if !benches
                .iter()
                .any(|bench| matches_pattern(bench.target, pattern))
            {
                bail!(NothingToBuild(format!(
                    "there is no bench target `{pattern}` here"
                )));
            }
        }
        let any_requires_features = benches
            .iter()
            .any(|bench| !bench.target.required_features.is_empty());
        let features = if any_requires_features {
            EnabledFeatures::read(manifest, &packages, options)?
        } else {
            EnabledFeatures::default()
        };

        let mut targets = Self {
            workspace,
            packages,
            chosen: Vec::new(),
            skipped: Vec::new(),
        };
        for bench in benches {
            if is_selected(bench, options) {
                targets.choose_or_skip(bench, &features);
            }
        }
        if options.packages.is_empty() && options.bench.is_empty() {
            targets.skip_unselected_members();
        }
        Ok(targets)
    }

    fn choose_or_skip(&mut self, bench: PackageTarget<'a>, features: &EnabledFeatures) {
        let missing_feature = bench
            .target
            .required_features
            .iter()
            .find(|feature| !features.contains(bench.package, feature));
        if let Some(feature) = missing_feature {
            self.skipped.push(Skipped::NeedsFeature {
                target: bench.target.name.clone(),
                feature: feature.clone(),
            });
        } else if manifest_sets_false(bench, "harness") && self.may_use_criterion(bench.package) {
            self.chosen.push(bench);
        } else {
            self.skip_as_another_harness(bench);
        }
    }

    /// Records that `bench` does not use criterion, and takes it out of the chosen targets.
    pub fn skip_as_another_harness(&mut self, bench: PackageTarget) {
        self.chosen
            .retain(|chosen| !std::ptr::eq(chosen.target, bench.target));
        let harness = OTHER_HARNESSES
            .into_iter()
            .find(|name| depends_on(bench.package, name));
        self.skipped.push(Skipped::AnotherHarness {
            target: bench.target.name.clone(),
            harness,
        });
    }

    /// Records the members that seem to have criterion benches, and that cargo leaves out.
    fn skip_unselected_members(&mut self) {
        for member in &self.workspace.members {
            let is_selected = self
                .packages
                .iter()
                .any(|selected| selected.id == member.id);
            if !is_selected && has_benches(member) && self.may_use_criterion(member) {
                self.skipped.push(Skipped::Member(member.name.to_string()));
            }
        }
    }

    /// Whether `package` depends on criterion, directly or through a member that holds shared
    /// bench code.
    fn may_use_criterion(&self, package: &Package) -> bool {
        let mut members_it_uses = package
            .dependencies
            .iter()
            .filter_map(|dependency| dependency.path.as_ref())
            .filter_map(|folder| self.workspace.member_in(folder.as_std_path()));
        depends_on_criterion(package) || members_it_uses.any(depends_on_criterion)
    }

    /// cargo's arguments that select the chosen targets.
    pub fn arguments(&self) -> Vec<&str> {
        let names: Vec<&str> = self
            .chosen
            .iter()
            .map(|bench| bench.target.name.as_str())
            .collect();
        // `--bench NAME` selects the target of that name in every package, and fails if one of
        // them lacks a required feature. `--benches` passes over such a target.
        let naming_would_fail = self.skipped.iter().any(|skipped| match skipped {
            Skipped::NeedsFeature { target, .. } => names.contains(&target.as_str()),
            _ => false,
        });
        if naming_would_fail {
            return vec!["--benches"];
        }
        names
            .into_iter()
            .flat_map(|name| ["--bench", name])
            .collect()
    }

    /// Fails if no target is chosen. The error says what was found instead.
    pub fn ensure_any_chosen(&self) -> Result<()> {
        if !self.chosen.is_empty() {
            return Ok(());
        }
        let mut sentences = vec!["there is no criterion bench here.".to_owned()];
        sentences.extend(self.skipped.iter().map(Skipped::to_string));
        let other_folders = self.criterion_packages_outside_the_workspace()?;
        for folder in &other_folders {
            sentences.push(format!(
                "The package in {0} uses criterion, and is not in this workspace: \
                 run this command in {0}.",
                folder.display()
            ));
        }
        let found_only_other_harnesses = self
            .skipped
            .iter()
            .all(|skipped| matches!(skipped, Skipped::AnotherHarness { .. }));
        if other_folders.is_empty() && found_only_other_harnesses {
            sentences.push(
                "To be measured, a benchmark must be written with criterion, \
                 in a `[[bench]]` with `harness = false`."
                    .into(),
            );
        }
        bail!(NothingToBuild(sentences.join(" ")))
    }

    /// The folders below the workspace's whose manifest mentions criterion and is not a member's.
    fn criterion_packages_outside_the_workspace(&self) -> Result<Vec<PathBuf>> {
        let Workspace { root, members, .. } = self.workspace;
        let mut folders = Vec::new();
        for file in tree::files(root)? {
            let Some(folder) = file.parent() else {
                continue;
            };
            let is_in_a_subfolder = folder.file_name().is_some();
            if !is_in_a_subfolder || !file.ends_with("Cargo.toml") {
                continue;
            }
            let manifest = root.join(&file);
            let is_member = members
                .iter()
                .any(|member| member.manifest_path == manifest);
            let mentions_criterion =
                fs::read_to_string(&manifest).is_ok_and(|text| text.contains("criterion"));
            if mentions_criterion && !is_member {
                folders.push(folder.to_owned());
            }
        }
        Ok(folders)
    }
}

/// The members that `--package` and `--workspace` select, or else cargo's default ones.
fn selected_packages<'a>(
    workspace: &'a Workspace,
    options: &BuildOptions,
) -> Result<Vec<&'a Package>> {
    let members = &workspace.members;
    for spec in &options.packages {
        if !members.iter().any(|member| matches_spec(member, spec)) {
            let names: Vec<&str> = members.iter().map(|member| member.name.as_str()).collect();
            bail!(NothingToBuild(format!(
                "there is no package `{spec}` here; the workspace has {}",
                names.join(", ")
            )));
        }
    }
    let is_selected = |member: &&Package| {
        if options.packages.is_empty() {
            options.workspace || workspace.default_members.contains(&member.id)
        } else {
            options
                .packages
                .iter()
                .any(|spec| matches_spec(member, spec))
        }
    };
    Ok(members.iter().filter(is_selected).collect())
}

fn benches_of<'a>(packages: &[&'a Package]) -> Vec<PackageTarget<'a>> {
    let mut benches = Vec::new();
    for &package in packages {
        for target in &package.targets {
            if target.is_bench() {
                benches.push(PackageTarget { package, target });
            }
        }
    }
    benches
}

/// Whether `--bench` names this target, or else whether a plain `cargo bench` would run it.
fn is_selected(bench: PackageTarget, options: &BuildOptions) -> bool {
    if options.bench.is_empty() {
        !manifest_sets_false(bench, "bench")
    } else {
        options
            .bench
            .iter()
            .any(|pattern| matches_pattern(bench.target, pattern))
    }
}

fn matches_pattern(target: &Target, pattern: &str) -> bool {
    WildMatch::new(pattern).matches(&target.name)
}

/// Forks and compatible crates count too, such as `criterion2`.
fn depends_on_criterion(package: &Package) -> bool {
    package
        .dependencies
        .iter()
        .any(|dependency| dependency.name.contains("criterion"))
}

/// Whether the target's `[[bench]]` table sets `key` to false. cargo's metadata does not say.
fn manifest_sets_false(bench: PackageTarget, key: &str) -> bool {
    let manifest = configuration::read_toml(bench.package.manifest_path.as_std_path());
    let Some(tables) = manifest.get("bench").and_then(toml::Value::as_array) else {
        return false;
    };
    tables.iter().any(|table| {
        let name = table.get("name").and_then(toml::Value::as_str);
        let value = table.get(key).and_then(toml::Value::as_bool);
        name == Some(&bench.target.name) && value == Some(false)
    })
}
