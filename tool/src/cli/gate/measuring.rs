//! Measures the sides of a gate.

use anyhow::Result;

use crate::analysis::BATCH;
use crate::cli::job::{self, Job};
use crate::gate::{
    Config, MOST_BATCHES, Outcome, STAGES, add_call_sites, needs_another_batch, plan_repeats,
};
use crate::measure::Schedule;
use crate::results::{CaseId, Results};

/// Checks and counts `ids`. References are there for their answers, and stay only if they fail.
pub fn count(job: &mut Job, ids: &[CaseId]) -> Result<()> {
    job.check_and_count(&job.with_references(ids))?;
    job.results.cases.retain(|case| ids.contains(&case.id) || case.failure.is_some());
    job.results.keep(|_| true);
    Ok(())
}

/// Counts again whatever has changed or broken a budget: on the old side too, unless it is `stored`.
pub fn find_spreads(
    new: &mut Job,
    mut old: Option<&mut Job>,
    stored: Option<&Results>,
    config: &Config,
) -> Result<()> {
    for stage in STAGES {
        let wanted = plan_repeats(
            stage,
            old.as_ref().map(|old| &old.results).or(stored),
            &new.results,
            config,
        );
        for side in old.as_deref_mut().into_iter().chain([&mut *new]) {
            side.repeat(|case| wanted.get(&case.id).copied())?;
        }
    }
    Ok(())
}

/// Times the cases that both sides have. Only those that a batch leaves in doubt go on to the next.
pub fn time(old: &mut Job, new: &mut Job, config: &Config) -> Result<()> {
    let mut sides = old.sides();
    let first_new = sides.len();
    sides.extend(new.sides());
    let schedule = Schedule::new(vec![BATCH; MOST_BATCHES as usize], |sides, _, case| {
        let (old, new) = sides.split_at(first_new);
        let [old, new] = [old, new].map(|sides| sides.iter().flatten().find(|it| it.id == case.id));
        old.zip(new).is_some_and(|(old, new)| needs_another_batch(old, new, config))
    });
    job::time(&schedule, sides)
}

pub fn name_call_sites(outcome: &mut Outcome, new: &Job, old: Option<&Job>) {
    let (new, old) = (new.main_target(), old.map(Job::main_target));
    let before = |id: &CaseId, with_set_up| {
        old.map_or(Ok(Vec::new()), |old| old.call_sites(id, with_set_up))
    };
    add_call_sites(outcome, &|id, with_set_up| new.call_sites(id, with_set_up), &before);
}
