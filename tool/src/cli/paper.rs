use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, value_parser};

use super::job::{Job, take_turn};
use super::options::{Cases, Publishing, Workers};
use super::{Exit, conclude, publish, remark, say};
use crate::protocol::Input;
use crate::report::paper::{self, Notes};
use crate::report::{OutputFolder, Purpose, busy};
use crate::results::{Instrument, Results, Runtime, Selection, Size};
use crate::targets::CSharp;
use crate::text::file::{self, LARGEST_TYPED};

const USUAL_BULLETS: Size = Size(300);

const EXAMPLES: &str = "\
Examples:
  patternbench paper --language ko --bullets 500 --author 'Your name' --out lab
  patternbench paper lab/results.json --language ko --notes notes.md --out lab --force";

/// Measure the taught patterns in Rust and C#, and write a short paper to hand in
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Paper {
    /// Write the paper from these results, and measure nothing
    #[arg(value_name = "RESULTS.json")]
    results: Option<PathBuf>,
    /// The bullets in flight in your game, and as many agents and listeners; up to 5000 [default: 300]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=5000))]
    bullets: Option<u64>,
    /// Your own text, under headings of the paper such as "## Conclusion"
    #[arg(long, value_name = "FILE.md")]
    notes: Option<PathBuf>,
    #[command(flatten)]
    publishing: Publishing,
    #[command(flatten)]
    workers: Workers,
    /// Measure an unoptimised build, and mark the results as such
    #[arg(long)]
    allow_debug: bool,
}

impl Paper {
    pub fn execute(self) -> Result<Exit> {
        let Publishing { out, force, language, .. } = &self.publishing;
        let read = |path: &PathBuf| {
            let notes = file::read(path, LARGEST_TYPED)
                .map_err(Into::into)
                .and_then(|text| Notes::parse(&text, (*language).into()));
            notes.with_context(|| format!("cannot use {}", path.display()))
        };
        let notes = self.notes.as_ref().map(read).transpose()?.unwrap_or_default();
        let (mut results, folder) = match &self.results {
            Some(path) => {
                let results = Results::load(path)?;
                if let Some((_, measured)) = self
                    .bullets
                    .zip(results.settings.bullets)
                    .filter(|(asked, measured)| *asked != measured.0)
                {
                    anyhow::bail!(
                        "these results are for {measured} bullets; to measure another number, leave the file out"
                    );
                }
                let folder = self.publishing.claim_for(&results, Purpose::Paper)?;
                (results, folder)
            }
            None => {
                let folder = OutputFolder::claim(out.as_deref(), *force, Purpose::Paper)?;
                (self.measure()?, folder)
            }
        };
        self.publishing.sign(&mut results);
        let size = self.bullets.map(Size).or(results.settings.bullets).unwrap_or(USUAL_BULLETS);
        let written = paper::render(&results, size, &notes, *language)
            .and_then(|contents| publish(&folder, contents));
        written.map_err(|error| match self.results {
            Some(_) => error,
            None => OutputFolder::rescue(error, &[("results.json", results.to_json())]),
        })?;
        if let Some(warning) = busy(&results.cases, (*language).into()) {
            say(&warning)?;
        }
        say(&format!(
            "Paper: {}\nOpen it in a browser, and print it to PDF on A4.",
            folder.path().join("paper.html").display()
        ))?;
        Ok(if self.results.is_some() { Exit::Done } else { conclude(&results.cases) })
    }

    fn measure(&self) -> Result<Results> {
        let (bullets, csharp) =
            (self.bullets.map_or(USUAL_BULLETS, Size), CSharp::nearest_to_unity());
        if let Err(why) = &csharp {
            remark(&format!(
                "note: with no C#, the paper can say nothing about garbage collection: {why}"
            ));
        }
        let runtimes = [Runtime::default()].into_iter().chain(csharp).collect();
        let cases =
            Cases::of(Selection { all: true, taught: true, runtimes, ..Selection::default() });
        let mut job = Job::of(self.workers.this_program(Some(Input::Bullets(bullets)))?, &cases)?;
        job.ensure_optimised(self.allow_debug)?;
        job.results.settings.command =
            ["paper", "--bullets", &bullets.to_string()].map(String::from).into();
        job.results.settings.metrics = [Instrument::Time, Instrument::Allocations]
            .into_iter()
            .filter(|&it| job.has(it).is_ok())
            .collect();
        let mut ids = job.selected()?;
        // Rust has no pauses to show.
        ids.retain(|id| id.workload != "scene" || !id.runtime.is_rust());
        let _turn = take_turn()?;
        job.measure(&ids)?;
        job.results.keep(|_| true);
        Ok(job.results)
    }
}
