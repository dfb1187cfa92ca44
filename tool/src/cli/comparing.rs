//! Measures two builds so that they can be compared.

use anyhow::{Result, bail};

use crate::cli::job::{self, Job};
use crate::cli::remark;
use crate::gate::{
    Config, MOST_BATCHES, Outcome, STAGES, add_sites, needs_another_batch, plan_repeats,
};
use crate::measure::{self, Schedule};
use crate::results::{CaseId, GapKind, Instrument, Results, Round};
use crate::targets::{NoValgrind, valgrind_version};

/// Checks `ids`, and prepares to count them in the way that the `old` side was.
///
/// References are there for their answers, and stay only if they fail.
pub fn check(job: &mut Job, ids: &[CaseId], old: Option<&Results>, config: &Config) -> Result<()> {
    old.into_iter().for_each(|old| job.count_like(old));
    job.check(&job.with_references(ids))?;
    job.results.cases.retain(|case| ids.contains(&case.id) || case.failure.is_some());
    for case in &mut job.results.cases {
        for instrument in Instrument::ALL {
            if !config.measures(&case.id, instrument) {
                case.set_gap(instrument, GapKind::LeftOut, "an override's `metrics` leaves it out");
            }
        }
    }
    job.results.keep(|_| true);
    Ok(())
}

/// Counts the checked cases of each job, all at the same time.
pub fn count<'a>(
    jobs: impl IntoIterator<Item = &'a mut Job>,
    metrics: &[Instrument],
) -> Result<()> {
    job::count(jobs.into_iter().flat_map(Job::sides).collect(), metrics)
}

/// Counts again whatever has changed or broken a budget: on the old side too, unless it is `stored`.
pub fn find_spreads(
    new: &mut Job,
    mut old: Option<&mut Job>,
    stored: Option<&Results>,
    config: &Config,
) -> Result<()> {
    let mut has_said_so = false;
    for stage in STAGES {
        let before = old.as_ref().map(|old| &old.results).or(stored);
        let wanted = plan_repeats(stage, before, &new.results, config);
        if !wanted.is_empty() && !std::mem::replace(&mut has_said_so, true) {
            remark("counting again what has changed");
        }
        let mut sides = new.sides();
        sides.extend(old.as_deref_mut().into_iter().flat_map(Job::sides));
        measure::repeat(&mut sides, |case| wanted.get(&case.id).copied())?;
    }
    Ok(())
}

/// Takes instructions out of `metrics` if this system has no valgrind, and says why. It fails if
/// they were `asked` for by name, or if valgrind is there and does not work.
pub fn do_without_valgrind(
    metrics: &mut Vec<Instrument>,
    asked: &[Instrument],
) -> Result<Option<String>> {
    if !metrics.contains(&Instrument::Instructions) {
        return Ok(None);
    }
    match valgrind_version() {
        Ok(_) => Ok(None),
        Err(why) if why.is::<NoValgrind>() && asked.is_empty() => {
            metrics.retain(|metric| *metric != Instrument::Instructions);
            Ok(Some(why.to_string()))
        }
        Err(why) => bail!("{why:#}. To do without it, add --metrics allocations"),
    }
}

/// Times the cases that both sides have. Only those that a batch leaves in doubt go on to the next.
pub fn time(old: &mut Job, new: &mut Job, config: &Config, falls_too: bool) -> Result<()> {
    let mut sides = old.sides();
    let first_new = sides.len();
    sides.extend(new.sides());
    let schedule =
        Schedule::new(vec![Round::PER_BATCH; MOST_BATCHES as usize], |sides, _, case| {
            let (old, new) = sides.split_at(first_new);
            let [old, new] =
                [old, new].map(|sides| sides.iter().flatten().find(|it| it.id == case.id));
            old.zip(new).is_some_and(|(old, new)| {
                needs_another_batch(old, new, config)
                    || falls_too && needs_another_batch(new, old, config)
            })
        });
    job::time(&schedule, sides)?;
    old.results.paired_with = Some(new.results.run);
    new.results.paired_with = Some(old.results.run);
    Ok(())
}

pub fn name_lines(outcome: &mut Outcome, new: &Job, old: Option<&Job>) {
    add_sites(outcome, |costs| {
        rayon::join(|| new.sites(costs, None), || old.map(|old| old.sites(costs, None)))
    });
}
