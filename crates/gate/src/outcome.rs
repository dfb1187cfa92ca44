//! Everything that a gate found, and the decision that follows from it.

use std::collections::{BTreeMap, BTreeSet};

use patternbench_results::{CaseId, Instrument, Terms};
use patternbench_text::list;
use serde::{Serialize, Serializer};

use crate::check::{Check, Status};
use crate::config::Change;

#[derive(Default)]
pub struct Outcome {
    /// What its sentences call a case and an iteration.
    pub terms: Terms,
    /// A sentence that says what was compared with what.
    pub description: String,
    pub checks: Vec<Check>,
    /// The cases that provably do the same work on both sides. They need no comparison, and are not
    /// doubts.
    pub unchanged: Vec<CaseId>,
    /// How many of the selected cases the change can reach. It is `None` if the gate did not look
    /// for unchanged cases, or could not tell.
    pub reached: Option<usize>,
    /// The cases that the old side lacks.
    pub new_cases: Vec<CaseId>,
    /// What should have been checked and could not be. Any of these makes the decision
    /// [`Decision::CouldNotCheck`], even beside a failed check.
    pub problems: Vec<Problem>,
    /// Figures that cannot be compared, for a known reason that is no regression. For example, the
    /// old side has no instruction count, because the case does part of its work on other threads.
    /// These change the decision only if the gate is `strict`. `judge/cases.rs` decides whether a
    /// missing figure goes here or in `problems`.
    pub not_compared: Vec<NotCompared>,
    /// What a reviewer should know. Notes never change the decision.
    pub notes: Vec<Note>,
    /// Doubts about the whole run, such as code that both sides share. They change the decision only
    /// if the gate is `strict`. The summary puts each after the word "but".
    pub caveats: Vec<String>,
    /// Whether a doubt keeps the gate from passing.
    ///
    /// An inconclusive check, a caveat or an entry in `not_compared` then turns a pass into
    /// [`Decision::CouldNotCheck`], but leaves a regression as it is.
    pub strict: bool,
}

pub struct Problem {
    pub id: Option<CaseId>,
    pub text: String,
    /// The kind of `[[accept]]` entry that the summary suggests, if any.
    pub suggested_acceptance: Option<Change>,
}

pub struct NotCompared {
    pub id: CaseId,
    /// An instrument, or the one metric of it that is missing.
    pub what: String,
    pub reason: String,
}

/// A list under a heading.
#[derive(Clone)]
pub struct Note {
    pub heading: String,
    pub items: Vec<String>,
}

/// Templates unpack a note as a pair.
impl Serialize for Note {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.heading, &self.items).serialize(serializer)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decision {
    Passed,
    /// A limit or a budget was exceeded.
    Failed,
    /// The gate could not check everything.
    CouldNotCheck,
}

impl Outcome {
    /// The first row that applies:
    ///
    /// | The outcome has | Decision | Exit code |
    /// |---|---|---|
    /// | a problem | `CouldNotCheck` | 2 |
    /// | a failed check | `Failed` | 1 |
    /// | an inconclusive check, a caveat or a figure not compared, if `strict` | `CouldNotCheck` | 2 |
    /// | anything else, notes included | `Passed` | 0 |
    pub fn decision(&self) -> Decision {
        if !self.problems.is_empty() {
            Decision::CouldNotCheck
        } else if self.has_check_that_is(&Status::Failed) {
            Decision::Failed
        } else if self.strict && self.leaves_doubt() {
            Decision::CouldNotCheck
        } else {
            Decision::Passed
        }
    }

    fn leaves_doubt(&self) -> bool {
        !self.caveats.is_empty()
            || !self.not_compared.is_empty()
            || self.has_check_that_is(&Status::Inconclusive)
    }

    pub(crate) fn has_check_that_is(&self, status: &Status) -> bool {
        self.with_status(status).next().is_some()
    }

    pub fn with_status<'a>(&'a self, status: &'a Status) -> impl Iterator<Item = &'a Check> {
        self.checks
            .iter()
            .filter(move |check| check.status == *status)
    }

    /// The checks that held a case to an old figure.
    pub fn checks_against_the_old_side(&self) -> impl Iterator<Item = &Check> {
        self.checks.iter().filter(|check| !check.is_of_a_budget())
    }

    /// The comparisons in words: "time and allocations of 6 cases, and instructions of 4 cases".
    pub fn compared(&self) -> String {
        let mut instruments_by_count = BTreeMap::<usize, Vec<String>>::new();
        for instrument in Instrument::ALL {
            let checks = self
                .checks_against_the_old_side()
                .filter(|check| check.metric.instrument == instrument);
            let cases: BTreeSet<&CaseId> = checks.map(|check| &check.id).collect();
            if !cases.is_empty() {
                instruments_by_count
                    .entry(cases.len())
                    .or_default()
                    .push(instrument.to_string());
            }
        }
        if instruments_by_count.is_empty() {
            return "nothing".into();
        }
        let mut phrases = Vec::new();
        for (count, instruments) in instruments_by_count.into_iter().rev() {
            phrases.push(format!(
                "{} of {}",
                list(instruments),
                self.terms.count_cases(count)
            ));
        }
        phrases.join(", and ")
    }

    pub fn failed_on_the_heap(&self) -> bool {
        self.with_status(&Status::Failed)
            .any(|check| check.metric.instrument == Instrument::Allocations)
    }

    /// Passes every sentence that may quote a path through `edit`.
    pub fn reword(&mut self, edit: impl Fn(&str) -> String) {
        let problems = self.problems.iter_mut().map(|problem| &mut problem.text);
        let reasons = self
            .not_compared
            .iter_mut()
            .map(|figure| &mut figure.reason);
        let causes = self.checks.iter_mut().flat_map(|check| &mut check.causes);
        let notes = self.notes.iter_mut().flat_map(|note| &mut note.items);
        for text in problems.chain(reasons).chain(causes).chain(notes) {
            *text = edit(text);
        }
    }

    pub fn problem(&mut self, id: Option<&CaseId>, text: impl Into<String>) {
        self.problems.push(Problem {
            id: id.cloned(),
            text: text.into(),
            suggested_acceptance: None,
        });
    }

    /// Adds a problem that the team may mean to cause, and so can accept in `gate.toml`.
    pub fn problem_needing_acceptance(
        &mut self,
        change: Change,
        id: Option<&CaseId>,
        text: impl Into<String>,
    ) {
        let suggested_acceptance = Some(change);
        self.problems.push(Problem {
            id: id.cloned(),
            text: text.into(),
            suggested_acceptance,
        });
    }

    /// Adds `item` to the note with this heading. Notes keep the order of their first items.
    pub fn note(&mut self, heading: &str, item: impl Into<String>) {
        let item = item.into();
        match self.notes.iter_mut().find(|note| note.heading == heading) {
            Some(note) => note.items.push(item),
            None => self.notes.push(Note {
                heading: heading.into(),
                items: vec![item],
            }),
        }
    }

    /// Notes something that was left out on purpose. Like any note, it never changes the decision.
    pub fn note_skipped(&mut self, what: impl Into<String>) {
        const HEADING: &str = "Skipped";
        let what = what.into();
        let says_so = |note: &Note| note.heading == HEADING && note.items.contains(&what);
        if !self.notes.iter().any(says_so) {
            self.note(HEADING, what);
        }
    }
}
