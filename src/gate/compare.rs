//! Holds new results to old ones.

use std::collections::{HashMap, HashSet};

use super::gauge::Gauge;
use super::outcome::{Check, Outcome, Rule, Status, factor};
use super::varying::Counts;
use super::{Acceptances, Change, Config, explain, judge_time};
use crate::analysis::Estimate;
use crate::report::text::{code, list};
use crate::results::{Case, CaseId, Metric, Results};

/// A gain this large leaves so much slack in a stored baseline that it should be refreshed.
const LARGE_GAIN: f64 = 0.9;

/// Compares two results, each already narrowed to the selected cases.
pub struct Comparer<'a> {
    pub old: &'a Results,
    pub new: &'a Results,
    pub config: &'a Config,
    pub accepted: &'a Acceptances<'a>,
}

impl Comparer<'_> {
    /// Returns what it compared, in words: "allocations of 6 cases".
    pub fn compare(&self, metrics: &[Metric], outcome: &mut Outcome) -> String {
        let metrics: Vec<Metric> =
            metrics.iter().copied().filter(|&metric| self.is_comparable(metric, outcome)).collect();
        let old_cases: HashMap<&CaseId, &Case> =
            self.old.cases.iter().map(|case| (&case.id, case)).collect();
        let new_ids: HashSet<&CaseId> = self.new.cases.iter().map(|case| &case.id).collect();
        for old in self.old.cases.iter().filter(|case| !new_ids.contains(&case.id)) {
            self.vanished(&old.id, outcome);
        }
        let mut uncountable = 0;
        for new in self.new.cases.iter().filter(|case| case.failure.is_none()) {
            let Some(old) = old_cases.get(&new.id) else {
                self.appeared(&new.id, outcome);
                continue;
            };
            uncountable += usize::from(old.is_threaded());
            let change = self.workload_change(old, new);
            change
                .iter()
                .for_each(|it| self.unless_accepted(Change::Workload, &new.id, it, outcome));
            // Accepting a new workload does not accept whatever else the same change costs.
            let is_accepted = || self.accepted.reason(Change::Workload, Some(&new.id)).is_some();
            if old.work.is_some() && (change.is_none() || is_accepted()) {
                metrics.iter().for_each(|&metric| self.compare_case(old, new, metric, outcome));
            }
        }
        if uncountable > 0 && outcome.checks.is_empty() && !metrics.contains(&Metric::Time) {
            let why = "there is nothing to check: cases that use threads have only a time, which needs --against";
            outcome.problem(None, why);
        }
        if self.old.cases.iter().all(|case| !new_ids.contains(&case.id)) {
            let why = "the two sides have no case in common";
            match outcome.strict {
                true => outcome.problem(None, why),
                false => outcome.note("Not checked", [format!("any change, since {why}")]),
            }
        }
        outcome.note("Acceptances that are not in force", self.accepted.spent.iter().cloned());
        match (list(metrics.iter().map(Metric::to_string)), outcome.cases_compared()) {
            (_, 0) => "nothing".into(),
            (what, 1) => format!("{what} of 1 case"),
            (what, count) => format!("{what} of {count} cases"),
        }
    }

    /// A case that only the old side has.
    fn vanished(&self, id: &CaseId, outcome: &mut Outcome) {
        let is_accepted = self.accepted.reason(Change::Removal, Some(id)).is_some();
        let is_from_scenario =
            self.old.settings.scenario.is_some() && self.new.settings.scenario.is_none();
        if !is_accepted && (self.new.catalog.lists(id) || is_from_scenario) {
            let what = "it has vanished from the results. Give both sides the same filters, sizes and `--scenario`";
            return outcome.problem(Some(id), what);
        }
        self.unless_accepted(Change::Removal, id, "it has vanished, or was renamed", outcome);
    }

    /// A case that only the new side has.
    fn appeared(&self, id: &CaseId, outcome: &mut Outcome) {
        let name = [code(&id.to_string())];
        match (self.old.catalog.lists(id), outcome.strict) {
            (false, _) => outcome.note("New cases", name),
            (true, false) => {
                outcome.note("Not checked, because the old side did not measure them", name)
            }
            (true, true) => {
                outcome.problem(Some(id), "the old side has this case, but did not measure it")
            }
        }
    }

    fn compare_case(&self, old: &Case, new: &Case, metric: Metric, outcome: &mut Outcome) {
        for &gauge in Gauge::of_metric(metric) {
            let (was, is) = match (Counts::of(old, gauge), Counts::of(new, gauge)) {
                (Some(was), Some(is)) => (was, is),
                (None, _) if old.is_threaded() && metric != Metric::Time => {
                    return outcome.note(
                        "Not checked",
                        [format!(
                            "{metric} of {}, beside which other threads work",
                            code(&new.id.to_string())
                        )],
                    );
                }
                (None, _) => {
                    return outcome
                        .problem(Some(&new.id), format!("the old results lack its {metric}"));
                }
                (Some(_), None) => {
                    let why = if new.is_threaded() {
                        ", because other threads now work for it"
                    } else {
                        ""
                    };
                    return self.unless_accepted(
                        Change::Removal,
                        &new.id,
                        &format!("its {metric} have vanished{why}"),
                        outcome,
                    );
                }
            };
            let is_apart = gauge == Gauge::Time || is.is_apart_from(&was);
            let (is_spread_known, was, is) = (was.is_spread_known, was.median, is.median);
            let limit = self.config.limit(&new.id, gauge.limit());
            let (status, ratio) = match (gauge, Estimate::exact(factor(was, is))) {
                (Gauge::Time, ratio) => {
                    judge_time(old, new, limit).unwrap_or((Status::Inconclusive, ratio))
                }
                (_, ratio) if is_apart && !limit.allows(ratio.value) => (Status::Failed, ratio),
                (_, ratio) if !is_spread_known && !limit.allows(ratio.value) => {
                    (Status::Inconclusive, ratio)
                }
                (_, ratio) => (Status::Passed, ratio),
            };
            let status = match self.accepted.reason_for_rise(&new.id, gauge.limit(), ratio.value) {
                Some(reason) if status != Status::Passed => Status::Accepted(reason.into()),
                _ => status,
            };
            let causes = match (&status, gauge) {
                (Status::Failed, Gauge::Instructions) => explain::grown_functions(old, new),
                (Status::Failed, _) => explain::early_growth(new, gauge).into_iter().collect(),
                _ => Vec::new(),
            };
            let check = Check {
                id: new.id.clone(),
                gauge,
                rule: Rule::Limit { old: was, ratio, limit },
                // Two medians may not agree with the paired ratio, which is what is judged.
                new: if gauge == Gauge::Time { was * ratio.value } else { is },
                status,
                causes,
            };
            if is_apart && ratio.high < LARGE_GAIN.min(1.0 / limit.factor()) {
                let heading =
                    "Large gains (refresh any stored baseline, or it will let them be lost again)";
                outcome.note(
                    heading,
                    [format!("{}: {}", code(&new.id.to_string()), check.sentence())],
                );
            }
            outcome.checks.push(check);
        }
    }

    fn unless_accepted(&self, change: Change, id: &CaseId, what: &str, outcome: &mut Outcome) {
        match self.accepted.reason(change, Some(id)) {
            Some(reason) => {
                outcome.note("Accepted", [format!("{}: {what} ({reason})", code(&id.to_string()))])
            }
            None => {
                let word = if change == Change::Removal { "removal" } else { "workload" };
                outcome.problem(
                    Some(id),
                    format!(
                        "{what}. If that is meant, add an `[[accept]]` with `change = \"{word}\"`"
                    ),
                );
            }
        }
    }
}
