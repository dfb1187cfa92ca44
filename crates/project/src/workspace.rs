//! The packages and targets of a cargo workspace, as `cargo metadata` reports them.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fmt};

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{Metadata, Package, PackageId, Target};
use wildmatch::WildMatch;

use super::freshness::own_name;
use super::options::BuildOptions;
use crate::process;

pub struct Workspace {
    /// The workspace's folder, as a canonical path.
    pub root: PathBuf,
    pub target_folder: PathBuf,
    pub members: Vec<Package>,
    /// The members that cargo takes when none is named.
    pub default_members: Vec<PackageId>,
}

/// A cargo target, with the package that it belongs to.
#[derive(Clone, Copy)]
pub struct PackageTarget<'a> {
    pub package: &'a Package,
    pub target: &'a Target,
}

/// The error for a workspace that has nothing to measure, as at a commit from before its first
/// benchmark. It holds the message for the user.
#[derive(Debug)]
pub struct NothingToBuild(pub String);

impl std::error::Error for NothingToBuild {}

impl fmt::Display for NothingToBuild {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A cargo command. It always runs in the user's current folder, never in a copy, so that every
/// side gets that folder's toolchain and configuration.
pub fn cargo(arguments: &[&str]) -> Command {
    let program = env::var_os("CARGO").unwrap_or("cargo".into());
    let mut command = Command::new(program);
    command.args(arguments);
    command
}

/// Runs a cargo command that only reports something, and returns its standard output.
pub fn query_cargo(command: &mut Command) -> Result<String> {
    let output = process::output(command.stderr(Stdio::piped()))?;
    ensure!(output.is_success, "cargo says: {}", output.stderr.trim());
    Ok(output.stdout)
}

impl Workspace {
    /// Reads the workspace of `manifest`, or else that of the current folder.
    pub fn read(manifest: Option<&Path>) -> Result<Self> {
        // `cargo_metadata` could start cargo itself, but Ctrl-C would not end that process.
        let mut command = cargo(&["metadata", "--no-deps", "--format-version=1"]);
        if let Some(manifest) = manifest {
            ensure!(
                manifest.exists(),
                NothingToBuild("it has no Cargo.toml".into())
            );
            command.arg("--manifest-path").arg(manifest);
        }
        let json = query_cargo(&mut command)?;
        let metadata = parse_metadata(&json)
            .context("cannot read cargo's metadata, which needs Rust 1.75 or later")?;
        Ok(Self {
            root: dunce::canonicalize(&metadata.workspace_root)?,
            target_folder: metadata.target_directory.into(),
            members: metadata.packages,
            default_members: metadata.workspace_default_members.to_vec(),
        })
    }

    /// What a reader would call the project.
    pub fn name(&self, options: &BuildOptions) -> String {
        if let [only_selected] = &options.packages[..] {
            return only_selected.clone();
        }
        match self.main_package() {
            Some(package) => package.name.to_string(),
            None => "the workspace".into(),
        }
    }

    /// The only member, or else the one at the root, or else the only one that has benches.
    fn main_package(&self) -> Option<&Package> {
        if let [only_member] = &self.members[..] {
            return Some(only_member);
        }
        if let Some(root_package) = self.member_in(&self.root) {
            return Some(root_package);
        }
        let with_benches: Vec<&Package> = self
            .members
            .iter()
            .filter(|package| has_benches(package))
            .collect();
        match with_benches[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    /// The member whose manifest is directly in `folder`.
    pub fn member_in(&self, folder: &Path) -> Option<&Package> {
        self.members
            .iter()
            .find(|package| package.manifest_path.as_std_path().parent() == Some(folder))
    }

    /// The program that holds the user's suite: the one that the options name, or else the one
    /// that is named like the running program, or else the only binary.
    pub fn suite(&self, options: &BuildOptions) -> Result<PackageTarget<'_>> {
        let candidates = self.suite_candidates(options);
        if candidates.is_empty() {
            bail!(NothingToBuild(
                "no program here uses patternbench. For criterion benches, add --criterion".into()
            ));
        }

        let wanted_name = options.bin.clone().unwrap_or_else(own_name);
        let mut matching = candidates.clone();
        matching.retain(|program| program.target.name == wanted_name);
        if matching.is_empty() && options.bin.is_none() {
            matching = candidates.clone();
            matching.retain(|program| program.target.is_bin());
        }
        if let [only] = matching[..] {
            return Ok(only);
        }

        let names: Vec<String> = candidates
            .iter()
            .map(|program| format!("{} in {}", program.target.name, program.package.name))
            .collect();
        bail!(NothingToBuild(format!(
            "cannot tell which program to build; name it with --package and --bin. \
             Candidates: [{}]",
            names.join(", ")
        )))
    }

    /// The binaries and examples of the members that may hold a suite.
    fn suite_candidates(&self, options: &BuildOptions) -> Vec<PackageTarget<'_>> {
        let mut candidates = Vec::new();
        for package in &self.members {
            let may_hold_suite = if options.packages.is_empty() {
                package.name == "patternbench" || depends_on(package, "patternbench")
            } else {
                options
                    .packages
                    .iter()
                    .any(|spec| matches_spec(package, spec))
            };
            if !may_hold_suite {
                continue;
            }
            for target in &package.targets {
                if target.is_bin() || target.is_example() {
                    candidates.push(PackageTarget { package, target });
                }
            }
        }
        candidates
    }
}

fn parse_metadata(json: &str) -> Result<Metadata> {
    let metadata: Metadata = serde_json::from_str(json)?;
    // A cargo older than 1.71 leaves this field out, and reading it would then panic.
    ensure!(
        metadata.workspace_default_members.is_available(),
        "missing field `workspace_default_members`"
    );
    Ok(metadata)
}

/// What `--package` takes for exactly this package. Its name would not do, since a dependency may
/// have the same name, as `itertools` is also a dependency of criterion.
///
/// From cargo 1.77 the id itself will do. Before that, an id has the form
/// `NAME VERSION (path+URL)`, and must be written as `URL#NAME@VERSION`.
pub fn package_spec(id: &PackageId) -> String {
    let old_form = id
        .repr
        .strip_suffix(')')
        .and_then(|rest| rest.split_once(" (path+"));
    match old_form {
        Some((name_and_version, url)) => format!("{url}#{}", name_and_version.replace(' ', "@")),
        None => id.repr.clone(),
    }
}

/// Whether `--package SPEC` selects `package`. A spec is an id, a name, a pattern or
/// `name@version`.
pub fn matches_spec(package: &Package, spec: &str) -> bool {
    let name_pattern = spec.split('@').next().unwrap_or(spec);
    package.id.repr == spec || WildMatch::new(name_pattern).matches(&package.name)
}

/// Whether `package` depends directly on the crate with this name.
pub fn depends_on(package: &Package, name: &str) -> bool {
    package
        .dependencies
        .iter()
        .any(|dependency| dependency.name == name)
}

pub fn has_benches(package: &Package) -> bool {
    package.targets.iter().any(Target::is_bench)
}

/// cargo's arguments that select a binary or an example, such as `--bin game`.
pub fn target_arguments(target: &Target) -> [String; 2] {
    [format!("--{}", target.kind[0]), target.name.clone()]
}

#[cfg(test)]
mod tests {
    use super::*;

    const METADATA_OF_CARGO_1_75: &str = include_str!("samples/cargo-1.75-metadata.json");

    fn spec_of(id: &str) -> String {
        package_spec(&PackageId { repr: id.into() })
    }

    #[test]
    fn the_id_from_an_old_cargo_is_rewritten_as_a_spec() {
        assert_eq!(
            spec_of("game 0.1.0 (path+file:///my%20game)"),
            "file:///my%20game#game@0.1.0"
        );
    }

    #[test]
    fn the_id_from_a_new_cargo_is_already_a_spec() {
        assert_eq!(
            spec_of("path+file:///game#0.1.0"),
            "path+file:///game#0.1.0"
        );
    }

    #[test]
    fn the_metadata_of_cargo_1_75_is_read() {
        let metadata = parse_metadata(METADATA_OF_CARGO_1_75).unwrap();
        let package = metadata.workspace_default_packages()[0];
        assert_eq!(package_spec(&package.id), "file:///game#game@0.1.0");
        assert!(has_benches(package));
        assert!(depends_on(package, "criterion"));
    }

    #[test]
    fn metadata_without_default_members_is_an_error() {
        let json = METADATA_OF_CARGO_1_75.replace("workspace_default_members", "unknown");
        assert!(parse_metadata(&json).is_err());
    }
}
