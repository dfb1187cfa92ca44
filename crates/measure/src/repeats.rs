//! Repeats counts in fresh processes, to learn how far they vary.

use std::time::{Duration, Instant};

use anyhow::Result;
use patternbench_results::analysis::{KNOWN_SPREAD, Repeats, heap_readings, instruction_readings};
use patternbench_results::{Case, CaseId, Instrument, MissingKind};
use rayon::prelude::*;

use crate::answers::run_case;
use crate::counts::measurable_by;
use crate::{Harness, Lane, Reading, Step};

/// Repeats of heap counts stop early once they have taken this long: see [`most_heap_readings`].
const HEAP_TIME: Duration = Duration::from_secs(4);
/// A case gets this many heap counts if it wants them, however long they take.
const FEWEST_HEAP_READINGS: usize = 5;
/// A case that hangs or fails in one reading costs at most this many.
const MOST_INSTRUCTION_READINGS_AT_ONCE: usize = 4;

/// A case, and how many readings it should have in all.
struct Goal {
    lane: usize,
    /// Its index among the cases of that lane.
    index: usize,
    readings: usize,
}

/// One reading of some of a lane's cases.
struct Recount<'a> {
    harness: &'a dyn Harness,
    reading: Reading,
    goals: Vec<&'a Goal>,
    /// A new case for each of `goals`, to hold that reading.
    repeats: Vec<Case>,
}

/// Counts each case again until it has as many readings as are `wanted` of it. A case that fails in
/// any repeat fails altogether.
pub fn repeat(lanes: &mut [Lane], wanted: impl Fn(&Case) -> Option<Repeats>) -> Result<()> {
    let mut heap_goals = Vec::new();
    let mut instruction_goals = Vec::new();
    for (lane, Lane { cases, .. }) in lanes.iter().enumerate() {
        for (index, case) in cases.iter().enumerate() {
            let goal = |readings| Goal {
                lane,
                index,
                readings,
            };
            match wanted(case) {
                Some(Repeats::Heap(readings)) => heap_goals.push(goal(readings)),
                Some(Repeats::Instructions(readings)) => instruction_goals.push(goal(readings)),
                None => {}
            }
        }
    }
    repeat_heaps(lanes, &heap_goals)?;
    repeat_instructions(lanes, &instruction_goals)
}

/// The lanes go in step, one reading at a time, so that both sides of a gate meet the same load on
/// the machine. That matters for a case whose counts depend on how its threads overlap.
fn repeat_heaps(lanes: &mut [Lane], goals: &[Goal]) -> Result<()> {
    let start = Instant::now();
    let by_lane = goals.chunk_by(|a, b| a.lane == b.lane);
    let cases_of_a_lane = by_lane.map(<[Goal]>::len).max().unwrap_or(0);
    for reading in missing_readings(lanes, goals, heap_readings) {
        if reading.0 >= most_heap_readings(start.elapsed(), cases_of_a_lane) {
            break;
        }
        let recounts = recounts(lanes, goals, &[reading], heap_readings);
        take_in_parallel(lanes, recounts, count_heaps)?;
    }
    Ok(())
}

/// No clock runs, so several readings are taken at once, as far as there are cores. Each
/// needs a valgrind process of its own, since the children of one process may share its hash keys.
fn repeat_instructions(lanes: &mut [Lane], goals: &[Goal]) -> Result<()> {
    let missing = missing_readings(lanes, goals, instruction_readings);
    for readings in missing.chunks(MOST_INSTRUCTION_READINGS_AT_ONCE) {
        let recounts = recounts(lanes, goals, readings, instruction_readings);
        take_in_parallel(lanes, recounts, count_instructions)?;
    }
    Ok(())
}

/// The limit on each case's heap readings, once the repeats of so many `cases` have taken `elapsed`.
///
/// After [`HEAP_TIME`] in all, a case gets only enough readings to know their spread. After that long
/// for each case, it gets the fewest.
fn most_heap_readings(elapsed: Duration, cases: usize) -> usize {
    if elapsed > HEAP_TIME * cases as u32 {
        FEWEST_HEAP_READINGS
    } else if elapsed > HEAP_TIME {
        KNOWN_SPREAD
    } else {
        usize::MAX
    }
}

/// How many readings one instrument has taken of a case.
type ReadingsOf = fn(&Case) -> usize;

impl Goal {
    fn case<'a>(&self, lanes: &'a [Lane]) -> &'a Case {
        &lanes[self.lane].cases[self.index]
    }

    /// A case that has no first reading gets no other.
    fn lacks(&self, reading: Reading, lanes: &[Lane], readings_of: ReadingsOf) -> bool {
        let taken = readings_of(self.case(lanes));
        taken > 0 && (taken..self.readings).contains(&reading.0)
    }
}

/// The readings that any of `goals` lacks, in order.
fn missing_readings(lanes: &[Lane], goals: &[Goal], readings_of: ReadingsOf) -> Vec<Reading> {
    let most = goals.iter().map(|goal| goal.readings).max().unwrap_or(0);
    let is_missing = |&reading: &Reading| {
        goals
            .iter()
            .any(|goal| goal.lacks(reading, lanes, readings_of))
    };
    (0..most).map(Reading).filter(is_missing).collect()
}

/// A recount for each lane and each of `readings`, of the cases that lack it.
fn recounts<'a, 'lane: 'a>(
    lanes: &[Lane<'lane>],
    goals: &'a [Goal],
    readings: &[Reading],
    readings_of: ReadingsOf,
) -> Vec<Recount<'a>> {
    let empty_copy = |goal: &&Goal| {
        let case = goal.case(lanes);
        Case {
            work: case.work.clone(),
            ..Case::new(case.id.clone())
        }
    };
    let mut recounts = Vec::new();
    for goals_of_a_lane in goals.chunk_by(|a, b| a.lane == b.lane) {
        for &reading in readings {
            let mut goals = Vec::from_iter(goals_of_a_lane);
            goals.retain(|goal| goal.lacks(reading, lanes, readings_of));
            if let Some(first) = goals.first() {
                recounts.push(Recount {
                    harness: lanes[first.lane].harness,
                    reading,
                    repeats: goals.iter().map(empty_copy).collect(),
                    goals,
                });
            }
        }
    }
    recounts
}

/// Has `take` fill in each recount, and adds the readings to their cases.
fn take_in_parallel(
    lanes: &mut [Lane],
    mut recounts: Vec<Recount>,
    take: fn(&mut Recount) -> Result<()>,
) -> Result<()> {
    recounts.par_iter_mut().with_max_len(1).try_for_each(take)?;
    for recount in recounts {
        for (goal, repeat) in recount.goals.into_iter().zip(recount.repeats) {
            add_repeat(&mut lanes[goal.lane].cases[goal.index], repeat);
        }
    }
    Ok(())
}

fn count_heaps(recount: &mut Recount) -> Result<()> {
    // A harness counts the heap in one of these two steps, and does nothing for it in the other.
    recount.repeats = recount
        .repeats
        .par_iter()
        .with_max_len(1)
        .map(|case| run_case(recount.harness, &case.id, true))
        .collect::<Result<_>>()?;
    let mut cases = measurable_by(Instrument::Allocations, &mut recount.repeats);
    recount
        .harness
        .count_heaps(&mut cases, recount.reading, &ignore_progress)
}

fn count_instructions(recount: &mut Recount) -> Result<()> {
    let mut cases = Vec::from_iter(&mut recount.repeats);
    recount
        .harness
        .count_instructions(&mut cases, recount.reading, &ignore_progress)?;
    // Only the first reading keeps its list of functions.
    for count in cases.iter_mut().flat_map(|case| &mut case.instructions) {
        count.functions.clear();
    }
    Ok(())
}

fn add_repeat(case: &mut Case, repeat: Case) {
    if case.failure.is_some() {
        return;
    }
    if let Some(reason) = repeat.failure {
        case.fail(reason);
        return;
    }
    for (instrument, reason) in repeat.broken_instruments() {
        case.set_why_missing(instrument, MissingKind::Broken, reason);
    }
    case.recounts.push(repeat);
}

fn ignore_progress(_step: Step, _share: f64, _next: Option<&CaseId>) {}
