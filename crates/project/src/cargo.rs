//! Runs cargo on one copy of a project, to build the programs that are to be measured.
//!
//! Our own compiler settings are added by a wrapper, which cargo is given as `RUSTC_WRAPPER`. So
//! they add to the user's flags, in whichever of cargo's many ways those flags are set.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use patternbench_probe::build_settings::{HELPERS, RECORD_ARGUMENT, SOURCES, USERS_WRAPPER};
use patternbench_probe::protocol::CHANNEL_VARIABLE;

use super::bench_targets::BenchTargets;
use super::cargo_output::{self, CargoOutput};
use super::helpers::{Helpers, WRAPPER};
use super::options::BuildOptions;
use super::programs::{BenchProgram, Benches, Programs};
use super::toolchain::Toolchain;
use super::workspace::{PackageTarget, Workspace, cargo, package_spec, target_arguments};
use super::{configuration, copy};
use crate::process;

/// A message of criterion's, by which a program that was built with it is recognised.
const CRITERION_MESSAGE: &str = "Benchmark IDs must be unique within a group";

/// Everything that cargo needs in order to build one copy.
pub struct CargoBuild<'a> {
    pub options: &'a BuildOptions,
    pub toolchain: &'a Toolchain,
    pub helpers: &'a Helpers,
    /// The user's folder that the copy stands for.
    pub root: &'a Path,
    /// The root of the copy.
    pub copy: &'a Path,
    /// The manifest in the copy that stands for the user's current folder.
    pub manifest: PathBuf,
    pub target_folder: &'a Path,
    /// Whether the package with this manifest must not be part of the build, because the other
    /// side would be built from the same files.
    pub is_forbidden: &'a dyn Fn(&Path) -> bool,
}

impl CargoBuild<'_> {
    pub fn run(&self) -> Result<Programs> {
        let workspace = Workspace::read(Some(&self.manifest))?;
        if self.options.builds_benches() {
            let benches = self.build_benches(&workspace)?;
            Ok(Programs::Benches(Box::new(benches)))
        } else {
            let executable = self.build_suite(&workspace)?;
            Ok(Programs::Suite(executable))
        }
    }

    fn build_suite(&self, workspace: &Workspace) -> Result<PathBuf> {
        let suite = workspace.suite(self.options)?;
        let mut command = self.command(&["build", "--release"]);
        command
            .arg("--package")
            .arg(package_spec(&suite.package.id));
        command.args(target_arguments(suite.target));
        let output = self.execute(&mut command)?;
        output.last_executable().context("cargo built no program")
    }

    fn build_benches(&self, workspace: &Workspace) -> Result<Benches> {
        let mut targets = BenchTargets::choose(workspace, &self.manifest, self.options)?;
        targets.ensure_any_chosen()?;
        for bench in &targets.chosen {
            copy::add_benchmark_ending(bench.target.src_path.as_std_path(), self.copy)?;
        }
        let mut command = self.bench_command(&targets)?;
        let output = self.execute(&mut command)?;

        let mut build = self.toolchain.describe(self.options);
        build.program = workspace.name(self.options);
        let mut programs = Vec::new();
        for bench in targets.chosen.clone() {
            let artifact = output
                .program_artifact(bench)
                .context("cargo built no such bench")?;
            let executable =
                cargo_output::executable(artifact).context("cargo built no such bench")?;
            if uses_criterion(&executable, &bench.target.name)? {
                build.opt_level = artifact.profile.opt_level.clone();
                build.debug_assertions = artifact.profile.debug_assertions;
                programs.push(self.bench_program(bench, executable, &output)?);
            } else {
                targets.skip_as_another_harness(bench);
            }
        }
        targets.ensure_any_chosen()?;
        Ok(Benches {
            build,
            programs,
            skipped: targets.skipped,
            seeded_random: self.helpers.seeded_random(),
        })
    }

    /// `cargo bench`, with a runner that starts nothing and prints how each program would be
    /// started. That gives the exact folder and variables that a benchmark expects.
    fn bench_command(&self, targets: &BenchTargets) -> Result<Command> {
        let mut command = self.command(&["bench"]);
        for package in &targets.packages {
            command.arg("--package").arg(package_spec(&package.id));
        }
        command.args(targets.arguments());

        // A runner's path cannot hold a space, so the runner is found through the PATH.
        let users_path = env::var_os("PATH").unwrap_or_default();
        let mut search_path: Vec<PathBuf> = env::split_paths(&users_path).collect();
        search_path.push(self.helpers.folder.clone());
        command
            .env("PATH", env::join_paths(search_path)?)
            .env(
                self.toolchain.runner_variable(),
                format!("{WRAPPER} {RECORD_ARGUMENT}"),
            )
            .env(HELPERS, &self.helpers.folder)
            .env(SOURCES, self.copy);
        Ok(command)
    }

    fn bench_program(
        &self,
        bench: PackageTarget,
        executable: PathBuf,
        output: &CargoOutput,
    ) -> Result<BenchProgram> {
        let name = bench.target.name.clone();
        let launch = output
            .launch_of(&executable)
            .with_context(|| format!("cargo did not start `{name}`"))?;
        let mut variables = launch.variables.clone();
        // A benchmark may call cargo itself, and that call must not get our runner.
        variables.remove(&OsString::from(self.toolchain.runner_variable()));
        Ok(BenchProgram {
            name,
            package: bench.package.name.to_string(),
            file: executable,
            folder: launch.folder.clone(),
            variables,
            runner: self.toolchain.runner.clone(),
        })
    }

    /// A cargo command with the settings that every build shares.
    fn command(&self, first_arguments: &[&str]) -> Command {
        let mut command = cargo(first_arguments);
        command
            .args(self.options.cargo_arguments())
            .args(configuration::redirect_relative_variables(
                self.root, self.copy,
            ))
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
        // Some libraries, such as mimalloc, compile in the time of their build. Two sides would then
        // never have the same code. C compilers take the time from this variable instead.
        if env::var_os("SOURCE_DATE_EPOCH").is_none() {
            const START_OF_THE_YEAR_2000: &str = "946684800";
            command.env("SOURCE_DATE_EPOCH", START_OF_THE_YEAR_2000);
        }
        command
    }

    /// Runs cargo. This fails if cargo does, or if it has built a forbidden package.
    fn execute(&self, command: &mut Command) -> Result<CargoOutput> {
        let finished = process::output(command)?;
        ensure!(
            finished.is_success,
            "cargo failed, with the errors printed above"
        );
        let output = CargoOutput::parse(&finished.stdout);
        for artifact in &output.artifacts {
            let is_local = artifact.package_id.repr.contains("path+");
            let is_forbidden =
                is_local && (self.is_forbidden)(artifact.manifest_path.as_std_path());
            ensure!(
                !is_forbidden,
                "both sides would get `{}` from the working tree. \
                 If a cargo configuration patches it in, move that `[patch]` to Cargo.toml",
                artifact.target.name
            );
        }
        Ok(output)
    }
}

/// Whether a bench target uses criterion. This fails for a version that our probe does not know.
///
/// It searches the executable and does not run it, since another harness might run for an hour.
fn uses_criterion(executable: &Path, target_name: &str) -> Result<bool> {
    let bytes =
        fs::read(executable).with_context(|| format!("cannot read {}", executable.display()))?;
    let contains = |text: &str| memchr::memmem::find(&bytes, text.as_bytes()).is_some();
    let has_our_probe = contains(CHANNEL_VARIABLE);
    if has_our_probe {
        return Ok(true);
    }
    ensure!(
        !contains(CRITERION_MESSAGE),
        "the bench target `{target_name}` uses a version of criterion that this patternbench \
         cannot measure. It knows 0.4 to 0.8, CodSpeed's crate and criterion2"
    );
    Ok(false)
}
