//! Opens what a command measures: a project's own benchmarks, or a game suite.
//!
//! This is the only place that asks which of the two is to be measured. Code that reads stored
//! results, such as `commands/report.rs`, asks their catalog which kind they are.

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use patternbench_games::harness::{Program, Worker, open_job};
use patternbench_measure::fingerprint::Side;
use patternbench_measure::project::{
    BuildOptions, Built, Programs, Project, Repository, freshness,
};
use patternbench_measure::{Console, IfUnavailable, Job};

use crate::CommandLine;
use crate::harnesses::HarnessFlag;
use crate::options::{Cases, Measuring, file_name};
use crate::terminal::Terminal;

/// Which harness to use, and how cargo builds for it.
#[derive(Args, Clone)]
pub struct ProjectOptions {
    #[command(flatten)]
    harness: HarnessFlag,
    #[command(flatten)]
    build: BuildOptions,
}

/// The options that together say what is measured.
pub struct Subject<'a> {
    pub project: &'a ProjectOptions,
    pub cases: &'a Cases,
    pub measuring: &'a Measuring,
    /// The command line that they were parsed from.
    pub command_line: &'a CommandLine,
}

impl Subject<'_> {
    /// The cargo project in the current folder.
    pub fn open_project(&self) -> Result<Project> {
        let mut options = self.project.build.clone();
        if let Some(kind) = self.project.harness.kind {
            options.targets = kind.targets;
        }
        Project::here(&options, &|text| Terminal.note(text))
    }

    /// The job of measuring the code as it is now. For a game suite nothing is built: the suite is
    /// the one compiled into this program.
    pub fn open_current(&self) -> Result<Job> {
        if self.project.harness.is_game_suite() {
            if let Some(option) = self
                .command_line
                .clone()
                .only::<BuildOptions>()
                .first_option()
            {
                bail!(
                    "nothing is built here, so --{option} has no effect; it goes with --criterion or --against"
                );
            }
            return open_suite_of_this_program(self.cases, self.measuring);
        }
        let project = self.open_project()?;
        let job = self.open_built(project.build_working_tree()?)?;
        Ok(job.holding(project))
    }

    /// The job of measuring what cargo has built.
    pub fn open_built(&self, built: Built) -> Result<Job> {
        Job::of_built(built, |built| {
            let setup = self.measuring.setup();
            let Some(kind) = self.project.harness.kind else {
                // No harness was named, so this is a game suite.
                let Programs::Suite(file) = built.programs else {
                    unreachable!("a binary was asked for")
                };
                let program = Program::built(file, Side::new(built.slot_folder, built.root));
                let worker = Worker::new(program, setup, self.cases.scenario()?);
                return open_suite(&worker, self.cases);
            };
            let flag = format!("--{}", kind.flag);
            self.cases.ensure_rust(&flag)?;
            ensure!(
                self.cases.games.scenario.is_none(),
                "--scenario is for the built-in suite, and does not go with {flag}"
            );
            let mut settings = setup.settings(self.cases.selection()?);
            // Whichever command measured them, `run` with the same options measures them again.
            settings.command = self
                .command_line
                .clone()
                .only::<ProjectOptions>()
                .words(file_name);
            settings.command[0] = "run".into();
            Job::new((kind.open)(built, setup)?, settings, &Terminal)
        })
    }

    /// Fails if the code that [`Self::open_current`] would measure is older than its sources.
    pub fn ensure_up_to_date(&self) -> Result<()> {
        match self.project.harness.kind {
            Some(_) => Ok(()),
            None => freshness::ensure_up_to_date(),
        }
    }

    /// The words that start patternbench on this subject, up to its own arguments.
    pub fn program_words(&self, project: Option<&Project>) -> Vec<String> {
        match (self.project.harness.kind, project) {
            (Some(_), _) => vec![freshness::own_name()],
            (None, Some(project)) => project.run_command(),
            (None, None) => freshness::run_command(),
        }
    }

    /// For a user's benchmarks, the gate skips an instrument that is not installed, unless
    /// `--metrics` names it. For a game suite that is an error, unless `--metrics` leaves the
    /// instrument out.
    pub fn policy_for_a_missing_instrument(&self) -> IfUnavailable {
        match self.project.harness.kind {
            Some(_) => IfUnavailable::LeaveOutIfNotInstalled,
            None => IfUnavailable::Fail,
        }
    }
}

/// The job of measuring the game suite of the running program.
pub fn open_suite_of_this_program(cases: &Cases, measuring: &Measuring) -> Result<Job> {
    let mut job = open_suite(&measuring.own_worker(cases.scenario()?)?, cases)?;
    if job.results.build.revision.is_none() && freshness::is_built_here() {
        job.results.build.revision = Repository::here()
            .and_then(|repository| repository.working_revision())
            .ok();
    }
    Ok(job)
}

/// The job of measuring the game suite of `worker`.
pub fn open_suite(worker: &Worker, cases: &Cases) -> Result<Job> {
    let scenario_name = cases.games.scenario.as_deref().map(file_name);
    let own = &cases.games.own;
    let job = open_job(worker, cases.selection()?, &own.read()?, &Terminal);
    let mut job = match &scenario_name {
        Some(name) => job.with_context(|| format!("cannot use {name}"))?,
        None => job?,
    };
    job.results.settings.command = vec!["run".into()];
    if let Some(name) = scenario_name {
        job.results
            .settings
            .command
            .extend(["--scenario".into(), name]);
    }
    job.results.settings.command.extend(own.words());
    Ok(job)
}
