//! Plays a case once to find its answer. If asked, it counts its allocations meanwhile, or has dhat
//! find their call stacks.

use std::hint::black_box;
use std::path::Path;

use anyhow::{Result, ensure};
use dhat::Profiler;
use patternbench_games::protocol::Reply;
use patternbench_results::{Bytes, Heap, Quantity, Work};

use super::threads::ThreadWatch;
use super::{hook, ledger};
use crate::suite::{Observed, PreparedWorkload, Runner};

/// What one case did, from its set-up until it was dropped.
struct Played {
    observed: Observed,
    /// The operations of the checked cycles.
    operations: u64,
    heap: Heap,
}

pub(super) fn check(workload: &PreparedWorkload, variant: &str, count_heap: bool) -> Result<Reply> {
    if count_heap {
        hook::measure_this_thread();
        ensure_allocations_are_seen()?;
    }
    let watch = ThreadWatch::start();
    if count_heap {
        ledger::open();
    }
    let Played {
        observed,
        operations,
        heap,
    } = play(workload, variant)?;
    let other_threads = watch.finish();

    if let Some(reason) = impossible_figure(&observed) {
        return Ok(Reply::Failed(reason));
    }
    let work = Work {
        checksum: Some(observed.checksum),
        iterations: heap.iterations,
        operations,
        dropped_share: observed.dropped_share,
        threaded: other_threads.worked,
        is_unconfirmed: false,
        quantities: observed.quantities,
        ..Work::default()
    };
    let heap_is_known = count_heap && !other_threads.may_have_allocated;
    Ok(Reply::Checked {
        work,
        heap: heap_is_known.then_some(heap),
    })
}

/// Takes a case through its whole life. Any allocation made in here would be charged to it.
fn play(workload: &PreparedWorkload, variant: &str) -> Result<Played> {
    let mut runner = workload.set_up(variant)?;
    // The box that the runner keeps the simulation in is not the variant's, so it is taken off
    // these allocations and off the peak.
    let setup_allocations = ledger::totals().allocations.saturating_sub(1);
    runner.warm_up();

    let operations_before = runner.operations();
    let mut heap = count_checked_cycles(&mut runner);
    let peak_bytes = ledger::totals()
        .peak_bytes
        .saturating_sub(runner.box_bytes());
    let operations = runner.operations() - operations_before;
    let mut observed = runner.finish();
    drop(runner);

    heap.setup_allocations = Some(setup_allocations);
    heap.peak_bytes = Some(Bytes(peak_bytes));
    heap.leaked_bytes = Some(leaked_bytes(&mut observed.quantities));
    Ok(Played {
        observed,
        operations,
        heap,
    })
}

/// Counts what the frames allocate, leaving out whatever a restart between cycles does.
fn count_checked_cycles(runner: &mut Runner) -> Heap {
    let cycles = runner.checked_cycles();
    let mut allocations = 0;
    let mut bytes = 0;
    let mut last_allocating_cycle = None;
    for cycle in 1..=cycles {
        runner.play(1, |play_cycle| {
            let before = ledger::totals();
            play_cycle();
            let after = ledger::totals();
            allocations += after.allocations - before.allocations;
            bytes += after.allocated_bytes - before.allocated_bytes;
            if after.allocations > before.allocations {
                last_allocating_cycle = Some(cycle);
            }
        });
    }
    Heap {
        iterations: runner.frames_in(cycles),
        allocations: Some(allocations),
        bytes: Some(Bytes(bytes)),
        allocating_iterations: last_allocating_cycle.map(|cycle| runner.frames_in(cycle)),
        ..Heap::default()
    }
}

/// What is still allocated once the simulation has been dropped, apart from its `quantities`.
///
/// Those are still needed, so they are replaced by a copy, whose size can be measured.
fn leaked_bytes(quantities: &mut Vec<Quantity>) -> Bytes {
    let before_copy = ledger::totals().live_bytes;
    let copy = quantities.clone();
    let copy_bytes = ledger::totals().live_bytes - before_copy;
    *quantities = copy;
    Bytes(ledger::totals().live_bytes - copy_bytes)
}

/// Says what is wrong, if the simulation reported a figure that no report could use.
fn impossible_figure(observed: &Observed) -> Option<String> {
    for Quantity { name, value, .. } in &observed.quantities {
        if !value.is_finite() || *value < 0.0 {
            return Some(format!("it reported {name} as {value}"));
        }
    }
    let dropped_share = observed.dropped_share;
    if !(0.0..=1.0).contains(&dropped_share) {
        return Some(format!("it reported a dropped share of {dropped_share}"));
    }
    None
}

/// Saves the call sites of a case's allocations in `file`.
pub(super) fn profile(
    workload: &PreparedWorkload,
    variant: &str,
    with_set_up: bool,
    file: &Path,
) -> Result<()> {
    hook::measure_this_thread();
    let start_profiler = || {
        Profiler::builder()
            .file_name(file)
            .trim_backtraces(Some(24))
            .build()
    };
    // dhat charges a `realloc` to the block's first allocation, so steady frames are clearer
    // without the set-up.
    let started_before_set_up = with_set_up.then(start_profiler);
    let mut runner = workload.set_up(variant)?.warmed_up();
    let profiler = started_before_set_up.unwrap_or_else(start_profiler);
    runner.play(runner.checked_cycles(), |play_stretch| play_stretch());
    // Dropping the profiler writes the file.
    drop(profiler);
    Ok(())
}

/// Fails unless the ledger sees a trial allocation.
fn ensure_allocations_are_seen() -> Result<()> {
    ledger::open();
    // Keeps the allocation from being optimised away.
    drop(black_box(Box::new(0_u64)));
    ensure!(ledger::totals().allocations == 1, hook::NOT_INSTALLED);
    Ok(())
}
