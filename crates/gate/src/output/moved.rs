//! The table of what has moved: regressions, doubtful and accepted rises, gains, and new cases.

use patternbench_results::Results;
use patternbench_results::analysis::Metric;
use patternbench_text::capitalised;
use serde::Serialize;

use crate::Outcome;
use crate::check::{Cells, Check, Status, quoted, write_figure};

/// Why a figure is in the table, the most important first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Movement {
    Failed,
    Inconclusive,
    Accepted,
    RiseWithinTheLimit,
    Gain,
    New,
}

/// One figure of one case. The template `gate.md` reads these fields.
#[derive(Clone, Serialize)]
pub struct Row {
    case: String,
    figure: String,
    /// The old figure, the new one, the change and the limit.
    cells: [String; 4],
    result: String,
    #[serde(skip)]
    pub movement: Movement,
    /// The row as a sentence, for a terminal.
    #[serde(skip)]
    pub sentence: String,
}

impl Movement {
    /// What a terminal heads such rows with.
    pub fn heading(self, case: &str) -> String {
        match self {
            Self::Failed => "Regressions".into(),
            Self::Inconclusive => {
                "Inconclusive: past the limit or near it, but chance may explain that".into()
            }
            Self::Accepted => "Accepted regressions".into(),
            Self::RiseWithinTheLimit => "Rises within the limit".into(),
            Self::Gain => "Gains".into(),
            Self::New => capitalised(&format!("new {case}s")),
        }
    }
}

pub fn rows(outcome: &Outcome, new: Option<&Results>) -> Vec<Row> {
    let mut rows: Vec<Row> = outcome.checks.iter().filter_map(row_of_check).collect();
    for id in &outcome.new_cases {
        let Some(case) = new.and_then(|new| new.case(id)) else {
            continue;
        };
        for metric in Metric::all().filter(|metric| metric.is_always_shown) {
            let Some(value) = metric.of(case) else {
                continue;
            };
            let figure = metric.label(outcome.terms);
            let value = write_figure(metric, value);
            rows.push(Row {
                sentence: format!("{}: {figure}: {value}", quoted(id)),
                case: quoted(id),
                figure,
                cells: ["–".into(), value, String::new(), String::new()],
                result: "New".into(),
                movement: Movement::New,
            });
        }
    }
    rows.sort_by_key(|row| row.movement);
    rows
}

fn row_of_check(check: &Check) -> Option<Row> {
    let mut sentence = check.sentence_with_case();
    let (movement, result) = match &check.status {
        Status::Failed => (Movement::Failed, "Failed".into()),
        Status::Inconclusive => (Movement::Inconclusive, "Inconclusive".into()),
        Status::Accepted(reason) => {
            sentence += &format!(" ({reason})");
            (Movement::Accepted, format!("Accepted: {reason}"))
        }
        Status::Passed if !check.has_moved => return None,
        Status::Passed if check.factor() > 1.0 => {
            (Movement::RiseWithinTheLimit, "Within the limit".into())
        }
        Status::Passed => (Movement::Gain, "Gain".into()),
    };
    let Cells {
        old,
        new,
        change,
        limit,
    } = check.cells();
    Some(Row {
        case: quoted(&check.id),
        figure: check.label(),
        cells: [old, new, change, limit],
        result,
        movement,
        sentence,
    })
}
