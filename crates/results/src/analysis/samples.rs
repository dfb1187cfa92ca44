//! Turns the samples of one round into times per iteration.
//!
//! In Rust that is a division. A runtime with a garbage collector has one long sample that holds
//! the collector's pauses, and may have short samples with no pause. The two are combined here.

use super::estimate::{mean, median};
use crate::Timing;

/// Short samples are used only if their time per iteration is within this factor of that of the long
/// sample, which runs from one collection to the next.
const MOST_DISAGREEMENT: f64 = 1.1;

/// Each sample's nanoseconds per iteration.
pub fn times_per_iteration(timing: &Timing) -> Vec<f64> {
    if let Some(times) = from_short_samples(timing) {
        return times;
    }
    timing
        .nanos
        .iter()
        .map(|&nanos| timing.iterations.average(nanos))
        .collect()
}

/// The samples between collections, each with the collector's share that the long sample found.
///
/// Code that allocates heavily can run at other speeds as the heap fills, and the short samples
/// see only the start of that. So they are not used if they disagree with a long sample that ran
/// from one collection to another.
fn from_short_samples(timing: &Timing) -> Option<Vec<f64>> {
    let short = timing.between_collections.as_ref()?;
    let long_sample = timing.nanos[0];
    let outside_pauses = (long_sample - timing.paused_nanos()).max(1);
    let slowdown_by_pauses = long_sample as f64 / outside_pauses as f64;
    let mut times: Vec<f64> = short
        .nanos
        .iter()
        .map(|&nanos| short.iterations.average(nanos) * slowdown_by_pauses)
        .collect();

    let agrees_with_the_long_sample = |time: f64| {
        let short_over_long = time / timing.iterations.average(long_sample);
        (1.0 / MOST_DISAGREEMENT..=MOST_DISAGREEMENT).contains(&short_over_long)
    };
    // A round's time may be taken from either of these.
    let mean = mean(&times);
    let agrees = [median(&mut times), mean]
        .into_iter()
        .all(agrees_with_the_long_sample);
    let has_no_collection = timing.paused_nanos() == 0;
    (agrees || has_no_collection).then_some(times)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Iterations, Pause, Round, Samples};

    /// The long sample takes 100 ns an iteration, a fifth of which is one pause.
    fn with_short_samples(nanos: Vec<u64>) -> Timing {
        Timing {
            round: Round(0),
            iterations: Iterations(10),
            nanos: vec![1000],
            pauses: Some(vec![Pause {
                iteration: 9,
                nanos: 200,
            }]),
            between_collections: Some(Samples {
                iterations: Iterations(2),
                nanos,
            }),
            is_disturbed: false,
        }
    }

    #[test]
    fn a_short_sample_gets_the_collectors_share() {
        let timing = with_short_samples(vec![152, 168]);
        assert_eq!(times_per_iteration(&timing), [95.0, 105.0]);
    }

    #[test]
    fn short_samples_much_faster_than_a_whole_cycle_of_the_collector_are_not_used() {
        let timing = with_short_samples(vec![100, 104]);
        assert_eq!(times_per_iteration(&timing), [100.0]);
    }

    #[test]
    fn short_samples_whose_mean_alone_is_much_slower_are_not_used() {
        let timing = with_short_samples(vec![160, 160, 260]);
        assert_eq!(times_per_iteration(&timing), [100.0]);
    }

    #[test]
    fn short_samples_much_slower_than_a_whole_cycle_of_the_collector_are_not_used() {
        let timing = with_short_samples(vec![220, 224]);
        assert_eq!(times_per_iteration(&timing), [100.0]);
    }
}
