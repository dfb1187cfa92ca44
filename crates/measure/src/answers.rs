//! Plays each case for its answer. Nothing is measured before that.

use std::time::{Duration, Instant};

use anyhow::Result;
use patternbench_results::{Case, CaseId, Catalog, dissenters};
use rayon::prelude::*;

use crate::{Harness, Progress, Step};

/// Counts the heap too if asked, and fails the cases that give a wrong answer.
pub fn check(
    harness: &dyn Harness,
    catalog: &Catalog,
    ids: &[CaseId],
    heap: bool,
    progress: Progress,
) -> Result<Vec<Case>> {
    progress(Step::Check, 0.0, None);
    harness.prepare_checks(ids, progress)?;
    let each = ids
        .par_iter()
        .with_max_len(1)
        .map(|id| check_one(harness, id, heap));
    let mut cases: Vec<Case> = each
        .inspect(|_| progress(Step::Check, 1.0 / ids.len() as f64, None))
        .collect::<Result<_>>()?;
    for rivals in cases.chunk_by_mut(|a, b| a.id.comparison() == b.id.comparison()) {
        vote(harness, catalog, rivals)?;
    }
    Ok(cases)
}

fn check_one(harness: &dyn Harness, id: &CaseId, heap: bool) -> Result<Case> {
    // The time limit is for the variant's own work and not for the counting, so that is tried first.
    let alone = play(harness, id, false)?;
    if !heap || alone.failure.is_some() {
        return Ok(alone);
    }
    let mut counted = play(harness, id, true)?;
    if counted.failure.is_none() && counted.answer() != alone.answer() {
        counted.fail("it gives another answer in each process; does its checksum follow the order of a `HashMap`?".into());
    }
    Ok(counted)
}

pub(super) fn play(harness: &dyn Harness, id: &CaseId, heap: bool) -> Result<Case> {
    let (start, mut case) = (Instant::now(), harness.check(id, heap)?);
    // An unrelated thread that wakes now and then is seldom there in every process.
    for _ in 0..3 {
        if case.is_threaded() && start.elapsed() < Duration::from_secs(1) {
            case = harness.check(id, heap)?;
        }
    }
    Ok(case)
}

/// Fails the minority where rivals disagree, and marks a case that no rival confirms. In either
/// event the unselected rivals are asked first, until the matter is clear.
fn vote(harness: &dyn Harness, catalog: &Catalog, selected: &mut [Case]) -> Result<()> {
    let is_alone = |case: &Case, all: &[Case]| {
        case.answer().is_some() && all.iter().filter(|it| it.answer() == case.answer()).count() < 2
    };
    let (order, mut asked) = (
        catalog.rivals(&selected[0].id.comparison()),
        selected.to_vec(),
    );
    for id in order
        .iter()
        .filter(|id| selected.iter().all(|case| case.id != **id))
    {
        if dissenters(&Vec::from_iter(&asked)).is_empty()
            && !selected.iter().any(|case| is_alone(case, &asked))
        {
            break;
        }
        asked.push(play(harness, id, false)?);
    }
    asked.sort_by_key(|case| order.iter().position(|id| *id == case.id));
    let wrong = dissenters(&Vec::from_iter(&asked));
    for case in selected {
        let unchecked = is_alone(case, &asked);
        case.work
            .iter_mut()
            .for_each(|work| work.unchecked = unchecked);
        if let Some((_, reason)) = wrong.iter().find(|(id, _)| *id == case.id) {
            case.fail(reason.clone());
        }
    }
    Ok(())
}
