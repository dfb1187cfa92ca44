//! The report on a game suite: its pages, its charts and its summary for the terminal.

mod answers;
mod charts;
pub(crate) mod frames;
pub(crate) mod method;
mod page;
mod table;
mod terminal;
pub mod trace;

use anyhow::Result;
pub use frames::FramesChart;
use patternbench_report::gallery::report_files;
use patternbench_report::template::Templates;
use patternbench_report::{Contents, Words};
use patternbench_results::Results;
use patternbench_results::analysis::sweeps;
pub use terminal::summary;

const TEMPLATES: Templates = Templates(&[
    ("report.html", include_str!("../templates/report.html")),
    ("report.md", include_str!("../templates/report.md")),
]);

/// Every file of a run's folder.
pub fn render(results: &Results, words: Words) -> Result<Contents> {
    let sweeps = sweeps(results);
    report_files(results, &charts::plan(results, &sweeps, words), |gallery| {
        TEMPLATES.pages(
            "report",
            &page::Page::new(results, &sweeps, gallery, words),
            words,
        )
    })
}

#[cfg(test)]
mod answer_tests;
#[cfg(test)]
pub(crate) mod language_tests;
#[cfg(test)]
mod tests;
