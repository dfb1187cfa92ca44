use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use super::options::Publishing;
use super::{Exit, say};
use crate::interrupt;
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
    publishing: Publishing,
}

impl Report {
    pub fn execute(self) -> Result<Exit> {
        let Publishing { out, force, title, author } = self.publishing;
        let mut results = Results::load(&self.results)?;
        results.narrow(&self.filters)?;
        results.title = title.or(results.title);
        results.author = author.or(results.author);
        interrupt::listen();
        let ids = results.ids();
        let folder = OutputFolder::claim(out.as_deref(), force, Purpose::Report(&ids))?;
        let there = Results::load(&folder.path().join("results.json")).ok();
        ensure!(
            there
                .is_none_or(|it| it.run == results.run
                    && it.cases.iter().all(|case| ids.contains(&case.id))),
            "this would replace the measurements in {} with others, or with only a part of them; choose another --out",
            folder.path().display()
        );
        publish(&results, &folder)?;
        summarise(&results, &folder)?;
        Ok(Exit::Done)
    }
}

pub fn publish(results: &Results, folder: &OutputFolder) -> Result<()> {
    let contents = report::render(results, Language::En)?;
    interrupt::check()?;
    folder.publish(contents)
}

/// Prints the summary, and says where the report is.
pub fn summarise(results: &Results, folder: &OutputFolder) -> Result<()> {
    let page = folder.path().join("index.html");
    say(&format!("{}\n\nReport: {}", terminal::summary(results, Language::En), page.display()))
}
