//! The report on a project's own criterion benchmarks, or on another tool's results: charts and a
//! table for each group.
//!
//! Nothing checks that two benchmarks do the same job, so none is ranked.

mod charts;
mod figures;
mod table;

use std::collections::HashSet;

use anyhow::Result;
use patternbench_results::analysis::{Sweep, sweeps};
use patternbench_results::{Case, Results};
use patternbench_text::unmarked;
use serde::Serialize;

use crate::gallery::{Gallery, SectionCharts, unused_slug};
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
    let mut gallery = Gallery::default();
    let page = Page::new(results, &mut gallery, words);
    let pages = gallery.draw_pages(TEMPLATES, "benches", &page, words)?;
    gallery.all_files(results, pages)
}

/// What a run prints in the terminal.
pub fn summary(results: &Results, words: Words) -> String {
    let cases: Vec<&Case> = results.cases.iter().collect();
    let table = Table::new(&cases, words);
    let mut notes = vec![unmarked(&words.text("benches-key"))];
    notes.extend(table.notes.iter().map(|note| unmarked(note)));
    let rows = table
        .rows
        .into_iter()
        .map(|row| [vec![row.id], row.cells].concat());
    let paragraphs = vec![terminal::table(table.headings, rows), notes.join("\n")];
    terminal::join_summary(paragraphs, results, words)
}

/// What the templates are filled with.
#[derive(Serialize)]
struct Page<'a> {
    head: Head<'a>,
    groups: Vec<GroupSection>,
    /// The id of the message on how the figures were made.
    method: &'static str,
    facts: Vec<(String, String)>,
    reproduction: Option<String>,
}

/// The section on one group of benchmarks.
#[derive(Serialize)]
struct GroupSection {
    name: String,
    section_id: String,
    charts: SectionCharts,
    table: Table,
}

impl<'a> Page<'a> {
    /// Builds the page's content, and adds each of its charts to `gallery`.
    fn new(results: &'a Results, gallery: &mut Gallery, words: Words) -> Self {
        let mut groups = Vec::new();
        let mut section_ids = HashSet::new();
        for sweep in sweeps(results) {
            let cases: Vec<&Case> = sweep.cases().collect();
            groups.push(GroupSection {
                name: group_name(results, &sweep, words),
                section_id: unused_slug(&format!("group {}", sweep.name()), &mut section_ids),
                charts: charts::add(results, &sweep, gallery, words),
                table: Table::new(&cases, words),
            });
        }
        let project = results.catalog.benches_of.as_deref().unwrap_or_default();
        let is_imported = results.catalog.import.is_some();
        let title = if is_imported {
            "imported-title"
        } else {
            "benches-title"
        };
        Self {
            head: Head::new(results, words.fill(title, [("project", project)]), words),
            groups,
            method: if is_imported {
                "imported-method"
            } else {
                "benches-method"
            },
            facts: method::facts(results, words),
            reproduction: method::reproduction(results),
        }
    }
}

fn group_name(results: &Results, sweep: &Sweep, words: Words) -> String {
    let name = sweep.name();
    if !name.is_empty() {
        return name;
    }
    let has_groups = results.catalog.workloads().nth(1).is_some();
    words.text(if has_groups {
        "no-group"
    } else {
        "all-benchmarks"
    })
}
