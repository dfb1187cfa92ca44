//! The before-and-after chart: the failures, or else the largest changes.

use std::collections::HashSet;

use patternbench_report::chart::{Chart, Row, RowGroup, Rows, Style};
use patternbench_results::Results;
use patternbench_results::analysis::{Estimate, TIME};

use crate::outcome::{Bound, Check, Outcome, Status, write};

const MOST_PAIRS: usize = 8;
/// Its place in the palette.
const BLUE: usize = 3;

/// Among many times some always move by chance, so one counts only if it is surely past its limit.
fn has_changed(check: &Check) -> bool {
    match check.bound {
        Bound::Limit { ratio, limit, .. } if check.metric == TIME => {
            !limit.allows(ratio.low) || !limit.allows(1.0 / ratio.high)
        }
        _ => check.factor() != 1.0,
    }
}

pub fn before_and_after(outcome: &Outcome, new: &Results) -> Option<Chart> {
    let failed: Vec<&Check> = outcome.with_status(&Status::Failed).collect();
    let changed: Vec<&Check> = outcome.checks.iter().filter(|it| has_changed(it)).collect();
    let total = failed.len();
    let (what, mut checks) = match (total, changed.len()) {
        (1.., _) => ("the regressions", failed),
        (0, 1..) => ("the largest changes", changed),
        (0, 0) if outcome.checks.iter().any(|it| it.metric == TIME) => {
            ("no clear change", outcome.checks.iter().collect())
        }
        (0, 0) => ("nothing changed", outcome.checks.iter().collect()),
    };
    // Of those that have not changed, the costliest come first.
    let distance = |check: &Check| {
        if total > 0 || has_changed(check) {
            (Some(check.factor().ln().abs()), 0.0)
        } else {
            (None, check.new)
        }
    };
    checks.sort_by(|a, b| {
        distance(b)
            .partial_cmp(&distance(a))
            .unwrap_or(std::cmp::Ordering::Equal)
    });
    // Every case gets a pair before any gets a second.
    let mut seen = HashSet::new();
    let (firsts, others): (Vec<&Check>, Vec<_>) =
        checks.iter().partition(|check| seen.insert(&check.id));
    let checks = [firsts, others].concat();

    let pair = |check: &&Check| {
        let row = |label: &str, style, value| Row {
            label: label.into(),
            style,
            value: Estimate::exact(value),
            note: write(check.metric, value),
        };
        let (before, after) = if let Bound::Budget(_) = check.bound {
            ("budget", "measured")
        } else {
            ("before", "after")
        };
        let rows = vec![
            row(before, Style::NEUTRAL, check.before()),
            row(after, Style::nth(BLUE), check.new),
        ];
        RowGroup {
            heading: format!("{}: {}", check.id, check.label()),
            rows,
            baseline: None,
        }
    };
    let plot = Rows::panels(checks.iter().take(MOST_PAIRS).map(pair).collect())?;
    let part = if total > MOST_PAIRS {
        format!(" ({MOST_PAIRS} of {total})")
    } else {
        String::new()
    };
    Some(Chart::new(
        new,
        format!("Before and after: {what}{part}"),
        plot,
    ))
}
