//! Tests the schedule of timing, with a harness that measures nothing.

use std::sync::Mutex;
use std::time::Duration;

use anyhow::Result;
use patternbench_results::testing::timed;
use patternbench_results::{Case, CaseId, Instrument, Round, Timing};

use crate::{Description, Harness, Lane, Schedule};

/// The time of an iteration that is timed by itself, in a clean round and in a disturbed one.
const CLEAN_ITERATION: u64 = 100;
const DISTURBED_ITERATION: u64 = 900;

/// A harness that gives every case the same time, and logs each call to time a turn.
struct FakeHarness<'a> {
    name: &'static str,
    /// Whether the call with this number is disturbed. Calls are numbered from 1, over all lanes.
    is_disturbed: fn(usize) -> bool,
    log: &'a Mutex<Vec<Call>>,
}

struct Call {
    harness: &'static str,
    round: u64,
    /// The size of the turn's cases, which tells the two comparisons apart.
    size: String,
}

impl<'a> FakeHarness<'a> {
    fn undisturbed(name: &'static str, log: &'a Mutex<Vec<Call>>) -> Self {
        Self {
            name,
            is_disturbed: |_| false,
            log,
        }
    }
}

impl Harness for FakeHarness<'_> {
    fn describe(&self) -> Result<Description> {
        Ok(Description::default())
    }

    fn supports(&self, _: Instrument) -> Result<()> {
        Ok(())
    }

    fn check(&self, id: &CaseId, _: bool) -> Result<Case> {
        Ok(timed(&id.to_string(), []))
    }

    fn time(&self, cases: &mut [&mut Case], round: Round) -> Result<()> {
        let mut log = self.log.lock().unwrap();
        log.push(Call {
            harness: self.name,
            round: round.0,
            size: cases[0].id.size.to_string(),
        });
        let is_disturbed = (self.is_disturbed)(log.len());
        let iteration = if is_disturbed {
            DISTURBED_ITERATION
        } else {
            CLEAN_ITERATION
        };
        for case in cases {
            let timing = timed(&case.id.to_string(), [100.0]).rounds.remove(0);
            case.rounds.push(Timing {
                round,
                is_disturbed,
                ..timing
            });
            case.iteration_times.push(vec![iteration]);
        }
        Ok(())
    }
}

/// Two rivals at one size, with no rounds yet.
fn comparison(size: u32) -> Vec<Case> {
    let case = |variant| timed(&format!("pool/steady/{variant}/{size}"), []);
    vec![case("allocate"), case("queue")]
}

fn two_comparisons() -> Vec<Case> {
    [comparison(10), comparison(100)].concat()
}

fn run(schedule: &Schedule, lanes: &mut [Lane]) {
    schedule.run(lanes, &|_, _, _| {}).unwrap();
}

/// The calls that 40 rounds of two comparisons make to the lanes `old` and `new`.
fn calls_to_two_lanes() -> Vec<Call> {
    let log = Mutex::default();
    let old = FakeHarness::undisturbed("old", &log);
    let new = FakeHarness::undisturbed("new", &log);
    let mut lanes = [
        Lane {
            harness: &old,
            cases: &mut two_comparisons(),
        },
        Lane {
            harness: &new,
            cases: &mut two_comparisons(),
        },
    ];
    run(&Schedule::new(vec![20, 20], |_, _, _| true), &mut lanes);
    log.into_inner().unwrap()
}

#[test]
fn both_lanes_of_a_comparison_are_timed_one_after_the_other_in_each_round() {
    let calls = calls_to_two_lanes();
    assert_eq!(calls.len(), 40 * 2 * 2);
    for (turn, pair) in calls.chunks(2).enumerate() {
        for call in pair {
            assert_eq!(call.round, turn as u64 / 2);
            assert_eq!(call.size, ["10", "100"][turn % 2]);
        }
        assert_ne!(pair[0].harness, pair[1].harness);
    }
}

#[test]
fn either_lane_may_go_first() {
    let calls = calls_to_two_lanes();
    let old_first = calls
        .chunks(2)
        .filter(|pair| pair[0].harness == "old")
        .count();
    assert!((10..=70).contains(&old_first), "{old_first} of 80");
}

#[test]
fn only_the_cases_that_the_schedule_asks_for_get_a_second_stage() {
    let log = Mutex::default();
    let harness = FakeHarness::undisturbed("", &log);
    let mut cases = two_comparisons();
    let schedule = Schedule::new(vec![7, 3], |_, _, case| {
        case.rounds.is_empty() || case.id.variant == "queue"
    });
    run(
        &schedule,
        &mut [Lane {
            harness: &harness,
            cases: &mut cases,
        }],
    );
    let round_counts: Vec<usize> = cases.iter().map(|case| case.rounds.len()).collect();
    assert_eq!(round_counts, [7, 10, 7, 10]);
}

/// What came of ten rounds of one comparison in two lanes.
struct DisturbedRun {
    calls: usize,
    /// The first case of the second lane.
    case: Case,
}

fn run_with_disturbances(repeat_budget: Duration, is_disturbed: fn(usize) -> bool) -> DisturbedRun {
    let log = Mutex::default();
    let harness = FakeHarness {
        name: "",
        is_disturbed,
        log: &log,
    };
    let mut old = comparison(10);
    let mut new = comparison(10);
    let mut lanes = [
        Lane {
            harness: &harness,
            cases: &mut old,
        },
        Lane {
            harness: &harness,
            cases: &mut new,
        },
    ];
    let mut schedule = Schedule::new(vec![10], |_, _, _| true);
    schedule.repeat_budget = repeat_budget;
    run(&schedule, &mut lanes);

    assert!(old.iter().chain(&new).all(|case| case.rounds.len() == 10));
    DisturbedRun {
        calls: log.into_inner().unwrap().len(),
        case: new.remove(0),
    }
}

#[test]
fn a_disturbed_turn_is_taken_again_on_both_lanes() {
    let run = run_with_disturbances(Duration::ZERO, |call| [3, 6, 15].contains(&call));
    assert_eq!(run.calls, 2 * (10 + 3));
    assert_eq!(run.case.iteration_times, vec![vec![CLEAN_ITERATION]; 10]);
    assert!(run.case.rounds.iter().all(|timing| !timing.is_disturbed));
}

#[test]
fn a_machine_that_is_always_busy_gets_two_repeats_a_round_and_is_noted() {
    let run = run_with_disturbances(Duration::ZERO, |_| true);
    assert_eq!(run.calls, 2 * 30);
    assert!(run.case.was_disturbed());
}

#[test]
fn a_long_busy_spell_is_waited_out_within_the_budget() {
    let run = run_with_disturbances(Duration::MAX, |call| call <= 100);
    assert_eq!(run.calls, 100 + 2 * 10);
    assert!(run.case.rounds.iter().all(|timing| !timing.is_disturbed));
}
