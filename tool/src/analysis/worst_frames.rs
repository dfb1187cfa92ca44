//! A script's frames one by one.

use super::Estimate;
use super::estimate::median;
use super::pauses::Pauses;
use crate::results::Case;

/// Nanoseconds for each frame of a script played from a new start.
pub struct FrameProfile {
    /// Each frame's median over the repeats. A spike that the script causes is in every repeat
    /// and stays; one from the operating system is not, and goes.
    pub frames: Vec<f64>,
    pub median: f64,
    pub p99: f64,
    pub worst: f64,
    pub worst_at: usize,
    /// The least that the clock read, other than nothing. A time below it is known only to be so.
    pub step: f64,
}

impl FrameProfile {
    pub fn of(case: &Case) -> Option<Self> {
        let length = case.frame_times.first().filter(|_| case.dropped_share() == 0.0)?.len();
        let frames: Vec<f64> = (0..length).map(|frame| median(&mut repeats(case, frame))).collect();
        let worst_at = (0..length).max_by(|&a, &b| frames[a].total_cmp(&frames[b]))?;
        let mut sorted = frames.clone();
        let median = median(&mut sorted);
        // A reading of 0 is stored as 1.
        let readings = case.frame_times.iter().flatten().filter(|&&nanos| nanos > 1);
        Some(Self {
            step: *readings.min()? as f64,
            median,
            p99: sorted[(length * 99).div_ceil(100) - 1],
            worst: frames[worst_at],
            worst_at,
            frames,
        })
    }

    /// The worst frame, if the clock could see it.
    pub fn seen_worst(&self) -> Option<f64> {
        (self.worst >= self.step).then_some(self.worst)
    }

    /// `case`'s worst frame, with its interval over the repeats.
    pub fn worst_of(case: &Case) -> Option<Estimate> {
        Estimate::of(Self::worst_repeats(case)?)
    }

    fn worst_repeats(case: &Case) -> Option<Vec<f64>> {
        let profile = Self::of(case)?;
        profile.seen_worst().map(|_| repeats(case, profile.worst_at))
    }

    /// `case`'s worst frame over `rival`'s, repeat by repeat.
    pub fn worst_ratio(case: &Case, rival: &Case) -> Option<Estimate> {
        let (own, other) = (Self::worst_repeats(case)?, Self::worst_repeats(rival)?);
        Estimate::of(own.iter().zip(other).map(|(own, other)| own / other).collect())
    }
}

/// The worst of a case's frames, with or without a collection.
pub fn worst_frame(case: &Case) -> Option<Estimate> {
    let paused = Pauses::of(case).and_then(|it| Some(it.longest()?.plus(it.ordinary)));
    paused
        .into_iter()
        .chain(FrameProfile::worst_of(case))
        .max_by(|a, b| a.value.total_cmp(&b.value))
}

/// Whether the profiles of these rivals hold their worst frames. They seldom meet a collection.
pub fn profiles_are_whole(rivals: &[&Case]) -> bool {
    rivals.iter().all(|case| Pauses::of(case).is_none_or(|it| it.each.is_empty()))
}

fn repeats(case: &Case, frame: usize) -> Vec<f64> {
    case.frame_times.iter().map(|repeat| repeat[frame] as f64).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_results::timed;

    #[test]
    fn the_scripts_spikes_stay_and_the_systems_go() {
        let (mut case, mut rng) = (timed("pool/burst/queue/10", []), fastrand::Rng::with_seed(1));
        let mut frame = |frame| match frame {
            _ if rng.u8(..20) == 0 => 1_000_000,
            20 => 5000,
            140 | 141 => 900,
            _ => 100,
        };
        case.frame_times = (0..9).map(|_| (0..200).map(&mut frame).collect()).collect();
        let profile = FrameProfile::of(&case).unwrap();
        assert_eq!(
            (profile.median, profile.p99, profile.worst, profile.worst_at),
            (100.0, 900.0, 5000.0, 20)
        );
    }
}
