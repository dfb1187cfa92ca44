use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;

use super::job::Job;
use super::options::{Cases, Exclude, Runtimes, file_name};
use super::run::Measuring;
use super::{Exit, say};
use crate::protocol::Input;
use crate::report;
use crate::results::{Filter, Scene, Size, TraceFacts};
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
    #[command(flatten)]
    replay: Replay,
    /// Measure only these cases, and their reference: 'pool/*/queue'
    #[arg(value_name = "FILTER", conflicts_with = "summary")]
    filters: Vec<Filter>,
    #[command(flatten)]
    exclude: Exclude,
    /// Print the spawns and the peak, and measure nothing
    #[arg(long, conflicts_with = "out")]
    summary: bool,
    #[command(flatten, next_help_heading = "Options")]
    runtimes: Runtimes,
    #[command(flatten)]
    measuring: Measuring,
}

/// What makes a workload of a file.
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

impl Replay {
    fn read(&self) -> Result<(Vec<Group>, Vec<TraceFacts>)> {
        let groups = File::open(&self.file)
            .map_err(Into::into)
            .and_then(|file| trace::read(file, &self.reading));
        let groups = groups.with_context(|| format!("cannot read {}", self.file.display()))?;
        let facts_of = |group: &Group| TraceFacts {
            group: group.name.clone(),
            ..group.trace.facts(&file_name(&self.file))
        };
        let facts = groups.iter().map(facts_of).collect();
        Ok((groups, facts))
    }

    pub fn input(&self) -> Result<(Input, TraceFacts)> {
        let (mut groups, mut all) = self.read()?;
        // The first of the groups with the highest peak is the one that is replayed.
        let busiest = (0..all.len()).rev().max_by_key(|&index| all[index].peak_live).unwrap_or(0);
        groups[busiest].trace.ensure_replayable()?;
        for (facts, group) in all.iter_mut().zip(&groups) {
            facts.shortfalls = group.trace.shortfalls(facts.peak_live);
        }
        let (mut facts, lives) = (all.remove(busiest), groups.remove(busiest).trace.into_lives());
        facts.others =
            all.into_iter().map(|other| TraceFacts { most_live: Vec::new(), ..other }).collect();
        Ok((
            Input::Trace {
                lives,
                peak_live: facts.peak_live,
                scene_objects: Size(self.scene_objects),
            },
            facts,
        ))
    }

    fn words(&self) -> Vec<String> {
        let file = file_name(&self.file);
        let file = if file.starts_with('-') { format!("./{file}") } else { file };
        let scene = (self.scene_objects != Scene::USUAL.0)
            .then(|| ["--scene-objects".into(), self.scene_objects.to_string()]);
        ["trace".into(), file]
            .into_iter()
            .chain(self.reading.words())
            .chain(scene.into_iter().flatten())
            .collect()
    }
}

impl Trace {
    pub fn execute(self) -> Result<Exit> {
        if self.summary {
            say(&self
                .replay
                .read()?
                .1
                .iter()
                .map(report::trace::summary)
                .collect::<Vec<_>>()
                .join("\n\n"))?;
            return Ok(Exit::Done);
        }
        let (input, facts) = self.replay.input()?;
        let mut cases = Cases::default();
        cases.filters = self.filters;
        cases.exclude = self.exclude;
        cases.runtimes = self.runtimes;
        let mut job = Job::of(self.measuring.workers.this_program(Some(input))?, &cases)?;
        (job.results.settings.command, job.results.trace) = (self.replay.words(), Some(facts));
        self.measuring.execute(job)
    }
}
