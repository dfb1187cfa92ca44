//! Everything that people read, made from [`Results`] alone.

mod answers;
pub mod audit;
mod benches;
pub mod chart;
mod csv;
pub mod export;
mod figures;
mod folder;
pub mod history;
mod manifest;
mod method;
mod page;
pub mod plots;
pub mod profile;
pub mod single_chart;
mod table;
pub mod template;
pub mod terminal;
pub mod trace;
mod words;

use anyhow::Result;
use rayon::prelude::*;

pub use folder::{Contents, OutputFolder, Purpose};
pub use words::Language;

use crate::analysis::sweeps;
use crate::results::Results;
use chart::Lettering;

/// Every file of a run's folder.
pub fn render(results: &Results, words: Language) -> Result<Contents> {
    let sweeps = sweeps(results);
    let project = results.catalog.benches_of.as_deref();
    let figures = if project.is_some() {
        benches::figures(results, &sweeps)
    } else {
        figures::plan(results, &sweeps, words)
    };
    let drawings: Vec<(String, Vec<u8>)> = (figures.par_iter())
        .map(|figure| Ok((figure.chart.svg()?, figure.chart.png(&Lettering::for_png())?)))
        .collect::<Result<_>>()?;
    let svgs: Vec<&str> = drawings.iter().map(|(svg, _)| svg.as_str()).collect();
    let gallery = page::Gallery { figures: &figures, svgs: &svgs };

    let mut contents = Contents::default();
    contents.add("results.json", results.to_json());
    contents.add("results.csv", csv::render(results)?);
    let [html, markdown] = match project {
        Some(project) => {
            template::pages("benches", &benches::Page::new(results, project, &sweeps, gallery))?
        }
        None => template::pages("report", &page::Page::new(results, &sweeps, gallery, words))?,
    };
    contents.add("index.html", html);
    contents.add("report.md", markdown);
    for (figure, (svg, png)) in figures.iter().zip(drawings) {
        contents.add(&format!("charts/{}.svg", figure.name), svg);
        contents.add(&format!("charts/{}.png", figure.name), png);
    }
    Ok(contents)
}

#[cfg(test)]
mod answer_tests;
#[cfg(test)]
mod tests;
