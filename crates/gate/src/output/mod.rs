//! What a gate writes: a summary, JUnit XML, a chart, and GitHub's annotations.

mod accepting;
mod chart;
pub mod github;
mod junit;
mod moved;
mod regression;
mod summary;
mod verdict;

use anyhow::Result;
use patternbench_report::Contents;
use patternbench_results::Results;

pub use accepting::AcceptIn;
pub use summary::Summary;

use crate::Outcome;

/// Every file of a gate's folder. The results are absent if measuring never got that far.
pub fn render(
    outcome: &Outcome,
    summary: &Summary,
    old: Option<&Results>,
    new: Option<&Results>,
) -> Result<Contents> {
    let mut contents = Contents::default();
    contents.add("summary.md", summary.markdown()?);
    contents.add("junit.xml", junit::render(outcome, summary)?);
    if let Some(chart) = new.and_then(|new| chart::before_and_after(outcome, new)) {
        contents.add_chart("before-after", chart.draw_svg_and_png()?);
    }
    for (name, json) in measurements(old, new) {
        contents.add(name, json);
    }
    Ok(contents)
}

/// The name and the JSON of the results file of each side that measured anything.
pub fn measurements(old: Option<&Results>, new: Option<&Results>) -> Vec<(&'static str, String)> {
    let mut files = Vec::new();
    for (name, side) in [("old-results.json", old), ("results.json", new)] {
        if let Some(results) = side
            && !results.cases.is_empty()
        {
            files.push((name, results.to_json()));
        }
    }
    files
}
