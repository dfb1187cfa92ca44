//! Holds results to their heap budgets.

use super::Config;
use super::explain::early_growth;
use super::outcome::{Bound, Check, Outcome, Status};
use super::varying::note_spreads;
use crate::analysis::{Counts, Metric};
use crate::results::{Instrument, Results};

/// Checks every budget, and names the cases that failed to run or whose counts vary.
pub fn check_budgets(
    new: &Results,
    config: &Config,
    metrics: &[Instrument],
    outcome: &mut Outcome,
) {
    for (id, reason) in new.failures() {
        outcome.problem(Some(id), format!("it failed: {reason}"));
    }
    note_spreads(new, outcome);
    let step = new.catalog.step();
    let mut budgeted =
        new.cases.iter().filter(|case| case.failure.is_none() && config.has_budget(&case.id));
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
            let why = case.uncounted().unwrap_or(if new.catalog.benches_of.is_some() {
                "of a criterion bench, only allocations are counted"
            } else {
                "the results have none"
            });
            outcome.problem(
                Some(&case.id),
                format!("it has a budget but no figure for {}: {why}", metric.label_per(step)),
            );
        }
        for metric in Metric::of_the_heap() {
            if let (Some(budget), Some(new)) =
                (config.budget(&case.id, metric), Counts::of(case, metric))
            {
                let new = new.median;
                let status = if new > budget { Status::Failed } else { Status::Passed };
                let (id, bound) = (case.id.clone(), Bound::Budget(budget));
                let causes = early_growth(case, metric)
                    .filter(|_| status == Status::Failed)
                    .into_iter()
                    .collect();
                outcome.checks.push(Check {
                    id,
                    metric,
                    step,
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
