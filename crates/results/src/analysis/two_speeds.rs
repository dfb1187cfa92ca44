//! Detects a case whose samples fall in two groups, so that no single time describes it.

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
    let first_slow = split_at_widest_gap(&samples)?;
    let gap = gap_before(first_slow, &samples);
    let (fast, slow) = samples.split_at_mut(first_slow);
    let are_two_groups = gap >= SMALLEST_GAP && width(fast) < gap && width(slow) < gap;
    are_two_groups.then(|| [median(fast), median(slow)])
}

/// The index after the widest gap that has enough samples on each side of it.
fn split_at_widest_gap(sorted: &[f64]) -> Option<usize> {
    let smallest_group = (sorted.len() / 5).max(2);
    let last_split = sorted.len().checked_sub(smallest_group)?;
    (smallest_group..=last_split)
        .max_by(|&a, &b| gap_before(a, sorted).total_cmp(&gap_before(b, sorted)))
}

/// The sample at `index` over the one before it.
fn gap_before(index: usize, sorted: &[f64]) -> f64 {
    sorted[index] / sorted[index - 1]
}

/// A group's slowest sample over its fastest, leaving out the slowest tenth.
fn width(sorted: &[f64]) -> f64 {
    sorted[sorted.len() * 9 / 10] / sorted[0]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::timed;

    fn speeds_of(rounds: [f64; 10]) -> Option<[f64; 2]> {
        two_speeds(&timed("pool/steady/queue/10", rounds))
    }

    #[test]
    fn two_tight_groups_are_two_speeds() {
        let rounds = [10.0, 72.0, 10.0, 11.0, 70.0, 10.0, 71.0, 10.0, 9.0, 71.0];
        assert_eq!(speeds_of(rounds), Some([10.0, 71.0]));
    }

    #[test]
    fn interruptions_are_not_a_second_speed() {
        let rounds = [10.0, 10.0, 10.0, 10.0, 10.0, 10.0, 25.0, 50.0, 90.0, 200.0];
        assert_eq!(speeds_of(rounds), None);
    }
}
