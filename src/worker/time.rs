//! One round of one comparison, timed by criterion.

use std::time::{Duration, Instant};

use anyhow::Result;
use criterion::{Criterion, SamplingMode};

use crate::suite::Runner;
use patternbench_tool::protocol::{Replies, Reply};
use patternbench_tool::results::{CaseId, Frames};

/// The fewest that criterion allows.
const SAMPLES: usize = 10;
/// What criterion's count of iterations is a multiple of, for each rival: this long, or one cycle.
const STEP: Duration = Duration::from_micros(20);
/// A rival's share of a round, and the least that a whole round takes.
const SHARE: Duration = Duration::from_micros(1000);
const SHORTEST: Duration = Duration::from_micros(2500);
/// A cycle of this many frames warms the caches by itself.
const SELF_WARMING: Frames = Frames(30);

/// A rival, set up.
struct Entrant<'a> {
    case: &'a CaseId,
    runner: Runner,
    cycles_per_step: u64,
    /// The cycles and the nanoseconds of each of criterion's calls, its warm-up included.
    calls: Vec<(u64, u64)>,
}

/// The rivals take turns within each of criterion's samples, so a slow spell hits them alike.
pub(super) fn round(
    set_up: &dyn Fn(&str) -> Result<Runner>,
    cases: &[CaseId],
    run_order: &[usize],
    replies: &Replies,
) -> Result<()> {
    let mut entrants = Vec::new();
    for case in cases {
        replies.send(&Reply::Started(case.clone()))?;
        let mut runner = set_up(&case.variant)?.warmed_up();
        entrants.push(Entrant {
            case,
            cycles_per_step: cycles_per_step(&mut runner),
            runner,
            calls: Vec::with_capacity(64),
        });
    }
    // Never `configure_from_args`: the command line is not criterion's. Its own statistics go
    // unused, so it gets the fewest resamples that it takes without a warning.
    let length = (SHARE * cases.len() as u32).max(SHORTEST);
    let mut criterion = Criterion::default()
        .without_plots()
        .warm_up_time(length / 10)
        .measurement_time(length)
        .sample_size(SAMPLES)
        .nresamples(1001);
    let (mut group, mut order) = (criterion.benchmark_group("round"), run_order.to_vec());
    group.sampling_mode(SamplingMode::Flat).bench_function("rivals", |bencher| {
        bencher.iter_custom(|steps| {
            let start = Instant::now();
            for &index in &order {
                replies
                    .send(&Reply::Started(entrants[index].case.clone()))
                    .expect("it was written before");
                entrants[index].take_turn(steps);
            }
            fastrand::shuffle(&mut order);
            start.elapsed()
        });
    });
    for Entrant { case, runner, calls, .. } in &entrants {
        replies.send(&Reply::Started((*case).clone()))?;
        assert!(
            !runner.has_run_dry(),
            "it began to drop shots while it was timed; does it lose objects?"
        );
        // Flat sampling gives every sample the same steps.
        let samples = &calls[calls.len() - SAMPLES..];
        let nanos = samples.iter().map(|&(_, nanos)| nanos).collect();
        replies.send(&Reply::Timed {
            case: (*case).clone(),
            frames: runner.frames_in(samples[0].0),
            nanos,
        })?;
    }
    // The process is about to end, and freeing a million bullets first would only take time.
    std::mem::forget(entrants);
    Ok(())
}

fn cycles_per_step(runner: &mut Runner) -> u64 {
    let mut cycles = 1;
    loop {
        // The shorter of two, since the first may meet a cold cache or an interruption.
        let first = runner.time(cycles);
        let took = if first > 50 * STEP { first } else { first.min(runner.time(cycles)) };
        if took >= STEP / 4 {
            return ((cycles as f64 * STEP.div_duration_f64(took)).round() as u64).max(1);
        }
        cycles *= 4;
    }
}

impl Entrant<'_> {
    fn take_turn(&mut self, steps: u64) {
        let cycles = steps * self.cycles_per_step;
        // The rival before it has had the caches and the branch predictor.
        if self.runner.frames_in(1) < SELF_WARMING {
            self.runner.time(cycles.div_ceil(2));
        }
        self.calls.push((cycles, nanos(self.runner.time(cycles))));
    }
}

/// A clock too coarse to see a duration reports 0, which no ratio could be made from.
pub(super) fn nanos(duration: Duration) -> u64 {
    (duration.as_nanos() as u64).max(1)
}
