//! Gating against a git ref: both sides are built and measured in one job.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;

use super::{Evidence, Gate, note_shortfalls};
use crate::cli::config_file::old_config;
use crate::cli::job::{Job, take_turn};
use crate::cli::{comparing, remark};
use crate::gate::{
    Acceptances, Change, Comparer, Decision, Scope, check_budgets, note_unused_limits,
};
use crate::project::{Built, NothingToBuild, Repository, Slot, is_vendored};
use crate::results::Instrument;
use crate::text::{code, list, unmarked};

impl Gate {
    pub(super) fn against(&self, reference: &str, evidence: &mut Evidence) -> Result<()> {
        let outcome = &mut evidence.outcome;
        let mut config = self.config.load(outcome)?;
        let selection = self.builds.cases.selection()?;
        let metrics = self.metrics(&Instrument::ALL, outcome)?;
        let repository = Repository::here()?;
        let base = repository.base(reference)?;
        let base_name = match base.is_tip {
            true => code(reference),
            false => format!("its merge base with {}", code(reference)),
        };
        let project = self.builds.project()?;
        evidence.program = project.run_command();

        remark("building the working tree");
        let built = project.build_working_tree(true)?;
        let shared_code = shared_code(&built);
        let compiled = built.compiled.clone();
        let mut new = self.builds.job(built, &metrics)?;
        let whole_suite = self.config.whole_suite(&mut config, &new.catalogs()?, &selection);
        let whole_suite = new.blaming_troubles(whole_suite)?;
        let scope = new.blaming_troubles(Scope::of_suite(selection, &new.results.catalog))?;
        note_shortfalls(&new, outcome);
        let base_file = repository.file_at(&base.commit, &self.config.path());
        let base_config = old_config(base_file, &config, &whole_suite, outcome);
        // Where the base cannot be read, no entry is known to be new.
        let accepted = Acceptances::since(&config, base_config.as_ref().unwrap_or(&config))
            .checked(&config, &whole_suite);

        remark(&format!("building {}", unmarked(&base_name)));
        let old = project
            .build_commit(&repository, &base.commit, Slot::Old)
            .and_then(|built| self.builds.job(built, &metrics));
        crate::interrupt::check()?;
        let mut old = match (old, accepted.reason(Change::FirstGate, None)) {
            (Ok(old), _) => Some(old),
            (Err(_), Some(reason)) => {
                let what =
                    format!("any change, since the base has no gate to compare with ({reason})");
                outcome.note("Not checked", [what]);
                None
            }
            // That entry turns the comparison off, so it is offered only where there is nothing to compare with.
            (Err(error), None) if error.is::<NothingToBuild>() => {
                let text = format!("cannot measure {reference}: {error:#}");
                outcome.unaccepted(Change::FirstGate, None, text);
                return Ok(());
            }
            (Err(error), None) => return Err(error.context(format!("cannot measure {reference}"))),
        };
        let notes = old.iter().chain([&new]).flat_map(|side| side.results.notes.iter().cloned());
        outcome.note("Not checked", BTreeSet::from_iter(notes));
        for trouble in old.iter().flat_map(|old| &old.troubles) {
            let text = format!("on the old side, {trouble}");
            match accepted.reason(Change::FirstGate, None) {
                Some(reason) => outcome.note("Accepted", [format!("{text} ({reason})")]),
                None if new.troubles.is_empty() => {
                    outcome.unaccepted(Change::FirstGate, None, text)
                }
                None => {}
            }
        }

        let _turn = take_turn()?;
        if let Some(old) = &mut old {
            comparing::check(old, &scope.in_old_suite(&old.results.catalog), None, &config)?;
        }
        comparing::check(&mut new, &scope.ids, old.as_ref().map(|old| &old.results), &config)?;
        comparing::count(old.iter_mut().chain([&mut new]), &metrics)?;
        comparing::find_spreads(&mut new, old.as_mut(), None, &config)?;
        if let Some(old) = old.as_mut().filter(|_| metrics.contains(&Instrument::Time)) {
            comparing::time(old, &mut new, &config, false)?;
        }

        outcome.note("Not checked", scope.outside_the_core(&new.results.catalog));
        check_budgets(&new.results, &config, &metrics, outcome);
        outcome.scope =
            format!("Only heap budgets could apply, to the working tree at {}.", revision(&new));
        if let Some(old) = &old {
            let edited = project.edited_files(&compiled)?;
            if edited.is_empty() {
                outcome.caveats.push("both sides have the very same sources".into());
            }
            if edited.iter().any(|file| is_vendored(&repository.root.join(file))) {
                let caveat = "no change to a vendored dependency is checked: both sides get the working tree's";
                outcome.caveats.push(caveat.into());
            }
            outcome.caveats.extend(shared_code);
            Comparer { old: &old.results, new: &new.results, config: &config, accepted: &accepted }
                .compare(&metrics, outcome);
            outcome.scope = format!(
                "Compared {}: the working tree at {} against {base_name} at {}.",
                outcome.compared(),
                revision(&new),
                revision(old)
            );
            if outcome.decision() == Decision::Regressed {
                let name = |file: PathBuf| code(&file.to_string_lossy());
                outcome.note("Source files that differ", edited.into_iter().map(name));
            }
        }
        note_unused_limits(&scope.ids, &config, outcome);
        comparing::name_lines(outcome, &new, old.as_ref());
        evidence.old = old.map(|old| old.results);
        evidence.new = Some(new.results);
        Ok(())
    }
}

fn revision(job: &Job) -> String {
    job.results.build.revision.iter().map(ToString::to_string).collect()
}

/// A caveat for each kind of code that git does not hold, and that both sides get as it is now.
fn shared_code(built: &Built) -> Vec<String> {
    const MOST_NAMED: usize = 3;
    let mut caveats = Vec::new();
    if !built.outside.is_empty() {
        caveats.push(format!(
            "no change to {} is checked: a path dependency outside the repository is the same on both sides",
            list(built.outside.clone())
        ));
    }
    let ignored = &built.compiled_and_ignored;
    let mut names: Vec<String> =
        ignored.iter().take(MOST_NAMED).map(|it| it.display().to_string()).collect();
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
