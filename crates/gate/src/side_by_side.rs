//! Measures two builds so that they can be compared, for `gate`, `history` and `profile` alike.

use anyhow::Result;
use patternbench_measure::project::{Built, Project, Repository, Slot};
use patternbench_measure::{Job, Schedule};
use patternbench_results::analysis::ROUNDS_PER_STAGE_OF_A_GATE;
use patternbench_results::{Case, CaseId, Instrument, MissingKind, Results};
use patternbench_text::code;
use rayon::prelude::*;

use crate::Config;
use crate::judge::needs_more_rounds;
use crate::repeats::{STEPS, plan_repeats};
use crate::unchanged::{Coverage, Unchanged};

/// Builds a project at any commit, and opens the result for measuring.
pub struct Builder<'a> {
    pub project: &'a Project,
    /// Starts the harness that the user chose on what cargo has built.
    pub open: &'a dyn Fn(Built) -> Result<Job>,
}

impl Builder<'_> {
    pub fn job_at(&self, repository: &Repository, commit: &str, slot: Slot) -> Result<Job> {
        (self.open)(self.project.build_commit(repository, commit, slot)?)
    }
}

/// The commit that the working tree is compared with: its merge base with a git ref.
pub struct MergeBase {
    pub repository: Repository,
    pub commit: String,
    /// The ref, as the user gave it.
    pub git_ref: String,
    /// What a sentence calls the commit.
    pub name: String,
}

impl MergeBase {
    pub fn with(git_ref: &str) -> Result<Self> {
        let repository = Repository::here()?;
        let base = repository.base(git_ref)?;
        let name = if base.is_tip {
            code(git_ref)
        } else {
            format!("its merge base with {}", code(git_ref))
        };
        Ok(Self {
            repository,
            commit: base.commit,
            git_ref: git_ref.into(),
            name,
        })
    }
}

/// A build, and the cases to measure in it.
pub struct BuildWithCases<'a> {
    pub job: &'a mut Job,
    pub ids: &'a [CaseId],
}

/// What the new build will be compared with.
pub enum OldSide<'a> {
    /// Only budgets apply.
    Nothing,
    /// Results from a file. Their times are not used, since they cannot be paired with new ones.
    Stored(&'a Results),
    /// A build to measure beside the new one.
    Built(BuildWithCases<'a>, Coverage),
}

/// How much is measured, and which changes are measured again to confirm them.
#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// Each count is taken once, and nothing is timed.
    CountOnce,
    /// A count that has risen or fallen is taken again. A time gets up to 30 rounds,
    /// and stops once it has passed or failed its limit.
    ConfirmChangedCountsAndSlowdowns,
    /// Likewise, but the rule for a time is also applied with the sides swapped, to confirm a
    /// speed-up.
    ConfirmAllChanges,
}

/// Measures both sides with the instruments in the new job's settings. The figures go into each
/// job's results.
///
/// Returns the cases that were not measured, because they do the same work in both builds.
pub fn measure_side_by_side(
    old: OldSide,
    new: BuildWithCases,
    config: &Config,
    effort: Effort,
) -> Result<Unchanged> {
    let instruments = new.job.results.settings.instruments.clone();
    let mut unchanged = Unchanged::default();
    let mut stored = None;
    let mut old_job = None;
    match old {
        OldSide::Nothing => {}
        OldSide::Stored(results) => stored = Some(results),
        OldSide::Built(old, coverage) => {
            unchanged = Unchanged::find(&old, &new, coverage)?;
            prepare_checks_at_once([&old, &new], &unchanged)?;
            add_cases_after_a_trial_run(old.job, &unchanged.to_measure_among(old.ids), config)?;
            old_job = Some(old.job);
        }
    }
    if let Some(old_results) = old_job.as_ref().map(|job| &job.results).or(stored) {
        // Plan both sides' iterations alike, since a cost can depend on how many have run.
        new.job.set_other_side(old_results);
    }
    add_cases_after_a_trial_run(new.job, &unchanged.to_measure_among(new.ids), config)?;

    count(old_job.as_deref_mut(), new.job, &instruments)?;
    if effort == Effort::CountOnce {
        return Ok(unchanged);
    }
    repeat_changed_or_budgeted_counts(old_job.as_deref_mut(), stored, new.job, config)?;
    if let Some(old_job) = old_job
        && instruments.contains(&Instrument::Time)
    {
        time(old_job, new.job, config, effort)?;
    }
    Ok(unchanged)
}

/// Counts the heap of unchanged cases, so that their budgets can be checked.
pub fn count_heaps_for_budgets(build: BuildWithCases, config: &Config) -> Result<()> {
    let BuildWithCases { job, ids } = build;
    add_cases_after_a_trial_run(job, ids, config)?;
    for case in &mut job.results.cases {
        for instrument in [Instrument::Time, Instrument::Instructions] {
            case.set_why_missing(instrument, MissingKind::LeftOut, "it had not changed");
        }
    }
    let instruments = job.results.settings.instruments.clone();
    count(None, job, &instruments)?;
    repeat_changed_or_budgeted_counts(None, None, job, config)
}

fn prepare_checks_at_once(sides: [&BuildWithCases; 2], unchanged: &Unchanged) -> Result<()> {
    let progress = sides[0].job.console.progress_bar();
    let half_progress = |step, share: f64, next: Option<&CaseId>| progress(step, share / 2.0, next);
    sides.into_par_iter().try_for_each(|side| {
        let ids = unchanged.to_measure_among(side.ids);
        side.job.prepare_checks(&ids, &half_progress)
    })
}

/// Runs each of `ids` to see that it works, and adds it to the job's results. A game suite's heap is
/// counted here too.
fn add_cases_after_a_trial_run(job: &mut Job, ids: &[CaseId], config: &Config) -> Result<()> {
    // In a game suite, each variant must give the same answer as its workload's reference variant.
    // So that one runs too, but is kept only if it fails.
    job.check_that_cases_work(&job.ids_with_references(ids))?;
    job.results
        .cases
        .retain(|case| ids.contains(&case.id) || case.failure.is_some());
    for case in &mut job.results.cases {
        mark_left_out_instruments(case, config);
    }
    Ok(())
}

fn mark_left_out_instruments(case: &mut Case, config: &Config) {
    for instrument in Instrument::ALL {
        if !config.measures(&case.id, instrument) {
            let reason = "an override's `metrics` leaves it out";
            case.set_why_missing(instrument, MissingKind::LeftOut, reason);
        }
    }
}

/// Counts both sides at once, since the machine's load hardly affects a count.
fn count(old: Option<&mut Job>, new: &mut Job, instruments: &[Instrument]) -> Result<()> {
    let progress = new.console.progress_bar();
    // A lane is one build's harness with its cases.
    let mut lanes = old.map(Job::lanes).unwrap_or_default();
    lanes.extend(new.lanes());
    patternbench_measure::count(lanes, instruments, &progress)
}

/// Counts again, in fresh processes, whatever has changed or has a budget.
fn repeat_changed_or_budgeted_counts(
    mut old: Option<&mut Job>,
    stored: Option<&Results>,
    new: &mut Job,
    config: &Config,
) -> Result<()> {
    let mut has_said_so = false;
    for step in STEPS {
        let old_results = old.as_ref().map(|old| &old.results).or(stored);
        let wanted = plan_repeats(step, old_results, &new.results, config);
        if !wanted.is_empty() && !has_said_so {
            new.console
                .note("counting again, to see whether the counts vary");
            has_said_so = true;
        }
        let mut lanes = new.lanes();
        lanes.extend(old.as_deref_mut().map(Job::lanes).unwrap_or_default());
        patternbench_measure::repeat(&mut lanes, |case| wanted.get(&case.id).copied())?;
    }
    Ok(())
}

/// Times the cases of the new side, and the same ones of the old. Only those that are still
/// undecided get more rounds.
fn time(old: &mut Job, new: &mut Job, config: &Config, effort: Effort) -> Result<()> {
    old.results.paired_with = Some(new.results.run);
    new.results.paired_with = Some(old.results.run);

    let progress = new.console.progress_bar();
    // The schedule takes one list of lanes: first the old build's, and then the new one's.
    let mut lanes = old.lanes();
    let old_lane_count = lanes.len();
    lanes.extend(new.lanes());
    let is_timed_in_the_next_stage = |cases_by_lane: &[Vec<&Case>], _, case: &Case| {
        let (old_cases, new_cases) = cases_by_lane.split_at(old_lane_count);
        let Some(old) = find(old_cases, &case.id) else {
            // A case that only the new side has gets the first stage alone, for the summary.
            return case.rounds.is_empty();
        };
        let Some(new) = find(new_cases, &case.id) else {
            // A case that has vanished is not timed.
            return false;
        };
        // The sides are swapped on purpose: a fall is a rise from new to old.
        let may_have_fallen =
            || effort == Effort::ConfirmAllChanges && needs_more_rounds(new, old, config);
        needs_more_rounds(old, new, config) || may_have_fallen()
    };
    let schedule = Schedule::new(
        ROUNDS_PER_STAGE_OF_A_GATE.into(),
        is_timed_in_the_next_stage,
    );
    schedule.run(&mut lanes, &progress)
}

fn find<'a>(cases_by_lane: &[Vec<&'a Case>], id: &CaseId) -> Option<&'a Case> {
    cases_by_lane
        .iter()
        .flatten()
        .copied()
        .find(|case| case.id == *id)
}
