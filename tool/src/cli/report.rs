use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::options::{Exclude, Publishing};
use super::{Exit, publish, say};
use crate::report::{self, Language, OutputFolder, Purpose, terminal};
use crate::results::{Filter, Results};

/// Rebuild a report from saved results, without measuring
#[derive(Args)]
pub struct Report {
    /// A run's results.json
    #[arg(value_name = "RESULTS.json")]
    results: PathBuf,
    /// Keep only these cases, and their references
    #[arg(value_name = "FILTER")]
    filters: Vec<Filter>,
    #[command(flatten)]
    exclude: Exclude,
    #[command(flatten)]
    publishing: Publishing,
}

impl Report {
    pub fn execute(self) -> Result<Exit> {
        let mut results = Results::load(&self.results)?;
        results.narrow(&self.filters, &self.exclude.filters)?;
        self.publishing.sign(&mut results);
        let folder = self.publishing.claim_for(&results, Purpose::Report(&results.ids()))?;
        publish(&folder, report::render(&results, self.publishing.language.into())?)?;
        summarise(&results, &folder, self.publishing.language)?;
        Ok(Exit::Done)
    }
}

/// Prints the summary, and says where the report is.
pub fn summarise(results: &Results, folder: &OutputFolder, language: Language) -> Result<()> {
    let page = folder.path().join("index.html");
    say(&format!("{}\n\nReport: {}", terminal::summary(results, language.into()), page.display()))
}
