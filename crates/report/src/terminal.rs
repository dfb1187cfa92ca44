//! Tables for a terminal.

use comfy_table::{CellAlignment, ContentArrangement, Table, presets};
use patternbench_results::analysis::Metric;
use patternbench_results::{Case, Results};
use patternbench_text::{format, plain};

use crate::{Words, busy};

/// The columns of a terminal that a table of sentences must fit.
const WIDTH: u16 = 100;

/// A borderless table whose first column holds names and whose others hold numbers.
pub fn table(headings: Vec<String>, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    borderless(headings, rows).trim_fmt()
}

fn borderless(headings: Vec<String>, rows: impl IntoIterator<Item = Vec<String>>) -> Table {
    let clean = |row: Vec<String>| row.iter().map(|cell| plain(cell)).collect::<Vec<_>>();
    let mut table = Table::new();
    table
        .load_style(presets::NOTHING)
        .set_header(clean(headings))
        .add_rows(rows.into_iter().map(clean));
    table
        .column_iter_mut()
        .skip(1)
        .for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    table
}

/// As [`table`], with long cells wrapped so that it fits the terminal.
pub fn wrapped_table(headings: Vec<String>, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = borderless(headings, rows);
    table
        .set_content_arrangement(ContentArrangement::Dynamic)
        .set_width(WIDTH);
    table.trim_fmt()
}

/// Joins the parts of a run's summary, and ends with a warning if the machine was busy.
pub fn join_summary(mut parts: Vec<String>, results: &Results, words: Words) -> String {
    if let Some(warning) = busy(&results.cases, words) {
        parts.push(warning);
    }
    parts.join("\n\n").replace('\u{a0}', " ")
}

/// Every heap figure of every case.
pub fn heap(cases: &[Case]) -> String {
    let rows = cases.iter().map(|case| {
        let figures =
            Metric::of_the_heap().map(|it| it.of(case).map_or("n/a".into(), format::number));
        [case.id.to_string()].into_iter().chain(figures).collect()
    });
    let headings = Metric::of_the_heap().map(|it| it.key.replace('_', " "));
    table(["case".into()].into_iter().chain(headings).collect(), rows)
}
