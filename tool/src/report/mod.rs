//! Everything that people read, made from [`Results`] alone.

mod answers;
pub mod audit;
mod benches;
pub mod chart;
pub mod chosen;
mod csv;
pub mod export;
mod figures;
mod folder;
mod frames;
pub mod history;
mod language;
mod manifest;
mod method;
mod page;
pub mod paper;
pub mod plots;
pub mod profile;
pub mod reproduction;
pub mod single_chart;
mod table;
pub mod template;
pub mod terminal;
pub mod trace;
mod words;

use anyhow::Result;
use rayon::prelude::*;

pub use folder::{Contents, OutputFolder, Purpose};
pub use language::Language;
pub use method::busy;
pub use words::Words;

use crate::analysis::sweeps;
use crate::results::Results;

/// Every file of a run's folder.
pub fn render(results: &Results, words: Words) -> Result<Contents> {
    let sweeps = sweeps(results);
    let project = results.catalog.benches_of.as_deref();
    let figures = if project.is_some() {
        benches::figures(results, &sweeps, words)
    } else {
        figures::plan(results, &sweeps, words)
    };
    let drawings: Vec<_> =
        figures.par_iter().map(|figure| figure.chart.drawing()).collect::<Result<_>>()?;
    let svgs: Vec<&str> = drawings.iter().map(|it| it.svg.as_str()).collect();
    let gallery = page::Gallery { figures: &figures, svgs: &svgs };

    let mut contents = Contents::default();
    contents.add("results.json", results.to_json());
    contents.add("results.csv", csv::render(results)?);
    let [html, markdown] = match project {
        Some(project) => template::pages(
            "benches",
            &benches::Page::new(results, project, &sweeps, gallery, words),
            words.language,
        )?,
        None => template::pages(
            "report",
            &page::Page::new(results, &sweeps, gallery, words),
            words.language,
        )?,
    };
    contents.add("index.html", html);
    contents.add("report.md", markdown);
    for (figure, drawing) in figures.iter().zip(drawings) {
        contents.add_chart(&format!("charts/{}", figure.name), drawing);
    }
    Ok(contents)
}

#[cfg(test)]
mod answer_tests;
#[cfg(test)]
mod language_tests;
#[cfg(test)]
mod tests;
