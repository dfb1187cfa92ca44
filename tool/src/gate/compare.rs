//! Holds new results to old ones.

use std::collections::{HashMap, HashSet};

use super::comparable::{is_comparable, workload_change};
use super::outcome::{Bound, Check, Outcome, Status, factor};
use super::varying::cost_of_inlining;
use super::{Acceptances, Change, Config, explain, judge_time};
use crate::analysis::{Counts, Estimate, INSTRUCTIONS, Limit, Metric, TIME};
use crate::results::{Case, CaseId, Instrument, Results};
use crate::text::{code, list};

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
    pub fn compare(&self, metrics: &[Instrument], outcome: &mut Outcome) -> String {
        let metrics: Vec<Instrument> = metrics
            .iter()
            .copied()
            .filter(|&metric| is_comparable([self.old, self.new], metric, outcome))
            .collect();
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
            uncountable += usize::from(old.uncounted().is_some());
            let change = workload_change([self.old, self.new], old, new);
            change
                .iter()
                .for_each(|it| self.unless_accepted(Change::Workload, &new.id, it, outcome));
            // Accepting a new workload does not accept whatever else the same change costs.
            let is_accepted = || self.accepted.reason(Change::Workload, Some(&new.id)).is_some();
            if old.work.is_some() && (change.is_none() || is_accepted()) {
                metrics.iter().for_each(|&metric| self.compare_case(old, new, metric, outcome));
            }
        }
        if uncountable > 0 && outcome.checks.is_empty() && !metrics.contains(&Instrument::Time) {
            let why = "there is nothing to check: cases that cannot be counted have only a time, which needs --against";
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
        match (list(metrics.iter().map(Instrument::to_string)), outcome.cases_compared()) {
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

    fn compare_case(&self, old: &Case, new: &Case, instrument: Instrument, outcome: &mut Outcome) {
        let has =
            |case: &Case| Metric::gated(instrument).any(|(metric, _)| metric.of(case).is_some());
        match (has(old), has(new), old.uncounted().filter(|_| instrument != Instrument::Time)) {
            (true, true, _) => {
                Metric::gated(instrument).for_each(|it| self.compare_metric(old, new, it, outcome))
            }
            (false, _, Some(why)) => outcome.note(
                "Not checked",
                [format!("{instrument} of {}: {why}", code(&new.id.to_string()))],
            ),
            (false, _, None) => {
                outcome.problem(Some(&new.id), format!("the old results lack its {instrument}"))
            }
            (true, false, _) => {
                let why = new.uncounted().map(|why| format!(", because {why}")).unwrap_or_default();
                self.unless_accepted(
                    Change::Removal,
                    &new.id,
                    &format!("its {instrument} have vanished{why}"),
                    outcome,
                );
            }
        }
    }

    fn compare_metric(
        &self,
        old: &Case,
        new: &Case,
        (metric, key): (&'static Metric, Limit),
        outcome: &mut Outcome,
    ) {
        let Some((was, is)) = Counts::of(old, metric).zip(Counts::of(new, metric)) else { return };
        let is_apart = metric == TIME || is.is_apart_from(&was);
        let (is_spread_known, was, is) = (was.is_spread_known, was.median, is.median);
        let limit = self.config.limit(&new.id, key);
        let (status, ratio) = match (metric, Estimate::exact(factor(was, is))) {
            (_, ratio) if metric == TIME => {
                judge_time(old, new, limit).unwrap_or((Status::Inconclusive, ratio))
            }
            (_, ratio) if is_apart && !limit.allows(ratio.value) => {
                let is_inlining = metric == INSTRUCTIONS
                    && limit.allows(factor(was, is - cost_of_inlining(old, new)));
                let heading =
                    "Library code is inlined differently, as a new HashMap anywhere can cause";
                outcome.note(heading, is_inlining.then(|| code(&new.id.to_string())));
                (if is_inlining { Status::Inconclusive } else { Status::Failed }, ratio)
            }
            (_, ratio) if !is_spread_known && !limit.allows(ratio.value) => {
                (Status::Inconclusive, ratio)
            }
            (_, ratio) => (Status::Passed, ratio),
        };
        let status = match self.accepted.reason_for_rise(&new.id, key, ratio.value) {
            Some(reason) if status != Status::Passed => Status::Accepted(reason.into()),
            _ => status,
        };
        let causes = match (&status, metric) {
            (Status::Failed, _) if metric.instrument == Instrument::Instructions => {
                explain::grown_functions(old, new, self.new.catalog.step())
            }
            (Status::Failed, _) => explain::early_growth(new, metric).into_iter().collect(),
            _ => Vec::new(),
        };
        let check = Check {
            id: new.id.clone(),
            metric,
            step: self.new.catalog.step(),
            site: None,
            bound: Bound::Limit { old: was, ratio, limit },
            // Two medians may not agree with the paired ratio, which is what is judged.
            new: if metric == TIME { was * ratio.value } else { is },
            status,
            causes,
        };
        if is_apart && ratio.high < LARGE_GAIN.min(1.0 / limit.factor()) {
            let heading =
                "Large gains (refresh any stored baseline, or it will let them be lost again)";
            outcome.note(heading, [format!("{}: {}", code(&new.id.to_string()), check.sentence())]);
        }
        outcome.checks.push(check);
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
