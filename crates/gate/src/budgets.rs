//! Holds results to their heap budgets, and says which limits had nothing to hold.

use std::collections::HashSet;

use patternbench_results::analysis::{Counts, Metric};
use patternbench_results::{CaseId, Instrument, Results};
use patternbench_text::list;

use crate::Config;
use crate::explain::early_growth;
use crate::outcome::{Bound, Check, Outcome, Status};
use crate::varying::note_spreads;

/// Checks every budget, and names the cases that failed to run or to be counted, or whose counts vary.
pub fn check_budgets(
    new: &Results,
    config: &Config,
    metrics: &[Instrument],
    outcome: &mut Outcome,
) {
    for (id, reason) in new.failures() {
        outcome.problem(Some(id), format!("it failed: {reason}"));
    }
    for case in &new.cases {
        for (instrument, reason) in case
            .broken_instruments()
            .filter(|it| metrics.contains(&it.0))
        {
            outcome.problem(
                Some(&case.id),
                format!("{instrument} could not be counted: {reason}"),
            );
        }
    }
    note_spreads(new, outcome);
    let terms = new.catalog.terms();
    let mut budgeted = new
        .cases
        .iter()
        .filter(|case| case.failure.is_none() && config.has_budget(&case.id));
    if !metrics.contains(&Instrument::Allocations) {
        let unchecked = budgeted
            .next()
            .map(|_| "the heap budgets, since `--metrics` leaves out allocations".into());
        return outcome.note("Not checked", unchecked);
    }
    for case in budgeted {
        let lacks = |metric| {
            config.budget(&case.id, metric).is_some() && Metric::of(metric, case).is_none()
        };
        if let Some(metric) = Metric::of_the_heap().find(|&it| lacks(it)) {
            let why = match (
                new.catalog.why_it_lacks(metric),
                case.gap(Instrument::Allocations),
            ) {
                (Some(reason), _) => reason.to_owned(),
                (None, Some(gap)) => gap.reason,
                (None, None) => "the results have none".to_owned(),
            };
            outcome.problem(
                Some(&case.id),
                format!(
                    "it has a budget but no figure for {}: {why}",
                    metric.label(terms)
                ),
            );
        }
        for metric in Metric::of_the_heap() {
            if let (Some(budget), Some(new)) =
                (config.budget(&case.id, metric), Counts::of(case, metric))
            {
                let new = new.median;
                let status = if new > budget {
                    Status::Failed
                } else {
                    Status::Passed
                };
                let (id, bound) = (case.id.clone(), Bound::Budget(budget));
                let causes = early_growth(case, metric, terms)
                    .filter(|_| status == Status::Failed)
                    .into_iter()
                    .collect();
                outcome.checks.push(Check {
                    id,
                    metric,
                    terms,
                    site: None,
                    bound,
                    new,
                    status,
                    causes,
                });
            }
        }
    }
}

/// Names the limits that the file sets for `ids` and that no check has used.
pub fn note_unused_limits(ids: &[CaseId], config: &Config, outcome: &mut Outcome) {
    let applied: HashSet<(&CaseId, &str)> = outcome
        .comparisons()
        .filter_map(|check| Some((&check.id, check.metric.limit?.key)))
        .collect();
    let unused = config.unused_limits(ids, |id, key| applied.contains(&(id, key)));
    if !unused.is_empty() {
        let item = format!(
            "these limits, since no such figure was compared: {}",
            list(unused)
        );
        outcome.note("Not checked", [item]);
    }
}
