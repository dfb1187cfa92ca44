//! Pairs the cases of the old and the new results, and accounts for whatever only one side has.
//!
//! A case or a figure that disappears must never go unseen, since that would hide a regression.

use std::collections::{HashMap, HashSet};

use patternbench_results::analysis::Metric;
use patternbench_results::{Case, CaseId, Instrument, MissingKind, WhyMissing};
use patternbench_text::literal;

use super::{Comparer, Figures};
use crate::Outcome;
use crate::check::quoted;
use crate::config::Change;
use crate::outcome::NotCompared;

impl Comparer<'_> {
    /// Adds a check to `outcome` for each figure of `instruments` that both sides have. It also
    /// records a problem or a doubt for whatever cannot be compared.
    pub fn compare(&self, instruments: &[Instrument], outcome: &mut Outcome) {
        let instruments = self.comparable_instruments(instruments, outcome);
        let old_cases: HashMap<&CaseId, &Case> =
            self.old.cases.iter().map(|case| (&case.id, case)).collect();
        let new_ids: HashSet<&CaseId> = self.new.cases.iter().map(|case| &case.id).collect();

        for old in &self.old.cases {
            if !new_ids.contains(&old.id) {
                self.record_vanished(&old.id, outcome);
            }
        }
        let mut has_a_comparable_case = false;
        for new in self.new.cases.iter().filter(|case| case.failure.is_none()) {
            let Some(old) = old_cases.get(&new.id) else {
                self.record_appeared(&new.id, outcome);
                continue;
            };
            let why_not_like_for_like = self.workload_change_or_old_failure(old, new);
            if let Some(why) = &why_not_like_for_like {
                self.record_problem_unless_accepted(Change::Workload, &new.id, why, outcome);
            }
            // Compare if the old case ran, and its workload is the same or the change is accepted.
            // So accepting a new workload cannot hide a regression.
            let has_run = old.work.is_some();
            let acceptance = self
                .accepted
                .reason_if_accepted(Change::Workload, Some(&new.id));
            if has_run && (why_not_like_for_like.is_none() || acceptance.is_some()) {
                has_a_comparable_case = true;
                for &instrument in &instruments {
                    self.compare_case(old, new, instrument, outcome);
                }
                record_figures_with_no_limit(new, outcome);
            }
        }

        // If some case could be compared but no figure was, that is a problem, unless a budget was
        // checked, a case was proved unchanged, or a problem is already recorded.
        let has_nothing_to_report = outcome.checks.is_empty()
            && outcome.problems.is_empty()
            && outcome.unchanged.is_empty();
        if has_a_comparable_case && has_nothing_to_report {
            self.record_nothing_to_check(&instruments, outcome);
        }
        if outcome.unchanged.is_empty() && !old_cases.keys().any(|id| new_ids.contains(id)) {
            self.record_nothing_in_common(outcome);
        }
        self.accepted.note_those_not_in_force(outcome);
    }

    /// Checks each of the instrument's metrics that the harness offers, and records the first that
    /// is missing.
    fn compare_case(&self, old: &Case, new: &Case, instrument: Instrument, outcome: &mut Outcome) {
        if !self.config.measures(&new.id, instrument) {
            let item = format!("{instrument} of {}", quoted(&new.id));
            outcome.note("Left out by an override's metrics", item);
            return;
        }
        let mut broken_on_the_old_side = old.broken_instruments();
        if let Some((_, reason)) = broken_on_the_old_side.find(|&(broken, _)| broken == instrument)
        {
            let text = format!("{instrument} could not be counted on the old side: {reason}");
            outcome.problem(Some(&new.id), text);
            return;
        }
        if instrument == Instrument::Time && old.dropped_share() != new.dropped_share() {
            outcome.not_compared.push(NotCompared {
                id: new.id.clone(),
                what: instrument.to_string(),
                reason: "the two sides dropped different shares of their work".into(),
            });
            return;
        }
        let mut has_checked_a_metric = false;
        let mut first_missing = None;
        for (metric, limit_kind) in Metric::gated(instrument) {
            // Skip a metric that this harness never measures. It has not gone missing.
            if self.new.catalog.why_it_lacks(metric).is_some() {
                continue;
            }
            // A metric that another tool reported on neither side has not gone missing.
            let neither_has_it = metric.of(old).is_none() && metric.of(new).is_none();
            if new.imported.is_some() && neither_has_it {
                continue;
            }
            if let Some(figures) = Figures::of(metric, old, new) {
                self.check_metric(&figures, limit_kind, outcome);
                has_checked_a_metric = true;
            } else if first_missing.is_none() {
                first_missing = Some(metric);
            }
        }
        if let Some(metric) = first_missing {
            let what = if has_checked_a_metric {
                metric.label(self.new.catalog.terms())
            } else {
                instrument.to_string()
            };
            self.record_missing(old, new, metric, &what, outcome);
        }
    }

    /// Accounts for a metric that one side lacks, or both do. Sentences call it `what`.
    fn record_missing(
        &self,
        old: &Case,
        new: &Case,
        metric: &Metric,
        what: &str,
        outcome: &mut Outcome,
    ) {
        use Presence::{Explained, Present, Unexplained};

        let id = &new.id;
        let not_compared = |reason| NotCompared {
            id: id.clone(),
            what: what.into(),
            reason,
        };
        match (Presence::of(old, metric), Presence::of(new, metric)) {
            // An instrument that broke on the new side is already a problem: see `check_new_side`.
            (_, Explained(new_missing)) if new_missing.kind == MissingKind::Broken => {}
            (Explained(_), Explained(new_missing)) => {
                outcome.not_compared.push(not_compared(new_missing.reason));
            }
            (Explained(old_missing), Present | Unexplained) => {
                let reason = format!("on the old side, {}", old_missing.reason);
                outcome.not_compared.push(not_compared(reason));
            }
            (Unexplained, _) => {
                outcome.problem(Some(id), format!("the old results lack its {what}"));
            }
            // The benchmark now does work outside what it times, which would be in its counts.
            // That is no regression, and its time is still compared.
            (Present, Explained(new_missing)) if new_missing.kind == MissingKind::UntimedWork => {
                outcome.not_compared.push(not_compared(new_missing.reason));
            }
            (Present, Explained(new_missing)) => {
                let text = format!(
                    "its figure for {what} has vanished, because {}",
                    new_missing.reason
                );
                self.record_problem_unless_accepted(Change::Removal, id, &text, outcome);
            }
            (Present, Unexplained) => {
                let text = format!("its figure for {what} has vanished");
                self.record_problem_unless_accepted(Change::Removal, id, &text, outcome);
            }
            // Nothing is missing.
            (Present, Present) => {}
        }
    }

    /// Accounts for a case that only the old side has.
    fn record_vanished(&self, id: &CaseId, outcome: &mut Outcome) {
        let is_accepted = self
            .accepted
            .reason_if_accepted(Change::Removal, Some(id))
            .is_some();
        let only_old_has_a_scenario =
            self.old.settings.scenario.is_some() && self.new.settings.scenario.is_none();
        // Only a stored old side can have been run with other filters.
        let may_have_been_filtered_out =
            self.is_old_side_stored && (self.new.catalog.lists(id) || only_old_has_a_scenario);
        if may_have_been_filtered_out && !is_accepted {
            let text = "it has vanished from the results. \
                        Give both sides the same filters, sizes and `--scenario`";
            outcome.problem(Some(id), text);
        } else {
            self.record_problem_unless_accepted(
                Change::Removal,
                id,
                "it has vanished, or was renamed",
                outcome,
            );
        }
    }

    /// Accounts for a case that only the new side has.
    fn record_appeared(&self, id: &CaseId, outcome: &mut Outcome) {
        if !self.old.catalog.lists(id) {
            outcome.new_cases.push(id.clone());
        } else {
            record_not_compared_at_all(id, "the old side did not measure it", outcome);
        }
    }

    fn record_nothing_to_check(&self, instruments: &[Instrument], outcome: &mut Outcome) {
        let case = self.new.catalog.terms().case;
        let what = if instruments.contains(&Instrument::Time) || self.new.catalog.import.is_some() {
            "a figure on both sides"
        } else if self.is_old_side_stored {
            "these counts on both sides, and only time is left, which needs --against"
        } else {
            "these counts on both sides, and only time is left, so add it to --metrics"
        };
        outcome.problem(
            None,
            format!("there is nothing to check: no selected {case} has {what}"),
        );
    }

    fn record_nothing_in_common(&self, outcome: &mut Outcome) {
        let case = self.new.catalog.terms().case;
        if self.is_old_side_stored {
            let why = format!("the baseline has none of the selected {case}s");
            outcome.problem(None, why);
        } else {
            let caveat = format!("no change is checked: the two sides have no {case} in common");
            outcome.caveats.push(caveat);
        }
    }

    /// Records a change as a note if `gate.toml` accepts it, and otherwise as a problem.
    fn record_problem_unless_accepted(
        &self,
        change: Change,
        id: &CaseId,
        text: &str,
        outcome: &mut Outcome,
    ) {
        match self.accepted.reason_if_accepted(change, Some(id)) {
            Some(reason) => outcome.note("Accepted", format!("{}: {text} ({reason})", quoted(id))),
            None => outcome.problem_needing_acceptance(change, Some(id), text),
        }
    }
}

fn record_not_compared_at_all(id: &CaseId, reason: &str, outcome: &mut Outcome) {
    outcome.not_compared.push(NotCompared {
        id: id.clone(),
        what: "any figure".into(),
        reason: reason.into(),
    });
}

/// Accounts for what another tool reported that is none of our metrics, such as a rate.
fn record_figures_with_no_limit(case: &Case, outcome: &mut Outcome) {
    for figure in case.imported.iter().flat_map(|figures| &figures.others) {
        outcome.not_compared.push(NotCompared {
            id: case.id.clone(),
            what: literal(&figure.label),
            reason: "the gate has limits only for time, memory and instructions".into(),
        });
    }
}

/// Whether one side of a case has a metric.
enum Presence {
    Present,
    /// It lacks the metric, for this recorded reason.
    Explained(WhyMissing),
    /// It lacks the metric, and gives no reason.
    Unexplained,
}

impl Presence {
    fn of(case: &Case, metric: &Metric) -> Self {
        if metric.of(case).is_some() {
            return Self::Present;
        }
        match case.why_missing(metric.instrument) {
            Some(missing) => Self::Explained(missing),
            None => Self::Unexplained,
        }
    }
}
