//! Has cargo build what is to be measured, in one copy of a project.
//!
//! Our own settings reach the compiler through a helper, as cargo's `RUSTC_WRAPPER`. So
//! they add to the user's flags, in whichever of cargo's many ways those are given.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use patternbench_probe::build_settings::{
    HELPERS, RECORD_ARGUMENT, RECORD_MARK, SOURCES, USERS_WRAPPER,
};
use patternbench_probe::protocol::{CHANNEL_VARIABLE, from_hex};
use patternbench_results::Build;
use serde::Deserialize;

use super::bench_targets::{BenchTargets, Skipped};
use super::helpers::{Helpers, WRAPPER};
use super::options::BuildOptions;
use super::toolchain::Toolchain;
use super::workspace::{CargoTarget, Workspace, cargo};
use super::{configuration, copy};
use crate::process;

pub enum Programs {
    Suite(PathBuf),
    Benches(Box<Benches>),
}

pub struct Benches {
    pub build: Build,
    pub programs: Vec<BenchProgram>,
    pub skipped: Vec<Skipped>,
    /// The library that seeds a program's random bytes, where there is one.
    pub seeded_random: Option<PathBuf>,
}

/// A benchmark program, and how `cargo bench` starts it.
pub struct BenchProgram {
    pub name: String,
    pub package: String,
    pub file: PathBuf,
    pub folder: PathBuf,
    pub variables: BTreeMap<OsString, OsString>,
    /// The words that come before it, if cargo's configuration has a runner.
    pub runner: Vec<OsString>,
}

/// One build.
pub struct Cargo<'a> {
    pub options: &'a BuildOptions,
    pub toolchain: &'a Toolchain,
    pub helpers: &'a Helpers,
    /// The user's folder that the copy stands for.
    pub root: &'a Path,
    /// The root of the copy.
    pub sources: &'a Path,
    /// The manifest in the copy that stands for the user's current folder.
    pub manifest: PathBuf,
    pub target_folder: &'a Path,
    /// Whether a package with this manifest must not be part of the build.
    pub is_barred: &'a dyn Fn(&Path) -> bool,
}

#[derive(Deserialize)]
struct Artifact {
    executable: Option<PathBuf>,
    package_id: String,
    manifest_path: PathBuf,
    target: CargoTarget,
    profile: Profile,
}

#[derive(Deserialize)]
struct Profile {
    opt_level: String,
    debug_assertions: bool,
}

/// What the recording runner saw of one program.
struct Launch {
    program: PathBuf,
    folder: PathBuf,
    variables: BTreeMap<OsString, OsString>,
}

impl Programs {
    /// Any one of their files.
    pub fn first(&self) -> &Path {
        match self {
            Self::Suite(program) => program,
            Self::Benches(benches) => &benches.programs[0].file,
        }
    }
}

impl Cargo<'_> {
    pub fn build(&self) -> Result<Programs> {
        let workspace = Workspace::read(Some(&self.manifest))?;
        if self.options.builds_benches() {
            return Ok(Programs::Benches(Box::new(self.build_benches(&workspace)?)));
        }
        let (package, target) = workspace.suite(self.options)?;
        let mut command = self.command(&["build", "--release"]);
        command.args([
            "--package",
            &package.spec(),
            &format!("--{}", target.kind[0]),
            &target.name,
        ]);
        let printed = run(&mut command)?;
        let program = self.artifacts(&printed)?.pop().and_then(|it| it.executable);
        Ok(Programs::Suite(program.context("cargo built no program")?))
    }

    /// Runs `cargo bench` itself, with a runner that only notes how each program would be started.
    fn build_benches(&self, workspace: &Workspace) -> Result<Benches> {
        let mut targets = BenchTargets::choose(workspace, &self.manifest, self.options)?;
        targets.ensure_any()?;
        let mut command = self.command(&["bench"]);
        for package in &targets.packages {
            command.args(["--package", &package.spec()]);
        }
        command.args(targets.arguments());
        for (_, target) in &targets.chosen {
            copy::add_benchmark_ending(&target.src_path, self.sources)?;
        }
        // A runner's path cannot hold a space, so it is found through the PATH.
        let users_path = env::var_os("PATH").unwrap_or_default();
        let path = env::split_paths(&users_path).chain([self.helpers.folder.clone()]);
        command
            .env("PATH", env::join_paths(path)?)
            .env(
                self.toolchain.runner_variable(),
                format!("{WRAPPER} {RECORD_ARGUMENT}"),
            )
            .env(HELPERS, &self.helpers.folder)
            .env(SOURCES, self.sources);
        let printed = run(&mut command)?;
        let artifacts = self.artifacts(&printed)?;
        let launches: Vec<Launch> = printed.lines().filter_map(Launch::parse).collect();

        let mut build = self.toolchain.describe(self.options);
        build.program = workspace.name(self.options);
        let mut programs = Vec::new();
        for (package, target) in targets.chosen.clone() {
            let is_it = |artifact: &&Artifact| {
                artifact.manifest_path == package.manifest_path
                    && artifact.target.name == target.name
                    && artifact.target.kind == target.kind
            };
            let artifact = artifacts
                .iter()
                .find(is_it)
                .context("cargo built no such bench")?;
            let file = artifact
                .executable
                .clone()
                .context("cargo built no such bench")?;
            if !uses_criterion(&file, &target.name)? {
                targets.skip_as_another_harness(package, target);
                continue;
            }
            build.opt_level = artifact.profile.opt_level.clone();
            build.debug_assertions = artifact.profile.debug_assertions;
            let launch = launches
                .iter()
                .find(|it| it.program.file_name() == file.file_name());
            let launch =
                launch.with_context(|| format!("cargo did not start `{}`", target.name))?;
            let mut variables = launch.variables.clone();
            // A benchmark may call cargo itself.
            variables.remove(&OsString::from(self.toolchain.runner_variable()));
            programs.push(BenchProgram {
                name: target.name.clone(),
                package: package.name.clone(),
                runner: self.toolchain.runner.clone(),
                folder: launch.folder.clone(),
                file,
                variables,
            });
        }
        targets.ensure_any()?;
        let seeded_random = self.helpers.seeded_random();
        Ok(Benches {
            build,
            programs,
            skipped: targets.skipped,
            seeded_random,
        })
    }

    fn command(&self, start: &[&str]) -> Command {
        let mut command = cargo(start);
        command
            .args(self.options.cargo_words())
            .args(configuration::variables_into_copy(self.root, self.sources))
            .arg("--message-format=json-render-diagnostics")
            .arg("--manifest-path")
            .arg(&self.manifest)
            .env("CARGO_TARGET_DIR", self.target_folder)
            .env("CARGO_BUILD_BUILD_DIR", self.target_folder)
            .env(
                USERS_WRAPPER,
                self.toolchain.wrapper.clone().unwrap_or_default(),
            )
            .env("RUSTC_WRAPPER", self.helpers.wrapper())
            .env_remove(HELPERS);
        command
    }

    /// The programs among what cargo built.
    fn artifacts(&self, printed: &str) -> Result<Vec<Artifact>> {
        let mut artifacts: Vec<Artifact> = printed
            .lines()
            .filter_map(|line| serde_json::from_str(line).ok())
            .collect();
        for artifact in &artifacts {
            if artifact.package_id.contains("path+") && (self.is_barred)(&artifact.manifest_path) {
                bail!(
                    "both sides would get `{}` from the working tree. If a cargo configuration patches it in, move that `[patch]` to Cargo.toml",
                    artifact.target.name
                );
            }
        }
        artifacts.retain(|artifact| artifact.executable.is_some());
        Ok(artifacts)
    }
}

fn run(cargo: &mut Command) -> Result<String> {
    let ended = process::output(cargo)?;
    ensure!(
        ended.is_success,
        "cargo failed, with the errors printed above"
    );
    Ok(ended.stdout)
}

/// Told without running it, since another harness might measure for an hour.
fn uses_criterion(program: &Path, name: &str) -> Result<bool> {
    let bytes = fs::read(program).with_context(|| format!("cannot read {}", program.display()))?;
    let holds = |text: &str| memchr::memmem::find(&bytes, text.as_bytes()).is_some();
    if holds(CHANNEL_VARIABLE) {
        return Ok(true);
    }
    ensure!(
        !holds("Benchmark IDs must be unique within a group"),
        "the bench target `{name}` uses a version of criterion that this patternbench cannot measure. It knows 0.4 to 0.8, CodSpeed's crate and criterion2"
    );
    Ok(false)
}

impl Launch {
    fn parse(line: &str) -> Option<Self> {
        let words = line
            .strip_prefix(RECORD_MARK)?
            .strip_prefix(' ')?
            .split(' ');
        let words: Vec<OsString> = words
            .map(|word| Some(os_string(from_hex(word)?)))
            .collect::<Option<_>>()?;
        let [program, folder, variables @ ..] = &words[..] else {
            return None;
        };
        let pairs = variables.as_chunks().0.iter();
        Some(Self {
            program: program.into(),
            folder: folder.into(),
            variables: pairs
                .map(|[name, value]| (name.clone(), value.clone()))
                .collect(),
        })
    }
}

fn os_string(bytes: Vec<u8>) -> OsString {
    #[cfg(unix)]
    return std::os::unix::ffi::OsStringExt::from_vec(bytes);
    #[cfg(windows)]
    String::from_utf8_lossy(&bytes).into_owned().into()
}
