//! One run of the gate, from its cases to its [`Outcome`].

mod against_commit;
mod caveats;
mod one_build;

use anyhow::Result;
use patternbench_measure::Job;
use patternbench_results::{CaseId, Instrument, Results, Selection};
use patternbench_text::list;

use crate::scope::Scope;
use crate::side_by_side::{BuildWithCases, Effort, OldSide, measure_side_by_side};
use crate::unchanged::Unchanged;
use crate::{Config, ConfigFile, Outcome};

/// What a gate has been asked to check. The comment that opens this crate lists its entry points.
pub struct Gate<'a> {
    pub config: Config,
    /// Where `config` was read from.
    pub config_file: &'a ConfigFile,
    pub selection: Selection,
    pub instruments: Vec<Instrument>,
}

/// What a gate has gathered. It is written up even if the gate stops with an error.
#[derive(Default)]
pub struct Evidence {
    pub outcome: Outcome,
    /// The old side, if this gate measured it.
    pub old: Option<Results>,
    pub new: Option<Results>,
    /// What an `[[accept]]` entry calls the stored baseline, if there is one.
    pub baseline_name: Option<String>,
}

struct ChosenCases {
    scope: Scope,
    /// Every case that `gate.toml` may name, selected or not.
    whole_suite: Vec<CaseId>,
}

impl Gate<'_> {
    /// Chooses the cases of `new` to measure, and checks the filters of `gate.toml` against it.
    fn choose_cases(&mut self, new: &Job) -> Result<ChosenCases> {
        let with_likely_cause = |error| new.with_listing_failures(error);
        let whole_suite = self
            .config_file
            .match_to_suite(&mut self.config, &new.catalogs()?, &self.selection)
            .map_err(with_likely_cause)?;
        let scope = Scope::of_suite(self.selection.clone(), &new.results.catalog)
            .map_err(with_likely_cause)?;
        Ok(ChosenCases { scope, whole_suite })
    }

    /// Counts the new side. If `old` is a build, it counts that too, and times both. The figures go
    /// into each job's results.
    ///
    /// Returns the cases that were not measured, because they do the same work in both builds.
    fn measure(&self, old: OldSide, new: &mut Job, scope: &Scope) -> Result<Unchanged> {
        let new_side = BuildWithCases {
            job: new,
            ids: &scope.ids,
        };
        let effort = Effort::ConfirmChangedCountsAndSlowdowns;
        measure_side_by_side(old, new_side, &self.config, effort)
    }
}

/// Records a problem for each program of the new side that could not list its benchmarks, and a
/// caveat for its targets that are not criterion's.
fn record_new_listing_failures(new: &Job, outcome: &mut Outcome) {
    for failure in &new.listing_failures {
        outcome.problem(None, failure);
    }
    if !new.unsupported_targets.is_empty() {
        let names = list(new.unsupported_targets.clone());
        let caveat = format!("bench targets that are not criterion's are not gated: {names}");
        outcome.caveats.push(caveat);
    }
}
