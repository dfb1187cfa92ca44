//! Counts checked cases, and counts again in fresh processes to learn how far counts vary.

use std::time::{Duration, Instant};

use anyhow::Result;
use patternbench_results::analysis::{KNOWN_SPREAD, Repeats};
use patternbench_results::{Case, GapKind, Instrument};
use rayon::prelude::*;

use crate::answers::play;
use crate::side::Side;
use crate::{Harness, Progress, Step};

/// Heap counts stop early once they have taken this long: for each case if there are
/// [`FEWEST_HEAPS`], or in all if there are enough to know their spread.
const HEAP_TIME: Duration = Duration::from_secs(4);
const FEWEST_HEAPS: usize = 5;

/// Counts with those of `instruments` that count. Counts do not depend on load, so the sides are
/// counted at the same time.
pub fn count(sides: Vec<Side>, instruments: &[Instrument], progress: Progress) -> Result<()> {
    let share = 1.0 / sides.len() as f64;
    let of_one_side = |step, part: f64, case: Option<&_>| progress(step, part * share, case);
    sides
        .into_par_iter()
        .try_for_each(|Side { harness, cases }| {
            if instruments.contains(&Instrument::Allocations) {
                harness.count_heaps(&mut open_to(Instrument::Allocations, cases), &of_one_side)?;
            }
            let mut countable = open_to(Instrument::Instructions, cases);
            countable.retain(|case| case.id.runtime.is_rust());
            if instruments.contains(&Instrument::Instructions) && !countable.is_empty() {
                progress(Step::CountInstructions, 0.0, None);
                harness.count_instructions(&mut countable, &of_one_side)?;
            }
            Ok(())
        })
}

fn open_to(instrument: Instrument, cases: &mut [Case]) -> Vec<&mut Case> {
    cases
        .iter_mut()
        .filter(|case| case.is_open_to(instrument))
        .collect()
}

/// Brings each case up to what is `wanted` of it. One that fails on the way fails altogether.
///
/// The sides go in step, one count at a time, so that both meet the same load on the machine.
pub fn repeat(sides: &mut [Side], wanted: impl Fn(&Case) -> Option<Repeats> + Sync) -> Result<()> {
    let start = Instant::now();
    let wants_heaps = |case: &&Case| matches!(wanted(case), Some(Repeats::Heap(_)));
    let case_count = sides
        .iter()
        .map(|side| side.cases.iter().filter(wants_heaps).count())
        .max();
    let time_for_all = HEAP_TIME * case_count.unwrap_or(0) as u32;
    // What is wanted may depend on the counts so far, so it is asked once.
    let goals: Vec<Vec<Option<Repeats>>> = sides
        .iter()
        .map(|side| side.cases.iter().map(&wanted).collect())
        .collect();
    for pass in 1.. {
        let most_heaps = match start.elapsed() {
            elapsed if elapsed > time_for_all => FEWEST_HEAPS,
            elapsed if elapsed > HEAP_TIME => KNOWN_SPREAD,
            _ => usize::MAX,
        };
        let count_side = |(side, goals): (&mut Side, &Vec<Option<Repeats>>)| {
            let mut heaps = Vec::new();
            let mut instructions = Vec::new();
            for (case, goal) in side.cases.iter_mut().zip(goals) {
                // A repeat may give no count, so the passes are limited too.
                let is_short = |done: usize, goal: usize| (1..goal).contains(&done) && pass < goal;
                match *goal {
                    Some(Repeats::Heap(goal))
                        if is_short(Repeats::heaps(case), goal.min(most_heaps)) =>
                    {
                        heaps.push(case);
                    }
                    Some(Repeats::Instructions(goal))
                        if is_short(Repeats::instructions(case), goal) =>
                    {
                        instructions.push(case);
                    }
                    _ => {}
                }
            }
            let counted = heaps.len() + instructions.len();
            repeat_heaps(side.harness, heaps)?;
            repeat_instructions(side.harness, instructions)?;
            Ok(counted)
        };
        let counted: Result<usize> = sides.par_iter_mut().zip(&goals).map(count_side).sum();
        if counted? == 0 {
            break;
        }
    }
    Ok(())
}

fn repeat_heaps(harness: &dyn Harness, cases: Vec<&mut Case>) -> Result<()> {
    let plays = cases
        .par_iter()
        .with_max_len(1)
        .map(|case| play(harness, &case.id, true));
    let mut repeats: Vec<Case> = plays.collect::<Result<_>>()?;
    harness.count_heaps(
        &mut open_to(Instrument::Allocations, &mut repeats),
        &|_, _, _| {},
    )?;
    cases
        .into_iter()
        .zip(repeats)
        .for_each(|(case, repeat)| add(case, repeat));
    Ok(())
}

/// Each time in a valgrind process of its own: its children may share its hash keys.
fn repeat_instructions(harness: &dyn Harness, cases: Vec<&mut Case>) -> Result<()> {
    let blank = |case: &&mut Case| Case {
        work: case.work.clone(),
        ..Case::new(case.id.clone())
    };
    let mut repeats: Vec<Case> = cases.iter().map(blank).collect();
    harness.count_instructions(&mut Vec::from_iter(&mut repeats), &|_, _, _| {})?;
    for (case, mut repeat) in cases.into_iter().zip(repeats) {
        repeat
            .instructions
            .iter_mut()
            .for_each(|count| count.functions.clear());
        add(case, repeat);
    }
    Ok(())
}

fn add(case: &mut Case, repeat: Case) {
    if let Some(reason) = repeat.failure {
        return case.fail(reason);
    }
    for (instrument, reason) in repeat.broken_instruments() {
        case.set_gap(instrument, GapKind::Broken, reason);
    }
    case.again.push(repeat);
}
