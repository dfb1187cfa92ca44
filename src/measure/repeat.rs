//! Counts cases again in fresh processes, to learn how far their counts vary.

use std::time::{Duration, Instant};

use anyhow::Result;
use rayon::prelude::*;

use super::session::play;
use super::{Session, Worker};
use crate::results::Case;

/// A case that has had this long, and [`FEWEST_HEAPS`], gets no more heap counts.
const HEAP_TIME: Duration = Duration::from_secs(4);
const FEWEST_HEAPS: usize = 5;

/// How many processes a case's counts should come from, the first included.
#[derive(Clone, Copy)]
pub enum Repeats {
    Heap(usize),
    Instructions(usize),
}

/// Brings each case up to what is `wanted` of it. One that fails on the way fails altogether.
pub fn repeat(
    worker: &Worker,
    cases: &mut [Case],
    wanted: impl Fn(&Case) -> Option<Repeats> + Sync,
) -> Result<()> {
    cases.par_iter_mut().with_max_len(1).try_for_each(|case| match wanted(case) {
        Some(Repeats::Heap(count)) => repeat_heap(worker, case, count),
        _ => Ok(()),
    })?;
    loop {
        let mut short: Vec<&mut Case> = cases
            .iter_mut()
            .filter(|case| {
                let has = 1 + case.more_instructions.len();
                case.instructions.is_some()
                    && matches!(wanted(case), Some(Repeats::Instructions(count)) if has < count)
            })
            .collect();
        if short.is_empty() {
            return Ok(());
        }
        // A valgrind process of its own each time: its children may share its hash keys.
        let mut again = Session::resume(
            worker,
            short.iter().map(|case| Case::clone(case)).collect(),
            &|_, _| {},
        );
        again.count()?;
        for (case, again) in short.iter_mut().zip(again.cases) {
            match again.instructions {
                Some(count) => case.more_instructions.push(count.total),
                None => **case = again,
            }
        }
    }
}

fn repeat_heap(worker: &Worker, case: &mut Case, count: usize) -> Result<()> {
    let start = Instant::now();
    for done in 1 + case.more_heaps.len()..count {
        if case.heap.is_none() || done >= FEWEST_HEAPS && start.elapsed() > HEAP_TIME {
            break;
        }
        let again = play(worker, &case.id, true)?;
        match again.failure {
            Some(reason) => case.fail(reason),
            None => case.more_heaps.extend(again.heap),
        }
    }
    Ok(())
}
