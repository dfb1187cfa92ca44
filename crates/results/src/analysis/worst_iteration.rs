//! Finds a case's slowest iteration, which an average would hide.
//!
//! Some workloads are repeated several times from a new start, with each iteration timed by itself.

use super::{Estimate, Pauses, median};
use crate::Case;

/// The nanoseconds of each iteration of a workload's script, played from a new start.
pub struct IterationProfile {
    /// Each iteration's median over the repeats. A spike that the script causes is in every repeat,
    /// so it stays. One that the operating system causes is not, so it goes.
    pub iterations: Vec<f64>,
    /// The median of `iterations`.
    pub median: f64,
    /// The 99th percentile of `iterations`.
    pub p99: f64,
    /// The highest of `iterations`.
    pub worst: f64,
    /// The index of the worst iteration.
    pub worst_at: usize,
    /// The clock's step: its smallest reading other than zero. Of a shorter time, all that is known
    /// is that it is shorter.
    pub step: f64,
}

impl IterationProfile {
    /// The profile of `case`. There is none if its iterations were not timed one by one, if it
    /// dropped some of the work, or if the clock always read zero.
    pub fn of(case: &Case) -> Option<Self> {
        if case.dropped_share() != 0.0 {
            return None;
        }
        let length = case.iteration_times.first()?.len();
        let iterations: Vec<f64> = (0..length)
            .map(|iteration| median(&mut time_in_each_repeat(case, iteration)))
            .collect();
        let worst_at = (0..length).max_by(|&a, &b| iterations[a].total_cmp(&iterations[b]))?;
        let mut sorted = iterations.clone();
        // This also sorts them.
        let median = median(&mut sorted);
        Some(Self {
            step: clock_step(case)?,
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
        Estimate::of(worst_in_each_repeat(case)?)
    }

    /// `case`'s worst iteration over `rival`'s, repeat by repeat.
    pub fn worst_ratio(case: &Case, rival: &Case) -> Option<Estimate> {
        let times = worst_in_each_repeat(case)?;
        let rival_times = worst_in_each_repeat(rival)?;
        let pairs = times.iter().zip(rival_times);
        Estimate::of(pairs.map(|(time, rival_time)| time / rival_time).collect())
    }
}

/// The worst of a case's iterations, with or without a garbage collection.
pub fn worst_iteration(case: &Case) -> Option<Estimate> {
    let candidates = [
        with_the_longest_pause(case),
        IterationProfile::worst_of(case),
    ];
    candidates
        .into_iter()
        .flatten()
        .max_by(|a, b| a.value.total_cmp(&b.value))
}

/// Whether any of these rivals pauses for a garbage collection. A profile seldom meets such a
/// pause, and so would then miss the worst iteration.
pub fn any_case_has_pauses(rivals: &[&Case]) -> bool {
    let mut pauses_of_rivals = rivals.iter().filter_map(|case| Pauses::of(case));
    pauses_of_rivals.any(|pauses| !pauses.each.is_empty())
}

/// The time of an ordinary iteration in which the longest pause falls.
fn with_the_longest_pause(case: &Case) -> Option<Estimate> {
    let pauses = Pauses::of(case)?;
    Some(pauses.longest()?.plus(pauses.ordinary))
}

/// What the profile's worst iteration took in each repeat, if the clock could see it.
fn worst_in_each_repeat(case: &Case) -> Option<Vec<f64>> {
    let profile = IterationProfile::of(case)?;
    profile.seen_worst()?;
    Some(time_in_each_repeat(case, profile.worst_at))
}

fn time_in_each_repeat(case: &Case, iteration: usize) -> Vec<f64> {
    case.iteration_times
        .iter()
        .map(|repeat| repeat[iteration] as f64)
        .collect()
}

fn clock_step(case: &Case) -> Option<f64> {
    let readings = case.iteration_times.iter().flatten().copied();
    // A reading of 0 is stored as 1.
    let smallest = readings.filter(|&nanos| nanos > 1).min()?;
    Some(smallest as f64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::timed;

    /// One repeat of a script with three spikes, on a system that stalls 1 iteration in 20.
    fn repeat_with_stalls(rng: &mut fastrand::Rng) -> Vec<u64> {
        let mut times = vec![100; 200];
        times[20] = 5000;
        times[140] = 900;
        times[141] = 900;
        for time in &mut times {
            if rng.u8(..20) == 0 {
                *time = 1_000_000;
            }
        }
        times
    }

    #[test]
    fn the_scripts_spikes_stay_and_the_systems_go() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut case = timed("pool/burst/queue/10", []);
        case.iteration_times = (0..9).map(|_| repeat_with_stalls(&mut rng)).collect();
        let profile = IterationProfile::of(&case).unwrap();
        assert_eq!(profile.median, 100.0);
        assert_eq!(profile.p99, 900.0);
        assert_eq!(profile.worst, 5000.0);
        assert_eq!(profile.worst_at, 20);
    }
}
