//! Decides whether two results did the same work in the same conditions, and so may be compared.

use patternbench_results::{Case, Instrument, Results, Work, WorkloadInfo};

use super::Comparer;
use crate::Outcome;

impl Comparer<'_> {
    /// Those of `instruments` that both sides used in the same conditions. Each other one is a
    /// problem.
    pub(super) fn comparable_instruments(
        &self,
        instruments: &[Instrument],
        outcome: &mut Outcome,
    ) -> Vec<Instrument> {
        let mut comparable = Vec::new();
        for &instrument in instruments {
            let reasons = self.why_not_comparable(instrument);
            if reasons.is_empty() {
                comparable.push(instrument);
                continue;
            }
            let remedy = if self.new.catalog.import.is_some() || !self.is_old_side_stored {
                "Measure both sides alike"
            } else {
                "Measure both sides alike, use `--against`"
            };
            let verb = if instrument == Instrument::Time {
                "is"
            } else {
                "are"
            };
            let text = format!(
                "{instrument} {verb} not comparable: {}. {remedy}, or leave this metric out with `--metrics`",
                reasons.join("; ")
            );
            outcome.problem(None, text);
        }
        comparable
    }

    /// The reasons why the two sides' figures from `instrument` cannot be compared, if there are
    /// any.
    fn why_not_comparable(&self, instrument: Instrument) -> Vec<String> {
        let Self { old, new, .. } = self;
        if origin(old) != origin(new) {
            return vec![format!(
                "the old results are from {}, and the new ones from {}",
                origin(old),
                origin(new)
            )];
        }
        for (side, results) in [("old", old), ("new", new)] {
            if !results.settings.instruments.contains(&instrument) {
                return vec![format!("the {side} results did not measure {instrument}")];
            }
        }
        if old.build.counting_method != new.build.counting_method {
            return vec![format!(
                "the old results were counted in another way, by patternbench {}, \
             than the new ones, by {}",
                old.build.version, new.build.version
            )];
        }
        let mut reasons = Vec::new();
        for (before, after) in self
            .conditions(old, instrument)
            .iter()
            .zip(self.conditions(new, instrument))
        {
            if before.value != after.value {
                reasons.push(format!(
                    "{} was \"{}\" and is \"{}\"",
                    before.name,
                    before.value.trim(),
                    after.value.trim()
                ));
            }
        }
        reasons
    }

    /// Everything that must be the same on both sides for `instrument`.
    fn conditions(&self, results: &Results, instrument: Instrument) -> Vec<Condition> {
        let Results {
            build,
            machine,
            settings,
            ..
        } = results;
        let variables: String = settings
            .variables
            .iter()
            .map(|(name, digest)| format!("{name}={digest} "))
            .collect();
        let mut conditions = vec![
            Condition::new("compiler", &build.compiler),
            Condition::new("target", &build.target),
            Condition::new("cargo's options", &build.cargo_options),
            Condition::new("flags", &build.flags),
            Condition::new("--env", &variables),
        ];
        // With `--against`, a changed cargo profile is part of the change that is judged. Only a
        // stored baseline must have the same one.
        if self.is_old_side_stored {
            let profile = format!(
                "opt-level={} debug-assertions={}",
                build.opt_level, build.debug_assertions
            );
            conditions.push(Condition::new("the profile", &profile));
        }
        // Time and instructions depend on the CPU and the C library. Allocations do not.
        if instrument != Instrument::Allocations {
            conditions.push(Condition::new("CPU", &machine.cpu));
            conditions.push(Condition::new("libc", &machine.libc));
        }
        if instrument == Instrument::Instructions {
            conditions.push(Condition::new(
                "valgrind",
                machine.valgrind.as_deref().unwrap_or(""),
            ));
        }
        conditions
    }

    /// Why the two sides of a case did not do the same work, or why the old side did not run.
    pub(super) fn workload_change_or_old_failure(&self, old: &Case, new: &Case) -> Option<String> {
        let (Some(old_work), Some(new_work)) = (&old.work, &new.work) else {
            let failure = old.failure.as_deref()?;
            return Some(format!("it failed on the old side: {failure}"));
        };
        let old_workload = self.old.catalog.workload(&old.id)?;
        let new_workload = self.new.catalog.workload(&new.id)?;
        let old_seed = self.old.settings.seed;
        let new_seed = self.new.settings.seed;

        let what = if old_seed != new_seed {
            format!("the seed was {old_seed} and is {new_seed}")
        } else if let Some(name) = changed_parameter(old_workload, new_workload) {
            format!("its parameter \"{name}\" differs")
        } else if !is_same_work(old_work, new_work) {
            "it gives another checksum or does another amount of work, so its script or its game logic differs".into()
        } else {
            return None;
        };
        Some(format!("workload changed: {what}"))
    }
}

/// What measured `results`, as far as their file says.
fn origin(results: &Results) -> &str {
    match &results.catalog.import {
        Some(import) => import.tool.as_deref().unwrap_or("a CSV file"),
        None => "patternbench",
    }
}

fn changed_parameter<'a>(old: &'a WorkloadInfo, new: &'a WorkloadInfo) -> Option<&'a String> {
    let mut names = old.parameters.keys().chain(new.parameters.keys());
    names.find(|&name| old.parameters.get(name) != new.parameters.get(name))
}

fn is_same_work(old: &Work, new: &Work) -> bool {
    old.checksum == new.checksum
        && old.operations == new.operations
        && old.iterations == new.iterations
}

/// A fact about the build or the machine that a figure depends on.
struct Condition {
    name: &'static str,
    value: String,
}

impl Condition {
    fn new(name: &'static str, value: &str) -> Self {
        Self {
            name,
            value: value.into(),
        }
    }
}
