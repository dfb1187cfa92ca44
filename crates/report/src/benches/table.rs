//! The table of benchmarks, with a row for each. The page and the terminal both show it.

use patternbench_results::analysis::{
    ALLOCATIONS, BYTES, C_ALLOCATIONS, INSTRUCTIONS, Metric, PEAK, Unit, own_time,
};
use patternbench_results::{Case, Instrument};
use patternbench_text::{code, format};
use serde::Serialize;

use super::is_ever_above_zero;
use crate::Words;

#[derive(Serialize)]
pub struct Table {
    pub headings: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// Sentences that say why figures are missing.
    pub notes: Vec<String>,
}

impl Table {
    pub fn new(cases: &[&Case], words: Words) -> Self {
        let mut counts = vec![ALLOCATIONS, BYTES, PEAK, INSTRUCTIONS];
        if is_ever_above_zero(C_ALLOCATIONS, cases.iter().copied()) {
            counts.push(C_ALLOCATIONS);
        }
        let mut columns = vec!["benchmark", "time", "interval"];
        columns.extend(counts.iter().map(|metric| metric.name));
        Self {
            headings: columns
                .iter()
                .map(|name| words.text(&format!("column-{name}")))
                .collect(),
            rows: cases.iter().map(|case| row(case, &counts, words)).collect(),
            notes: cases
                .iter()
                .flat_map(|case| notes_on_missing_figures(case, words))
                .collect(),
        }
    }
}

fn row(case: &Case, counts: &[&Metric], words: Words) -> Vec<String> {
    let placeholder = if case.failure.is_some() {
        words.text("failed")
    } else {
        "–".into()
    };
    let cell = |figure: Option<String>| figure.unwrap_or_else(|| placeholder.clone());

    let time = own_time(case);
    let mut cells = vec![
        case.id.to_string(),
        cell(time.map(|time| format::time(time.value))),
        cell(time.map(|time| words.interval(Unit::Nanos, time))),
    ];
    for metric in counts {
        let count = metric.of(case);
        cells.push(cell(count.map(|count| metric.unit.write(count))));
    }
    cells
}

/// A sentence for each reason that an instrument gave no figures for `case`.
fn notes_on_missing_figures(case: &Case, words: Words) -> Vec<String> {
    let all_missing = Instrument::ALL
        .into_iter()
        .filter_map(|instrument| case.why_missing(instrument));
    let mut reasons: Vec<String> = all_missing
        .map(|missing| words.phrase(&missing.reason))
        .collect();
    reasons.dedup();
    let id = code(&case.id.to_string());
    let note = |reason: &String| words.fill("lacks-counts", [("id", &id), ("reason", reason)]);
    reasons.iter().map(note).collect()
}
