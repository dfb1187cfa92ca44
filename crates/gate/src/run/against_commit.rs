//! Gates the working tree against a commit. Both are built and measured here.

use std::path::PathBuf;

use anyhow::{Error, Result};
use patternbench_measure::project::{NothingToBuild, Slot};
use patternbench_measure::{ClockLock, Console, Job, interrupt};
use patternbench_results::{CaseId, Instrument};
use patternbench_text::{code, unmarked};

use super::caveats::{caveats_on_edits, caveats_on_shared_code};
use super::{ChosenCases, Evidence, Gate, record_new_listing_failures};
use crate::check::{Status, quoted};
use crate::config::{Acceptances, Change, note_loosened_limits};
use crate::explain::{Edits, blame_lines};
use crate::judge::{Comparer, check_new_side, note_budgets_left_out, note_unused_limits};
use crate::scope::Scope;
use crate::side_by_side::{BuildWithCases, OldSide, count_heaps_for_budgets};
use crate::unchanged::Unchanged;
use crate::{Builder, Coverage, MergeBase, Outcome, renames};

impl Gate<'_> {
    pub fn against_commit(
        mut self,
        base: &MergeBase,
        builder: &Builder,
        coverage: Coverage,
        console: &dyn Console,
        evidence: &mut Evidence,
    ) -> Result<()> {
        let outcome = &mut evidence.outcome;

        console.note("building the working tree");
        let built = builder.project.build_working_tree_to_compare()?;
        let shared_code_caveats = caveats_on_shared_code(&built);
        let mut new = (builder.open)(built)?;
        outcome.terms = new.results.catalog.terms();
        let ChosenCases { scope, whole_suite } = self.choose_cases(&new)?;
        record_new_listing_failures(&new, outcome);
        let accepted = self.acceptances_since(base, &whole_suite, outcome);

        console.note(&format!("building {}", unmarked(&base.name)));
        let old = builder.job_at(&base.repository, &base.commit, Slot::Old);
        interrupt::check()?;
        let old = match (old, accepted.reason_if_accepted(Change::FirstGate, None)) {
            (Ok(old), _) => Some(old),
            (Err(error), Some(reason)) => {
                let why = format!("it cannot be built or has no benchmarks: {error}");
                outcome.note_skipped(format!(
                    "the comparison with the base, since {why} ({reason})"
                ));
                None
            }
            (Err(error), None) => {
                accepted.note_those_not_in_force(outcome);
                return record_unmeasurable(base, error, outcome);
            }
        };
        note_what_the_builds_skipped(old.as_ref(), &new, outcome);

        let _lock = ClockLock::acquire(console)?;
        let Some(mut old) = old else {
            self.check_budgets_alone(&mut new, &scope, outcome)?;
            accepted.note_those_not_in_force(outcome);
            evidence.new = Some(new.results);
            return Ok(());
        };
        let edited_files = builder.project.edited_files()?;
        record_old_listing_failures(&old, &new, &accepted, outcome);
        follow_accepted_renames(&mut old, &new, &accepted, outcome)?;
        let unchanged = self.measure_both(&mut old, &mut new, &scope, coverage)?;
        record_unchanged(&unchanged, &scope, coverage, outcome);

        self.check_measured_new_side(&new, &scope, outcome);
        self.compare_with_base(base, &old, &new, &accepted, outcome);
        self.check_budgets_of_unchanged(&mut new, &unchanged, outcome)?;

        outcome
            .caveats
            .extend(caveats_on_edits(&edited_files, base));
        outcome.caveats.extend(shared_code_caveats);
        note_unused_limits(
            &unchanged.to_measure_among(&scope.ids),
            &self.config,
            outcome,
        );
        if outcome.has_check_that_is(&Status::Failed) {
            note_edited_files(&edited_files, outcome);
            let edits = Edits::of(builder.project, &edited_files);
            blame_lines(outcome, &new, Some(&old), &edits);
        }
        new.results.narrow_selection();
        evidence.old = Some(old.results);
        evidence.new = Some(new.results);
        Ok(())
    }

    /// All that can be checked when a `first-gate` entry excuses the old side.
    fn check_budgets_alone(
        &self,
        new: &mut Job,
        scope: &Scope,
        outcome: &mut Outcome,
    ) -> Result<()> {
        self.measure(OldSide::Nothing, new, scope)?;
        self.check_measured_new_side(new, scope, outcome);
        let revision = revision(new);
        outcome.description =
            format!("Only heap budgets could apply, to the working tree at {revision}.");
        note_unused_limits(&scope.ids, &self.config, outcome);
        blame_lines(outcome, new, None, &Edits::default());
        new.results.narrow_selection();
        Ok(())
    }

    /// The `[[accept]]` entries that this change adds. Also notes the limits that the change loosens.
    fn acceptances_since(
        &self,
        base: &MergeBase,
        whole_suite: &[CaseId],
        outcome: &mut Outcome,
    ) -> Acceptances<'_> {
        let config = &self.config;
        let base_config = self
            .config_file
            .load_at(&base.repository, &base.commit, whole_suite);
        note_loosened_limits(base_config.as_ref(), config, whole_suite, outcome);
        let mut accepted = match base_config {
            Some(base_config) => Acceptances::since(config, &base_config),
            None => Acceptances::since_an_unreadable_file(config),
        };
        accepted.mark_unmatched_filters(config, whole_suite, outcome.terms);
        accepted
    }

    fn measure_both(
        &self,
        old: &mut Job,
        new: &mut Job,
        scope: &Scope,
        coverage: Coverage,
    ) -> Result<Unchanged> {
        let old_ids = scope.in_old_suite(&old.results.catalog);
        let old_build = BuildWithCases {
            job: old,
            ids: &old_ids,
        };
        let unchanged = self.measure(OldSide::Built(old_build, coverage), new, scope)?;
        // An unselected reference variant stays in the results only if it failed. If it failed on
        // the old side alone, it would look like a vanished case, so drop it.
        let measured_ids = unchanged.to_measure_among(&old_ids);
        old.results.keep(|id| measured_ids.contains(id));
        Ok(unchanged)
    }

    /// A budget may be new, or exceeded on both sides. So an unchanged case with a budget still has
    /// its heap counted. Those cases are added to the results of `new`.
    fn check_budgets_of_unchanged(
        &self,
        new: &mut Job,
        unchanged: &Unchanged,
        outcome: &mut Outcome,
    ) -> Result<()> {
        let has_budget = |id: &CaseId| self.config.has_budget(id);
        let ids = unchanged.wanted_and_those_sharing_their_data(&outcome.unchanged, has_budget);
        if ids.is_empty() {
            return Ok(());
        }
        if !self.instruments.contains(&Instrument::Allocations) {
            note_budgets_left_out(outcome);
            return Ok(());
        }
        // Take out the compared cases, so that they are not counted or checked again.
        let compared_cases = std::mem::take(&mut new.results.cases);
        let build = BuildWithCases {
            job: new,
            ids: &ids,
        };
        count_heaps_for_budgets(build, &self.config)?;
        // A reference variant that fails may be among both sets of cases. Report it only once.
        let is_reported = |id: &CaseId| compared_cases.iter().any(|case| case.id == *id);
        new.results.cases.retain(|case| !is_reported(&case.id));
        check_new_side(&new.results, &self.config, &self.instruments, outcome);
        new.results.cases.splice(0..0, compared_cases);
        Ok(())
    }

    /// Records crashes and checks budgets, for the cases that were measured. It also notes the
    /// cases that need `--all`.
    fn check_measured_new_side(&self, new: &Job, scope: &Scope, outcome: &mut Outcome) {
        if let Some(left_out) = scope.note_on_cases_that_need_all(&new.results.catalog) {
            outcome.note_skipped(left_out);
        }
        check_new_side(&new.results, &self.config, &self.instruments, outcome);
    }

    fn compare_with_base(
        &self,
        base: &MergeBase,
        old: &Job,
        new: &Job,
        accepted: &Acceptances,
        outcome: &mut Outcome,
    ) {
        let comparer = Comparer {
            old: &old.results,
            new: &new.results,
            is_old_side_stored: false,
            config: &self.config,
            accepted,
        };
        comparer.compare(&self.instruments, outcome);
        let sides = format!(
            "the working tree at {} against {} at {}",
            revision(new),
            base.name,
            revision(old)
        );
        outcome.description = if outcome.reached == Some(0) {
            format!("Compared the machine code and the files of {sides}.")
        } else {
            format!("Compared {}: {sides}.", outcome.compared())
        };
    }
}

/// If a `removal` entry covers an old case, and a new case has taken its position, this gives the
/// old case the new name, so that the two are compared.
fn follow_accepted_renames(
    old: &mut Job,
    new: &Job,
    accepted: &Acceptances,
    outcome: &mut Outcome,
) -> Result<()> {
    let reason = |id: &CaseId| accepted.reason_if_accepted(Change::Removal, Some(id));
    let renames = renames::find(&old.renameable_ids(), &new.renameable_ids(), |id| {
        reason(id).is_some()
    });
    old.rename(&renames)?;
    for (from, to) in &renames {
        let reason = reason(from).unwrap_or_default();
        let item = format!("{} with {} ({reason})", quoted(to), quoted(from));
        outcome.note("Taken to be renamed, and so compared", item);
    }
    Ok(())
}

fn record_unchanged(
    unchanged: &Unchanged,
    scope: &Scope,
    coverage: Coverage,
    outcome: &mut Outcome,
) {
    if let Some(obstacle) = &unchanged.obstacle {
        let case = outcome.terms.case;
        let heading = format!("Every {case} was measured, since none could be proved unchanged");
        outcome.note(&heading, obstacle);
    } else if coverage == Coverage::WhatChanged {
        outcome.unchanged = unchanged.among(&scope.ids);
        outcome.reached = Some(scope.ids.len() - outcome.unchanged.len());
    }
}

/// Ends a gate whose base could not be built or opened. It records a problem, or returns an error
/// that the command line records as one.
fn record_unmeasurable(base: &MergeBase, error: Error, outcome: &mut Outcome) -> Result<()> {
    let context = format!("cannot measure {}", base.git_ref);
    // A `first-gate` entry would also hide a broken base, so it is suggested only where the base
    // has nothing to build.
    if error.is::<NothingToBuild>() {
        outcome.problem_needing_acceptance(
            Change::FirstGate,
            None,
            format!("{context}: {error:#}"),
        );
        return Ok(());
    }
    Err(error.context(context))
}

fn note_what_the_builds_skipped(old: Option<&Job>, new: &Job, outcome: &mut Outcome) {
    for job in old.into_iter().chain([new]) {
        for note in &job.results.notes {
            outcome.note_skipped(note);
        }
    }
}

/// An old program that cannot list its benchmarks is a problem, unless a `first-gate` entry accepts
/// it.
fn record_old_listing_failures(
    old: &Job,
    new: &Job,
    accepted: &Acceptances,
    outcome: &mut Outcome,
) {
    for failure in &old.listing_failures {
        let text = format!("on the old side, {failure}");
        let is_reported_for_the_new_side = new.listing_failures.contains(failure);
        if let Some(reason) = accepted.reason_if_accepted(Change::FirstGate, None) {
            outcome.note("Accepted", format!("{text} ({reason})"));
        } else if !is_reported_for_the_new_side {
            outcome.problem_needing_acceptance(Change::FirstGate, None, text);
        }
    }
}

fn note_edited_files(edited_files: &[PathBuf], outcome: &mut Outcome) {
    for file in edited_files {
        outcome.note("Files that differ", code(&file.to_string_lossy()));
    }
}

fn revision(job: &Job) -> String {
    let revision = job.results.build.revision.as_ref();
    revision.map(ToString::to_string).unwrap_or_default()
}
