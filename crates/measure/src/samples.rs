//! Makes a round's timing from its samples, less those that other programs disturbed.
//!
//! Another program can take the CPU away during a sample, or run on the same core's other hardware
//! thread. The first shows as lost time. The second shows in a reading of [`Contention`], which
//! means something only beside other readings, so all of them are kept.

use std::collections::BTreeMap;
use std::sync::{LazyLock, Mutex, MutexGuard};
use std::thread;
use std::time::Duration;

use patternbench_probe::protocol::{Contention, Disturbance};
use patternbench_results::{Iterations, Round, Timing};

/// A sample is disturbed if it spent more than this share of its time off the CPU.
const MOST_LOST_SHARE: f64 = 0.02;
/// It is also disturbed if its contention is more than this many times that of a free core.
/// Readings on a free core differ by about 2%, and a busy sibling thread can double them.
const MOST_CONTENTION_RATIO: f64 = 1.15;

/// Every reading of contention that this command has taken.
static READINGS: LazyLock<Mutex<Readings>> = LazyLock::new(|| Mutex::new(Readings::take_first()));

/// One sample, as it was taken.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub nanos: u64,
    pub disturbance: Disturbance,
}

/// Whether other threads or processes work for the code that is timed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Concurrency {
    Serial,
    /// Such code competes with its own helpers for CPUs and cores. That is part of its cost, and
    /// cannot be told from what other programs do, so none of its samples is discarded.
    Parallel,
}

impl Sample {
    fn is_clean(&self, readings: &Readings) -> bool {
        let has_lost_time =
            self.disturbance.lost_nanos as f64 > MOST_LOST_SHARE * self.nanos as f64;
        !has_lost_time && !readings.is_core_shared(self.disturbance.contention)
    }

    /// This is never 0, since no ratio could be made from that.
    fn nanos_on_the_cpu(&self) -> u64 {
        self.nanos
            .saturating_sub(self.disturbance.lost_nanos)
            .max(1)
    }
}

/// How often each reading of contention has been seen. The lowest show what a free core gives.
#[derive(Default)]
struct Readings {
    counts: BTreeMap<Contention, usize>,
    total: usize,
}

impl Readings {
    /// A short run could spend all its time on a shared core, and never see a free one. So this
    /// takes readings on several threads, with sleeps that let the system and its host move them
    /// about.
    fn take_first() -> Self {
        const THREADS: usize = 4;
        let readers: Vec<_> = (0..THREADS)
            .map(|_| thread::spawn(read_between_sleeps))
            .collect();
        let mut readings = Self::default();
        for reader in readers {
            for reading in reader.join().expect("a reading cannot panic") {
                readings.add(reading);
            }
        }
        readings
    }

    fn add(&mut self, reading: Contention) {
        if reading != Contention::UNKNOWN {
            *self.counts.entry(reading).or_default() += 1;
            self.total += 1;
        }
    }

    /// The first percentile. The very lowest reading could be a fluke, and make all others look
    /// shared.
    fn of_a_free_core(&self) -> Option<Contention> {
        let mut seen = 0;
        for (&reading, count) in &self.counts {
            seen += count;
            if seen > self.total / 100 {
                return Some(reading);
            }
        }
        None
    }

    fn is_core_shared(&self, reading: Contention) -> bool {
        let Some(free_core) = self.of_a_free_core() else {
            return false;
        };
        reading.0 as f64 > MOST_CONTENTION_RATIO * free_core.0 as f64
    }
}

fn read_between_sleeps() -> Vec<Contention> {
    const READINGS_PER_THREAD: usize = 16;
    let mut readings = Vec::new();
    for _ in 0..READINGS_PER_THREAD {
        thread::sleep(Duration::from_millis(1));
        readings.push(Contention::read());
    }
    readings
}

fn readings_so_far() -> MutexGuard<'static, Readings> {
    READINGS.lock().expect("no thread panics")
}

/// Takes the first readings. Call it before any timing, from a thread that is not pinned to a CPU.
pub fn look_for_a_free_core() {
    LazyLock::force(&READINGS);
}

/// Whether this reading shows that another hardware thread was using the core.
pub fn is_core_shared(reading: Contention) -> bool {
    readings_so_far().is_core_shared(reading)
}

/// Makes a round's timing from the samples that were not disturbed. If most were, it keeps them all
/// and marks the round as disturbed.
pub fn timing(
    round: Round,
    iterations: Iterations,
    samples: &[Sample],
    concurrency: Concurrency,
) -> Timing {
    let mut samples = samples.to_vec();
    if concurrency == Concurrency::Parallel {
        for sample in &mut samples {
            sample.disturbance = Disturbance::default();
        }
    }
    timing_judged_by(&mut readings_so_far(), round, iterations, &samples)
}

fn timing_judged_by(
    readings: &mut Readings,
    round: Round,
    iterations: Iterations,
    samples: &[Sample],
) -> Timing {
    for sample in samples {
        readings.add(sample.disturbance.contention);
    }
    let mut clean = samples.to_vec();
    clean.retain(|sample| sample.is_clean(readings));
    let is_disturbed = 2 * clean.len() < samples.len();
    let kept = if is_disturbed { samples } else { &clean };
    let nanos = kept.iter().map(Sample::nanos_on_the_cpu).collect();
    Timing {
        round,
        iterations,
        nanos,
        pauses: None,
        between_collections: None,
        is_disturbed,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn timing_with_losses(losses: &[u64]) -> Timing {
        let sample = |&lost_nanos: &u64| Sample {
            nanos: 1000 + lost_nanos,
            disturbance: Disturbance {
                lost_nanos,
                ..Disturbance::default()
            },
        };
        let samples = Vec::from_iter(losses.iter().map(sample));
        timing_judged_by(&mut Readings::default(), Round(0), Iterations(10), &samples)
    }

    /// Each sample takes as many nanoseconds as its reading, and one more.
    fn timing_with_readings(earlier: &mut Readings, readings: &[u64]) -> Timing {
        let sample = |&reading: &u64| Sample {
            nanos: reading + 1,
            disturbance: Disturbance {
                lost_nanos: 0,
                contention: Contention(reading),
            },
        };
        let samples = Vec::from_iter(readings.iter().map(sample));
        timing_judged_by(earlier, Round(0), Iterations(10), &samples)
    }

    #[test]
    fn a_sample_that_lost_time_is_discarded() {
        let timing = timing_with_losses(&[0, 4000, 10, 30]);
        assert_eq!(timing.nanos, [1000; 2]);
        assert!(!timing.is_disturbed);
    }

    #[test]
    fn a_round_of_disturbed_samples_says_so_and_counts_no_time_off_the_cpu() {
        let timing = timing_with_losses(&[0, 4000, 500]);
        assert_eq!(timing.nanos, [1000; 3]);
        assert!(timing.is_disturbed);
    }

    #[test]
    fn a_sample_on_a_shared_core_is_discarded_and_one_with_no_reading_is_kept() {
        let timing = timing_with_readings(&mut Readings::default(), &[1800, 1000, 0, 1100]);
        assert_eq!(timing.nanos, [1001, 1, 1101]);
        assert!(!timing.is_disturbed);
    }

    #[test]
    fn a_whole_round_on_a_shared_core_is_known_by_an_earlier_one() {
        let mut earlier = Readings::default();
        assert!(!timing_with_readings(&mut earlier, &[1000, 1010]).is_disturbed);
        assert!(timing_with_readings(&mut earlier, &[1800, 1810]).is_disturbed);
    }

    #[test]
    fn one_reading_that_is_far_too_low_does_not_make_every_core_look_shared() {
        let mut earlier = Readings::default();
        timing_with_readings(&mut earlier, &[1000; 200]);
        timing_with_readings(&mut earlier, &[300]);
        assert!(!timing_with_readings(&mut earlier, &[1000, 1010]).is_disturbed);
    }
}
