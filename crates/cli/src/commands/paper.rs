//! `paper`: writes a student's paper.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, value_parser};
use patternbench_games::paper;
use patternbench_games::paper::Notes;
use patternbench_games::paper::contents::USUAL_SIZE;
use patternbench_games::protocol::Input;
use patternbench_report::busy;
use patternbench_results::{Results, Size};
use patternbench_text::file::LARGEST_TYPED_MIB;
use patternbench_text::{UserError, file};

use crate::Exit;
use crate::options::{AllowDebug, Cases, Measuring, Publishing};
use crate::output_folder::{OutputFolder, Purpose};
use crate::subject::open_suite;
use crate::terminal::{Terminal, print, print_failed_cases};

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
    measuring: Measuring,
    #[command(flatten)]
    allow_debug: AllowDebug,
}

impl Paper {
    pub fn execute(self) -> Result<Exit> {
        let notes = self.read_notes()?;
        if let Some(path) = &self.results {
            let mut results = self.load(path)?;
            let folder = self.publishing.claim_for(&results, Purpose::Paper)?;
            self.write(&mut results, &notes, &folder)?;
            self.print_summary(&results, &folder)?;
            return Ok(Exit::Done);
        }
        let folder = self.publishing.output.claim(Purpose::Paper)?;
        let mut results = self.measure()?;
        let written = self.write(&mut results, &notes, &folder);
        written
            .map_err(|error| OutputFolder::rescue(error, &[("results.json", results.to_json())]))?;
        self.print_summary(&results, &folder)?;
        Ok(print_failed_cases(&results.cases))
    }

    fn read_notes(&self) -> Result<Notes> {
        let Some(path) = &self.notes else {
            return Ok(Notes::default());
        };
        let context = || format!("cannot use {}", path.display());
        let text = file::read(path, LARGEST_TYPED_MIB).with_context(context)?;
        Notes::parse(&text, patternbench_games::words(self.publishing.language))
            .with_context(context)
    }

    fn load(&self, path: &Path) -> Result<Results> {
        let results = Results::load(path)?;
        if let Some((asked, measured)) = self.bullets.zip(results.settings.bullets) {
            ensure!(
                asked == measured.0,
                UserError::new(
                    format!("these results are for {measured} bullets"),
                    "to measure another number, leave the file out"
                )
            );
        }
        Ok(results)
    }

    fn write(&self, results: &mut Results, notes: &Notes, folder: &OutputFolder) -> Result<()> {
        self.publishing.set_title_and_author(results);
        let size = self
            .bullets
            .map(Size)
            .or(results.settings.bullets)
            .unwrap_or(USUAL_SIZE);
        folder.publish(paper::render(
            results,
            size,
            notes,
            self.publishing.language,
        )?)
    }

    fn print_summary(&self, results: &Results, folder: &OutputFolder) -> Result<()> {
        if let Some(warning) = busy(&results.cases, self.publishing.language.into()) {
            print(&warning)?;
        }
        let page = folder.path().join("paper.html");
        print(&format!(
            "Paper: {}\nOpen it in a browser, and print it to PDF on A4.",
            page.display()
        ))
    }

    fn measure(&self) -> Result<Results> {
        let bullets = self.bullets.map_or(USUAL_SIZE, Size);
        let cases = Cases::of(paper::selection(&Terminal));
        let mut job = open_suite(
            &self.measuring.own_worker(Some(Input::Bullets(bullets)))?,
            &cases,
        )?;
        job.ensure_optimised(self.allow_debug.is_given)?;
        job.results.settings.command =
            vec!["paper".into(), "--bullets".into(), bullets.to_string()];
        paper::measure(job)
    }
}
