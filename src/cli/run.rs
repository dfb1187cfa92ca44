use anyhow::Result;
use clap::Args;

use super::options::{Cases, Publishing, Workers};
use super::{Exit, measuring, remark, report};
use crate::gate::find_own_spreads;
use crate::measure::{ensure_heap_is_countable, ensure_instructions_are_countable, this_build};
use crate::report::text::list;
use crate::report::{OutputFolder, Purpose};
use crate::results::{Catalog, Metric, Results};
use crate::suite::{Input, Suite};

/// Verify, measure, and write a report
#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    cases: Cases,
    #[command(flatten)]
    measuring: Measuring,
}

#[derive(Args)]
pub struct Measuring {
    /// The instruments to use [default: all that this machine has]
    #[arg(long, value_delimiter = ',', ignore_case = true, value_name = "M,M")]
    metrics: Vec<Metric>,
    #[command(flatten)]
    publishing: Publishing,
    #[command(flatten)]
    workers: Workers,
    /// Measure an unoptimised build, and mark the results as such
    #[arg(long)]
    allow_debug: bool,
}

impl Run {
    pub fn execute(self, suite: Suite) -> Result<Exit> {
        let (catalog, input) = self.cases.catalog(suite)?;
        self.measuring.execute(&self.cases, catalog, input, |_| {})
    }
}

impl Measuring {
    /// Measures and reports. `complete` adds what only the caller knows to the results.
    pub fn execute(
        self,
        cases: &Cases,
        catalog: Catalog,
        input: Option<Input>,
        complete: impl FnOnce(&mut Results),
    ) -> Result<Exit> {
        let (selection, build) = (cases.selection()?, this_build());
        let ids = selection.with_references(&catalog, &selection.resolve(&catalog)?);
        measuring::ensure_optimised(&build, self.allow_debug)?;
        let mut notes: Vec<String> =
            selection.refused_sizes(&catalog).iter().map(|note| format!("{note}.")).collect();
        let metrics = self.metrics(&mut notes)?;
        let worker = self.workers.this_program(input)?;
        let Publishing { out, force, title, author } = self.publishing;
        let folder = OutputFolder::claim(out.as_deref(), force, Purpose::Report(&ids))?;
        notes.iter().for_each(|note| remark(&format!("note: {note}")));

        let _turn = measuring::take_turn()?;
        remark(&format!(
            "measuring {} cases for {}",
            ids.len(),
            list(metrics.iter().map(Metric::to_string))
        ));
        let mut results = Results {
            title,
            author,
            notes,
            ..measuring::begin(cases.settings(&worker, &metrics)?, build, catalog)
        };
        results.cases = measuring::measure(&worker, &results.catalog, &ids, &metrics)?;
        find_own_spreads(&mut results, &worker)?;
        complete(&mut results);
        report::publish(&results, &folder)
            .map_err(|error| OutputFolder::rescue(error, &[("results.json", results.to_json())]))?;
        report::summarise(&results, &folder)?;
        Ok(measuring::conclude(&results.cases))
    }

    /// The instruments to use. One that is missing is an error if it was named, or else a note.
    fn metrics(&self, notes: &mut Vec<String>) -> Result<Vec<Metric>> {
        let (by_default, mut metrics) = (self.metrics.is_empty(), Vec::new());
        for metric in
            Metric::ALL.into_iter().filter(|metric| by_default || self.metrics.contains(metric))
        {
            let (figures, available) = match metric {
                Metric::Time => ("Times", Ok(())),
                Metric::Allocations => ("Heap figures", ensure_heap_is_countable()),
                Metric::Instructions => ("Instruction counts", ensure_instructions_are_countable()),
            };
            match available {
                Ok(()) => metrics.push(metric),
                Err(why) if by_default => notes.push(format!("{figures} are missing: {why}.")),
                Err(why) => return Err(why),
            }
        }
        Ok(metrics)
    }
}
