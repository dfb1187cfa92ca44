//! Divides criterion benchmarks into turns, and times the benchmarks of a turn.

use std::time::Duration;

use anyhow::Result;
use patternbench_results::{Case, CaseId, Iterations, Round, Timing};

use super::benchmarks::{Benchmark, Benchmarks};
use super::fault::Outcome;
use super::program::Layout;
use super::session::Session;
use super::sharing;
use crate::samples::{self, Sample};

/// Where programs must run one at a time, a turn is filled with benchmarks until they take this
/// many times as long as their program does to start.
const WORK_PER_START_UP: u32 = 4;

/// Each benchmark has a turn of its own, since a program stays alive between turns. In a gate, both
/// builds' programs do. Where they cannot, each turn needs a new process, and benchmarks share a turn
/// to spread its cost.
pub fn turns<'a>(benchmarks: &Benchmarks, ids: &[&'a CaseId]) -> Vec<Vec<&'a CaseId>> {
    let mut turns = Vec::new();
    for group in benchmarks.group_by_program(ids) {
        let enough_work = if sharing::must_run_alone() {
            group.program.start_up * WORK_PER_START_UP
        } else {
            Duration::ZERO
        };
        let mut turn = Vec::new();
        let mut work = Duration::ZERO;
        for member in group.members {
            turn.push(ids[member.index]);
            if let Ok(trial) = member.benchmark.trial()
                && let Ok(request) = member.benchmark.request_for_a_round()
            {
                work += trial.timing_plan.duration_of(request);
            }
            if work >= enough_work {
                turns.push(std::mem::take(&mut turn));
                work = Duration::ZERO;
            }
        }
        if !turn.is_empty() {
            turns.push(turn);
        }
    }
    turns
}

/// Adds one round of timing to each of `cases`. Their programs run one after the other.
pub fn time_turn(benchmarks: &Benchmarks, cases: &mut [&mut Case], round: Round) -> Result<()> {
    let ids: Vec<&CaseId> = cases.iter().map(|case| &case.id).collect();
    let layout = Layout::of_round(round);
    for group in benchmarks.group_by_program(&ids) {
        let visitor = &group.program.visitor;
        let outcomes = visitor.take_turn(layout, &group.names(), &mut |member, session| {
            time_benchmark(session, group.members[member].benchmark, round)
        })?;
        for (member, outcome) in group.members.iter().zip(outcomes) {
            let case = &mut cases[member.index];
            match outcome {
                Outcome::Done(timing) => case.rounds.push(timing),
                Outcome::Failed(fault) => case.fail(fault.reason),
            }
        }
    }
    Ok(())
}

/// Times the benchmark that `session` has reached.
fn time_benchmark(session: &mut Session, benchmark: &Benchmark, round: Round) -> Result<Timing> {
    let trial = benchmark.trial()?;
    let request = benchmark.request_for_a_round()?;
    let reply = session.run(request, trial.timing_plan.duration_of(request))?;
    let mut taken = Vec::new();
    for sample in reply.samples {
        taken.push(Sample {
            nanos: sample.nanos,
            disturbance: sample.disturbance,
        });
    }
    Ok(samples::timing(
        round,
        Iterations(request.iterations),
        &taken,
        trial.concurrency,
    ))
}
