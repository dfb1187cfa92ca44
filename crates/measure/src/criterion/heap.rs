//! Counts a criterion benchmark's allocations, bytes and peak heap in its steady state.
//!
//! Each iteration is counted by itself. Each figure is then that of the cheapest window, which is
//! a set number of iterations in a row. Work that recurs is in every window, whichever iteration it
//! starts on, and one-off growth is not.
//!
//! A [stateless](super::stateless) routine is counted over two iterations, which stand for all the others.

use std::collections::VecDeque;

use anyhow::Result;
use patternbench_probe::protocol::{Method, Request, Sample, Task};
use patternbench_results::{Bytes, Heap, Iterations};

use super::plan::{HeapPlan, IterationPlan};
use super::session::Session;
use super::stateless::WarmUp;
use super::trial::Trial;

/// Why [`count`] may give no peak.
pub const NO_PEAK: &str = "its `iter_custom` allocates outside its loop too";

/// Counts the benchmark that `session` has reached.
pub fn count(
    session: &mut Session,
    trial: &Trial,
    warm_up_if_stateless: Option<WarmUp>,
) -> Result<Heap> {
    let plan = trial.counting_plan;
    if trial.method == Method::Custom {
        return count_custom(session, plan);
    }
    let HeapPlan {
        warm_up,
        counted,
        window,
    } = plan.heap_plan();
    let mut count_each = |warm_up, samples| {
        let request = Request {
            task: Task::CountHeap,
            warm_up,
            iterations: 1,
            samples,
        };
        let reply = session.run(request, plan.duration_of(request))?;
        anyhow::Ok(reply.samples)
    };

    if let Some(WarmUp(short_warm_up)) = warm_up_if_stateless {
        let samples = count_each(short_warm_up, 2)?;
        // The warm-up was found with one set of hash keys, and may be longer with another.
        if let [first, second] = samples[..]
            && first == second
        {
            let whole_window = vec![first; window as usize];
            return Ok(steady_state(&whole_window, window as usize));
        }
    }
    let samples = count_each(warm_up, counted)?;
    Ok(steady_state(&samples, window as usize))
}

/// Each of `samples` is one iteration.
fn steady_state(samples: &[Sample], window: usize) -> Heap {
    let series = |figure: fn(&Sample) -> u64| samples.iter().map(figure).collect::<Vec<_>>();
    let allocations = series(|sample| sample.allocations);
    let bytes = series(|sample| sample.bytes);
    let peak_bytes = series(|sample| sample.peak_bytes);
    let allocations_of_other_threads = series(|sample| sample.other_allocations);
    Heap {
        iterations: Iterations(window as u64),
        allocations: Some(lowest_sum(&allocations, window)),
        bytes: Some(Bytes(lowest_sum(&bytes, window))),
        peak_bytes: Some(Bytes(lowest_maximum(&peak_bytes, window))),
        has_threads: lowest_sum(&allocations_of_other_threads, window) > 0,
        ..Heap::default()
    }
}

/// An `iter_custom` routine runs its own loop, so its iterations cannot be counted one by one. The
/// difference between two lengths of that loop leaves out whatever the routine does only once.
fn count_custom(session: &mut Session, plan: IterationPlan) -> Result<Heap> {
    let window = plan.heap_plan().window;
    let short = cheapest_loop(session, plan, window)?;
    let long = cheapest_loop(session, plan, 2 * window)?;
    let allocates_outside_its_loop = 2 * short.allocations > long.allocations;
    let peak_bytes = if allocates_outside_its_loop {
        None
    } else {
        Some(Bytes(short.peak_bytes))
    };
    Ok(Heap {
        iterations: Iterations(window),
        allocations: Some(long.allocations.saturating_sub(short.allocations)),
        bytes: Some(Bytes(long.bytes.saturating_sub(short.bytes))),
        peak_bytes,
        has_threads: long.other_allocations > 0,
        ..Heap::default()
    })
}

/// Counts an `iter_custom` loop of this length. If the plan has time for two, it takes the cheaper.
fn cheapest_loop(session: &mut Session, plan: IterationPlan, iterations: u64) -> Result<Sample> {
    let HeapPlan {
        counted, window, ..
    } = plan.heap_plan();
    let samples = if counted >= 4 * window { 2 } else { 1 };
    let request = Request {
        task: Task::CountHeap,
        warm_up: window,
        iterations,
        samples,
    };
    let reply = session.run(request, plan.duration_of(request))?;
    let cheapest = reply
        .samples
        .into_iter()
        .min_by_key(|sample| (sample.allocations, sample.bytes));
    Ok(cheapest.unwrap_or_default())
}

/// The lowest sum of `window` values in a row.
fn lowest_sum(values: &[u64], window: usize) -> u64 {
    let mut sum: u64 = values.iter().take(window).sum();
    let mut lowest = sum;
    for (leaving, entering) in values.iter().zip(values.iter().skip(window)) {
        sum = sum + entering - leaving;
        lowest = lowest.min(sum);
    }
    lowest
}

/// The lowest maximum of `window` values in a row.
fn lowest_maximum(values: &[u64], window: usize) -> u64 {
    // The indices in the window whose values are greater than every later one. Only these can
    // become the maximum of a window, and the first of them is the maximum of this one.
    let mut candidates = VecDeque::<usize>::new();
    let mut lowest = u64::MAX;
    for (index, &value) in values.iter().enumerate() {
        while candidates
            .back()
            .is_some_and(|&candidate| values[candidate] <= value)
        {
            candidates.pop_back();
        }
        candidates.push_back(index);
        let has_first_left_the_window = candidates[0] + window <= index;
        if has_first_left_the_window {
            candidates.pop_front();
        }
        let is_window_full = index + 1 >= window;
        if is_window_full {
            lowest = lowest.min(values[candidates[0]]);
        }
    }
    lowest
}

#[cfg(test)]
mod tests {
    use patternbench_results::Nanos;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const ITERATION_NANOS: [f64; 5] = [20.0, 1e4, 1e6, 16e6, 3e8];

    /// The count of a routine that allocates once in each iteration that `allocates_in` picks.
    fn heap_of(iteration_nanos: f64, allocates_in: impl Fn(u64) -> bool) -> Heap {
        let plan = IterationPlan::new(Nanos(iteration_nanos));
        let HeapPlan {
            warm_up,
            counted,
            window,
        } = plan.heap_plan();
        let mut samples = Vec::new();
        for iteration in warm_up..warm_up + counted {
            let allocations = u64::from(allocates_in(iteration));
            samples.push(Sample {
                allocations,
                ..Sample::default()
            });
        }
        steady_state(&samples, window as usize)
    }

    #[test]
    fn a_buffer_that_doubles_is_ignored_whatever_capacity_it_starts_with() {
        for nanos in ITERATION_NANOS {
            for capacity in 1..130 {
                let grows_in = |iteration: u64| {
                    iteration.is_multiple_of(capacity) && (iteration / capacity).is_power_of_two()
                };
                let heap = heap_of(nanos, grows_in);
                assert_eq!(heap.allocations, Some(0), "{nanos} ns, capacity {capacity}");
            }
        }
    }

    #[test]
    fn recurring_work_counts_the_same_whichever_iteration_it_starts_on() {
        for nanos in ITERATION_NANOS {
            for period in [7, 60, 63] {
                for phase in 0..period {
                    let heap = heap_of(nanos, |iteration| iteration % period == phase);
                    let expected = heap.iterations.0 / period;
                    assert_eq!(
                        heap.allocations,
                        Some(expected),
                        "{nanos} ns, every {period}"
                    );
                }
            }
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn the_lowest_sum_agrees_with_trying_every_window(
            values in prop::collection::vec(0..9_u64, 8..40),
            window in 1..8_usize,
        ) {
            let sums = values.windows(window).map(|run| run.iter().sum());
            prop_assert_eq!(Some(lowest_sum(&values, window)), sums.min());
        }

        #[test]
        fn the_lowest_maximum_agrees_with_trying_every_window(
            values in prop::collection::vec(0..9_u64, 8..40),
            window in 1..8_usize,
        ) {
            let maxima = values.windows(window).filter_map(|run| run.iter().copied().max());
            prop_assert_eq!(Some(lowest_maximum(&values, window)), maxima.min());
        }
    }
}
