//! Writes `results.csv`, with a row for each case. A cell that was not measured is empty, never 0.

use std::collections::BTreeSet;

use anyhow::Result;
use patternbench_results::analysis::{Comparison, Estimate, Metric, TIME, sweeps};
use patternbench_results::{Case, Results};
use patternbench_text::plain;

/// The first columns, whose order is fixed. Any other metric follows them.
const FIXED_COLUMNS: [&str; 24] = [
    "family",
    "workload",
    "variant",
    "size",
    "ns_per_frame",
    "ratio",
    "ratio_low",
    "ratio_high",
    "verdict",
    "operations_per_frame",
    "allocations_per_frame",
    "bytes_per_frame",
    "setup_allocations",
    "peak_bytes",
    "instructions_per_frame",
    "checksum",
    "ns_low",
    "ns_high",
    "rounds",
    "worst_frame_ns",
    "dropped_share",
    "failure",
    "name",
    "runtime",
];

/// The whole file. It ends with a column for each quantity that some workload reports of itself.
pub fn render(results: &Results) -> Result<String> {
    let columns = standard_columns();
    let quantities = results.cases.iter().flat_map(|case| case.quantities());
    let quantity_names: BTreeSet<&str> =
        quantities.map(|quantity| quantity.name.as_str()).collect();

    let mut writer = csv::Writer::from_writer(Vec::new());
    let quantity_headings = quantity_names
        .iter()
        .map(|name| text_cell(&name.replace(' ', "_")));
    writer.write_record(columns.iter().cloned().chain(quantity_headings))?;
    for sweep in sweeps(results) {
        for rivals in &sweep.comparisons {
            for case in &rivals.cases {
                let standard_cells = columns.iter().map(|column| value(column, rivals, case));
                let quantity_cells = quantity_names
                    .iter()
                    .map(|name| number_cell(case.quantity(name)));
                writer.write_record(standard_cells.chain(quantity_cells))?;
            }
        }
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

/// The columns that every file has: the fixed ones, the other metrics, and their intervals.
fn standard_columns() -> Vec<String> {
    let mut columns = Vec::from(FIXED_COLUMNS.map(String::from));
    for metric in Metric::all() {
        if !FIXED_COLUMNS.contains(&metric.key) {
            columns.push(metric.key.into());
        }
    }
    for metric in Metric::all() {
        // The interval of the time is among the fixed columns.
        if metric.has_interval() && metric != TIME {
            columns.push(format!("{}_low", metric.key));
            columns.push(format!("{}_high", metric.key));
        }
    }
    columns
}

/// The cell in a standard column for `case`, which is one of `rivals`.
pub fn value(column: &str, rivals: &Comparison, case: &Case) -> String {
    let id = &case.id;
    let work = case.work.as_ref();
    match column {
        "name" => text_cell(&id.name()),
        "runtime" => text_cell(&id.runtime.0),
        "family" => text_cell(&id.family),
        "workload" => text_cell(&id.workload),
        "variant" => text_cell(&id.variant),
        "size" => text_cell(&id.size.to_string()),
        "ratio" => number_cell(rivals.ratio_to_reference(case).map(|ratio| ratio.value)),
        "ratio_low" => number_cell(rivals.ratio_to_reference(case).map(|ratio| ratio.low)),
        "ratio_high" => number_cell(rivals.ratio_to_reference(case).map(|ratio| ratio.high)),
        "verdict" => cell(rivals.verdict(case)),
        "operations_per_frame" => number_cell(case.operations_per_iteration()),
        "checksum" => cell(work.and_then(|work| work.checksum)),
        "ns_low" => number_cell(rivals.time(case).map(|time| time.low)),
        "ns_high" => number_cell(rivals.time(case).map(|time| time.high)),
        "rounds" => cell(rivals.time(case).is_some().then_some(case.rounds.len())),
        "dropped_share" => number_cell(work.map(|work| work.dropped_share)),
        "failure" => cell(case.failure.as_deref().map(text_cell)),
        _ => number_cell(metric_value(column, rivals, case)),
    }
}

/// `column` is a metric's key, with `_low` or `_high` after it for an end of the interval.
fn metric_value(column: &str, rivals: &Comparison, case: &Case) -> Option<f64> {
    let estimate = |key: &str| -> Option<Estimate> { rivals.estimate(Metric::named(key)?, case) };
    match column.rsplit_once('_') {
        Some((key, "low")) => Some(estimate(key)?.low),
        Some((key, "high")) => Some(estimate(key)?.high),
        _ => Some(estimate(column)?.value),
    }
}

fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// Rounded to six decimal places.
fn number_cell(value: Option<f64>) -> String {
    cell(value.map(|value| (value * 1e6).round() / 1e6))
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
fn text_cell(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula {
        format!("'{}", plain(text))
    } else {
        plain(text)
    }
}
