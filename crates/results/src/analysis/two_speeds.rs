//! Finds a case whose samples fall in two groups, so that no one time describes it.

use super::median;
use super::samples::times_per_iteration;
use crate::Case;

/// The slow group's fastest sample takes at least this many times as long as the other's slowest.
const SMALLEST_GAP: f64 = 2.0;

/// The median nanoseconds per iteration of the fast group and of the slow one, if there are two.
///
/// Each group has a fifth of the samples or more, and is narrower than the gap between them.
/// Samples that were only interrupted are spread too widely for that.
pub fn two_speeds(case: &Case) -> Option<[f64; 2]> {
    let mut samples: Vec<f64> = case.rounds.iter().flat_map(times_per_iteration).collect();
    samples.sort_by(f64::total_cmp);
    let fewest = (samples.len() / 5).max(2);
    let gap_at = |&split: &usize| samples[split] / samples[split - 1];
    let splits = fewest..=samples.len().checked_sub(fewest)?;
    let split = splits.max_by(|a, b| gap_at(a).total_cmp(&gap_at(b)))?;
    let gap = gap_at(&split);
    let (fast, slow) = samples.split_at_mut(split);
    let is_narrow = |group: &[f64]| group[group.len() * 9 / 10] / group[0] < gap;
    (gap >= SMALLEST_GAP && is_narrow(fast) && is_narrow(slow))
        .then(|| [median(fast), median(slow)])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::timed;

    fn of_rounds(rounds: [f64; 10]) -> Option<[f64; 2]> {
        two_speeds(&timed("pool/steady/queue/10", rounds))
    }

    #[test]
    fn two_tight_groups_are_two_speeds() {
        let rounds = [10.0, 72.0, 10.0, 11.0, 70.0, 10.0, 71.0, 10.0, 9.0, 71.0];
        assert_eq!(of_rounds(rounds), Some([10.0, 71.0]));
    }

    #[test]
    fn interruptions_are_not_a_second_speed() {
        assert_eq!(
            of_rounds([10.0, 10.0, 10.0, 10.0, 10.0, 10.0, 25.0, 50.0, 90.0, 200.0]),
            None
        );
    }
}
