//! Measures two builds so that they can be compared.

use anyhow::Result;

use crate::analysis::BATCH;
use crate::cli::job::{self, Job};
use crate::gate::{
    Config, MOST_BATCHES, Outcome, STAGES, add_sites, needs_another_batch, plan_repeats,
};
use crate::measure::Schedule;
use crate::results::{CaseId, Results};

/// Checks and counts `ids`, in the way that the `old` side was counted.
///
/// References are there for their answers, and stay only if they fail.
pub fn count(job: &mut Job, ids: &[CaseId], old: Option<&Results>) -> Result<()> {
    old.into_iter().for_each(|old| job.count_like(old));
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
pub fn time(old: &mut Job, new: &mut Job, config: &Config, falls_too: bool) -> Result<()> {
    let mut sides = old.sides();
    let first_new = sides.len();
    sides.extend(new.sides());
    let schedule = Schedule::new(vec![BATCH; MOST_BATCHES as usize], |sides, _, case| {
        let (old, new) = sides.split_at(first_new);
        let [old, new] = [old, new].map(|sides| sides.iter().flatten().find(|it| it.id == case.id));
        old.zip(new).is_some_and(|(old, new)| {
            needs_another_batch(old, new, config)
                || falls_too && needs_another_batch(new, old, config)
        })
    });
    job::time(&schedule, sides)
}

pub fn name_lines(outcome: &mut Outcome, new: &Job, old: Option<&Job>) {
    add_sites(outcome, |costs| {
        rayon::join(|| new.sites(costs, None), || old.map(|old| old.sites(costs, None)))
    });
}
