use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;

use super::job::Job;
use super::options::{Cases, file_name};
use super::run::Measuring;
use super::{Exit, say};
use crate::protocol::Input;
use crate::report;
use crate::results::{Filter, TraceFacts};
use crate::trace::{self, Group, Reading};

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
    /// A row per object, with spawn and despawn columns; or per event, with frame, id and event
    #[arg(value_name = "FILE.csv")]
    file: PathBuf,
    /// Measure only these cases, and their reference: 'pool/*/queue'
    #[arg(value_name = "FILTER", conflicts_with = "summary")]
    filters: Vec<Filter>,
    /// Print the spawns and the peak, and measure nothing
    #[arg(long, conflicts_with = "out")]
    summary: bool,
    #[command(flatten)]
    measuring: Measuring,
    #[command(flatten, next_help_heading = "Reading the file")]
    reading: Reading,
}

impl Trace {
    pub fn execute(self) -> Result<Exit> {
        let groups = File::open(&self.file)
            .map_err(Into::into)
            .and_then(|file| trace::read(file, &self.reading));
        let mut groups = groups.with_context(|| format!("cannot read {}", self.file.display()))?;
        let file = file_name(&self.file);
        let facts_of =
            |group: &Group| TraceFacts { group: group.name.clone(), ..group.trace.facts(&file) };
        let mut all: Vec<TraceFacts> = groups.iter().map(facts_of).collect();
        if self.summary {
            say(&all.iter().map(report::trace::summary).collect::<Vec<_>>().join("\n\n"))?;
            return Ok(Exit::Done);
        }

        // The first of the groups with the highest peak is the one that is replayed.
        let busiest = (0..all.len()).rev().max_by_key(|&index| all[index].peak_live).unwrap_or(0);
        groups[busiest].trace.ensure_replayable()?;
        for (facts, group) in all.iter_mut().zip(&groups) {
            facts.shortfalls = group.trace.shortfalls(facts.peak_live);
        }
        let (mut facts, lives) = (all.remove(busiest), groups.remove(busiest).trace.into_lives());
        drop(groups);
        facts.others =
            all.into_iter().map(|other| TraceFacts { most_live: Vec::new(), ..other }).collect();

        let file = if file.starts_with('-') { format!("./{file}") } else { file };
        let words = ["trace".into(), file].into_iter().chain(self.reading.words()).collect();
        let input = Some(Input::Trace { lives, peak_live: facts.peak_live });
        let mut cases = Cases::default();
        cases.filters = self.filters;
        let mut job = Job::of(self.measuring.workers.this_program(input)?, &cases)?;
        (job.results.settings.command, job.results.trace) = (words, Some(facts));
        self.measuring.execute(job)
    }
}
