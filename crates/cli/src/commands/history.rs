//! `history`: measures a range of commits.

use std::fs;

use anyhow::{Context, Result, ensure};
use clap::Args;
use patternbench_gate::{Builder, ConfigFile, Outcome, history};
use patternbench_measure::project::Repository;
use patternbench_measure::{
    IfUnavailable, UnavailableInstrument, choose_instruments, machine_supports, this_machine,
};
use patternbench_results::{Checksum, Instrument};

use crate::options::{
    AllowDebug, Cases, EveryBench, Measuring, Metrics, Output, file_name,
    hide_what_cannot_be_compared,
};
use crate::output_folder::Purpose;
use crate::subject::{ProjectOptions, Subject};
use crate::terminal::{Terminal, print, print_error};
use crate::{CommandLine, Exit};

const MOST_COMMITS: usize = 1000;

/// Measure a range of commits, and name the commit of each change in cost
#[derive(Args)]
#[command(mut_args(hide_what_cannot_be_compared))]
pub struct History {
    /// The commits: FROM itself, and those after it on the way to TO
    #[arg(value_name = "FROM..TO")]
    range: String,
    #[command(flatten)]
    project: ProjectOptions,
    #[command(flatten)]
    metrics: Metrics,
    #[command(flatten)]
    measuring: Measuring,
    #[command(flatten)]
    every_bench: EveryBench,
    #[command(flatten)]
    config: ConfigFile,
    #[command(flatten)]
    allow_debug: AllowDebug,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    cases: Cases,
}

impl History {
    pub fn execute(self, command_line: &CommandLine) -> Result<Exit> {
        self.cases.refuse_taught_and_csharp("history")?;
        let ends = self
            .range
            .split_once("..")
            .filter(|(from, to)| !from.is_empty() && !to.starts_with('.'));
        let (from, to) = ends.context("give the commits as FROM..TO, such as main~20..main")?;
        let repository = Repository::here()?;
        let range = repository.commits_between(from, if to.is_empty() { "HEAD" } else { to })?;
        ensure!(
            range.len() <= MOST_COMMITS,
            "the range has {} commits, and the limit is {MOST_COMMITS}",
            range.len()
        );
        let folder = self.output.reserve(Purpose::History)?;
        let config = self.config.load(&mut Outcome::default())?;
        let instruments = choose_instruments(
            &Instrument::ALL,
            &self.metrics.instruments,
            IfUnavailable::LeaveOutIfNotInstalled,
            machine_supports,
        )?;

        let subject = Subject {
            project: &self.project,
            cases: &self.cases,
            measuring: &self.measuring,
            command_line,
        };
        let project = subject.open_project()?;
        let conditions = self.conditions(
            command_line,
            &instruments.used,
            project.build_inputs_digest(&repository)?,
        )?;
        let open = |built| {
            let job = subject
                .open_built(built)?
                .with_instruments(&instruments.used);
            self.allow_debug.admit(job)
        };
        let walk = history::History {
            repository: &repository,
            builder: &Builder {
                project: &project,
                open: &open,
            },
            config,
            coverage: self.every_bench.coverage(),
            cache: project.scratch.join("history").join(conditions.to_string()),
            console: &Terminal,
        };
        let left_out = instruments.unavailable.iter();
        let left_out = left_out.map(|UnavailableInstrument { instrument, reason }| {
            format!("{instrument} not measured: {reason}")
        });
        let commits = walk.measure(range, left_out.collect())?;

        folder.publish(history::render(&commits)?)?;
        print(&format!(
            "{}\n\nHistory: {}",
            history::summary(&commits),
            folder.path().join("history.md").display()
        ))?;
        let mut cases = commits
            .iter()
            .flat_map(|commit| &commit.results)
            .flat_map(|results| &results.cases);
        if cases.any(|case| case.broken_instruments().next().is_some()) {
            print_error("an instrument failed, as said above, so steps may have been missed");
            return Ok(Exit::Error);
        }
        Ok(Exit::Done)
    }

    /// A digest of everything but the commit that a figure depends on. It names the cache's folder.
    fn conditions(
        &self,
        command_line: &CommandLine,
        instruments: &[Instrument],
        project: Checksum,
    ) -> Result<Checksum> {
        let mut files = vec![self.config.path()];
        files.extend(self.cases.games.scenario.clone());
        for folder in std::env::current_dir()?.ancestors() {
            files.push(folder.join(".cargo/config.toml"));
            files.push(folder.join(".cargo/config"));
        }
        let conditions = serde_json::json!({
            "machine": this_machine(),
            "project": project,
            "files": Vec::from_iter(files.iter().map(|file| fs::read(file).ok())),
            "version": env!("CARGO_PKG_VERSION"),
            "program length": std::env::current_exe()?.metadata()?.len(),
            "options": command_line.clone().without(&["range", "out", "force"]).words(file_name),
            "instruments": instruments,
            "variables": self.measuring.setup().digests(),
        });
        Ok(Checksum::of_bytes(conditions.to_string().as_bytes()))
    }
}
