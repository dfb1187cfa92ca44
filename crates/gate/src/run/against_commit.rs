//! Gates the working tree against a commit. Both are built and measured here.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use patternbench_measure::project::{Built, NothingToBuild, Slot, is_vendored};
use patternbench_measure::{ClockLock, Console, Job, interrupt};
use patternbench_text::{code, list, unmarked};

use super::{Evidence, Gate, blame_lines, note_unlisted};
use crate::config_file::old_config;
use crate::side_by_side::{Confirm, OldSide, Side, measure_side_by_side};
use crate::{
    Acceptances, Builder, Change, Comparer, Decision, MergeBase, Outcome, Scope, check_budgets,
    note_unused_limits,
};

impl Gate<'_> {
    pub fn against_commit(
        self,
        base: &MergeBase,
        builder: &Builder,
        console: &dyn Console,
        evidence: &mut Evidence,
    ) -> Result<()> {
        let Gate {
            mut config,
            config_file,
            selection,
            instruments,
        } = self;
        let outcome = &mut evidence.outcome;

        console.note("building the working tree");
        let built = builder.project.build_working_tree(true)?;
        let shared_code_caveats = shared_code(&built);
        let compiled_files = built.compiled.clone();
        let mut new = (builder.open)(built)?;
        outcome.terms = new.results.catalog.terms();

        let whole_suite = config_file.whole_suite(&mut config, &new.catalogs()?, &selection);
        let whole_suite = whole_suite.map_err(|error| new.with_listing_failures(error))?;
        let scope = Scope::of_suite(selection, &new.results.catalog);
        let scope = scope.map_err(|error| new.with_listing_failures(error))?;
        note_unlisted(&new, outcome);
        let base_file = base.repository.file_at(&base.commit, &config_file.path());
        let base_config = old_config(base_file, &config, &whole_suite, outcome);
        // Where the base's file cannot be read, no entry is known to be new.
        let accepted = Acceptances::since(&config, base_config.as_ref().unwrap_or(&config));
        let accepted = accepted.checked(&config, &whole_suite, outcome.terms);

        console.note(&format!("building {}", unmarked(&base.name)));
        let old = builder.job_at(&base.repository, &base.commit, Slot::Old);
        interrupt::check()?;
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
                let text = format!("cannot measure {}: {error:#}", base.reference);
                outcome.unaccepted(Change::FirstGate, None, text);
                return Ok(());
            }
            (Err(error), None) => {
                return Err(error.context(format!("cannot measure {}", base.reference)));
            }
        };
        let notes = old
            .iter()
            .chain([&new])
            .flat_map(|side| side.results.notes.iter().cloned());
        outcome.note("Not checked", BTreeSet::from_iter(notes));
        if let Some(old) = &old {
            note_unlisted_on_the_old_side(old, &new, &accepted, outcome);
        }

        let _lock = ClockLock::acquire(console)?;
        let old_ids = old
            .as_ref()
            .map(|old| scope.in_old_suite(&old.results.catalog))
            .unwrap_or_default();
        let old_side = match &mut old {
            Some(job) => OldSide::Built(Side { job, ids: &old_ids }),
            None => OldSide::Nothing,
        };
        measure_side_by_side(
            old_side,
            Side {
                job: &mut new,
                ids: &scope.ids,
            },
            &config,
            Confirm::Rises,
        )?;

        outcome.note("Not checked", scope.outside_the_core(&new.results.catalog));
        check_budgets(&new.results, &config, &instruments, outcome);
        outcome.scope = format!(
            "Only heap budgets could apply, to the working tree at {}.",
            revision(&new)
        );
        if let Some(old) = &old {
            let edited_files = builder.project.edited_files(&compiled_files)?;
            outcome.caveats.extend(caveat_on_edits(&edited_files, base));
            outcome.caveats.extend(shared_code_caveats);
            let comparer = Comparer {
                old: &old.results,
                new: &new.results,
                config: &config,
                accepted: &accepted,
            };
            comparer.compare(&instruments, outcome);
            outcome.scope = format!(
                "Compared {}: the working tree at {} against {} at {}.",
                outcome.compared(),
                revision(&new),
                base.name,
                revision(old)
            );
            if outcome.decision() == Decision::Regressed {
                let names = edited_files
                    .iter()
                    .map(|file| code(&file.to_string_lossy()));
                outcome.note("Source files that differ", names);
            }
        }
        note_unused_limits(&scope.ids, &config, outcome);
        blame_lines(outcome, &new, old.as_ref());
        evidence.old = old.map(|old| old.results);
        evidence.new = Some(new.results);
        Ok(())
    }
}

/// A program that cannot list its benchmarks is a problem, unless that is accepted or is reported already.
fn note_unlisted_on_the_old_side(
    old: &Job,
    new: &Job,
    accepted: &Acceptances,
    outcome: &mut Outcome,
) {
    for failure in &old.listing_failures {
        let text = format!("on the old side, {failure}");
        match accepted.reason(Change::FirstGate, None) {
            Some(reason) => outcome.note("Accepted", [format!("{text} ({reason})")]),
            None if new.listing_failures.is_empty() => {
                outcome.unaccepted(Change::FirstGate, None, text)
            }
            None => {}
        }
    }
}

/// Why the files that differ between the sides may not be the change that the user means to check.
fn caveat_on_edits(edited_files: &[PathBuf], base: &MergeBase) -> Option<String> {
    if edited_files.is_empty() {
        Some("both sides have the very same sources".into())
    } else if edited_files
        .iter()
        .any(|file| is_vendored(&base.repository.root.join(file)))
    {
        Some(
            "no change to a vendored dependency is checked: both sides get the working tree's"
                .into(),
        )
    } else {
        None
    }
}

fn revision(job: &Job) -> String {
    job.results
        .build
        .revision
        .iter()
        .map(ToString::to_string)
        .collect()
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
    let mut names: Vec<String> = ignored
        .iter()
        .take(MOST_NAMED)
        .map(|it| it.display().to_string())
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
