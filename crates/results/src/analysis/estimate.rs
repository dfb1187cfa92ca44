//! A median with an interval that assumes nothing about the shape of the noise.

use serde::{Deserialize, Serialize};

/// The highest chance that an interval may have of missing the true median.
///
/// It is half of 5% because a run looks at its results up to four times. Those looks share their
/// rounds, so the chance of a miss at any of them stays under 5%. A test below works that out.
const MISS_PER_LOOK: f64 = 0.025;

/// Student's t for a 95% interval, for 1, 2, 3 and so on degrees of freedom. For more than are
/// listed, the last errs on the wide side.
const STUDENTS_T: [f64; 10] = [12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26, 2.23];

/// With normal noise, a median's standard error is up to this many times the mean's.
const MEDIAN_OVER_MEAN_ERROR: f64 = 1.25;

/// A value and an interval. That has at least 95% confidence, unless the function that makes it says
/// otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The best estimate.
    pub value: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// The upper end of the interval.
    pub high: f64,
}

impl Estimate {
    /// The median of independent `values`. Its interval runs between two of the values, which are
    /// equally far from each end in sorted order. Fewer than seven values cannot give an interval.
    pub fn of(mut values: Vec<f64>) -> Option<Self> {
        let skipped = skipped_at_each_end(values.len())?;
        Some(Self::skipping(skipped, &mut values))
    }

    /// As [`of`](Self::of), but with too few values the interval spans them all.
    pub fn median_or_range(mut values: Vec<f64>) -> Option<Self> {
        if values.is_empty() {
            return None;
        }
        let skipped = skipped_at_each_end(values.len()).unwrap_or(0);
        Some(Self::skipping(skipped, &mut values))
    }

    /// As [`of`](Self::of), but with too few values the interval assumes that the noise is normal.
    /// A single value has an interval of no width.
    pub fn median_of_any_count(mut values: Vec<f64>) -> Option<Self> {
        let count = values.len();
        if let Some(skipped) = skipped_at_each_end(count) {
            return Some(Self::skipping(skipped, &mut values));
        }
        if count <= 1 {
            return values.first().copied().map(Self::exact);
        }
        let mean = mean(&values);
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        let deviation = (squares / (count - 1) as f64).sqrt();
        Some(Self::of_statistics(median(&mut values), deviation, count))
    }

    /// A `median` of `count` values with this standard deviation, if their noise is normal.
    pub fn of_statistics(median: f64, standard_deviation: f64, count: usize) -> Self {
        if count <= 1 {
            return Self::exact(median);
        }
        let t = STUDENTS_T[(count - 2).min(STUDENTS_T.len() - 1)];
        let margin = t * MEDIAN_OVER_MEAN_ERROR * standard_deviation / (count as f64).sqrt();
        let low = median - margin;
        Self {
            value: median,
            low: if median >= 0.0 { low.max(0.0) } else { low },
            high: median + margin,
        }
    }

    /// The median of `values`, with an interval that leaves out so many of them at each end.
    fn skipping(skipped: usize, values: &mut [f64]) -> Self {
        // This also sorts the values.
        let value = median(values);
        Self {
            value,
            low: values[skipped],
            high: values[values.len() - 1 - skipped],
        }
    }

    /// A value that has no noise, such as a count.
    pub fn exact(value: f64) -> Self {
        Self {
            value,
            low: value,
            high: value,
        }
    }

    /// The product, whose interval holds if both do.
    pub fn multiplied_by(self, other: Self) -> Self {
        Self {
            value: self.value * other.value,
            low: self.low * other.low,
            high: self.high * other.high,
        }
    }

    /// The sum with a value that has no noise.
    pub fn plus(self, exact: f64) -> Self {
        Self {
            value: self.value + exact,
            low: self.low + exact,
            high: self.high + exact,
        }
    }

    /// Replaces the value. The interval stays, and is widened if the new value lies outside it.
    pub fn with_value(self, value: f64) -> Self {
        Self {
            value,
            ..self.widened_to_include(value)
        }
    }

    /// The same value, with its interval widened if it must be to hold `other`.
    pub fn widened_to_include(self, other: f64) -> Self {
        Self {
            value: self.value,
            low: self.low.min(other),
            high: self.high.max(other),
        }
    }

    /// The same value, with each end of its interval moved out by `factor`.
    pub fn widened(self, factor: f64) -> Self {
        Self {
            value: self.value,
            low: self.low / factor,
            high: self.high * factor,
        }
    }

    /// The ratio the other way round.
    pub fn inverse(self) -> Self {
        Self {
            value: 1.0 / self.value,
            low: 1.0 / self.high,
            high: 1.0 / self.low,
        }
    }

    /// Whether it is above `bar`, or `None` if its interval holds `bar`.
    pub fn exceeds(self, bar: f64) -> Option<bool> {
        let low_is_above = self.low > bar;
        let high_is_above = self.high > bar;
        (low_is_above == high_is_above).then_some(low_is_above)
    }
}

/// Sorts `values`, which must not be empty, and returns their median.
pub fn median(values: &mut [f64]) -> f64 {
    values.sort_by(f64::total_cmp);
    let lower_middle = values[(values.len() - 1) / 2];
    let upper_middle = values[values.len() / 2];
    (lower_middle + upper_middle) / 2.0
}

pub(super) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// How many of `count` sorted values an interval can leave out at each end. It is `None` if even
/// their whole range would miss the true median too often.
///
/// Each value falls below the true median with a chance of one half, so the number that do is
/// binomial. The interval misses if no more than the skipped values fall below, or above.
fn skipped_at_each_end(count: usize) -> Option<usize> {
    // The chance that exactly `below` values fall below. Its logarithm cannot underflow.
    let mut log_chance = count as f64 * 0.5_f64.ln();
    let mut miss_at_one_end = 0.0;
    let mut skipped = None;
    for below in 0..count / 2 {
        miss_at_one_end += log_chance.exp();
        if 2.0 * miss_at_one_end > MISS_PER_LOOK {
            break;
        }
        skipped = Some(below);
        log_chance += ((count - below) as f64 / (below + 1) as f64).ln();
    }
    skipped
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::{ROUNDS_PER_STAGE_OF_A_GAME_RUN, ROUNDS_PER_STAGE_OF_A_GATE};

    /// The low end, the value and the high end for the numbers from 1 to `count`.
    fn estimate_of_first(count: u32) -> Option<[f64; 3]> {
        let values = (1..=count).rev().map(f64::from).collect();
        let Estimate { low, value, high } = Estimate::of(values)?;
        Some([low, value, high])
    }

    /// The chance of each number of values below the median, after one more value is drawn.
    fn after_another_value(chances: &[f64]) -> Vec<f64> {
        let padded = [&[0.0], chances, &[0.0]].concat();
        padded
            .windows(2)
            .map(|pair| (pair[0] + pair[1]) / 2.0)
            .collect()
    }

    #[test]
    fn fewer_than_seven_values_give_no_interval() {
        assert_eq!(estimate_of_first(0), None);
        assert_eq!(estimate_of_first(6), None);
    }

    #[test]
    fn the_interval_of_a_few_values_holds_the_true_median_95_times_in_100() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut nearly_normal = || 94.0 + (0..12).map(|_| rng.f64()).sum::<f64>();
        for count in 2..=8 {
            let mut holds = 0;
            for _ in 0..2000 {
                let values = (0..count).map(|_| nearly_normal()).collect();
                let estimate = Estimate::median_of_any_count(values).unwrap();
                holds += usize::from(estimate.exceeds(100.0).is_none());
            }
            assert!((1900..2000).contains(&holds), "{count} values: {holds}");
        }
    }

    #[test]
    fn intervals_match_the_binomial_table() {
        assert_eq!(estimate_of_first(7), Some([1.0, 4.0, 7.0]));
        assert_eq!(estimate_of_first(10), Some([2.0, 5.5, 9.0]));
        assert_eq!(estimate_of_first(20), Some([5.0, 10.5, 16.0]));
        assert_eq!(estimate_of_first(100), Some([39.0, 50.5, 62.0]));
    }

    fn chance_that_no_look_misses(rounds_per_stage: [u64; 4]) -> f64 {
        // The chance of each number of values below the median, with no miss at any look so far.
        let mut chances = vec![1.0];
        for rounds in rounds_per_stage {
            for _ in 0..rounds {
                chances = after_another_value(&chances);
            }
            let count = chances.len() - 1;
            let skipped = skipped_at_each_end(count).unwrap();
            chances[..=skipped].fill(0.0);
            chances[count - skipped..].fill(0.0);
        }
        chances.iter().sum()
    }

    #[test]
    fn all_the_looks_together_miss_the_median_less_than_5_times_in_100() {
        for stages in [ROUNDS_PER_STAGE_OF_A_GAME_RUN, ROUNDS_PER_STAGE_OF_A_GATE] {
            let never_missed = chance_that_no_look_misses(stages);
            assert!(
                (0.95..0.96).contains(&never_missed),
                "{stages:?}: {never_missed}"
            );
        }
    }
}
