//! The order of a run: answers, then counts, then rounds of timing.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::progress::Display;
use super::{Exit, complain, remark};
use crate::analysis::{BATCH, needs_second_look};
use crate::measure::{ClockLock, Session, Step, Worker, this_machine};
use crate::results::{
    Build, Case, CaseId, Catalog, Checksum, FORMAT, Metric, Results, Round, Settings,
};

/// A comparison whose rounds each take longer than this gets no second batch. The rule looks at
/// cost and never at the result, so it does not bend the intervals.
const SLOWEST_ROUND_TO_REPEAT: Duration = Duration::from_millis(1500);

pub fn ensure_optimised(build: &Build, allow_debug: bool) -> Result<()> {
    ensure!(
        build.is_optimised() || allow_debug,
        "this build is not optimised, so its figures would mislead. Use `cargo run --release`, \
         or add --allow-debug to measure it anyway"
    );
    Ok(())
}

/// Waits until no other run is at work. Keep the turn until the last chart is drawn.
pub fn take_turn() -> Result<ClockLock> {
    ClockLock::acquire(remark)
}

/// Results with no case yet, for a run that starts now.
pub fn begin(settings: Settings, build: Build, catalog: Catalog) -> Results {
    Results {
        format: FORMAT,

        run: Checksum::of([fastrand::u64(..)]).into(),
        missing: Vec::new(),
        started: jiff::Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ").to_string(),
        title: None,
        author: None,
        settings,
        build,
        machine: this_machine(),
        notes: Vec::new(),
        catalog,
        trace: None,
        cases: Vec::new(),
    }
}

pub fn measure(
    worker: &Worker,
    catalog: &Catalog,
    ids: &[CaseId],
    metrics: &[Metric],
) -> Result<Vec<Case>> {
    let (count, time) = (metrics.contains(&Metric::Instructions), metrics.contains(&Metric::Time));
    let rounds = (0..if time { 2 * BATCH } else { 0 }).map(|round| Step::Time(Round(round)));
    let display =
        Display::new(ids.len(), rounds.chain([Step::Check]).chain(count.then_some(Step::Count)));
    let progress = |step, cases| display.advance(step, cases);

    ensure!(
        worker.describe()?.1 == *catalog,
        "the suite differs when it is started again to be measured. If it depends on an environment variable, pass that on with --env NAME"
    );
    let heap = metrics.contains(&Metric::Allocations);
    let mut session = Session::check(worker, catalog, ids, heap, &progress)?;
    if count {
        session.count()?;
    }
    if time {
        time_in_batches(&mut session, catalog, &display)?;
    }
    Ok(session.cases)
}

/// Each round goes through every comparison, so that a slow spell touches one round of each.
fn time_in_batches(session: &mut Session, catalog: &Catalog, display: &Display) -> Result<()> {
    let mut comparisons: Vec<_> =
        session.comparisons().into_iter().map(|id| (id, Duration::ZERO)).collect();
    for round in 0..2 * BATCH {
        if round == BATCH {
            comparisons.retain(|(id, spent)| {
                let rivals: Vec<&Case> =
                    session.cases.iter().filter(|case| case.id.is_in(id)).collect();
                let again = needs_second_look(catalog, &rivals)
                    && *spent < SLOWEST_ROUND_TO_REPEAT * BATCH as u32;
                display.skip(if again { 0 } else { rivals.len() as u64 * BATCH });
                again
            });
        }
        for (id, spent) in &mut comparisons {
            let start = Instant::now();
            session.time(|case| case.is_in(id), Round(round))?;
            *spent += start.elapsed();
        }
        if round < BATCH {
            session.time_frames(catalog)?;
        }
    }
    Ok(())
}

/// Names each case that failed.
pub fn conclude(cases: &[Case]) -> Exit {
    let mut exit = Exit::Done;
    for case in cases {
        if let Some(reason) = &case.failure {
            complain(&format!("{} failed: {reason}", case.id));
            exit = Exit::Broken;
        }
    }
    exit
}
