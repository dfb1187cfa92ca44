//! Plays a case once for its answer, with dhat counting the heap if asked.

use std::hint::black_box;
use std::path::Path;

use anyhow::{Result, ensure};
use dhat::{HeapStats, Profiler};
use patternbench_games::protocol::Reply;
use patternbench_results::{Bytes, Heap, Work};

use super::hook;
use super::threads::Watch;
use crate::suite::Runner;

type SetUp<'a> = &'a dyn Fn() -> Result<Runner>;

pub(super) fn check(set_up: SetUp, count_heap: bool) -> Result<Reply> {
    // Short backtraces keep counting cheap; nothing reads them here.
    let counter = || {
        Profiler::builder()
            .testing()
            .trim_backtraces(Some(4))
            .build()
    };
    if count_heap {
        hook::measure_this_thread();
        let _probe = counter();
        ensure_allocations_are_seen()?;
    }
    let watch = Watch::start();
    let profiler = count_heap.then(counter);
    let stats = || {
        profiler
            .as_ref()
            .map_or_else(Totals::default, |_| Totals::now())
    };

    let mut runner = set_up()?;
    let after_set_up = stats();
    runner.warm_up();
    let (cycles, operations_before) = (runner.checked_cycles(), runner.operations());
    let mut heap = Heap {
        iterations: runner.frames_in(cycles),
        ..Heap::default()
    };
    let (mut allocations, mut bytes) = (0, 0);
    for cycle in 1..=cycles {
        let played = runner.frames_in(cycle);
        runner.play(1, |stretch| {
            let before = stats();
            stretch();
            let after = stats();
            allocations += after.allocations - before.allocations;
            bytes += after.bytes - before.bytes;
            if after.allocations > before.allocations {
                heap.allocating_iterations = Some(played);
            }
        });
    }
    (heap.allocations, heap.bytes) = (Some(allocations), Some(Bytes(bytes)));
    // The box that the harness keeps the simulation in is not the variant's.
    heap.setup_allocations = Some(after_set_up.allocations.saturating_sub(1));
    heap.peak_bytes = Some(Bytes(stats().peak.saturating_sub(runner.own_bytes())));

    let operations = runner.operations() - operations_before;
    let outcome = runner.finish();
    drop(runner);
    // The quantities are the only thing left that the harness holds; count with and without.
    let held_with_quantities = stats().held;
    let quantities = outcome.quantities.clone();
    let copy = stats().held - held_with_quantities;
    drop(outcome.quantities);
    heap.leaked_bytes = Some(Bytes(stats().held - copy));
    drop(profiler);

    if let Some(bad) = quantities
        .iter()
        .find(|q| !(q.value.is_finite() && q.value >= 0.0))
    {
        return Ok(Reply::Failed(format!(
            "it reported {} as {}",
            bad.name, bad.value
        )));
    }
    let others = watch.finish();
    let (checksum, dropped_share) = (Some(outcome.checksum), outcome.dropped_share);
    if !(0.0..=1.0).contains(&dropped_share) {
        return Ok(Reply::Failed(format!(
            "it reported a dropped share of {dropped_share}"
        )));
    }
    let work = Work {
        checksum,
        iterations: heap.iterations,
        operations,
        dropped_share,
        threaded: others.worked,
        unchecked: false,
        quantities,
        ..Work::default()
    };
    Ok(Reply::Checked {
        work,
        heap: (count_heap && !others.hide_allocations).then_some(heap),
    })
}

/// Saves the call sites of a case's allocations in `file`.
pub(super) fn profile(set_up: SetUp, with_set_up: bool, file: &Path) -> Result<()> {
    hook::measure_this_thread();
    let start = || {
        Profiler::builder()
            .file_name(file)
            .trim_backtraces(Some(24))
            .build()
    };
    let early = with_set_up.then(start);
    let mut runner = set_up()?.warmed_up();
    // dhat charges a `realloc` to the block's first allocation, so steady frames are clearer
    // without the set-up.
    let profiler = early.unwrap_or_else(start);
    runner.play(runner.checked_cycles(), |stretch| stretch());
    drop(profiler);
    Ok(())
}

#[derive(Default)]
struct Totals {
    allocations: u64,
    bytes: u64,
    held: u64,
    peak: u64,
}

impl Totals {
    fn now() -> Self {
        let stats = HeapStats::get();
        Self {
            allocations: stats.total_blocks,
            bytes: stats.total_bytes,
            held: stats.curr_bytes as u64,
            peak: stats.max_bytes as u64,
        }
    }
}

fn ensure_allocations_are_seen() -> Result<()> {
    // Keeps the probe from being optimised away.
    drop(black_box(Box::new(0_u64)));
    ensure!(Totals::now().allocations == 1, hook::NOT_INSTALLED);
    Ok(())
}
