//! `reproduce`: measures saved results again.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, CommandFactory, FromArgMatches, Parser};
use patternbench_games::protocol::Input;
use patternbench_games::reproduce::{reproduce, selection_here};
use patternbench_measure::Job;
use patternbench_report::{Words, busy};
use patternbench_results::Results;
use patternbench_text::UserError;

use super::trace::Replay;
use crate::options::{AllowDebug, Cases, Measuring, Own, file_name};
use crate::subject::{ProjectOptions, Subject, open_suite};
use crate::terminal::{print, print_error, print_failed_cases};
use crate::{CommandLine, Exit, harnesses};

/// Measure saved results again, and say which counts and ratios agree
#[derive(Args)]
#[command(mut_arg("seed", |seed| seed.hide(true)))]
pub struct Reproduce {
    /// A run's or a paper's results.json
    #[arg(value_name = "RESULTS.json")]
    results: PathBuf,
    #[command(flatten)]
    own: Own,
    #[command(flatten)]
    measuring: Measuring,
    #[command(flatten)]
    allow_debug: AllowDebug,
}

/// Parses the command that results store, which is a subcommand and the options of `T`.
#[derive(Parser)]
struct StoredCommand<T: Args> {
    #[command(flatten)]
    options: T,
}

impl Reproduce {
    pub fn execute(mut self) -> Result<Exit> {
        let stored = Results::load(&self.results)?;
        self.measuring.seed = stored.settings.seed.0;
        let mut skipped = Vec::new();
        let mut cases = Cases::of(selection_here(&stored, &mut skipped));
        // The results hold the author's C#, but code from somebody else's file is never run unasked.
        cases.games.own = self.own.clone();
        let job = self.open(&stored, &cases)?;
        job.ensure_optimised(self.allow_debug.is_given)?;
        let reproduction = reproduce(&stored, job, &mut skipped)?;

        print(&reproduction.summary)?;
        for (run, results) in [("stored", &stored), ("new", &reproduction.results)] {
            if let Some(warning) = busy(&results.cases, Words::default()) {
                print(&format!("In the {run} run: {warning}"))?;
            }
        }
        for what in &skipped {
            print_error(&format!("not measured again: {what}"));
        }
        let has_failed_case = print_failed_cases(&reproduction.results.cases) == Exit::Error;
        let (exit, verdict) = if reproduction.has_disagreement {
            (
                Exit::Regression,
                "Not reproduced: some figures do not agree.",
            )
        } else if has_failed_case || !skipped.is_empty() {
            (
                Exit::Error,
                "Partly reproduced: nothing disagrees, but some cases could not be measured.",
            )
        } else if reproduction.has_open_figure {
            (
                Exit::Done,
                "Reproduced, as far as the figures could be compared.",
            )
        } else {
            (Exit::Done, "Reproduced.")
        };
        print(&format!("\n{verdict}"))?;
        Ok(exit)
    }

    /// The job of measuring what `stored` came from: the same benchmarks, or the same suite and input.
    fn open(&self, stored: &Results, cases: &Cases) -> Result<Job> {
        let command = &stored.settings.command;
        if harnesses::named_in(command).is_none() {
            return open_suite(&self.measuring.own_worker(self.input_of(stored)?)?, cases);
        }
        let mut parser = StoredCommand::<ProjectOptions>::command();
        let matches = parser.try_get_matches_from_mut(command)?;
        let project = ProjectOptions::from_arg_matches(&matches)?;
        let command_line = CommandLine::record(&parser, &matches);
        Subject {
            project: &project,
            cases,
            measuring: &self.measuring,
            command_line: &command_line,
        }
        .open_current()
    }

    /// The user's own workload that `stored` measured, if there was one.
    fn input_of(&self, stored: &Results) -> Result<Option<Input>> {
        let settings = &stored.settings;
        if stored.trace.is_none() {
            let scenario = settings.scenario.clone().map(Input::Scenario);
            return Ok(scenario.or(settings.bullets.map(Input::Bullets)));
        }
        let mut replay = StoredCommand::<Replay>::try_parse_from(&settings.command)?.options;
        let name = file_name(&replay.file);
        let places = [self.results.with_file_name(&name), PathBuf::from(&name)];
        let missing = || {
            UserError::new(
                format!("these results replay {name}"),
                "put that file beside them",
            )
        };
        replay.file = places
            .into_iter()
            .find(|place| place.is_file())
            .ok_or_else(missing)?;
        Ok(Some(replay.busiest_group()?.input))
    }
}
