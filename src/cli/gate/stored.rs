//! Gating against budgets alone, or against stored results.

use anyhow::{Result, ensure};

use super::{Evidence, Gate, old_config};
use crate::cli::measuring;
use crate::gate::sides::Repository;
use crate::gate::{Acceptances, Comparer, add_call_sites, check_budgets};
use crate::measure::this_build;
use crate::report::text::{code, list};
use crate::results::{CaseId, Metric, Results, Selection, select_from};
use crate::suite::Suite;

impl Gate {
    pub(super) fn stored(&self, suite: Suite, evidence: &mut Evidence) -> Result<()> {
        let config = self.load_config(&mut evidence.outcome)?;
        let old = self.baseline.as_deref().map(Results::load).transpose()?;
        let given = self.results.as_deref().map(Results::load).transpose()?;
        let counts = [Metric::Allocations, Metric::Instructions];
        let metrics = self.metrics(if old.is_some() { &counts } else { &counts[..1] })?;
        let (own, input) = self.cases.catalog(suite)?;
        let (catalog, program) = (
            given.as_ref().map_or(own, |given| given.catalog.clone()),
            self.workers.this_program(input)?,
        );
        let whole_suite = self.whole_suite(&config, &catalog, &program)?;
        // Two files are compared whole, whatever they hold.
        let selection = self.cases.selection()?;
        let selection = Selection { all: selection.all || given.is_some(), ..selection };

        let (mut worker, mut _turn) = (None, None);
        let ids = match &given {
            Some(given) => {
                select_from(
                    &given.cases.iter().map(|case| case.id.clone()).collect::<Vec<_>>(),
                    &selection.filters,
                )?;
                ids_of(given, &selection)
            }
            None => selection.resolve(&catalog)?,
        };

        ensure!(
            old.is_some() || ids.iter().any(|id| config.has_budget(id)),
            "there is nothing to check: no selected case has a budget in {}, and neither --against nor --baseline is given",
            self.config_path().display()
        );
        let mut new = match given {
            Some(given) => given,
            None => {
                measuring::ensure_optimised(&this_build(), self.allow_debug)?;
                let worker = worker.insert(program);
                _turn = Some(measuring::take_turn()?);
                let settings = self.cases.settings(worker, &metrics)?;
                let mut results = measuring::begin(settings, this_build(), catalog);
                let with_references =
                    results.catalog.with_references(&selection.candidates(&results.catalog), &ids);
                results.cases =
                    measuring::measure(worker, &results.catalog, &with_references, &metrics)?;
                results
            }
        };
        let present: Vec<CaseId> = new.cases.iter().map(|case| case.id.clone()).collect();
        // A reference that was only there to check the answers is not gated, unless it failed.
        new.cases
            .retain(|case| ids.contains(&case.id) || worker.is_some() && case.failure.is_some());

        let outcome = &mut evidence.outcome;
        check_budgets(&new, &config, &metrics, outcome);
        if let Some(mut old) = old {
            let offered =
                if worker.is_some() { selection.candidates(&new.catalog) } else { present };
            let wanted = ids_of(&old, &selection);
            // What `--quick` merely passed over has not vanished.
            old.cases.retain(|case| {
                ids.contains(&case.id) || wanted.contains(&case.id) && !offered.contains(&case.id)
            });
            if !old.cases.iter().any(|case| ids.contains(&case.id)) {
                outcome.problem(None, "the baseline has none of the selected cases");
            }
            let commit = old.build.revision.as_ref().map(|revision| revision.commit.as_str());
            let text = Repository::here()
                .ok()
                .zip(commit)
                .and_then(|(git, commit)| git.file_at(commit, &self.config_path()));
            old_config(text, &config, &whole_suite, outcome);
            let accepted = Acceptances::for_baseline(&config, &old.started);
            Comparer { old: &old, new: &new, config: &config, accepted: &accepted }
                .compare(&metrics, outcome);
            let what = list(metrics.iter().map(Metric::to_string));
            outcome.scope = format!(
                "Compared {what} of {} cases with the baseline of {}.",
                outcome.cases_compared(),
                code(&old.started)
            );
            evidence.old = Some(old);
        } else {
            let budgeted = ids.iter().filter(|id| config.has_budget(id)).count();
            outcome.scope = format!(
                "Checked heap budgets only, which {budgeted} of the {} selected cases have.",
                ids.len()
            );
        }
        match &worker {
            Some(worker) => add_call_sites(outcome, worker, None),
            None if outcome.failed_on_the_heap() => {
                outcome.note(
                    "Not checked",
                    ["call sites, which need a program to run: gate again without `--results`"
                        .into()],
                );
            }
            None => {}
        }
        evidence.new = Some(new);
        Ok(())
    }
}

/// The cases of a file that the filters and `--sizes` take in.
fn ids_of(results: &Results, selection: &Selection) -> Vec<CaseId> {
    let ids = results
        .cases
        .iter()
        .map(|case| &case.id)
        .filter(|id| selection.covers(&results.catalog, id));
    ids.filter(|id| selection.sizes.is_empty() || selection.sizes.contains(&id.size))
        .cloned()
        .collect()
}
