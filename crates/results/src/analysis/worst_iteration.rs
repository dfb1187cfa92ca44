//! A script's iterations one by one.

use super::pauses::Pauses;
use super::{Estimate, median};
use crate::Case;

/// Nanoseconds for each iteration of a script played from a new start.
pub struct IterationProfile {
    /// Each iteration's median over the repeats. A spike that the script causes is in every repeat
    /// and stays; one from the operating system is not, and goes.
    pub iterations: Vec<f64>,
    pub median: f64,
    pub p99: f64,
    pub worst: f64,
    pub worst_at: usize,
    /// The least that the clock read, other than nothing. A time below it is known only to be so.
    pub step: f64,
}

impl IterationProfile {
    pub fn of(case: &Case) -> Option<Self> {
        let length = case
            .iteration_times
            .first()
            .filter(|_| case.dropped_share() == 0.0)?
            .len();
        let iterations: Vec<f64> = (0..length)
            .map(|iteration| median(&mut repeats(case, iteration)))
            .collect();
        let worst_at = (0..length).max_by(|&a, &b| iterations[a].total_cmp(&iterations[b]))?;
        let mut sorted = iterations.clone();
        let median = median(&mut sorted);
        // A reading of 0 is stored as 1.
        let readings = case
            .iteration_times
            .iter()
            .flatten()
            .filter(|&&nanos| nanos > 1);
        Some(Self {
            step: *readings.min()? as f64,
            median,
            p99: sorted[(length * 99).div_ceil(100) - 1],
            worst: iterations[worst_at],
            worst_at,
            iterations,
        })
    }

    /// The worst iteration, if the clock could see it.
    pub fn seen_worst(&self) -> Option<f64> {
        (self.worst >= self.step).then_some(self.worst)
    }

    /// `case`'s worst iteration, with its interval over the repeats.
    pub fn worst_of(case: &Case) -> Option<Estimate> {
        Estimate::of(Self::worst_repeats(case)?)
    }

    fn worst_repeats(case: &Case) -> Option<Vec<f64>> {
        let profile = Self::of(case)?;
        profile
            .seen_worst()
            .map(|_| repeats(case, profile.worst_at))
    }

    /// `case`'s worst iteration over `rival`'s, repeat by repeat.
    pub fn worst_ratio(case: &Case, rival: &Case) -> Option<Estimate> {
        let (own, other) = (Self::worst_repeats(case)?, Self::worst_repeats(rival)?);
        Estimate::of(
            own.iter()
                .zip(other)
                .map(|(own, other)| own / other)
                .collect(),
        )
    }
}

/// The worst of a case's iterations, with or without a collection.
pub fn worst_iteration(case: &Case) -> Option<Estimate> {
    let paused = Pauses::of(case).and_then(|it| Some(it.longest()?.plus(it.ordinary)));
    paused
        .into_iter()
        .chain(IterationProfile::worst_of(case))
        .max_by(|a, b| a.value.total_cmp(&b.value))
}

/// Whether the profiles of these rivals hold their worst iterations. They seldom meet a collection.
pub fn profiles_are_whole(rivals: &[&Case]) -> bool {
    rivals
        .iter()
        .all(|case| Pauses::of(case).is_none_or(|it| it.each.is_empty()))
}

fn repeats(case: &Case, iteration: usize) -> Vec<f64> {
    case.iteration_times
        .iter()
        .map(|repeat| repeat[iteration] as f64)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::timed;

    #[test]
    fn the_scripts_spikes_stay_and_the_systems_go() {
        let (mut case, mut rng) = (
            timed("pool/burst/queue/10", []),
            fastrand::Rng::with_seed(1),
        );
        let mut iteration = |iteration| match iteration {
            _ if rng.u8(..20) == 0 => 1_000_000,
            20 => 5000,
            140 | 141 => 900,
            _ => 100,
        };
        case.iteration_times = (0..9)
            .map(|_| (0..200).map(&mut iteration).collect())
            .collect();
        let profile = IterationProfile::of(&case).unwrap();
        assert_eq!(
            (profile.median, profile.p99, profile.worst, profile.worst_at),
            (100.0, 900.0, 5000.0, 20)
        );
    }
}
