//! Counts the allocations and instructions of checked cases, and repeats those counts in fresh
//! processes to learn how far they vary.

use std::time::{Duration, Instant};

use anyhow::Result;
use patternbench_results::analysis::{KNOWN_SPREAD, Repeats, heap_readings, instruction_readings};
use patternbench_results::{Case, CaseId, Instrument, MissingKind};
use rayon::prelude::*;

use crate::answers::run_case;
use crate::{Harness, Lane, Progress, Step};

/// Repeats of heap counts stop early once they have taken this long: see [`most_heap_counts`].
const HEAP_TIME: Duration = Duration::from_secs(4);
/// A case gets this many heap counts if it wants them, however long they take.
const FEWEST_HEAP_COUNTS: usize = 5;

/// Takes the counts that `instruments` ask for. The machine's load hardly affects a count, so the
/// lanes are counted at the same time.
pub fn count(lanes: Vec<Lane>, instruments: &[Instrument], progress: Progress) -> Result<()> {
    let share_of_a_lane = 1.0 / lanes.len() as f64;
    let lane_progress =
        |step, share: f64, next: Option<&CaseId>| progress(step, share * share_of_a_lane, next);
    lanes
        .into_par_iter()
        .try_for_each(|lane| count_lane(lane, instruments, &lane_progress))
}

fn count_lane(lane: Lane, instruments: &[Instrument], progress: Progress) -> Result<()> {
    // Instructions come first, since they can show that the heap needs only a few iterations.
    if instruments.contains(&Instrument::Instructions) {
        let mut countable = measurable_by(Instrument::Instructions, lane.cases);
        countable.retain(|case| case.id.runtime.is_rust());
        if !countable.is_empty() {
            progress(Step::CountInstructions, 0.0, None);
            lane.harness.count_instructions(&mut countable, progress)?;
        }
    }
    if instruments.contains(&Instrument::Allocations) {
        let mut countable = measurable_by(Instrument::Allocations, lane.cases);
        lane.harness.count_heaps(&mut countable, progress)?;
    }
    Ok(())
}

fn measurable_by(instrument: Instrument, cases: &mut [Case]) -> Vec<&mut Case> {
    cases
        .iter_mut()
        .filter(|case| case.can_be_measured_by(instrument))
        .collect()
}

/// Counts each case again until it has as many counts as are `wanted` of it. A case that fails in
/// any repeat fails altogether.
///
/// The lanes go in step, one count at a time, so that both sides of a gate meet the same load on
/// the machine. That matters for a case whose counts depend on how its threads overlap.
pub fn repeat(lanes: &mut [Lane], wanted: impl Fn(&Case) -> Option<Repeats> + Sync) -> Result<()> {
    let start = Instant::now();
    // What is wanted may depend on the counts so far, so it is asked only once.
    let mut lanes: Vec<LaneWithGoals> = lanes
        .iter_mut()
        .map(|lane| LaneWithGoals::new(lane, &wanted))
        .collect();
    let heap_cases = lanes
        .iter()
        .map(LaneWithGoals::heap_cases)
        .max()
        .unwrap_or(0);

    for number in 1.. {
        let pass = Pass {
            number,
            most_heap_counts: most_heap_counts(start.elapsed(), heap_cases),
        };
        let repeated: usize = lanes
            .par_iter_mut()
            .map(|lane| lane.repeat_once(pass))
            .sum::<Result<usize>>()?;
        if repeated == 0 {
            break;
        }
    }
    Ok(())
}

/// The limit on each case's heap counts, once the repeats of `heap_cases` cases have taken
/// `elapsed`.
///
/// After [`HEAP_TIME`] in all, a case gets only enough counts to know their spread. After that long
/// for each case, it gets the fewest.
fn most_heap_counts(elapsed: Duration, heap_cases: usize) -> usize {
    if elapsed > HEAP_TIME * heap_cases as u32 {
        FEWEST_HEAP_COUNTS
    } else if elapsed > HEAP_TIME {
        KNOWN_SPREAD
    } else {
        usize::MAX
    }
}

/// One pass over the cases, which repeats each of them at most once.
#[derive(Clone, Copy)]
struct Pass {
    /// The first pass has the number 1.
    number: usize,
    most_heap_counts: usize,
}

impl Pass {
    /// Whether a case that has `counts` so far gets another. One with no first count gets none.
    fn repeats(self, counts: usize, goal: usize) -> bool {
        // A repeat may give no count, so the number of passes is limited too.
        (1..goal).contains(&counts) && self.number < goal
    }
}

struct LaneWithGoals<'a> {
    harness: &'a dyn Harness,
    cases: &'a mut [Case],
    /// What is wanted of each case.
    goals: Vec<Option<Repeats>>,
}

impl<'a> LaneWithGoals<'a> {
    fn new(lane: &'a mut Lane, wanted: impl Fn(&Case) -> Option<Repeats>) -> Self {
        let goals = lane.cases.iter().map(wanted).collect();
        Self {
            harness: lane.harness,
            cases: lane.cases,
            goals,
        }
    }

    /// How many cases want more heap counts.
    fn heap_cases(&self) -> usize {
        self.goals
            .iter()
            .filter(|goal| matches!(goal, Some(Repeats::Heap(_))))
            .count()
    }

    /// Counts again each case that is short of its goal, and returns how many there were.
    fn repeat_once(&mut self, pass: Pass) -> Result<usize> {
        let mut for_the_heap = Vec::new();
        let mut for_instructions = Vec::new();
        for (case, goal) in self.cases.iter_mut().zip(&self.goals) {
            match *goal {
                Some(Repeats::Heap(goal)) => {
                    let goal = goal.min(pass.most_heap_counts);
                    if pass.repeats(heap_readings(case), goal) {
                        for_the_heap.push(case);
                    }
                }
                Some(Repeats::Instructions(goal))
                    if pass.repeats(instruction_readings(case), goal) =>
                {
                    for_instructions.push(case);
                }
                _ => {}
            }
        }
        let repeated = for_the_heap.len() + for_instructions.len();
        repeat_heaps(self.harness, for_the_heap)?;
        repeat_instructions(self.harness, for_instructions)?;
        Ok(repeated)
    }
}

fn repeat_heaps(harness: &dyn Harness, cases: Vec<&mut Case>) -> Result<()> {
    // A harness counts the heap in one of these two steps, and does nothing for it in the other.
    let runs = cases
        .par_iter()
        .with_max_len(1)
        .map(|case| run_case(harness, &case.id, true));
    let mut repeats: Vec<Case> = runs.collect::<Result<_>>()?;
    harness.count_heaps(
        &mut measurable_by(Instrument::Allocations, &mut repeats),
        &ignore_progress,
    )?;

    for (case, repeat) in cases.into_iter().zip(repeats) {
        add_repeat(case, repeat);
    }
    Ok(())
}

/// Each repeat needs a valgrind process of its own, since the children of one process may share its
/// hash keys.
fn repeat_instructions(harness: &dyn Harness, cases: Vec<&mut Case>) -> Result<()> {
    let mut repeats = Vec::new();
    for case in &cases {
        repeats.push(Case {
            work: case.work.clone(),
            ..Case::new(case.id.clone())
        });
    }
    harness.count_instructions(&mut Vec::from_iter(&mut repeats), &ignore_progress)?;

    for (case, mut repeat) in cases.into_iter().zip(repeats) {
        // Only the first count keeps its list of functions.
        if let Some(count) = &mut repeat.instructions {
            count.functions.clear();
        }
        add_repeat(case, repeat);
    }
    Ok(())
}

fn add_repeat(case: &mut Case, repeat: Case) {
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
