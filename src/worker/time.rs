//! Times one round of one comparison: the variants of one workload at one size.
//!
//! Small rivals share one criterion benchmark, and large ones each have their own. criterion only
//! chooses how much work a sample has. This module reads the clock, because criterion does not
//! expose its samples.

use std::time::{Duration, Instant};

use anyhow::Result;
use criterion::{Criterion, SamplingMode};
use patternbench_games::Frames;
use patternbench_games::protocol::{Replies, Reply};
use patternbench_probe::Watch;
use patternbench_probe::protocol::Disturbance;
use patternbench_results::{CaseId, Size};

use crate::suite::{PreparedWorkload, Runner};

/// The fewest samples that criterion allows.
const SAMPLES: usize = 10;
/// For each iteration that criterion asks for, a rival plays one *step*: about this long, and at
/// least one cycle. In a shorter sample, too much depends on which frames it happens to hold.
const STEP_TIME: Duration = Duration::from_micros(100);
/// How long each rival is sampled in a round.
const TIME_PER_RIVAL: Duration = Duration::from_micros(1000);
/// The least time for which a comparison is sampled in one round, however few rivals it has.
const SHORTEST_TURN: Duration = Duration::from_micros(2500);
/// Rivals up to this size, with cycles up to this long, all fit in the CPU's caches together.
const SMALL_SIZE: Size = Size(500);
const SMALL_CYCLE_TIME: Duration = Duration::from_micros(5);
/// A rival that is timed alone first refills the caches for this many cycles, or for this long if
/// that is less.
const REFILL_CYCLES: u32 = 100;
const LONGEST_REFILL: Duration = Duration::from_millis(2);

/// One case of the comparison, set up and warm.
struct Rival<'a> {
    case: &'a CaseId,
    runner: Runner,
    /// A rough figure, which only decides how many cycles to play.
    cycle_time: Duration,
    /// One for each of criterion's calls, those of its warm-up included.
    samples: Vec<Sample>,
}

struct Sample {
    cycles: u64,
    nanos: u64,
    disturbance: Disturbance,
}

/// Sets `cases` up in their own order, and times them in `run_order`, which holds their indices.
///
/// Small rivals alternate within each of criterion's samples, so that a slow spell of the machine
/// hits them alike. Large ones would empty each other's caches, and so are timed one after another.
pub(super) fn round(
    workload: &PreparedWorkload,
    cases: &[CaseId],
    run_order: &[usize],
    replies: &Replies,
) -> Result<()> {
    let mut rivals = Vec::new();
    for case in cases {
        announce(case, replies)?;
        rivals.push(Rival::set_up(workload, case)?);
    }

    let time_per_rival = TIME_PER_RIVAL.max(SHORTEST_TURN / cases.len() as u32);
    let interleaved_group_size = if rivals.iter().all(Rival::is_small) {
        cases.len()
    } else {
        1
    };
    for interleaved_group in run_order.chunks(interleaved_group_size) {
        if let [index] = *interleaved_group {
            announce(rivals[index].case, replies)?;
            rivals[index].refill_caches();
        }
        sample_interleaved(&mut rivals, interleaved_group, time_per_rival, replies);
    }

    for rival in &rivals {
        announce(rival.case, replies)?;
        assert!(
            !rival.runner.has_run_dry(),
            "it began to drop shots while it was timed; does it lose objects?"
        );
        replies.send(&rival.timings())?;
    }
    // The process is about to end, and freeing a million bullets first would only take time.
    std::mem::forget(rivals);
    Ok(())
}

/// Says which case is about to run, so that a crash is blamed on the right one.
fn announce(case: &CaseId, replies: &Replies) -> Result<()> {
    replies.send(&Reply::Started(case.clone()))
}

/// Has criterion sample the rivals whose indices are in `interleaved_group`. All of them play in
/// each sample, in a new order each time.
fn sample_interleaved(
    rivals: &mut [Rival],
    interleaved_group: &[usize],
    time_per_rival: Duration,
    replies: &Replies,
) {
    let mut order = interleaved_group.to_vec();
    let mut criterion = criterion_lasting(time_per_rival * interleaved_group.len() as u32);
    let mut group = criterion.benchmark_group("round");
    group.sampling_mode(SamplingMode::Flat);
    group.bench_function("rivals", |bencher| {
        bencher.iter_custom(|steps| {
            let start = Instant::now();
            for &index in &order {
                let rival = &mut rivals[index];
                let cycles = steps * rival.cycles_per_step();
                if order.len() > 1 {
                    announce(rival.case, replies).expect("it was written before");
                    // Takes the nearest cache and the branch predictor back from the last rival.
                    rival.runner.time(cycles.div_ceil(2));
                }
                rival.take_sample(cycles);
            }
            fastrand::shuffle(&mut order);
            start.elapsed()
        });
    });
}

fn criterion_lasting(measurement_time: Duration) -> Criterion {
    // Never `configure_from_args`: the command line is not criterion's. Its own statistics go
    // unused, so it gets few resamples. Nobody sees its warning about that.
    Criterion::default()
        .without_plots()
        .warm_up_time(measurement_time / 10)
        .measurement_time(measurement_time)
        .sample_size(SAMPLES)
        .nresamples(10)
}

impl<'a> Rival<'a> {
    fn set_up(workload: &PreparedWorkload, case: &'a CaseId) -> Result<Self> {
        let mut runner = workload.set_up(&case.variant)?.warmed_up();
        let cycle_time = estimate_cycle_time(&mut runner);
        Ok(Self {
            case,
            runner,
            cycle_time,
            samples: Vec::with_capacity(64),
        })
    }

    fn is_small(&self) -> bool {
        self.case.size.count() <= Some(SMALL_SIZE) && self.cycle_time <= SMALL_CYCLE_TIME
    }

    fn refill_caches(&mut self) {
        let duration = (self.cycle_time * REFILL_CYCLES).min(LONGEST_REFILL);
        let cycles = duration.div_duration_f64(self.cycle_time) as u64;
        self.runner.time(cycles);
    }

    fn cycles_per_step(&self) -> u64 {
        let cycles = STEP_TIME.div_duration_f64(self.cycle_time).round() as u64;
        cycles.max(1)
    }

    fn take_sample(&mut self, cycles: u64) {
        let watch = Watch::start();
        let nanos = nonzero_nanos(self.runner.time(cycles));
        let disturbance = watch.finish(nanos);
        self.samples.push(Sample {
            cycles,
            nanos,
            disturbance,
        });
    }

    /// Its samples as a reply, without those of criterion's warm-up.
    fn timings(&self) -> Reply {
        let samples = &self.samples[self.samples.len() - SAMPLES..];
        Reply::Timed {
            case: self.case.clone(),
            // Flat sampling gives every sample the same number of cycles.
            frames: self.runner.frames_in(samples[0].cycles),
            nanos: samples.iter().map(|sample| sample.nanos).collect(),
            lost_nanos: samples
                .iter()
                .map(|sample| sample.disturbance.lost_nanos)
                .collect(),
            contention: samples
                .iter()
                .map(|sample| sample.disturbance.contention.0)
                .collect(),
        }
    }
}

/// Roughly how long one cycle takes. It is never 0.
fn estimate_cycle_time(runner: &mut Runner) -> Duration {
    let mut cycles: u32 = 1;
    loop {
        let mut elapsed = runner.time(cycles.into());
        // The first try may meet a cold cache or an interruption, so a short one is repeated.
        if elapsed <= TIME_PER_RIVAL {
            elapsed = elapsed.min(runner.time(cycles.into()));
        }
        if elapsed >= STEP_TIME / 4 {
            return (elapsed / cycles).max(Duration::from_nanos(1));
        }
        cycles *= 4;
    }
}

/// Times the next `frames` one by one, in nanoseconds.
pub(super) fn each_frame(runner: &mut Runner, frames: Frames) -> Vec<u64> {
    (0..frames.0)
        .map(|_| nonzero_nanos(runner.time_frame()))
        .collect()
}

/// A clock too coarse to see a duration reports 0, which no ratio could be made from.
fn nonzero_nanos(duration: Duration) -> u64 {
    (duration.as_nanos() as u64).max(1)
}
