//! Holds results to their heap budgets.

use super::Config;
use super::explain::early_growth;
use super::gauge::Gauge;
use super::outcome::{Check, Outcome, Rule, Status};
use super::varying::{Counts, note_spreads};
use crate::results::{Metric, Results};

/// Checks every budget, and names the cases that failed to run or whose counts vary.
pub fn check_budgets(new: &Results, config: &Config, metrics: &[Metric], outcome: &mut Outcome) {
    for (id, reason) in new.failures() {
        outcome.problem(Some(id), format!("it failed: {reason}"));
    }
    note_spreads(new, outcome);
    let mut budgeted =
        new.cases.iter().filter(|case| case.failure.is_none() && config.has_budget(&case.id));
    if !metrics.contains(&Metric::Allocations) {
        let unchecked = budgeted
            .next()
            .map(|_| "the heap budgets, since `--metrics` leaves out allocations".into());
        return outcome.note("Not checked", unchecked);
    }
    for case in budgeted {
        if case.heap.is_none() {
            let why = if case.is_threaded() {
                "other threads work for it"
            } else {
                "the results have none"
            };
            outcome.problem(Some(&case.id), format!("it has a budget but no heap figures: {why}"));
        }
        for gauge in Gauge::HEAP {
            if let (Some(budget), Some(new)) =
                (config.budget(&case.id, gauge), Counts::of(case, gauge))
            {
                let new = new.median;
                let status = if new > budget { Status::Failed } else { Status::Passed };
                let (id, rule) = (case.id.clone(), Rule::Budget(budget));
                let causes = early_growth(case, gauge)
                    .filter(|_| status == Status::Failed)
                    .into_iter()
                    .collect();
                outcome.checks.push(Check { id, gauge, rule, new, status, causes });
            }
        }
    }
}
