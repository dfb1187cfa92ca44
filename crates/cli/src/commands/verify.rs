//! `verify`: checks a suite's answers.

use anyhow::Result;
use clap::Args;
use patternbench_measure::ClockLock;
use patternbench_results::ComparisonId;
use patternbench_text::plain;

use crate::Exit;
use crate::options::{Cases, Measuring};
use crate::subject::open_suite_of_this_program;
use crate::terminal::{Terminal, print, print_failed_cases};

/// Check that rival game patterns give the same answer, without measuring; with no filter, every one
#[derive(Args)]
pub struct Verify {
    #[command(flatten)]
    cases: Cases,
    #[command(flatten)]
    measuring: Measuring,
}

impl Verify {
    pub fn execute(self) -> Result<Exit> {
        let mut job =
            open_suite_of_this_program(&self.cases, &self.measuring)?.with_every_workload();
        let ids = job.ids_with_references(&job.selected()?);
        let _lock = ClockLock::acquire(&Terminal)?;
        job.check_and_count(&ids)?;
        let cases = job.results.cases;
        let agreeing = cases
            .iter()
            .filter(|case| case.failure.is_none() && !case.is_unconfirmed())
            .count();
        let comparisons = ComparisonId::all_of(&ids).len();
        print(&format!(
            "{agreeing} of {} cases agree, in {comparisons} comparisons",
            cases.len()
        ))?;
        for case in cases.iter().filter(|case| case.is_unconfirmed()) {
            print(&plain(&format!(
                "{} is unchecked: no rival did the same work",
                case.id
            )))?;
        }
        Ok(print_failed_cases(&cases))
    }
}
