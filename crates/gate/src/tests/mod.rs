//! Tests of the gate on invented results, and the helpers that they share. Nothing is measured.

mod accepting;
mod comparing;
mod configuring;
mod counts;
mod outputs;
mod times;

use patternbench_results::testing::small_run;
use patternbench_results::{FunctionCost, Instrument, Results, Terms};

use crate::config::Acceptances;
use crate::judge::{Comparer, check_new_side};
use crate::output::{AcceptIn, Summary};
use crate::{Config, Decision, Outcome};

/// The index of `pool/steady/queue/1000` among the cases of a small run.
const QUEUE: usize = 5;

/// A gate that is ready to judge. By default it has no `gate.toml`, and compares both counts.
struct TestGate<'a> {
    config: &'a str,
    base_config: &'a str,
    instruments: &'a [Instrument],
    is_old_side_stored: bool,
}

fn gate<'a>() -> TestGate<'a> {
    TestGate {
        config: "",
        base_config: "",
        instruments: &[Instrument::Allocations, Instrument::Instructions],
        is_old_side_stored: true,
    }
}

impl<'a> TestGate<'a> {
    fn config(self, config: &'a str) -> Self {
        Self { config, ..self }
    }

    /// Sets the old side's `gate.toml`.
    fn base_config(self, base_config: &'a str) -> Self {
        Self {
            base_config,
            ..self
        }
    }

    fn instruments(self, instruments: &'a [Instrument]) -> Self {
        Self {
            instruments,
            ..self
        }
    }

    fn against_a_commit(self) -> Self {
        Self {
            is_old_side_stored: false,
            ..self
        }
    }

    /// Judges an edited small run against the unedited one.
    fn judge_edit(&self, edit: impl FnOnce(&mut Results)) -> Judged {
        let mut new = small_run();
        edit(&mut new);
        self.judge(&small_run(), &new)
    }

    fn judge(&self, old: &Results, new: &Results) -> Judged {
        let config = &Config::parse(self.config).unwrap();
        let base_config = &Config::parse(self.base_config).unwrap();
        let accepted = &Acceptances::since(config, base_config);

        let mut outcome = Outcome {
            terms: new.catalog.terms(),
            ..Outcome::default()
        };
        check_new_side(new, config, self.instruments, &mut outcome);
        Comparer {
            old,
            new,
            is_old_side_stored: self.is_old_side_stored,
            config,
            accepted,
        }
        .compare(self.instruments, &mut outcome);

        let accept_in = AcceptIn {
            file: Config::DEFAULT_PATH.into(),
            baseline: None,
        };
        let summary = Summary::new(&outcome, Some(new), &accept_in, |id| {
            vec!["gate".into(), id.to_string()]
        });
        Judged { outcome, summary }
    }
}

struct Judged {
    outcome: Outcome,
    summary: Summary,
}

impl Judged {
    /// Asserts the decision, and that the terminal's text holds `words`.
    #[track_caller]
    fn assert(&self, decision: Decision, words: &str) {
        let text = self.summary.terminal();
        assert_eq!(self.outcome.decision(), decision, "{text}");
        assert!(text.contains(words), "`{words}` is not in:\n{text}");
    }
}

/// The terms of the invented suite.
fn terms() -> Terms {
    small_run().catalog.terms()
}

fn no_edit(_: &mut Results) {}

/// An edit that gives the queue more instructions, all of them in one new function.
fn more_instructions(percent: u64) -> impl FnOnce(&mut Results) {
    move |new| {
        let count = new.cases[QUEUE].instructions.as_mut().unwrap();
        let rise = count.total * percent / 100;
        count.total += rise;
        count.functions.push(FunctionCost {
            function: "fire".into(),
            file: "src/queue.rs".into(),
            instructions: rise,
        });
    }
}

/// An edit that takes the queue from no allocations to one.
fn one_allocation(new: &mut Results) {
    new.cases[QUEUE].heap.as_mut().unwrap().allocations = Some(1);
}

/// An edit after which the queue does other work than it did.
fn other_checksum(new: &mut Results) {
    new.cases[QUEUE].work.as_mut().unwrap().checksum = None;
}
