//! Counts the allocations or the instructions of many criterion benchmarks, and stores the counts
//! in their cases.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;

use anyhow::Result;
use patternbench_results::{Case, CaseId, Heap, InstructionCount, Instrument, MissingKind};

use super::benchmarks::{Benchmark, Benchmarks, StepProgress};
use super::fault::Outcome;
use super::instructions::InstructionProfile;
use super::program::{Layout, Mode};
use super::session::Session;
use super::{heap, stateless};
use crate::{Progress, Step, callgrind};

/// A share of an instruction count that is too small to hide a regression.
const SMALL_CHANGE: f64 = 0.005;

/// Takes each count with the next [`Layout`], so that repeats show how far chance moves a count.
#[derive(Default)]
pub struct Counter {
    next_heap_layout: AtomicU64,
    next_instruction_layout: AtomicU64,
}

impl Counter {
    pub fn count_heaps(
        &self,
        benchmarks: &Benchmarks,
        cases: &mut [&mut Case],
        progress: Progress,
    ) -> Result<()> {
        if cases.is_empty() {
            return Ok(());
        }
        let layout = Layout(self.next_heap_layout.fetch_add(1, SeqCst));
        let mode = Mode::HeapCount { layout };
        let progress = StepProgress {
            step: Step::CountHeaps,
            progress,
        };
        let outcomes = count::<Heap>(benchmarks, cases, mode, progress)?;

        for (case, outcome) in cases.iter_mut().zip(outcomes) {
            match outcome {
                Outcome::Done(heap) => {
                    if heap.peak_bytes.is_none() {
                        case.set_why_missing(
                            Instrument::Allocations,
                            MissingKind::UntimedWork,
                            heap::NO_PEAK,
                        );
                    }
                    case.heap = Some(heap);
                }
                Outcome::Failed(fault) => case.fail(fault.reason),
            }
        }
        Ok(())
    }

    pub fn count_instructions(
        &self,
        benchmarks: &Benchmarks,
        cases: &mut [&mut Case],
        progress: Progress,
    ) -> Result<()> {
        if cases.is_empty() {
            return Ok(());
        }
        check_for_state(benchmarks, cases)?;
        let layout = Layout(self.next_instruction_layout.fetch_add(1, SeqCst));
        let mode = Mode::Callgrind {
            layout,
            with_addresses: false,
        };
        let progress = StepProgress {
            step: Step::CountInstructions,
            progress,
        };
        let outcomes = count::<InstructionCount>(benchmarks, cases, mode, progress)?;

        for (case, outcome) in cases.iter_mut().zip(outcomes) {
            match outcome {
                Outcome::Done(count) => case.instructions = Some(count),
                // The benchmark has run without valgrind, so only this instrument is broken.
                Outcome::Failed(fault) => {
                    let reason = callgrind::with_remedy(format!("under valgrind, {fault}"));
                    case.set_why_missing(Instrument::Instructions, MissingKind::Broken, reason);
                }
            }
        }
        Ok(())
    }
}

/// Finds which of `cases` change their process's memory, unless that is known.
fn check_for_state(benchmarks: &Benchmarks, cases: &[&mut Case]) -> Result<()> {
    let mut ids: Vec<&CaseId> = cases.iter().map(|case| &case.id).collect();
    ids.retain(|&id| benchmarks[id].state_check.get().is_none());
    let outcomes = benchmarks.visit(Mode::StateCheck, &ids, |benchmark, session| {
        stateless::find_warm_up(session, benchmark.trial()?)
    })?;
    // After a failure, the later benchmarks were checked without what the earlier ones had left.
    // The count that follows reports the failure.
    let have_all_run = outcomes
        .iter()
        .all(|outcome| matches!(outcome, Outcome::Done(_)));
    for (id, outcome) in ids.into_iter().zip(outcomes) {
        benchmarks[id].state_check.get_or_init(|| match outcome {
            Outcome::Done(warm_up) if have_all_run => warm_up,
            _ => None,
        });
    }
    Ok(())
}

/// What one counting instrument finds for a benchmark.
trait Count: Send + Sized {
    /// Counts the benchmark that `session` has reached.
    fn take(benchmark: &Benchmark, session: &mut Session) -> Result<Self>;

    /// Whether this repeats the benchmark's first count. If it has had none, this becomes the
    /// first.
    fn agrees_with_first(&self, benchmark: &Benchmark) -> bool;

    fn has_been_taken(benchmark: &Benchmark) -> bool;
}

impl Count for Heap {
    fn take(benchmark: &Benchmark, session: &mut Session) -> Result<Self> {
        heap::count(
            session,
            benchmark.trial()?,
            benchmark.warm_up_if_stateless(),
        )
    }

    fn agrees_with_first(&self, benchmark: &Benchmark) -> bool {
        let first = benchmark.first_heap.get_or_init(|| self.clone());
        // The counts of several threads are not expected to repeat.
        self == first || self.has_threads
    }

    fn has_been_taken(benchmark: &Benchmark) -> bool {
        benchmark.first_heap.get().is_some()
    }
}

impl Count for InstructionCount {
    fn take(benchmark: &Benchmark, session: &mut Session) -> Result<Self> {
        Ok(InstructionProfile::take(session, benchmark)?.count())
    }

    fn agrees_with_first(&self, benchmark: &Benchmark) -> bool {
        let first = benchmark.first_instructions.get_or_init(|| self.clone());
        let change = self.total.abs_diff(first.total) as f64 / first.total as f64;
        change < SMALL_CHANGE && self.c_allocations == first.c_allocations
    }

    fn has_been_taken(benchmark: &Benchmark) -> bool {
        benchmark.first_instructions.get().is_some()
    }
}

/// Counts each of `cases`, and returns the outcomes in their order.
///
/// A repeat covers only some of a program's benchmarks. But a benchmark
/// may use what an earlier one would have left behind, such as a full cache. So if a repeat fails,
/// or differs from the first count, the counts are taken again with all those iterations run.
fn count<C: Count>(
    benchmarks: &Benchmarks,
    cases: &[&mut Case],
    mode: Mode,
    progress: StepProgress,
) -> Result<Vec<Outcome<C>>> {
    let ids: Vec<&CaseId> = cases.iter().map(|case| &case.id).collect();
    let outcomes = benchmarks.visit_with_progress(mode, &ids, progress, C::take)?;

    let mut must_count_again = false;
    for (&id, outcome) in ids.iter().zip(&outcomes) {
        let differs_from_first = match outcome {
            Outcome::Done(count) => !count.agrees_with_first(&benchmarks[id]),
            Outcome::Failed(_) => C::has_been_taken(&benchmarks[id]),
        };
        let visitor = benchmarks.visitor_of(id);
        if differs_from_first && !visitor.keeps_state() {
            visitor.start_keeping_state();
            must_count_again = true;
        }
    }
    if must_count_again {
        return benchmarks.visit_with_progress(mode, &ids, progress, C::take);
    }
    Ok(outcomes)
}
