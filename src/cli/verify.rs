use anyhow::Result;
use clap::Args;

use super::options::{Cases, Workers};
use super::{Exit, measuring, say};
use crate::report::text::plain;
use crate::results::{ComparisonId, Selection};
use crate::suite::Suite;

/// Check that rivals give the same answer, without measuring; with no filter, every one
#[derive(Args)]
pub struct Verify {
    #[command(flatten)]
    cases: Cases,
    #[command(flatten)]
    workers: Workers,
}

impl Verify {
    pub fn execute(self, suite: Suite) -> Result<Exit> {
        let (catalog, input) = self.cases.catalog(suite)?;
        let selection = Selection { all: true, ..self.cases.selection()? };
        let ids = selection.with_references(&catalog, &selection.resolve(&catalog)?);
        let worker = self.workers.this_program(input)?;
        let _turn = measuring::take_turn()?;
        let cases = measuring::measure(&worker, &catalog, &ids, &[])?;
        let agreeing =
            cases.iter().filter(|case| case.failure.is_none() && !case.is_unchecked()).count();
        let comparisons = ComparisonId::all_of(&ids).len();
        say(&format!("{agreeing} of {} cases agree, in {comparisons} comparisons", cases.len()))?;
        for case in cases.iter().filter(|case| case.is_unchecked()) {
            say(&plain(&format!("{} is unchecked: no rival did the same work", case.id)))?;
        }
        Ok(measuring::conclude(&cases))
    }
}
