//! Gates the working tree against a commit. Both are built and measured here.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Error, Result};
use patternbench_measure::project::{Built, NothingToBuild, Slot, is_vendored};
use patternbench_measure::{ClockLock, Console, Job, interrupt};
use patternbench_results::{CaseId, Instrument};
use patternbench_text::{code, list, unmarked};

use super::{ChosenCases, Evidence, Gate, record_unlisted};
use crate::check::quoted;
use crate::config::{Acceptances, Change, note_loosened_limits};
use crate::explain::{Edits, blame_lines};
use crate::judge::{Comparer, check_new_side, note_budgets_left_out, note_unused_limits};
use crate::scope::Scope;
use crate::side_by_side::{BuildWithCases, OldSide, count_heaps_for_budgets};
use crate::unchanged::Unchanged;
use crate::{Builder, Coverage, Decision, MergeBase, Outcome, renames};

/// Both sides are built with the working tree's version of these files.
const SHARED_SETTINGS: [&str; 4] = [
    ".cargo/config.toml",
    ".cargo/config",
    "rust-toolchain.toml",
    "rust-toolchain",
];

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
        record_unlisted(&new, outcome);
        let accepted = self.acceptances_since(base, &whole_suite, outcome);

        console.note(&format!("building {}", unmarked(&base.name)));
        let old = builder.job_at(&base.repository, &base.commit, Slot::Old);
        interrupt::check()?;
        let mut old = match (old, accepted.reason(Change::FirstGate, None)) {
            (Ok(old), _) => Some(old),
            (Err(error), Some(reason)) => {
                let why = format!("the base cannot be built or has no benchmarks: {error}");
                outcome.note_skipped(format!("any change, since {why} ({reason})"));
                None
            }
            (Err(error), None) => {
                accepted.note_those_not_in_force(outcome);
                return record_unmeasurable(base, error, outcome);
            }
        };
        record_skipped_and_unlisted(old.as_ref(), &new, &accepted, outcome);

        let _lock = ClockLock::acquire(console)?;
        let mut edits = Edits::default();
        if let Some(old) = &mut old {
            follow_renames(old, &new, &accepted, outcome)?;
            let unchanged = self.measure_both(old, &mut new, &scope, coverage)?;
            record_unchanged(&unchanged, &scope, coverage, outcome);
            self.check_crashes_and_budgets(&new, &scope, outcome);

            let edited_files = builder.project.edited_files()?;
            edits = Edits::of(builder.project, &edited_files);
            outcome
                .caveats
                .extend(caveats_on_edits(&edited_files, base));
            outcome.caveats.extend(shared_code_caveats);
            self.compare_with_base(base, old, &new, &accepted, outcome);
            // This only chooses a note, which helps to explain a rise. The caller takes the decision.
            if outcome.decision() == Decision::Regressed {
                note_edited_files(&edited_files, outcome);
            }
            self.check_budgets_of_unchanged(&mut new, &unchanged, outcome)?;
            note_unused_limits(&unchanged.changed_among(&scope.ids), &self.config, outcome);
        } else {
            self.measure(OldSide::Nothing, &mut new, &scope)?;
            self.check_crashes_and_budgets(&new, &scope, outcome);
            let revision = revision(&new);
            outcome.description =
                format!("Only heap budgets could apply, to the working tree at {revision}.");
            accepted.note_those_not_in_force(outcome);
            note_unused_limits(&scope.ids, &self.config, outcome);
        }
        blame_lines(outcome, &new, old.as_ref(), &edits);
        evidence.old = old.map(|old| old.results);
        evidence.new = Some(new.results);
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
        // Measuring keeps a workload's reference variant if it failed, even if it was not asked
        // for. Drop it, or it would be reported as vanished.
        let asked_for = unchanged.changed_among(&old_ids);
        old.results.keep(|id| asked_for.contains(id));
        Ok(unchanged)
    }

    /// A budget may be new, or exceeded on both sides. So the heap of an unchanged case that has one is
    /// counted all the same. Those cases are added to the results of `new`.
    fn check_budgets_of_unchanged(
        &self,
        new: &mut Job,
        unchanged: &Unchanged,
        outcome: &mut Outcome,
    ) -> Result<()> {
        let ids = unchanged.with_companions(&outcome.unchanged, |id| self.config.has_budget(id));
        if ids.is_empty() {
            return Ok(());
        }
        if !self.instruments.contains(&Instrument::Allocations) {
            note_budgets_left_out(outcome);
            return Ok(());
        }
        // Take out the compared cases, so that they are not counted or checked again.
        let compared_cases = std::mem::take(&mut new.results.cases);
        // `measure_both` narrowed the selection to the compared cases. Restore it, since the unchanged
        // ones are counted next.
        new.results.settings.selection = self.selection.clone();
        let build = BuildWithCases {
            job: new,
            ids: &ids,
        };
        count_heaps_for_budgets(build, &self.config)?;
        // Counting these cases adds their reference again if it fails. Drop that copy if the
        // comparison has it already, so that it is reported once.
        let was_compared = |id: &CaseId| compared_cases.iter().any(|case| case.id == *id);
        new.results.cases.retain(|case| !was_compared(&case.id));
        check_new_side(&new.results, &self.config, &self.instruments, outcome);
        new.results.cases.splice(0..0, compared_cases);
        new.results.narrow_selection();
        Ok(())
    }

    /// Makes the checks that need no old side. They are the only ones when a `first-gate` entry
    /// excuses a base that cannot be built.
    fn check_crashes_and_budgets(&self, new: &Job, scope: &Scope, outcome: &mut Outcome) {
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

/// Gives each case of the old side that was renamed its new name.
fn follow_renames(
    old: &mut Job,
    new: &Job,
    accepted: &Acceptances,
    outcome: &mut Outcome,
) -> Result<()> {
    let reason = |id: &CaseId| accepted.reason(Change::Removal, Some(id));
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

/// Ends a gate whose base could not be built or opened. Either path leads to exit code 2.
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

/// Notes what either build skipped. An old program that cannot list its benchmarks is a problem, unless
/// a `first-gate` entry accepts it.
fn record_skipped_and_unlisted(
    old: Option<&Job>,
    new: &Job,
    accepted: &Acceptances,
    outcome: &mut Outcome,
) {
    let jobs = old.into_iter().chain([new]);
    let distinct_notes: BTreeSet<&String> = jobs.flat_map(|job| &job.results.notes).collect();
    for note in distinct_notes {
        outcome.note_skipped(note);
    }
    let Some(old) = old else { return };
    for failure in &old.listing_failures {
        let text = format!("on the old side, {failure}");
        let is_reported_already = !new.listing_failures.is_empty();
        if let Some(reason) = accepted.reason(Change::FirstGate, None) {
            outcome.note("Accepted", format!("{text} ({reason})"));
        } else if !is_reported_already {
            outcome.problem_needing_acceptance(Change::FirstGate, None, text);
        }
    }
}

fn note_edited_files(edited_files: &[PathBuf], outcome: &mut Outcome) {
    for file in edited_files {
        outcome.note("Files that differ", code(&file.to_string_lossy()));
    }
}

/// Why the files that differ between the sides may not be the change that the user means to check.
fn caveats_on_edits(edited_files: &[PathBuf], base: &MergeBase) -> Vec<String> {
    let mut caveats = Vec::new();
    if edited_files.is_empty() {
        caveats.push("both sides have the very same sources".into());
    }
    let mut shared = Vec::new();
    let is_in_a_vendored_package = |file: &PathBuf| is_vendored(&base.repository.root.join(file));
    if edited_files.iter().any(is_in_a_vendored_package) {
        shared.push("a vendored dependency".into());
    }
    for file in edited_files {
        if SHARED_SETTINGS.iter().any(|name| file.ends_with(name)) {
            shared.push(file.display().to_string());
        }
    }
    for what in shared {
        caveats.push(format!(
            "no change to {what} is checked: both sides get the working tree's"
        ));
    }
    caveats
}

/// A caveat for each kind of code that git does not hold, and that both sides get as it is now.
fn caveats_on_shared_code(built: &Built) -> Vec<String> {
    const MOST_NAMED: usize = 3;
    let mut caveats = Vec::new();
    if !built.outside.is_empty() {
        caveats.push(format!(
            "no change to {} is checked: \
             a path dependency outside the repository is the same on both sides",
            list(built.outside.clone())
        ));
    }
    let ignored = &built.compiled_and_ignored;
    let mut names: Vec<String> = ignored
        .iter()
        .take(MOST_NAMED)
        .map(|file| file.display().to_string())
        .collect();
    if ignored.len() > MOST_NAMED {
        names.push(format!("{} more files", ignored.len() - MOST_NAMED));
    }
    if !names.is_empty() {
        caveats.push(format!(
            "no change to {} is checked: what git ignores is the same on both sides",
            list(names)
        ));
    }
    caveats
}

fn revision(job: &Job) -> String {
    let revision = job.results.build.revision.as_ref();
    revision.map(ToString::to_string).unwrap_or_default()
}
