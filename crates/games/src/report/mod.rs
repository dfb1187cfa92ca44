//! The report on a game suite: its pages, its charts and its summary for the terminal.

mod advice;
mod answers;
mod charts;
pub(crate) mod frames;
pub(crate) mod method;
mod page;
mod runtimes;
mod table;
mod terminal;
pub mod trace;
mod workload;

use anyhow::Result;
pub use frames::FramesChart;
use patternbench_report::gallery::Gallery;
use patternbench_report::template::{Pages, Templates};
use patternbench_report::{Contents, Words};
use patternbench_results::Results;
pub use terminal::summary;

const TEMPLATES: Templates = Templates(&[
    ("report.html", include_str!("../templates/report.html")),
    ("report.md", include_str!("../templates/report.md")),
]);

/// Every file of a run's folder.
pub fn render(results: &Results, words: Words) -> Result<Contents> {
    let mut gallery = Gallery::default();
    let pages = pages(results, &mut gallery, words)?;
    gallery.all_files(results, pages)
}

fn pages(results: &Results, gallery: &mut Gallery, words: Words) -> Result<Pages> {
    let page = page::Page::new(results, gallery, words);
    gallery.draw_pages(TEMPLATES, "report", &page, words)
}

#[cfg(test)]
mod answer_tests;
#[cfg(test)]
pub(crate) mod language_tests;
#[cfg(test)]
mod tests;
