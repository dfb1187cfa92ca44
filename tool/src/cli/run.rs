use anyhow::Result;
use clap::Args;

use super::job::{self, Job, take_turn};
use super::options::{Cases, Publishing, Workers};
use super::{Exit, conclude, remark, report};
use crate::analysis::Repeats;
use crate::measure::Schedule;
use crate::project::BuildOptions;
use crate::report::{OutputFolder, Purpose};
use crate::results::Instrument;
use crate::text::list;

/// Verify, measure, and write a report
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
    /// The instruments to use [default: all that this machine has]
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
        let Publishing { out, force, title, author } = self.publishing;
        (job.results.title, job.results.author) = (title, author);
        let folder = OutputFolder::claim(out.as_deref(), force, Purpose::Report(&ids))?;
        job.results.notes.iter().for_each(|note| remark(&format!("note: {note}")));

        let (_turn, instruments, catalog) =
            (take_turn()?, job.results.settings.metrics.clone(), job.results.catalog.clone());
        remark(&format!(
            "measuring {} cases for {}",
            ids.len(),
            list(instruments.iter().map(Instrument::to_string))
        ));
        job.check_and_count(&ids)?;
        // So that a gate can later judge a user's own code by its spread. Ours has none.
        for stage in Repeats::TO_FIND_A_SPREAD {
            job.repeat(|case| {
                stage(case).filter(|_| catalog.variant(&case.id).is_some_and(|it| !it.builtin))
            })?;
        }
        if instruments.contains(&Instrument::Time) {
            job::time(&Schedule::for_a_report(&catalog), job.sides())?;
        }
        let results = job.results;
        report::publish(&results, &folder)
            .map_err(|error| OutputFolder::rescue(error, &[("results.json", results.to_json())]))?;
        report::summarise(&results, &folder)?;
        Ok(conclude(&results.cases))
    }

    /// An instrument that is missing is an error if it was named, or else a note.
    fn choose_instruments(&self, job: &mut Job) -> Result<()> {
        let by_default = self.metrics.is_empty();
        for (instrument, figures) in
            Instrument::ALL.into_iter().zip(["Times", "Heap figures", "Instruction counts"])
        {
            match (by_default || self.metrics.contains(&instrument))
                .then(|| job.main_target().has(instrument))
            {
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
