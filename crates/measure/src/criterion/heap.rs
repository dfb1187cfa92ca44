//! Counts a benchmark's allocations, bytes and peak heap in its steady state.
//!
//! Each iteration is counted by itself. Each figure is then that of the cheapest window of
//! iterations in a row. Work that recurs is in every window, whichever iteration it starts on, and
//! one-off growth is not.

use std::collections::VecDeque;

use anyhow::Result;
use patternbench_probe::protocol::{Method, Request, Sample, Task};
use patternbench_results::{Bytes, Heap, Iterations};

use super::plan::{HeapPlan, Plan};
use super::session::Session;
use super::trial::Trial;

/// Why [`count`] may give no peak.
pub const NO_PEAK: &str = "its `iter_custom` allocates outside its loop too";

pub fn count(session: &mut Session, trial: &Trial) -> Result<Heap> {
    if trial.method == Method::Custom {
        return count_custom(session, trial.counting);
    }
    let HeapPlan {
        warm_up,
        counted,
        window,
    } = trial.counting.heap();
    let request = Request {
        task: Task::CountHeap,
        warm_up,
        iterations: 1,
        samples: counted,
    };
    let samples = session
        .run(request, trial.counting.duration_of(request))?
        .samples;
    Ok(steady_state(&samples, window as usize))
}

fn steady_state(iterations: &[Sample], window: usize) -> Heap {
    let each = |figure: fn(&Sample) -> u64| iterations.iter().map(figure).collect::<Vec<_>>();
    Heap {
        iterations: Iterations(window as u64),
        allocations: Some(lowest_sum(&each(|it| it.allocations), window)),
        bytes: Some(Bytes(lowest_sum(&each(|it| it.bytes), window))),
        peak_bytes: Some(Bytes(lowest_maximum(&each(|it| it.peak_bytes), window))),
        has_threads: lowest_sum(&each(|it| it.other_allocations), window) > 0,
        ..Heap::default()
    }
}

/// `iter_custom` has the loop in its own hands. The difference between two lengths of that loop
/// leaves out whatever it does once.
fn count_custom(session: &mut Session, plan: Plan) -> Result<Heap> {
    let HeapPlan {
        counted, window, ..
    } = plan.heap();
    let mut cheapest = |iterations| -> Result<Sample> {
        let samples = if counted >= 4 * window { 2 } else { 1 };
        let request = Request {
            task: Task::CountHeap,
            warm_up: window,
            iterations,
            samples,
        };
        let samples = session.run(request, plan.duration_of(request))?.samples;
        Ok(samples
            .into_iter()
            .min_by_key(|it| (it.allocations, it.bytes))
            .unwrap_or_default())
    };
    let short = cheapest(window)?;
    let long = cheapest(2 * window)?;
    let allocates_once = 2 * short.allocations > long.allocations;
    Ok(Heap {
        iterations: Iterations(window),
        allocations: Some(long.allocations.saturating_sub(short.allocations)),
        bytes: Some(Bytes(long.bytes.saturating_sub(short.bytes))),
        peak_bytes: (!allocates_once).then_some(Bytes(short.peak_bytes)),
        has_threads: long.other_allocations > 0,
        ..Heap::default()
    })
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
    // The places in the window whose values no later one reaches, so the maximum comes first.
    let mut leaders = VecDeque::<usize>::new();
    let mut lowest = u64::MAX;
    for (place, &value) in values.iter().enumerate() {
        while leaders
            .back()
            .is_some_and(|&leader| values[leader] <= value)
        {
            leaders.pop_back();
        }
        leaders.push_back(place);
        if leaders[0] + window <= place {
            leaders.pop_front();
        }
        if place + 1 >= window {
            lowest = lowest.min(values[leaders[0]]);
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

    /// The allocations per window of a routine that allocates in the iterations that `allocates` picks.
    fn counted(iteration_nanos: f64, allocates: impl Fn(u64) -> bool) -> (u64, u64) {
        let HeapPlan {
            warm_up,
            counted,
            window,
        } = Plan(Nanos(iteration_nanos)).heap();
        let sample = |at| Sample {
            allocations: allocates(at).into(),
            ..Sample::default()
        };
        let samples: Vec<Sample> = (warm_up..warm_up + counted).map(sample).collect();
        (
            steady_state(&samples, window as usize).allocations.unwrap(),
            window,
        )
    }

    const SPEEDS: [f64; 5] = [20.0, 1e4, 1e6, 16e6, 3e8];

    #[test]
    fn a_buffer_that_doubles_is_ignored_whatever_capacity_it_starts_with() {
        for nanos in SPEEDS {
            for capacity in 1..130 {
                let grows =
                    |at: u64| at.is_multiple_of(capacity) && (at / capacity).is_power_of_two();
                assert_eq!(
                    counted(nanos, grows).0,
                    0,
                    "{nanos} ns, capacity {capacity}"
                );
            }
        }
    }

    #[test]
    fn recurring_work_counts_the_same_whichever_iteration_it_starts_on() {
        for nanos in SPEEDS {
            for period in [7, 60, 63] {
                for phase in 0..period {
                    let (count, window) = counted(nanos, |at| at % period == phase);
                    assert!(count == window / period, "{nanos} ns, every {period}");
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
        fn sliding_agrees_with_trying_every_window(
            values in prop::collection::vec(0..9_u64, 8..40),
            window in 1..8_usize,
        ) {
            let windows = || values.windows(window).map(|it| it.iter().copied());
            prop_assert_eq!(Some(lowest_sum(&values, window)), windows().map(|it| it.sum()).min());
            prop_assert_eq!(Some(lowest_maximum(&values, window)), windows().flat_map(|it| it.max()).min());
        }
    }
}
