//! Gating against a git ref: both sides are built and measured in one job.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::config_file::old_config;
use super::{Evidence, Gate, measuring};
use crate::cli::job::{Job, take_turn};
use crate::cli::remark;
use crate::gate::{Acceptances, Change, Comparer, Decision, Outcome, Scope, check_budgets};
use crate::project::{Built, Repository, Sides};
use crate::results::Instrument;
use crate::targets::{Program, Worker};
use crate::text::{code, list};

impl Gate {
    pub(super) fn against(&self, reference: &str, evidence: &mut Evidence) -> Result<()> {
        let (config, selection, metrics) = (
            self.load_config(&mut evidence.outcome)?,
            self.cases.selection()?,
            self.metrics(&Instrument::ALL)?,
        );
        let repository = Repository::here()?;
        let commit = repository.commit(reference)?;
        // Taken before building, which would disturb another run's clock.
        let _turn = take_turn()?;
        let sides = Sides::open(&repository, &self.build)?;
        evidence.program = sides.run_command();
        let outcome = &mut evidence.outcome;

        remark("building the working tree");
        let (mut new, worker) = self.open(sides.build_working_tree()?, &metrics)?;
        let whole_suite = self.whole_suite(&config, [&new.results.catalog], &worker)?;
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
        let old = sides.build_commit(&commit).and_then(|built| Ok(self.open(built, &metrics)?.0));
        let mut old = unless_first_gate(old, reference, &accepted, outcome)?;

        measuring::count(&mut new, &scope.ids)?;
        if let Some(old) = &mut old {
            measuring::count(old, &scope.in_old_suite(&old.results.catalog))?;
        }
        measuring::find_spreads(&mut new, old.as_mut(), None, &config)?;
        if let Some(old) = old.as_mut().filter(|_| metrics.contains(&Instrument::Time)) {
            measuring::time(old, &mut new, &config)?;
        }
        outcome.note("Not checked", scope.outside_the_core(&new.results.catalog));
        check_budgets(&new.results, &config, &metrics, outcome);
        let revision = |job: &Job| {
            job.results.build.revision.iter().map(ToString::to_string).collect::<String>()
        };
        let is = revision(&new);
        outcome.scope = format!("Only heap budgets could apply, to the working tree at {is}.");
        if let Some(old) = &old {
            let (edited, shared) =
                (sides.edited_files(worker.program.path())?, sides.shared_dependencies());
            outcome
                .caveats
                .extend(edited.is_empty().then(|| "both sides have the very same sources".into()));
            outcome.caveats.extend((!shared.is_empty()).then(|| {
                format!("no change to {} is checked: a path dependency outside the repository is the same on both sides", list(shared))
            }));
            let (was, old, new) = (revision(old), &old.results, &new.results);
            let what = Comparer { old, new, config: &config, accepted: &accepted }
                .compare(&metrics, outcome);
            outcome.scope = format!(
                "Compared {what}: the working tree at {is} against {} at {was}.",
                code(reference)
            );
            if outcome.decision() == Decision::Regressed {
                let name = |file: PathBuf| code(&file.to_string_lossy());
                outcome.note("Source files that differ", edited.into_iter().map(name));
            }
        }
        measuring::name_call_sites(outcome, &new, old.as_ref());
        (evidence.old, evidence.new) = (old.map(|old| old.results), Some(new.results));
        Ok(())
    }

    fn open(&self, built: Built, instruments: &[Instrument]) -> Result<(Job, Worker)> {
        let worker =
            Worker::new(Program::at(built.program), self.workers.setup(self.cases.input()?));
        let mut job = Job::of(worker.clone(), &self.cases)?;
        (job.results.build.revision, job.results.settings.metrics) =
            (Some(built.revision), instruments.into());
        job.ensure_optimised(self.allow_debug).map(|()| (job, worker))
    }
}

/// The old side. It may be missing only for the change that adds the gate.
fn unless_first_gate(
    old: Result<Job>,
    reference: &str,
    accepted: &Acceptances,
    outcome: &mut Outcome,
) -> Result<Option<Job>> {
    if let (Err(_), Some(reason)) = (&old, accepted.reason(Change::FirstGate, None)) {
        let what = format!("any change, since the base has no gate to compare with ({reason})");
        outcome.note("Not checked", [what]);
        return Ok(None);
    }
    let advice = "If this change is the one that adds the gate, add an `[[accept]]` with `change = \"first-gate\"`";
    old.map(Some).with_context(|| format!("cannot measure {reference}. {advice}"))
}
