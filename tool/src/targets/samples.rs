//! Makes a round's timing from its samples, less those that other programs disturbed.

use std::sync::{LazyLock, Mutex};
use std::thread;
use std::time::Duration;

use patternbench_probe::protocol::{Contention, Disturbance};

use crate::results::{Frames, Round, Timing};

/// A sample is disturbed if it spent more than this share of its time off the CPU.
const MOST_LOST: f64 = 0.02;
/// It is also disturbed if its contention is more than this many times that of a free core. A busy
/// sibling thread gives about 1.4 to 2.
const MOST_CONTENTION: f64 = 1.3;

/// The lowest contention that this command has seen, which is taken to be that of a free core.
static FREE_CORE: LazyLock<Mutex<FreeCore>> = LazyLock::new(|| Mutex::new(FreeCore::look_for()));

/// One sample, as it was taken.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub nanos: u64,
    pub disturbance: Disturbance,
}

impl Sample {
    /// Code that has other threads or processes work for it competes with them for CPUs and cores.
    /// That is part of its cost, and cannot be told from what other programs do.
    pub fn of_parallel_code(nanos: u64) -> Self {
        Self { nanos, disturbance: Disturbance::default() }
    }

    fn is_clean(&self, free_core: FreeCore) -> bool {
        let has_lost_time = self.disturbance.lost_nanos as f64 > MOST_LOST * self.nanos as f64;
        !has_lost_time && !free_core.is_far_below(self.disturbance.contention)
    }

    /// Never 0, which no ratio could be made from.
    fn nanos_on_the_cpu(&self) -> u64 {
        self.nanos.saturating_sub(self.disturbance.lost_nanos).max(1)
    }
}

#[derive(Clone, Copy, Default)]
struct FreeCore(Option<Contention>);

impl FreeCore {
    /// A short run could spend all its time on a shared core, and never see a free one. So this takes
    /// readings on several threads, with sleeps that let the system and its host move them about.
    fn look_for() -> Self {
        const THREADS: usize = 4;
        const READINGS: usize = 16;
        let read_after_a_sleep = |_| {
            thread::sleep(Duration::from_millis(1));
            Contention::read()
        };
        let take_readings = move || Vec::from_iter((0..READINGS).map(read_after_a_sleep));
        let mut free_core = Self::default();
        for reader in [take_readings; THREADS].map(thread::spawn) {
            for reading in reader.join().expect("a reading cannot panic") {
                free_core.note(reading);
            }
        }
        free_core
    }

    fn note(&mut self, reading: Contention) {
        if reading != Contention::UNKNOWN && self.0.is_none_or(|lowest| reading < lowest) {
            self.0 = Some(reading);
        }
    }

    fn is_far_below(self, reading: Contention) -> bool {
        self.0.is_some_and(|lowest| reading.0 as f64 > MOST_CONTENTION * lowest.0 as f64)
    }
}

/// Discards the samples that were disturbed, unless those are most of them.
pub fn timing(round: Round, frames: Frames, samples: &[Sample]) -> Timing {
    let mut free_core = FREE_CORE.lock().expect("no thread panics");
    timing_beside(&mut free_core, round, frames, samples)
}

fn timing_beside(
    free_core: &mut FreeCore,
    round: Round,
    frames: Frames,
    samples: &[Sample],
) -> Timing {
    for sample in samples {
        free_core.note(sample.disturbance.contention);
    }
    let mut clean = samples.to_vec();
    clean.retain(|sample| sample.is_clean(*free_core));
    let is_disturbed = 2 * clean.len() < samples.len();
    let kept = if is_disturbed { samples } else { &clean };
    let nanos = kept.iter().map(Sample::nanos_on_the_cpu).collect();
    Timing { round, frames, nanos, pauses: None, between_collections: None, is_disturbed }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of_losses(losses: &[u64]) -> Timing {
        let sample = |&lost_nanos: &u64| Sample {
            nanos: 1000 + lost_nanos,
            disturbance: Disturbance { lost_nanos, ..Disturbance::default() },
        };
        let samples = Vec::from_iter(losses.iter().map(sample));
        timing_beside(&mut FreeCore::default(), Round(0), Frames(10), &samples)
    }

    /// Each sample takes as many nanoseconds as its reading, and one more.
    fn of_readings(free_core: &mut FreeCore, readings: &[u64]) -> Timing {
        let sample = |&reading: &u64| Sample {
            nanos: reading + 1,
            disturbance: Disturbance { lost_nanos: 0, contention: Contention(reading) },
        };
        let samples = Vec::from_iter(readings.iter().map(sample));
        timing_beside(free_core, Round(0), Frames(10), &samples)
    }

    #[test]
    fn a_sample_that_lost_time_is_discarded() {
        let timing = of_losses(&[0, 4000, 10, 30]);
        assert_eq!((timing.nanos, timing.is_disturbed), (vec![1000; 2], false));
    }

    #[test]
    fn a_round_of_disturbed_samples_says_so_and_counts_no_time_off_the_cpu() {
        let timing = of_losses(&[0, 4000, 500]);
        assert_eq!((timing.nanos, timing.is_disturbed), (vec![1000; 3], true));
    }

    #[test]
    fn a_sample_on_a_shared_core_is_discarded_and_one_with_no_reading_is_kept() {
        let timing = of_readings(&mut FreeCore::default(), &[1800, 1000, 0, 1100]);
        assert_eq!((timing.nanos, timing.is_disturbed), (vec![1001, 1, 1101], false));
    }

    #[test]
    fn a_whole_round_on_a_shared_core_is_known_by_an_earlier_one() {
        let mut free_core = FreeCore::default();
        assert!(!of_readings(&mut free_core, &[1000, 1010]).is_disturbed);
        assert!(of_readings(&mut free_core, &[1800, 1810]).is_disturbed);
    }
}
