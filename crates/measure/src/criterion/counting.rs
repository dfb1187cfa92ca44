//! Counts the allocations or the instructions of many criterion benchmarks, and stores the counts
//! in their cases.

use anyhow::Result;
use patternbench_results::{Case, CaseId, Heap, InstructionCount, Instrument, MissingKind};

use super::benchmarks::{Benchmark, Benchmarks, StepProgress};
use super::fault::Outcome;
use super::instructions::InstructionProfile;
use super::program::{Layout, Mode};
use super::session::Session;
use super::{heap, kept_readings, stateless};
use crate::{Progress, Reading, Step, callgrind};

/// A share of an instruction count that is too small to hide a regression.
const SMALL_CHANGE: f64 = 0.005;

pub fn count_heaps(
    benchmarks: &Benchmarks,
    cases: &mut [&mut Case],
    reading: Reading,
    progress: Progress,
) -> Result<()> {
    let mode = Mode::HeapCount {
        layout: Layout::of_reading(reading),
    };
    let progress = StepProgress {
        step: Step::CountHeaps,
        progress,
    };
    let outcomes = count::<Heap>(benchmarks, &ids_of(cases), mode, progress)?;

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
    benchmarks: &Benchmarks,
    cases: &mut [&mut Case],
    reading: Reading,
    progress: Progress,
) -> Result<()> {
    if reading == Reading::FIRST {
        check_for_state(benchmarks, &ids_of(cases))?;
        return count_under_callgrind(benchmarks, cases, reading, progress);
    }
    let occasion = kept_readings::Occasion::new(&ids_of(cases), reading)?;
    let mut to_count = Vec::new();
    for case in cases {
        case.instructions = kept_readings::find(benchmarks, &case.id, occasion)?;
        if case.instructions.is_none() {
            to_count.push(&mut **case);
        }
    }
    count_under_callgrind(benchmarks, &mut to_count, reading, progress)?;
    kept_readings::keep(benchmarks, &to_count, occasion)
}

fn count_under_callgrind(
    benchmarks: &Benchmarks,
    cases: &mut [&mut Case],
    reading: Reading,
    progress: Progress,
) -> Result<()> {
    let mode = Mode::Callgrind {
        layout: Layout::of_reading(reading),
        with_addresses: false,
    };
    let progress = StepProgress {
        step: Step::CountInstructions,
        progress,
    };
    let outcomes = count::<InstructionCount>(benchmarks, &ids_of(cases), mode, progress)?;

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

pub fn ids_of<'a>(cases: &'a [&mut Case]) -> Vec<&'a CaseId> {
    cases.iter().map(|case| &case.id).collect()
}

/// Finds which of these benchmarks change their process's memory.
fn check_for_state(benchmarks: &Benchmarks, ids: &[&CaseId]) -> Result<()> {
    let outcomes = benchmarks.visit(Mode::StateCheck, ids, |benchmark, session| {
        stateless::find_warm_up(session, benchmark.trial()?)
    })?;
    for group in benchmarks.group_by_program(ids) {
        for member in group.members {
            match outcomes[member.index] {
                Outcome::Done(Some(warm_up)) => {
                    member.benchmark.warm_up.get_or_init(|| warm_up);
                }
                Outcome::Done(None) => {}
                // The program's later benchmarks were checked without what the earlier ones had left.
                // The count that follows reports the failure.
                Outcome::Failed(_) => break,
            }
        }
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

/// Counts each of these benchmarks, and returns the outcomes in their order.
///
/// A repeat takes two shortcuts. It covers only some of a program's benchmarks, although one may use
/// what an earlier one would have left behind, such as a full cache. And it may run beside another
/// process of the same program, although both may write to one file. So if a repeat fails, or differs
/// from the first count, the counts are taken again without those shortcuts.
fn count<C: Count>(
    benchmarks: &Benchmarks,
    ids: &[&CaseId],
    mode: Mode,
    progress: StepProgress,
) -> Result<Vec<Outcome<C>>> {
    // This is asked first, since another reading may end the shortcuts meanwhile.
    let took_shortcuts: Vec<bool> = ids
        .iter()
        .map(|id| !benchmarks.visitor_of(id).keeps_state())
        .collect();
    let outcomes = benchmarks.visit_with_progress(mode, ids, progress, C::take)?;

    let mut must_count_again = false;
    for (index, &id) in ids.iter().enumerate() {
        let differs_from_first = match &outcomes[index] {
            Outcome::Done(count) => !count.agrees_with_first(&benchmarks[id]),
            Outcome::Failed(_) => C::has_been_taken(&benchmarks[id]),
        };
        if differs_from_first && took_shortcuts[index] {
            benchmarks.visitor_of(id).start_keeping_state();
            must_count_again = true;
        }
    }
    if must_count_again {
        return benchmarks.visit_with_progress(mode, ids, progress, C::take);
    }
    Ok(outcomes)
}
