//! `trace`: replays a log from the user's game.

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use patternbench_games::protocol::Input;
use patternbench_games::report;
use patternbench_results::game::{Scene, TraceFacts};
use patternbench_results::{Filter, Size};
use patternbench_trace::{Group, Reading};

use super::run::RunOptions;
use crate::options::{Cases, Exclude, OUTPUT_HEADING, Runtimes, file_name};
use crate::subject::open_suite;
use crate::terminal::print;
use crate::{CommandLine, Exit};

const EXAMPLES: &str = "\
Examples:
  patternbench trace bullets.csv --summary
  patternbench trace bullets.csv 'pool/*/queue'
  patternbench trace log.csv --by scene --summary
  patternbench trace log.csv --columns born,died --fps 60 --out report";

/// Replay object lifetimes logged from your game through every pool
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Trace {
    #[command(flatten)]
    replay: Replay,
    /// Measure only these cases, and their reference: 'pool/*/queue'
    #[arg(value_name = "FILTER", conflicts_with = "summary", help_heading = None)]
    filters: Vec<Filter>,
    #[command(flatten)]
    exclude: Exclude,
    /// Print the spawns and the peak, and measure nothing
    #[arg(long, conflicts_with = "out", help_heading = OUTPUT_HEADING)]
    summary: bool,
    #[command(flatten)]
    runtimes: Runtimes,
    #[command(flatten)]
    options: RunOptions,
}

/// The options that turn a file into a workload. Results store them, so that `reproduce` can read it again.
#[derive(Args)]
pub struct Replay {
    /// A row per object, with spawn and despawn columns; or per event, with frame, id and event
    #[arg(value_name = "FILE.csv")]
    pub file: PathBuf,
    /// For C#: the other live objects in your game. The collector's pauses grow with them
    #[arg(long, value_name = "N", default_value_t = Scene::USUAL.0)]
    #[arg(value_parser = clap::value_parser!(u64).range(..=Scene::LARGEST.0))]
    scene_objects: u64,
    #[command(flatten, next_help_heading = "Reading the file")]
    reading: Reading,
}

/// The trace that is replayed.
pub struct Replayed {
    pub input: Input,
    pub facts: TraceFacts,
}

impl Replay {
    fn read(&self) -> Result<Vec<Group>> {
        let context = || format!("cannot read {}", self.file.display());
        let mut file = File::open(&self.file).with_context(context)?;
        patternbench_trace::read(&mut file, &self.reading).with_context(context)
    }

    fn facts_of(&self, group: &Group) -> TraceFacts {
        TraceFacts {
            group: group.name.clone(),
            ..group.trace.facts(&file_name(&self.file))
        }
    }

    /// Reads the file, and chooses the first of its groups that has the highest peak.
    pub fn busiest_group(&self) -> Result<Replayed> {
        let mut groups = self.read()?;
        let mut all_facts: Vec<TraceFacts> =
            groups.iter().map(|group| self.facts_of(group)).collect();
        let highest_peak = all_facts.iter().map(|facts| facts.peak_live).max();
        let busiest = all_facts
            .iter()
            .position(|facts| Some(facts.peak_live) == highest_peak)
            .unwrap_or(0);
        groups[busiest].trace.ensure_replayable()?;
        for (facts, group) in all_facts.iter_mut().zip(&groups) {
            facts.shortfalls = group.trace.shortfalls(facts.peak_live);
        }

        let mut facts = all_facts.remove(busiest);
        // The others get no chart, so their curves are not stored.
        facts.others = all_facts
            .into_iter()
            .map(|other| TraceFacts {
                most_live: Vec::new(),
                ..other
            })
            .collect();
        let input = Input::Trace {
            lives: groups.remove(busiest).trace.into_lives(),
            peak_live: facts.peak_live,
            scene_objects: Size(self.scene_objects),
        };
        Ok(Replayed { input, facts })
    }
}

impl Trace {
    pub fn execute(self, command_line: &CommandLine) -> Result<Exit> {
        if self.summary {
            let summarise = |group: &Group| report::trace::summary(&self.replay.facts_of(group));
            let summaries: Vec<String> = self.replay.read()?.iter().map(summarise).collect();
            print(&summaries.join("\n\n"))?;
            return Ok(Exit::Done);
        }
        let Replayed { input, facts } = self.replay.busiest_group()?;
        let mut cases = Cases::default();
        cases.filters = self.filters;
        cases.exclude = self.exclude;
        cases.games.runtimes = self.runtimes;
        let mut job = open_suite(&self.options.measuring.own_worker(Some(input))?, &cases)?;
        job.results.settings.command = command_line.clone().only::<Replay>().words(file_name);
        job.results.trace = Some(facts);
        self.options.measure_and_report(job)
    }
}
