//! Chooses the samples of a benchmark's first run, which finds how long an iteration takes.

use crate::protocol::{Method, Sample};

/// A sample this long is timed well enough to plan by.
const LONG_ENOUGH_NANOS: u64 = 2_000_000;
/// A little longer than that, so that a sample seldom falls short.
const AIMED_AT_NANOS: f64 = 1.1 * LONG_ENOUGH_NANOS as f64;
/// A short sample says little about a long one, so each is at most this many times the one before.
const MOST_GROWTH: f64 = 8.0;
/// This ends the trial of a routine that does nothing, whose samples never get long enough.
const MOST_ITERATIONS: u64 = 1 << 30;

/// The iterations of the next sample, if `samples` do not yet say enough.
pub fn next_iterations(method: Method, samples: &[Sample]) -> Option<u64> {
    // The first iteration is cold, so one more is taken alone.
    let [.., before, last] = samples else {
        return Some(1);
    };
    let is_enough = match method {
        // Two in a row, since one may have been interrupted.
        Method::Plain | Method::Batched => {
            before.elapsed_nanos.min(last.elapsed_nanos) >= LONG_ENOUGH_NANOS
        }
        Method::Custom => outweighs_its_setup(&samples[1], last),
    };
    if is_enough || last.iterations >= MOST_ITERATIONS {
        return None;
    }
    let least_growth = match method {
        Method::Plain | Method::Batched => 1.0,
        Method::Custom => 2.0,
    };
    let last_nanos = last.nanos.max(last.elapsed_nanos);
    let growth = (AIMED_AT_NANOS / last_nanos as f64).clamp(least_growth, MOST_GROWTH);
    Some((last.iterations as f64 * growth).ceil() as u64)
}

/// An `iter_custom` routine may set up anew for each sample, and leave that out of its time. Its
/// samples grow until that setup is a small part, or until it is clear that it never will be.
fn outweighs_its_setup(single: &Sample, last: &Sample) -> bool {
    const LONGEST_NANOS: u64 = 2_000_000_000;
    let is_nearly_all_timed = last.nanos >= last.elapsed_nanos / 20 * 19;
    let give_up_nanos = (32 * single.elapsed_nanos).clamp(10 * LONG_ENOUGH_NANOS, LONGEST_NANOS);
    let is_long = last.elapsed_nanos >= LONG_ENOUGH_NANOS;
    (is_long && is_nearly_all_timed) || last.elapsed_nanos >= give_up_nanos
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The trial of a routine that takes `nanos_of(sample number, iterations)`, after `setup`.
    fn trial(method: Method, setup: u64, nanos_of: impl Fn(usize, u64) -> u64) -> Vec<Sample> {
        let mut samples = Vec::new();
        while let Some(iterations) = next_iterations(method, &samples) {
            let nanos = nanos_of(samples.len(), iterations);
            let elapsed_nanos = nanos + setup;
            samples.push(Sample {
                iterations,
                nanos,
                elapsed_nanos,
                ..Sample::default()
            });
        }
        samples
    }

    #[test]
    fn a_slow_routine_runs_twice() {
        assert_eq!(
            trial(Method::Plain, 0, |_, iterations| iterations * 400_000_000).len(),
            2
        );
    }

    #[test]
    fn a_cold_start_or_one_interruption_does_not_end_the_trial() {
        for slow_sample in [0, 1, 3] {
            let delay = |sample| if sample == slow_sample { 50_000_000 } else { 0 };
            let samples = trial(Method::Plain, 0, |sample, count| count * 10 + delay(sample));
            assert!(samples.last().unwrap().iterations >= 200_000);
        }
    }

    #[test]
    fn a_custom_routine_outgrows_the_setup_of_each_sample() {
        let last = *trial(Method::Custom, 5_000_000, |_, count| count * 100)
            .last()
            .unwrap();
        assert!(last.nanos as f64 > 0.95 * last.elapsed_nanos as f64);
    }
}
