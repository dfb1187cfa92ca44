//! The table of benchmarks, with a row for each. The page and the terminal both show it.

use patternbench_results::analysis::{TIME, Unit};
use patternbench_results::{Case, Instrument};
use patternbench_text::{code, format};
use serde::Serialize;

use super::figures::FigureKind;
use crate::{Distribution, Words};

#[derive(Serialize)]
pub struct Table {
    pub headings: Vec<String>,
    pub rows: Vec<Row>,
    /// Sentences that say why figures are missing.
    pub notes: Vec<String>,
}

#[derive(Serialize)]
pub struct Row {
    pub id: String,
    pub cells: Vec<String>,
    distribution: Option<Distribution>,
}

/// Gives the text of a case's cell, or `None` if it lacks that figure.
type Cell<'a> = Box<dyn Fn(&Case) -> Option<String> + 'a>;

impl Table {
    pub fn new(cases: &[&Case], words: Words) -> Self {
        let mut headings = vec![words.text("column-benchmark")];
        let mut columns = Vec::new();
        for (heading, cell) in all_columns(cases, words) {
            if cases.iter().any(|case| cell(case).is_some()) {
                headings.push(heading);
                columns.push(cell);
            }
        }
        Self {
            headings,
            rows: cases.iter().map(|case| row(case, &columns)).collect(),
            notes: cases
                .iter()
                .flat_map(|case| notes_on_missing_figures(case, words))
                .collect(),
        }
    }
}

/// The heading and the cells of each column that `cases` could fill.
fn all_columns<'a>(cases: &[&Case], words: Words<'a>) -> Vec<(String, Cell<'a>)> {
    let mut columns: Vec<(String, Cell)> = Vec::new();
    for figure in FigureKind::all_of(cases) {
        let is_time = figure == FigureKind::Metric(TIME);
        let heading = match figure {
            FigureKind::Metric(_) => figure.short_label(words),
            FigureKind::Other { .. } => figure.label(words),
        };
        columns.push((
            heading,
            Box::new(move |case| Some(figure.write(figure.estimate(case)?.value))),
        ));
        if is_time {
            let interval = move |case: &Case| {
                let time = TIME.estimate(case).filter(|time| time.low < time.high)?;
                Some(words.interval(Unit::Nanos, time))
            };
            columns.push((words.text("column-interval"), Box::new(interval)));
        }
    }
    let dropped = |case: &Case| {
        let share = Some(case.dropped_share()).filter(|&share| share > 0.0)?;
        Some(format::number(share * 100.0) + "%")
    };
    columns.push((words.text("column-dropped-work"), Box::new(dropped)));
    let failed = move |case: &Case| case.failure.as_ref().map(|_| words.text("failed"));
    columns.push((words.text("column-outcome"), Box::new(failed)));
    columns
}

fn row(case: &Case, columns: &[Cell]) -> Row {
    Row {
        id: case.id.to_string(),
        cells: columns
            .iter()
            .map(|cell| cell(case).unwrap_or("–".into()))
            .collect(),
        distribution: Distribution::of(case),
    }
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
