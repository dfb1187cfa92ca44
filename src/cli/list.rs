use anyhow::Result;
use clap::Args;

use super::options::Cases;
use super::{Exit, say};
use crate::report::text::plain;
use crate::results::Selection;
use crate::suite::Suite;

/// Print case ids, one a line; with no filter, every one
#[derive(Args)]
pub struct List {
    #[command(flatten)]
    cases: Cases,
}

impl List {
    pub fn execute(self, suite: Suite) -> Result<Exit> {
        let ids = Selection { all: true, ..self.cases.selection()? }
            .resolve(&self.cases.catalog(suite)?.0)?;
        say(&ids.iter().map(|id| plain(&id.to_string())).collect::<Vec<_>>().join("\n"))?;
        Ok(Exit::Done)
    }
}
