//! The figures of a report, and the folder of files that a report is.

use anyhow::Result;
use patternbench_results::Results;
use patternbench_results::analysis::Sweep;
use patternbench_text::slug;
use rayon::prelude::*;
use serde::Serialize;

use crate::Contents;
use crate::chart::{Chart, Drawing};
use crate::template::Pages;

/// A chart, with its place in a report.
pub struct Figure {
    /// Its file name, without the ending.
    pub name: String,
    /// The anchor of its workload, or `None` for the summary.
    pub section: Option<String>,
    pub caption: String,
    pub chart: Chart,
}

/// A figure as a template gets it.
#[derive(Serialize)]
pub struct Picture<'a> {
    number: usize,
    name: &'a str,
    caption: &'a str,
    svg: &'a str,
}

/// Every figure of the report, with its drawing.
#[derive(Clone, Copy)]
pub struct Gallery<'a> {
    pub figures: &'a [Figure],
    pub svgs: &'a [&'a str],
}

impl<'a> Gallery<'a> {
    pub fn of_section(self, section: Option<String>) -> Vec<Picture<'a>> {
        let numbered = self.figures.iter().zip(self.svgs).zip(1..);
        (numbered.filter(|((figure, _), _)| figure.section == section))
            .map(|((figure, svg), number)| Picture {
                number,
                name: &figure.name,
                caption: &figure.caption,
                svg,
            })
            .collect()
    }
}

/// The anchor of a workload's section. Its place keeps it unique, whatever its name.
pub fn anchor(sweeps: &[Sweep], sweep: &Sweep) -> String {
    let place = sweeps.iter().position(|other| {
        std::ptr::eq(other.workload, sweep.workload) && other.runtime == sweep.runtime
    });
    format!("{}-{}", slug(&sweep.name()), place.unwrap_or(0) + 1)
}

/// Draws `figures`, and returns every file of a report's folder. `lay_out` makes the page around them.
pub fn report_files(
    results: &Results,
    figures: &[Figure],
    lay_out: impl FnOnce(Gallery) -> Result<Pages>,
) -> Result<Contents> {
    let drawings: Vec<Drawing> = figures
        .par_iter()
        .map(|figure| figure.chart.drawing())
        .collect::<Result<_>>()?;
    let svgs: Vec<&str> = drawings
        .iter()
        .map(|drawing| drawing.svg.as_str())
        .collect();
    let pages = lay_out(Gallery {
        figures,
        svgs: &svgs,
    })?;

    let mut contents = Contents::default();
    contents.add("results.json", results.to_json());
    contents.add("results.csv", crate::csv::render(results)?);
    contents.add("index.html", pages.html);
    contents.add("report.md", pages.markdown);
    for (figure, drawing) in figures.iter().zip(drawings) {
        contents.add_chart(&format!("charts/{}", figure.name), drawing);
    }
    Ok(contents)
}
