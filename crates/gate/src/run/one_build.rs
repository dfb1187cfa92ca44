//! Gates against a stored baseline. Without one, it checks the budgets alone.

use anyhow::{Result, ensure};
use patternbench_measure::project::Repository;
use patternbench_measure::{ClockLock, Job};
use patternbench_results::{CaseId, Catalog, Results};
use patternbench_text::code;

use super::{ChosenCases, Evidence, Gate, record_new_listing_failures};
use crate::Outcome;
use crate::config::{Acceptances, note_loosened_limits};
use crate::explain::{Edits, blame_lines};
use crate::judge::{Comparer, check_new_side, note_unused_limits};
use crate::scope::Scope;
use crate::side_by_side::OldSide;

impl Gate<'_> {
    /// Measures `new`, and judges it.
    pub fn measure_one_build(
        mut self,
        baseline: Option<Results>,
        mut new: Job,
        evidence: &mut Evidence,
    ) -> Result<()> {
        let outcome = &mut evidence.outcome;
        outcome.terms = new.results.catalog.terms();
        let ChosenCases { scope, whole_suite } = self.choose_cases(&new)?;
        self.ensure_something_to_check(&scope, baseline.as_ref(), outcome)?;
        record_new_listing_failures(&new, outcome);
        for note in &new.results.notes {
            outcome.note_skipped(note);
        }

        let _lock = ClockLock::acquire(new.console)?;
        let old_side = baseline.as_ref().map_or(OldSide::Nothing, OldSide::Stored);
        self.measure(old_side, &mut new, &scope)?;

        self.judge(baseline, &new.results, &scope, &whole_suite, outcome);
        blame_lines(outcome, &new, None, &Edits::default());
        new.results.narrow_selection();
        evidence.new = Some(new.results);
        Ok(())
    }

    /// Judges results that are measured already.
    ///
    /// `gate.toml` may also name the cases of `other_catalogs`.
    pub fn judge_results_file(
        mut self,
        baseline: Option<Results>,
        mut new: Results,
        other_catalogs: Vec<Catalog>,
        evidence: &mut Evidence,
    ) -> Result<()> {
        let outcome = &mut evidence.outcome;
        outcome.terms = new.catalog.terms();
        let mut catalogs = vec![new.catalog.clone()];
        catalogs.extend(other_catalogs);
        let whole_suite =
            self.config_file
                .match_to_suite(&mut self.config, &catalogs, &self.selection)?;
        let scope = Scope::of_file(self.selection.clone(), &new)?;
        self.ensure_something_to_check(&scope, baseline.as_ref(), outcome)?;
        for id in new
            .missing
            .iter()
            .filter(|id| scope.is_judged_or_vanished(&new.catalog, id))
        {
            outcome.problem(
                Some(id),
                "the results lack it, although their run selected it",
            );
        }
        new.keep(|id| scope.ids.contains(id));

        self.judge(baseline, &new, &scope, &whole_suite, outcome);
        if outcome.failed_on_the_heap() && new.catalog.import.is_none() {
            let what = "call sites, which need a program to run: gate again without `--results`";
            outcome.note_skipped(what);
        }
        evidence.new = Some(new);
        Ok(())
    }

    fn ensure_something_to_check(
        &self,
        scope: &Scope,
        baseline: Option<&Results>,
        outcome: &Outcome,
    ) -> Result<()> {
        ensure!(
            baseline.is_some() || scope.ids.iter().any(|id| self.config.has_budget(id)),
            "there is nothing to check: no selected {} has a budget in {}, \
             and neither --against nor --baseline is given",
            outcome.terms.case,
            self.config_file.path().display()
        );
        Ok(())
    }

    fn judge(
        &self,
        baseline: Option<Results>,
        new: &Results,
        scope: &Scope,
        whole_suite: &[CaseId],
        outcome: &mut Outcome,
    ) {
        check_new_side(new, &self.config, &self.instruments, outcome);
        if let Some(left_out) = scope.note_on_cases_that_need_all(&new.catalog) {
            outcome.note_skipped(left_out);
        }
        outcome.description = match baseline {
            Some(baseline) => {
                let started = code(&baseline.baseline_name());
                self.compare_with(baseline, new, scope, whole_suite, outcome);
                format!(
                    "Compared {} with the baseline of {started}.",
                    outcome.compared()
                )
            }
            None => {
                let budgeted = scope
                    .ids
                    .iter()
                    .filter(|id| self.config.has_budget(id))
                    .count();
                let selected = scope.ids.len();
                let case = outcome.terms.case;
                format!(
                    "Checked heap budgets only, \
                     which {budgeted} of the {selected} selected {case}s have."
                )
            }
        };
        if let Some(revision) = &new.build.revision {
            outcome.description += &format!(" The code is that of {revision}.");
        }
        note_unused_limits(&scope.ids, &self.config, outcome);
    }

    fn compare_with(
        &self,
        mut old: Results,
        new: &Results,
        scope: &Scope,
        whole_suite: &[CaseId],
        outcome: &mut Outcome,
    ) {
        let config = &self.config;
        old.cases
            .retain(|case| scope.is_judged_or_vanished(&old.catalog, &case.id));
        if let Some(revision) = &old.build.revision
            && let Ok(repository) = Repository::here()
            && let Ok(commit) = repository.commit(&revision.commit)
        {
            let old_config = self.config_file.load_at(&repository, &commit, whole_suite);
            note_loosened_limits(old_config.as_ref(), config, whole_suite, outcome);
        }
        let mut accepted = Acceptances::for_baseline(config, &old.baseline_name());
        accepted.mark_unmatched_filters(config, whole_suite, outcome.terms);
        let comparer = Comparer {
            old: &old,
            new,
            is_old_side_stored: true,
            config,
            accepted: &accepted,
        };
        comparer.compare(&self.instruments, outcome);
    }
}
