use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::{Exit, conclude, remark, say};
use crate::report::export::Format;
use crate::report::{Words, busy};
use crate::results::Results;

/// Print saved results for a service that keeps history, or as CSV
#[derive(Args)]
pub struct Export {
    /// A run's results.json
    #[arg(value_name = "RESULTS.json")]
    results: PathBuf,
    #[arg(long, ignore_case = true)]
    format: Format,
}

impl Export {
    pub fn execute(self) -> Result<Exit> {
        let results = Results::load(&self.results)?;
        if !results.build.is_optimised() {
            remark("warning: these results come from an unoptimised build");
        }
        if let Some(warning) = busy(&results.cases, Words::default()) {
            remark(&format!("warning: {warning}"));
        }
        say(self.format.render(&results)?.trim_end())?;
        // A failed case has no figures, and its gap in a history must not go unnoticed.
        Ok(conclude(&results.cases))
    }
}
