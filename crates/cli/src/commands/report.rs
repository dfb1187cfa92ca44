//! `report`: writes a report from saved results.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use patternbench_report::{Contents, Language, Words};
use patternbench_results::{Filter, Results};

use crate::Exit;
use crate::options::{Exclude, Publishing};
use crate::output_folder::{OutputFolder, Purpose};
use crate::terminal::print;
/// Rebuild a report from saved results, without measuring
#[derive(Args)]
#[command(mut_arg("exclude", |option| option.help_heading(None)))]
pub struct Report {
    /// A run's results.json, the JSON of BenchmarkDotNet or Unity, or a CSV
    #[arg(value_name = "RESULTS")]
    results: PathBuf,
    /// Keep only the cases that match these filters, and their references
    #[arg(value_name = "FILTER")]
    filters: Vec<Filter>,
    #[command(flatten)]
    exclude: Exclude,
    #[command(flatten)]
    publishing: Publishing,
}

impl Report {
    pub fn execute(self) -> Result<Exit> {
        let mut results = patternbench_import::load(&self.results)?;
        results.narrow(&self.filters, &self.exclude.filters)?;
        self.publishing.set_title_and_author(&mut results);
        let folder = self
            .publishing
            .reserve_for(&results, Purpose::Report(&results.ids()))?;
        folder.publish(render(&results, self.publishing.language)?)?;
        print_summary(&results, &folder, self.publishing.language)?;
        Ok(Exit::Done)
    }
}

/// How one kind of results is reported.
struct Reporter {
    render: fn(&Results, Words) -> Result<Contents>,
    summary: fn(&Results, Words) -> String,
}

fn reporter_for(results: &Results) -> Reporter {
    if results.catalog.is_game_suite() {
        Reporter {
            render: patternbench_games::report::render,
            summary: patternbench_games::report::summary,
        }
    } else {
        Reporter {
            render: patternbench_report::benches::render,
            summary: patternbench_report::benches::summary,
        }
    }
}

/// The translated messages for either report. The `games` crate's set includes the `report`
/// crate's, so it serves both.
fn words(language: Language) -> Words<'static> {
    patternbench_games::words(language)
}

/// Every file of the report's folder.
pub fn render(results: &Results, language: Language) -> Result<Contents> {
    (reporter_for(results).render)(results, words(language))
}

/// Prints the summary, and says where the report is.
pub fn print_summary(results: &Results, folder: &OutputFolder, language: Language) -> Result<()> {
    let summary = (reporter_for(results).summary)(results, words(language));
    print(&format!(
        "{summary}\n\nReport: {}",
        folder.path().join("index.html").display()
    ))
}
