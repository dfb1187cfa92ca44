//! A median with an interval that assumes nothing about the shape of the noise.

/// The most that the chance may be that one look's interval misses.
const MISS_PER_LOOK: f64 = 0.025;

/// A value and its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// A count, which has no noise.
    pub fn exact(value: f64) -> Self {
        Self {
            value,
            low: value,
            high: value,
        }
    }

    /// The product, whose interval holds if both do.
    pub fn times(self, other: Self) -> Self {
        Self {
            value: self.value * other.value,
            low: self.low * other.low,
            high: self.high * other.high,
        }
    }

    pub fn plus(self, exact: f64) -> Self {
        Self {
            value: self.value + exact,
            low: self.low + exact,
            high: self.high + exact,
        }
    }

    /// The same interval around another value, widened if it must be to hold that.
    pub fn around(self, value: f64) -> Self {
        Self {
            value,
            ..self.holding(value)
        }
    }

    /// The same value, with its interval widened if it must be to hold `other`.
    pub fn holding(self, other: f64) -> Self {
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

    /// Whether it is above `bar`. `None` if its interval holds `bar`.
    pub fn exceeds(self, bar: f64) -> Option<bool> {
        ((self.low > bar) == (self.high > bar)).then_some(self.low > bar)
    }

    /// The median of independent `values`, between two of their order statistics. Fewer than
    /// seven values cannot give an interval.
    pub fn of(mut values: Vec<f64>) -> Option<Self> {
        let skipped = skipped_at_each_end(values.len())?;
        let value = median(&mut values);
        Some(Self {
            value,
            low: values[skipped],
            high: values[values.len() - 1 - skipped],
        })
    }

    /// As [`of`](Self::of), but with too few values it spans them all.
    pub fn or_range(mut values: Vec<f64>) -> Option<Self> {
        values.sort_by(f64::total_cmp);
        let (&low, &high) = values.first().zip(values.last())?;
        let value = median(&mut values);
        Some(Self::of(values).unwrap_or(Self { value, low, high }))
    }
}

/// Sorts `values`, which must not be empty, and returns their median.
pub fn median(values: &mut [f64]) -> f64 {
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}

/// Each value falls below the true median with a chance of one half, so the number that do is
/// binomial. This is the most values that can be skipped while both tails stay unlikely enough.
fn skipped_at_each_end(count: usize) -> Option<usize> {
    let (mut log_term, mut tail) = (count as f64 * 0.5_f64.ln(), 0.0);
    (0..count / 2)
        .take_while(|&below| {
            tail += log_term.exp();
            log_term += ((count - below) as f64 / (below + 1) as f64).ln();
            2.0 * tail <= MISS_PER_LOOK
        })
        .last()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of_first(count: u32) -> Option<(f64, f64, f64)> {
        Estimate::of((1..=count).rev().map(f64::from).collect()).map(|e| (e.low, e.value, e.high))
    }

    #[test]
    fn intervals_match_the_binomial_table() {
        assert_eq!(of_first(0), None);
        assert_eq!(of_first(6), None);
        assert_eq!(of_first(7), Some((1.0, 4.0, 7.0)));
        assert_eq!(of_first(10), Some((2.0, 5.5, 9.0)));
        assert_eq!(of_first(20), Some((5.0, 10.5, 16.0)));
        assert_eq!(of_first(100), Some((39.0, 50.5, 62.0)));
    }

    #[test]
    fn all_the_looks_together_miss_the_median_less_than_5_times_in_100() {
        // The chance of each number of values below the median, on the paths that have not missed.
        let mut chances = vec![1.0];
        for rounds in crate::analysis::LOOKS {
            for _ in 0..rounds {
                let shifted = [&[0.0], &chances[..], &[0.0]].concat();
                chances = shifted
                    .windows(2)
                    .map(|pair| (pair[0] + pair[1]) / 2.0)
                    .collect();
            }
            let count = chances.len() - 1;
            let skipped = skipped_at_each_end(count).unwrap();
            chances[..=skipped].fill(0.0);
            chances[count - skipped..].fill(0.0);
        }
        let held: f64 = chances.iter().sum();
        assert!((0.95..0.96).contains(&held), "{held}");
    }
}
