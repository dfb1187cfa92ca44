use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;

use super::options::{Cases, file_name};
use super::run::Measuring;
use super::{Exit, say};
use crate::report;
use crate::suite::{Input, Lineup, Suite};
use crate::trace::{self, Reading};

const EXAMPLES: &str = "\
Examples:
  patternbench trace bullets.csv --summary
  patternbench trace log.csv --columns born,died --fps 60 --out report";

/// Replay object lifetimes logged from your game through every pool
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Trace {
    /// A row per object, with a spawn column and a despawn or destroy column
    #[arg(value_name = "FILE.csv")]
    file: PathBuf,
    /// Print the spawns and the peak, and measure nothing
    #[arg(long, conflicts_with = "out")]
    summary: bool,
    /// The names of the spawn and despawn columns, if they are others
    #[arg(long, value_name = "A,B", value_parser = two_names)]
    columns: Option<[String; 2]>,
    /// The times are in seconds, and the game runs at this frame rate
    #[arg(long, value_parser = frame_rate)]
    fps: Option<f64>,
    #[command(flatten)]
    measuring: Measuring,
}

fn two_names(text: &str) -> Result<[String; 2], &'static str> {
    let names: Vec<String> =
        text.split(',').map(str::trim).filter(|name| !name.is_empty()).map(String::from).collect();
    names.try_into().map_err(|_| "it takes two names with a comma between them")
}

fn frame_rate(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|fps| (0.001..=100_000.0).contains(fps))
        .ok_or("it takes frames a second, from 0.001 to 100000")
}

impl Trace {
    pub fn execute(self, suite: Suite) -> Result<Exit> {
        let reading = Reading { columns: self.columns, fps: self.fps };
        let trace =
            File::open(&self.file).map_err(Into::into).and_then(|file| trace::read(file, &reading));
        let trace = trace.with_context(|| format!("cannot read {}", self.file.display()))?;
        let mut facts = trace.facts(&file_name(&self.file));
        if self.summary {
            say(&report::trace::summary(&facts))?;
            return Ok(Exit::Done);
        }
        trace.ensure_replayable()?;
        facts.shortfalls = trace.shortfalls(facts.peak_live);

        let mut words = vec!["trace".into(), facts.file.clone()];
        words
            .extend(reading.columns.iter().flat_map(|names| ["--columns".into(), names.join(",")]));
        words.extend(reading.fps.iter().flat_map(|fps| ["--fps".into(), fps.to_string()]));
        let input = Some(Input::Trace { lives: trace.into_lives(), peak_live: facts.peak_live });
        let catalog = Lineup::new(suite, input.as_ref())?.catalog()?;
        self.measuring.execute(&Cases::default(), catalog, input, |results| {
            (results.settings.command, results.trace) = (words, Some(facts));
        })
    }
}
