//! One round of one comparison, timed by criterion.

use std::time::Duration;

use anyhow::Result;
use criterion::{Criterion, SamplingMode};

use crate::suite::Runner;
use patternbench_tool::protocol::{Replies, Reply};
use patternbench_tool::results::CaseId;

const WARM_UP: Duration = Duration::from_millis(2);
const MEASUREMENT: Duration = Duration::from_millis(6);
/// The fewest that criterion allows.
const SAMPLES: usize = 10;

/// Sets every rival up first, so that they are then timed as close together as possible.
pub(super) fn round(
    set_up: &dyn Fn(&str) -> Result<Runner>,
    cases: &[CaseId],
    run_order: &[usize],
    replies: &Replies,
) -> Result<()> {
    let mut runners = Vec::new();
    for case in cases {
        replies.send(&Reply::Started(case.clone()))?;
        runners.push(set_up(&case.variant)?.warmed_up());
    }
    // Never `configure_from_args`: the command line is not criterion's. Its own statistics go
    // unused, so it gets the fewest resamples that it takes without a warning.
    let mut criterion = Criterion::default()
        .without_plots()
        .warm_up_time(WARM_UP)
        .measurement_time(MEASUREMENT)
        .sample_size(SAMPLES)
        .nresamples(1001);
    for &index in run_order {
        let (case, runner) = (cases[index].clone(), &mut runners[index]);
        replies.send(&Reply::Started(case.clone()))?;
        let samples = sample(&mut criterion, index, runner);
        assert!(
            !runner.has_run_dry(),
            "it began to drop shots while it was timed; does it lose objects?"
        );
        let frames = runner.frames_in(samples[0].0);
        let nanos = samples.iter().map(|&(_, time)| nanos(time)).collect();
        replies.send(&Reply::Timed { case, frames, nanos })?;
    }
    // The process is about to end, and freeing a million bullets first would only take time.
    std::mem::forget(runners);
    Ok(())
}

/// The cycles and the duration of each sample. Flat sampling gives all of them the same cycles.
fn sample(criterion: &mut Criterion, index: usize, runner: &mut Runner) -> Vec<(u64, Duration)> {
    // criterion keeps its samples to itself, so they are noted on the way, warm-up included.
    let mut calls = Vec::with_capacity(64);
    let mut group = criterion.benchmark_group("round");
    group.sampling_mode(SamplingMode::Flat).bench_function(index.to_string(), |bencher| {
        bencher.iter_custom(|cycles| {
            let elapsed = runner.time(cycles);
            calls.push((cycles, elapsed));
            elapsed
        });
    });
    group.finish();
    calls.split_off(calls.len() - SAMPLES)
}

/// A clock too coarse to see a duration reports 0, which no ratio could be made from.
pub(super) fn nanos(duration: Duration) -> u64 {
    (duration.as_nanos() as u64).max(1)
}
