//! Runs one bench program as cargo would: by itself, or under callgrind.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::calls::{self, Span};
use super::ids;
use crate::project::BenchProgram;
use crate::protocol::COUNTING_TUNABLES;
use crate::results::Seed;
use crate::targets::process::{Ended, INSTRUMENT_SLOWDOWN, Launch};
use crate::targets::target::Setup;
use crate::targets::{callgrind, variables};
use crate::text::private;

pub struct Program {
    pub built: BenchProgram,
    pub setup: Setup,
    /// Where our clock is.
    scratch: PathBuf,
    /// What a process takes that runs no bench. The set-up of every group runs all the same.
    pub start_up: Duration,
}

impl Program {
    /// The program, and its benches in the order that it runs them, or why it does not list them.
    pub fn open(
        built: BenchProgram,
        setup: Setup,
        scratch: PathBuf,
    ) -> Result<(Self, Result<Vec<String>, String>)> {
        let (this, start) =
            (Self { built, setup, scratch, start_up: Duration::ZERO }, Instant::now());
        let command = &|folder: &Path| {
            Ok(this.command(Command::new(&this.built.file), folder, None, "--list"))
        };
        let ended = Launch {
            command,
            timeout: this.setup.timeout,
            sign_of_life: "stdout",
            is_timed: false,
        }
        .run()?;
        let (start_up, output) = (start.elapsed(), ended.read("stdout"));
        let names = output
            .lines()
            .filter_map(|line| line.strip_suffix(": benchmark").or(line.strip_suffix(": bench")));
        let listed = trouble(&ended).map_or_else(|| Ok(names.map(String::from).collect()), Err);
        Ok((Self { start_up, ..this }, listed))
    }

    /// `timeout` is for each of the benches. Their samples are left in the folder `home`.
    pub fn time(&self, options: &str, names: &[&str], timeout: Duration) -> Result<Ended> {
        let command = &|folder: &Path| {
            let mut command = self.command(Command::new(&self.built.file), folder, None, options);
            command.arg(ids::exactly(names));
            Ok(command)
        };
        Launch { command, timeout, sign_of_life: "stdout", is_timed: true }.run()
    }

    /// `more` are options for callgrind.
    pub fn count(&self, names: &[&str], span: Span, seed: Seed, more: &[&str]) -> Result<Ended> {
        let options: Vec<String> =
            calls::options().into_iter().chain(more.iter().map(|&it| it.into())).collect();
        let users = std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
        let libraries = std::env::join_paths(
            [self.scratch.clone()]
                .into_iter()
                .chain(std::env::split_paths(&users).filter(|it| it.has_root())),
        )?;
        let command = &|folder: &Path| {
            let valgrind = callgrind::command(&self.built.file, folder, &options);
            let mut command =
                self.command(valgrind, folder, Some(COUNTING_TUNABLES), "--profile-time 1");
            command
                .env("LD_LIBRARY_PATH", &libraries)
                .env("LD_PRELOAD", calls::CLOCK_LIBRARY)
                .env("PATTERNBENCH_SEED", format!("{:016x}", seed.0))
                .env("PATTERNBENCH_STEP", format!("{:016x}", span.step_nanos()))
                .arg(ids::exactly(names));
            Ok(command)
        };
        let timeout = self.setup.timeout * INSTRUMENT_SLOWDOWN;
        Launch { command, timeout, sign_of_life: "stdout", is_timed: false }.run()
    }

    fn command(
        &self,
        mut command: Command,
        folder: &Path,
        tunables: Option<&str>,
        options: &str,
    ) -> Command {
        variables::restrict(&mut command, &self.setup.variables, tunables);
        command
            .current_dir(&self.built.folder)
            .env("CARGO_MANIFEST_DIR", &self.built.folder)
            .env("CRITERION_HOME", folder.join("home"))
            .arg("--bench")
            .args(options.split(' '));
        command
    }
}

/// Why a bench program ended badly, with its panic if it had one.
pub fn trouble(ended: &Ended) -> Option<String> {
    let (reason, said) = (ended.trouble.clone()?, ended.read("stderr"));
    let panic = said
        .split_once("panicked at ")
        .map(|(_, rest)| rest.lines().take(2).collect::<Vec<_>>().join(" "));
    Some(panic.map_or(reason, |panic| private::text(&format!("it panicked at {panic:.300}"), &[])))
}
