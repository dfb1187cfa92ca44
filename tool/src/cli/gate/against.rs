//! Gating against a git ref: both sides are built and measured in one job.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::{Evidence, Gate};
use crate::cli::config_file::old_config;
use crate::cli::job::{Job, take_turn};
use crate::cli::{comparing, remark};
use crate::gate::{Acceptances, Change, Comparer, Decision, Outcome, Scope, check_budgets};
use crate::project::{NothingToBuild, Repository, Slot};
use crate::results::Instrument;
use crate::text::{code, list};

impl Gate {
    pub(super) fn against(&self, reference: &str, evidence: &mut Evidence) -> Result<()> {
        let outcome = &mut evidence.outcome;
        let (config, selection, metrics) = (
            self.config.load(outcome)?,
            self.builds.cases.selection()?,
            self.metrics(&Instrument::ALL, outcome)?,
        );
        let repository = Repository::here()?;
        let commit = repository.commit(reference)?;
        let project = self.builds.project()?;
        evidence.program = project.run_command();

        remark("building the working tree");
        let built = project.build_working_tree(&repository)?;
        let (shared, embedded) = (built.outside.clone(), project.embedded_files(&built.programs));
        let mut new = self.builds.job(built, &metrics)?;
        let whole_suite = self.config.whole_suite(&config, &new, None)?;
        let scope = Scope::of_suite(selection, &new.results.catalog)?;
        let base_config = old_config(
            repository.file_at(&commit, &self.config.path()),
            &config,
            &whole_suite,
            outcome,
        );
        // Where the base cannot be read, no entry is known to be new.
        let accepted = Acceptances::since(&config, base_config.as_ref().unwrap_or(&config))
            .checked(&config, &whole_suite);

        remark(&format!("building {reference}"));
        let old = project
            .build_commit(&repository, &commit, Slot::Old)
            .and_then(|built| self.builds.job(built, &metrics));
        let mut old = unless_first_gate(old, reference, &accepted, outcome)?;
        let notes = old.iter().chain([&new]).flat_map(|side| side.results.notes.iter().cloned());
        outcome.note("Not checked", BTreeSet::from_iter(notes));

        let _turn = take_turn()?;
        if let Some(old) = &mut old {
            comparing::count(old, &scope.in_old_suite(&old.results.catalog), None)?;
        }
        comparing::count(&mut new, &scope.ids, old.as_ref().map(|old| &old.results))?;
        comparing::find_spreads(&mut new, old.as_mut(), None, &config)?;
        if let Some(old) = old.as_mut().filter(|_| metrics.contains(&Instrument::Time)) {
            comparing::time(old, &mut new, &config, false)?;
        }
        outcome.note("Not checked", scope.outside_the_core(&new.results.catalog));
        check_budgets(&new.results, &config, &metrics, outcome);
        let revision = |job: &Job| {
            job.results.build.revision.iter().map(ToString::to_string).collect::<String>()
        };
        let is = revision(&new);
        outcome.scope = format!("Only heap budgets could apply, to the working tree at {is}.");
        if let Some(old) = &old {
            let edited = project.edited_files(&embedded)?;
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
        comparing::name_lines(outcome, &new, old.as_ref());
        (evidence.old, evidence.new) = (old.map(|old| old.results), Some(new.results));
        Ok(())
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
    // The advice turns the comparison off, so it is given only where there is nothing to compare with.
    let has_no_gate = old.as_ref().is_err_and(|error| error.is::<NothingToBuild>());
    let advice = ". If this change is the one that adds the gate, add an `[[accept]]` with `change = \"first-gate\"`";
    old.map(Some).with_context(|| {
        format!("cannot measure {reference}{}", if has_no_gate { advice } else { "" })
    })
}
