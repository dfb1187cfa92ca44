use anyhow::Result;
use clap::Args;

use super::job::{Job, take_turn};
use super::options::{Cases, Workers};
use super::{Exit, conclude, say};
use crate::results::ComparisonId;
use crate::text::plain;

/// Check that rivals give the same answer, without measuring; with no filter, every one
#[derive(Args)]
pub struct Verify {
    #[command(flatten)]
    cases: Cases,
    #[command(flatten)]
    workers: Workers,
}

impl Verify {
    pub fn execute(self) -> Result<Exit> {
        let mut job = Job::here(&self.cases, &self.workers)?.with_every_workload();
        let (ids, _turn) = (job.with_references(&job.selected()?), take_turn()?);
        job.check_and_count(&ids)?;
        let cases = job.results.cases;
        let agreeing =
            cases.iter().filter(|case| case.failure.is_none() && !case.is_unchecked()).count();
        let comparisons = ComparisonId::all_of(&ids).len();
        say(&format!("{agreeing} of {} cases agree, in {comparisons} comparisons", cases.len()))?;
        for case in cases.iter().filter(|case| case.is_unchecked()) {
            say(&plain(&format!("{} is unchecked: no rival did the same work", case.id)))?;
        }
        Ok(conclude(&cases))
    }
}
