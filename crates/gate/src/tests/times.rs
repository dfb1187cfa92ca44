//! Tests of what a gate reports about a time. The rule itself is tested in `judge/time.rs`.

use patternbench_results::analysis::TIME;
use patternbench_results::testing::{results, timed};
use patternbench_results::{Instrument, Results};

use super::{QUEUE, gate};
use crate::Decision::{CouldNotCheck, Passed};

const ONLY_TIME: &[Instrument] = &[Instrument::Time];

/// Nine rounds of one case, on a machine that runs at half speed from `first_slow_round` on.
fn slowing_run(nanos: f64, first_slow_round: usize) -> Results {
    let mut rounds = [2.0 * nanos; 9];
    rounds[..first_slow_round].fill(nanos);
    results([timed("pool/steady/allocate/10", rounds)])
}

#[test]
fn the_new_time_is_the_old_one_changed_by_the_stated_ratio() {
    // The machine slows down between the two sides of the fifth round.
    let old = slowing_run(100.0, 4);
    let new = slowing_run(110.0, 5);
    let judged = gate().instruments(ONLY_TIME).judge(&old, &new);
    let check = &judged.outcome.checks[0];
    assert_eq!(check.before(), 200.0);
    assert_eq!(check.new.round(), 220.0);
    assert_eq!(check.factor(), 1.1);
}

#[test]
fn a_time_from_a_busy_machine_is_marked() {
    let judged = gate().instruments(ONLY_TIME).judge_edit(|new| {
        for timing in &mut new.cases[QUEUE].rounds {
            timing.is_disturbed = true;
        }
    });
    judged.assert(Passed, "The machine was busy");
}

#[test]
fn an_inconclusive_time_is_listed_and_passes_unless_the_gate_is_strict() {
    let mut judged = gate().instruments(ONLY_TIME).judge_edit(|new| {
        new.cases[0].rounds = timed("pool/steady/allocate/10", [900.0, 2000.0].repeat(5)).rounds;
    });
    judged.assert(Passed, "Inconclusive");
    judged.outcome.strict = true;
    assert_eq!(judged.outcome.decision(), CouldNotCheck);
}

#[test]
fn times_of_sides_that_dropped_different_shares_are_not_compared_or_accepted() {
    let config = "[[accept]]\nchange = \"regression\"\ncases = \"pool\"\nreason = \"Known.\"";
    let judged = gate()
        .against_a_commit()
        .config(config)
        .instruments(ONLY_TIME)
        .judge_edit(|new| new.cases[QUEUE].work.as_mut().unwrap().dropped_share = 0.1);
    judged.assert(Passed, "dropped different shares");
    assert_eq!(judged.outcome.not_compared.len(), 1);
    assert!(!judged.summary.terminal().contains("Known."));
}

/// Whether the summary lists a time that falls to this share, as the instructions fall to theirs.
fn is_listed_as_a_gain(time_share: f64, instruction_share: f64) -> bool {
    let judged = gate().instruments(&Instrument::ALL).judge_edit(|new| {
        let case = &mut new.cases[QUEUE];
        for nanos in case.rounds.iter_mut().flat_map(|timing| &mut timing.nanos) {
            *nanos = (*nanos as f64 * time_share) as u64;
        }
        let count = case.instructions.as_mut().unwrap();
        count.total = (count.total as f64 * instruction_share) as u64;
    });
    let times = judged.outcome.checks.iter();
    times
        .filter(|check| check.metric == TIME)
        .any(|check| check.has_moved)
}

#[test]
fn a_small_fall_in_time_alone_is_no_gain() {
    assert!(!is_listed_as_a_gain(0.83, 1.0));
}

#[test]
fn a_small_fall_in_time_is_a_gain_if_the_instructions_fall_too() {
    assert!(is_listed_as_a_gain(0.83, 0.95));
}

#[test]
fn a_large_fall_in_time_alone_is_a_gain() {
    assert!(is_listed_as_a_gain(0.6, 1.0));
}
