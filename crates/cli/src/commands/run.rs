//! `run`: measures, and writes a report.

use anyhow::Result;
use clap::Args;
use patternbench_measure::{
    ClockLock, IfUnavailable, Job, UnavailableInstrument, choose_instruments,
};
use patternbench_results::Instrument;
use patternbench_text::capitalised;

use super::report::{print_summary, render};
use crate::options::{AllowDebug, Cases, Measuring, Metrics, Publishing};
use crate::output_folder::{OutputFolder, Purpose};
use crate::subject::{ProjectOptions, Subject};
use crate::terminal::{Terminal, print_error, print_failed_cases, print_note};
use crate::{CommandLine, Exit};

/// Measure your benchmarks or the game patterns, and write a report
#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    project: ProjectOptions,
    #[command(flatten)]
    options: RunOptions,
    #[command(flatten)]
    cases: Cases,
}

/// The options that `run` shares with `trace`.
#[derive(Args)]
pub struct RunOptions {
    #[command(flatten)]
    metrics: Metrics,
    #[command(flatten)]
    pub measuring: Measuring,
    #[command(flatten)]
    allow_debug: AllowDebug,
    #[command(flatten)]
    publishing: Publishing,
}

impl Run {
    pub fn execute(self, command_line: &CommandLine) -> Result<Exit> {
        let subject = Subject {
            project: &self.project,
            cases: &self.cases,
            measuring: &self.options.measuring,
            command_line,
        };
        self.options.measure_and_report(subject.open_current()?)
    }
}

impl RunOptions {
    pub fn measure_and_report(&self, mut job: Job) -> Result<Exit> {
        let ids = job.ids_with_references(&job.selected()?);
        job.ensure_optimised(self.allow_debug.is_given)?;
        for refusal in job
            .results
            .settings
            .selection
            .refused_sizes(&job.results.catalog)
        {
            job.results.notes.push(format!("{refusal}."));
        }
        self.choose_instruments(&mut job)?;
        self.publishing.set_title_and_author(&mut job.results);
        let folder = self.publishing.output.reserve(Purpose::Report(&ids))?;
        for note in &job.results.notes {
            print_note(&format!("note: {note}"));
        }

        // The lock keeps two runs from disturbing each other's times. Drawing also loads the CPU,
        // so it is held to the end.
        let _lock = ClockLock::acquire(&Terminal)?;
        job.measure(&ids)?;
        let mut results = job.results;
        for failure in &job.listing_failures {
            results.notes.push(format!("{}.", capitalised(failure)));
        }
        let language = self.publishing.language;
        let published = render(&results, language).and_then(|contents| folder.publish(contents));
        published
            .map_err(|error| OutputFolder::rescue(error, &[("results.json", results.to_json())]))?;
        print_summary(&results, &folder, language)?;

        let mut exit = print_failed_cases(&results.cases);
        for failure in &job.listing_failures {
            print_error(failure);
            exit = Exit::Error;
        }
        Ok(exit)
    }

    fn choose_instruments(&self, job: &mut Job) -> Result<()> {
        let supports = |instrument| job.supports(instrument);
        let choice = choose_instruments(
            &Instrument::ALL,
            &self.metrics.instruments,
            IfUnavailable::LeaveOut,
            supports,
        )?;
        job.results.settings.instruments = choice.used;
        for UnavailableInstrument { instrument, reason } in choice.unavailable {
            let figures = match instrument {
                Instrument::Time => "Times",
                Instrument::Allocations => "Heap figures",
                Instrument::Instructions => "Instruction counts",
            };
            job.results
                .notes
                .push(format!("{figures} are missing: {reason}."));
        }
        Ok(())
    }
}
