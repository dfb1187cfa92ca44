//! Holds new results to old ones.

use std::collections::{HashMap, HashSet};

use patternbench_results::analysis::{
    Counts, Estimate, INSTRUCTIONS, Limit, Metric, PEAK, TIME, two_speeds,
};
use patternbench_results::{Case, CaseId, Gap, GapKind, Instrument, Results};
use patternbench_text::{code, format};

use crate::comparable::{is_comparable, workload_change};
use crate::outcome::{Bound, Check, NotCompared, Outcome, Status, factor};
use crate::values::Percent;
use crate::varying::{cost_of_alignment, cost_of_inlining};
use crate::{Acceptances, Change, Config, explain, judge_time};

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
    pub fn compare(&self, metrics: &[Instrument], outcome: &mut Outcome) {
        let metrics: Vec<Instrument> = metrics
            .iter()
            .copied()
            .filter(|&metric| is_comparable([self.old, self.new], metric, outcome))
            .collect();
        let old_cases: HashMap<&CaseId, &Case> =
            self.old.cases.iter().map(|case| (&case.id, case)).collect();
        let new_ids: HashSet<&CaseId> = self.new.cases.iter().map(|case| &case.id).collect();
        for old in self
            .old
            .cases
            .iter()
            .filter(|case| !new_ids.contains(&case.id))
        {
            self.vanished(&old.id, outcome);
        }
        let mut in_common = 0;
        for new in self.new.cases.iter().filter(|case| case.failure.is_none()) {
            let Some(old) = old_cases.get(&new.id) else {
                self.appeared(&new.id, outcome);
                continue;
            };
            let change = workload_change([self.old, self.new], old, new);
            if let Some(change) = &change {
                self.unless_accepted(Change::Workload, &new.id, change, outcome);
            }
            // Accepting a new workload does not accept whatever else the same change costs.
            let is_accepted = || {
                self.accepted
                    .reason(Change::Workload, Some(&new.id))
                    .is_some()
            };
            if old.work.is_some() && (change.is_none() || is_accepted()) {
                in_common += 1;
                metrics
                    .iter()
                    .for_each(|&metric| self.compare_case(old, new, metric, outcome));
            }
        }
        let case = self.new.catalog.terms().case;
        if in_common > 0 && outcome.checks.is_empty() && outcome.problems.is_empty() {
            let what = if metrics.contains(&Instrument::Time) {
                "a figure on both sides"
            } else {
                "these counts on both sides, and only time is left, which needs --against"
            };
            outcome.problem(
                None,
                format!("there is nothing to check: no selected {case} has {what}"),
            );
        }
        if self
            .old
            .cases
            .iter()
            .all(|case| !new_ids.contains(&case.id))
        {
            let why = format!("the two sides have no {case} in common");
            match outcome.strict {
                true => outcome.problem(None, why),
                false => outcome.note("Not checked", [format!("any change, since {why}")]),
            }
        }
        outcome.note(
            "Acceptances that are not in force",
            self.accepted.spent.iter().cloned(),
        );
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
        self.unless_accepted(
            Change::Removal,
            id,
            "it has vanished, or was renamed",
            outcome,
        );
    }

    /// A case that only the new side has.
    fn appeared(&self, id: &CaseId, outcome: &mut Outcome) {
        let case = self.new.catalog.terms().case;
        let name = [code(&id.to_string())];
        match (self.old.catalog.lists(id), outcome.strict) {
            (false, _) => outcome.note(&format!("New {case}s"), name),
            (true, false) => outcome.note(
                "Not checked, because the old side did not measure them",
                name,
            ),
            (true, true) => outcome.problem(
                Some(id),
                format!("the old side has this {case}, but did not measure it"),
            ),
        }
    }

    /// Each metric of the instrument is either compared, or has its absence accounted for.
    fn compare_case(&self, old: &Case, new: &Case, instrument: Instrument, outcome: &mut Outcome) {
        if !self.config.measures(&new.id, instrument) {
            let item = format!("{instrument} of {}", code(&new.id.to_string()));
            return outcome.note("Left out by an override's metrics", [item]);
        }
        let metrics =
            Metric::gated(instrument).filter(|it| self.new.catalog.why_it_lacks(it.0).is_none());
        let (both_have, missing): (Vec<_>, Vec<_>) =
            metrics.partition(|(metric, _)| metric.of(old).and(metric.of(new)).is_some());
        for &metric in &both_have {
            self.compare_metric(old, new, metric, outcome);
        }
        let Some(&(metric, _)) = missing.first() else {
            return;
        };
        let what = match both_have.is_empty() {
            true => instrument.to_string(),
            false => metric.label(self.new.catalog.terms()),
        };
        let gap = |reason: String| NotCompared {
            id: new.id.clone(),
            what: what.clone(),
            reason,
        };
        let old_gap = old.gap(instrument).filter(|_| metric.of(old).is_none());
        let new_gap = new.gap(instrument).filter(|_| metric.of(new).is_none());
        match (old_gap, new_gap) {
            // That is a problem of the new results, with or without an old side.
            (
                _,
                Some(Gap {
                    kind: GapKind::Broken,
                    ..
                }),
            ) => {}
            (
                Some(Gap {
                    kind: GapKind::Broken,
                    reason,
                }),
                _,
            ) => outcome.problem(
                Some(&new.id),
                format!("{instrument} could not be counted on the old side: {reason}"),
            ),
            (Some(_), Some(Gap { reason, .. })) => outcome.gaps.push(gap(reason)),
            (Some(Gap { reason, .. }), None) => {
                outcome.gaps.push(gap(format!("on the old side, {reason}")));
            }
            (None, _) if metric.of(old).is_none() => {
                outcome.problem(Some(&new.id), format!("the old results lack its {what}"));
            }
            // More untimed work is no regression, and hides none from the clock.
            (
                None,
                Some(Gap {
                    kind: GapKind::UntimedWork,
                    reason,
                }),
            ) => outcome.gaps.push(gap(reason)),
            (None, new_gap) => {
                let why = new_gap.map(|gap| format!(", because {}", gap.reason));
                let what = format!("its {what} have vanished{}", why.unwrap_or_default());
                self.unless_accepted(Change::Removal, &new.id, &what, outcome);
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
        let Some((was, is)) = Counts::of(old, metric).zip(Counts::of(new, metric)) else {
            return;
        };
        let limit = self.config.limit(&new.id, key);
        let is_apart = metric == TIME || is.is_apart_from(&was);
        let exact = Estimate::exact(factor(was.median, is.median));
        let (status, ratio) = if metric == TIME {
            note_two_speeds(old, new, outcome);
            if old.was_disturbed() || new.was_disturbed() {
                let heading = "The machine was busy while these were timed, even in repeats, so their times are less sure";
                outcome.note(heading, [code(&new.id.to_string())]);
            }
            judge_time(old, new, limit).unwrap_or((Status::Inconclusive, exact))
        } else if limit.allows(exact.value) || !is_apart && was.is_spread_known {
            (Status::Passed, exact)
        } else if !is_apart {
            (Status::Inconclusive, exact)
        } else if let Some(cause) =
            self.innocent_cause(old, new, metric, [was.median, is.median], limit)
        {
            outcome.note(cause, [code(&new.id.to_string())]);
            (Status::Inconclusive, exact)
        } else {
            (Status::Failed, exact)
        };
        let status = match self.accepted.reason_for_rise(&new.id, key, ratio.value) {
            Some(reason) if status != Status::Passed => Status::Accepted(reason.into()),
            _ => status,
        };
        let causes = match status {
            Status::Failed if metric == INSTRUCTIONS => {
                explain::grown_functions(old, new, &self.new.catalog)
            }
            Status::Failed => explain::early_growth(new, metric, self.new.catalog.terms())
                .into_iter()
                .collect(),
            _ => Vec::new(),
        };
        // The new time's own median could fall in another spell of the machine than the old one's.
        let new_figure = if metric == TIME {
            was.median * ratio.value
        } else {
            is.median
        };
        let check = Check {
            id: new.id.clone(),
            metric,
            terms: self.new.catalog.terms(),
            site: None,
            bound: Bound::Limit {
                old: was.median,
                ratio,
                limit,
            },
            new: new_figure,
            status,
            causes,
        };
        if is_apart && ratio.high < LARGE_GAIN.min(1.0 / limit.factor()) {
            let heading =
                "Large gains (refresh any stored baseline, or it will let them be lost again)";
            outcome.note(
                heading,
                [format!(
                    "{}: {}",
                    code(&new.id.to_string()),
                    check.sentence()
                )],
            );
        }
        outcome.checks.push(check);
    }

    /// Something other than more work that may explain a count's rise past its limit.
    fn innocent_cause(
        &self,
        old: &Case,
        new: &Case,
        metric: &Metric,
        [was, is]: [f64; 2],
        limit: Percent,
    ) -> Option<&'static str> {
        if metric == INSTRUCTIONS && limit.allows(factor(was, is - cost_of_inlining(old, new))) {
            return Some(
                "Library code is inlined differently, as a new HashMap anywhere can cause",
            );
        }
        if metric == INSTRUCTIONS && limit.allows(factor(was, is - cost_of_alignment(old, new))) {
            return Some(
                "The rise is in scans such as memchr, whose cost follows a constant's address",
            );
        }
        let has_threads = new.heap.as_ref().is_some_and(|heap| heap.has_threads);
        let threads_at_once = self.new.machine.cores.max(2) as f64;
        (metric == PEAK && has_threads && limit.allows(factor(was * threads_at_once, is)))
            .then_some("The peak heap of several threads depends on how their work overlaps")
    }

    fn unless_accepted(&self, change: Change, id: &CaseId, what: &str, outcome: &mut Outcome) {
        match self.accepted.reason(change, Some(id)) {
            Some(reason) => outcome.note(
                "Accepted",
                [format!("{}: {what} ({reason})", code(&id.to_string()))],
            ),
            None => outcome.unaccepted(change, Some(id), what),
        }
    }
}

fn note_two_speeds(old: &Case, new: &Case, outcome: &mut Outcome) {
    for (side, case) in [("old", old), ("new", new)] {
        if let Some([fast, slow]) = two_speeds(case).map(|speeds| speeds.map(format::time)) {
            let id = code(&case.id.to_string());
            let heading = "Samples that fall in two groups (a time is their median, and its change is judged round by round)";
            outcome.note(
                heading,
                [format!("{id}, {side} side: about {fast} and about {slow}")],
            );
        }
    }
}
