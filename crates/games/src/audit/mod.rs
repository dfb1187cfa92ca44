//! Times every comparison in several set-ups that should not matter, and finds the ratios that
//! move.

mod moves;
mod output;

use anyhow::{Result, ensure};
use moves::moves;
use output::Varied;
use patternbench_measure::{ClockLock, Job, Lane, Schedule};
use patternbench_results::{Case, CaseId, ComparisonId, Round, Size};

use crate::harness::{Variation, Worker};

/// Every comparison gets these rounds in every set-up. One that then seems to move gets a whole
/// batch.
const FIRST_ROUNDS: u64 = 3;
const SUSPICIOUS_MOVE: f64 = 1.25;
/// Larger sizes are slow to set up, and are audited only on request.
const LARGEST_BY_DEFAULT: Size = Size(100_000);

pub struct Audit {
    pub table: String,
    /// The ratios that move, although their workload names no cause.
    pub unexplained_moves: usize,
    /// The cases of every set-up.
    pub cases: Vec<Case>,
}

/// The selected cases, as one variation of the set-up timed them.
struct Trial {
    worker: Worker,
    cases: Vec<Case>,
}

/// Audits the cases that `job` selects. `worker` is that job's harness.
pub fn audit(mut job: Job, worker: &Worker) -> Result<Audit> {
    let ids = cases_to_audit(&job)?;
    let _lock = ClockLock::acquire(job.console)?;
    job.check_and_count(&ids)?;

    let mut trials = Vec::new();
    for variation in [Variation::Usual].into_iter().chain(Variation::all()) {
        trials.push(Trial {
            worker: Worker {
                variation,
                ..worker.clone()
            },
            cases: job.results.cases.clone(),
        });
    }
    let mut lanes: Vec<Lane> = trials
        .iter_mut()
        .map(|trial| Lane {
            harness: &trial.worker,
            cases: &mut trial.cases,
        })
        .collect();
    let schedule = Schedule::new(
        vec![FIRST_ROUNDS, Round::PER_BATCH - FIRST_ROUNDS],
        needs_more_rounds,
    );
    schedule.run(&mut lanes, &job.console.progress_bar())?;

    let found = all_moves(&ids, &trials[0], &trials[1..]);
    let cases: Vec<Case> = trials.into_iter().flat_map(|trial| trial.cases).collect();
    let first_failure = cases
        .iter()
        .find_map(|case| Some(format!("; {} failed: {}", case.id, case.failure.as_ref()?)));
    ensure!(
        !found.is_empty(),
        "there is no ratio to audit: no selected case has a rival{}",
        first_failure.unwrap_or_default()
    );
    let summary = output::summary(&job.results.catalog, found);
    Ok(Audit {
        table: summary.text,
        unexplained_moves: summary.unexplained_moves,
        cases,
    })
}

fn cases_to_audit(job: &Job) -> Result<Vec<CaseId>> {
    let mut ids = job.ids_with_references(&job.selected()?);
    let is_large = |id: &CaseId| id.size.count() > Some(LARGEST_BY_DEFAULT);
    if job.results.settings.selection.sizes.is_empty() && ids.iter().any(is_large) {
        ids.retain(|id| !is_large(id));
        job.console.note(&format!(
            "note: sizes above {LARGEST_BY_DEFAULT} are slow to set up, and are audited only with --sizes"
        ));
    }
    Ok(ids)
}

/// The first lane has the usual set-up, and goes on for as long as any other does.
fn needs_more_rounds(lanes: &[Vec<&Case>], lane: usize, case: &Case) -> bool {
    let seems_to_move = |varied: &Vec<&Case>| {
        moves(&lanes[0], varied)
            .iter()
            .any(|moved| moved.factor() > SUSPICIOUS_MOVE)
    };
    if case.rounds.is_empty() {
        true
    } else if lane == 0 {
        lanes.iter().any(seems_to_move)
    } else {
        seems_to_move(&lanes[lane])
    }
}

fn all_moves(ids: &[CaseId], usual: &Trial, others: &[Trial]) -> Vec<Varied> {
    let mut found = Vec::new();
    for comparison in ComparisonId::all_of(ids) {
        for varied in others {
            let Some((factor, description)) = varied.worker.variation.meaning() else {
                continue;
            };
            for moved in moves(&usual.rivals(&comparison), &varied.rivals(&comparison)) {
                found.push(Varied {
                    factor,
                    description: description.clone(),
                    moved,
                });
            }
        }
    }
    found
}

impl Trial {
    fn rivals(&self, comparison: &ComparisonId) -> Vec<&Case> {
        self.cases
            .iter()
            .filter(|case| case.id.is_in(comparison))
            .collect()
    }
}
