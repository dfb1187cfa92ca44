use std::sync::Mutex;
use std::time::Duration;

use anyhow::Result;
use patternbench_results::testing::timed;
use patternbench_results::{Case, CaseId, Instrument, Round};

use super::*;
use crate::Harness;

/// A harness whose times are a function of the case and the round. It notes each call.
struct Scripted<'a> {
    name: &'static str,
    nanos: fn(&str, u64) -> f64,
    /// Whether the call with this number, from 1, is disturbed.
    is_disturbed: fn(usize) -> bool,
    log: &'a Mutex<Vec<(u64, String, &'static str)>>,
}

impl Harness for Scripted<'_> {
    fn describe(&self) -> Result<Description> {
        Ok(Default::default())
    }

    fn supports(&self, _: Instrument) -> Result<()> {
        Ok(())
    }

    fn check(&self, id: &CaseId, _: bool) -> Result<Case> {
        Ok(timed(&id.to_string(), []))
    }

    fn time(&self, rivals: &mut [&mut Case], round: Round) -> Result<()> {
        self.log
            .lock()
            .unwrap()
            .push((round.0, rivals[0].id.size.to_string(), self.name));
        for case in rivals {
            let id = case.id.to_string();
            let timing = timed(&id, [(self.nanos)(&id, round.0)]).rounds.remove(0);
            let is_disturbed = (self.is_disturbed)(self.log.lock().unwrap().len());
            case.iteration_times
                .push(vec![if is_disturbed { 900 } else { 100 }]);
            case.rounds.push(patternbench_results::Timing {
                round,
                is_disturbed,
                ..timing
            });
        }
        Ok(())
    }
}

fn cases() -> Vec<Case> {
    ["allocate/10", "queue/10", "allocate/100", "queue/100"]
        .map(|id| timed(&format!("pool/steady/{id}"), []))
        .into()
}

#[test]
fn sides_take_turns_within_each_comparison_of_each_round() {
    let log = Mutex::default();
    let harnesses = ["old", "new"].map(|name| Scripted {
        name,
        nanos: |_, _| 100.0,
        is_disturbed: |_| false,
        log: &log,
    });
    let mut old = cases();
    let mut new = cases();
    let mut sides = [
        Side {
            harness: &harnesses[0],
            cases: &mut old,
        },
        Side {
            harness: &harnesses[1],
            cases: &mut new,
        },
    ];
    Schedule::new(vec![20, 20], |_, _, _| true)
        .run(&mut sides, &|_, _, _| {})
        .unwrap();
    let log = log.into_inner().unwrap();
    assert_eq!(log.len(), 40 * 2 * 2);
    for (index, pair) in log.chunks(2).enumerate() {
        let expected = (index as u64 / 2, ["10", "100"][index % 2]);
        assert!(
            pair.iter()
                .all(|(round, size, _)| (*round, size.as_str()) == expected)
                && pair[0].2 != pair[1].2
        );
    }
    let old_first = log.chunks(2).filter(|pair| pair[0].2 == "old").count();
    assert!((10..=70).contains(&old_first), "{old_first} of 80");
}

#[test]
fn only_the_cases_that_the_schedule_asks_for_get_a_second_batch() {
    let log = Mutex::default();
    let harness = Scripted {
        name: "",
        nanos: |_, _| 100.0,
        is_disturbed: |_| false,
        log: &log,
    };
    let mut cases = cases();
    let schedule = Schedule::new(vec![7, 3], |_, _, case| {
        case.rounds.is_empty() || case.id.variant == "queue"
    });
    schedule
        .run(
            &mut [Side {
                harness: &harness,
                cases: &mut cases,
            }],
            &|_, _, _| {},
        )
        .unwrap();
    assert_eq!(
        cases
            .iter()
            .map(|case| case.rounds.len())
            .collect::<Vec<_>>(),
        [7, 10, 7, 10]
    );
}

/// The calls that ten rounds of one comparison take on two sides, and the new side's first case.
fn with_disturbances(repeat_budget: Duration, is_disturbed: fn(usize) -> bool) -> (usize, Case) {
    let log = Mutex::default();
    let harness = Scripted {
        name: "",
        nanos: |_, _| 100.0,
        is_disturbed,
        log: &log,
    };
    let mut old = cases();
    let mut new = cases();
    let mut sides = [&mut old, &mut new].map(|cases| Side {
        harness: &harness,
        cases: &mut cases[..2],
    });
    let mut schedule = Schedule::new(vec![10], |_, _, _| true);
    schedule.repeat_budget = repeat_budget;
    schedule.run(&mut sides, &|_, _, _| {}).unwrap();
    assert!(
        old[..2]
            .iter()
            .chain(&new[..2])
            .all(|case| case.rounds.len() == 10)
    );
    (log.into_inner().unwrap().len(), new.remove(0))
}

#[test]
fn a_disturbed_turn_is_taken_again_on_both_sides() {
    let (calls, case) = with_disturbances(Duration::ZERO, |call| [3, 6, 15].contains(&call));
    assert_eq!(calls, 2 * (10 + 3));
    assert_eq!(case.iteration_times, vec![vec![100]; 10]);
    assert!(case.rounds.iter().all(|timing| !timing.is_disturbed));
}

#[test]
fn a_machine_that_is_always_busy_gets_two_repeats_a_round_and_is_noted() {
    let (calls, case) = with_disturbances(Duration::ZERO, |_| true);
    assert_eq!((calls, case.was_disturbed()), (2 * 30, true));
}

#[test]
fn a_long_spell_is_waited_out_within_the_budget() {
    let (calls, case) = with_disturbances(Duration::MAX, |call| call <= 100);
    assert_eq!(calls, 100 + 2 * 10);
    assert!(case.rounds.iter().all(|timing| !timing.is_disturbed));
}
