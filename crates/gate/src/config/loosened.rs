//! Finds the limits and budgets that a change made easier to meet, so that a reviewer sees them.

use std::collections::BTreeMap;

use patternbench_results::analysis::{LimitKind, Metric};
use patternbench_results::{CaseId, Instrument, Terms};

use super::Config;
use crate::check::quoted;

/// A sentence for each limit or budget that is looser in `new` for any of `ids`.
pub fn loosened(old: &Config, new: &Config, ids: &[CaseId], terms: Terms) -> Vec<String> {
    let mut cases_by_change = BTreeMap::<String, Vec<&CaseId>>::new();
    for id in ids {
        let mut changes = raised_limits(old, new, id);
        changes.extend(dropped_instruments(old, new, id));
        changes.extend(loosened_budgets(old, new, id, terms));
        for change in changes {
            cases_by_change.entry(change).or_default().push(id);
        }
    }
    let mut sentences = Vec::new();
    for (change, ids) in cases_by_change {
        let first = quoted(ids[0]);
        sentences.push(match ids.len() - 1 {
            0 => format!("{change} for {first}"),
            more => format!("{change} for {first} and {more} more"),
        });
    }
    sentences
}

fn raised_limits(old: &Config, new: &Config, id: &CaseId) -> Vec<String> {
    let mut changes = Vec::new();
    for limit in distinct_limits() {
        let before = old.limit(id, limit);
        let after = new.limit(id, limit);
        if after > before {
            changes.push(format!(
                "the limit on {} went from {before} to {after}",
                limit.key
            ));
        }
    }
    changes
}

/// Each limit once, although several metrics may share it.
fn distinct_limits() -> Vec<LimitKind> {
    let mut limits: Vec<LimitKind> = Metric::all()
        .filter_map(|metric| metric.limit_kind)
        .collect();
    limits.sort_by_key(|limit| limit.key);
    limits.dedup();
    limits
}

fn dropped_instruments(old: &Config, new: &Config, id: &CaseId) -> Vec<String> {
    Instrument::ALL
        .into_iter()
        .filter(|&instrument| old.measures(id, instrument) && !new.measures(id, instrument))
        .map(|instrument| format!("`metrics` now leaves out {instrument}"))
        .collect()
}

fn loosened_budgets(old: &Config, new: &Config, id: &CaseId, terms: Terms) -> Vec<String> {
    let mut changes = Vec::new();
    for metric in Metric::of_the_heap() {
        let Some(before) = old.budget(id, metric) else {
            continue;
        };
        let label = metric.label(terms);
        match new.budget(id, metric) {
            None => changes.push(format!("the budget of {before} {label} is gone")),
            Some(after) if after > before => {
                changes.push(format!(
                    "the budget for {label} went from {before} to {after}"
                ));
            }
            Some(_) => {}
        }
    }
    changes
}
