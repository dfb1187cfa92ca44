use anyhow::Result;
use clap::Args;

use super::job::{Job, take_turn};
use super::options::{Cases, Publishing, Workers};
use super::{Exit, complain, conclude, publish, remark, report};
use crate::project::BuildOptions;
use crate::report::{OutputFolder, Purpose};
use crate::results::Instrument;
use crate::text::capitalised;

/// Measure the patterns, or your criterion benches, and write a report
#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    cases: Cases,
    #[command(flatten)]
    build: BuildOptions,
    #[command(flatten)]
    measuring: Measuring,
}

#[derive(Args)]
pub struct Measuring {
    /// What to measure [default: all that this machine can]
    #[arg(long, value_delimiter = ',', ignore_case = true, value_name = "M,M")]
    metrics: Vec<Instrument>,
    #[command(flatten)]
    publishing: Publishing,
    #[command(flatten)]
    pub workers: Workers,
    /// Measure an unoptimised build, and mark the results as such
    #[arg(long)]
    allow_debug: bool,
}

impl Run {
    pub fn execute(self) -> Result<Exit> {
        let job = Job::open(&self.cases, &self.measuring.workers, &self.build)?;
        self.measuring.execute(job)
    }
}

impl Measuring {
    /// Measures and reports.
    pub fn execute(self, mut job: Job) -> Result<Exit> {
        let ids = job.with_references(&job.selected()?);
        job.ensure_optimised(self.allow_debug)?;
        let refused = job.results.settings.selection.refused_sizes(&job.results.catalog);
        job.results.notes.extend(refused.iter().map(|note| format!("{note}.")));
        self.choose_instruments(&mut job)?;
        let Publishing { out, force, language, .. } = &self.publishing;
        self.publishing.sign(&mut job.results);
        let folder = OutputFolder::claim(out.as_deref(), *force, Purpose::Report(&ids))?;
        job.results.notes.iter().for_each(|note| remark(&format!("note: {note}")));

        let _turn = take_turn()?;
        job.measure(&ids)?;
        let troubles = job.troubles.iter().map(|trouble| format!("{}.", capitalised(trouble)));
        job.results.notes.extend(troubles);
        let results = job.results;
        crate::report::render(&results, (*language).into())
            .and_then(|contents| publish(&folder, contents))
            .map_err(|error| OutputFolder::rescue(error, &[("results.json", results.to_json())]))?;
        report::summarise(&results, &folder, *language)?;
        let exit = conclude(&results.cases);
        job.troubles.iter().for_each(|trouble| complain(trouble));
        Ok(if job.troubles.is_empty() { exit } else { Exit::Broken })
    }

    /// An instrument that is missing is an error if it was named, or else a note.
    fn choose_instruments(&self, job: &mut Job) -> Result<()> {
        let by_default = self.metrics.is_empty();
        for (instrument, figures) in
            Instrument::ALL.into_iter().zip(["Times", "Heap figures", "Instruction counts"])
        {
            match (by_default || self.metrics.contains(&instrument)).then(|| job.has(instrument)) {
                Some(Ok(())) => job.results.settings.metrics.push(instrument),
                Some(Err(why)) if by_default => {
                    job.results.notes.push(format!("{figures} are missing: {why}."))
                }
                other => other.unwrap_or(Ok(()))?,
            }
        }
        Ok(())
    }
}
