//! Holds new results to old ones.

use std::collections::{HashMap, HashSet};

use super::gauge::{Gauge, LimitKey};
use super::outcome::{Check, Outcome, Rule, Status, factor};
use super::{Acceptances, Change, Config, explain, judge_time};
use crate::analysis::Estimate;
use crate::report::text::code;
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
    pub fn compare(&self, metrics: &[Metric], outcome: &mut Outcome) {
        let metrics: Vec<Metric> =
            metrics.iter().copied().filter(|&metric| self.is_comparable(metric, outcome)).collect();
        let old_cases: HashMap<&CaseId, &Case> =
            self.old.cases.iter().map(|case| (&case.id, case)).collect();
        let new_ids: HashSet<&CaseId> = self.new.cases.iter().map(|case| &case.id).collect();
        for old in self.old.cases.iter().filter(|case| !new_ids.contains(&case.id)) {
            self.unless_accepted(
                Change::Removal,
                &old.id,
                "it has vanished, or was renamed",
                outcome,
            );
        }
        for new in self.new.cases.iter().filter(|case| case.failure.is_none()) {
            let Some(old) = old_cases.get(&new.id) else {
                let was_known = self.old.catalog.workload(&new.id).is_some_and(|w| {
                    w.variants.contains(&new.id.variant) && w.sizes.contains(&new.id.size)
                });
                if was_known && outcome.strict {
                    outcome.problem(
                        Some(&new.id),
                        "the old side has this case, but did not measure it",
                    );
                    continue;
                }
                let heading = if was_known {
                    "Not checked, because the old side did not measure them"
                } else {
                    "New cases"
                };
                outcome.note(heading, [code(&new.id.to_string())]);
                continue;
            };
            match self.workload_change(old, new) {
                Some(change) => self.unless_accepted(Change::Workload, &new.id, &change, outcome),
                None => {
                    metrics.iter().for_each(|&metric| self.compare_case(old, new, metric, outcome))
                }
            }
        }
        if self.old.cases.iter().all(|case| !new_ids.contains(&case.id)) {
            outcome.note(
                "Not checked",
                ["any change, since the two sides have no case in common".into()],
            );
        }
        outcome.note("Acceptances that are not in force", self.accepted.spent.iter().cloned());
    }

    /// Why the two sides of a case did not do the same work, if they did not.
    fn workload_change(&self, old: &Case, new: &Case) -> Option<String> {
        let (Some(was), Some(is)) = (&old.work, &new.work) else {
            return Some(format!("it failed on the old side: {}", old.failure.as_deref()?));
        };
        let (before, after) =
            (self.old.catalog.workload(&old.id)?, self.new.catalog.workload(&new.id)?);
        let differs = |name: &&String| before.parameters.get(*name) != after.parameters.get(*name);
        let (old_seed, new_seed) = (self.old.settings.seed, self.new.settings.seed);
        let what = if old_seed != new_seed {
            format!("the seed was {old_seed} and is {new_seed}")
        } else if let Some(name) =
            before.parameters.keys().chain(after.parameters.keys()).find(differs)
        {
            format!("its parameter \"{name}\" differs")
        } else if (was.checksum, was.operations, was.frames)
            != (is.checksum, is.operations, is.frames)
        {
            "it gives another checksum, so its script or its game logic differs".into()
        } else {
            return None;
        };
        Some(format!("workload changed: {what}"))
    }

    fn is_comparable(&self, metric: Metric, outcome: &mut Outcome) -> bool {
        let fields = |results: &Results| {
            let (build, machine) = (&results.build, &results.machine);
            let mut fields = vec![
                ("compiler", build.compiler.clone()),
                ("target", build.target.clone()),
                (
                    "flags",
                    format!(
                        "opt-level={} debug-assertions={} {}",
                        build.opt_level, build.debug_assertions, build.flags
                    ),
                ),
            ];
            // The C library picks its routines by CPU, but neither changes what is allocated.
            if metric != Metric::Allocations {
                fields.extend([("CPU", machine.cpu.clone()), ("libc", machine.libc.clone())]);
            }
            if metric == Metric::Instructions {
                fields.push(("valgrind", machine.valgrind.clone().unwrap_or_default()));
            }
            fields
        };
        let missing = [("old", self.old), ("new", self.new)]
            .into_iter()
            .find(|(_, side)| !side.settings.metrics.contains(&metric));
        let differences =
            fields(self.old).into_iter().zip(fields(self.new)).filter(|(was, is)| was != is);
        let reasons: Vec<String> = match missing {
            Some((side, _)) => vec![format!("the {side} results did not measure them")],
            None => differences
                .map(|((field, was), (_, is))| {
                    format!("{field} was \"{}\" and is \"{}\"", was.trim(), is.trim())
                })
                .collect(),
        };
        if !reasons.is_empty() {
            let remedy = "Measure both sides alike, use `--against`, or leave this metric out with `--metrics`";
            outcome.problem(
                None,
                format!("{metric} are not comparable: {}. {remedy}", reasons.join("; ")),
            );
        }
        reasons.is_empty()
    }

    fn compare_case(&self, old: &Case, new: &Case, metric: Metric, outcome: &mut Outcome) {
        for &gauge in Gauge::of_metric(metric) {
            let (was, is) = match (gauge.read(old), gauge.read(new)) {
                (Some(was), Some(is)) => (was, is),
                (None, _) if old.is_threaded() && metric != Metric::Time => {
                    return outcome.note(
                        "Not checked",
                        [format!(
                            "{metric} of {}, which starts threads",
                            code(&new.id.to_string())
                        )],
                    );
                }
                (None, _) => {
                    return outcome
                        .problem(Some(&new.id), format!("the old results lack its {metric}"));
                }
                (Some(_), None) => {
                    let why =
                        if new.is_threaded() { ", because it now starts threads" } else { "" };
                    return self.unless_accepted(
                        Change::Removal,
                        &new.id,
                        &format!("its {metric} have vanished{why}"),
                        outcome,
                    );
                }
            };
            let limit = self.config.limit(&new.id, gauge.limit());
            let (status, ratio) = match (gauge, Estimate::exact(factor(was, is))) {
                (Gauge::Time, ratio) => {
                    judge_time(old, new, limit).unwrap_or((Status::Inconclusive, ratio))
                }
                // The margin keeps a rise of exactly the limit from failing on a rounding error.
                (_, ratio) if ratio.value > limit.factor() + 1e-12 => (Status::Failed, ratio),
                (_, ratio) => (Status::Passed, ratio),
            };
            let status = match self.accepted.reason(Change::Regression, Some(&new.id)) {
                Some(reason) if status != Status::Passed => Status::Accepted(reason.into()),
                _ => status,
            };
            let is_explained = status == Status::Failed && gauge.limit() == LimitKey::Instructions;
            let causes = if is_explained { explain::grown_functions(old, new) } else { Vec::new() };
            let check = Check {
                id: new.id.clone(),
                gauge,
                rule: Rule::Limit { old: was, ratio, limit },
                new: is,
                status,
                causes,
            };
            if ratio.high < LARGE_GAIN.min(1.0 / limit.factor()) {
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
