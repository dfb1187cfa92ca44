//! Counts instructions, and counts again in fresh processes to learn how far counts vary.

use std::time::{Duration, Instant};

use anyhow::Result;
use rayon::prelude::*;

use super::answers::play;
use super::side::{Progress, Side, Step};
use crate::analysis::Repeats;
use crate::results::Case;
use crate::targets::Target;

/// valgrind takes about 100 MB a process, and gains little from more of them.
const MOST_COUNTERS: usize = 4;
/// Cases per valgrind process: many, since it takes seconds to start. Each leaves up to 1 MB of files.
const CASES_PER_COUNTER: usize = 600;
/// A case that has had this long, and [`FEWEST_HEAPS`], gets no more heap counts.
const HEAP_TIME: Duration = Duration::from_secs(4);
const FEWEST_HEAPS: usize = 5;

/// Counts do not depend on load, so several counters run at once.
pub fn count(target: &dyn Target, mut cases: Vec<&mut Case>, progress: Progress) -> Result<()> {
    cases.retain(|case| {
        case.failure.is_none()
            && (case.uncounted().is_none() || case.again.is_empty() && target.counts_all_at_once())
    });
    let (total, counters) = (cases.len(), rayon::current_num_threads().min(MOST_COUNTERS));
    let batch_count = total.div_ceil(CASES_PER_COUNTER).next_multiple_of(counters);
    // Dealt out like cards, so that the slow cases of one workload are spread.
    let mut batches: Vec<Vec<&mut Case>> = (0..batch_count).map(|_| Vec::new()).collect();
    for (index, case) in cases.into_iter().enumerate() {
        batches[index % batch_count].push(case);
    }
    progress(Step::Count, 0.0);
    batches.par_chunks_mut((batch_count / counters).max(1)).try_for_each(|share| {
        share.iter_mut().try_for_each(|batch| {
            target.count(batch).map(|()| progress(Step::Count, batch.len() as f64 / total as f64))
        })
    })
}

/// Brings each case up to what is `wanted` of it. One that fails on the way fails altogether.
pub fn repeat(
    Side { target, cases }: Side,
    wanted: impl Fn(&Case) -> Option<Repeats> + Sync,
) -> Result<()> {
    let wanted = |case: &Case| match wanted(case)? {
        Repeats::Heap(count) if target.counts_all_at_once() => {
            Some(Repeats::Instructions(count.min(Repeats::MOST_INSTRUCTIONS)))
        }
        other => Some(other),
    };
    let add = |case: &mut Case, again: Case| match again.failure {
        Some(reason) => case.fail(reason),
        None => case.again.push(again),
    };
    cases.par_iter_mut().with_max_len(1).try_for_each(|case| -> Result<()> {
        let Some(Repeats::Heap(count)) = wanted(case) else { return Ok(()) };
        let start = Instant::now();
        for done in Repeats::heaps(case)..count {
            if case.heap.is_some() && (done < FEWEST_HEAPS || start.elapsed() < HEAP_TIME) {
                add(case, play(target, &case.id, true)?);
            }
        }
        Ok(())
    })?;
    loop {
        let is_short = |case: &&mut Case| matches!(wanted(case), Some(Repeats::Instructions(count)) if (1..count).contains(&Repeats::instructions(case)));
        let short: Vec<&mut Case> = cases.iter_mut().filter(is_short).collect();
        // A valgrind process of its own each time: its children may share its hash keys.
        let mut again: Vec<Case> = short
            .iter()
            .map(|case| Case { work: case.work.clone(), ..Case::new(case.id.clone()) })
            .collect();
        count(target, again.iter_mut().collect(), &|_, _| {})?;
        if again.iter().all(|case| case.instructions.is_none() && case.failure.is_none()) {
            return Ok(());
        }
        for (case, mut again) in short.into_iter().zip(again) {
            again.instructions.iter_mut().for_each(|count| count.functions.clear());
            add(case, again);
        }
    }
}
