//! The before-and-after chart: the failures, or else the largest changes.

use std::collections::HashSet;

use crate::analysis::Estimate;
use crate::gate::outcome::{Bound, Check, Outcome, Status, write};
use crate::report::chart::{Chart, Row, RowGroup, Rows, Style};
use crate::report::plots::style;
use crate::results::Results;

const MOST_PAIRS: usize = 8;

pub fn before_and_after(outcome: &Outcome, new: &Results) -> Option<Chart> {
    let failed: Vec<&Check> = outcome.with_status(&Status::Failed).collect();
    let what = match (failed.is_empty(), outcome.checks.iter().all(|check| check.factor() == 1.0)) {
        (false, _) => "the regressions",
        (true, false) => "the largest changes",
        (true, true) => "nothing changed",
    };
    let total = failed.len();
    let mut checks = if failed.is_empty() { outcome.checks.iter().collect() } else { failed };
    let distance = |check: &Check| (check.factor().ln().abs(), check.new);
    checks
        .sort_by(|a, b| distance(b).partial_cmp(&distance(a)).unwrap_or(std::cmp::Ordering::Equal));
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
        let own = style(new.catalog.family(&check.id.family)?, &check.id.variant);
        let rows = vec![row(before, Style::NEUTRAL, check.before()), row(after, own, check.new)];
        Some(RowGroup { heading: format!("{}: {}", check.id, check.label()), rows, baseline: None })
    };
    let plot = Rows::panels(checks.iter().take(MOST_PAIRS).filter_map(pair).collect())?;
    let part =
        if total > MOST_PAIRS { format!(" ({MOST_PAIRS} of {total})") } else { String::new() };
    Some(Chart::new(new, format!("Before and after: {what}{part}"), plot))
}
