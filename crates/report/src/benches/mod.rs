//! The report on a project's own criterion benchmarks: a table and charts for each group.
//!
//! Nothing checks that two benchmarks do the same job, so none is ranked.

mod charts;
mod table;

use anyhow::Result;
use patternbench_results::analysis::{Metric, Sweep, sweeps};
use patternbench_results::{Case, Results};
use patternbench_text::unmarked;
use serde::Serialize;

use crate::gallery::{Gallery, NumberedChart, report_files, section_id};
use crate::method::{self, Head};
use crate::template::Templates;
use crate::{Contents, Words, terminal};
use table::Table;

const TEMPLATES: Templates = Templates(&[
    ("benches.html", include_str!("../templates/benches.html")),
    ("benches.md", include_str!("../templates/benches.md")),
]);

/// Every file of the report's folder.
pub fn render(results: &Results, words: Words) -> Result<Contents> {
    let sweeps = sweeps(results);
    let charts = charts::plan(results, &sweeps, words);
    report_files(results, &charts, |gallery| {
        let page = Page::new(results, &sweeps, gallery, words);
        TEMPLATES.pages("benches", &page, words)
    })
}

/// What a run prints in the terminal.
pub fn summary(results: &Results, words: Words) -> String {
    let cases: Vec<&Case> = results.cases.iter().collect();
    let table = Table::new(&cases, words);
    let mut notes = vec![unmarked(&words.text("benches-key"))];
    notes.extend(table.notes.iter().map(|note| unmarked(note)));
    let paragraphs = vec![
        terminal::table(table.headings, table.rows),
        notes.join("\n"),
    ];
    terminal::join_summary(paragraphs, results, words)
}

/// What the templates are filled with.
#[derive(Serialize)]
struct Page<'a> {
    head: Head<'a>,
    groups: Vec<Group<'a>>,
    facts: Vec<(String, String)>,
    reproduction: String,
}

/// The section on one group of benchmarks.
#[derive(Serialize)]
struct Group<'a> {
    name: String,
    section_id: String,
    charts: Vec<NumberedChart<'a>>,
    table: Table,
}

impl<'a> Page<'a> {
    fn new(results: &'a Results, sweeps: &[Sweep], gallery: Gallery<'a>, words: Words) -> Self {
        let mut groups = Vec::new();
        for sweep in sweeps {
            let section_id = section_id(sweeps, sweep);
            let cases: Vec<&Case> = sweep.cases().collect();
            groups.push(Group {
                name: group_name(sweep, words),
                charts: gallery.of_section(Some(section_id.clone())),
                section_id,
                table: Table::new(&cases, words),
            });
        }
        let project = results.catalog.benches_of.as_deref().unwrap_or_default();
        let title = words.fill("benches-title", [("project", project)]);
        Self {
            head: Head::new(results, title, words),
            groups,
            facts: method::facts(results, words),
            reproduction: method::reproduction(results),
        }
    }
}

fn group_name(sweep: &Sweep, words: Words) -> String {
    let name = sweep.name();
    if name.is_empty() {
        words.text("no-group")
    } else {
        name
    }
}

/// Whether any of `cases` has a figure above 0 for `metric`.
fn is_ever_above_zero<'a>(metric: &Metric, cases: impl IntoIterator<Item = &'a Case>) -> bool {
    cases
        .into_iter()
        .filter_map(|case| metric.of(case))
        .any(|value| value > 0.0)
}
