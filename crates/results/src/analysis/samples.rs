//! The times per iteration in one round's samples.

use super::median;
use crate::Timing;

/// Short samples are used only if they come within this factor of a whole cycle of the collector.
const MOST_DISAGREEMENT: f64 = 1.1;

/// Each sample's nanoseconds per iteration.
pub fn times_per_iteration(timing: &Timing) -> Vec<f64> {
    from_short_samples(timing).unwrap_or_else(|| {
        timing
            .nanos
            .iter()
            .map(|&nanos| timing.iterations.average(nanos))
            .collect()
    })
}

/// The samples between collections, each with the collector's share that the long sample found.
///
/// Code that allocates heavily can run at other speeds as the heap fills, and the short samples
/// see only the start of that. So there are none if they disagree with a long sample that ran
/// from one collection to another.
fn from_short_samples(timing: &Timing) -> Option<Vec<f64>> {
    let short = timing.between_collections.as_ref()?;
    let whole = timing.nanos[0];
    let with_pauses = whole as f64 / (whole - timing.paused()).max(1) as f64;
    let mut times: Vec<f64> = short
        .nanos
        .iter()
        .map(|&nanos| short.iterations.average(nanos) * with_pauses)
        .collect();
    let over_the_total = median(&mut times) / timing.iterations.average(whole);
    let agrees = (1.0 / MOST_DISAGREEMENT..=MOST_DISAGREEMENT).contains(&over_the_total);
    (agrees || timing.paused() == 0).then_some(times)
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
        assert_eq!(
            times_per_iteration(&with_short_samples(vec![152, 168])),
            [95.0, 105.0]
        );
    }

    #[test]
    fn short_samples_that_disagree_with_a_whole_cycle_of_the_collector_are_not_used() {
        assert_eq!(
            times_per_iteration(&with_short_samples(vec![100, 104])),
            [100.0]
        );
        assert_eq!(
            times_per_iteration(&with_short_samples(vec![220, 224])),
            [100.0]
        );
    }
}
