//! Numbers and draws the charts of a report, and gathers every file of the report's folder.

use anyhow::Result;
use patternbench_results::Results;
use patternbench_results::analysis::Sweep;
use patternbench_text::slug;
use rayon::prelude::*;
use serde::Serialize;

use crate::Contents;
use crate::chart::{Chart, Drawing};
use crate::template::Pages;

/// A chart, with its caption and its place in a report.
pub struct CaptionedChart {
    /// Its file name, without the extension.
    pub name: String,
    /// The [`section_id`] of its workload's section, or `None` if it belongs in the summary.
    pub section: Option<String>,
    pub caption: String,
    pub chart: Chart,
}

/// A drawn and numbered chart, as a template gets it.
#[derive(Serialize)]
pub struct NumberedChart<'a> {
    number: usize,
    name: &'a str,
    caption: &'a str,
    svg: &'a str,
}

/// Every chart of a report, once drawn.
#[derive(Clone, Copy)]
pub struct Gallery<'a> {
    pub charts: &'a [CaptionedChart],
    /// The drawing of each chart, in the same order.
    pub svgs: &'a [&'a str],
}

impl<'a> Gallery<'a> {
    /// The charts of one section. Their numbers run through the whole report.
    pub fn of_section(self, section: Option<String>) -> Vec<NumberedChart<'a>> {
        let mut numbered = Vec::new();
        for (index, (captioned, svg)) in self.charts.iter().zip(self.svgs).enumerate() {
            if captioned.section == section {
                numbered.push(NumberedChart {
                    number: index + 1,
                    name: &captioned.name,
                    caption: &captioned.caption,
                    svg,
                });
            }
        }
        numbered
    }
}

/// The HTML id of the section on `sweep`. Its place in `sweeps` keeps it unique, whatever its name.
pub fn section_id(sweeps: &[Sweep], sweep: &Sweep) -> String {
    let index = sweeps.iter().position(|other| {
        std::ptr::eq(other.workload, sweep.workload) && other.runtime == sweep.runtime
    });
    format!("{}-{}", slug(&sweep.name()), index.unwrap_or(0) + 1)
}

/// Draws `charts`, and returns every file of a report's folder.
///
/// `make_pages` writes the report's text around the drawn charts.
pub fn report_files(
    results: &Results,
    charts: &[CaptionedChart],
    make_pages: impl FnOnce(Gallery) -> Result<Pages>,
) -> Result<Contents> {
    let drawings: Vec<Drawing> = charts
        .par_iter()
        .map(|captioned| captioned.chart.drawing())
        .collect::<Result<_>>()?;
    let svgs: Vec<&str> = drawings
        .iter()
        .map(|drawing| drawing.svg.as_str())
        .collect();
    let pages = make_pages(Gallery {
        charts,
        svgs: &svgs,
    })?;

    let mut contents = Contents::default();
    contents.add("results.json", results.to_json());
    contents.add("results.csv", crate::csv::render(results)?);
    contents.add("index.html", pages.html);
    contents.add("report.md", pages.markdown);
    for (captioned, drawing) in charts.iter().zip(drawings) {
        contents.add_chart(&format!("charts/{}", captioned.name), drawing);
    }
    Ok(contents)
}
