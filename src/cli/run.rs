use anyhow::Result;
use clap::Args;

use super::options::{Cases, Publishing, Workers};
use super::{Exit, measuring, remark, report};
use crate::measure::{this_build, valgrind_version};
use crate::report::OutputFolder;
use crate::report::text::list;
use crate::results::{Metric, Results, Selection, Settings};
use crate::suite::Suite;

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
        self.measuring.execute(suite, self.cases.selection()?)
    }
}

impl Measuring {
    pub fn execute(self, suite: Suite, selection: Selection) -> Result<Exit> {
        let (catalog, build) = (suite.catalog()?, this_build());
        let ids =
            catalog.with_references(&selection.candidates(&catalog), &selection.resolve(&catalog)?);
        measuring::ensure_optimised(&build, self.allow_debug)?;
        let (metrics, missing) = self.metrics()?;
        let mut notes: Vec<String> =
            selection.refused_sizes(&catalog).iter().map(|note| format!("{note}.")).collect();
        notes.extend(missing);
        let worker = self.workers.this_program()?;
        let Publishing { out, force, title, author } = self.publishing;
        let folder = OutputFolder::claim(out.as_deref(), force)?;
        notes.iter().for_each(|note| remark(&format!("note: {note}")));

        let _turn = measuring::take_turn()?;
        remark(&format!(
            "measuring {} cases for {}",
            ids.len(),
            list(metrics.iter().map(Metric::to_string))
        ));
        let settings = Settings { selection, seed: worker.seed, metrics };
        let mut results =
            Results { title, author, notes, ..measuring::begin(settings, build, catalog) };
        results.cases =
            measuring::measure(&worker, &results.catalog, &ids, &results.settings.metrics)?;
        report::publish(&results, &folder)?;
        Ok(measuring::conclude(&results.cases))
    }

    /// The instruments to use, and a note if the default has to leave one out.
    fn metrics(&self) -> Result<(Vec<Metric>, Option<String>)> {
        let by_default = self.metrics.is_empty();
        let mut metrics = Metric::ALL.to_vec();
        metrics.retain(|metric| by_default || self.metrics.contains(metric));
        match metrics.contains(&Metric::Instructions).then(valgrind_version) {
            Some(Err(why)) if by_default => {
                metrics.retain(|metric| *metric != Metric::Instructions);
                Ok((metrics, Some(format!("Instruction counts are missing: {why}."))))
            }
            Some(Err(why)) => Err(why),
            _ => Ok((metrics, None)),
        }
    }
}
