//! One round of one comparison, timed by criterion.

use std::time::{Duration, Instant};

use anyhow::Result;
use criterion::{Criterion, SamplingMode};
use patternbench_games::protocol::{Replies, Reply};
use patternbench_probe::Watch;
use patternbench_probe::protocol::Disturbance;
use patternbench_results::{CaseId, Size};

use crate::suite::Runner;

/// The fewest that criterion allows.
const SAMPLES: usize = 10;
/// What criterion's count of iterations is a multiple of, for each rival: this long, or one cycle.
/// In a shorter sample, too much depends on which frames of the script it happens to hold.
const STEP: Duration = Duration::from_micros(100);
/// A rival's share of a round, and the least that a whole round takes.
const SHARE: Duration = Duration::from_micros(1000);
const SHORTEST: Duration = Duration::from_micros(2500);
/// Rivals up to this size, with cycles up to this long, fit the caches all together.
const SMALL: (Size, Duration) = (Size(500), Duration::from_micros(5));
/// A larger one gets the caches back in this many cycles, or in this time.
const WARM_UP: (u32, Duration) = (100, Duration::from_millis(2));

/// A rival, set up.
struct Entrant<'a> {
    case: &'a CaseId,
    runner: Runner,
    cycle: Duration,
    /// Each of criterion's calls, its warm-up included.
    calls: Vec<Call>,
}

struct Call {
    cycles: u64,
    nanos: u64,
    disturbance: Disturbance,
}

/// Small rivals take turns within each of criterion's samples, so a slow spell hits them alike.
/// Large ones would empty each other's caches, and so are timed one after another.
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
            cycle: time_of_a_cycle(&mut runner),
            runner,
            calls: Vec::with_capacity(64),
        });
    }
    let share = SHARE.max(SHORTEST / cases.len() as u32);
    let are_small = entrants
        .iter()
        .all(|it| it.case.size.count() <= Some(SMALL.0) && it.cycle <= SMALL.1);
    for together in run_order.chunks(if are_small { cases.len() } else { 1 }) {
        if let [index] = *together {
            let Entrant {
                case,
                runner,
                cycle,
                ..
            } = &mut entrants[index];
            replies.send(&Reply::Started((*case).clone()))?;
            runner.time((*cycle * WARM_UP.0).min(WARM_UP.1).div_duration_f64(*cycle) as u64);
        }
        sample(&mut entrants, together, share, replies);
    }
    for Entrant {
        case,
        runner,
        calls,
        ..
    } in &entrants
    {
        replies.send(&Reply::Started((*case).clone()))?;
        assert!(
            !runner.has_run_dry(),
            "it began to drop shots while it was timed; does it lose objects?"
        );
        // Flat sampling gives every sample the same steps.
        let samples = &calls[calls.len() - SAMPLES..];
        replies.send(&Reply::Timed {
            case: (*case).clone(),
            frames: runner.frames_in(samples[0].cycles),
            nanos: samples.iter().map(|call| call.nanos).collect(),
            lost_nanos: samples
                .iter()
                .map(|call| call.disturbance.lost_nanos)
                .collect(),
            contention: samples
                .iter()
                .map(|call| call.disturbance.contention.0)
                .collect(),
        })?;
    }
    // The process is about to end, and freeing a million bullets first would only take time.
    std::mem::forget(entrants);
    Ok(())
}

/// criterion keeps its samples to itself, so they are noted on the way.
fn sample(entrants: &mut [Entrant], together: &[usize], share: Duration, replies: &Replies) {
    // Never `configure_from_args`: the command line is not criterion's. Its own statistics go
    // unused, so it gets the fewest resamples that it takes without a warning.
    let (length, mut order) = (share * together.len() as u32, together.to_vec());
    let mut criterion = Criterion::default()
        .without_plots()
        .warm_up_time(length / 10)
        .measurement_time(length)
        .sample_size(SAMPLES)
        .nresamples(1001);
    criterion
        .benchmark_group("round")
        .sampling_mode(SamplingMode::Flat)
        .bench_function("rivals", |bencher| {
            bencher.iter_custom(|steps| {
                let start = Instant::now();
                for &index in &order {
                    let Entrant {
                        case,
                        runner,
                        cycle,
                        calls,
                    } = &mut entrants[index];
                    let cycles = steps * (STEP.div_duration_f64(*cycle).round() as u64).max(1);
                    if order.len() > 1 {
                        replies
                            .send(&Reply::Started((*case).clone()))
                            .expect("it was written before");
                        // The rival before it has had the nearest cache and the branch predictor.
                        runner.time(cycles.div_ceil(2));
                    }
                    let watch = Watch::start();
                    let nanos = nanos(runner.time(cycles));
                    calls.push(Call {
                        cycles,
                        nanos,
                        disturbance: watch.finish(nanos),
                    });
                }
                fastrand::shuffle(&mut order);
                start.elapsed()
            });
        });
}

/// Roughly, and never 0.
fn time_of_a_cycle(runner: &mut Runner) -> Duration {
    let mut cycles = 1;
    loop {
        // The shorter of two, since the first may meet a cold cache or an interruption.
        let first = runner.time(cycles.into());
        let took = if first > SHARE {
            first
        } else {
            first.min(runner.time(cycles.into()))
        };
        if took >= STEP / 4 {
            return (took / cycles).max(Duration::from_nanos(1));
        }
        cycles *= 4;
    }
}

/// A clock too coarse to see a duration reports 0, which no ratio could be made from.
pub(super) fn nanos(duration: Duration) -> u64 {
    (duration.as_nanos() as u64).max(1)
}
