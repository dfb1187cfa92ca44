//! Times one round of one comparison, with its rivals side by side in a fresh worker.

use anyhow::{Context, Result};
use patternbench_measure::samples::{self, Concurrency, Sample};
use patternbench_probe::protocol::{Contention, Disturbance};
use patternbench_results::{Case, CaseId, Round};

use super::Worker;
use super::request::NO_ANSWER;
use crate::protocol::{Reply, Task};

impl Worker {
    /// A rival that starts threads would slow the others' allocations, so it gets a process of its own.
    pub(super) fn time_round(&self, rivals: &mut [&mut Case], round: Round) -> Result<()> {
        let mut groups = Vec::new();
        let mut single_threaded = Vec::new();
        for case in rivals {
            if case.is_threaded() {
                groups.push(vec![&mut **case]);
            } else {
                single_threaded.push(&mut **case);
            }
        }
        groups.push(single_threaded);
        fastrand::shuffle(&mut groups);
        groups
            .into_iter()
            .try_for_each(|group| self.time_together(group, round))
    }

    /// Sets the rivals up in one order, and runs them in another.
    ///
    /// If one fails, the others start the round again, so that they are still timed side by side.
    fn time_together(&self, mut rivals: Vec<&mut Case>, round: Round) -> Result<()> {
        while !rivals.is_empty() {
            let mut cases: Vec<CaseId> = rivals.iter().map(|case| case.id.clone()).collect();
            let mut run_order: Vec<usize> = (0..cases.len()).collect();
            self.variation.order(&mut cases);
            fastrand::shuffle(&mut run_order);
            let response = self.ask(Task::Time { cases, run_order })?;
            if let Some(failure) = response.failure {
                take(&mut rivals, &failure.case)
                    .context("another case failed")?
                    .fail(failure.reason);
                continue;
            }
            for reply in response.replies {
                if let Reply::Timed {
                    case,
                    frames,
                    nanos,
                    lost_nanos,
                    contention,
                } = reply
                {
                    let case = take(&mut rivals, &case).context("another case was timed")?;
                    let concurrency = if case.is_threaded() {
                        Concurrency::Parallel
                    } else {
                        Concurrency::Serial
                    };
                    let samples = to_samples(&nanos, &lost_nanos, &contention);
                    case.rounds
                        .push(samples::timing(round, frames, &samples, concurrency));
                }
            }
            if !rivals.is_empty() {
                rivals.remove(0).fail(NO_ANSWER.into());
            }
        }
        Ok(())
    }
}

/// Removes the case with this id from `rivals`.
fn take<'a>(rivals: &mut Vec<&'a mut Case>, id: &CaseId) -> Option<&'a mut Case> {
    let index = rivals.iter().position(|case| case.id == *id)?;
    Some(rivals.remove(index))
}

/// A worker of version 0.2 gives only `nanos`, and its samples count as undisturbed.
fn to_samples(nanos: &[u64], lost_nanos: &[u64], contention: &[u64]) -> Vec<Sample> {
    let mut samples = Vec::new();
    for (index, &nanos) in nanos.iter().enumerate() {
        let disturbance = Disturbance {
            lost_nanos: lost_nanos.get(index).copied().unwrap_or(0),
            contention: Contention(contention.get(index).copied().unwrap_or(0)),
        };
        samples.push(Sample { nanos, disturbance });
    }
    samples
}
