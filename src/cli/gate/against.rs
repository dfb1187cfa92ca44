//! Gating against a git ref: both sides are built and measured in one job.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::config_file::old_config;
use super::measured::Measured;
use super::{Evidence, Gate};
use crate::analysis::BATCH;
use crate::cli::progress::Display;
use crate::cli::{measuring, remark};
use crate::gate::sides::{Repository, Side, Sides};
use crate::gate::{
    Acceptances, Change, Comparer, Config, MOST_BATCHES, Outcome, Scope, Verdict, add_call_sites,
    check_budgets, find_spreads, needs_another_batch,
};
use crate::measure::{Program, Session, Step, Worker};
use crate::report::text::{code, list};
use crate::results::{Case, CaseId, ComparisonId, Metric, Round};

impl Gate {
    pub(super) fn against(&self, reference: &str, evidence: &mut Evidence) -> Result<()> {
        let (config, selection, metrics) = (
            self.load_config(&mut evidence.outcome)?,
            self.cases.selection()?,
            self.metrics(&Metric::ALL)?,
        );
        let repository = Repository::here()?;
        let commit = repository.commit(reference)?;
        // Taken before building, which would disturb another run's clock.
        let _turn = measuring::take_turn()?;
        let sides = Sides::open(&repository, &self.build)?;
        evidence.program = sides.run_command();
        let outcome = &mut evidence.outcome;

        remark("building the working tree");
        let mut new = self.describe(sides.build_working_tree()?, &metrics)?;
        let whole_suite = self.whole_suite(&config, &new.results.catalog, &new.worker)?;
        let scope = Scope::of_suite(selection, &new.results.catalog)?;
        let base_config = old_config(
            repository.file_at(&commit, &self.config_path()),
            &config,
            &whole_suite,
            outcome,
        );
        // Where the base cannot be read, no entry is known to be new.
        let accepted = Acceptances::since(&config, base_config.as_ref().unwrap_or(&config))
            .checked(&config, &whole_suite);

        remark(&format!("building {reference}"));
        let old = sides.build_commit(&commit).and_then(|side| self.describe(side, &metrics));
        let mut old = unless_first_gate(old, reference, &accepted, outcome)?;

        new.count(&scope.ids)?;
        if let Some(old) = &mut old {
            old.count(&scope.in_old_suite(&old.results.catalog))?;
        }
        let old_side = old.as_mut().map(|old| (&mut old.results, Some(&old.worker)));
        find_spreads(&mut new.results, &new.worker, old_side, &config)?;
        if let Some(old) = old.as_mut().filter(|_| metrics.contains(&Metric::Time)) {
            time_alternately(old, &mut new, &config)?;
        }
        outcome.note("Not checked", scope.outside_the_core(&new.results.catalog));
        check_budgets(&new.results, &config, &metrics, outcome);
        let is = new.revision();
        outcome.scope = format!("Only heap budgets could apply, to the working tree at {is}.");
        if let Some(old) = &old {
            let (edited, shared) =
                (sides.edited_files(new.worker.program.path())?, sides.shared_dependencies());
            outcome
                .caveats
                .extend(edited.is_empty().then(|| "both sides have the very same sources".into()));
            outcome.caveats.extend((!shared.is_empty()).then(|| {
                format!("no change to {} is checked: a path dependency outside the repository is the same on both sides", list(shared))
            }));
            let (was, old, new) = (old.revision(), &old.results, &new.results);
            let what = Comparer { old, new, config: &config, accepted: &accepted }
                .compare(&metrics, outcome);
            outcome.scope = format!(
                "Compared {what}: the working tree at {is} against {} at {was}.",
                code(reference)
            );
            if outcome.verdict() == Verdict::Regressed {
                let name = |file: PathBuf| code(&file.to_string_lossy());
                outcome.note("Source files that differ", edited.into_iter().map(name));
            }
        }
        add_call_sites(outcome, &new.worker, old.as_ref().map(|old| &old.worker));
        (evidence.old, evidence.new) = (old.map(|old| old.results), Some(new.results));
        Ok(())
    }

    fn describe(&self, side: Side, metrics: &[Metric]) -> Result<Measured> {
        let worker = Worker {
            program: Program::At(side.program),
            ..self.workers.this_program(self.cases.input()?)?
        };
        let (mut build, catalog) = worker.describe()?;
        build.revision = Some(side.revision);
        self.begin(worker, build, catalog, metrics)
    }
}

/// The old side. It may be missing only for the change that adds the gate.
fn unless_first_gate(
    old: Result<Measured>,
    reference: &str,
    accepted: &Acceptances,
    outcome: &mut Outcome,
) -> Result<Option<Measured>> {
    if let (Err(_), Some(reason)) = (&old, accepted.reason(Change::FirstGate, None)) {
        let what = format!("any change, since the base has no gate to compare with ({reason})");
        outcome.note("Not checked", [what]);
        return Ok(None);
    }
    let advice = "If this change is the one that adds the gate, add an `[[accept]]` with `change = \"first-gate\"`";
    old.map(Some).with_context(|| format!("cannot measure {reference}. {advice}"))
}

/// Times each comparison in one build and then at once in the other, in random order, round
/// after round. Only the cases that a batch leaves in doubt go on to the next.
fn time_alternately(old: &mut Measured, new: &mut Measured, config: &Config) -> Result<()> {
    let steps = (0..BATCH).flat_map(|round| [Step::Time(Round(round)); 2]);
    let display = Display::new(new.results.cases.len(), steps);
    let progress = |step, cases| display.advance(step, cases);
    let mut sessions = [&*old, &*new]
        .map(|side| Session::resume(&side.worker, side.results.cases.clone(), &progress));
    for batch in 0..MOST_BATCHES {
        let before: HashMap<&CaseId, &Case> =
            sessions[0].cases.iter().map(|case| (&case.id, case)).collect();
        let in_doubt = |case: &&Case| {
            before.get(&case.id).is_some_and(|old| needs_another_batch(old, case, config))
        };
        let ids: Vec<CaseId> =
            sessions[1].cases.iter().filter(in_doubt).map(|case| case.id.clone()).collect();
        for round in batch * BATCH..(batch + 1) * BATCH {
            for comparison in ComparisonId::all_of(&ids) {
                let first = fastrand::usize(0..2);
                for side in [first, 1 - first] {
                    sessions[side]
                        .time(|id| id.is_in(&comparison) && ids.contains(id), Round(round))?;
                }
            }
        }
    }
    [old.results.cases, new.results.cases] = sessions.map(|session| session.cases);
    Ok(())
}
