//! Writes tables and summaries as plain text for a terminal.

use comfy_table::{CellAlignment, ContentArrangement, Table, presets};
use patternbench_results::analysis::Metric;
use patternbench_results::{Case, Results};
use patternbench_text::{format, plain};

use crate::{Words, busy};

/// The width, in characters, that a table of sentences must fit.
const TERMINAL_WIDTH: u16 = 100;

/// A borderless table whose first column holds names and whose others hold numbers.
pub fn table(headings: Vec<String>, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    borderless(headings, rows).trim_fmt()
}

/// As [`table`], with long cells wrapped so that it fits the terminal.
pub fn wrapped_table(headings: Vec<String>, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = borderless(headings, rows);
    table.set_content_arrangement(ContentArrangement::Dynamic);
    table.set_width(TERMINAL_WIDTH);
    table.trim_fmt()
}

fn borderless(headings: Vec<String>, rows: impl IntoIterator<Item = Vec<String>>) -> Table {
    let plain_cells = |row: Vec<String>| row.iter().map(|cell| plain(cell)).collect::<Vec<_>>();
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    table.set_header(plain_cells(headings));
    table.add_rows(rows.into_iter().map(plain_cells));
    for column in table.column_iter_mut().skip(1) {
        column.set_cell_alignment(CellAlignment::Right);
    }
    table
}

/// Joins the paragraphs of a run's summary, and ends with a warning if the machine was busy.
pub fn join_summary(mut paragraphs: Vec<String>, results: &Results, words: Words) -> String {
    if let Some(warning) = busy(&results.cases, words) {
        paragraphs.push(warning);
    }
    // Figures have a no-break space before their unit, which only a page needs.
    paragraphs.join("\n\n").replace('\u{a0}', " ")
}

/// A table of every heap figure of every case.
pub fn heap(cases: &[Case]) -> String {
    let mut headings = vec!["case".to_owned()];
    for metric in Metric::of_the_heap() {
        headings.push(metric.key.replace('_', " "));
    }
    table(headings, cases.iter().map(heap_row))
}

fn heap_row(case: &Case) -> Vec<String> {
    let mut cells = vec![case.id.to_string()];
    for metric in Metric::of_the_heap() {
        cells.push(metric.of(case).map_or("n/a".into(), format::number));
    }
    cells
}
