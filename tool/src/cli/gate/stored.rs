//! Gating against budgets alone, or against stored results.

use anyhow::{Result, ensure};

use super::{Evidence, Gate, note_shortfalls};
use crate::cli::comparing;
use crate::cli::config_file::old_config;
use crate::cli::job::{Job, take_turn};
use crate::gate::{
    Acceptances, Comparer, Config, Outcome, Scope, check_budgets, note_unused_limits,
};
use crate::project::{Repository, freshness};
use crate::results::{CaseId, Instrument, Results};
use crate::text::code;

/// What the new results are held to.
struct Rules {
    config: Config,
    metrics: Vec<Instrument>,
    scope: Scope,
    whole_suite: Vec<CaseId>,
    baseline: Option<Results>,
}

impl Gate {
    pub(super) fn stored(&self, evidence: &mut Evidence) -> Result<()> {
        let outcome = &mut evidence.outcome;
        let mut config = self.config.load(outcome)?;
        let selection = self.builds.cases.selection()?;
        let baseline = self.baseline.as_deref().map(Results::load).transpose()?;
        let given = self.results.as_deref().map(Results::load).transpose()?;
        match (&baseline, &given) {
            (Some(old), Some(new)) => ensure!(
                old.run != new.run,
                "--results and --baseline hold the same run, so nothing would be checked"
            ),
            (_, None) if !self.builds.build.criterion => freshness::ensure_up_to_date()?,
            _ => {}
        }
        evidence.baseline_started = baseline.as_ref().map(|old| old.started.clone());
        let counts = [Instrument::Allocations, Instrument::Instructions];
        let metrics =
            self.metrics(if baseline.is_some() { &counts } else { &counts[..1] }, outcome)?;
        let rules_for = |scope: Scope, whole_suite, config: Config| {
            ensure!(
                baseline.is_some() || scope.ids.iter().any(|id| config.has_budget(id)),
                "there is nothing to check: no selected case has a budget in {}, and neither --against nor --baseline is given",
                self.config.path().display()
            );
            Ok(Rules { config, metrics, scope, whole_suite, baseline })
        };

        if let Some(mut given) = given {
            // Stored benchmarks list themselves. The file's filters may also mean this program's suite.
            let mut catalogs = vec![given.catalog.clone()];
            if given.catalog.benches_of.is_none() {
                catalogs.extend(Job::here(&self.builds.cases, &self.builds.workers)?.catalogs()?);
            }
            let whole_suite = self.config.whole_suite(&mut config, &catalogs, &selection)?;
            let rules = rules_for(Scope::of_file(selection, &given)?, whole_suite, config)?;
            for id in given.missing.iter().filter(|id| rules.scope.concerns(&given.catalog, id)) {
                outcome.problem(Some(id), "the results lack it, although their run selected it");
            }
            given.keep(|id| rules.scope.ids.contains(id));
            self.judge(&given, rules, outcome);
            let unnamed = "call sites, which need a program to run: gate again without `--results`";
            outcome.note("Not checked", outcome.failed_on_the_heap().then(|| unnamed.into()));
            evidence.new = Some(given);
            return Ok(());
        }

        let mut new = self.builds.job_here()?;
        let whole_suite = self.config.whole_suite(&mut config, &new.catalogs()?, &selection);
        let whole_suite = new.blaming_troubles(whole_suite)?;
        let scope = new.blaming_troubles(Scope::of_suite(selection, &new.results.catalog))?;
        let rules = rules_for(scope, whole_suite, config)?;
        note_shortfalls(&new, outcome);
        outcome.note("Not checked", new.results.notes.iter().cloned());
        let _turn = take_turn()?;
        new.ensure_optimised(self.builds.allow_debug)?;
        new.results.settings.metrics = rules.metrics.clone();
        comparing::check(&mut new, &rules.scope.ids, rules.baseline.as_ref(), &rules.config)?;
        comparing::count([&mut new], &rules.metrics)?;
        comparing::find_spreads(&mut new, None, rules.baseline.as_ref(), &rules.config)?;
        self.judge(&new.results, rules, outcome);
        comparing::name_lines(outcome, &new, None);
        evidence.new = Some(new.results);
        Ok(())
    }

    fn judge(&self, new: &Results, rules: Rules, outcome: &mut Outcome) {
        let Rules { config, metrics, scope, whole_suite, baseline } = rules;
        check_budgets(new, &config, &metrics, outcome);
        outcome.note("Not checked", scope.outside_the_core(&new.catalog));
        let built = new.build.revision.as_ref().map(|at| format!(" The code is that of {at}."));
        let built = built.unwrap_or_default();
        let Some(mut old) = baseline else {
            let budgeted = scope.ids.iter().filter(|id| config.has_budget(id)).count();
            outcome.scope = format!(
                "Checked heap budgets only, which {budgeted} of the {} selected cases have.{built}",
                scope.ids.len()
            );
            return note_unused_limits(&scope.ids, &config, outcome);
        };
        old.cases.retain(|case| scope.concerns(&old.catalog, &case.id));
        if !old.cases.iter().any(|case| scope.ids.contains(&case.id)) {
            outcome.problem(None, "the baseline has none of the selected cases");
        }
        let file_then = old.build.revision.as_ref().and_then(|revision| {
            Repository::here().ok()?.file_at(&revision.commit, &self.config.path())
        });
        old_config(file_then, &config, &whole_suite, outcome);
        let accepted =
            Acceptances::for_baseline(&config, &old.started).checked(&config, &whole_suite);
        Comparer { old: &old, new, config: &config, accepted: &accepted }
            .compare(&metrics, outcome);
        note_unused_limits(&scope.ids, &config, outcome);
        let what = outcome.compared();
        outcome.scope =
            format!("Compared {what} with the baseline of {}.{built}", code(&old.started));
    }
}
